"""A network's answer over the plane, with the points that it learns from."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.scenes.field import Field
from nnviz.widgets.layout import inset
from nnviz.widgets.legend import Key
from nnviz.widgets.plot import Plot
from nnviz.widgets.shapes import DISC
from nnviz.widgets.theme import LINE, Theme, mix, ramp

_STRENGTH = 0.42  # pale enough for the points to stand out
_LEVELS = 7  # of colour, for the points' values of each sign


@cache
def _class_ramps(theme: Theme, strength: float) -> Array:
    return np.stack([ramp((theme.background, theme.tint(color, strength))) for color in theme.classes])


def class_pixels(theme: Theme, classes: Array, sureness: Array, strength: float = _STRENGTH) -> Array:
    """Each class's colour, fading to the background as `sureness` falls from 1 to 0."""
    ramps = _class_ramps(theme, strength)
    shades = (np.fmax(np.minimum(sureness, 1), 0) * 254).astype(np.intp)
    pixels: Array = ramps.take(classes * ramps.shape[1] + shades)
    return pixels


def draw_classes(plot: Plot, field: Field, thresholded: bool = False, width: float = LINE) -> None:
    """The most probable class as a colour, and the boundary as a line."""
    theme, (classes, lead) = plot.canvas.theme, field.verdict()
    _fill(plot, class_pixels(theme, classes, np.ones_like(lead) if thresholded else lead))
    plot.curve(field.boundaries[:, 0], field.boundaries[:, 1], theme.ink, width)


def draw_values(plot: Plot, values: Array) -> None:
    """A regression's output, (side, side) and scaled to lie between −1 and 1."""
    _fill(plot, plot.canvas.theme.diverging(values, 0.75))


def _fill(plot: Plot, pixels: Array) -> None:
    area, cells = plot.area, 2 * (len(pixels) - 1)
    with plot.canvas.clipped(area):  # the outer samples lie on the edges, so half of each is outside
        plot.canvas.image(inset(area, -area.width() / cells, -area.height() / cells), pixels[::-1])
    plot.outline(plot.canvas.theme.muted)


def point_radius(plot: Plot, count: int) -> float:
    """Smaller as they crowd, in half units."""
    return (
        round(2 * min(max(0.2 * plot.area.width() / max(count, 1) ** 0.5, 1.5), 5.5 if count > 20 else 9)) / 2
    )


def draw_points(plot: Plot, points: Array, classes: Array, test: Array) -> None:
    """(n, 2) points with their class numbers. Those in the `test` mask are hollow."""
    radius = point_radius(plot, len(points))
    for hollow in (False, True):
        for k in np.unique(classes).tolist():
            x, y = points[(classes == k) & (test == hollow)].T
            plot.markers(x, y, k, plot.canvas.theme.classes[k], radius, hollow)


def draw_valued_points(plot: Plot, points: Array, values: Array, test: Array) -> None:
    """As `draw_points`, coloured by values between −1 and 1. Test points are diamonds."""
    theme, radius = plot.canvas.theme, point_radius(plot, len(points))
    levels = np.round(np.clip(values, -1, 1) * _LEVELS)
    for shape, chosen in ((DISC, ~test), (3, test)):
        for level in np.unique(levels[chosen]).tolist():
            color = mix(theme.background, theme.signed(level), 0.75 * abs(level) / _LEVELS)
            x, y = points[chosen & (levels == level)].T
            plot.markers(x, y, shape, color, radius + 0.5, outline=theme.ink)


def class_keys(theme: Theme, names: Sequence[str], test: bool) -> list[Key]:
    keys = [Key(name, theme.classes[k], "marker", k) for k, name in enumerate(names)]
    return [*keys, *[Key(_("test"), theme.muted, "hollow")] * test, Key(_("boundary"), theme.ink)]
