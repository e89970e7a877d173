"""Timed events as a growing graph: the order in which its edges appear, and where the steps fall."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cliquekit.core.graph import Graph
from cliquekit.core.labels import number_labels
from cliquekit.reading.events import as_events
from cliquekit.runtime.arrays import find_arc
from cliquekit.runtime.checks import one_of, whole_number
from cliquekit.runtime.jit import kernel

if TYPE_CHECKING:
    import pandas as pd

MAX_STEPS = 1_000_000


class Timeline(NamedTuple):
    graph: Graph  # as it ends up
    births: np.ndarray  # for each place in `graph.indices`, how many edges came before that one
    ends: np.ndarray  # (m, 2) the vertices of each edge, oldest first
    sizes: np.ndarray  # the number of edges at each step
    event_counts: np.ndarray  # the number of events at each step
    times: "pd.Series"  # of the events, ascending


def series_steps(events: Any, steps: int = 120, *, by: str = "edges") -> "pd.DataFrame":
    """What each step of `clustering_series` holds: the time of its last event, its events and its edges.

    >>> series_steps([("a", "b", 10), ("b", "a", 20), ("b", "c", 30)], steps=2).to_dict("list")
    {'time': [10, 30], 'events': [1, 3], 'edges': [1, 2]}
    """
    import pandas as pd

    timeline = make_timeline(events, steps, by)
    times = timeline.times.array[timeline.event_counts - 1]
    columns = {"time": times, "events": timeline.event_counts, "edges": timeline.sizes}
    return pd.DataFrame(columns, pd.RangeIndex(1, steps + 1, name="step"))


def make_timeline(events: Any, steps: int, by: str) -> Timeline:
    one_of("by", by, ("edges", "events", "time"))
    if whole_number("steps", steps, at_least=1) > MAX_STEPS:
        raise ValueError(f"steps is {steps:,}, above the limit of {MAX_STEPS:,}.")
    events = as_events(events)
    labels, sources, targets = number_labels(events["source"], events["target"])
    graph = Graph.from_numbers(labels, sources, targets)
    if graph.n_edges == 0:
        raise ValueError("events holds no edge between two different vertices, so there is no series.")
    available = {"edges": graph.n_edges, "events": len(events)}.get(by, steps)
    if steps > available:
        raise ValueError(f"steps is {steps:,}, but there are only {available:,} {by}. Use fewer steps.")

    in_time = np.argsort(events["time"].array, kind="stable")
    times = events["time"].iloc[in_time]
    births, first_events = np.full(len(graph.indices), -1), np.empty(graph.n_edges, np.int64)
    sources, targets = sources[in_time], targets[in_time]
    _date_edges(graph.indptr, graph.indices, sources, targets, births, first_events)

    event_counts = np.arange(1, steps + 1) * available // steps
    if by == "edges":
        event_counts = first_events[event_counts - 1] + 1
    elif by == "time":
        event_counts = _events_by_time(times, steps)
    ends = np.column_stack([sources[first_events], targets[first_events]])
    return Timeline(graph, births, ends, np.searchsorted(first_events, event_counts), event_counts, times)


def _events_by_time(times: "pd.Series", steps: int) -> np.ndarray:
    """How many events have happened by the end of each of equal spans of time."""
    if times.dtype.kind == "f":
        return np.searchsorted(times, np.linspace(times.iloc[0], times.iloc[-1], steps + 1)[1:], "right")
    ticks = times.astype(np.int64).to_numpy()  # Floats are too coarse for nanoseconds.
    first, span = int(ticks[0]), int(ticks[-1]) - int(ticks[0])
    return np.searchsorted(ticks, [first + step * span // steps for step in range(1, steps + 1)], "right")


@kernel
def _date_edges(
    indptr: np.ndarray,
    indices: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    births: np.ndarray,
    first_events: np.ndarray,
) -> None:
    edges = 0
    for event in range(len(sources)):
        u, v = sources[event], targets[event]
        if u != v:
            arc = find_arc(indptr, indices, u, v)
            if births[arc] < 0:
                births[arc] = births[find_arc(indptr, indices, v, u)] = edges
                first_events[edges] = event
                edges += 1
