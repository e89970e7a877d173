import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cliquekit as ck
from clique_oracles import BOW_TIE, as_sorted, cliques_of, dense_clique_graph, dense_modularity
from cliquekit.runtime.checks import TooLargeError

KARATE = nx.Graph(nx.karate_club_graph().edges)


@pytest.mark.parametrize("weighting", ["C", "D", "D~", "L", "P"])
@pytest.mark.parametrize("k", [2, 3, 4])
def test_each_weighting_equals_its_definition(k, weighting, monkeypatch):
    monkeypatch.setattr("cliquekit.overlap.explicit.ENTRIES_PER_BLOCK", 200)
    for seed in range(3):
        graph = nx.gnp_random_graph(13, 0.45, seed=seed)
        built = ck.clique_graph(graph, k, weighting)
        expected = dense_clique_graph(graph, k, weighting)
        assert built.incidence.names == cliques_of(graph, k)
        np.testing.assert_allclose(built.adjacency.toarray(), expected)
        assert built.adjacency.nnz == np.count_nonzero(expected)
        strengths = dict(built.to_networkx().degree(weight="weight"))
        np.testing.assert_allclose([strengths[name] for name in built.incidence.names], expected.sum(axis=1))


def test_order_two_is_the_line_graph():
    expected = nx.relabel_nodes(nx.line_graph(KARATE), lambda edge: tuple(sorted(edge)))
    assert as_sorted(ck.clique_graph(KARATE, 2, "L").to_networkx().edges) == as_sorted(expected.edges)


def test_incidence_and_projection():
    incidence = ck.clique_incidence(KARATE, 3)
    assert incidence.matrix.sum(axis=1).tolist() == [nx.triangles(KARATE, v) for v in range(34)]
    assert incidence.projection.sum(axis=1).tolist() == (2 * incidence.degrees).tolist()
    common = {(u, v): len(set(KARATE[u]) & set(KARATE[v])) for u, v in cliques_of(KARATE, 2)}
    weights = nx.get_edge_attributes(incidence.projection_to_networkx(), "weight")
    assert weights == {edge: count for edge, count in common.items() if count}
    bipartite = incidence.to_networkx()
    assert (len(bipartite), bipartite.size(), set(bipartite[0, 1, 2])) == (34 + 45, 135, {0, 1, 2})


def test_a_label_that_is_also_a_cliques_name_is_refused():
    with pytest.raises(ValueError, match="Relabel"):
        ck.clique_incidence(nx.Graph([(1, 2), (2, (1, 2))]), 2).to_networkx()


def test_the_two_step_walk_is_the_walk_on_d_tilde():
    to_clique, to_vertex = ck.clique_incidence(KARATE, 3).walk()
    matrix = dense_clique_graph(KARATE, 3, "D~")
    np.testing.assert_allclose((to_vertex @ to_clique).toarray(), matrix / matrix.sum(axis=1, keepdims=True))


def test_pagerank_equals_that_of_networkx():
    incidence = ck.clique_incidence(KARATE, 3)
    vertices, cliques = incidence.pagerank(0.7)
    on_cliques = nx.from_numpy_array(dense_clique_graph(KARATE, 3, "D~"), nodelist=incidence.names)
    assert cliques.to_dict() == pytest.approx(nx.pagerank(on_cliques, 0.7, tol=1e-13))
    on_vertices = nx.from_scipy_sparse_array(incidence.matrix @ incidence.matrix.T)
    on_vertices.remove_nodes_from([9, 11])
    assert vertices.to_dict() == pytest.approx(nx.pagerank(on_vertices, 0.7, tol=1e-13) | {9: 0, 11: 0})
    with pytest.raises(ValueError, match="damping"):
        incidence.pagerank(1)


def test_two_triangles_on_one_vertex():
    built = ck.clique_graph(BOW_TIE, 3, "D~")
    assert built.adjacency.toarray().tolist() == [[2.5, 0.5], [0.5, 2.5]]
    by_networkx = nx.community.modularity(built.to_networkx(), [{(0, 1, 2)}, {(2, 3, 4)}])
    ours = ck.communities(BOW_TIE, 3, "D~", 1).modularity
    assert [built.cover([0, 1]).modularity, built.louvain().modularity, by_networkx, ours] == pytest.approx(
        [1 / 3] * 4
    )


def test_a_partition_may_come_in_any_usual_form():
    import igraph

    built = ck.clique_graph(KARATE, 3, "D")
    expected = ck.communities(KARATE, resolution=0.5)
    community, names = expected.partition, built.incidence.names
    forms = [
        community,
        [f"group {c}" for c in community],
        dict(zip(names, community, strict=True)),
        pd.Series(community * 10)[::-1],
        [{name for name, c in zip(names, community, strict=True) if c == wanted} for wanted in (2, 0, 1)],
        igraph.VertexClustering(igraph.Graph(45), community.tolist()),
    ]
    for partition in forms:
        cover = built.cover(partition, resolution=0.5)
        assert cover.sets() == expected.sets()
        assert cover.modularity == pytest.approx(dense_modularity(built.adjacency.toarray(), community, 0.5))
    assert built.incidence.cover(community).sets() == expected.sets()


@pytest.mark.parametrize(
    "partition", [[0], [0, 1, 2], [{0}, {0}], [{0, 1}, {1}], {(0, 1, 2): 0, (7, 8, 9): 1}]
)
def test_what_is_no_partition_is_refused(partition):
    with pytest.raises(ValueError, match="each of the 2 cliques once"):
        ck.clique_graph(BOW_TIE).cover(partition)


def test_python_louvain_honours_the_resolution():
    built = ck.clique_graph(KARATE, 3, "D")
    assert {round(built.louvain(0.5, seed=seed).modularity, 4) for seed in range(4)} == {0.7074}


def test_vertex_communities_report_their_modularity():
    cover = ck.vertex_communities(KARATE, 0.5)
    assert cover.modularity == pytest.approx(nx.community.modularity(KARATE, cover.sets(), resolution=0.5))
    assert len(cover) == 2
    assert as_sorted(ck.vertex_communities(nx.empty_graph(2)).sets()) == [[0], [1]]


@pytest.mark.parametrize("graph", [nx.Graph(), nx.empty_graph(3), nx.path_graph(4)])
@pytest.mark.parametrize("weighting", ["C", "D", "D~", "L", "P"])
def test_no_cliques(graph, weighting):
    built = ck.clique_graph(graph, 3, weighting)
    assert built.adjacency.shape == (0, 0)
    assert (built.louvain().sets(), built.louvain().modularity) == ([], 0)
    assert built.incidence.pagerank()[0].tolist() == [0] * len(graph)


def test_too_large_is_refused_with_its_size_and_a_way_out():
    with pytest.raises(TooLargeError, match=r"161,700 cliques.*GB.*communities\(\)"):
        ck.clique_graph(nx.complete_graph(100), 3)
    with pytest.raises(TooLargeError, match=r"161,884,603,662,657,876 cliques of order 20.*percolation"):
        ck.communities(nx.complete_graph(70), 20, resolution=1)


def test_real_graphs_that_are_too_large(real):
    with pytest.raises(TooLargeError, match="cliques of order 20"):
        ck.communities(ck.read_graph(real("ca-HepPh.txt.gz")), 20, resolution=1)
    with pytest.raises(TooLargeError, match="1,612,010 cliques"):
        ck.clique_graph(ck.read_graph(real("facebook_combined.txt.gz")), 3)
