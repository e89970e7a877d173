"""Evans's method: the partition of the cliques that has the highest modularity on their clique graph."""

from typing import Any

import numpy as np

from cliquekit.overlap.cover import Cover
from cliquekit.overlap.incidence import Incidence, ListedPartition
from cliquekit.overlap.louvain import MOST_PASSES, Objective, Search
from cliquekit.runtime.checks import one_of, whole_number
from cliquekit.runtime.workers import run_each

WEIGHTINGS = ("C", "D", "D~")
MOST_RESTARTS, CLIQUES_FOR_ALL_RESTARTS = 40, 50_000


def check_search(weighting: str, restarts: int | None) -> None:
    if weighting in ("L", "P"):
        raise ValueError(
            f"weighting {weighting!r} needs the whole clique graph: use clique_graph(graph, k, "
            f"{weighting!r}).louvain(), or percolation(graph, k) for the components of P."
        )
    one_of("weighting", weighting, WEIGHTINGS)
    if restarts is not None:
        whole_number("restarts", restarts, at_least=1)


def describe(weighting: str, k: int, resolution: float) -> str:
    return f"{weighting}({k}) at resolution {resolution:g}"


def objective_of(incidence: Incidence, weighting: str, resolution: float = 1.0) -> Objective:
    """The modularity of a clique graph, in terms of what each vertex adds to the edge between two cliques."""
    degrees, loopless = incidence.degrees, weighting != "D~"
    divisor = {"C": degrees > 0, "D": degrees - 1, "D~": degrees}[weighting]
    weight = np.where(divisor > 0, 1 / np.maximum(divisor, 1), 0.0)
    strength = weight * (degrees - loopless)
    diagonal = float(weight @ degrees) * loopless
    return Objective(weight, strength, float(strength @ degrees), diagonal, resolution)


def one_run(incidence: Incidence, search: Search, passes: int = MOST_PASSES) -> tuple[float, np.ndarray]:
    """Q and each clique's community."""
    community = np.arange(len(incidence), dtype=np.int32)
    if search.objective.total == 0:
        return 0.0, community
    order, cliques = incidence.by_quietest_vertex
    quality, community[order] = search.optimise(cliques, passes)
    return quality, community


def partition_cliques(
    incidence: Incidence, weighting: str, resolution: float, seed: int, restarts: int | None, n_jobs: Any
) -> Cover:
    """The best of several runs. A tie goes to the first, so the result does not depend on `n_jobs`."""
    objective = objective_of(incidence, weighting, resolution)
    restarts = restarts or min(max(CLIQUES_FOR_ALL_RESTARTS // max(len(incidence), 1), 1), MOST_RESTARTS)

    def run(number: int, control: np.ndarray) -> tuple[float, np.ndarray]:
        # Every other run begins at half the resolution, which keeps a dense group from setting in fragments.
        random = np.random.default_rng([seed, number])
        return one_run(incidence, Search(objective, random, control, first_factor=0.5 if number % 2 else 1))

    quality, community = max(run_each(run, restarts, n_jobs, "Louvain"), key=lambda found: found[0])
    return Cover(ListedPartition(incidence, community), describe(weighting, incidence.k, resolution), quality)
