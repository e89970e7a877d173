import ast
import json
import os
import signal
from pathlib import Path

import pandas as pd
import platformdirs
import pytest

os.environ.update(CLIQUEKIT_OFFLINE="1", MPLBACKEND="agg")
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell turns it off for a job in the background.
DATA = Path(os.environ.get("CLIQUEKIT_DATA") or Path(platformdirs.user_cache_dir("cliquekit"), "data"))


@pytest.fixture(scope="session")
def real():
    """Finds a dataset's file by name, in CLIQUEKIT_DATA or among the downloads, or skips the test."""
    files = {
        name: Path(folder, name) for folder, _, names in os.walk(DATA, followlinks=True) for name in names
    }
    return lambda name: files.get(name) or pytest.skip(f"{name} is not in CLIQUEKIT_DATA")


@pytest.fixture(scope="session")
def reference():
    """Reads values that other programs computed: see reference/README.md."""
    return lambda name: json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text())


class Run(dict):
    """The names that a notebook defined, with all that it `said` and the `folder` that it wrote to."""

    def table(self, name):
        return pd.read_csv(self.folder / "figures" / f"{name}.csv", dtype=str)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a notebook's cells in this process, with no stored result and no downloaded data."""
    import matplotlib.pyplot as plt
    from IPython.display import DisplayHandle

    from cliquekit.compendium import outputs, runner, store
    from cliquekit.datasets import fetching

    shown = []

    def display(value, **_):
        shown.append(value["text/markdown"] if isinstance(value, dict) else str(getattr(value, "data", "")))
        return DisplayHandle()

    monkeypatch.setenv("CLIQUEKIT_OUTPUT", str(tmp_path))
    monkeypatch.delenv("CLIQUEKIT_DATA", raising=False)
    monkeypatch.setattr(fetching.platformdirs, "user_cache_dir", lambda _: tmp_path)
    monkeypatch.setattr(store, "ROOT", tmp_path)
    monkeypatch.setattr(outputs, "display", display)
    monkeypatch.setattr(outputs, "save_figure", lambda figure, name: figure.draw_without_rendering())

    def execute(name, until=None, **settings):
        """`until` is some text of the first cell that is not to run."""
        names = Run(display=display, __name__="notebook")
        notebook = runner.load(
            runner.find_notebook(name), {key: str(each) for key, each in settings.items()}
        )[0]
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            if until and until in cell.source:
                break
            exec(cell.source, names)
        names.said, names.folder = " ".join(shown), tmp_path
        return names

    with plt.rc_context(), pd.option_context("display.max_rows", 60, "display.max_colwidth", 50):
        yield execute
    plt.close("all")


@pytest.fixture(scope="session")
def definitions():
    """Finds the imports and functions of a notebook, and runs nothing else of it."""
    from cliquekit.compendium import runner

    def find(name, **values):
        notebook, names = runner.load(runner.find_notebook(name), {})
        source = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        kept = [
            each
            for each in ast.parse(source).body
            if isinstance(each, ast.Import | ast.ImportFrom | ast.FunctionDef)
        ]
        exec(compile(ast.Module(kept, []), name, "exec"), names)
        names.update(values)
        return names

    return find
