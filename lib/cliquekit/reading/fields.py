"""Lines of text to fields, a block at a time.

pyarrow's reader takes neither runs of blanks nor comments, pandas's cuts a label such as C# short, and
neither says on which line a row stood. Quoting follows RFC 4180; the tests hold it to Python's csv module.
"""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from cliquekit.reading.files import Piece
from cliquekit.runtime.checks import require_memory
from cliquekit.runtime.jit import kernel, lean_kernel
from cliquekit.runtime.workers import SECONDS_BEFORE_PROGRESS, progress_bar

END = Piece(b"\n", 1.0)
BYTES_PER_LINE = 32  # at the peak of reading an edge list
FAILED_FORMULAS = (
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#NAME?",
    "#DIV/0!",
    "#NUM!",
)  # no comments, though they look it
FAILED_ROW = re.compile(f"(?m)^({'|'.join(map(re.escape, FAILED_FORMULAS))})".encode())
LONGEST_ROW = 2**23
NOT_WHOLE = -(2**63)  # the number of a field that is not an integer in its plainest spelling
TAB, NEWLINE, RETURN, SPACE, QUOTE, HASH, PERCENT, MINUS, ZERO, BRACE = b'\t\n\r "#%-0{'


class Room(NamedTuple):
    """What the kernel writes. A field's text is `text[start:end]`, with any quote in it still doubled."""

    starts: np.ndarray  # (rows, columns)
    ends: np.ndarray  # the same, and negated if the field holds a doubled quote
    numbers: np.ndarray
    lines: np.ndarray  # (rows,): where the row begins, counted from the block's first line
    widths: np.ndarray  # how many fields the row has
    filled: np.ndarray  # and how many without the empty ones at its end


@dataclass(frozen=True)
class Block:
    """Consecutive rows of a table. Comments and rows with nothing in them are left out."""

    text: bytes
    first_line: int
    room: Room
    tag_line: int  # the last comment here that could be a row, like #a,b; or 0

    def __len__(self) -> int:
        return len(self.room.lines)

    def __getitem__(self, rows: Any) -> "Block":
        return Block(self.text, self.first_line, Room(*(part[rows] for part in self.room)), self.tag_line)

    def line(self, row: int | np.integer) -> int:
        return self.first_line + int(self.room.lines[row])

    def cells(self, row: int) -> list[str]:
        spans = zip(self.room.starts[row].tolist(), self.room.ends[row].tolist(), strict=True)
        return [
            self.text[start:end].decode() if end >= 0 else self.text[start:-end].decode().replace('""', '"')
            for start, end in spans
        ]

    def values(self, columns: slice, read: Callable[[str], float]) -> np.ndarray:
        """These columns as numbers. Unless all are plain integers, `read` gets each spelling once."""
        numbers = self.room.numbers[:, columns]
        if numbers.min(initial=0) > NOT_WHOLE:
            return numbers
        cells = self.strings(columns).dictionary_encode()
        known = np.array(list(map(read, cells.dictionary.to_pylist())))
        return known[cells.indices.to_numpy()].reshape(numbers.shape)

    def require(self, good: np.ndarray, expected: str, first_column: int = 0) -> None:
        """Name the first cell that is not `good`."""
        if not good.all():
            row, column = np.argwhere(~good)[0]
            found = self.cells(row)[first_column + column]
            raise ValueError(f"line {self.line(row)}: expected {expected}, found {found!r:.80}.")

    def is_quoted(self, row: int, column: int) -> bool:
        return self.text[: self.room.starts[row, column]].endswith(b'"')

    def strings(self, columns: int | slice) -> Any:
        """The fields of these columns, row after row, as a pyarrow array."""
        import pyarrow as pa

        starts, ends = (part[:, columns].flatten() for part in (self.room.starts, self.room.ends))
        offsets, letters = _gather(np.frombuffer(self.text, np.uint8), starts, ends)
        return pa.StringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(letters))


def split_blocks(
    pieces: Iterable[Piece], separator: str, columns: Sequence[int], *, tags: bool = False
) -> Iterator[Block]:
    """The chosen columns of a text, as `split` gives them. Shows progress, and refuses too many lines."""
    pending, line, tried = b"", 1, 0
    slow, bar = time.monotonic() + SECONDS_BEFORE_PROGRESS, None
    with ExitStack() as cleanup:
        for piece in chain(pieces, [END]):
            pending += piece.text
            if (
                len(pending) < 2 * tried and piece is not END
            ):  # A long row is not scanned again for each piece.
                continue
            block, used, lines = split(pending, line, separator, columns, tags=tags)
            if block.tag_line and (failed := FAILED_ROW.search(pending)):
                line += pending.count(NEWLINE, 0, failed.start())
                raise ValueError(
                    f"line {line}: {failed[0].decode()!r} is a cell with no value. Fill in or delete the row."
                )
            pending, line = pending[used:], line + lines
            tried = len(pending)
            # Early lines are often the shortest, so the forecast is halved.
            foreseen = max(line, int(line / max(piece.share, 1e-9) / 2))
            require_memory(
                foreseen * BYTES_PER_LINE, f"Reading {foreseen:,} lines or more", "Raise it or cut the file."
            )
            yield block
            if tried > (0 if piece is END else LONGEST_ROW):
                if QUOTE in pending:
                    raise ValueError(
                        f'line {line}: a quote (") is opened and never closed. Close or remove it.'
                    )
                raise ValueError(f"line {line}: it runs past {LONGEST_ROW:,} bytes, so this is not a table.")
            if time.monotonic() > slow:
                if bar is None:
                    bar = cleanup.enter_context(progress_bar(100, "Reading", delay=0))
                bar.update(int(100 * piece.share) - bar.n)


def split(
    text: bytes, first_line: int, separator: str, columns: Sequence[int], *, tags: bool = False
) -> tuple[Block, int, int]:
    """The chosen columns of the complete rows of `text`, and how many bytes and lines those rows take up.

    A space as separator means any run of blanks. With `tags`, a row may begin with #word or %word.
    """
    size = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1  # A last return may be half of a CRLF.
    letters = np.frombuffer(text, np.uint8, size)
    capacity = int(np.count_nonzero(letters <= RETURN)) + 1
    require_memory(
        16 * capacity * len(columns), f"A table of {len(columns):,} columns", "Choose the columns."
    )
    slots = np.full(max(columns) + 1, -1, np.int64)
    slots[list(columns)] = range(len(columns))
    room = Room(
        np.empty((capacity, len(columns)), np.int32),
        np.empty((capacity, len(columns)), np.int32),
        np.empty((capacity, len(columns)), np.int64),
        *np.empty((3, capacity), np.int32),
    )
    rows, used, lines, tag_line = _split(letters, ord(separator), slots, tags, room)
    return Block(text, first_line, room, first_line + tag_line if tag_line >= 0 else 0)[:rows], used, lines


@lean_kernel
def _split(
    text: np.ndarray, separator: int, slots: np.ndarray, tags: bool, room: Room
) -> tuple[int, int, int, int]:
    """Column c goes to `slots[c]`, unless that is -1. `text` ends in a line end, where every scan stops."""
    starts, ends, numbers, lines, widths, filled = room
    by_blanks = separator == SPACE
    other_blank = SPACE if separator == TAB else TAB
    also_ends = TAB if by_blanks else separator
    one = np.uint64(1)  # Positions are unsigned, which spares numba a test for negative indices.
    at = np.uint64(0)
    row, line, tag_line = 0, 0, -1
    while at < len(text):
        row_start, row_line = int(np.int64(at)), line
        column = used = 0
        while True:
            while text[at] == SPACE or text[at] == other_blank:
                at += one
            letter = text[at]
            if letter == HASH or letter == PERCENT or letter == BRACE:  # noqa: SIM109  (a tuple is slower)
                tag = text[at + one] >= ZERO and text[at + one] != separator
                comment = column == 0 and letter != BRACE and not (tag and tags)
                if comment and tag:
                    tag_line = line
                # After the vertices of a blank-separated line come remarks, and networkx's attributes.
                if comment or (by_blanks and column >= 2 and not (tag and tags)):
                    while text[at] != NEWLINE and text[at] != RETURN:
                        at += one
            if by_blanks and (text[at] == NEWLINE or text[at] == RETURN):
                break

            quoted, doubled = text[at] == QUOTE, False
            if quoted:
                at += one
                while text[at] == SPACE:
                    at += one
            start = at
            negative = text[at] == MINUS
            digits = at = at + np.uint64(negative)
            number = 0
            while np.uint8(text[at] - ZERO) < 10:
                number = 10 * number + (text[at] - ZERO)
                at += one
            digits_end = at
            if quoted:
                while at < len(text) and (text[at] != QUOTE or text[at + one] == QUOTE):
                    line += text[at] == NEWLINE
                    doubled |= text[at] == QUOTE
                    at += one + np.uint64(text[at] == QUOTE)
                if at == len(text):
                    return row, row_start, row_line, tag_line
            end = at
            while (
                text[at] != NEWLINE and text[at] != RETURN and text[at] != separator and text[at] != also_ends
            ):
                at += one
            if quoted:
                for after in range(end + one, at):
                    if text[after] > SPACE:  # "Big" Joe: the quotes are part of the name.
                        start, doubled, quoted = start - one, False, False
                        break
            if not quoted:
                end = at
            while end > start and (text[end - one] == SPACE or text[end - one] == TAB):
                end -= one

            if column < len(slots) and slots[column] >= 0:
                length = end - digits
                plain = end == digits_end and 0 < length < 19 and start + np.uint64(negative) == digits
                if not plain or (text[digits] == ZERO and (length > 1 or negative)):
                    number = NOT_WHOLE
                elif negative:
                    number = -number
                slot = np.uint64(slots[column])
                numbers[row, slot], starts[row, slot] = number, start
                ends[row, slot] = -np.int64(end) if doubled else np.int64(end)
            column += 1
            if end > start:
                used = column
            if text[at] == NEWLINE or text[at] == RETURN:
                break
            at += one

        at += one + np.uint64(text[at] == RETURN and at + one < len(text) and text[at + one] == NEWLINE)
        line += 1
        if used:
            for absent in range(column, len(slots)):
                if slots[absent] >= 0:
                    numbers[row, slots[absent]] = NOT_WHOLE
                    starts[row, slots[absent]] = ends[row, slots[absent]] = 0
            lines[row], widths[row], filled[row] = row_line, column, used
            row += 1
    return row, len(text), line, tag_line


@kernel
def _gather(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The fields end to end, with doubled quotes made single, and where each begins."""
    size = 0
    for field in range(len(starts)):
        size += abs(ends[field]) - starts[field]
    offsets, letters = np.zeros(len(starts) + 1, np.int32), np.empty(size, np.uint8)
    size = 0
    for field in range(len(starts)):
        at = starts[field]
        while at < abs(ends[field]):
            letters[np.uint64(size)] = text[np.uint64(at)]
            size += 1
            at += 1 + (ends[field] < 0 and text[at] == QUOTE)
        offsets[field + 1] = size
    return offsets, letters
