"""The second stage: from a first cover to the memberships that the edges bear out. See `likelihood`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.csgraph import connected_components

from cliquekit.core.graph import Graph
from cliquekit.counting.listing import clique_numbers
from cliquekit.overlap import likelihood
from cliquekit.overlap.likelihood import MOST, Model
from cliquekit.runtime.arrays import main_columns
from cliquekit.runtime.workers import STOP, run_each

LEAST_SHARE = 0.3  # of a vertex's largest, to start with: a stray clique or two make no membership
FIRST_NOISE, NOISE_RANGE = 0.3, (0.01, 0.8)  # At either end of its range the model could not learn.
MOST_FURTHER = 2.0  # Where no overlap has been found yet, it is not ruled out.
MOST_ROUNDS, SETTLED = 30, 0.005  # The search ends when a round changes no more than this share.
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
    """Improve a cover by rounds: vertices choose their communities twice, and then communities merge."""
    model = _first_model(adjacency, shares, alone=merging)
    everyone, tried = np.flatnonzero(graph.degrees), np.zeros(len(model.size))
    for _ in range(MOST_ROUNDS):
        for _ in range(2):
            moved = likelihood.move_vertices(model, random.permutation(everyone), control)
        stray = likelihood.evidence(model, everyone, graph.degrees > 0)[1]
        noise = float(np.clip(stray / graph.n_edges, *NOISE_RANGE))
        # The cost of a further community is minus the log of how often a membership is followed by another.
        further = min(np.log(model.size.sum() / max(model.size.sum() - len(everyone), 1)), MOST_FURTHER)
        model.unsettled[:] |= abs(np.log(noise / model.noise)) > 0.1 or abs(further - model.further) > 0.2
        model, members = model._replace(noise=noise, further=further), _parts(model).tocsc()
        order = np.argsort(model.size, kind="stable")[np.sum(model.size == 0) :] if merging else everyone[:0]
        mergers = likelihood.merge_communities(model, order, members.indptr, members.indices, tried, control)
        if control[STOP]:
            raise InterruptedError
        if moved <= SETTLED * len(everyone) and mergers <= SETTLED * np.count_nonzero(model.size):
            break
    return Refined(graph, model)


def refined_partition(graph: Graph, k: int, shares: csr_array, weighted: bool, seed: int) -> "Tallied":
    """Refine any cover, without merging its communities."""
    adjacency, random = adjacency_of(graph, weighted), np.random.default_rng(seed)
    if not shares.nnz or not graph.n_edges:
        return Tallied.empty(graph, k)
    (found,) = run_each(
        lambda _, stop: refine(graph, adjacency, shares, random, stop, merging=False), 1, 1, "Refining"
    )
    return Tallied(graph, k, *found.tallies(whole_components=False))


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
    model = Model(
        *graph, belongs, np.zeros(count), np.zeros(count, int), np.ones(n, bool), FIRST_NOISE, further=1.0
    )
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
    """What `refine` found."""

    graph: Graph
    model: Model

    @cached_property
    def score(self) -> float:
        """The evidence less the cost, by which covers of one graph are compared."""
        size, counts = self.model.size[self.model.size > 0], self.model.belongs[:, 0]
        cost = size @ np.log(size.sum() / size) + MOST_FURTHER * np.maximum(counts - 1, 0).sum()
        total = likelihood.evidence(self.model, np.flatnonzero(counts), counts > 0)[0]
        return total - likelihood.MERGE_DISCOUNT * cost

    def tallies(self, whole_components: bool) -> tuple[csr_array, csr_array]:
        """Vertices by communities and edges by communities: how much of the edges each community explains."""
        model, parts, (u, v) = self.model, _parts(self.model), self.graph.edge_numbers()
        weights = model.weights[np.repeat(np.arange(len(self.graph)), self.graph.degrees) < model.indices]
        size, total = np.maximum(model.size, 2), len(model.indices)
        densities = (1 - model.noise) * total / np.maximum(model.volume, 1e-9) * size / (size - 1)
        explained = (parts @ diags_array(densities))[u] * parts[v]
        odds = model.noise + explained.sum(axis=1)
        by_edge = diags_array(weights / odds) @ explained
        if whole_components:
            # Being cut off from all the rest is itself strong evidence that a small component is one group.
            count, component = connected_components(self.graph.to_scipy())
            volumes, sizes = np.bincount(component, model.degrees), np.bincount(component)
            as_one = model.noise + (1 - model.noise) * total / volumes[component[u]]
            gain = np.bincount(component[u], weights * np.log(odds / as_one), count)
            named = model.size.sum()
            cost = np.bincount(component, (parts > 0) @ np.log(named / size)) - sizes * np.log(named / sizes)
            whole = ((gain <= COMPONENT_MARGIN * cost) & (2 * volumes < total))[component[u]]
            entries = weights * whole, (np.arange(len(u)), component[u])
            by_edge = hstack([diags_array(1.0 * ~whole) @ by_edge, csr_array(entries, shape=(len(u), count))])
        by_edge = by_edge.tocsr()[:, np.flatnonzero(by_edge.sum(axis=0))]
        by_edge.eliminate_zeros()
        ends = csr_array(
            (np.ones(2 * len(u)), np.column_stack([u, v]).ravel(), np.arange(0, 2 * len(u) + 1, 2)),
            shape=(len(u), len(self.graph)),
        )
        return (ends.T @ by_edge).tocsr(), by_edge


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
