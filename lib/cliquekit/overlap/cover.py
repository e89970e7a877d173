"""Overlapping communities of vertices and edges, read off from a partition of the cliques."""

import html
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd
from pandas._libs.sparse import IntIndex
from scipy.sparse import csr_array

from cliquekit.core.graph import Graph
from cliquekit.core.text import write_csv
from cliquekit.runtime.checks import checked_seed

if TYPE_CHECKING:
    import networkx as nx

SHOWN_COMMUNITIES, SHOWN_MEMBERS = 15, 10


class Partition(Protocol):
    """A partition of a graph's k-cliques, which need not be listed."""

    graph: Graph
    k: int
    weighted: bool

    def members(self) -> csr_array:
        """Vertices by communities, with an entry wherever a vertex has a clique in a community."""

    def vertex_tally(self) -> csr_array:
        """The same, with each row in proportion to the numbers of those cliques."""

    def edge_tally(self) -> csr_array:
        """Edges by communities: numbers of cliques."""

    def communities(self) -> np.ndarray:
        """The community of each clique, in the order of `list_cliques`."""


class Cover(Sequence[set[Any]]):
    """Overlapping communities: a sequence of sets of vertices, the largest first.

    `communities` and `percolation` return one. A vertex or an edge belongs to each community by a *share*. In
    Evans's method that is the part of its cliques that lie there. In a refined cover it is the part of its
    edges that the community explains.

    Attributes
    ----------
    graph : Graph
    k : int
        The order of the cliques.
    method : str
    weighted : bool
        Whether the edges' weights were used.

    Examples
    --------
    >>> import cliquekit as ck
    >>> cover = ck.communities(zip("abacdce", "bccdeef"), weighting="D~", resolution=1)
    >>> cover
    <Cover: 2 communities from D~(3) at resolution 1, Q = 0.3333; of 6 vertices, 1 in several and 1 in none>
    >>> [sorted(members) for members in cover], cover.uncovered
    ([['a', 'b', 'c'], ['c', 'd', 'e']], ['f'])
    >>> cover.membership.loc["c"].to_numpy().tolist()
    [0.5, 0.5]
    """

    def __init__(self, partition: Partition, method: str, quality: float | None = None) -> None:
        self.graph, self.k, self.weighted = partition.graph, partition.k, partition.weighted
        self.method, self._partition, self._quality = method, partition, quality
        members = partition.members().tocsc()
        first = members.indices[members.indptr[:-1]]
        self._by_size = np.lexsort((first, -np.diff(members.indptr)))
        self._members = members[:, self._by_size].astype(bool)
        self._memberships = np.bincount(members.indices, minlength=len(self.graph))

    def __len__(self) -> int:
        return len(self._by_size)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(chosen := range(len(self))[key], range):
            return [self[community] for community in chosen]
        first, end = self._members.indptr[chosen : chosen + 2]
        return set(self.graph.labels[self._members.indices[first:end]].tolist())

    @cached_property
    def modularity(self) -> float | None:
        """Q on the clique graph, or None for percolation. For a refined cover, that of `partition` on D."""
        return getattr(self._partition, "modularity", lambda: self._quality)()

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
        """A row per vertex and a sparse column per community. Rows sum to 1, or 0 outside all communities."""
        return _sparse_frame(self.membership_matrix, self.graph.index)

    @property
    def edge_membership(self) -> pd.DataFrame:
        """The same as `membership`, with a row per edge (u, v)."""
        index = pd.MultiIndex([self.graph.index] * 2, self.graph.edge_numbers(), names=["u", "v"])
        return _sparse_frame(self.edge_membership_matrix, index)

    @cached_property
    def partition(self) -> np.ndarray:
        """The community of each row of `list_cliques(graph, k)`, or -1 if none of its vertices has one."""
        return np.append(np.argsort(self._by_size), -1)[self._partition.communities()]

    @property
    def uncovered(self) -> list[Any]:
        """The vertices that lie in no community."""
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
        """A row for each of the `top` largest communities.

        `shared` counts the vertices that are in others too. `density` is the share of the pairs of members
        that are edges. `conductance` is the share of the members' ends of edges that lead outside. `members`
        lists those who belong most, with their shares; of equal shares, the best connected comes first.
        """
        members, shares = self._members[:, :top].astype(int), self.membership_matrix[:, :top].tocsc()
        sizes, degrees = members.sum(axis=0), self.graph.degrees
        inside, listed = (members * (self.graph.to_scipy() @ members)).sum(axis=0), []
        for first, end in pairwise(shares.indptr):
            vertices, share = shares.indices[first:end], shares.data[first:end]
            leading = np.lexsort((-degrees[vertices], -share.round(2)))[:SHOWN_MEMBERS]
            names = map("{} ({:.0%})".format, self.graph.labels[vertices[leading]].tolist(), share[leading])
            listed.append(", ".join(names) + ", …" * (len(vertices) > SHOWN_MEMBERS))
        table = {
            "vertices": sizes,
            "shared": (self._memberships > 1) @ members,
            "density": inside / np.maximum(sizes * (sizes - 1), 1),
            "conductance": 1 - inside / np.maximum(degrees @ members, 1),
            "members": listed,
        }
        return pd.DataFrame(table).rename_axis("community")

    def bridges(self) -> pd.DataFrame:
        """The vertices that lie in several communities, the most evenly divided first.

        `spread` is 1 over the sum of the squares of a vertex's shares: the number of communities that it
        would have if its shares were equal.
        """
        vertices = np.flatnonzero(self._memberships > 1)
        shares = self.membership_matrix[vertices]
        listed = [", ".join(f"{c} ({share:.0%})" for c, share in row) for row in _by_share(shares)]
        spread, degrees = 1 / (shares * shares).sum(axis=1), self.graph.degrees[vertices]
        table = pd.DataFrame({"spread": spread, "degree": degrees, "communities": listed})
        table.index = self.graph.index[vertices]
        return table.sort_values(["spread", "degree"], ascending=False, kind="stable")

    def refined(self, *, weighted: bool | None = None, seed: int | None = 0) -> "Cover":
        """This cover after the second stage of `communities`, at its own scale: no communities are merged.

        Each vertex keeps the communities whose evidence pays for them, and vertices that had none join those
        of their neighbours. `weighted` says whether to use the weights; by default, as this cover did.

        Examples
        --------
        >>> import cliquekit as ck
        >>> cover = ck.communities(ck.datasets.karate()[0], resolution=0.5)
        >>> cover.uncovered, cover.refined().uncovered
        ([9, 11], [])
        """
        from cliquekit.overlap.explained import refined_partition

        weighted = self.weighted if weighted is None else weighted
        return Cover(refined_partition(self, weighted, checked_seed(seed)), f"{self.method}, refined")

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

        It keeps the attributes and the weights of the graph that it came from. Every vertex and edge also has
        `community` (its main one, or -1), `share` (of that one), and `communities` (all of them, as text).
        """
        graph = self.graph.to_networkx()
        ends = zip(*(self.graph.labels[end].tolist() for end in self.graph.edge_numbers()), strict=True)
        for view, keys, matrix in [
            (graph.nodes, self.graph.labels.tolist(), self.membership_matrix),
            (graph.edges, ends, self.edge_membership_matrix),
        ]:
            for key, row in zip(keys, _by_share(matrix), strict=True):
                main, share = row[0] if row else (-1, 0.0)
                view[key].update(community=main, share=share, communities=" ".join(str(c) for c, _ in row))
        return graph

    def _shares(self, tally: csr_array) -> csr_array:
        shares = tally[:, self._by_size].astype(float).sorted_indices()
        shares.data /= np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
        return shares

    def _headline(self) -> str:
        quality = "" if self._quality is None else f", Q = {self._quality:.4f}"
        if self.graph.weights is not None:
            quality += ", using the weights" if self.weighted else ", ignoring the weights"
        return (
            f"{len(self):,} {'community' if len(self) == 1 else 'communities'} from {self.method}{quality}; "
            f"of {self.graph.n_vertices:,} vertices, {np.sum(self._memberships > 1):,} in several "
            f"and {np.sum(self._memberships == 0):,} in none"
        )

    def __repr__(self) -> str:
        return f"<Cover: {self._headline()}>"

    def _repr_html_(self) -> str:
        with pd.option_context("display.html.use_mathjax", False, "display.max_colwidth", None):
            table = self.summary(SHOWN_COMMUNITIES).round(2).to_html(border=0, classes="mathjax_ignore")
        rest = len(self) - SHOWN_COMMUNITIES
        more = f"<p>And {rest:,} more.</p>" if rest > 0 else ""
        return f"<p>{html.escape(self._headline())}.</p>{table if len(self) else ''}{more}"


def _by_share(shares: csr_array) -> list[list[tuple[int, float]]]:
    """For each row, its communities with their shares, the largest share first."""
    entries = shares.tocoo()
    order = np.lexsort((-entries.data, entries.row))
    pairs = list(zip(entries.col[order].tolist(), entries.data[order].tolist(), strict=True))
    return [pairs[first:end] for first, end in pairwise(shares.indptr.tolist())]


def _sparse_frame(matrix: csr_array, index: pd.Index) -> pd.DataFrame:
    # DataFrame.sparse.from_spmatrix does this too, but pandas 3.0 fills the gaps with NaN.
    columns, kind = matrix.tocsc(), pd.SparseDtype(float, 0.0)
    arrays, names = [], pd.RangeIndex(matrix.shape[1], name="community")
    for first, end in pairwise(columns.indptr.tolist()):
        rows = IntIndex(len(index), columns.indices[first:end], False)
        arrays.append(pd.arrays.SparseArray._simple_new(columns.data[first:end], rows, kind))
    return pd.DataFrame._from_arrays(arrays, names, index, verify_integrity=False)


def add_up(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], amounts: Any = 1.0) -> csr_array:
    """A sparse matrix of the total `amounts` at each position."""
    return csr_array((np.broadcast_to(amounts, len(rows)), (rows, columns)), shape=shape)


def edge_positions(graph: Graph, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Where the edges u-v stand in `graph.edge_numbers()`."""
    numbered = csr_array((np.arange(graph.n_edges), graph.edge_numbers()), shape=(len(graph),) * 2)
    return numbered[np.minimum(u, v), np.maximum(u, v)] if len(u) else np.empty(0, int)
