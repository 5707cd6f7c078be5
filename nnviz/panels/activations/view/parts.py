"""What the layouts share: axes, the shading of flat stretches, and moving a probe."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.core.settings import replaced
from nnviz.drawing.canvas import Align, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import around
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.graphs import draw_origin
from nnviz.drawing.plots.plot import Plot
from nnviz.drawing.theme import SMALL, Theme
from nnviz.i18n import _, subscript
from nnviz.model import curves
from nnviz.model.activations import ActivationName
from nnviz.panels.activations.scene import ActivationsFrame, place_of

_SNAP = 20  # a dragged probe stops at twentieths, so that it can land on zero


def reach_of(frame: ActivationsFrame, usual: int) -> int:
    return max(usual, *(math.ceil(abs(probe.value)) for probe in frame.probes))


def flat_keys(
    theme: Theme, frame: ActivationsFrame, shown: Sequence[ActivationName], brief: bool = False
) -> list[Key]:
    saturated = any(curves.saturated(name) for name in shown)
    dead = any(curves.dead(name, frame.settings.slope(name)) for name in shown)
    keys = (
        Key(_("saturated") if brief else _("saturated: almost flat"), theme.tint(theme.muted, 0.13), "patch"),
        Key(_("dead") if brief else _("dead: slope 0 (hatched)"), theme.tint(theme.muted, 0.3), "patch"),
    )
    return list(compress(keys, (saturated, dead)))


def draw_ground(plot: Plot, name: ActivationName | None, slope: float) -> None:
    """The axes through zero, over the shading of this function's flat stretches. Dead ones are hatched."""
    canvas, theme = plot.canvas, plot.canvas.theme
    for band, dead in _flat_bands(plot, name, slope) if name else ():
        canvas.box(band, theme.muted, alpha=0.13)
        if dead:
            feet = np.arange(band.left() - band.height(), band.right(), 22)
            ends = np.outer(feet, (1, 0, 1, 0)) + np.array((0, band.bottom(), band.height(), band.top()))
            with canvas.clipped(band):
                canvas.lines(ends, theme.tint(theme.muted, 0.45), canvas.pixel)
    draw_origin(plot)


def _flat_bands(plot: Plot, name: ActivationName, slope: float) -> list[tuple[QRectF, bool]]:
    """Each with whether it is dead, rather than saturated."""
    dead, height = curves.dead(name, slope), (plot.y.low, plot.y.high)
    return [(plot.region(stretch, height), bool(dead)) for stretch in (*curves.saturated(name), *dead)]


def name_flat(plot: Plot, name: ActivationName, slope: float) -> None:
    """A word on each shaded stretch that has room. It goes over the probes' lines."""
    canvas = plot.canvas
    for band, dead in _flat_bands(plot, name, slope):
        word = _("dead") if dead else _("saturated")
        if (width := text_width(word, SMALL, True) + 6) < band.width():
            x = min(band.center().x(), band.left() + plot.area.width() / 4)
            at = QPointF(x, band.center().y() - 0.08 * band.height())
            canvas.box(around(at, width, SMALL + 6), canvas.theme.tint(canvas.theme.muted, 0.13))
            canvas.text(word, at, SMALL, canvas.theme.muted, bold=True)


def add_opener(canvas: Canvas, rect: QRectF, name: ActivationName) -> None:
    """A click there shows the function alone."""
    show = click_to_edit(canvas.host, show="alone", activation=name)
    canvas.add(Handle(rect, Id("function", place_of(name)), _("Show alone"), click=show))


class Probe:
    """The ways to move one probe: by default the active one."""

    def __init__(self, canvas: Canvas, frame: ActivationsFrame, index: int | None = None) -> None:
        index = frame.active if index is None else index
        self.canvas, self.settings, self.index, self.z = canvas, frame.settings, index, frame.probes[index]
        number = subscript(index + 1) if len(frame.probes) > 1 else ""
        self.symbol, self.name = f"z{number}", _("Input z{index}").format(index=number)
        self.editable = Editable(self.z.value, self.set, 1 / _SNAP)

    def set(self, z: float) -> None:
        self.canvas.host.edit(z=replaced(self.settings.z, self.index, z), probe=self.index)

    def move(self, z: float, _height: float = 0) -> None:
        self.set(round(z * _SNAP) / _SNAP + 0.0)

    def follow(self, plot: Plot) -> None:
        """A click or a drag anywhere on the plot brings the probe there."""

        def bring(at: QPointF) -> None:
            self.move(*plot.value(at))

        plot.canvas.add(Handle(plot.area, name=self.name, click=bring, drag=lambda start, now: bring(now)))

    def write(self, at: QPointF, size: int, align: Align) -> None:
        edit, name = self.editable, self.name
        self.canvas.number(
            self.z, at, size, align=align, edit=edit, name=name, prefix="z = ", bold=True, pill=True
        )

    def grip(self, plot: Plot, height: float, color: str) -> None:
        plot.grip(self.z.value, height, color, self.move, self.name, self.z.id)
