"""A whole collection beside a loop over pivoterpy, and a whole time series beside counting each step anew."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
import pivoterpy
from inputs import available, for_pivoterpy, row
from timing import best_time, in_child

import cliquekit as ck
from cliquekit.counting.timeline import make_timeline

TEMPORAL = (
    "CollegeMsg",
    "email-Eu-core-temporal",
    "soc-sign-bitcoinotc",
    "sx-askubuntu-a2q",
    "sx-mathoverflow",
)


def measure() -> Iterator[dict[str, Any]]:
    for name, (graphs, _) in available(("COLLAB",)):
        ck.CliqueProfile().fit_transform(graphs[:2])
        for threads in 1, 2:
            ours = in_child(partial(ck.CliqueProfile(k=10, n_jobs=threads).fit_transform, graphs))
            yield row("clique profiles", name, "cliquekit", threads, ours)
        calls = (partial(pivoterpy.pivoter, for_pivoterpy(graph), procs=1, max_k=10) for graph in graphs)
        seconds = sum(best_time(call, repeats=1) for call in calls)
        yield row("clique profiles", name, "pivoterpy", 1, {"seconds": seconds})

    for name, events in available(TEMPORAL):
        ck.clustering_series(events[:5000], 20), ck.clustering(nx.complete_graph(70))
        timeline = make_timeline(events, 120, "edges", None)
        snapshots = [ck.as_graph(timeline.ends[:size]) for size in timeline.sizes]
        for threads in 1, 2:
            ours = in_child(partial(ck.clustering_series, events, n_jobs=threads), budget=0.2)
            yield row("time series", name, "cliquekit", threads, ours)
        yield row("time series", name, "our recounts", 2, in_child(partial(_recount, snapshots), budget=0.2))


def _recount(snapshots: list[ck.Graph]) -> list[Any]:
    return [ck.clustering(graph, 25, n_jobs=2) for graph in snapshots]
