"""Clique counts and k-clustering coefficients of a graph that changes, step by step.

Each step's graph can be counted anew. A graph that only grows is tried first in one pass over its edges, in
`growth`. That usually costs a few counts in all, but far more where large cliques form edge by edge, so it
gets a part of the time that the recounts would take. The result is the same either way.
"""

import functools
from typing import Any

import numpy as np
import pandas as pd

from cliquekit.core.graph import Graph
from cliquekit.core.labels import number_labels
from cliquekit.counting.coefficients import mu_ratio, vertex_sums
from cliquekit.counting.counts import checked_order, clique_counts
from cliquekit.counting.exact_frame import ExactFrame
from cliquekit.counting.kernels.growth import running_sums
from cliquekit.counting.kernels.table import require_columns, wide_orders
from cliquekit.counting.timeline import Timeline, make_timeline
from cliquekit.runtime.jit import seconds_without_compiling
from cliquekit.runtime.workers import progress_bar

FEWEST_FOR_ONE_PASS = 12  # With fewer different graphs than this, one pass seldom beats the recounts.


def clustering_series(
    events: Any,
    steps: int | str = 120,
    k_max: int | None = 25,
    *,
    by: str = "edges",
    window: int | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """mu_k of a graph at each step of its history (Bonato and Zhang, Figure 1).

    The values are those of `clustering` on each step's graph, and cost at most about as much as those calls.

    Parameters
    ----------
    events : DataFrame, array or iterable
        Rows of (source, target, time), in any order. Tied events keep their order.
    steps : int or str, default 120
        A number of equal steps, or a pandas frequency such as "D", "W" or "MS" (months). A frequency needs
        dates or Unix times.
    k_max : int or None, default 25
        The highest order. None means that of the largest clique.
    by : {"edges", "events", "time"}
        What a number of steps divides equally: the distinct pairs, the rows, or the span of time.
    window : int, optional
        A step's graph has the events of this many steps, up to its own. By default it has all so far.
    n_jobs : int, optional

    Returns
    -------
    DataFrame
        A row per step, named by its number from 1 or by its date, and a column per k from 2.

    Examples
    --------
    >>> events = [("a", "b", 1), ("b", "c", 2), ("a", "c", 3), ("c", "d", 4)]
    >>> clustering_series(events, steps=4)[3].to_dict()
    {1: 0.0, 2: 0.0, 3: 1.0, 4: 0.6}
    >>> clustering_series(events, steps=4, window=3)[3].to_dict()
    {1: 0.0, 2: 0.0, 3: 1.0, 4: 0.0}
    """
    k_max, timeline = checked_order(k_max, at_least=2), make_timeline(events, steps, by, window)
    counts, weighted = _sums(timeline, k_max, True, n_jobs)
    mu = mu_ratio(counts * np.arange(1, counts.shape[1] + 1, dtype=object), weighted)
    return _by_step(mu, timeline.index, 2, k_max)


def clique_count_series(
    events: Any,
    steps: int | str = 120,
    k_max: int | None = 25,
    *,
    by: str = "edges",
    window: int | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """The exact clique counts at each step of `clustering_series`.

    Parameters
    ----------
    events, steps, k_max, by, window, n_jobs
        As in `clustering_series`.

    Returns
    -------
    DataFrame
        A row per step and a column per k from 1, typed as in `vertex_clique_counts`. Order 1 counts the
        vertices that have an edge.

    Examples
    --------
    >>> events = [("a", "b", 1), ("b", "c", 2), ("a", "c", 3), ("c", "d", 4)]
    >>> clique_count_series(events, steps=2, k_max=3).to_numpy().tolist()
    [[3, 2, 0], [4, 4, 1]]
    """
    k_max, timeline = checked_order(k_max), make_timeline(events, steps, by, window)
    table = _by_step(_sums(timeline, k_max, False, n_jobs)[0], timeline.index, 1, k_max)
    wide = wide_orders(np.minimum(table.to_numpy().sum(axis=0), 2**64).astype(float))
    table = table.astype({k: np.int64 for k in table if k - 1 not in wide})
    return ExactFrame(table) if wide else table


def _sums(timeline: Timeline, k_max: int | None, by_vertex: bool, n_jobs: int | None) -> np.ndarray:
    """The cliques and, if `by_vertex`, the sums of deg(v) C_k(v), in the shape (2, steps, orders)."""
    grows = not timeline.spans[:, 0].any()
    # A step that changes nothing has the counts of the one before.
    changes = np.diff(timeline.sizes[:, None] if grows else timeline.spans, axis=0, prepend=-1).any(axis=1)
    distinct = np.flatnonzero(changes)
    recount = functools.cache(lambda step: _recount(timeline.pairs(step), k_max, by_vertex, n_jobs))
    if grows and len(distinct) >= FEWEST_FOR_ONE_PASS:
        # If the cost rises evenly, this comes to about a quarter of all the recounts.
        seconds = len(distinct) / 5 * seconds_without_compiling(recount, distinct[2 * len(distinct) // 3])
        if (sums := running_sums(timeline, k_max, by_vertex, seconds, n_jobs)) is not None:
            return sums
    found = [recount(step) for step in progress_bar(len(distinct), "steps", items=distinct)]
    sums = np.zeros((2, len(found), max(2, *(each.shape[1] for each in found))), object)
    for place, each in enumerate(found):
        sums[:, place, : each.shape[1]] = each
    return sums[:, changes.cumsum() - 1]


def _recount(pairs: np.ndarray, k_max: int | None, by_vertex: bool, n_jobs: int | None) -> np.ndarray:
    graph = Graph.from_numbers(*number_labels(*pairs.T))
    if not by_vertex:
        return np.array([list(clique_counts(graph, k_max, n_jobs=n_jobs).values())], object)
    sums = vertex_sums(graph, k_max, n_jobs)
    sums[0] //= np.arange(1, sums.shape[1] + 1, dtype=object)  # A k-clique is counted at k vertices.
    return sums


def _by_step(values: np.ndarray, index: pd.Index, k_min: int, k_max: int | None) -> pd.DataFrame:
    k_max = k_max or max(3, k_min - 1 + int(np.count_nonzero((values != 0).any(axis=0))))
    require_columns(len(values), k_max)
    orders = pd.RangeIndex(k_min, k_max + 1, name="k")
    padded = np.hstack([values, np.zeros((len(values), len(orders)), values.dtype)])[:, : len(orders)]
    return pd.DataFrame(padded, index, orders, padded.dtype)
