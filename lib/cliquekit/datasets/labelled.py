"""Graphs that come with known groups or classes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cliquekit.core.collection import Collection, as_collection
from cliquekit.core.convert import as_graph
from cliquekit.core.graph import Graph
from cliquekit.datasets import parsers
from cliquekit.datasets.fetching import load
from cliquekit.reading.files import PathLike
from cliquekit.reading.graphs import read_graph


def karate() -> tuple[Graph, pd.Series]:
    """Zachary's (1977) karate club, numbered from 0, and the club that each member joined after the split.

    Returns
    -------
    graph : Graph
    club : Series

    Examples
    --------
    >>> graph, club = karate()
    >>> graph, club[0], club[33]
    (<Graph: 34 vertices, 78 edges>, 'Mr. Hi', 'Officer')
    """
    import networkx as nx

    club = nx.karate_club_graph()
    graph = as_graph(list(club.edges))
    return graph, pd.Series(dict(club.nodes(data="club")), graph.index, name="club")


def football() -> tuple[Graph, pd.Series]:
    """The college football games of 2000 (Girvan and Newman 2002) and each team's conference (Evans 2010).

    The eight teams of no conference are marked "Independent", and are not a community.

    Returns
    -------
    graph : Graph
    conference : Series

    Examples
    --------
    >>> graph, conference = football()
    >>> graph.n_vertices, graph.n_edges, conference["Iowa"]
    (115, 613, 'Big Ten')
    """
    folder = Path(__file__).with_name("football")
    graph = replace(read_graph(folder / "games.csv"), notes=())
    return graph, pd.read_csv(folder / "teams.csv", index_col="team")["conference"].reindex(graph.index)


def email_departments() -> tuple[Graph, pd.Series]:
    """Who wrote to whom in a research institute, and each person's department (Yin et al. 2017).

    Returns
    -------
    graph : Graph
    department : Series
    """
    graph = load("email-Eu-core")
    return graph, load("email-Eu-core-department-labels").reindex(graph.index)


def facebook_circles() -> dict[int, tuple[Graph, list[set[int]]]]:
    """For ten users, the graph of their friends and the circles that they named (McAuley and Leskovec 2012).

    A graph holds neither its user nor friends who have no edge, though a circle may list such friends.

    Returns
    -------
    dict
        From each user to a `Graph` and a list of sets.
    """
    return load("facebook-circles")


def voting_graphs(votes: PathLike | None = None) -> tuple[Collection, np.ndarray]:
    """A graph per season of Survivor and Big Brother, and its show (Bonato and Zhang's last dataset).

    Big Brother's votes are not public: `votes` is a table with the columns show, season, voter and target, by
    default big_brother_votes.csv in CLIQUEKIT_DATA. If it holds only one show, Survivor is added to it.
    `load("Survivor")` gives that show alone.

    Parameters
    ----------
    votes : str or Path, optional

    Returns
    -------
    graphs : Collection
    shows : ndarray
    """
    graphs, shows = parsers.votes(Path(votes)) if votes else load("Big Brother")
    if len(set(shows)) > 1:
        return graphs, shows
    if "survivor" in np.char.lower(shows):
        raise ValueError("The votes are all Survivor's, so there is only one class. Add Big Brother's.")
    more_graphs, more_shows = load("Survivor")
    return as_collection([*graphs, *more_graphs]), np.concatenate([shows, more_shows])
