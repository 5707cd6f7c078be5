"""The network as neurons and edges, with its numbers on them where there is room."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.scenes import names
from nnviz.scenes.network.frame import NetworkFrame
from nnviz.scenes.network.settings import MOST_NEURONS
from nnviz.scenes.network.values import BIAS
from nnviz.views.network.actions import Actions
from nnviz.views.network.geometry import Geometry, digits
from nnviz.views.network.numbers import Numbers
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.edges import Edges, weight_keys
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import around, inset
from nnviz.widgets.legend import ROW, Key, draw_legend
from nnviz.widgets.theme import BODY, HAIRLINE, HEADING, LINE, SMALL, THIN


def draw_graph(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
    _Graph(canvas, rect, frame, actions).draw()


class _Graph:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
        self.canvas, self.rect, self.frame, self.actions = canvas, rect, frame, actions
        self.v, self.settings = frame.values, frame.settings
        self.geometry = g = Geometry(frame, rect)
        self.numbered, self.radius, self.size, self.spacing = g.numbered, g.radius, g.size, g.spacing
        self.xs, self.centres = g.xs, g.centres
        self.edges = Edges(self.v.network.weights, self.centres[:-1], self.centres[1:])
        self.thickest = 9.0 if self.numbered else max(2.0, self.radius / 3)
        self.focus = actions.focus(frame, canvas.attention.selected)

    def draw(self) -> None:
        canvas, v = self.canvas, self.v
        draw_edges = partial(self.edges.draw, thickest=self.thickest)
        if self.numbered:
            draw_edges(canvas)
        else:  # thousands, perhaps, which dragging an input leaves as they are
            key = (self.settings.weights, self.xs.tobytes(), self.centres[0].tobytes())
            canvas.cached("edges", key, self.rect, draw_edges)
        self.edges.add_handle(canvas, self.rect, self._edge_handle)
        lit = [
            id
            for id in {*canvas.attention.step, canvas.attention.hovered}
            if isinstance(id, tuple) and len(id) == 4
        ]
        lit_edges = {
            id[1:]
            for id in lit
            if id[3] != BIAS and id[1] < v.depth and id[2] < v.sizes[id[1] + 1] and id[3] < v.sizes[id[1]]
        }
        for layer, j, i in sorted(lit_edges) if len(lit_edges) <= MOST_NEURONS else ():
            self.edges.emphasise(canvas, layer, j, i, self.thickest)
        if self.settings.target:
            self._loss()
        for column, size in enumerate(v.sizes):
            self._header(column)
            for j in range(size):
                self._neuron(column, j)
        if self.numbered:
            Numbers(canvas, self.frame, self.geometry, self.actions).draw()
        self._footer(self.edges.count)

    def _edge_handle(self, layer: int, j: int, i: int, at: QPointF) -> Handle:
        weight = self.v.w(layer, j, i)
        return Handle(
            around(at, 20),
            weight.id,
            self.canvas.written(weight),
            edit=self.actions.editable(self.settings, weight.id),
        )

    def _header(self, column: int) -> None:
        canvas, depth, size = self.canvas, self.v.depth, self.v.sizes[column]
        at = QPointF(self.xs[column], self.rect.top() + 12)
        name = _("Input") if column == 0 else _("Output") if column == depth else _("Hidden")
        if self.spacing >= 78:
            wide = self.spacing >= 175
            text, points = (name, HEADING) if wide else (str(size), BODY)
            half = text_width(text, points, True) / 2 + 24
            centre = min(max(at.x(), self.rect.left() + half), self.rect.right() - half)
            title = canvas.text(text, QPointF(centre, at.y()), points, bold=True)
            for sign, width, edge, wording in (
                ("−", size - 1, title.left() - 18, _("{name}: fewer")),
                ("+", size + 1, title.right() + 18, _("{name}: more")),
            ):
                action = partial(self.actions.resize, column, width) if 1 <= width <= MOST_NEURONS else None
                canvas.button(
                    sign,
                    QPointF(edge, at.y()),
                    action,
                    name=wording.format(name=f"{name} {column or ''}".strip()),
                )
        else:
            canvas.text(str(size), at, BODY, bold=True)
        label = (
            f"{_(names.OUTPUTS[self.settings.activations[column - 1]])} ▾"
            if column
            else ""
            if self.spacing >= 175
            else name
        )
        below = canvas.text(label, at + QPointF(0, 25), SMALL, canvas.theme.muted, width=self.spacing - 4)
        if column:
            canvas.add(
                Handle(
                    inset(below, -5),
                    name=_("Activation"),
                    menu=self.actions.layer_menu(self.settings, column - 1),
                )
            )

    def _neuron(self, column: int, j: int) -> None:
        canvas, theme, frame = self.canvas, self.canvas.theme, self.frame
        at, a, layer = QPointF(*self.centres[column][j]), self.v.a(column, j), column - 1
        known = not frame.step or frame.known(a.id)
        revealed = known and not canvas.hidden(a.id)
        off = revealed and column > 0 and self.v.is_off(layer, j)
        fill = theme.shade(a.value, 0.42 if self.geometry.valued else 0.9) if revealed else theme.background
        shape = self.geometry.shape(column, j)
        chosen = not self.numbered and (layer, j) == self.focus
        if canvas.lit(a.id) or canvas.lit(("z", layer, j)) or canvas.lit(("delta", layer, j)):
            halo = min(7.0, self.radius / (5 if self.numbered else 2))
            canvas.box(inset(shape, -halo), theme.highlight, radius=self.radius + halo)
        outline = theme.ink if known and not off else theme.muted
        width = LINE + 1 if chosen else THIN if self.radius > 8 else HAIRLINE / canvas.pixels_per_unit
        canvas.box(shape, theme.grid if off else fill, outline, width, self.radius, dashed=off and not chosen)
        canvas.add(
            Handle(
                shape,
                a.id,
                canvas.written(a) if known and canvas.hovered(a.id) and not self.geometry.valued else "",
                edit=self.actions.editable(self.settings, a.id),
            )
        )
        fill = theme.grid if off else fill
        if not self.numbered:
            if known and self.geometry.valued:
                canvas.text(canvas.written(a), at, SMALL, bold=True, on=fill)
            return
        rise = 0.36 * self.radius + 2
        canvas.formula(
            a.symbol, at - QPointF(0, rise if known else 0), self.size + (0 if known else 6), on=fill
        )
        if known:
            canvas.text(canvas.written(a), at + QPointF(0, rise * 0.62), self.size, bold=True, on=fill)

    def _loss(self) -> None:
        canvas, theme, v = self.canvas, self.canvas.theme, self.v
        size = self.size if self.numbered else SMALL
        width = digits(self.frame, size) + (22 if self.numbered else 6)
        box = around(
            QPointF(
                self.rect.right() - max(width / 2, 50 if self.numbered else 0), self.centres[-1][:, 1].mean()
            ),
            width,
            2 * size + 28,
        )
        for point in self.centres[-1]:
            canvas.line(QPointF(*point), QPointF(box.left(), box.center().y()), theme.muted, THIN)
        fill = theme.highlight if canvas.lit("loss") else theme.panel
        canvas.box(box, fill, theme.ink, HAIRLINE, 10)
        canvas.add(Handle(box, "loss"))
        known = self.frame.known("loss")
        canvas.formula("L", box.center() - QPointF(0, 0.7 * size if known else 0), size + 2)
        if known:
            canvas.text(
                canvas.written(v.loss), box.center() + QPointF(0, 0.65 * size), size, bold=True, on=fill
            )
        top = QPointF(box.center().x(), self.rect.top() + 12)
        if self.numbered:
            canvas.text(_("Loss"), top, HEADING, bold=True)
            name = _(names.LOSSES[self.settings.loss])
            centre = min(top.x(), self.rect.right() - text_width(name, SMALL) / 2 + 12)
            canvas.text(name, QPointF(centre, top.y() + 25), SMALL, theme.muted)
            for j in range(v.sizes[-1]):
                prefix = f"y{i18n.subscript(j + 1) if v.sizes[-1] > 1 else ''} = "
                canvas.number(
                    v.y(j),
                    QPointF(top.x(), box.bottom() + 14 + 20 * j),
                    SMALL,
                    prefix=prefix,
                    edit=self.actions.editable(self.settings, ("y", j)),
                    name=_("Target"),
                )
        if self.frame.known("loss after"):
            canvas.number(
                v.loss_after,
                QPointF(top.x(), box.top() - 14),
                SMALL,
                prefix="L′ = " if self.numbered else "→ ",
                bold=True,
            )

    def _footer(self, drawn: int) -> None:
        canvas, theme, frame = self.canvas, self.canvas.theme, self.frame
        footer = self.rect.adjusted(0, self.rect.height() - ROW, 0, 0)
        footer.setRight(draw_next_action(canvas, self.rect, frame, self.actions) - 8)
        keys = weight_keys(theme)
        if frame.now.kind in ("delta", "gradient", "update", "result"):
            keys.append(Key(_("gradient"), theme.gradient, "patch"))
        if "relu" in self.settings.activations:
            keys.append(Key(_("switched off"), theme.muted, "dashed"))
        if drawn < self.edges.total:
            keys.insert(
                0,
                Key(
                    _("the strongest {drawn} of {total}").format(
                        drawn=i18n.integer(drawn), total=i18n.integer(self.edges.total)
                    ),
                    theme.border,
                ),
            )
        draw_legend(canvas, footer, keys, lines=1)


def draw_next_action(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> float:
    """After the last step, a button to go on, at the foot of `rect`. Returns its left edge."""
    if frame.step < frame.end:
        return rect.right()
    label, action = (
        (_("Repeat from the new weights"), actions.repeat)
        if frame.settings.target
        else (_("Give a target"), actions.give_target)
    )
    return canvas.button(
        label, rect.bottomRight() - QPointF(0, 15), action, align="right", primary=True
    ).left()
