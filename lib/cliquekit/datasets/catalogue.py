"""The one table of datasets: where each comes from, whom to cite, and what it must hold."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cliquekit.datasets import parsers
from cliquekit.reading.collections import read_collection
from cliquekit.reading.events import read_events
from cliquekit.reading.graphs import read_graph

SNAP = "https://snap.stanford.edu/data/"
TUDATASET = "https://www.chrsmrrs.com/graphkerneldatasets/"


@dataclass(frozen=True)
class Dataset:
    """A row of the table.

    `kind` is "graph", "events", "collection" or "communities". `sizes` are checked after every parse; the
    edges are those of the simple graph, and a collection's `classes` count its graphs, largest first.
    """

    name: str
    kind: str
    files: tuple[str, ...]  # the names that a copy may have; the first is the download's
    url: str | None
    sha256: str | None  # of the download, where one is known
    sizes: dict[str, Any]
    citation: str
    parse: Callable[[Path], Any]


def _collection(
    name: str,
    classes: tuple[int, ...],
    vertices: float,
    edges: float,
    authors: str,
    sha256: str | None = None,
) -> Dataset:
    sizes = {"classes": classes, "mean vertices": vertices, "mean edges": edges}
    citation = f"{authors}; Morris et al. 2020"
    return Dataset(
        name,
        "collection",
        (f"{name}.zip",),
        f"{TUDATASET}{name}.zip",
        sha256,
        sizes,
        citation,
        read_collection,
    )


def _events(
    file: str,
    vertices: int,
    events: int,
    citation: str,
    sha256: str | None = None,
    columns: tuple[Any, ...] = (0, 1, 2),
) -> Dataset:
    sizes = {"vertices": vertices, "events": events}
    return Dataset(
        file.split(".")[0],
        "events",
        (file,),
        SNAP + file,
        sha256,
        sizes,
        citation,
        lambda path: read_events(path, columns=columns),
    )


def _graph(
    name: str,
    vertices: int,
    edges: int,
    citation: str,
    *files: str,
    sha256: str | None = None,
    parse: Callable[[Path], Any] = read_graph,
) -> Dataset:
    files = files or (f"{name}.txt.gz",)
    return Dataset(
        name, "graph", files, SNAP + files[0], sha256, {"vertices": vertices, "edges": edges}, citation, parse
    )


_KERNELS = "Yanardag and Vishwanathan 2015"
_KARATE_CLUB = "Rozemberczki, Kiss and Sarkar 2020"
_MOTIFS = "Paranjape, Benson and Leskovec 2017"
_EVOLUTION = "Leskovec, Kleinberg and Faloutsos 2007"
_STRUCTURE = "Leskovec, Lang, Dasgupta and Mahoney 2009"
_CIRCLES = "McAuley and Leskovec 2012"
_LOCAL = "Yin, Benson, Leskovec and Gleich 2017"
_CONFLICT = "Kumar, Hamilton, Leskovec and Jurafsky 2018"
_REDDIT = "soc-redditHyperlinks-body"
_REDDIT_SHA256 = "9bbf57511dc0da7369c2e896d865b68f170136def4f223f4c9e9e10818f4bfb5"

# fmt: off
DATASETS = {dataset.name: dataset for dataset in (
    _collection("COLLAB", (2600, 1625, 775), 74.49, 2457.22, _KERNELS,
                "cb5b772bc4f3a4690d0601378a3fc993b092aeafd63e2b0f2330137dda1cdcc6"),
    _collection("IMDB-BINARY", (500, 500), 19.77, 96.53, _KERNELS,
                "b291ec8b26d85c70faa2ba0a2433e1f407ed2ef5d0fc072d36b9a95e49a1bb27"),
    _collection("IMDB-MULTI", (500, 500, 500), 13.00, 65.94, _KERNELS,
                "a4a302149ebf4c76fa1f0fb108baff89fcbf9d35de306b18f27a8419b9a1a690"),
    _collection("github_stargazers", (6808, 5917), 113.79, 234.64, _KARATE_CLUB,
                "9a2828ff7aca2ed9ff745edb3076e31b97b747f1e8f60ef193a3a5e8163f4680"),
    _collection("deezer_ego_nets", (5470, 4159), 23.49, 65.25, _KARATE_CLUB),
    _collection("REDDIT-BINARY", (1000, 1000), 429.63, 497.75, _KERNELS,
                "982dc64ddade42a6365ba9c93f5080d0b9d315df0df492b57fd9fbb7e40dbe16"),
    _collection("MUTAG", (125, 63), 17.93, 19.79, "Debnath et al. 1991",
                "c419bdc853c367d2d83da4973c45100954ae15e10f5ae2cddde6ca431f8207f6"),
    Dataset("Survivor", "collection", ("vote_history.json", "survivoR_vote_history.zip"),
            "https://raw.githubusercontent.com/doehm/survivoR/master/dev/json/vote_history.json", None,
            {"classes": (37,), "mean edges": 75.16}, "Daniel Oehm, survivoR (MIT licence)", parsers.survivor),
    Dataset("Big Brother", "collection", ("big_brother_votes.csv",), None, None,
            {}, "supplied by the user", parsers.votes),

    _events("CollegeMsg.txt.gz", 1899, 59835, "Panzarasa, Opsahl and Carley 2009",
            "50ae2d98ed3bad9ddb18dbd495a89e5e10cfb8f7e86932827db29fc41b41f9fa"),
    _events("email-Eu-core-temporal.txt.gz", 986, 332334, _MOTIFS,
            "f6cc93249978e59d1aba111b55ea10ec553917419a3be1210012b5db3580efa6"),
    _events("sx-mathoverflow.txt.gz", 24818, 506550, _MOTIFS),
    _events("sx-askubuntu-a2q.txt.gz", 137517, 280102, _MOTIFS),
    _events("soc-sign-bitcoinotc.csv.gz", 5881, 35592, "Kumar, Spezzano, Subrahmanian and Faloutsos 2016",
            "6424ac981dad3a019f697fc1b9fcd85c19d8d9f039797758e9ffb6fea100c373", columns=(0, 1, 3)),
    _events(f"{_REDDIT}.tsv", 35776, 286561, _CONFLICT, _REDDIT_SHA256,
            columns=("SOURCE_SUBREDDIT", "TARGET_SUBREDDIT", "TIMESTAMP")),

    _graph("ca-AstroPh", 18772, 198050, _EVOLUTION),
    _graph("ca-CondMat", 23133, 93439, _EVOLUTION),
    _graph("ca-HepPh", 12008, 118489, _EVOLUTION),
    _graph("ca-HepTh", 9877, 25973, _EVOLUTION),
    _graph("ego-Twitter", 81306, 1342296, _CIRCLES,
           "twitter_combined.txt.gz", "ego-Twitter.relabelled.txt.gz"),
    _graph("email-Enron", 36692, 183831, f"Klimt and Yang 2004; {_STRUCTURE}"),
    _graph("facebook_combined", 4039, 88234, _CIRCLES),
    _graph("musae_facebook", 22470, 170823, "Rozemberczki, Allen and Sarkar 2019",
           "facebook_large.zip", "musae_facebook_edges.csv.gz", parse=parsers.facebook_pages),
    _graph("soc-Epinions1", 75879, 405740, "Richardson, Agrawal and Domingos 2003"),
    _graph("soc-Slashdot0902", 82168, 504230, _STRUCTURE),
    _graph(f"{_REDDIT}.pairs", 35776, 124330, _CONFLICT,
           f"{_REDDIT}.tsv", f"{_REDDIT}.pairs.csv.gz", sha256=_REDDIT_SHA256),
    _graph("web-NotreDame", 325729, 1090108, "Albert, Jeong and Barabási 1999"),
    _graph("wiki-Vote", 7115, 100762, "Leskovec, Huttenlocher and Kleinberg 2010"),
    _graph("email-Eu-core", 1005, 16064, _LOCAL),

    Dataset("email-Eu-core-department-labels", "communities", ("email-Eu-core-department-labels.txt.gz",),
            f"{SNAP}email-Eu-core-department-labels.txt.gz", None,
            {"vertices": 1005, "communities": 42}, _LOCAL, parsers.departments),
    Dataset("facebook-circles", "communities", ("facebook.tar.gz",), f"{SNAP}facebook.tar.gz", None,
            {"graphs": 10, "communities": 193}, _CIRCLES, parsers.circles),
)}
# fmt: on
