"""The paper's support vector machines, fitted along a whole grid of C for many splits at once.

The tables need over 80,000 fits of nearly the same problem. Equal rows are merged, so a split is a vector
of weights, zero for rows that it leaves out, and each value of C starts from the solution before it. The
problems are scikit-learn's, and the tests compare the answers.

Each function takes `rows` (n, d), their `classes` 0, 1, ... and `weights` (splits, n), and returns the class
that it predicts for every row, as (splits, values of C, n).
"""

import itertools
import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVC

from cliquekit.runtime.checks import require_memory
from cliquekit.runtime.jit import kernel

TOLERANCE = 1e-3  # on the optimality conditions of the kernel machine, as in libsvm
LARGEST_COST = 1e5  # Past this the kernel machine's last steps would be smaller than RIDGE.
TIE = 1e-12  # Decisions this close go to the first class, so that rounding never decides.
RIDGE = 1e-10  # lets nearly equal rows be free at the same time


def balancing(classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The factors (splits, classes) that give every class the same total weight."""
    totals = weights @ np.eye(classes.max() + 1)[classes]
    return totals.mean(axis=1, keepdims=True) / totals


def linear_l2(
    rows: np.ndarray, classes: np.ndarray, weights: np.ndarray, grid: Sequence[float]
) -> np.ndarray:
    """The optimum of `LinearSVC(class_weight="balanced")`."""
    rows = np.column_stack([rows, np.ones(len(rows))])  # liblinear penalises the intercept too
    factors = balancing(classes, weights)
    binary = factors.shape[1] == 2
    best = np.full((len(weights), len(grid), len(rows)), 0.0 if binary else -np.inf)
    predicted = np.zeros(best.shape, np.int8)
    for target in range(binary, factors.shape[1]):
        # One class against the rest: liblinear weights that class, and leaves the rest at 1.
        balanced = weights * np.where(binary | (classes == target), factors[:, classes], 1)
        signed = rows * np.where(classes == target, 1.0, -1.0)[:, None]
        normal = np.zeros(rows.shape[1])
        for column, cost in enumerate(grid):
            for split, weight in enumerate(balanced):
                normal = _squared_hinge_optimum(signed, cost * weight, normal)
                decision = rows @ normal
                predicted[split, column, decision > best[split, column] + TIE] = target
                np.maximum(best[split, column], decision, out=best[split, column])
    return predicted


def _squared_hinge_optimum(signed: np.ndarray, costs: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """Minimise |w|^2 / 2 + sum of costs * max(0, 1 - signed @ w)^2 by Newton's method, from `normal`."""

    def loss(normal: np.ndarray, slack: np.ndarray) -> float:
        return normal @ normal / 2 + costs @ np.maximum(slack, 0) ** 2

    slack = 1 - signed @ normal
    while True:
        pull = signed.T * (2 * costs * (slack > 0))
        step = np.linalg.solve(np.eye(len(normal)) + pull @ signed, pull.sum(axis=1)) - normal
        change = signed @ step
        if np.array_equal(slack > 0, slack > change):  # The same rows lie in the margin: the step is exact.
            return normal + step
        before = loss(normal, slack)
        while loss(normal + step, slack - change) >= before:
            step, change = step / 2, change / 2
            if np.abs(change).max() < 1e-12:
                return normal
        normal, slack = normal + step, slack - change


def linear_l1(
    rows: np.ndarray, classes: np.ndarray, weights: np.ndarray, grid: Sequence[float]
) -> np.ndarray:
    """`LinearSVC(penalty="l1", class_weight="balanced")`, which at large C stops at its 1,000 iterations."""
    predicted = np.empty((len(weights), len(grid), len(rows)), np.int8)
    for split, (weight, factors) in enumerate(zip(weights, balancing(classes, weights), strict=True)):
        used = weight > 0
        for column, cost in enumerate(grid):
            machine = LinearSVC(
                "l1", dual=False, C=cost, class_weight=dict(enumerate(factors)), random_state=0
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                predicted[split, column] = machine.fit(rows[used], classes[used], weight[used]).predict(rows)
    return predicted


def radial(
    rows: np.ndarray, classes: np.ndarray, weights: np.ndarray, grid: Sequence[float], gamma: float
) -> np.ndarray:
    """The optimum of `SVC(gamma=gamma, class_weight="balanced")`: a vote between each pair of classes."""
    if max(grid) > LARGEST_COST:
        raise ValueError(f"The RBF machine takes costs up to {LARGEST_COST:g}, not {max(grid):g}.")
    require_memory(8 * len(rows) ** 2, f"The kernel matrix of {len(rows):,} rows", "Use fewer graphs.")
    gram = rbf_kernel(rows, gamma=gamma)
    predicted = np.empty((len(weights), len(grid), len(rows)), np.int8)
    for split, (weight, factors) in enumerate(zip(weights, balancing(classes, weights), strict=True)):
        votes = np.zeros((len(factors), len(grid), len(rows)), np.int8)
        for first, second in itertools.combinations(range(len(factors)), 2):
            signs = (classes == first) * 1.0 - (classes == second)
            limits = signs * weight * factors[classes]
            lower, upper = np.minimum(limits, 0), np.maximum(limits, 0)
            # Coefficients are in units of C. The classes balance, so these sum to zero, as they must.
            coefficients = limits.copy()
            fitted = gram @ coefficients
            for column, cost in enumerate(grid):
                residual = signs / cost - fitted
                bias = _dual_optimum(gram, lower, upper, coefficients, residual, TOLERANCE / cost)
                fitted = signs / cost - residual
                votes[first, column] += fitted + bias > 0
                votes[second, column] += fitted + bias <= 0
        predicted[split] = votes.argmax(axis=0)
    return predicted


@kernel
def _dual_optimum(
    gram: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    coefficients: np.ndarray,
    residual: np.ndarray,
    tolerance: float,
) -> float:
    """Optimise `coefficients` in place, keeping their sum and `residual` true, and return the bias.

    At the optimum no coefficient that can rise has a larger residual than one that can fall. Each round
    trades between the worst such pair, as libsvm does, and then solves for all the coefficients that are off
    their bounds, which libsvm takes millions of trades to settle.
    """
    n = len(gram)
    moving = np.empty(n, np.int64)
    while True:
        highest, lowest, rising, falling, count = -np.inf, np.inf, 0, 0, 0
        for i in range(n):
            if residual[i] > highest and coefficients[i] < upper[i]:
                highest, rising = residual[i], i
            if residual[i] < lowest and coefficients[i] > lower[i]:
                lowest, falling = residual[i], i
        if highest - lowest < tolerance:
            return (highest + lowest) / 2
        for i in range(n):
            if ((lower[i] < coefficients[i]) & (coefficients[i] < upper[i])) | (i == rising) | (i == falling):
                moving[count] = i
                count += 1
        chosen = moving[:count]
        before = coefficients[chosen]
        trade = (highest - lowest) / (2 - 2 * gram[rising, falling] + RIDGE)
        trade = min(trade, upper[rising] - coefficients[rising], coefficients[falling] - lower[falling])
        coefficients[rising] += trade
        coefficients[falling] -= trade
        _settle(gram, lower, upper, coefficients, residual, chosen, before)
        for a in range(count):
            change, row = coefficients[chosen[a]] - before[a], gram[chosen[a]]
            for i in range(n):
                residual[i] -= change * row[i]


@kernel
def _settle(
    gram: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    coefficients: np.ndarray,
    residual: np.ndarray,
    chosen: np.ndarray,
    before: np.ndarray,
) -> None:
    """Give the free ones among `chosen` equal residuals, leaving at its bound each one that meets it."""
    free = np.empty(len(chosen), np.int64)
    while True:
        count = 0
        for i in chosen:
            if coefficients[i] < lower[i] + RIDGE:
                coefficients[i] = lower[i]
            elif coefficients[i] > upper[i] - RIDGE:
                coefficients[i] = upper[i]
            else:
                free[count] = i
                count += 1
        if count < 2:
            return
        system, wanted = np.ones((count + 1, count + 1)), np.zeros(count + 1)
        system[count, count] = 0  # The border keeps the sum of the coefficients.
        for a in range(count):
            row = gram[free[a]]
            wanted[a] = residual[free[a]]
            for b in range(len(chosen)):  # `residual` still belongs to `before`.
                wanted[a] -= row[chosen[b]] * (coefficients[chosen[b]] - before[b])
            for b in range(count):
                system[a, b] = row[free[b]]
            system[a, a] += RIDGE
        step = np.linalg.solve(system, wanted)
        share = 1.0
        for a in range(count):
            if step[a] != 0:
                bound = upper[free[a]] if step[a] > 0 else lower[free[a]]
                share = min(share, (bound - coefficients[free[a]]) / step[a])
        for a in range(count):
            coefficients[free[a]] += share * step[a]
        if share == 1:
            return
