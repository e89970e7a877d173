import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import cliquekit as ck
from cliquekit.learning.random_graphs import MODELS, random_like
from cliquekit.learning.signature import signature_table

GRAPHS = {f"p={p}, n={n}": nx.gnp_random_graph(n, p, seed=n) for p in (0.2, 0.5, 0.8) for n in (10, 15, 20)}


def test_a_distance_does_not_depend_on_the_other_graphs():
    a, b = list(GRAPHS)[2:4]
    expected = np.abs(np.subtract(*ck.CliqueSignature().transform([GRAPHS[a], GRAPHS[b]]))).mean()
    assert ck.graph_distances(GRAPHS).loc[a, b] == pytest.approx(expected)


def test_the_nearest_graphs_are_the_least_distances():
    name = "p=0.5, n=15"
    expected = ck.graph_distances(GRAPHS)[name].nsmallest(3)
    for graphs in (GRAPHS, pd.Series(GRAPHS), signature_table(pd.Series(GRAPHS), 1)):
        nearest = ck.nearest_graphs(nx.relabel_nodes(GRAPHS[name], str), graphs, count=3)
        assert list(nearest.items()) == list(expected.items())
    with pytest.raises(ValueError, match="CliqueSignature"):
        ck.nearest_graphs(GRAPHS[name], pd.DataFrame({"size": [1.0]}))


def test_the_map_is_the_first_two_principal_components():
    points, analysis = ck.graph_map(GRAPHS), PCA(2, svd_solver="full")
    assert pdist(points) == pytest.approx(pdist(analysis.fit_transform(signature_table(GRAPHS, 1))))
    assert points.attrs["variance"] == pytest.approx(analysis.explained_variance_ratio_)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_equal_graphs_share_the_origin(count):
    assert ck.graph_map([nx.path_graph(3)] * count).to_numpy().tolist() == [[0, 0]] * count


def test_too_many_distances_are_refused_before_any_signature():
    with pytest.raises(ValueError, match="nearest_graphs"):
        ck.graph_distances(ck.as_graph([(0, 1)]) for _ in range(30_000))


def test_labels_on_the_map_stay_text():
    figure = ck.plot.collection_map(ck.graph_map(GRAPHS), ["$x_{$", "_hidden", 3] * 3)
    figure.canvas.draw()
    assert len(figure.legends[0].get_texts()) == 3
    plt.close(figure)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("n", "m"), [(4, 1), (4, 6), (9, 30), (40, 25), (40, 333)])
def test_a_model_graph_has_the_size_asked_for(model, n, m):
    made = random_like(model, ck.as_graph(nx.gnm_random_graph(n, m, seed=0)), np.random.default_rng(0))
    assert (made.n_vertices, made.n_edges) == (n, m)


@pytest.mark.parametrize(
    ("graph", "models"),
    [
        (nx.gnp_random_graph(300, 0.04, seed=5), {"Erdős-Rényi", "same degrees"}),
        (nx.barabasi_albert_graph(300, 5, seed=5), {"preferential attachment", "same degrees"}),
        (nx.powerlaw_cluster_graph(300, 5, 0.8, seed=5), {"Holme-Kim"}),
        (nx.watts_strogatz_graph(300, 10, 0.15, seed=5), {"small world"}),
        (nx.random_geometric_graph(300, 0.11, seed=5), {"geometric"}),
    ],
)
def test_a_graph_resembles_the_model_that_made_it(graph, models):
    assert set(ck.closest_models(graph, samples=2, n_jobs=1).index[: len(models)]) == models
