"""Count a subproblem of any size.

What `search` cannot reduce to single circuits is split here by the circuit's own product and branch
identities, depth first and in long arithmetic, until the pieces are small enough.
"""

from typing import NamedTuple

import numpy as np

from cliquekit.counting.kernels.circuit import Circuit, Span, build, evaluate, share, share_out
from cliquekit.counting.kernels.limbs import Terms, add_scaled, plus, product, zeros
from cliquekit.counting.kernels.search import NO_ROW, Search, count_piecemeal, count_tile
from cliquekit.counting.kernels.subgraph import Subgraph, repack, word_count
from cliquekit.counting.kernels.table import row_cells
from cliquekit.runtime.bits import EMPTY, ONE, bit, first_bits, lowest_bit, popcount, size_of, without_lowest
from cliquekit.runtime.jit import allocating_inner_kernel, inlined, inner_kernel
from cliquekit.runtime.workers import interrupted


class Waiting(NamedTuple):
    """A step of `_count_wide` that waits for the polynomial of a smaller set."""

    rest: np.ndarray  # the candidates without `part`
    limit: int  # the highest power that matters
    weight: Terms
    found: Terms
    part: np.ndarray  # the vertices set aside
    factor: Terms  # their polynomial, which multiplies the awaited one
    branching: bool  # whether `part` is a vertex to branch on, so that f(rest) is still to be added


@inlined
def count_subproblem(search: Search, size: int, held: int, wholes: int, hard: bool | None) -> None:
    """Count among the candidates, into the first `wholes` whole rows and into any member rows.

    `hard` is None where one circuit is sure to be enough. Then the rest of this module is not even compiled.
    """
    tile, candidates = search.subgraph.matrix[0], search.candidates[0]
    done = size <= 64 and count_tile(search, tile, candidates, search.member_rows, (held, wholes))
    if hard is not None:  # noqa: SIM102
        if not done and not (size > 64 and count_piecemeal(search, word_count(size), held, wholes)):
            _count_wide(search, size, held, wholes)


@allocating_inner_kernel
def _count_wide(search: Search, size: int, held: int, wholes: int) -> None:
    """Count a subproblem by this recursion, which numba cannot cache, so a stack of `Waiting` unrolls it:

        f(S) = a circuit's value                   if S is small enough
        f(S) = f(part) f(S - part)                 if a small part is adjacent to all the rest
        f(S) = x f(S & N(v)) + f(S - v)            otherwise, for a vertex v of least degree

    No polynomial is empty, so one with no terms stands for "too large to solve at once".
    """
    words, k_max, by_member = word_count(size), search.k_max, search.by_member
    candidates = _listed(search.candidates, words)
    limit = k_max - held
    weight = _monomial(held)  # what multiplies f(candidates) in the final count
    found = zeros(1, 1)  # the terms of f(candidates) from the branches taken so far
    stack = [Waiting(candidates, limit, weight, found, candidates, found, limit < 0) for _ in range(0)]
    while not interrupted(search.control):
        value = _solve_small(search, candidates, limit, weight)
        if _too_large(value):
            inside = _as_bits(candidates, words)
            degrees = _degrees(search.subgraph, candidates, inside)
            if limit <= 2 or degrees.max() <= 1:
                value = _solve_flat(search, candidates, degrees, weight)
        if _too_large(value):
            # Set a part aside, and go down into the set whose polynomial multiplies the part's.
            may_factor = degrees.min() + degrees.max() >= len(candidates)
            part = _small_factor(search.subgraph, inside) if may_factor else candidates[:0]
            factor = _solve_small(search, part, limit, zeros(0, 1)) if len(part) else zeros(0, 1)
            branching = _too_large(factor)
            if branching:
                part, factor = candidates[degrees.argmin() :][:1], _monomial(1)
            for member in part:
                inside[member >> 6] ^= bit(member)
            stack.append(Waiting(_listed(inside, words), limit, weight, found, part, factor, branching))
            for word in range(words):
                inside[word] &= search.subgraph.matrix[word, part[0]]
            candidates, limit, found = _listed(inside, words), limit - branching, zeros(1, 1)
            if by_member:
                weight = product(weight, factor, k_max)
            continue

        found = plus(found, value)
        branching = False
        while stack and not branching:  # After a branch, the candidates without its vertex are still to do.
            if interrupted(search.control):
                return
            value = found
            candidates, limit, weight, found, part, factor, branching = stack.pop()
            found = plus(found, product(factor, value, limit))
            if by_member and branching:
                _add_terms(search, search.member_rows[part[0]], product(weight, value, k_max), 1)
            elif by_member:
                _solve_small(search, part, limit, product(weight, value, k_max))
        if not branching:
            for i in range(wholes):
                _add_terms(search, search.whole_rows[i], found, held)
            return


@inlined
def _too_large(value: np.ndarray) -> bool:
    """Whether `_solve_small` gave up."""
    return len(value) == 0


@allocating_inner_kernel
def _solve_small(search: Search, candidates: np.ndarray, limit: int, weight: Terms) -> Terms:
    """f(candidates) from a circuit, or no terms if it is too large for one.

    Any member rows get their cliques times `weight`, unless that has no terms.
    """
    if len(candidates) == 0:
        return _monomial(0)
    if len(candidates) > 64:
        return zeros(0, 1)
    circuit = search.circuit
    repack(search.subgraph, candidates, search.tiles)
    nodes = build(circuit, search.tiles, first_bits(len(candidates)), limit)
    if nodes == 0:
        return zeros(0, 1)
    value = _copy(circuit, evaluate(circuit, search.tiles, nodes))
    if search.by_member and len(weight):
        share_out(circuit, search.tiles, nodes)
        cliques, last_seen = value, EMPTY
        for i in range(len(candidates)):
            row = search.member_rows[candidates[i]]
            if row != NO_ROW:
                closed = (search.tiles[i] | bit(i)) & first_bits(len(candidates))
                if closed != last_seen:  # Twins have equal shares, and large cliques are full of twins.
                    cliques = product(weight, _copy(circuit, share(circuit, i)), search.k_max)
                    last_seen = closed
                _add_terms(search, row, cliques, 0)
    return value


@allocating_inner_kernel
def _solve_flat(search: Search, candidates: np.ndarray, degrees: np.ndarray, weight: Terms) -> Terms:
    """f(candidates) where only the vertices and edges count."""
    value = zeros(3, 1)
    value[0, 0], value[1, 0], value[2, 0] = 1, len(candidates), degrees.sum() // 2
    for i in range(len(candidates) if search.by_member else 0):
        row = search.member_rows[candidates[i]]
        if row != NO_ROW:
            cells = row_cells(search.table, row)
            add_scaled(cells, 1, ONE, weight)
            add_scaled(cells, 2, np.uint64(degrees[i]), weight)
    return value


@allocating_inner_kernel
def _small_factor(subgraph: Subgraph, inside: np.ndarray) -> np.ndarray:
    """Up to 64 vertices adjacent to all the others: whole components of the complement, if any fit."""
    words = len(inside)
    unreached, part = inside.copy(), _as_bits(np.empty(0, np.int64), words)
    component = np.empty(64 * words, np.int64)
    left = total = size_of(inside)
    room, word = 64, 0
    while left and room:
        while not unreached[word]:
            word += 1
        component[0], size, visited = 64 * word + lowest_bit(unreached[word]), 1, 0
        unreached[word] = without_lowest(unreached[word])
        while visited < size < left:
            for other in range(word, words):
                reached = unreached[other] & ~subgraph.matrix[other, component[visited]]
                unreached[other] ^= reached
                while reached:
                    component[size] = 64 * other + lowest_bit(reached)
                    size += 1
                    reached = without_lowest(reached)
            visited += 1
        left -= size
        if size <= room and size < total:
            room -= size
            for i in range(size):
                part[component[i] >> 6] |= bit(component[i])
    return _listed(part, words)


@allocating_inner_kernel
def _degrees(subgraph: Subgraph, candidates: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The number of neighbours that each candidate has among the others."""
    degrees = np.zeros(len(candidates), np.int64)
    for word in range(len(inside)):
        for i in range(len(candidates)):
            degrees[i] += popcount(subgraph.matrix[word, np.uint64(candidates[i])] & inside[word])
    return degrees


@allocating_inner_kernel
def _listed(bits: np.ndarray, words: int) -> np.ndarray:
    """The members of a set of bits."""
    members, size = np.empty(64 * words, np.int64), 0
    for word in range(words):
        rest = bits[word]
        while rest:
            members[size] = 64 * word + lowest_bit(rest)
            size += 1
            rest = without_lowest(rest)
    return members[:size]


@allocating_inner_kernel
def _as_bits(members: np.ndarray, words: int) -> np.ndarray:
    """Some vertices as a set of bits."""
    bits = zeros(1, words)[0]
    for member in members:
        bits[member >> 6] |= bit(member)
    return bits


@allocating_inner_kernel
def _monomial(power: int) -> np.ndarray:
    """x^power."""
    terms = zeros(power + 1, 1)
    terms[power, 0] = 1
    return terms


@allocating_inner_kernel
def _copy(circuit: Circuit, span: Span) -> np.ndarray:
    """A circuit's polynomial in long arithmetic."""
    terms = zeros(span[1], 1)
    for power in range(span[1]):
        terms[power, 0] = circuit.pool[span[0] + power]
    return terms


@inner_kernel
def _add_terms(search: Search, row: int, terms: np.ndarray, shift: int) -> None:
    """Add a polynomial times x^shift to a row of the table, if there is one."""
    if row != NO_ROW:
        add_scaled(row_cells(search.table, row), shift, ONE, terms)
