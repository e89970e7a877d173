"""The clique polynomial f(S) = sum over k of (k-cliques in S) x^k, for a set S of at most 64 vertices.

Four identities take S apart, until the pieces are small enough for `small_sets`. The first applies to every
set, and then one of the others to what is left.

    universal  f(S) = (1 + x)^|U| f(S - U)                where each vertex of U is adjacent to all of S
    fringe     f(S) = f(S - F) + |F| x + (edges at F) x^2   where no triangle (that matters) meets F
    product    f(S) = f(A) f(B)                           where all of A is adjacent to all of B
    branch     f(S) = f(S - v) + x f(S & N(v))            for a vertex v of least degree

A set met twice becomes one node, so the result is an arithmetic circuit. `evaluate` runs it from the small
sets up. `share_out` runs it back down, as reverse-mode differentiation does, to find the cliques at each
vertex: a node's *weight* is the polynomial by which its own gets multiplied on the way to the top.

Every coefficient is at most C(64, 32), so it fits a word.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from cliquekit.counting.kernels.small_sets import SMALL_SET, holding, truth_table, write_polynomial
from cliquekit.runtime import vectors
from cliquekit.runtime.bits import (
    EMPTY,
    Word,
    bit,
    bit_length,
    choose,
    lowest_bit,
    popcount,
    signed,
    without_lowest,
)
from cliquekit.runtime.jit import inlined, inner_kernel
from cliquekit.runtime.vectors import BLOCK, add_multiple, below, degrees_within, read_block, write_block

Span = tuple[int, int]  # a polynomial in the pool: where it starts, and how many coefficients it has

MAX_NODES = 1 << 15  # A set that needs more is handed back, to be split first.
MEMO_BITS = 13
FRINGE, PRODUCT, BRANCH, LOOK_UP = range(4)
NOTHING = 0  # the node of the empty set

# The pool, in slots that hold the longest polynomial: a margin, the rows of Pascal's triangle, two
# temporaries, each vertex's share, and then up to three polynomials for each node.
SLOT = 72
BINOMIALS, SCRATCH, SHARES, FREE = SLOT, 66 * SLOT, 68 * SLOT, 132 * SLOT

NODE = np.dtype(
    [("members", "u8"), ("universal", "u8")]
    + [("part", "u8")]  # the fringe, or the vertex branched on
    + [(name, "u4") for name in ("first", "second", "next_of_size", "core_start", "start")]
    + [(name, "i2") for name in ("limit", "rule", "edges", "core_length", "length", "weight_length")],
    align=True,
)


class Circuit(NamedTuple):
    """Scratch space. A node's *core* is its set without the universal vertices."""

    nodes: np.ndarray  # NODE records; node 1 is the top
    by_size: np.ndarray  # the nodes from the largest set down, so parents come before children
    waiting: np.ndarray  # (65,) for each size, a linked list of the nodes not yet taken apart
    memo: np.ndarray  # hash of a set -> a node, which may be stale
    pool: np.ndarray  # coefficients
    share_lengths: np.ndarray  # (64,)


_spare_circuits: list[Circuit] = []


@contextmanager
def borrowed_circuit() -> Iterator[Circuit]:
    """Scratch space is kept between calls, since mapping it takes longer than counting a small graph."""
    try:
        circuit = _spare_circuits.pop()
    except IndexError:
        pool = np.empty(FREE + 3 * SLOT * MAX_NODES, np.uint64)
        pool = pool[-pool.ctypes.data // 8 % BLOCK :]  # Blocks that lie within a cache line are faster.
        pool[BINOMIALS:SCRATCH] = [math.comb(n, k) for n in range(65) for k in range(SLOT)]
        nodes = np.zeros(MAX_NODES, NODE)
        nodes[NOTHING]["start"], nodes[NOTHING]["length"] = BINOMIALS, 1
        by_size, waiting, memo = (np.zeros(size, np.uint16) for size in (MAX_NODES, 65, 1 << MEMO_BITS))
        circuit = Circuit(nodes, by_size, waiting, memo, pool, np.zeros(64, np.int64))
    yield circuit
    _spare_circuits.append(circuit)


@inner_kernel
def build(circuit: Circuit, tile: np.ndarray, members: Word, limit: int) -> int:
    """Take apart a set that is not empty, up to x^limit. Return the node count, or 0 if too large."""
    count, sizes, _ = _node_for(circuit, members, min(limit, 64), 1, EMPTY)
    done = 0
    while sizes:
        size = bit_length(sizes)
        sizes ^= bit(size - 1)
        number = circuit.waiting[np.uint64(size)]
        circuit.waiting[np.uint64(size)] = NOTHING
        while number != NOTHING and count < MAX_NODES - 2:
            node = circuit.nodes[number]
            node.rule = LOOK_UP
            if size > SMALL_SET:
                first, second = _choose_rule(node, tile, size)
                count, sizes, node.first = _node_for(circuit, first, node.limit, count, sizes)
                beside_branch = node.limit - (node.rule == BRANCH)
                count, sizes, node.second = _node_for(circuit, second, beside_branch, count, sizes)
            circuit.by_size[np.uint64(done)] = number
            done += 1
            number = node.next_of_size
    return done if done == count - 1 else 0


# The next two functions choose without jumping: no processor could predict these choices.


@inlined
def _node_for(circuit: Circuit, members: Word, limit: int, count: int, sizes: Word) -> tuple[int, Word, int]:
    """Find or add the node of a set. Return the new node count, the sizes now waiting, and the node."""
    key = (members * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - MEMO_BITS)
    known = choose(members == 0, NOTHING, circuit.memo[key])
    new = (known >= np.uint64(count)) | (circuit.nodes[known].members != members)
    size, spare = np.uint64(popcount(members)), circuit.nodes[np.uint64(count)]
    spare.members, spare.limit, spare.next_of_size = members, limit, circuit.waiting[size]
    circuit.waiting[size] = choose(new, count, circuit.waiting[size])
    number = circuit.memo[key] = choose(new, count, known)
    circuit.nodes[number].limit = max(circuit.nodes[number].limit, limit)
    return count + new, sizes | choose(new, bit(signed(size) - 1), EMPTY), number


@inlined
def _choose_rule(node: Any, tile: np.ndarray, size: int) -> tuple[Word, Word]:
    """Record the identity that suits a node, and return the smaller sets that it needs."""
    degrees = degrees_within(tile, node.members)
    core = node.members & below(degrees, size - 1)
    node.universal = node.members ^ core
    universal = popcount(node.universal)  # Each degree is this much less within the core.
    node.edges = (vectors.degree_sum(degrees, core) - universal * (size - universal)) >> 1
    inner = core & ~below(degrees, universal + 2)
    inner = choose((node.limit > 2) & (popcount(inner) > 2), inner, EMPTY)
    branching = (inner == core) & (core != 0)

    least = vectors.least_degree(degrees, core)
    vertex = lowest_bit(core & below(degrees, least + 1)) & 63
    # Sparse sets seldom repay the search for a product.
    if branching & (2 * least >= size + universal):
        unreached = _beyond_complement_component(tile, core, vertex)
        if unreached:
            node.rule = PRODUCT
            return core ^ unreached, unreached
    node.rule, node.part = choose(branching, BRANCH, FRINGE), choose(branching, bit(vertex), core ^ inner)
    return core ^ node.part, choose(branching, core & tile[np.uint64(vertex)], EMPTY)


@inlined
def _beyond_complement_component(tile: np.ndarray, members: Word, vertex: int) -> Word:
    """The members that cannot be reached from `vertex` along missing edges."""
    unreached, frontier = members ^ bit(vertex), bit(vertex)
    while frontier and unreached:
        reached = unreached & ~tile[lowest_bit(frontier)]
        frontier = without_lowest(frontier) | reached
        unreached ^= reached
    return unreached


@inner_kernel
def evaluate(circuit: Circuit, tile: np.ndarray, count: int) -> Span:
    """The polynomial of the set that `build` took apart."""
    nodes, pool = circuit.nodes, circuit.pool
    free = FREE
    for position in range(count - 1, -1, -1):
        node = nodes[circuit.by_size[position]]
        node.weight_length = 0
        if node.rule == LOOK_UP:
            length = write_polynomial(truth_table(tile, node.members), pool, free)
            node.start, node.length = free, min(length, node.limit + 1)
            free += _whole_blocks(length)
            continue
        first, second, cap = _value(nodes[node.first]), _value(nodes[node.second]), node.limit + 1
        if node.rule == PRODUCT:
            core = _add_product(pool, (free, 0), first, second, 0, cap)
        else:
            # The three lowest terms are known outright, and they are all that a fringe changes.
            vertices = popcount(node.members ^ node.universal)
            length = max(first[1], second[1] + (node.rule == BRANCH), 1 + (vertices > 0) + (node.edges > 0))
            core = (free, min(cap, length))
            block = add_multiple(read_block(pool, first, 0), 1, read_block(pool, second, -1))
            write_block(pool, free, vectors.with_low_terms(block, vertices, node.edges))
            for power in range(BLOCK, core[1], BLOCK):
                block = add_multiple(read_block(pool, first, power), 1, read_block(pool, second, power - 1))
                write_block(pool, free + power, block)
        node.core_start, node.core_length = value = core
        free += _whole_blocks(core[1])
        if node.universal:
            value = _add_product(pool, (free, 0), binomials(popcount(node.universal)), core, 0, cap)
            free += _whole_blocks(value[1])
        node.start, node.length = value
    return _value(nodes[1])


@inner_kernel
def share_out(circuit: Circuit, tile: np.ndarray, count: int) -> None:
    """After `evaluate`: find, for `share`, the polynomial of the cliques that hold each vertex."""
    nodes, pool = circuit.nodes, circuit.pool
    cap = signed(nodes[1].length)
    stride = _whole_blocks(cap)
    weights = nodes[1].start + stride  # Node i keeps its weight at weights + i * stride.
    for vertex in range(64):
        circuit.share_lengths[vertex] = 0
    nodes[1].weight_length = _sum(pool, weights + stride, binomials(0), 0, binomials(0), 0, cap)[1]
    for position in range(count):
        number = circuit.by_size[position]
        node = nodes[number]
        weight = (weights + number * stride, signed(node.weight_length))
        if node.rule == LOOK_UP:
            rest = node.members
            table = truth_table(tile, rest)
            for i in range(popcount(rest)):
                length = write_polynomial(holding(table, i), pool, SCRATCH)
                _credit_product(circuit, lowest_bit(rest), weight, (SCRATCH + 1, length - 1), cap)
                rest = without_lowest(rest)
            continue

        first, second = nodes[node.first], nodes[node.second]
        first_weight = (weights + node.first * stride, signed(first.weight_length))
        second_weight = (weights + node.second * stride, signed(second.weight_length))
        core = node.members ^ node.universal

        if node.universal:
            # The weight that one universal vertex sees: the node's, times (1 + x) for each of the others.
            weight = _add_product(pool, (SCRATCH, 0), weight, binomials(popcount(node.universal) - 1), 0, cap)
            core_value = (signed(node.core_start), signed(node.core_length))
            cliques = _add_product(pool, (SCRATCH + SLOT, 0), weight, core_value, 1, cap)
            rest = node.universal
            while rest:
                _credit(circuit, lowest_bit(rest), 1, cliques, 0, cap)
                rest = without_lowest(rest)
            if not core:
                continue
            weight = _sum(pool, SCRATCH + SLOT, weight, 1, weight, 1, cap)

        if node.rule == PRODUCT:
            first.weight_length = _add_product(pool, first_weight, weight, _value(second), 0, cap)[1]
            second.weight_length = _add_product(pool, second_weight, weight, _value(first), 0, cap)[1]
            continue
        if node.first != NOTHING:
            first.weight_length = _sum(pool, first_weight[0], first_weight, 1, weight, 0, cap)[1]
        if node.rule == BRANCH:
            second.weight_length = _sum(pool, second_weight[0], second_weight, 1, weight, 1, cap)[1]
            _credit_product(circuit, lowest_bit(node.part), weight, _value(second), cap)
        else:
            rest = node.part | (core & ~below(degrees_within(tile, node.part), 1))
            while rest:
                vertex = lowest_bit(rest)
                in_fringe = (node.part & bit(vertex)) != 0
                _credit(circuit, vertex, in_fringe, weight, 1, cap)
                edges = popcount(tile[vertex] & (core if in_fringe else node.part))
                _credit(circuit, vertex, edges, weight, 2, cap)
                rest = without_lowest(rest)


@inlined
def share(circuit: Circuit, vertex: int) -> Span:
    """The polynomial of the cliques that hold a vertex, once `share_out` has run."""
    return SHARES + vertex * SLOT, circuit.share_lengths[vertex]


@inlined
def _credit(circuit: Circuit, vertex: int, factor: int, cliques: Span, shift: int, cap: int) -> None:
    """Add `factor` x^shift times a polynomial to a vertex's share, up to the power `cap`."""
    so_far = share(circuit, vertex)
    circuit.share_lengths[vertex] = _sum(circuit.pool, so_far[0], so_far, factor, cliques, shift, cap)[1]


@inlined
def _credit_product(circuit: Circuit, vertex: int, weight: Span, beside: Span, cap: int) -> None:
    """Credit a vertex with the cliques that it forms with those `beside` it."""
    so_far = share(circuit, vertex)
    circuit.share_lengths[vertex] = _add_product(circuit.pool, so_far, weight, beside, 1, cap)[1]


@inlined
def _value(node: Any) -> Span:
    """Where a node's polynomial lies in the pool."""
    return signed(node.start), signed(node.length)


@inlined
def binomials(n: int) -> Span:
    """Where (1 + x)^n lies in the pool."""
    return BINOMIALS + n * SLOT, n + 1


@inlined
def _whole_blocks(length: int) -> int:
    """A length, rounded up to what the vector instructions take at once."""
    return (length + BLOCK - 1) & -BLOCK


@inlined
def _sum(pool: np.ndarray, start: int, a: Span, factor: int, b: Span, shift: int, cap: int) -> Span:
    """Write a + factor x^shift b at `start`, to at most `cap` coefficients."""
    length = min(cap, max(a[1], b[1] + shift))
    power = 0
    while power < length:
        block = add_multiple(read_block(pool, a, power), factor, read_block(pool, b, power - shift))
        write_block(pool, start + power, block)
        power += BLOCK
    return start, length


@inlined
def _add_product(pool: np.ndarray, total: Span, a: Span, b: Span, shift: int, cap: int) -> Span:
    """Add x^shift a b to `total` in place, to at most `cap` coefficients."""
    length = min(cap, max(total[1], a[1] + b[1] - 1 + shift))
    power = 0
    while power < length:
        block = read_block(pool, total, power)
        for j in range(max(0, power - shift - a[1] + 1), min(b[1], power - shift + BLOCK)):
            block = add_multiple(block, pool[np.uint64(b[0] + j)], read_block(pool, a, power - shift - j))
        write_block(pool, total[0] + power, block)
        power += BLOCK
    return total[0], length
