"""Where the vertices stand in a drawing."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from cliquekit.core.convert import as_graph


def spring_positions(graph: Any) -> dict[Any, np.ndarray]:
    """A force-directed layout that is the same on every call. Compute it once to redraw faster.

    Parameters
    ----------
    graph : GraphLike

    Returns
    -------
    dict
        From each vertex to its (x, y).
    """
    network = as_graph(graph).to_networkx()
    names, parts = list(network), list(nx.connected_components(network))
    # Springs to one more point keep the components from drifting far apart.
    anchor = object()
    network.add_edges_from((anchor, min(part, key=names.index)) for part in parts if len(parts) > 1)
    positions = nx.spring_layout(network, iterations=100, weight=None, seed=1)
    positions.pop(anchor, None)
    xy = np.array(list(positions.values())).reshape(-1, 2)
    gap = min(0.16, 1.15 / np.sqrt(len(xy) + 1))
    for _ in range(60):  # Springs leave a dense group so tight that its pies would overlap.
        near = KDTree(xy).query_pairs(gap, output_type="ndarray")
        apart = xy[near[:, 0]] - xy[near[:, 1]]
        push = apart * (gap / np.linalg.norm(apart, axis=1, keepdims=True).clip(1e-9) - 1) / 4
        np.add.at(xy, near, np.stack([push, -push], axis=1))
    return dict(zip(positions, xy, strict=True))


def grid_positions(side: int = 6) -> dict[int, tuple[int, int]]:
    """Where the vertices of `grid_benchmark(side)` stand. Draw them with `bend=0.25, shade=False`.

    Parameters
    ----------
    side : int, default 6

    Returns
    -------
    dict
        From each vertex to its (x, y).
    """
    return {v: (v % side, -(v // side)) for v in range(side * side)}


def group_positions(groups: pd.Series) -> dict[Any, np.ndarray]:
    """Each group on a ring of its own, and the rings clockwise round a circle from three o'clock.

    Parameters
    ----------
    groups : Series
        The group of each vertex.

    Returns
    -------
    dict
        From each vertex to its (x, y).
    """
    members = groups.groupby(groups, dropna=False).groups
    radius = min(0.7 * np.sin(np.pi / max(len(members), 2)), 0.6)
    positions: dict[Any, np.ndarray] = {}
    for place, vertices in enumerate(members.values()):
        turns = np.exp(2j * np.pi * np.arange(len(vertices)) / len(vertices))
        points = np.exp(-2j * np.pi * place / len(members)) + radius * turns
        positions |= dict(zip(vertices, np.column_stack([points.real, points.imag]), strict=True))
    return positions
