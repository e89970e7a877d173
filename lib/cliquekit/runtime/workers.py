"""Threads, progress and interrupts for long calls.

`share_work` is for kernels. Each worker makes one call, with its own scratch space, and takes items from a
common counter until none is left, so uneven items balance themselves. `map_tasks` is for Python functions.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from numbers import Integral
from typing import Any, TypeVar

import joblib
import numpy as np
from numba import types

from cliquekit.runtime.checks import whole_number
from cliquekit.runtime.cluster import active_client, run_on
from cliquekit.runtime.jit import ARRAY, is_quiet, operation

Result = TypeVar("Result")

NEXT, STOP = 0, 16  # Places in a control array, a cache line apart: one is written often, one read often.
SECONDS_BEFORE_PROGRESS = 2
HANDS_PER_THREAD = 3
FEWEST_HANDS = 64  # Workers may still be joining a cluster, and each needs tasks to take.
ITEMS_WORTH_A_THREAD = 32


@operation(types.int64, ARRAY, types.int64)
def claim(builder: Any, control: Any, count: Any) -> Any:
    """In a kernel: take the next `count` items, and return the position of the first."""
    return builder.atomic_rmw("add", control, count, "monotonic")


@operation(types.boolean, ARRAY)
def interrupted(builder: Any, control: Any) -> Any:
    """In a kernel: whether to give up. The load is atomic, or LLVM would move it out of the loop."""
    flag = builder.load_atomic(builder.gep(control, [control.type.pointee(STOP)]), "monotonic", 8)
    return builder.icmp_signed("!=", flag, flag.type(0))


def new_control() -> np.ndarray:
    return np.zeros(STOP + 1, np.int64)


def worker_count(n_jobs: int | None) -> int:
    """None and -1 mean all cores, and -2 all but one, as in joblib."""
    if isinstance(n_jobs, Integral) and n_jobs < 0:
        return max(1, _cores + 1 + n_jobs)
    return _cores if n_jobs is None else whole_number("n_jobs", n_jobs, at_least=1)


_cores, _thread = joblib.cpu_count(), threading.local()


def progress_bar(total: int, label: str, items: Any = None) -> Any:
    from tqdm import tqdm

    quiet = is_quiet() or hasattr(_thread, "caller")  # A task's caller has a bar of its own.
    return tqdm(items, label, total, delay=SECONDS_BEFORE_PROGRESS, leave=False, disable=quiet)


def share_work(
    task: Callable[..., Result],
    items: np.ndarray,
    *shared: Any,
    n_jobs: int | None,
    label: str,
    brief: bool = False,
    portable: bool = False,
) -> Iterable[Result]:
    """Call `task(items, control, *shared)` once per worker, and return each worker's result.

    The task takes positions in `items` with `claim(control, count)` until they run past the end, and returns
    early once `interrupted(control)`. Which worker gets which item is left to chance, so results must be
    merged in a way that does not depend on it. A `brief` job, one sure to end within milliseconds, is done
    in the calling thread, with at most one more. A `portable` task writes to none of its arguments, so it
    can go to a dask cluster.
    """
    workers = max(1, min(worker_count(n_jobs), len(items)))
    control = new_control()
    if portable and (client := active_client()):
        # No counter is shared between machines, so deal the items out in turn, several hands per thread.
        hands = max(FEWEST_HANDS, HANDS_PER_THREAD * sum(client.nthreads().values()))
        hands = max(1, min(len(items), hands))
        dealt = [(items[hand::hands].copy(), new_control()) for hand in range(hands)]
        return progress_bar(hands, label, items=run_on(client, task, dealt, shared))
    if brief and (workers == 1 or len(items) < ITEMS_WORTH_A_THREAD):
        return [task(items, control, *shared)]
    pool, calls = ThreadPoolExecutor(workers, "cliquekit"), []
    try:
        # Unless the job is brief, the caller only waits: Python sees no interrupt inside a kernel.
        calls += [pool.submit(task, items, control, *shared) for _ in range(1 if brief else workers)]
        own = [task(items, control, *shared)] if brief else []
        if _still_running(calls):
            with progress_bar(len(items), label) as bar:
                while _still_running(calls):
                    raise_if_abandoned()
                    bar.update(min(control[NEXT], len(items)) - bar.n)
    finally:
        control[STOP] = 1
        # A worker that is still compiling cannot see the flag, so it is left to finish that on its own.
        pool.shutdown(wait=not wait(calls, 0.5).not_done)
    return own + [call.result() for call in calls]


def _still_running(calls: list[Any]) -> bool:
    """Wait a moment. A failure is raised here, before the stop that it causes can make others fail too."""
    done, running = wait(calls, 0.2, FIRST_EXCEPTION)
    for call in done:
        call.result()
    return bool(running)


def run_each(task: Callable[..., Result], count: int, n_jobs: int | None, label: str) -> list[Result]:
    """`task(number, control)` for each number below `count`, in threads. The task should heed `control`."""
    results: dict[int, Result] = {}
    waiting = iter(range(count))  # The workers share it.

    def work(_: np.ndarray, control: np.ndarray) -> None:
        _thread.caller = control
        while not control[STOP] and (number := next(waiting, count)) < count:
            control[NEXT] = number
            results[number] = task(number, control)

    share_work(work, np.arange(count), n_jobs=n_jobs, label=label)
    return [results[number] for number in range(count)]


def raise_if_abandoned() -> None:
    """Only the main thread sees an interrupt. In a task of `run_each`, pass it on."""
    if hasattr(_thread, "caller") and _thread.caller[STOP]:
        raise KeyboardInterrupt


def interruptibly(n_edges: int, call: Callable[..., Result], *arguments: Any) -> Result:
    """Run a kernel that passes over the edges once. If they are many, an interrupt leaves it behind."""
    if n_edges < 2_000_000:
        return call(*arguments)
    return run_each(lambda *_: call(*arguments), 1, 1, "Going through the edges")[0]


def map_tasks(
    task: Callable[..., Result], arguments: Sequence[Any], n_jobs: Any, label: str, threads: bool = False
) -> Iterable[Result]:
    """`task(*each)` in order: on the chosen cluster, or else in `threads` or on joblib's backend."""
    if client := active_client():
        results = run_on(client, task, arguments)
    elif threads:
        return run_each(lambda number, _: task(*arguments[number]), len(arguments), n_jobs, label)
    else:
        run = joblib.Parallel(n_jobs=worker_count(n_jobs), return_as="generator")
        results = run(joblib.delayed(task)(*each) for each in arguments)
    return iter(progress_bar(len(arguments), label, items=results))
