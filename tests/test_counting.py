import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import networkx as nx
import numpy as np
import pivoterpy
import pytest

import cliquekit as ck
from cliquekit.core.collection import as_collection
from cliquekit.counting.counts import collection_counts, edge_counts, vertex_counts
from cliquekit.runtime.checks import TooLargeError


def nonzero(frame):
    rows = frame.astype(object).to_dict("index")
    return {(row, k): count for row, counts in rows.items() for k, count in counts.items() if count}


def cliques_up_to(graph, k_max):
    for clique in nx.enumerate_all_cliques(graph):
        if len(clique) > k_max:
            return
        yield tuple(sorted(clique))


def check_against_enumeration(graph, k_max):
    cliques = list(cliques_up_to(graph, k_max or len(graph)))
    counts = ck.clique_counts(graph, k_max)
    assert +Counter(counts) == Counter(map(len, cliques))
    by_vertex = Counter((v, len(c)) for c in cliques for v in c)
    assert nonzero(ck.vertex_clique_counts(graph, k_max)) == by_vertex
    by_edge = Counter((edge, len(c)) for c in cliques for edge in combinations(c, 2))
    assert nonzero(ck.edge_clique_counts(graph, k_max)) == by_edge
    for k in counts:
        assert list(map(tuple, ck.list_cliques(graph, k).tolist())) == sorted(
            c for c in cliques if len(c) == k
        )


@pytest.mark.parametrize("seed", range(30))
def test_random_graphs_match_enumeration(seed):
    rng = random.Random(seed)
    n, p = rng.choice([(12, 0.9), (15, 0.75), (30, 0.5), (70, 0.25), (150, 0.1)])
    check_against_enumeration(nx.gnp_random_graph(n, p, seed), rng.choice([None, None, 2, 3, 4, 5]))


@pytest.mark.parametrize("k_max", [3, 4, None])
def test_roots_wider_than_a_word_match_enumeration(k_max):
    graph = nx.complete_bipartite_graph(70, 75)
    graph.add_edges_from(nx.gnm_random_graph(145, 30, seed=1).edges)
    check_against_enumeration(graph, k_max)


def complement_polynomial(missing):
    """The clique polynomial of a graph, from the independent sets of its sparse complement."""
    total = np.ones(1, object)
    for component in nx.connected_components(missing):
        sizes = Counter(map(len, nx.enumerate_all_cliques(nx.complement(missing.subgraph(component)))))
        total = np.convolve(total, np.array([1, *(sizes[k] for k in sorted(sizes))], object))
    return total.tolist()


@pytest.mark.parametrize(("n", "k_max"), [(60, None), (100, None), (150, None), (150, 30)])
def test_nearly_complete_graphs_match_their_complements(n, k_max):
    missing = nx.gnm_random_graph(n, n // 3, seed=n)
    graph = nx.complement(missing)

    def holding(*vertices):
        rest = missing.subgraph(set.intersection(*(set(graph[v]) for v in vertices)))
        return complement_polynomial(rest)[: k_max and k_max + 1 - len(vertices)]

    assert list(ck.clique_counts(graph, k_max).values()) == complement_polynomial(missing)[1:][:k_max]
    by_vertex = ck.vertex_clique_counts(graph, k_max)
    for v in range(0, n, 7):
        assert [count for count in by_vertex.loc[v] if count] == holding(v)
    by_edge = ck.edge_clique_counts(graph, k_max)
    for edge in random.Random(0).sample(list(by_edge.index), 10):
        assert [count for count in by_edge.loc[edge] if count] == holding(*edge)


@pytest.mark.parametrize(("n", "p", "k_max"), [(170, 0.5, None), (110, 0.75, 6), (400, 0.1, None)])
def test_counts_match_pivoterpy(n, p, k_max):
    graph = nx.gnp_random_graph(n, p, seed=3)
    peer = pivoterpy.pivoter(pivoterpy.from_networkx(graph), resolution="vertex", max_k=k_max)
    assert list(ck.clique_counts(graph, k_max).values()) == peer.global_counts[1:]
    expected = {
        (v, k): c for v, counts in peer.vertex_counts.items() for k, c in enumerate(counts) if k and c
    }
    assert nonzero(ck.vertex_clique_counts(graph, k_max)) == expected


def test_a_set_too_tangled_for_one_circuit_is_split():
    from cliquekit.counting.kernels.circuit import MAX_NODES

    missing = nx.random_regular_graph(7, 64, seed=0)
    graph = nx.complement(missing)
    counts = ck.clique_counts(graph)
    assert sum(counts.values()) > 1000 * MAX_NODES
    # Cliques without vertex 0, and those with it, are counted through different circuits.
    without, within = (
        ck.clique_counts(graph.subgraph(range(1, 64))),
        ck.clique_counts(graph.subgraph(graph[0])),
    )
    with_zero = [1, *within.values()]
    assert Counter(without) + Counter(dict(enumerate(with_zero, 1))) == counts
    assert [count for count in ck.vertex_clique_counts(graph).loc[0] if count] == with_zero
    peer = pivoterpy.pivoter(pivoterpy.from_networkx(graph), max_k=5)
    assert list(counts.values())[:5] == peer.global_counts[1:]


@pytest.mark.parametrize("n", [1, 2, 63, 64, 65, 70, 129])
def test_complete_graphs(n):
    graph = nx.complete_graph(n)
    assert ck.clique_counts(graph) == {k: comb(n, k) for k in range(1, n + 1)}
    rows = ck.vertex_clique_counts(graph).to_numpy(object)
    assert (rows == np.array([comb(n - 1, k) for k in range(n)], object)).all()
    rows = ck.edge_clique_counts(graph).to_numpy(object)
    assert rows.shape == (comb(n, 2), n - 1)
    assert (rows == np.array([comb(n - 2, k) for k in range(n - 1)], object)).all()


def test_columns_are_int64_while_their_total_fits():
    table = ck.vertex_clique_counts(nx.complete_graph(70))
    assert ck.clique_counts(nx.complete_graph(70))[35] == 112186277816662845432
    totals = {k: k * comb(70, k) for k in table}
    narrow = sum(totals.pop(k) for k in table.select_dtypes(np.int64))
    assert narrow < 2**63 < narrow + min(totals.values())
    assert type(table.loc[0, 35]) is int


def test_coefficients_survive_counts_beyond_the_range_of_floats():
    graph = ck.as_graph(np.transpose(np.triu_indices(1040, 1)))
    assert ck.clustering(graph).tolist() == [1] * 1039
    np.testing.assert_allclose(ck.vertex_clustering(graph), 1, rtol=1e-14)


@pytest.mark.parametrize(("parts", "size"), [(15, 3), (50, 3), (100, 2)])
def test_complete_multipartite_graphs(parts, size):
    graph = nx.complete_multipartite_graph(*[size] * parts)
    assert ck.clique_counts(graph) == {k: comb(parts, k) * size**k for k in range(1, parts + 1)}
    rows = ck.vertex_clique_counts(graph).to_numpy(object)
    assert (rows == np.array([comb(parts - 1, k) * size**k for k in range(parts)], object)).all()


def test_a_graph_stays_immutable_through_pickling():
    graph = pickle.loads(pickle.dumps(ck.as_graph([(0, 1), (1, 1)])))
    assert (graph.n_edges, graph.dropped_loops, graph.indices.flags.writeable) == (1, 1, False)


def test_karate():
    assert ck.clique_counts(nx.karate_club_graph()) == {1: 34, 2: 78, 3: 45, 4: 11, 5: 2}


def test_orders_past_the_largest_clique_are_zero():
    graph = nx.complete_graph(4)
    assert list(ck.clique_counts(graph, 10).values()) == [4, 6, 4, 1, 0, 0, 0, 0, 0, 0]
    assert ck.vertex_clique_counts(graph, 10).to_numpy().tolist() == [[1, 3, 3, 1, 0, 0, 0, 0, 0, 0]] * 4
    assert ck.clustering(graph, 6).to_dict() == {2: 1, 3: 1, 4: 1, 5: 0, 6: 0}
    assert ck.list_cliques(graph, 5).shape == (0, 5)


def test_loops_and_repeats_do_not_count():
    assert ck.clique_counts([(0, 1), (1, 2), (0, 2), (1, 0), (1, 1)]) == {1: 3, 2: 3, 3: 1}


def test_every_vertex_has_a_row_under_its_own_label():
    edges = [("NA", 7), (7, "007"), ("007", "NA"), (7, (1, 2)), ("alone", "alone")]
    counts = ck.vertex_clique_counts(edges)
    assert counts[3].to_dict() == {"NA": 1, 7: 1, "007": 1, (1, 2): 0, "alone": 0}
    assert ck.vertex_clustering(edges).index.equals(counts.index)
    assert set(ck.list_cliques(edges, 3)[0]) == {"NA", 7, "007"}
    assert {frozenset(edge) for edge in ck.edge_clique_counts(edges).index} == set(map(frozenset, edges[:4]))


@pytest.mark.parametrize("graph", [nx.empty_graph(0), nx.empty_graph(3), nx.path_graph(3)])
def test_graphs_without_triangles(graph):
    n, m = len(graph), graph.number_of_edges()
    assert ck.clique_counts(graph, 3) == {1: n, 2: m, 3: 0}
    assert ck.clique_counts(graph)[1] == n
    assert ck.vertex_clique_counts(graph, 3)[3].tolist() == [0] * n
    assert ck.edge_clique_counts(graph, 3)[3].tolist() == [0] * m
    assert ck.vertex_clustering(graph)[3].tolist() == [0] * n
    assert ck.clustering(graph)[3] == 0
    assert ck.list_cliques(graph, 3).shape == (0, 3)


def test_the_hub_of_a_large_star():
    edges = [(0, leaf) for leaf in range(1, 70_001)] + [(1, 2)]
    assert ck.vertex_clustering(edges).loc[0, 3] == 1 / 2449965000


@pytest.mark.parametrize("seed", range(4))
def test_coefficients_are_the_share_of_closed_wedges(seed):
    graph = nx.gnp_random_graph(14, 0.6, seed)
    wedges, closed = Counter(), Counter()
    for clique in nx.enumerate_all_cliques(graph):
        for v in clique:
            for u in set(graph[v]) - set(clique):
                for key in (v, len(clique) + 1), len(clique) + 1:
                    wedges[key] += 1
                    closed[key] += all(graph.has_edge(u, w) for w in clique)
    overall, local = ck.clustering(graph, 8), ck.vertex_clustering(graph, 8)
    for k in range(2, 9):
        assert overall[k] == float(Fraction(closed[k], wedges[k] or 1))
        assert local[k].tolist() == [closed[v, k] / (wedges[v, k] or 1) for v in graph]
    assert overall[3] == pytest.approx(nx.transitivity(graph))


def test_results_depend_on_neither_workers_nor_edge_order():
    edges = np.array(nx.powerlaw_cluster_graph(3000, 12, 0.8, seed=0).edges)
    shuffled = np.random.default_rng(0).permutation(edges)[:, ::-1]
    for function in ck.vertex_clique_counts, ck.edge_clique_counts, ck.clustering:
        assert function(edges, n_jobs=1).equals(function(shuffled, n_jobs=3))
    assert (ck.list_cliques(edges, 4, n_jobs=1) == ck.list_cliques(shuffled, 4, n_jobs=3)).all()


def test_a_collection_counts_as_its_graphs_do():
    graphs = [nx.gnp_random_graph(n, 0.3, n) for n in (0, 5, 100, 1, 64, 65, 0)] + [nx.complete_graph(70)]
    collection = as_collection(graphs)
    assert collection_counts(collection, 40).tolist() == [
        list(ck.clique_counts(g, 40).values()) for g in graphs
    ]
    by_vertex, by_edge = vertex_counts(collection, 5), edge_counts(collection, 5)[:, 1:]
    assert (by_vertex == np.vstack([ck.vertex_clique_counts(graph, 5) for graph in graphs])).all()
    assert (by_edge == np.vstack([ck.edge_clique_counts(graph, 5) for graph in graphs])).all()


def test_listing_near_the_largest_order_is_direct():
    graph = nx.complete_graph(100)
    graph.remove_edges_from([(0, 1), (2, 3), (4, 5)])
    assert ck.list_cliques(graph, 97).shape == (8, 97)


def test_results_that_cannot_fit_are_refused(monkeypatch):
    with pytest.raises(TooLargeError, match=f"{comb(70, 20):,} cliques of order 20"):
        ck.list_cliques(nx.complete_graph(70), 20)
    monkeypatch.setenv("CLIQUEKIT_MEMORY_GB", "0.0001")
    with pytest.raises(TooLargeError, match="Lower k_max"):
        ck.edge_clique_counts(nx.complete_graph(70))


@pytest.mark.parametrize(
    ("name", "value"), [("k_max", 0), ("k_max", 2.5), ("k_max", "3"), ("k_max", 10**12), ("n_jobs", 0)]
)
def test_a_bad_argument_names_itself(name, value):
    with pytest.raises(ValueError, match=name):
        ck.clique_counts([(0, 1)], **{name: value})


def test_real_graphs_match_the_reference(real, reference):
    for name, expected in reference("clique_counts").items():
        graph = ck.read_graph(real(name))
        counts = ck.clique_counts(graph)
        assert counts == {int(k): count for k, count in expected.items()}, name
        if graph.n_edges < 500_000:
            table = ck.vertex_clique_counts(graph)
            assert {k: table[k].sum() for k in table} == {k: k * c for k, c in counts.items()}, name


def test_real_collections_match_the_reference(real, reference):
    for name, expected in reference("collection_totals").items():
        graphs, _ = ck.read_collection(real(f"{name}.zip"))
        assert collection_counts(graphs, 10).astype(object).sum(axis=0).tolist() == list(expected.values())


@pytest.mark.parametrize("n", [58, 62, 66, 90])
def test_no_sum_of_a_table_wraps(n):
    for table, ends in (
        (ck.vertex_clique_counts(nx.complete_graph(n)), 1),
        (ck.edge_clique_counts(nx.complete_graph(n)), 2),
    ):
        expected = [comb(n, k) * comb(k, ends) for k in table]
        assert [int(table[k].sum()) for k in table] == table.sum().tolist() == expected
        assert table.sum(axis=1).tolist() == [2 ** (n - ends)] * len(table)
        assert table.sum().sum() == table.to_numpy().sum() == sum(expected)
        assert table.iloc[0].sum() == table.loc[table.index[-1]].sum() == 2 ** (n - ends)
        narrow = table.select_dtypes(np.int64)
        assert narrow.to_numpy().sum() == narrow.astype(object).to_numpy().sum()


@pytest.mark.parametrize("seed", range(4))
def test_average_clustering_is_the_mean_over_vertices_with_a_wedge(seed):
    graph = nx.powerlaw_cluster_graph(40, 1 + seed, 0.8, seed)
    graph.add_edges_from([(40, 41), (41, 42), (40, 42), (0, 43)])
    at = Counter((v, len(clique)) for clique in nx.enumerate_all_cliques(graph) for v in clique)
    for k, found in ck.average_clustering(graph, 7).items():
        wedges = {v: at[v, k - 1] * (graph.degree[v] - k + 2) for v in graph}
        shares = [(k - 1) * at[v, k] / wedges[v] for v in graph if wedges[v]]
        assert found == pytest.approx(np.mean(shares or [0]))


def test_average_clustering_of_a_real_graph(real):
    assert ck.average_clustering(ck.read_graph(real("ca-CondMat.txt.gz")), 5)[5] == pytest.approx(
        0.524, abs=5e-4
    )
