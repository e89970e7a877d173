"""Finding a dataset's file, downloading it if need be, and checking what it holds."""

import os
import tarfile
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from cliquekit.core.labels import number_labels
from cliquekit.datasets.catalogue import DATASETS, Dataset
from cliquekit.runtime.checks import one_of
from cliquekit.runtime.jit import is_quiet

ATTEMPTS = 3
TIMEOUT_SECONDS = 30


class Unavailable(RuntimeError):
    """A dataset that is not here and could not be downloaded. The message says how to supply it."""


def load(name: str) -> Any:
    """A dataset of `DATASETS`: a Graph, a DataFrame of events, or a Collection with its labels.

    The file is looked for in the folder CLIQUEKIT_DATA and its subfolders, then in the user's cache, and is
    then downloaded, unless CLIQUEKIT_OFFLINE=1. What it holds is checked against the dataset's known sizes.
    """
    dataset = _entry(name)
    found = _local_copy(dataset)
    if found is None:
        return _download(dataset)
    try:
        return _checked(dataset, found)
    except ValueError as error:
        raise ValueError(f"{found} cannot serve as {name}: {error} Mend or remove that file.") from None


def path(name: str) -> Path:
    """The file of a dataset, found or downloaded as by `load`."""
    dataset = _entry(name)
    found = _local_copy(dataset)
    if found is None:
        _download(dataset)
    return found or _cache() / dataset.files[0]


def _entry(name: str) -> Dataset:
    return DATASETS[one_of("name", name, tuple(DATASETS))]


def _cache() -> Path:
    return Path(platformdirs.user_cache_dir("cliquekit"), "data")


def _local_copy(dataset: Dataset) -> Path | None:
    chosen = os.environ.get("CLIQUEKIT_DATA")
    walk = os.walk(Path(chosen).expanduser(), followlinks=True) if chosen else ()
    folders = [*sorted(Path(folder) for folder, _, _ in walk), _cache()]
    return next(
        (folder / file for folder in folders for file in dataset.files if (folder / file).is_file()), None
    )


def _download(dataset: Dataset) -> Any:
    """Download, parse and check. Only a file that passes reaches the cache, and in one step."""
    file = dataset.files[0]
    by_hand = f"put it, as {file}, in a folder that CLIQUEKIT_DATA names"
    if dataset.url is None:
        raise Unavailable(
            f"{dataset.name} has no public download. Make the file as docs/data.md describes and {by_hand}."
        )
    if os.environ.get("CLIQUEKIT_OFFLINE", "0") not in ("", "0"):
        raise Unavailable(
            f"{dataset.name} is not here, and CLIQUEKIT_OFFLINE forbids downloads. "
            f"Get {dataset.url} and {by_hand}."
        )
    try:
        _cache().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=_cache()) as folder:
            _retrieve(dataset.url, dataset.sha256, Path(folder, file))
            parsed = _checked(dataset, Path(folder, file))
            Path(folder, file).replace(_cache() / file)
    except (OSError, ValueError) as error:
        raise Unavailable(
            f"Downloading {dataset.name} failed: {str(error).rstrip('.')}. "
            f"Get {dataset.url} by hand and {by_hand}."
        ) from None
    return parsed


def _retrieve(url: str, sha256: str | None, target: Path) -> None:
    import pooch

    source = pooch.Pooch(
        target.parent, "", {target.name: sha256}, {target.name: url}, retry_if_failed=ATTEMPTS - 1
    )
    level = pooch.get_logger().level
    pooch.get_logger().setLevel("WARNING")  # Its notices name the temporary folder, which would mislead.
    try:
        source.fetch(
            target.name, downloader=pooch.HTTPDownloader(progressbar=not is_quiet(), timeout=TIMEOUT_SECONDS)
        )
    finally:
        pooch.get_logger().setLevel(level)


def _checked(dataset: Dataset, file: Path) -> Any:
    try:
        parsed = dataset.parse(file)
    except (
        EOFError,
        KeyError,
        OSError,
        TypeError,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ValueError(f"it is damaged or of another format ({error!r}).") from None
    found = _sizes(dataset.kind, parsed)
    for what, expected in dataset.sizes.items():
        # Means are published to two decimals.
        if not (
            abs(found[what] - expected) < 0.01 if isinstance(expected, float) else found[what] == expected
        ):
            raise ValueError(f"expected {expected} for {what}, found {found[what]}.")
    return parsed


def _sizes(kind: str, parsed: Any) -> dict[str, Any]:
    if kind == "graph":
        return {"vertices": parsed.n_vertices, "edges": parsed.n_edges}
    if kind == "events":
        return {"vertices": len(number_labels(parsed["source"], parsed["target"])[0]), "events": len(parsed)}
    if kind == "collection":
        graphs, labels = parsed
        return {
            "classes": tuple(sorted(np.unique(labels, return_counts=True)[1].tolist(), reverse=True)),
            "mean vertices": graphs.union.n_vertices / max(len(graphs), 1),
            "mean edges": graphs.union.n_edges / max(len(graphs), 1),
        }
    if isinstance(parsed, dict):
        return {"graphs": len(parsed), "communities": sum(len(circles) for _, circles in parsed.values())}
    return {"vertices": len(parsed), "communities": parsed.nunique()}
