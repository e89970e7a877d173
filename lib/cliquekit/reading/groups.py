"""Groups of vertices from a file, and lines of any length."""

import re
from itertools import islice, pairwise
from typing import Any

import pandas as pd

from cliquekit.core import columns as naming
from cliquekit.core.groups import gathered, groups_in_frame
from cliquekit.reading.files import PathLike, opened, suffix
from cliquekit.reading.headers import confirm_comments, shape
from cliquekit.reading.spelling import number_spelled
from cliquekit.reading.tables import PARQUET, Options, read_parquet, read_table, text_of
from cliquekit.reading.text import prepared, split_rows
from cliquekit.runtime.checks import one_of

TWO_MODE = re.compile(rb"\s*% ?bip\b")  # KONECT's mark for a table whose two columns each count from 1


def read_groups(path: PathLike, *, format: str | None = None, **options: Any) -> list[set[Any]]:
    """The groups in a file, for `from_groups` or as the truth for `cover_scores`.

    The file has a line per group; or a row per membership, with columns for the member and the group; or a
    row per member, with a column of zeros and ones for each group.

    Parameters
    ----------
    path : str or Path
    format : {"lines", "named lines", "member lines"}, optional
        Each line lists a group's members; with "named lines", after the name of the group. With "member
        lines" it has a member and then that member's groups, as the LFR benchmark writes them.
    **options
        Those of `read_graph`. Here `columns` is (member, group).

    Examples
    --------
    >>> file = getfixture("tmp_path") / "papers.csv"
    >>> _ = file.write_text("paper,author\\np1,Ana\\np1,Bo\\np2,Bo\\n")
    >>> [sorted(group) for group in read_groups(file)]
    [['Ana', 'Bo'], ['Bo']]
    """
    chosen = Options(**options)
    one_of("format", format, (None, "lines", "named lines", "member lines"))
    with opened(path) as file:
        if suffix(file) in PARQUET:
            return groups_in_frame(read_parquet(file, chosen), chosen.columns)[1]
        text = text_of(file, chosen)
        columns = chosen.columns or ((0, 1) if TWO_MODE.match(text) else None)
        if not format and (columns or _is_table(text, chosen)):
            return groups_in_frame(read_table(text, chosen)[0], columns, number_spelled)[1]
        rows = read_lines(text, chosen, format)
        if format == "member lines":
            return gathered((member, group) for member, *groups in rows for group in groups)
        if not format and _may_be_named(rows):
            raise ValueError(
                f"the first cells, such as {rows[0][0]!r}, are unlike the rest. Pass "
                'format="named lines" if they name the groups, format="member lines" if each is a member '
                'before its groups, or format="lines" if all the cells are members.'
            )
        return [set(row) for row in rows if row]


def read_lines(text: bytes, options: Options, format: str | None) -> list[list[Any]]:
    """The labels on each line, in rows of any length, without the name of a named line."""
    if re.search(rb"(?m) \{.*\}$", text):
        raise ValueError("its lines end in attributes of edges. Load it with networkx, then use as_graph.")
    text, separator, comments = prepared(text, options.separator, options.comments)
    lines = list(split_rows(text, separator))
    if options.header is None and len(lines) > 1 and _may_be_header(lines):
        doubt = f"line {lines[0][0]}: {lines[0][1]!r:.200} could be vertices, a title or a header"
        raise ValueError(f"{doubt}. Pass header=True to skip it, or header=False to keep it.")
    rows = {}
    for line, row in lines[bool(options.header) :]:
        if not format and not row[0] and lines[0][1][0]:
            raise ValueError(f'line {line} begins with a gap. For a group to a line, pass format="lines".')
        row[0] = row[0].removesuffix(":") if format else row[0]
        rows[line] = [*filter(None, row[format == "named lines" :])]
    cells = pd.Series(rows, dtype=object).rename_axis("line").explode().dropna()
    labels, numbers, _ = number_spelled(cells, cells)
    if labels.dtype == object:
        confirm_comments(comments, separator, lines[0][0], options.comments)
    spelled = iter(labels[numbers].tolist())
    return [list(islice(spelled, len(row))) for row in rows.values()]


def _may_be_header(lines: list[tuple[int, list[str]]]) -> bool:
    """Whether the first line is like no other: as author1, author2 are, or as words alone above a gap."""
    first, *rest = (set(map(shape, row)) for _, row in lines[:1000])
    apart = lines[1][0] > lines[0][0] + 1 and all(b - a == 1 for (a, _), (b, _) in pairwise(lines[1:9]))
    return not any(first & other for other in rest) and (apart or (len(first) == 1 and "0" in min(first)))


def _is_table(text: bytes, options: Options) -> bool:
    """Whether the rows are pairs, or zeros and ones, or stand under the name of a column of groups."""
    text, separator, _ = prepared(text, options.separator, options.comments)
    rows = [row for _, row in islice(split_rows(text, separator), 1000)]
    cells = [cell for row in rows[len(rows) // 2 :] for cell in row[1:]]
    ticked = bool(cells) and all(re.fullmatch(r"(?i)[01]([.,]\d*)?|x|yes|no|true|false|", c) for c in cells)
    width = len(rows[len(rows) // 2]) if rows else 0
    headed = any(len(row) == width and naming.named(row, naming.GROUP) for row in rows[:5])
    return ticked or headed or max(map(len, rows[1:] or rows), default=0) == 2


def _may_be_named(rows: list[list[Any]]) -> bool:
    """Whether the first cells stand out: by counting up, by their shape, or by never recurring."""
    firsts, members = [row[0] for row in rows], [cell for row in rows for cell in row[1:]]
    if len(set(firsts)) < len(rows) or not members:
        return False
    if isinstance(firsts[0], int):  # Members that are listed in order would never fall.
        counting = len(rows) > 2 and firsts == sorted(firsts) and firsts[-1] - firsts[0] < 1.2 * len(rows)
        return counting and any(row[0] >= other for row in rows for other in row[1:2])
    by_chance = (len(set(members)) / len(members)) ** len(rows)  # that as many members would not recur
    own, others = set(map(shape, firsts)), set(map(shape, set(members)))
    coded = own.isdisjoint(others) and len(rows) > 1 and (len(own) == 1 or others == {"0"})
    return coded or (set(firsts).isdisjoint(members) and by_chance < 0.05)
