"""Orders 3 and 4 beside the libraries that count one order at a time, on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import igraph
import networkit
from inputs import STATIC, available, edge_list, for_networkit, generated, row
from scipy.sparse import csr_matrix
from sknetwork.topology import count_cliques, count_triangles
from timing import in_child

import cliquekit as ck


def peers(graph: ck.Graph) -> Iterator[tuple[int, str, Callable[[], Any]]]:
    """Each library's fastest way to an order. For triangles that can be a clustering coefficient."""
    matrix, as_igraph = csr_matrix(graph.to_scipy()), igraph.Graph(graph.n_vertices, edge_list(graph))
    as_networkit = for_networkit(graph)
    yield 3, "igraph", as_igraph.transitivity_undirected
    yield 3, "NetworKit", lambda: networkit.centrality.LocalClusteringCoefficient(as_networkit, True).run()
    yield 3, "scikit-network", partial(count_triangles, matrix)
    for k in (4,):
        yield k, "scikit-network", partial(count_cliques, matrix, k)
        yield k, "igraph", partial(as_igraph.cliques, k, k)


def measure() -> Iterator[dict[str, Any]]:
    networkit.setNumberOfThreads(1)
    ck.clique_counts([(0, 1)])
    for name, graph in chain(available(STATIC), generated()):
        best = {}
        for k in 3, 4:
            ours = in_child(partial(ck.clique_counts, graph, k, n_jobs=1), budget=0.1)
            best[k] = max(1, 5 * ours["seconds"])
            yield row(f"k_max = {k}", name, "cliquekit", 1, ours)
        for k, tool, call in peers(graph):
            # Only the fastest peer matters, so each is stopped once it has lost to an earlier one.
            peer = in_child(call, timeout=best[k], budget=0.1)
            best[k] = min(best[k], 0.1 + 1.5 * peer["seconds"])
            yield row(f"k_max = {k}", name, tool, 1, peer)
