"""The view of `neuron`: its diagram, its activation's curve, and w and x as arrows."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from nnviz.controls.view import Button, Picture, View
from nnviz.core import names
from nnviz.core.formula import Id, Num
from nnviz.drawing.callouts import draw_callout, draw_node
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.edges import weight_keys
from nnviz.drawing.edits import choice_menu, editable_entry
from nnviz.drawing.fitting import type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import around, columns, inset, rows
from nnviz.drawing.legend import draw_legend
from nnviz.drawing.plots.graphs import centred_axis, draw_graph, draw_origin, trace
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.shapes import straight
from nnviz.drawing.theme import BODY, HEADING, LINE, SMALL, THIN
from nnviz.i18n import N_, _, subscript
from nnviz.panels.neuron.scene import INPUTS, MOST_INPUTS, NeuronFrame
from nnviz.panels.neuron.view.plane import draw_plane

_HEADER = 32
_WIDE = 520  # the least width for labels in full
_STACKING = 62  # the least distance between inputs for a product to fit between their weights
# The places of the weights, the edges' bends, the sum and the activation, as shares of the way across.
_STACKED = 0.235, 0.335, 0.57, 0.79  # each product is over or under its weight
_IN_LINE = 0.17, 0.395, 0.62, 0.81  # it follows its weight
_CRAMPED = 0.24, 0.354, 0.62, 0.81  # it is written only in its own step


def draw_diagram(canvas: Canvas, rect: QRectF, frame: NeuronFrame) -> None:
    _Diagram(canvas, rect, frame).draw()


class _Diagram:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: NeuronFrame) -> None:
        self.canvas, self.frame, self.rect = canvas, frame, rect
        body = draw_legend(canvas, rect, weight_keys(canvas.theme)).adjusted(0, _HEADER, 0, 0)
        self.middle = body.center().y()
        self.routes: dict[Id | None, QPainterPath] = {}  # along which each number's step travels
        self.pitch = min(body.height() / len(frame.x), 0.26 * rect.width())
        self.radius = min(0.072 * rect.width(), 0.26 * body.height(), 56)
        self.size = type_within(min(rect.width() / 30, self.pitch / 2.2))
        self.wide, self.stacked = rect.width() >= _WIDE, self.pitch >= _STACKING
        unstacked = _IN_LINE if self.wide else _CRAMPED
        self.input_x, self.output_x = rect.left() + max(self.radius + 6, 38), rect.right() - self.radius - 8
        self.weight_x, self.bend_x, self.sum_x, self.box_x = (
            self.input_x + share * (self.output_x - self.input_x)
            for share in (_STACKED if self.stacked else unstacked)
        )

    def draw(self) -> None:
        canvas, frame, radius = self.canvas, self.frame, self.radius
        self._headers()
        heights = self.middle + (np.arange(len(frame.x)) - (len(frame.x) - 1) / 2) * self.pitch
        for i, y in enumerate(heights.tolist()):
            self._edge(i, y)
            self._input(i, y)
            self._product(i, self._weight(i, y))
        self._bias()
        total = draw_node(canvas, QPointF(self.sum_x, self.middle), radius, frame.z)
        output = draw_node(canvas, QPointF(self.output_x, self.middle), radius, frame.y)
        box = around(QPointF(self.box_x, self.middle), 1.4 * radius)
        for start, end in ((total.right(), box.left()), (box.right(), output.left())):
            canvas.arrow(QPointF(start + 2, self.middle), QPointF(end - 2, self.middle), canvas.theme.ink)
        self._activation(box)
        self.routes[frame.z.id] = straight(total.center(), output.center())
        canvas.routes.append(self.routes.get)
        at, dot = QPointF(self.sum_x + 12, total.top() - 20), self._fitted(frame.dot, 0.14)
        canvas.number(dot, at, min(self.size, HEADING), prefix="w·x = ", bold=True)

    def _fitted(self, number: Num, share: float, size: int = SMALL) -> Num:
        return self.canvas.fitted(number, share * self.rect.width(), size)

    def _headers(self) -> None:
        canvas, count, y = self.canvas, len(self.frame.x), self.rect.top() + 11
        titles = {self.input_x: _("Inputs"), self.weight_x: _("Weights"), self.sum_x: _("Sum")}
        titles |= {self.box_x: _("Activation")} if self.wide else {}
        for x, title in (titles | {self.output_x: _("Output")}).items():
            canvas.text(title, QPointF(x, y), BODY if self.wide else SMALL, bold=True)
        for sign, wanted, offset, name in (
            ("−", count - 1, -42, _("Remove an input")),
            ("+", count + 1, -14, _("Add an input")),
        ):
            resize = partial(self.canvas.host.edit, **self.frame.settings.resized(wanted))
            at = self.rect.bottomRight() + QPointF(offset, -12)
            canvas.button(sign, at, resize if 1 <= wanted <= MOST_INPUTS else None, name=name)
        if self.rect.width() > 420 and not canvas.attention.on_paper:
            at = self.rect.bottomRight() + QPointF(-62, -11)
            canvas.text(_("Inputs"), at, SMALL, canvas.theme.muted, align="right")

    def _stroke(self, path: QPainterPath, value: float, lit: bool) -> None:
        theme = self.canvas.theme
        width = 1.5 + min(9, self.pitch / 5) * float(np.tanh(abs(value) / 1.5))
        if lit:
            self.canvas.path(path, None, theme.highlight, width + 10)
        self.canvas.path(path, None, theme.tint(theme.signed(value), 0.75), width)

    def _edge(self, i: int, y: float) -> None:
        """Level as far as the weight and the product, then bending into the sum."""
        weight, product = self.frame.w[i], self.frame.products[i]
        end = QPointF(self.sum_x - 0.7 * self.radius, self.middle + (y - self.middle) * 0.14)
        half = (self.bend_x + end.x()) / 2
        bend = QPainterPath(QPointF(self.bend_x, y))
        bend.cubicTo(QPointF(half, y), QPointF(half, end.y()), end)
        (path := straight(QPointF(self.input_x, y), QPointF(self.bend_x, y))).connectPath(bend)
        lit = self.canvas.hovered(weight.id) or self.canvas.lit(product.id)
        self._stroke(path, weight.value, lit)
        (onward := straight(QPointF(self.weight_x, y), QPointF(self.bend_x, y))).connectPath(bend)
        self.routes[weight.id] = straight(QPointF(self.input_x, y), QPointF(self.weight_x, y))
        self.routes[product.id] = onward

    def _input(self, i: int, y: float) -> None:
        x = self._fitted(self.frame.x[i], 0.14 if self.stacked else 0.08)
        radius = min(self.radius, self.pitch / 2 - (5 if self.stacked else 1.5))
        edit = editable_entry(self.canvas.host, self.frame.settings, "input", i)
        name = _("Input x{index}").format(index=subscript(i + 1))
        draw_node(self.canvas, QPointF(self.input_x, y), radius, x, edit, name)

    def _weight(self, i: int, y: float) -> QRectF:
        canvas, index, size = self.canvas, subscript(i + 1), self.size
        weight, at = self._fitted(self.frame.w[i], 0.09, size), QPointF(self.weight_x, y)
        prefix = f"w{index} = " if self.stacked and self.wide else "× "
        edit = editable_entry(canvas.host, self.frame.settings, "weights", i)
        name = _("Weight w{index}").format(index=index)
        return canvas.number(weight, at, size, prefix=prefix, bold=True, pill=True, edit=edit, name=name)

    def _product(self, i: int, weight: QRectF) -> None:
        canvas, index, y = self.canvas, subscript(i + 1), weight.center().y()
        product = self._fitted(self.frame.products[i], 0.14 if self.stacked else 0.1)
        size, below = min(self.size, BODY), weight.bottom() + 13
        fits = self.wide and text_width(product.text(canvas.decimals), SMALL) <= 0.13 * self.rect.width()
        if self.stacked and self.wide:
            outside = weight.top() - 13 if y < self.middle - 1 else below
            canvas.number(product, QPointF(self.weight_x + 8, outside), size, prefix=f"w{index}x{index} = ")
        elif self.stacked:  # a bare "=" is read after its weight
            canvas.number(product, QPointF(self.weight_x, below), size, prefix="= ")
        elif fits or self.frame.now.about == product.id:
            at = QPointF(self.weight_x + 3 * self.size + 4, y)
            canvas.number(product, at, SMALL, prefix="= ", align="left", pill=True)

    def _bias(self) -> None:
        bias, at = self.frame.b, QPointF(self.sum_x, self.middle + self.radius + 28)
        path = self.routes[bias.id] = straight(at, QPointF(self.sum_x, self.middle))
        self._stroke(path, bias.value, self.canvas.lit(bias.id))
        edit = Editable(bias.value, lambda value: self.canvas.host.edit(bias=value))
        bias, name = self._fitted(bias, 0.12), _("Bias b")
        self.canvas.number(bias, at, self.size, prefix="b = ", bold=True, pill=True, edit=edit, name=name)

    def _activation(self, box: QRectF) -> None:
        """A small picture of the function, which opens a menu of the others."""
        canvas, theme = self.canvas, self.canvas.theme
        lit = canvas.hovered(Id("activation")) or self.frame.topic == "y"
        canvas.box(box, theme.highlight if lit else theme.panel, theme.ink, THIN, radius=10)
        graph, inner = self.frame.curve(5), inset(box, 0.18 * box.width(), 0.24 * box.width())
        across = np.interp(graph.z, (-5, 5), (inner.left(), inner.right()))
        down = np.interp(graph.values, span(graph.values, 0), (inner.bottom(), inner.top()))
        canvas.polyline(np.column_stack((across, down)), theme.ink, LINE)
        label = f"{_(names.ACTIVATIONS[self.frame.settings.activation])} ▾"
        at = QPointF(box.center().x() + 4, self.middle + self.radius + 4)
        written = canvas.text(label, at, SMALL, theme.muted)
        menu = choice_menu(self.canvas.host, "activation", names.ACTIVATIONS)
        canvas.add(Handle(box.united(written), Id("activation"), _("Activation"), menu=menu))


def draw_curve(canvas: Canvas, rect: QRectF, frame: NeuronFrame) -> None:
    theme, z, y = canvas.theme, frame.z, frame.y
    reach = max(4, 2 * math.ceil(abs(z.value) / 2)) if canvas.shows(z) else 4
    graph = frame.curve(reach)
    up = Axis(*span(graph.values, 0.14), "ŷ", whole=frame.settings.activation != "sigmoid")
    plot = Plot(canvas, rect, centred_axis(reach, _("sum z")), up, _("The activation’s curve"))
    draw_origin(plot)
    draw_graph(plot, graph, theme.ink)
    if not canvas.shows(z):
        return
    avoid = trace(plot, graph.z, graph.values)
    plot.curve((z.value, z.value), (up.low, y.value), theme.muted, THIN, dashed=True)
    if canvas.shows(y):
        plot.curve((-reach, z.value), (y.value, y.value), theme.muted, THIN, dashed=True)

        def move(to: float, _height: float) -> None:
            canvas.host.edit(bias=round(to - frame.dot.value, 2) + 0.0)

        plot.grip(z.value, y.value, theme.accent, move, _("Slide z along the curve: this changes the bias"))
        at = plot.point(z.value, y.value)
        towards = (-1, -0.6) if at.y() > plot.area.top() + 44 else (1, 0.25)
        draw_callout(canvas, y, at, plot.area, "ŷ = ", towards=towards, avoid=avoid)
    foot = plot.point(z.value, up.low)
    draw_callout(canvas, z, foot, plot.area, "z = ", towards=(1, -0.2), avoid=avoid, gap=8)


class NeuronView(View[NeuronFrame]):
    hint = N_("Drag the arrows w and x, or any weight, and watch the output. Step works it out by hand.")
    help = N_(
        "A neuron multiplies each input by a weight, adds the products and a bias, and passes that sum z "
        "through its activation. Drag an input, a weight or the bias up and down, or click it and type.\n"
        "The weights and the inputs are also two arrows, and their dot product depends on their lengths and "
        "on the angle between them. The colour behind them is the output that the neuron would give if x "
        "ended there. With more than two inputs, you see the one plane that holds both arrows."
    )

    def pictures(self, frame: NeuronFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        left, right = columns(area, 1.3, 1, gap=0.028 * area.width())
        plane = Picture("plane", right, draw_plane)
        if not compact or area.height() >= 520:
            top, bottom = rows(left, 1.05 + 0.1 * len(frame.x), 1, gap=12)
            return [Picture("diagram", top, draw_diagram), Picture("curve", bottom, draw_curve), plane]
        if frame.topic in ("product", "dot", "z"):
            return [Picture("diagram", area, draw_diagram)]
        beside = Picture("curve", right, draw_curve) if frame.topic == "y" else plane
        return [Picture("diagram", left, draw_diagram), beside]

    def buttons(self) -> Sequence[Button]:
        def resize(change: int) -> None:
            settings = self.present().settings
            self.host.edit(**settings.resized(len(settings.input) + change))

        return (
            Button(N_("Add an input"), INPUTS, partial(resize, 1), when=lambda s: len(s.input) < MOST_INPUTS),
            Button(N_("Remove an input"), INPUTS, partial(resize, -1), when=lambda s: len(s.input) > 1),
        )


VIEW_TYPE = NeuronView
