"""The view of `boundary`: the network, its map, and how well it is doing."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.supervised import SupervisedView, replay, reseed
from nnviz.controls.view import Button, Picture
from nnviz.core.settings import DATA, LEARNING, NETWORK
from nnviz.core.supervised.learning import REGULARIZATION
from nnviz.core.supervised.settings import FEATURES, MORE
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import wrapped
from nnviz.drawing.layout import Fixed, around, columns, rows
from nnviz.drawing.legend import draw_legend, legend_height
from nnviz.drawing.theme import LIGHT, SMALL
from nnviz.i18n import N_
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.settings import SHOWING
from nnviz.panels.boundary.view.diagram import draw_diagram
from nnviz.panels.boundary.view.keys import fits_under_map, plane_keys
from nnviz.panels.boundary.view.plane import draw_plane
from nnviz.panels.boundary.view.scores import draw_confusion, draw_facts, draw_losses, draw_scores

_SHALLOW = 4  # hidden layers; more need the map's room
_PAINTERS = {
    "network": draw_diagram,
    "losses": draw_losses,
    "scores": draw_scores,
    "confusion": draw_confusion,
    "plane": draw_plane,
}


class BoundaryView(SupervisedView[BoundaryFrame]):
    hint = N_(
        "Press Play. Each square shows what one neuron has learned. With two inputs, click the map to add "
        "points."
    )
    help = N_(
        "Pick a class under the plot and paint with it; drag a point to move it, or pick the eraser. Click a "
        "point to see its loss and to follow it through the network. Click a neuron to silence it, and a "
        "weight or a bias (the small square) to change it. The headings above the network have menus for its "
        "inputs, activation and layers. Point at a cell of the confusion matrix to find its points.\n"
        "Changing the rate, the regularisation or the points continues the training. Changing the network "
        "starts it again. Drop a CSV or Excel table on the window, or paste one, to train on your own data."
    )
    groups: ClassVar = (DATA, NETWORK, LEARNING, REGULARIZATION, FEATURES, MORE, SHOWING)

    def pictures(self, frame: BoundaryFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        feet = []
        if facts := frame.facts():
            area, foot = rows(area, 1, Fixed(2 + 19 * len(wrapped(facts, area.width(), SMALL))), gap=4)
            feet.append(Picture("facts", foot, draw_facts))
        places = _layout(frame, area, compact)
        plane = places["plane"]
        if not fits_under_map(plane_keys(LIGHT, frame, self.host, plane.width() - 30), plane):
            height = legend_height(plane_keys(LIGHT, frame, self.host, area.width()), area.width())
            area, foot = rows(area, 1, Fixed(height), gap=6)
            feet.append(Picture("legend", foot, _draw_legend))
            places = _layout(frame, area, compact)
        return [
            *(Picture(name, places[name], draw) for name, draw in _PAINTERS.items() if name in places),
            *feet,
        ]

    def buttons(self) -> Sequence[Button]:
        host = self.host
        return (
            *super().buttons(),
            Button(N_("Replay"), NETWORK, partial(replay, host), "activation"),
            Button(N_("New seed"), NETWORK, self._new_seed, "activation"),
            Button(N_("Pin this run"), LEARNING, lambda: host.edit(**self.present().pinned())),
            Button(N_("Unpin"), LEARNING, lambda: host.edit(pinned=()), when=lambda s: bool(s.pinned)),
        )

    def _new_seed(self) -> None:
        reseed(self.host, "seed")
        self.host.play()


def _draw_legend(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    draw_legend(canvas, rect, plane_keys(canvas.theme, frame, canvas.host, rect.width()))


def _layout(frame: BoundaryFrame, area: QRectF, compact: bool) -> dict[str, QRectF]:
    """On a low or a wide stage the map takes the whole height. Otherwise the scores go under it too."""
    classes, deep = len(frame.samples.classes), len(frame.settings.hidden) > _SHALLOW
    wide = area.width() >= max(1100, 1.7 * area.height())
    has_confusion = classes > 0 and (wide or not compact)
    confusion = max(96 + 40 * min(classes, 3), 46 + 24 * classes) if has_confusion else 0  # its width
    full_height = not deep and (classes <= 3 if wide else compact)
    rects = (_map_beside_scores if full_height else _map_over_scores)(frame, area, confusion)
    return dict(zip(("network", "plane", "losses", "scores", "confusion"), rects, strict=False))


def _map_beside_scores(frame: BoundaryFrame, area: QRectF, confusion: int) -> list[QRectF]:
    least_width, least_height = (650, 140) if confusion else (0, 116)  # of the band of scores
    side = min(area.height(), 0.48 * area.width(), area.width() - least_width)
    left, plane = columns(area, 1, Fixed(side), gap=22)
    network, band = rows(left, 1, Fixed(max(least_height, 0.27 * area.height())), gap=8)
    if not frame.problem.from_table:  # its map is square
        plane = around(plane.center(), plane.width(), min(plane.height(), plane.width() + 44))
    return [network, plane, *_band(band, 172, confusion, gap=8)]


def _map_over_scores(frame: BoundaryFrame, area: QRectF, confusion: int) -> list[QRectF]:
    least = min(68 + 18.5 * len(frame.samples.classes), 0.37 * area.height()) if confusion else 0
    top, band = rows(area, 1, Fixed(max(128, least, 0.25 * area.height())), gap=8)
    share, longest = (0.5, 1.3 * top.height()) if frame.problem.from_table else (0.54, top.height() + 10)
    if len(frame.settings.hidden) > _SHALLOW:
        share = 0.42
    network, plane = columns(top, 1, Fixed(min(longest, share * top.width())), gap=24)
    roomy = band.width() - confusion > 780
    return [network, plane, *_band(band, 260 if roomy else 215, confusion, gap=20)]


def _band(rect: QRectF, scores: int, confusion: int, gap: int) -> list[QRectF]:
    """The losses take what the scores and any confusion matrix leave."""
    return columns(rect, 1, *(Fixed(width) for width in (scores, confusion) if width), gap=gap)


VIEW_TYPE = BoundaryView
