"""Each table, figure and checkable statement of a paper, with what a notebook found."""

import pandas as pd

from cliquekit.compendium.outputs import output_path, write_text
from cliquekit.runtime.checks import one_of

PAPERS = ("Bonato and Zhang", "Evans")
REPRODUCED, DIFFERS, NO_DATA = VERDICTS = ("reproduced", "differs", "data not available")


class Claims:
    """The verdicts of one notebook, such as `Claims("06_karate", "Evans")`. All text is plain, not Markdown.

    >>> claims = Claims("06_karate", "Evans")
    >>> claims.check("Section 3", "The club has 45 triangles", holds=True, found="45 triangles")
    """

    def __init__(self, notebook: str, paper: str) -> None:
        self.notebook, self.paper = notebook, one_of("paper", paper, PAPERS)
        self._rows: dict[tuple[str, str], tuple[str, str]] = {}  # Running a cell again replaces its rows.

    def check(self, where: str, claim: str, holds: bool, found: str, why: str = "") -> None:
        """Record a claim and its place in the paper. `found` is our figure; `why` explains a difference."""
        remark = found if holds or not why else f"{found.rstrip('.')}. {why}"
        self._rows[where, claim] = (REPRODUCED if holds else DIFFERS, remark)

    def unavailable(self, where: str, claim: str, why: str) -> None:
        """Record a claim that cannot be checked without data that this run lacks."""
        self._rows[where, claim] = (NO_DATA, why)

    def save(self) -> pd.DataFrame:
        """Write the verdicts for the scorecard, and return them so that a cell can end with the call."""
        rows = [(*claim, *finding) for claim, finding in self._rows.items()]
        table = pd.DataFrame(rows, columns=["where", "claim", "verdict", "found"])
        text = table.assign(paper=self.paper).to_csv(index=False, lineterminator="\n")
        write_text(output_path(f"data/derived/claims/{self.notebook}.csv"), text)
        return table.set_index("where")
