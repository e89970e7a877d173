"""Cut a graph or a collection into subproblems, and count them on all cores.

Each vertex roots the subproblem on its later neighbours. The last vertices of a graph, its *tail*, form one
subproblem with nothing held, as long as they fit a word or are a clique.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from cliquekit.core.collection import Collection
from cliquekit.core.graph import Graph
from cliquekit.counting.kernels.limbs import to_ints
from cliquekit.counting.kernels.ordering import Oriented, orient
from cliquekit.counting.kernels.search import NO_ROW, Aim, Search, choose_all, searching
from cliquekit.counting.kernels.splitting import count_subproblem
from cliquekit.counting.kernels.subgraph import induce, load_later, set_slots, word_count
from cliquekit.counting.kernels.table import Shape, Table, merged
from cliquekit.runtime.jit import inlined, lean_kernel
from cliquekit.runtime.workers import claim, interrupted, share_work

BY_GRAPH, BY_VERTEX, BY_EDGE = range(3)  # A table has a row per graph, per rank, or per place in `later`.
BATCH_WORK = 4096  # in squared candidates: enough to hide the cost of claiming a batch
EASY = 12  # With no more later neighbours than this, any subproblem fits one circuit.
LOOSE_TABLE_BYTES = 64e6


class Plan(NamedTuple):
    graph: Oriented
    offsets: np.ndarray  # the ranks at which the graphs of a collection begin, and the end
    batches: np.ndarray  # rows of (first rank, end rank, graph, whether it is the tail), hardest first
    reach: np.ndarray  # for each rank, a bound on the order of the cliques that hold it


def make_plan(graphs: Graph | Collection) -> Plan:
    if isinstance(graphs, Collection):
        graph, offsets = graphs.union, np.array(graphs.offsets, np.int64)
    else:
        graph, offsets = graphs, np.array([0, graphs.n_vertices])
    oriented = orient(graph, offsets)
    batches, reach = np.empty((graph.n_vertices, 4), np.int32), np.empty(graph.n_vertices, np.int32)
    count = _cut_batches(oriented.start, offsets, batches, reach)
    return Plan(oriented, offsets, batches[:count][::-1].copy(), reach)


def count_rows(plan: Plan, scope: int, k_max: int | None, n_jobs: int | None) -> Table:
    """The table of a plan's graphs, vertices or edges."""
    if scope == BY_GRAPH:
        reach = np.append(0, plan.reach)[plan.offsets[1:]]
    else:
        reach = plan.reach if scope == BY_VERTEX else np.repeat(plan.reach, np.diff(plan.graph.start))
    shape = table_shape(plan, reach, k_max, scope != BY_GRAPH, n_jobs)
    columns = 8 * len(reach) * (shape.k_max + 16) if scope == BY_EDGE else 0  # Refuse before the long count.
    widest = int(plan.reach.max(initial=0))
    shallow = widest <= (256 if shape.k_max <= 3 else 32)  # Then no batch can take long.
    brief = shallow and len(plan.batches) <= (4 if scope == BY_EDGE else 512)
    job = _count_batches, plan.batches, plan.graph, widest, shape, scope
    workers = shape.affordable_workers(n_jobs, besides=columns)
    return merged(share_work(*job, n_jobs=workers, label="Counting cliques", portable=True, brief=brief))


def table_shape(plan: Plan, reach: np.ndarray, k_max: int | None, by_member: bool, n_jobs: Any) -> Shape:
    """The shape of a table whose rows have cliques of order up to `reach`."""
    widest = int(plan.reach.max(initial=1))
    k_max = min(widest, k_max or widest)
    largest = len(plan.reach) * math.comb(widest, min(k_max, widest // 2))
    size = int(np.minimum(reach, k_max).sum()) * (largest.bit_length() // 8 + 8)
    if by_member and size > LOOSE_TABLE_BYTES:
        # Those bounds can be far too generous. The global counts bound every local one, and cost less.
        totals = count_rows(plan, BY_GRAPH, k_max, n_jobs)
        largest = to_ints(totals.cells).max()
        powers = np.arange(len(totals.cells)) - np.repeat(totals.bounds[:-1], np.diff(totals.bounds))
        k_max = int(powers[totals.cells.any(axis=1)].max())
    bounds = np.zeros(len(reach) + 1, np.int64)
    np.cumsum(np.minimum(reach, k_max) + 1, out=bounds[1:])
    return Shape(bounds, largest.bit_length() // 64 + 1, k_max, by_member)


@lean_kernel
def _cut_batches(start: np.ndarray, offsets: np.ndarray, batches: np.ndarray, reach: np.ndarray) -> int:
    """Divide the roots into batches of about equal work, and return the number of batches."""
    count = 0
    for graph in range(len(offsets) - 1):
        first, end = offsets[graph], offsets[graph + 1]
        tail = end
        while tail > first and start[tail] - start[tail - 1] == end - tail:
            tail -= 1
        tail = max(first, min(tail, end - 64))
        work = widest = 0
        for rank in range(offsets[graph], end):
            size = start[rank + 1] - start[rank]
            widest = max(widest, size)
            reach[rank] = widest + 1
            work += 16 + size * size
            if rank + 1 in (tail, end) or (work >= BATCH_WORK and rank < tail):
                batch = batches[count]
                batch[0], batch[1], batch[2], batch[3] = first, rank + 1, graph, rank >= tail
                first, work, count = rank + 1, 0, count + 1
    return count


def _count_batches(
    batches: np.ndarray, control: np.ndarray, graph: Oriented, widest: int, shape: Shape, scope: int
) -> Table:
    """One worker's table."""
    with searching(len(graph.order), max(widest, 64), shape, control) as search:
        _count_roots(search, batches, graph, scope, True if widest > EASY else None)
    return search.table


@lean_kernel
def _count_roots(search: Search, batches: np.ndarray, graph: Oriented, scope: int, hard: bool | None) -> None:
    """Claim batches until none is left, and count each root's subproblem into the rows of the `scope`."""
    while not interrupted(search.control):
        batch = claim(search.control, 1)
        if batch >= len(batches):
            break
        first, end, part, in_tail = batches[batch, 0], batches[batch, 1], batches[batch, 2], batches[batch, 3]
        for root in range(first, first + 1 if in_tail else end):
            for rank in range(first, end if in_tail else first):
                search.subgraph.members[rank - first] = rank
            size = end - first if in_tail else load_later(search.subgraph, graph, root, 1)
            induce(search.subgraph, size, graph, None)
            for member in range(size if scope == BY_EDGE else 1):
                choose_all(search, size)
                if scope == BY_GRAPH:
                    held, wholes = _aim_at_graph(search, part, in_tail)
                elif scope == BY_VERTEX:
                    held, wholes = _aim_at_vertices(search, root, size, in_tail)
                else:
                    held, wholes = _aim_at_edges(search, graph, root, size, member, in_tail)
                count_subproblem(search, size, held, wholes, hard)


# Each of the next three says which rows a subproblem adds to. A root is held; a tail has no root.


@inlined
def _aim_at_graph(search: Search, part: int, in_tail: int) -> Aim:
    """All the cliques go to the row of their graph."""
    search.whole_rows[0] = part
    return (0, 1) if in_tail else (1, 1)


@inlined
def _aim_at_vertices(search: Search, root: int, size: int, in_tail: int) -> Aim:
    """The root lies in all the cliques, and each member in some."""
    search.whole_rows[0] = root
    for i in range(size):
        search.member_rows[i] = search.subgraph.members[i]
    return (0, 0) if in_tail else (1, 1)


@inlined
def _aim_at_edges(search: Search, graph: Oriented, root: int, size: int, member: int, in_tail: int) -> Aim:
    """Hold a member too. Its edge to the root lies in all the cliques, and its other edges in some."""
    subgraph, search.whole_rows[0] = search.subgraph, graph.start[root] + member
    for word in range(word_count(size)):
        search.candidates[word] &= subgraph.matrix[word, member]
    for i in range(size):
        search.member_rows[i] = NO_ROW
    set_slots(subgraph, size, 1)
    for edge in range(graph.start[subgraph.members[member]], graph.start[subgraph.members[member] + 1]):
        if subgraph.slot[graph.later[edge]]:  # An edge has its row at its earlier end.
            search.member_rows[subgraph.slot[graph.later[edge]] - 1] = edge
    set_slots(subgraph, size, 0)
    return (1, 0) if in_tail else (2, 1)
