"""Writing a file whole or not at all, and telling when code has changed."""

import functools
import hashlib
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LIBRARY = Path(__file__).parents[2]
_REMARKS = re.compile(r'^ *r?"{3}(?s:.*?)"{3}$|(^ *|  )# .*$', re.MULTILINE)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` only once it is complete."""
    path = Path(path).expanduser().resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # The end of the name tells the format.
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:8]}-{path.name[-99:]}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@functools.cache
def fingerprint(source: Path) -> str:
    """A digest of a source file, and of all the modules of this package that it leads to by its imports.

    Docstrings, comments and blank lines are no part of it.
    """
    files = [source]
    for file in files:
        for module, name in re.findall(r"from (cliquekit[\w.]*) import \(?\s*(\w+)", file.read_text("utf-8")):
            folder = LIBRARY / module.replace(".", "/")
            imported = folder.with_suffix(".py"), folder / f"{name}.py"
            files += [each for each in imported if each not in files and each.exists()]
    code = _REMARKS.sub("", "".join(file.read_text("utf-8") for file in files))
    return hashlib.sha256(re.sub(r"\n+", "\n", code).encode()).hexdigest()[:16]
