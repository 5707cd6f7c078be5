"""The view of `neuron`: its diagram, its activation's curve, and w and x as arrows."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF

from nnviz.controls.view import Button, Picture, View
from nnviz.drawing.layout import columns, rows
from nnviz.i18n import N_
from nnviz.panels.neuron.scene import INPUTS, MOST_INPUTS, NeuronFrame
from nnviz.panels.neuron.view.curve import draw_curve
from nnviz.panels.neuron.view.diagram import draw_diagram
from nnviz.panels.neuron.view.plane import draw_plane


class NeuronView(View[NeuronFrame]):
    hint = N_("Drag the arrows w and x, or any weight, and watch the output. Step works it out by hand.")
    help = N_(
        "A neuron multiplies each input by a weight, adds the products and a bias, and passes that sum z "
        "through its activation. Drag an input, a weight or the bias up and down, or click it and type.\n"
        "The weights and the inputs are also two arrows, and their dot product depends on their lengths and "
        "on the angle between them. The colour behind them is the output that the neuron would give if x "
        "ended there. With more than two inputs, you see the one plane that holds both arrows."
    )

    def pictures(self, frame: NeuronFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if compact and area.height() < 520:
            if frame.topic in ("product", "dot", "z"):
                places = {"diagram": area}
            else:
                beside = "curve" if frame.topic == "y" else "plane"
                places = dict(zip(("diagram", beside), columns(area, 1.3, 1), strict=True))
        else:
            left, plane = columns(area, 1.3, 1, gap=0.028 * area.width())
            top, bottom = rows(left, 1.05 + 0.1 * len(frame.x), 1, gap=12)
            places = {"diagram": top, "curve": bottom, "plane": plane}
        painters = {"diagram": draw_diagram, "curve": draw_curve, "plane": draw_plane}
        return [Picture(name, rect, painters[name]) for name, rect in places.items()]

    def buttons(self) -> Sequence[Button]:
        def resize(change: int) -> None:
            settings = self.present().settings
            self.host.edit(**settings.resized(len(settings.input) + change))

        return (
            Button(N_("Add an input"), INPUTS, partial(resize, 1), when=lambda s: len(s.input) < MOST_INPUTS),
            Button(N_("Remove an input"), INPUTS, partial(resize, -1), when=lambda s: len(s.input) > 1),
        )


VIEW_TYPE = NeuronView
