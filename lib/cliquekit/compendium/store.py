"""Results that are slow to compute, or whose raw data a reader may not have. They live in data/derived/."""

import ast
import dis
import hashlib
import inspect
import io
import json
import marshal
import os
import re
import sys
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

import cliquekit
from cliquekit.compendium.outputs import ROOT, output_path, say, write_text
from cliquekit.core.collection import Collection
from cliquekit.core.graph import Graph
from cliquekit.core.text import markdown_text
from cliquekit.runtime.files import fingerprint
from cliquekit.runtime.workers import map_tasks


def is_reproducing() -> bool:
    """Whether `make reproduce` has ruled out the committed results."""
    return os.environ.get("CLIQUEKIT_REPRODUCE") == "1"


def code_of(task: Any, callers: tuple[Any, ...] = ()) -> str:
    """A digest of the code that a function runs.

    That is its source, less comments and docstrings; the functions and values of its notebook that it names;
    and the modules behind each name of cliquekit that it uses. Other libraries are taken as pinned.
    """
    if (module := str(getattr(task, "__module__", ""))).startswith("cliquekit.") and callable(task):
        return fingerprint(Path(str(sys.modules[module].__file__)))
    if isinstance(task, dict | list | tuple):
        return key_of([code_of(each, callers) for each in (task.items() if isinstance(task, dict) else task)])
    task = inspect.unwrap(task)
    if not inspect.isfunction(task) or task in callers or module != (*callers, task)[0].__module__:
        with suppress(TypeError):
            return key_of(task)  # a value that the function reads, such as a parameter
        return repr(task) if hasattr(task, "get_params") else getattr(task, "__name__", "")
    source = marshal.dumps(task.__code__).hex()
    with suppress(OSError, SyntaxError):
        source = ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(task))))
        source = re.sub(r'(?s)\s*"{3}.*?"{3}', "", source).replace('"', "'")
    used = [task.__globals__.get(name) for name in sorted(_globals_of(task.__code__))]
    used += [getattr(cliquekit, name) for name in re.findall(r"\bck\.(\w+)", source)]
    return key_of(source, code_of(used, (*callers, task)))


def _globals_of(code: CodeType) -> set[str]:
    inner = (_globals_of(each) for each in code.co_consts if isinstance(each, CodeType))
    return {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}.union(*inner)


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
    """Slow results, cell by cell, each under a key of its arguments, of `protocol` and of the task's code.

    Each new cell is saved under build/ at once, so an interrupted run resumes. Publishing a notebook adds the
    cells that it used to data/derived/NAME.json.

    Parameters
    ----------
    name : str
    protocol : optional
        Whatever else decides a result.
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
        inputs, code = [key_of(task.__name__, self.protocol, each) for each in arguments], code_of(task)[:8]
        keys, cells = [f"{key}-{code}" for key in inputs], _read_json(output_path(self._file))
        published = {} if is_reproducing() else _read_json(ROOT / self._file)
        known = dict(published)
        for file in self._unpublished.glob("*.json"):
            known |= _read_json(file)
        # A cell of version 1 has no digest of its code, so it is tied to the code that first meets it.
        tied = {key.split("-")[0] for key in known if "-" in key}
        for key in (known.keys() & set(inputs)) - tied:
            known[f"{key}-{code}"] = known[key]
            write_text(self._unpublished / f"{key}-{code}.json", json.dumps({f"{key}-{code}": known[key]}))
        cells |= published | {key: known[key] for key in keys if key in known}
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
        say(f"{markdown_text(reason)} Until then, the stored `{file}` is used.", notice=True)
        text = (ROOT / file).read_text(encoding="utf-8")
    write_text(output_path(file), text)
    table = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])
    # Counts past 64 bits can come back as text.
    for name, column in table.items():
        if column.dtype == object and column.map(str).str.isdigit().all():
            table[name] = column.map(int)
    return table
