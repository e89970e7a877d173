"""How every benchmark measures."""

import json
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_FRESH_PROCESS = """
import json, sys
sys.path.append({folder!r})
from timing import watched
quality = None
{setup}
with watched() as measured:
    exec({code!r})
print(json.dumps(dict(measured, quality=quality)))
"""


@contextmanager
def watched() -> Iterator[dict[str, Any]]:
    """Fill a dict with the seconds that a block takes, the peak memory, and how much of that it added."""

    def megabytes(field: str) -> float:
        lines = Path("/proc/self/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6

    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak, which ru_maxrss cannot do.
    measured: dict[str, Any] = {}
    before, start = megabytes("VmRSS"), time.perf_counter()
    yield measured
    measured["seconds"], measured["peak_mb"] = time.perf_counter() - start, megabytes("VmHWM")
    measured["added_mb"] = measured["peak_mb"] - before


def best_time(call: Callable[[], Any], *, repeats: int = 7, budget: float = 1.0) -> float:
    """The least of up to `repeats` runs, stopping once they have taken `budget` seconds. Warm up first."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def in_fresh_process(code: str, *, setup: str = "", timeout: float | None = None) -> dict[str, Any]:
    """Seconds and memory of `code` in a new interpreter (Linux only). The code may set `quality`."""
    script = _FRESH_PROCESS.format(folder=str(Path(__file__).parent), setup=setup, code=code)
    try:
        output = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        return {"seconds": timeout, "stopped": True}
    return json.loads(output.splitlines()[-1])


def in_child(
    call: Callable[[], Any],
    *,
    timeout: float = 300,
    budget: float = 0.6,
    quality: Callable[[Any], Any] = lambda result: None,
) -> dict[str, Any]:
    """The best time of a call, its memory and `quality(result)`, from a fork that can be stopped."""

    def run() -> None:
        with watched() as measured:
            result = call()
        sender.send(measured | {"quality": quality(result)})
        del result
        # A first run pays for the pages that a fork copies, which matters only if it is short.
        sender.send(
            best_time(call, repeats=25, budget=budget) if measured["seconds"] < 1 else measured["seconds"]
        )

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    sender.close()
    try:
        if not receiver.poll(timeout):
            return {"seconds": timeout, "stopped": True}
        measured = receiver.recv()
        return measured | {"seconds": min(measured["seconds"], receiver.recv())}
    finally:
        child.kill()
        child.join()
