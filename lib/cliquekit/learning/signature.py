"""A descriptor that keeps what the clique profile drops: scale, and the spread over vertices and edges.

Every feature is a function of the numbers of cliques at the vertices and edges (a degree is the number of
2-cliques at a vertex). docs/classification.md defines each one.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from cliquekit.core.collection import Collection, as_collection
from cliquekit.counting.coefficients import mu_ratio
from cliquekit.counting.counts import edge_counts, vertex_counts
from cliquekit.learning.descriptor import Descriptor
from cliquekit.runtime.workers import map_tasks

K_MAX = 10
QUANTILES = {"min": 0, "p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9, "max": 1}
TENTHS = ("at_0", *(f"to_0.{tenth}" for tenth in range(1, 10)), "below_1", "at_1")
CELL_ORDERS = (1, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 32, 48, 64)  # where each bin starts
BATCH_SIZE = 200_000  # vertices and arcs: enough to hide Python's cost, and small enough to stay in cache

Features = dict[str, np.ndarray]


class CliqueSignature(Descriptor):
    """223 named clique statistics of a graph, the same under any relabelling.

    They are the log counts and mu_k up to order 10, and the distributions of counts and coefficients over
    the vertices and over the edges. Each is a share or a base-10 logarithm per vertex of the clique, so they
    are of like size, and a distance between signatures needs no scaling. Costs one
    `vertex_clique_counts` to order 10 and one `edge_clique_counts` to order 3.

    Parameters
    ----------
    n_jobs : int, optional

    Examples
    --------
    >>> import networkx as nx
    >>> table = CliqueSignature().set_output(transform="pandas").fit_transform([nx.karate_club_graph()])
    >>> table[["mu_3", "covered_3", "vertex_mu_3_mean"]].round(3)
        mu_3  covered_3  vertex_mu_3_mean
    0  0.256      0.941             0.571
    """

    def __init__(self, *, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    def _names(self) -> Iterable[str]:
        return _feature_names()

    def _describe(self, graphs: Collection) -> np.ndarray:
        work = (graphs.union.indptr[graphs.offsets] + graphs.offsets)[:-1]
        cuts = [*np.unique(work // BATCH_SIZE, return_index=True)[1].tolist(), len(graphs)]
        if len(cuts) == 2:
            return signature_rows(graphs, self.n_jobs)
        batches = [(graphs[first:last], 1) for first, last in itertools.pairwise(cuts)]
        return np.vstack(list(map_tasks(signature_rows, batches, self.n_jobs, "signatures", threads=True)))


def signature_table(graphs: Iterable[Any], n_jobs: int | None) -> pd.DataFrame:
    """The signatures under the graphs' names, or their positions."""
    graphs = as_collection(graphs)
    rows = CliqueSignature(n_jobs=n_jobs).transform(graphs)
    return pd.DataFrame(rows, graphs.named_index, list(_feature_names()))


@functools.cache
def _feature_names() -> tuple[str, ...]:
    return tuple(_features(as_collection([[(0, 1)]]), n_jobs=1))


def signature_rows(graphs: Collection, n_jobs: int | None, k_max: int = K_MAX) -> np.ndarray:
    """The signatures, as if there were no clique above the order `k_max`."""
    # Rounding removes the trace that the order of the vertices leaves in a sum of floats.
    return np.column_stack(list(_features(graphs, n_jobs, k_max).values())).round(9) + 0.0


def _features(graphs: Collection, n_jobs: int | None, k_max: int = K_MAX) -> Features:
    at_vertex = np.pad(vertex_counts(graphs, k_max, n_jobs=n_jobs), [(0, 0), (0, K_MAX - k_max)])
    triangles = edge_counts(graphs, 3, n_jobs=n_jobs)[:, 2]
    degrees, ends = graphs.union.degrees, graphs.union.edge_numbers()
    low, high = np.minimum(*(degrees[end] for end in ends)), np.maximum(*(degrees[end] for end in ends))
    vertices, edges = _Groups(graphs.offsets), _Groups(graphs.union.indptr[graphs.offsets] // 2)

    twinned = triangles == high - 1  # Both ends lie in exactly the same maximal cliques.
    twins = 1 + np.bincount(np.concatenate([end[twinned] for end in ends]), minlength=len(degrees))
    overlap, inclusion = (triangles + 2) / (low + high - triangles), (triangles + 1) / low
    return (
        _of_whole_graph(at_vertex, vertices)
        | _of_vertices(at_vertex, vertices)
        | _of_cells(at_vertex, twins, vertices)
        | edges.spread("edge_log_count_3", np.log10(1 + triangles))
        | edges.spread("edge_balance", low / high)
        | edges.spread("edge_overlap", overlap, tenths=True)
        | edges.spread("edge_inclusion", inclusion, tenths=True)
    )


def _of_whole_graph(at_vertex: np.ndarray, vertices: "_Groups") -> Features:
    sums = np.column_stack([vertices.sum(column) for column in at_vertex.T])
    weighted = np.column_stack([vertices.sum(column * at_vertex[:, 1]) for column in at_vertex.T])
    logs, mu = np.log10(1 + sums / np.arange(1, K_MAX + 1)), mu_ratio(sums, weighted)
    return (
        {f"log_count_{k}": logs[:, k - 1] / k for k in range(1, K_MAX + 1)}
        | {f"log_growth_{k}": logs[:, k - 1] - logs[:, k - 2] for k in range(2, K_MAX + 1)}
        | {"density": sums[:, 1] / np.maximum(vertices.sizes * (vertices.sizes - 1), 1)}
        | {f"mu_{k}": mu[:, k - 2] for k in range(3, K_MAX + 1)}
        | {f"covered_{k}": vertices.mean(at_vertex[:, k - 1] > 0) for k in range(3, K_MAX + 1)}
    )


def _of_vertices(at_vertex: np.ndarray, vertices: "_Groups") -> Features:
    degrees = at_vertex[:, 1]
    mu, others = mu_ratio(at_vertex, at_vertex * degrees[:, None]), vertices.sizes[vertices.owner] - 1
    features = {"log_dominating": np.log10(1 + vertices.sum(degrees == others))}
    for k in (2, 3, 5):
        features |= vertices.spread(f"vertex_log_count_{k}", np.log10(1 + at_vertex[:, k - 1]) / (k - 1))
    for k in (3, 4, 6):
        features |= vertices.spread(f"vertex_mu_{k}", mu[:, k - 2].round(12), tenths=k == 3)
    return features | vertices.spread("vertex_reach", degrees / np.maximum(others, 1), tenths=True)


def _of_cells(at_vertex: np.ndarray, twins: np.ndarray, vertices: "_Groups") -> Features:
    """A simplicial vertex lies in just one maximal clique. Such a clique, a paper or a film, is a *cell*."""
    order = at_vertex[:, 1] + 1
    simplicial = at_vertex[:, 2] == (order - 1) * (order - 2) / 2
    cells = simplicial / twins  # The simplicial vertices of one cell are twins, so they count once together.
    bins = np.searchsorted(CELL_ORDERS, order, side="right") - 1
    by_order = np.log10(1 + vertices.histogram(bins, len(CELL_ORDERS), cells))
    members = _Groups(np.concatenate([[0], np.cumsum(simplicial)])[vertices.bounds])
    return (
        {
            "simplicial": vertices.mean(simplicial),
            "log_not_simplicial": np.log10(1 + vertices.sum(~simplicial)),
            "log_twin_classes": np.log10(1 + vertices.sum(1 / twins)),
            "log_cells": np.log10(1 + vertices.sum(cells)),
        }
        | {f"log_cells_from_{start}": column for start, column in zip(CELL_ORDERS, by_order.T, strict=True)}
        | vertices.spread("vertex_log_twins", np.log10(twins))
        | members.spread("vertex_log_cell_order", np.log10(order[simplicial]))
    )


class _Groups:
    """Statistics per graph of values that lie end to end. A graph with no value gets zeros."""

    def __init__(self, bounds: np.ndarray) -> None:
        self.bounds, self.sizes = bounds, np.diff(bounds)
        self.owner = np.repeat(np.arange(len(self.sizes)), self.sizes)

    def sum(self, values: np.ndarray) -> np.ndarray:
        padded = np.append(values, 0.0)  # reduceat reads one value even for an empty range.
        return np.add.reduceat(padded, self.bounds[:-1]) * (self.sizes > 0)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.sum(values) / np.maximum(self.sizes, 1)

    def histogram(self, bins: np.ndarray, count: int, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.owner * count + bins, weights, len(self.sizes) * count).reshape(-1, count)

    def spread(self, name: str, values: np.ndarray, *, tenths: bool = False) -> Features:
        """The mean, deviation and quantiles; with `tenths`, also the share in each tenth of [0, 1]."""
        mean, ordered = self.mean(values), np.append(values, 0.0)
        for first, last in itertools.pairwise(self.bounds.tolist()):
            ordered[first:last].sort()
        found = {"mean": mean, "sd": np.sqrt(self.mean((values - mean[self.owner]) ** 2))}
        for label, share in QUANTILES.items():
            position = self.bounds[:-1] + np.round(share * (self.sizes - 1)).astype(int)
            found[label] = np.where(self.sizes > 0, ordered[position], 0)
        if tenths:
            counts = self.histogram(np.ceil(10 * values).astype(int) + (values == 1), len(TENTHS))
            found |= dict(zip(TENTHS, counts.T / np.maximum(self.sizes, 1), strict=True))
        return {f"{name}_{label}": column for label, column in found.items()}
