"""`make tables` in a copy of the project, with its downloads served from this machine. Run with -m slow."""

import http.server
import io
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from collections import Counter

import nbformat
import networkx as nx
import pandas as pd
import pytest

from cliquekit.compendium.parameters import ROOT, with_settings


def stand_in():
    """Forty generated graphs in the layout of GitHub Stargazers. They are no dataset, and serve only here."""
    union = nx.disjoint_union_all(nx.gnm_random_graph(10, 20 + 10 * (i % 2), i) for i in range(40))
    files = {
        "A": [f"{u + 1}, {v + 1}" for u, v in union.to_directed().edges],
        "graph_indicator": [v // 10 + 1 for v in union],
        "graph_labels": [0, 1] * 20,
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, lines in files.items():
            archive.writestr(f"github_stargazers/github_stargazers_{name}.txt", "\n".join(map(str, lines)))
    return packed.getvalue()


def point_at(project, port):
    """Send every download to the local server, and cut the experiments down to two splits."""
    catalogue = project / "lib/cliquekit/datasets/catalogue.toml"
    text = re.sub(r"https?://[^/]+", f"http://127.0.0.1:{port}", catalogue.read_text())
    entry = [
        '["github_stargazers"]',
        'kind = "collection"',
        'files = ["github_stargazers.zip"]',
        'citation = ""',
    ]
    own = "\n".join(
        [*entry, f'url = "http://127.0.0.1:{port}/stars"', "sizes = { classes = [20, 20] }", "", ""]
    )
    catalogue.write_text(re.sub(r'(?s)\["github_stargazers"\].*?\n\n', own, text))
    rules = project / "notebooks/parameters.toml"
    text = rules.read_text().replace("splits = { published = 100", "splits = { published = 2")
    rules.write_text(
        text.replace(
            'machines = { published = ["SVM-l1", "SVM-RBF", "MLP"]', 'machines = { published = ["SVM-RBF"]'
        ).replace(
            'datasets = { published = ["COLLAB", "IMDB-BINARY", "IMDB-MULTI"]',
            'datasets = { published = ["IMDB-BINARY"]',
        )
    )
    for name, settings in {"02": {}, "03": {"machines": "SVM-RBF", "datasets": "IMDB-BINARY"}}.items():
        notebook = nbformat.read(path := next(project.glob(f"notebooks/{name}_*")), 4)
        cell = next(cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
        cell.source = with_settings(cell.source, settings | {"splits": "2"})
        nbformat.write(notebook, path)


@pytest.mark.slow
def test_tables_fill_in_from_a_download_and_fetch_nothing_twice(tmp_path):
    project, asked, body = tmp_path / "clone", Counter(), stand_in()
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "build"))

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked[self.path] += 1
            self.send_response(200 if self.path == "/stars" else 404)
            self.end_headers()
            self.wfile.write(body)

    settings = {
        "CLIQUEKIT_OFFLINE": "0",
        "CLIQUEKIT_DATA": "",
        "XDG_CACHE_HOME": str(tmp_path),
        "no_proxy": "127.0.0.1",
    }
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        point_at(project, server.server_port)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = ["make", f"PYTHON={sys.executable}", "tables"]
        done = subprocess.run(command, cwd=project, env=os.environ | settings, capture_output=True, text=True)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    assert "404" in done.stdout
    assert set(asked.values()) == {1}
    table1, table2 = (
        pd.read_csv(project / f"figures/bonato_zhang_table{n}.csv", index_col=0) for n in (1, 2)
    )
    assert table1.loc["github_stargazers", "graphs per class"] == "20/20"
    assert table2.loc["cc", "github_stargazers"][0].isdigit()
