"""Figures of one graph's counts and coefficients, against the order k."""

import math
from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cliquekit.plot.style import PALETTE

MOST_MARKERS = 40


def clique_counts(counts: Mapping[int, int], *, ax: Axes | None = None) -> Axes:
    """Draw the result of `cliquekit.clique_counts` on a log scale. Orders with no clique are left out.

    Parameters
    ----------
    counts : dict
    ax : Axes, optional
    """
    # The axis holds exponents, since a count can be too large for a float.
    exponents = pd.Series({k: math.log10(count) for k, count in counts.items() if count}, dtype=float)
    ax = _against_order(exponents, "cliques", ax)
    ax.set_ylim(-0.05 * (top := math.ceil(max([1, *exponents]))), 1.05 * top)
    ax.yaxis.set(major_locator=MaxNLocator(6, integer=True), major_formatter="$10^{{{x:.0f}}}$")
    return ax


def clustering(coefficients: pd.Series, *, ax: Axes | None = None) -> Axes:
    """Draw the result of `cliquekit.clustering` from order 3: mu_2 is 1 in every graph with an edge.

    Parameters
    ----------
    coefficients : Series
    ax : Axes, optional
    """
    ax = _against_order(coefficients.loc[3:], r"clustering coefficient $\mu_k$", ax)
    ax.set_ylim(bottom=0)
    return ax


def _against_order(values: pd.Series, label: str, ax: Axes | None) -> Axes:
    ax = ax or plt.subplots()[1]
    ax.plot(values, "o-" if len(values) <= MOST_MARKERS else "-", color=PALETTE[0], clip_on=False)
    ax.set(xlabel="order $k$", ylabel=label)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.grid(axis="y")
    return ax
