import _thread
import threading
from collections import Counter
from itertools import combinations

import networkx as nx
import numba
import numpy as np
import pytest

import cliquekit as ck
from clique_oracles import as_sorted, assert_shares, dense_clique_graph, dense_modularity
from cliquekit.overlap import louvain, tally

KARATE = nx.karate_club_graph()


@pytest.mark.parametrize("weighting", ["C", "D", "D~"])
@pytest.mark.parametrize("k", [2, 3, 4])
def test_modularity_is_exact_and_communities_are_connected(k, weighting):
    for seed in range(4):
        graph = nx.disjoint_union(nx.gnp_random_graph(16, 0.45, seed=seed), nx.complete_graph(k))
        matrix = dense_clique_graph(graph, k, weighting)
        joined = nx.from_numpy_array(matrix)
        for resolution in (0.3, 1, 2.5, 40):
            cover = ck.communities(graph, k, weighting, resolution, seed, restarts=1)
            assert cover.modularity == pytest.approx(dense_modularity(matrix, cover.partition, resolution))
            for c in range(len(cover)):
                assert nx.is_connected(joined.subgraph(np.flatnonzero(cover.partition == c)))
            assert_shares(cover, graph)


@pytest.mark.parametrize("weighting", ["C", "D", "D~"])
def test_as_good_as_python_louvain(weighting):
    for seed, resolution in enumerate([0.5, 1, 1, 2, 5]):
        graph = nx.powerlaw_cluster_graph(40, 3, 0.7, seed=seed)
        rival = ck.clique_graph(graph, 3, weighting).louvain(resolution, restarts=2)
        assert ck.communities(graph, 3, weighting, resolution).modularity > rival.modularity - 0.002


@pytest.mark.parametrize("seed", range(10))
def test_karate_gives_the_papers_shares_on_any_seed(seed):
    cover = ck.communities(KARATE, 3, "D", 0.5, seed)
    expected = [[0, 14 / 18, 4 / 18], [1 / 11, 10 / 11, 0], [4 / 5, 1 / 5, 0]]
    np.testing.assert_allclose(cover.membership.loc[[0, 2, 8]], expected)
    assert (cover.overlapping, cover.uncovered, round(cover.modularity, 4)) == ([0, 2, 8], [9, 11], 0.7074)
    cover = ck.communities(KARATE, 3, "C", 0.5, seed)
    assert (len(cover), round(cover.modularity, 4)) == (2, 0.7102)


@pytest.mark.parametrize(
    ("k", "weighting", "count", "quality"),
    [
        *[(3, "C", 11, 0.8539), (4, "C", 12, 0.8153), (5, "C", 13, 0.6780)],
        *[(3, "D", 11, 0.8542), (4, "D", 12, 0.8838), (5, "D", 13, 0.8213)],
    ],
)
def test_football_on_any_seed(k, weighting, count, quality):
    for seed in range(3):
        cover = ck.communities(ck.datasets.football()[0], k, weighting, 1, seed)
        assert (len(cover), round(cover.modularity, 4)) == (count, quality)


@pytest.mark.parametrize(("side", "triangles"), [(6, 216), (10, 1000)])
def test_the_grid_gives_its_rows_and_columns(side, triangles):
    for seed in range(2):
        graph, truth = ck.grid_benchmark(side, triangles, seed=seed)
        for weighting in "CD":
            assert as_sorted(ck.communities(graph, 3, weighting, 3).sets()) == as_sorted(truth)


def test_the_grid_generator():
    graph, truth = ck.grid_benchmark(5, 50)
    clean = set(graph.to_networkx().edges)
    assert all(any({u, v} <= line for line in truth) for u, v in clean)
    for line in truth:
        assert min(nx.triangles(graph.to_networkx().subgraph(line)).values()) > 0
    noisy = set(ck.grid_benchmark(5, 50, noise=200)[0].to_networkx().edges)
    assert noisy - clean == {
        (u, v) for u, v in combinations(range(25), 2) if u // 5 != v // 5 and u % 5 != v % 5
    }
    assert clean <= noisy
    with pytest.raises(ValueError, match="noise must be at most 200"):
        ck.grid_benchmark(5, noise=201)


def test_one_result_for_any_edge_order_and_any_number_of_workers():
    edges = np.array(nx.gnp_random_graph(40, 0.25, seed=1).edges)
    random = np.random.default_rng(0)
    covers = [
        ck.communities(random.permutation(edges), resolution=1, seed=5, n_jobs=1 + run % 3)
        for run in range(6)
    ]
    assert len({(cover.modularity, cover.partition.tobytes()) for cover in covers}) == 1


@pytest.mark.parametrize("weighting", ["C", "D", "D~"])
def test_every_optimiser_returns_on_a_graph_full_of_ties(weighting):
    edges = [(0, 1), (0, 2), (0, 5), (0, 6), (1, 2), (1, 4), (2, 3), (2, 5), (2, 6), (3, 4)]
    for k in (2, 3):
        rival = ck.clique_graph(edges, k, weighting).louvain(seed=123)
        assert ck.communities(edges, k, weighting, 1, 123).modularity >= rival.modularity - 1e-12
    assert ck.vertex_communities(edges, seed=123).modularity > 0


def test_cliques_that_share_nothing_are_communities_of_their_own():
    for weighting, quality in [("C", 0), ("D", 0), ("D~", 2 / 3)]:
        cover = ck.communities(nx.caveman_graph(3, 3), 3, weighting, 1)
        assert (len(cover), cover.modularity) == (3, pytest.approx(quality))


def test_a_hub_is_shared_among_hundreds_of_communities():
    cover = ck.communities(nx.windmill_graph(300, 5), resolution=5, restarts=1)
    assert (len(cover), cover.overlapping) == (300, [0])


def test_the_tally_agrees_with_a_counter_at_a_hub():
    @numba.njit
    def replay(counts, steps):
        for community, cliques in steps:
            tally.add(counts, 1, community, cliques)

    random, expected, steps = np.random.default_rng(0), Counter(), []
    for community in random.integers(400, size=20_000).tolist():
        steps.append(
            (community, -expected[community] if expected[community] and random.random() < 0.5 else 2)
        )
        expected[community] += steps[-1][1]
    counts = tally.new_tally(np.array([3, 400]))
    replay(counts, np.array(steps))
    assert sorted(counts.slots[3 : counts.end[1]].tolist()) == sorted(map(list, (+expected).items()))


def test_the_scan_finds_the_plateau():
    graph, conference = ck.datasets.football()
    scan = ck.resolution_scan(graph, 4, restarts=2)
    assert scan.table["communities"].is_monotonic_increasing
    assert scan.plateaus["steps"].sum() == 21
    assert ck.cover_scores(scan.covers[scan.resolution], conference)["f1"] > 0.9
    assert scan.covers[1].sets() == ck.communities(graph, 4, resolution=1, restarts=2).sets()


def test_the_scan_passes_over_trivial_plateaus():
    scan = ck.resolution_scan(KARATE, resolutions=[0.5, 0.001, 0.002, 0.004, 500, 1000, 2000])
    assert scan.resolution == 0.5
    assert scan.plateaus["trivial"].tolist() == [False, True, True]
    assert ck.resolution_scan(nx.path_graph(3), resolutions=[1, 2]).table["communities"].tolist() == [0, 0]


@pytest.mark.parametrize(
    "bad",
    [
        {"k": 1},
        {"k": 2.5},
        {"weighting": "d"},
        {"weighting": "P"},
        {"resolution": -1},
        {"seed": -1},
        {"restarts": 0},
    ],
)
def test_a_bad_argument_names_itself(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} "):
        ck.communities(KARATE, **bad)


@pytest.mark.parametrize("bad", [[], 1.0, [1, 0]])
def test_bad_resolutions(bad):
    with pytest.raises(ValueError, match="resolutions must"):
        ck.resolution_scan(KARATE, resolutions=bad)


def test_an_interrupt_ends_the_search_and_the_next_call_works():
    before = ck.communities(KARATE).modularity
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ck.communities(KARATE, resolution=1, restarts=10**7)
    assert ck.communities(KARATE).modularity == before


def test_ca_hepth_reaches_the_quality_of_igraph_on_the_built_graph(real):
    assert ck.communities(ck.read_graph(real("ca-HepTh.txt.gz")), resolution=1).modularity > 0.8582


def test_a_search_whose_bundles_burst_ends_early_and_loses_little(monkeypatch):
    graph = nx.gnp_random_graph(90, 0.7, seed=0)
    rounds, bundles = [], louvain._bundles
    monkeypatch.setattr(louvain, "_bundles", lambda *given: rounds.append(1) or bundles(*given))
    cover = ck.communities(graph, resolution=256, restarts=1)
    assert len(rounds) == 1 and 2 * len(cover) > len(cover.partition)
    monkeypatch.setattr(louvain, "SMALL_WORK", 10**9)
    settled = ck.communities(graph, resolution=256, restarts=1)
    assert len(rounds) > 2 and cover.modularity > settled.modularity - 0.001
