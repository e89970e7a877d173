"""Overlapping communities: Evans's cliques to begin with, then the memberships that the edges bear out."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph, GraphLike
from cliquekit.counting.rewiring import rewired
from cliquekit.overlap import evans
from cliquekit.overlap.cover import Cover, add_up, edge_positions
from cliquekit.overlap.explained import Explained, is_clustered
from cliquekit.overlap.incidence import Incidence, ListedPartition, clique_incidence
from cliquekit.overlap.louvain import Nodes, Objective, Search
from cliquekit.overlap.refinement import Refined, adjacency_of, refine
from cliquekit.runtime.arrays import find_arc
from cliquekit.runtime.checks import checked_seed, positive_number, whole_number
from cliquekit.runtime.jit import kernel
from cliquekit.runtime.workers import interrupted, run_each

# A first cover's resolution is this share of sqrt(edges), the size below which plain modularity is blind.
# Communities can merge later but cannot split, so both are on the fine side.
SCALES = (1.0, 0.25)
TINY = 5_000  # edges. Up to here a search is so quick that it is made several times.
SMALL = 200_000  # edges. A larger graph gets fewer starts, fewer cliques and fewer rewired copies.


def communities(
    graph: GraphLike,
    k: int = 3,
    weighting: str = "D",
    resolution: float | None = None,
    seed: int | None = 0,
    *,
    weighted: bool = False,
    restarts: int | None = None,
    n_jobs: int | None = None,
) -> Cover:
    """Overlapping communities.

    With no `resolution`, Evans's partition of the cliques is only the start. Each vertex then keeps the
    communities whose evidence pays for them, and communities merge while that explains the edges better, so
    the scale chooses itself. A graph that does no better than its rewired copies gets no communities, and
    neither does a random background round real ones. Time and memory are about linear in the edges.

    With a `resolution`, it is Evans's (2010) method exactly: the partition of all k-cliques that maximises
    the modularity of their clique graph. That graph is never built; memory is in proportion to k per clique.

    Parameters
    ----------
    graph : GraphLike
    k : int, default 3
        The order of the cliques.
    weighting : {"D", "C", "D~"}
        Of the clique graph, as in `clique_graph`.
    resolution : float, optional
        Evans's gamma. A higher one gives smaller communities.
    seed : int or None, default 0
    weighted : bool, default False
        Whether to use the edges' weights, which must then be above 0.
    restarts : int, optional
        The best of this many searches is kept. With a `resolution` the default is 40 on a small graph, and
        falls to one above 25,000 cliques; without, it is four up to 5,000 edges and one above.
    n_jobs : int, optional

    Returns
    -------
    Cover

    Examples
    --------
    >>> import networkx as nx
    >>> communities(nx.ring_of_cliques(3, 5)).sets()
    [{0, 1, 2, 3, 4}, {5, 6, 7, 8, 9}, {10, 11, 12, 13, 14}]
    >>> cover = communities(nx.karate_club_graph(), resolution=0.5)
    >>> len(cover), round(cover.modularity, 4), cover.membership.loc[0].to_numpy().round(2).tolist()
    (3, 0.7074, [0.0, 0.78, 0.22])
    """
    evans.check_search(weighting, restarts)
    graph, k, seed = as_graph(graph), whole_number("k", k, at_least=2), checked_seed(seed)
    adjacency_of(graph, weighted)
    if resolution is not None:
        resolution = positive_number("resolution", resolution)
        incidence = clique_incidence(graph, k, n_jobs=n_jobs)
        incidence = incidence.weighted() if weighted else incidence
        return evans.partition_cliques(incidence, weighting, resolution, seed, restarts, n_jobs)

    clustered = graph.n_edges > 0 and is_clustered(graph, times=3, spare=10)
    # A start is the scale for a partition of the cliques, or None for one of the vertices.
    starts = [*SCALES, None] if graph.n_edges <= SMALL else [SCALES[0]] if clustered else [SCALES[0], None]

    def search(graph: Graph, restarts: int = 1) -> Refined:
        def attempt(number: int, control: np.ndarray) -> Refined:
            random = np.random.default_rng([seed, number])
            if scale := starts[number % len(starts)]:
                drawn = _some_cliques(graph, k, random, control)
                drawn = drawn.weighted() if weighted else drawn
                shares = _from_cliques(drawn, weighting, scale, random, control)
            else:
                shares = _from_vertices(graph, random, control)
            return refine(adjacency_of(graph, weighted), shares, random, control, merging=True)

        attempts = run_each(attempt, len(starts) * restarts, n_jobs, "Communities")
        return max(attempts, key=lambda found: found.score)

    best = search(graph, restarts or (4 if graph.n_edges <= TINY else 1)) if graph.n_edges else None
    partition = Explained(graph, k, weighted, best, whole=True)
    # A few groups in a large random background hardly move the whole score, but they do add triangles.
    few_groups = 2 * partition.by_vertex.nnz < np.count_nonzero(graph.degrees)
    evident = clustered or (few_groups and is_clustered(graph, times=1.25, spare=30))
    if best and (evident or _beats_rewired(graph, best.score, search, seed)):
        return Cover(partition, f"{weighting}({k}), refined")
    nothing = Explained(graph, k, weighted, None, whole=True)
    return Cover(nothing, "a graph with no structure beyond its degrees")


def _some_cliques(graph: Graph, k: int, random: Generator, control: np.ndarray) -> Incidence:
    """A few random cliques at each edge, so that no dense region outweighs the rest."""
    draws, step = (3, 1) if graph.n_edges <= SMALL else (1, 3)
    cliques = _draw_cliques(graph.indptr, graph.indices, k, draws, int(random.integers(2**31)), control)
    return Incidence(graph, cliques[::step].copy())


def _from_cliques(drawn: Incidence, weighting: str, scale: float, random: Generator, stop: Any) -> csr_array:
    """Evans's shares. A large graph gets only his method's first, quick partition."""
    edges = drawn.graph.n_edges
    objective = evans.objective_of(drawn, weighting, max(scale * np.sqrt(edges), 1))
    search = Search(objective, np.random.default_rng([int(random.integers(2**31)), 0]), stop)
    return ListedPartition(drawn, evans.one_run(drawn, search, 2 if edges <= SMALL else 0)[1]).vertex_tally()


def _from_vertices(graph: Graph, random: Generator, control: np.ndarray) -> csr_array:
    """A plain partition of the vertices by modularity, for groups that are large and hold few cliques.

    The graph is the clique graph C of its own edges, with the roles of vertices and cliques exchanged.
    """
    n, ones = len(graph), np.ones(graph.n_edges)
    edges = edge_positions(graph, np.arange(n).repeat(graph.degrees), graph.indices).astype(np.int32)
    search = Search(Objective(ones, ones, 2.0 * len(ones), 2.0 * len(ones), 1.0), random, control)
    nodes = Nodes(graph.indptr.copy(), edges, np.ones_like(edges))
    return add_up(np.arange(n), search.partition(nodes, np.arange(n, dtype=np.int32)), (n, n))


def _beats_rewired(graph: Graph, score: float, search: Callable[[Graph], Refined], seed: int) -> bool:
    """Whether a cover scores above those of rewired graphs, by more than they differ among themselves."""
    scores = []
    for copy in range(8 if graph.n_edges <= TINY else 2):
        other = replace(rewired(graph, seed=seed + copy), weights=graph.weights)
        scores.append(score if np.array_equal(other.indices, graph.indices) else search(other).score)
    if np.allclose(scores, score):  # A clique, or a tiny graph, has no other wiring to compare with.
        return True
    return score > 1.05 * max(scores) + np.ptp(scores) / 2 + 0.005 * graph.n_edges


@kernel
def _draw_cliques(
    indptr: np.ndarray, indices: np.ndarray, k: int, draws: int, seed: int, control: np.ndarray
) -> np.ndarray:
    """Grow each edge into a k-clique by random common neighbours, `draws` times. List those found."""
    np.random.seed(seed)  # numba has a generator of its own in each thread.  # noqa: NPY002
    cliques, count = np.empty((draws * len(indices) // 2 + 1, k), np.int32), 0
    common, beside = np.empty(len(indptr), np.int32), np.full(len(indptr), -1, np.int32)
    for v in range(len(indptr) - 1):
        for u in indices[indptr[v] : indptr[v + 1]]:
            beside[u] = v
        for u in indices[indptr[v] : indptr[v + 1]]:
            # Each edge is taken at its busier end, so that only the other's neighbours are gone through.
            if (indptr[u + 1] - indptr[u], u) > (indptr[v + 1] - indptr[v], v) or interrupted(control):
                continue
            for _ in range(draws):
                cliques[count, 0], cliques[count, 1], size, left = v, u, 2, 0
                for w in indices[indptr[u] : indptr[u + 1]]:
                    common[left] = w
                    left += beside[w] == v
                while size < k and left:
                    added = cliques[count, size] = common[np.random.randint(left)]  # noqa: NPY002
                    size, candidates, left = size + 1, common[:left], 0
                    for w in candidates if size < k else candidates[:0]:
                        common[left] = w
                        left += indices[find_arc(indptr, indices, added, w)] == w
                count += size == k
    return cliques[:count]
