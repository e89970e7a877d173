from collections import Counter

import networkx as nx
import numpy as np
import pytest

import cliquekit as ck


def test_rewiring_keeps_degrees_and_loses_triangles():
    graph = ck.as_graph(nx.powerlaw_cluster_graph(2000, 4, 0.9, seed=0))
    shuffled = ck.rewired(graph, seed=1)
    assert (shuffled.degrees == graph.degrees).all()
    assert ck.clique_counts(shuffled, 3)[3] < ck.clique_counts(graph, 3)[3] / 3
    assert (ck.rewired(graph, seed=1).indices == shuffled.indices).all()
    assert ck.rewired(nx.empty_graph(3)).n_vertices == 3


def test_rewiring_is_uniform():
    # Of the 70 labelled 2-regular graphs on six vertices, 10 are two triangles and 60 are hexagons.
    hexagon = ck.as_graph(nx.cycle_graph(6))
    triangles = Counter(ck.clique_counts(ck.rewired(hexagon, seed=seed), 3)[3] for seed in range(1400))
    assert triangles[2] == pytest.approx(200, abs=50)


@pytest.mark.parametrize("graph", [nx.complete_bipartite_graph(2, 3000), nx.gnp_random_graph(40, 0.9, 0)])
def test_hubs_and_dense_graphs_stay_simple(graph):
    assert (ck.rewired(graph).degrees == ck.as_graph(graph).degrees).all()


def test_no_seed_gives_a_new_graph_each_time():
    first, second = (ck.rewired(nx.cycle_graph(99), seed=None).indices for _ in range(2))
    assert (first != second).any()


def test_significance_matches_a_null_that_can_be_worked_out():
    # A seventh of the graphs with these degrees have two triangles, and the rest have none.
    row = ck.clique_significance(nx.caveman_graph(2, 3), samples=999).loc[3]
    sd = 2 * (1 / 7 * 6 / 7) ** 0.5
    assert row.tolist() == pytest.approx([2, 2 / 7, sd, (2 - 2 / 7) / sd, 1 / 7], rel=0.2)


def test_random_graphs_are_seldom_significant_and_clustered_ones_are():
    chances = [
        ck.clique_significance(nx.gnm_random_graph(60, 240, seed), 3, samples=19, seed=seed)
        for seed in range(40)
    ]
    assert sum(table.loc[3, "p"] <= 0.05 for table in chances) <= 6
    table = ck.clique_significance(nx.relaxed_caveman_graph(12, 6, 0.1, seed=0), 7, n_jobs=2)
    assert table["p"].tolist() == [0.01] * 4 + [1]
    assert table.loc[6:, "z"].tolist() == [np.inf, 0]
    assert table.equals(ck.clique_significance(nx.relaxed_caveman_graph(12, 6, 0.1, seed=0), 7, n_jobs=1))


def test_a_graph_that_cannot_be_rewired_is_not_significant():
    table = ck.clique_significance(nx.complete_graph(70), samples=2)
    assert table.loc[35, "count"] == 112186277816662845432
    assert (table[["sd", "z", "p"]] == [0, 0, 1]).all(axis=None)
    assert ck.clique_significance(nx.path_graph(2))["count"].to_dict() == {3: 0}
