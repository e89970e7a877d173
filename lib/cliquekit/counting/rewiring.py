"""The null model that a clique statistic is usually compared with: a random graph with the same degrees."""

import statistics
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph, GraphLike
from cliquekit.counting.counts import checked_order, clique_counts
from cliquekit.runtime.bits import bit_length, signed
from cliquekit.runtime.checks import checked_seed, whole_number
from cliquekit.runtime.jit import inlined, lean_kernel
from cliquekit.runtime.vectors import prefetch
from cliquekit.runtime.workers import map_tasks, raise_if_abandoned

if TYPE_CHECKING:
    import pandas as pd

SWAPS_PER_EDGE = 10
SWAPS_PER_CALL = 1 << 18  # few enough for a prompt stop on an interrupt


def clique_significance(
    graph: GraphLike,
    k_max: int | None = None,
    *,
    samples: int = 99,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> "pd.DataFrame":
    """Whether a graph has more cliques than its degrees explain. Costs `samples` rewirings and counts.

    Parameters
    ----------
    graph : GraphLike
    k_max : int, optional
        The highest order. By default, that of the largest clique and at least 3.
    samples : int, default 99
        How many `rewired` graphs to compare with. No p can be below 1 / (samples + 1).
    seed : int or None, default 0
    n_jobs : int, optional

    Returns
    -------
    DataFrame
        A row per k from 3: the `count`, the `mean` and `sd` of the rewired graphs' counts, and
        z = (count - mean) / sd. `p` is the share of all the graphs, this one included, that have at least its
        count. Where every rewired graph has the same count, z is 0 or infinite.

    Examples
    --------
    >>> import networkx as nx
    >>> clique_significance(nx.caveman_graph(5, 4), samples=19)[["count", "p"]]
       count     p
    k
    3     20  0.05
    4      5  0.05
    """
    import pandas as pd

    graph, samples = as_graph(graph), whole_number("samples", samples, at_least=2)
    counts = {3: 0} | clique_counts(graph, checked_order(k_max, at_least=3), n_jobs=n_jobs)
    seeds = np.random.default_rng(checked_seed(seed)).integers(2**62, size=samples)
    tasks = [(graph, max(counts), int(each)) for each in seeds]
    drawn = list(map_tasks(_rewired_counts, tasks, n_jobs=n_jobs, label="rewired graphs", threads=True))
    rows = []
    for k in range(3, max(counts) + 1):
        others = [Decimal(each[k]) for each in drawn]  # A count can be too large for a float.
        excess = statistics.mean(Decimal(counts[k] - each[k]) for each in drawn)
        sd, p = statistics.stdev(others), (1 + sum(other >= counts[k] for other in others)) / (1 + samples)
        z = float(excess / sd) if sd else float(excess and excess * Decimal("inf"))
        rows.append((float(statistics.mean(others)), float(sd), z, p))
    table = pd.DataFrame(rows, pd.RangeIndex(3, max(counts) + 1, name="k"), ["mean", "sd", "z", "p"])
    own = [counts[k] for k in table.index]
    table.insert(0, "count", pd.Series(own, table.index, np.int64 if sum(own) < 2**63 else object))
    return table


def _rewired_counts(graph: Graph, k_max: int, seed: int) -> dict[int, int]:
    return clique_counts(rewired(graph, seed=seed), k_max, n_jobs=1)


def rewired(graph: GraphLike, *, seed: int | None = 0) -> Graph:
    """A random graph in which every vertex keeps its label and its degree (Maslov and Sneppen, 2002).

    Two edges picked at random exchange ends, unless that makes a loop or a repeat. There are ten tries per
    edge, so the time is linear.

    Parameters
    ----------
    graph : GraphLike
    seed : int or None, default 0

    Returns
    -------
    Graph
        Without weights.

    Examples
    --------
    >>> rewired([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)]).degrees.tolist()
    [2, 2, 3, 2, 1]
    """
    graph, random = as_graph(graph), np.random.default_rng(checked_seed(seed))
    ends = np.column_stack(graph.edge_numbers()).ravel()  # Edge e has the ends 2e and 2e + 1.
    edges = np.zeros(2 << len(ends).bit_length(), np.uint64)  # a hash set, at most a quarter full
    _enter_edges(edges, ends)
    tries = SWAPS_PER_EDGE * graph.n_edges
    for done in range(0, tries, SWAPS_PER_CALL):
        raise_if_abandoned()
        _swap_ends(edges, ends, random.integers(len(ends), size=(min(SWAPS_PER_CALL, tries - done), 2)))
    return Graph.from_numbers(graph.labels, ends[0::2], ends[1::2])


@lean_kernel
def _enter_edges(edges: np.ndarray, ends: np.ndarray) -> None:
    """Put every edge into the hash set."""
    for end in range(0, len(ends), 2):
        key = _key(ends[end], ends[end + 1])
        edges[_place(edges, key)] = key


@lean_kernel
def _swap_ends(edges: np.ndarray, ends: np.ndarray, picks: np.ndarray) -> None:
    """For each pair of ends picked, turn a-b and c-d into c-b and a-d."""
    for pick in range(len(picks)):
        # Nearly all the time would be spent waiting for memory, so ask for what later picks will need.
        for side in range(2):
            prefetch(ends, picks[min(pick + 16, len(picks) - 1), side])
            for other in range(2):
                soon = picks[min(pick + 8, len(picks) - 1)]
                prefetch(edges, _home(edges, _key(ends[soon[side]], ends[soon[other] ^ 1])))
        i, j = picks[pick, 0], picks[pick, 1]
        a, b, c, d = ends[i], ends[i ^ 1], ends[j], ends[j ^ 1]
        if a == d or c == b or edges[_place(edges, _key(a, d))] or edges[_place(edges, _key(c, b))]:
            continue
        ends[i], ends[j] = c, a
        for old, new in ((_key(a, b), _key(c, b)), (_key(c, d), _key(a, d))):
            _remove(edges, _place(edges, old))
            edges[_place(edges, new)] = new


@inlined
def _key(u: int, v: int) -> np.uint64:
    """A different word for each edge, never 0, whose high bits are as good as random."""
    return np.uint64(min(u, v) << 32 | max(u, v)) * np.uint64(0x9E3779B97F4A7C15)


@inlined
def _home(edges: np.ndarray, key: np.uint64) -> int:
    """The place at which the search for a key begins."""
    return signed(key >> np.uint64(65 - bit_length(len(edges))))


@inlined
def _place(edges: np.ndarray, key: np.uint64) -> int:
    """Where a key is, or else the empty place where it would go."""
    place = _home(edges, key)
    while edges[place] and edges[place] != key:
        place = (place + 1) & (len(edges) - 1)
    return place


@inlined
def _remove(edges: np.ndarray, place: int) -> None:
    """Empty a place, and enter again the keys that follow it, which may have had to pass it."""
    edges[place] = 0
    while edges[(place + 1) & (len(edges) - 1)]:
        place = (place + 1) & (len(edges) - 1)
        key, edges[place] = edges[place], 0
        edges[_place(edges, key)] = key
