"""Tasks on the dask cluster that `joblib.parallel_config(backend="dask")` names.

joblib's own dask backend scatters arguments, and fails when a worker that held them dies. Here they are the
result of a task, which the scheduler sends to each worker once and can make again.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import joblib


def active_client() -> Any:
    """The chosen cluster's client, or None. It is None within a task, since waiting there could deadlock."""
    client = getattr(joblib.parallel.get_active_backend()[0], "client", None)
    if client is not None:
        from distributed import get_worker

        with suppress(ValueError):
            get_worker()
            return None
    return client


def run_on(
    client: Any, task: Callable[..., Any], arguments: Sequence[tuple[Any, ...]], shared: tuple[Any, ...] = ()
) -> Iterator[Any]:
    """Yield `task(*each, *shared)` in order. Leaving early cancels the tasks that have not begun."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # `partial` hides the values from dask, which would search lists and tuples for tasks.
        common = client.submit(partial(tuple, shared), pure=False)
        futures = [client.submit(partial(_call, task, each), common, pure=False) for each in arguments][::-1]
    try:
        while futures:
            yield futures.pop().result()
    finally:
        client.cancel(futures)


def _call(task: Callable[..., Any], own: tuple[Any, ...], shared: tuple[Any, ...]) -> Any:
    return task(*own, *shared)
