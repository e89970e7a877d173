"""The TUDataset format (Morris et al. 2020): the arcs, each vertex's graph, and each graph's class."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

import numpy as np

from cliquekit.core.collection import Collection
from cliquekit.core.graph import Graph
from cliquekit.reading.fields import END, NOT_WHOLE, Block, split_blocks
from cliquekit.reading.files import File, blamed_on, read_text
from cliquekit.reading.spelling import as_integers
from cliquekit.runtime.jit import kernel

ARCS, INDICATOR, CLASSES = "_A.txt", "_graph_indicator.txt", "_graph_labels.txt"
RECENT = 2**15


def read_tudataset(files: dict[PurePosixPath, File], encoding: str) -> tuple[Collection, np.ndarray]:
    arcs, indicator, classes = (_member(files, ending) for ending in (ARCS, INDICATOR, CLASSES))
    with blamed_on(classes.name):
        labels = _classes(classes, encoding)
    with blamed_on(indicator.name):
        parts = [_numbers(block, "graph", len(labels))[:, 0] for block in _blocks(indicator, 1, encoding)]
        graph_of = np.concatenate([np.empty(0, np.int32), *parts])
        if len(labels) != graph_of.max(initial=-1) + 1:
            raise ValueError(
                f"it has {graph_of.max(initial=-1) + 1:,} graphs, "
                f"but {classes.name} has {len(labels):,} lines."
            )
    order = np.argsort(graph_of, kind="stable")  # A graph's vertices need not be listed together.
    with blamed_on(arcs.name):
        edges, repeats = _edges(arcs, graph_of, encoding)
    if (np.diff(order) != 1).any():
        edges = np.argsort(order).astype(np.int32)[edges]
    union = Graph.from_numbers(order + 1, edges[:, 0], edges[:, 1])
    offsets = np.searchsorted(graph_of[order], np.arange(len(labels) + 1))
    return Collection(replace(union, dropped_repeats=union.dropped_repeats + repeats), offsets), labels


def _member(files: dict[PurePosixPath, File], ending: str) -> File:
    found = [name for name in files if name.name.endswith(ending)]
    if len(found) != 1:
        listed = ", ".join(map(str, found)) or "none"
        raise ValueError(f"a TUDataset has one file whose name ends in {ending}; found {listed}.")
    return files[found[0]]


def _blocks(file: File, width: int, encoding: str) -> Iterator[Block]:
    pieces = read_text(file, encoding)
    first = next(pieces, END)
    separator = next((mark for mark in ",;" if mark.encode() in first.text), " ") if width > 1 else ","
    for block in filter(None, split_blocks(chain([first], pieces), separator, range(width))):
        if (wrong := block.room.filled != width).any():
            row = int(wrong.argmax())
            expected = "two vertices" if width > 1 else "one value"
            found = b"".join(block.text.splitlines()[block.room.lines[row] :][:1]).decode()
            raise ValueError(f"line {block.line(row)}: expected {expected}, found {found!r:.80}.")
        yield block


def _integer(cell: str) -> int:
    """numpy and pandas may have written it as a float."""
    (value,) = as_integers([cell])
    return value if isinstance(value, int) and abs(value) < 2**63 else NOT_WHOLE


def _numbers(block: Block, what: str, count: int) -> np.ndarray:
    """The block's numbers, which run from 1 to `count`, less one."""
    numbers = block.values(slice(None), _integer)
    block.require((numbers >= 1) & (numbers <= count), f"a {what} from 1 to {count:,}")
    return np.subtract(numbers, 1, dtype=np.int32, casting="unsafe")


def _classes(file: File, encoding: str) -> np.ndarray:
    blocks = _blocks(file, 1, encoding)
    return np.array(as_integers([block.cells(row)[0] for block in blocks for row in range(len(block))]))


def _edges(file: File, graph_of: np.ndarray, encoding: str) -> tuple[np.ndarray, int]:
    """The arcs as an (m, 2) array, without most of their repeats, and how many those were."""
    parts, repeats = [np.empty((0, 2), np.int32)], 0
    recent = np.zeros(RECENT, np.int64)
    for block in _blocks(file, 2, encoding):
        arcs = _numbers(block, "vertex", len(graph_of))
        kept, row = _drop_recent(arcs, graph_of, recent)
        if row < len(arcs):
            first, second = graph_of[arcs[row]] + 1
            raise ValueError(f"line {block.line(row)}: this edge joins graph {first} to graph {second}.")
        parts.append(arcs[:kept].copy())
        repeats += len(arcs) - kept
    if len(parts) == 1:
        raise ValueError("it lists no edges.")
    return np.concatenate(parts), repeats


@kernel
def _drop_recent(arcs: np.ndarray, graph_of: np.ndarray, recent: np.ndarray) -> tuple[int, int]:
    """Move arcs not in `recent` to the front. Returns how many, and the first row that joins two graphs.

    These files list each edge two or four times, close together, so a small table catches most repeats.
    """
    kept = 0
    for row in range(len(arcs)):
        low, high = min(arcs[row, 0], arcs[row, 1]), max(arcs[row, 0], arcs[row, 1])
        if graph_of[low] != graph_of[high]:
            return kept, row
        edge, slot = np.int64(high) << 32 | low, (np.int64(high) * 181 + low) & (RECENT - 1)
        arcs[kept, 0], arcs[kept, 1] = low, high
        kept += recent[slot] != edge or low == high
        recent[slot] = edge
    return kept, len(arcs)
