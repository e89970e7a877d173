"""The papers' notebooks at other settings, on small generated stand-ins for their data."""

import re
import tomllib

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cliquekit as ck
from cliquekit.compendium.claims import NOT_CHECKED
from cliquekit.compendium.parameters import ROOT, ParameterError, assignments, changed_settings
from cliquekit.compendium.runner import find_notebook, load
from cliquekit.core.collection import as_collection

RULES = tomllib.loads((ROOT / "notebooks" / "parameters.toml").read_text("utf-8"))
SMALL = {
    "datasets": "IMDB-BINARY",
    "orders": "3,11",
    "costs": "0.5,2",
    "splits": 2,
    "seed": 1,
    "scheduler": "",
}

# Each notebook's settings, and what it must then say. The reports and the explorer are in test_your_data.py.
SWEEPS = [
    ("00", {"k": 6, "resolution": 9}, "Those of order 6 form 0 communities"),
    ("01", {"k_max": 12, "votes": ""}, "The ceiling is lowest"),
    ("02", SMALL | {"votes": ""}, "not the published settings"),
    ("03", SMALL | {"machines": "SVM-l1,SVM-RBF,MLP", "hidden_layers": 2}, "26 computed"),
    ("04", {"networks": "CollegeMsg,sx-mathoverflow", "steps": 2, "k_max": 3, "by": "time"}, "In 2 networks"),
    (
        "04",
        {"networks": "soc-redditHyperlinks-body", "k_max": 6, "seed": 2, "scheduler": ""},
        "In the Reddit",
    ),
    ("05", {"k": 4, "weighting": "P", "resolution": 3, "seed": 1}, "k = 4"),
    ("05", {"k": 2, "weighting": "D~"}, "k = 2"),
    ("06", {"k": 6, "weighting": "C", "resolution": 10, "seed": 1}, "no community for leader 0 or leader 33"),
    ("07", {"k": 10, "weighting": "D~", "resolution": 10, "seed": 1}, "At resolution 10, D~ has"),
    (
        "08",
        {"side": 3, "rounds": 1, "k": 2, "weighting": "C", "resolution": 1, "seed": 1, "repeats": 1},
        "C(2)",
    ),
    ("09", {"datasets": "MUTAG", "folds": 2, "repeats": 1, "seed": 0, "scheduler": ""}, "same models: MUTAG"),
    ("10", {"dataset": "MUTAG", "samples": 2, "seed": 1}, "signatures in MUTAG"),
    ("11", {"networks": "collins", "k": 4, "weighting": "D~", "seed": 1}, "of the 1 networks"),
    ("16", {"threads": 2, "pairs": 1}, "with 2 threads each"),
]


@pytest.fixture
def stand_ins(monkeypatch):
    def generated(name):
        kind, seed = ck.datasets.DATASETS[name].kind, len(name)
        if kind == "collection":
            graphs = [nx.gnp_random_graph(12, 0.4 + 0.3 * (i % 2), i) for i in range(30)]
            return as_collection(graphs), np.arange(30) % 2
        if kind == "groups":
            return [set(range(first, first + 10)) for first in range(0, 60, 10)]
        edges = list(nx.planted_partition_graph(6, 10, 0.7, 0.04, seed).edges)
        table = pd.DataFrame(edges, columns=["source", "target"])
        return ck.as_graph(table.assign(weight=2.0)) if kind == "graph" else table.assign(time=table.index)

    monkeypatch.setattr(ck.datasets, "load", generated)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("name", "settings", "sentence"), SWEEPS, ids=[each[0] for each in SWEEPS])
def test_other_settings_run_and_say_nothing_of_the_paper(run, stand_ins, name, settings, sentence):
    notebook = run(name, **settings)
    assert sentence in notebook.said
    assert not re.search(r"\bnan\b", notebook.said)
    if name in ("02", "03", "04", "05", "08"):  # The others' verdicts do not depend on their parameters.
        assert set(notebook["claims"].save()["verdict"]) == {NOT_CHECKED}
    elif "claims" in notebook and name in ("06", "07"):
        published = pd.read_csv(next((ROOT / "data/derived/claims").glob(f"{name}_*")))
        assert notebook["claims"].save()["verdict"].tolist() == published["verdict"].tolist()


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_every_parameter_has_a_rule_a_sweep_and_its_published_value(path):
    notebook, values = load(path, {})
    names = set(
        assignments(next(c.source for c in notebook.cells if "parameters" in c.metadata.get("tags", ())))
    )
    assert set(RULES[path.stem]) == names - {"columns", "sheet", "options"}  # The readers check those.
    assert not changed_settings(path.stem, values)
    swept = {key for name, settings, _ in SWEEPS if path.stem.startswith(name) for key in settings}
    assert swept == names or "path" in names
    for name in RULES[path.stem]:
        with pytest.raises(ParameterError, match=f"^{name} must be [^\n]*, not 1j.$"):
            changed_settings(path.stem, values | {name: 1j})


@pytest.mark.parametrize(
    ("name", "change"), [("12", {"k": 1}), ("04", {"k_max": 2}), ("02", {"datasets": "MUTAG"})]
)
def test_a_bad_value_gets_one_sentence_and_no_traceback(name, change):
    path = find_notebook(name)
    with pytest.raises(ParameterError) as caught:
        changed_settings(path.stem, load(path, {})[1] | change)
    (sentence,) = caught.value._render_traceback_()
    assert sentence.startswith(f"{next(iter(change))} must be")
