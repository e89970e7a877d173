"""Which rows of a text table are not data: a title, a header, a footer. In doubt, the user is asked.

One test runs through all of it: a row is data if its vertices come again in other rows.
"""

import re
from collections.abc import Sequence
from statistics import multimode
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cliquekit.core import columns as naming
from cliquekit.core.cells import CLOCK, DATE, MISSING, NUMBER
from cliquekit.reading.text import SAMPLE_ROWS, Comments, Row

UNIT = re.compile(r"[-:\u2013\u2014]*|\([^,]*\)|\[[^,]*\]")
FOOTER = re.compile(r"(?i)(grand )?(totals?|sum|exported|generated|printed|source:)(\W|$)")


def title_rows(rows: list[Row], separator: str, wanted: Sequence[Any], header: bool | None) -> int:
    """How many first rows are a title: text that stands above a header, or is not shaped like the table."""
    if NUMBER.match(rows[0][0]) and len(rows[0]) > 1:
        return 0
    width = max(multimode(map(len, rows[len(rows) // 2 :])))
    stated = [at for at, row in enumerate(rows) if len(row) <= width + 2 and _states_ends(row, wanted)]
    top = stated[0] if stated and header is not False else None
    for at, row in enumerate(rows[:-1]):
        cells, below = [cell for cell in row if cell], rows[at + 1 :]
        misshapen = len(cells) == 1 < width or (separator == " " and len(row) > width)
        above_header = _is_wordy(row, below) and _is_wordy(below[0], below[1:])
        is_title = (misshapen or above_header) and not NUMBER.match(cells[0]) if top is None else at < top
        if not is_title or any(cells[0] in other[:2] for other in rows[max(at, top or 0) + 1 :]):
            return at
    return top or 0


def is_header(rows: list[Row], line: int, cells: pa.Table, wanted: Sequence[Any], separator: str) -> bool:
    """Whether the first of a table's rows names its columns."""
    row, below, rival = rows[0], rows[1:], "a header"
    if all(map(NUMBER.match, row)) and not _heads_matrix(row, below) and not _states_ends(row, wanted):
        # pandas heads unnamed columns with 0,1. Some files begin with their numbers of vertices and edges.
        if row == list(map(str, range(len(row)))) and separator != " ":
            doubt = _mentions(cells, "0") == 1 < len(cells) != len(row) + 1
        else:
            doubt, rival = _states_sizes(row, cells), "the numbers of vertices and edges"
    elif _is_sure_header(row, below, wanted):
        return True
    elif _has_number(row[2:]) or DATE.match(row[0]):
        return False
    else:
        ends = naming.named_ends(row) or naming.paired_ends(row)
        usual = ends or len(naming.named(row[:3], naming.USUAL)) >= (2 if len(row) < 4 else 1)
        recurs = any(_mentions(cells, cell) > _copies(row, cells).sum() for cell in row[:2] if cell)
        shapes = {shape(other[0]) for other in rows[:3]}
        coded = len(shapes) == 1 and "0" in shapes.pop()  # as v8 is, above v1 and v2
        if recurs and coded and not re.fullmatch(r"\D{3,}1", row[0]):  # Only node1 is as likely a header.
            return False
        if bool(usual or _is_wordy(row, below)) != (recurs or coded):
            return not (recurs or coded)
        doubt = recurs or coded or bool(below)
    if doubt:
        advice = "Pass header=True to skip it, or header=False to keep it"
        raise ValueError(f"line {line}: {row!r:.200} could be an edge or {rival}. {advice}.")
    return False


def _is_sure_header(row: Row, below: list[Row], wanted: Sequence[Any]) -> bool:
    stated = _states_ends(row, wanted) and bool(wanted or naming.named(row, "source"))
    numbered = row[1:] == list(map(str, range(len(row) - 1))) and naming.named(row[:1], naming.MEMBER)
    has_corner = bool(numbered or not row[0]) and bool(below) and all(other[0] for other in below)
    above_weights = _is_wordy(row[2:], [other[2:] for other in below]) and not _has_number(row)
    return stated or has_corner or above_weights or _heads_matrix(row, below)


def _states_sizes(row: Row, cells: pa.Table) -> bool:
    if row[-1] not in (str(len(cells) - 1), str(2 * len(cells) - 2)) or len(cells) < 5 or len(row) > 3:
        return False
    labels = {label for column in cells.columns[:2] for label in column[1:].unique().to_pylist()}
    highest = max(int(label) if label.isdecimal() else 0 for label in labels)
    return row[0] in map(str, (len(labels), highest, highest + 1))


def without_header(header: Row, cells: pa.Table, lines: pd.Index) -> tuple[pa.Table, pd.Index]:
    """The rows below the header. Files that were joined end to end repeat it, and those copies go too."""
    copies = _copies(header, cells)
    if not _has_number(header) and 1 < copies.sum() >= _mentions(cells, header[1]):
        return cells.filter(~copies), lines[~copies]
    return cells[1:], lines[1:]


def aligned(rows: list[Row], width: int, quoted: bool, by_position: bool) -> Row:
    """The header, with a blank for each column that it skips: a clock time after a date, or R's row names."""
    (*names,), *below = rows
    for at, cell in enumerate(below[0] if below else []):
        if len(names) < width and CLOCK.match(cell) and any(map(DATE.match, below[0][:at])):
            names.insert(at, "")
    keyed = len({row[0] for row in below}) == len(below) > 0 and (quoted or _heads_matrix(names, below))
    if len(names) == width - 1 and keyed:
        return ["", *names]
    if not by_position and any(any(row[len(names) :]) for row in below):
        advice = "Say which columns to read with columns=, by position from 0"
        raise ValueError(f"the header {names!r:.200} has fewer cells than the rows. {advice}.")
    return names + [""] * (width - len(names))


def in_comment(comment: str, separator: str, width: int) -> Row:
    """The names in a comment just above the data, such as "# time source target", if they fit."""
    names = [name.strip() for name in comment.lstrip("#% ").split(separator.strip(" ") or None)]
    ends = len(names) == width and (naming.named_ends(names) or naming.paired_ends(names))
    return names if ends and abs(ends[0] - ends[1]) == 1 else []  # not "from 2001 to 2005"


def has_footer(cells: pa.Table, lines: pd.Index, footer: bool | None) -> bool:
    """Whether to drop the last row. Words that come nowhere else are suspect if their row stands out."""
    if len(cells) < 2 or footer is not None:
        return bool(footer)
    first, before, last = ([cells[at][row].as_py() for at in (0, 1)] for row in (0, -2, -1))
    if all(map(UNIT.fullmatch, first)) and not all(map(UNIT.fullmatch, last)):
        raise ValueError(f"line {lines[0]}: {first} looks like units, not an edge. Delete the row.")
    words = [cell for cell in last if cell and not NUMBER.match(cell)]
    if words and not last[0].startswith("#"):
        unlike = any(_kind(last[at]) != _kind(before[at]) for at in (0, 1) if last[at] and before[at])
        apart = np.diff(lines[-4:]).max() > lines[1] - lines[0]
        stands_out = apart or (unlike and len(cells) > 3 and last[0] in words) or FOOTER.match(words[0])
        if stands_out and all(_mentions(cells, word) == 1 for word in words):
            doubt = f"line {lines[-1]}: {last!r:.99} could be an edge, a total or a footer"
            raise ValueError(f"{doubt}. Pass footer=True to skip it, or footer=False to keep it.")
    return False


def confirm_comments(comments: Comments, separator: str, header_line: int, stated: bool | None) -> None:
    """Among rows of text, a line such as #tag,other may be one of them."""
    for line, comment in comments.items():
        if stated is None and line > header_line and re.match(rf"[#%]\w.*[{separator}\t]", comment):
            advice = "Pass comments=True to skip such lines, or comments=False to read them"
            raise ValueError(f"line {line}: {comment!r:.80} could be a comment or a row. {advice}.")


def confirm_one_table(cells: pa.Table, lines: pd.Index) -> None:
    """A header further down, unlike the first, begins another table."""
    at = pc.index(pc.is_in(cells[0], pa.array(["source", "Source", "SOURCE"])), True).as_py()
    if at > 0 and cells[1][at].as_py().lower() == "target" and _mentions(cells, cells[0][at].as_py()) == 1:
        raise ValueError(f"line {lines[at]}: a second table begins here. Save each in a file of its own.")


def shape(cell: str) -> str:
    """A cell with a 0 for each run of digits, so that v8 and v12 are alike."""
    return re.sub(r"\d+", "0", cell)


def _kind(cell: str) -> tuple[bool, bool]:
    return bool(NUMBER.match(cell)), bool(DATE.search(cell))


def _mentions(cells: pa.Table, cell: str) -> int:
    return sum(pc.sum(pc.equal(column, cell)).as_py() or 0 for column in cells.columns[:2])


def _copies(row: Row, cells: pa.Table) -> np.ndarray:
    return np.asarray(pc.and_(pc.equal(cells[0], row[0]), pc.equal(cells[1], "".join(row[1:2]))))


def _states_ends(row: Row, wanted: Sequence[Any]) -> bool:
    """Whether a row has the names that the user gave, or else such names as source and target."""
    if names := {name.lower() for name in wanted if isinstance(name, str)}:
        return names <= {cell.lower() for cell in row}
    return len(row) < 100 and any(len(row[at]) > 1 for at in naming.named_ends(row))


def _has_number(row: Row) -> bool:
    return any(NUMBER.match(cell) or DATE.match(cell) for cell in row)


def _is_wordy(row: Row, below: list[Row]) -> bool:
    """Whether a row has no number, and has a word in a column that ends in numbers."""
    columns = zip(row, *(other for other in below[-10:] if len(other) >= len(row)), strict=False)
    return not _has_number(row) and any(
        word.lower() not in MISSING and 2 * sum(_has_number([cell]) for cell in cells) > len(cells)
        for word, *cells in columns
    )


def _heads_matrix(row: Row, below: list[Row]) -> bool:
    """Whether the rows below begin with the names in this one, which may lack a corner above those."""
    names = {other[0] for other in below if len(other) == len(below[0])}
    order = len(below[0]) - 1 if below else 0
    cornered = len(row) == order or (len(row) > order and not NUMBER.match(row[0]))
    enough = len(names) == len(below) >= min(order, SAMPLE_ROWS // 2) > 1
    return cornered and enough and names <= set(row[-order:])
