"""Clique counts and k-clustering coefficients of a growing graph, at every step, in one pass over its edges.

A clique is born with its last edge. So each new edge roots one subproblem, on the common neighbours that its
ends have so far, and the counts of a step are a running sum. mu_k also needs the sum of deg(v) C_k(v), which
changes only at the vertices that a step touches. It is linear in C_k, so each worker can keep its own part.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cliquekit.counting.coefficients import mu_ratio
from cliquekit.counting.counts import checked_order
from cliquekit.counting.kernels.limbs import add_scaled, to_ints
from cliquekit.counting.kernels.ordering import Oriented
from cliquekit.counting.kernels.roots import affordable_workers, make_plan, table_shape
from cliquekit.counting.kernels.search import Search, choose_all, searching
from cliquekit.counting.kernels.splitting import count_subproblem
from cliquekit.counting.kernels.subgraph import induce
from cliquekit.counting.kernels.table import Table, require_columns, row_cells
from cliquekit.counting.timeline import Timeline, make_timeline
from cliquekit.runtime.arrays import find_arc
from cliquekit.runtime.jit import inlined, lean_kernel
from cliquekit.runtime.workers import claim, interrupted, share_work

if TYPE_CHECKING:
    import pandas as pd

MAX_COMMON = 256  # More common neighbours than this are split up, so that two hubs cost no huge matrix.


def clustering_series(
    events: Any, steps: int = 120, k_max: int | None = 25, *, by: str = "edges", n_jobs: int | None = None
) -> "pd.DataFrame":
    """mu_k of a growing graph: a row per step from 1, and a column per k from 2 (Bonato and Zhang, Figure 1).

    `events` holds (source, target, time) in any order. An edge appears with its first event and stays; tied
    events keep their order. Steps hold equal numbers of distinct "edges", equal numbers of raw "events", or
    equal spans of "time". The values are those of `clustering` on each snapshot, for the cost of a few.

    >>> events = [("a", "b", 1), ("b", "c", 2), ("a", "c", 3), ("c", "d", 4)]
    >>> clustering_series(events, steps=4)[3].to_dict()
    {1: 0.0, 2: 0.0, 3: 1.0, 4: 0.6}
    """
    k_max = checked_order(k_max, at_least=2)
    counts, weighted = _running_sums(make_timeline(events, steps, by), k_max, True, n_jobs)
    return _by_step(mu_ratio(counts * np.arange(1, counts.shape[1] + 1, dtype=object), weighted), 2, k_max)


def clique_count_series(
    events: Any, steps: int = 120, k_max: int | None = 25, *, by: str = "edges", n_jobs: int | None = None
) -> "pd.DataFrame":
    """The exact clique counts at each step of `clustering_series`. Order 1 counts the vertices with an edge.

    >>> events = [("a", "b", 1), ("b", "c", 2), ("a", "c", 3), ("c", "d", 4)]
    >>> clique_count_series(events, steps=2, k_max=3).to_numpy().tolist()
    [[3, 2, 0], [4, 4, 1]]
    """
    k_max = checked_order(k_max)
    counts, _ = _running_sums(make_timeline(events, steps, by), k_max, False, n_jobs)
    table = _by_step(counts, 1, k_max)
    return table.astype({k: np.int64 for k in table if table[k].max() < 2**63})


def _by_step(values: np.ndarray, k_min: int, k_max: int | None) -> "pd.DataFrame":
    import pandas as pd

    k_max = k_max or max(3, k_min - 1 + int(np.count_nonzero(values[-1])))
    require_columns(len(values), k_max)
    orders = pd.RangeIndex(k_min, k_max + 1, name="k")
    padded = np.hstack([values, np.zeros((len(values), len(orders)), values.dtype)])[:, : len(orders)]
    return pd.DataFrame(padded, pd.RangeIndex(1, len(values) + 1, name="step"), orders, padded.dtype)


class Growth(NamedTuple):
    """A timeline, as the kernel reads it."""

    indptr: np.ndarray
    indices: np.ndarray
    births: np.ndarray  # for each place in `indices`, how many edges came before that one
    ends: np.ndarray  # (m, 2) the vertices of each edge, oldest first
    sizes: np.ndarray  # the number of edges at each step
    graph: Oriented
    later_births: np.ndarray  # `births` for each place in `graph.later`
    rank: np.ndarray


class Weighting(NamedTuple):
    """One worker's part of the sum of deg(v) C_k(v), as its change in each step."""

    before: np.ndarray  # (steps, orders, limbs) the old terms of the vertices that a step touches
    after: np.ndarray  # their new terms
    degree: np.ndarray  # by rank
    last_step: np.ndarray  # the step that last touched each rank
    touched: np.ndarray  # their number in this step, and then the ranks


def _running_sums(
    timeline: Timeline, k_max: int | None, by_vertex: bool, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """At each step, with order k at k - 1: the cliques, and (if `by_vertex`) the sum of deg(v) C_k(v)."""
    graph, steps = timeline.graph, len(timeline.sizes)
    plan = make_plan(graph)
    widest = int(plan.reach.max())
    # A table row for each rank, and then one for the cliques born in each step.
    reach = np.concatenate([plan.reach * by_vertex, np.full(steps, widest)])
    bounds, k_max, limbs = table_shape(plan, reach, max(2, k_max or widest), n_jobs)
    rank = np.empty_like(plan.graph.order)
    rank[plan.graph.order] = np.arange(len(rank))
    later_arcs = np.flatnonzero(np.repeat(rank, graph.degrees) < rank[graph.indices])
    later_arcs = later_arcs[np.argsort(np.repeat(rank, np.diff(plan.graph.start)[rank]), kind="stable")]
    growth = Growth(
        graph.indptr, graph.indices, *timeline[1:4], plan.graph, timeline.births[later_arcs], rank
    )

    parts = share_work(
        _count_edges,
        np.arange(graph.n_edges),
        *(growth, max(widest, MAX_COMMON), bounds, limbs, k_max, by_vertex),
        n_jobs=affordable_workers(bounds, 3 * limbs, n_jobs),
        label="Counting cliques",
        portable=True,
    )
    counts, weighted = np.cumsum(sum(parts), axis=1)[:, :, 1:]
    first_edges = np.minimum.reduceat(timeline.births, graph.indptr[:-1][graph.degrees > 0])
    counts[:, 0] = np.searchsorted(np.sort(first_edges), timeline.sizes)
    weighted[:, 0] = 2 * timeline.sizes
    return counts, weighted


def _count_edges(
    edges: np.ndarray,
    control: np.ndarray,
    growth: Growth,
    capacity: int,
    bounds: np.ndarray,
    limbs: int,
    k_max: int,
    by_vertex: bool,
) -> np.ndarray:
    """What some edges add in each step: to the counts, and to their sum weighted by degree."""
    n, steps = len(growth.rank), len(growth.sizes)
    table = Table(np.zeros((bounds[-1], limbs), np.uint64), bounds)
    before, after = np.zeros((2, steps, k_max + 1, limbs + 1), np.uint64)
    weighting = Weighting(before, after, np.zeros(n, np.int64), np.full(n, -1), np.zeros(n + 1, np.int64))
    with searching(n, capacity, table, control) as search:
        _grow(search, edges, growth, weighting, np.empty(n, np.int64), np.full(n, -1), k_max, by_vertex)
    return np.stack([to_ints(table.cells[bounds[n] :]).reshape(steps, -1), to_ints(after) - to_ints(before)])


@lean_kernel
def _grow(
    search: Search,
    edges: np.ndarray,
    growth: Growth,
    weighting: Weighting,
    common: np.ndarray,
    common_to: np.ndarray,
    k_max: int,
    by_vertex: bool,
) -> None:
    graph, members = growth.graph, search.subgraph.members
    position, grown = claim(search.control, 1), 0
    for step in range(len(growth.sizes)):
        while grown < growth.sizes[step]:
            for end in range(2):
                _touch(weighting, search.table, step, growth.rank[growth.ends[grown, end]])
                weighting.degree[growth.rank[growth.ends[grown, end]]] += 1
            grown += 1

        search.whole_rows[0] = len(growth.rank) + step
        while position < len(edges) and edges[position] < grown:
            edge = edges[position]
            for end in range(2):
                search.whole_rows[1 + end] = growth.rank[growth.ends[edge, end]]
            found = _common_neighbours(growth, edge, common) if k_max > 2 else 0
            for i in range(found):
                common_to[common[i]] = edge
                _touch(weighting, search.table, step, common[i])
            # Too many for one subproblem: count the edge alone, then hold each with its later neighbours.
            splitting = found > MAX_COMMON
            for third in range(-1, found if splitting else 0):
                if interrupted(search.control):
                    return
                size, held = 0, 2 if third < 0 else 3
                if third >= 0:
                    search.whole_rows[3] = common[third]
                    for place in range(graph.start[common[third]], graph.start[common[third] + 1]):
                        if common_to[graph.later[place]] == edge and growth.later_births[place] < edge:
                            members[size] = search.member_rows[size] = graph.later[place]
                            size += 1
                elif not splitting:
                    size = found
                    for i in range(size):
                        members[i] = search.member_rows[i] = common[i]
                induce(search.subgraph, size, graph, growth.later_births, edge)
                choose_all(search, size)
                count_subproblem(search, size, held, k_max, 1 + held * by_vertex, by_vertex, True)
            position = claim(search.control, 1)

        for i in range(1, weighting.touched[0] + 1):
            v = weighting.touched[i]
            add_scaled(
                weighting.after[step], 0, 0, np.uint64(weighting.degree[v]), row_cells(search.table, v)
            )
        weighting.touched[0] = 0


@inlined
def _touch(weighting: Weighting, table: Table, step: int, v: int) -> None:
    """Call before the degree or the counts of a vertex change."""
    if weighting.last_step[v] != step:
        weighting.last_step[v] = step
        weighting.touched[0] += 1
        weighting.touched[weighting.touched[0]] = v
        add_scaled(weighting.before[step], 0, 0, np.uint64(weighting.degree[v]), row_cells(table, v))


@inlined
def _common_neighbours(growth: Growth, edge: int, common: np.ndarray) -> int:
    """List the ranks that are joined to both ends of an edge by older edges, and return their number."""
    indptr, indices, births = growth.indptr, growth.indices, growth.births
    u, v = growth.ends[edge, 0], growth.ends[edge, 1]
    if indptr[u + 1] - indptr[u] > indptr[v + 1] - indptr[v]:
        u, v = v, u
    older = found = 0
    for arc in range(indptr[u], indptr[u + 1]):
        common[older] = indices[arc]
        older += births[arc] < edge
    for i in range(older):
        w = common[i]
        arc = find_arc(indptr, indices, v, w)
        common[found] = growth.rank[w]
        found += (indices[arc] == w) & (births[arc] < edge)
    return found
