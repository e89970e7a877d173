"""Many graphs in one adjacency, so that a kernel can take them all in one call."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph
from cliquekit.core.networks import is_networkx, join_networkx

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Collection(Sequence[Graph]):
    """A sequence of graphs. An integer picks a `Graph`; a slice, a mask or a list picks a `Collection`.

    Attributes
    ----------
    union : Graph
        All the graphs side by side. Its labels may therefore repeat.
    offsets : ndarray
        Graph i is the vertices `offsets[i]:offsets[i + 1]` of `union`.
    names : ndarray or None
        Each graph's file, or its key in the dict or Series that it came from.
    """

    union: Graph
    offsets: np.ndarray
    names: np.ndarray | None = None

    @property
    def shape(self) -> tuple[int]:
        """Having a shape makes scikit-learn split a collection by array, not graph by graph."""
        return (len(self),)

    @property
    def named_index(self) -> "pd.Index":
        """The graphs' names, or their positions, for the rows of a table."""
        import pandas as pd

        names = range(len(self)) if self.names is None else self.names.tolist()
        return pd.Index(names, name="graph", tupleize_cols=False)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, key: Any) -> Any:
        single = isinstance(key, int | np.integer)
        chosen = np.array([range(len(self))[key]]) if single else np.arange(len(self))[key]
        union, first, end = self.union, self.offsets[chosen], self.offsets[chosen + 1]
        vertices, offsets = _gather(first, end)
        arcs, arc_offsets = _gather(union.indptr[first], union.indptr[end])
        indices = union.indices[arcs] + np.repeat(offsets[:-1] - first, np.diff(arc_offsets)).astype(np.int32)
        indptr = _bounds(union.indptr[vertices + 1] - union.indptr[vertices])
        # A graph has two arcs for each edge, so every second arc's place, halved, is an edge's.
        weights = None if union.weights is None else union.weights[arcs[::2] // 2]
        graph = Graph(union.labels[vertices], indptr, indices, weights=weights)
        names = None if self.names is None else self.names[chosen]
        return graph if single else Collection(graph, offsets, names)

    def __repr__(self) -> str:
        return f"<Collection of {len(self):,} graphs{repr(self.union).removeprefix('<Graph')}"


def as_collection(graphs: Any) -> Collection:
    """Join graphs of any kind that `as_graph` takes: a sequence, or a dict, Series or column of them."""
    if isinstance(graphs, Collection):
        return graphs
    if isinstance(graphs, str | os.PathLike):
        raise TypeError(f"Expected graphs, not the path {graphs!r}. Read it first: read_collection(path).")
    if isinstance(graphs, tuple) and len(graphs) == 2 and isinstance(graphs[0], Collection):
        raise TypeError("Expected graphs, not graphs with their labels. Unpack them: graphs, labels = ...")
    shape = getattr(graphs, "shape", ())
    if is_networkx(graphs) or not isinstance(graphs, Iterable) or shape[1:] not in ((), (1,)):
        raise TypeError(f"Expected a sequence of graphs, not one {type(graphs).__name__}. Put it in a list.")
    if shape[1:]:  # one column, as scikit-learn's ColumnTransformer passes them
        graphs = graphs.iloc[:, 0] if hasattr(graphs, "iloc") else np.ravel(graphs)  # type: ignore[call-overload]
    names = np.fromiter(graphs.keys(), object) if hasattr(graphs, "keys") else None
    listed = list(graphs.values() if isinstance(graphs, Mapping) else graphs)
    if len(set(map(type, listed))) == 1 and is_networkx(listed[0]):
        union, sizes = join_networkx(listed)
        return Collection(union, _bounds(sizes), names)
    parts = [as_graph(graph) for graph in listed]
    offsets = _bounds([part.n_vertices for part in parts])
    shifted = (part.indices + first for part, first in zip(parts, offsets.tolist(), strict=False))
    weights = [np.ones(part.n_edges) if part.weights is None else part.weights for part in parts]
    union = Graph(
        np.concatenate([np.empty(0, np.int64), *(part.labels for part in parts)]),
        _bounds(np.concatenate([np.empty(0, np.int64), *(part.degrees for part in parts)])),
        np.concatenate([np.empty(0, np.int32), *shifted]),
        sum(part.dropped_loops for part in parts),
        sum(part.dropped_repeats for part in parts),
        weights=np.concatenate(weights) if any(part.weights is not None for part in parts) else None,
    )
    return Collection(union, offsets, names)


def _bounds(sizes: Any) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def _gather(first: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions in some ranges, end to end, and the bounds that the ranges have there."""
    packed = _bounds(end - first)
    return np.repeat(first - packed[:-1], end - first) + np.arange(packed[-1]), packed
