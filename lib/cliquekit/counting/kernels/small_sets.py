"""The cliques among at most eight vertices, as a truth table of all 256 subsets.

Bit s of a word stands for the subset s of the first six vertices. Four words cover those subsets alone, with
the seventh vertex, with the eighth, and with both. A new vertex extends the cliques that lie among its
neighbours, so each one doubles the table in a single step.
"""

import numpy as np

from cliquekit.runtime.bits import EMPTY, ONE, Word, bit_length, choose, lowest_bit, signed, without_lowest
from cliquekit.runtime.jit import inlined
from cliquekit.runtime.vectors import (
    BLOCK,
    Lanes,
    add_popcounts,
    lanes_meeting,
    lowest_bits,
    read_block,
    write_block,
)

TruthTable = tuple[Word, Word, Word, Word]
SMALL_SET = 8

_SUBSETS = range(64)
_INSIDE = np.array([sum(1 << s for s in _SUBSETS if s & outer == s) for outer in _SUBSETS], np.uint64)
_HOLDING = np.array([sum(1 << s for s in _SUBSETS if i >= 6 or s >> i & 1) for i in range(8)], np.uint64)
_OF_SIZE = np.array([sum(1 << s for s in _SUBSETS if s.bit_count() == k) for k in range(-2, 8)], np.uint64)


@inlined
def truth_table(tile: np.ndarray, members: Word) -> TruthTable:
    """A bit for each subset of up to eight `members`, set if that subset is a clique."""
    vertices, cliques = lowest_bits(members), ONE
    for i in range(6):
        cliques |= _extended(tile, vertices, members, cliques) << np.uint64(1 << i)
        members = without_lowest(members)
    seventh = _extended(tile, vertices, members, cliques)
    eighth = _extended(tile, vertices, without_lowest(members), cliques)
    adjacent = tile[np.uint64(lowest_bit(members) & 63)] & members != 0
    return cliques, seventh, eighth, choose(adjacent, seventh & eighth, EMPTY)


@inlined
def _extended(tile: np.ndarray, vertices: Lanes, members: Word, cliques: Word) -> Word:
    """The cliques that the lowest of `members` extends; none if no member is left."""
    neighbours = lanes_meeting(vertices, tile[np.uint64(lowest_bit(members) & 63)])
    return choose(members != 0, cliques & _INSIDE[neighbours & np.uint64(63)], EMPTY)


@inlined
def holding(table: TruthTable, i: int) -> TruthTable:
    """The cliques of a table that hold its vertex i, counted from 0."""
    alone, seventh, eighth, both = table
    wanted = _HOLDING[np.uint64(i)]
    return (
        choose(i < 6, alone & wanted, EMPTY),
        choose(i != 7, seventh & wanted, EMPTY),
        choose(i != 6, eighth & wanted, EMPTY),
        both & wanted,
    )


@inlined
def write_polynomial(table: TruthTable, pool: np.ndarray, start: int) -> int:
    """Write the number of cliques of each order at `start`, and return how many coefficients that makes."""
    counts = read_block(_OF_SIZE, (2, 0), 0)
    counts = add_popcounts(counts, table[0], read_block(_OF_SIZE, (2, 7), 0))
    counts = add_popcounts(counts, table[1], read_block(_OF_SIZE, (2, 7), -1))
    counts = add_popcounts(counts, table[2], read_block(_OF_SIZE, (2, 7), -1))
    counts = add_popcounts(counts, table[3], read_block(_OF_SIZE, (2, 7), -2))
    write_block(pool, start, counts)
    everything = pool[np.uint64(start + BLOCK)] = table[3] >> np.uint64(63)
    return bit_length(lanes_meeting(counts, ~EMPTY)) + signed(everything)
