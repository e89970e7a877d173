"""A text file or a spreadsheet, opened so that its first rows can be looked at before it is read."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

from cliquekit.reading.fields import LONGEST_ROW, split
from cliquekit.reading.files import File, Piece, by_library, files_within, read_text, size, suffix
from cliquekit.reading.layout import SAMPLE_ROWS, Sample, take_sample
from cliquekit.runtime.checks import require_memory

WORKBOOKS = (".xlsx", ".xlsm")
UNREAD = {
    (".xls", ".xlsb", ".ods", ".numbers"): "Save it as .xlsx or .csv.",
    (".tar", ".tgz", ".7z", ".rar", ".zst"): "Unpack it first.",
    (".json", ".jsonl", ".npy", ".npz", ".mat", ".pkl", ".dot", ".gv", ".g6", ".adjlist", ".lgl", ".metis"):
        "Load it with networkx, pandas or numpy, and pass the result to as_graph.",
}  # fmt: skip


@dataclass(frozen=True)
class Options:
    """What the user has said about a file. `read_graph` explains each."""

    columns: Any = None
    header: bool | None = None
    separator: str | None = None
    comments: bool | None = None
    sheet: str | int | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        for name in ("header", "comments"):
            if not isinstance(getattr(self, name), bool | None):
                raise ValueError(f"{name} must be True, False or None, not {getattr(self, name)!r}.")
        if self.separator not in (None, *"\t !$&'*+,./:;<=>?@\\^_`|~"):
            raise ValueError(
                'separator must be one mark such as "," or "\\t", or " " for any blanks, '
                f"not {self.separator!r}."
            )


class Text:
    """`head` is the beginning, and `pieces` the whole text, which can be gone through once."""

    def __init__(self, pieces: Iterator[Piece], options: Options, separator: str | None = None) -> None:
        self.options, self.separator = options, separator or options.separator
        seen, whole, reach = [], b"", 2**11
        while True:  # Look at no more than the sample needs, however long the lines or the opening comment.
            while len(whole) <= reach and (piece := next(pieces, None)):
                seen.append(piece)
                whole += piece.text
            self.complete = len(whole) <= reach
            self.head = whole + b"\n" if self.complete else whole[:reach]
            rows = len(split(self.head, 1, self.separator or ",", [0])[0])
            if self.complete or rows > SAMPLE_ROWS or (rows > 4 and reach > 2**17) or reach > LONGEST_ROW:
                break
            reach *= 4
        self.pieces = chain(seen, pieces)
        if b"\0" in self.head:
            raise ValueError(
                'this is not plain text. If it is UTF-16, pass encoding="utf-16-le" or "utf-16-be".'
            )

    @cached_property
    def tags(self) -> bool:
        """Whether #word is a vertex, as it is if one stands in a row's second cell."""
        if self.options.comments is not None or not re.search(rb"[ \t,;|\"]#\w", self.head):
            return self.options.comments is False
        sample = take_sample(self.head, self.complete, self.separator, True)
        return any(re.match(r"#\w+$", cell) for row in sample.rows for cell in row[1:2])

    @cached_property
    def sample(self) -> Sample:
        return take_sample(self.head, self.complete, self.separator, self.tags)

    def whole(self, growth: int) -> bytes:
        """All the text, for a parser that needs `growth` times its size in memory."""
        parts, length = [], 0
        for piece in self.pieces:
            parts.append(piece.text)
            length += len(piece.text)
            foreseen = int(growth * length / max(piece.share, 1e-9))
            require_memory(foreseen, "Parsing this file", "An edge list takes far less.")
        return b"".join(parts).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def open_text(file: File, options: Options) -> Text:
    ending = suffix(file)
    for endings, advice in UNREAD.items():
        if ending in endings:
            raise ValueError(f"{ending} files are not read. {advice}")
    if ending in WORKBOOKS:
        return Text(_sheet_as_csv(file, options.sheet), options, ",")
    if options.sheet is not None:
        raise ValueError("sheet= is for Excel workbooks, and this is not one.")
    return Text(read_text(file, options.encoding), options)


def _sheet_as_csv(file: File, wanted: str | int | None) -> Iterator[Piece]:
    """A sheet goes the way of a CSV file, so that one set of rules finds its title, header and columns."""
    import openpyxl

    unpacked = sum(map(size, files_within(file).values()))
    require_memory(2 * unpacked, "Opening this workbook", "Save the sheet as CSV.")
    with file.open("rb") as stream:
        with by_library("an Excel workbook"):
            sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # Some programs record them wrongly, which would cut the rows short.
            promise = list(map(_promise, sheets))
        names = [sheet.title for sheet in sheets]
        if wanted is None:
            found = [sheet for sheet, score in zip(sheets, promise, strict=True) if score == max(promise)]
        else:
            found = [sheet for at, sheet in enumerate(sheets) if wanted in (at, sheet.title)]
        if len(found) != 1:
            raise ValueError(f"choose a sheet with sheet=, by name or by position from 0: {names!r:.300}.")
        rows = found[0].values
        while True:
            with by_library("an Excel workbook"):
                batch = [list(map(_cell, row)) for row in islice(rows, 1000)]
            if not batch:
                return
            text = io.StringIO()
            csv.writer(text).writerows(batch)
            yield Piece(text.getvalue().encode(), 1.0)


def _cell(value: Any) -> Any:
    return value.replace("\n", " ") if isinstance(value, str) else value  # keeps lines and rows in step


def _promise(sheet: Any) -> tuple[bool, ...]:
    """How likely a sheet is to hold the edges: it has a table, shows, and is not named as something else."""
    return (
        any(len(row) - row.count(None) > 1 for row in islice(sheet.values, 1000)),
        sheet.sheet_state == "visible",
        not re.search("(?i)read ?me|note|about|info|node|vertices", sheet.title),
        bool(re.search("(?i)edge|link|event", sheet.title)),
    )
