"""How many of each vertex's cliques lie in each community, kept up to date as cliques move.

A vertex has a row of slots. The first `LEADING` tend to hold its largest communities, and are searched one by
one. A hub's further slots are found by hashing, so that no step costs more at a hub than elsewhere.
"""

from typing import NamedTuple

import numpy as np

from cliquekit.runtime.jit import inlined, inner_kernel

LEADING = 12
COMMUNITY, CLIQUES = range(2)  # Columns of `slots`.
BUCKET, CHAIN = range(2)  # Columns of `hashed`.


class Tally(NamedTuple):
    first: np.ndarray  # Vertex v uses the slots first[v]:end[v], and has room up to first[v + 1].
    end: np.ndarray
    slots: np.ndarray
    hashed: np.ndarray  # per slot: the head of a bucket, and the next in a chain; as places in the row, or 0


def new_tally(room: np.ndarray) -> Tally:
    """An empty tally with `room[v]` slots at v. Most stay untouched, and so take no memory."""
    first = np.concatenate([[0], np.cumsum(room)])
    return Tally(first, first.copy(), *np.zeros((2, first[-1], 2), np.int32))


@inlined
def slot_of(tally: Tally, v: int, community: int) -> int:
    """The slot of a community at v, or `tally.end[v]` if it has none."""
    first, end = tally.first[v], tally.end[v]
    if end > first + LEADING:
        place = tally.hashed[_bucket(tally, v, community), BUCKET]
        while place:
            if tally.slots[first + place, COMMUNITY] == community:
                return first + place
            place = tally.hashed[first + place, CHAIN]
    for slot in range(first, min(end, first + LEADING)):
        if tally.slots[slot, COMMUNITY] == community:
            return slot
    return end


@inlined
def add(tally: Tally, v: int, community: int, cliques: int) -> None:
    """Add cliques, or take them away."""
    slots, first, slot = tally.slots, tally.first[v], slot_of(tally, v, community)
    if slot == tally.end[v]:
        tally.end[v] += 1
        slots[slot, COMMUNITY], slots[slot, CLIQUES] = community, 0
        _hash(tally, v, slot)
    slots[slot, CLIQUES] += cliques
    if slots[slot, CLIQUES] == 0:
        tally.end[v] -= 1
        _swap(tally, v, slot, tally.end[v])
        _unhash(tally, v, tally.end[v])
    elif slot >= first + LEADING:
        rival = first + (slot + slots[slot, CLIQUES]) % LEADING
        if slots[slot, CLIQUES] > slots[rival, CLIQUES]:
            _swap(tally, v, slot, rival)


@inlined
def _bucket(tally: Tally, v: int, community: int) -> int:
    """The row of v's hash table at which the chain for a community starts."""
    return tally.first[v] + community * 2654435761 % (tally.first[v + 1] - tally.first[v])


@inner_kernel
def _swap(tally: Tally, v: int, one: int, other: int) -> None:
    """Exchange two of v's slots, and keep its hash table true."""
    if one != other:
        _unhash(tally, v, one)
        _unhash(tally, v, other)
        for column in (COMMUNITY, CLIQUES):
            slots = tally.slots[:, column]
            slots[one], slots[other] = slots[other], slots[one]
        _hash(tally, v, one)
        _hash(tally, v, other)


@inner_kernel
def _hash(tally: Tally, v: int, slot: int) -> None:
    """Enter a slot into its chain, unless it is among the leading ones."""
    if slot >= tally.first[v] + LEADING:
        bucket = _bucket(tally, v, tally.slots[slot, COMMUNITY])
        tally.hashed[slot, CHAIN] = tally.hashed[bucket, BUCKET]
        tally.hashed[bucket, BUCKET] = slot - tally.first[v]


@inner_kernel
def _unhash(tally: Tally, v: int, slot: int) -> None:
    """Take a slot out of its chain."""
    first = tally.first[v]
    if slot >= first + LEADING:
        row, column = _bucket(tally, v, tally.slots[slot, COMMUNITY]), BUCKET
        while tally.hashed[row, column] != slot - first:
            row, column = first + tally.hashed[row, column], CHAIN
        tally.hashed[row, column] = tally.hashed[slot, CHAIN]
