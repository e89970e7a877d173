import math

import matplotlib.pyplot as plt
import pytest
from cliquekit.compendium.explorer import Explorer
from nbformat.v4 import new_code_cell, new_notebook, new_output

import cliquekit as ck
from cliquekit.compendium.report import WIDGET, tidy


def test_each_control_redraws_what_the_library_finds():
    explorer = Explorer("karate", 3, "D", 0.5, 0)
    assert "3 communities" in explorer.caption.value
    football, _ = ck.datasets.football()
    for changes, expected in [
        ({"dataset": "football"}, ck.communities(football, 3, "D", 0.5)),
        ({"order": 4, "resolution": 10, "seed": 5}, ck.communities(football, 4, "D", 10, seed=5)),
        ({"weighting": "percolation"}, ck.percolation(football, 4)),
        ({"dataset": "karate", "order": 9}, ck.percolation(ck.datasets.karate()[0], 9)),
    ]:
        before = explorer.picture.value
        for name, value in changes.items():
            explorer.controls[name].value = value
        assert explorer.cover.sets() == expected.sets()
        assert explorer.picture.value != before
    assert explorer.controls["resolution"].disabled
    assert "image/png" in explorer._repr_mimebundle_()


def test_a_bad_parameter_names_itself():
    with pytest.raises(ValueError, match="dataset must be one of 'karate', 'football', 'grid'"):
        Explorer("dolphins", 3, "D", 1, 0)


def test_counts_too_large_for_a_float_are_drawn():
    axes = ck.plot.clique_counts({1: 2000, 2: 0, 1000: math.comb(2000, 1000)})
    axes.figure.draw_without_rendering()
    assert axes.lines[0].get_xydata().round(1).tolist() == [[1, 3.3], [1000, 600.3]]
    plt.close(axes.figure)


def test_only_a_widgets_picture_is_committed():
    live = {WIDGET: {"model_id": "abc"}, "text/plain": "VBox()"}
    outputs = [new_output("display_data", data) for data in (dict(live), live | {"image/png": "AAAA"})]
    notebook = new_notebook(cells=[new_code_cell(outputs=outputs)], metadata={"widgets": {}})
    tidy(notebook, {})
    assert [sorted(output.data) for output in notebook.cells[0].outputs] == [["image/png", "text/plain"]]
    assert "widgets" not in notebook.metadata
