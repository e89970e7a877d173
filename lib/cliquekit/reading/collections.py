"""Many graphs with a class each."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from cliquekit.core.collection import Collection, as_collection
from cliquekit.core.graph import Graph
from cliquekit.reading.files import File, PathLike, blamed_on, existing, files_within
from cliquekit.reading.graphs import graph_in
from cliquekit.reading.sources import Options
from cliquekit.reading.spelling import as_integers
from cliquekit.reading.tudataset import CLASSES, INDICATOR, read_tudataset
from cliquekit.runtime.workers import progress_bar


def read_collection(path: PathLike, **options: Any) -> tuple[Collection, np.ndarray]:
    """The graphs of a folder or zip archive, and the class of each.

    It holds either a TUDataset (Morris et al. 2020), or a subfolder of graph files for each class. Those
    files are taken in the order of their paths and read as by `read_graph`, whose options apply. Time and
    memory are linear in the size of the files.

    >>> folder = getfixture("tmp_path")
    >>> for kind, edges in (("open", "1 2\\n2 3\\n"), ("closed", "1 2\\n2 3\\n3 1\\n")):
    ...     (folder / kind).mkdir()
    ...     _ = (folder / kind / "first.txt").write_text(edges)
    >>> graphs, labels = read_collection(folder)
    >>> graphs[0].n_edges, labels.tolist()
    (3, ['closed', 'open'])
    """
    chosen, folder = Options(**options), existing(path)
    with blamed_on(folder.name):
        if folder.is_file() and not folder.name.lower().endswith(".zip"):
            raise ValueError("a collection is a folder or a zip archive. For one graph, use read_graph.")
        files = files_within(folder)
        if any(name.name.endswith((INDICATOR, CLASSES)) for name in files):
            return read_tudataset(files, chosen.encoding)
        classes = _classes(list(files))
        return as_collection(_graphs(files, chosen)), np.array(as_integers(classes))


def _classes(names: list[PurePosixPath]) -> list[str]:
    """Each file's first folder, below any that wrap them all."""
    depth = 0
    while (
        all(len(name.parts) > depth + 1 for name in names) and len({name.parts[depth] for name in names}) == 1
    ):
        depth += 1
    loose = [name for name in names if len(name.parts) == depth + 1]
    if loose or not names:
        found = repr(str(loose[0])) if loose else "no files"
        raise ValueError(
            f"expected a TUDataset, or a subfolder of graph files for each of several classes; found {found}."
        )
    return [name.parts[depth] for name in names]


def _graphs(files: dict[PurePosixPath, File], options: Options) -> Iterator[Graph]:
    with progress_bar(len(files), "Reading") as bar:
        for name, file in files.items():
            with blamed_on(str(name)):
                graph = graph_in(file, options)
            yield graph
            bar.update()
