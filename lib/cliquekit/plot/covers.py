"""Pictures of overlapping communities."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.path import Path
from matplotlib.ticker import LogLocator, MaxNLocator
from matplotlib.transforms import IdentityTransform
from scipy.sparse import csr_array, triu

from cliquekit.counting.counts import clique_counts
from cliquekit.counting.listing import clique_numbers
from cliquekit.overlap.cover import Cover
from cliquekit.overlap.scan import ResolutionScan
from cliquekit.plot.layouts import spring_positions
from cliquekit.plot.style import GREY, OUTLINE, PALETTE, WIDTH, discs, legible, write_labels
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
    # The last colour, at -1, is for no community.
    palette = to_rgba_array([*PALETTE[: len(cover)], *[OTHERS] * (len(cover) - len(PALETTE)), GREY])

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
    widths = np.where(main >= 0, 0.8, 0.4)
    ax.add_collection(LineCollection(list(curves), colors=palette[main], lw=widths, alpha=0.6))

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
    ax = ax or plt.subplots(figsize=(WIDTH, 0.7 * WIDTH))[1]
    members = (cover.membership_matrix[:, :MOST_MAPPED] > 0).astype(int)
    sizes, shared = members.sum(axis=0), triu(members.T @ members, 1, "coo")
    xy, widths = np.reshape(list(spring_positions(shared > 0).values()), (-1, 2)), shared.data
    lines = list(xy[np.transpose(shared.coords)])
    thickness = 0.2 + 5 * widths / widths.max(initial=1)
    ax.add_collection(LineCollection(lines, colors=GREY, lw=thickness, alpha=0.6))
    ax.scatter(xy[:, 0], xy[:, 1], 700 * sizes / sizes.max(initial=1), PALETTE[5], ec=OUTLINE, zorder=3)
    widest = f"; the widest line is {widths.max():,} shared vertices" if len(widths) else ""
    ax.set_title(f"The {len(sizes)} largest of {len(cover):,} communities, and their sizes{widest}")
    ax.margins(0.08)
    ax.set_axis_off()
    write_labels(ax, [f"{number}: {size:,}" for number, size in enumerate(sizes)], xy, 18)
    return ax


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
    ax.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}", minor_formatter="")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def _add_legend(ax: Axes, cover: Cover) -> None:
    entries = {f"{c} ({len(cover[c])})": colour for c, colour in enumerate(PALETTE[: len(cover)])}
    if len(cover) > len(PALETTE):
        entries[f"{len(cover) - len(PALETTE):,} smaller"] = OTHERS
    entries |= {"none": "white"} if cover.uncovered else {}
    style: Any = {"fontsize": 7, "title_fontsize": 7, "handletextpad": 0.1, "bbox_to_anchor": (1, 0.5)}
    ax.legend(
        discs(entries.values()), list(entries), title="community\n(members)", loc="center left", **style
    )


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
    pies.set(offsets=np.reshape(centres, (-1, 2)), offset_transform=ax.transData)
    pies.set_transform(IdentityTransform())
    ax.add_collection(pies, autolim=False)
    ax.scatter(xy[:, 0], xy[:, 1], s=diameter**2, fc="none", ec=OUTLINE, lw=0.5, zorder=4, clip_on=False)
