"""GML, GraphML, GEXF, Pajek and Matrix Market, each known by how it begins."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cliquekit.core.convert import as_graph, from_named_vertices, require_vertices
from cliquekit.core.graph import Graph
from cliquekit.reading.files import by_library
from cliquekit.reading.pajek import read_pajek
from cliquekit.reading.sources import Text
from cliquekit.reading.spelling import as_integers
from cliquekit.runtime.checks import require_memory

FORMAT_SUFFIXES = (".gml", ".graphml", ".gexf", ".mtx", ".paj")
TREE_GROWTH = 30  # networkx's parsers take about this many bytes for each byte of the file
GML_OPENING = re.compile(rb"^[ \t]*graph\s*\[", re.M)
OTHER_FORMATS = {
    "a web page or other XML": rb"\A\s*<(\?xml|!doctype|html)",
    "JSON": rb'\A\s*(\{\s*"|\[\s*[\[{])',
    "a Graphviz file": rb"\A\s*(strict )?(di)?graph\b[^\n]{0,80}\s*\{",
    "a DIMACS file": rb"^p (edge|col|sp|tw) +\d+ +\d+",
    "a UCINET file": rb"\Adl\b[\s,]*n ?=",
    "a GDF file": rb"\Anodedef>",
    "a Git LFS pointer, not the data": rb"\Aversion https://git-lfs",
}


def graph_format(text: Text) -> tuple[str, Callable[[Text], Graph]] | None:
    """The name and the reader of the text's format, or None for a table."""
    head = text.head[:20_000]
    opening = re.sub(rb"(?m)^[ \t]*%.*", b"", head).lstrip()[:20].lower()
    if head.lstrip().lower().startswith((b"%%matrixmarket", b"%matrixmarket")):
        return "Matrix Market", _matrix_market
    if opening.startswith((b"*vertices", b"*network")):
        return "Pajek", lambda text: read_pajek(text.whole(8))
    if b"graph" in head and GML_OPENING.search(head):
        return "GML", _gml
    if opening.startswith(b"<") and (root := re.search(rb"<(graphml|gexf)\b", head)):
        return ("GraphML", _graphml) if root[1] == b"graphml" else ("GEXF", _gexf)
    for name, pattern in OTHER_FORMATS.items():
        if re.search(pattern, head[:4000], re.I | re.M):
            raise ValueError(
                f"this is {name}, which is not read. See docs/input.md for the formats that are."
            )
    return None


def _named(graph: Any, attributes: tuple[str, ...]) -> Graph:
    """Label the vertices by the first of these attributes that tells them all apart, or else by their ids."""
    simple = as_graph(graph)
    ids = simple.labels.tolist()
    choices = [[graph.nodes[vertex].get(attribute) for vertex in ids] for attribute in attributes]
    for names in (*choices, ids):
        labels = as_integers(list(map(str, names)))
        if None not in names and len(set(labels)) == len(ids):
            named = from_named_vertices(labels, *simple.edge_numbers(), simple.notes)
            return replace(named, dropped_loops=simple.dropped_loops, dropped_repeats=simple.dropped_repeats)
    return simple


def _gml(text: Text) -> Graph:
    import networkx as nx

    # networkx refuses a repeated edge unless the graph says that it may have them.
    source = GML_OPENING.sub(b"graph [ multigraph 1 ", text.whole(TREE_GROWTH), count=1).decode()
    with by_library("GML"):
        return _named(nx.parse_gml(source, label=None), ("label", "name"))


def _graphml(text: Text) -> Graph:
    from networkx.readwrite.graphml import GraphMLReader

    source = text.whole(TREE_GROWTH).decode()
    source = source.replace("<graphml>", f'<graphml xmlns="{GraphMLReader.NS_GRAPHML}">', 1)
    with by_library("GraphML"):
        graphs = list(GraphMLReader(force_multigraph=True)(string=source.lstrip()))
    if len(graphs) != 1:
        raise ValueError(f"it holds {len(graphs)} graphs. Save each in a file of its own.")
    generated = all(re.fullmatch(r"n\d+", vertex or "") for vertex in graphs[0])  # by igraph or yEd
    return _named(graphs[0], ("name", "label") if generated else ())


def _gexf(text: Text) -> Graph:
    from networkx.readwrite.gexf import GEXFReader

    source = text.whole(TREE_GROWTH).decode()
    # The versions agree on nodes and edges, but networkx knows each by one spelling of its address.
    source = re.sub(r'xmlns="[^"]*gexf\.net[^"]*"', 'xmlns="http://www.gexf.net/1.2draft"', source, count=1)
    with by_library("GEXF"):
        return _named(GEXFReader()(io.StringIO(source.lstrip())), ("label",))


def _matrix_market(text: Text) -> Graph:
    from scipy.io import mminfo, mmread

    source = b"%%" + text.whole(3).strip().lstrip(b"%") + b"\n"  # Network Repository writes one percent sign.
    with by_library("Matrix Market"):
        rows, columns, entries, *_ = mminfo(io.BytesIO(source))
    require_vertices(max(rows, columns), "this matrix")
    if rows != columns:
        raise ValueError(f"an adjacency matrix must be square, and this one is {rows:,} by {columns:,}.")
    if entries > 2 * len(source):
        raise ValueError(f"the header claims {entries:,} entries, more than the file has room for.")
    require_memory(64 * entries, f"The {entries:,} entries of this matrix", "An edge list takes less.")
    with by_library("Matrix Market"):
        from scipy.sparse import coo_array

        graph = as_graph(coo_array(mmread(io.BytesIO(source))))
    return replace(graph, labels=np.arange(1, rows + 1), notes=graph.notes[1:])
