"""The map's legend, whose classes are also the brushes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF

from nnviz import i18n
from nnviz.core.supervised.problem import value_range
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import elided, text_width
from nnviz.drawing.host import Host
from nnviz.drawing.legend import ROW, Key, draw_color_bar, legend_height
from nnviz.drawing.plots.field_map import CROSS, DIAMOND, VALUE_STRENGTH, class_keys, shortened
from nnviz.drawing.theme import SMALL, Theme
from nnviz.i18n import _
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.settings import ERASER, NO_BRUSH


def plane_keys(theme: Theme, frame: BoundaryFrame, host: Host, width: float) -> Sequence[Key]:
    """On three lines of `width` at most."""
    columns, classes = len(frame.samples.inputs), frame.problem.class_names()
    test = Key(_("test"), theme.muted, "hollow")
    if classes:
        keys = class_keys(theme, classes)
    elif columns == 1:
        keys, test = [Key(_("prediction"), theme.ink)], test._replace(color=theme.positive)
    else:
        ends = [Key(_("low"), theme.negative, "marker"), Key(_("high"), theme.positive, "marker")]
        keys, test = ends * (columns == 2), test._replace(shape=DIAMOND)

    def brush(key: Key, number: int) -> Key:
        chosen = frame.brush == number
        return key._replace(choose=partial(host.edit, brush=NO_BRUSH if chosen else number), chosen=chosen)

    if columns == 2:
        keys = [brush(key, number) for number, key in enumerate(keys)]
        keys.append(brush(Key(_("eraser"), theme.muted, "marker", CROSS), ERASER))
    keys += [test] * (frame.settings.show_test and frame.judged == "test")
    return shortened(keys, width, 3 if width > 650 else 12)


def fits_under_map(keys: Sequence[Key], rect: QRectF) -> bool:
    """If not, the legend goes across the foot of the stage, and leaves the map its height."""
    return rect.width() > 680 or legend_height(keys, rect.width() - 30) <= 2 * ROW


def draw_value_bar(canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
    """What the colours of a regression stand for."""
    theme, (low, high) = canvas.theme, map(roughly, value_range(frame.problem.base))
    negative, positive = (theme.tint(color, VALUE_STRENGTH) for color in (theme.negative, theme.positive))
    name = elided(frame.samples.target, max(30, rect.width() - text_width(low + high, SMALL) - 80), SMALL)
    draw_color_bar(canvas, rect, (negative, theme.background, positive), low, high, name)


def roughly(value: float) -> str:
    """To three significant digits."""
    value = float(f"{value:.3g}")
    return i18n.integer(round(value)) if 1000 <= abs(value) < 1e7 else i18n.number(value)
