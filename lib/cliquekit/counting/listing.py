"""List the cliques of one order, after counting them to see that they fit."""

from typing import Any

import numpy as np

from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph
from cliquekit.counting.counts import MAX_ORDER
from cliquekit.counting.kernels.limbs import to_ints
from cliquekit.counting.kernels.ordering import Oriented
from cliquekit.counting.kernels.roots import BY_GRAPH, count_rows, make_plan
from cliquekit.counting.kernels.subgraph import Subgraph, induce, new_subgraph, word_count
from cliquekit.runtime.bits import EMPTY, bit, first_bits, lowest_bit, without_lowest
from cliquekit.runtime.checks import require_memory, whole_number
from cliquekit.runtime.jit import inner_kernel, kernel
from cliquekit.runtime.workers import claim, interrupted, new_control, share_work

ROOTS_PER_CLAIM = 16


def list_cliques(graph: Any, k: int, *, n_jobs: int | None = None) -> np.ndarray:
    """Every clique of order k, maximal or not, as a (count, k) array of labels, sorted along both axes.

    The cliques are counted first, and a list that would not fit in memory is refused with its size.

    >>> list_cliques([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")], 3).tolist()
    [['a', 'b', 'c']]
    """
    graph = as_graph(graph)
    return graph.labels[clique_numbers(graph, k, n_jobs=n_jobs)]


def clique_numbers(graph: Graph, k: int, *, n_jobs: int | None = None) -> np.ndarray:
    """As `list_cliques`, in int32 vertex numbers."""
    k = whole_number("k", k, at_least=1)
    if k == 1:
        return np.arange(graph.n_vertices, dtype=np.int32).reshape(-1, 1)
    plan = make_plan(graph)
    totals = to_ints(count_rows(plan, BY_GRAPH, min(k, MAX_ORDER), n_jobs).cells)
    count = totals[k] if k < len(totals) else 0
    advice = "Choose another order, or count them with clique_counts or vertex_clique_counts."
    require_memory(12 * count * k, f"Listing the {count:,} cliques of order {k}", advice)
    cliques, brief = np.empty((count, k), np.int32), count < 1000 and graph.n_vertices <= 40
    if count == 0:
        return cliques
    roots, capacity = np.flatnonzero(np.diff(plan.graph.start) >= k - 1), int(plan.reach.max())
    shared = plan.graph, capacity, cliques, new_control()
    share_work(_list_from_roots, roots, *shared, n_jobs=n_jobs, label="Listing cliques", brief=brief)
    spare = np.empty_like(cliques)
    for column in reversed(range(k)):
        _sort_by_column(cliques, column, graph.n_vertices, spare)
        cliques, spare = spare, cliques
    return cliques


def _list_from_roots(
    roots: np.ndarray, control: np.ndarray, graph: Oriented, capacity: int, *output: Any
) -> None:
    _list(roots, control, graph, new_subgraph(len(graph.order), capacity), *output)


@kernel
def _list(
    roots: np.ndarray,
    control: np.ndarray,
    graph: Oriented,
    subgraph: Subgraph,
    cliques: np.ndarray,
    filled: np.ndarray,
) -> None:
    k, matrix = cliques.shape[1], subgraph.matrix
    # With `depth` vertices held, `held[depth]` lists them in order, and one of `branches[depth]` comes next.
    held = np.empty((k + 1, k), np.int32)
    candidates, branches = np.empty((k, len(matrix)), np.uint64), np.empty((k, len(matrix)), np.uint64)
    position = end = 0
    while True:
        if position == end:
            position = claim(control, ROOTS_PER_CLAIM)
            end = position + ROOTS_PER_CLAIM
        if position >= len(roots):
            return
        root = roots[position]
        position += 1
        size = graph.start[root + 1] - graph.start[root]
        words = word_count(size)
        for i in range(size):
            subgraph.members[i] = graph.later[graph.start[root] + i]
        induce(subgraph, size, graph, None, 0)
        for word in range(words):
            candidates[1, word] = first_bits(size - 64 * word)
        held[1, 0], depth = graph.order[root], 1
        _choose_branches(matrix, words, candidates, branches, depth)
        while depth and not interrupted(control):
            word = 0
            while word < words and not branches[depth, word]:
                word += 1
            if word == words:
                depth -= 1
                continue
            member = 64 * word + lowest_bit(branches[depth, word])
            branches[depth, word] ^= bit(member)
            candidates[depth, word] ^= bit(member)
            vertex, place = graph.order[subgraph.members[member]], 0
            for i in range(depth):
                smaller = held[depth, i] < vertex
                held[depth + 1, i + 1 - smaller] = held[depth, i]
                place += smaller
            held[depth + 1, place] = vertex
            if depth + 1 == k:
                row = claim(filled, 1)
                for i in range(k):
                    cliques[row, i] = held[k, i]
            else:
                depth += 1
                for word in range(words):
                    candidates[depth, word] = candidates[depth - 1, word] & matrix[word, member]
                _choose_branches(matrix, words, candidates, branches, depth)
        if depth:
            return


@inner_kernel
def _choose_branches(
    matrix: np.ndarray, words: int, candidates: np.ndarray, branches: np.ndarray, depth: int
) -> None:
    """Strike out independent sets, one fewer than the vertices needed: a clique must use what is left."""
    uncoloured, free = branches[depth], branches[0]
    for word in range(words):
        uncoloured[word] = candidates[depth, word]
    for _ in range(len(branches) - depth - 1):
        left = EMPTY
        for word in range(words):
            free[word] = uncoloured[word]
        for word in range(words):
            while free[word]:
                member = 64 * word + lowest_bit(free[word])
                free[word] = without_lowest(free[word])
                uncoloured[word] ^= bit(member)
                for other in range(word, words):
                    free[other] &= ~matrix[other, member]
            left |= uncoloured[word]
        if not left:
            return


@kernel
def _sort_by_column(rows: np.ndarray, column: int, n_values: int, result: np.ndarray) -> None:
    """One stable pass of a radix sort."""
    place = np.zeros(n_values + 1, np.int64)
    for row in range(len(rows)):
        place[rows[row, column] + 1] += 1
    for value in range(n_values):
        place[value + 1] += place[value]
    for row in range(len(rows)):
        target = place[rows[row, column]]
        place[rows[row, column]] += 1
        for i in range(rows.shape[1]):
            result[target, i] = rows[row, i]
