"""Seeded random input for the parsing code, and its limits. CLIQUEKIT_FUZZ multiplies the rounds."""

import _thread
import csv
import gzip
import io
import os
import random
import subprocess
import sys
import threading
from contextlib import suppress

import numpy as np
import pytest

import cliquekit as ck
from cliquekit.reading import files
from cliquekit.reading.fields import NOT_WHOLE, split_blocks
from cliquekit.runtime.checks import TooLargeError

ROUNDS = 300 * int(os.environ.get("CLIQUEKIT_FUZZ", "1"))


def test_the_splitter_agrees_with_the_csv_module_wherever_the_text_is_cut():
    rng = random.Random(0)
    atoms = ["0", "7", "12", "-", "999999999", "a", "é", '"', ",", ";", " ", "\t", "\n", "\r\n", "x#"]
    for _ in range(ROUNDS):
        rows = [["".join(rng.choices(atoms, k=rng.randrange(4))).strip() for _ in range(3)] for _ in range(5)]
        separator, text = rng.choice(",;\t"), io.StringIO()
        quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
        data, step = text.getvalue().encode(), rng.randrange(1, 40)
        pieces = [files.Piece(data[at : at + step], 1.0) for at in range(0, len(data), step)]
        blocks = list(split_blocks(pieces, separator, range(3)))
        reader, expected, line = csv.reader(io.StringIO(text.getvalue()), delimiter=separator), [], 1
        for row in reader:
            expected += [(line, row)] if any(row) else []
            line = reader.line_num + 1
        assert [
            (block.line(row), block.cells(row)) for block in blocks for row in range(len(block))
        ] == expected
        cells = [cell for _, row in expected for cell in row]
        assert [cell for block in blocks for cell in block.strings(slice(3)).to_pylist()] == cells
        for cell, number in zip(
            cells, np.concatenate([block.room.numbers.ravel() for block in blocks]), strict=True
        ):
            plain = cell.removeprefix("-").isdigit() and str(int(cell)) == cell and abs(int(cell)) < 10**18
            assert number == (int(cell) if plain else NOT_WHOLE)


def random_table(rng):
    """A random graph in a random style, and its edges."""
    words = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu"]
    name = rng.choice(
        [
            int,
            lambda v: v + 1,
            lambda v: 1000 + 37 * v,
            "n{}".format,
            words.__getitem__,
            lambda v: f"{words[v]}, Jr",
        ]
    )
    order = rng.randint(3, 12)
    pairs = [
        tuple(map(name, rng.sample(range(order), 2))) for _ in range(rng.choice([1, 2, 3, 4, 5, 8, 20, 90]))
    ]
    if rng.random() < 0.5:
        pairs.sort()
    extras = rng.sample(
        [
            ("weight", lambda: rng.randint(1, 9)),
            ("score", rng.random),
            ("type", lambda: "Undirected"),
            ("date", lambda: "2024-01-31"),
        ],
        rng.choice([0, 0, 1, 2]),
    )
    rows = [[*pair, *(make() for _, make in extras)] for pair in pairs]
    ends = rng.choice(
        [None, None, ("Source", "Target"), ("from", "to"), ("node1", "node2"), ("user", "friend")]
    )
    if ends:
        rows.insert(0, [*ends, *(title for title, _ in extras)])
        if rng.random() < 0.3:
            rows = [row[::-1] for row in rows]
        if rng.random() < 0.3:
            rows[:0] = [["Survey of the second floor"], []]
    text = io.StringIO(rng.choice(["", "\ufeff", "# made up\n"]))
    text.seek(0, io.SEEK_END)
    csv.writer(
        text, delimiter=rng.choice(",;\t "), quoting=rng.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL])
    ).writerows(rows)
    return text.getvalue(), set(map(frozenset, pairs))


def test_a_random_table_is_read_rightly_or_seldom_refused(tmp_path):
    rng, file, refused = random.Random(1), tmp_path / "edges.csv", 0
    for _ in range(ROUNDS):
        text, edges = random_table(rng)
        file.write_bytes(text.encode())
        try:
            graph = ck.read_graph(file)
        except ValueError as error:
            assert "header=" in str(error) or "columns=" in str(error), text
            refused += 1
        else:
            assert set(map(frozenset, graph.to_networkx().edges)) == edges, text
    assert refused < ROUNDS / 25


SEEDS = [
    b'source,target,time\r\na,"b, c",2024-01-31 10:00Z\r\nb,a,31/01/2024 11:00+01:00\r\n',
    b"# u v t\n1 2 3.5\n2 3 1,5\n3 1 7 {}\n",
    b",a,b,c\na,0,1,1\nb,1,0,\nc,1,0.5,0\n",
    b"0 1 1\n1 0 1\n1 1 0\n",
    b'*Vertices 3\n1 "a"\n2 b\n3 c\n*Edges\n1 2\n*Arcslist\n1 2 3\n*Matrix\n0 1 0\n0 0 0\n0 0 1\n',
    b"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 1\n",
    b'graph [\nnode [ id 1 label "a" ] node [ id 2 ] edge [ source 1 target 2 ] ]',
]


def test_damage_gives_a_graph_or_a_value_error(tmp_path):
    rng, file = random.Random(2), tmp_path / "damaged"
    atoms = [
        *(bytes([letter]) for letter in b'"\n\r\t ,;|#%{*-.:/e0129a\0\xff'),
        b"",
        b"",
        "\u0663\xa0\xb2".encode(),
    ]
    for _ in range(ROUNDS):
        data = bytearray(rng.choice(SEEDS))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 3, 30])] = rng.choice(atoms)
        file.write_bytes(data)
        for read in (ck.read_graph, ck.read_events):
            try:
                read(file)
            except ValueError as error:
                assert str(error).startswith("damaged") and "numpy" not in str(error), bytes(data)


CAPPED = """
import resource, sys, cliquekit as ck, scipy.io
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
for path in sys.argv[1:]:
    try:
        print(ck.read_graph(path))
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_huge_claims_are_refused_under_a_cap_on_memory(tmp_path):
    banner, lines = b"%%MatrixMarket matrix coordinate pattern general\n", gzip.compress(b"1 2\n" * 10**6)
    cases = {
        "vertices.net": (b"*Vertices 1000000000000\n*Edges\n1 2\n", "limit is 4 GB"),
        "vertices.mtx": (banner + b"1000000000000 1000000000000 1\n1 2\n", "limit is 4 GB"),
        "entries.mtx": (banner + b"9 9 1000000000000\n1 2\n", "claims"),
        "lines.gz": (lines * 1000, "limit is 4 GB"),
        "line.gz": (gzip.compress(b"1" * 10**6) * 3000, "not a table"),
        "quote.gz": (gzip.compress(b'1 2\n2 "3\n') + lines * 3000, "never closed"),
        "tree.gml.gz": (gzip.compress(b"graph [\n") + lines * 1000, "limit is 4 GB"),
        "ids.txt": (b"1 1000000000000000\n1000000000000000 -1000000000000000\n", "3 vertices"),
    }
    for name, (data, _) in cases.items():
        (tmp_path / name).write_bytes(data)
    environment = {key: value for key, value in os.environ.items() if key != "CLIQUEKIT_MEMORY_GB"}
    said = subprocess.check_output(
        [sys.executable, "-c", CAPPED, *cases], cwd=tmp_path, env=environment, text=True, timeout=300
    )
    for line, (_, words) in zip(said.splitlines(), cases.values(), strict=True):
        assert words in line


def test_the_limit_follows_the_setting(tmp_path, monkeypatch):
    (tmp_path / "edges.txt").write_text("1 2\n" * 50_000)
    monkeypatch.setenv("CLIQUEKIT_MEMORY_GB", "0.001")
    with pytest.raises(TooLargeError, match="CLIQUEKIT_MEMORY_GB"):
        ck.read_graph(tmp_path / "edges.txt")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_an_interrupt_stops_an_endless_read_and_the_next_works(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)

    def feed(pieces):
        with suppress(BrokenPipeError), pipe.open("wb") as stream:
            for piece in range(pieces):
                stream.write(b"1 2\n2 3\n" * 20_000)
                if piece == 20:
                    _thread.interrupt_main()
            fed_all.set()

    fed_all = threading.Event()
    (feeder := threading.Thread(target=feed, args=[1000])).start()
    with pytest.raises(KeyboardInterrupt):
        ck.read_graph(pipe)
    feeder.join(60)
    assert not fed_all.is_set() and not feeder.is_alive()
    threading.Thread(target=feed, args=[3]).start()
    assert ck.read_graph(pipe).dropped_repeats == 3 * 40_000 - 2
