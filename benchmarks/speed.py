"""The benchmark's results, set against the project's targets."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from cliquekit.compendium.outputs import ROOT
from cliquekit.datasets import DATASETS

OURS = "cliquekit"
Verdict = tuple[str, str, str, bool]  # what, the target, the measured figure, and whether it meets the target


def results() -> pd.DataFrame:
    """What `make bench` wrote."""
    table = pd.read_csv(ROOT / "data/derived/benchmarks.csv", dtype={"quality": str})
    return table.assign(stopped=table["stopped"].notna())


def ratios(table: pd.DataFrame) -> pd.DataFrame:
    """Our seconds beside the fastest peer's. Where that peer was `stopped`, the ratio is a lower bound."""
    keys = ["job", "input", "threads"]
    ours = table.loc[table["tool"] == OURS, [*keys, "seconds"]]
    peers = table[~table["tool"].str.startswith(OURS)].sort_values("seconds").drop_duplicates(keys)
    # mu_k takes pivoterpy's per-vertex counts, and then some arithmetic that is not charged to it.
    peers = pd.concat([peers, peers[peers["job"] == "per-vertex counts"].assign(job="mu_k")])
    both = ours.merge(peers[[*keys, "tool", "seconds", "stopped"]], on=keys, suffixes=("", "_peer"))
    return both.assign(ratio=both["seconds_peer"] / both["seconds"], real=both["input"].isin(DATASETS))


def targets(table: pd.DataFrame) -> pd.DataFrame:
    verdicts = [*_ratio_targets(ratios(table)), *_other_targets(table)]
    frame = pd.DataFrame(verdicts, columns=["job", "target", "measured", "met"])
    return frame.assign(met=frame["met"].map({True: "yes", False: "no"})).set_index("job")


def _ratio_targets(both: pd.DataFrame) -> Iterator[Verdict]:
    def least(what: str, rows: pd.DataFrame, target: float) -> Verdict:
        # A peer that was stopped early shows only that the true ratio is higher, so it decides nothing.
        known = rows[~rows["stopped"] | (rows["ratio"] >= target)]
        worst = known.loc[known["ratio"].idxmin()]
        figure = f"{'over ' * int(worst['stopped'])}{worst['ratio']:.1f}x {worst['tool']} ({worst['input']})"
        if len(known) < len(rows):
            figure += f"; no peer ends on {', '.join(rows.drop(known.index)['input'].unique())}"
        return what, f"{target:g}x", figure, worst["ratio"] >= target

    for job, each, mean in (
        ("global counts", 8, 15),
        ("per-vertex counts", 10, 25),
        ("mu_k", 10, 25),
        ("per-edge counts", 5, None),
    ):
        for threads, rows in both[(both["job"] == job) & both["real"]].groupby("threads"):
            what = f"{job}, {threads} thread{'s' * (threads != 1)}"
            yield least(f"{what}, worst graph", rows, each)
            if mean:
                ratio = math.exp(np.log(rows.loc[~rows["stopped"], "ratio"]).mean())
                yield f"{what}, geometric mean", f"{mean}x", f"{ratio:.1f}x pivoterpy", ratio >= mean
        yield least(f"{job}, worst generated graph", both[(both["job"] == job) & ~both["real"]], each)

    overflow = both["input"] == "sx-mathoverflow"
    for job, rows, target in (
        *((f"k_max = {k}", both, 1) for k in (3, 4, 5)),
        ("networkx to counts", both, 5),
        ("file to counts", both, 5),
        ("clique profiles", both, 30),
        ("time series", both[overflow], 100),
        ("time series", both[~overflow], 20),
        ("read an edge list", both, 10),
        ("communities, D(3)", both, 50),
        ("percolation, order 5", both, 20),
    ):
        rows = rows[rows["job"] == job]
        yield least(f"{job}, worst of {len(rows)}" if len(rows) > 1 else job, rows, target)


def _other_targets(table: pd.DataFrame) -> Iterator[Verdict]:
    by_key = table.set_index(["job", "input", "tool", "threads"]).sort_index()

    def get(job: str, source: str, column: str = "seconds", tool: str = OURS, threads: int = 1) -> float:
        return float(by_key.loc[(job, source, tool, threads), column])

    def at_most(what: str, value: float, limit: float, unit: str) -> Verdict:
        return what, f"at most {limit:.3g} {unit}", f"{value:.3g} {unit}", value <= limit

    facebook = get("global counts", "facebook_combined")
    epinions = get("global counts", "soc-Epinions1", tool="pivoterpy")
    yield at_most("facebook_combined, global, against pivoterpy on soc-Epinions1", facebook, epinions, "s")
    per_vertex = get("per-vertex counts", "facebook_combined")
    yield at_most("facebook_combined, per-vertex over global", per_vertex / facebook, 10, "times")
    for job, source, seconds, gigabytes in (
        ("new process, cached", "karate", 1.5, None),
        ("new process, compiling", "karate", 30, None),
        ("read a collection", "COLLAB", 10, 1.5),
        ("clique signature", "COLLAB", 20, None),
        ("communities, D(3)", "email-Enron", 10, 1),
        ("communities, D(3)", "facebook_combined", 10, 1),
        ("percolation, order 4", "email-Enron", 5, None),
    ):
        yield at_most(f"{job}: {source}", get(job, source), seconds, "s")
        if gigabytes:
            yield at_most(f"{job}: {source}, memory", get(job, source, "peak_mb") / 1000, gigabytes, "GB")
    igraph = get("communities, D(3)", "ca-HepTh", "quality", "igraph")
    for source, floor in ("ca-HepTh", igraph - 0.002), ("email-Enron", 0.568), ("facebook_combined", 0.717):
        quality = get("communities, D(3)", source, "quality")
        yield f"communities, D(3): {source}, Q", f"at least {floor:.4f}", f"{quality:.4f}", quality >= floor
    peak = get("array to counts", "geometric, 20,000,000 edges", "peak_mb", threads=2) / 20
    yield at_most("20 million edges, peak of the whole process", peak, 60, "bytes an edge")

    gains = thread_gains(table)
    for what, gain in ("median", gains.median()), (f"worst ({', '.join(gains.idxmin())})", gains.min()):
        yield f"two threads on {len(gains)} jobs over a second, {what}", "1.7x", f"{gain:.2f}x", gain >= 1.7


def thread_gains(table: pd.DataFrame) -> pd.Series:
    """How much faster two threads are than one, on the jobs that take one more than a second."""
    seconds = table[table["tool"] == OURS].pivot(index=["job", "input"], columns="threads", values="seconds")
    return (seconds[1] / seconds[2])[seconds[1] > 1].dropna()
