"""Count the cliques of one subgraph into rows of a table.

A *subproblem* is a clique of `held` vertices and a set of candidates adjacent to all of them. Its cliques
have the polynomial x^held f(candidates). Vertices, edges and whole graphs all root subproblems of this kind.

Up to 64 candidates go straight to `circuit`. More are thinned out first, which is enough if they are sparse.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from cliquekit.counting.kernels import circuit as circuits
from cliquekit.counting.kernels.circuit import Circuit, Span, binomials, borrowed_circuit
from cliquekit.counting.kernels.limbs import add_word
from cliquekit.counting.kernels.small_sets import SMALL_SET, truth_table, write_polynomial
from cliquekit.counting.kernels.subgraph import Subgraph, new_subgraph, repack, word_count
from cliquekit.counting.kernels.table import Shape, Table
from cliquekit.runtime.bits import EMPTY, Word, bit, first_bits, lowest_bit, popcount, size_of, without_lowest
from cliquekit.runtime.jit import inlined, inner_kernel
from cliquekit.runtime.workers import interrupted

NO_ROW = -1
Aim = tuple[int, int]  # how many vertices a subproblem holds, and how many of `whole_rows` get its cliques


class Search(NamedTuple):
    """One worker's scratch space, and the table that it fills."""

    subgraph: Subgraph
    circuit: Circuit
    table: Table
    k_max: int
    by_member: bool  # whether the members have rows
    control: np.ndarray
    candidates: np.ndarray  # (words,) the members of the subgraph to count among, as bits
    tiles: np.ndarray  # (192,) for `repack`
    whole_rows: np.ndarray  # (5,) rows that get all the cliques of the subproblem
    member_rows: np.ndarray  # for each member, the row that gets the cliques that hold it, or NO_ROW
    chosen: np.ndarray  # (64,) members to repack
    chosen_rows: np.ndarray  # (64,) their member rows


@contextmanager
def searching(n_vertices: int, capacity: int, shape: Shape, control: np.ndarray) -> Iterator[Search]:
    """A search for subproblems of up to `capacity` candidates, with an empty table."""
    subgraph = new_subgraph(n_vertices, capacity)
    table = Table(np.zeros((shape.bounds[-1], shape.limbs), np.uint64), shape.bounds)
    words = [np.zeros(length, np.uint64) for length in (len(subgraph.matrix), 192)]
    rows = [np.zeros(length, np.int64) for length in (5, len(subgraph.members), 64, 64)]
    with borrowed_circuit() as circuit:
        yield Search(subgraph, circuit, table, shape.k_max, shape.by_member, control, *words, *rows)


@inlined
def choose_all(search: Search, size: int) -> None:
    """Make every vertex of the subgraph a candidate."""
    for word in range(max(1, word_count(size))):
        search.candidates[word] = first_bits(size - 64 * word)


@inner_kernel
def count_piecemeal(search: Search, words: int, held: int, wholes: int) -> bool:
    """Hold each candidate of low degree in turn, and drop it, until those that are left fit a word."""
    matrix, candidates = search.subgraph.matrix, search.candidates
    left = size_of(candidates[:words])
    for member in range(64 * words + 1):
        last = left <= 64
        if not last:
            if member == 64 * words or search.k_max - held <= 2 or interrupted(search.control):
                break
            if not candidates[member >> 6] & bit(member):
                continue
            degree = 0
            for word in range(words):
                degree += popcount(candidates[word] & matrix[word, member])
            if degree > min(64, left // 2):
                continue
        size = 0
        for word in range(words):
            rest = candidates[word] if last else candidates[word] & matrix[word, member]
            while rest:
                search.chosen[size] = 64 * word + lowest_bit(rest)
                search.chosen_rows[size] = search.member_rows[search.chosen[size]]
                size += 1
                rest = without_lowest(rest)
        repack(search.subgraph, search.chosen[:size], search.tiles)
        row = search.whole_rows[wholes] = (
            NO_ROW if last or not search.by_member else search.member_rows[member]
        )
        aim = held + (not last), wholes + (row != NO_ROW)
        if not count_tile(search, search.tiles, first_bits(size), search.chosen_rows, aim):
            break
        if last:
            return True
        candidates[member >> 6] ^= bit(member)
        left -= 1
    return False


@inlined
def count_tile(search: Search, tile: np.ndarray, candidates: Word, rows: np.ndarray, aim: Aim) -> bool:
    """Count with one circuit, or return False if that is not enough."""
    circuit, by_member, (held, wholes) = search.circuit, search.by_member, aim
    count = popcount(candidates)
    # In a sparse graph most subproblems are cliques, and those need no circuit.
    missing, rest = EMPTY, candidates
    while rest and not missing:
        missing = candidates & ~tile[lowest_bit(rest)] ^ bit(lowest_bit(rest))
        rest = without_lowest(rest)
    is_clique, cliques = not missing, binomials(count)
    if not is_clique and count <= SMALL_SET and not by_member:
        length = write_polynomial(truth_table(tile, candidates), circuit.pool, circuits.SCRATCH)
        cliques = (circuits.SCRATCH, length)
    elif not is_clique:
        nodes = circuits.build(circuit, tile, candidates, search.k_max - held)
        if nodes == 0:
            return False
        cliques = circuits.evaluate(circuit, tile, nodes)
        if by_member:
            circuits.share_out(circuit, tile, nodes)
    for i in range(wholes):
        _add_span(search, search.whole_rows[i], cliques, held)
    while by_member and candidates:
        member = lowest_bit(candidates)
        if rows[member] != NO_ROW:
            cliques = binomials(count - 1) if is_clique else circuits.share(circuit, member)
            _add_span(search, rows[member], cliques, held + is_clique)
        candidates = without_lowest(candidates)
    return True


@inlined
def _add_span(search: Search, row: int, span: Span, shift: int) -> None:
    """Add a polynomial of the circuit, times x^shift, to a row of the table."""
    first = search.table.bounds[row] + shift
    for power in range(min(span[1], search.table.bounds[row + 1] - first)):
        add_word(search.table.cells, first + power, 0, search.circuit.pool[np.uint64(span[0] + power)])
