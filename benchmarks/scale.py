"""The two ends of the range: a new process on a tiny graph, and 20 million edges."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from inputs import geometric_edges, row
from timing import best_time, in_child, in_fresh_process

import cliquekit as ck

README = Path(__file__).parents[1] / "README.md"
KARATE = "import networkx as nx, cliquekit as ck; ck.clique_counts(nx.karate_club_graph())"


def measure() -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        example = README.read_text("utf-8").split("```python")[1].split("```")[0]
        for name, code in ("karate", KARATE), ("the README's example", example):
            environment = {**os.environ, "NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
            start = partial(subprocess.run, [sys.executable, "-c", code], env=environment, check=True)
            for job, repeats in ("new process, compiling", 1), ("new process, cached", 3):
                yield row(job, name, "cliquekit", 1, {"seconds": best_time(start, repeats=repeats, budget=9)})

        file = str(Path(folder, "edges.npy"))
        for size in 2_000_000, 20_000_000:
            np.save(file, geometric_edges(size))
            setup = f"{KARATE}; import numpy as np; edges = np.load({file!r}); ck.as_graph(edges[:9999])"
            for threads in 1, 2:
                # The peak is the whole process's, the user's own array included.
                whole = in_fresh_process(f"ck.clique_counts(edges, n_jobs={threads})", setup=setup)
                yield row("array to counts", f"geometric, {size:,} edges", "cliquekit", threads, whole)
        large = ck.as_graph(np.load(file))

    dense = ck.as_graph(nx.gnp_random_graph(400, 0.5, seed=0))
    ck.clique_counts([(0, 1)])
    for name, graph in ("geometric, 20,000,000 edges", large), ("G(400, 0.5)", dense):
        for threads in 1, 2:
            measured = in_child(partial(ck.clique_counts, graph, n_jobs=threads))
            yield row("large count", name, "cliquekit", threads, measured)
