"""The view of `softmax`: linked bars over the loss and its gradient, or the chain of one sigmoid."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.editors import VectorEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import EXAMPLE, fields
from nnviz.core.worked import kind_of
from nnviz.drawing.host import Host
from nnviz.drawing.layout import columns, rows
from nnviz.i18n import N_
from nnviz.panels.softmax.scene import SoftmaxFrame
from nnviz.panels.softmax.scene.binary import BinaryFrame
from nnviz.panels.softmax.scene.classes import ClassesFrame
from nnviz.panels.softmax.scene.settings import FEWEST, MOST, SoftmaxSettings
from nnviz.panels.softmax.view.binary import draw_against_score, draw_chain
from nnviz.panels.softmax.view.loss import draw_loss
from nnviz.panels.softmax.view.table import draw_gradient, draw_table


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
                self.host.edit(**self.host.frame().settings.with_probability(index, after, typed=True))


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
            places = _binary_places(area, compact, frame.topic == "damped")
        else:
            places = _classes_places(area, compact, frame)
        return [
            Picture(name, rect, partial(_PAINTERS[name], host=self.host)) for name, rect in places.items()
        ]

    def buttons(self) -> Sequence[Button]:
        def resize(change: int) -> None:
            settings = self.host.frame().settings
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


def _classes_places(area: QRectF, compact: bool, frame: ClassesFrame) -> dict[str, QRectF]:
    topic, count = kind_of(frame.topic), frame.settings.count
    if compact and topic == "gradient":
        return {"errors": area}
    if not frame.scores:
        side, loss = columns(area, 1, 1.25, gap=28)
        if compact or count * 40 + 110 > area.height():
            return {"gradient" if topic == "gradient" else "table": side, "loss": loss}
        table, gradient = rows(side, 1.15, 1)
        return {"table": table, "gradient": gradient, "loss": loss}
    if compact:
        return {"loss" if topic in ("loss", "squared") else "table": area}
    table, below = rows(area, 0.8 + 0.035 * count, 1, gap=10)
    loss, gradient = columns(below, 1.7, 1, gap=28)
    return {"table": table, "loss": loss, "gradient": gradient}


def _binary_places(area: QRectF, compact: bool, comparing: bool) -> dict[str, QRectF]:
    if compact and not comparing:
        return {"chain": area}
    chain, below = rows(area, 1, 1.05, gap=8)
    losses, gradients = columns(area if compact else below, 1, 1, gap=28)
    return {**({} if compact else {"chain": chain}), "losses": losses, "gradients": gradients}


_PAINTERS: dict[str, Callable[..., None]] = {
    "table": draw_table,
    "loss": draw_loss,
    "gradient": draw_gradient,
    "errors": partial(draw_gradient, whence=True),
    "chain": draw_chain,
    "losses": partial(draw_against_score, derived=False),
    "gradients": partial(draw_against_score, derived=True),
}
VIEW_TYPE = SoftmaxView
