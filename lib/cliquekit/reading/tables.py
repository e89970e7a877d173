"""Reading the edges of a text table, with every row checked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cliquekit.core.interning import Interner
from cliquekit.core.labels import Numbered, number_labels
from cliquekit.reading.fields import NOT_WHOLE, Block, split_blocks
from cliquekit.reading.layout import DATE, NUMBER
from cliquekit.reading.plan import Plan
from cliquekit.reading.sources import Text
from cliquekit.reading.spelling import near_twins, read_labels, suspect_label
from cliquekit.runtime.checks import require_memory

UNIT = re.compile(r"[-\u2013\u2014]+|\([^,]*\)|\[[^,]*\]")


@dataclass(frozen=True)
class Rows:
    """A table's edges, in its own order."""

    labels: np.ndarray
    sources: np.ndarray  # positions in `labels`
    targets: np.ndarray
    times: Any  # integers or Arrow text, if asked for
    lines: list[Any]  # the line of each row, a sequence for each block
    notes: tuple[str, ...]

    def where(self, row: int) -> str:
        for lines in self.lines:
            if row < len(lines):
                break
            row -= len(lines)
        return f"line {lines[row]}"


def read_rows(text: Text, *, timed: bool) -> Rows:
    plan = Plan(text.sample, text.options, timed)
    if not plan.body:
        if not text.sample.complete:
            raise ValueError("no rows of data are found near its start, so this is not a table.")
        _confirm_comments(plan, text.sample.block.tag_line)
        nothing = np.empty(0, np.int64)
        return Rows(nothing, nothing, nothing, nothing, [], ("the file has no rows of data",))
    ends, times = _Ends(), []
    lines: list[Any] = []
    tag_line = time_bytes = 0
    for block in _checked_blocks(text, plan):
        tag_line = max(tag_line, block.tag_line)
        if len(block):
            ends.add(block)
            span = range(block.line(0), block.line(-1) + 1)
            lines.append(span if len(span) == len(block) else block.room.lines + block.first_line)
            if timed:
                times.append(_times(block))
                time_bytes += times[-1].nbytes
            kept = time_bytes + 4 * ends.interner.pool.nbytes
            require_memory(kept, f"The first {span[-1]:,} lines", "Raise it or cut the file.")
    labels, sources, targets = ends.numbered()
    rows = Rows(labels, sources, targets, _joined(times), lines, plan.notes() + near_twins(labels))
    _confirm_header(rows, plan)
    _confirm_columns(rows, plan)
    if len(labels) and isinstance(labels[0], str):
        _confirm_comments(plan, tag_line)
        _confirm_names(rows, plan)
    return rows


class _Ends:
    """The two columns of vertices, as int32. Text is numbered as it comes, so each name is kept only once."""

    def __init__(self) -> None:
        self.interner = Interner()
        self.buffer = bytearray()  # It grows without being copied.
        self.plain: list[slice] = []  # where it holds the labels themselves, not the interner's numbers

    def add(self, block: Block) -> None:
        numbers, start = block.room.numbers[:, :2], len(self.buffer) // 4
        if numbers.min() > -(2**31) and numbers.max() < 2**31:
            self.plain.append(slice(start, start + numbers.size))
            self.buffer += numbers.astype(np.int32).data
        else:
            self.buffer += self.interner.add(block.strings(slice(2))).data

    def numbered(self) -> Numbered:
        ends = np.frombuffer(self.buffer, np.int32)
        if not self.interner.count:
            return number_labels(ends[::2], ends[1::2])
        for part in self.plain:
            ends[part] = self.interner.add(_as_text(ends[part]))
        return read_labels(self.interner.sort(ends), ends[::2], ends[1::2])


def _as_text(values: Any) -> Any:
    import pyarrow as pa

    return pa.array(values).cast(pa.string()) if isinstance(values, np.ndarray) else values


def _times(block: Block) -> Any:
    """A block's times, with a date and its clock time together again if they stand in several columns."""
    numbers = block.room.numbers[:, 2:]
    if numbers.shape[1] == 1:
        return numbers[:, 0].copy() if numbers.min() > NOT_WHOLE else block.strings(2)
    import pyarrow.compute as pc

    return pc.binary_join_element_wise(*(block.strings(2 + part) for part in range(numbers.shape[1])), " ")


def _joined(times: list[Any]) -> Any:
    if all(isinstance(part, np.ndarray) for part in times):
        return np.concatenate([np.empty(0, np.int64), *times])
    import pyarrow as pa

    return pa.chunked_array(list(map(_as_text, times)))


def _checked_blocks(text: Text, plan: Plan) -> Iterator[Block]:
    """The rows of data, each of the right width and with its cells filled in."""
    fewest, most = plan.widths()
    separator = text.sample.separator
    for block in split_blocks(text.pieces, separator, plan.chosen, tags=text.tags):
        if block.first_line <= plan.skipped_lines:
            skipped = np.count_nonzero(block.room.lines + block.first_line <= plan.skipped_lines)
            block = block[skipped:]
        if len(block) and block.room.numbers.min() == NOT_WHOLE:
            block = _without_headers(block, [plan.names[at] for at in plan.chosen[:2]])
            _require_cells(block)
        if (wrong := (block.room.filled > most) | (block.room.widths < fewest)).any():
            row = int(wrong.argmax())
            raise ValueError(
                f"line {block.line(row)}: expected {most} cells as in the "
                f"{'header' if plan.header else 'other rows'}, found {block.room.filled[row]}. "
                f"Put quotes round a name that holds {separator!r}, "
                f"or pass columns={tuple(plan.chosen[:3])} if those are right in every row."
            )
        yield block


def _without_headers(block: Block, names: list[str]) -> Block:
    """Files that were joined end to end repeat their header, with any byte-order mark before it."""
    if not all(name and name.encode() in block.text for name in names):
        return block
    import pyarrow.compute as pc

    matches = (pc.equal(pc.utf8_trim(block.strings(at), '\ufeff"'), name) for at, name in enumerate(names))
    return block[~pc.and_(*matches).to_numpy(zero_copy_only=False)]


def _require_cells(block: Block) -> None:
    empty = (block.room.starts == block.room.ends)[:, :3]
    if empty.any():
        row, column = np.argwhere(empty)[0]
        present = [cell for cell in block.cells(row)[:2] if cell]
        found = f"one ({present[0]!r:.80})" if present else "none"
        fault = "the time is missing" if column == 2 else f"expected two vertices, found {found}"
        raise ValueError(f"line {block.line(row)}: {fault}. Fill in or delete the row.")


def _occurrences(rows: Rows, vertex: int) -> int:
    return int(np.count_nonzero(rows.sources == vertex) + np.count_nonzero(rows.targets == vertex))


def _confirm_header(rows: Rows, plan: Plan) -> None:
    """Hold the choice of header or no header, made from the first rows, against the whole table."""
    first, doubt = (rows.sources[0], rows.targets[0]), None
    if plan.doubt and plan.header:
        if rows.labels.dtype == object and any(plan.names[at] in rows.labels for at in plan.chosen[:2]):
            doubt = plan.skipped_lines, plan.header, "a header"
    elif plan.doubt:
        if all(_occurrences(rows, vertex) == 1 for vertex in first):
            doubt = plan.first_line, plan.body[0], "a header"
    elif not plan.header and plan.options.header is None and _begins_with_sizes(rows, plan):
        doubt = plan.first_line, plan.body[0], "the numbers of vertices and edges"
    if doubt:
        raise ValueError(
            f"line {doubt[0]}: {doubt[1]!r:.200} could be an edge or {doubt[2]}. "
            "Pass header=True to skip it, or header=False to keep it."
        )


def _begins_with_sizes(rows: Rows, plan: Plan) -> bool:
    n_edges = len(rows.sources) - 1
    if rows.labels.dtype == object or plan.timed or n_edges < 3 or plan.body[0][-1] != str(n_edges):
        return False
    rest = np.union1d(rows.sources[1:], rows.targets[1:])
    n_vertices, largest = rows.labels[rows.sources[0]], rows.labels[rest[-1]]
    fits = n_vertices in (len(rest), largest, largest + 1)
    return fits and (n_edges > 10 or (len(rest) < len(rows.labels) and n_edges > largest))


def _confirm_columns(rows: Rows, plan: Plan) -> None:
    others = [at for at in range(len(plan.names)) if at not in plan.chosen]
    if plan.guessed and len(rows.sources) > 2:
        is_source = np.zeros(len(rows.labels), bool)
        is_source[rows.sources] = True
        measured = not plan.header and all(plan.holds(at, NUMBER) or plan.holds(at, DATE) for at in others)
        if not measured and not is_source[rows.targets].any():
            raise plan.unclear("the first two share no vertex")


def _confirm_comments(plan: Plan, tag_line: int) -> None:
    heading_ends = plan.skipped_lines or (plan.first_line if plan.header else 0)
    if tag_line > heading_ends and plan.options.comments is None:
        raise ValueError(
            f"line {tag_line}: this could be a comment, or a row whose first vertex begins with # or %. "
            "Pass comments=True to skip such lines, or comments=False to read them."
        )


def _confirm_names(rows: Rows, plan: Plan) -> None:
    """Stop at text that is more likely something else than a vertex."""
    if suspect := suspect_label(rows.labels, decimals=plan.options.columns is None):
        vertex, fault = suspect
        row = int(((rows.sources == vertex) | (rows.targets == vertex)).argmax())
        raise ValueError(f"{rows.where(row)}: the vertex {rows.labels[vertex]!r:.80} {fault}")
    units = [rows.labels[end[0]] for end in (rows.sources, rows.targets)]
    last, name = len(rows.sources) - 1, rows.labels[rows.sources[-1]]
    if plan.header and all(map(UNIT.fullmatch, units)) and not UNIT.fullmatch(name):
        raise ValueError(f"{rows.where(0)}: {units} looks like units, not an edge. Delete the row.")
    if re.match(r"(?i)(grand )?(totals?|sum)\b", name) and _occurrences(rows, rows.sources[last]) == 1:
        raise ValueError(
            f"{rows.where(last)}: {name!r:.80} looks like a total, not a vertex. Delete the row, "
            "or move it up if it is an edge."
        )
