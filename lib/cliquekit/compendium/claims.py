"""Each table, figure and checkable statement of a paper, with what a notebook found."""

from typing import Any

import numpy as np
import pandas as pd

from cliquekit.compendium.outputs import ROOT, output_path, write_text
from cliquekit.runtime.checks import one_of

PAPERS = ("Bonato and Zhang", "Evans")
VERDICTS = (
    "reproduced",
    "differs",
    "shown on our own graphs",
    "not seen on our own graphs",
    "data not available",
)
NOT_CHECKED = "not checked with these settings"
STANDARD_ERRORS = 3


class Claims:
    """The verdicts of one notebook. All text is plain, not Markdown.

    Parameters
    ----------
    notebook : str
        Its name, such as "06_karate".
    paper : {"Bonato and Zhang", "Evans"}
    checked : bool, default True
        False if the notebook's settings are not the paper's, so that its results say nothing of the claims.

    Examples
    --------
    >>> claims = Claims("06_karate", "Evans")
    >>> claims.check("Section 3", "The club has 45 triangles", holds=True, found="45 triangles")
    """

    def __init__(self, notebook: str, paper: str, checked: bool = True) -> None:
        self.paper, self.checked = one_of("paper", paper, PAPERS), checked
        self._file = f"data/derived/claims/{notebook}.csv"
        self._rows: dict[tuple[str, str], tuple[str, str]] = {}  # Running a cell again replaces its rows.

    def check(
        self, where: str, claim: str, holds: bool, found: str, why: str = "", *, own: bool = False
    ) -> None:
        """Record a claim and its place in the paper. `found` is our figure; `why` explains a difference.

        `own` says that the evidence comes from graphs of our choosing, and not from the paper's.
        """
        remark = found if holds or not why else f"{found.rstrip('.')}. {why}"
        self._rows[where, claim] = (VERDICTS[2 * own + (not holds)], remark)

    def unavailable(self, where: str, claim: str, why: str) -> None:
        """Record a claim that cannot be checked without data that this run lacks."""
        self._rows[where, claim] = (VERDICTS[-1], why)

    def save(self) -> pd.DataFrame:
        """Write the verdicts for the scorecard, and return them so that a cell can end with the call."""
        if not self.checked:
            return pd.read_csv(ROOT / self._file, index_col="where")[["claim"]].assign(verdict=NOT_CHECKED)
        rows = [(*claim, *finding) for claim, finding in self._rows.items()]
        table = pd.DataFrame(rows, columns=["where", "claim", "verdict", "found"])
        text = table.assign(paper=self.paper).to_csv(index=False, lineterminator="\n")
        write_text(output_path(self._file), text)
        return table.set_index("where")

    def check_column(self, where: str, claim: str, cells: pd.DataFrame, why: str) -> None:
        """A column of accuracies is reproduced if every one of its cells from `beside_paper` agrees."""
        found = f"{cells['within'].sum()} of {len(cells)} cells agree"
        largest = f"the largest difference is {cells['difference'].abs().max():.1f} points"
        self.check(where, claim, cells["within"].all(), f"{found}; {largest}", why)


def beside_paper(scores: pd.DataFrame, paper: pd.DataFrame, paper_splits: int = 100) -> pd.DataFrame:
    """Our accuracies beside the paper's, a row per cell, with the difference and whether chance explains it.

    `scores` has a row per cell and a column per split. A cell is `within` the `tolerance` of three standard
    errors of the difference between two independent means.
    """
    ours = pd.DataFrame({"mean": scores.mean(axis=1), "sd": scores.std(axis=1, ddof=0)})
    cells = ours.join(paper.set_index(ours.index.names).add_prefix("paper_"))
    error = np.sqrt(cells["sd"] ** 2 / scores.shape[1] + cells["paper_sd"] ** 2 / paper_splits)
    cells = cells.assign(difference=cells["mean"] - cells["paper_mean"], tolerance=STANDARD_ERRORS * error)
    return cells.assign(within=cells["difference"].abs() <= cells["tolerance"])


def cell_text(cell: Any) -> str:
    """A row of `beside_paper` as "ours (the paper's)", with a star if the two do not agree."""
    ours = "not available" if pd.isna(cell["mean"]) else f"{cell['mean']:.1f}±{cell['sd']:.1f}"
    star = "*" * bool(abs(cell["difference"]) > cell["tolerance"])
    theirs = f"({cell['paper_mean']:.1f}±{cell['paper_sd']:.1f})"
    return ours if pd.isna(cell["paper_mean"]) else f"{ours}{star} {theirs}"
