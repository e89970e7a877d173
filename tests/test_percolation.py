import _thread
import threading
from itertools import combinations
from math import comb

import networkx as nx
import numpy as np
import pytest

import cliquekit as ck
from clique_oracles import as_sorted, assert_shares, cliques_of
from cliquekit.runtime.checks import TooLargeError


def overlapping_cliques(seed, n, count, largest):
    random, graph = np.random.default_rng(seed), nx.empty_graph(n)
    for _ in range(count):
        graph.add_edges_from(
            combinations(random.choice(n, random.integers(2, largest), replace=False).tolist(), 2)
        )
    return graph


def by_faces(graph, k):
    """The groups of k-cliques, from the definition."""
    links = nx.Graph(
        (clique, face) for clique in cliques_of(graph, k) for face in combinations(clique, k - 1)
    )
    return as_sorted([each for each in part if len(each) == k] for part in nx.connected_components(links))


@pytest.mark.parametrize("k", [2, 3, 4, 5, 6])
def test_cliques_sets_and_shares_equal_the_definition(k):
    for seed in range(12):
        dense = nx.gnp_random_graph(24, 0.1 * k - 0.05 + seed / 100, seed=seed)
        for graph in (dense, overlapping_cliques(seed, 30, 12, 9)):
            cover, cliques = ck.percolation(graph, k), cliques_of(graph, k)
            groups = [[cliques[a] for a in np.flatnonzero(cover.partition == c)] for c in range(len(cover))]
            assert as_sorted(groups) == by_faces(graph, k)
            assert as_sorted(cover.sets()) == as_sorted(nx.community.k_clique_communities(graph, k))
            assert_shares(cover, graph)


@pytest.mark.parametrize("k", [3, 4, 5])
def test_neighbourhoods_wider_than_a_word(k):
    graph = nx.complete_bipartite_graph(70, 70)
    graph.add_edges_from(nx.gnm_random_graph(140, 60, seed=k).edges)
    graph.remove_edges_from(nx.gnm_random_graph(140, 60, seed=0).edges)
    cover = ck.percolation(graph, k)
    assert as_sorted(cover.sets()) == as_sorted(set().union(*group) for group in by_faces(graph, k))
    assert_shares(cover, graph)


def test_karate_and_football():
    sets = ck.percolation(nx.karate_club_graph(), 3).sets()
    assert (len(sets[0]), sets[1:]) == (25, [{0, 4, 5, 6, 10, 16}, {24, 25, 31}])
    assert [len(ck.percolation(ck.datasets.football()[0], k)) for k in (3, 4, 5)] == [4, 13, 15]


@pytest.mark.parametrize("k", [3, 9])
def test_fourteen_million_maximal_cliques(k):
    assert ck.percolation(nx.complete_multipartite_graph(*[3] * 15), k).sets() == [set(range(45))]


def test_shares_of_cliques_too_many_to_list():
    graph = nx.compose(nx.complete_graph(70), nx.complete_graph(range(60, 110)))
    cover = ck.percolation(graph, 20)
    assert cover.sets() == [set(range(70)), set(range(60, 110))]
    assert cover.membership.loc[65, 1] == pytest.approx(comb(49, 19) / (comb(49, 19) + comb(69, 19)))
    assert cover.edge_membership.loc[(61, 65), 1] == pytest.approx(
        comb(48, 18) / (comb(48, 18) + comb(68, 18))
    )
    with pytest.raises(TooLargeError):
        cover.partition  # noqa: B018
    assert len(ck.percolation(graph, 11)) == 1


def test_a_search_that_outgrows_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setenv("CLIQUEKIT_MEMORY_GB", "0.0001")
    with pytest.raises(TooLargeError, match="lower order"):
        ck.percolation(nx.gnp_random_graph(60, 0.5, seed=0), 6)


def test_an_order_above_the_largest_clique():
    assert ck.percolation(nx.complete_graph(4), 10**12).uncovered == [0, 1, 2, 3]
    with pytest.raises(ValueError, match=r"^k must"):
        ck.percolation(nx.complete_graph(4), 1)


def test_an_interrupt_ends_a_hopeless_search_and_the_next_call_works():
    hopeless = ck.as_graph(nx.complete_multipartite_graph(*[3] * 40))
    ck.percolation(hopeless, 3)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ck.percolation(hopeless, 30)
    assert len(ck.percolation(hopeless, 3)) == 1


@pytest.mark.parametrize(("name", "count"), [("ca-HepPh", 758), ("ca-AstroPh", 1877)])
def test_real_graphs_at_order_five(real, name, count):
    assert len(ck.percolation(ck.read_graph(real(f"{name}.txt.gz")), 5)) == count
