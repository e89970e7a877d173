"""Small algorithms on arrays that several parts need."""

from typing import Any

import numpy as np

from cliquekit.runtime.bits import choose, signed
from cliquekit.runtime.jit import inlined, kernel


@kernel
def by_group(group: np.ndarray) -> np.ndarray:
    """A stable argsort of numbers from 0, by counting."""
    place = np.zeros(group.max() + 2 if len(group) else 1, np.int64)
    for each in group:
        place[each + 1] += 1
    for each in range(1, len(place)):
        place[each] += place[each - 1]
    order = np.empty(len(group), np.int32)
    for position, each in enumerate(group):
        order[place[each]] = position
        place[each] += 1
    return order


def by_columns(*columns: np.ndarray) -> np.ndarray:
    """The order of some rows of numbers from 0: by their first column, then by the second, and so on."""
    if 16 * len(columns[-1]) < columns[-1].max(initial=0):  # Counting would spend its time on empty places.
        return np.lexsort(columns[::-1])
    order = by_group(columns[-1].copy())
    for column in columns[-2::-1]:
        order = order.take(by_group(column[order]))
    return order


@inlined
def find_root(parent: np.ndarray, x: int) -> int:
    """The root of x in a union-find, with the path there halved."""
    while parent[x] != x:
        parent[x] = parent[parent[x]]
        x = parent[x]
    return x


@inlined
def find_arc(indptr: np.ndarray, indices: np.ndarray, u: int, v: int) -> int:
    """The place of v among the neighbours of u, or that of another neighbour if v is not one."""
    low, length = np.uint64(indptr[u]), indptr[u + 1] - indptr[u]
    while length > 1:
        middle = low + np.uint64(length >> 1)
        low = choose(indices[middle] <= v, middle, low)
        length -= length >> 1
    return signed(low)


def main_columns(matrix: Any) -> np.ndarray:
    """The column of the largest entry in each row of a sparse matrix, or -1 if the row is empty."""
    entries, main = matrix.tocoo(), np.full(matrix.shape[0], -1)
    rising = np.argsort(entries.data, kind="stable")
    main[entries.row[rising]] = entries.col[rising]
    return main
