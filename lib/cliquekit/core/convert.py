"""Whatever holds a graph in memory, to a `Graph`."""

import array as arrays
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from operator import itemgetter
from typing import Any

import numpy as np

from cliquekit.core.columns import unclaimed_columns, vertex_columns
from cliquekit.core.graph import Graph
from cliquekit.core.labels import Numbered, number_labels, number_within_graphs, sort_labels
from cliquekit.runtime.checks import require_memory

__all__ = ["as_graph", "number_labels"]

BYTES_PER_VERTEX = 40  # what building a graph takes for a vertex with no edge
flatten = chain.from_iterable


def as_graph(graph: Any) -> Graph:
    """The simple undirected graph beneath `graph`, which is left unchanged.

    Takes a networkx or igraph graph, a scipy sparse or dense adjacency matrix, an (m, 2) array, a DataFrame
    of edges or of adjacencies, pairs of labels, or a dict of neighbours. Directions, weights, loops and
    repeats are dropped, and the display says so. Time and memory are linear, apart from sorting the labels.

    >>> as_graph([(0, 1), (1, 2), (0, 2), (1, 0), (1, 1)])
    <Graph: 3 vertices, 3 edges; loops dropped: 1; repeats dropped: 1>
    """
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, str | bytes | os.PathLike):
        raise TypeError(
            f"Expected a graph, not the path {graph!r}. Read the file first: cliquekit.read_graph(path)."
        )
    # Kinds are told by their methods, so that no library is imported only to rule it out.
    if is_networkx(graph):
        return _from_networkx(graph)
    if hasattr(graph, "columns") and hasattr(graph, "iloc"):
        return _from_frame(graph)
    if hasattr(graph, "get_edgelist"):
        return _from_igraph(graph)
    if hasattr(graph, "tocoo"):
        return _from_sparse(graph)
    if hasattr(graph, "__array__"):
        return _from_array(np.asarray(graph))
    if isinstance(graph, Mapping) and not hasattr(graph, "data"):  # networkx's edge views are mappings too
        return _from_mapping(graph)
    if isinstance(graph, Iterable):
        return _from_rows(list(graph))
    raise TypeError(
        f"Cannot make a graph of {type(graph).__name__!r}. Pass a networkx or igraph graph, an adjacency "
        "matrix, a DataFrame of edges or pairs of vertices."
    )


def is_networkx(graph: Any) -> bool:
    return hasattr(graph, "is_multigraph") and hasattr(graph, "adjacency")


def from_columns(sources: Any, targets: Any, notes: tuple[str, ...] = ()) -> Graph:
    return Graph.from_numbers(*number_labels(sources, targets), notes)


def from_named_vertices(
    names: list[Any], sources: np.ndarray, targets: np.ndarray, notes: tuple[str, ...]
) -> Graph:
    """Build from edges given as positions in `names`, which are in any order."""
    labels, rank, _ = number_labels(names, names)
    if len(labels) < len(names):
        repeated = labels[np.bincount(rank).argmax()]
        raise ValueError(f"Several vertices are named {repeated!r}. Give each its own name.")
    return Graph.from_numbers(labels, rank[sources], rank[targets], notes)


def from_entries(names: list[Any] | int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray) -> Graph:
    """Build from the nonzero entries of an adjacency matrix, whose vertices are named or only counted."""
    if values.dtype.kind in "fc" and np.isnan(values).any():
        raise ValueError("The adjacency matrix holds NaN. Put 0 where there is no edge.")
    if isinstance(names, int):
        graph = Graph.from_numbers(np.arange(names), rows, columns)
    else:
        graph = from_named_vertices(names, rows, columns, ())
    # An edge's mirror entry is no repeat. Entries all on one side of the diagonal have no direction either.
    directed = graph.dropped_repeats != graph.n_edges and (rows < columns).any() and (rows > columns).any()
    notes = ("read as an adjacency matrix", *dropped(directed, (values != 1).any()))
    return replace(graph, dropped_repeats=0, notes=notes)


def require_vertices(n: int, what: str) -> None:
    """Refuse a number of vertices that is merely claimed, before any room is made for them."""
    require_memory(n * BYTES_PER_VERTEX, f"The {n:,} vertices of {what}", "List the edges instead.")


def resembles_adjacency(square: np.ndarray) -> bool:
    """Whether a square of numbers is a matrix, though it is small enough to be edges with weights."""
    return bool(not square.diagonal().any() or np.isin(square, (0, 1)).all() or (square == square.T).all())


def dropped(directed: Any, weighted: Any) -> tuple[str, ...]:
    return ("directions dropped",) * bool(directed) + ("weights dropped",) * bool(weighted)


def _from_networkx(graph: Any) -> Graph:
    simple, _ = join_networkx([graph])
    if not graph.is_multigraph():
        return simple
    import networkx as nx

    loops = nx.number_of_selfloops(graph)
    return replace(simple, dropped_loops=loops, dropped_repeats=graph.size() - loops - simple.n_edges)


def join_networkx(graphs: list[Any]) -> tuple[Graph, list[int]]:
    """Graphs of one networkx class side by side in one, and how many vertices each has.

    All the iterating over vertices and edges happens inside `chain`, `map` and numpy.
    """
    adjacencies = [graph._adj for graph in graphs]  # The public view would wrap each row in an object.
    sizes = list(map(len, adjacencies))
    vertices = list(flatten(adjacencies))
    rows = list(flatten([adjacency.values() for adjacency in adjacencies]))
    degrees = np.fromiter(map(len, rows), np.int64, len(rows))
    numbered = None
    if set(map(type, vertices)) <= {int, np.int64, np.int32}:
        with suppress(OverflowError, TypeError):  # Negative and huge labels go the general way.
            labels = np.fromiter(vertices, np.int64, len(vertices))
            ends = np.frombuffer(arrays.array("Q", list(flatten(rows))), np.int64)  # quicker than fromiter
            numbered = number_within_graphs(labels, sizes, degrees, ends)
    labels, sources, targets = numbered or _number_by_dict(adjacencies, degrees)
    directed = graphs[0].is_directed()
    if not directed:
        once = (sources <= targets).nonzero()[0]
        sources, targets = sources.take(once), targets.take(once)
    attributes: Any = next(iter(next(filter(None, rows), {None: {}}).values()))  # those of the first edge
    if graphs[0].is_multigraph():
        attributes = next(iter(attributes.values()), {})
    return Graph.from_numbers(labels, sources, targets, dropped(directed, "weight" in attributes)), sizes


def _number_by_dict(adjacencies: list[Any], degrees: np.ndarray) -> Numbered:
    parts, tails, heads, first = [sort_labels(adjacency) for adjacency in adjacencies], [], [], 0
    for adjacency, part in zip(adjacencies, parts, strict=True):
        number = dict(zip(part.tolist(), count(first), strict=False)).__getitem__
        tails.append(map(number, adjacency))
        heads.append(map(number, flatten(adjacency.values())))
        first += len(part)
    sources = np.fromiter(flatten(tails), np.int32, first).repeat(degrees)
    return np.concatenate(parts), sources, np.fromiter(flatten(heads), np.int32, len(sources))


def _from_igraph(graph: Any) -> Graph:
    ends = np.fromiter(flatten(graph.get_edgelist()), np.int32, 2 * graph.ecount())
    notes = dropped(graph.is_directed(), graph.is_weighted())
    for attribute in ("name", "_nx_name"):
        if attribute in graph.vs.attributes():
            return from_named_vertices(graph.vs[attribute], ends[::2], ends[1::2], notes)
    return Graph.from_numbers(np.arange(graph.vcount()), ends[::2], ends[1::2], notes)


def _from_sparse(matrix: Any) -> Graph:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"An adjacency matrix must be square, and this one has shape {matrix.shape}.")
    require_vertices(matrix.shape[0], "this matrix")
    summed = matrix.tocsr()
    if not summed.has_canonical_format:
        summed = summed.copy()
        summed.sum_duplicates()
    entries = summed.tocoo(copy=False)
    kept = slice(None) if entries.data.all() else entries.data != 0
    return from_entries(int(matrix.shape[0]), entries.row[kept], entries.col[kept], entries.data[kept])


def _from_dense(matrix: np.ndarray, names: list[Any] | None = None) -> Graph:
    rows, columns = matrix.nonzero()
    return from_entries(names or len(matrix), rows, columns, matrix[rows, columns])


def _from_array(array: np.ndarray) -> Graph:
    if array.ndim == 1 and (array.dtype == object or array.dtype.names or not len(array)):
        return _from_rows(array.tolist())
    if array.ndim == 2 and len(array) == array.shape[1] and array.dtype.kind in "biuf" and _is_matrix(array):
        return _from_dense(array)
    if array.ndim == 2 and array.shape[1] == 2:
        return from_columns(array[:, 0], array[:, 1])
    advice = "array.T" if array.shape[:1] == (2,) else "its two columns of vertices, such as array[:, :2]"
    raise ValueError(
        f"An array of shape {array.shape} is neither (m, 2) edges nor clearly an adjacency matrix. "
        f"If it lists edges, pass {advice}; if it is a matrix, pass scipy.sparse.csr_array(array)."
    )


def _is_matrix(square: np.ndarray) -> bool:
    if len(square) != 2:
        return len(square) != 3 or resembles_adjacency(square)
    binary, hollow = np.isin(square, (0, 1)).all(), not square.diagonal().any()
    mirrored = hollow and square[0, 1] == square[1, 0]
    if square.dtype == bool or (hollow and binary) or (mirrored and square.dtype.kind == "f"):
        return True
    if binary or mirrored:
        raise ValueError(
            f"{square.tolist()} could be two edges or an adjacency matrix. Pass a list of tuples for "
            "edges, or scipy.sparse.csr_array(array) for a matrix."
        )
    return False


def _from_rows(rows: list[Any]) -> Graph:
    kinds = set(map(type, rows))
    for kind in kinds:
        if issubclass(kind, str | bytes | Mapping) or not hasattr(kind, "__len__") or hasattr(kind, "edges"):
            row = next(row for row in rows if type(row) is kind)
            raise TypeError(f"Each edge must be a pair of vertices, such as (1, 2), not {row!r:.80}.")
    if not kinds <= {tuple, list}:
        rows = list(map(tuple, rows))
    widths = set(map(len, rows))
    if widths == {len(rows)} and (len(rows) != 2 or kinds == {list}):
        numeric = all(issubclass(kind, int | float | np.number) for kind in set(map(type, chain(*rows))))
        if numeric and _is_matrix(np.array(rows)):
            return _from_dense(np.array(rows))
    if not widths <= {2, 3}:
        row = next(row for row in rows if len(row) not in (2, 3))
        raise ValueError(f"Each edge must be two vertices and at most a weight, not {row!r:.80}.")
    columns: list[Any] = [list(map(itemgetter(end), rows)) for end in (0, 1)]
    if len(rows) > 100 and set(map(type, chain(*columns))) == {int}:
        columns = [ends if (ends := np.array(column)).dtype.kind == "i" else column for column in columns]
    return from_columns(columns[0], columns[1], dropped(False, 3 in widths))


def _from_mapping(neighbours: Mapping[Any, Any]) -> Graph:
    import networkx as nx

    if any(isinstance(row, str) or not isinstance(row, Iterable) for row in neighbours.values()):
        raise TypeError(
            "A dict must give each vertex a list of neighbours. For {edge: weight}, pass list(edges)."
        )
    if {"source", "target"} <= neighbours.keys() and len(neighbours) <= 4:
        raise TypeError("This dict looks like the columns of a table. Pass pandas.DataFrame(columns).")
    return _from_networkx(nx.from_dict_of_lists(neighbours))


def _from_frame(frame: Any) -> Graph:
    names = frame.columns.tolist()
    if len(names) == len(frame) + 1 and set(map(str, frame.iloc[:, 0])) == set(map(str, names[1:])):
        frame, names = frame.set_index(names[0]), names[1:]  # a matrix whose row names were read as a column
    if len(names) == len(frame) and all(kind.kind in "biuf" for kind in frame.dtypes):
        matrix, row_names = frame.to_numpy(float, na_value=np.nan), list(map(str, frame.index))
        numbered = row_names == list(map(str, range(len(frame))))
        if not numbered and set(row_names) == set(map(str, names)):
            order = frame.columns.map(str).get_indexer_for(row_names)
            return _from_dense(np.nan_to_num(matrix[:, order]), frame.index.tolist())
        if names == list(range(len(frame))):
            return _from_array(frame.to_numpy())
        if len(names) > 2 and not vertex_columns(names) and resembles_adjacency(np.nan_to_num(matrix)):
            return _from_dense(np.nan_to_num(matrix), names)
    ends = vertex_columns(names)
    if ends is None:
        guess = [names[at] for at in unclaimed_columns(names)[:2]]
        raise ValueError(
            f"Cannot tell which two of the columns {names!r:.200} hold the vertices. "
            f"Name them source and target, or pass only those two, such as frame[{guess}]."
        )
    others = ", ".join(str(name) for at, name in enumerate(names) if at not in ends)
    notes = (f"columns dropped: {others}",) if others else ()
    return from_columns(frame.iloc[:, ends[0]], frame.iloc[:, ends[1]], notes)
