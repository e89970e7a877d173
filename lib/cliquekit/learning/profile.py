"""Bonato and Zhang's clique profile."""

from collections.abc import Iterable

import numpy as np

from cliquekit.core.collection import Collection
from cliquekit.counting.counts import checked_order, collection_counts
from cliquekit.learning.descriptor import Descriptor
from cliquekit.runtime.checks import whole_number


class CliqueProfile(Descriptor):
    """The k-clique profile: the numbers of cliques of orders 3 to `k`, divided by their 2-norm.

    A graph with no triangle gets zeros. The whole collection is counted in one compiled call, at the cost of
    `clique_counts`. Bonato and Zhang, "Clique Counts for Network Similarity".

    Parameters
    ----------
    k : int, default 10
    clustering : bool, default False
        Append the global clustering coefficient, which makes the paper's D_k of its C_k.
    n_jobs : int, optional

    Examples
    --------
    >>> import networkx as nx
    >>> CliqueProfile(k=4).fit_transform([nx.complete_graph(4), nx.cycle_graph(5)]).round(2)
    array([[0.97, 0.24],
           [0.  , 0.  ]])
    """

    def __init__(self, k: int = 10, clustering: bool = False, *, n_jobs: int | None = None) -> None:
        self.k, self.clustering, self.n_jobs = k, clustering, n_jobs

    def _names(self) -> Iterable[str]:
        checked_order(whole_number("k", self.k, at_least=3))
        if not isinstance(self.clustering, bool | np.bool_):
            raise ValueError(f"clustering must be True or False, not {self.clustering!r}.")
        return [f"profile_{k}" for k in range(3, self.k + 1)] + ["clustering"] * bool(self.clustering)

    def _describe(self, graphs: Collection) -> np.ndarray:
        counts = collection_counts(graphs, self.k, n_jobs=self.n_jobs)[:, 2:]
        if not self.clustering:
            return unit_length(counts)
        return np.column_stack([unit_length(counts), global_clustering(counts[:, 0], wedge_counts(graphs))])


def unit_length(counts: np.ndarray) -> np.ndarray:
    """Rows of exact counts over their 2-norms. A row of zeros stays zero."""
    # Dividing by the largest count first keeps counts of hundreds of digits within a float's range.
    scaled = (counts / counts.max(axis=1, keepdims=True, initial=1)).astype(float)
    return scaled / np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1)


def wedge_counts(graphs: Collection) -> np.ndarray:
    """The number of paths of two edges in each graph."""
    degrees = graphs.union.degrees
    return np.diff(np.concatenate([[0], np.cumsum(degrees * (degrees - 1) // 2)])[graphs.offsets])


def global_clustering(triangles: np.ndarray, wedges: np.ndarray) -> np.ndarray:
    """The share of the paths of two edges that a triangle closes, or 0 where there is no such path."""
    return (3 * triangles / np.maximum(wedges, 1)).astype(float)
