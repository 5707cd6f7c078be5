"""The view of `activations`: one function and its derivative, an overlay, a grid, or a descent."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF

from nnviz.controls.view import Button, Picture, View
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.i18n import N_
from nnviz.panels.activations.scene.frame import ActivationsFrame
from nnviz.panels.activations.scene.settings import MOST_PROBES, PROBES
from nnviz.panels.activations.view.alone import draw_alone
from nnviz.panels.activations.view.grid import draw_grid
from nnviz.panels.activations.view.overlay import draw_overlay, draw_table
from nnviz.panels.activations.view.training import draw_training


class ActivationsView(View[ActivationsFrame]):
    hint = N_("Drag the probe along the curve. The tangent’s slope is how much of a gradient gets through.")
    help = N_(
        "An activation turns a neuron’s sum z into its output. Drag a probe to read the output and the "
        "slope there. A function saturates where its slope is under a tenth of its peak, and is dead where "
        "the slope is 0: little or no gradient gets back through it.\n"
        "Show the functions alone, overlaid or as a grid, where a click on a name opens that function. "
        "“In training” sets gradient descent to work on the step and on another function, side by side."
    )
    card_height = 150

    def pictures(self, frame: ActivationsFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        show = frame.settings.show
        if show == "grid":
            return [Picture("grid", area, draw_grid)]
        if show == "overlaid":
            plots, table = columns(area, 1, Fixed(max(370, 0.4 * area.width())), gap=20)
            top, bottom = rows(plots, 1.35, 1, gap=8)
            return [
                Picture("function", top, partial(draw_overlay, derived=False)),
                Picture("derivative", bottom, partial(draw_overlay, derived=True)),
                Picture("table", table, draw_table),
            ]
        left, right = columns(area, 1, 1, gap=28)
        if show == "training":
            sides = zip(frame.settings.shown, (left, right), strict=True)
            return [Picture(name, rect, partial(draw_training, name=name)) for name, rect in sides]
        crowded = compact and (frame.step or len(frame.probes) > 1) and frame.topic != "slope"
        if crowded or frame.step == 1:  # the first slope comes with step 2
            return [Picture("function", area, partial(draw_alone, derived=False))]
        return [
            Picture("function", left, partial(draw_alone, derived=False)),
            Picture("derivative", right, partial(draw_alone, derived=True)),
        ]

    def buttons(self) -> Sequence[Button]:
        def add() -> None:
            taken = self.present().settings.z
            free = next(z for z in (-2, 2, 0, -4, 4) if z not in taken)
            self.host.edit(z=(*taken, free), probe=len(taken))

        return (
            Button(
                N_("Add a probe"), PROBES, add, when=lambda s: s.show == "alone" and len(s.z) < MOST_PROBES
            ),
            Button(
                N_("Remove a probe"),
                PROBES,
                lambda: self.host.edit(z=self.present().settings.z[:-1]),
                when=lambda s: len(s.z) > 1,
            ),
        )


VIEW_TYPE = ActivationsView
