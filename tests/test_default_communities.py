"""`communities` with no resolution, its second stage, weights, and what a cover tells of itself."""

from itertools import combinations
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest

import cliquekit as ck
from cliquekit.overlap import likelihood, refinement
from cliquekit.runtime.workers import new_control

PLANTED = Path(__file__).parents[1] / "data" / "planted"
NOVEL = nx.les_miserables_graph()


def nmi(cover, truth):
    return ck.cover_scores(cover, truth)["nmi"]


@pytest.mark.parametrize(("name", "least"), [("b", 0.98), ("c", 0.94), ("d", 0.98), ("f", 0.92)])
def test_planted_overlapping_groups(name, least):
    graph, truth = (
        ck.read_graph(PLANTED / f"lfr-{name}.edges.gz"),
        ck.read_groups(PLANTED / f"lfr-{name}.groups.gz"),
    )
    assert nmi(ck.communities(graph), truth) > least


def test_the_grid_the_conferences_and_a_long_ring_of_small_cliques():
    for seed in range(5):
        graph, truth = ck.grid_benchmark(seed=seed)
        assert nmi(ck.communities(graph), truth) == pytest.approx(1)
    graph, conference = ck.datasets.football()
    free = set(conference.index[conference == "Independent"])
    assert nmi([members - free for members in ck.communities(graph)], conference.drop(free)) > 0.97
    assert ck.communities(nx.ring_of_cliques(200, 4)).sets() == [
        set(range(v, v + 4)) for v in range(0, 800, 4)
    ]


def test_groups_with_few_triangles_or_none():
    sparse = nx.planted_partition_graph(4, 400, 8 / 400, 1 / 1200, seed=3)
    assert nmi(ck.communities(sparse), sparse.graph["partition"]) > 0.9
    blocks = nx.planted_partition_graph(10, 40, 0.4, 0.004, seed=3)
    two_mode = [(u, v) for u, v in blocks.edges if (u + v) % 2]
    assert nmi(ck.communities(two_mode), blocks.graph["partition"]) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_a_random_graph_has_no_structure(seed):
    hubs = ck.rewired(nx.powerlaw_cluster_graph(400, 8, 0.5, seed), seed=seed)
    for graph in (
        nx.gnm_random_graph(300, 900, seed),
        nx.gnm_random_graph(150, 2000, seed),
        hubs,
        nx.empty_graph(3),
    ):
        cover = ck.communities(graph)
        assert (list(cover), len(cover.uncovered)) == ([], len(graph)) and "no structure" in repr(cover)


@pytest.mark.parametrize("seed", range(3))
def test_a_random_background_gets_no_communities(seed):
    planted = [set(range(first, first + 12)) for first in (100, 200, 300)]
    for graph in (nx.gnm_random_graph(500, 2000, seed), nx.barabasi_albert_graph(500, 3, seed)):
        graph.add_edges_from(pair for group in planted for pair in combinations(group, 2))
        cover = ck.communities(graph)
        assert all(any(group <= found for found in cover) for group in planted)
        assert len(cover) == 3 and len(cover.uncovered) > 440


def test_one_clique_is_found_in_a_large_random_graph():
    graph = nx.compose(nx.gnm_random_graph(1000, 5000, 0), nx.complete_graph(12))
    (found,) = ck.communities(graph, restarts=1)
    assert set(range(12)) <= found and all(len(found & set(graph[v])) >= 2 for v in found)


def test_the_attributes_of_an_igraph_graph_come_through():
    club = nx.relabel_nodes(nx.karate_club_graph(), "m{}".format)
    found = ck.communities(igraph.Graph.from_networkx(club)).to_networkx()
    assert dict(found.nodes(data="club")) == dict(club.nodes(data="club"))


def test_the_result_depends_on_the_seed_alone():
    edges, random = np.array(nx.powerlaw_cluster_graph(300, 4, 0.9, seed=1).edges), np.random.default_rng(0)
    first, *others = (ck.communities(random.permutation(edges), n_jobs=jobs) for jobs in (1, 2, -2))
    assert len(first) > 3 and all(
        (first.membership_matrix != each.membership_matrix).nnz == 0 for each in others
    )
    assert len(ck.communities(edges, seed=None)) > 3


def test_the_evidence_is_that_of_the_formula():
    graph = ck.as_graph(NOVEL)
    shares = ck.communities(graph, resolution=2).membership_matrix
    model = refinement._first_model(graph.to_scipy(weighted=True), shares, alone=True)
    likelihood.move_vertices(model, np.arange(len(graph)), new_control())
    own = [set(row[1 : row[0] + 1]) for row in model.belongs]

    def density(c):
        members = [v for v in range(len(graph)) if c in own[v]]
        volume = sum(model.degrees[v] / len(own[v]) for v in members)
        return (1 - model.noise) * model.degrees.sum() / volume * len(members) / (len(members) - 1)

    odds = [
        model.noise + sum(map(density, own[u] & own[v])) / len(own[u]) / len(own[v])
        for u, v in zip(*graph.edge_numbers(), strict=True)
    ]
    found = likelihood.evidence(model, np.arange(len(graph)), np.ones(len(graph), bool))[0]
    assert found == pytest.approx(np.log(odds) @ graph.weights / graph.weights.mean())


@pytest.mark.parametrize("resolution", [None, 1])
def test_weights_are_used_only_when_asked(resolution):
    halves, graph = [set(range(8)), set(range(8, 16))], nx.complete_graph(16)
    nx.set_edge_attributes(graph, {(u, v): 20 if u // 8 == v // 8 else 1 for u, v in graph.edges}, "weight")
    weighted, plain = (ck.communities(graph, resolution=resolution, weighted=use) for use in (True, False))
    assert weighted.sets(0.5) == halves != plain.sets(0.5)
    assert "using the weights" in repr(weighted) and "ignoring the weights" in repr(plain)
    for unusable in ([(0, 1)], [(0, 1, -1)], nx.Graph([(0, 1, {"weight": np.inf})])):
        with pytest.raises(ValueError, match="weighted=True needs"):
            ck.communities(unusable, resolution=resolution, weighted=True)


def test_equal_weights_change_nothing():
    graph = [(u, v, 2.5) for u, v in NOVEL.edges]
    for resolution in (None, 1):
        assert (
            ck.communities(graph, resolution=resolution, weighted=True).sets()
            == ck.communities(graph, resolution=resolution).sets()
        )


def test_refining_drops_stray_shares_and_places_the_rest():
    graph, truth = ck.read_graph(PLANTED / "lfr-e.edges.gz"), ck.read_groups(PLANTED / "lfr-e.groups.gz")
    rough = ck.communities(graph, resolution=32)
    assert nmi(rough.refined(), truth) > max(nmi(rough, truth) + 0.2, 0.9)
    assert len(rough.refined()) <= len(rough)


@pytest.mark.parametrize(
    "find",
    [
        ck.communities,
        lambda g: ck.percolation(g, 4).refined(),
        lambda g: ck.vertex_communities(g).refined(),
        lambda g: ck.communities(g, resolution=1),
    ],
)
def test_every_member_of_a_cover(find, tmp_path):
    cover = find(NOVEL)
    assert list(cover) == cover.sets() == cover[:] and cover[-1] in cover
    assert set(np.round(cover.membership_matrix.sum(axis=1), 9)) <= {0, 1}
    assert set(np.round(cover.edge_membership_matrix.sum(axis=1), 9)) <= {0, 1}
    assert (
        set(cover.bridges().index)
        == set(cover.overlapping)
        == {v for v in NOVEL if sum(v in s for s in cover) > 1}
    )
    if cover.k > 1:
        built = ck.clique_graph(NOVEL, cover.k)
        assert cover.modularity == pytest.approx(built.cover(cover.partition).modularity)
    for members, row in zip(cover, cover.summary().itertuples(), strict=True):
        assert row.density == pytest.approx(nx.density(NOVEL.subgraph(members)))
        assert row.conductance == pytest.approx(nx.cut_size(NOVEL, members) / nx.volume(NOVEL, members))
        leader, share = row.members.split(")")[0].split(" (")
        assert (
            share
            == f"{cover.membership[row.Index].max():.0%}"
            == f"{cover.membership.loc[leader, row.Index]:.0%}"
        )
    nx.write_gexf(cover.to_networkx(), tmp_path / "novel.gexf")
    assert ck.read_graph(tmp_path / "novel.gexf").weights.tolist() == cover.graph.weights.tolist()


def test_small_components_stay_whole():
    graph = nx.disjoint_union_all(
        [nx.ring_of_cliques(8, 6), nx.path_graph(9), nx.path_graph(2), nx.empty_graph(1)]
    )
    cover = ck.communities(graph)
    assert (len(cover), cover[0], cover.uncovered) == (10, set(range(48, 57)), [59])
    assert all(one.isdisjoint(other) for one, other in combinations(cover, 2))
