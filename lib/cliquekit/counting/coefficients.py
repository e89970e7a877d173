"""k-clustering coefficients (Yin, Benson and Leskovec, 2018; their order l is k - 1 here).

A *wedge* of order k at v is a (k - 1)-clique that holds v, with one more edge at v. There are
C_{k-1}(v) (deg(v) - k + 2) of them, and each k-clique at v closes k - 1. mu_k is the share that is closed.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from cliquekit.core.convert import as_graph
from cliquekit.counting.counts import checked_order, vertex_table
from cliquekit.counting.kernels.limbs import add_scaled, to_ints
from cliquekit.counting.kernels.table import Table, order_sizes, require_columns, row_cells
from cliquekit.runtime.jit import inner_kernel, kernel

if TYPE_CHECKING:
    import pandas as pd


def clustering(graph: Any, k_max: int | None = None, *, n_jobs: int | None = None) -> "pd.Series":
    """mu_k(G), the share of all wedges of order k that are closed, indexed by k from 2.

    mu_3 is the global clustering coefficient, or transitivity. mu_k is 0 where there is no wedge. Orders run
    to `k_max`, or by default to that of the largest clique and at least 3. Costs one `vertex_clique_counts`.

    >>> clustering([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")]).to_dict()
    {2: 1.0, 3: 0.6}
    """
    import pandas as pd

    k_max, graph = checked_order(k_max, at_least=2), as_graph(graph)
    table, vertices = vertex_table(graph, k_max, n_jobs)
    k_max = _highest_order(table, k_max)
    sums = np.zeros((2, k_max + 1, table.cells.shape[1] + 1), np.uint64)
    _sum_rows(table, graph.degrees[vertices], sums[0], sums[1])
    return pd.Series(mu_ratio(*to_ints(sums[:, 1:])), pd.RangeIndex(2, k_max + 1, name="k"), name="mu")


def vertex_clustering(graph: Any, k_max: int | None = None, *, n_jobs: int | None = None) -> "pd.DataFrame":
    """mu_k(G; v), the share of the wedges at v that are closed: a row per vertex and a column per k from 2.

    Column 3 is the local clustering coefficient. Orders and cost are as in `clustering`.

    >>> vertex_clustering([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")])[3].round(2).to_dict()
    {'a': 1.0, 'b': 1.0, 'c': 0.33, 'd': 0.0}
    """
    import pandas as pd

    k_max, graph = checked_order(k_max, at_least=2), as_graph(graph)
    table, vertices = vertex_table(graph, k_max, n_jobs)
    k_max = _highest_order(table, k_max)
    require_columns(len(vertices), k_max)
    columns = np.zeros((k_max - 1, len(vertices)))
    _closed_shares(table, vertices, graph.degrees, columns)
    return pd.DataFrame(columns.T, graph.index, pd.RangeIndex(2, k_max + 1, name="k"), copy=False)


def mu_ratio(counts: np.ndarray, weighted: np.ndarray) -> np.ndarray:
    """mu_k for k from 2, given the sums of C_k(v) and of C_k(v) deg(v) over some vertices.

    Order k is at k - 1 on the last axis. Pass floats or Python ints: int64 may wrap.
    """
    k = np.arange(2, counts.shape[-1] + 1).astype(counts.dtype)
    wedges = weighted[..., :-1] - (k - 2) * counts[..., :-1]
    return ((k - 1) * counts[..., 1:] / np.where(wedges == 0, 1, wedges)).astype(float)


def _highest_order(table: Table, k_max: int | None) -> int:
    return k_max or max(3, len(np.trim_zeros(order_sizes(table), "b")) - 1)


@kernel
def _sum_rows(table: Table, degrees: np.ndarray, counts: np.ndarray, weighted: np.ndarray) -> None:
    for row in range(len(degrees)):
        cells = row_cells(table, row)
        add_scaled(counts, 0, 0, np.uint64(1), cells)
        add_scaled(weighted, 0, 0, np.uint64(degrees[row]), cells)


@kernel
def _closed_shares(table: Table, vertices: np.ndarray, degrees: np.ndarray, columns: np.ndarray) -> None:
    """`mu_ratio` of each row alone, without making a Python int of each count."""
    for row, vertex in enumerate(vertices):
        first = table.bounds[row]
        for k in range(2, min(table.bounds[row + 1] - first, len(columns) + 2)):
            larger, smaller = _as_floats(table.cells, first + k, first + k - 1)
            if larger == 0:
                break
            columns[k - 2, vertex] = min(1.0, (k - 1) * larger / (smaller * (degrees[vertex] - k + 2)))


@inner_kernel
def _as_floats(cells: np.ndarray, first: int, second: int) -> tuple[float, float]:
    """Two long numbers, scaled alike so that neither overflows."""
    a = b = 0.0
    for limb in range(cells.shape[1] - 1, -1, -1):
        if max(a, b) > 2.0**256:
            break
        a, b = a * 2.0**64 + cells[first, limb], b * 2.0**64 + cells[second, limb]
    return a, b
