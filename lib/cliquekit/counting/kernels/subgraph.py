"""The subgraph on some vertices, as a bit matrix."""

from typing import NamedTuple

import numpy as np

from cliquekit.counting.kernels.ordering import Oriented
from cliquekit.runtime.bits import EMPTY, ONE, choose, signed
from cliquekit.runtime.jit import inlined, inner_kernel
from cliquekit.runtime.vectors import CORNER, merge_transpose, mirror_corner, prefetch, take_flags

# To use only the edges born before some time: each one's birth, by its place in `later`, and that time.
Born = tuple[np.ndarray, int] | None


class Subgraph(NamedTuple):
    """Scratch space for one subgraph at a time. Bits and rows past its size hold rubbish."""

    matrix: np.ndarray  # (words, 64 * words): [w, i] is word w of the neighbours of member i
    members: np.ndarray  # (64 * words,) ranks
    slot: np.ndarray  # (n,) 1 + the position of a rank among the members; all 0 between uses
    flags: np.ndarray  # (1 + 64 * words,) one row as bytes, by slot; all 0 between uses, bar the first


def new_subgraph(n_vertices: int, capacity: int) -> Subgraph:
    words = capacity // 64 + 1
    return Subgraph(
        np.zeros((words, 64 * words), np.uint64),
        np.zeros(64 * words, np.uint32),
        np.zeros(n_vertices, np.uint16),
        np.zeros(1 + 64 * words, np.uint8),
    )


@inlined
def word_count(size: int) -> int:
    """The number of words that hold `size` bits."""
    return (size + 63) >> 6


@inlined
def load_later(subgraph: Subgraph, graph: Oriented, root: int) -> int:
    """Make a root's later neighbours the members, and return their number."""
    first, size, last = graph.start[root], graph.start[root + 1] - graph.start[root], len(graph.later) - 1
    for i in range(size):
        subgraph.members[i] = graph.later[first + i]
        # In a sparse graph the wait for memory is most of the time, so ask for the next roots' rows now.
        prefetch(graph.start, graph.later[min(first + i + 32, last)])
        prefetch(graph.later, graph.start[np.uint32(graph.later[min(first + i + 16, last)])])
    return size


@inlined
def set_slots(subgraph: Subgraph, size: int, on: int) -> int:
    """Give the members their slots, or with `on` = 0 take them away again. Return the highest rank."""
    last = 0
    for i in range(size):
        subgraph.slot[subgraph.members[i]] = on * (i + 1)
        last = max(last, subgraph.members[i])
    return last


@inlined
def write_row(subgraph: Subgraph, size: int, graph: Oriented, v: int, row: np.ndarray, born: Born) -> None:
    """Write the later neighbours of v among the members, which have their slots, as bits."""
    # Vertices outside all land in slot 0, which is cheaper than asking.
    word = EMPTY
    for edge in range(np.uint64(graph.start[np.uint64(v)]), np.uint64(graph.start[np.uint64(v + 1)])):
        slot = subgraph.slot[np.uint32(graph.later[edge])]
        exists = True if born is None else born[0][edge] < born[1]
        if size < 64:
            word |= np.uint64(exists) << slot
        else:
            subgraph.flags[slot] = exists
    row[0] = word >> ONE
    for place in range(word_count(size) if size >= 64 else 0):
        row[place] = take_flags(subgraph.flags, 1 + 64 * place)


@inlined
def induce(subgraph: Subgraph, size: int, graph: Oriented, born: Born) -> None:
    """Fill the matrix for the first `size` members."""
    matrix, words = subgraph.matrix, word_count(size)
    if size < 2:
        matrix[0, 0] = EMPTY
        return
    last = set_slots(subgraph, size, 1)
    for i in range(size):
        # The last member has no later one. The graph's last vertex stands in for it, having an empty row.
        v = choose(subgraph.members[i] == last, len(graph.order) - 1, subgraph.members[i])
        write_row(subgraph, size, graph, signed(v), matrix[:, i], born)
    set_slots(subgraph, size, 0)
    if size <= CORNER:
        mirror_corner(matrix)
        return
    stride = matrix.shape[1]
    for a in range(words):
        for b in range(words):
            merge_transpose(matrix, a * stride + 64 * b, matrix, b * stride + 64 * a)


@inner_kernel
def repack(subgraph: Subgraph, chosen: np.ndarray, tile: np.ndarray) -> None:
    """Write the adjacency of at most 64 `chosen` members, ascending, to the first of three tiles."""
    if len(chosen) <= 12:  # For so few, testing each pair is quicker than transposing.
        for i in range(len(chosen)):
            column, place, row = subgraph.matrix[chosen[i] >> 6], np.uint64(chosen[i] & 63), EMPTY
            for j in range(len(chosen)):
                row |= (column[np.uint64(chosen[j])] >> place & ONE) << np.uint64(j)
            tile[i] = row
        return
    i = 0
    while i < len(chosen):
        word = chosen[i] >> 6
        for j in range(64):
            tile[128 + j] = EMPTY
        for j in range(len(chosen)):
            tile[64 + j] = subgraph.matrix[word, chosen[j]]
        merge_transpose(tile, 64, tile, 128)
        while i < len(chosen) and chosen[i] >> 6 == word:
            tile[i] = tile[128 + (chosen[i] & 63)]
            i += 1
