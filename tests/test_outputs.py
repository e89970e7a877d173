"""Labels stay text in all that we write."""

import csv
import html
import io
import re
import resource
import signal

import networkx as nx
import pandas as pd
import pytest
from matplotlib.figure import Figure
from nbconvert.filters import markdown2html_mistune

import cliquekit as ck
from cliquekit.compendium.outputs import replacing, save_table
from cliquekit.core.text import plot_text, write_csv

LABELS = ["=1+1", "@SUM(A1)", "-2+3", "$x_1$", "<b>", "a_b & c", 'Ana "A" O\'Neil', "a|b", "*x*", "[a](b)"]
LABELS += ["\\(x\\)", "50% #1 {~^}", "&lt;", "`x`", "007", "_hidden", "$\\nonsense$"]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIQUEKIT_OUTPUT", str(tmp_path))
    save_table(pd.DataFrame({"=A1": LABELS, "n": -1.5}, index=pd.Index(LABELS, name="<i>")), "table")
    return lambda kind: (tmp_path / "figures" / f"table.{kind}").read_text("utf-8-sig")


def test_csv_holds_no_formula(saved):
    guarded = [f"'{label}" for label in LABELS[:3]] + LABELS[3:]
    rows = list(csv.reader(io.StringIO(saved("csv"))))
    assert rows == [["<i>", "'=A1", "n"], *([label, label, "-1.5"] for label in guarded)]


def test_markdown_renders_as_the_labels(saved):
    cells = re.findall(r"<t[dh](?: [^>]*)?>(.*?)</t[dh]>", markdown2html_mistune(saved("md")))
    shown = [html.unescape(re.sub("</?span>", "", cell)) for cell in cells]
    assert shown == ["<i>", "=A1", "n", *(cell for label in LABELS for cell in (label, label, "-1.5"))]
    assert set(re.findall(r"<(\w+)", "".join(cells))) == {"span"}


def test_latex_leaves_no_active_character(saved):
    rows = [line.removesuffix(r"\\") for line in saved("tex").splitlines() if line.endswith(r"\\")]
    assert len(rows) == len(LABELS) + 1
    for row in rows:
        bare = re.sub(r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[][*]\}", "", row)
        assert re.findall(r"[][\\&%$#_{}~^<>|]", bare) == ["&", "&"]


def test_plots_show_every_label_as_typed():
    figure = Figure()
    axes = figure.subplots()
    for label in LABELS:
        axes.plot([], label=plot_text(label))
    texts = axes.legend().get_texts()
    figure.draw_without_rendering()  # Read as mathematics, the last label would raise.
    assert [text.get_text().replace(r"\$", "$").strip() for text in texts] == LABELS


def test_guarding_keeps_numbers_and_marks_the_file_as_utf_8(tmp_path):
    index = pd.MultiIndex.from_tuples([("=a", 1), ("李", 2)], names=["u", "v"])
    write_csv(pd.DataFrame({3: [10**30, 5], 4: pd.Categorical(["+x", "-7"])}, index), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8") == f"\ufeffu,v,3,4\n'=a,1,{10**30},'+x\n李,2,5,-7\n"


def test_a_full_disk_leaves_the_earlier_cover_whole(tmp_path):
    cover, path = ck.percolation(nx.ring_of_cliques(200, 4)), tmp_path / "cover.csv"
    cover.to_csv(path)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            cover.to_csv(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_series_with_dates_is_drawn_against_them():
    events = [
        ("a", "b", "2024-01-05"),
        ("b", "c", "2024-01-09"),
        ("a", "c", "2024-01-11"),
        ("c", "d", "2024-04-11"),
    ]
    ax = ck.plot.clustering_series(ck.clustering_series(events, "MS"), Figure().subplots(), colour_bar=False)
    first, last = pd.to_datetime(ax.get_xlim(), unit="D")
    assert pd.Timestamp("2023-12-01") < first < pd.Timestamp("2024-01-02") < pd.Timestamp("2024-04-01") < last


def test_counts_too_large_for_a_float_are_drawn():
    ax = ck.plot.clique_counts({1: 10, 2: 10**400}, ax=Figure().subplots())
    assert ax.lines[0].get_ydata().tolist() == [1, 400]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as partial:
        partial.write_text("ne")
        raise KeyboardInterrupt
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"table.csv": "old"}
