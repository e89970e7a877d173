import math
import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import cliquekit as ck
from cliquekit.core.collection import as_collection

GRAPHS = [nx.gnp_random_graph(8 + seed % 7, 0.3 + 0.4 * (seed % 2), seed) for seed in range(24)]
LABELS = np.arange(24) % 2


def test_the_profile_is_the_normalised_counts_and_the_transitivity():
    for graph, row in zip(GRAPHS, ck.CliqueProfile(7, clustering=True).transform(GRAPHS), strict=True):
        found = Counter(map(len, nx.enumerate_all_cliques(graph)))
        counts = np.array([found[k] for k in range(3, 8)])
        assert row == pytest.approx([*counts / (np.linalg.norm(counts) or 1), nx.transitivity(graph)])


def test_graphs_without_triangles_get_zeros():
    graphs = [nx.Graph(), nx.empty_graph(3), nx.cycle_graph(5), nx.Graph()]
    assert ck.CliqueProfile(clustering=True).transform(graphs).tolist() == [[0] * 9] * 4
    assert ck.CliqueProfile().transform([]).shape == (0, 8)


def test_counts_whose_squares_pass_the_largest_float():
    row = ck.CliqueProfile(300).transform([np.column_stack(np.triu_indices(600, 1))])[0]
    assert np.linalg.norm(row) == pytest.approx(1)
    assert row[-2] / row[-1] == pytest.approx(math.comb(600, 299) / math.comb(600, 300))


@pytest.mark.parametrize("hold", [list, as_collection, pd.Series])
def test_grid_search_over_a_pipeline(hold):
    pipeline = make_pipeline(ck.CliqueProfile(n_jobs=1), LinearSVC())
    search = GridSearchCV(pipeline, {"cliqueprofile__k": [3, 6]}, cv=3).fit(hold(GRAPHS), LABELS)
    assert search.best_params_ == {"cliqueprofile__k": 6}
    assert pickle.loads(pickle.dumps(search)).score(hold(GRAPHS), LABELS) > 0.8


def test_names_and_pandas_output():
    profile = clone(ck.CliqueProfile(4, clustering=True).set_output(transform="pandas"))
    table = profile.fit_transform(pd.Series(GRAPHS[:2], ["a", "b"]).to_frame())
    assert table.columns.tolist() == ["profile_3", "profile_4", "clustering"]
    assert table.index.tolist() == ["a", "b"]


def test_a_column_of_graphs_beside_other_columns():
    table = pd.DataFrame({"graph": pd.Series(GRAPHS), "year": LABELS})
    both = make_column_transformer((ck.CliqueProfile(4), ["graph"]), remainder="passthrough")
    assert np.array_equal(both.fit_transform(table)[:, :2], ck.CliqueProfile(4).transform(GRAPHS))


@pytest.mark.parametrize(("name", "value"), [("k", 2), ("k", 4.5), ("clustering", "no")])
def test_a_bad_parameter_names_itself(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        ck.CliqueProfile(**{name: value}).fit(GRAPHS)


@pytest.mark.parametrize("one", [GRAPHS[0], ck.as_graph(GRAPHS[0]), "graphs.zip"])
def test_one_graph_or_a_path_is_not_a_collection(one):
    with pytest.raises(TypeError, match=r"sequence of graphs|not the path"):
        ck.CliqueProfile().transform(one)
