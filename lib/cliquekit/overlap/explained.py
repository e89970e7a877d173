"""The shares of a refined cover: how much of each edge, and so of each vertex, each community explains."""

from typing import Any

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
FEWEST_TO_TELL = 100  # edges more than vertices. A graph nearer to a tree has few triangles, random or not.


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
    densities = signal / np.maximum(degrees @ parts, 1e-9) * size / (size - 1)
    entries = ((parts @ diags_array(densities))[u] * parts[v]).tocoo()
    edge, community = entries.row, entries.col
    odds = noise + np.bincount(edge, entries.data, len(u))
    amounts, kept = entries.data * (weights / odds)[edge], np.ones(len(edge), bool)
    if whole:
        # Being cut off from all the rest is itself strong evidence that a small component is one group.
        count, component = connected_components(adjacency)
        volumes, sizes, home = np.bincount(component, degrees), np.bincount(component), component[u]
        gain = np.bincount(home, weights * np.log(odds / (noise + signal / volumes[home])), count)
        naming = (parts > 0) @ diags_array(np.log(parts.nnz / size))
        cost = np.bincount(component, naming.sum(axis=1)) - sizes * np.log(parts.nnz / sizes)
        undivided = (gain <= COMPONENT_MARGIN * cost) & (2 * volumes < adjacency.nnz)

        # A membership's evidence is what it adds to the log odds of noise, over the edges at its vertex.
        lift = entries.data * (weights * np.log(odds / noise) / np.maximum(odds - noise, 1e-300))[edge]
        evidence = sum(add_up(ends[edge], community, parts.shape, lift) for ends in (u, v))
        evidence += diags_array(degrees * np.log(noise)) @ parts
        apart = (undivided | (volumes < 2 * FEWEST_TO_TELL))[component]
        if (real := _beside_a_background(graph, evidence, naming, apart)) is not None:
            kept = (real[u[edge], community] & real[v[edge], community]) | apart[u[edge]]
        community = np.where(undivided[home[edge]], len(size) + home[edge], community)
    used, community = np.unique(community[kept], return_inverse=True)
    return add_up(edge[kept], community, (len(u), len(used)), amounts[kept])


def _beside_a_background(graph: Graph, evidence: csr_array, cost: csr_array, apart: np.ndarray) -> Any:
    """The memberships that pay their cost, in communities that do; or None if the rest is no background.

    It is one if the vertices of the other communities, less those that lie `apart`, form a graph that looks
    random. The matrices have an entry for each membership.
    """
    pays = evidence.sum(axis=0) / 2 > cost.sum(axis=0)  # Each edge was counted at both its ends.
    (u, v), left = graph.edge_numbers(), (cost @ pays == 0) & ~apart
    if not pays.any() or np.sum(left[u] & left[v]) < np.sum(left) + FEWEST_TO_TELL:
        return None
    if is_clustered(graph.restricted(left, left[u] & left[v]), times=1.5, spare=10):
        return None
    return (evidence - cost) @ diags_array(1.0 * pays) > 0
