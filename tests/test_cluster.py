import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import networkx as nx
import numpy as np
import pytest
from distributed import Client, LocalCluster, get_task_stream
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import cliquekit as ck
import loopback_only  # noqa: F401
from cliquekit.runtime.workers import map_tasks

GRAPH = ck.as_graph(nx.powerlaw_cluster_graph(4000, 15, 0.8, seed=0))
GRAPHS = [nx.gnp_random_graph(70, 0.3 + 0.25 * (seed % 2), seed) for seed in range(24)]
LABELS = np.arange(24) % 2
EVENTS = np.column_stack([*GRAPH.edge_numbers(), np.random.default_rng(0).permutation(GRAPH.n_edges)])


@pytest.fixture(scope="module")
def client():
    ck.vertex_clique_counts(GRAPH), ck.clustering_series(EVENTS)  # Compile once, not in each worker.
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, preload=["loopback_only"], **settings) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.parametrize(
    "call",
    [
        lambda: list(ck.clique_counts(GRAPH).values()),
        lambda: ck.vertex_clique_counts(GRAPH),
        lambda: ck.edge_clique_counts(GRAPH),
        lambda: ck.clustering_series(EVENTS),
        lambda: ck.CliqueProfile().fit_transform(GRAPHS),
        lambda: list(map_tasks(pow, [(2, k) for k in range(9)], n_jobs=1, label="")),
        lambda: cross_val_score(
            make_pipeline(ck.CliqueProfile(), LinearSVC()), GRAPHS, LABELS, cv=3, n_jobs=-1
        ),
    ],
)
def test_a_cluster_gives_the_local_results(client, call):
    with joblib.parallel_config(backend="sequential"):
        local = call()
    with joblib.parallel_config(backend="dask"), get_task_stream(client) as stream:
        remote = call()
    assert stream.data
    np.testing.assert_array_equal(remote, local)


def test_a_graph_goes_to_each_worker_once(client):
    def large_arrivals(dask_worker):
        return sum(entry["total"] > GRAPH.n_edges for entry in dask_worker.transfer_incoming_log)

    before = client.run(large_arrivals)
    with joblib.parallel_config(backend="dask"), get_task_stream(client) as stream:
        ck.clique_counts(GRAPH)
    assert len(stream.data) >= 6
    # One worker unpacks it, and the other fetches it from there.
    assert sum(client.run(large_arrivals).values()) - sum(before.values()) <= 1


def test_a_count_survives_the_loss_of_a_worker(client):
    graph = ck.as_graph(nx.gnp_random_graph(170, 0.66, seed=0))
    finished = threading.Event()

    def kill_a_busy_worker():
        while not finished.is_set():
            states = client.run(
                lambda dask_worker: (os.getpid(), [t.prefix for t in dask_worker.state.executing])
            )
            for process, running in states.values():
                if "call" in running:
                    os.kill(process, signal.SIGKILL)
                    return True
            time.sleep(0.005)
        return False

    with ThreadPoolExecutor(1) as pool, joblib.parallel_config(backend="dask"):
        killed = pool.submit(kill_a_busy_worker)
        try:
            remote = ck.vertex_clique_counts(graph)
        finally:
            finished.set()
    assert killed.result()
    assert remote.equals(ck.vertex_clique_counts(graph))
