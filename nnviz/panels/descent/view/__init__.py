"""The view of `descent`: the standings, the surface, and beside it the loss, the fit and the update."""

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import DATA, LEARNING, VIEW
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.i18n import N_
from nnviz.panels.descent.scene.frame import DescentFrame
from nnviz.panels.descent.scene.settings import OWN, SURFACE, TAMING
from nnviz.panels.descent.view.contours import draw_map
from nnviz.panels.descent.view.curve import draw_curve
from nnviz.panels.descent.view.editors import OwnEditor, StartEditor, SurfaceEditor
from nnviz.panels.descent.view.relief import draw_relief
from nnviz.panels.descent.view.sides import (
    draw_fit,
    draw_losses,
    draw_standings,
    draw_update,
    standings_height,
)

_LEAST_HEIGHT = 165  # of a picture at the side
_TWO_ABREAST = 420  # the least width for two of them


class DescentView(View[DescentFrame]):
    hint = N_("Drag the starting dot or the learning rate, and every path changes at once. Play races them.")
    help = N_(
        "Each path is one optimiser walking downhill from the starting dot. Click an optimiser's name to "
        "follow it: Step then shows its update as arrows, and its rule with the numbers. Drag the map to "
        "pan, and scroll to zoom. On a neuron's loss, drag the points, click to add one, or right-click to "
        "remove one.\n"
        "Type any surface in x and y, such as x^2 + 2sin(3y), or a curve in theta. Where it is undefined, "
        "the map is blank."
    )
    card_height = 150
    groups = (SURFACE, LEARNING, DATA, OWN, TAMING, VIEW)
    editors: ClassVar[Editors] = {"surface": SurfaceEditor, "start": StartEditor, "own": OwnEditor}

    def pictures(self, frame: DescentFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        flat = len(frame.parameters) == 1
        surface = draw_curve if flat else draw_relief if frame.settings.show == "3d" else draw_map
        sides = {"fit": draw_fit} if frame.objective.fit else {}
        if frame.update and not flat and frame.update.name != "sgd":  # whose one arrow is on the map
            sides["update"] = draw_update
        sides["losses"] = draw_losses
        top, body = rows(area, Fixed(standings_height(frame, area.width())), 1, gap=10)
        left, right = columns(body, 3, 2) if surface is draw_map or len(sides) > 1 else columns(body, 2, 1)
        down = min(len(sides), 2, max(1, int(right.height() // _LEAST_HEIGHT)))
        cells = rows(right, *[1] * down, gap=8)
        if len(sides) == 3 and down == 2 and right.width() > _TWO_ABREAST:
            cells[1:] = columns(cells[1], 1, 1, gap=8)
        beside = (Picture(name, cell, draw) for (name, draw), cell in zip(sides.items(), cells, strict=False))
        return [Picture("standings", top, draw_standings), Picture("surface", left, surface), *beside]

    def buttons(self) -> Sequence[Button]:
        host = self.host
        return (Button(N_("Reset them all"), OWN, lambda: host.edit(own={}), when=lambda s: bool(s.own)),)


VIEW_TYPE = DescentView
