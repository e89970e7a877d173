"""The one internal form of a graph: sorted labels and a symmetric CSR adjacency."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np

from cliquekit.runtime.jit import kernel
from cliquekit.runtime.workers import interruptibly

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    import scipy.sparse

MAX_VERTICES = 2**31 - 2  # Vertex numbers are 32-bit.


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An immutable simple undirected graph. Make one with `as_graph` or `read_graph`.

    Vertex i carries `labels[i]`, and its neighbours are `indices[indptr[i]:indptr[i + 1]]`, in ascending
    order. Labels are sorted, so the same edges in any order give the same arrays.
    """

    labels: np.ndarray  # int64 if every label is an integer, otherwise objects
    indptr: np.ndarray  # int64
    indices: np.ndarray  # int32
    dropped_loops: int = 0
    dropped_repeats: int = 0
    notes: tuple[str, ...] = ()  # what else was read or left out, for the display

    def __post_init__(self) -> None:
        for array in (self.labels, self.indptr, self.indices):
            array.flags.writeable = False

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Unpickle through the constructor, which makes the arrays read-only again."""
        return Graph, tuple(getattr(self, field.name) for field in fields(self))

    @classmethod
    def from_numbers(
        cls, labels: np.ndarray, sources: np.ndarray, targets: np.ndarray, notes: tuple[str, ...] = ()
    ) -> "Graph":
        """Build from sorted labels, and edges given as positions in them. Loops and repeats are dropped."""
        if len(labels) > MAX_VERTICES:
            raise ValueError(f"The graph has {len(labels):,} vertices; the limit is {MAX_VERTICES:,}.")
        sources, targets = (np.require(ends, np.int32, ["C", "W"]) for ends in (sources, targets))
        indptr, indices, loops = interruptibly(len(sources), _simple_adjacency, len(labels), sources, targets)
        return cls(labels, indptr, indices, loops, len(sources) - loops - len(indices) // 2, notes)

    @property
    def n_vertices(self) -> int:
        return len(self.labels)

    @property
    def n_edges(self) -> int:
        return len(self.indices) // 2

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.indptr)

    @property
    def index(self) -> "pd.Index":
        """The labels as the index of a per-vertex table."""
        import pandas as pd

        return pd.Index(self.labels, dtype=self.labels.dtype, name="vertex", tupleize_cols=False)

    def edge_numbers(self) -> tuple[np.ndarray, np.ndarray]:
        """The ends u < v of every edge as vertex numbers, sorted by u and then v."""
        rows = np.repeat(np.arange(self.n_vertices, dtype=np.int32), self.degrees)
        upper = rows < self.indices
        return rows[upper], self.indices[upper]

    def to_scipy(self) -> "scipy.sparse.csr_array":
        """The adjacency matrix, with rows and columns in the order of `labels`."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.indices), np.int64)
        # scikit-learn takes only 32-bit indices.
        indptr = self.indptr.astype(np.int32 if len(ones) < 2**31 else np.int64)
        return csr_array((ones, self.indices, indptr), shape=(self.n_vertices,) * 2, copy=True)

    def to_networkx(self) -> "nx.Graph":
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.labels.tolist())
        graph.add_edges_from(zip(*(self.labels[ends].tolist() for ends in self.edge_numbers()), strict=True))
        return graph

    def __repr__(self) -> str:
        dropped = {"loops": self.dropped_loops, "repeats": self.dropped_repeats}
        remarks = [*self.notes, *(f"{what} dropped: {count:,}" for what, count in dropped.items() if count)]
        return f"<Graph: {'; '.join([f'{self.n_vertices:,} vertices, {self.n_edges:,} edges', *remarks])}>"


@kernel
def _simple_adjacency(n: int, sources: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Symmetric CSR arrays and the number of loops. Transposing sorts the rows, so nothing is compared."""
    end = np.zeros(n + 1, np.int64)
    for edge in range(len(sources)):
        end[max(sources[edge], targets[edge]) + 1] += 1
    for v in range(n):
        end[v + 1] += end[v]
    lower = np.empty(len(sources), np.int32)  # lower ends, grouped by higher end
    for edge in range(len(sources)):
        high = max(sources[edge], targets[edge])
        lower[end[high]] = min(sources[edge], targets[edge])
        end[high] += 1

    indptr = np.zeros(n + 1, np.int64)
    above = np.zeros(n, np.int64)  # where the next higher neighbour of each vertex goes
    last_met = np.zeros(n, np.int32)
    loops = kept = read = 0
    for high in range(n):
        while read < end[high]:
            low = lower[read]
            read += 1
            if low == high:
                loops += 1
            elif last_met[low] != high:
                last_met[low] = high
                lower[kept] = low
                kept += 1
                indptr[low + 1] += 1
                above[high] += 1
        end[high] = kept
    for v in range(n):
        indptr[v + 1] += indptr[v] + above[v]
        above[v] += indptr[v]

    indices = np.empty(2 * kept, np.int32)
    read = 0
    for high in range(n):
        while read < end[high]:
            indices[above[lower[read]]] = high
            above[lower[read]] += 1
            read += 1
    for v in range(n):
        end[v] = indptr[v]
    for low in range(n):
        for position in range(end[low], indptr[low + 1]):
            indices[end[indices[position]]] = low
            end[indices[position]] += 1
    return indptr, indices, loops
