"""Nested cross-validation: no choice is ever made with the graphs that score it."""

import functools
import time
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from cliquekit.learning.colours import isomorphism_classes
from cliquekit.learning.descriptor import collection_of
from cliquekit.learning.signature import signature_table
from cliquekit.runtime.checks import whole_number
from cliquekit.runtime.workers import map_tasks

INNER_FOLDS = 3
FEWEST_PER_CLASS = 6  # Half may be held out, and each inner fold needs one of the rest.
METRICS = ["accuracy", "balanced accuracy"]

Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` found.

    `scores` has a row per outer fold: the chosen model, its scores and those of the training folds' majority
    class in %, and the processor seconds that the fold took.
    """

    scores: pd.DataFrame
    _features: Any = field(default=None)
    _classes: Any = field(default=None)

    @property
    def summary(self) -> pd.DataFrame:
        """Means and standard deviations over the outer folds, in %."""
        rows = {
            row: {
                f"{metric}{suffix}": self.scores[prefix + metric].agg(statistic)
                for metric in METRICS
                for suffix, statistic in {"": "mean", " sd": "std"}.items()
            }
            for row, prefix in {"model": "", "majority class": "majority "}.items()
        }
        return pd.DataFrame(rows).T.round(2)

    @functools.cached_property
    def importance(self) -> pd.Series:
        """Each feature's share of the impurity that extra trees remove, largest first.

        The trees see every graph. This describes the collection, and has no part in the scores.
        """
        return feature_importance(self._features, self._classes)

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return self.summary.to_html()


def evaluate(
    graphs: Iterable[Any],
    labels: Iterable[Any],
    *,
    features: Any = None,
    models: Mapping[str, Any] | None = None,
    folds: int = 10,
    repeats: int = 3,
    group_copies: bool = False,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Evaluation:
    """How well the graphs' labels can be predicted, by repeated, stratified, nested cross-validation.

    `features` is a table with a row per graph, by default their `CliqueSignature`. In each outer fold, three
    inner folds choose among `models`, named scikit-learn classifiers; the winner is refitted and scored once.
    Any step that learns, such as scaling or selecting features, belongs inside a model. `group_copies` keeps
    isomorphic graphs in one fold, inner or outer, so that the score is that on graphs never seen before.

    The folds depend only on the labels, the copies and `seed`, so different features meet the same folds.
    Costs folds * repeats * (3 * models + 1) fits. The protocol follows Errica et al., ICLR 2020.

    >>> import networkx as nx
    >>> graphs = [make(n) for n in range(4, 12) for make in (nx.wheel_graph, nx.cycle_graph)]
    >>> evaluate(graphs, ["wheel", "cycle"] * 8, folds=2, repeats=1, n_jobs=1).summary["accuracy"]
    model             100.0
    majority class     50.0
    Name: accuracy, dtype: float64
    """
    folds, repeats = whole_number("folds", folds, at_least=2), whole_number("repeats", repeats, at_least=1)
    seed = whole_number("seed", seed, at_least=0)
    if models is not None and not (isinstance(models, Mapping) and models):
        raise ValueError(f'models must name some classifiers, as in {{"svm": SVC()}}, not {models!r}.')
    if isinstance(graphs, dict | pd.Series) and isinstance(labels, dict | pd.Series):
        labels = _by_name(labels, list(graphs.keys()))
    graphs = collection_of(graphs)
    groups = isomorphism_classes(graphs) if group_copies else None
    classes = _checked_classes(labels, len(graphs), groups, folds)
    features = signature_table(graphs, n_jobs) if features is None else features
    rows = _checked_rows(features, len(graphs))
    models = models or default_models(sparse.issparse(rows), seed)
    tasks = [
        (rows, classes, groups, fold, models, seed + repeat)
        for repeat in range(repeats)
        for fold in stratified_folds(classes, groups, folds, seed + repeat)
    ]
    results = list(map_tasks(_outer_fold, tasks, n_jobs=n_jobs, label="folds"))
    index = pd.MultiIndex.from_product([range(1, repeats + 1), range(1, folds + 1)], names=["repeat", "fold"])
    return Evaluation(pd.DataFrame(results, index), features, classes)


def default_models(for_sparse: bool, seed: int) -> dict[str, Any]:
    """The candidates, simplest first, since the first wins a tie."""
    if for_sparse:
        return {
            f"linear SVM, C={cost}": LinearSVC(C=cost, tol=0.01, max_iter=100_000, random_state=seed)
            for cost in (0.1, 1, 10, 100)
        }
    return {
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(C=0.3, max_iter=1000)),
        "extra trees": ExtraTreesClassifier(min_samples_leaf=3, random_state=seed),
        "boosted trees": HistGradientBoostingClassifier(
            learning_rate=0.15,
            max_iter=80,
            max_leaf_nodes=8,
            max_features=0.15,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        ),
    }


def feature_importance(features: Any, classes: np.ndarray) -> pd.Series:
    rows = _checked_rows(features, len(classes))
    trees = ExtraTreesClassifier(300, min_samples_leaf=3, random_state=0).fit(rows, classes)
    shares = pd.Series(trees.feature_importances_, getattr(features, "columns", None), name="importance")
    return shares.rename_axis("feature").sort_values(ascending=False, kind="stable")


def stratified_folds(classes: np.ndarray, groups: np.ndarray | None, folds: int, seed: int) -> list[Fold]:
    """Training and test positions, with the classes in proportion and no group divided."""
    splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    return list(splitter(folds, shuffle=True, random_state=seed).split(classes, classes, groups))


def _outer_fold(
    rows: Any,
    classes: np.ndarray,
    groups: np.ndarray | None,
    fold: Fold,
    models: Mapping[str, Any],
    seed: int,
) -> dict[str, Any]:
    def hits(name: str, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        if not len(test) or len(set(classes[train])) < 2:
            raise ValueError(
                "A few graphs have too many copies to fill the folds. Lower folds, or add graphs."
            )
        return clone(models[name]).fit(rows[train], classes[train]).predict(rows[test]) == classes[test]

    start, (train, test) = time.thread_time(), fold
    inner = stratified_folds(classes[train], None if groups is None else groups[train], INNER_FOLDS, seed)
    with threadpool_limits(1), warnings.catch_warnings():  # The folds are what runs in parallel.
        # scikit-learn 1.10 prefers a new name for C, which the versions for Python 3.11 do not know.
        warnings.filterwarnings("ignore", "'C' was deprecated", FutureWarning)
        chosen = next(iter(models))
        if len(models) > 1:
            chosen = max(models, key=lambda name: sum(hits(name, train[a], train[b]).sum() for a, b in inner))
        outcomes = {
            "": hits(chosen, train, test),
            "majority ": classes[test] == np.bincount(classes[train]).argmax(),
        }
    found: dict[str, Any] = {"model": chosen}
    for prefix, right in outcomes.items():
        found[f"{prefix}accuracy"] = 100 * right.mean()
        found[f"{prefix}balanced accuracy"] = 100 * pd.Series(right).groupby(classes[test]).mean().mean()
    return found | {"seconds": time.thread_time() - start}


def _by_name(labels: Any, names: list[Any]) -> Any:
    """Labels that carry the graphs' names follow those names. Any others are taken in order."""
    keys = list(labels.keys())
    return [labels[name] for name in names] if keys != names and set(names) <= set(keys) else labels


def _checked_classes(
    labels: Iterable[Any], n_graphs: int, groups: np.ndarray | None, folds: int
) -> np.ndarray:
    """The labels as numbers from 0."""
    classes, names = pd.factorize(pd.Series(list(labels.values() if isinstance(labels, dict) else labels)))
    if len(classes) != n_graphs:
        raise ValueError(f"labels has {len(classes):,} entries, but there are {n_graphs:,} graphs.")
    if (classes < 0).any():
        raise ValueError(f"labels has no value at position {classes.argmin()}. Leave that graph out.")
    if len(names) < 2:
        raise ValueError(f"labels must hold at least two classes, not {names.tolist()}.")
    sizes = pd.Series(np.arange(n_graphs) if groups is None else groups).groupby(classes).nunique().to_numpy()
    smallest = f"class {names.tolist()[sizes.argmin()]!r} has {sizes.min()}"
    what = "graphs" if groups is None else "non-isomorphic graphs"
    if sizes.min() < FEWEST_PER_CLASS:
        raise ValueError(
            f"For any folds, each class in labels needs {FEWEST_PER_CLASS} {what}, but {smallest}. "
            "Add graphs, or merge or drop that class."
        )
    if sizes.min() < folds:
        raise ValueError(f"folds is {folds}, but {smallest} {what}. Lower folds to at most {sizes.min()}.")
    return classes


def _checked_rows(features: Any, n_graphs: int) -> Any:
    if hasattr(features, "fit"):
        raise TypeError("features must be a table, not a transformer. Pass its fit_transform(graphs).")
    rows = features.tocsr() if sparse.issparse(features) else np.asarray(features, float)
    if rows.ndim != 2 or rows.shape[0] != n_graphs:
        raise ValueError(f"features must have a row for each of {n_graphs:,} graphs, not shape {rows.shape}.")
    return rows
