import gzip
import zipfile

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.io

import cliquekit as ck


def content(graph):
    network = graph.to_networkx() if isinstance(graph, ck.Graph) else graph
    return set(network), {frozenset(edge[:2]) for edge in network.edges if edge[0] != edge[1]}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
@pytest.mark.parametrize("name", [int, "José & {}".format])
@pytest.mark.parametrize(
    ("writer", "ending"),
    [(nx.write_gml, "gml"), (nx.write_graphml, "graphml"), (nx.write_gexf, "gexf"), (nx.write_pajek, "net")],
)
def test_files_that_networkx_writes(tmp_path, writer, ending, name, kind):
    network = nx.relabel_nodes(kind([(5, 1), (1, 2), (2, 5), (1, 5), (5, 1), (2, 2), (9, 2)]), name)
    network.add_node(name(7))
    file = tmp_path / f"graph.{ending}"
    writer(network, file)
    graph = ck.read_graph(file)
    assert content(graph) == content(network)
    assert graph.dropped_loops == 1
    assert ("directions dropped" in graph.notes) == network.is_directed()
    (tmp_path / "unnamed.gz").write_bytes(gzip.compress(file.read_bytes().replace(b"\n", b"\r\n")))
    assert content(ck.read_graph(tmp_path / "unnamed.gz")) == content(network)


@pytest.mark.parametrize("form", ["gml", "graphml", "pajek"])
def test_files_that_igraph_writes(tmp_path, form):
    network = igraph.Graph([(0, 1), (1, 2), (1, 2)], vertex_attrs={"name": ["c", "a b", "z"]})
    network.write(str(tmp_path / "graph"), format=form)
    assert content(ck.read_graph(tmp_path / "graph")) == content(nx.path_graph(["c", "a b", "z"]))


@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
@pytest.mark.parametrize("dense", [False, True])
def test_matrix_market_numbers_vertices_from_one(tmp_path, symmetry, dense):
    network = nx.convert_node_labels_to_integers(nx.karate_club_graph(), 1)
    matrix = nx.to_scipy_sparse_array(network)
    scipy.io.mmwrite(tmp_path / "club.mtx", matrix.toarray() if dense else matrix, symmetry=symmetry)
    assert content(ck.read_graph(tmp_path / "club.mtx")) == content(network)


GEXF = (
    '<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph><nodes>{}</nodes><edges>{}</edges></graph></gexf>'
)


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 4\n*Arcs\n*Edges\n1 2\n\n% remark\n2 3 0.5\n",
        '% remark\n*Network x\n*vertices 4\n1 "a"\n2 "a"\n3 "b"\n4 "c"\n*Arcs\n1 2\n*Edges\n3 2',
        "*Vertices 4\n*Edgeslist\n2 1 3\n4\n",
        "*Vertices 4\n*Matrix\n0 1 0 0\n0 0 2.5 0\n0 0 0 0\n0 0 0 0\n",
        "%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 2",
        'graph [ node [ id 1 label "a" ] node [ id 2 label "a" ] node [ id 3 ] node [ id 4 ]\n'
        "edge [ source 1 target 2 ] edge [ source 2 target 1 ] edge [ source 2 target 3 ] ]",
        GEXF.format(
            "".join(f'<node id="{v}" label="same"/>' for v in range(1, 5)),
            '<edge source="1" target="2"/><edge source="2" target="3"/>',
        ),
    ],
)
def test_vertices_without_names_of_their_own_keep_their_numbers(tmp_path, text):
    graph = ck.read_graph(write(tmp_path, {"graph": text}) / "graph")
    assert content(graph) == ({1, 2, 3, 4}, {frozenset({1, 2}), frozenset({2, 3})})


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.net", "*Vertices 2\n*Edges\n1 2\n1 3\n", "not a vertex from 1 to 2"),
        ("a.clu", "*Vertices 2\n1\n1\n", "0 graphs or networks"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 1\n", "square"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "Truncated"),
        ("a.gml", "graph [ node [ id 1 ]", "GML"),
        ("a.gml", "", "does not begin as"),
        ("a.graphml", "<graphml><graph/><graph/></graphml>", "2 graphs"),
        ("a.xlsx", "1,2\n", "damaged"),
        ("a.parquet", "1,2\n", "Parquet"),
        ("a.xls", "", "Save it as"),
    ],
)
def test_damaged_files(tmp_path, name, text, words):
    with pytest.raises(ValueError, match=f"^{name}.*{words}"):
        ck.read_graph(write(tmp_path, {name: text}) / name)


def test_the_football_files(real):
    folder = real("football.gml").parent
    football = content(ck.datasets.football()[0])
    assert ck.read_graph(folder / "football.gml").n_edges == 613
    archive = folder / "footballTSEweb.zip"
    for ending in (".gml", "ELS.dat"):
        assert content(ck.read_graph(archive / f"footballTSEinput{ending}")) == football
    # These two put the names on other vertices than the rest do, as networkx finds too.
    with zipfile.ZipFile(archive) as files:
        renamed = content(nx.parse_pajek(files.read("footballTSEinput.net").decode()))
    for ending in (".net", "AdjMat.dat"):
        assert content(ck.read_graph(archive / f"footballTSEinput{ending}")) == renamed
    assert ck.read_graph(archive / "footballTSEinputEL.dat").n_edges == len(renamed[1]) == 613
    for other in ("inputXY.dat", "inputConference.clu", "vertexproperties.xlsx", "ConferenceList.dat"):
        with pytest.raises(ValueError, match=other):
            ck.read_graph(folder / "footballTSEweb.zip" / f"footballTSE{other}")


TRIANGLE = {
    "T_A.txt": "1, 2\n2, 1\n2, 3\n3, 2\n1, 3\n3, 1",
    "T_graph_indicator.txt": "1\n1\n1\n1\n2",
    "T_graph_labels.txt": "1\n-1",
}


def test_tudataset_as_folder_and_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "T.zip", "w") as archive:
        for name, text in TRIANGLE.items():
            archive.writestr(f"T//{name}", text)
            archive.writestr(f"__MACOSX/T/._{name}", "\0")
    for path in (tmp_path / "T.zip", write(tmp_path / "folder", TRIANGLE)):
        graphs, labels = ck.read_collection(path)
        assert [(graph.n_vertices, graph.n_edges) for graph in graphs] == [(4, 3), (1, 0)]
        assert labels.tolist() == [1, -1]
        assert graphs.union.dropped_repeats == 3
        assert nx.average_clustering(graphs[0].to_networkx()) == 0.75


@pytest.mark.parametrize("delimiter", [", ", " "])
def test_tudataset_with_its_vertices_in_any_order(tmp_path, delimiter):
    rng = np.random.default_rng(0)
    graph_of = rng.integers(1, 9, 400)
    arcs = rng.integers(0, 400, (40_000, 2))
    arcs = arcs[graph_of[arcs[:, 0]] == graph_of[arcs[:, 1]]] + 1
    for name, values in (("A", arcs), ("graph_indicator", graph_of), ("graph_labels", np.arange(8))):
        np.savetxt(tmp_path / f"T_{name}.txt", values, "%d", delimiter)
    graphs, labels = ck.read_collection(tmp_path)
    whole = nx.Graph(arcs.tolist())
    assert labels.tolist() == list(range(8))
    assert graphs.union.n_edges + graphs.union.dropped_loops + graphs.union.dropped_repeats == len(arcs)
    for number, graph in enumerate(graphs, 1):
        assert content(graph) == content(whole.subgraph(np.flatnonzero(graph_of == number) + 1))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"T_A.txt": "1, 2\n0, 1\n"}, "T_A.txt: .*from 1 to 5"),
        ({"T_A.txt": "1, 2\n4, 5\n"}, "an edge joins graph 1 to graph 2"),
        ({"T_A.txt": "1, 2\n3"}, "Expected 2 columns"),
        ({"T_A.txt": ""}, "T_A.txt: Empty"),
        ({"T_graph_labels.txt": "1\n1\n1\n"}, "2 graphs, but T_graph_labels.txt has 3"),
        ({"T_graph_indicator.txt": f"1\n{10**12}\n"}, "indicator.txt: .*invalid value"),
        ({"U_A.txt": "1, 2\n"}, "one file for each"),
    ],
)
def test_a_damaged_tudataset(tmp_path, change, words):
    with pytest.raises(ValueError, match=words):
        ck.read_collection(write(tmp_path, TRIANGLE | change))


def test_a_folder_for_each_class(tmp_path):
    files = {
        "all/path/b_A.txt": "1 2\n2 3\n",
        "all/path/a.csv": "source,target\nx,y\n",
        "all/ring/c.net": "*Vertices 3\n*Edges\n1 2\n2 3\n3 1\n",
        "all/ring/.DS_Store": "\0",
        "README.md": "Some graphs",
    }
    graphs, labels = ck.read_collection(write(tmp_path, files))
    assert [graph.labels.tolist() for graph in graphs] == [["x", "y"], [1, 2, 3], [1, 2, 3]]
    assert [graph.n_edges for graph in graphs] == [1, 2, 3]
    assert labels.tolist() == ["path", "path", "ring"]
    with pytest.raises(ValueError, match=r"ring: d\.txt, line 2"):
        ck.read_collection(write(tmp_path, {"all/ring/d.txt": "1 2\n3\n2 3\n"}))
    with pytest.raises(ValueError, match=r"stray\.txt"):
        ck.read_collection(write(tmp_path, {"all/stray.txt": "1 2\n"}))
    graphs, labels = ck.read_collection(tmp_path / "all" / "path")
    assert (graphs.names.tolist(), labels) == (["a.csv", "b_A.txt"], None)
    with pytest.raises(ValueError, match="read_graph"):
        ck.read_collection(tmp_path / "all" / "stray.txt")


@pytest.mark.parametrize("other", ["Labels.csv", "train/ring/a.txt"])
def test_a_table_of_labels_is_no_graph_and_a_split_is_no_class(tmp_path, other):
    first = "test/ring/a.txt" if "/" in other else "a.txt"
    with pytest.raises(ValueError, match="table of labels, or part of a split"):
        ck.read_collection(write(tmp_path, {first: "1 2\n", other: "1 2\n"}))
