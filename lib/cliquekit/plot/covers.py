"""Pictures of overlapping communities."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.path import Path
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import IdentityTransform
from scipy.sparse import csr_array, triu
from scipy.spatial import KDTree

from cliquekit.core.convert import as_graph
from cliquekit.counting.counts import clique_counts
from cliquekit.counting.listing import clique_numbers
from cliquekit.overlap.cover import Cover
from cliquekit.overlap.scan import ResolutionScan
from cliquekit.plot.style import GREY, PALETTE, WIDTH, legible, write_labels
from cliquekit.runtime.arrays import main_columns

MOST_VERTICES, MOST_EDGES = 500, 5_000  # Past either, a drawing is a hairball.
MOST_LABELS, MOST_SHADED, MOST_BARS, MOST_MAPPED = 120, 3_000, 25, 40
OTHERS = "#d9d9d9"  # for the communities past the end of the palette

Positions = Mapping[Any, Any]


def cover(
    cover: Cover,
    positions: Positions | None = None,
    *,
    ax: Axes | None = None,
    labels: bool | None = None,
    shade: bool = True,
    bend: float = 0.0,
    legend: bool = True,
    size: float | None = None,
) -> Axes:
    """Draw each vertex as a pie of its shares, and edges and cliques in the colours of their communities.

    Parameters
    ----------
    cover : Cover
    positions : dict, optional
        Each vertex's (x, y); by default `spring_positions`. Without them, a graph of over 500 vertices or
        5,000 edges is shown as a `community_map`.
    ax : Axes, optional
    labels : bool, optional
        Whether to name the vertices; by default, up to 120. A name that the font cannot show is replaced by
        # and its position in `graph.labels`.
    shade : bool, default True
        Whether to fill the cliques, if there are at most 3,000.
    bend : float, default 0
        Curves the edges, for vertices that stand in a line.
    legend : bool, default True
    size : float, optional
        The diameter of a pie, in points.
    """
    graph, names = cover.graph, cover.graph.labels.tolist()
    if positions is None and (len(graph) > MOST_VERTICES or graph.n_edges > MOST_EDGES):
        return community_map(cover, ax=ax)
    ax = ax or plt.subplots(figsize=(WIDTH, WIDTH * (0.6 if len(graph) <= 40 else 0.9)))[1]
    positions = spring_positions(graph) if positions is None else positions
    if missing := [name for name in names if name not in positions]:
        raise ValueError(f"positions lacks {len(missing):,} of the vertices, such as {missing[0]!r}.")
    xy = np.array([positions[name] for name in names], float).reshape(-1, 2)
    palette = to_rgba_array(
        [*PALETTE[: len(cover)], *[OTHERS] * (len(cover) - len(PALETTE)), GREY]
    )  # -1 is none.

    if shade and cover.k > 2 and graph.n_edges <= MOST_EDGES:
        _shade_cliques(ax, cover, xy, palette)
    u, v = graph.edge_numbers()
    if cover.k == 1:
        community = main_columns(cover.membership_matrix)
        main = np.where(community[u] == community[v], community[u], -1)
    else:
        main = main_columns(cover.edge_membership_matrix)
    along, span = np.linspace(0, 1, 12 if bend else 2)[:, None, None], xy[v] - xy[u]
    curves = (xy[u] + along * span + 2 * bend * along * (1 - along) * span[:, ::-1] * [-1, 1]).swapaxes(0, 1)
    ax.add_collection(
        LineCollection(list(curves), colors=palette[main], lw=0.4 + 0.4 * (main >= 0), alpha=0.6)
    )

    # Sizes are in points, so that a pie stays round and legible however the axes are scaled.
    size = size or float(np.clip(0.42 * min(ax.bbox.size) * 72 / ax.figure.dpi / np.sqrt(len(xy) + 1), 4, 18))
    _draw_pies(ax, cover.membership_matrix, xy, palette, size)
    ax.margins(0.06)
    ax.set_axis_off()
    if legend:
        _add_legend(ax, cover)
    if len(names) <= MOST_LABELS if labels is None else labels:
        write_labels(ax, legible(names), xy, size)
    return ax


def community_map(cover: Cover, *, ax: Axes | None = None) -> Axes:
    """The 40 largest communities as discs, with lines as wide as the numbers of vertices that they share.

    A disc's area follows the community's size. It bears the community's number and its size.

    Parameters
    ----------
    cover : Cover
    ax : Axes, optional
    """
    import networkx as nx

    ax, members = (
        ax or plt.subplots(figsize=(WIDTH, 0.7 * WIDTH))[1],
        (cover.membership_matrix[:, :MOST_MAPPED] > 0) * 1,
    )
    sizes, shared = members.sum(axis=0), nx.from_scipy_sparse_array(triu(members.T @ members, 1))
    positions = spring_positions(shared)
    xy, widths = (
        np.reshape(list(positions.values()), (-1, 2)),
        np.array([w for *_, w in shared.edges(data="weight")]),
    )
    lines = [xy[[one, other]] for one, other in shared.edges]
    ax.add_collection(
        LineCollection(lines, colors=GREY, lw=0.2 + 5 * widths / widths.max(initial=1), alpha=0.6)
    )
    ax.scatter(
        xy[:, 0],
        xy[:, 1],
        s=700 * sizes / sizes.max(initial=1),
        color=PALETTE[5],
        edgecolors="#333333",
        lw=0.5,
        zorder=3,
    )
    widest = f"; the widest line is {widths.max():,} shared vertices" if len(widths) else ""
    ax.set_title(f"The {len(sizes)} largest of {len(cover):,} communities, and their sizes{widest}")
    ax.margins(0.08)
    ax.set_axis_off()
    write_labels(ax, [f"{number}: {size:,}" for number, size in enumerate(sizes)], xy, 18)
    return ax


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
    import networkx as nx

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


def community_sizes(cover: Cover, *, ax: Axes | None = None) -> Axes:
    """Bars for the 25 largest communities: the vertices that each has to itself, and those that it shares.

    Parameters
    ----------
    cover : Cover
    ax : Axes, optional
    """
    ax = ax or plt.subplots()[1]
    table = cover.summary(MOST_BARS)
    own = table["vertices"] - table["shared"]
    ax.bar(table.index, own, color=PALETTE[0], label="in this community only")
    ax.bar(table.index, table["shared"], bottom=own, color=PALETTE[1], label="in others too")
    ax.set(xlabel=f"community (the {len(table)} largest of {len(cover):,})", ylabel="vertices")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend()
    return ax


def resolution_scan(scan: ResolutionScan, *, ax: Axes | None = None) -> Axes:
    """The number of communities against the resolution, with plateaus shaded and the chosen value marked.

    Parameters
    ----------
    scan : ResolutionScan
    ax : Axes, optional
    """
    ax = ax or plt.subplots()[1]
    plateaus = scan.plateaus
    for _, plateau in plateaus[(plateaus["steps"] > 1) & ~plateaus["trivial"]].iterrows():
        ax.axvspan(plateau["from"], plateau["to"], color=PALETTE[5], alpha=0.2, lw=0)
    ax.plot(scan.table["communities"], "o-", color=PALETTE[0])
    ax.axvline(scan.resolution, color=PALETTE[3], ls="--")
    ax.set(xscale="log", ylabel="communities")
    ax.set_xlabel(f"resolution (plateaus shaded; dashes at the choice, {scan.resolution:g})")
    ax.xaxis.set(
        major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}", minor_formatter=NullFormatter()
    )
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def _add_legend(ax: Axes, cover: Cover) -> None:
    entries = {f"{c} ({len(cover[c])})": colour for c, colour in enumerate(PALETTE[: len(cover)])}
    if len(cover) > len(PALETTE):
        entries[f"{len(cover) - len(PALETTE):,} smaller"] = OTHERS
    entries |= {"none": "white"} if cover.uncovered else {}
    discs = [
        plt.Line2D([], [], ls="", marker="o", ms=7, color=c, mec="#333333", mew=0.5) for c in entries.values()
    ]
    style: Any = {"fontsize": 7, "title_fontsize": 7, "handletextpad": 0.1, "bbox_to_anchor": (1, 0.5)}
    ax.legend(discs, list(entries), title="community\n(members)", loc="center left", **style)


def _shade_cliques(ax: Axes, cover: Cover, xy: np.ndarray, palette: np.ndarray) -> None:
    if not 0 < clique_counts(cover.graph, cover.k).get(cover.k, 0) <= MOST_SHADED:
        return
    corners = xy[clique_numbers(cover.graph, cover.k)]
    outward = corners - corners.mean(axis=1, keepdims=True)
    around = np.argsort(np.arctan2(outward[..., 1], outward[..., 0]), axis=1)
    outlines = np.take_along_axis(corners, around[..., None], axis=1)
    alpha = float(np.clip(0.12 * cover.graph.n_edges / len(corners), 0.02, 0.25) * 3 / cover.k)
    ax.add_collection(PolyCollection(list(outlines), facecolors=palette[cover.partition], alpha=alpha, lw=0))


def _draw_pies(ax: Axes, shares: csr_array, xy: np.ndarray, palette: np.ndarray, diameter: float) -> None:
    slices, fills, centres = [], [], []
    for centre, (first, end) in zip(xy, pairwise(shares.indptr), strict=True):
        if end - first > 1:
            angles = 90 + 360 * np.concatenate([[0], shares.data[first:end].cumsum()])
            slices += [Path.wedge(*sweep) for sweep in pairwise(angles)]
        else:
            slices.append(Path.unit_circle())
        fills += list(palette[shares.indices[first:end]]) or [to_rgba("white")]
        centres += [centre] * max(end - first, 1)
    pies = PathCollection(slices, [(diameter / 2) ** 2], facecolors=fills, lw=0, zorder=3, clip_on=False)
    pies.set(
        offsets=np.reshape(centres, (-1, 2)), offset_transform=ax.transData, transform=IdentityTransform()
    )
    ax.add_collection(pies, autolim=False)
    ax.scatter(xy[:, 0], xy[:, 1], s=diameter**2, fc="none", ec="#333333", lw=0.5, zorder=4, clip_on=False)
