"""The make targets, tried on a small project of their own in a folder with an awkward name."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cliquekit.compendium.outputs import ROOT

PARAMETERS = 'path = "graph.csv"  # a file\nk: int | None = 3'
BODY = """
import os, sys, time
import matplotlib.pyplot as plt, pandas as pd
from cliquekit.compendium.outputs import ROOT, save_figure, save_table, say
from cliquekit.compendium.store import Store

trouble = os.environ.get("TROUBLE")

def square(n):
    if os.environ.get("TROUBLE") == "hang" and n == 3:
        (ROOT / "hanging").write_text(str(os.getpid()))
        time.sleep(60)
    return n * n

save_table(pd.DataFrame({"k": [k], "trouble": [trouble]}), "table")
figure, axes = plt.subplots(figsize=(1, 1))
save_figure(figure, "figure")
store = Store("squares", protocol=os.environ.get("PROTOCOL"))
store.map(square, [(1,), (2,), (3,)], n_jobs=1)
(ROOT / "summary").write_text(store.summary())
print(path, ROOT / "data", object())
print("a warning", file=sys.stderr)
say("Mind the gap.", notice=True)
display(pd.DataFrame({"k": [k]}).style)
if trouble == "raise":
    raise ValueError("no such order")
if trouble == "exit":
    sys.exit()
"""


def make(project, *arguments, **settings):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("MAKE", "MFLAGS"))}
    return subprocess.Popen(
        ["make", f"PYTHON={sys.executable}", *arguments],
        cwd=project,
        env=inherited | {"NB": "", "PARAMS": ""} | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(process):
    output = process.communicate(timeout=300)[0]
    return process.returncode, output


def results(project):
    files = (file for name in ("notebooks", "figures", "data") for file in (project / name).rglob("*"))
    return {file.relative_to(project): file.read_bytes() for file in files if file.is_file()}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    project = tmp_path_factory.mktemp("runner") / "Ana's {clone} $HOME"
    shutil.copytree(ROOT / "lib", project / "lib")
    shutil.copy(ROOT / "Makefile", project)
    cells = [
        new_markdown_cell("# A toy"),
        new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}),
        new_code_cell("k = 99", metadata={"tags": ["injected-parameters"]}),
        new_code_cell(BODY),
        new_code_cell("'the end'"),
    ]
    (project / "notebooks").mkdir()
    nbformat.write(new_notebook(cells=cells), project / "notebooks" / "01_toy.ipynb")
    code, output = finish(make(project, "notebook", "NB=toy"))
    assert code == 0, output
    assert "a warning" in output
    return project


@pytest.fixture
def project(published, tmp_path):
    return Path(shutil.copytree(published, tmp_path / "another folder"))


def test_a_published_notebook_bears_no_trace_of_the_run(published):
    text = (published / "notebooks" / "01_toy.ipynb").read_text()
    for trace in (str(published), '"stderr"', "papermill", "iopub", "injected-parameters", " at 0x"):
        assert trace not in text
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    assert "image/png" in text  # although the tests set MPLBACKEND
    assert notebook.cells[1].source == "> Mind the gap."
    assert (published / "figures" / "table.csv").read_text("utf-8-sig") == "k,trouble\n3,\n"


def test_run_takes_paths_as_text_and_leaves_the_committed_results(project):
    before = results(project)
    path = """my "best" file's $(shell touch ran) `touch ran` $HOME <b>.csv"""
    code, output = finish(make(project, "run", "NB=01", f"PARAMS=path={path} k=4", PROTOCOL="other"))
    assert code == 0, output
    folder = project / "build" / "01_toy"
    assert nbformat.read(folder / "01_toy.ipynb", 4).cells[3].outputs[0].text.startswith(path)
    assert (folder / "figures" / "table.csv").read_text("utf-8-sig") == "k,trouble\n4,\n"
    report = (folder / "01_toy.html").read_text()
    assert "&lt;b&gt;.csv" in report
    assert "<b>.csv" not in report
    assert not (project / "ran").exists()
    assert results(project) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["NB=toy", "PARAMS=kk=4"], "'kk'. There are: path, k."), (["NB=tyo"], "'tyo'. There are: 01_toy.")],
)
def test_a_misspelt_name_fails_and_lists_the_real_ones(published, arguments, message):
    code, output = finish(make(published, "run", *arguments))
    assert code != 0
    assert message in output


@pytest.mark.parametrize(
    ("trouble", "message"), [("raise", "ValueError: no such order"), ("exit", "replaced")]
)
def test_a_failed_notebook_replaces_nothing(project, trouble, message):
    before = results(project)
    code, output = finish(make(project, "notebook", "NB=toy", TROUBLE=trouble))
    assert code != 0
    assert message in output
    assert results(project) == before


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_make_changes_nothing_and_the_next_carries_on_to_the_same_bytes(project, stop):
    before = results(project)
    shutil.rmtree(project / "data")
    shutil.rmtree(project / "build")
    unstored = results(project)
    process = make(project, "notebook", "NB=toy", TROUBLE="hang")
    while not (project / "hanging").exists():
        assert process.poll() is None, finish(process)
        time.sleep(0.05)
    os.killpg(process.pid, stop)
    code, output = finish(process)  # The kernel shares the pipe, so this also waits for it to end.
    assert code != 0
    assert "Traceback" not in output, output
    assert results(project) == unstored

    code, output = finish(make(project, "notebook", "NB=toy"))
    assert code == 0, output
    assert (project / "summary").read_text() == "2 stored cells were reused, and 1 computed."
    assert results(project) == before


def test_other_settings_are_never_published(project):
    (project / "notebooks" / "parameters.toml").write_text(
        '[01_toy]\nk = { published = 4, is = "a whole number" }'
    )
    before = results(project)
    code, output = finish(make(project, "notebook", "NB=toy"))
    assert code != 0
    assert "has been saved with k = 3" in output
    assert results(project) == before


def test_each_input_keeps_a_report_of_its_own_with_no_code(project):
    cells = [
        new_markdown_cell("# How to", metadata={"tags": ["instructions"]}),
        new_code_cell('path = ""', metadata={"tags": ["parameters"]}),
        new_code_cell("from cliquekit.compendium.outputs import say; say('# About ' + open(path).read())"),
    ]
    nbformat.write(new_notebook(cells=cells), project / "notebooks" / "02_own.ipynb")
    pages = []
    for folder in ("one", "two"):
        (project / folder).mkdir()
        (project / folder / "a.csv").write_text(folder)
        output = finish(make(project, "run", "NB=own", f"PARAMS=path={folder}/a.csv"))[1]
        pages.append(project / output.split("wrote ")[1].split(" in ")[0])
    for page, folder in zip(pages, ("one", "two"), strict=True):
        assert f"<title>About {folder}</title>" in page.read_text()
        assert not [word for word in ("open(path)", "How to", "<script", "http") if word in page.read_text()]


def test_after_the_tests_a_notebook_installs_nothing(tmp_path):
    """CI runs two notebooks at once, and two installs into one environment would break each other."""
    for name in ("Makefile", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (python := tmp_path / ".venv/bin/python").parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\necho "$@" >> calls\n')
    python.chmod(0o755)
    for target in ("test", "run"):
        subprocess.run(["make", target], cwd=tmp_path, env={"PATH": os.environ["PATH"]}, check=True)
    assert (tmp_path / "calls").read_text().count("pip install") == 1
