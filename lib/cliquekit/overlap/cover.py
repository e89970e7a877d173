"""Overlapping communities of vertices and edges, read off from a partition of the cliques."""

import html
from functools import cached_property
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cliquekit.core.graph import Graph
from cliquekit.core.text import write_csv

if TYPE_CHECKING:
    import networkx as nx

SHOWN_COMMUNITIES, SHOWN_MEMBERS = 15, 10


class Partition(Protocol):
    """A partition of a graph's k-cliques, which need not be listed."""

    def members(self) -> csr_array:
        """Vertices by communities, with an entry wherever a vertex has a clique in a community."""

    def vertex_tally(self) -> csr_array:
        """The same, with each row in proportion to the numbers of those cliques."""

    def edge_tally(self) -> csr_array:
        """Edges by communities: numbers of cliques."""

    def communities(self) -> np.ndarray:
        """The community of each clique, in the order of `list_cliques`."""


class Cover:
    """Overlapping communities, numbered from the largest. `communities` and `percolation` return one.

    Every k-clique belongs to one community. A vertex or an edge belongs to each community by the share of its
    cliques that lie there: Evans's f_ic. `modularity` is Q on the clique graph, or None for percolation.

    >>> import cliquekit as ck
    >>> cover = ck.communities(zip("abacdce", "bccdeef"), weighting="D~")
    >>> cover
    <Cover: 2 communities from D~(3) at resolution 1, Q = 0.3333; of 6 vertices, 1 in several and 1 in none>
    >>> [sorted(members) for members in cover.sets()], cover.uncovered
    ([['a', 'b', 'c'], ['c', 'd', 'e']], ['f'])
    >>> cover.membership.loc["c"].to_numpy().tolist()
    [0.5, 0.5]
    """

    def __init__(
        self, graph: Graph, k: int, partition: Partition, method: str, modularity: float | None = None
    ) -> None:
        self.graph, self.k, self.method, self.modularity = graph, k, method, modularity
        self._partition = partition
        members = partition.members().tocsc()
        first = members.indices[members.indptr[:-1]]
        self._by_size = np.lexsort((first, -np.diff(members.indptr)))
        self._members = members[:, self._by_size]
        self._memberships = np.bincount(members.indices, minlength=graph.n_vertices)

    def __len__(self) -> int:
        return len(self._by_size)

    @cached_property
    def membership_matrix(self) -> csr_array:
        """`membership` for scipy, with rows in the order of `graph.labels`."""
        return self._shares(self._partition.vertex_tally())

    @cached_property
    def edge_membership_matrix(self) -> csr_array:
        """`edge_membership` for scipy, with rows in the order of `graph.edge_numbers()`."""
        return self._shares(self._partition.edge_tally())

    @property
    def membership(self) -> pd.DataFrame:
        """A row per vertex and a sparse column per community. Rows sum to 1, or 0 outside all cliques."""
        return _sparse_frame(self.membership_matrix, self.graph.index)

    @property
    def edge_membership(self) -> pd.DataFrame:
        """The same as `membership`, with a row per edge (u, v)."""
        index = pd.MultiIndex([self.graph.index] * 2, self.graph.edge_numbers(), names=["u", "v"])
        return _sparse_frame(self.edge_membership_matrix, index)

    @cached_property
    def partition(self) -> np.ndarray:
        """The community of each row of `list_cliques(graph, k)`."""
        return np.argsort(self._by_size)[self._partition.communities()]

    @property
    def uncovered(self) -> list[Any]:
        """The vertices that lie in no k-clique, and so in no community."""
        return self.graph.labels[self._memberships == 0].tolist()

    @property
    def overlapping(self) -> list[Any]:
        """The vertices that lie in more than one community."""
        return self.graph.labels[self._memberships > 1].tolist()

    def sets(self, threshold: float = 0) -> list[set[Any]]:
        """Each community's vertices: all of them, or those whose share is at least `threshold`.

        Set i is always community i, so a high threshold may leave some sets empty.
        """
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise ValueError(f"threshold must be a share from 0 to 1, not {threshold!r}.")
        members = (self.membership_matrix >= threshold).tocsc() if threshold else self._members
        labels, bounds = self.graph.labels[members.indices].tolist(), members.indptr.tolist()
        return [set(labels[bounds[c] : bounds[c + 1]]) for c in range(len(self))]

    def summary(self, top: int | None = None) -> pd.DataFrame:
        """The largest communities: vertices, how many of those are shared, and the best-connected members."""
        rows, degrees = [], self.graph.degrees
        for c in range(len(self))[:top]:
            members = self._members.indices[self._members.indptr[c] : self._members.indptr[c + 1]]
            leading = members[np.argsort(-degrees[members], kind="stable")[:SHOWN_MEMBERS]]
            names = ", ".join(map(str, self.graph.labels[leading].tolist()))
            more = ", …" * (len(members) > SHOWN_MEMBERS)
            rows.append((len(members), np.sum(self._memberships[members] > 1), names + more))
        return pd.DataFrame(rows, columns=["vertices", "shared", "members"]).rename_axis("community")

    def to_frame(self) -> pd.DataFrame:
        """A row per vertex and community, with its share. An uncovered vertex has a row with no community."""
        shares = self.membership_matrix.tocoo()
        uncovered = np.flatnonzero(self._memberships == 0)
        vertices = np.concatenate([shares.row, uncovered])
        table = pd.DataFrame({"community": pd.array(shares.col, dtype="Int64"), "share": shares.data})
        table = table.reindex(range(len(vertices))).fillna({"share": 0.0})
        table.index = self.graph.index[vertices]
        return table.iloc[np.lexsort((-table["share"], vertices))]

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write `to_frame()` for a spreadsheet: a label that would run as a formula gets an apostrophe."""
        write_csv(self.to_frame(), path)

    def to_networkx(self) -> "nx.Graph":
        """The graph with attributes that Gephi can colour by, ready for `networkx.write_gexf`.

        Every vertex and edge has `community` (its main one, or -1), `share` (of that one), and `communities`
        (all of them as text, the main one first).
        """
        graph = self.graph.to_networkx()
        ends = zip(*(self.graph.labels[end].tolist() for end in self.graph.edge_numbers()), strict=True)
        for view, keys, matrix in [
            (graph.nodes, self.graph.labels.tolist(), self.membership_matrix),
            (graph.edges, ends, self.edge_membership_matrix),
        ]:
            entries = matrix.tocoo()
            order = np.lexsort((-entries.data, entries.row))
            communities, shares = entries.col[order].tolist(), entries.data[order].tolist()
            for key, first, end in zip(
                keys, matrix.indptr.tolist(), matrix.indptr[1:].tolist(), strict=False
            ):
                main, share = (communities[first], shares[first]) if end > first else (-1, 0.0)
                text = " ".join(map(str, communities[first:end]))
                view[key].update(community=main, share=share, communities=text)
        return graph

    def _shares(self, tally: csr_array) -> csr_array:
        shares = tally[:, self._by_size].astype(float).sorted_indices()
        shares.data /= np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
        return shares

    def _headline(self) -> str:
        quality = "" if self.modularity is None else f", Q = {self.modularity:.4f}"
        return (
            f"{len(self):,} {'community' if len(self) == 1 else 'communities'} from {self.method}{quality}; "
            f"of {self.graph.n_vertices:,} vertices, {np.sum(self._memberships > 1):,} in several "
            f"and {np.sum(self._memberships == 0):,} in none"
        )

    def __repr__(self) -> str:
        return f"<Cover: {self._headline()}>"

    def _repr_html_(self) -> str:
        with pd.option_context("display.html.use_mathjax", False, "display.max_colwidth", None):
            table = self.summary(SHOWN_COMMUNITIES).to_html(border=0) if len(self) else ""
        rest = len(self) - SHOWN_COMMUNITIES
        return f"<p>{html.escape(self._headline())}.</p>{table}" + f"<p>And {rest:,} more.</p>" * (rest > 0)


def _sparse_frame(matrix: csr_array, index: pd.Index) -> pd.DataFrame:
    # DataFrame.sparse.from_spmatrix would fill the gaps with NaN.
    columns = matrix.tocsc()
    arrays = {c: pd.arrays.SparseArray.from_spmatrix(columns[:, c : c + 1]) for c in range(matrix.shape[1])}
    return pd.DataFrame(arrays, index=index, copy=False).rename_axis(columns="community")


def add_up(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], amounts: Any = 1.0) -> csr_array:
    """A sparse matrix of the total `amounts` at each position."""
    return csr_array((np.broadcast_to(amounts, len(rows)), (rows, columns)), shape=shape)


def edge_positions(graph: Graph, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Where the edges u-v stand in `graph.edge_numbers()`."""
    lower, upper = graph.edge_numbers()
    n = np.int64(graph.n_vertices)
    return np.searchsorted(lower * n + upper, np.minimum(u, v) * n + np.maximum(u, v))
