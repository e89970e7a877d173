"""Figures of scores, features and collections."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cliquekit.core.text import plot_text
from cliquekit.learning.targets import in_order_of
from cliquekit.plot.style import GREY, PALETTE, WIDTH, colours, discs, legible, write_labels
from cliquekit.runtime.checks import whole_number

MOST_NAMED = 60


def collection_map(points: pd.DataFrame, labels: Iterable[Any] | None = None) -> Figure:
    """Draw a `graph_map`, coloured by the graphs' labels. Past 18 classes, the smallest are grey.

    Parameters
    ----------
    points : DataFrame
        Up to 60 graphs are named, if their names are text and there is room.
    labels : sequence, dict or Series, optional
        If they carry the graphs' names, they are matched by name.
    """
    graphs = None if isinstance(points.index, pd.RangeIndex) else points.index
    given = [""] * len(points) if labels is None else in_order_of(graphs, labels, "labels")
    names = pd.Series(list(given), dtype=object).map(str)
    if len(names) != len(points):
        raise ValueError(f"labels has {len(names):,} entries, but the map has {len(points):,} points.")
    shown = sorted(names.value_counts().index[: len(PALETTE)])
    colour_of = dict(zip(shown, colours(len(shown)), strict=True))
    figure, axes = plt.subplots(figsize=(WIDTH, 4.6))
    order = np.random.default_rng(0).permutation(len(points))  # Otherwise the last class hides the others.
    xy, fills = points[["x", "y"]].to_numpy(), [colour_of.get(name, GREY) for name in names.iloc[order]]
    area = np.clip(20_000 / max(len(points), 1), 5, 36)
    axes.scatter(xy[order, 0], xy[order, 1], area, fills, alpha=0.75, lw=0, rasterized=len(points) > 1000)
    if labels is not None:
        entries = colour_of | ({"others": GREY} if names.nunique() > len(shown) else {})
        figure.legend(
            discs(entries.values()), legible(list(entries)), title="class", loc="outside right upper"
        )
    shares = [f" ({share:.0%} of the variance)" for share in points.attrs.get("variance", ())] or ["", ""]
    axes.set(xlabel=f"first component{shares[0]}", ylabel=f"second component{shares[1]}")
    axes.set_aspect("equal", "datalim")
    if len(points) <= MOST_NAMED and points.index.inferred_type == "string":
        write_labels(axes, legible(points.index.tolist()), xy, 6, every=False)
    return figure


def feature_importance(importance: pd.Series | pd.DataFrame, count: int = 12) -> Figure:
    """Bars for the `count` largest values of `Evaluation.importance`, or a panel per column of several.

    Parameters
    ----------
    importance : Series or DataFrame
    count : int, default 12
    """
    count, table = whole_number("count", count, at_least=1), pd.DataFrame(importance)
    figure, panels = _panels(table.shape[1], 2, 0.7 + 0.17 * min(count, len(table)))
    for axes, (name, column) in zip(panels, table.items(), strict=True):
        largest = column.nlargest(count)[::-1]
        axes.barh(range(len(largest)), 100 * largest, tick_label=[plot_text(each) for each in largest.index])
        axes.set(xlabel="importance (%)", title=plot_text(name) if len(panels) > 1 else "")
    return figure


def score_differences(cells: pd.DataFrame) -> Figure:
    """Our accuracy minus a paper's, a panel per dataset and machine, over the band of agreement.

    Parameters
    ----------
    cells : DataFrame
        With the columns dataset, machine, features, difference, within, and tolerance or paper_sd.
    """
    groups = cells.groupby(["dataset", "machine"], sort=False)
    band = "tolerance" if "tolerance" in cells else "paper_sd"
    several = cells["machine"].nunique() > 1
    figure, panels = _panels(len(groups), cells["machine"].nunique() if several else 2, 2.1, sharey=True)
    for axes, ((dataset, machine), own) in zip(panels, groups, strict=True):
        places = np.arange(len(own))
        axes.bar(places, 2 * own[band], 1, -own[band], color="#e6e6e6")
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.scatter(places, own["difference"], 16, np.where(own["within"], PALETTE[0], PALETTE[3]), zorder=3)
        axes.set_xticks(places, own["features"], rotation=90)
        axes.use_sticky_edges = False
        axes.set_title(plot_text(f"{dataset}, {machine}" if several else dataset))
    figure.supylabel("our accuracy minus the paper's (points)", fontsize="medium")
    figure.supxlabel("features (grey: the band of agreement)", fontsize="medium")
    return figure


def method_scores(scores: pd.DataFrame) -> Figure:
    """Each method's accuracy and deviation, a panel per dataset, beside the majority class's.

    Parameters
    ----------
    scores : DataFrame
        With the columns dataset, method, accuracy, sd and majority.
    """
    groups = scores.groupby("dataset", sort=False)
    methods = scores["method"].unique().tolist()
    figure, panels = _panels(len(groups), 3, 0.9 + 0.25 * len(methods), sharey=True)
    for axes, (dataset, own) in zip(panels, groups, strict=True):
        axes.axvline(own["majority"].mean(), color=GREY, linestyle="--", linewidth=1)
        for row in own.itertuples():
            place = methods.index(row.method)
            axes.errorbar(row.accuracy, place, xerr=row.sd, marker="o", color=PALETTE[place % len(PALETTE)])
        axes.set_yticks(range(len(methods)), map(plot_text, methods))
        axes.set(title=plot_text(dataset), ylim=(len(methods) - 0.5, -0.5))
    figure.supxlabel("accuracy (%), with its deviation over folds; dashed: the majority class", size="medium")
    return figure


def _panels(count: int, columns: int, height: float, **options: Any) -> tuple[Figure, list[Any]]:
    columns = max(1, min(count, columns))
    rows = max(1, -(-count // columns))
    figure, grid = plt.subplots(rows, columns, figsize=(WIDTH, rows * height), squeeze=False, **options)
    for spare in grid.ravel()[count:]:
        spare.remove()
    return figure, grid.ravel()[:count].tolist()
