"""The shallow network between its two tables. Each word's neuron stands level with its row of weights."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.callouts import draw_node
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.edges import Edges, weight_keys
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fitting import brief, largest_type
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import Key, draw_legend
from nnviz.drawing.tables.heatmap import least_cell
from nnviz.drawing.theme import BODY, HEADING, SMALL, THIN
from nnviz.i18n import _, subscript
from nnviz.model.arrays import Array
from nnviz.panels.word2vec.scene.frame import LEGIBLE, Word2vecFrame
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT
from nnviz.panels.word2vec.view import tables

BOTH = (INPUT, OUTPUT)
_FAN, _WIDEST_FAN = 34, 230  # room for the edges
_FEW = 10  # rows of a table that does not fit
_THICKEST, _CROWD = 6, 24  # an edge's width, and the most edges that are drawn by their size
_PAST_H = "hidden gradient", "input gradients", "input update"  # the steps that follow the error back


class Parts(NamedTuple):
    """Which tables to show, and which kinds of number beside the output table."""

    tables: tuple[int, ...] = BOTH
    kinds: tuple[str, ...] = ("z", "p", "y", "delta")


def widths(frame: Word2vecFrame, parts: Parts, size: int = SMALL) -> dict[str, float]:
    """Each column's least width, from left to right."""
    number, node = tables.number_width(frame, size), 2.0 * size + 2
    cells = max(number * frame.values.dimensions, 5.5 * size)  # the heading needs that much
    found: dict[str, float] = {}
    if INPUT in parts.tables:
        found |= {"word": tables.name_width(frame, INPUT, size), "v": cells, "x": node + 6, "in": _FAN}
    found["h"] = number + 14
    if OUTPUT in parts.tables:
        names = tables.name_width(frame, OUTPUT, size)
        found |= {"out": _FAN, "neuron": 0.7 * node, "name": names, "u": cells}
        found |= {kind: tables.kind_width(frame, kind, size) for kind in parts.kinds}
    return found


class Chain:
    def __init__(self, canvas: Canvas, rect: QRectF, frame: Word2vecFrame, parts: Parts):
        self.canvas, self.parts = canvas, parts
        self.frame, self.v = frame, frame.values
        self.rect, self.roomy = rect, rect.height() > 300
        above = draw_legend(canvas, rect, self._keys(), 1) if self.roomy else rect
        self.body = above.adjusted(0, 52 if self.roomy else 26, 0, -22)
        most = max(1, int(self.body.height() / tables.LEAST_PITCH))
        if len(frame.tokenized.words) > min(most, LEGIBLE):  # a few large rows serve better than many small
            sampled = len(self.v.times[OUTPUT]) if self.v.objective != "softmax" else 0
            most = min(most, max(_FEW, sampled))
        self.rows = {table: self.v.rows(table, most) for table in parts.tables}
        self.pitch = min(self.body.height() / max(map(len, self.rows.values())), tables.MOST_PITCH)
        self.size = largest_type(
            lambda size: (
                least_cell("", size).height() <= self.pitch
                and sum(widths(frame, parts, size).values()) <= rect.width()
            )
        )
        self.number_width = tables.number_width(frame, self.size)
        self.columns = self._columns()
        self.hidden_pitch = min(self.body.height() / self.v.dimensions, self.columns["h"].width() + 50)
        self.counts = QRectF(rect.left(), self._foot(), rect.width(), 0)  # what is left of their line
        # Round hidden neurons have their gradients under them. Flat ones show those in place of h.
        self.round = self.hidden_pitch >= self.columns["h"].width() + self.size + 12
        self.backward = not self.round and frame.topic in _PAST_H

    def _keys(self) -> list[Key]:
        theme = self.canvas.theme
        if self.frame.is_updated(OUTPUT):
            return [*weight_keys(theme), Key(_("changed row"), theme.highlight, "patch")]
        backward = [Key(_("gradient"), theme.gradient, "patch")] if self.frame.known(self.v.delta.id) else []
        return [*weight_keys(theme), *backward]

    def _columns(self) -> dict[str, QRectF]:
        """Spare width goes to the edges and the bars. Where it is short, the cells give up their numbers."""
        found = widths(self.frame, self.parts, self.size)
        spare = self.rect.width() - sum(found.values())
        names = [name for name in (("in", "out", "p") if spare > 0 else ("v", "u")) if name in found]
        for name in names:
            found[name] += min(spare / len(names), _WIDEST_FAN)
        lefts = accumulate(found.values(), initial=self.rect.center().x() - sum(found.values()) / 2)
        top, height = self.body.top(), self.body.height()
        return {
            name: QRectF(x, top, width, height)
            for (name, width), x in zip(found.items(), lefts, strict=False)
        }

    def _levels(self, table: int) -> Array:
        count = len(self.rows[table])
        return np.asarray(self.body.center().y() + self.pitch * (np.arange(count) - (count - 1) / 2))

    def draw(self) -> None:
        d, hidden = self.v.dimensions, self.columns["h"]
        levels = hidden.center().y() + self.hidden_pitch * (np.arange(d) - (d - 1) / 2)
        for table in self.parts.tables:
            self._draw_edges(table, levels)
            self._draw_table(table)
        for i, y in enumerate(levels.tolist()):
            self._draw_hidden(i, QPointF(hidden.center().x(), y))
        self._draw_headings()

    def _draw_edges(self, table: int, hidden_levels: Array) -> None:
        canvas, rows, numbers = self.canvas, self.rows[table], self.frame.table(table)
        weights = numbers.values[rows]
        radius = min(self.pitch / 2 - 1, self.size * (0.65 if table else 1))
        outer = self.columns["neuron" if table else "x"].center().x() + (-radius if table else radius + 2)
        inner = self.columns["h"].center().x() + self.columns["h"].width() * (0.3 if table else -0.3)
        words = np.array([(outer, y) for y in self._levels(table).tolist()])
        hidden = np.array([(inner, y) for y in hidden_levels.tolist()])

        def edges(kept: Array | slice) -> Edges:
            if table == INPUT:
                return Edges([weights[kept].T], [words[kept]], [hidden])
            return Edges([weights[kept]], [hidden], [words[kept]])

        def handle(layer: int, j: int, i: int, at: QPointF) -> Handle:
            shown = np.compress(strong, rows).tolist()
            number = numbers[shown[i], j] if table == INPUT else numbers[shown[j], i]
            edit = tables.editable(canvas.host, self.frame, number.id)
            return Handle(around(at, 12), number.id, _("Weight"), edit=edit)

        used = np.array([tables.in_use(self.frame, table, row) for row in rows])
        strong = used
        if used.sum() * self.v.dimensions > _CROWD:  # wide lines are slow, and would only hide each other
            strong = np.isin(rows, self.v.example.inputs if table == INPUT else self.v.focus)
        ends = np.empty((*weights.shape, 4))
        ends[..., :2], ends[..., 2:] = words[:, None], hidden
        theme, hairline = canvas.theme, canvas.pixel
        canvas.lines(ends[~used].reshape(-1, 4), theme.tint(theme.muted, 0.22), hairline)
        for sign in (-1, 1):
            thin = (used & ~strong)[:, None] & (np.sign(weights) == sign)
            canvas.lines(ends[thin], theme.tint(theme.signed(sign), 0.7), hairline)
        if strong.any():
            (drawn := edges(strong)).draw(canvas, _THICKEST if strong.sum() < 8 else 3.5)
            drawn.add_handle(canvas, self.columns["out" if table else "in"], handle)

        def edge_of(id: Id | None) -> tuple[int, int, int] | None:
            match numbers.index_of(id):
                case (row, i) if row in rows:
                    return (0, i, rows.index(row)) if table == INPUT else (0, rows.index(row), i)
            return None

        (every := edges(slice(None))).add_routes(canvas, edge_of)
        if hovered := edge_of(canvas.attention.hovered):
            every.emphasise(canvas, *hovered, _THICKEST)

    def _draw_table(self, table: int) -> None:
        rows, levels, column = self.rows[table], self._levels(table), self.columns["u" if table else "v"]
        cells = around(column.center(), column.width(), self.pitch * len(rows))
        tables.draw_rows(self.canvas, cells, self.frame, table, rows, self.size)
        left = self.columns["name" if table else "word"].left()
        count = tables.draw_count(self.canvas, self.counts, left, self.frame, table, len(rows))
        self.counts.setLeft(count.right() + 14)
        if len(rows) < len(self.v.old[table]):
            show = click_to_edit(self.canvas.host, show="tables")
            self.canvas.add(Handle(count, name=_("Show the whole tables"), click=show))
        for kind in self.parts.kinds if table else ("x",):
            place = around(self.columns[kind].center(), self.columns[kind].width(), cells.height())
            tables.draw_kind(self.canvas, place, self.frame, kind, rows, self.size)
        for row, y in zip(rows, levels.tolist(), strict=True) if table else ():
            self._draw_output(row, y)

    def _foot(self) -> float:
        tallest = max(self.pitch * max(map(len, self.rows.values())), self.hidden_pitch * self.v.dimensions)
        return self.body.center().y() + tallest / 2 + 14

    def _draw_hidden(self, i: int, at: QPointF) -> None:
        canvas, size, width = self.canvas, self.size, self.columns["h"].width()
        h, gradient = brief(self.v.h[i], canvas.decimals), brief(self.v.gh[i], canvas.decimals)
        name = "h" + subscript(i + 1)
        if self.round:
            under = draw_node(canvas, at, width / 2, h, name=name, largest=size).bottom() + 0.5 * size + 8
            if self.frame.topic != "result":
                canvas.number(gradient, QPointF(at.x(), under), size, bold=True, pill=True)
            return
        box = around(at, width, min(self.hidden_pitch - 2, 2.2 * size))
        number = gradient if self.backward else h
        fill = canvas.theme.shade(h.value, 0.35) if canvas.shows(h) else canvas.theme.background
        canvas.box(box, fill, canvas.theme.ink, THIN, box.height() / 2)
        if self.hidden_pitch >= size:
            color = None if self.backward else canvas.theme.ink
            canvas.number(number, at, size, color, bold=True, on=fill, name=name)
        elif canvas.known(number):
            canvas.add(Handle(box, number.id, name))

    def _draw_output(self, row: int, y: float) -> None:
        canvas, theme, frame, v = self.canvas, self.canvas.theme, self.frame, self.v
        scored = row in v.times[OUTPUT]
        chance = v.p[row].value if scored and canvas.shows(v.p[row]) else 0
        fill = theme.shade(chance, 1) if chance else theme.background
        outline = theme.ink if tables.in_use(frame, OUTPUT, row) else theme.tint(theme.muted, 0.35)
        at = QPointF(self.columns["neuron"].center().x(), y)
        canvas.circle(at, min(self.pitch / 2 - 1, 0.65 * self.size), fill, outline, THIN)

    def _draw_headings(self) -> None:
        canvas, frame, v, columns = self.canvas, self.frame, self.v, self.columns
        y = 2 * self.body.center().y() - self._foot()
        size = max(self.size, HEADING)
        vectors = {**v.by_score, "x": v.x, "h": v.gh if self.backward else v.h}
        for name in vectors.keys() & columns.keys():
            column, vector = columns[name], vectors[name]
            x = column.left() + self.number_width / 2 if name == "p" else column.center().x()
            color = canvas.theme.gradient if vector.role == "gradient" else None
            color = color if frame.known(Id(name)) else canvas.theme.muted
            canvas.formula(vector.symbol, QPointF(x + 2, y), size, color)
        for table in self.parts.tables:
            cells = columns["u" if table else "v"]
            symbol = f"W^{{({table + 1})}}" + "{}^+" * frame.is_updated(table)
            shape = rf"  \text{{ ({len(v.old[table])} × {v.dimensions})}}"
            canvas.formula(symbol + shape, QPointF(cells.center().x(), y), size, width=cells.width() + 18)
            if self.roomy:
                title = tables.title_of(frame, table)
                room = inset(self.rect, text_width(title, BODY, True) / 2, 0)
                at = QPointF(min(max(cells.center().x(), room.left()), room.right()), y - 26)
                canvas.text(title, at, BODY, bold=True)
