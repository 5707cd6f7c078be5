"""The rows of a table of vectors: their names, their cells, and how many of them change."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil, log10

from PySide6.QtCore import QPointF, QRectF, QSizeF

from nnviz.i18n import _, integer
from nnviz.scenes.formula import Id, Num, matrix
from nnviz.scenes.word2vec.frame import LEGIBLE, Word2vecFrame
from nnviz.scenes.word2vec.narration import changed_rows
from nnviz.scenes.word2vec.values import INPUT, NEW, OUTPUT
from nnviz.views.word2vec.actions import Actions
from nnviz.widgets.canvas import Canvas
from nnviz.widgets.fonts import text_width
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import columns, inset
from nnviz.widgets.legend import draw_color_bar
from nnviz.widgets.matrix import Heatmap
from nnviz.widgets.theme import BODY, HEADING, SMALL, THICK, THIN, qcolor
from nnviz.widgets.tree import node_name

LEAST_PITCH, MOST_PITCH = 17, 54  # from one row to the next
_WIDEST_NAME = 130


class _Cells(Heatmap):
    """Fills its rectangle, so that its rows line up with what stands beside them."""

    def size(self, canvas: Canvas) -> QSizeF:
        return QSizeF(1e6, 1e6)


def is_nodes(frame: Word2vecFrame, table: int) -> bool:
    return table == OUTPUT and frame.settings.objective == "hierarchical"


def row_id(frame: Word2vecFrame, table: int, row: int) -> Id:
    return ("node", len(frame.material.words) + row) if is_nodes(frame, table) else ("word", row)


def row_name(frame: Word2vecFrame, table: int, row: int) -> str:
    return node_name(row) if is_nodes(frame, table) else frame.material.words[row]


def name_width(frame: Word2vecFrame, table: int, size: int) -> float:
    """The same for every example, so that the picture holds still."""
    twice = text_width(" ×2", size) if table == OUTPUT and frame.settings.objective == "negative" else 0
    return _widest(("n₀₀₀",) if is_nodes(frame, table) else frame.material.words, size) + 14 + twice


@lru_cache(maxsize=32)
def _widest(names: tuple[str, ...], size: int) -> float:
    return min(max(text_width(name, size, True) for name in sorted(names, key=len)[-8:]), _WIDEST_NAME)


def number_width(frame: Word2vecFrame, size: int) -> float:
    return text_width("−0." + "0" * max(frame.decimals, 2), size) + 9


def brief(number: Num, frame: Word2vecFrame, places: int | None = None) -> Num:
    """As a column has room for: fewer decimals if large, and zero if tiny. A click shows it all."""
    size, places = abs(number.value), frame.decimals if places is None else places
    if 10 <= size < 1e7:
        places = max(0, places - int(log10(size)))
    elif 0 < size < 0.5 * 10.0**-places:
        return replace(number, value=0.0, given=False, decimals=places)
    return number if places == frame.decimals else replace(number, decimals=places)


def draw_signs(canvas: Canvas, rect: QRectF) -> None:
    """The colours' key, in the upper right corner if that is free."""
    theme = canvas.theme
    colors = (theme.tint(theme.negative, 0.6), theme.background, theme.tint(theme.positive, 0.6))
    corner = QRectF(rect.right() - 90, rect.top(), 90, 22)
    if not any(label.rect.intersects(inset(corner, -24, -4)) for label in canvas.labels):
        draw_color_bar(canvas, corner, colors, "−", "+")


def in_use(frame: Word2vecFrame, table: int, row: int) -> bool:
    """Rows are greyed from the step that shows which of them take part."""
    chosen = frame.reached("one-hot" if table == INPUT else "draw")
    return row in frame.values.times[table] or not chosen


def title_of(frame: Word2vecFrame, table: int) -> str:
    if table == INPUT:
        return _("Input vectors")
    return _("Node vectors") if is_nodes(frame, table) else _("Output vectors")


def draw_rows(
    canvas: Canvas,
    cells: QRectF,
    frame: Word2vecFrame,
    actions: Actions,
    table: int,
    rows: Sequence[int],
    size: int,
) -> None:
    """The cells, with each row's name to the left of them."""
    v, theme, kind = frame.values, canvas.theme, frame.kind_of(table)
    pitch, room = cells.height() / len(rows), name_width(frame, table, size)
    entries = matrix([brief(v(kind, row, i), frame) for i in range(v.dimensions)] for row in rows)
    _Cells(
        entries,
        edit=lambda j, i: actions.editable(frame, entries.rows[j][i].id),
        show_shape=False,
        largest=size,
    ).draw(canvas, cells)
    lit = v.changed[table] if frame.material.has_targets and kind == NEW[table] else ()
    for j, row in enumerate(rows):
        line, id = (
            QRectF(cells.left(), cells.top() + j * pitch, cells.width(), pitch),
            row_id(frame, table, row),
        )
        label = QRectF(line.left() - room, line.top(), room - 2, pitch)
        pointed = canvas.attention.hovered in (id, *(number.id for number in entries.rows[j]))
        used = in_use(frame, table, row)
        if row in lit or pointed:
            canvas.box(inset(label, 0, 1), theme.highlight, radius=5)
            canvas.box(line, None, theme.ink if pointed else theme.highlight, THIN if pointed else THICK - 1)
        elif not used:
            canvas.painter.fillRect(inset(line, 0.5), qcolor(theme.panel, 0.45))
        own = (
            row in v.times[INPUT]
            if table == INPUT
            else row == v.example.target and not is_nodes(frame, table)
        )
        color = theme.ink if used else theme.muted
        color = (theme.accent if table == INPUT else theme.good) if own else color
        name, at = row_name(frame, table, row), QPointF(line.left() - 8, line.center().y())
        times = v.times[OUTPUT][row] if table == OUTPUT and frame.reached("draw") else 1
        canvas.text(
            name + f" ×{times}" * (times > 1), at, size, color, bold=own, align="right", width=room - 12
        )
        canvas.add(Handle(label, id, name))


def draw_count(canvas: Canvas, at: QPointF, frame: Word2vecFrame, table: int, shown: int) -> QRectF:
    """How many rows the update changes, and how many are left out of the picture."""
    v, parts = frame.values, []
    height = len(v.old[table])
    if frame.material.has_targets and (frame.now == "start" or frame.reached("output gradients")):
        parts.append(changed_rows(v, table))
    if shown < height:
        parts.append(_("{count} not shown").format(count=integer(height - shown)))
    lit = frame.kind_of(table) == NEW[table]
    return canvas.text(
        " · ".join(parts), at, SMALL, None if lit else canvas.theme.muted, bold=lit, align="left"
    )


def draw_table(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, actions: Actions, table: int) -> None:
    """A whole table, in as many columns as it takes."""
    v, body = frame.values, rect.adjusted(0, 28, 0, -24)
    title = f"{title_of(frame, table)}   {len(v.old[table])} × {v.dimensions}"
    canvas.text(title, rect.topLeft() + QPointF(0, 12), BODY, bold=True, align="left")
    draw_signs(canvas, rect)
    count = min(len(v.old[table]), LEGIBLE)
    for size in (HEADING, BODY, SMALL):
        names, most = name_width(frame, table, size), int(body.height() / (size + 2))
        blocks = ceil(count / most)
        if blocks * (names + v.dimensions * number_width(frame, size)) <= body.width():
            break
    blocks = max(1, min(blocks, int(body.width() / (names + 40))))
    rows = v.rows(table, min(count, blocks * most))
    down = ceil(len(rows) / blocks)
    pitch = min(body.height() / down, MOST_PITCH)
    for block, place in enumerate(columns(body, *[1] * blocks, gap=2)):
        if part := rows[block * down : (block + 1) * down]:
            cells = QRectF(place.left() + names, place.top(), place.width() - names, pitch * len(part))
            draw_rows(canvas, cells, frame, actions, table, part, size)
    draw_count(canvas, QPointF(rect.left(), body.top() + pitch * down + 15), frame, table, len(rows))
