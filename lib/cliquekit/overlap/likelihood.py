"""How well a cover explains the edges, and the two moves that improve it. This part is ours, not Evans's.

Vertex v has a set M(v) of communities, and divides its degree d_v equally among them. The *volume* of a
community is the degree that its members give it. With the chance `noise`, an edge of v goes to any vertex, in
proportion to degree. Otherwise it goes through one of M(v) to another member, in proportion to the degree
that this member gives. Compared with a graph that has only the degrees, that makes an edge u-v more likely by

    odds(u, v) = noise + sum over shared communities c of density(c) / (|M(u)| |M(v)|)
    density(c) = (1 - noise) * total degree / volume(c) * |c| / (|c| - 1)

where the last factor allows for a vertex not choosing itself. The *evidence* for a cover is the sum of
log odds over the edges. Against it stands the *cost* of naming each member's community: log(Z / |c|) for each
membership, with Z memberships in all. Both are in nats.
"""

from typing import Any, NamedTuple

import numpy as np

from cliquekit.runtime.jit import inlined, inner_kernel, kernel, lean_kernel
from cliquekit.runtime.workers import interrupted

MOST = 15  # communities of one vertex: with their number, they fill one cache line
# Edges are not independent, so a hub's many would pay for memberships that mean little. Each community after
# a vertex's first must therefore also gain this much for each of its edges.
COST_PER_EDGE = 0.04
MERGE_DISCOUNT = 0.5  # A merger saves only this share of its naming cost, or small real groups would be lost.
SIZE_RATIO = 8  # A community this much smaller than another joins it vertex by vertex, not by a merger.

Lists = tuple[np.ndarray, np.ndarray]  # Community c has the vertices members[starts[c]:starts[c + 1]].


class Model(NamedTuple):
    """A weighted graph, and a cover of it that the moves change in place."""

    indptr: np.ndarray
    indices: np.ndarray
    weights: np.ndarray  # for each place in `indices`; their mean is 1
    degrees: np.ndarray  # by weight
    belongs: np.ndarray  # (n, MOST + 1): how many communities a vertex has, and then which
    volume: np.ndarray
    size: np.ndarray
    unsettled: np.ndarray  # whether anything near a vertex has changed since it last chose
    noise: float
    further: float  # the cost of each community after a vertex's first, beside that of naming it


@inlined
def density(model: Model, volume: float, size: float) -> float:
    """density(c), as at the top of this module."""
    return (1 - model.noise) * len(model.indices) / volume * size / max(size - 1, 0.5)


@inlined
def _enrol(model: Model, v: int, sign: int) -> None:
    """Add a vertex to the volumes and sizes of its communities, or with the sign -1 take it out."""
    for place in range(1, model.belongs[v, 0] + 1):
        model.volume[model.belongs[v, place]] += sign * model.degrees[v] / model.belongs[v, 0]
        model.size[model.belongs[v, place]] += sign


@lean_kernel
def evidence(model: Model, vertices: np.ndarray, among: np.ndarray) -> tuple[float, float]:
    """The log odds of the edges at some vertices, which `among` marks; and how many noise explains."""
    belongs, total, stray = model.belongs, 0.0, 0.0
    for v in vertices:
        for arc in range(model.indptr[v], model.indptr[v + 1]):
            u, odds = model.indices[arc], model.noise
            if among[u] and u < v:
                continue
            ways = belongs[u, 0] * belongs[v, 0]
            for i in range(1, belongs[v, 0] + 1):
                c = belongs[v, i]
                for j in range(1, belongs[u, 0] + 1):
                    if c == belongs[u, j]:
                        odds += density(model, model.volume[c], model.size[c]) / ways
            total += model.weights[arc] * np.log(odds)
            stray += model.weights[arc] * model.noise / odds
    return total, stray


def move_vertices(model: Model, order: np.ndarray, control: np.ndarray) -> int:
    """Let each unsettled vertex choose its communities afresh. Return how many chose otherwise."""
    count, widest = len(model.size), np.diff(model.indptr).max()
    by_community = np.zeros(count), np.empty(count + 1, np.int32)
    by_neighbour = np.empty((MOST, widest), np.float32), np.empty(widest)
    return _move_vertices(model, order, (*by_community, *by_neighbour), control)


@lean_kernel
def _move_vertices(model: Model, order: np.ndarray, room: tuple[np.ndarray, ...], control: np.ndarray) -> int:
    """Let each unsettled vertex choose its communities anew, and return how many changed."""
    ties, candidates, offered, held = room
    belongs, memberships, moved = model.belongs, model.size.sum(), 0
    for v in order:
        if not model.unsettled[v] or interrupted(control):
            continue
        model.unsettled[v], before = False, _signature(belongs, v)
        _enrol(model, v, -1)
        count = _offer(model, v, ties, candidates, offered)
        _choose(model, v, candidates[:count], offered, held, memberships)
        _enrol(model, v, 1)
        if _signature(belongs, v) != before:
            moved += 1
            for arc in range(model.indptr[v], model.indptr[v + 1]):
                model.unsettled[model.indices[arc]] = True
    return moved


@inlined
def _signature(belongs: np.ndarray, v: int) -> int:
    """A number that changes with a vertex's set of communities, but for rare coincidences."""
    signature = 0
    for place in range(1, belongs[v, 0] + 1):
        signature += (belongs[v, place] + 1) ** 2
    return signature


@inner_kernel
def _offer(model: Model, v: int, ties: np.ndarray, candidates: np.ndarray, offered: np.ndarray) -> int:
    """List the most promising communities of v's neighbours, and return their number. `ties` is zeroed room.

    `offered[i, j]` becomes 1 / |M(u)| if v's j-th neighbour u is in candidate i, and otherwise 0.
    """
    belongs, first, end, count = model.belongs, model.indptr[v], model.indptr[v + 1], 0
    for arc in range(first, end):
        for place in range(1, belongs[model.indices[arc], 0] + 1):
            c = candidates[count] = belongs[model.indices[arc], place]
            count += ties[c] == 0
            ties[c] += model.weights[arc]
    if count > MOST:  # The promise of a community is about the evidence that it would bring alone.
        for c in candidates[:count]:
            ties[c] *= np.log1p(ties[c] * len(model.indices) / (model.volume[c] * model.degrees[v]))
        for i in range(MOST):
            for j in range(i + 1, count):
                if ties[candidates[j]] > ties[candidates[i]]:
                    candidates[i], candidates[j] = candidates[j], candidates[i]
    for i in range(count):
        ties[candidates[i]] = i + 1 if i < MOST else 0
    for arc in range(first, end):
        u = model.indices[arc]
        for i in range(min(count, MOST)):
            offered[i, arc - first] = 0
        for place in range(1, belongs[u, 0] + 1):
            if ties[belongs[u, place]]:
                offered[int(ties[belongs[u, place]]) - 1, arc - first] = 1 / belongs[u, 0]
    for c in candidates[:count]:
        ties[c] = 0
    return min(count, MOST)


@inner_kernel
def _choose(
    model: Model, v: int, candidates: np.ndarray, offered: np.ndarray, held: np.ndarray, memberships: int
) -> None:
    """Take the best candidate, and then each further one whose evidence pays its cost."""
    weights = model.weights[model.indptr[v] : model.indptr[v + 1]]
    best, paid, taken = -np.inf, 0.0, 0  # `taken` has a bit for each candidate that v has taken.
    model.belongs[v, 0], further = 0, model.further + COST_PER_EDGE * model.degrees[v]
    for count in range(1, len(candidates) + 1):
        # With `count` communities, `held` is the odds of each edge from the noise and from those taken.
        so_far, pick, price = 0.0, -1, 0.0
        for j in range(len(weights)):
            held[j] = model.noise
        for i, c in enumerate(candidates):
            if taken >> i & 1:
                pull = density(model, model.volume[c] + model.degrees[v] / count, model.size[c] + 1) / count
                so_far += _gain(weights, offered[i], pull, held)
                for j in range(len(weights)):
                    held[j] += pull * offered[i, j]
        for i, c in enumerate(candidates):
            if taken >> i & 1:
                continue
            pull = density(model, model.volume[c] + model.degrees[v] / count, model.size[c] + 1) / count
            cost = np.log(memberships / model.size[c]) + further * (count > 1)
            value = so_far + _gain(weights, offered[i], pull, held) - paid - cost
            if value > best:
                best, pick, price = value, i, cost
        if pick < 0:
            return
        taken, paid = taken | 1 << pick, paid + price
        model.belongs[v, 0], model.belongs[v, count] = count, candidates[pick]


@inlined
def _gain(weights: np.ndarray, offered: np.ndarray, pull: float, held: np.ndarray) -> float:
    """The evidence from one more community. Plain edges are multiplied up, since a logarithm is slow."""
    gain, above, below = 0.0, 1.0, 1.0
    for j in range(len(weights)):
        if weights[j] != 1 or above > 1e100 or below < 1e-100:
            gain += np.log(above / below) + weights[j] * np.log1p(pull * offered[j] / held[j])
            above = below = 1.0
        else:
            above, below = above * (held[j] + pull * offered[j]), below * held[j]
    return gain + np.log(above / below)


@kernel
def merge_communities(model: Model, order: np.ndarray, lists: Lists, tried: np.ndarray, control: Any) -> int:
    """Merge communities with their closest where that pays, each at most once. Return the number of mergers.

    `tried` keeps each one's size at its last attempt, and it makes no other until that has changed.
    """
    starts, members = lists
    belongs, size, memberships = model.belongs, model.size, model.size.sum()
    ties, near = np.zeros(len(size)), np.empty(len(size) + 1, np.int32)
    merged, among = np.zeros(len(size), np.bool_), np.zeros(len(belongs), np.bool_)
    for c in order:
        if merged[c] or abs(size[c] - tried[c]) <= size[c] // 16 or interrupted(control):
            continue
        other = _closest(model, c, members[starts[c] : starts[c + 1]], ties, near)
        if other == c or merged[other] or size[other] > SIZE_RATIO * size[c]:
            continue
        tried[c] = size[c]
        own, others = members[starts[c] : starts[c + 1]], members[starts[other] : starts[other + 1]]
        among[own] = True
        union = np.concatenate((own, others[~among[others]]))
        among[union], earlier = True, belongs[union]
        costs = [n * np.log(memberships / n) for n in (len(own), len(others), len(union))]
        before = evidence(model, union, among)[0] - MERGE_DISCOUNT * (costs[0] + costs[1] - costs[2])
        _rename(model, union, earlier, other, c)
        if evidence(model, union, among)[0] > before:
            merged[c] = merged[other] = model.unsettled[union] = True
        else:
            _rename(model, union, earlier, -1, -1)
        among[union] = False
    return merged.sum() // 2


@inner_kernel
def _closest(model: Model, c: int, members: np.ndarray, ties: np.ndarray, near: np.ndarray) -> int:
    """The community that has most ties to c for its volume, or c if none has any. `ties` is zeroed room."""
    belongs, count, other, closest = model.belongs, 0, c, 0.0
    for v in members:
        for arc in range(model.indptr[v], model.indptr[v + 1]):
            u = model.indices[arc]
            for place in range(1, belongs[u, 0] + 1):
                d = near[count] = belongs[u, place]
                count += ties[d] == 0
                ties[d] += model.weights[arc] / (belongs[u, 0] * belongs[v, 0])
    for d in near[:count]:
        if d != c and ties[d] / np.sqrt(model.volume[d]) > closest:
            other, closest = d, ties[d] / np.sqrt(model.volume[d])
        ties[d] = 0
    return other


@inner_kernel
def _rename(model: Model, vertices: np.ndarray, earlier: np.ndarray, old: int, new: int) -> None:
    """Give each vertex its `earlier` communities, with `new` in place of `old`."""
    for row, v in enumerate(vertices):
        _enrol(model, v, -1)
        count, has_new = 0, False
        for c in earlier[row, 1 : earlier[row, 0] + 1]:
            renamed = new if c == old else c
            if not (has_new and renamed == new):
                count, has_new = count + 1, has_new or renamed == new
                model.belongs[v, count] = renamed
        model.belongs[v, 0] = count
        _enrol(model, v, 1)
