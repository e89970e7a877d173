"""Exact counts, a polynomial per row, and their conversion for users."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cliquekit.counting.kernels.limbs import add_scaled, to_ints
from cliquekit.runtime.bits import ONE
from cliquekit.runtime.checks import require_memory
from cliquekit.runtime.jit import kernel, spliced

if TYPE_CHECKING:
    import pandas as pd


class Table(NamedTuple):
    """Row r counts `cells[bounds[r] + k]` cliques of order k. Rows are as short as their cliques allow."""

    cells: np.ndarray  # (bounds[-1], limbs)
    bounds: np.ndarray  # (rows + 1,)


@spliced  # A lean kernel may take a view, but not return one.
def row_cells(table: Table, row: int) -> np.ndarray:
    return table.cells[table.bounds[row] : table.bounds[row + 1]]


def merged(tables: Iterable[Table]) -> Table:
    """The sum of tables of one shape, in the first of them."""
    tables = iter(tables)
    total = next(tables)
    for table in tables:
        _add_cells(total.cells, table.cells)
    return total


@kernel
def _add_cells(total: np.ndarray, cells: np.ndarray) -> None:
    add_scaled(total, 0, 0, ONE, cells)


def require_columns(rows: int, k_max: int) -> None:
    require_memory(8 * rows * k_max, f"A table of {rows:,} rows and {k_max:,} orders", "Lower k_max.")


def to_array(table: Table, places: np.ndarray, k_max: int | None) -> np.ndarray:
    """Row r at `places[r]` and order k in column k - 1: int64 if every count fits, otherwise Python ints."""
    small, large, is_large = _columns(table, places, k_max)
    if not is_large.any():
        return small.T
    columns = np.empty((len(is_large), len(places)), object)
    columns[~is_large], columns[is_large] = small, large
    return columns.T


def to_frame(table: Table, places: np.ndarray, k_max: int | None, index: "pd.Index") -> "pd.DataFrame":
    """As `to_array`, but only the columns that need them hold Python ints."""
    import pandas as pd
    from pandas.api.internals import create_dataframe_from_blocks

    small, large, is_large = _columns(table, places, k_max)
    blocks = [(small, np.flatnonzero(~is_large)), (large, np.flatnonzero(is_large))]
    orders = pd.RangeIndex(1, len(is_large) + 1, name="k")
    return create_dataframe_from_blocks([block for block in blocks if len(block[1])], index, orders)


def _columns(
    table: Table, places: np.ndarray, k_max: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A row of int64 for each order that fits, a row of Python ints for each other, and which are which."""
    sizes = order_sizes(table)
    k_max = k_max or max(1, len(np.trim_zeros(sizes, "b")) - 1)
    require_columns(len(places), k_max)
    large_orders = np.flatnonzero(sizes == _LARGE)
    is_large = np.zeros(k_max, bool)
    is_large[large_orders - 1] = True
    small = np.zeros((k_max - len(large_orders), len(places)), np.int64)
    _spread(table, places, sizes, small)
    large = np.zeros((len(large_orders), len(places)), object)
    rows = np.arange(len(places) if len(large_orders) else 0)
    for column, k in zip(large, large_orders, strict=True):
        rows = rows[table.bounds[rows + 1] - table.bounds[rows] > k]
        cells = table.cells[table.bounds[rows] + k]
        # Twins lie side by side, and can share one int.
        differs = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
        column[places[rows]] = to_ints(cells[differs])[np.cumsum(differs) - 1]
    return small, large, is_large


_SMALL, _LARGE = 1, 3


@kernel
def order_sizes(table: Table) -> np.ndarray:
    """For each order: 0 if all its counts are zero, _SMALL if they fit int64, and otherwise _LARGE."""
    longest = 0
    for row in range(len(table.bounds) - 1):
        longest = max(longest, table.bounds[row + 1] - table.bounds[row])
    sizes = np.zeros(longest, np.int64)
    for row in range(len(table.bounds) - 1):
        for k in range(1, table.bounds[row + 1] - table.bounds[row]):
            cell = np.uint64(table.bounds[row] + k)
            excess = table.cells[cell, 0] >> np.uint64(63)
            for limb in range(1, table.cells.shape[1]):
                excess |= table.cells[cell, limb]
            sizes[k] |= _LARGE * (excess != 0) | _SMALL * (table.cells[cell, 0] != 0)
    return sizes


@kernel
def _spread(table: Table, places: np.ndarray, sizes: np.ndarray, columns: np.ndarray) -> None:
    for row in range(len(places)):
        column = 0
        for k in range(1, table.bounds[row + 1] - table.bounds[row]):
            count = table.cells[table.bounds[row] + k, 0]
            if count and sizes[k] == _SMALL:  # Pages that hold only zeros are then never touched.
                columns[column, places[row]] = count
            column += sizes[k] != _LARGE
