"""The second stage: from a first cover to the memberships that the edges bear out. See `likelihood`."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from cliquekit.core.graph import Graph
from cliquekit.counting.listing import clique_numbers
from cliquekit.overlap import likelihood
from cliquekit.overlap.cover import add_up
from cliquekit.overlap.evans import objective_of
from cliquekit.overlap.incidence import clique_incidence
from cliquekit.overlap.likelihood import MOST, Model
from cliquekit.overlap.louvain import merge, modularity
from cliquekit.runtime.arrays import by_group, main_columns
from cliquekit.runtime.workers import STOP, run_each

LEAST_SHARE = 0.3  # of a vertex's largest, to start with: a stray clique or two make no membership
FIRST_NOISE, NOISE_RANGE = 0.3, (0.01, 0.8)  # At either end of its range the model could not learn.
MOST_FURTHER = 3.0  # Where no overlap has been found yet, it is not ruled out.
MOST_ROUNDS, SETTLED = 30, 0.015  # The search ends when a round changes no more than this share.
COMPONENT_MARGIN = 3  # A small component is divided only if the evidence pays for that three times over.


def adjacency_of(graph: Graph, weighted: bool) -> csr_array:
    """The adjacency matrix, with the weights if those are asked for and can be used."""
    if weighted and (graph.weights is None or not np.all((graph.weights > 0) & np.isfinite(graph.weights))):
        raise ValueError(
            "weighted=True needs a finite weight above 0 on every edge. min_weight=0 drops the others."
        )
    return graph.to_scipy(weighted=weighted)


def refine(
    graph: Graph,
    adjacency: csr_array,
    shares: csr_array,
    random: np.random.Generator,
    control: np.ndarray,
    *,
    merging: bool = True,
) -> "Refined":
    """Improve a cover by rounds: vertices choose their communities, and then communities merge."""
    # The search renumbers the vertices so that a community's members lie together, and so stay in the cache.
    places = by_group(random.permutation(shares.shape[1] + 1)[main_columns(shares)])
    model = _first_model(adjacency[places][:, places], shares[places], alone=merging)
    connected = graph.degrees[places] > 0
    everyone, tried = np.flatnonzero(connected), np.zeros(len(model.size))
    likelihood.move_vertices(model, everyone, control)
    for _ in range(MOST_ROUNDS):
        moved = likelihood.move_vertices(model, everyone, control)
        stray = likelihood.evidence(model, everyone, connected)[1]
        noise = float(np.clip(stray / graph.n_edges, *NOISE_RANGE))
        # The cost of a further community is minus the log of how often a membership is followed by another.
        further = min(np.log(model.size.sum() / max(model.size.sum() - len(everyone), 1)), MOST_FURTHER)
        model.unsettled[:] |= abs(np.log(noise / model.noise)) > 0.25 or abs(further - model.further) > 0.5
        model, members = model._replace(noise=noise, further=further), _parts(model).tocsc()
        order = np.argsort(model.size, kind="stable")[np.sum(model.size == 0) :] if merging else everyone[:0]
        mergers = likelihood.merge_communities(model, order, members.indptr, members.indices, tried, control)
        if control[STOP]:
            raise InterruptedError
        if moved <= SETTLED * len(everyone) and mergers <= SETTLED * np.count_nonzero(model.size):
            break
    size, further = model.size[model.size > 0], np.maximum(model.belongs[:, 0] - 1, 0).sum()
    cost = size @ np.log(size.sum() / size) + further * (1 + model.further)
    score = likelihood.evidence(model, everyone, connected)[0] - likelihood.MERGE_DISCOUNT * cost
    return Refined(graph, adjacency, _parts(model)[np.argsort(places)], model.noise, score)


def refined_partition(graph: Graph, k: int, shares: csr_array, weighted: bool, seed: int) -> "Tallied":
    """Refine any cover, without merging its communities."""
    adjacency, random = adjacency_of(graph, weighted), np.random.default_rng(seed)
    if not shares.nnz or not graph.n_edges:
        return Tallied.empty(graph, k)
    (found,) = run_each(
        lambda _, stop: refine(graph, adjacency, shares, random, stop, merging=False), 1, 1, "Refining"
    )
    return found.tallied(k, whole_components=False)


def _first_model(adjacency: csr_array, shares: csr_array, alone: bool) -> Model:
    """Each vertex starts in the communities of its larger shares. One with none may start `alone`."""
    n, entries = shares.shape[0], shares.tocoo()
    order = np.lexsort((-entries.data, entries.row))
    vertex, community, share = entries.row[order], entries.col[order], entries.data[order]
    place = np.arange(len(order)) - shares.indptr[vertex]
    kept = (share >= LEAST_SHARE * share[shares.indptr[vertex]]) & (place < MOST)
    belongs = np.zeros((n, MOST + 1), np.int32)
    belongs[:, 1] = shares.shape[1] + np.arange(n)
    belongs[vertex[kept], 1 + place[kept]] = community[kept]
    belongs[:, 0] = np.maximum(np.bincount(vertex[kept], minlength=n), alone) * (
        np.diff(adjacency.indptr) > 0
    )
    weights, count = adjacency.data / adjacency.data.mean(), shares.shape[1] + n
    degrees = adjacency.sum(axis=1) / adjacency.data.mean()
    graph = adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.int32), weights, degrees
    model = Model(*graph, belongs, np.zeros(count), np.zeros(count, int), np.ones(n, bool), FIRST_NOISE, 1.0)
    parts = _parts(model)
    return model._replace(volume=degrees @ parts, size=np.bincount(parts.indices, minlength=count))


def _parts(model: Model) -> csr_array:
    """Vertices by communities: the part of its degree that each vertex gives to each."""
    counts = model.belongs[:, 0]
    columns = model.belongs[:, 1:][np.arange(MOST) < counts[:, None]]
    rows = np.append(0, counts.cumsum()).astype(np.int32)
    return csr_array((1 / counts.repeat(counts), columns, rows), shape=(len(counts), len(model.size)))


@dataclass(frozen=True, eq=False)
class Refined:
    """What `refine` found. Covers of one graph are compared by `score`, their evidence less their cost."""

    graph: Graph
    adjacency: csr_array
    parts: csr_array
    noise: float
    score: float

    def tallied(self, k: int, whole_components: bool) -> "Tallied":
        """How much of each edge, and so of each vertex's edges, each community explains."""
        adjacency, parts, noise, (u, v) = self.adjacency, self.parts, self.noise, self.graph.edge_numbers()
        weights, degrees = (
            adjacency[u, v] / adjacency.data.mean(),
            adjacency.sum(axis=1) / adjacency.data.mean(),
        )
        size, signal = np.maximum((parts > 0).sum(axis=0), 2), (1 - noise) * adjacency.nnz
        densities = signal / np.maximum(degrees @ parts, 1e-9) * size / (size - 1)
        entries = ((parts @ diags_array(densities))[u] * parts[v]).tocoo()
        edge, community, explained = entries.row, entries.col, entries.data
        odds = noise + np.bincount(edge, explained, len(u))
        explained *= (weights / odds)[edge]
        if whole_components:
            # Being cut off from all the rest is itself strong evidence that a small component is one group.
            count, component = connected_components(adjacency)
            volumes, sizes = np.bincount(component, degrees), np.bincount(component)
            gain = np.bincount(
                component[u], weights * np.log(odds / (noise + signal / volumes[component[u]])), count
            )
            cost = np.bincount(component, (parts > 0) @ np.log(parts.nnz / size)) - sizes * np.log(
                parts.nnz / sizes
            )
            whole = ((gain <= COMPONENT_MARGIN * cost) & (2 * volumes < adjacency.nnz))[component[u[edge]]]
            community = np.where(whole, len(size) + component[u[edge]], community)
        used, community = np.unique(community, return_inverse=True)
        by_vertex = sum(add_up(end[edge], community, (len(degrees), len(used)), explained) for end in (u, v))
        return Tallied(self.graph, k, by_vertex, add_up(edge, community, (len(u), len(used)), explained))


@dataclass(frozen=True, eq=False)
class Tallied:
    """A `Partition` that is known by its tallies. A clique goes where its vertices' shares add up to most."""

    graph: Graph
    k: int
    by_vertex: csr_array
    by_edge: csr_array

    @classmethod
    def empty(cls, graph: Graph, k: int) -> "Tallied":
        return cls(graph, k, csr_array((len(graph), 0)), csr_array((graph.n_edges, 0)))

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
