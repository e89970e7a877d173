"""How alike graphs are: the mean absolute difference between their clique signatures.

The distance between two graphs does not depend on which others are present. It is 0 for isomorphic graphs,
and can be 0 for others too, such as two triangle-free regular graphs of one size and degree.

`graphs` is a sequence or a dict of graphs, or a DataFrame of features already computed, a row per graph.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.utils.extmath import svd_flip

from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph
from cliquekit.learning.random_graphs import MODELS, random_like
from cliquekit.learning.signature import signature_table
from cliquekit.runtime.checks import require_memory, whole_number
from cliquekit.runtime.workers import map_tasks


def graph_distances(graphs: Any, *, n_jobs: int | None = None) -> pd.DataFrame:
    """The distance between every two graphs, as a square table. Costs their signatures and O(graphs^2).

    >>> graph_distances({"path": [(0, 1), (1, 2)], "copy": [(5, 7), (6, 7)]}).loc["path", "copy"].item()
    0.0
    """
    count = len(graphs) if hasattr(graphs, "__len__") else 0
    require_memory(
        8 * count**2, f"The distances between {count:,} graphs", "Use nearest_graphs or graph_map."
    )
    table = _table(graphs, n_jobs)
    return pd.DataFrame(_distances(table, table), table.index, table.index, copy=False)


def nearest_graphs(query: Any, graphs: Any, count: int = 5, *, n_jobs: int | None = None) -> pd.Series:
    """The distances from the graph `query` to the `count` nearest of `graphs`, by position or name.

    For many queries, pass the table of signatures as `graphs`: each then costs one signature and O(graphs).

    >>> import networkx as nx
    >>> nearest_graphs(nx.wheel_graph(9), {"ring": nx.cycle_graph(9), "wheel": nx.wheel_graph(12)}).idxmin()
    'wheel'
    """
    count = whole_number("count", count, at_least=1)
    own, table = signature_table([query], n_jobs), _table(graphs, n_jobs)
    if not table.columns.equals(own.columns):
        raise ValueError(
            "graphs must be graphs, or the table of their CliqueSignature with its column names."
        )
    return (
        pd.Series(_distances(own, table)[0], table.index, name="distance")
        .sort_values(kind="stable")
        .head(count)
    )


def graph_map(graphs: Any, *, n_jobs: int | None = None) -> pd.DataFrame:
    """A point (x, y) per graph: the first two principal components of the signatures.

    `attrs["variance"]` is the share of the variance along each axis. Costs the signatures and O(graphs).

    >>> graph_map([[(0, 1)], [(0, 1), (1, 2)], [(0, 1), (1, 2), (0, 2)]]).shape
    (3, 2)
    """
    table = _table(graphs, n_jobs)
    points, variance = np.zeros((len(table), 2)), np.zeros(2)
    if len(table.drop_duplicates()) > 1:
        left, lengths, right = np.linalg.svd(table - table.mean(), full_matrices=False)
        axes = min(2, len(lengths))
        points[:, :axes] = (svd_flip(left, right, u_based_decision=False)[0] * lengths)[:, :axes]
        variance[:axes] = lengths[:axes] ** 2 / (lengths**2).sum()
    frame = pd.DataFrame(points, table.index, ["x", "y"])
    frame.attrs["variance"] = variance.tolist()
    return frame


def closest_models(graph: Any, *, samples: int = 5, seed: int = 0, n_jobs: int | None = None) -> pd.DataFrame:
    """Six random-graph models, from the one that `graph` most resembles to the least.

    Each model makes `samples` graphs with as many vertices and edges. `distance` is the mean from `graph` to
    them, and `spread` the mean between them: a model fits only if the two are alike. The cost is that of
    making the 6 * `samples` graphs, mostly in networkx.

    >>> import networkx as nx
    >>> closest_models(nx.watts_strogatz_graph(200, 8, 0.1, seed=1), samples=2, n_jobs=1).index[0]
    'small world'
    """
    samples, seed = whole_number("samples", samples, at_least=2), whole_number("seed", seed, at_least=0)
    graph = as_graph(graph)
    if graph.n_vertices < 4 or not graph.n_edges:
        raise ValueError(
            f"graph needs at least four vertices and an edge to be like a model, but it is {graph}."
        )
    tasks = [(model, graph, (seed, sample)) for model in MODELS for sample in range(samples)]
    drawn = np.array(list(map_tasks(_sample, tasks, n_jobs=n_jobs, label="models")))
    own = signature_table([graph], n_jobs)
    rows = {
        model: (_distances(own, each).mean(), _distances(each, each).sum() / (samples * (samples - 1)))
        for model, each in zip(MODELS, np.split(drawn, len(MODELS)), strict=True)
    }
    table = pd.DataFrame(rows, ["distance", "spread"]).T.rename_axis("model")
    return table.sort_values("distance", kind="stable")


def _distances(first: Any, second: Any) -> np.ndarray:
    # Squares would let a few features decide: those that jump when a single larger clique appears.
    sums = cdist(first, second, "cityblock")
    return np.divide(sums, first.shape[1], out=sums)


def _sample(model: str, graph: Graph, seed: tuple[int, int]) -> np.ndarray:
    return signature_table([random_like(model, graph, np.random.default_rng(seed))], 1).to_numpy()[0]


def _table(graphs: Any, n_jobs: int | None) -> pd.DataFrame:
    if isinstance(graphs, pd.DataFrame):
        if not np.isfinite(graphs.to_numpy(float)).all():
            raise ValueError("graphs is a table of features with missing or infinite values. Fill them in.")
        return graphs.astype(float)
    table = signature_table(graphs, n_jobs)  # A Series of graphs keeps its index.
    if isinstance(graphs, dict):
        table.index = pd.Index(list(graphs), tupleize_cols=False)
    return table.rename_axis("graph")
