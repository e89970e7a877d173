"""Each rule behind a verdict, with a result that should fail it; and the experiments against plain ones."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.svm import SVC, LinearSVC

import cliquekit as ck
from cliquekit.compendium.claims import Claims, beside_paper
from cliquekit.compendium.parameters import ROOT
from cliquekit.compendium.store import key_of

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.integers(0, 4, (150, 3)) / 4  # with many copies
CLASSES = (ROWS.sum(axis=1) + RANDOM.normal(0, 0.3, 150) > 1.3).astype(int)


def reproduced(claims):
    table = claims.save()
    return table.loc[table["verdict"].isin(["reproduced", "shown on our own graphs"]), "claim"].tolist()


@pytest.fixture
def claims(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIQUEKIT_OUTPUT", str(tmp_path))
    return Claims("trial", "Evans")


@pytest.mark.parametrize(("ours", "agrees"), [(70.2, True), (71.8, True), (72.0, False), (65.6, False)])
def test_a_column_fails_on_one_cell_past_three_standard_errors(claims, ours, agrees):
    paper = pd.DataFrame({"dataset": "a", "features": ["C4", "C5"], "mean": 70.2, "sd": 4.0})
    index = pd.MultiIndex.from_frame(paper[["dataset", "features"]])
    scores = pd.DataFrame(np.add.outer([70.2, ours], [-4, 4] * 50), index)
    claims.check_column("Table 2", "column", beside_paper(scores, paper), "")
    assert reproduced(claims) == ["column"] * agrees


def test_noise_bears_out_none_of_the_remarks_on_table_2(definitions, claims):
    names, rows = ["COLLAB", "deezer_ego_nets"], [f"{kind}{k}" for kind in "CD" for k in range(4, 11)]
    noise = pd.DataFrame(
        np.random.default_rng(0).normal(50, 4, (28, 100)), pd.MultiIndex.from_product([names, rows])
    )
    context = pd.DataFrame(
        {"worst profile": 49, "best profile": 51, "majority rate": 50, "graphlet kernel": 59}, names
    )
    notebook = definitions("02")
    notebook["check_remarks"](claims, noise, context)
    assert not reproduced(claims)
    noise.loc["COLLAB", "C7"] -= 4
    notebook["check_remarks"](claims, noise, context)
    assert reproduced(claims) == ["The accuracy of Ck is not unimodal in k"]


def test_series_that_meet_or_only_fall_fail_their_rules(definitions):
    notebook = definitions("04")
    apart, rises = notebook["no_common_limit"], notebook["rises_again"]
    assert apart(np.array([0.1, 0.4]), np.array([0.1, 0.45]))
    assert not apart(np.array([0.1, 0.4]), np.array([0.03, 0.1]))
    assert not apart(np.array([0.3, 0.31]), np.array([0.3, 0.32]))
    assert [bool(rises(pd.Series(mu, [3, 4, 5]))) for mu in ([5, 2, 9], [5, 3, 2], [5, 2, 2.1])] == [
        True,
        False,
        False,
    ]


def test_wrong_clique_graphs_fail_the_identities(run, monkeypatch):
    real = ck.clique_graph
    monkeypatch.setattr(ck, "clique_graph", lambda graph, k, name: real(graph, k, {"C": "D"}.get(name, "C")))
    assert not [
        claim
        for claim in reproduced(run("05")["claims"])
        if " D" in claim or "counts" in claim or " P " in claim
    ]


def test_a_rewired_club_fails_the_statements_on_its_cliques(run, monkeypatch):
    graph, club = ck.datasets.karate()
    monkeypatch.setattr(
        ck.datasets, "karate", lambda: (ck.rewired(graph, seed=1), club[::-1].set_axis(club.index))
    )
    assert set(reproduced(run("06")["claims"])) <= {"Percolation misses the split"}


def test_shuffled_conferences_are_not_found(run, monkeypatch):
    graph, conference = ck.datasets.football()
    shuffled = conference.sample(frac=1, random_state=0).set_axis(conference.index)
    monkeypatch.setattr(ck.datasets, "football", lambda: (graph, shuffled))
    assert not [claim for claim in reproduced(run("07")["claims"]) if "finds" in claim or "merges" in claim]


def test_poor_scores_fail_every_statement_on_the_grid(definitions, claims):
    methods = ["vertex Louvain", "line graph D(2)", "C(3)", "D(3)", "percolation(3)"]
    index = pd.MultiIndex.from_product([[72, 108, 216], methods], names=["triangles", "method"])
    best = pd.DataFrame({"nmi": [0.5, 0.9, 0.94, 0.94, 0.99] * 3, "perfect": 0.9, "gamma": 1}, index)
    clean = best.assign(communities=8).set_index("gamma", append=True).swaplevel(0, 1).sort_index()
    definitions("08", VERTICES=methods[0], LINES=methods[1])["check_statements"](claims, clean, best)
    assert len(claims.save()) == 11
    assert not reproduced(claims)


def test_the_judge_of_conferences_on_a_league_worked_out_by_hand(definitions):
    graph = ck.as_graph(nx.disjoint_union_all([nx.complete_graph(3)] * 3 + [nx.path_graph(2)]))
    conference = pd.Series(list("aabcccccc") + ["d"] * 2, graph.index)
    judge = definitions("07", graph=graph, conference=conference, independent=conference == "")["judge"]
    assert list(judge(ck.percolation(graph)).values())[:5] == [3, 2, 1, 1, 2]


def test_a_cell_of_table_2_is_the_plain_experiment(definitions):
    shuffles = StratifiedShuffleSplit(5, test_size=0.1, random_state=0)
    plain = cross_val_score(LinearSVC(C=3, class_weight="balanced", dual=False), ROWS, CLASSES, cv=shuffles)
    assert definitions("02", splits=5)["accuracies"](ROWS, CLASSES, [3]) == pytest.approx(100 * plain)


@pytest.mark.parametrize(
    ("machine", "plain"),
    [("SVM-RBF", SVC(C=10)), ("SVM-l1", LinearSVC("l1", C=10, dual=False, tol=1e-9, max_iter=10**6))],
)
def test_merged_rows_give_the_machines_of_table_3(definitions, machine, plain):
    ours = definitions("03")["fitted"](machine, 10, ROWS, CLASSES, 0)
    plain.set_params(class_weight="balanced").fit(ROWS, CLASSES)
    assert ours.decision_function(ROWS) == pytest.approx(plain.decision_function(ROWS), abs=0.02)


def test_a_stored_cell_of_table_3_can_be_recomputed(definitions):
    notebook = definitions("03")
    table = pd.read_csv(next(ROOT.glob("data/derived/profiles_IMDB-BINARY.*.csv")))
    task = notebook["features"](table, "D7"), table["class"].to_numpy(), "SVM-RBF", 1.0, 100
    stored = json.loads((ROOT / "data/derived/table3.json").read_text())
    (cell,) = (cell for key, cell in stored.items() if key.startswith(key_of("right_answers", None, task)))
    assert notebook["right_answers"](*task) == cell


def test_stored_counts_have_the_reference_totals(reference):
    for name, totals in reference("collection_totals").items():
        counts = pd.read_csv(ROOT / "data" / "derived" / f"counts_{name}.csv")
        assert {k: sum(counts[f"C{k}"].tolist()) for k in totals} == totals
