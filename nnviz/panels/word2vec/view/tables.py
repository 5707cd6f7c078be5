"""The tables of vectors and of their gradients, and a step as an equation of heat maps."""

from functools import lru_cache, partial
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.tree import node_name
from nnviz.drawing.fitting import brief
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, columns, inset, rows
from nnviz.drawing.legend import draw_color_bar
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.tables.heatmap import Heatmap, Scale, least_cell
from nnviz.drawing.tables.matrix_equation import MatrixEquation, Sign
from nnviz.drawing.theme import BODY, GAP, HEADING, LARGE, SMALL, THICK, THIN
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import _, integer
from nnviz.panels.word2vec.scene.frame import LEGIBLE, Word2vecFrame
from nnviz.panels.word2vec.scene.matrices import Block, Strip, one_hots, some_rows, turned
from nnviz.panels.word2vec.scene.narration import changed_rows
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT, SCORED_ROWS

LEAST_PITCH, MOST_PITCH = 17, 54  # from one row to the next
_WIDEST_NAME, _BAR = 130, 40  # the second is the least room for a probability's bar
_BEFORE = {  # the step whose result each one uses
    "scores": "lookup",
    "predictions": "scores",
    "loss": "predictions",
    "errors": "predictions",
    "output gradients": "errors",
    "hidden gradient": "errors",
    "input gradients": "hidden gradient",
    "output update": "output gradients",
    "input update": "input gradients",
    "result": "input update",
}


class _Row(NamedTuple):
    """How a row looks, apart from its numbers."""

    id: Id
    name: str
    own: bool  # an input, or the true word
    used: bool
    changed: bool


def is_nodes(frame: Word2vecFrame, table: int) -> bool:
    return table == OUTPUT and frame.settings.objective == "hierarchical"


def row_id(frame: Word2vecFrame, table: int, row: int) -> Id:
    return Id("node", (len(frame.tokenized.words) + row,)) if is_nodes(frame, table) else Id("word", (row,))


def row_name(frame: Word2vecFrame, table: int, row: int) -> str:
    return node_name(row) if is_nodes(frame, table) else frame.tokenized.words[row]


def name_width(frame: Word2vecFrame, table: int, size: int) -> float:
    """The same for every example, so that the picture holds still."""
    twice = text_width(" ×2", size) if table == OUTPUT and frame.settings.objective == "negative" else 0
    return _widest(("n₀₀₀",) if is_nodes(frame, table) else frame.tokenized.words, size) + 14 + twice


@lru_cache(maxsize=32)
def _widest(names: tuple[str, ...], size: int) -> float:
    return min(max(text_width(name, size, True) for name in sorted(names, key=len)[-8:]), _WIDEST_NAME)


def number_width(frame: Word2vecFrame, size: int) -> float:
    return least_cell("−0." + "0" * max(frame.decimals, 2), size).width() + 3


def kind_width(frame: Word2vecFrame, kind: str, size: int) -> float:
    """The least for a column of numbers beside a table."""
    number = number_width(frame, size)
    return {"p": number + _BAR, "y": size + 10, "x": 2 * size + 10}.get(kind, number + 3)


def draw_kind(
    canvas: Canvas, column: QRectF, frame: Word2vecFrame, kind: str, rows: list[int], size: int
) -> None:
    """One kind of number for each of these rows: x, or what is worked out for those that are scored."""
    v, theme, pitch = frame.values, canvas.theme, column.height() / len(rows)
    width = number_width(frame, size) if kind == "p" else column.width()
    for j, row in enumerate(rows):
        at = QPointF(column.left() + width - 5, column.top() + (j + 0.5) * pitch)
        if kind == "x":
            _draw_one_hot(canvas, QPointF(column.center().x() + 2, at.y()), frame, row, pitch, size)
            continue
        if not (row in v.times[OUTPUT] and (v.objective == "softmax" or frame.known(SCORED_ROWS))):
            continue
        own, number = bool(v.y.values[row]), brief(v.by_score[kind][row], canvas.decimals)
        if kind == "p":
            track = QRectF(at.x() + 6, at.y() - 0.45 * size, column.width() - width - 3, 0.9 * size)
            color = theme.good if own and v.objective != "hierarchical" else theme.positive
            draw_bar(canvas, track, Bar(v.p[row], color=color))
        fits = text_width(number.text(canvas.decimals), size) <= width
        canvas.number(number, at, size, text=None if fits else "…", bold=own, align="right")


def _draw_one_hot(
    canvas: Canvas, at: QPointF, frame: Word2vecFrame, row: int, pitch: float, size: int
) -> None:
    theme, x, radius = canvas.theme, frame.values.x[row], min(pitch / 2 - 0.5, size)
    on = canvas.shows(x) and x.value > 0
    fill = theme.accent if on else theme.highlight if canvas.lit(x.id) else theme.background
    canvas.circle(at, radius, fill, theme.ink if canvas.hovered(x.id) else theme.muted, THIN)
    if canvas.known(x):
        canvas.text(canvas.written(x), at, size, theme.background if on else theme.muted, bold=on, on=fill)
        canvas.add(Handle(around(at, 2 * radius), x.id, frame.tokenized.words[row]))


def draw_signs(canvas: Canvas, rect: QRectF) -> None:
    """The colours' key, in the upper right corner if that is free."""
    corner = QRectF(rect.right() - 90, rect.top(), 90, 22)
    if not any(label.rect.intersects(inset(corner, -24, -4)) for label in canvas.labels):
        draw_color_bar(canvas, corner, Scale(1).colors(canvas.theme, 0.6), "−", "+")


def in_use(frame: Word2vecFrame, table: int, row: int) -> bool:
    """Rows are greyed from the step that shows which of them take part."""
    chosen = frame.known(frame.values.x.id if table == INPUT else SCORED_ROWS)
    return row in frame.values.times[table] or not chosen


def title_of(frame: Word2vecFrame, table: int) -> str:
    if table == INPUT:
        return _("Input vectors")
    return _("Node vectors") if is_nodes(frame, table) else _("Output vectors")


def _look(frame: Word2vecFrame, table: int, row: int) -> _Row:
    v = frame.values
    own = row in v.times[INPUT] if table == INPUT else row == v.example.target and not is_nodes(frame, table)
    times = v.times[OUTPUT][row] if table == OUTPUT and frame.known(SCORED_ROWS) else 1
    name = row_name(frame, table, row) + f" ×{times}" * (times > 1)
    changed = frame.is_updated(table) and row in v.changed[table]
    return _Row(row_id(frame, table, row), name, own, in_use(frame, table, row), changed)


def draw_rows(
    canvas: Canvas, cells: QRectF, frame: Word2vecFrame, table: int, rows: list[int], size: int, part: int = 0
) -> None:
    """The cells, with each row's name to the left of them. They are drawn again only if they change."""
    numbers, attention = frame.table(table), canvas.attention
    pitch, room = cells.height() / len(rows), name_width(frame, table, size)
    looks = {row: _look(frame, table, row) for row in rows}

    def is_cell(id: Id) -> bool:
        return id.name == numbers.name and id.place[0] in looks

    def draw(canvas: Canvas) -> None:
        entries = some_rows(numbers, rows)
        Heatmap(
            entries,
            edit=lambda j, i: editable(canvas.host, frame, entries[j, i].id),
            mask=np.array([[not look.used] for look in looks.values()]),
            places=canvas.decimals,
            largest=size,
        ).fill(canvas, cells)
        for j, (row, look) in enumerate(looks.items()):
            line = QRectF(cells.left(), cells.top() + j * pitch, cells.width(), pitch)
            _draw_name(canvas, line, room, look, table, size, row == pointed)

    hovered = attention.hovered
    cell = hovered if hovered and is_cell(hovered) else None
    pointed = cell.place[0] if cell else next((row for row in rows if looks[row].id == hovered), None)
    values = numbers.name, numbers.values[list(rows)].tobytes(), tuple(frame.values.times[table])
    key = values, *looks.values(), frozenset(filter(is_cell, attention.step)), cell, pointed, size, room
    canvas.cached(f"table {table}, part {part}", key, cells.adjusted(-room - 2, -4, 4, 4), draw)


def draw_names(
    canvas: Canvas, cells: QRectF, frame: Word2vecFrame, table: int, rows: list[int], size: int
) -> None:
    """To the left of `cells`, which hold other numbers than the table's own."""
    pitch, room = cells.height() / len(rows), name_width(frame, table, size)
    for j, row in enumerate(rows):
        look = _look(frame, table, row)._replace(changed=False)
        line = QRectF(cells.left(), cells.top() + j * pitch, cells.width(), pitch)
        _draw_name(canvas, line, room, look, table, size, canvas.hovered(look.id))


def _draw_name(
    canvas: Canvas, line: QRectF, room: float, look: _Row, table: int, size: int, pointed: bool
) -> None:
    theme, label = canvas.theme, QRectF(line.left() - room, line.top(), room - 2, line.height())
    if look.changed or pointed:
        canvas.box(inset(label, 0, 1), theme.highlight, radius=5)
        canvas.box(line, None, theme.ink if pointed else theme.highlight, THIN if pointed else THICK - 1)
    color = (theme.accent, theme.good)[table] if look.own else theme.ink if look.used else theme.muted
    at = QPointF(line.left() - 8, line.center().y())
    canvas.text(look.name, at, size, color, bold=look.own, align="right", width=room - 12)
    canvas.add(Handle(label, look.id, look.name))


def draw_count(
    canvas: Canvas, line: QRectF, start: float, frame: Word2vecFrame, table: int, shown: int
) -> QRectF:
    """How many rows the update changes, and how many are left out: from `start`, as far as `line` allows."""
    v, parts = frame.values, []
    height = len(v.old[table])
    if frame.tokenized.has_targets and (frame.topic == "overview" or frame.known(v.gradients[OUTPUT].id)):
        parts.append(changed_rows(v, table))
    if shown < height:
        parts.append(_("{count} not shown").format(count=integer(height - shown)))
    lit = frame.is_updated(table)
    text, color = " · ".join(parts), None if lit else canvas.theme.muted
    left = max(line.left(), min(start, line.right() - text_width(text, SMALL, lit)))
    at = QPointF(left, line.center().y())
    return canvas.text(text, at, SMALL, color, bold=lit, align="left", width=line.right() - left + 1)


def draw_table(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, table: int) -> None:
    """A whole table, in as many columns as it takes."""
    v = frame.values
    title = f"{title_of(frame, table)}   {len(v.old[table])} × {v.dimensions}"
    body = canvas.title(title, rect).adjusted(0, 0, 0, -24)
    draw_signs(canvas, rect)
    count = min(len(v.old[table]), LEGIBLE)
    for size in (HEADING, BODY, SMALL):
        names = name_width(frame, table, size)
        most = int(body.height() / (least_cell("", size).height() + 0.01))
        blocks = ceil(count / most)
        if blocks * (names + v.dimensions * number_width(frame, size)) <= body.width():
            break
    blocks = max(1, min(blocks, int(body.width() / (names + 40))))
    rows = v.rows(table, min(count, blocks * most))
    down = ceil(len(rows) / blocks)
    pitch = min(body.height() / down, MOST_PITCH)
    for block, place in enumerate(columns(body, *[1] * blocks, gap=2)):
        if some := rows[block * down : (block + 1) * down]:
            cells = QRectF(place.left() + names, place.top(), place.width() - names, pitch * len(some))
            draw_rows(canvas, cells, frame, table, some, size, block)
    line = QRectF(rect.left(), body.top() + pitch * down + 15, rect.width(), 0)
    draw_count(canvas, line, line.left(), frame, table, len(rows))


def editable(host: Host, frame: Word2vecFrame, id: Id | None) -> Editable | None:
    """How to change this number, if it is one of a table's own.

    The change is made to the frame of that moment, since handles are kept with a table's pixels.
    """
    for table in (INPUT, OUTPUT):
        if place := frame.values.vectors[table].index_of(id):
            row, column = place
            change, paste = partial(_set, host, table, row, column), partial(_paste, host, table, row)
            return Editable(frame.values.old[table].item(place), change, paste=paste)
    return None


def _set(host: Host, table: int, row: int, column: int, value: float) -> None:
    frame = host.frame_as(Word2vecFrame)
    vector = frame.values.old[table][row].copy()
    vector[column] = value
    host.edit(**frame.with_vectors(table, {row: vector}))


def _paste(host: Host, table: int, first: int, text: str) -> None:
    """Whole vectors, from this row down."""
    frame = host.frame_as(Word2vecFrame)
    height, width = frame.values.old[table].shape
    try:
        vectors = parse_matrix(text, width)
    except InputError as error:
        host.complain(str(error))
        return
    if len(vectors[0]) != width or first + len(vectors) > height:
        message = _("There is room here for {rows} rows of {columns} numbers.")
        host.complain(message.format(rows=height - first, columns=width))
    else:
        host.edit(**frame.with_vectors(table, dict(enumerate(vectors, first))))


def strips(frame: Word2vecFrame) -> list[Strip]:
    """The present step's, if it has one, under that of the step that it builds on."""
    matrices, now = frame.matrices, frame.topic
    if now == "one-hot" or (now == "example" and not frame.tokenized.has_targets):
        return [[one_hots(frame.values, matrices.shown[INPUT])]]
    if now in ("overview", "example"):
        now = "scores" if frame.tokenized.has_targets else "lookup"
    return [strip for step in (_BEFORE.get(now, "overview"), now) if (strip := matrices.of(step))]


def draw_matrices(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    v, shown = frame.values, strips(frame)
    if any(len(part) < len(whole) for part, whole in zip(frame.matrices.shown, v.names, strict=True)):
        note = _("Some vectors are left out. The vocabulary has {count} words.")
        note = note.format(count=integer(len(v.names[INPUT])))
        canvas.text(note, rect.bottomLeft() - QPointF(0, 8), SMALL, canvas.theme.muted, align="left")
        rect = rect.adjusted(0, 0, 0, -20)
    equations = [_fitted(canvas, rect, frame, strip) for strip in shown]
    needs = [90 + 19 * equation.rows for equation in equations]
    widths = [1.3 * equation.least_width() for equation in equations]
    if 1.5 * sum(needs) > rect.height() and sum(widths) <= rect.width():  # side by side, they can be larger
        places = columns(rect.adjusted(0, 0, 0, -20), *widths, gap=2 * GAP)
    elif sum(needs) > rect.height():
        equations, places = equations[-1:], [rect]
    else:
        places = rows(rect, *needs, gap=0)
    for equation, place in zip(equations, places, strict=True):
        equation.draw(place)
    if len(shown[-1]) > 1:  # else it is all ones and zeros
        draw_signs(canvas, rect.translated(0, rect.height() - 20))


def _fitted(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, strip: Strip) -> MatrixEquation:
    """Fewer decimals serve better than colours alone, and so does the transpose."""
    forms = [strip]
    if len(strip) > 1 and any(isinstance(p, Block) and p.columns for p in strip):
        forms.append(turned(strip))
    tried = []
    for form, places in product(forms, (frame.decimals, *range(frame.decimals - 1, 1, -1))):
        parts = [_heatmap(canvas, p, frame, places) if isinstance(p, Block) else _sign(p) for p in form]
        tried.append(equation := MatrixEquation(canvas, parts))
        if equation.least_width() <= rect.width():
            return equation
    return min(tried, key=MatrixEquation.least_width)


def _heatmap(canvas: Canvas, block: Block, frame: Word2vecFrame, places: int) -> Heatmap:
    return Heatmap(
        *block,
        edit=lambda j, i: editable(canvas.host, frame, block.entries[j, i].id),
        blank=np.array([[not canvas.known(number) for number in row] for row in block.entries.rows]),
        places=places,
    )


def draw_gradients(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    """Those of the table that the step is about. A row that took no part has zeros."""
    v = frame.values
    table = INPUT if frame.topic in ("input gradients", "input update") else OUTPUT
    shown = v.rows(table, max(1, int((rect.height() - 66) / LEAST_PITCH)))
    entries, names = some_rows(v.gradients[table], shown), [row_name(frame, table, row) for row in shown]
    heatmap = Heatmap(entries, names, places=frame.decimals, show_shape=False, largest=LARGE)
    heatmap.draw(canvas, rect.adjusted(8, 0, -6, -22))
    if others := len(v.old[table]) - len(shown):
        note = _("{count} not shown").format(count=integer(others))
        canvas.text(note, QPointF(rect.center().x(), rect.bottom() - 8), SMALL, canvas.theme.muted)


def _sign(markup: str) -> Sign:
    """A division is drawn as a factor, so that its fraction is stacked."""
    return Sign(math(r"· \frac{1}{#}", markup[2:]) if markup.startswith("/ ") else math(markup))
