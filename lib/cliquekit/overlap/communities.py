"""Evans's overlapping communities, for graphs whose clique graph could not be built."""

from typing import Any

import numpy as np

from cliquekit.overlap.cover import Cover
from cliquekit.overlap.incidence import Incidence, ListedPartition, clique_incidence
from cliquekit.overlap.louvain import Nodes, Objective, by_group, optimise
from cliquekit.runtime.checks import one_of, positive_number, whole_number
from cliquekit.runtime.jit import kernel
from cliquekit.runtime.workers import claim, share_work

WEIGHTINGS = ("C", "D", "D~")
MOST_RESTARTS, CLIQUES_FOR_ALL_RESTARTS = 40, 50_000


def communities(
    graph: Any,
    k: int = 3,
    weighting: str = "D",
    resolution: float = 1.0,
    seed: int = 0,
    *,
    restarts: int | None = None,
    n_jobs: int | None = None,
) -> Cover:
    """Overlapping communities: partition the k-cliques so as to maximise the clique graph's modularity.

    `weighting` is "C", "D" or "D~", as in `clique_graph`. A higher `resolution` (Evans's gamma) gives smaller
    communities; `resolution_scan` helps to choose it. The best of `restarts` runs is kept: by default 40 on
    a small graph, falling to one above 25,000 cliques. Each community is connected, and Q is exact.

    The cliques are listed, but the clique graph is never built: memory is in proportion to k per clique.

    >>> import networkx as nx
    >>> cover = communities(nx.karate_club_graph(), resolution=0.5)
    >>> len(cover), round(cover.modularity, 4)
    (3, 0.7074)
    >>> cover.membership.loc[0].to_numpy().round(2).tolist()
    [0.0, 0.78, 0.22]
    """
    check_search(weighting, seed, restarts)
    resolution = positive_number("resolution", resolution)
    return partition_cliques(
        clique_incidence(graph, k, n_jobs=n_jobs), weighting, resolution, seed, restarts, n_jobs
    )


def check_search(weighting: str, seed: int, restarts: int | None) -> None:
    if weighting in ("L", "P"):
        raise ValueError(
            f"weighting {weighting!r} needs the whole clique graph: use clique_graph(graph, k, "
            f"{weighting!r}).louvain(), or percolation(graph, k) for the components of P."
        )
    one_of("weighting", weighting, WEIGHTINGS)
    whole_number("seed", seed, at_least=0)
    if restarts is not None:
        whole_number("restarts", restarts, at_least=1)


def describe(weighting: str, k: int, resolution: float) -> str:
    return f"{weighting}({k}) at resolution {resolution:g}"


def vertex_weights(incidence: Incidence, weighting: str) -> np.ndarray:
    """What each vertex adds to the edge between two cliques that share it."""
    divisor = {"C": incidence.degrees > 0, "D": incidence.degrees - 1, "D~": incidence.degrees}[weighting]
    return np.where(divisor > 0, 1 / np.maximum(divisor, 1), 0.0)


def partition_cliques(
    incidence: Incidence,
    weighting: str,
    resolution: float,
    seed: int,
    restarts: int | None,
    n_jobs: int | None,
) -> Cover:
    degrees, weight = incidence.degrees, vertex_weights(incidence, weighting)
    loopless = weighting != "D~"
    strength = weight * (degrees - loopless)
    total, diagonal = float(np.sum(strength * degrees)), float(np.sum(weight * degrees)) * loopless
    objective = Objective(weight, strength, total, diagonal, resolution)
    community, quality = np.arange(len(incidence), dtype=np.int32), 0.0
    if total > 0:
        restarts = restarts or min(max(CLIQUES_FOR_ALL_RESTARTS // len(incidence), 1), MOST_RESTARTS)
        quietest_first = incidence.numbers.copy()
        _sort_rows(quietest_first, degrees)
        order = by_group(quietest_first[:, 0].copy())
        cliques = Incidence(incidence.graph, quietest_first[order]).nodes
        del quietest_first
        found = share_work(
            _best_run, np.arange(restarts), cliques, objective, seed, n_jobs=n_jobs, label="Louvain"
        )
        quality, _, community[order] = max(found, key=lambda run: run[:2])
    listed = ListedPartition(incidence, community)
    return Cover(incidence.graph, incidence.k, listed, describe(weighting, incidence.k, resolution), quality)


def _best_run(
    runs: np.ndarray, control: np.ndarray, cliques: Nodes, objective: Objective, seed: int
) -> tuple[float, int, np.ndarray]:
    """Q, minus the run's number, and the communities: so a tie goes to the first run, whoever made it."""
    best = -np.inf, 0, np.empty(0, np.int32)
    while (run := _next_item(control)) < len(runs):
        quality, community = optimise(cliques, objective, seed, run, control)
        if quality > best[0]:
            best = quality, -run, community
    return best


@kernel
def _next_item(control: np.ndarray) -> int:
    return claim(control, 1)


@kernel
def _sort_rows(cliques: np.ndarray, key: np.ndarray) -> None:
    for clique in cliques:
        for end in range(1, len(clique)):
            for j in range(end, 0, -1):
                if key[clique[j - 1]] > key[clique[j]]:
                    clique[j - 1], clique[j] = clique[j], clique[j - 1]
