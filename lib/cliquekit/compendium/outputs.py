"""What a notebook shows and writes. The same results give the same bytes.

Files go to an output folder that is laid out like the project. Only the runner moves them from there into the
project, after a whole notebook has succeeded, so experiments in JupyterLab never touch committed results.
"""

import os
import re
import shutil
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote

import joblib
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure
from tabulate import tabulate

from cliquekit.compendium.parameters import ROOT, changed_settings, folder_for, located
from cliquekit.core.text import latex_text, markdown_text, write_csv
from cliquekit.plot.style import use_style
from cliquekit.runtime.files import replacing

_lab_folder = ROOT / "build" / "lab"


def start(notebook: str = "", parameters: dict[str, Any] | None = None) -> bool:
    """Begin a notebook: check its parameters, and set one style for its figures and tables.

    Parameters
    ----------
    notebook : str, optional
        Its name in notebooks/parameters.toml.
    parameters : dict, optional
        Its `globals()`. A `scheduler` among them is connected to, and a `path` is made absolute.

    Returns
    -------
    bool
        Whether the settings are the published ones.
    """
    import matplotlib.pyplot as plt

    plt.close(plt.figure())  # Jupyter's backend sets its own style when it loads, so load it first.
    use_style()
    pd.options.display.max_rows, pd.options.display.max_columns = 120, 40
    pd.options.display.max_colwidth, pd.options.display.html.use_mathjax = None, False
    given = parameters or {}
    changed = changed_settings(notebook, given)
    if given.get("path"):
        given["path"] = str(located(given["path"]))
    elif changed:
        say(f"These are not the published settings: {markdown_text(changed)}.", notice=True)
    if "path" in given and (shell := get_ipython()):
        shell.InteractiveTB.set_mode("Minimal")  # What is wrong with a file is said in the message.
    global _lab_folder
    _lab_folder = ROOT / "build" / "lab" / (folder_for(notebook, given["path"]) if "path" in given else "")
    if "path" in given:
        shutil.rmtree(_lab_folder, ignore_errors=True)  # An earlier run's files would pass for this one's.
    if given.get("scheduler"):
        from distributed import Client

        Client(given["scheduler"])  # It stays the default client, which is where joblib looks.
        joblib.parallel_config(backend="dask")
    return not changed


def say(markdown: str, *, notice: bool = False) -> None:
    """Show generated prose. Pass users' text through `markdown_text` first.

    The runner moves a `notice` to the top of the notebook.
    """
    display({"text/markdown": markdown}, raw=True, metadata={"notice": True} if notice else {})


def about(count: int) -> str:
    """A count for prose: whole, unless it has more than fifteen digits.

    >>> about(1234567), about(7**99)
    ('1,234,567', '4.62e+83')
    """
    return f"{count:,}" if count < 10**15 else f"{Decimal(int(count)):.2e}"


def published(name: str, **options: object) -> pd.DataFrame:
    """The numbers that a paper prints, from data/published/NAME.csv. Options go to `pandas.read_csv`."""
    return pd.read_csv(ROOT / "data" / "published" / f"{name}.csv", **options)


def output_path(relative: str) -> Path:
    """Where this run writes the file that the project keeps at `relative`."""
    return Path(os.environ.get("CLIQUEKIT_OUTPUT") or _lab_folder, relative)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def fill_block(page: str, name: str, text: str) -> None:
    """Put generated text between `<!-- NAME -->` and `<!-- /NAME -->` on a page of the project."""
    before = (output_path(page) if output_path(page).exists() else ROOT / page).read_text(encoding="utf-8")
    after = re.sub(f"(?s)(?<=<!-- {name} -->).*?(?=<!-- /{name} -->)", lambda _: f"\n{text}\n", before)
    if after != before:
        write_text(output_path(page), after)


def save_figure(figure: Figure, name: str) -> None:
    """Write figures/NAME.png and .pdf."""
    for kind, metadata in {"png": {"Software": None}, "pdf": {"CreationDate": None}}.items():
        with replacing(output_path(f"figures/{name}.{kind}")) as partial:
            figure.savefig(partial, format=kind, dpi=160, metadata=metadata)


def save_csv(frame: pd.DataFrame, name: str) -> None:
    """Write figures/NAME.csv alone: for a table with a row per vertex or per graph."""
    write_csv(frame, output_path(f"figures/{name}.csv"), index=_has_row_labels(frame))


def saved_files() -> str:
    """A Markdown list of the tables and figures that this run has written, with links."""
    folder = output_path("figures")
    # The runner moves the files, and says where they will be, as seen from the notebook.
    base = os.environ.get("CLIQUEKIT_FIGURES") or os.path.relpath(folder)
    return ", ".join(f"[`{file.name}`]({quote(f'{base}/{file.name}')})" for file in sorted(folder.glob("*")))


def save_table(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """Write figures/NAME.csv, .md and .tex, and return the table so that a cell can end with the call.

    Cells are plain text or numbers, never markup. Round them first.
    """
    save_csv(frame, name)
    write_text(output_path(f"figures/{name}.md"), markdown_table(frame) + "\n")
    write_text(output_path(f"figures/{name}.tex"), _typeset(frame, latex_text, "latex_raw") + "\n")
    return frame


def markdown_table(frame: pd.DataFrame, escape: Callable[[object], str] = markdown_text) -> str:
    """A table as Markdown. With `escape=str`, its cells may hold links."""
    return _typeset(frame, escape, "pipe")


def _has_row_labels(frame: pd.DataFrame) -> bool:
    return any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame)))


def _typeset(frame: pd.DataFrame, escape: Callable[[object], str], layout: str) -> str:
    def text(value: object) -> str:
        if pd.isna(value) is True:
            return ""
        return escape(f"{value:.12g}" if isinstance(value, float) else value)

    stacked = frame.columns.nlevels > 1
    headers = [" ".join(map(text, label)).strip() if stacked else text(label) for label in frame.columns]
    columns = [column for _, column in frame.items()]
    if _has_row_labels(frame):
        headers = [*map(text, frame.index.names), *headers]
        columns = [*map(frame.index.get_level_values, range(frame.index.nlevels)), *columns]
    rows = list(zip(*([text(value) for value in column] for column in columns), strict=True))
    align = ["right" if column.dtype.kind in "iuf" else "left" for column in columns]
    return tabulate(rows, headers, layout, disable_numparse=True, colalign=align if rows else None)
