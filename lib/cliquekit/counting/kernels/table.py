"""Exact counts, a polynomial per row, and their conversion for users."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cliquekit.counting.kernels.limbs import add_word, to_ints
from cliquekit.runtime.bits import EMPTY
from cliquekit.runtime.checks import memory_limit, require_memory
from cliquekit.runtime.jit import kernel, lean_kernel, spliced
from cliquekit.runtime.workers import worker_count

if TYPE_CHECKING:
    import pandas as pd

SAFE_TOTAL = 9e18  # below 2^63 by more than any error of rounding


class Table(NamedTuple):
    """Row r counts `cells[bounds[r] + k]` cliques of order k. Rows are as short as their cliques allow."""

    cells: np.ndarray  # (bounds[-1], limbs)
    bounds: np.ndarray  # (rows + 1,)


class Shape(NamedTuple):
    """What a table will be like."""

    bounds: np.ndarray
    limbs: int
    k_max: int
    by_member: bool  # whether the members of a subproblem have rows, and not only the whole

    def affordable_workers(self, n_jobs: int | None, copies: int = 1, besides: int = 0) -> int:
        """Each worker fills `copies` tables of its own, so a large table means fewer of them."""
        size = 8 * copies * self.limbs * int(self.bounds[-1])
        require_memory(size + besides, f"The counts of {len(self.bounds) - 1:,} rows", "Lower k_max.")
        return min(worker_count(n_jobs), int((memory_limit() - besides) // max(size, 1)))


@spliced  # A lean kernel may take a view, but not return one.
def row_cells(table: Table, row: int) -> np.ndarray:
    """The counts of one row, by order."""
    return table.cells[table.bounds[row] : table.bounds[row + 1]]


def merged(tables: Iterable[Table]) -> Table:
    """The sum of tables of one shape, in the first of them."""
    tables = iter(tables)
    total = next(tables)
    for table in tables:
        _add_cells(total.cells, table.cells)
    return total


@lean_kernel
def _add_cells(total: np.ndarray, cells: np.ndarray) -> None:
    """Add one table to another of its shape."""
    for cell in range(len(cells)):
        for limb in range(cells.shape[1]):
            if cells[cell, limb]:  # Most are 0.
                add_word(total, cell, limb, cells[cell, limb])


def require_columns(rows: int, k_max: int, besides: int = 0) -> None:
    """Refuse a table that would not fit with its index, and with so many bytes `besides`."""
    what = f"A table of {rows:,} rows and {k_max:,} orders"
    require_memory(8 * rows * (k_max + 16) + besides, what, "Lower k_max.")


def to_frame(
    table: Table, places: np.ndarray, k_max: int | None, index: "pd.Index | None" = None
) -> "pd.DataFrame":
    """Row r at `places[r]`, and a column for each order from 1: int64, or Python ints for `wide_orders`."""
    import pandas as pd

    from cliquekit.counting.exact_frame import ExactFrame

    totals = order_totals(table)
    k_max = k_max or max(1, len(totals) - 1)
    require_columns(len(places), k_max, table.cells.nbytes)
    wide = wide_orders(totals) or range(k_max + 1, k_max + 1)
    narrow, long_rows = np.zeros((k_max - len(wide), len(places)), np.int64), np.empty(len(places), np.int64)
    long_rows = long_rows[: _spread(table, places, wide.start, wide.stop, narrow, long_rows)]
    parts = np.split(narrow, [wide.start - 1])
    if wide:
        parts.insert(1, _python_ints(table, places, long_rows, wide))
    frames = [pd.DataFrame(part.T, dtype=part.dtype, copy=False) for part in parts if len(part)]
    frame = ExactFrame(pd.concat(frames, axis=1)) if wide else frames[0]
    frame.columns = pd.RangeIndex(1, k_max + 1, name="k")
    frame.index = frame.index if index is None else index
    return frame


def wide_orders(totals: np.ndarray) -> range:
    """The orders that need Python ints, given the sum of each one's column.

    All the other counts together fit int64, so no sum along rows, along columns or over both can wrap.
    """
    rising = np.argsort(totals)
    wide = rising[np.cumsum(totals[rising]) > SAFE_TOTAL]
    return range(wide.min(), wide.max() + 1) if len(wide) else range(0)


def order_totals(table: Table) -> np.ndarray:
    """The approximate sum of each order's counts over the rows, from order 0 to the last that has any."""
    totals = np.zeros(np.diff(table.bounds).max(initial=1))
    _add_up(table, totals)
    return np.trim_zeros(totals, "b")


def _python_ints(table: Table, places: np.ndarray, rows: np.ndarray, orders: range) -> np.ndarray:
    """The columns of some orders, at which only `rows` have counts. Equal rows share their ints."""
    distinct = np.zeros((len(rows) + 1, len(orders), table.cells.shape[1]), np.uint64)
    kinds = np.zeros(len(places), np.int64)
    kinds[places[rows]] = _distinct_rows(table, rows, orders.start, distinct.reshape(len(distinct), -1))
    count = kinds.max() + 1
    ints = count * len(orders) * (48 + 24 * distinct.shape[2])  # each with its words and its bytes
    require_columns(len(places), 2 * orders.stop, table.cells.nbytes + ints)  # pandas 2 copies the columns.
    return to_ints(distinct[:count]).take(kinds, axis=0, mode="clip").T


@lean_kernel
def _add_up(table: Table, totals: np.ndarray) -> None:
    """Each order's total, in which a count of several limbs stands as at least 2^64."""
    for row in range(len(table.bounds) - 1):
        cells = row_cells(table, row)
        for k in range(1, len(cells)):
            totals[k] += cells[k, 0]
            for limb in range(1, cells.shape[1]):
                totals[k] += 2.0**64 * (cells[k, limb] != 0)


@lean_kernel
def _spread(
    table: Table, places: np.ndarray, first: int, end: int, columns: np.ndarray, long_rows: np.ndarray
) -> int:
    """Copy the orders outside first:end. List the rows that reach `first`, and return their number."""
    found = 0
    for row in range(len(places)):
        cells = row_cells(table, row)
        for k in range(1, len(cells)):
            if cells[k, 0] and not first <= k < end:  # Pages that hold only zeros are then never touched.
                columns[k - 1 if k < first else k - 1 - (end - first), places[row]] = cells[k, 0]
        for limb in range(cells.shape[1] if first < len(cells) else 0):
            if cells[first, limb]:
                long_rows[found], found = row, found + 1
                break
    return found


@kernel
def _distinct_rows(table: Table, rows: np.ndarray, first: int, distinct: np.ndarray) -> np.ndarray:
    """Copy rows from the order `first` on into `distinct`, and return the place of each there.

    Large cliques are full of twins, and most repeats are copied only once. Place 0 is kept for all zeros.
    """
    kinds, by_hash = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)
    count = 1
    for at, row in enumerate(rows):
        words, copy, key = row_cells(table, row)[first:].ravel(), distinct[count], EMPTY
        for place in range(len(copy)):
            copy[place] = words[place] if place < len(words) else EMPTY
            key += copy[place]
        key %= np.uint64(len(rows))
        kind, differences = by_hash[key], EMPTY
        for place in range(len(copy)):
            differences |= copy[place] ^ distinct[kind, place]
        kinds[at] = by_hash[key] = count if differences else kind
        count += differences != 0
    return kinds
