"""The network as neurons and edges, with its numbers on them where there is room."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.scenes import names
from nnviz.scenes.formula import Num
from nnviz.scenes.network.frame import NetworkFrame
from nnviz.scenes.network.settings import MOST_NEURONS
from nnviz.scenes.network.values import BIAS
from nnviz.views.network.actions import Actions
from nnviz.views.network.placing import label_places
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.edges import Edges, weight_keys
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import around, inset
from nnviz.widgets.legend import ROW, Key, draw_legend
from nnviz.widgets.theme import BODY, HAIRLINE, HEADING, LARGE, LINE, SMALL, THIN

_HEADER, _FOOTER = 50, ROW + 8
_CAPTIONS = 38  # the two lines of numbers between one neuron and the next
_LEAST_RADIUS = 21


def _digits(frame: NetworkFrame, size: int) -> float:
    """The width of a usual number."""
    return text_width("−0." + "0" * frame.decimals, size, True)


def has_room_for_numbers(frame: NetworkFrame, rect: QRectF) -> bool:
    sizes = frame.settings.sizes
    pitch = (rect.height() - _HEADER - _FOOTER) / max(sizes)
    spacing = (rect.width() - 90 - (130 if frame.settings.target else 40)) / (len(sizes) - 1)
    return pitch >= 2 * _LEAST_RADIUS + _CAPTIONS - 16 and spacing >= 2 * _digits(frame, SMALL) + 62


def draw_graph(canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
    _Graph(canvas, rect, frame, actions).draw()


class _Graph:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: NetworkFrame, actions: Actions) -> None:
        self.canvas, self.rect, self.frame, self.actions = canvas, rect, frame, actions
        self.v, self.settings, sizes = frame.values, frame.settings, frame.values.sizes
        self.numbered = has_room_for_numbers(frame, rect)
        body = rect.adjusted(0, _HEADER, 0, -_FOOTER)
        pitch = min(body.height() / max(sizes), 210)
        margin = 76 if self.numbered else 40
        last = margin + (
            0 if not self.settings.target else min(0.17 * rect.width(), 190) if self.numbered else 76
        )
        self.xs = np.linspace(rect.left() + margin * 0.85, rect.right() - last, len(sizes))
        self.spacing = float(self.xs[1] - self.xs[0])
        if self.numbered:
            self.radius = min(max((pitch - _CAPTIONS) / 2 - 2, _LEAST_RADIUS), 48, self.spacing / 5.5)
            self.tight = pitch < 2 * self.radius + _CAPTIONS  # one line between neurons, not two
            self.size = (
                LARGE - 1
                if self.radius > 43
                else HEADING
                if self.radius > 36
                else BODY
                if self.radius > 30
                else SMALL
            )
            self.width = max(2 * self.radius, _digits(frame, self.size) + 12)
        else:
            self.radius = max(1.5, min(0.4 * pitch, 18))
            self.width = 2 * self.radius
        self.centres = [
            np.column_stack(
                (np.full(size, x), body.center().y() + (np.arange(size) - (size - 1) / 2) * spread)
            )
            for x, size in zip(self.xs, sizes, strict=True)
            for spread in [pitch if self.numbered else min(body.height() / size, max(pitch, 46))]
        ]
        self.edges = Edges(self.v.network.weights, self.centres[:-1], self.centres[1:])
        self.thickest = 9.0 if self.numbered else max(2.0, self.radius / 3)
        self.focus = actions.focus(frame, canvas.attention.selected)

    def draw(self) -> None:
        canvas, v = self.canvas, self.v
        drawn = self.edges.draw(canvas, self.thickest)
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
        for layer in range(v.depth if self.numbered else 0):
            self._weights(layer)
        self._footer(drawn)

    def _edge_handle(self, layer: int, j: int, i: int, at: QPointF) -> Handle:
        weight = self.v.w(layer, j, i)
        return Handle(
            around(at, 20),
            weight.id,
            self.canvas.written(weight),
            edit=self.actions.editable(self.settings, weight.id),
        )

    def _number(self, number: Num, at: QPointF, size: int, **look: object) -> None:
        edit = self.actions.editable(self.settings, number.id)
        self.canvas.number(number, at, size, edit=edit, **look)  # type: ignore[arg-type]

    def _header(self, column: int) -> None:
        canvas, depth, size = self.canvas, self.v.depth, self.v.sizes[column]
        at = QPointF(self.xs[column], self.rect.top() + 12)
        name = _("Input") if column == 0 else _("Output") if column == depth else _("Hidden")
        if self.spacing >= 78:
            wide = self.spacing >= 175
            title = canvas.text(name if wide else str(size), at, HEADING if wide else BODY, bold=True)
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
        known = frame.known(a.id)
        revealed = known and not canvas.hidden(a.id)
        off = revealed and column > 0 and self.v.is_off(layer, j)
        fill = theme.shade(a.value, 0.42 if self.numbered else 0.9) if revealed else theme.background
        shape = around(at, self.width, 2 * self.radius)
        chosen = not self.numbered and (layer, j) == self.focus
        if canvas.lit(a.id) or canvas.lit(("z", layer, j)) or canvas.lit(("delta", layer, j)):
            halo = min(7.0, self.radius / 2)
            canvas.box(inset(shape, -halo), theme.highlight, radius=self.radius + halo)
        outline = theme.ink if known and not off else theme.muted
        width = LINE + 1 if chosen else THIN if self.radius > 8 else HAIRLINE / canvas.pixels_per_unit
        canvas.box(shape, theme.grid if off else fill, outline, width, self.radius, dashed=off and not chosen)
        canvas.add(
            Handle(
                shape,
                a.id,
                canvas.written(a) if known and not self.numbered else "",
                edit=self.actions.editable(self.settings, a.id),
            )
        )
        if not self.numbered:
            return
        fill = theme.grid if off else fill
        rise = 0.36 * self.radius + 2
        canvas.formula(
            a.symbol, at - QPointF(0, rise if known else 0), self.size + (0 if known else 6), on=fill
        )
        if known:
            canvas.text(canvas.written(a), at + QPointF(0, rise * 0.62), self.size, bold=True, on=fill)
        if column:
            self._captions(layer, j, shape)

    def _captions(self, layer: int, j: int, shape: QRectF) -> None:
        """Under a neuron, its bias and its sum; above it, its error. With little room, δ takes z's place."""
        canvas, v, known = self.canvas, self.v, self.frame.known
        bias, z = v.w(layer, j, BIAS), v.z(layer, j)
        line = [("b = ", bias), *([("z = ", z)] if known(z.id) else [])]
        if self.settings.target and known(("delta", layer, j)):
            if known(("new", layer, j, BIAS)):
                line[1:] = [("→ ", v.new(layer, j, BIAS))]
            elif self.tight:
                line[1:] = [("δ = ", v.delta(layer, j))]
            if not self.tight:
                above = QPointF(shape.center().x(), shape.top() - (18 if self.radius > 36 else 12))
                self._number(
                    v.delta(layer, j),
                    above,
                    BODY if self.radius > 40 else SMALL,
                    prefix="δ = ",
                    bold=True,
                    on=canvas.theme.background,
                )
        widths = [text_width(prefix + canvas.written(number), SMALL) for prefix, number in line]
        length = sum(widths) + 10 * (len(line) - 1)
        at = QPointF(
            min(shape.center().x() - length / 2, self.rect.right() - length),
            shape.bottom() + (16 if self.radius > 36 else 12),
        )
        canvas.box(
            QRectF(at.x() - 3, at.y() - 9, length + 6, 18), canvas.theme.background, radius=4, alpha=0.85
        )
        for (prefix, number), width in zip(line, widths, strict=True):
            self._number(
                number,
                at,
                SMALL,
                prefix=prefix,
                align="left",
                color=canvas.theme.muted if number is z else None,
            )
            at = at + QPointF(width + 10, 0)

    def _weights(self, layer: int) -> None:
        """Each weight, with its gradient or its new value under it or, with less room, in its place."""
        canvas, v, known = self.canvas, self.v, self.frame.known
        ends = self.v.sizes[layer + 1]
        advanced = bool(self.settings.target) and known(("gradient", layer, 0, 0))
        numbers = [[v.w(layer, j, i) for i in range(v.sizes[layer])] for j in range(ends)]
        widest = max((canvas.written(number) for row in numbers for number in row), key=len)
        for size, lines in ((BODY, 2), (SMALL, 2), (SMALL, 1)):
            length = max(
                text_width(widest, size, True),
                _digits(self.frame, size) + 8 if advanced or (lines == 2 and self.settings.target) else 0,
            )
            lines = lines if self.settings.target else 1
            places = self._places(layer, (length + size + 2, lines * (size + 10) + 1))
            if places is not None:
                break
        for j, row in enumerate(numbers):
            for i, weight in enumerate(row):
                later = [v.gradient, v.new] if advanced else []
                latest = [n for make in later if known((n := make(layer, j, i)).id)][-1:]
                if places is not None:
                    at = QPointF(*places[j, i])
                elif (layer, j) == self.focus:
                    at = QPointF(*(0.55 * self.centres[layer][i] + 0.45 * self.centres[layer + 1][j]))
                else:
                    continue
                shown = [weight, *latest][-lines:]
                for k, number in enumerate(shown):
                    prefix = {"gradient": "← ", "new": "→ "}.get(number.id[0], "") if len(shown) > 1 else ""  # type: ignore[index]
                    offset = QPointF(0, (k - (len(shown) - 1) / 2) * (size + 10))
                    self._number(
                        number, at + offset, size if k == 0 else SMALL, prefix=prefix, bold=True, pill=True
                    )

    def _places(self, layer: int, size: tuple[float, float]) -> Array | None:
        obstacles = []
        for column in (layer, layer + 1):
            for x, y in self.centres[column].tolist():
                obstacles.append((x, y, self.width, 2 * self.radius))
                if column:
                    obstacles.append((x, y + self.radius + 12, 2 * _digits(self.frame, SMALL) + 52, 16))
                if column and self.settings.target and not self.tight:
                    obstacles.append((x, y - self.radius - 12, _digits(self.frame, BODY) + 32, 16))
        starts, ends = (tuple(map(tuple, points.tolist())) for points in self.centres[layer : layer + 2])
        return label_places(starts, ends, size, tuple(obstacles))

    def _loss(self) -> None:
        canvas, theme, v = self.canvas, self.canvas.theme, self.v
        size = self.size if self.numbered else SMALL
        width = _digits(self.frame, size) + (22 if self.numbered else 6)
        box = around(
            QPointF(
                self.rect.right() - max(width / 2, 50 if self.numbered else 0), self.centres[-1][:, 1].mean()
            ),
            width,
            2 * size + 28,
        )
        for point in self.centres[-1]:
            canvas.line(QPointF(*point), QPointF(box.left(), box.center().y()), theme.border, THIN)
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
                self._number(
                    v.y(j),
                    QPointF(top.x(), box.bottom() + 14 + 20 * j),
                    SMALL,
                    prefix=prefix,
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
        if frame.now.kind in ("delta", "gradient"):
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
