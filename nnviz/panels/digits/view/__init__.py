"""The view of `digits`: five ways to look at one network, under a row of tabs."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.supervised import HiddenEditor, replay
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import DATA, LEARNING, NETWORK
from nnviz.core.supervised.learning import REGULARIZATION
from nnviz.core.supervised.settings import MORE
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.legend import ROW
from nnviz.drawing.tabs import draw_tabs
from nnviz.drawing.theme import HEADING, SMALL
from nnviz.i18n import N_, _, percent
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.scene.settings import READING, VIEWS
from nnviz.panels.digits.view import evidence, learning, mistakes, network
from nnviz.panels.digits.view.neuron import draw_neuron
from nnviz.panels.digits.view.pad import draw_pad, draw_steps

_PAD_SHARE, _PAD_BUTTONS = 0.25, 76


class DigitsView(View[DigitsFrame]):
    hint = N_(
        "Draw a digit on the pad, and watch the network classify it. Play trains it again from nothing."
    )
    help = N_(
        "Each square of the first layer is one neuron’s weights, laid out like the pixels. It lights up when "
        "the drawing matches it. Click a neuron to take it apart, and click it again to silence it.\n"
        "“Saliency” shows which pixels count for or against a class, and moves the image until the "
        "prediction changes. In “Mistakes”, click a cell to see its images, and an image to put it on the "
        "pad.\n"
        "“Add as” labels your drawing and trains with it. For classes of your own, choose the data set “your "
        "drawings”. Drop a PNG or JPEG of a digit on the window to read it, or a CSV like MNIST’s to learn "
        "from it."
    )
    live: ClassVar = ("network", "weights", "gradient", "moved", "answer", "confusion", "map")
    groups: ClassVar = (READING, DATA, NETWORK, LEARNING, REGULARIZATION, MORE)
    editors: ClassVar[Editors] = {"hidden": HiddenEditor}

    def pictures(self, frame: DigitsFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        tabs, body, foot = rows(area, Fixed(36), 1, Fixed(16), gap=8)
        return [
            Picture("tabs", tabs, _draw_header),
            *_LAYOUTS[frame.settings.view](frame, body),
            Picture("facts", foot, _draw_facts),
        ]

    def buttons(self) -> Sequence[Button]:
        restore = partial(self.host.edit, silenced=())
        return (
            Button(N_("Restore the silenced neurons"), READING, restore, when=lambda s: bool(s.silenced)),
            Button(N_("Open a picture or a table…"), DATA, self.host.open_data, after="dataset"),
            Button(N_("Train again"), LEARNING, partial(replay, self.host)),
        )


def _draw_header(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """The tabs, and the accuracy."""
    words = ""
    if accuracy := frame.accuracy:
        words = _("Test accuracy {share}") if len(frame.problem.test) else _("Training accuracy {share}")
        words = words.format(share=percent(accuracy.value, 1))
        words += f" ({tampering})" if (tampering := frame.tampering()) else ""
    room = rect.adjusted(0, 0, -text_width(words, SMALL, True) - 8, 0)
    taken = draw_tabs(canvas, room, "view", VIEWS, frame.settings.view)
    if accuracy:
        size = type_to_fit([words], rect.right() - taken.right(), HEADING, bold=True)
        place = QPointF(rect.right() - 3, taken.center().y())
        canvas.number(accuracy, place, size, canvas.theme.ink, text=words, bold=True, align="right")


def _draw_facts(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    at = QPointF(rect.left(), rect.center().y())
    canvas.text(frame.facts(), at, SMALL, canvas.theme.muted, align="left", width=rect.width())


def _with_pad(frame: DigitsFrame, area: QRectF) -> tuple[list[Picture], QRectF]:
    """The pad's column, and the room beside it."""
    column, rest = columns(area, _PAD_SHARE, 1 - _PAD_SHARE, gap=22)
    steps = column.width() / 3 + 14
    height = min(TITLE + column.width() + _PAD_BUTTONS, column.height() - steps - 10)
    pad, under = rows(column, Fixed(height), 1, gap=10)
    own = frame.settings.dataset == "blank" or (frame.problem.added and frame.settings.view == "learning")
    below = Picture("drawings", under, learning.draw_added) if own else Picture("steps", under, draw_steps)
    return [Picture("pad", pad, draw_pad), below], rest


def _network(frame: DigitsFrame, area: QRectF) -> list[Picture]:
    pictures, rest = _with_pad(frame, area)
    layers, neuron = rows(rest, 1, Fixed(max(96, 0.21 * rest.height())), gap=6)
    return [
        Picture("network", layers, network.draw_network),
        *pictures,
        Picture("neuron", neuron, draw_neuron),
    ]


def _learning(frame: DigitsFrame, area: QRectF) -> list[Picture]:
    pictures, rest = _with_pad(frame, area)
    top, bottom = rows(rest, 0.64, 0.36, gap=8)
    weights, answer = columns(top, 0.72, network.answer_share(frame))
    accuracy, loss, varied = columns(bottom, 0.38, 0.3, 0.32, gap=12)
    return [
        Picture("weights", weights, learning.draw_weights),
        Picture("answer", answer, network.draw_answer),
        *pictures,
        Picture("accuracy", accuracy, learning.draw_accuracies),
        Picture("losses", loss, learning.draw_losses),
        Picture("varied", varied, learning.draw_varied),
    ]


def _evidence(frame: DigitsFrame, area: QRectF) -> list[Picture]:
    pictures, rest = _with_pad(frame, area)
    lines = 1 + (sum(text_width(name, SMALL) + 37 for name in frame.classes) > rest.width())
    targets, top, path = rows(rest, Fixed(lines * ROW), 0.62, 0.38, gap=8)
    gradient, moved, answer = columns(top, 0.36, 0.36, network.answer_share(frame))
    return [
        Picture("gradient", gradient, evidence.draw_gradient),
        Picture("moved", moved, evidence.draw_moved),
        Picture("answer", answer, network.draw_answer),
        Picture("path", path, evidence.draw_path),
        Picture("targets", targets, evidence.draw_targets),
        *pictures,
    ]


def _mistakes(frame: DigitsFrame, area: QRectF) -> list[Picture]:
    matrix, gallery = columns(area, Fixed(min(0.52 * area.width(), area.height())), 1, gap=28)
    return [
        Picture("confusion", matrix, mistakes.draw_matrix),
        Picture("gallery", gallery, mistakes.draw_gallery),
    ]


def _map(frame: DigitsFrame, area: QRectF) -> list[Picture]:
    left, neighbours = columns(area, 0.72, 0.28)
    layers, chart = rows(left, Fixed(30), 1, gap=8)
    return [
        Picture("map", chart, mistakes.draw_map),
        Picture("layers", layers, mistakes.draw_layers),
        Picture("neighbours", neighbours, mistakes.draw_neighbours),
    ]


_LAYOUTS = {
    "network": _network,
    "learning": _learning,
    "evidence": _evidence,
    "mistakes": _mistakes,
    "map": _map,
}
VIEW_TYPE = DigitsView
