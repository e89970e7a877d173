"""Colour refinement, and what it gives: two baselines without cliques, and the copies in a collection.

A vertex's next colour stands for its own colour and the multiset of its neighbours' colours. Colours are
64-bit hashes, so they agree between graphs without a shared table.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from cliquekit.core.collection import Collection, as_collection
from cliquekit.core.graph import Graph
from cliquekit.runtime.checks import whole_number
from cliquekit.runtime.jit import kernel
from cliquekit.runtime.workers import progress_bar

EXACT_DEGREES = 16  # Above this, the bins of a histogram widen.
BINS_PER_DOUBLING = 4


def degree_histograms(graphs: Iterable[Any]) -> pd.DataFrame:
    """How many vertices of each degree each graph has, as log(1 + count): a baseline without cliques.

    Degrees up to 16 have a column each, and each doubling above that has four. Takes linear time.

    >>> degree_histograms([[(0, 1), (1, 2)]]).round(2)
       degree_1  degree_2
    0       1.1      0.69
    """
    collection = as_collection(graphs)
    degrees = collection.union.degrees
    wide = np.ceil(2 ** (np.floor(np.log2(np.maximum(degrees, 1)) * BINS_PER_DOUBLING) / BINS_PER_DOUBLING))
    starts, counts = _tally(collection, np.where(degrees <= EXACT_DEGREES, degrees, wide).astype(int))
    return pd.DataFrame(np.log1p(counts.toarray()), columns=[f"degree_{start}" for start in starts])


def wl_counts(graphs: Iterable[Any], depth: int = 3) -> sparse.csr_array:
    """The features of the Weisfeiler-Lehman subtree kernel: a baseline without cliques.

    A row counts a graph's vertices of each colour in rounds 0 to `depth`, and has unit length, so that inner
    products are the normalised kernel. Takes O(depth * edges). Shervashidze et al., JMLR 12, 2011.

    >>> features = wl_counts([[(0, 1), (1, 2)], [("b", "a"), ("b", "c")]])
    >>> float((features @ features.T)[0, 1].round(6))
    1.0
    """
    from sklearn.preprocessing import normalize

    collection = as_collection(graphs)
    colours = np.zeros(collection.union.n_vertices, np.uint64)
    rounds = [_tally(collection, colours)[1]]
    for _ in range(whole_number("depth", depth, at_least=0)):
        colours = _refine(collection.union.indptr, collection.union.indices, colours)
        rounds.append(_tally(collection, colours)[1])
    counts = sparse.hstack(rounds, format="csr")
    return normalize(counts) if counts.nnz else counts


def isomorphism_classes(graphs: Iterable[Any]) -> np.ndarray:
    """A number per graph, from 0, that is equal for two graphs exactly when they are isomorphic.

    Refinement settles nearly all graphs in linear time. Those that it leaves alike, such as regular graphs
    of one size and degree, are compared in pairs by networkx's VF2++.

    >>> isomorphism_classes([[(0, 1), (1, 2)], [(0, 1), (2, 3)], [("b", "a"), ("b", "c")]])
    array([0, 1, 0])
    """
    collection = as_collection(graphs)
    union = collection.union
    colours = np.zeros(union.n_vertices, np.uint64)
    for _ in range(4):
        colours = _refine(union.indptr, union.indices, colours)
    classes = np.empty(len(collection), np.int64)
    alike: dict[bytes, list[tuple[int, Graph, np.ndarray]]] = {}
    n_classes = 0
    with progress_bar(len(collection), "copies") as bar:
        for position, graph in enumerate(collection):
            own = colours[collection.offsets[position] : collection.offsets[position + 1]]
            known = alike.setdefault(np.sort(own).tobytes(), [])
            found = next((number for number, g, c in known if _isomorphic(graph, own, g, c)), n_classes)
            if found == n_classes:
                known.append((found, graph, own))
                n_classes += 1
            classes[position] = found
            bar.update()
    return classes


def _isomorphic(first: Graph, first_colours: np.ndarray, second: Graph, second_colours: np.ndarray) -> bool:
    import networkx as nx

    pair = _sorted_by_colour(first, first_colours), _sorted_by_colour(second, second_colours)
    if np.array_equal(pair[0].indptr, pair[1].indptr) and np.array_equal(pair[0].indices, pair[1].indices):
        return True
    coloured = [graph.to_networkx() for graph in pair]
    for graph in coloured:
        nx.set_node_attributes(graph, dict(enumerate(np.sort(first_colours).tolist())), "colour")
    return nx.vf2pp_is_isomorphic(*coloured, node_label="colour")


def _sorted_by_colour(graph: Graph, colours: np.ndarray) -> Graph:
    """The graph renumbered by colour, with twins side by side: most copies then come out identical."""
    numbers = np.arange(graph.n_vertices)
    closed_neighbourhood = graph.to_scipy() @ numbers + numbers
    rank = np.argsort(np.lexsort((closed_neighbourhood, colours)))
    sources, targets = graph.edge_numbers()
    return Graph.from_numbers(numbers, rank[sources], rank[targets])


def _tally(collection: Collection, values: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """The distinct `values` of the vertices, and how often each graph has each."""
    distinct, column = np.unique(values, return_inverse=True)
    entries = np.ones(len(values)), column.astype(np.int32), collection.offsets.astype(np.int32)
    counts = sparse.csr_array(entries, shape=(len(collection), len(distinct)))
    counts.sum_duplicates()
    return distinct, counts


@kernel
def _refine(indptr: np.ndarray, indices: np.ndarray, colours: np.ndarray) -> np.ndarray:
    mixed = np.empty_like(colours)
    for v in range(len(colours)):
        mixed[v] = _mix(colours[v])
    refined = np.empty_like(colours)
    for v in range(len(colours)):
        total = _mix(mixed[v])  # Mixed again, so that a vertex does not pass for one of its neighbours.
        for position in range(indptr[v], indptr[v + 1]):
            total += mixed[indices[position]]
        refined[v] = total
    return refined


@kernel
def _mix(word: np.uint64) -> np.uint64:
    """The SplitMix64 hash."""
    word += np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))
