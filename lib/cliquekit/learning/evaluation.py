"""Nested cross-validation: no choice is ever made with the graphs that score it."""

import functools
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone, is_regressor
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from threadpoolctl import threadpool_limits

from cliquekit.core.collection import Collection, as_collection
from cliquekit.learning.colours import isomorphism_classes
from cliquekit.learning.descriptor import Descriptor
from cliquekit.learning.models import classifiers, regressors
from cliquekit.learning.signature import CliqueSignature
from cliquekit.learning.targets import check_sizes, checked_labels, in_order_of, is_quantity
from cliquekit.runtime.checks import checked_seed, whole_number
from cliquekit.runtime.workers import map_tasks

INNER_FOLDS = 3

Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class _Problem:
    rows: Any  # what the models take: features, or graphs if a step of theirs learns the features
    labels: np.ndarray
    numeric: bool
    groups: np.ndarray | None
    models: Mapping[str, Any]
    simplest_first: bool  # as the default models are

    def folds(self, chosen: np.ndarray, count: int, seed: int) -> list[Fold]:
        """Divide the `chosen` positions, with any classes in proportion and no group divided."""
        splitters = [[StratifiedKFold, StratifiedGroupKFold], [KFold, GroupKFold]][self.numeric]
        splitter = splitters[self.groups is not None](count, shuffle=True, random_state=seed)
        groups = None if self.groups is None else self.groups[chosen]
        folds = [(chosen[a], chosen[b]) for a, b in splitter.split(chosen, self.labels[chosen], groups)]
        if any(not len(test) or len(set(self.labels[train])) < 2 for train, test in folds):
            raise ValueError("A few graphs have too many copies to fill the folds. Lower folds.")
        return folds

    def fitted(self, name: str, train: np.ndarray) -> Any:
        return clone(self.models[name]).fit(self.rows[train], self.labels[train])

    def best(self, train: np.ndarray, seed: int) -> str:
        """The model with the fewest errors, or the least squared error, on inner folds of `train`.

        A simpler one within a standard error of it is preferred, since so small a lead is mostly luck.
        """

        def losses(name: str, inner: np.ndarray, held: np.ndarray) -> np.ndarray:
            found, truth = self.fitted(name, inner).predict(self.rows[held]), self.labels[held]
            return (found - truth) ** 2 if self.numeric else 1.0 * (found != truth)

        if len(self.models) == 1:
            return next(iter(self.models))
        folds = self.folds(train, INNER_FOLDS, seed)
        table = np.array([np.concatenate([losses(name, *fold) for fold in folds]) for name in self.models])
        excess = table - table[table.sum(axis=1).argmin()]  # for each model, graph by graph
        allowed = self.simplest_first * excess.std(axis=1) / np.sqrt(len(train))
        return list(self.models)[np.argmax(excess.mean(axis=1) <= allowed)]

    def metrics(self, test: np.ndarray, found: np.ndarray) -> dict[str, float]:
        """The scores of one fold, and those of always naming the collection's largest class, or its mean."""
        truth = self.labels[test]
        if self.numeric:
            own = {"mean absolute error": np.abs(found - truth).mean(), "r2": r2_score(truth, found)}
            error = np.abs(self.labels.mean() - truth).mean()
            return own | {"mean value mean absolute error": error, "mean value r2": 0}
        right, shares = 100 * pd.Series(found == truth), 100 * pd.Series(self.labels).value_counts(True)
        own = {"accuracy": right.mean(), "balanced accuracy": right.groupby(truth).mean().mean()}
        return own | {"majority accuracy": shares.max(), "majority balanced accuracy": shares.mean()}


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """What `evaluate` found. It can be saved with `pickle` or `joblib.dump`, and so can its `model`.

    Attributes
    ----------
    scores : DataFrame
        A row per outer fold: the chosen model, its scores, those of a constant guess, and the processor
        seconds that the fold took. Accuracies are in %.
    predictions : DataFrame
        A row per graph and a column per repeat: the prediction of the model that had not seen the graph.
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame
    _problem: _Problem
    _table: Any
    _transformer: Any
    _seed: int

    @property
    def summary(self) -> pd.DataFrame:
        """Means and standard deviations over the outer folds, for the model and for a constant guess."""
        own, guess = self.scores.iloc[:, 1:3], self.scores.iloc[:, 3:5]
        rows = {"model": own, "mean value" if self._problem.numeric else "majority class": guess}
        table = pd.DataFrame([each.agg(["mean", "std"]).unstack().array for each in rows.values()], [*rows])
        table.columns = [metric + suffix for metric in own for suffix in ("", " sd")]
        return table if self._problem.numeric else table.round(2)

    @functools.cached_property
    def model(self) -> Any:
        """The scikit-learn model that inner folds of all the graphs choose, fitted to all of them.

        It predicts from graphs, unless `features` was a table; then it predicts from rows like that table's.
        """
        everything = np.arange(len(self._problem.labels))
        with _fitting():
            fitted = self._problem.fitted(self._problem.best(everything, self._seed), everything)
        if self._transformer is not None:
            return make_pipeline(self._transformer, FunctionTransformer(_as_rows), fitted)
        if len(self._problem.rows.shape) == 1 or not isinstance(self._table, pd.DataFrame):
            return fitted
        return make_pipeline(FunctionTransformer(_as_rows, kw_args={"columns": self._table.columns}), fitted)

    def predict(self, graphs: Any) -> np.ndarray:
        """The labels that `model` gives to new graphs."""
        return self.model.predict(graphs)

    @functools.cached_property
    def importance(self) -> pd.Series:
        """Each feature's share of the impurity that extra trees remove, largest first.

        The trees see every graph. This describes the collection, and has no part in the scores.
        """
        rows = _as_rows(self._table)
        used = np.unique(rows.indices) if sparse.issparse(rows) else np.arange(rows.shape[1])
        forest = ExtraTreesRegressor if self._problem.numeric else ExtraTreesClassifier
        trees = forest(300, min_samples_leaf=3, max_features="sqrt", random_state=0)
        shares = trees.fit(rows[:, used], self._problem.labels).feature_importances_
        names = pd.Index(getattr(self._table, "columns", used), name="feature")
        return pd.Series(shares, names, name="importance").sort_values(ascending=False, kind="stable")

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
    numeric: bool | None = None,
    folds: int = 10,
    repeats: int = 3,
    group_copies: bool = False,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> Evaluation:
    """How well the graphs' labels can be predicted, by repeated, nested cross-validation.

    In each outer fold, three inner folds choose among `models`; the winner is refitted and scored once. Costs
    folds * repeats * (3 * models + 1) fits. The protocol follows Errica et al., ICLR 2020.

    Parameters
    ----------
    graphs : Collection, or a list, dict or Series of GraphLike
    labels : sequence, dict or Series
        A class or a number for each graph. If graphs and labels both carry names, they are matched by name.
    features : transformer, function or table, optional
        By default `CliqueSignature()`. A scikit-learn transformer of graphs is fitted inside each fold. A
        function such as `wl_counts` must describe each graph by itself. A table has a row per graph,
        and its rows are matched by name as the labels are.
    models : dict, optional
        Named scikit-learn estimators. Any step that learns, such as scaling, belongs inside them.
    numeric : bool, optional
        Whether the labels are a quantity and not classes. By default they are if `models` are regressors, or
        if they are numbers that hardly repeat.
    folds : int, default 10
    repeats : int, default 3
    group_copies : bool, default False
        Keep isomorphic graphs in one fold, inner or outer, to get the score on graphs never seen before.
    seed : int or None, default 0
        With the labels and the copies it fixes the folds, so different features meet the same folds.
    n_jobs : int, optional

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> import networkx as nx
    >>> graphs = [make(n) for n in range(5, 13) for make in (nx.wheel_graph, nx.cycle_graph)]
    >>> result = evaluate(graphs, ["wheel", "cycle"] * 8, folds=2, repeats=1, n_jobs=1)
    >>> result.summary["accuracy"].to_dict(), result.predict([nx.wheel_graph(20)]).tolist()
    ({'model': 100.0, 'majority class': 50.0}, ['wheel'])
    """
    folds, repeats = whole_number("folds", folds, at_least=2), whole_number("repeats", repeats, at_least=1)
    seed, collection = checked_seed(seed), as_collection(graphs)
    if models is not None and not (isinstance(models, Mapping) and models):
        raise ValueError(f'models must name some estimators, as in {{"svm": SVC()}}, not {models!r}.')
    values = checked_labels(labels, collection)
    if numeric is None:
        numeric = all(map(is_regressor, models.values())) if models else is_quantity(values)
    groups = isomorphism_classes(collection) if group_copies else None
    check_sizes(values, numeric, groups, folds)
    # scikit-learn takes classes such as 0.5 and 1.5 for a quantity.
    values = values.astype(str) if not numeric and values.dtype.kind == "f" and (values % 1).any() else values

    features = CliqueSignature(n_jobs=n_jobs) if features is None else features
    features = FunctionTransformer(features) if callable(features) else features
    learns = hasattr(features, "fit") and not isinstance(features, Descriptor | FunctionTransformer)
    transformer = features if hasattr(features, "fit") else None
    # A transformer of the user's own gets the graphs in the form in which they came.
    joined = isinstance(features, Descriptor) or isinstance(graphs, Collection | Iterator)
    given = collection if joined else _objects(graphs)
    if transformer is None:
        table = in_order_of(collection.names, features, "features")
    else:
        table = clone(transformer).fit_transform(given, values)
    if isinstance(features, Descriptor):
        table = pd.DataFrame(np.asarray(table), columns=features.get_feature_names_out())
    rows = _as_rows(table)
    if rows.ndim != 2 or rows.shape[0] != len(values):
        raise ValueError(f"features must have a row for each of {len(values):,} graphs, not {rows.shape}.")
    is_sparse, by_default = sparse.issparse(rows), not models
    if by_default and not is_sparse and not np.isfinite(rows).all():
        raise ValueError("features has missing or infinite values. Fill them in, or pass models that can.")
    models = models or (regressors(is_sparse, seed) if numeric else classifiers(len(values), is_sparse, seed))
    if learns:
        rows, models = given, {name: make_pipeline(features, model) for name, model in models.items()}

    problem = _Problem(rows, values, bool(numeric), groups, models, simplest_first=by_default)
    everything, seeds = np.arange(len(values)), range(seed, seed + repeats)
    tasks = [(problem, fold, each) for each in seeds for fold in problem.folds(everything, folds, each)]
    scores, found = zip(*map_tasks(_outer_fold, tasks, n_jobs=n_jobs, label="folds"), strict=True)
    index = pd.MultiIndex.from_product([range(1, repeats + 1), range(1, folds + 1)], names=["repeat", "fold"])
    predictions = pd.concat(found, keys=index).droplevel("fold").unstack("repeat")
    predictions.index = collection.named_index
    first_step = None if learns else transformer  # One that learns is inside the models already.
    return Evaluation(pd.DataFrame(scores, index), predictions, problem, table, first_step, seed)


def _outer_fold(problem: _Problem, fold: Fold, seed: int) -> tuple[dict[str, Any], pd.Series]:
    start, (train, test) = time.process_time(), fold
    with _fitting():
        chosen = problem.best(train, seed)
        found = problem.fitted(chosen, train).predict(problem.rows[test])
    scores = {"model": chosen, **problem.metrics(test, found), "seconds": time.process_time() - start}
    return scores, pd.Series(found, test)


@contextmanager
def _fitting() -> Iterator[None]:
    with threadpool_limits(1), warnings.catch_warnings():  # The folds are what runs in parallel.
        # scikit-learn 1.10 prefers a new name for C, which the versions for Python 3.11 do not know.
        warnings.filterwarnings("ignore", "'C' was deprecated", FutureWarning)
        yield


def _objects(graphs: Any) -> np.ndarray:
    return np.fromiter(graphs.values() if isinstance(graphs, Mapping) else graphs, object)


def _as_rows(table: Any, columns: Any = None) -> Any:
    table = table[columns] if columns is not None and isinstance(table, pd.DataFrame) else table
    return table.tocsr() if sparse.issparse(table) else np.asarray(table, float)
