"""From what a user holds to the answer: beside pivoterpy, and for each public function as its input grows."""

import gzip
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pivoterpy
from inputs import STATIC, available, geometric_edges, row
from timing import in_child

import cliquekit as ck

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "clique_counts": ck.clique_counts,
    "vertex_clique_counts": ck.vertex_clique_counts,
    "edge_clique_counts": ck.edge_clique_counts,
    "list_cliques": partial(ck.list_cliques, k=3),
    "clustering": ck.clustering,
    "vertex_clustering": ck.vertex_clustering,
    "maximal_cliques": ck.maximal_cliques,
    "communities": ck.communities,
    "percolation": lambda graph, n_jobs: ck.percolation(graph, 4),
}


def saved(edges: np.ndarray, folder: str) -> Path:
    file = Path(folder, "edges.txt.gz")
    file.write_bytes(gzip.compress("".join(f"{u} {v}\n" for u, v in edges.tolist()).encode(), 1))
    return file


def pivoterpy_from_file(file: Path) -> Any:
    return pivoterpy.pivoter(pivoterpy.from_edge_list(np.loadtxt(file, int).tolist()))


def beside_pivoterpy(name: str, graph: ck.Graph, folder: str) -> Iterator[dict[str, Any]]:
    edges = np.column_stack(graph.edge_numbers())
    file, held = saved(edges, folder), nx.empty_graph(graph.n_vertices)
    held.add_edges_from(edges.tolist())
    for job, tool, call in (
        ("networkx to counts", "cliquekit", lambda: ck.clique_counts(held, n_jobs=1)),
        ("networkx to counts", "pivoterpy", lambda: pivoterpy.pivoter(pivoterpy.from_networkx(held))),
        ("file to counts", "cliquekit", lambda: ck.clique_counts(ck.read_graph(file), n_jobs=1)),
        ("file to counts", "pivoterpy", partial(pivoterpy_from_file, file)),
    ):
        yield row(job, name, tool, 1, in_child(call, timeout=4, budget=0.2))


def every_function(name: str, edges: np.ndarray, folder: str) -> Iterator[dict[str, Any]]:
    held, file = nx.Graph(edges.tolist()), saved(edges, folder)
    routes = {"array": lambda: edges, "networkx": lambda: held, "file": partial(ck.read_graph, file)}
    for job, function in FUNCTIONS.items():
        for route, get in routes.items():

            def call(function: Any = function, get: Any = get) -> Any:
                return function(get(), n_jobs=1)

            if len(edges) < 100:
                call()
            yield row(job, name, f"cliquekit from {route}", 1, in_child(call, budget=0.1))


def measure() -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        yield from every_function("karate", np.array(nx.karate_club_graph().edges), folder)
        for size in 20_000, 200_000:
            yield from every_function(f"geometric, {size:,} edges", geometric_edges(size), folder)
        for name, graph in available(STATIC):
            yield from beside_pivoterpy(name, graph, folder)
