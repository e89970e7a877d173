"""Runs notebooks through papermill, for the Makefile.

A run writes into a folder of its own. Only when it has succeeded are its files moved, each in one step, to
where they belong, so a failed or killed run leaves the earlier results whole.
"""

import argparse
import logging
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from cliquekit.compendium.outputs import write_text
from cliquekit.compendium.parameters import (
    ROOT,
    ParameterError,
    changed_settings,
    folder_for,
    split_settings,
    with_settings,
)
from cliquekit.compendium.report import html_report, tidy
from cliquekit.runtime.files import replacing


def find_notebook(name: str) -> Path:
    """The notebook that `06_karate`, `karate`, `06` or its path stands for."""
    notebooks = sorted((ROOT / "notebooks").glob("*.ipynb"))
    for path in notebooks:
        if Path(name).stem in (path.stem, *path.stem.split("_", 1)):
            return path
    names = ", ".join(path.stem for path in notebooks)
    raise ParameterError(f"No notebook is called {name!r}. There are: {names}.")


def load(path: Path, settings: dict[str, str]) -> tuple[NotebookNode, dict[str, Any]]:
    """A notebook with `settings` in its parameters cell, less the cells that a run added; and its values."""
    notebook = nbformat.read(path, as_version=4)
    added = {"injected-parameters", "notice", "papermill-error-cell-tag"}
    notebook.cells = [cell for cell in notebook.cells if added.isdisjoint(cell.metadata.get("tags", ()))]
    tagged = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    cell = next(tagged, nbformat.v4.new_code_cell())
    cell.source = with_settings(cell.source, settings)
    values: dict[str, Any] = {}
    exec(cell.source, values)
    return notebook, values


def run(path: Path, settings: dict[str, str], publishing: bool) -> Path:
    """Execute a notebook, put it and all that it writes into the project or build/, and return its page."""
    notebook, values = load(path, settings)
    changed_settings(path.stem, values)
    own_data = any("instructions" in cell.metadata.get("tags", ()) for cell in notebook.cells)
    own_folder = folder_for(path.stem, values["path"]) if own_data else path.stem
    folder = ROOT if publishing else ROOT / "build" / own_folder
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".running-", dir=ROOT / "build") as name:
        stage = Path(name)
        os.environ["CLIQUEKIT_OUTPUT"] = name
        os.environ["CLIQUEKIT_FIGURES"] = "../figures" if publishing else "figures"
        os.environ["JUPYTER_PATH"] = str(Path(sys.prefix, "share", "jupyter"))  # this environment's kernel
        os.environ.pop("MPLBACKEND", None)  # Any backend but Jupyter's own would leave the figures out.
        os.environ["PYTHONHASHSEED"] = "0"  # The order of a set of names can reach a drawing.
        if publishing and not sys.stderr.isatty():
            os.environ["CLIQUEKIT_QUIET"] = "1"
        # The kernel's progress bars and warnings go to the terminal; `tidy` drops them from the notebook.
        notebook = papermill.execute_notebook(
            notebook,
            None,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            stderr_file=sys.stderr,
            extra_arguments=["--log-level=CRITICAL", "--HistoryManager.enabled=False"],
        )
        if any(cell.metadata.papermill.status != "completed" for cell in notebook.cells):
            raise DeadKernelError("A cell left early")  # papermill takes sys.exit() for success.
        for notice in tidy(notebook, {stage: folder.relative_to(ROOT)}):
            print(" ", re.sub(r"\\|\*\*", "", notice))  # without Markdown's marks
        if not publishing:
            write_text(stage / f"{path.stem}.html", html_report(notebook, path.stem))
            # An earlier run's figures would pass for this one's.
            shutil.rmtree(folder / "figures", ignore_errors=True)
        for file in sorted(filter(Path.is_file, stage.rglob("*"))):
            with replacing(folder / file.relative_to(stage)) as partial:
                shutil.move(file, partial)
    write_text(path if publishing else folder / path.name, nbformat.writes(notebook) + "\n")
    return path if publishing else folder / f"{path.stem}.html"


def main() -> None:
    parser = argparse.ArgumentParser(description="Run notebooks, each into build/NAME/.")
    parser.add_argument("notebooks", nargs="+", help="names, such as 06_karate, karate or 06")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--parameters", default="", help='such as "k=4 resolution=0.5"')
    choice.add_argument("--publish", action="store_true", help="replace the committed results instead")
    arguments = parser.parse_args()
    logging.disable(logging.ERROR)  # Failures are told below; after an interrupt, asyncio logs a traceback.
    failed_downloads = tempfile.TemporaryDirectory()
    os.environ["CLIQUEKIT_FAILED_DOWNLOADS"] = failed_downloads.name
    try:
        paths = [find_notebook(name) for name in arguments.notebooks]
        for path in paths if arguments.publish else ():
            if changed := changed_settings(path.stem, load(path, {})[1]):
                raise ParameterError(
                    f"{path.name} has been saved with {changed}, and only the settings in parameters.toml "
                    f"are published. Set that back, or see your version with: make run NB={path.stem}"
                )
        for path in paths:
            print(path.stem, flush=True)
            began = time.monotonic()
            written = run(path, split_settings(arguments.parameters), arguments.publish)
            print(f"  wrote {written.relative_to(ROOT)} in {time.monotonic() - began:.0f} s", flush=True)
    except ParameterError as error:
        sys.exit(str(error))
    except (DeadKernelError, KeyboardInterrupt):
        sys.exit("The notebook was interrupted or ran out of memory, and no result was replaced.")
    except papermill.PapermillExecutionError as error:
        trace = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
        write_text(ROOT / "build" / f"{path.stem}.log", trace + "\n")
        sys.exit(
            f"{path.stem} failed in cell [{error.exec_count}], and no result was replaced. "
            f"The traceback is in build/{path.stem}.log.\n{error.ename}: {error.evalue}"
        )


if __name__ == "__main__":
    main()
