import copy
import random
import subprocess
import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import cliquekit as ck
from cliquekit.core.collection import as_collection
from cliquekit.core.labels import number_labels
from cliquekit.runtime.checks import TooLargeError


def content(graph):
    ends = (graph.labels[end].tolist() for end in graph.edge_numbers())
    return set(graph.labels.tolist()), set(map(frozenset, zip(*ends, strict=True)))


def expected(network):
    return set(network), {frozenset(edge[:2]) for edge in network.edges if edge[0] != edge[1]}


LABELLINGS = {
    "from 0": lambda v: v,
    "negative": lambda v: 7 - 3 * v,
    "numpy": np.int64,
    "scattered": lambda v: v * 10**15,
    "both ends of int64": lambda v: 2**63 - 1 - v if v % 2 else v - 2**63,
    "beyond int64": lambda v: 2**70 + v,
    "strings": lambda v: f"v{v}",
    "tuples": lambda v: (v % 3, str(v)),
    "sets": lambda v: frozenset({v, -1}),
    "mixed": lambda v: (v, str(v - 1), (v, "a"), (str(v), 1), v + 0.5)[v % 5],
}


@pytest.mark.parametrize("labelling", LABELLINGS)
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_gives_the_simple_graph_in_any_edge_order(kind, labelling):
    rng, name = random.Random(0), LABELLINGS[labelling]
    edges = [(name(rng.randrange(20)), name(rng.randrange(20))) for _ in range(120)]
    network = kind(edges)
    before = copy.deepcopy(network)
    graph = ck.as_graph(network)
    assert content(graph) == expected(network)
    assert nx.utils.graphs_equal(network, before)
    assert graph.n_edges + graph.dropped_loops + graph.dropped_repeats == network.number_of_edges()
    rng.shuffle(edges)
    for other in (kind(edges), edges, iter(edges), pd.DataFrame(edges, dtype=object)):
        again = ck.as_graph(other)
        assert again.labels.tolist() == graph.labels.tolist()
        assert again.indices.tolist() == graph.indices.tolist()


def test_every_container_gives_the_same_graph():
    network = nx.gnp_random_graph(15, 0.4, seed=1)
    edges, matrix = np.array(network.edges), nx.to_numpy_array(network)
    frame = nx.to_pandas_edgelist(network)
    for source in (
        network.edges,
        network.edges(data=True),
        network.subgraph(network),
        nx.to_dict_of_lists(network),
        igraph.Graph.from_networkx(network),
        igraph.Graph(list(network.edges)),
        edges,
        edges.astype(float),
        edges.astype(np.uint8),
        edges.astype(object),
        edges.tolist(),
        list(edges),
        set(map(frozenset, network.edges)),
        matrix,
        matrix > 0,
        np.triu(matrix) * 2.5,
        matrix.tolist(),
        scipy.sparse.csr_matrix(matrix),
        scipy.sparse.dok_array(matrix),
        pd.DataFrame(matrix),
        nx.to_pandas_adjacency(network).iloc[::-1],
        nx.to_pandas_adjacency(network).reset_index(),
        frame,
        frame.set_axis(["person", "friend"], axis=1).rename_axis("line of the survey")[::-1],
        frame.astype("Int64"),
        frame.astype("category"),
        frame.assign(Weight=2)[["Weight", "target", "source"]],
        frame.set_axis(["user_a", "user_b"], axis=1).assign(note="x"),
    ):
        assert content(ck.as_graph(source)) == expected(network)


def test_the_display_says_what_was_dropped():
    graph = ck.as_graph([(0, 1), (1, 2), (0, 2), (1, 0), (1, 1)])
    assert (graph.n_vertices, graph.n_edges, graph.dropped_repeats, graph.dropped_loops) == (3, 3, 1, 1)
    assert "weighted edges; directions dropped" in repr(ck.as_graph(nx.DiGraph([(0, 1, {"weight": 2})])))
    assert repr(ck.as_graph(1 - np.eye(3))) == "<Graph: 3 vertices, 3 edges; read as an adjacency matrix>"


def test_vertices_without_edges_are_kept():
    assert ck.as_graph([(0, 1), (5, 5)]).labels.tolist() == [0, 1, 5]
    assert ck.as_graph(nx.empty_graph(4)).n_vertices == 4
    for nothing in ([], nx.Graph(), np.empty((0, 2)), np.empty((0, 0)), pd.DataFrame(columns=["a", "b"])):
        assert ck.as_graph(nothing).n_vertices == 0


def test_labels_stay_the_users_own():
    assert ck.as_graph([("NA", "null"), ("007", 7), ("7", 7)]).labels.tolist() == [
        7,
        "007",
        "7",
        "NA",
        "null",
    ]
    assert ck.as_graph(np.array([[2**63 + 1, 3]], np.uint64)).labels.tolist() == [3, 2**63 + 1]
    assert ck.as_graph([(2**62 + 1, 0.5)]).labels.tolist() == [0.5, 2**62 + 1]


def test_sparse_zeros_and_cancelling_entries_are_no_edges():
    matrix = scipy.sparse.coo_array(([1, 0, 2, -2], ([0, 1, 2, 2], [1, 2, 0, 0])), shape=(3, 3))
    assert content(ck.as_graph(matrix))[1] == {frozenset({0, 1})}
    assert matrix.nnz == 4


def test_two_by_two():
    assert content(ck.as_graph(np.array([[0, 1], [1, 2]])))[1] == {frozenset({0, 1}), frozenset({1, 2})}
    assert content(ck.as_graph(np.zeros((2, 2)))) == ({0, 1}, set())
    assert content(ck.as_graph([(0, 5), (5, 0)])) == ({0, 5}, {frozenset({0, 5})})


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("edges.csv", TypeError, "read_graph"),
        (3, TypeError, "Cannot make a graph"),
        (["ab", "bc"], TypeError, "pair of vertices"),
        ([nx.path_graph(2)] * 2, TypeError, "pair of vertices"),
        ([([1], [2])], TypeError, "hashable"),
        ({(1, 2): 0.5}, TypeError, "give each vertex its neighbours"),
        ([(1, 2), (3,)], ValueError, "two vertices"),
        ([(1, None)], ValueError, "missing"),
        (pd.DataFrame({"a": [1, 2, 3], "b": [2, None, 1]}), ValueError, "missing"),
        (pd.DataFrame({"a": ["x", "y", "z"], "b": ["y", None, "x"]}), ValueError, "missing"),
        (pd.DataFrame([["a", "b", "c"]], columns=["p", "q", "r"]), ValueError, "which two"),
        (np.array([[0, 1, 2], [1, 2, 0]]), ValueError, r"array\.T"),
        (np.array([[1, 2, 9], [2, 3, 8], [3, 1, 7]]), ValueError, r"array\[:, :2\]"),
        (np.array([[0.5, 1.2], [0.1, 3], [2, 7]]), ValueError, "not clearly edges"),
        (pd.DataFrame({"x": [0.5, 1.2, 4], "y": [0.1, 3, 5]}), ValueError, "fractions"),
        ([(1, 2, 0.5), (2, 3, float("nan"))], ValueError, "edge or no edge"),
        (np.array([[0, 5], [5, 0]]), ValueError, "could be two edges"),
        (scipy.sparse.csr_array((3, 2)), ValueError, "square"),
        (scipy.sparse.coo_array((10**12, 10**12)), TooLargeError, "vertices"),
        (igraph.Graph([(0, 1)], vertex_attrs={"name": ["a", "a"]}), ValueError, "named 'a'"),
    ],
)
def test_refusals(source, error, words):
    with pytest.raises(error, match=words):
        ck.as_graph(source)


@pytest.mark.parametrize("rows", [50, 70_000])
@pytest.mark.parametrize("kind", ["close", "scattered", "text"])
def test_number_labels_agrees_with_numpy(kind, rows):
    rng = np.random.default_rng(rows)
    ends = rng.integers(-rows // 2, rows, (2, rows)) * (1 if kind == "close" else 10**13)
    columns = list(ends)
    if kind == "text":  # of every length about a word's edge, with long common beginnings
        ends = np.array([["é" * (v % 13) + str(v // 10**13) * (v % 7) for v in end] for end in ends.tolist()])
        columns = [pd.Series(["cut", *end], dtype="string[pyarrow]").iloc[1:] for end in ends]
    labels, sources, targets = number_labels(*columns)
    assert labels.tolist() == np.unique(ends).tolist()
    assert [labels[sources].tolist(), labels[targets].tolist()] == ends.tolist()


@pytest.mark.parametrize("labelling", ["from 0", "negative", "scattered", "strings", "mixed"])
@pytest.mark.parametrize("directed", [False, True])
def test_a_collection_holds_each_graph_as_it_would_be_alone(labelling, directed):
    networks = [nx.gnp_random_graph(n, 0.5, seed=n, directed=directed) for n in (5, 0, 1, 12, 3)]
    networks = [nx.relabel_nodes(network, LABELLINGS[labelling]) for network in networks]
    for graphs in (networks, [*networks[:-1], ck.as_graph(networks[-1])], pd.Series(networks).to_frame()):
        assert list(map(content, as_collection(graphs))) == list(map(expected, networks))
    assert len(as_collection([])) == 0
    assert [graph.n_vertices for graph in as_collection([nx.Graph()] * 2)] == [0, 0]


@pytest.mark.parametrize("graphs", [nx.path_graph(3), "COLLAB.zip", np.ones((3, 3)), 4])
def test_one_graph_is_not_a_collection(graphs):
    with pytest.raises(TypeError, match="Expected"):
        as_collection(graphs)


def test_a_plain_graph_needs_no_heavy_library():
    code = (
        "import sys, networkx as nx, cliquekit as ck; ck.as_graph(nx.karate_club_graph());"
        "print(*{'pandas', 'pyarrow', 'sklearn'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()
