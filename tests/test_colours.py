import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import cliquekit as ck


def relabelled(graph, random):
    return nx.relabel_nodes(graph, dict(zip(graph, random.permutation(len(graph)).tolist(), strict=True)))


def test_the_atlas_has_no_copies_but_those_that_we_add():
    atlas = nx.graph_atlas_g()[:209]  # every graph of up to six vertices, regular ones among them
    random = np.random.default_rng(0)
    classes = ck.isomorphism_classes(atlas + [relabelled(graph, random) for graph in atlas])
    assert classes.tolist() == [*range(209)] * 2


@pytest.mark.parametrize(("name", "distinct"), [("IMDB-BINARY", 537), ("IMDB-MULTI", 387)])
def test_real_copies_are_those_of_a_canonical_form(real, name, distinct):
    import igraph

    def canonical(graph):
        other = igraph.Graph(graph.n_vertices, np.column_stack(graph.edge_numbers()))
        return tuple(sorted(other.permute_vertices(other.canonical_permutation()).get_edgelist()))

    graphs, _ = ck.read_collection(real(f"{name}.zip"))
    classes, forms = ck.isomorphism_classes(graphs).tolist(), list(map(canonical, graphs))
    assert len(set(classes)) == len(set(forms)) == len(set(zip(classes, forms, strict=True))) == distinct


def test_inner_products_are_the_subtree_kernel():
    def subtrees(graph):
        colours = dict.fromkeys(graph, ())
        found = Counter(colours.values())
        for _ in range(2):
            colours = {v: (colours[v], tuple(sorted(colours[u] for u in graph[v]))) for v in graph}
            found.update(colours.values())
        return found

    graphs = [nx.gnp_random_graph(5 + seed, 0.3, seed) for seed in range(8)]
    counts = list(map(subtrees, graphs))
    kernel = np.reshape([sum(a[c] * b[c] for c in a) for a, b in itertools.product(counts, counts)], (8, 8))
    features = ck.wl_counts(graphs, depth=2)
    assert (features @ features.T).toarray() == pytest.approx(
        kernel / np.sqrt(np.outer(*[kernel.diagonal()] * 2))
    )


def test_degree_histograms_count_every_vertex_once():
    table = np.expm1(ck.degree_histograms([nx.star_graph(100), nx.Graph(), nx.path_graph(4)])).round()
    used = table.loc[:, table.any()].to_dict("list")
    assert used == {"degree_1": [100, 0, 2], "degree_2": [0, 0, 2], "degree_91": [1, 0, 0]}


def test_a_row_does_not_depend_on_the_other_graphs():
    graphs = [nx.gnp_random_graph(5 + 3 * seed, 0.4, seed) for seed in range(6)]
    assert (ck.wl_counts(graphs)[4:] != ck.wl_counts(graphs[4:])).nnz == 0
    assert ck.degree_histograms(graphs).head(2).equals(ck.degree_histograms(graphs[:2]))


def test_regular_graphs_are_told_apart_as_igraph_does():
    import igraph

    random, cycles = np.random.default_rng(0), [[3] * 6, [3, 3, 3, 3, 6], [3, 3, 6, 6], [9, 9], [18]]
    graphs = [nx.disjoint_union_all(map(nx.cycle_graph, sizes)) for sizes in cycles]
    graphs += [nx.random_regular_graph(3, n, seed) for n in (10, 20) for seed in range(50)]
    shrikhande = nx.grid_2d_graph(4, 4, periodic=True)
    shrikhande.add_edges_from(((x, y), ((x + 1) % 4, (y + 1) % 4)) for x, y in list(shrikhande))
    graphs += [shrikhande, nx.cartesian_product(nx.complete_graph(4), nx.complete_graph(4))]
    graphs = [relabelled(graph, random) for graph in graphs * 2]
    others = [igraph.Graph(list(graph.edges)) for graph in graphs]
    forms = [frozenset(g.permute_vertices(g.canonical_permutation()).get_edgelist()) for g in others]
    assert ck.isomorphism_classes(graphs).tolist() == [[*dict.fromkeys(forms)].index(form) for form in forms]
