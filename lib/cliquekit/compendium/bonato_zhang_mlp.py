"""scikit-learn's `MLPClassifier` at its defaults, with each epoch compiled.

Table 3 trains 12,600 networks of a few dozen weights, and at that size scikit-learn's time goes to Python.
The random draws and the arithmetic here are the same, so one seed gives the same network in both.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from cliquekit.runtime.jit import kernel

EPOCHS, BATCH, PATIENCE, TOLERANCE, PENALTY = 200, 200, 10, 1e-4, 1e-4
RATE, MEAN_DECAY, SQUARE_DECAY, EPSILON = 1e-3, 0.9, 0.999, 1e-8  # Adam's


def train(rows: np.ndarray, classes: np.ndarray, hidden: Sequence[int], seed: int) -> list[np.ndarray]:
    """The weights of each layer, as (inputs + 1, outputs) with the intercepts last."""
    random = np.random.RandomState(seed)
    n_classes = classes.max() + 1
    widths = [rows.shape[1], *hidden, 1 if n_classes == 2 else n_classes]
    layers = tuple(
        random.uniform(
            -np.sqrt(6 / (inputs + outputs)), np.sqrt(6 / (inputs + outputs)), (inputs + 1, outputs)
        )
        for inputs, outputs in itertools.pairwise(widths)
    )
    means, squares = (tuple(np.zeros_like(layer) for layer in layers) for _ in range(2))
    rows, order = np.ascontiguousarray(rows), np.arange(len(rows))
    best, stalled = np.inf, 0
    for epoch in range(EPOCHS):
        order = order[random.permutation(len(rows))]
        loss = _epoch(rows, classes, order, layers, means, squares, epoch * -(-len(rows) // BATCH))
        best, stalled = min(best, loss), stalled + 1 if loss > best - TOLERANCE else 0
        if stalled > PATIENCE:
            break
    return list(layers)


def predict(layers: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    for layer in layers:
        output = rows @ layer[:-1] + layer[-1]
        rows = np.maximum(output, 0)
    return (output[:, 0] > 0).astype(int) if output.shape[1] == 1 else output.argmax(axis=1)


@kernel
def _epoch(
    rows: np.ndarray,
    classes: np.ndarray,
    order: np.ndarray,
    layers: tuple[np.ndarray, ...],
    means: tuple[np.ndarray, ...],
    squares: tuple[np.ndarray, ...],
    steps: int,
) -> float:
    """One pass of Adam over the rows in `order`. Returns the mean loss."""
    loss = 0.0
    for start in range(0, len(order), BATCH):
        batch = order[start : start + BATCH]
        size = len(batch)
        # A layer's input has a column per graph, and a last row of ones for the intercepts.
        inputs = [np.ones((len(layer), size)) for layer in layers]
        signal = inputs[0]
        for i in range(size):
            for unit in range(rows.shape[1]):
                signal[unit, i] = rows[batch[i], unit]
        for depth in range(len(layers)):
            signal = layers[depth].T @ inputs[depth]
            if depth + 1 < len(layers):
                active = inputs[depth + 1]
                for unit in range(len(signal)):
                    for i in range(size):
                        active[unit, i] = max(signal[unit, i], 0.0)
        loss += _log_loss(signal, classes[batch])

        steps += 1
        rate = RATE * np.sqrt(1 - SQUARE_DECAY**steps) / (1 - MEAN_DECAY**steps)
        for depth in range(len(layers) - 1, -1, -1):
            layer, mean, square, active = layers[depth], means[depth], squares[depth], inputs[depth]
            gradient = active @ signal.T
            if depth:
                signal = layer[:-1] @ signal
                for unit in range(len(signal)):
                    for i in range(size):
                        signal[unit, i] *= active[unit, i] > 0
            for unit in range(len(layer)):
                penalty = PENALTY if unit + 1 < len(layer) else 0.0
                for out in range(layer.shape[1]):
                    loss += penalty * layer[unit, out] ** 2 / 2
                    slope = (gradient[unit, out] + penalty * layer[unit, out]) / size
                    mean[unit, out] = MEAN_DECAY * mean[unit, out] + (1 - MEAN_DECAY) * slope
                    square[unit, out] = SQUARE_DECAY * square[unit, out] + (1 - SQUARE_DECAY) * slope**2
                    layer[unit, out] -= rate * mean[unit, out] / (np.sqrt(square[unit, out]) + EPSILON)
    return loss / len(order)


@kernel
def _log_loss(output: np.ndarray, classes: np.ndarray) -> float:
    """The summed log loss. `output` (units, graphs) is replaced by the loss's gradient."""
    loss = 0.0
    for i in range(len(classes)):
        if len(output) == 1:
            chance = 1 / (1 + np.exp(-output[0, i]))
            loss -= np.log(chance if classes[i] else 1 - chance)
            output[0, i] = chance - classes[i]
            continue
        total, own = 0.0, output[classes[i], i]
        for unit in range(len(output)):
            output[unit, i] = np.exp(output[unit, i] - own)
            total += output[unit, i]
        loss += np.log(total)
        for unit in range(len(output)):
            output[unit, i] /= total
        output[classes[i], i] -= 1
    return loss
