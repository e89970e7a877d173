"""Numbering millions of strings or scattered integers by a hash table.

With a million distinct labels nearly every look-up misses the processor's cache. Asking for the memory a few
rows ahead hides that wait, which the tables of pandas and pyarrow do not do.
"""

from typing import Any

import numpy as np

from cliquekit.runtime.jit import kernel
from cliquekit.runtime.vectors import prefetch

PIECE = 2**15  # labels to take at once
AHEAD = 12
HALF, LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio


class Interner:
    """Gives each distinct label a number, in the order in which they first appear.

    A label is kept in `pool` as a word that holds its number and its length, and then its bytes. A slot holds
    the top half of the label's hash, which also picks the slot, and its place in the pool; 0 is free.
    """

    def __init__(self) -> None:
        self.slots = np.zeros(2, np.uint64)
        self.pool = np.zeros(1, np.uint64)
        self.used, self.count = 1, 0
        self.distinct: list[Any] = []

    def add(self, labels: Any) -> np.ndarray:
        """The numbers of some labels, which are contiguous int64 in every call or Arrow strings in all."""
        if isinstance(labels, np.ndarray):
            offsets, letters = 8 * np.arange(len(labels) + 1), labels.view(np.uint8)
        else:
            _, bounds, text = labels.buffers()
            offsets = np.frombuffer(bounds, np.int32)[labels.offset :][: len(labels) + 1].astype(np.int64)
            letters = np.frombuffer(text, np.uint8)
        letters.flags.writeable = False  # One kind of array means one compilation.
        words, bounds, hashes = _pack(offsets, letters)
        if 2 * (self.count + len(labels)) > len(self.slots):
            self.slots = _spread(
                self.slots, np.zeros(2 << (self.count + len(labels)).bit_length(), np.uint64)
            )
        if self.used + len(words) > len(self.pool):
            pool, self.pool = self.pool, np.empty(2 * len(self.pool) + len(words), np.uint64)
            self.pool[: self.used] = pool[: self.used]
        numbers, new, self.used = _look_up(
            words, bounds, hashes, self.slots, self.pool, self.used, self.count
        )
        if len(new):
            self.count += len(new)
            self.distinct.append(labels.take(new))
        return numbers

    def sort(self, numbers: np.ndarray) -> np.ndarray:
        """The sorted labels. `numbers` are changed in place to positions among them."""
        if isinstance(self.distinct[0], np.ndarray):
            order = (labels := np.concatenate(self.distinct)).argsort()
            labels = labels[order]
        else:
            import pyarrow as pa
            import pyarrow.compute as pc

            text = pa.concat_arrays([part.cast(pa.large_string()) for part in self.distinct])
            order = pc.sort_indices(text).to_numpy()
            labels = text.take(order).to_numpy(zero_copy_only=False)
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))
        for row in range(0, len(numbers), PIECE):
            numbers[row : row + PIECE] = rank.take(numbers[row : row + PIECE])
        return labels


@kernel
def _pack(offsets: np.ndarray, letters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each string as its length and its bytes in whole words, where each begins, and half of its hash."""
    rows = len(offsets) - 1
    words = np.empty(2 * rows + (offsets[rows] - offsets[0]) // 8, np.uint64)
    bounds, hashes = np.zeros(rows + 1, np.int64), np.empty(rows, np.uint64)
    size = 0
    for row in range(rows):
        at, end = offsets[row], offsets[row + 1]
        words[size] = mixed = np.uint64(end - at)
        size += 1
        while at < end:
            word = np.uint64(0)
            for position in range(at, min(at + 8, end)):
                word = word << np.uint64(8) | letters[np.uint64(position)]
            words[size] = word
            mixed = (mixed * MIXER ^ word) * MIXER
            mixed ^= mixed >> HALF
            size += 1
            at += 8
        bounds[row + 1], hashes[row] = size, mixed * MIXER >> HALF
    return words[:size], bounds, hashes


@kernel
def _look_up(
    words: np.ndarray,
    bounds: np.ndarray,
    hashes: np.ndarray,
    slots: np.ndarray,
    pool: np.ndarray,
    used: int,
    count: int,
) -> tuple[np.ndarray, np.ndarray, int]:
    numbers, new = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
    mask, n_new = np.uint64(len(slots) - 1), 0
    for row in range(len(hashes)):
        if row + 2 * AHEAD < len(hashes):
            prefetch(slots, hashes[row + 2 * AHEAD] & mask)
            prefetch(pool, slots[hashes[row + AHEAD] & mask] & LOW_HALF)
        first, size, slot = bounds[row], bounds[row + 1] - bounds[row], hashes[row] & mask
        while True:
            if not slots[slot]:
                slots[slot] = hashes[row] << HALF | np.uint64(used)
                for word in range(size):
                    pool[used + word] = words[first + word]
                pool[used] |= np.uint64(count + n_new) << HALF
                new[n_new] = row
                used, n_new = used + size, n_new + 1
            place = np.int64(slots[slot] & LOW_HALF)
            if slots[slot] >> HALF == hashes[row] and pool[place] & LOW_HALF == words[first]:
                word = 1
                while word < size and pool[place + word] == words[first + word]:
                    word += 1
                if word == size:
                    numbers[row] = pool[place] >> HALF
                    break
            slot = (slot + np.uint64(1)) & mask
    return numbers, new[:n_new], used


@kernel
def _spread(slots: np.ndarray, wider: np.ndarray) -> np.ndarray:
    mask = np.uint64(len(wider) - 1)
    for entry in slots:
        if entry:
            slot = entry >> HALF & mask
            while wider[slot]:
                slot = (slot + np.uint64(1)) & mask
            wider[slot] = entry
    return wider
