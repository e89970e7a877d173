import random
from itertools import combinations
from math import comb

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cliquekit as ck
from cliquekit.counting import series


@pytest.fixture(autouse=True, params=["one pass", "recounts"])
def method(request, monkeypatch):
    """Give the single pass all the time that it needs, or none."""
    monkeypatch.setattr(series, "FEWEST_FOR_ONE_PASS", 1 if request.param == "one pass" else 10**9)
    monkeypatch.setattr(series, "seconds_without_compiling", lambda *call: 1000)


def snapshots(events, steps, by):
    """Each step's graph, straight from the definition."""
    events = sorted(events, key=lambda event: event[2])
    first, last = events[0][2], events[-1][2]
    distinct = list(dict.fromkeys(frozenset(event[:2]) for event in events if event[0] != event[1]))
    for step in range(1, steps + 1):
        if by == "edges":
            pairs = distinct[: step * len(distinct) // steps]
        elif by == "events":
            pairs = [event[:2] for event in events[: step * len(events) // steps]]
        else:
            pairs = [(u, v) for u, v, time in events if (time - first) * steps <= step * (last - first)]
        yield nx.Graph([tuple(pair) for pair in pairs if len(set(pair)) == 2])


def check_against_recounts(events, steps, k_max, by="edges"):
    mu = ck.clustering_series(events, steps, k_max, by=by, n_jobs=3)
    counts = ck.clique_count_series(events, steps, k_max, by=by, n_jobs=1)
    sizes = ck.series_steps(events, steps, by=by)["edges"]
    assert mu.index.tolist() == list(range(1, steps + 1))
    for step, graph in enumerate(snapshots(events, steps, by), start=1):
        assert mu.loc[step].to_dict() == ck.clustering(graph, k_max).to_dict()
        assert counts.loc[step].to_dict() == ck.clique_counts(graph, k_max)
        assert sizes[step] == graph.number_of_edges()


@pytest.mark.parametrize("by", ["edges", "events", "time"])
@pytest.mark.parametrize("seed", range(5))
def test_random_logs_match_a_recount_of_every_snapshot(seed, by):
    rng = random.Random(seed)
    n = rng.choice([8, 20, 45])
    events = [(rng.randrange(n), rng.randrange(n), rng.randrange(60)) for _ in range(n * n)]
    check_against_recounts(events, rng.choice([1, 7, 20]), [2, 3, 5, 12, 25][seed], by)


def test_hubs_that_meet_late_match_a_recount():
    rng = random.Random(0)
    events = [(hub, leaf, rng.random()) for hub in "abc" for leaf in range(400)]
    events += [(u, v, 3 * rng.random()) for u, v in nx.gnm_random_graph(400, 4000, seed=0).edges]
    check_against_recounts([*events, ("a", "b", 1.5), ("a", "c", 0.5), ("b", "c", 2.5)], 6, 8)


def test_counts_beyond_a_word_are_exact():
    events = [(u, v, v) for u, v in combinations(range(75), 2)]
    counts = ck.clique_count_series(events, 74, None, by="time")
    assert counts.loc[74].tolist() == [comb(75, k) for k in range(1, 76)]
    assert (counts[3].dtype, counts[37].dtype) == (np.int64, object)
    assert ck.clustering_series(events, 3, None).loc[3].tolist() == [1] * 74


@pytest.mark.parametrize("by", ["edges", "events", "time"])
def test_dates_give_what_numbers_give(by):
    days = np.random.default_rng(0).integers(0, 300, 200)
    ends = np.random.default_rng(1).integers(0, 15, (2, 200))
    numbered = pd.DataFrame({"source": ends[0], "target": ends[1], "time": days})
    dates = pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(days, "D")
    for times in dates, dates.strftime("%d %b %Y"), days.astype(float):
        dated = numbered.assign(time=times)
        assert ck.clustering_series(dated, 4, 5, by=by).equals(ck.clustering_series(numbered, 4, 5, by=by))


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "steps is 120, but there are only 2 edges"), ({"steps": 0}, "steps"), ({"by": "day"}, "by must")],
)
def test_a_bad_argument_names_itself(options, message):
    with pytest.raises(ValueError, match=message):
        ck.clustering_series([(0, 1, 5), (1, 2, 6), (1, 0, 7)], **options)


def test_a_log_of_loops_is_refused():
    with pytest.raises(ValueError, match="no edge"):
        ck.clustering_series([(0, 0, 5)], 1, by="time")


def test_real_logs_match_the_reference(real, reference):
    for name, expected in reference("clustering_series").items():
        events = ck.read_events(real(name))
        mu = ck.clustering_series(events)
        assert ck.series_steps(events).loc[120, "edges"] == expected["edges"]
        for step in 60, 120:
            assert {k: mu.loc[step, int(k)] for k in expected[str(step)]} == expected[str(step)]


def test_a_pass_that_runs_out_of_time_changes_nothing(monkeypatch):
    monkeypatch.setattr(series, "seconds_without_compiling", lambda *call: 0)
    pairs = np.random.default_rng(0).permutation(list(combinations(range(40), 2))).tolist()
    check_against_recounts([(u, v, 0) for u, v in pairs], 15, 10)


def test_hubs_with_very_many_common_neighbours():
    events = [(hub, leaf, leaf) for hub in (-1, -2) for leaf in range(9000)] + [(-1, -2, 9000)]
    assert ck.clique_count_series(events, 20, 4).loc[20].tolist() == [9002, 18001, 9000, 0]


@pytest.mark.parametrize("window", [None, 1, 2, 50])
@pytest.mark.parametrize(("steps", "period"), [("MS", "M"), ("W", "W"), ("YS", "Y")])
def test_calendar_steps_and_windows_match_recounts(steps, period, window):
    rng = np.random.default_rng(0)
    hours = np.concatenate([rng.integers(0, 2000, 300), rng.integers(4000, 5000, 200)])  # with a silent gap
    ends, times = rng.integers(0, 14, (2, 500)), pd.Timestamp("2023-11-20") + pd.to_timedelta(hours, "h")
    events = pd.DataFrame({"source": ends[0], "target": ends[1], "time": times})
    mu, counts = (f(events, steps, 6, window=window) for f in (ck.clustering_series, ck.clique_count_series))
    held, periods = ck.series_steps(events, steps, window=window), times.to_period(period)
    assert mu.index.to_period(period).equals(pd.period_range(periods.min(), periods.max()))
    for date, last in zip(mu.index, mu.index.to_period(period), strict=True):
        own = events[(periods <= last) & (periods > last - (window or 99))]
        graph = nx.Graph([(u, v) for u, v, _ in own.to_numpy() if u != v])
        assert mu.loc[date].to_dict() == ck.clustering(graph, 6).to_dict()
        assert counts.loc[date].to_dict() == ck.clique_counts(graph, 6)
        assert held.loc[date, ["events", "edges"]].tolist() == [len(own), graph.number_of_edges()]
    for ticks in 1, 1000:
        unix = events.assign(time=ticks * (times - pd.Timestamp(0)).total_seconds().astype(int))
        assert ck.clustering_series(unix, steps, 6, window=window).to_dict() == mu.to_dict()


def test_a_window_holds_the_repeats_of_old_edges():
    events = [(0, 1, 1), (1, 2, 2), (0, 2, 3), (0, 1, 4), (1, 2, 5), (2, 3, 6)]
    assert ck.clique_count_series(events, 6, 3, by="events", window=3)[3].tolist() == [0, 0, 1, 1, 1, 0]


@pytest.mark.parametrize(
    ("times", "steps", "message"),
    [
        ([0, 86400], "D", "need dates"),
        ([2024013109, 2024020110], "D", "need dates"),
        (["2020-01-01", "2024-01-01"], "monthly", "or a frequency such as"),
        (["2020-01-01", "2024-01-01"], "s", "longer period"),
    ],
)
def test_a_calendar_that_cannot_be_made_says_why(times, steps, message):
    with pytest.raises(ValueError, match=message):
        ck.clustering_series([(0, 1, times[0]), (1, 2, times[1])], steps)


def test_no_sum_over_steps_wraps():
    counts = ck.clique_count_series(
        [(u, v, 0) for u, v in combinations(range(65), 2)] + [(70, 71, 2), (72, 73, 9)], 9, None, by="time"
    )
    assert counts[32].sum() == 9 * comb(65, 32)
    assert counts.sum(axis=1)[1] == 2**65 - 1


def test_monthly_clustering_of_college_messages_falls(real):
    monthly = ck.clustering_series(ck.read_events(real("CollegeMsg.txt.gz")), "MS", 3, window=1)[3]
    assert (monthly.max().round(3), monthly.iloc[-1].round(3)) == (0.059, 0.007)


def test_months_are_those_of_the_times_own_zone():
    times = pd.to_datetime(["2024-01-31 23:00", "2024-02-01 01:00"]).tz_localize("America/New_York")
    events = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "time": times})
    assert ck.clique_count_series(events, "MS", 2, window=1)[2].tolist() == [1, 1]
