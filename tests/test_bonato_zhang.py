import itertools
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from cliquekit.compendium.bonato_zhang_protocol import L1, L2, MLP, RBF, cell_scores, columns_for, features
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC

import cliquekit as ck
from cliquekit.compendium import bonato_zhang as bz
from cliquekit.compendium import bonato_zhang_beyond as beyond
from cliquekit.compendium import bonato_zhang_mlp as mlp
from cliquekit.compendium import bonato_zhang_svm as svm
from cliquekit.compendium import store
from cliquekit.compendium.outputs import ROOT
from cliquekit.core.collection import as_collection

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
COSTS = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]


@pytest.fixture(autouse=True)
def no_datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIQUEKIT_OUTPUT", str(tmp_path / "out"))
    monkeypatch.setenv("CLIQUEKIT_DATA", str(tmp_path))
    monkeypatch.setattr("cliquekit.datasets.fetching._cache", lambda: tmp_path)
    monkeypatch.setattr(store, "say", lambda text, notice: None)
    monkeypatch.setattr("cliquekit.runtime.workers._cores", 1)


def blobs(n_classes, seed):
    """Overlapping classes of unequal size, with repeated rows, some of them in two classes."""
    random = np.random.default_rng(seed)
    classes = np.sort(
        random.choice(n_classes, 230, p=np.arange(1, n_classes + 1) / sum(range(n_classes + 1)))
    )
    return (random.normal(size=(230, 3)) + np.eye(3)[classes]).round() / 3, classes


@pytest.mark.parametrize(("n_classes", "seed"), [(2, 0), (2, 1), (3, 2), (3, 3)])
def test_merged_machines_predict_as_scikit_learn_does_on_the_unmerged_rows(n_classes, seed):
    rows, classes = blobs(n_classes, seed)
    merged, place = np.unique(np.column_stack([classes, rows]), axis=0, return_inverse=True)
    trains = [np.arange(230) % 5 != part for part in range(2)]
    weights = np.array([np.bincount(place[train], minlength=len(merged)) for train in trains], float)
    problem, grid = (merged[:, 1:].copy(), merged[:, 0].astype(int), weights), [0.1, 1.0, 100.0]
    pairs = [
        (svm.linear_l2(*problem, grid), LinearSVC(tol=1e-10), 0),
        (svm.linear_l1(*problem, grid), LinearSVC("l1", dual=False), 0.01),
        (svm.radial(*problem, grid, gamma=1.5), SVC(gamma=1.5), 0.01),  # Both stop at a tolerance.
    ]
    for ours, machine, allowed in pairs:
        machine.set_params(class_weight="balanced")
        theirs = [
            [machine.set_params(C=c).fit(rows[t], classes[t]).predict(rows) for c in grid] for t in trains
        ]
        assert np.mean(ours[:, :, place] != theirs) <= allowed


@pytest.mark.parametrize(
    ("n_classes", "hidden", "scale"), [(2, [4], 1), (3, [5], 1), (3, [4, 4], 1), (2, [2], 0)]
)
def test_the_network_is_scikit_learns_from_the_same_seed(n_classes, hidden, scale):
    rows, classes = blobs(n_classes, 0)
    rows, classes = np.tile(rows * scale, (1 if scale else 20, 1)), np.tile(classes, 1 if scale else 20)
    theirs, ours = (
        MLPClassifier(hidden, random_state=3).fit(rows, classes),
        mlp.train(rows, classes, hidden, 3),
    )
    assert scale or theirs.n_iter_ < mlp.EPOCHS  # With nothing to learn, both stop early.
    for layer, weights, intercepts in zip(ours, theirs.coefs_, theirs.intercepts_, strict=True):
        assert layer == pytest.approx(np.vstack([weights, intercepts]), abs=1e-7)
    assert np.array_equal(mlp.predict(ours, rows), theirs.predict(rows))


@pytest.mark.parametrize("sizes", [(63, 125), (17, 7)])
def test_with_no_triangles_the_tie_goes_to_the_first_class(sizes):
    predicted = svm.linear_l2(np.zeros((2, 3)), np.arange(2), np.array([sizes], float), COSTS)
    assert not predicted.any()


def test_a_cell_of_table_2_is_the_plain_experiment():
    counts = bz.load_counts("IMDB-MULTI")
    rows, classes = features(columns_for(counts, "D6"), "D6"), counts["class"].to_numpy()
    splits = list(StratifiedShuffleSplit(4, test_size=0.1, random_state=7).split(rows, classes))
    machines = [LinearSVC(C=cost, class_weight="balanced", tol=1e-10) for cost in COSTS]
    plain = [[m.fit(rows[a], classes[a]).score(rows[b], classes[b]) for a, b in splits] for m in machines]
    cell = bz.scores({"IMDB-MULTI": counts}, [L2], ["D6"], costs=COSTS, splits=4, seed=7).iloc[0]
    assert cell["mean"] == pytest.approx(100 * np.mean(plain, axis=1).max())


def test_the_count_table_matches_networkx_and_the_transformer_in_any_order():
    graphs = [nx.gnp_random_graph(9, 0.1 * (i % 8), i) for i in range(16)]
    labels = np.array(["b", "a"] * 8)
    table = bz.count_table(as_collection(graphs), labels, 10)
    assert table.equals(bz.count_table(as_collection(graphs[::-1]), labels[::-1], 10))
    assert sorted(table["acc"]) == pytest.approx(sorted(map(nx.average_clustering, graphs)))
    assert sorted(features(columns_for(table, "cc"), "cc")[:, 0]) == pytest.approx(
        sorted(map(nx.transitivity, graphs))
    )
    expected = ck.CliqueProfile(5, clustering=True).transform(graphs)
    assert sorted(features(columns_for(table, "D5"), "D5").tolist()) == sorted(expected.tolist())


def test_stored_counts_are_the_raw_data_s(real, reference, monkeypatch):
    for name, totals in reference("collection_totals").items():
        counts = bz.load_counts(name)
        assert {k: sum(counts[f"C{k}"].tolist()) for k in totals} == totals
    stored = bz.load_counts("IMDB-BINARY")
    monkeypatch.setenv("CLIQUEKIT_DATA", str(shared / "data"))
    pd.testing.assert_frame_equal(bz.load_counts("IMDB-BINARY"), stored, check_exact=True)


@pytest.mark.parametrize(
    ("name", "machine", "feature_set"),
    [
        ("IMDB-BINARY", L1, "D7"),
        ("IMDB-MULTI", RBF, "D10"),
        ("IMDB-MULTI", MLP, "C10"),
        ("COLLAB", RBF, "C4"),
    ],
)
def test_stored_scores_of_table_3_can_be_recomputed(name, machine, feature_set):
    grid = [[7], [10], [13]] if machine == MLP else COSTS
    cell, cells = (
        (columns_for(bz.load_counts(name), feature_set), feature_set, machine, grid),
        bz.score_store(),
    )
    key = store.key_of("cell_scores", cells.protocol, (*cell, 100, 0))
    stored = json.loads((ROOT / "data" / "derived" / "table3_scores.json").read_text())[key]
    # Another processor may round a graph that lies on the boundary the other way.
    assert np.abs(np.subtract(cell_scores(*cell, 2, 0)["right"], stored["right"][:2])).sum() <= 2


def test_a_stored_nested_score_can_be_recomputed(real):
    graphs, labels = ck.read_collection(real("IMDB-BINARY.zip"))
    stored = beyond.comparison("IMDB-BINARY", folds=10, repeats=3, seed=0)
    value = stored.set_index(["part", "method", "quantity"])["value"]
    result = ck.evaluate(graphs, labels, features=ck.wl_counts(graphs), repeats=1, group_copies=True)
    assert result.scores["accuracy"].mean() == pytest.approx(value["grouped", beyond.WL, "accuracy"], abs=0.3)


def test_a_file_of_votes_fills_the_last_column(tmp_path):
    random = np.random.default_rng(0)
    votes = [
        (show, season, voter, target)
        for (show, chance), season in itertools.product([("Big Brother", 0.2), ("Survivor", 0.6)], range(15))
        for voter, target in itertools.combinations("abcdefghijkl", 2)
        if random.random() < chance
    ]
    pd.DataFrame(votes, columns=["show", "season", "voter", "target"]).to_csv(
        tmp_path / "made_up.csv", index=False
    )
    counts = {
        bz.VOTING: bz.load_counts(bz.VOTING, votes=str(tmp_path / "made_up.csv")),
        "github_stargazers": None,
    }
    cells = bz.beside_paper(bz.scores(counts, [L2], ["cc"], costs=COSTS, splits=5, seed=0), 2)
    row = bz.layout(cells, 2, list(counts), [L2], ["cc"]).loc["cc"]
    assert cells["mean"].item() > 85
    assert row[bz.VOTING].endswith("* (73.3±6.5)")
    assert row["GitHub Stargazers"] == "not available (55.6±1.1)"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"splits": 1}, "splits"),
        ({"costs": [0]}, "costs"),
        ({"costs": [1e9]}, "costs up to"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_parameter_names_itself(options, message):
    protocol = {"costs": COSTS, "splits": 2, "seed": 0} | options
    with pytest.raises(ValueError, match=message):
        bz.scores({"IMDB-BINARY": bz.load_counts("IMDB-BINARY")}, [RBF], ["C4"], **protocol)
