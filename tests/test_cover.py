import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import cliquekit as ck
from clique_oracles import BOW_TIE

KARATE = nx.karate_club_graph()
FINDERS = [lambda graph, k: ck.communities(graph, k, resolution=1), ck.percolation]


@pytest.fixture(scope="module")
def karate():
    return ck.communities(KARATE, resolution=0.5)


def test_sets_at_a_threshold(karate):
    def homes(vertex, threshold):
        return [c for c, members in enumerate(karate.sets(threshold)) if vertex in members]

    assert [homes(8, threshold) for threshold in (0, 0.1, 0.2, 0.21, 0.8, 1)] == [[0, 1]] * 3 + [
        [0],
        [0],
        [],
    ]
    for bad in (-0.1, 50, "half"):
        with pytest.raises(ValueError, match=r"^threshold"):
            karate.sets(bad)


def test_tables_have_a_row_for_everything(karate):
    assert karate.membership.sum(axis=1).tolist() == pytest.approx(
        [float(v not in (9, 11)) for v in range(34)]
    )
    assert np.count_nonzero(karate.edge_membership.to_numpy().sum(axis=1) == 0) == 11
    table = karate.to_frame()
    assert len(table) == 37
    assert table.loc[8].to_numpy().tolist() == [[0, 0.8], [1, 0.2]]
    assert table.loc[[9, 11], "community"].isna().all()


def test_attributes_survive_gexf(karate):
    file = io.BytesIO()
    nx.write_gexf(karate.to_networkx(), file)
    graph = nx.read_gexf(io.BytesIO(file.getvalue()), node_type=int)
    assert graph.nodes[8] == {
        "club": "Mr. Hi",
        "community": 0,
        "share": 0.8,
        "communities": "0 1",
        "label": "8",
    }
    assert graph.edges[0, 1]["weight"] == 4
    assert (graph.nodes[9]["community"], graph.edges[0, 4]["community"]) == (-1, 2)


@pytest.mark.parametrize("find", FINDERS)
@pytest.mark.parametrize("graph", [nx.Graph(), nx.empty_graph(3), nx.cycle_graph(5)])
def test_an_empty_cover(find, graph):
    cover = find(graph, 3)
    assert (len(cover), cover.sets(), cover.sets(0.5), cover.uncovered) == (0, [], [], list(graph))
    assert cover.membership.shape == (len(graph), 0)
    assert cover.edge_membership.shape == (graph.size(), 0)
    assert (len(cover.to_frame()), len(cover.to_networkx()), len(cover.partition)) == (
        len(graph),
        len(graph),
        0,
    )
    assert "0 communities" in cover._repr_html_()
    ck.plot.cover(cover, ax=Figure().subplots()).figure.savefig(io.BytesIO())


@pytest.mark.parametrize("find", [ck.percolation, lambda graph: ck.communities(graph, 3, "D~", 1)])
@pytest.mark.parametrize(
    "labels",
    [["NA", "null", "007", "7", 7], [(0, 1), (0, 2), (1, 1), (2, 0), (2, 2)], [1, "a", (2, 3), 4.5, "b"]],
)
def test_labels_stay_the_users_own(find, labels):
    cover = find(nx.relabel_nodes(nx.Graph(BOW_TIE), dict(enumerate(labels))))
    assert {frozenset(members) for members in cover.sets()} == {frozenset(labels[:3]), frozenset(labels[2:])}
    assert (
        set(cover.membership.index) == set(cover.to_frame().index) == set(cover.to_networkx()) == set(labels)
    )
    assert {end for edge in cover.edge_membership.index for end in edge} == set(labels)
    assert cover.overlapping == [labels[2]]


def test_labels_stay_text(tmp_path):
    labels = ["=1+1", r"$\bad{$", "<b>", "a_b & c", "Zoë"]
    cover = ck.percolation([(labels[u], labels[v]) for u, v in BOW_TIE])
    cover.to_csv(tmp_path / "cover.csv")
    assert set(pd.read_csv(tmp_path / "cover.csv")["vertex"]) == {"'=1+1", *labels[1:]}
    page = cover._repr_html_()
    assert "<b>" not in page
    assert "&lt;b&gt;" in page
    assert "mathjax_ignore" in page
    ck.plot.cover(cover, ax=Figure().subplots()).figure.savefig(io.BytesIO())


def test_a_picture_has_a_slice_per_share(karate):
    ax = ck.plot.cover(karate, ax=Figure().subplots())
    triangles, edges, slices = ax.collections[:3]
    assert [len(each.get_paths()) for each in (triangles, edges, slices)] == [45, 78, 37]
    assert [text.get_text() for text in ax.get_legend().texts] == [
        f"{c} ({len(karate[c])})" for c in range(3)
    ] + ["none"]
    with pytest.raises(ValueError, match="positions lacks 33"):
        ck.plot.cover(karate, {0: (0, 0)}, ax=ax)


def test_a_hairball_becomes_a_map():
    cover = ck.percolation(nx.windmill_graph(300, 3))
    lines, discs = ck.plot.cover(cover, ax=Figure().subplots()).collections[:2]
    assert (len(lines.get_paths()), len(discs.get_offsets())) == (40 * 39 // 2, 40)
    assert [bar.get_height() for bar in ck.plot.community_sizes(cover).patches] == [2] * 25 + [1] * 25


def test_the_legend_owns_up_to_shared_colours_and_names_stay_apart():
    graph = nx.relabel_nodes(nx.ring_of_cliques(25, 4), "Person {}".format)
    ax = ck.plot.cover(ck.percolation(graph))
    legend = ax.get_legend()
    assert len({handle.get_color() for handle in legend.legend_handles}) == len(legend.texts)
    assert legend.texts[-1].get_text() == f"{25 - len(ck.plot.PALETTE)} smaller"
    boxes = [text.get_window_extent().padded(-2) for text in ax.texts]
    assert len(boxes) == 100 and sum(box.count_overlaps(boxes) > 1 for box in boxes) < 10


def test_layouts_place_every_vertex_apart():
    graph, conference = ck.datasets.football()
    for positions, n in [
        (ck.plot.group_positions(conference), graph.n_vertices),
        (ck.plot.grid_positions(4), 16),
    ]:
        assert len({tuple(np.round(point, 3)) for point in positions.values()}) == n


def test_the_scan_plot_marks_the_choice():
    scan = ck.resolution_scan(KARATE, resolutions=[0.4, 0.5, 0.6, 3])
    assert ck.plot.resolution_scan(scan, ax=Figure().subplots()).lines[1].get_xdata()[0] == scan.resolution
