"""The view of `boundary`: the network, its map, and how well it is doing."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.supervised import SupervisedView, replay, reseed
from nnviz.controls.view import Button, Picture
from nnviz.core.formula import Num
from nnviz.core.quantity import Quantity
from nnviz.core.settings import DATA, LEARNING, NETWORK
from nnviz.core.supervised import learning
from nnviz.core.supervised.learning import PARTS, REGULARIZATION, Part, score
from nnviz.core.supervised.settings import FEATURES, MORE
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import text_width, wrapped
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import draw_legend, legend_height
from nnviz.drawing.plots.curves import Curve, draw_curves, run_curves
from nnviz.drawing.tables.heatmap import Cells, Heatmap, Scale
from nnviz.drawing.theme import BODY, LIGHT, SMALL, THIN
from nnviz.i18n import N_, _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.settings import SHOWING
from nnviz.panels.boundary.view.diagram import Diagram
from nnviz.panels.boundary.view.plane import Plane, fits_under_map, plane_keys, roughly

_SHALLOW = 4  # hidden layers; more need the map's room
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
        "starts it again. Drop a CSV or Excel table on the window, or paste one, to train on your own data."
    )
    groups: ClassVar = (DATA, NETWORK, LEARNING, REGULARIZATION, FEATURES, MORE, SHOWING)

    def pictures(self, frame: BoundaryFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        feet = []
        if facts := frame.facts():
            area, foot = rows(area, 1, Fixed(2 + 19 * len(wrapped(facts, area.width(), SMALL))), gap=4)
            feet.append(Picture("facts", foot, _draw_facts))
        plane = _layout(frame, area, compact)[1]
        if not fits_under_map(plane_keys(LIGHT, frame, self.host, plane.width() - 30), plane):
            height = legend_height(plane_keys(LIGHT, frame, self.host, area.width()), area.width())
            area, foot = rows(area, 1, Fixed(height), gap=6)
            feet.append(Picture("legend", foot, _draw_legend))
        network, plane, losses, scores, *confusion = _layout(frame, area, compact)
        return [
            Picture("network", network, Diagram),
            Picture("losses", losses, _draw_losses),
            Picture("scores", scores, _draw_scores),
            *(Picture("confusion", rect, _draw_confusion) for rect in confusion),
            Picture("plane", plane, Plane),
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


def _layout(frame: BoundaryFrame, area: QRectF, compact: bool) -> list[QRectF]:
    """On a low or a wide stage the map takes the whole height. Otherwise the scores go under it too."""
    classes, deep = len(frame.samples.classes), len(frame.settings.hidden) > _SHALLOW
    wide = area.width() >= max(1100, 1.7 * area.height())
    has_confusion = classes > 0 and (wide or not compact)
    confusion = max(96 + 40 * min(classes, 3), 46 + 24 * classes) if has_confusion else 0  # its width
    full_height = not deep and (classes <= 3 if wide else compact)
    return (_map_beside_scores if full_height else _map_over_scores)(frame, area, confusion)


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


def _draw_scores(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    theme, run = canvas.theme, frame.run
    if not len(frame.samples.y):
        canvas.paragraph(
            _("Pick a class, and paint some points on the map."), inset(rect, 0, 28), BODY, theme.muted
        )
    penalised = bool(frame.settings.l1 or frame.settings.l2)
    size = type_within(rect.width() / 10.5)
    at = QPointF(rect.left(), rect.center().y() - (52 if penalised else 42))
    for part, name, color in zip(PARTS, (_("Training"), _("Test")), (theme.ink, theme.good), strict=True):
        if not (loss := score(run, part, "loss")):
            continue
        title = canvas.text(name, at, size, color, bold=True, align="left")
        place = QPointF(title.right() + 0.3 * size, at.y())
        if verdict := _verdict(frame, part):
            number, words, brief = verdict
            fits = place.x() + text_width(words, size, True) <= rect.right() + 6
            canvas.number(number, place, size, color, text=words if fits else brief, bold=True, align="left")
        penalty = score(run, part, "penalty") if penalised and part == "train" else None
        for label, figure in (_("loss"), loss), (_("penalty"), penalty):
            if figure:
                at += QPointF(0, 23)
                canvas.number(figure, at, BODY, theme.muted, prefix=f"{label} ", align="left")
        at += QPointF(0, 35)


def _verdict(frame: BoundaryFrame, part: Part) -> tuple[Num, str, str] | None:
    """The accuracy or the typical error, in words and in short."""
    if accuracy := score(frame.run, part, "accuracy"):
        share = i18n.percent(accuracy.value)
        return accuracy, _("{share} right").format(share=share), share
    if (error := frame.typical_error(part)) and isinstance(error.result, Num):
        size = roughly(error.result.value)
        return error.result, _("off by {error}").format(error=size), f"±{size}"
    return None


def _draw_confusion(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    """A row for each true class, and a column for each answer. The classes are named by their markers."""
    if (counts := learning.confusion(frame.run, frame.judged)) is None:
        return
    theme, classes, names = canvas.theme, len(counts), frame.problem.class_names()
    entries = Quantity("count", "", counts, given=True)
    cells = Cells(rect.adjusted(42, 64, 0, -2), classes, classes)

    def headings(layer: Canvas) -> None:
        title = _("Confusion, test") if frame.judged == "test" else _("Confusion, training")
        layer.title(title, rect.adjusted(-16, 0, 0, 0), "right")
        middle = cells.rect.center()
        layer.text(_("predicted"), QPointF(middle.x(), rect.top() + 34), SMALL, theme.muted)
        layer.upward_text(
            _("true"), QPointF(rect.left() + 10, middle.y()), SMALL, theme.muted, cells.rect.height()
        )
        for j in range(classes):
            middle = cells.cell(j, j).center()
            for at in QPointF(cells.rect.left() - 11, middle.y()), QPointF(middle.x(), cells.rect.top() - 11):
                layer.marker(at, j, theme.classes[j], min(5, round(cells.height / 2.4)))

    def numbers(layer: Canvas) -> None:
        """Right answers are green and wrong ones grey. A single mistake shows."""
        depths = np.where(counts, 0.25 + 0.75 * np.sqrt(counts / max(counts.max(), 1)), 0)
        Heatmap(
            entries,
            scale=Scale(1, theme.good, theme.muted),
            shades=depths * (2 * np.eye(classes) - 1),
            tip=lambda j, i: f"{names[j]} → {names[i]}: {entries[j, i].text(0)}",
            largest=BODY,
        ).fill(layer, cells.rect)

    key = counts.tobytes(), *names, *entries.places([canvas.attention.hovered])
    canvas.cached("confusion", (classes, frame.judged), rect.adjusted(-18, 0, 2, 0), headings)
    canvas.cached("counts", key, inset(cells.rect, -2), numbers)
    for j, i in entries.places([canvas.attention.selected]):
        canvas.box(cells.cell(j, i), None, theme.ink, THIN)


def _draw_facts(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    canvas.paragraph(frame.facts(), rect, SMALL, canvas.theme.muted)


VIEW_TYPE = BoundaryView
