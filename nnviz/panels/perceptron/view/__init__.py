"""The view of `perceptron`: one or two planes, with the network and its examples beside them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.view import Button, Picture, View
from nnviz.core.formula import Id, Num
from nnviz.core.quantity import Quantity
from nnviz.core.settings import DATA, NETWORK, replaced
from nnviz.drawing.canvas import Align, Canvas
from nnviz.drawing.diagrams.edges import Edges
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.plots.curves import Curve, draw_curves, plot_curves
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, HEADING, LARGE, SMALL, THICK, THIN
from nnviz.i18n import N_, _
from nnviz.panels.perceptron.scene import TrainedFrame
from nnviz.panels.perceptron.scene.frame import BIAS, PlaneFrame, RuleFrame
from nnviz.panels.perceptron.scene.settings import GATES, Gate
from nnviz.panels.perceptron.view.plane import draw_hidden, draw_input, draw_single, hidden_color, is_asked

HEADLINE = 32
_CROSSING = 0.7  # how far along a slanting edge its weight is, so as to be past the crossing
_COMMON: tuple[Gate, ...] = ("and", "or", "nand", "xor")
_LEAST_ROW, _TALLEST_ROW = 20, 54
_VERDICT = 28  # the width of the column of ticks and crosses


def draw_network(canvas: Canvas, rect: QRectF, frame: PlaneFrame) -> None:
    theme, weights = canvas.theme, frame.network.weights
    units = [frame.hidden_units, [frame.output]] if frame.last else [[frame.output]]
    rect = around(rect.center(), min(rect.width(), 440), min(rect.height(), 230))
    radius, size = min(24, rect.height() / 7.5, rect.width() / 14), BODY if rect.width() > 290 else SMALL
    inner = inset(rect, radius + 2, radius + (26 if frame.last else 6))
    across = (0, 0.58, 0.96) if frame.last else (0, 0.9)
    heights = [(inner.top(), inner.bottom())] * (frame.last + 1) + [(inner.center().y(),)]
    places = [
        np.array([(inner.left() + share * inner.width(), y) for y in column])
        for share, column in zip(across, heights, strict=True)
    ]
    edges = Edges(weights, places[:-1], places[1:])
    edges.draw(canvas, 5)
    edges.add_routes(canvas, lambda id: id.place[1:] if id.name == "w" and id.place[-1] != BIAS else None)
    symbols = [("x_1", "x_2"), *[("h_1", "h_2")] * frame.last, ("ŷ",)]
    for layer, column in enumerate(places):
        for j, centre in enumerate(column):
            color = hidden_color(theme, j) if 0 < layer <= frame.last else theme.ink
            canvas.circle(QPointF(*centre), radius, theme.panel, color, THIN if color == theme.ink else THICK)
            canvas.formula(symbols[layer][j], QPointF(*centre) - QPointF(0, 2), LARGE)

    widest = Num(-float(np.abs(frame.network.parameters).max()))
    decimals = canvas.fitted(widest, rect.width() / (8 if frame.last else 5), size).decimals
    level = 0.5 if inner.height() > 100 else 0.36  # a level edge's weight keeps clear of the crossing ones

    def write(layer: int, j: int, i: int, at: QPointF, prefix: str = "") -> None:
        weight, neuron = units[layer][j].w[i], tuple(frame.neuron(layer, j).tolist())

        def change(value: float) -> None:
            canvas.host.edit(**frame.with_neuron(layer, j, replaced(neuron, i, value)))

        edit = Editable(weight.value, change, 0.05) if frame.editable else None
        if isinstance(frame, RuleFrame) and frame.position % 1:  # it counts along with the line
            weight = replace(weight, value=round(float(frame.gliding()[i]), max(decimals or 0, 2)))
        name, short = _("Bias") if i == BIAS else _("Weight"), replace(weight, decimals=decimals)
        canvas.number(short, at, size, prefix=prefix, bold=True, pill=i != BIAS, edit=edit, name=name)

    for layer, matrix in enumerate(weights):
        for j in range(len(matrix)):
            for i in range(2):
                start, end = edges.line(layer, j, i)
                share = level if i == j else _CROSSING
                write(layer, j, i, start + (end - start) * (0.5 if layer == frame.last else share))
            side = -1 if len(matrix) == 2 and not j else 1
            at = QPointF(*places[layer + 1][j]) + QPointF(0, side * (radius + 14))
            if layer:  # clear of the weights that lead to it
                at = QPointF(at.x() - 12, inner.bottom() + 6)
            write(layer, j, BIAS, at, "c = " if layer else "b = ")


def draw_count(canvas: Canvas, frame: PlaneFrame, at: QPointF, align: Align = "right") -> None:
    color = canvas.theme.ink if frame.wrong.any() else canvas.theme.good
    canvas.number(frame.mistakes(), at, HEADING, color, prefix=_("Mistakes:") + " ", bold=True, align=align)


def draw_mistakes(canvas: Canvas, rect: QRectF, frame: RuleFrame) -> None:
    history = frame.history[:-1] if is_asked(canvas) else frame.history
    x = Axis(0, max(frame.end - 1, 1), _("examples seen"), whole=True)
    plot = Plot(canvas, rect, x, Axis(0, max(len(frame.x), 1), _("mistakes"), whole=True))
    seen = np.arange(len(history))
    plot_curves(plot, [Curve(seen.repeat(2)[1:], history.repeat(2)[:-1], canvas.theme.accent)], len(seen))


def draw_loss(canvas: Canvas, rect: QRectF, frame: TrainedFrame) -> None:
    losses = frame.losses[: frame.step + 1]
    strip, at = rect.height() < 150, rect.topLeft() + QPointF(4, HEADLINE / 2)
    if len(frame.x):
        loss = canvas.fitted(frame.loss(), 76, HEADING)
        canvas.number(loss, at, HEADING, prefix="L = ", bold=True, align="left")
        offset = QPointF(0, HEADLINE) if strip else QPointF(rect.width() - 8, 0)
        draw_count(canvas, frame, at + offset, "left" if strip else "right")
    rect = rect.adjusted(150, 0, 0, 0) if strip else rect.adjusted(0, HEADLINE, 0, 0)
    curve = Curve(np.arange(len(losses)), losses, canvas.theme.ink)
    draw_curves(canvas, rect, "", [curve], frame.step, end=frame.settings.epochs, label=_("loss"))


def draw_table(canvas: Canvas, rect: QRectF, frame: PlaneFrame) -> None:
    """All the examples if they fit, or else those around the present one."""
    theme, settings, count = canvas.theme, frame.settings, len(frame.x)
    if not count:
        text = _("Click the plane to add points.")
        canvas.paragraph(text, inset(rect, 0, HEADLINE), color=theme.muted, align="centre")
        return
    if settings.dataset == "table" and rect.height() > 250 and not canvas.attention.on_paper:
        gates, rect = rows(around(rect.center(), rect.width(), min(rect.height(), 360)), Fixed(38), 1, gap=4)
        for gate, cell in zip(_COMMON, columns(gates, *[1] * len(_COMMON), gap=0), strict=True):
            choose = partial(canvas.host.edit, gate=gate)
            canvas.button(_(GATES[gate]), cell.center(), choose, primary=gate == settings.gate)
    gap = 8 if rect.height() > 200 else 0  # under the headline
    shown = min(count, max(1, int((rect.height() - HEADLINE - gap - HEADER) / _LEAST_ROW)))
    rect = around(rect.center(), rect.width(), min(rect.height(), HEADLINE + HEADER + _TALLEST_ROW * shown))
    first = min(max((frame.current or 0) - shown // 2, 0), count - shown)
    title = _(GATES[settings.gate]) if settings.dataset == "table" else _("Points")
    if shown < count:
        title = _("{first}–{last} of {count}").format(first=first + 1, last=first + shown, count=count)
    headline, body = rows(rect, Fixed(HEADLINE), 1, gap=gap)
    canvas.text(title, QPointF(rect.left(), headline.center().y()), bold=True, align="left")
    if not is_asked(canvas):
        draw_count(canvas, frame, QPointF(rect.right() - 4, headline.center().y()))
    lines = [_line(canvas, frame, row, body.width()) for row in range(first, first + shown)]
    titles = [
        Column(quantity[first], "centre") for quantity in (*frame.inputs, *_computed(frame), frame.targets)
    ]
    Table(canvas, body, [*titles, Column(align="centre", width=_VERDICT)], lines, HEADING).draw()


def _computed(frame: PlaneFrame) -> list[Quantity]:
    between = [unit.a for unit in frame.hidden_units] or [frame.output.z]
    return [*between, frame.output.a]


def _line(canvas: Canvas, frame: PlaneFrame, row: int, width: float) -> Row:
    theme, current = canvas.theme, row == frame.current
    short_columns = 150 if frame.settings.dataset == "table" else 190
    room = (width - short_columns) / (1 + frame.last)  # for each long number
    secret = is_asked(canvas) and not current  # another row may have the same answer
    judged = canvas.known(frame.output.a[row]) and not is_asked(canvas)
    sign, color = ("✗", theme.ink) if frame.wrong[row] else ("✓", theme.good)
    cells = [
        *(Cell(x[row]) for x in frame.inputs),
        *(Cell("" if secret else canvas.fitted(quantity[row], room)) for quantity in _computed(frame)),
        Cell("00", draw=partial(_draw_target, canvas, frame, row)),
        Cell(sign if judged else "", color, bold=True),
    ]
    pointed = theme.panel if canvas.hovered(frame.targets[row].id) else None
    fill = theme.highlight if current else pointed
    if not (frame.last and frame.editable):
        return Row(cells, fill=fill)
    name = _("Follow example {number}").format(number=row + 1)
    return Row(cells, Id("row", (row,)), name, click_to_edit(canvas.host, example=row), fill)


def _draw_target(canvas: Canvas, frame: PlaneFrame, row: int, cell: QRectF, size: int) -> None:
    chip = around(cell.center(), cell.width() + size / 2, min(cell.height() - 3, 30))
    color = canvas.theme.classes[frame.y[row]]
    fill = canvas.theme.tint(color, 0.16)
    canvas.box(chip, fill, color, THIN, radius=6)
    canvas.text(str(frame.y[row]), chip.center(), size, color, bold=True, on=fill)
    name = _("Change the target of example {number}").format(number=row + 1)
    flip = click_to_edit(canvas.host, **frame.settings.flipped(row))
    canvas.add(Handle(chip, frame.targets[row].id, name, click=flip))


class PerceptronView(View[PlaneFrame]):
    hint = N_(
        "Drag the line until no point is ringed, or let Step find it. Click a target to change the gate."
    )
    help = N_(
        "A perceptron predicts 1 on one side of a line and 0 on the other. Turn the line by its end grips, "
        "move it by the middle one, or type its weights. Step applies the perceptron learning rule to one "
        "example at a time, until a whole epoch has no mistake or the weights repeat.\n"
        "No line solves XOR. Add a hidden layer, and Step carries the input grid into hidden space, where "
        "one line is enough, unless the activation is linear. Training the same network from random weights "
        "does not always succeed."
    )
    card_height = 150

    def pictures(self, frame: PlaneFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if frame.settings.mode == "single":
            return _single_pictures(area)
        training = frame.settings.mode == "training"
        last = Picture("loss", area, draw_loss) if training else Picture("table", area, draw_table)
        if not (compact and area.width() < 800 and area.height() < 470):
            return _hidden_pictures(area, last)
        if training:
            top, strip = rows(area, 1, Fixed(112), gap=0)
            return [*_planes(*columns(top, 1, 1)), last._replace(rect=strip)]
        before, after = _planes(*columns(area, 1, 1))
        if frame.position > 0:  # until the grid sets off, the network has the place of hidden space
            return [before, after]
        return [before, *_under_network(last._replace(rect=after.rect), 0.5, 138)]

    def buttons(self) -> Sequence[Button]:
        host = self.host

        def add_layer() -> None:
            host.edit(**(changes := self.present().settings.with_hidden_layer()))
            if changes["mode"] == "training":
                host.play()

        def train() -> None:
            settings = self.present().settings
            changes = dict(settings.reseeded()) if settings.mode == "training" else {"mode": "training"}
            host.edit(**changes, activation=settings.activation.replace("step", "sigmoid"))
            host.go(0)
            host.play()

        def erase() -> None:
            host.edit(points=())

        def keep() -> None:
            host.edit(**host.frame_as(TrainedFrame).kept())

        return (
            Button(N_("Erase all points"), DATA, erase, when=lambda s: s.dataset == "points"),
            Button(N_("Add a hidden layer"), NETWORK, add_layer, when=lambda s: s.mode == "single"),
            Button(
                N_("Textbook weights"),
                NETWORK,
                add_layer,
                when=lambda s: s.mode != "single" and s.dataset == "table",
            ),
            Button(N_("Train from random weights"), NETWORK, train, when=lambda s: s.mode != "single"),
            Button(N_("Edit these weights"), NETWORK, keep, when=lambda s: s.mode == "training"),
        )


def _planes(before: QRectF, after: QRectF) -> list[Picture]:
    return [Picture("input", before, draw_input), Picture("hidden", after, draw_hidden)]


def _under_network(picture: Picture, share: float, least: float) -> list[Picture]:
    """The picture keeps a `share` of its height, or all of it if that would be less than the `least`."""
    network, below = rows(picture.rect, 1 - share, share, gap=6)
    if below.height() < least:
        return [picture]
    return [Picture("network", network, draw_network), picture._replace(rect=below)]


def _single_pictures(area: QRectF) -> list[Picture]:
    side = min(max(area.height(), 380), 0.56 * area.width())
    if area.width() - side < 560:
        plane, rest = columns(area, Fixed(side), 1, gap=24)
        beside = _under_network(Picture("table", rest, draw_table), 0.62, 180)
        return [Picture("plane", plane, draw_single), *beside]
    table, plane, rest = columns(area, 1, Fixed(side), 1, gap=24)
    network, curve = rows(rest, 1, 1)
    after = Picture("network", network, draw_network), Picture("mistakes", curve, draw_mistakes)
    return [Picture("table", table, draw_table), Picture("plane", plane, draw_single), *after]


def _hidden_pictures(area: QRectF, last: Picture) -> list[Picture]:
    """The network and the `last` picture go under the planes or beside them, as leaves the planes larger."""
    top, foot = rows(area, 1, Fixed(max(166, 0.28 * area.height())), gap=4)
    before, after, rest = columns(area, 1, 1, Fixed(max(230, 0.27 * area.width())), gap=12)
    if min(top.width() / 2, top.height()) <= 0.9 * min(before.width(), before.height()):
        return [*_planes(before, after), *_under_network(last._replace(rect=rest), 0.5, 147)]
    left, right = columns(foot, 1, 1, gap=40)
    return [*_planes(*columns(top, 1, 1)), Picture("network", left, draw_network), last._replace(rect=right)]


VIEW_TYPE = PerceptronView
