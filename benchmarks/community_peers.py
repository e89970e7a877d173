"""Other libraries' community methods. Only LFM finds overlaps.

Each function builds that library's own graph, which is not timed. It returns the search, and a function that
turns the search's result into a (vertex number, community) for every membership.
"""

import random
from collections.abc import Callable
from typing import Any

import igraph
import infomap
import networkit
from inputs import edge_list, for_networkit

import cliquekit as ck

Method = tuple[Callable[[], Any], Callable[[Any], Any]]


def by_infomap(graph: ck.Graph) -> Method:
    flow = infomap.Infomap("--two-level --silent")
    flow.add_links(edge_list(graph))
    return flow.run, lambda _: list(flow.get_modules().items())


def by_lfm(graph: ck.Graph) -> Method:
    networkit.setSeed(0, False)
    built = for_networkit(graph)

    def search() -> Any:
        return networkit.community.LFM(built, networkit.scd.LFMLocal(built)).run().getCover()

    return search, lambda cover: [(v, each) for v in range(len(graph)) for each in cover.subsetsOf(v)]


def by_leiden(graph: ck.Graph) -> Method:
    random.seed(0)  # igraph draws from this generator.
    built = igraph.Graph(len(graph), edge_list(graph))
    return lambda: built.community_leiden("modularity"), lambda found: list(enumerate(found.membership))


PEERS = {"Infomap": by_infomap, "NetworKit LFM": by_lfm, "igraph Leiden": by_leiden}
