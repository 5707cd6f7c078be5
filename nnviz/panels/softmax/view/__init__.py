"""The view of `softmax`: linked bars over the loss and its gradient, or the chain of one sigmoid."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.editors import VectorEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import EXAMPLE, fields
from nnviz.drawing.host import Host
from nnviz.drawing.layout import columns, rows
from nnviz.i18n import N_
from nnviz.panels.softmax.scene import SoftmaxFrame
from nnviz.panels.softmax.scene.binary import BinaryFrame
from nnviz.panels.softmax.scene.classes import ClassesFrame, ScoresFrame
from nnviz.panels.softmax.scene.settings import FEWEST, MOST, SoftmaxSettings
from nnviz.panels.softmax.view.binary import draw_against_score, draw_chain
from nnviz.panels.softmax.view.loss import draw_loss
from nnviz.panels.softmax.view.table import draw_given, draw_gradient, draw_softmax


class _ProbabilitiesEditor(VectorEditor):
    """When one probability is typed, the others make room."""

    def __init__(self, host: Host) -> None:
        field = fields(SoftmaxSettings)["probabilities"]
        assert field.control
        super().__init__(host, field, field.control)

    def set(self, value: object) -> None:
        assert isinstance(value, tuple)
        for index, (before, after) in enumerate(zip(self.value, value, strict=True)):
            if after != before and after is not None:
                settings = self.host.frame_as(ClassesFrame).settings
                self.host.edit(**settings.with_probability(index, after, typed=True))


class SoftmaxView(View[SoftmaxFrame]):
    hint = N_("Drag a score and watch every probability change. Click a class to make it the right one.")
    help = N_(
        "Softmax exponentiates each score and divides by the sum, which gives probabilities. Drag a bar, "
        "or click its number and type. Cross-entropy is minus the natural logarithm of the right class’s "
        "probability. The squared error beside it assumes that the wrong classes keep their proportions.\n"
        "Start from probabilities to enter them directly: type them from the top down, and the later ones "
        "make room. Start from one sigmoid to see why the gradient is simply ŷ − y."
    )
    card_height = 134
    editors: ClassVar[Editors] = {"probabilities": _ProbabilitiesEditor}

    def pictures(self, frame: SoftmaxFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        compact = compact and area.height() < 520
        if isinstance(frame, BinaryFrame):
            return _binary_pictures(area, compact, frame)
        if compact and frame.topic == "gradient":
            return [Picture("errors", area, partial(draw_gradient, whence=True))]
        if isinstance(frame, ScoresFrame):
            return _scores_pictures(area, compact, frame)
        return _given_pictures(area, compact, frame)

    def buttons(self) -> Sequence[Button]:
        def resize(change: int) -> None:
            settings = self.present().settings
            self.host.edit(**settings.resized(settings.count + change))

        return (
            Button(
                N_("Add a class"),
                EXAMPLE,
                partial(resize, 1),
                when=lambda s: s.mode != "binary" and s.count < MOST,
            ),
            Button(
                N_("Remove a class"),
                EXAMPLE,
                partial(resize, -1),
                when=lambda s: s.mode != "binary" and s.count > FEWEST,
            ),
        )


def _scores_pictures(area: QRectF, compact: bool, frame: ScoresFrame) -> list[Picture]:
    if compact and frame.topic in ("loss", "squared"):
        return [Picture("loss", area, draw_loss)]
    if compact:
        return [Picture("table", area, draw_softmax)]
    table, below = rows(area, 0.8 + 0.035 * frame.settings.count, 1, gap=10)
    loss, gradient = columns(below, 1.7, 1, gap=28)
    return [
        Picture("table", table, draw_softmax),
        Picture("loss", loss, draw_loss),
        Picture("gradient", gradient, draw_gradient),
    ]


def _given_pictures(area: QRectF, compact: bool, frame: ClassesFrame) -> list[Picture]:
    side, right = columns(area, 1, 1.25, gap=28)
    loss, both_tables = Picture("loss", right, draw_loss), 40 * frame.settings.count + 110
    if not compact and both_tables <= area.height():
        table, gradient = rows(side, 1.15, 1)
        return [Picture("table", table, draw_given), Picture("gradient", gradient, draw_gradient), loss]
    if frame.topic == "gradient":
        return [Picture("gradient", side, draw_gradient), loss]
    return [Picture("table", side, draw_given), loss]


def _binary_pictures(area: QRectF, compact: bool, frame: BinaryFrame) -> list[Picture]:
    if compact and frame.topic != "damped":
        return [Picture("chain", area, draw_chain)]
    chain, below = rows(area, 1, 1.05, gap=8)
    left, right = columns(area if compact else below, 1, 1, gap=28)
    plots = [
        Picture("losses", left, partial(draw_against_score, derived=False)),
        Picture("gradients", right, partial(draw_against_score, derived=True)),
    ]
    return plots if compact else [Picture("chain", chain, draw_chain), *plots]


VIEW_TYPE = SoftmaxView
