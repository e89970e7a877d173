"""The graphs that the counting benchmarks run on."""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import igraph
import networkit
import networkx as nx
import numpy as np
import pivoterpy
from scipy.spatial import KDTree

import cliquekit as ck

STATIC = (
    *(
        "ca-AstroPh",
        "ca-CondMat",
        "ca-HepPh",
        "ca-HepTh",
        "com-DBLP",
        "ego-Twitter",
        "email-Enron",
        "facebook_combined",
    ),
    *("musae_facebook", "soc-Epinions1", "soc-Slashdot0902", "soc-redditHyperlinks-body.pairs"),
    *("web-NotreDame", "wiki-Vote"),
)


def available(names: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    for name in names:
        with suppress(ck.datasets.Unavailable):
            yield name, ck.datasets.load(name)


def geometric_edges(n_edges: int) -> np.ndarray:
    """About that many edges between near points of a square, 20 at each, numbered in no useful order."""
    points = np.random.default_rng(0).random((n_edges // 10, 2))
    return KDTree(points).query_pairs(np.sqrt(20 / np.pi / len(points)), output_type="ndarray")


def generated() -> Iterator[tuple[str, ck.Graph]]:
    """Graphs that no kernel was tuned on."""
    random.seed(0)  # igraph draws from this generator.
    yield "G(250, 0.5)", ck.as_graph(nx.gnp_random_graph(250, 0.5, seed=0))
    yield "G(90, 0.8)", ck.as_graph(nx.gnp_random_graph(90, 0.8, seed=0))
    yield "geometric, 500,000 edges", ck.as_graph(geometric_edges(500_000))
    yield "power law, 500,000 edges", ck.as_graph(igraph.Graph.Static_Power_Law(50_000, 500_000, 2.1))


def edge_list(graph: ck.Graph) -> list[tuple[int, int]]:
    return list(zip(*(ends.tolist() for ends in graph.edge_numbers()), strict=True))


def for_pivoterpy(graph: ck.Graph) -> pivoterpy.Graph:
    return pivoterpy.Graph(edge_list(graph), graph.n_vertices)


def for_networkit(graph: ck.Graph) -> networkit.Graph:
    return networkit.GraphFromCoo(tuple(end.astype(np.uint64) for end in graph.edge_numbers()), len(graph))


def row(job: str, source: str, tool: str, threads: int, measured: dict[str, Any]) -> dict[str, Any]:
    return {"job": job, "input": source, "tool": tool, "threads": threads, **measured}
