"""Which part of a surface is on show."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.host import Host
from nnviz.drawing.plots.plot import Range
from nnviz.i18n import _
from nnviz.panels.descent.scene.frame import DescentFrame
from nnviz.panels.descent.scene.landscapes import Window
from nnviz.panels.descent.scene.settings import NARROWEST, WIDEST


def window_of(frame: DescentFrame, aspect: float | None = None) -> tuple[Window, bool]:
    """The window, widened to `aspect` so that angles are true, and whether it was stretched to the start."""
    window = _widened(frame.settings.window or frame.objective.landscape.window, aspect)
    edges = list(window)
    for i, value in enumerate(() if frame.settings.window else frame.settings.start):
        low, high = edges[2 * i : 2 * i + 2]
        if not low <= value <= high:
            room = 0.15 * max(value - low, high - value)
            edges[2 * i : 2 * i + 2] = min(low, value - room), max(high, value + room)
    left, right, bottom, top = edges
    return _widened((left, right, bottom, top), aspect), tuple(edges) != window


def _widened(window: Window, aspect: float | None) -> Window:
    left, right, bottom, top = window
    if aspect is None:
        return window
    x, y, half = (left + right) / 2, (bottom + top) / 2, max(right - left, (top - bottom) * aspect) / 2
    return x - half, x + half, y - half / aspect, y + half / aspect


def look_at(host: Host, x: Range, y: Range) -> None:
    """Panning and zooming simply stop at their limits."""
    finest = max(NARROWEST, 1e-4 * max(map(abs, (*x, *y))))  # beyond this, the ticks would all read the same
    if min(x[1] - x[0], y[1] - y[0]) > finest and max(map(abs, (*x, *y))) < WIDEST:
        host.edit(window=(*x, *y))


def start_mover(host: Host, window: Window, stretched: bool) -> Callable[..., object]:
    """A window that was stretched to the start must hold still while that is dragged."""
    return lambda *start: host.edit(start=start, window=window) if stretched else host.edit(start=start)


def draw_reset(canvas: Canvas, area: QRectF, frame: DescentFrame) -> None:
    """The button that undoes panning and zooming, over whatever is written in that corner."""
    if frame.settings.window and not canvas.attention.on_paper:
        at = area.topRight() + QPointF(-8, 22)
        covered = canvas.button(_("Reset the view"), at, lambda: canvas.host.edit(window=None), align="right")
        canvas.labels[:-1] = [label for label in canvas.labels[:-1] if not label.rect.intersects(covered)]
