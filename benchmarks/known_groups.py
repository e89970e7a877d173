"""The default communities and three peers, timed and scored on the networks whose groups are known."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import igraph
import infomap
import nbformat
import networkit
import numpy as np
import pandas as pd
from inputs import edge_list, for_networkit, row

import cliquekit as ck

NOTEBOOK = Path(__file__).parents[1] / "notebooks/11_known_communities.ipynb"


def by_infomap(graph: ck.Graph) -> list[tuple[int, int]]:
    flow = infomap.Infomap("--two-level --silent")
    flow.add_links(edge_list(graph))
    flow.run()
    return list(flow.get_modules().items())


def by_lfm(graph: ck.Graph) -> list[tuple[int, int]]:
    built = for_networkit(graph)
    cover = networkit.community.LFM(built, networkit.scd.LFMLocal(built)).run().getCover()
    return [(vertex, community) for vertex in range(len(graph)) for community in cover.subsetsOf(vertex)]


def by_leiden(graph: ck.Graph) -> list[tuple[int, int]]:
    found = igraph.Graph(len(graph), edge_list(graph)).community_leiden("modularity")
    return list(enumerate(found.membership))


def by_cliquekit(graph: ck.Graph) -> np.ndarray:
    return np.column_stack(ck.communities(graph).membership_matrix.nonzero())


# Each gives (vertex number, community) for every membership. Its time includes building its own graph.
METHODS: dict[str, Callable[[ck.Graph], Any]] = {
    "cliquekit": by_cliquekit,
    "Infomap": by_infomap,
    "NetworKit LFM": by_lfm,
    "igraph Leiden": by_leiden,
}


def protocol() -> dict[str, Any]:
    """The notebook's own networks and rule for scoring, so that the peers are scored just as we are."""
    names: dict[str, Any] = {}
    for cell in nbformat.read(NOTEBOOK, as_version=4).cells:
        if {"parameters", "protocol"} & set(cell.metadata.get("tags", ())):
            exec(cell.source, names)
    return names


def measure() -> Iterator[dict[str, Any]]:
    notebook = protocol()
    by_cliquekit(ck.datasets.karate()[0])
    for name in notebook["networks"]:
        with suppress(ck.datasets.Unavailable):
            cases = notebook["known"](name)
            for tool, method in METHODS.items():
                random.seed(0)  # igraph draws from this generator.
                networkit.setSeed(0, False)
                seconds, scores = 0.0, []
                for graph, groups in cases:
                    start = time.perf_counter()
                    vertices, communities = np.reshape(method(graph), (-1, 2)).T
                    seconds += time.perf_counter() - start
                    found = pd.Series(graph.labels[vertices]).groupby(communities).agg(set)
                    scores.append(notebook["nmi"](graph, found, groups))
                yield row("known groups", name, tool, 2, {"seconds": seconds, "quality": np.mean(scores)})
