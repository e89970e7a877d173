"""Text tables that are adjacency matrices, with or without names for their rows and columns."""

from typing import NamedTuple

import numpy as np

from cliquekit.core.columns import named_ends, unclaimed_columns
from cliquekit.core.convert import from_entries, resembles_adjacency
from cliquekit.core.graph import Graph
from cliquekit.reading.fields import split_blocks
from cliquekit.reading.layout import MISSING, NUMBER, Sample
from cliquekit.reading.sources import Text
from cliquekit.reading.spelling import as_integers
from cliquekit.runtime.checks import require_memory

WORDS = {"true": 1.0, "x": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0} | dict.fromkeys(MISSING, 0.0)
OR_EDGES = "If it is an edge list, say which columns hold the vertices with columns=."


class Shape(NamedTuple):
    top: int  # the row and the column where the entries begin
    left: int
    order: int
    names: list[str]  # of the columns, if they have any
    named_rows: bool


def read_matrix(text: Text) -> Graph | None:
    """The graph of a table that is an adjacency matrix. For any other table None, with nothing read."""
    sample = text.sample
    if len(sample.rows) > max(map(len, sample.rows), default=0) + 6:
        return None
    for top, row in enumerate(sample.rows[:5]):
        if shape := _shape(sample, top):
            return _read(text, shape)
        if NUMBER.fullmatch(row[0]) or named_ends(row):
            break
    return None


def _value(cell: str) -> float:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else WORDS.get(cell.casefold(), np.nan)


def _shape(sample: Sample, top: int) -> Shape | None:
    """How the rows from `top` on make a matrix, if they do."""
    rows = sample.rows[top:]
    margin = min(next(at for at, cell in enumerate(row) if cell) for row in rows)
    head, *body = (row[margin:] for row in rows)
    row_names, entries, order = {row[0] for row in body}, [row[1:] for row in body], len(head)
    for names in (head[1:], head):  # The corner above the row names has a cell, or has none.
        cornered = not NUMBER.fullmatch(head[0]) or all(len(row) == len(names) == order for row in entries)
        matching = all(names) and row_names <= set(names) and len(row_names) == len(body) > 1
        whole = len(body) == len(names) or not sample.complete
        if cornered and matching and whole and (len(names) > 2 or _is_square(entries, 2, True)):
            return Shape(top + 1, margin + 1, len(names), names, True)
    if order < 3 or named_ends(head):
        return None
    if _is_square([head, *body], order, sample.complete):
        return Shape(top, margin, order, [], False)
    numbered = head in ([str(at + first) for at in range(order)] for first in (0, 1))
    worded = not any(map(NUMBER.fullmatch, head)) and len(unclaimed_columns(head)) > min(order - 1, 4)
    if (numbered or worded) and _is_square(body, order, sample.complete):
        return Shape(top + 1, margin, order, head, False)
    keyed = order > 3 and len({head[0], *row_names}) == len(rows)
    if keyed and _is_square([head[1:], *entries], order - 1, sample.complete):
        return Shape(top, margin + 1, order - 1, [], True)
    return None


def _is_square(rows: list[list[str]], order: int, complete: bool) -> bool:
    if set(map(len, rows)) != {order} or len(rows) > order or (complete and len(rows) < order):
        return False
    values = np.array([[_value(cell) for cell in row[: len(rows)]] for row in rows])
    return not np.isnan(values).any() and (resembles_adjacency(values) or (complete and order > 6))


def _read(text: Text, shape: Shape) -> Graph:
    top, left, order, names, named_rows = shape
    first_line = text.sample.block.line(top)
    row_names, entries, count, kept = [], [], 0, 0
    for block in split_blocks(text.pieces, text.sample.separator, range(left + order), tags=text.tags):
        block = block[block.room.lines + block.first_line >= first_line]
        short = block.room.widths < left + order if text.sample.separator == " " else False
        if (wrong := (block.room.filled > left + order) | short).any():
            raise ValueError(
                f"line {block.line(wrong.argmax())}: this row of the matrix does not have {order} entries. "
                f"{OR_EDGES}"
            )
        if named_rows:
            row_names += block.strings(left - 1).to_pylist()
        values = block.values(slice(left, None), _value)
        block.require(~np.isnan(values), "a number in the adjacency matrix", left)
        rows, columns = values.nonzero()
        entries.append(((rows + count).astype(np.int32), columns.astype(np.int32), values[rows, columns]))
        count, kept = count + len(block), kept + len(rows)
        require_memory(48 * kept, f"The first {count:,} rows of this matrix", "Raise it or cut the file.")
    if count != order or (names and named_rows and sorted(names) != sorted(row_names)):
        raise ValueError(
            "this looks like an adjacency matrix, "
            f"but its {count:,} rows do not match its {order:,} columns. {OR_EDGES}"
        )
    rows, columns, values = map(np.concatenate, zip(*entries, strict=True))
    if names and named_rows:
        position = {name: at for at, name in enumerate(names)}
        rows = np.array([position[name] for name in row_names])[rows]
    return from_entries(as_integers(names or row_names) or order, rows, columns, values)
