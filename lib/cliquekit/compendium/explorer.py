"""Controls that redraw the overlapping communities of a small graph."""

import base64
import html
import io
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

import cliquekit as ck
from cliquekit.runtime.checks import one_of, positive_number, whole_number

WEIGHTINGS = ("C", "D", "D~", "percolation")
RESOLUTIONS = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10)
HIGHEST_ORDER, HIGHEST_SEED = 9, 20


class Explorer:
    """Displays as live controls in JupyterLab, and as their picture where no kernel runs."""

    def __init__(self, dataset: str, k: int, weighting: str, resolution: float, seed: int) -> None:
        karate, (football, conferences) = ck.datasets.karate()[0], ck.datasets.football()
        self.scenes: dict[str, tuple[ck.Graph, dict[str, Any]]] = {
            "karate": (karate, {"positions": ck.plot.spring_positions(karate)}),
            "football": (football, {"positions": ck.plot.group_positions(conferences)}),
            "grid": (
                ck.grid_benchmark()[0],
                {"positions": ck.plot.grid_positions(), "bend": 0.25, "shade": False},
            ),
        }
        one_of("dataset", dataset, tuple(self.scenes))
        one_of("weighting", weighting, WEIGHTINGS)
        k, seed = whole_number("k", k, at_least=2), whole_number("seed", seed, at_least=0)
        resolutions = sorted({*RESOLUTIONS, positive_number("resolution", resolution)})
        on_release = {"continuous_update": False}
        self.controls = {
            "dataset": widgets.Dropdown(options=list(self.scenes), value=dataset),
            "weighting": widgets.Dropdown(options=WEIGHTINGS, value=weighting),
            "order": widgets.IntSlider(k, 2, max(k, HIGHEST_ORDER), **on_release),
            "resolution": widgets.SelectionSlider(options=resolutions, value=resolution, **on_release),
            "seed": widgets.IntSlider(seed, 0, max(seed, HIGHEST_SEED), **on_release),
        }
        for name, control in self.controls.items():
            control.description = name
            control.observe(self.redraw, "value")
        self.picture, self.caption = widgets.Image(layout={"max_width": "100%"}), widgets.HTML()
        panel = widgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        self.view = widgets.VBox([panel, self.caption, widgets.Box([self.picture])])
        # Compile both methods now, so that no control has to wait for it.
        ck.plot.cover(ck.percolation(karate), ax=Figure().subplots())
        ck.communities(karate)
        self.redraw()

    def redraw(self, _change: object = None) -> None:
        dataset, weighting, k, resolution, seed = (control.value for control in self.controls.values())
        graph, drawing = self.scenes[dataset]
        percolating = weighting == "percolation"
        self.controls["resolution"].disabled = self.controls["seed"].disabled = percolating
        self.cover = (
            ck.percolation(graph, k) if percolating else ck.communities(graph, k, weighting, resolution, seed)
        )
        figure = Figure(figsize=(5.6, 4.6), dpi=110)
        figure.set_layout_engine("none")
        ck.plot.cover(self.cover, ax=figure.add_axes((0, 0, 1, 1)), **drawing)
        figure.savefig(png := io.BytesIO(), format="png", metadata={"Software": None})
        self.picture.value = png.getvalue()
        self.caption.value = html.escape(f"{dataset}: {self.cover._headline()}.")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = {"image/png": base64.b64encode(self.picture.value).decode(), "text/plain": repr(self.cover)}
        return self.view._repr_mimebundle_(**options) | still
