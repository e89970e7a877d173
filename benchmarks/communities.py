"""From a graph to a cover: the default method, Evans's and percolation, each beside its peers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
from community_peers import PEERS
from inputs import available, row
from timing import in_child, in_fresh_process

import cliquekit as ck

ORDERS = {"ca-HepPh": 5, "ca-AstroPh": 5, "email-Enron": 4, "facebook_combined": 5}

LOAD = """
import networkx as nx, cliquekit as ck
graph = ck.datasets.load({name!r})
ck.communities(nx.karate_club_graph(), resolution=1), ck.communities(nx.karate_club_graph())
"""
# The rival is given our listing and our sparse product, which are faster than igraph's and networkx's own.
BUILD_AND_PARTITION = """
upper = triu(ck.clique_graph(graph, 3, "D", n_jobs=1).adjacency, format="coo")
built = igraph.Graph(upper.shape[0], list(zip(upper.row.tolist(), upper.col.tolist())))
quality = built.community_multilevel(weights=upper.data.tolist()).modularity
"""


def measure() -> Iterator[dict[str, Any]]:
    for name, _ in available(("com-DBLP", "ego-Twitter")):
        job, setup = "default communities", LOAD.format(name=name)
        yield row(job, name, "cliquekit", 2, in_fresh_process("ck.communities(graph, n_jobs=2)", setup=setup))
        for tool in PEERS if name == "com-DBLP" else ():
            building = f"{setup}from community_peers import PEERS; search, _ = PEERS[{tool!r}](graph)"
            yield row(job, name, tool, 2, in_fresh_process("search()", setup=building))

    for name, _ in available(("ca-HepTh", "email-Enron", "facebook_combined")):
        job, setup = "communities, D(3)", LOAD.format(name=name)
        ours = in_fresh_process(
            "quality = ck.communities(graph, resolution=1, n_jobs=1).modularity", setup=setup
        )
        yield row(job, name, "cliquekit", 1, ours)
        finest = "quality = ck.communities(graph, resolution=256, n_jobs=1).modularity"
        yield row(f"{job}, resolution 256", name, "cliquekit", 1, in_fresh_process(finest, setup=setup))
        if name == "ca-HepTh":  # The other clique graphs have billions of edges.
            setup += "import igraph, random; from scipy.sparse import triu; random.seed(0)"
            yield row(job, name, "igraph", 1, in_fresh_process(BUILD_AND_PARTITION, setup=setup))

    _shares(nx.karate_club_graph())
    for name, graph in available(("com-DBLP",)):
        yield row("percolation with shares, order 4", name, "cliquekit", 1, in_child(partial(_shares, graph)))
    for name, graph in available(tuple(ORDERS)):
        k = ORDERS[name]
        job, same_as_ours = f"percolation, order {k}", partial(_count_if_same, _percolate(graph, k))
        yield row(job, name, "cliquekit", 1, in_child(partial(_percolate, graph, k), quality=len))
        if name.startswith("ca-"):  # On the others networkx lists maximal cliques until memory runs out.
            call = partial(_percolate_in_networkx, graph.to_networkx(), k)
            yield row(job, name, "networkx", 1, in_child(call, timeout=10, quality=same_as_ours))


def _shares(graph: Any) -> Any:
    return ck.percolation(graph, 4).membership


def _percolate(graph: ck.Graph, k: int) -> list[set[int]]:
    return ck.percolation(graph, k).sets()


def _percolate_in_networkx(graph: nx.Graph, k: int) -> list[set[int]]:
    return list(nx.community.k_clique_communities(graph, k))


def _count_if_same(ours: list[set[int]], theirs: list[set[int]]) -> int:
    if sorted(map(sorted, theirs)) != sorted(map(sorted, ours)):
        raise AssertionError("networkx found other communities.")
    return len(theirs)
