"""Bonato and Zhang's tables: the counts that they rest on, our scores, and the paper's beside them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cliquekit import datasets
from cliquekit.compendium.bonato_zhang_protocol import (
    MACHINES,
    MLP,
    TEST_SHARE,
    VERSION,
    cell_scores,
    columns_for,
)
from cliquekit.compendium.outputs import published
from cliquekit.compendium.store import Store, computed_or_stored
from cliquekit.core.collection import Collection
from cliquekit.counting.counts import collection_counts, vertex_counts
from cliquekit.learning.profile import wedge_counts
from cliquekit.runtime.checks import one_of, positive_number, whole_number
from cliquekit.runtime.workers import map_tasks

VOTING = "Survivor and Big Brother"
PAPER_ORDER = 10
CELL = ["dataset", "machine", "features"]
NOT_AVAILABLE = "not available"


def title(name: str) -> str:
    """A dataset's name as prose has it."""
    return {"github_stargazers": "GitHub Stargazers", "deezer_ego_nets": "Deezer"}.get(name, name)


def count_table(graphs: Collection, labels: np.ndarray, k_max: int) -> pd.DataFrame:
    """A row per graph: its class from 0, its cliques, its wedges and its average clustering coefficient.

    Rows are sorted, so the table says nothing of the order of the raw file, and no score depends on it.
    """
    cliques = collection_counts(graphs, k_max)
    degrees, sizes = graphs.union.degrees, np.diff(graphs.offsets)
    local = vertex_counts(graphs, 3)[:, 2] / np.maximum(degrees * (degrees - 1) // 2, 1)
    average = np.bincount(np.repeat(np.arange(len(graphs)), sizes), local, len(graphs)) / np.maximum(sizes, 1)
    table = pd.DataFrame(cliques, columns=[f"C{k}" for k in range(1, k_max + 1)])
    table.insert(0, "class", np.unique(labels, return_inverse=True)[1])
    table = table.assign(wedges=wedge_counts(graphs), acc=average.round(10))
    first = ["class", *(f"C{k}" for k in range(1, PAPER_ORDER + 1)), "wedges", "acc"]
    return table.sort_values([*first, *table.columns.drop(first)], ignore_index=True)


def load_counts(name: str, k_max: int = PAPER_ORDER, votes: str = "") -> pd.DataFrame | None:
    """A dataset's `count_table`: from the raw data, or else as stored, or else None.

    `votes` is the path of Big Brother's votes, for `datasets.voting_graphs`.
    """
    k_max = max(whole_number("k_max", k_max, at_least=3), PAPER_ORDER)

    def compute() -> pd.DataFrame:
        graphs, labels = datasets.voting_graphs(votes or None) if name == VOTING else datasets.load(name)
        return count_table(graphs, labels, k_max)

    collections = (each.name for each in datasets.DATASETS.values() if each.kind == "collection")
    file = f"counts_{one_of('dataset', name, (*collections, VOTING)).replace(' ', '_')}"
    return computed_or_stored(file, compute, **({"k_max": k_max} if k_max > PAPER_ORDER else {}))


def feature_sets(orders: Iterable[int]) -> list[str]:
    """The profiles of these orders, and then the same with the global clustering coefficient.

    >>> feature_sets([4, 5])
    ['C4', 'C5', 'D4', 'D5']
    """
    orders = [whole_number("each of orders", k, at_least=3) for k in orders]
    return [f"{kind}{k}" for kind in "CD" for k in orders]


def score_store() -> Store:
    return Store("table3_scores", {"version": VERSION, "test_share": TEST_SHARE})


def scores(
    counts: dict[str, pd.DataFrame | None],
    machines: Sequence[str],
    features: Sequence[str],
    *,
    costs: Sequence[float],
    splits: int,
    seed: int,
    hidden_layers: int = 1,
    store: Store | None = None,
) -> pd.DataFrame:
    """A row per cell: the accuracy in % at the setting with the best mean, as the paper reports it.

    `worst` is the mean at the worst setting. Datasets whose counts are None get no rows.
    """
    costs = sorted(positive_number("each of costs", cost) for cost in costs)
    splits, seed = whole_number("splits", splits, at_least=2), whole_number("seed", seed, at_least=0)
    depth = whole_number("hidden_layers", hidden_layers, at_least=1)

    def grid(machine: str, feature_set: str) -> list[Any]:
        if one_of("each of machines", machine, MACHINES) != MLP:
            return costs
        return [[tenths * int(feature_set[1:]) // 10] * depth for tenths in (7, 10, 13)]

    tables = {name: table for name, table in counts.items() if table is not None}
    cells = [(name, machine, each) for name in tables for machine in machines for each in features]
    tasks = [
        (columns_for(tables[name], each), each, m, grid(m, each), splits, seed) for name, m, each in cells
    ]
    n_jobs = 1 if len(tasks) == 1 else None  # Starting workers would take longer than one cell.
    results = (
        store.map(cell_scores, tasks)
        if store
        else map_tasks(cell_scores, tasks, n_jobs=n_jobs, label="cells")
    )
    rows = []
    for (name, machine, each), result in zip(cells, results, strict=True):
        right = np.array(result["right"])
        best, accuracy = right.sum(axis=0).argmax(), 100 * right / result["tested"]
        setting = np.ravel(grid(machine, each)[best])[0]
        summary = accuracy[:, best].mean(), accuracy[:, best].std(), setting, accuracy.mean(axis=0).min()
        rows.append((name, machine, each, *summary))
    return pd.DataFrame(rows, columns=[*CELL, "mean", "sd", "setting", "worst"])


def beside_paper(ours: pd.DataFrame, table: int) -> pd.DataFrame:
    """`scores` with the paper's mean and deviation, the difference, and whether it is `within` that."""
    paper = published(f"bonato_zhang_table{table}").rename(columns={"mean": "paper", "sd": "paper_sd"})
    cells = ours.merge(paper, on=CELL, how="left")
    difference = cells["mean"] - cells["paper"]
    return cells.assign(difference=difference, within=difference.abs() <= cells["paper_sd"])


def layout(
    cells: pd.DataFrame, table: int, names: Sequence[str], machines: Sequence[str], features: Sequence[str]
) -> pd.DataFrame:
    """The paper's arrangement. A cell reads "ours (the paper's)", with * where ours is not `within`."""
    paper = published(f"bonato_zhang_table{table}").set_index(CELL)
    ours = cells.set_index(CELL)

    def text(*cell: str) -> str:
        own = "{mean:.1f}±{sd:.1f}".format(**ours.loc[cell]) if cell in ours.index else NOT_AVAILABLE
        if cell not in paper.index:
            return own
        mark = "*" if cell in ours.index and not ours["within"][cell] else ""
        return "{}{} ({mean:.1f}±{sd:.1f})".format(own, mark, **paper.loc[cell])

    columns = {
        (title(name), m): [text(name, m, each) for each in features] for name in names for m in machines
    }
    laid_out = pd.DataFrame(columns, pd.Index(features, name="features"))
    return laid_out.droplevel(1, axis=1) if len(machines) == 1 else laid_out
