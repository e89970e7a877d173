"""Users' labels, made to stay text wherever they are written."""

import csv
import io
import os
import re
from typing import TYPE_CHECKING

from cliquekit.runtime.files import replacing

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"(?![+-]?\d*\.?\d*(e[+-]\d+)?$)\s*[=+\-@]|[\t\r]")  # A signed number is harmless.
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # At the start of a row these would be options of \\.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "\n": " ", "\r": " "}
    | {"\N{GREEK SMALL LETTER GAMMA}": r"$\gamma$", "μ": r"$\mu$", "±": r"$\pm$", "\N{MINUS SIGN}": "$-$"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$"}
)
_MARKDOWN = str.maketrans(
    {sign: "\\" + sign for sign in "`*_[]|~#"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": " ", "\r": " "}
    # MathJax runs after Markdown has removed the backslashes, but it does not look across tags.
    | {sign: f"<span>&#{ord(sign)};</span>" for sign in "$\\"}
)


def write_csv(frame: "pd.DataFrame", path: str | os.PathLike[str], *, index: bool = True) -> None:
    """Write a table for a spreadsheet, whole or not at all.

    The byte-order mark makes Excel read it as UTF-8, and an apostrophe leads any cell that would be run as a
    formula. The cells are guarded as written, so that no kind of label or index is missed.
    """
    text = frame.to_csv(index=index, float_format="%.12g", lineterminator="\r\n")
    with replacing(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(io.StringIO(text, newline=""))
        csv.writer(file, lineterminator="\n").writerows(
            [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows
        )


def latex_text(value: object) -> str:
    r"""
    >>> print(latex_text("a_b & c"))
    a\_b \& c
    """
    return str(value).translate(_LATEX)


def markdown_text(value: object) -> str:
    r"""
    >>> print(markdown_text("<b>a_b</b>"))
    &lt;b&gt;a\_b&lt;/b&gt;
    """
    return str(value).translate(_MARKDOWN)


def plot_text(value: object) -> str:
    r"""
    >>> print(plot_text("$x_1$"))
    \$x_1\$
    """
    text = str(value).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text  # A legend leaves out labels that start with _.
