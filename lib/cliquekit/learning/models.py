"""The default candidates of `evaluate`, simplest first, since a later one has to win clearly."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.feature_selection import VarianceThreshold
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from cliquekit.learning.similarity import distances

MOST_FOR_KERNEL = 6_000  # graphs. A kernel's time and memory grow with the square of their number.
BOOSTING = {
    "learning_rate": 0.15,
    "max_iter": 80,
    "max_leaf_nodes": 8,
    "max_features": 0.15,
    "max_bins": 63,
    "early_stopping": False,
}


def classifiers(n_graphs: int, is_sparse: bool, seed: int) -> dict[str, Any]:
    if is_sparse:
        linear = partial(LinearSVC, tol=0.01, max_iter=100_000, random_state=seed)
        return {f"linear SVM, C={cost}": _without_blanks(linear(C=cost)) for cost in (0.1, 1, 10, 100)}
    boosted = ensemble.HistGradientBoostingClassifier(**BOOSTING, random_state=seed)
    if n_graphs > MOST_FOR_KERNEL:
        return {
            "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(C=0.3, max_iter=1000)),
            "extra trees": ensemble.ExtraTreesClassifier(min_samples_leaf=3, random_state=seed),
            "boosted trees": boosted,
        }
    # Smooth rules suit noisy classes. Sharp classes do better with three close fits that err differently.
    trees = ensemble.ExtraTreesClassifier(random_state=seed)
    voters = [("svm", _kernel_svm(3, sharpness=2)), ("trees", trees), ("boosted", boosted)]
    return {
        "kernel SVM": _kernel_svm(5, sharpness=0.7),
        "vote of SVM and trees": ensemble.VotingClassifier(voters),
    }


def regressors(is_sparse: bool, seed: int) -> dict[str, Any]:
    if is_sparse:
        return {f"ridge, alpha={alpha}": _without_blanks(Ridge(alpha)) for alpha in (10, 1, 0.1, 0.01)}
    return {
        "ridge": make_pipeline(StandardScaler(), Ridge()),
        "extra trees": ensemble.ExtraTreesRegressor(min_samples_leaf=3, max_features=0.3, random_state=seed),
        "boosted trees": ensemble.HistGradientBoostingRegressor(**BOOSTING, random_state=seed),
    }


def laplacian_kernel(first: np.ndarray, second: np.ndarray, sharpness: float) -> np.ndarray:
    """scikit-learn's, at `sharpness` times its default gamma, from our faster distances."""
    exponents = distances(first, second)
    exponents *= -sharpness
    return np.exp(exponents, out=exponents)


def _kernel_svm(cost: float, sharpness: float) -> Any:
    return make_pipeline(StandardScaler(), SVC(C=cost, kernel=partial(laplacian_kernel, sharpness=sharpness)))


def _without_blanks(model: Any) -> Any:
    """Hashed features have millions of empty columns, and a linear model would keep a weight for each."""
    return make_pipeline(VarianceThreshold(), model)
