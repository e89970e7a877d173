import datetime

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cliquekit as ck
from cliquekit.reading.events import as_events

MOMENTS = [datetime.datetime(*parts) for parts in ((2024, 2, 1, 18, 30), (2024, 1, 31), (1999, 12, 5, 12, 5))]
EVENTS = [[source, target, moment] for source, target, moment in zip("abc", "bca", MOMENTS, strict=True)]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "events.csv").write_text(text)
        return ck.read_events(tmp_path / "events.csv", **options)

    return read


def times_of(read, times, **options):
    """The times as read from a file, which must be those read from memory."""
    from_file = read("source;target;time\n" + "".join(f"a;b;{time}\n" for time in times), **options)["time"]
    assert as_events([("a", "b", time) for time in times], **options)["time"].tolist() == from_file.tolist()
    return from_file.tolist()


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%S",
        "%Y-%m-%d %H:%M",
        "%Y-%m-%d %H:%M:%S.%f",
        "%Y/%m/%d %H:%M",
        "%Y.%m.%d %H:%M",
        "%Y%m%dT%H%M%S",
        "%d/%m/%Y %H:%M",
        "%d-%m-%y %H:%M",
        "%d.%m.%Y %H:%M",
        "%m/%d/%Y %I:%M %p",
        "%m/%d/%y, %I:%M:%S %p",
        "%d %b %Y %H:%M",
        "%d-%b-%y %H:%M",
        "%B %d, %Y %H:%M",
        "%a %b %d %H:%M:%S %Y",
    ],
)
def test_the_usual_spellings_of_a_date(read, spelling):
    assert times_of(read, [moment.strftime(spelling) for moment in MOMENTS]) == MOMENTS


@pytest.mark.parametrize("spelling", ["%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M", "%B %d, %Y %I:%M%p"])
def test_every_hour_of_the_day(read, spelling):
    moments = pd.date_range("2024-05-30 12:07", periods=60, freq="h").tolist()
    assert times_of(read, [moment.strftime(spelling) for moment in moments]) == moments


def test_zones_become_utc(read):
    noon = [
        "2024-03-31T12:00:00Z",
        "2024-03-31 14:00+02:00",
        "2024-03-31 07:00:00 -0500",
        "2024-03-31 12:00:00 UTC",
        "31/03/2024 13:00 GMT+1",
        "Sun, 31 Mar 2024 17:30:00 +0530",
    ]
    assert times_of(read, noon) == [pd.Timestamp(noon[0])] * len(noon)


def test_day_or_month_first(read):
    dates = ["01/01/2024", "01/02/2024"]
    with pytest.raises(ValueError, match=r"'01/02/2024'.*dayfirst=True"):
        times_of(read, dates)
    assert times_of(read, dates, dayfirst=True)[1] == pd.Timestamp(2024, 2, 1)
    assert times_of(read, dates, dayfirst=False)[1] == pd.Timestamp(2024, 1, 2)
    with pytest.raises(ValueError, match=r"'13/02/2024'.* fit one order"):
        times_of(read, ["13/02/2024"], dayfirst=False)


@pytest.mark.parametrize(
    ("times", "numbers"),
    [
        (["10", "9", "-1"], [10, 9, -1]),
        (["1700000000000000001", "1700000000000000000"], [1700000000000000001, 1700000000000000000]),
        (["1.5", "1e3", "007"], [1.5, 1000, 7]),
        (["1289241911.72836", "1289241911.7"], [1289241911.72836, 1289241911.7]),
        (["1,5", "1.200,25"], [1.5, 1200.25]),
        (["1,082,040,961", "7"], [1082040961, 7]),
        (["1 082 040", "7"], [1082040, 7]),
    ],
)
def test_numbers(read, times, numbers):
    assert times_of(read, times) == numbers


@pytest.mark.parametrize(
    ("times", "words"),
    [
        (["1", ""], "line 3: the time is missing"),
        (["1", "NaN"], "line 3: 'NaN' is not a number"),
        (["1", "2024-01-31"], "line 3: .*not a number"),
        (["2024-01-31", "17"], "line 3: cannot read '17'"),
        (["2024-01-31", "now"], "line 3: cannot read 'now'"),
        (["1,250", "980"], "decimals or thousands"),
        (["2024-02-30"], "cannot read"),
        (["31/01/2024", "01/31/2024"], "do not all fit one order"),
        (["2024-01-31 10:00Z", "2024-01-31 11:00"], "line 3: only some times name a zone"),
        (["2024-01-31 10:00 EST"], r"zone like \+01:00"),
        (["5 March"], "cannot read"),
        (["10:30"], "without a date"),
    ],
)
def test_times_that_cannot_be_placed(read, times, words):
    with pytest.raises(ValueError, match=words):
        times_of(read, times)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{0},{1},{2}"),
        ("", "{0} {1} {2}"),
        ("", "{2} {0} {1}"),
        ("", "{0} {1} 0.5 {2:%m/%d/%Y %I:%M %p}"),
        ("time source target\n", "{2} {0} {1}"),
        ("Calls in May\n\nTimestamp (UTC)\tTo\tFrom\tWeight\n", "{2}\t{1}\t{0}\t3"),
        ("Time,Date,Sender,Receiver\n", "{2:%H:%M},{2:%d.%m.%Y},{0},{1}"),
        ("id,user_id,friend_id,created_at\n", "9,{0},{1},{2}"),
        ("wer,wen,wann\n", "{0},{1},{2}"),
    ],
)
def test_layouts(read, header, row):
    events = read(header + "".join(row.format(*event) + "\n" for event in EVENTS))
    assert events.columns.tolist() == ["source", "target", "time"]
    assert events.to_numpy().tolist() == EVENTS


def test_which_column_is_the_time(read):
    assert read("1,2,4,1289241911.5\n2,2,-1,1289241910\n")["time"].tolist() == [1289241911.5, 1289241910]
    for unclear in ("1 2 4 7\n2 3 5 8\n", "source,target,weight\n1,2,3\n", "1 2\n2 3\n"):
        with pytest.raises(ValueError, match=r"columns=\(source, target, time\)"):
            read(unclear)
    assert read("1 2 4 7\n2 3 5 8\n", columns=(1, 0, 3)).to_numpy().tolist() == [[2, 1, 7], [3, 2, 8]]
    assert read("source,target,time\n").shape == (0, 3)


def test_workbooks_and_parquet(tmp_path):
    table = pd.DataFrame(EVENTS, columns=["From", "To", "Date"]).assign(Note="x")
    table.to_excel(tmp_path / "events.xlsx")
    table.to_parquet(tmp_path / "events.parquet")
    for name in ("events.xlsx", "events.parquet"):
        assert ck.read_events(tmp_path / name).to_numpy().tolist() == EVENTS


def test_events_in_memory():
    table = pd.DataFrame(EVENTS, columns=["source", "target", "time"], index=[7, 7, 3])
    before = table.copy()
    for events in (
        table,
        table[["time", "target", "source"]].assign(weight=1),
        table.set_index("time"),
        table.astype(str),
        table.astype("category"),
        table.to_dict("list"),
        table.to_dict("records"),
        table.to_numpy(),
        table.apply(tuple, axis=1),
        table.to_records(index=False),
        table.set_index("time").rename_axis(None),
        table.itertuples(index=False),
        nx.from_pandas_edgelist(table, edge_attr=True, create_using=nx.MultiDiGraph),
        EVENTS,
    ):
        assert as_events(events).to_numpy().tolist() == EVENTS
    assert table.equals(before)
    assert as_events(np.array([[1, 2, 0.5]])).to_numpy().tolist() == [[1, 2, 0.5]]
    assert as_events([((0, 1), 2**60 + 1, 1), ("a", 0.5, 2)])["target"].tolist() == [2**60 + 1, 0.5]
    assert as_events([]).shape == (0, 3)


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ("events.csv", "read_events"),
        ([(1, 2)], "source, target, time"),
        ([(1, 2, 3), (1, None, 4)], "row 1: a vertex is missing"),
        ([(1, 2, 3), (1, 2, float("nan"))], "row 1: the time is missing"),
        (pd.DataFrame({"source": 1, "target": 2, "hour": 9}, pd.DatetimeIndex(MOMENTS)), "holds the time"),
        ([(1, 2, float("inf"))], "not a number"),
        (pd.DataFrame({"source": [1], "target": [2], "weight": [3]}), "holds the time"),
    ],
)
def test_refusals_in_memory(events, words):
    with pytest.raises((TypeError, ValueError), match=words):
        as_events(events)
