"""Clique graphs built in full, and python-louvain as a second optimiser on them."""

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph, GraphLike
from cliquekit.overlap.cover import Cover, add_up
from cliquekit.overlap.evans import WEIGHTINGS, describe, objective_of
from cliquekit.overlap.incidence import (
    Incidence,
    ListedPartition,
    clique_incidence,
    weighted_graph,
    without_diagonal,
)
from cliquekit.runtime.checks import checked_seed, one_of, positive_number, require_memory, whole_number
from cliquekit.runtime.workers import map_tasks, progress_bar

if TYPE_CHECKING:
    import networkx as nx

BYTES_PER_ENTRY = 32  # an index and a value, in the blocks and in the whole
ENTRIES_PER_BLOCK = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class CliqueGraph:
    """A graph whose nodes are the k-cliques of another. Row a of `adjacency` is row a of `cliques`.

    Attributes
    ----------
    incidence : Incidence
    weighting : str
    adjacency : scipy.sparse.csr_array
    cliques : ndarray
        A row of labels for each node.
    """

    incidence: Incidence
    weighting: str
    adjacency: csr_array

    @property
    def cliques(self) -> np.ndarray:
        return self.incidence.cliques

    def __repr__(self) -> str:
        edges = (self.adjacency.nnz + np.count_nonzero(self.adjacency.diagonal())) // 2
        cliques, k = self.incidence.numbers.shape
        return f"<CliqueGraph {self.weighting}({k}): {cliques:,} cliques, {edges:,} edges>"

    def to_networkx(self) -> "nx.Graph":
        """Nodes are tuples of labels. A loop weighs half its diagonal entry: networkx counts it twice."""
        return weighted_graph(self.incidence.names, self.adjacency)

    def cover(self, partition: Any, *, resolution: float = 1.0) -> Cover:
        """The cover from a partition that any algorithm made, in any form that `Incidence.cover` takes."""
        resolution = positive_number("resolution", resolution)
        community = self.incidence.number_communities(partition)
        method = describe(self.weighting, self.incidence.k, resolution)
        quality = _modularity(self.adjacency, community, resolution)
        return Cover(ListedPartition(self.incidence, community), method, quality)

    def louvain(self, resolution: float = 1.0, *, seed: int | None = 0, restarts: int = 10) -> Cover:
        """The best of `restarts` runs of python-louvain: slower than `communities`, and independent of it."""
        return self.cover(_python_louvain(self.adjacency, resolution, seed, restarts), resolution=resolution)


def clique_graph(
    graph: GraphLike, k: int = 3, weighting: str = "D", *, n_jobs: int | None = None
) -> CliqueGraph:
    """Evans's clique graph of order k; order 2 gives the line graphs. Two cliques are joined with the weight

    - "C": the number of vertices that they share;
    - "D": the sum of 1 / (k_i - 1) over those vertices, where vertex i lies in k_i cliques;
    - "D~": the sum of 1 / k_i over them, and each clique is joined to itself in the same way;
    - "L": 1 if they share a vertex;
    - "P": 1 if they share k - 1 vertices, so that the components are the percolation communities.

    Time and memory grow as the sum of k_i squared, and too large a graph is refused before it is built.

    Parameters
    ----------
    graph : GraphLike
    k : int, default 3
        The order of the cliques.
    weighting : {"D", "C", "D~", "L", "P"}
    n_jobs : int, optional

    Returns
    -------
    CliqueGraph

    Examples
    --------
    >>> bow_tie = clique_graph(zip("abacdc", "bccdee"), 3, "D~")
    >>> bow_tie.adjacency.toarray()
    array([[2.5, 0.5],
           [0.5, 2.5]])
    >>> round(bow_tie.cover([0, 1]).modularity, 4)
    0.3333
    """
    one_of("weighting", weighting, (*WEIGHTINGS, "L", "P"))
    incidence = clique_incidence(graph, k, n_jobs=n_jobs)
    shared = _faces(incidence) if weighting == "P" else incidence.matrix
    sharers = np.diff(shared.indptr).astype(float)
    entries = int(min(sharers @ sharers, len(incidence) ** 2))
    require_memory(
        entries * BYTES_PER_ENTRY,
        f"{weighting}({k}) has {len(incidence):,} cliques and up to {entries // 2:,} edges, so it",
        "communities() and percolation() find the communities without building it.",
    )
    rows, blocks = shared.T.tocsr(), []
    if weighting in ("D", "D~"):
        shared = diags_array(objective_of(incidence, weighting).weight) @ shared
    step = max(len(incidence) * ENTRIES_PER_BLOCK // max(entries, 1), 1)
    with progress_bar(len(incidence), "Clique graph") as bar:
        for first in range(0, max(len(incidence), 1), step):  # One product could not be interrupted.
            block = (rows[first : first + step] @ shared).sorted_indices()
            blocks.append(block if weighting == "D~" else without_diagonal(block, first))
            bar.update(block.shape[0])
    adjacency = vstack(blocks, format="csr")
    if weighting == "L":
        adjacency.data[:] = 1
    return CliqueGraph(incidence, weighting, adjacency)


def vertex_communities(
    graph: GraphLike, resolution: float = 1.0, *, seed: int | None = 0, restarts: int = 10
) -> Cover:
    """The usual partition of the vertices, for comparison: the best of `restarts` runs of python-louvain.

    It is pure Python, and a run takes some seconds per 100,000 edges.

    Parameters
    ----------
    graph : GraphLike
    resolution : float, default 1
        A higher one gives smaller communities.
    seed : int or None, default 0
    restarts : int, default 10

    Returns
    -------
    Cover

    Examples
    --------
    >>> vertex_communities([(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)]).sets()
    [{0, 1, 2}, {3, 4, 5}]
    """
    graph = as_graph(graph)
    adjacency = graph.to_scipy()
    community = _python_louvain(adjacency, resolution, seed, restarts)
    method = f"vertex Louvain at resolution {resolution:g}"
    return vertex_cover(graph, community, method, _modularity(adjacency, community, resolution))


def vertex_cover(graph: Graph, community: np.ndarray, method: str, modularity: float | None = None) -> Cover:
    """A partition of the vertices is one of the cliques of order 1."""
    vertices = Incidence(graph, np.arange(graph.n_vertices, dtype=np.int32)[:, None])
    return Cover(ListedPartition(vertices, community), method, modularity)


def _faces(incidence: Incidence) -> csr_array:
    """Which (k - 1)-clique lies in which k-clique."""
    n, k = incidence.numbers.shape
    faces = incidence.numbers[:, list(combinations(range(k), k - 1))].reshape(-1, k - 1)
    distinct, face = np.unique(faces, axis=0, return_inverse=True)
    return add_up(face, np.repeat(np.arange(n), k), (len(distinct), n), np.int32(1))


def _modularity(adjacency: csr_array, community: np.ndarray, resolution: float) -> float:
    between = _between(adjacency, community)
    total = between.sum()
    if not total:
        return 0.0
    return float(between.trace() / total - resolution * np.sum((between.sum(axis=1) / total) ** 2))


def _between(adjacency: csr_array, community: np.ndarray) -> csr_array:
    """The total weight between each two communities."""
    member = add_up(np.arange(len(community)), community, (len(community), community.max(initial=-1) + 1))
    return (member.T @ adjacency @ member).tocsr()


def _python_louvain(adjacency: csr_array, resolution: float, seed: int | None, restarts: int) -> np.ndarray:
    resolution, seed = positive_number("resolution", resolution), checked_seed(seed)
    seeds = np.random.SeedSequence(seed).generate_state(whole_number("restarts", restarts, at_least=1))
    runs = map_tasks(_one_run, [(adjacency, resolution, each) for each in seeds], n_jobs=1, label="Louvain")
    return max(runs, key=lambda community: _modularity(adjacency, community, resolution))


def _one_run(adjacency: csr_array, resolution: float, seed: int) -> np.ndarray:
    """python-louvain moves nodes under the right resolution but stops under another, so repeat until done."""
    from community.community_louvain import best_partition

    random = np.random.RandomState(seed)
    community = np.arange(adjacency.shape[0], dtype=np.int32)
    while True:
        merged = _between(adjacency, community)
        nodes = list(range(merged.shape[0]))
        found = best_partition(weighted_graph(nodes, merged), resolution=resolution, random_state=random)
        if len(set(found.values())) == len(nodes):
            return community
        community = np.array([found[node] for node in nodes], np.int32)[community]
