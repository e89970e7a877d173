"""Edge lists and matrices as people save them: the clean file's graph, or a message that names the cause."""

import bz2
import gzip
import lzma
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cliquekit as ck


def edges(graph):
    ends = (graph.labels[end].tolist() for end in graph.edge_numbers())
    return set(map(frozenset, zip(*ends, strict=True)))


def paw(a, b, c, d):
    return set(map(frozenset, [(a, b), (b, c), (c, a), (c, d)]))


@pytest.fixture
def read(tmp_path):
    def read(text, name="edges.csv", **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return ck.read_graph(tmp_path / name, **options)

    return read


NUMBERS = "1,2\n2,3\n3,1\n3,4\n"
NAMES = "Ana,Bo\nBo,Cy\nCy,Ana\nCy,Di\n"


def each_row(text, form):
    return "".join(form.format(*line.split(","), at=at) + "\n" for at, line in enumerate(text.splitlines()))


@pytest.mark.parametrize(("rows", "labels"), [(NUMBERS, (1, 2, 3, 4)), (NAMES, ("Ana", "Bo", "Cy", "Di"))])
@pytest.mark.parametrize(
    ("top", "form"),
    [
        ("", "{},{}"),
        ("", "{}\t{}\r"),
        ("", "  {}   \t {} "),
        ("", "{} ; {};;\n;;"),
        ("", "{}|{}"),
        ("", '"{}", "{}"\n'),
        ("", "{} {} 0,5"),
        ("", "{};{};0,5"),
        ("", "{},{},1{at}.5,red"),
        ("", "{} {} {{'weight': 1{at}, 'kind': 'a b'}}"),
        ("", "{} {} # row {at}"),
        ("", "2024-01-0{at} 10:00 {} {}"),
        ("\ufeff", "{},{}"),
        ('# a 5" remark, of sorts\n%%\n% more\n', "{} {}\n# between"),
        ("# weight target source\n", "{at}7 {1} {0}"),
        ("#,source,target\n", "{at},{},{}"),
        ("\ufeffSOURCE ,Target\n", "{},{}"),
        ("Id,Source,Target,Type,Label,Weight\n", "{at},{},{},Undirected,,1.0"),
        ("weight;to;from\n", "1,5;{1};{0}"),
        ("gene1\tgene2\n", "{}\t{}"),
        ("protein_a protein_b score\n", "{} {} 9{at}"),
        ("person,friend,remarks\n", '{},{},"two\nlines, ""quoted"""'),
        (",0,1\n", "{at},{},{}"),
        ('"","V1","V2"\n', '"{at}","{}","{}"'),
        ('"from" "to"\n', '"{at}" "{}" "{}"'),
        ("My friends\n\nsource,target\n", "{},{}"),
        ("Who met whom in May\nsource target\n", "{} {}"),
        ("Exported,today\nBy,the office\n,\nSource,Target\n", "{},{}"),
        ("Exported,today\nBy,the office\n,\nFrom,To\n", "{},{}"),
        ("sep=;\nnode1;node2\n", "{};{}"),
        (",,\n,Friends,\n,source,target\n", ",{},{}"),
        ("source,target\n", "{},{}\nsource,target"),
    ],
)
def test_ways_to_save_an_edge_list(read, rows, labels, top, form):
    assert edges(read(top + each_row(rows, form))) == paw(*labels)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (NUMBERS.replace("\n", "\r"), (1, 2, 3, 4)),
        (NUMBERS.strip(), (1, 2, 3, 4)),
        ("left,right\n" + NUMBERS, (1, 2, 3, 4)),
        ("A small graph to try\n1 2\n2\t3\n3 1\n3\t4\n", (1, 2, 3, 4)),
        ("1 2\t0.5\n2 3\t1\n3 1\t2\n3 4\t1\n", (1, 2, 3, 4)),
        ("1,2.0\n2,3.0\n3,1.0\n3,4.0\n", (1, 2, 3, 4)),
        ('1,"2,000"\n2000,3\n3,1\n3,1e+05\n', (1, 2000, 3, 100_000)),
        (each_row(NUMBERS, "{}.000000000000000000e+00 {}.000000000000000000e+00"), (1, 2, 3, 4)),
        (each_row(NUMBERS, "{}000000000000000 {}000000000000000"), [v * 10**15 for v in (1, 2, 3, 4)]),
        (f"-1 0\n0 {2**64}\n{2**64} -1\n{2**64} 4\n", (-1, 0, 2**64, 4)),
        ("NA,null\nnull,007\n007,NA\n007,7\n", ("NA", "null", "007", "7")),
        ("007 7\n7 07\n07 007\n07 +7\n", ("007", "7", "07", "+7")),
        ("A B C,D E\nD E,F G H\nF G H,A B C\nF G H,I J\n", ("A B C", "D E", "F G H", "I J")),
        ("% from 2001 to 2005\n1 2 1 5\n2 3 1 6\n3 1 1 7\n3 4 1 8\n1 2 1 9\n", (1, 2, 3, 4)),
        ("C# F#\nF# C\nC C#\nC 50%\n", ("C#", "F#", "C", "50%")),
        (
            '"Li, W",A B\nA B,"x ""y"""\n"x ""y""","Li, W"\n"x ""y""",5" disk\n',
            ("Li, W", "A B", 'x "y"', '5" disk'),
        ),
        ("Li, W\tA B\nA B\tx\nx\tLi, W\nx\ty\n", ("Li, W", "A B", "x", "y")),
        ("Jos\xe9,b\nb\xa0,c\nc,Jose\u0301\nc,d\n", ("Jos\xe9", "b", "c", "d")),
    ],
)
def test_labels_and_odd_rows(read, text, labels):
    assert edges(read(text)) == paw(*labels)


@pytest.mark.parametrize(
    ("text", "words", "options"),
    [
        ("Kunde,Partner\n" + NAMES, "line 1: .*edge or a header.*header=True", {"header": True}),
        ("#old,edge\n" + NAMES, "line 1: .*comments=True", {"comments": True}),
        (each_row(NAMES, "{} likes {}"), "columns=", {"columns": (0, 2)}),
        ("p,q,r\n" + each_row(NAMES, "7{at},{},{}"), "columns=", {"columns": ("Q", "r")}),
        (NAMES + "Bo,Ana,Cy\n", "line 5: expected 2 cells.*columns=", {"columns": (0, 1)}),
        (NAMES.replace(",", ":"), "found one.*separator=", {"separator": ":"}),
        (NAMES + "\nExported today,by me\n", "line 6: .*footer=True", {"footer": True}),
        ("Ana Bo\nBo Cy 0.5\nCy Ana\nCy Di\n", "line 2: expected 2 cells.*columns=", {"columns": (0, 1)}),
        (NAMES.encode("utf-16"), "encoding=", {"encoding": "utf-16"}),
        (NAMES.encode("utf-16-le"), "encoding=", {"encoding": "utf-16-le"}),
        (("# café\n" + NAMES).encode("cp1252"), 'encoding="cp1252"', {"encoding": "cp1252"}),
    ],
)
def test_doubt_names_the_option_that_settles_it(read, text, words, options):
    with pytest.raises(ValueError, match=words):
        read(text)
    assert edges(read(text, **options)) == paw("Ana", "Bo", "Cy", "Di")


RING = "".join(f"{v},{(v + 1) % 100}\n" for v in range(100))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NAMES + "\n# remark\nAna,\n", r"edges.csv, line 7: expected two vertices, but one is ''"),
        ("Ana\n" + NAMES, "line 1: expected two vertices"),
        (RING + "7\n", "line 101: expected two vertices"),
        (RING + "7,8,9\n", "line 101: expected 2 cells"),
        (RING + "7,NA\n", "line 101: .*missing value"),
        (RING + "#N/A,7\n", "line 101: .*#N/A.*Fill in"),
        (RING + "7,#REF!\n", "line 101: .*#REF!.*Fill in"),
        (RING + "7,1.23457E+15\n", "line 101: .*rounded"),
        (RING + "Total,100\n", "line 101: .*total"),
        ("100,100\n" + RING, "numbers of vertices and edges"),
        ("source,target\n-,-\n" + NUMBERS, "line 2: .*units"),
        ("source,target\nLi, W,Ana\n" + NAMES, "line 2: expected 2 cells"),
        ("Ana Maria Bo\n" + NAMES.replace(",", " "), "line 2: .*short row"),
        ("1 2 3 4\n2 3\n3 4\n4 5 6\n", "columns="),
        ("a,b,c\nb,c,d\nc,d,a\nd,a,b\n", "more than two of them hold vertices"),
        ("(0, 1) (0, 2) {}\n(0, 2) (0, 3) {}\n", "line 1: .*tuple"),
        ("source,target\n#a,b\n", "line 2: .*comments="),
        ("0.5,1.25\n2.5,3.5\n", "fractions.*columns="),
        ("Id,Label\n1,Ana\n2,Bo\n", "fewer than two"),
        ("".join(f"{at},{at % 4},{at % 3}\n" for at in range(9)), "number the rows"),
        ("0 1 1\n1 0 0\n1 1 0\n0 0 1\n1 0 1\n", "zeros and ones"),
        (NAMES + 'Ana,"Bo\nCy,Di\n', "line 5: a quote"),
        ("<!DOCTYPE html>\n<html><p>Not found</p>", "web page"),
        ("c a graph\np edge 3 1\ne 1 2\n", "DIMACS"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, words):
    with pytest.raises(ValueError, match=words):
        read(text)


@pytest.mark.parametrize(
    "options",
    [
        {"columns": (0, 0)},
        {"columns": (0, 5)},
        {"columns": ("a", "b")},
        {"columns": "source"},
        {"header": 0},
        {"separator": "ab"},
        {"encoding": "klingon"},
        {"sheet": 1},
    ],
)
def test_a_bad_option_names_itself(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(NUMBERS, **options)


@pytest.mark.parametrize(
    ("text", "labels", "options"),
    [
        ("u,v\nv,w\nw,u\nw,x\n", "uvwx", {"header": False}),
        (
            "node1,node2\n" + each_row(NUMBERS, "node{},node{}"),
            [f"node{v}" for v in "1234"],
            {"header": True},
        ),
        ("# tags\n#a,#b\n#b,c\nc,#a\nc,d\n", ("#a", "#b", "c", "d"), {"comments": False}),
    ],
)
def test_vertices_that_look_like_something_else(read, text, labels, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}="):
        read(text)
    assert edges(read(text, **options)) == paw(*labels)


def test_names_of_several_words(read):
    assert read("Mary Ann Lee,Bo Li\nMary Ann Lee,Cy Wu\n").labels.tolist() == [
        "Bo Li",
        "Cy Wu",
        "Mary Ann Lee",
    ]


def test_a_first_edge_that_never_recurs(read):
    assert read("v8,v9\nv1,v2\n").n_edges == read("v1,v2\nv2,v3\n").n_edges == 2
    assert read("Ed,Flo\n" + NAMES, header=False).n_edges == 5
    assert read("Ed,Flo\n" + NAMES * 30 + "Ed,Ana\n").n_edges == 6
    with pytest.raises(ValueError, match="header=False"):
        read("home,away\n" + NAMES * 30 + "home,Ana\n")


def test_the_display_says_what_was_left_out(read):
    with pytest.warns(UserWarning, match="'B' and 'b'"):
        graph = read("Friends\nSource,Target,Weight\na,b,1\nb,a,2\nb,b,1\nB,a,1\n")
    assert repr(graph) == (
        "<Graph: 3 vertices, 2 weighted edges; title rows dropped: 1; header: Source, Target, Weight; "
        "similar labels kept apart, such as 'B' and 'b'; loops dropped: 1; repeats dropped: 1>"
    )


@pytest.mark.parametrize("text", ["", "\n\n", "# nothing\n", "source,target\n"])
def test_no_rows_give_no_vertices(read, text):
    assert read(text).n_vertices == 0


def test_text_that_begins_late_in_a_file_of_numbers(read):
    rows = np.random.default_rng(0).integers(0, 3000, (60_000, 2)).astype(str).tolist()
    rows += [["7", "seven"], ["007", "7"]]
    assert edges(read("\n".join(map(",".join, rows)))) == {frozenset(row) for row in rows if row[0] != row[1]}


def test_packed_files(read, tmp_path):
    for ending, pack in ((".gz", gzip.compress), (".bz2", bz2.compress), (".XZ", lzma.compress)):
        packed = pack(RING.encode())
        assert read(packed, "edges.txt" + ending).n_edges == 100
        for damaged in (packed[:-20], RING):
            with pytest.raises(ValueError, match=r"damaged|unpacked"):
                read(damaged, "edges.txt" + ending)
    with zipfile.ZipFile(tmp_path / "one.zip", "w") as archive:
        for name in ("data/edges.csv", "README.txt", "__MACOSX/data/._edges.csv"):
            archive.writestr(name, NUMBERS)
    assert ck.read_graph(tmp_path / "one.zip").n_edges == 4
    with zipfile.ZipFile(tmp_path / "one.zip", "a") as archive:
        archive.writestr("ring.csv", RING)
    with pytest.raises(ValueError, match=r"2 files.*one\.zip/data/edges\.csv"):
        ck.read_graph(tmp_path / "one.zip")
    assert ck.read_graph(tmp_path / "one.zip" / "ring.csv").n_edges == 100
    with pytest.raises(FileNotFoundError, match="nothing"):
        ck.read_graph(tmp_path / "one.zip" / "nothing.csv")


@pytest.mark.parametrize("order", [3, 4, 9, 150])
@pytest.mark.parametrize("weights", [1, 2.5])
def test_a_matrix_is_never_an_edge_list(tmp_path, order, weights):
    network = nx.gnp_random_graph(order, 0.6, seed=order)
    file = tmp_path / "matrix.csv"
    for name in (int, "v{}".format):
        named = nx.relabel_nodes(network, name)
        frame = nx.to_pandas_adjacency(named, dtype=int) * weights
        for table, options in (
            (frame, {}),
            (frame, {"index": False}),
            (frame, {"sep": ";", "decimal": ",", "index_label": "name"}),
            (frame, {"sep": " ", "index_label": False}),
            (frame.iloc[::-1], {}),
            (frame.where(frame != 0), {"sep": "\t"}),
            (frame != 0, {}),
            (frame, {"header": False}),
        ):
            table.to_csv(file, **options)
            graph = ck.read_graph(file)
            assert (graph.n_vertices, edges(graph)) == (order, set(map(frozenset, named.edges))), options
    np.savetxt(file, np.triu(frame))
    assert edges(ck.read_graph(file)) == set(map(frozenset, network.edges))


def test_a_square_edge_list_is_no_matrix(read):
    assert read("1 2 5\n2 3 7\n3 1 9\n").labels.tolist() == [1, 2, 3]
    assert read("source,target,weight\n0,1,1\n1,0,1\n1,1,0\n").n_edges == 1


def test_a_damaged_matrix(read):
    with pytest.raises(ValueError, match=r"line 3: 'one' is not a number"):
        read(",a,b,c\na,0,1,1\nb,one,0,1\nc,1,1,0\n")
    with pytest.raises(ValueError, match="columns="):
        read("0,1,1,0\n1,0,1,0\n1,1,0,1\n")


def test_workbooks(tmp_path):
    file = tmp_path / "book.xlsx"
    table = pd.DataFrame({"To": [2, 3, 1, 4], "From": [1, 2, 3, 3], "Note": "a,\nb"})
    with pd.ExcelWriter(file) as book:
        pd.DataFrame({"Id": [1], "Label": ["x"]}).to_excel(book, sheet_name="Nodes", index=False)
        table.to_excel(book, sheet_name="May", startrow=3, startcol=2, index=False)
        book.sheets["May"]["A1"] = "Who met whom"
    assert edges(ck.read_graph(file)) == paw(1, 2, 3, 4)
    with pd.ExcelWriter(file, mode="a") as book:
        nx.to_pandas_adjacency(nx.complete_graph("abcd")).to_excel(book, sheet_name="June")
    with pytest.raises(ValueError, match=r"sheet=.*'May', 'June'"):
        ck.read_graph(file)
    assert [ck.read_graph(file, sheet=sheet).n_edges for sheet in (1, "June")] == [4, 6]


def test_parquet(tmp_path):
    file = tmp_path / "edges.parquet"
    table = pd.DataFrame({"w": 1.5, "dst": ["2", "3", "1", "4"], "src": ["1", "2", "3", "3"]})
    table.to_parquet(file)
    assert edges(ck.read_graph(file)) == paw(*"1234")
    table.set_axis(["p", "q", "r"], axis=1).to_parquet(file)
    assert edges(ck.read_graph(file, columns=("r", 1))) == paw(*"1234")
    nx.to_pandas_adjacency(nx.complete_graph("abcd")).to_parquet(file)
    assert ck.read_graph(file).n_edges == 6
