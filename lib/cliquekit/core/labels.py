"""Users' vertex labels, to positions in one sorted array of them."""

from collections.abc import Collection, Iterator
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from cliquekit.core.interning import PIECE, Interner
from cliquekit.runtime.jit import kernel

Numbered = tuple[np.ndarray, np.ndarray, np.ndarray]

FEW = 20_000  # Up to this many rows, a hash table of our own is not worth compiling.


def number_labels(sources: Any, targets: Any) -> Numbered:
    """The sorted labels of two columns, and each column as int32 positions in them, in its own row order.

    The columns are lists, numpy arrays or pandas Series.

    >>> [part.tolist() for part in number_labels(["b", "c"], ["a", "b"])]
    [['a', 'b', 'c'], [1, 2], [0, 1]]
    """
    if len(sources) > FEW and _is_arrow_text(sources) and _is_arrow_text(targets):
        return _number_by_hashing(sources, targets)
    sources, targets = _plain(sources), _plain(targets)
    if len(sources) and all(_fits_int64(column) for column in (sources, targets)):
        return _number_integers(sources, targets)
    columns = [column.tolist() if isinstance(column, np.ndarray) else column for column in (sources, targets)]
    try:
        labels = sort_labels({*columns[0], *columns[1]})
    except TypeError as error:
        raise TypeError(
            f"A vertex label must be hashable, like a number, string or tuple: {error}."
        ) from None
    number = dict(zip(labels.tolist(), range(len(labels)), strict=True)).__getitem__
    first, second = (np.fromiter(map(number, column), np.int32, len(column)) for column in columns)
    return labels, first, second


def sort_labels(distinct: Collection[Any]) -> np.ndarray:
    """Labels in an order that depends on them alone: int64 if all are whole numbers, otherwise objects."""
    kinds = set(map(type, distinct))
    if kinds not in ({int}, {str}):
        distinct = [_own_value(label) for label in distinct]
        kinds = set(map(type, distinct))
    ordered = sorted(distinct, key=None if kinds in ({int}, {str}) else _sort_key)
    whole = kinds <= {int} and (not ordered or -(2**63) <= ordered[0] <= ordered[-1] < 2**63)
    return np.fromiter(ordered, np.int64 if whole else object, len(ordered))


def _own_value(label: Any) -> Any:
    """One spelling for labels that Python takes as equal, such as 1, 1.0 and numpy's 1."""
    if isinstance(label, np.number | np.str_ | np.bool_):
        label = label.item()
    if label is None or type(label).__name__ == "NAType" or label != label:
        raise ValueError(f"A vertex is missing: found {label!r} as a label. Fill in or drop those rows.")
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _sort_key(label: Any) -> tuple[Any, ...]:
    if isinstance(label, Real):
        return (0, label)
    if isinstance(label, str):
        return (1, label)
    if isinstance(label, tuple):
        return (2, [_sort_key(part) for part in label])
    if isinstance(label, frozenset):  # Sets compare by inclusion, which is no order.
        return (3, sorted(map(_sort_key, label)))
    return (4, type(label).__name__, repr(label))


def _is_arrow_text(column: Any) -> bool:
    kind: Any = getattr(column, "dtype", None)
    return getattr(kind, "storage", "") == "pyarrow" and kind.type is str and not column.hasnans


def _plain(column: Any) -> Any:
    """A list or a numpy array, which holds integers wherever the labels are whole numbers."""
    if not hasattr(column, "dtype"):
        return column
    array = np.asarray(column)
    if array.dtype.kind == "f" and np.all(np.abs(array) < 2**53) and np.all(array == np.floor(array)):
        return array.astype(np.int64)
    return array if array.dtype.kind not in "mM" else list(column)


def _fits_int64(column: Any) -> bool:
    kind = column.dtype.kind if isinstance(column, np.ndarray) else ""
    return kind == "i" or (kind == "u" and int(column.max()) < 2**63)


def _number_integers(sources: np.ndarray, targets: np.ndarray) -> Numbered:
    least = min(int(sources.min()), int(targets.min()))
    span = max(int(sources.max()), int(targets.max())) - least + 1
    if span <= min(
        4 * len(sources) + 50_000, 2**31 - 1
    ):  # A table over the span costs no more than the rows.
        first, second = np.empty((2, len(sources)), np.int32)
        for column, offsets in ((sources, first), (targets, second)):
            np.subtract(column, least, out=offsets, dtype=np.int64, casting="unsafe")
        return _close_gaps(first, second, np.zeros(span, np.int32)) + least, first, second
    sources, targets = (column.astype(np.int64, copy=False) for column in (sources, targets))
    if len(sources) > FEW:
        return _number_by_hashing(sources, targets)
    labels, numbers = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    first, second = numbers.astype(np.int32).reshape(2, -1)
    return labels, first, second


@kernel
def _close_gaps(first: np.ndarray, second: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """Replace each value by its rank among the values that occur, and return those. `rank` is zeroed room."""
    for row in range(len(first)):
        rank[first[row]] = 1
        rank[second[row]] = 1
    count = 0
    for value in range(len(rank)):
        count += rank[value]
    values = np.empty(count, np.int64)
    count = 0
    for value in range(len(rank)):
        if rank[value]:
            values[count] = value
            rank[value] = count
            count += 1
    if count < len(rank):
        for row in range(len(first)):
            first[row] = rank[first[row]]
            second[row] = rank[second[row]]
    return values


def number_within_graphs(
    labels: np.ndarray, sizes: list[int], degrees: np.ndarray, ends: np.ndarray
) -> Numbered | None:
    """Number the adjacency lists of graphs laid end to end, each with its own integer labels.

    Vertex i has `labels[i]` and the next `degrees[i]` of `ends`. None if the labels are too scattered.
    """
    span = int(labels.max()) - int(labels.min()) + 1 if len(labels) else 0
    if span > 4 * (len(labels) + len(ends)) + 50_000:
        return None
    keys = labels if len(sizes) == 1 else labels - labels[:1] + span * np.arange(len(sizes)).repeat(sizes)
    order = keys.argsort(kind="stable")
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    return labels[order], *_look_up_ends(
        labels, rank, np.array(sizes), degrees, ends, np.empty(span, np.int32)
    )


@kernel
def _look_up_ends(
    labels: np.ndarray,
    rank: np.ndarray,
    sizes: np.ndarray,
    degrees: np.ndarray,
    ends: np.ndarray,
    table: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """No two labels are as far apart as `table` is long, so any of them can serve as its origin."""
    sources, targets = np.empty(len(ends), np.int32), np.empty(len(ends), np.int32)
    first = arc = 0
    for size in sizes:
        for vertex in range(first, first + size):
            table[labels[vertex] - labels[0]] = rank[vertex]  # A negative index counts from the end.
        for vertex in range(first, first + size):
            for _ in range(degrees[vertex]):
                sources[arc], targets[arc] = rank[vertex], table[ends[arc] - labels[0]]
                arc += 1
        first += size
    return sources, targets


def _number_by_hashing(sources: Any, targets: Any) -> Numbered:
    """For two int64 arrays or two columns of Arrow strings. Working in pieces lets an interrupt through."""
    interner, numbers, row = Interner(), np.empty(2 * len(sources), np.int32), 0
    for piece in chain(_pieces(sources), _pieces(targets)):
        numbers[row : row + len(piece)] = interner.add(piece)
        row += len(piece)
    return interner.sort(numbers), numbers[: len(sources)], numbers[len(sources) :]


def _pieces(column: Any) -> Iterator[Any]:
    if isinstance(column, np.ndarray):
        return (column[row : row + PIECE].copy() for row in range(0, len(column), PIECE))
    import pyarrow as pa

    chunks = pa.chunked_array(column).chunks
    pieces = (chunk[row : row + PIECE] for chunk in chunks for row in range(0, len(chunk), PIECE))
    return (pa.concat_arrays([piece]).cast(pa.string()) for piece in pieces)  # The copy's offsets start at 0.
