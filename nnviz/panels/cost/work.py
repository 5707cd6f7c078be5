"""The work of one example, side by side: every row of the output table, one path of a tree, or k + 1 rows."""

import math
from collections import Counter

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, inset, rows
from nnviz.drawing.legend import Key, draw_legend
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, FORMULA, LARGE, SMALL, THICK, THIN, qcolor
from nnviz.i18n import _, integer
from nnviz.model.initializers import random_stream
from nnviz.model.word2vec.cost import METHODS, Method
from nnviz.panels.cost.scene import NAMES, CostFrame

SHOWN: tuple[Method, ...] = ("softmax", "balanced", "negative")
_RULES = {"softmax": "V", "balanced": "⌈log_2 V⌉", "negative": "k + 1"}
_TURNS = (1, 0, 0, 1, 1, 0, 1)  # the side of the larger half at each level, over and over. 1 is the right
_FINEST = 1.5  # units, between lines that can still be told apart
_HUGE = 36  # the type of the counts
_DOT = 5.5  # the radius of a row that is too small to see


def in_full(canvas: Canvas, number: Num) -> str:
    """Large counts have all their digits, since their length is the point."""
    whole = number.value >= 100 or number.value == int(number.value)
    return integer(round(number.value)) if whole else number.text(canvas.decimals)


def _idle(canvas: Canvas) -> str:
    return canvas.theme.tint(canvas.theme.muted, 0.22)


def draw_keys(canvas: Canvas, rect: QRectF) -> None:
    theme = canvas.theme
    keys = [Key(_("row that is scored"), theme.accent, "patch"), Key(_("not scored"), _idle(canvas), "patch")]
    keys.append(Key(_("true word"), theme.good, "marker"))
    draw_legend(canvas, rect, keys, 1)


def draw_method(canvas: Canvas, rect: QRectF, frame: CostFrame, method: Method) -> None:
    index, name = METHODS.index(method), _(NAMES[method])
    title, body, foot = rows(rect, Fixed(26), 1, Fixed(114), gap=6)
    size = type_to_fit([_(NAMES[other]) for other in SHOWN], rect.width() - 80, LARGE, bold=True)
    canvas.text(name, title.bottomLeft() - QPointF(0, 13), size, bold=True, align="left")
    canvas.formula(_RULES[method], title.bottomRight() - QPointF(0, 13), size + 2, align="right")
    canvas.add(Handle(body, Id("products", (index,)), name))
    note = (
        _draw_tree(canvas, body, frame) if method == "balanced" else _draw_rows(canvas, body, frame, method)
    )
    canvas.text(
        note, foot.topLeft() + QPointF(0, 7), SMALL, canvas.theme.muted, align="left", width=foot.width()
    )

    def write(number: Num, y: float, words: str, size: int = BODY, color: str | None = None) -> None:
        at, text = foot.topLeft() + QPointF(3, y), in_full(canvas, number)
        right = canvas.number(number, at, size, color, text=text, bold=True, align="left", name=name).right()
        canvas.text(words, QPointF(right + 4, at.y()), small, align="left", width=foot.right() - right + 6)

    small = BODY if rect.width() > 300 else SMALL
    room = rect.width() - text_width(_("dot products"), small) - 4
    widest = integer(frame.size)
    large = (
        _HUGE if text_width(widest, _HUGE, True) <= room else type_to_fit([widest], room, FORMULA, bold=True)
    )
    write(frame.products[index], 40, _("dot products"), large, canvas.theme.accent)
    lines = [(frame.saving[index], _("times fewer"))] if frame.saving[index].value > 1 else []
    if frame.microseconds:
        lines.append((frame.microseconds[index], _("µs, measured")))
    elif method == "balanced":
        lines.append((frame.products[METHODS.index("huffman")], _("in a Huffman tree")))
    for line, (number, words) in enumerate(lines):
        write(number, 73 + 23 * line, words, small)


def _column_length(size: int, rect: QRectF) -> int:
    """For rows about three times as wide as high. A last column that is full, or a round length, is best."""
    ideal = math.sqrt(3 * size * max(rect.height(), 1) / rect.width())
    step = 10 ** int(math.log10(max(ideal / 3, 1)))
    near = range(max(1, int(0.8 * ideal / step)) * step, int(1.3 * ideal) + step + 1, step)
    return min(near, key=lambda down: (size % down > 0, abs(down - ideal)))


def _draw_rows(canvas: Canvas, rect: QRectF, frame: CostFrame, method: Method) -> str:
    """The whole output table, wrapped into columns. Returns what to say of its scale."""
    theme, size, down = canvas.theme, frame.size, _column_length(frame.size, rect)
    whole, rest = divmod(size, down)
    width, height = rect.width() / (whole + bool(rest)), rect.height() / down

    def cell(row: int) -> QRectF:
        return QRectF(rect.left() + row // down * width, rect.top() + row % down * height, width, height)

    fill = theme.accent if method == "softmax" else _idle(canvas)
    canvas.box(QRectF(rect.left(), rect.top(), whole * width, rect.height()), fill)
    if rest:
        canvas.box(cell(whole * down).united(cell(size - 1)), fill)
    # The rows have no order, so any will do. These keep their places while the vocabulary grows.
    shares = np.vstack(
        ((0.6, 0.55), random_stream(0, "negatives").random((frame.settings.negative_samples, 2)))
    )
    true, *others = ((shares * (whole + bool(rest), down)).astype(int) @ (down, 1) % size).tolist()
    drawn = Counter((row + (row == true)) % size for row in others if method == "negative")
    lit = {**dict.fromkeys(drawn, theme.accent), true: theme.good}
    if visible := height >= 6:
        for row, color in lit.items():
            canvas.box(cell(row), color)
    block = next((side for side in (1, 10, 100) if side * height >= _FINEST), 1000)
    for side in (block, 10 * block) if block > 1 else (1,):
        _draw_gaps(canvas, rect, side * width, side * height, THICK if side == 1 else THIN)
    for row, color in lit.items():
        if not visible:
            canvas.marker(cell(row).center(), DISC, color, _DOT + 2 * (row == true))
        elif drawn[row] > 1 and height >= SMALL + 4:
            canvas.text(f"×{drawn[row]}", cell(row).center(), SMALL, theme.background, bold=True, on=color)
    if method == "negative":
        return "" if visible else _("The dots are enlarged.")
    return (
        _("A small tile is {count} rows.").format(count=integer(block**2))
        if block > 1
        else _("A tile is one row.")
    )


def _draw_gaps(canvas: Canvas, rect: QRectF, width: float, height: float, widest: float) -> None:
    """Cuts `rect` into tiles of this size. Whole pixels are many times quicker than smoothed lines."""
    painter, pixel = canvas.painter, canvas.pixel
    wanted = min(0.2 * height, widest) / pixel
    color = qcolor(canvas.theme.background, round(min(1, wanted), 1))  # less than a pixel is a faint one
    gap = pixel * max(1, round(wanted))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for x in np.arange(rect.left() + width, rect.right() - 0.01, width).tolist():
        painter.fillRect(QRectF(x - gap / 2, rect.top(), gap, rect.height()), color)
    for y in np.arange(rect.top() + height, rect.bottom() - 0.01, height).tolist():
        painter.fillRect(QRectF(rect.left(), y - gap / 2, rect.width(), gap), color)
    painter.restore()


def _draw_tree(canvas: Canvas, rect: QRectF, frame: CostFrame) -> str:
    """Each node stands over the middle of its words. Levels that are too dense to draw are bands."""
    theme, left = canvas.theme, frame.words_left
    depth, idle = len(left) - 1, _idle(canvas)
    area = inset(rect, 0, 8).adjusted(0, 0, -text_width(integer(frame.size), SMALL) - 10, 0)
    pitch, scale = area.height() / depth, area.width() / frame.size
    starts, sizes = np.zeros(1), np.array([frame.size])
    path, start = [], 0.0
    for level, count in enumerate(left.values.tolist()):
        y, turn = area.top() + level * pitch, _TURNS[level % len(_TURNS)]
        path.append((area.left() + scale * (start + count / 2), y))
        start += turn * (count // 2)
        if level == depth:
            break
        if count * scale < 2.5 * _FINEST:
            canvas.box(QRectF(area.left(), y + 1, area.width(), pitch - 2), idle)
            continue
        starts, sizes = starts[sizes > 1], sizes[sizes > 1]
        above = area.left() + scale * (starts + sizes / 2)
        first = (sizes + 1 - turn) // 2
        starts, sizes = np.append(starts, starts + first), np.append(first, sizes - first)
        ends = np.column_stack(
            np.broadcast_arrays(np.tile(above, 2), y, area.left() + scale * (starts + sizes / 2), y + pitch)
        )
        wide = count * scale > 25
        canvas.lines(ends, theme.tint(theme.muted, 0.45), THIN if wide else canvas.pixel)
        if wide:
            canvas.markers(ends[: len(above), :2], DISC, theme.tint(theme.muted, 0.45), min(_DOT, pitch / 5))
        if count * scale > 12:
            canvas.markers(ends[sizes == 1, 2:], 0, theme.tint(theme.muted, 0.45), 4)
    points, radius = np.array(path), min(9, max(3.5, round(0.36 * pitch)))
    canvas.polyline(points, theme.accent, min(THICK, radius / 2))
    canvas.markers(points[:-1], DISC, theme.accent, radius)
    canvas.markers(points[-1:], DISC, theme.good, max(radius, _DOT + 2))
    every = math.ceil((SMALL + 1) / max(pitch, 1))
    for level in [*range(0, depth - every + 1, every), depth]:
        at, number = QPointF(rect.right() - 3, path[level][1]), left[level]
        canvas.add(Handle(around(QPointF(*path[level]), 2 * radius), number.id, _("Words left")))
        if canvas.hovered(number.id):
            canvas.circle(QPointF(*path[level]), radius + 3, None, theme.ink)
        canvas.number(number, at, SMALL, theme.muted, text=in_full(canvas, number), align="right")
    return _("Each node halves the words left.")
