"""Run the benchmarks, or the topics named as arguments, into data/derived/benchmarks.csv.

Each topic replaces its own rows as it ends, so a stopped run can go on with the topics that are left.
"""

import argparse
import importlib
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

RESULTS = Path(__file__).parents[1] / "data/derived/benchmarks.csv"
TOPICS = (
    "counting",
    "maximal",
    "one_order",
    "routes",
    "many_counts",
    "scale",
    "reading",
    "communities",
    "known_groups",
    "features",
)
COLUMNS = [
    "topic",
    "job",
    "input",
    "tool",
    "threads",
    "seconds",
    "stopped",
    "peak_mb",
    "added_mb",
    "quality",
    "note",
    "machine",
]


def measure(topic: str) -> list[dict[str, Any]]:
    rows = []
    for row in importlib.import_module(topic).measure():
        took = f"{'over ' if row.get('stopped') else ''}{row['seconds']:.4g} s"
        print(f"{row['job']} | {row['input']} | {row['tool']} x{row['threads']} | {took}", flush=True)
        rows.append(
            {key: f"{value:.5g}" if isinstance(value, float) else value for key, value in row.items()}
        )
    return rows


def machine() -> str:
    import llvmlite.binding

    return f"{llvmlite.binding.get_host_cpu_name()}, {os.cpu_count()} cores"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="topic", help=f"any of {', '.join(TOPICS)}")
    topics = parser.parse_args().topics or TOPICS
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(unknown)}")
    os.environ["CLIQUEKIT_QUIET"] = "1"
    for topic in topics:
        # A process each, so that no topic inherits another's memory or threads.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            new = pd.DataFrame(pool.submit(measure, topic).result(), columns=COLUMNS, dtype=object)
        old = pd.read_csv(RESULTS, dtype=str) if RESULTS.exists() else new[:0]
        table = pd.concat([old[old["topic"] != topic], new.assign(topic=topic, machine=machine())])
        table.sort_values("topic", kind="stable").to_csv(RESULTS.with_suffix(".partial"), index=False)
        RESULTS.with_suffix(".partial").replace(RESULTS)


if __name__ == "__main__":
    main()
