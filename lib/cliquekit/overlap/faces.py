"""Exact clique percolation by decision trees, with no list of cliques.

Call a (k - 1)-clique a face, and put all the faces of each k-clique in one class. The classes that hold a
k-clique are the percolation communities. For the r-cliques inside a set S of vertices we build a tree that
asks "does the clique hold w?" and ends in a leaf of a union-find, the clique's class:

1. Take a pivot p, and at first only p and its neighbours. There, any r-clique without p lies in an (r +
   1)-clique with p, so the tree of the (r - 1)-cliques among p's neighbours already answers for all of them.
2. Add the other vertices w one by one. The cliques that hold w get the tree of the (r - 1)-cliques among its
   neighbours. Then walk that tree and the earlier one together, and unite two leaves whenever an r-clique of
   w's neighbours reaches both: with w it makes an (r + 1)-clique.
3. A tree whose leaves are all of one class shrinks to one leaf.

So the search is at most k deep, branches only on a pivot's non-neighbours, and a dense region ends as one
leaf. The whole graph is step 2 in reverse degeneracy order. A tree gives a larger clique the class of its
faces.

For example, take k = 3, so that faces are edges, and the triangles abc and bcd with one more edge de. The
pivot c and its neighbours a, b and d come first. Among those neighbours, the edges ab and bd put a, b and d
in one class, so ca, cb, cd, ab and bd all end in one leaf. Then e is added. Its one neighbour d gives de a
new leaf, and there is no edge among e's neighbours to unite that with the first. So the tree asks "does it
hold e?", and only the leaf for "no" holds a triangle: the community is {a, b, c, d}.
"""

from typing import NamedTuple

import numpy as np

from cliquekit.counting.kernels.ordering import Oriented
from cliquekit.counting.kernels.subgraph import Subgraph, induce, word_count
from cliquekit.runtime.arrays import find_root
from cliquekit.runtime.bits import bit, first_bits, lowest_bit, popcount, size_of, without_lowest
from cliquekit.runtime.jit import inlined, inner_kernel, kernel
from cliquekit.runtime.workers import NEXT, interrupted

ASK, YES, NO = range(3)  # Columns of `nodes`. A leaf asks LEAF, and its YES is its parent in the union-find.
LEAF = -1
EMPTY, FULL = -1, -2  # In place of a tree: there is no clique; there is no room for more nodes.
ROOT, HELD, FREE = range(3)  # A block's k-cliques have its root, all its held and some free vertices.
NODES, ENTRIES = range(2)  # Places in `used`.


class Forest(NamedTuple):
    """Vertices are ranks. A node is newer than its children, and a leaf is newer than its parent."""

    trees: np.ndarray  # per vertex: the tree of the faces in which it has the lowest rank
    nodes: np.ndarray  # (room, 3)
    entries: np.ndarray  # (room, 3): vertex, leaf, role. Blocks, end to end, that partition the k-cliques.
    used: np.ndarray


class Scratch(NamedTuple):
    """One root's later neighbours, numbered from 0. Sets are rows of words; stacks have a row per depth."""

    vertices: np.ndarray  # the rank of each
    local: np.ndarray  # by rank: its number here, or -1
    adjacent: np.ndarray  # (word, vertex)
    building: np.ndarray  # (depth, 2, words): the vertices added so far; those still to add
    frames: np.ndarray  # (depth, 3): the tree so far; the vertex being added; the first node
    walking: np.ndarray  # the vertices that the clique may still take
    pairs: np.ndarray  # (depth, 3): a node of each tree; the vertex taken to reach this depth
    taken_at: np.ndarray  # per vertex: the depth at which it was last taken
    seeking: np.ndarray  # (depth, 2, words): candidates; those still to try
    control: np.ndarray


@kernel
def grow(forest: Forest, graph: Oriented, k: int, subgraph: Subgraph, control: np.ndarray) -> bool:
    """Add vertices, from the `control[NEXT]`-th last. False means: make more room and call again.

    The rows of `graph.later` must ascend.
    """
    _, start, later = graph
    trees, nodes, _, used = forest
    n = len(trees)
    local, known = np.full(n, -1, np.int32), np.full(n, -1, np.int32)
    frames, pairs = np.empty((k, 3), np.int64), np.empty((k, 3), np.int64)
    taken_at, adjacent = np.zeros(len(subgraph.members), np.int64), subgraph.matrix
    while control[NEXT] < n and not interrupted(control):
        root = n - 1 - control[NEXT]
        vertices = later[start[root] : start[root + 1]]
        size = len(vertices)
        if size >= k - 2:
            adding, trying = np.zeros((2, k + 1, 2, word_count(size)), np.uint64)
            walking = np.zeros((k, word_count(size)), np.uint64)
            s = Scratch(vertices, local, adjacent, adding, frames, walking, pairs, taken_at, trying, control)
            for u in range(size):
                subgraph.members[u], local[vertices[u]] = vertices[u], u
                _flip(s.building[0, 0], u)
            induce(subgraph, size, graph, None)
            before = used[NODES], used[ENTRIES]
            tree = _build(nodes, used, s, k - 2)
            if tree >= 0 and size >= k - 1:
                _join_root(forest, s, tree, k)
                _shrink(nodes, before[NODES], used[NODES])
                if not _emit_blocks(forest, s, root, tree, k, known):
                    tree = FULL
            if tree == FULL:
                used[NODES], used[ENTRIES] = before
                return False
            trees[root] = tree
            for v in vertices:
                local[v] = -1
        control[NEXT] += 1
    for node in range(used[NODES]):
        if nodes[node, ASK] == LEAF:
            nodes[node, YES] = nodes[nodes[node, YES], YES]
    return True


@inner_kernel
def _build(nodes: np.ndarray, used: np.ndarray, s: Scratch, order: int) -> int:
    """The tree of the cliques of this order inside `s.building[0, 0]`."""
    sets, frames, adjacent = s.building, s.frames, s.adjacent
    depth = 0
    while True:
        while depth < order and size_of(sets[depth, 0]) >= order - depth:
            pivot = _split(sets, depth, adjacent)
            for word in range(sets.shape[2]):
                sets[depth + 1, 0, word] = sets[depth, 0, word] & adjacent[word, pivot]
                sets[depth, 0, word] &= ~sets[depth, 1, word]
            frames[depth, 0], frames[depth, 1], frames[depth, 2] = EMPTY, pivot, used[NODES]
            depth += 1
        if used[NODES] + order + 1 > len(nodes) or interrupted(s.control):
            return FULL
        link = _new_node(nodes, used, LEAF, used[NODES], 0) if depth == order else EMPTY

        while True:  # `link` is the finished tree of the cliques that hold the vertex being added.
            depth -= 1
            if depth < 0:
                return link
            tree, w, first = frames[depth, 0], frames[depth, 1], frames[depth, 2]
            if tree == EMPTY:
                tree = link
            elif link != EMPTY:
                for word in range(sets.shape[2]):
                    s.walking[0, word] = sets[depth, 0, word] & adjacent[word, w]
                _join(nodes, s, link, tree, -1, order - depth)
                tree = _new_node(nodes, used, s.vertices[w], link, tree)
                _shrink(nodes, tree, tree + 1)
            w = _pop(sets[depth, 1])
            if w >= 0:
                _flip(sets[depth, 0], w)
                for word in range(sets.shape[2]):
                    sets[depth + 1, 0, word] = sets[depth, 0, word] & adjacent[word, w]
                frames[depth, 0], frames[depth, 1] = tree, w
                depth += 1
                break
            link = tree
            if tree != EMPTY:
                _shrink(nodes, first, used[NODES])
                if nodes[tree, ASK] == LEAF:  # Nothing outside refers to these nodes yet.
                    used[NODES] = first
                    link = _new_node(nodes, used, LEAF, first, 0)


@inner_kernel
def _join_root(forest: Forest, s: Scratch, tree: int, k: int) -> None:
    """Unite each k-clique at the root with its one face that lacks the root, whose lowest vertex is u."""
    after = s.building[0, 0]  # `_build` has added every vertex again.
    for u in range(len(s.vertices)):
        _flip(after, u)
        other = forest.trees[s.vertices[u]]
        if other != EMPTY:
            for word in range(len(after)):
                s.walking[0, word] = after[word] & s.adjacent[word, u]
            s.taken_at[u] = 0
            _join(forest.nodes, s, tree, other, u, k - 2)


@inner_kernel
def _join(nodes: np.ndarray, s: Scratch, one: int, other: int, held: int, order: int) -> None:
    """Unite the two leaves that each clique of this order in `s.walking[0]` reaches."""
    pairs = s.pairs
    pairs[0, 0], pairs[0, 1], pairs[0, 2] = one, other, held
    depth = 0 if size_of(s.walking[0]) >= order else -1  # With no such clique, the trees need no walk.
    while depth >= 0 and not interrupted(s.control):
        depth = _descend(nodes, s, depth, order)
        a, b = _find(nodes, pairs[depth, 0]), _find(nodes, pairs[depth, 1])
        if a != b and _has_clique(s, depth, -1, order - depth):
            nodes[max(a, b), YES] = min(a, b)
        depth -= 1


@inner_kernel
def _emit_blocks(forest: Forest, s: Scratch, root: int, tree: int, k: int, known: np.ndarray) -> bool:
    """Record a block per leaf, with only vertices of its community. `known` has one for each vertex."""
    _, nodes, entries, used = forest
    _start_walk(s, _simplest(nodes, s, tree, k))
    depth = 0
    while depth >= 0 and not interrupted(s.control):
        depth = _descend(nodes, s, depth, k - 1)
        if _has_clique(s, depth, -1, k - 1 - depth):
            end = used[ENTRIES]
            if end + 1 + len(s.vertices) > len(entries):
                return False
            leaf = _find(nodes, s.pairs[depth, 0])
            for step in range(depth + 1):
                entries[end, 0] = s.vertices[s.pairs[step, 2]] if step else root
                entries[end, 2] = HELD if step else ROOT
                end += 1
            for u in range(len(s.vertices)):
                v = s.vertices[u]
                if _holds(s.walking[depth], u) and (
                    (known[v] >= 0 and _find(nodes, known[v]) == leaf)
                    or _has_clique(s, depth, u, k - 2 - depth)
                ):
                    entries[end, 0], entries[end, 2] = v, FREE
                    end += 1
            for entry in range(used[ENTRIES], end):
                entries[entry, 1] = known[entries[entry, 0]] = leaf
            used[ENTRIES] = end
        depth -= 1
    return True


@inner_kernel
def _simplest(nodes: np.ndarray, s: Scratch, tree: int, k: int) -> int:
    """The one leaf that all the root's k-cliques reach, or else the tree. Often the rest are lone faces."""
    _start_walk(s, tree)
    only, depth = tree, 0
    while depth >= 0 and nodes[tree, ASK] != LEAF and not interrupted(s.control):
        depth = _descend(nodes, s, depth, k - 1)
        leaf = _find(nodes, s.pairs[depth, 0])
        if leaf != only and _has_clique(s, depth, -1, k - 1 - depth):
            if only != tree:
                return tree
            only = leaf
        depth -= 1
    return only


@inlined
def _start_walk(s: Scratch, tree: int) -> None:
    """Begin a walk down `tree`, with every vertex still to be had."""
    s.pairs[0, 0], s.pairs[0, 1], s.pairs[0, 2] = tree, tree, -1
    for word in range(s.walking.shape[1]):
        s.walking[0, word] = first_bits(len(s.vertices) - 64 * word)


@inner_kernel
def _descend(nodes: np.ndarray, s: Scratch, depth: int, order: int) -> int:
    """Go down both trees to a pair of leaves, and return its depth. Other branches wait on the stack."""
    pairs, walking, taken_at, adjacent, local = s.pairs, s.walking, s.taken_at, s.adjacent, s.local
    while True:
        side = 0 if nodes[pairs[depth, 0], ASK] != LEAF else 1
        node = pairs[depth, side]
        if nodes[node, ASK] == LEAF:
            return depth
        w = local[nodes[node, ASK]]
        taken = w >= 0 and taken_at[w] <= depth and pairs[taken_at[w], 2] == w
        pairs[depth, side] = nodes[node, YES if taken else NO]
        if w >= 0 and depth < order and _holds(walking[depth], w):
            _flip(walking[depth], w)
            for word in range(walking.shape[1]):
                walking[depth + 1, word] = walking[depth, word] & adjacent[word, w]
            if size_of(walking[depth + 1]) >= order - depth - 1:
                depth += 1
                pairs[depth, side], pairs[depth, 1 - side] = nodes[node, YES], pairs[depth - 1, 1 - side]
                pairs[depth, 2], taken_at[w] = w, depth


@inner_kernel
def _has_clique(s: Scratch, row: int, beside: int, order: int) -> bool:
    """Whether `s.walking[row]` holds a clique of this order; next to `beside`, unless that is -1."""
    sets, adjacent = s.seeking, s.adjacent
    for word in range(sets.shape[2]):
        sets[0, 0, word] = s.walking[row, word] & (adjacent[word, beside] if beside >= 0 else ~np.uint64(0))
    depth = 0
    while not interrupted(s.control):
        w = -1
        if size_of(sets[depth, 0]) >= order - depth:
            if order - depth <= 1:
                return True
            w = _split(sets, depth, adjacent)
        while w < 0:
            depth -= 1
            if depth < 0:
                return False
            w = _pop(sets[depth, 1])
        _flip(sets[depth, 0], w)
        for word in range(sets.shape[2]):
            sets[depth + 1, 0, word] = sets[depth, 0, word] & adjacent[word, w]
        depth += 1
    return False


@inner_kernel
def _split(sets: np.ndarray, depth: int, adjacent: np.ndarray) -> int:
    """The vertex of `sets[depth, 0]` with most neighbours there. Its non-neighbours go to `[depth, 1]`."""
    others = size_of(sets[depth, 0]) - 1
    pivot = most = -1
    for place in range(sets.shape[2]):
        left = sets[depth, 0, place]
        while left and most < others:
            v = 64 * place + lowest_bit(left)
            left = without_lowest(left)
            degree = 0
            for word in range(sets.shape[2]):
                degree += popcount(sets[depth, 0, word] & adjacent[word, v])
            if degree >= most:
                pivot, most = v, degree
    for word in range(sets.shape[2]):
        sets[depth, 1, word] = sets[depth, 0, word] & ~adjacent[word, pivot]
    _flip(sets[depth, 1], pivot)
    return pivot


@inlined
def _new_node(nodes: np.ndarray, used: np.ndarray, ask: int, yes: int, no: int) -> int:
    """Append a node, and return its number."""
    node = used[NODES]
    nodes[node, ASK], nodes[node, YES], nodes[node, NO] = ask, yes, no
    used[NODES] += 1
    return node


@inner_kernel
def _shrink(nodes: np.ndarray, first: int, end: int) -> None:
    """Turn into a leaf each of these nodes whose answers are one class."""
    for node in range(first, end):
        if nodes[node, ASK] != LEAF and nodes[nodes[node, YES], ASK] == nodes[nodes[node, NO], ASK] == LEAF:
            leaf = _find(nodes, nodes[node, YES])
            if leaf == _find(nodes, nodes[node, NO]):
                nodes[node, ASK], nodes[node, YES] = LEAF, leaf


@inlined
def _find(nodes: np.ndarray, leaf: int) -> int:
    """The class of a leaf."""
    return find_root(nodes[:, YES], leaf)


@inlined
def _holds(vertices: np.ndarray, v: int) -> bool:
    """Whether v is in a set of bits."""
    return vertices[v >> 6] & bit(v) != 0


@inlined
def _flip(vertices: np.ndarray, v: int) -> None:
    """Put v into a set of bits, or take it out."""
    vertices[v >> 6] ^= bit(v)


@inlined
def _pop(vertices: np.ndarray) -> int:
    """Remove and return the lowest vertex, or -1."""
    for word in range(len(vertices)):
        if vertices[word]:
            v = 64 * word + lowest_bit(vertices[word])
            vertices[word] = without_lowest(vertices[word])
            return v
    return -1
