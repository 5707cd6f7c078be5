"""A network's answer over the plane, with the points that it learns from."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from nnviz.core.supervised.field import Field
from nnviz.drawing.layout import inset
from nnviz.drawing.legend import ROW, Key, legend_height
from nnviz.drawing.plots.plot import Plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import LINE, Theme, mix, ramp
from nnviz.model.arrays import Array

DIAMOND, CROSS = 3, 8  # markers: of a regression's test points; of the eraser, and of divergence
CROWD = 1000  # points, which then overlap
VALUE_STRENGTH = 0.75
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
    draw_boundary(plot, field, width)


def draw_boundary(plot: Plot, field: Field, width: float = LINE) -> None:
    x, y = field.boundaries.T
    plot.curve(x, y, plot.canvas.theme.ink, width if len(field.outputs) <= 5 else 0.6 * width)


def draw_values(plot: Plot, values: Array) -> None:
    """A regression's output, (side, side) and scaled to lie between −1 and 1."""
    _fill(plot, plot.canvas.theme.diverging(values, VALUE_STRENGTH))


def _fill(plot: Plot, pixels: Array) -> None:
    area, cells = plot.area, 2 * (len(pixels) - 1)
    with plot.canvas.clipped(area):  # the outer samples lie on the edges, so half of each is outside
        plot.canvas.image(inset(area, -area.width() / cells, -area.height() / cells), pixels[::-1])
    plot.outline(plot.canvas.theme.muted)


def point_radius(plot: Plot, count: int) -> float:
    """Smaller as they crowd, in half units."""
    radius = min(max(0.2 * plot.area.width() / max(count, 1) ** 0.5, 2), 5.5 if count > 20 else 9)
    return float(round(2 * radius) / 2)


def draw_points(
    plot: Plot, points: Array, classes: Array, test: Array, radii: tuple[float, float] | None = None
) -> None:
    """(n, 2) points with their class numbers. Those in the `test` mask are hollow, and take `radii[1]`."""
    canvas, places = plot.canvas, plot.pixels(*points.T)
    radii = radii or (point_radius(plot, len(points)),) * 2
    # A crowd is drawn a part at a time, or the last class would bury the others.
    crowded = len(points) > min(CROWD, plot.area.width() * plot.area.height() / 100)
    parts = np.random.default_rng(0).integers(8, size=len(points)) if crowded else 0
    count = len(canvas.theme.classes)
    groups = (2 * parts + test) * count + classes
    with canvas.clipped(inset(plot.area, -1.5 * radii[1])):
        for group in np.flatnonzero(np.bincount(groups)).tolist():
            hollow, k = divmod(group % (2 * count), count)
            canvas.markers(places[groups == group], k, canvas.theme.classes[k], radii[hollow], bool(hollow))


def draw_valued_points(plot: Plot, points: Array, values: Array, test: Array) -> None:
    """As `draw_points`, coloured by values between −1 and 1. Test points are diamonds."""
    canvas, theme, places = plot.canvas, plot.canvas.theme, plot.pixels(*points.T)
    levels, radius = np.round(np.clip(values, -1, 1) * _LEVELS), point_radius(plot, len(points)) + 0.5
    with canvas.clipped(inset(plot.area, -1.5 * radius)):
        for shape, chosen in ((DISC, ~test), (DIAMOND, test)):
            for level in set(levels[chosen].tolist()):
                color = mix(theme.background, theme.signed(level), VALUE_STRENGTH * abs(level) / _LEVELS)
                canvas.markers(places[chosen & (levels == level)], shape, color, radius, outline=theme.ink)


def class_keys(theme: Theme, names: Sequence[str]) -> list[Key]:
    return [Key(name, theme.classes[k], "marker", k) for k, name in enumerate(names)]


def shortened(keys: Sequence[Key], width: float, lines: int) -> Sequence[Key]:
    """With long names cut as little as lets the legend fit. Their middles go: many begin alike."""

    def cut(name: str, half: int) -> str:
        return name if len(name) <= 2 * half + 3 else f"{name[:half].rstrip()}…{name[-half:].lstrip()}"

    for half in range(18, 2, -1):
        short = [key._replace(label=cut(key.label, half)) for key in keys]
        if legend_height(short, width) <= lines * ROW:
            break
    return short
