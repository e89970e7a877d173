"""The notebooks for a reader's data, on files that are tiny, oddly labelled or too rich in cliques."""

import itertools
import math

import pandas as pd
import pytest

import cliquekit as ck

NAMES = ["=1+1", "$x_1$", "<b>", "a_b & c", "$\\nonsense$"]


def written(path, rows, columns=("source", "target")):
    path.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(list(rows), columns=list(columns)).to_csv(path, index=False)
    return path


def test_a_graph_keeps_its_labels_and_names_everyone(run, tmp_path):
    names = [*NAMES, "李雷"]
    report = run("your_graph", path=written(tmp_path / "Ana's $graph.csv", itertools.combinations(names, 2)))
    assert report.table("your_graph_orders")["cliques"].tolist() == ["6", "15", "20", "15", "6", "1"]
    assert set(report.table("your_graph_memberships")["vertex"]) == {"'=1+1", *names[1:]}
    vertices = report.table("your_graph_vertices").set_index("vertex")
    assert vertices.loc["李雷", ["3-cliques", "communities", "in the picture"]].tolist() == [
        "10",
        "0 (100%)",
        "#5",
    ]
    assert "<b>" not in report.said
    assert "the degrees alone could explain" in report.said


def test_too_many_cliques_to_list_are_explained(run, tmp_path):
    path = written(tmp_path / "k70.csv", itertools.combinations(range(70), 2))
    report = run("your_graph", path=path, k=35, resolution=1)
    assert "No communities at order 35" in report.said
    assert report.table("your_graph_orders")["cliques"][34] == str(math.comb(70, 35))


def test_a_graph_with_no_triangle_is_explained(run, tmp_path):
    assert (
        "no 3-clique"
        in run("your_graph", path=written(tmp_path / "a.csv", [(1, 2), (2, 3)]), resolution=1).said
    )


def test_every_parameter_of_the_graph_report(run, tmp_path):
    rows = [f"{u};{v};{1 + (u // 5 == v // 5)}" for u, v in itertools.combinations(range(10), 2)]
    (tmp_path / "a.txt").write_text("\n".join(["é;b;c", *rows]), "latin-1")
    reading = {"columns": "0,1,2", "header": True, "separator": ";", "comments": True, "encoding": "latin-1"}
    method = {"k": 4, "weighting": "C", "weighted": True, "min_weight": 2, "seed": 3, "k_max": 2}
    report = run("your_graph", path=tmp_path / "a.txt", sheet=None, options={}, **reading, **method)
    assert "form 2 communities, of 5 members" in report.said
    assert "There are 20 triangles" in report.said
    assert "more than the degrees explain" in report.said


@pytest.mark.parametrize(("edges", "last"), [(2, 0), (10, 1)])
def test_a_short_log_gets_a_step_for_each_edge(run, tmp_path, edges, last):
    pairs = list(itertools.combinations(NAMES, 2))[:edges]
    rows = [(*pair, f"2024-03-{day + 10}") for day, pair in enumerate(pairs)]
    report = run("your_events", path=written(tmp_path / "log.csv", rows, ("from", "to", "date")))
    assert report.table("your_events_counts")["cliques_2"].astype(int).tolist() == list(range(1, edges + 1))
    assert float(report.table("your_events_series")["mu_3"].iloc[-1]) == last


@pytest.mark.parametrize(("start", "period", "first"), [(1_700_000_000, "W", "2023-11-14"), (0, "", "0")])
def test_times_are_dates_where_they_can_be_and_a_birth_lies_in_its_span(run, tmp_path, start, period, first):
    rows = [(*pair, start + 86_400 * day) for day, pair in enumerate(itertools.combinations(range(7), 2))]
    path = written(tmp_path / "log.csv", rows, ("from", "to", "time"))
    report = run("your_events", path=path, steps=4, by="time", period=period, window=2, k_max=5, header=True)
    assert f"from {first} to" in report.said
    assert "at least 5 members" in report.said
    span = report.table("your_events_orders").loc[0, ["not before", "and by"]].tolist()
    assert span == (
        ["2023-11-19", "2023-11-24"] if start else ["432000", "864000"]
    )  # around the seventh edge


def test_a_folder_per_class_is_scored_in_plain_words(run, tmp_path):
    for n in range(4, 10):
        written(tmp_path / "graphs" / "=full" / f"{n}.csv", itertools.combinations(range(n), 2))
        written(tmp_path / "graphs" / "$\\thin$" / f"{n}.csv", itertools.pairwise(range(n)))
    report = run("your_collection", path=tmp_path / "graphs", folds=2, repeats=1, group_copies=True, seed=2)
    scores = report.table("your_collection_scores").set_index("features")["accuracy"]
    assert (scores["clique signature"], scores["majority class"]) == ("100", "50")
    assert set(report.table("your_collection_map")["class"]) == {"'=full", "$\\thin$"}
    assert report.table("your_collection_map")["graph"].str.endswith(".csv").all()
    words = [report["in_words"](name) for name in ck.CliqueSignature().get_feature_names_out()]
    assert len(set(words)) == len(words)
    assert "_" not in "".join(words)


@pytest.mark.parametrize(("folders", "reason"), [("ab", "needs six"), ("a", "two classes")])
def test_too_few_graphs_are_mapped_and_not_scored(run, tmp_path, folders, reason):
    for folder, n in itertools.product(folders, (3, 4)):
        written(tmp_path / "graphs" / folder / f"{n}.csv", itertools.combinations(range(n), 2))
    report = run("your_collection", path=tmp_path / "graphs")
    assert reason in report.said
    assert len(report.table("your_collection_map")) == 2 * len(folders)


def test_the_explorer_follows_its_controls_and_takes_a_file(run, tmp_path):
    path = written(tmp_path / "own.csv", itertools.combinations(NAMES, 2))
    page = run("explorer", dataset="grid", path=path, k=4, weighting="percolation", resolution=None, seed=1)
    assert page["current"]()[0].sets() == [set(NAMES)]
    for name, value in {"graph": "karate", "order": 3, "weighting": "C", "resolution": 0.5}.items():
        page["controls"][name].value = value
    assert page["current"]()[0].sets() == ck.communities(ck.datasets.karate()[0], 3, "C", 0.5).sets()

    def upload(name, content):
        file = {"name": name, "type": "", "size": 0, "last_modified": 0, "content": memoryview(content)}
        page["upload"].set_state({"value": [file]})

    upload("bad.csv", b"who,what,where\na,b,c\nd,e,f\n1\n")
    assert "bad.csv" in page["message"].value
    upload("good.csv", b"x,y\ny,z\nx,z\n")
    page["export"].click()
    assert pd.read_csv(next(tmp_path.glob("figures/good.csv*.csv")))["vertex"].tolist() == ["x", "y", "z"]
