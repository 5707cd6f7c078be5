"""The loss, or anything else, as training goes on."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Num
from nnviz.core.runs.network import NetworkRun
from nnviz.core.supervised.learning import PARTS, score
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import ROW, Key, draw_legend, legend_height, legend_width
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, LINE, SMALL, THICK, Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array

EDIT = 2  # the marker
Go = Callable[[float], object]


class Curve(NamedTuple):
    epochs: Array
    values: Array
    color: str
    label: str = ""  # for the legend
    now: Num | None = None  # its value at the present position, which its dot explains
    dot: int | None = DISC  # the marker at the present position
    dashed: bool = False
    width: float = LINE

    def shown(self, canvas: Canvas, position: float) -> "Curve":
        """While the class is asked for its present value, it stops short of that."""
        if not (self.now and canvas.hidden(self.now.id)):
            return self
        earlier = self.epochs < int(position)
        return self._replace(epochs=self.epochs[earlier], values=self.values[earlier], dot=None)


def run_curves(theme: Theme, run: NetworkRun, owner: int = 0) -> list[Curve]:
    """Training in ink and test in green, as everywhere."""
    colors, labels = (theme.ink, theme.good), (_("training"), _("test"))
    return [
        Curve(np.arange(len(run.history)), run.history[f"{part}_loss"], color, label, now)
        for part, color, label in zip(PARTS, colors, labels, strict=True)
        if (now := score(run, part, "loss", owner))
    ]


def plot_curves(
    plot: Plot,
    curves: Sequence[Curve],
    position: float,
    edits: Sequence[float] = (),
    go: Go | None = None,
    *,
    name: str = "",
    cache: tuple[str, Hashable] | None = None,
) -> None:
    """On any axes: a dot on each at `position`, a rule there if they go further, and a mark at each edit.

    A click or a drag calls `go`, which `name` describes. `cache` is a name and a key for `Canvas.cached`.
    """
    canvas, theme, y = plot.canvas, plot.canvas.theme, plot.y
    curves = [curve.shown(canvas, position) for curve in curves]

    def lines(layer: Canvas) -> None:
        for curve in curves:
            plot.on(layer).curve(curve.epochs, curve.values, curve.color, curve.width, curve.dashed)

    if cache:
        key = cache, plot.x, y, tuple(len(curve.epochs) for curve in curves)
        canvas.cached(cache[0], key, inset(plot.area, -2), lines)
    else:
        lines(canvas)
    if edits:
        plot.markers(np.array(edits), y.low, EDIT, theme.accent, 4.5)
    if go:
        if not any(len(curve.epochs) > 1 for curve in curves if curve.dot is not None):
            draw_invitation(plot)
        if position < int(_last_epoch(curves)):
            plot.rule(theme.muted, x=position)

        def scrub(at: QPointF) -> None:
            go(plot.value(at)[0])

        canvas.add(Handle(plot.area, None, name or _("Go to an epoch"), scrub, lambda start, at: scrub(at)))
    for curve in curves:
        if curve.now and canvas.hovered(curve.now.id):
            plot.curve(curve.epochs, curve.values, curve.color, THICK, curve.dashed)
        reached = np.searchsorted(curve.epochs, position, "right") - 1
        if curve.dot is not None and reached >= 0 and curve.values[reached] <= y.high:
            at = plot.point(curve.epochs[reached], max(curve.values[reached], y.low))
            canvas.marker(at, curve.dot, curve.color, 5)
            if curve.now:
                canvas.add(Handle(around(at, 12), curve.now.id, curve.label))


def draw_invitation(plot: Plot) -> None:
    """Says how axes that are still empty get their curves."""
    canvas, area, text = plot.canvas, plot.area, _("Play to train")
    if not canvas.attention.on_paper and area.height() > 7 * SMALL and area.width() > text_width(text, SMALL):
        canvas.text(text, area.center() - QPointF(0, area.height() / 5), SMALL, canvas.theme.muted)


def draw_curves(
    canvas: Canvas,
    rect: QRectF,
    title: str,
    curves: Sequence[Curve],
    position: float,
    edits: Sequence[float] = (),
    go: Go | None = None,
    *,
    end: float = 0,
    log: bool = False,
    label: str = "",
    unit: str = "",
) -> Plot:
    """`plot_curves` with a legend, on axes that suit a loss. The upright one has the `label`.

    The level one counts epochs, unless it has another `unit`. Up to `end` it grows by round steps, so that it
    holds still while the curves advance.
    """
    curves = [curve.shown(canvas, position) for curve in curves]
    last = max(position, _last_epoch(curves))
    step = next(step for power in count(1) for m in (1, 2, 5) if (step := m * 10**power) >= last)
    x = Axis(0, max(min(step, end), last, 1 if end else 10), unit or _("epoch"), whole=True)
    keys = [Key(c.label, c.color, "dashed" if c.dashed else "line") for c in curves if c.label]
    keys += [Key(_("edit"), canvas.theme.accent, "marker", EDIT)] * bool(edits)
    beside_title = rect.width() - text_width(title, BODY, True) - 80
    above = legend_height(keys, beside_title) == ROW
    if above:
        width = legend_width(keys)
        draw_legend(canvas, QRectF(rect.right() - width - 8, rect.top(), width + 8, ROW), keys)
    plot = Plot(canvas, rect, x, _loss_axis(curves, label, log), title, legend=() if above else keys)
    plot_curves(plot, curves, position, edits, (lambda epoch: go(min(epoch, last))) if go else None)
    return plot


def _last_epoch(curves: Sequence[Curve]) -> float:
    return max((float(curve.epochs[-1]) for curve in curves if len(curve.epochs)), default=0)


def _loss_axis(curves: Sequence[Curve], label: str, log: bool) -> Axis:
    """It is logarithmic if asked, or if the loss has exploded."""
    values = np.concatenate([[], *(curve.values for curve in curves)])
    values = values[np.isfinite(values) & (values > 0)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.1, 1.0)
    starts = np.fmax([curve.values[0] for curve in curves if len(curve.values)], 0)  # NaN counts as 0
    if log or high > 1000 * max(starts, default=1.0):
        return Axis(min(max(low, high * 1e-30), high / 10) / 1.3, high * 1.3, label, log=True)
    return Axis(0, high * 1.06, label)
