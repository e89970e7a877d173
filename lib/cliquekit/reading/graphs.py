"""One graph from a file, and groups of vertices from a file."""

import re
from dataclasses import replace
from itertools import islice
from typing import Any

import networkx as nx
import pandas as pd

from cliquekit.core import columns as naming
from cliquekit.core.convert import as_graph, at_least, check_min_weight
from cliquekit.core.frames import from_frame
from cliquekit.core.graph import Graph
from cliquekit.core.groups import groups_in_frame
from cliquekit.reading.files import File, PathLike, opened, suffix
from cliquekit.reading.formats import FORMATS, format_of, read_graph6, the_only
from cliquekit.reading.headers import confirm_comments
from cliquekit.reading.spelling import as_integers, number_spelled, speller
from cliquekit.reading.tables import PARQUET, Options, read_parquet, read_table, text_of
from cliquekit.reading.text import prepared, split_rows
from cliquekit.runtime.checks import one_of

GRAPH6 = (".g6", ".s6")
FORMAT_ENDINGS = (".gml", ".graphml", ".gexf", ".mtx", ".paj")
UNREAD = re.compile(r"\.(xlsb?|ods|numbers|tar|tgz|7z|rar|zst|jsonl?|np[yz]|mat|pkl|dot|gv|lgl|metis)")
TWO_MODE = re.compile(rb"% ?bip\b")  # KONECT's mark for a table whose two columns each count from 1


def read_graph(
    path: PathLike | File, min_weight: float | None = None, *, format: str | None = None, **options: Any
) -> Graph:
    """The simple undirected graph in a file. Its display says what was read and what was dropped.

    Reads edge lists and adjacency matrices (text, Excel, Parquet), adjacency lists, GML, GraphML, GEXF,
    Pajek, Matrix Market and graph6, also packed as gz, bz2, xz or zip. Time and memory are linear in the size
    of the file. The options after `min_weight` are needed only when an error asks for one.

    Parameters
    ----------
    path : str or Path
        A file. It may lie in a zip archive, as in "archive.zip/edges.csv".
    min_weight : float, optional
        Keep only the edges of at least this weight. All the vertices stay.
    format : "adjlist", optional
        Each line is a vertex and then its neighbours. The ending .adjlist says the same.
    columns : tuple, optional
        The source, the target and perhaps the weight, by name or by position from 0. None for the weight
        ignores it.
    header, footer : bool, optional
        Whether the first row names the columns, and whether the last row is to be skipped.
    separator : str, optional
        The mark between cells; " " means any run of blanks.
    comments : bool, optional
        Whether a line that begins like #word or %word is a comment, rather than a row.
    sheet : str or int, optional
        Which sheet of a workbook.
    encoding : str, default "utf-8"

    Raises
    ------
    ValueError
        If the file could mean two graphs. The message names the option that settles it.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "friends.csv"
    >>> _ = file.write_text("Source,Target,Weight\\nAna,Bo,2\\nBo,Cy,1\\nCy,Ana,1\\nBo,Ana,5\\n")
    >>> read_graph(file)
    <Graph: 3 vertices, 3 weighted edges; header: Source, Target, Weight; repeats dropped: 1>
    """
    chosen = Options(**options)
    check_min_weight(min_weight)
    one_of("format", format, (None, "adjlist"))
    with opened(path) as file:
        if suffix(file) in PARQUET:
            return as_graph(read_parquet(file), min_weight, columns=chosen.columns)
        if UNREAD.fullmatch(suffix(file)):
            raise ValueError("such files are not read. Save it as CSV, or load it and then use as_graph.")
        text = text_of(file, chosen)
        if suffix(file) in GRAPH6:
            return as_graph(the_only(read_graph6(text)), min_weight)
        if format or suffix(file) == ".adjlist":
            rows = _lines(text, chosen)
            network = nx.empty_graph(row[0] for row in rows)
            network.add_edges_from((vertex, other) for vertex, *others in rows for other in others)
            return as_graph(network, min_weight)
        if name := format_of(text):
            graph, notes = FORMATS[name][1](text, min_weight), (f"read as {name}",)
        elif suffix(file) in FORMAT_ENDINGS:
            raise ValueError("it does not begin as such files do. If it is an edge list, rename it to .txt.")
        else:
            frame, notes = read_table(text, chosen)  # type: ignore[assignment]
            if TWO_MODE.match(text) and frame.dtypes.iloc[1].kind == "i":
                frame.isetitem(1, frame.iloc[:, 1].astype(int) + int(frame.iloc[:, 0].max()))
                notes += ("two-mode, with the second side numbered on from the first",)  # type: ignore[assignment]
            del text
            graph = from_frame(frame, chosen.columns, min_weight, speller(chosen.columns))
        return at_least(replace(graph, notes=notes + graph.notes), min_weight)


def read_groups(path: PathLike, *, format: str | None = None, **options: Any) -> list[set[Any]]:
    """The groups in a file, for `from_groups` or as the truth for `cover_scores`.

    The file has a line per group; or a row per membership, with columns for the member and the group; or a
    row per member, with a column of zeros and ones for each group.

    Parameters
    ----------
    path : str or Path
    format : {"lines", "named lines"}, optional
        Each line lists a group's members; with "named lines", after the name of the group.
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
    one_of("format", format, (None, "lines", "named lines"))
    with opened(path) as file:
        if suffix(file) in PARQUET:
            return groups_in_frame(read_parquet(file), chosen.columns)[1]
        text = text_of(file, chosen)
        columns = chosen.columns or ((0, 1) if TWO_MODE.match(text) else None)
        if not format and (columns or _is_table(text, chosen)):
            return groups_in_frame(read_table(text, chosen)[0], columns, number_spelled)[1]
        rows = _lines(text, chosen, named=format == "named lines")
        if not format and _may_be_named(rows):
            raise ValueError(
                f"each line begins with a cell that comes nowhere else, such as {rows[0][0]!r}. Pass "
                'format="named lines" if those name the groups, or format="lines" if they are members.'
            )
        return [set(row) for row in rows if row]


def _lines(text: bytes, options: Options, named: bool = False) -> list[list[Any]]:
    """The labels on each line, in rows of any length."""
    text, separator, comments = prepared(text, options.separator, options.comments)
    lines = list(split_rows(text, separator))
    rows = {line: [*filter(None, row[named:])] for line, row in lines[bool(options.header) :]}
    cells = pd.Series(rows, dtype=object).rename_axis("line").explode().dropna()
    labels, numbers, _ = number_spelled(cells, cells)
    if labels.dtype == object:
        confirm_comments(comments, separator, lines[0][0], options.comments)
    spelled = iter(labels[numbers].tolist())
    return [list(islice(spelled, len(row))) for row in rows.values()]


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
    """Whether the first cells stand out: as words before numbers, or by never recurring where members do."""
    firsts, members = {row[0] for row in rows}, [str(cell) for row in rows for cell in row[1:]]
    if len(firsts) < len(rows) or not members or not all(isinstance(first, str) for first in firsts):
        return False
    by_chance = (len(set(members)) / len(members)) ** len(rows)  # that as many members would not recur
    return firsts.isdisjoint(members) and (by_chance < 0.05 or as_integers(members) != members)
