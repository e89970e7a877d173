"""Counts of all orders beside pivoterpy, with each library's graph already built."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import networkx as nx
import pivoterpy
from inputs import STATIC, available, for_pivoterpy, generated, row
from timing import in_child

import cliquekit as ck

JOBS = {  # our function, and pivoterpy's resolution
    "global counts": (ck.clique_counts, "global"),
    "per-vertex counts": (ck.vertex_clique_counts, "vertex"),
    "per-edge counts": (ck.edge_clique_counts, "edge"),
}
PATIENCE_SECONDS = 4  # after which pivoterpy is stopped


def measure() -> Iterator[dict[str, Any]]:
    ck.edge_clique_counts(nx.complete_graph(70)), ck.vertex_clique_counts(nx.complete_graph(70))
    for name, graph in chain(available(STATIC), generated()):
        theirs = for_pivoterpy(graph)
        for threads in 1, 2:
            # Once pivoterpy has been stopped, its harder jobs are not run, and get no row. Nor are its local
            # counts on two threads, to keep the benchmark short.
            skipping = False
            for job, (function, resolution) in JOBS.items():
                is_global = resolution == "global"
                call = partial(function, graph, n_jobs=threads)
                ours = in_child(call, budget=0.2, quality=total if is_global else nothing)
                yield row(job, name, "cliquekit", threads, ours)
                if skipping:
                    continue
                call = partial(pivoterpy.pivoter, theirs, resolution, procs=threads)
                peer = in_child(
                    call, timeout=PATIENCE_SECONDS, budget=0.2, quality=their_total if is_global else nothing
                )
                if "stopped" not in peer and peer["quality"] != ours["quality"]:
                    raise AssertionError(f"The counts of {name} differ from pivoterpy's.")
                yield row(job, name, "pivoterpy", threads, peer)
                skipping = "stopped" in peer or threads > 1


def total(counts: dict[int, int]) -> str:
    return str(sum(counts.values()))


def their_total(result: Any) -> str:
    return str(sum(result.global_counts[1:]))


def nothing(result: Any) -> None:
    return None
