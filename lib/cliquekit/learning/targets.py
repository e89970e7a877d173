"""The labels that `evaluate` is asked to predict: classes, or a quantity."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from cliquekit.core.collection import Collection

FEWEST_PER_CLASS = 6  # Half may be held out, and each inner fold needs one of the rest.


def in_order_of(names: Any, given: Any, what: str) -> Any:
    """Labels or rows of features that carry the graphs' names follow those. Any others stay in order."""
    given = pd.Series(given) if isinstance(given, Mapping) else given
    if names is None or not isinstance(given, pd.Series | pd.DataFrame):
        return given
    names, keys = list(names), given.index.tolist()
    if keys != names and set(names) <= set(keys):
        return given.loc[names]
    if keys != names and keys != list(range(len(keys))) and names != list(range(len(names))):
        missing = next(name for name in names if name not in set(keys))
        raise ValueError(f"{what} has no entry for the graph {missing!r}. To go by order, pass an array.")
    return given


def checked_labels(labels: Any, graphs: Collection) -> np.ndarray:
    """A label for each graph."""
    if labels is None or len(getattr(labels, "shape", ())) > 1:
        raise ValueError("labels must be a list, a dict or one column, with a class or a number per graph.")
    values = pd.Series(list(in_order_of(graphs.names, labels, "labels")))
    if len(values) != len(graphs):
        raise ValueError(f"labels has {len(values):,} entries, but there are {len(graphs):,} graphs.")
    if values.isna().any():
        raise ValueError(f"labels has no value at position {values.isna().argmax()}. Leave that graph out.")
    if values.nunique() < 2:
        raise ValueError(f"labels must hold at least two classes or values, not {values.unique().tolist()}.")
    return values.to_numpy() if values.dtype.kind in "biuf" else values.astype(str).to_numpy(object)


def is_quantity(labels: np.ndarray) -> bool:
    """Whether the labels are numbers that repeat too seldom to be classes."""
    if labels.dtype.kind not in "iuf":
        return False
    sizes = np.unique(labels, return_counts=True)[1]
    return bool(np.median(sizes) < FEWEST_PER_CLASS and (len(sizes) > 10 or (labels % 1).any()))


def check_sizes(labels: np.ndarray, numeric: bool, groups: np.ndarray | None, folds: int) -> None:
    """Refuse labels that cannot fill the folds."""
    what = "graphs" if groups is None else "non-isomorphic graphs"
    distinct = pd.Series(np.arange(len(labels)) if groups is None else groups)
    if numeric:
        if labels.dtype.kind not in "iuf" or not np.isfinite(labels).all():
            raise ValueError("To be predicted as a quantity, labels must all be finite numbers.")
        if distinct.nunique() < (needed := max(2 * folds, FEWEST_PER_CLASS)):
            raise ValueError(f"{folds} folds need {needed} {what}, but there are {distinct.nunique()}.")
        return
    sizes = distinct.groupby(labels).nunique()
    smallest = f"class {sizes.index.tolist()[sizes.argmin()]!r} has {sizes.min()}"
    if sizes.min() < FEWEST_PER_CLASS:
        advice = "Add graphs, or merge or drop that class. If the labels are a quantity, pass numeric=True"
        raise ValueError(f"Each class in labels needs {FEWEST_PER_CLASS} {what}, but {smallest}. {advice}.")
    if sizes.min() < folds:
        raise ValueError(f"folds is {folds}, but {smallest} {what}. Lower folds to at most {sizes.min()}.")
