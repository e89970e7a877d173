"""The shares of a refined cover: how much of each edge, and so of each vertex, each community explains."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from cliquekit.core.graph import Graph
from cliquekit.counting.counts import clique_counts
from cliquekit.counting.listing import clique_numbers
from cliquekit.overlap.cover import Cover, add_up
from cliquekit.overlap.evans import objective_of
from cliquekit.overlap.incidence import clique_incidence
from cliquekit.overlap.louvain import merge, modularity
from cliquekit.overlap.refinement import Refined, adjacency_of, refine
from cliquekit.runtime.arrays import main_columns
from cliquekit.runtime.workers import run_each

COMPONENT_MARGIN = 3  # A small component is divided only if the evidence pays for that three times over.
FEWEST_TO_TELL = 100  # edges. Fewer could hardly show that they hold more triangles than chance gives.


class Explained:
    """A `Partition` that is known by its tallies. A clique goes where its vertices' shares add up to most.

    With nothing `found` it has no communities. With `whole`, a small component may be made one community,
    and the communities that do not pay their cost are dropped if together they look like a random graph.
    """

    def __init__(self, graph: Graph, k: int, weighted: bool, found: Refined | None, whole: bool) -> None:
        self.graph, self.k, self.weighted = graph, k, weighted
        self.by_edge = csr_array((graph.n_edges, 0))
        if found:
            self.by_edge = _explained(graph, adjacency_of(graph, weighted), found, whole)
        edges, shape = np.arange(graph.n_edges), (len(graph), graph.n_edges)
        self.by_vertex = sum(add_up(ends, edges, shape) for ends in graph.edge_numbers()) @ self.by_edge

    def vertex_tally(self) -> csr_array:
        return self.by_vertex

    members = vertex_tally

    def edge_tally(self) -> csr_array:
        return self.by_edge

    def communities(self) -> np.ndarray:
        shares = diags_array(1 / np.maximum(self.by_vertex.sum(axis=1), 1e-300)) @ self.by_vertex
        return main_columns(sum(shares[column] for column in clique_numbers(self.graph, self.k).T))

    def modularity(self) -> float:
        """Q of that partition of the cliques, on D at resolution 1."""
        incidence = clique_incidence(self.graph, self.k)
        community = np.unique(self.communities(), return_inverse=True)[1].astype(np.int32)
        return modularity(merge(incidence.nodes, community, len(self.graph)), objective_of(incidence, "D"))


def refined_partition(cover: Cover, weighted: bool, seed: int) -> Explained:
    """Refine any cover, without merging its communities."""
    adjacency, shares, found = adjacency_of(cover.graph, weighted), cover.membership_matrix, None
    if shares.nnz and adjacency.nnz:
        random = np.random.default_rng(seed)
        (found,) = run_each(lambda _, stop: refine(adjacency, shares, random, stop, False), 1, 1, "Refining")
    return Explained(cover.graph, cover.k, weighted, found, whole=False)


def is_clustered(graph: Graph, times: float, spare: int) -> bool:
    """Whether there are so many times the triangles of a random graph with the same degrees, and to spare."""
    onward = graph.degrees @ (graph.degrees - 1.0) / graph.degrees.sum()  # the mean degree beyond an edge
    return clique_counts(graph, 3)[3] > times * onward**3 / 6 + spare


def _explained(graph: Graph, adjacency: csr_array, found: Refined, whole: bool) -> csr_array:
    """Edges by communities: an edge's weight, times the part of its odds that the community gives."""
    (u, v), (parts, noise, _) = graph.edge_numbers(), found
    adjacency = adjacency / adjacency.data.mean()
    weights, degrees = adjacency[u, v], adjacency.sum(axis=1)
    size, signal = np.maximum((parts > 0).sum(axis=0), 2), (1 - noise) * adjacency.nnz
    volume, naming = np.maximum(degrees @ parts, 1e-9), np.log(parts.nnz / size)
    entries = ((parts @ diags_array(signal / volume * size / (size - 1)))[u] * parts[v]).tocoo()
    edge, community = entries.row, entries.col
    odds = noise + np.bincount(edge, entries.data, len(u))
    amounts, kept = entries.data * (weights / odds)[edge], np.ones(len(edge), bool)
    if whole:
        # Being cut off from all the rest is itself strong evidence that a small component is one group.
        count, component = connected_components(adjacency)
        volumes, sizes, home = np.bincount(component, degrees), np.bincount(component), component[u]
        gain = np.bincount(home, weights * np.log(odds / (noise + signal / volumes[home])), count)
        cost = np.bincount(component, (parts > 0) @ naming) - sizes * np.log(parts.nnz / sizes)
        undivided = (gain <= COMPONENT_MARGIN * cost) & (2 * volumes < adjacency.nnz)

        # A community's evidence is its part of each edge's, less what it would lose if all were noise.
        lift = amounts * odds[edge] / (odds[edge] - noise) * np.log(odds[edge] / noise)
        pays = np.bincount(community, lift, len(size)) + volume / 2 * np.log(noise) > size * naming
        apart = undivided | (volumes < 2 * FEWEST_TO_TELL)
        if pays.any() and _is_background(graph, (parts @ pays == 0) & ~apart[component]):
            kept = pays[community] | apart[home[edge]]
        community = np.where(undivided[home[edge]], len(size) + home[edge], community)
    used, community = np.unique(community[kept], return_inverse=True)
    return add_up(edge[kept], community, (len(u), len(used)), amounts[kept])


def _is_background(graph: Graph, vertices: np.ndarray) -> bool:
    """Whether the vertices that a mask picks form a graph that looks random, and is large enough to tell."""
    u, v = graph.edge_numbers()
    rest = graph.restricted(vertices, vertices[u] & vertices[v])
    return rest.n_edges >= FEWEST_TO_TELL and not is_clustered(rest, times=2, spare=5)
