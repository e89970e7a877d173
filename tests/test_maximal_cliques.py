from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest

import cliquekit as ck

GRAPHS = [
    *(nx.gnp_random_graph(n, p, seed=n) for n, p in [(1, 0), (12, 0.2), (30, 0.8), (70, 0.5), (300, 0.3)]),
    nx.powerlaw_cluster_graph(500, 6, 0.8, seed=0),
    nx.complete_multipartite_graph(*[3] * 6),
    nx.lollipop_graph(150, 10),
    nx.compose(nx.complete_graph(140), nx.gnp_random_graph(220, 0.1, seed=0)),
    nx.relabel_nodes(nx.les_miserables_graph(), str.upper),
    nx.Graph(),
]


def by_networkx(graph, containing=None):
    return sorted(tuple(sorted(clique)) for clique in nx.find_cliques(graph, containing))


@pytest.mark.parametrize("graph", GRAPHS)
def test_maximal_and_largest_cliques_are_those_of_networkx(graph):
    expected, found = by_networkx(graph), ck.maximal_cliques(graph, n_jobs=3)
    assert sorted(found) == expected
    assert list(found) == list(ck.maximal_cliques(graph, n_jobs=1))
    top = max(map(len, expected), default=0)
    assert list(ck.largest_cliques(graph)) == [clique for clique in expected if len(clique) == top]
    for order in 2, 4, top + 1:
        assert sorted(ck.maximal_cliques(graph, order)) == [each for each in expected if len(each) >= order]


def test_cliques_that_hold_some_vertices():
    graph = nx.karate_club_graph()
    assert sorted(ck.maximal_cliques(graph, containing=0)) == by_networkx(graph, [0])
    assert sorted(ck.maximal_cliques(graph, containing={0, 2})) == by_networkx(graph, [0, 2])
    assert len(ck.maximal_cliques(graph, containing=[0, 33])) == 0
    assert len(ck.maximal_cliques(nx.grid_2d_graph(3, 3), containing=(1, 1))) == 4
    with pytest.raises(ValueError, match="no vertex 99"):
        ck.maximal_cliques(graph, containing=99)


def test_the_result_is_a_sequence():
    found = ck.maximal_cliques(nx.karate_club_graph())
    assert found[-1] == list(found)[-1]
    assert list(found[2:5]) == list(found)[2:5]
    assert sorted(found[found.sizes == 5]) == [(0, 1, 2, 3, 7), (0, 1, 2, 3, 13)]
    assert repr(found).startswith("<36 cliques: (")


def test_too_many_are_refused_and_the_largest_are_still_found(monkeypatch):
    monkeypatch.setenv("CLIQUEKIT_MEMORY_GB", "0.05")
    graph = nx.disjoint_union(nx.complete_multipartite_graph(*[3] * 20), nx.complete_graph(21))
    with pytest.raises(ck.TooLargeError, match="largest_cliques"):
        ck.maximal_cliques(graph)
    assert list(ck.largest_cliques(graph)) == [tuple(range(60, 81))]


@pytest.mark.parametrize("name", ["ca-CondMat", "ca-HepPh", "email-Enron"])
def test_real_graphs_match_igraph(real, name):
    graph = ck.read_graph(real(f"{name}.txt.gz"))
    other = igraph.Graph(len(graph), np.column_stack(graph.edge_numbers()))
    expected = {tuple(graph.labels[sorted(clique)].tolist()) for clique in other.maximal_cliques()}
    found = ck.maximal_cliques(graph)
    assert (len(found), set(found)) == (len(expected), expected)


@pytest.mark.parametrize("order", [8, 9, 10, 16, 17, 18, 19])
@pytest.mark.parametrize("others", [0, 100_000])
def test_cliques_round_the_widths_of_the_vector_search(order, others):
    """Up to 16 neighbours are compared at once, 8 at a time. Far-flung vertices are sorted another way."""
    dense = nx.complete_multipartite_graph(2, 2, *[1] * (order - 3))
    dense = nx.relabel_nodes(dense, dict(enumerate(np.random.default_rng(order).permutation(99) + others)))
    path = np.arange(others).repeat(2)[1:-1].reshape(-1, 2)
    graph, maximal = np.vstack([dense.edges, path]), sorted(map(sorted, nx.find_cliques(dense)))
    assert sorted(map(list, ck.maximal_cliques(graph, at_least=3))) == maximal
    assert list(map(list, ck.largest_cliques(graph))) == maximal
    triangles = [each for each in combinations(sorted(dense), 3) if dense.subgraph(each).size() == 3]
    assert list(map(tuple, ck.list_cliques(graph, 3))) == triangles
