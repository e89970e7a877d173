"""One graph from a file."""

import re
from dataclasses import replace
from typing import Any

import networkx as nx

from cliquekit.core.convert import as_graph, at_least, check_min_weight
from cliquekit.core.frames import from_frame
from cliquekit.core.graph import Graph
from cliquekit.reading.files import File, PathLike, opened, suffix
from cliquekit.reading.formats import FORMATS, format_of, read_graph6, the_only
from cliquekit.reading.groups import TWO_MODE, read_lines
from cliquekit.reading.spelling import speller
from cliquekit.reading.tables import PARQUET, Options, read_parquet, read_table, text_of
from cliquekit.runtime.checks import one_of

GRAPH6 = (".g6", ".s6")
FORMAT_ENDINGS = (".gml", ".graphml", ".gexf", ".mtx", ".paj")
UNREAD = re.compile(r"\.(xlsb?|ods|numbers|tar|tgz|7z|rar|zst|jsonl?|np[yz]|mat|pkl|dot|gv|lgl|metis|tgf)")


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
            return as_graph(read_parquet(file, chosen), min_weight, columns=chosen.columns)
        if UNREAD.fullmatch(suffix(file)):
            raise ValueError("such files are not read. Save it as CSV, or load it and then use as_graph.")
        text = text_of(file, chosen)
        if suffix(file) in GRAPH6:
            return as_graph(the_only(read_graph6(text)), min_weight)
        if format or suffix(file) == ".adjlist":
            rows = read_lines(text, chosen, "adjlist")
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
