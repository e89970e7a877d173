"""The clique signature of whole collections, once the graphs are read, beside a baseline's features."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from timing import best_time

import cliquekit as ck


def measure() -> Iterator[dict[str, Any]]:
    for name in ("COLLAB", "deezer_ego_nets"):
        try:
            graphs, _ = ck.datasets.load(name)
        except ck.datasets.Unavailable:
            continue
        for job, threads, describe in (
            ("clique signature", 1, ck.CliqueSignature(n_jobs=1).transform),
            ("clique signature", 2, ck.CliqueSignature(n_jobs=2).transform),
            ("Weisfeiler-Lehman counts", 1, ck.wl_counts),
        ):
            describe(graphs[:50])
            seconds = best_time(partial(describe, graphs))
            yield {"job": job, "input": name, "tool": "cliquekit", "threads": threads, "seconds": seconds}
