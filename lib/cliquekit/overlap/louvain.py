"""Modularity of a clique graph W = B' diag(weight) B, optimised without building W.

A node is a set of cliques, held as how many of them lie at each vertex. The edges between two nodes x and y
then weigh sum_i weight_i x_i y_i. So to move a node it is enough to know, for each of its vertices, how many
of that vertex's cliques lie in each community; and merging nodes is adding their vectors. The moves are
Louvain's, and nodes are merged within communities in parts, as in Leiden (Traag, Waltman and van Eck 2019).
"""

from typing import NamedTuple

import numpy as np

from cliquekit.overlap.tally import CLIQUES, COMMUNITY, LEADING, Tally, add, new_tally, slot_of
from cliquekit.runtime.jit import kernel
from cliquekit.runtime.workers import STOP, interrupted

NEGLIGIBLE = 5e-4  # A sweep or a round that raises Q by less than this is the last.
MOST_SWEEPS = 3  # Further gains come cheaper once the nodes are merged.
NO_FENCE = np.empty(0, np.int32)


class Nodes(NamedTuple):
    """Node x has `count[e]` cliques at `vertex[e]`, for e in `start[x]:start[x + 1]`."""

    start: np.ndarray  # int64
    vertex: np.ndarray  # int32
    count: np.ndarray  # type: ignore[assignment]  # int32


class Objective(NamedTuple):
    weight: np.ndarray  # what each vertex adds to the edge between two of its cliques
    strength: np.ndarray  # what each vertex adds to the strength of each of its cliques
    total: float  # the sum of all entries of W
    diagonal: float  # how much of the diagonal of B' diag(weight) B is left out of W
    resolution: float


def modularity(communities: Nodes, objective: Objective) -> float:
    """Q when each node is one community; 0 if the clique graph has no edges."""
    if objective.total == 0:
        return 0.0
    start, vertex, count = communities
    inside = np.sum(objective.weight[vertex] * count * count) - objective.diagonal
    shares = np.add.reduceat(objective.strength[vertex] * count, start[:-1]) / objective.total
    return float(inside / objective.total - objective.resolution * np.sum(shares**2))


def optimise(
    cliques: Nodes, objective: Objective, seed: int, run: int, control: np.ndarray
) -> tuple[float, np.ndarray]:
    """One run: Q and each clique's community. `cliques` is as `_fans` needs it."""
    n_vertices, random = len(objective.weight), np.random.default_rng([seed, run])

    def move(nodes: Nodes, community: np.ndarray, fence: np.ndarray = NO_FENCE) -> np.ndarray:
        order = _alone(len(community))
        if nodes is not cliques:  # Cliques are many, and in their own order they stay in the cache.
            random.shuffle(order)
        _move(nodes, community, fence, order, aim, new_tally(_mentions(nodes.vertex, n_vertices)), control)
        if control[STOP]:
            raise InterruptedError
        return _renumber(community)

    # Every other run begins at half the resolution, which keeps a dense group from setting in fragments.
    aim = objective._replace(resolution=objective.resolution / 2) if run % 2 else objective
    community, best, first_round = np.zeros(len(cliques.start) - 1, np.int32), -np.inf, True
    while True:
        fan = _fans(cliques, community, n_vertices, int(random.integers(2**31)))
        nodes = merge(cliques, fan, n_vertices)
        node_of_fan = _alone(len(nodes.start) - 1)
        grouped = move(nodes, node_of_fan.copy() if first_round else _carry(community, fan))
        while grouped.max() + 1 < len(grouped):
            parts = move(nodes, _alone(len(grouped)), fence=grouped)
            if parts.max() + 1 > 0.95 * len(parts):
                parts = grouped
            nodes, node_of_fan = merge(nodes, parts, n_vertices), parts[node_of_fan]
            grouped = move(nodes, _carry(grouped, parts))
        community = _components(cliques, move(cliques, grouped[node_of_fan][fan]), n_vertices)
        quality = modularity(merge(cliques, community, n_vertices), objective)
        if quality < best + NEGLIGIBLE:
            return quality, community
        aim, best, first_round = objective, quality, False


def _alone(n: int) -> np.ndarray:
    return np.arange(n, dtype=np.int32)


def _carry(community: np.ndarray, part: np.ndarray) -> np.ndarray:
    """The community of each part, given that of its members."""
    carried = np.empty(part.max() + 1, np.int32)
    carried[part] = community
    return carried


@kernel
def _mentions(values: np.ndarray, n: int) -> np.ndarray:
    """numpy's bincount, without its 64-bit copy of the values."""
    mentions = np.zeros(n, np.int64)
    for value in values:
        mentions[value] += 1
    return mentions


@kernel
def _renumber(group: np.ndarray) -> np.ndarray:
    """Number the groups 0, 1, ... in order of appearance, in place."""
    number = np.zeros(len(group), np.int32)
    met = 0
    for x in range(len(group)):
        if number[group[x]] == 0:
            met += 1
            number[group[x]] = met
        group[x] = number[group[x]] - 1
    return group


@kernel
def by_group(group: np.ndarray) -> np.ndarray:
    """A stable argsort, by counting."""
    groups = 0
    for g in group:
        groups = max(groups, g + 1)
    place = np.zeros(groups + 1, np.int64)
    for g in group:
        place[g + 1] += 1
    for g in range(groups):
        place[g + 1] += place[g]
    order = np.empty(len(group), np.int32)
    for x in range(len(group)):
        order[place[group[x]]] = x
        place[group[x]] += 1
    return order


@kernel
def merge(nodes: Nodes, group: np.ndarray, n_vertices: int) -> Nodes:
    """Add up the nodes of each group. Groups are numbered without gaps."""
    order = by_group(group)
    start = np.zeros(group[order[-1]] + 2 if len(order) else 1, np.int64)
    vertex, count = np.empty(len(nodes.vertex), np.int32), np.empty(len(nodes.vertex), np.int32)
    after = np.zeros(n_vertices, np.int64)  # one past each vertex's latest entry
    end = 0
    for x in order:
        first = start[group[x]]
        for entry in range(nodes.start[x], nodes.start[x + 1]):
            v = nodes.vertex[entry]
            if after[v] <= first:
                vertex[end], count[end] = v, 0
                end += 1
                after[v] = end
            count[after[v] - 1] += nodes.count[entry]
        start[group[x] + 1] = end
    return Nodes(start, vertex[:end], count[:end])


@kernel
def _components(nodes: Nodes, community: np.ndarray, n_vertices: int) -> np.ndarray:
    """Split each community into its connected parts, which can only raise Q."""
    parent = np.arange(len(community)).astype(np.int32)
    latest = np.full(n_vertices, -1, np.int32)
    for x in by_group(community):
        for entry in range(nodes.start[x], nodes.start[x + 1]):
            other, latest[nodes.vertex[entry]] = latest[nodes.vertex[entry]], x
            if other >= 0 and community[other] == community[x]:
                a, b = _find(parent, x), _find(parent, other)
                parent[max(a, b)] = min(a, b)
    for x in range(len(parent)):
        parent[x] = parent[parent[x]]
    return _renumber(parent)


@kernel
def _find(parent: np.ndarray, x: int) -> int:
    """The root of x in a union-find."""
    while parent[x] != x:
        parent[x] = parent[parent[x]]
        x = parent[x]
    return x


@kernel
def _fans(cliques: Nodes, community: np.ndarray, n_vertices: int, turn: int) -> np.ndarray:
    """Group cliques that have the same community, the same first vertex, and a second vertex in common.

    Cliques come grouped by their first vertex. Asking for a second one keeps a vertex's separate circles
    apart, which is what lets communities overlap. `turn` varies where each first vertex starts.
    """
    n, k = len(community), cliques.start[1]
    vertex = cliques.vertex
    fan = np.empty(n, np.int32)
    latest = np.full(n_vertices, -1, np.int64)  # a clique at each vertex
    fans = first = 0
    while first < n:
        end = first
        while end < n and vertex[end * k] == vertex[first * k]:
            end += 1
        x = first + turn % (end - first)
        for _ in range(first, end):
            fan[x] = fans
            for entry in range(x * k + k - 1, x * k, -1):
                other = latest[vertex[entry]]
                if other >= first and community[other] == community[x]:
                    fan[x] = fan[other]
                else:
                    latest[vertex[entry]] = x
            fans += fan[x] == fans
            x = x + 1 if x + 1 < end else first
        first = end
    return fan


@kernel
def _move(
    nodes: Nodes,
    community: np.ndarray,
    fence: np.ndarray,
    order: np.ndarray,
    objective: Objective,
    tally: Tally,
    control: np.ndarray,
) -> None:
    """Move nodes, in place, to the community that raises Q most, until that no longer pays.

    With a `fence`, nodes start alone and there is one sweep, in which a node that is still alone may join
    others of the same fence value.
    """
    start, vertex, count = nodes
    n = len(community)
    volume, size = np.zeros(n), np.zeros(n, np.int32)
    for x in order:
        size[community[x]] += 1
        for entry in range(start[x], start[x + 1]):
            volume[community[x]] += objective.strength[vertex[entry]] * count[entry]
            add(tally, vertex[entry], community[x], count[entry])

    link, near = np.zeros(n), np.empty(n + 1, np.int32)
    vacant = 0
    for _ in range(MOST_SWEEPS):
        gained = 0.0
        for x in order:
            if interrupted(control):
                return
            home = community[x]
            if len(fence) and size[home] > 1:
                continue
            strength = staying = 0.0
            n_near = 0
            for entry in range(start[x], start[x + 1]):
                v = vertex[entry]
                pull = objective.weight[v] * count[entry]
                strength += objective.strength[v] * count[entry]
                staying += pull * (tally.slots[slot_of(tally, v, home), CLIQUES] - count[entry])
                # A hub shows only its leading communities. That may understate a gain, never overstate it.
                for slot in range(tally.first[v], min(tally.end[v], tally.first[v] + LEADING)):
                    c = near[n_near] = tally.slots[slot, COMMUNITY]
                    n_near += link[c] == 0 and pull > 0
                    link[c] += pull * tally.slots[slot, CLIQUES]
            price = objective.resolution * strength / objective.total
            staying -= price * (volume[home] - strength)
            target, best = home, staying + 1e-12 * strength  # The margin keeps rounding from moving a node.
            for place in range(n_near):
                c = near[place]
                gain = link[c] - price * volume[c]
                link[c] = 0
                if gain > best and c != home and (len(fence) == 0 or fence[c] == fence[x]):
                    target, best = c, gain
            if best < 0 and size[home] > 1:
                while size[vacant]:
                    vacant = (vacant + 1) % n
                target, best = vacant, 0.0
            if target != home:
                gained += 2 * (best - staying) / objective.total
                community[x] = target
                volume[home], size[home] = volume[home] - strength, size[home] - 1
                volume[target], size[target] = volume[target] + strength, size[target] + 1
                for entry in range(start[x], start[x + 1]):
                    add(tally, vertex[entry], home, -count[entry])
                    add(tally, vertex[entry], target, count[entry])
        if len(fence) or gained < NEGLIGIBLE:
            return
