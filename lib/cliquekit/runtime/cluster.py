"""Tasks on the dask cluster that `joblib.parallel_config(backend="dask")` names.

joblib's own dask backend scatters arguments, and fails when a worker that held them dies. Here they are the
result of a task, which the scheduler sends to each worker once and can make again.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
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
        common = client.submit(_Parcel(shared).unpack, pure=False)
        futures = [client.submit(_Parcel(each).call, task, common, pure=False) for each in arguments][::-1]
    try:
        while futures:
            yield futures.pop().result()
    finally:
        client.cancel(futures)


class _Parcel:
    """Hides values from dask, which would search lists and tuples for tasks, and rebuild them."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values = values

    def unpack(self) -> tuple[Any, ...]:
        return self.values

    def call(self, task: Callable[..., Any], shared: tuple[Any, ...]) -> Any:
        return task(*self.values, *shared)
