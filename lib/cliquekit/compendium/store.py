"""Results that are slow to compute, or whose raw data a reader may not have. They live in data/derived/."""

import hashlib
import io
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cliquekit.compendium.outputs import ROOT, output_path, say, write_text
from cliquekit.core.collection import Collection
from cliquekit.core.graph import Graph
from cliquekit.core.text import markdown_text
from cliquekit.runtime.workers import map_tasks


def is_reproducing() -> bool:
    """Whether `make reproduce` has ruled out the committed results."""
    return os.environ.get("CLIQUEKIT_REPRODUCE") == "1"


def key_of(*inputs: Any) -> str:
    """A digest of JSON values, arrays, tables and graphs.

    Floats in arrays count to single precision, since their last bits differ between processors.

    >>> key_of(np.arange(3), {"splits": 100}) == key_of(np.arange(3), {"splits": 10})
    False
    """

    def plain(value: Any) -> Any:
        if isinstance(value, Collection):
            return [value.union, value.offsets]
        if isinstance(value, Graph):
            return [value.indptr, value.indices]
        if isinstance(value, pd.DataFrame):
            return [[str(name), column] for name, column in value.items()]
        if not isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index | range):
            raise TypeError(f"A {type(value).__name__} cannot be part of a key. Pass its settings instead.")
        array = np.asarray(value)
        if array.ndim == 0 or array.dtype.kind not in "biuf":
            return array.tolist()
        numbers = array.astype("<f4" if array.dtype.kind == "f" else "<i8")
        return [array.shape, hashlib.sha256(numbers.tobytes()).hexdigest()]

    return hashlib.sha256(json.dumps(inputs, default=plain, sort_keys=True).encode()).hexdigest()[:24]


class Store:
    """Slow results, cell by cell, each under a key of its arguments and of `protocol`.

    `protocol` holds whatever else decides a result: grids, seeds, a version to raise when the code changes.
    Each new cell is saved under build/ at once, so an interrupted run resumes. Publishing a notebook adds the
    cells that it used to data/derived/NAME.json.
    """

    def __init__(self, name: str, protocol: Any = None) -> None:
        self.name, self.protocol = name, protocol
        self.reused = self.computed = 0
        self._file = f"data/derived/{name}.json"
        self._unpublished = ROOT / "build" / ("reproduce" if is_reproducing() else "store") / name

    def map(
        self, task: Callable[..., Any], arguments: Sequence[tuple[Any, ...]], *, n_jobs: int | None = None
    ) -> list[Any]:
        """`[task(*each) for each in arguments]`, computing only what is not stored.

        A result is numbers, text, arrays, lists and dicts. It comes back as JSON gives it: arrays as lists.
        """
        keys = [key_of(task.__name__, self.protocol, each) for each in arguments]
        cells = _read_json(output_path(self._file))
        if not is_reproducing():
            cells |= _read_json(ROOT / self._file)
        for key in set(keys) - cells.keys():
            cells |= _read_json(self._unpublished / f"{key}.json")
        missing = {key: each for key, each in zip(keys, arguments, strict=True) if key not in cells}
        results = map_tasks(task, list(missing.values()), n_jobs=n_jobs, label=self.name)
        for key, result in zip(missing, results, strict=True):
            text = json.dumps({key: result}, default=lambda array: array.tolist())
            write_text(self._unpublished / f"{key}.json", text)
            cells |= json.loads(text)
        self.computed += len(missing)
        self.reused += len(keys) - len(missing)
        lines = (f'"{key}": {json.dumps(cells[key], separators=(",", ":"))}' for key in sorted(cells))
        write_text(output_path(self._file), "{\n" + ",\n".join(lines) + "\n}\n")
        return [cells[key] for key in keys]

    def summary(self) -> str:
        return f"{self.reused:,} stored cells were reused, and {self.computed:,} computed."


def _read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def computed_or_stored(
    name: str, compute: Callable[[], pd.DataFrame], **settings: Any
) -> pd.DataFrame | None:
    """`compute()` from the raw data; failing those, the table stored for the same settings; or else None.

    The last two come with a notice. The table passes through CSV either way, so that both ways give the same
    values: it has no index, and its column names are text.
    """
    from cliquekit.datasets import Unavailable

    file = f"data/derived/{name}{'.' + key_of(settings)[:8] if settings else ''}.csv"
    try:
        text = compute().to_csv(index=False, lineterminator="\n")
    except Unavailable as reason:
        if is_reproducing() or not (ROOT / file).exists():
            say(f"**Not available.** {markdown_text(reason)}", notice=True)
            return None
        say(f"The raw data could not be had, so this run uses the stored `{file}`.", notice=True)
        text = (ROOT / file).read_text(encoding="utf-8")
    write_text(output_path(file), text)
    return pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])
