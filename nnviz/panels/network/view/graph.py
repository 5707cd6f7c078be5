"""The network as neurons and edges, with its numbers on them where there is room."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core import names
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.edges import Edges, weight_keys
from nnviz.drawing.edits import choice_menu
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle, Menu
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LINE, SMALL, THIN
from nnviz.i18n import _
from nnviz.panels.network.scene import BACKWARD, UPDATE, NetworkFrame
from nnviz.panels.network.scene.settings import MOST_NEURONS
from nnviz.panels.network.view.actions import Actions
from nnviz.panels.network.view.numbers import Geometry, Numbers, shortened

_TINY = 6  # neurons with a smaller radius are the cells of a strip


def draw_graph(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
    _Graph(canvas, rect, frame, actions).draw()


class _Graph:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
        self.canvas, self.rect, self.frame, self.actions = canvas, rect, frame, actions
        self.calculation, self.settings = frame.calculation, frame.settings
        self.geometry = g = Geometry(frame, rect)
        self.numbered, self.radius, self.size, self.spacing = g.numbered, g.radius, g.size, g.spacing
        self.xs, self.centres = g.xs, g.centres
        self.edges = Edges(self.calculation.network.weights, self.centres[:-1], self.centres[1:])
        self.focus = actions.focus(frame, canvas.attention.selected)
        self.any_off = False  # of the neurons drawn so far

    def draw(self) -> None:
        self._edges()
        hovered = self.canvas.attention.hovered
        key = self.settings.sizes, self.settings.activations, self.xs.tobytes(), hovered
        strip = QRectF(self.rect.left() - 12, self.rect.top() - 4, self.rect.width() + 24, 56)
        self.canvas.cached("headers", key, strip, self._headers)
        loss = self._loss() if self.settings.target else None
        for column, size in enumerate(self.calculation.sizes):
            if self.radius < _TINY and size > 8:
                self._strip(column)
            else:
                for j in range(size):
                    self._neuron(column, j)
        if self.numbered:
            Numbers(self.canvas, self.frame, self.geometry, self.actions).draw()
            if loss:
                self._targets(loss)
        self._footer()

    def _edges(self) -> None:
        canvas = self.canvas
        thickest = 9.0 if self.numbered else max(2.0, self.radius / 3)
        if self.numbered:
            self.edges.draw(canvas, thickest)
        else:  # thousands, perhaps, which dragging an input leaves as they are
            key = (self.settings.weights, self.xs.tobytes(), self.centres[0].tobytes())
            canvas.cached("edges", key, self.rect, partial(self.edges.draw, thickest=thickest))
        self.edges.add_handle(canvas, self.rect, self._edge_handle)
        self.edges.add_routes(canvas, self._edge_of)
        for ids in (canvas.attention.step, [canvas.attention.hovered]):
            edges = {edge for id in ids if id and (edge := self._edge_of(id))}
            # The edges of one neuron stand out. A whole layer's would only blot one another out.
            if len({j for _layer, j, _i in edges}) == 1 or len({i for _layer, _j, i in edges}) == 1:
                for layer, j, i in sorted(edges):
                    self.edges.emphasise(canvas, layer, j, i, thickest)

    def _edge_of(self, id: Id) -> tuple[int, ...] | None:
        layers, place = self.calculation.layers, id.place
        of_weight = id.name in ("w", "dw", "w′") and len(place) == 3 and place[0] < len(layers)
        return place if of_weight and layers[place[0]].w.has(place[1:]) else None

    def _edge_handle(self, layer: int, j: int, i: int, at: QPointF) -> Handle:
        weight = self.calculation.layers[layer].w[j, i]
        edit = self.actions.editable(self.settings, weight.id)
        return Handle(around(at, 20), weight.id, self.canvas.written(weight), edit=edit)

    def _headers(self, canvas: Canvas) -> None:
        for column, size in enumerate(self.calculation.sizes):
            self._header(canvas, column, size)

    def _header(self, canvas: Canvas, column: int, size: int) -> None:
        at = QPointF(self.xs[column], self.rect.top() + 12)
        name = _("Input") if column == 0 else _("Output") if column == self.calculation.depth else _("Hidden")
        if self.spacing >= 78:
            text, points = (name, HEADING) if self.spacing >= 175 else (str(size), BODY)
            half = text_width(text, points, True) / 2 + 24
            centre = min(max(at.x(), self.rect.left() + half), self.rect.right() - half)
            title = canvas.text(text, QPointF(centre, at.y()), points, bold=True)
            numbered = f"{name} {column or ''}".strip()
            for sign, width, x, wording in (
                ("−", size - 1, title.left() - 18, _("{name}: fewer")),
                ("+", size + 1, title.right() + 18, _("{name}: more")),
            ):
                action = partial(self.actions.resize, column, width) if 1 <= width <= MOST_NEURONS else None
                canvas.button(sign, QPointF(x, at.y()), action, name=wording.format(name=numbered))
        else:
            canvas.text(str(size), at, BODY, bold=True)
        if column:
            activation = _(names.OUTPUTS[self.settings.activations[column - 1]])
            menu = self.actions.layer_menu(self.settings, column - 1)
            self._choice(canvas, activation, at.x(), _("Activation"), menu)
        elif self.spacing < 175:
            canvas.text(name, at + QPointF(0, 25), SMALL, canvas.theme.muted, width=self.spacing - 4)

    def _choice(self, canvas: Canvas, chosen: str, x: float, name: str, menu: Menu) -> None:
        """Under a heading."""
        text = chosen if canvas.attention.on_paper else f"{chosen} ▾"
        width = min(text_width(text, SMALL) + 2, self.spacing - 4)
        at = QPointF(min(x, self.rect.right() + 12 - width / 2), self.rect.top() + 37)
        drawn = canvas.text(text, at, SMALL, canvas.theme.muted, width=width)
        canvas.add(Handle(inset(drawn, -5), name=name, menu=menu))

    def _strip(self, column: int) -> None:
        canvas, a = self.canvas, self.calculation.columns[column]
        x, ys = self.xs[column], self.centres[column][:, 1]
        pitch = ys[1] - ys[0]
        Heatmap(
            a,
            shades=np.tanh(a.values),
            blank=np.array([not self.frame.known(Id(a.name, (*a.at, j))) for j in range(len(a))]),
            edit=lambda j: self.actions.editable(self.settings, a[j].id),
            largest=0,
        ).fill(canvas, around(QPointF(x, ys.mean()), 12, pitch * len(ys)))
        layer, j = self.focus
        if layer == column - 1:
            canvas.box(around(QPointF(x, ys[j]), 18, pitch + 2), None, canvas.theme.ink, THIN, radius=3)

    def _neuron(self, column: int, j: int) -> None:
        canvas, theme, valued = self.canvas, self.canvas.theme, self.geometry.valued
        shape, layer = self.geometry.shape(column, j), column - 1
        at, a = shape.center(), shortened(self.frame, self.calculation.columns[column][j])
        known, shown = canvas.known(a), canvas.shows(a)
        off = shown and column > 0 and self.calculation.layers[layer].is_off(j)
        fill = theme.shade(a.value, 0.42 if valued else 0.9) if shown else theme.background
        chosen = not self.numbered and (layer, j) == self.focus
        if canvas.lit(a.id) or canvas.lit(Id("z", (layer, j))) or canvas.lit(Id("delta", (layer, j))):
            halo = min(7.0, self.radius / (5 if self.numbered else 2))
            canvas.box(inset(shape, -halo), theme.highlight, radius=self.radius + halo)
        outline = theme.ink if known and not off else theme.muted
        width = THIN if self.radius > 8 else HAIRLINE / canvas.pixels_per_unit
        if off:
            fill, self.any_off = theme.grid, True
        canvas.box(shape, fill, outline, LINE + 1 if chosen else width, self.radius, off and not chosen)
        tip = canvas.written(a) if known and not valued else ""
        canvas.add(Handle(shape, a.id, tip, edit=self.actions.editable(self.settings, a.id)))
        if self.numbered and known:
            rise = 0.36 * self.radius + 2
            canvas.formula(a.symbol, at - QPointF(0, rise), self.size, on=fill)
            canvas.text(canvas.written(a), at + QPointF(0, rise * 0.62), self.size, bold=True, on=fill)
        elif self.numbered:
            canvas.formula(a.symbol, at, self.size + 6, on=fill)
        elif known and valued:
            canvas.text(canvas.written(a), at, SMALL, bold=True, on=fill)

    def _loss(self) -> QRectF:
        """Returns its box."""
        canvas, theme, loss = self.canvas, self.canvas.theme, self.calculation.loss
        size = self.size if self.numbered else SMALL
        centre = QPointF(self.geometry.loss_x, self.centres[-1][:, 1].mean())
        box = around(centre, self.geometry.loss_width, 2 * size + 28)
        ends = np.broadcast_to((box.left(), box.center().y()), self.centres[-1].shape)
        thin = THIN if len(ends) < 20 else canvas.pixel
        canvas.lines(np.hstack((self.centres[-1], ends)), theme.muted, thin)
        fill = theme.highlight if canvas.lit(loss.id) else theme.panel
        canvas.box(box, fill, theme.ink, HAIRLINE, 10)
        canvas.add(Handle(box, loss.id))
        known = canvas.known(loss)
        canvas.formula("L", box.center() - QPointF(0, 0.7 * size if known else 0), size + 2)
        if known:
            written = canvas.written(shortened(self.frame, loss))
            canvas.text(written, box.center() + QPointF(0, 0.65 * size), size, bold=True, on=fill)
        if canvas.known(self.calculation.loss_after):
            prefix = "L′ = " if self.numbered else "→ "
            after = shortened(self.frame, self.calculation.loss_after)
            reach = text_width(prefix + canvas.written(after), SMALL, True) / 2
            at = QPointF(min(box.center().x(), self.rect.right() + 12 - reach), box.top() - 14)
            canvas.number(after, at, SMALL, prefix=prefix, bold=True)
        return box

    def _targets(self, loss: QRectF) -> None:
        """The heading above the loss's box, and the targets under it."""
        canvas, x, count = self.canvas, loss.center().x(), self.calculation.sizes[-1]
        name, menu = _(names.LOSSES[self.settings.loss]), choice_menu(canvas.host, "loss", names.LOSSES)
        heading = canvas.text(_("Loss"), QPointF(x, self.rect.top() + 12), HEADING, bold=True)
        if self.geometry.roomy:
            self._choice(canvas, name, x, _("Loss"), menu)
        else:
            canvas.add(Handle(heading, name=name, menu=menu))
        for j, y in enumerate(self.calculation.y):
            prefix, at = f"y{i18n.subscript(j + 1) * (count > 1)} = ", QPointF(x, loss.bottom() + 14 + 20 * j)
            edit = self.actions.editable(self.settings, y.id)
            canvas.number(y, at, SMALL, prefix=prefix, edit=edit, name=_("Target"))

    def _footer(self) -> None:
        canvas, theme, frame, edges = self.canvas, self.canvas.theme, self.frame, self.edges
        footer = self.rect.adjusted(0, self.rect.height() - ROW, 0, 0)
        footer.setRight(draw_next_action(canvas, self.rect, frame, self.actions) - 8)
        keys = weight_keys(theme)
        if frame.topic in (*BACKWARD, *UPDATE):
            keys.append(Key(_("gradient"), theme.gradient, "patch"))
        if self.any_off:
            keys.append(Key(_("switched off"), theme.muted, "dashed"))
        if edges.count < edges.total:
            counts = {"drawn": i18n.integer(edges.count), "total": i18n.integer(edges.total)}
            keys.insert(0, Key(_("the strongest {drawn} of {total}").format(**counts), theme.border))
        draw_legend(canvas, footer, keys, lines=1)


def draw_next_action(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> float:
    """After the last step, a button to go on, at the foot of `rect`. Returns its left edge."""
    if frame.step < frame.end:
        return rect.right()
    action: Callable[[], object]
    label, action = _("Repeat from the new weights"), lambda: canvas.host.edit(**frame.repeated())
    if not frame.settings.target:
        label, action = _("Give a target"), actions.give_target
    at = rect.bottomRight() - QPointF(0, 15)
    return canvas.button(label, at, action, align="right", primary=True).left()
