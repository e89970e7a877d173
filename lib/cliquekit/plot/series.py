"""The k-clustering coefficients of a growing graph."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.dates import ConciseDateFormatter
from matplotlib.ticker import MaxNLocator

from cliquekit.plot.style import PALETTE


def clustering_series(series: pd.DataFrame, ax: Axes | None = None, *, colour_bar: bool = True) -> Axes:
    """Draw a line for each k from 3, wherever the graph has a k-clique.

    Parameters
    ----------
    series : DataFrame
        From `cliquekit.clustering_series`. Its index, of steps or of dates, is the horizontal axis.
    ax : Axes, optional
    colour_bar : bool, default True
    """
    ax = ax or plt.subplots()[1]
    scale, marker = order_scale(series.columns.max()), "." if len(series) <= 60 else ""
    for k in series.columns[series.columns >= 3][::-1]:
        ax.plot(series[k].where(series[k] > 0), color=scale.to_rgba(k), linewidth=1.1, marker=marker)
    ax.plot(series.index, np.zeros(len(series)), visible=False)  # The axis spans the steps with no line too.
    if dated := series.index.inferred_type.startswith("date"):
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    ax.set(xlabel="date" if dated else str(series.index.name or "step"), ylabel=r"$\mu_k$", ylim=(0, None))
    if colour_bar:
        plt.colorbar(scale, ax=ax, label="k", ticks=MaxNLocator(integer=True, min_n_ticks=1))
    return ax


def order_scale(k_max: int) -> ScalarMappable:
    """The colours of the orders, for one colour bar beside several panels.

    Orders 3 to 8 each have a hue, and higher ones shade from light grey to black.

    Parameters
    ----------
    k_max : int
    """
    count = max(3, k_max) - 2
    greys = mpl.colormaps["Greys"](np.linspace(0.3, 1, max(count - 6, 0)))
    return ScalarMappable(Normalize(2.5, count + 2.5), ListedColormap([*PALETTE[:6], *greys][:count]))
