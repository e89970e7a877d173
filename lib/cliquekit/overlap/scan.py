"""Choosing the resolution: a partition that survives a wide range of it reflects the graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cliquekit.core.graph import GraphLike
from cliquekit.overlap.cover import Cover
from cliquekit.overlap.evans import check_search, partition_cliques
from cliquekit.overlap.incidence import clique_incidence
from cliquekit.runtime.checks import checked_seed, positive_number
from cliquekit.runtime.workers import progress_bar

RESOLUTIONS = tuple(float(f"{gamma:.2g}") for gamma in np.geomspace(0.1, 10, 21))
SAME_PARTITION = 0.95  # the adjusted Rand index from which two partitions lie on one plateau


@dataclass(frozen=True, eq=False, repr=False)
class ResolutionScan:
    """`covers` by resolution, in ascending order: from `resolution_scan`, or of any one graph and order.

    Attributes
    ----------
    covers : dict
        From each resolution to its `Cover`.
    """

    covers: dict[float, Cover]

    @cached_property
    def table(self) -> pd.DataFrame:
        """Per resolution: communities, Q, agreement with the one before, and the number of its plateau.

        A plateau goes on for as long as the partition agrees with the plateau's first.
        """
        rows, plateau = [], 0
        first = previous = next(iter(self.covers.values()))
        for cover in self.covers.values():
            if _adjusted_rand(first, cover) < SAME_PARTITION:
                first, plateau = cover, plateau + 1
            agreement = np.nan if cover is previous else _adjusted_rand(previous, cover)
            rows.append((len(cover), cover.modularity, agreement, plateau))
            previous = cover
        index = pd.Index(list(self.covers), name="resolution")
        return pd.DataFrame(rows, index, ["communities", "modularity", "agreement", "plateau"])

    @property
    def plateaus(self) -> pd.DataFrame:
        """The plateaus, widest first, with the middle resolution of each. Steadier ones win a tie.

        A plateau is `trivial`, and comes last, if one community has nine in ten cliques or if most cliques
        are alone. Every graph has those at the two ends of the range.
        """
        table = self.table
        steadiness = pd.concat([table["agreement"], table["agreement"].shift(-1)], axis=1).mean(axis=1)
        rows = []
        for _, run in table.groupby("plateau"):
            low, middle, high = run.index[[0, len(run) // 2, -1]]
            sizes = np.bincount(self.covers[middle].partition, minlength=1)
            trivial = sizes.max() >= 0.9 * sizes.sum() or np.sum(sizes == 1) > sizes.sum() / 2
            found = len(self.covers[middle])
            rows.append((low, high, middle, len(run), found, steadiness[run.index].mean(), trivial))
        columns = ["from", "to", "resolution", "steps", "communities", "agreement", "trivial"]
        ranking = {"by": ["trivial", "steps", "agreement"], "ascending": [True, False, False]}
        return pd.DataFrame(rows, columns=columns).sort_values(**ranking).rename_axis("plateau")

    @property
    def resolution(self) -> float:
        """The middle of the first of `plateaus`."""
        return float(self.plateaus["resolution"].iloc[0])

    def __repr__(self) -> str:
        return f"Plateaus, the best first:\n{self.plateaus.round(3)}"

    def _repr_html_(self) -> str:
        return self.plateaus.round(3).to_html(border=0)


def resolution_scan(
    graph: GraphLike,
    k: int = 3,
    weighting: str = "D",
    resolutions: Iterable[float] = RESOLUTIONS,
    seed: int | None = 0,
    *,
    restarts: int | None = None,
    n_jobs: int | None = None,
) -> ResolutionScan:
    """`communities` at each resolution, by default 21 from 0.1 to 10, and the plateaus among them.

    Plateaus are measured in steps, so space your own resolutions by a constant factor. The cliques are listed
    once.

    Parameters
    ----------
    graph : GraphLike
    k : int, default 3
        The order of the cliques.
    weighting : {"D", "C", "D~"}
    resolutions : list of float
    seed : int or None, default 0
    restarts, n_jobs
        As in `communities`.

    Returns
    -------
    ResolutionScan

    Examples
    --------
    >>> import cliquekit as ck
    >>> scan = resolution_scan(ck.grid_benchmark()[0])
    >>> len(scan.covers[scan.resolution])
    12
    """
    check_search(weighting, restarts)
    seed = checked_seed(seed)
    listed = list(resolutions) if isinstance(resolutions, Iterable) else []
    if not listed:
        raise ValueError(f"resolutions must be a list of at least one number, not {resolutions!r}.")
    ascending = sorted({positive_number("each of resolutions", gamma) for gamma in listed})
    incidence, covers = clique_incidence(graph, k, n_jobs=n_jobs), {}
    for gamma in progress_bar(len(ascending), "Resolutions", items=ascending):
        covers[gamma] = partition_cliques(incidence, weighting, gamma, seed, restarts, n_jobs)
    return ResolutionScan(covers)


def _adjusted_rand(one: Cover, other: Cover) -> float:
    from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(one.partition, other.partition))
