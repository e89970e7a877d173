import gzip
import hashlib
import http.server
import json
import threading
from dataclasses import replace

import pandas as pd
import pytest

from cliquekit import datasets, read_graph
from cliquekit.datasets import DATASETS, Unavailable, fetching

RING = gzip.compress("".join(f"{v} {(v + 1) % 500}\n" for v in range(500)).encode())


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """An empty local folder and an empty cache."""
    (tmp_path / "local").mkdir()
    monkeypatch.setenv("CLIQUEKIT_DATA", str(tmp_path / "local"))
    monkeypatch.setattr(fetching.platformdirs, "user_cache_dir", lambda _: tmp_path)
    return tmp_path / "local", tmp_path / "data"


@pytest.fixture
def serve(folders, monkeypatch):
    """Makes "ring" the only dataset, served from this machine with the given replies in turn."""
    replies = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = replies.pop(0) if len(replies) > 1 else replies[0]
            self.send_response(status)
            if length:
                self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    def serve(*planned, sha256=None):
        replies[:] = planned
        url = f"http://127.0.0.1:{server.server_port}/ring.txt.gz"
        sizes = {"vertices": 500, "edges": 500}
        ring = replace(
            DATASETS["wiki-Vote"], name="ring", files=("ring.txt.gz",), url=url, sha256=sha256, sizes=sizes
        )
        monkeypatch.setattr(fetching, "DATASETS", {"ring": ring})
        monkeypatch.setenv("CLIQUEKIT_OFFLINE", "0")
        return url

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield serve
        server.shutdown()


@pytest.mark.parametrize("length", [len(RING), None])
def test_a_download_is_checked_and_cached(serve, folders, length):
    serve((200, RING, length), (404, b"", None), sha256=hashlib.sha256(RING).hexdigest())
    assert datasets.path("ring").read_bytes() == RING
    assert datasets.load("ring").n_edges == 500
    assert [file.name for folder in folders for file in folder.iterdir()] == ["ring.txt.gz"]


@pytest.mark.parametrize("sha256", [None, hashlib.sha256(RING).hexdigest()])
@pytest.mark.parametrize(
    "reply",
    [
        (404, b"", None),
        (200, b"<html>Please log in</html>", None),
        (200, RING[:500], len(RING)),
        (200, RING[:500], None),
        (200, gzip.compress(b"1 2\n"), None),
    ],
    ids=["missing", "web page", "cut off", "half a file", "another graph"],
)
def test_a_failed_download_says_what_to_do_and_leaves_nothing(serve, folders, reply, sha256):
    url = serve(reply, sha256=sha256)
    with pytest.raises(Unavailable, match=f"failed: .*{url}.*ring.txt.gz.*CLIQUEKIT_DATA"):
        datasets.load("ring")
    assert not list(folders[1].iterdir())


@pytest.mark.parametrize(("reply", "reason"), [((404, b"", None), "404"), ((200, RING[:9], None), "SHA-256")])
def test_a_failure_gives_its_reason_and_a_run_fetches_once(serve, tmp_path, monkeypatch, reply, reason):
    serve(reply, (200, RING, None), sha256=hashlib.sha256(RING).hexdigest())
    monkeypatch.setenv("CLIQUEKIT_FAILED_DOWNLOADS", str(tmp_path))
    for _ in range(2):  # A second request would have succeeded.
        with pytest.raises(Unavailable, match=reason):
            datasets.load("ring")


def test_offline_forbids_the_download(serve, monkeypatch):
    url = serve((200, RING, None))
    monkeypatch.setenv("CLIQUEKIT_OFFLINE", "1")
    with pytest.raises(Unavailable, match=f"CLIQUEKIT_OFFLINE.*{url}"):
        datasets.load("ring")


def test_a_local_copy_comes_first_and_is_checked(serve, folders):
    serve((404, b"", None), sha256="0" * 64)
    file = folders[0] / "deep" / "down" / "ring.txt.gz"
    file.parent.mkdir(parents=True)
    file.write_bytes(RING)
    assert (datasets.path("ring"), datasets.load("ring").n_edges) == (file, 500)
    file.write_bytes(gzip.compress(b"1 2\n"))
    with pytest.raises(ValueError, match="expected 500 for vertices, found 2"):
        datasets.load("ring")


def test_an_unknown_name_lists_the_known():
    with pytest.raises(ValueError, match="'COLLAB'"):
        datasets.load("collab")


def test_the_reddit_layout(folders, monkeypatch):
    name = "soc-redditHyperlinks-body"
    (folders[0] / f"{name}.tsv").write_text(
        "SOURCE_SUBREDDIT\tTARGET_SUBREDDIT\tPOST_ID\tTIMESTAMP\tLINK_SENTIMENT\tPROPERTIES\n"
        + "".join(
            f"{source}\t{target}\t1u4nrps\t2013-12-31 16:39:5{second}\t1\t{'345.0,' * 85}0.1\n"
            for second, (source, target) in enumerate([("nan", "null"), ("2007", "nan"), ("null", "nan")])
        )
    )
    monkeypatch.setitem(DATASETS, name, replace(DATASETS[name], sizes={"vertices": 3, "events": 3}))
    events = datasets.load(name)
    assert events.iloc[1].tolist() == ["2007", "nan", pd.Timestamp("2013-12-31 16:39:51")]
    assert read_graph(datasets.path(name)).n_edges == 2


def test_voting_graphs(folders, monkeypatch):
    with pytest.raises(Unavailable, match=r"no public download.*big_brother_votes\.csv"):
        datasets.voting_graphs()
    history = [
        {"version": version, "season": season, "castaway_id": "p", "vote_id": target}
        for version, season, target in [("US", 1, "q"), ("US", 1, None), ("US", 38, "r"), ("AU", 1, "s")]
    ]
    (folders[0] / "vote_history.json").write_text(json.dumps(history))
    monkeypatch.setitem(DATASETS, "Survivor", replace(DATASETS["Survivor"], sizes={"classes": [1]}))
    votes = "Season;Voter;Target;Show\n10;A;B;Big Brother\n2;A;B;big brother\n"
    votes += "2;B;A;Big Brother\n2;B;C;Big Brother\n"
    (folders[0] / "big_brother_votes.csv").write_text(votes)
    graphs, shows = datasets.voting_graphs()
    assert shows.tolist() == ["Big Brother", "Big Brother", "Survivor"]
    assert [graph.labels.tolist() for graph in graphs] == [["A", "B", "C"], ["A", "B"], ["p", "q"]]
    (folders[0] / "both.csv").write_text(votes + "1;X;Y;Survivor\n")
    assert datasets.voting_graphs(folders[0] / "both.csv")[0][2].labels.tolist() == ["X", "Y"]


def test_karate_and_football_need_no_files(folders):
    graph, club = datasets.karate()
    assert (graph.n_edges, club.value_counts().tolist()) == (78, [17, 17])
    graph, conference = datasets.football()
    assert conference.index.tolist() == graph.labels.tolist()
    assert (conference.nunique(), (conference == "Independent").sum(), conference.isna().sum()) == (12, 8, 0)


ABSENT = {"github_stargazers", "soc-redditHyperlinks-body", "Big Brother"}


@pytest.mark.parametrize("name", sorted(DATASETS.keys() - ABSENT))
def test_real_datasets_have_the_reference_sizes(real, reference, monkeypatch, name):
    monkeypatch.setenv("CLIQUEKIT_DATA", str(real(DATASETS[name].files[0]).parent))
    loaded, dataset = datasets.load(name), DATASETS[name]
    assert fetching._sizes(dataset.kind, loaded).keys() >= dataset.sizes.keys() != set()
    counts = reference("clique_counts")
    counts |= reference("collection_totals")
    if known := counts.get(name) or counts.get(datasets.path(name).name):
        graph = loaded if dataset.kind == "graph" else loaded[0].union
        assert (graph.n_vertices, graph.n_edges) == (known["1"], known["2"])
    if dataset.kind == "events":
        columns = [0, 1, 3] if "bitcoin" in name else [0, 1, 2]
        plain = pd.read_csv(datasets.path(name), sep="," if "csv" in dataset.url else " ", header=None)
        assert abs(loaded.to_numpy() - plain[columns].to_numpy()).max() < 1e-6
