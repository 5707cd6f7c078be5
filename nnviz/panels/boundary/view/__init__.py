"""The view of `boundary`: the network, its map, and how well it is doing."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRectF

from nnviz.controls.supervised import SupervisedView, replay, reseed
from nnviz.controls.view import Button, Picture
from nnviz.core.settings import DATA, LEARNING, NETWORK
from nnviz.core.supervised.learning import REGULARIZATION
from nnviz.core.supervised.settings import FEATURES, MORE
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width, wrapped
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import legend_height
from nnviz.drawing.plots.curves import Curve, draw_curves, run_curves
from nnviz.drawing.tables.confusion import recall_width
from nnviz.drawing.theme import BODY, LIGHT, SMALL, THIN
from nnviz.i18n import N_, _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.settings import SHOWING
from nnviz.panels.boundary.view import header
from nnviz.panels.boundary.view.diagram import Diagram
from nnviz.panels.boundary.view.hidden import HiddenPlane
from nnviz.panels.boundary.view.plane import Plane, draw_keys, fits_under_map, plane_keys
from nnviz.panels.boundary.view.predict import Predict
from nnviz.panels.boundary.view.reports import draw_importance, draw_mistakes
from nnviz.panels.boundary.view.scores import confusion_title, draw_class_scores, draw_fit, draw_scores

_SHALLOW = 4  # hidden layers; more need the map's room
_MOST_IN_BAND = 8  # classes; the confusion matrix of more has only its own page
_PINNED_COLORS = (3, 4, 5, 8)  # among the classes'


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
        "starts it again. Drop a CSV or Excel table on the window, or paste one, to train on your own data.\n"
        "A test score is green only if it clearly beats the baseline, which predicts the same for every row. "
        "With a table, the tabs show the mistakes and the columns that matter, and predict a new row."
    )
    live: ClassVar = ("plane", "report")
    groups: ClassVar = (DATA, NETWORK, LEARNING, REGULARIZATION, FEATURES, MORE, SHOWING)

    def pictures(self, frame: BoundaryFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        feet = []
        if facts := frame.facts():
            area, foot = rows(area, 1, Fixed(2 + 19 * len(wrapped(facts, area.width(), SMALL))), gap=4)
            feet.append(Picture("facts", foot, _draw_facts))
        if frame.problem.from_table or frame.page != "map":
            top, area = rows(area, Fixed(header.HEIGHT), 1, gap=8)
            feet.append(Picture("header", top, header.draw_header))
        if frame.page == "predict":
            return [Picture("predict", area, Predict), *feet]
        if frame.page not in ("map", "hidden"):
            return [*_report(frame, area), *feet]
        plane = _layout(frame, area, compact)[1]
        if not fits_under_map(plane_keys(LIGHT, frame, self.host, plane.width() - 30), plane):
            height = legend_height(plane_keys(LIGHT, frame, self.host, area.width()), area.width())
            area, foot = rows(area, 1, Fixed(height), gap=6)
            feet.append(Picture("legend", foot, _draw_legend))
        network, plane, losses, scores, *confusion = _layout(frame, area, compact)
        return [
            Picture("network", network, Diagram),
            Picture("losses", losses, _draw_losses),
            Picture("scores", scores, draw_scores),
            *(Picture("confusion", rect, draw_class_scores) for rect in confusion),
            Picture("plane", plane, Plane if frame.page == "map" else HiddenPlane),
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


def _report(frame: BoundaryFrame, area: QRectF) -> list[Picture]:
    """One large picture. The scores stay beside it, where there is room or they are its subject."""
    scored = draw_class_scores if frame.samples.classes else draw_fit
    draw = {"mistakes": draw_mistakes, "importance": draw_importance}.get(frame.page, scored)
    if area.width() < 900 and (frame.page != "scores" or len(frame.samples.classes) > 20):
        return [Picture("report", area, draw)]
    area, side = columns(area, 1, Fixed(min(250, 0.29 * area.width())), gap=28)
    scores, verdict, losses = rows(side, Fixed(130), Fixed(46), 1, gap=10)
    losses.setHeight(min(losses.height(), 260))
    return [
        Picture("report", area, draw),
        Picture("scores", scores, draw_scores),
        Picture("verdict", verdict, _draw_verdict),
        Picture("losses", losses, _draw_losses),
    ]


def _draw_verdict(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    color = canvas.theme.good if frame.scores.success else canvas.theme.ink
    canvas.paragraph(frame.scores.verdict(), rect, BODY, color, bold=True)


def _draw_legend(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    draw_keys(canvas, rect, plane_keys(canvas.theme, frame, canvas.host, rect.width()))


def _layout(frame: BoundaryFrame, area: QRectF, compact: bool) -> list[QRectF]:
    """On a low or a wide stage the map takes the whole height. Otherwise the scores go under it too."""
    classes, deep = len(frame.samples.classes), len(frame.settings.hidden) > _SHALLOW
    wide = area.width() >= max(1100, 1.7 * area.height())
    has_confusion = classes > 0 and (wide or not compact)
    confusion = _confusion_width(frame) if has_confusion and classes <= _MOST_IN_BAND else 0
    full_height = not deep and ((classes <= 3 or not confusion) if wide else compact)
    return (_map_beside_scores if full_height else _map_over_scores)(frame, area, confusion)


def _confusion_width(frame: BoundaryFrame) -> float:
    classes = frame.samples.classes
    names = min(max(text_width(name, SMALL) for name in classes) + 8, 80) if frame.problem.from_table else 0
    cells = max(38 * min(len(classes), 3), 26 * len(classes))
    return max(44 + names + cells + recall_width(), text_width(confusion_title(frame), SMALL, bold=True) + 2)


def _map_beside_scores(frame: BoundaryFrame, area: QRectF, confusion: float) -> list[QRectF]:
    least_width, least_height = (
        (max(650, 410 + confusion), 140) if confusion else (0, 116)
    )  # of the band of scores
    side = min(area.height(), 0.48 * area.width(), area.width() - least_width)
    left, plane = columns(area, 1, Fixed(side), gap=22)
    network, band = rows(left, 1, Fixed(max(least_height, 0.27 * area.height())), gap=8)
    if not frame.problem.from_table:  # its map is square
        plane = around(plane.center(), plane.width(), min(plane.height(), plane.width() + 44))
    return [network, plane, *_band(band, 186, confusion, gap=12)]


def _map_over_scores(frame: BoundaryFrame, area: QRectF, confusion: float) -> list[QRectF]:
    least = min(68 + 18.5 * len(frame.samples.classes), 0.37 * area.height()) if confusion else 0
    top, band = rows(area, 1, Fixed(max(128, least, 0.25 * area.height())), gap=8)
    share, longest = (0.5, 1.3 * top.height()) if frame.problem.from_table else (0.54, top.height() + 10)
    if len(frame.settings.hidden) > _SHALLOW:
        share = 0.42
    network, plane = columns(top, 1, Fixed(min(longest, share * top.width())), gap=24)
    roomy = band.width() - confusion > 780
    return [network, plane, *_band(band, 260 if roomy else 215, confusion, gap=20)]


def _band(rect: QRectF, scores: int, confusion: float, gap: int) -> list[QRectF]:
    """The losses take what the scores and any confusion matrix leave."""
    return columns(rect, 1, *(Fixed(width) for width in (scores, confusion) if width), gap=gap)


def _draw_losses(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    curves = []
    for pinned, k in zip(frame.settings.pinned, _PINNED_COLORS, strict=False):
        for label, values in ((pinned.label, pinned.train), ("", pinned.test)):
            if values:
                epochs = np.linspace(0, pinned.epochs, len(values))
                curve = Curve(epochs, np.array(values), canvas.theme.classes[k], label)
                curves.append(curve._replace(dot=None, dashed=not label, width=THIN + 0.5))
    own = run_curves(canvas.theme, frame.run)
    # With no room for a legend, the scores beside the plot name its colours.
    curves += own if rect.width() >= 270 else [curve._replace(label="") for curve in own]
    go, log = canvas.host.go, frame.settings.log_loss
    draw_curves(canvas, rect, _("Loss"), curves, frame.position, frame.edits, go, end=frame.end, log=log)


def _draw_facts(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    facts = frame.facts()
    canvas.cached(
        "facts", facts, inset(rect, -4), lambda layer: layer.paragraph(facts, rect, SMALL, layer.theme.muted)
    )


VIEW_TYPE = BoundaryView
