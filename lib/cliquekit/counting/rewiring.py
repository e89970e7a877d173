"""The null model that a clique statistic is usually compared with."""

from typing import Any

import numpy as np

from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph
from cliquekit.runtime.checks import whole_number
from cliquekit.runtime.jit import inlined, kernel

SWAPS_PER_EDGE = 10
SWAPS_PER_CALL = 1 << 18  # few enough for a prompt stop on an interrupt


def rewired(graph: Any, *, seed: int = 0) -> Graph:
    """A random graph in which every vertex keeps its label and its degree (Maslov and Sneppen, 2002).

    Two edges picked at random exchange ends, unless that makes a loop or a repeat; ten tries per edge.

    >>> rewired([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)]).degrees.tolist()
    [2, 2, 3, 2, 1]
    """
    graph, random = as_graph(graph), np.random.default_rng(whole_number("seed", seed, at_least=0))
    ends = np.column_stack(graph.edge_numbers()).ravel()  # Edge e has the ends 2e and 2e + 1.
    tries = SWAPS_PER_EDGE * graph.n_edges
    neighbours, places = graph.indices.copy(), np.empty(len(ends), np.int64)
    places[np.argsort(ends.astype(np.int64) * graph.n_vertices + ends[np.arange(len(ends)) ^ 1])] = np.arange(
        len(ends)
    )
    for done in range(0, tries, SWAPS_PER_CALL):
        picks = random.integers(len(ends), size=(min(SWAPS_PER_CALL, tries - done), 2))
        _swap_ends(graph.indptr, neighbours, ends, places, picks)
    return Graph.from_numbers(graph.labels, ends[0::2], ends[1::2])


@kernel
def _swap_ends(
    indptr: np.ndarray, neighbours: np.ndarray, ends: np.ndarray, places: np.ndarray, picks: np.ndarray
) -> None:
    """Turn a-b and c-d into c-b and a-d. The row of ends[i] lists the edge's other end at `places[i]`."""
    for pick in range(len(picks)):
        i, j = picks[pick, 0], picks[pick, 1]
        a, b, c, d = ends[i], ends[i ^ 1], ends[j], ends[j ^ 1]
        if a == d or c == b or _adjacent(indptr, neighbours, a, d) or _adjacent(indptr, neighbours, c, b):
            continue
        ends[i], ends[j], places[i], places[j] = c, a, places[j], places[i]
        for end in (i, j, i ^ 1, j ^ 1):
            neighbours[places[end]] = ends[end ^ 1]


@inlined
def _adjacent(indptr: np.ndarray, neighbours: np.ndarray, u: int, v: int) -> bool:
    if indptr[u + 1] - indptr[u] > indptr[v + 1] - indptr[v]:
        u, v = v, u
    matches = 0
    for place in range(np.uint64(indptr[u]), np.uint64(indptr[u + 1])):
        matches += neighbours[place] == v
    return matches > 0
