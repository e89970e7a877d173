"""Readers for the datasets that come in a layout of their own."""

import json
import string
import tarfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from cliquekit.core.collection import Collection, as_collection
from cliquekit.core.columns import find_columns
from cliquekit.core.convert import as_graph
from cliquekit.core.frames import numbered_ends
from cliquekit.core.graph import Graph
from cliquekit.reading.files import File, files_within, opened
from cliquekit.reading.graphs import read_graph
from cliquekit.reading.spelling import number_spelled
from cliquekit.reading.tables import Options, read_table, text_of

SURVIVOR_SEASONS = 37  # the US seasons that Bonato and Zhang used


def survivor(path: Path) -> tuple[Collection, np.ndarray]:
    """A graph per US season, which joins two players if either voted against the other."""
    history = json.loads(_member(path, "vote_history.json").read_bytes())
    seasons = defaultdict(list)
    for vote in history:
        pair = vote.get("castaway_id"), vote.get("vote_id")
        if vote["version"] == "US" and vote["season"] <= SURVIVOR_SEASONS and all(pair):
            seasons[vote["season"]].append(pair)
    return as_collection(seasons[season] for season in sorted(seasons)), np.full(len(seasons), "Survivor")


def votes(path: Path) -> tuple[Collection, np.ndarray]:
    """A graph per show and season, and its show, from a table of show, season, voter and target."""
    options, columns = Options(columns=("show", "season", "voter", "target")), []
    with opened(path) as file:
        table = read_table(text_of(file, options), options)[0]
        places = find_columns(options.columns, table, (4,), "")
        for pair in (places[:2], places[2:]):
            labels, *ends = numbered_ends(table, pair, number_spelled)
            columns += [labels[end].tolist() for end in ends]
    seasons = defaultdict(list)
    for show, season, voter, target in zip(*columns, strict=True):
        seasons[string.capwords(str(show)), str(season)].append((voter, target))
    if not seasons:
        raise ValueError(f"{file.name} holds no votes.")
    order = sorted(seasons, key=lambda key: (key[0], len(key[1]), key[1]))
    return as_collection(seasons[key] for key in order), np.array([show for show, _ in order])


def facebook_pages(path: Path) -> Graph:
    return read_graph(_member(path, "musae_facebook_edges.csv"))


def departments(path: Path) -> pd.Series:
    return pd.read_csv(path, sep=" ", names=["vertex", "department"], index_col="vertex")["department"]


def circles(path: Path) -> dict[int, tuple[Graph, list[set[int]]]]:
    with tarfile.open(path) as archive:
        rows = {
            Path(member.name).name: [line.split() for line in stream]
            for member in archive
            if member.name.endswith((".edges", ".circles")) and (stream := archive.extractfile(member))
        }
    egos = {}
    for ego in sorted({int(Path(name).stem) for name in rows}):
        graph = as_graph(np.array(rows[f"{ego}.edges"]).astype(np.int64))
        egos[ego] = graph, [set(map(int, members)) for _, *members in rows[f"{ego}.circles"]]
    return egos


def _member(path: Path, name: str) -> File:
    """The file of this name in a zip archive, or `path` itself if it is no archive."""
    members = files_within(path) if path.suffix == ".zip" else {Path(name): path}
    return {inner.name: file for inner, file in members.items()}[name]
