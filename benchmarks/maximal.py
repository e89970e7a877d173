"""Maximal and largest cliques beside igraph and NetworKit, each from its own graph, on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import igraph
import networkit
from inputs import STATIC, available, edge_list, for_networkit, row
from timing import in_child

import cliquekit as ck

TOO_MANY = ("ego-Twitter", "facebook_combined")  # Their maximal cliques do not fit in memory.
PATIENCE_SECONDS = 5


def measure() -> Iterator[dict[str, Any]]:
    networkit.setNumberOfThreads(1)
    ck.maximal_cliques([(0, 1)]), ck.largest_cliques([(0, 1)])
    timed = partial(in_child, timeout=PATIENCE_SECONDS, budget=0.2)
    for name, graph in available(STATIC):
        search = partial(networkit.clique.MaximalCliques, for_networkit(graph))
        ours = in_child(partial(ck.largest_cliques, graph, n_jobs=1), budget=0.2)
        yield row("largest cliques", name, "cliquekit", 1, ours)
        yield row("largest cliques", name, "NetworKit", 1, timed(lambda s=search: s(maximumOnly=True).run()))
        if name in TOO_MANY:
            continue
        for threads in 2, 1:
            ours = in_child(partial(ck.maximal_cliques, graph, n_jobs=threads), budget=0.2, quality=len)
            yield row("maximal cliques", name, "cliquekit", threads, ours)
        theirs = timed(igraph.Graph(len(graph), edge_list(graph)).maximal_cliques, quality=len)
        if theirs.get("quality", ours["quality"]) != ours["quality"]:
            raise AssertionError(f"igraph finds another number of maximal cliques in {name}.")
        yield row("maximal cliques", name, "igraph", 1, theirs)
        yield row("maximal cliques", name, "NetworKit", 1, timed(lambda s=search: s().run()))
