"""The input plane and hidden space: the examples, the neurons' lines, and which side answers what."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.settings import replaced
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.plots.sheet import draw_grid, sheet_plot, square_plot
from nnviz.drawing.theme import BODY, LARGE, LINE, THICK, THIN, Theme, colormap
from nnviz.i18n import _, subscript
from nnviz.model.arrays import Array
from nnviz.model.perceptron.separation import cut, through
from nnviz.panels.perceptron.scene import HIDDEN, OUTPUT, SUMS, HiddenFrame
from nnviz.panels.perceptron.scene.frame import PlaneFrame, RuleFrame
from nnviz.panels.perceptron.scene.settings import HIGH, LOW, MOST_POINTS

_GRIPS = 0.1  # how far inside the plot a line's grips lie, as a share of its side


def hidden_color(theme: Theme, j: int) -> str:
    return theme.classes[2 + j]


def is_asked(canvas: Canvas) -> bool:
    """Whether the class is being asked, so that no shading, ring or other row may give the answer away."""
    return bool(canvas.attention.hidden)


def _class_keys(theme: Theme) -> list[Key]:
    targets = [Key(f"y = {label}", theme.classes[label], "marker", label) for label in (0, 1)]
    return [*targets, Key(_("mistake"), theme.ink, "hollow")]


def _shades(theme: Theme) -> tuple[str, ...]:
    """Where the network answers 0, and where it answers 1."""
    return tuple(theme.tint(color, 0.16) for color in theme.classes[:2])


def _shade_keys(theme: Theme) -> list[Key]:
    return [Key(f"ŷ = {label}", shade, "patch") for label, shade in enumerate(_shades(theme))]


def _if_room(keys: list[Key], rect: QRectF) -> list[Key]:
    """A small plot does without its legend: the table has the same colours."""
    return keys if rect.height() > 240 or rect.width() > rect.height() + 100 else []


def _input_plot(canvas: Canvas, rect: QRectF, frame: PlaneFrame, title: str, keys: list[Key]) -> Plot:
    ticks = {value: i18n.number(value) for value in (0.0, 0.5, 1.0)}
    x, y = (Axis(LOW, HIGH, f"x{subscript(i)}", ticks=ticks) for i in (1, 2))
    plot = square_plot(canvas, rect, x, y, title, _if_room(keys, rect))
    settings = frame.settings

    def add(at: QPointF) -> None:
        if len(settings.points) == MOST_POINTS:
            message = _("There is room for {most} points. Erase one first.")
            canvas.host.complain(message.format(most=MOST_POINTS))
        else:
            canvas.host.edit(points=(*settings.points, (*np.round(plot.value(at), 2), int(settings.click))))

    if settings.dataset == "points" and settings.click != "erase":
        canvas.add(Handle(plot.area, name=_("Click to add a point"), click=add))
    return plot


def draw_single(canvas: Canvas, rect: QRectF, frame: RuleFrame) -> None:
    theme = canvas.theme
    keys = [*_class_keys(theme), *_shade_keys(theme)]
    keys += [] if frame.current is None else [Key(_("next line"), theme.muted, "dashed")]
    plot = _input_plot(canvas, rect, frame, "", keys)
    _shade_sides(plot, frame.gliding())
    if frame.finished and not frame.has_line:
        _draw_hulls(plot, frame)
    if frame.current is not None and frame.wrong[frame.current] and not is_asked(canvas):
        _stroke(plot, _ends(plot, frame.following), theme.muted, LINE, dashed=True)
    _draw_line(plot, frame, (0, 0), frame.gliding(), theme.ink, "w")
    _draw_examples(plot, frame, frame.x, movable=True)


def draw_input(canvas: Canvas, rect: QRectF, frame: HiddenFrame) -> None:
    theme = canvas.theme
    plot = _input_plot(canvas, rect, frame, _("Input space"), _class_keys(theme))

    def draw_boundary(layer: Canvas) -> None:
        z = frame.output_map() + 1e-9  # at 0 the answer is 1
        steepness = np.hypot(*np.gradient(z)) + 1e-12  # a smooth edge, one sample wide
        plot.on(layer).image(colormap(0.5 + z / steepness * 0.7, _shades(theme)))

    if frame.answered and not is_asked(canvas):
        with canvas.faded(frame.answered):
            key = frame.network.parameters.tobytes(), frame.settings.activation
            canvas.cached("boundary", key, plot.area, draw_boundary)
    draw_grid(plot, frame.sheets[0], straight=True)
    for j in range(2):
        _draw_line(plot, frame, (0, j), frame.neuron(0, j), hidden_color(theme, j), f"h{subscript(j + 1)}")
    _draw_examples(plot, frame, frame.x, movable=True, judged=frame.answered > 0.5)


def draw_hidden(canvas: Canvas, rect: QRectF, frame: HiddenFrame) -> None:
    theme, sheet, stage = canvas.theme, frame.sheet, min(round(frame.stage), HIDDEN)
    titles = (_("Before the layer"), _("After W x + b"), _("Hidden space"))
    keys = [*_shade_keys(theme), Key(_("output"), theme.ink)]
    plot = sheet_plot(canvas, rect, sheet, "xzh"[stage], titles[stage], _if_room(keys, rect))
    if frame.step < OUTPUT and frame.step and is_asked(canvas):
        canvas.text("?", plot.area.center(), LARGE, theme.muted, bold=True)
        return
    arrived = max(frame.stage - HIDDEN, 0)
    with canvas.faded(arrived):
        _shade_sides(plot, frame.neuron(1, 0))
    torn = min(max(frame.stage - SUMS, 0), 1) if frame.settings.activation == "step" else 0
    if torn < 1:  # a step leaves nothing between the corners
        with canvas.faded(1 - torn):
            draw_grid(plot, sheet, straight=frame.stage <= SUMS)
    if frame.step == frame.end and not frame.has_line:
        _draw_hulls(plot, frame)
    if arrived:
        with canvas.faded(arrived):
            _draw_line(plot, frame, (1, 0), frame.neuron(1, 0), theme.ink, "v")
    _draw_examples(plot, frame, sheet.points, movable=False, judged=arrived == 1)


def _box(plot: Plot, margin: float = 0) -> tuple[Sequence[float], Sequence[float]]:
    return (plot.x.value(margin), plot.y.value(margin)), (plot.x.value(1 - margin), plot.y.value(1 - margin))


def _ends(plot: Plot, neuron: Array, margin: float = 0) -> Array:
    return cut(neuron.tolist(), *_box(plot, margin))[1]


def _stroke(plot: Plot, points: Array, color: str, width: float, dashed: bool = False) -> None:
    plot.curve(points[:, 0], points[:, 1], color, width, dashed)


def _shade_sides(plot: Plot, neuron: Array) -> None:
    canvas, theme = plot.canvas, plot.canvas.theme
    if is_asked(canvas):
        return
    canvas.box(plot.area, _shades(theme)[0])
    if len(part := cut(neuron.tolist(), *_box(plot))[0]):
        canvas.polygon(plot.pixels(*part.T), _shades(theme)[1])
    plot.outline(theme.border)


def _draw_hulls(plot: Plot, frame: PlaneFrame) -> None:
    for color, corners in zip(plot.canvas.theme.classes, frame.hulls(), strict=False):
        if len(corners) > 1:
            plot.canvas.polygon(plot.pixels(*corners.T), color, alpha=0.2)
            _stroke(plot, np.vstack((corners, corners[:1])), color, LINE)


def _draw_line(
    plot: Plot, frame: PlaneFrame, which: tuple[int, int], neuron: Array, color: str, label: str
) -> None:
    """The line, and an arrow to the side that answers 1. Its end grips turn it, and its middle moves it."""
    ends = _ends(plot, neuron)
    if not len(ends):
        return
    _stroke(plot, ends, color, THICK)
    start, end = inner if len(inner := _ends(plot, neuron, _GRIPS)) else ends
    middle = (start + end) / 2
    normal = QLineF(plot.point(*start), plot.point(*end)).normalVector()
    if normal.length() < 1:
        return
    feet = [plot.point(*(start + share * (end - start))) for share in (0.3, 0.7, 0.15, 0.85)]
    unit = QPointF(normal.dx(), normal.dy()) / normal.length()
    _draw_direction(plot, feet, unit, frame.values[2 * which[0]], color, label)
    if not frame.editable:
        return

    def place(first: Sequence[float], second: Sequence[float]) -> None:
        moved = through(first, second, neuron.tolist())
        if size := np.hypot(moved[0], moved[1]):
            rounded = np.round(moved, 2 if size > 0.3 else 5).tolist()
            plot.canvas.host.edit(**frame.with_neuron(*which, rounded))

    turn, move = _("Turn the line of {name}"), _("Move the line of {name}")
    grips = (
        (start, lambda *at: place(at, end), turn),
        (end, lambda *at: place(start, at), turn),
        (middle, lambda *at: place(start + at - middle, end + at - middle), move),
    )
    for k, ((x, y), drag, name) in enumerate(grips):
        plot.grip(x, y, color, drag, name.format(name=label), Id("grip", (*which, k)))


def _draw_direction(
    plot: Plot, feet: list[QPointF], unit: QPointF, points: Array, color: str, label: str
) -> None:
    """A named arrow, from the first of the `feet` that leaves its name clear of the points and other text."""
    canvas, length = plot.canvas, min(44, plot.area.width() / 10)
    places = plot.pixels(*points.T)

    def name_of(foot: QPointF) -> QRectF:
        return around(foot + unit * (length + 13), 24)

    def is_clear(rect: QRectF) -> bool:
        near = np.abs(places - rect.center().toTuple()).max(axis=1) < 26
        written = (rect.intersects(other.rect) for other in canvas.labels)
        return plot.area.contains(rect) and not near.any() and not any(written)

    foot = next((foot for foot in feet if is_clear(name_of(foot))), feet[0])
    with canvas.clipped(plot.area):
        canvas.arrow(foot, foot + unit * length, color)
    if is_clear(named := name_of(foot)):
        canvas.box(named, canvas.theme.background, radius=12, alpha=0.85)
        canvas.text(label, named.center(), BODY, color, bold=True)


def _draw_examples(plot: Plot, frame: PlaneFrame, points: Array, movable: bool, judged: bool = True) -> None:
    canvas, theme, settings = plot.canvas, plot.canvas.theme, frame.settings
    radius = min(13, plot.area.width() / 26) * (1 if len(points) <= 4 else 0.68)
    places = [QPointF(*pixel) for pixel in plot.pixels(*points.T).tolist()]
    for row, at in enumerate(places):
        hovered = canvas.hovered(Id("y", (row,)))
        if hovered or row == frame.current:
            canvas.circle(at, 1.5 * radius + 6, theme.highlight, theme.ink if hovered else None, THIN)
        if judged and frame.wrong[row] and not is_asked(canvas):
            canvas.circle(at, 1.3 * radius + 4, None, theme.ink, LINE)
    for label in (0, 1):
        x, y = points[frame.y == label].T
        plot.markers(x, y, label, theme.classes[label], round(radius))

    def move(row: int, at: QPointF, start: QPointF, now: QPointF) -> None:
        point = (*np.round(plot.value(at + now - start), 2), frame.y[row])
        canvas.host.edit(points=replaced(settings.points, row, point))

    def erase(row: int) -> None:
        canvas.host.edit(points=settings.points[:row] + settings.points[row + 1 :])

    def press(row: int, _at: QPointF) -> None:
        if not movable:
            canvas.host.edit(example=row)
        elif free and settings.click == "erase":
            erase(row)
        else:
            canvas.host.edit(**settings.flipped(row))

    free = movable and settings.dataset == "points"
    name = _("Example {number}: click to change its target") if movable else _("Follow example {number}")
    for row, at in enumerate(places):
        rect, click = around(at, 2 * radius + 6), partial(press, row)
        drag = partial(move, row, at) if free else None
        menu = [(_("Erase this point"), partial(erase, row))] if free else []
        canvas.add(Handle(rect, Id("y", (row,)), name.format(number=row + 1), click, drag, menu=menu))
