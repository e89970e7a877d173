"""The one visual style."""

from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from cycler import cycler
from matplotlib import font_manager, patheffects
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cliquekit.core.text import plot_text

WIDTH = 8.0  # inches: the width of a notebook's column, so that figures are drawn at their final size
GREY = "#9a9a9a"  # for context: baselines, edges, vertices in no community
OUTLINE = "#333333"

# Okabe and Ito's colour-blind-safe colours, then some of Paul Tol's for when seven are too few.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#f0e442"),
    *("#332288", "#882255", "#999933", "#99ddcc", "#663300", "#ffccbb", "#222222"),
    *("#117733", "#aa4499", "#7777ff", "#ff2255"),
)


def colours(count: int) -> list[str]:
    """`count` colours for categories. They repeat once the palette runs out.

    Parameters
    ----------
    count : int

    Returns
    -------
    list of str

    Examples
    --------
    >>> colours(2)
    ['#0072b2', '#e69f00']
    """
    return list(islice(cycle(PALETTE), count))


def discs(fills: Iterable[str]) -> list[Line2D]:
    """A legend's marks."""
    return [Line2D([], [], ls="", marker="o", ms=7, color=fill, mec=OUTLINE, mew=0.5) for fill in fills]


def legible(names: list[Any]) -> list[str]:
    """Names as text for a figure. One that the font cannot show becomes # and its position.

    >>> legible(["Ana", "\u674e"])
    ['Ana', '#1']
    """
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    known = set(map(chr, font.get_charmap()))
    return [plot_text(name) if known.issuperset(str(name)) else f"#{at}" for at, name in enumerate(names)]


def write_labels(ax: Axes, names: list[str], xy: np.ndarray, diameter: float, *, every: bool = True) -> None:
    """Write each name beside its disc, on the side where it covers least. Two characters go on the disc.

    Unless `every` name is wanted, one that would cover another is left out.
    """
    style: Any = {"textcoords": "offset points", "ha": "center", "va": "center_baseline", "zorder": 5}
    if all(len(name) <= 2 for name in names) and diameter > 12:
        ax.scatter(xy[:, 0], xy[:, 1], s=(0.62 * diameter) ** 2, color="white", linewidths=0, zorder=4)
        for name, point in zip(names, xy, strict=True):
            ax.annotate(name, point, (0, 0), size=0.42 * diameter, **style)
        return
    # The layout decides where the points fall.
    ax.figure.figure.draw_without_rendering()
    points = ax.transData.transform(xy) * 72 / ax.figure.dpi
    centres, halves = list(points), [np.full(2, diameter / 2)] * len(points)  # of the boxes that are taken
    sides = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 1), (-0.8, 1), (0.8, -1), (-0.8, -1)])
    for name, point, place in zip(names, xy, points, strict=True):
        half = np.array([2.0 * len(name), 3.7])
        offsets = sides * (half + diameter / 2 + 0.5)
        apart = np.abs((place + offsets)[:, None] - centres)
        overlaps = (half + halves - apart).clip(0, 2 * half).prod(axis=2)
        side = (overlaps @ (1 + 3 * (np.arange(len(centres)) >= len(points)))).argmin()
        if not every and overlaps[side, len(points) :].any():
            continue
        offset = offsets[side]
        centres, halves = [*centres, place + offset], [*halves, half]
        halo = [patheffects.withStroke(linewidth=2, foreground="white")]
        ax.annotate(name, point, offset, size=7, path_effects=halo, **style).set_in_layout(False)


def use_style() -> None:
    """Give all later matplotlib figures the style of the notebooks."""
    matplotlib.style.use(Path(__file__).with_name("cliquekit.mplstyle"))
    matplotlib.rcParams.update({"figure.figsize": (WIDTH, 3.6), "axes.prop_cycle": cycler(color=PALETTE)})
