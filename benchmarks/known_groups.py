"""The default communities and three peers, timed and scored on the networks whose groups are known."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
import pandas as pd
from community_peers import PEERS, Method
from inputs import row

import cliquekit as ck

NOTEBOOK = Path(__file__).parents[1] / "notebooks/11_known_communities.ipynb"


def by_cliquekit(graph: ck.Graph) -> Method:
    return lambda: ck.communities(graph), lambda cover: np.column_stack(cover.membership_matrix.nonzero())


def protocol() -> dict[str, Any]:
    """The notebook's own networks and rule for scoring, so that the peers are scored just as we are."""
    names: dict[str, Any] = {}
    for cell in nbformat.read(NOTEBOOK, as_version=4).cells:
        if {"parameters", "protocol"} & set(cell.metadata.get("tags", ())):
            exec(cell.source, names)
    return names


def measure() -> Iterator[dict[str, Any]]:
    notebook = protocol()
    ck.communities(ck.datasets.karate()[0])
    for name in notebook["networks"]:
        with suppress(ck.datasets.Unavailable):
            cases = notebook["known"](name)
            for tool, method in {"cliquekit": by_cliquekit, **PEERS}.items():
                seconds, scores = 0.0, []
                for graph, groups in cases:
                    search, memberships = method(graph)
                    start = time.perf_counter()
                    result = search()
                    seconds += time.perf_counter() - start
                    vertices, communities = np.reshape(memberships(result), (-1, 2)).T
                    found = pd.Series(graph.labels[vertices]).groupby(communities).agg(set)
                    scores.append(notebook["nmi"](graph, found, groups))
                yield row("known groups", name, tool, 2, {"seconds": seconds, "quality": np.mean(scores)})
