"""Finding a dataset's file, downloading it if need be, and checking what it holds."""

import os
import tarfile
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import platformdirs

import cliquekit
from cliquekit.datasets import parsers
from cliquekit.datasets.catalogue import DATASETS, Dataset
from cliquekit.runtime.checks import one_of
from cliquekit.runtime.files import replacing
from cliquekit.runtime.jit import is_quiet

TIMEOUT_SECONDS = 30


class Unavailable(RuntimeError):
    """A dataset that is not here and could not be downloaded. The message says how to supply it."""


def load(name: str) -> Any:
    """A dataset, checked against its known sizes.

    The file is looked for in the folder CLIQUEKIT_DATA and its subfolders, then in the user's cache, and is
    then downloaded, unless CLIQUEKIT_OFFLINE=1.

    Parameters
    ----------
    name : str
        A key of `DATASETS`.

    Returns
    -------
    Graph, DataFrame of events, Collection with its labels, or list of sets

    Raises
    ------
    Unavailable
        With the reason, and how to supply the file.
    """
    file = path(name)
    try:
        return _checked(DATASETS[name], file)
    except ValueError as error:
        raise ValueError(f"{file} cannot serve as {name}: {error} Mend or remove that file.") from None


def path(name: str) -> Path:
    """The file of the dataset `name`, found or downloaded as by `load`.

    Parameters
    ----------
    name : str
        A key of `DATASETS`.

    Returns
    -------
    Path
    """
    dataset, chosen = DATASETS[one_of("name", name, tuple(DATASETS))], os.environ.get("CLIQUEKIT_DATA")
    cache = Path(platformdirs.user_cache_dir("cliquekit"), "data")
    walk = os.walk(Path(chosen).expanduser(), followlinks=True) if chosen else ()
    folders = [*sorted(Path(each[0]) for each in walk), cache]
    places = (folder / file for folder in folders for file in dataset.files)
    if found := next(filter(Path.is_file, places), None):
        return found
    by_hand = f"put it, as {dataset.files[0]}, in a folder that CLIQUEKIT_DATA names"
    if dataset.url is None:
        raise Unavailable(f"{name} has no public download. Make its file as docs/data.md says; {by_hand}.")
    offline = os.environ.get("CLIQUEKIT_OFFLINE", "0") not in ("", "0")
    if failure := "CLIQUEKIT_OFFLINE forbids downloads" if offline else _download(dataset, cache):
        raise Unavailable(f"{name} is not here, and {failure}. Get {dataset.url} and {by_hand}.")
    return cache / dataset.files[0]


def _download(dataset: Dataset, cache: Path) -> str:
    """Download, read and check. Only a file that passes reaches the cache. Returns why it failed, if it did.

    The notebooks' runner names a folder in which failures are noted, so that a run fetches nothing twice.
    """
    import pooch

    notes = os.environ.get("CLIQUEKIT_FAILED_DOWNLOADS")
    if notes and Path(notes, dataset.files[0]).exists():
        return Path(notes, dataset.files[0]).read_text("utf-8")
    try:
        with replacing(cache / dataset.files[0]) as partial:
            fetch = pooch.HTTPDownloader(progressbar=not is_quiet(), timeout=TIMEOUT_SECONDS)
            fetch(dataset.url, str(partial), None)
            if dataset.sha256 not in (None, found := pooch.file_hash(partial)):
                raise ValueError(f"the file has the SHA-256 hash {found}, not {dataset.sha256}")
            _checked(dataset, partial)
    except (OSError, ValueError) as error:
        failure = f"the download failed: {str(error).rstrip('.')}"
        if notes:
            Path(notes, dataset.files[0]).write_text(failure, "utf-8")
        return failure
    return ""


def _checked(dataset: Dataset, file: Path) -> Any:
    read = getattr(parsers, dataset.parser) if dataset.parser else getattr(cliquekit, f"read_{dataset.kind}")
    try:
        parsed = read(file, **dataset.options or {})
    except (EOFError, KeyError, OSError, TypeError, tarfile.TarError, BadZipFile, zlib.error) as error:
        raise ValueError(f"it is damaged or of another format ({error!r}).") from None
    for what, expected in dataset.sizes.items():
        if (found := _sizes(dataset.kind, parsed)[what]) != expected:
            raise ValueError(f"expected {expected} for {what}, found {found}.")
    return parsed


def _sizes(kind: str, parsed: Any) -> dict[str, Any]:
    if kind == "graph":
        return {"vertices": parsed.n_vertices, "edges": parsed.n_edges}
    if kind == "events":
        vertices = {*parsed["source"].unique(), *parsed["target"].unique()}
        return {"vertices": len(vertices), "events": len(parsed)}
    if kind == "collection":
        (graphs, labels), count = parsed, max(len(parsed[0]), 1)
        return {
            "classes": sorted(np.unique(labels, return_counts=True)[1].tolist(), reverse=True),
            "mean vertices": round(graphs.union.n_vertices / count, 2),  # as they are published
            "mean edges": round(graphs.union.n_edges / count, 2),
        }
    if isinstance(parsed, dict):
        return {"graphs": len(parsed), "communities": sum(len(circles) for _, circles in parsed.values())}
    if kind == "groups":
        return {"groups": len(parsed)}
    return {"vertices": len(parsed), "communities": parsed.nunique()}
