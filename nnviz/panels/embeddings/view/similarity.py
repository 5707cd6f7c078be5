"""How alike words are: a ranking, two vectors as strips and as an angle, and the matrix of cosines."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.quantity import Quantity
from nnviz.core.words.vectors import Vectors
from nnviz.drawing.canvas import SHARE, TITLE, Align, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, rows
from nnviz.drawing.plots.bars import Bar
from nnviz.drawing.plots.word_map import draw_tip
from nnviz.drawing.tables.heatmap import Heatmap, Scale
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LARGE, LINE, SMALL, THICK
from nnviz.i18n import _
from nnviz.panels.embeddings.scene.frame import ExploringFrame
from nnviz.panels.embeddings.scene.modes import AnalogyFrame, MatrixFrame, NeighborsFrame

_LONGEST_NAME = 130
_LEAST_ROW, _TALLEST_ROW = 25, 44  # of the ranking


def draw_ranking(canvas: Canvas, rect: QRectF, frame: ExploringFrame) -> None:
    theme, vectors, room = canvas.theme, frame.vectors, rect.adjusted(0, TITLE, 0, 0)
    unit = canvas.text(_("cosine"), rect.topRight() + QPointF(-6, 11), SMALL, theme.muted, align="right")
    heading = QRectF(rect.topLeft(), unit.bottomLeft() - QPointF(8, 0))
    if isinstance(frame, AnalogyFrame):
        canvas.title(_("Best answers"), heading)
        room, note = rows(room, 1, Fixed(38), gap=4)
        canvas.paragraph(_("The three words of the question are left out."), note, SMALL, theme.muted)
    else:
        title = _("Nearest to {word}").format(word=frame.asked)
        canvas.title(title if text_width(title, SMALL, True) <= heading.width() else frame.asked, heading)
    if frame.tsne:
        room, note = rows(room, 1, Fixed(20), gap=2)
        canvas.paragraph(_("Only the words on the map count."), note, SMALL, theme.muted)
    ranked = frame.ranked[: max(1, int(room.height() / _LEAST_ROW))]
    room.setHeight(min(room.height(), len(ranked) * _TALLEST_ROW))

    def row(word: str) -> Row:
        cosine, outline = vectors.cosine(frame.asked, word), theme.ink if word == frame.picked else None
        cells = Cell(word, bold=word == frame.picked), Cell(cosine)
        choose = click_to_edit(canvas.host, **frame.choosing(word))
        return Row(cells, vectors.id("word", word), word, choose, outline=outline, bar=Bar(cosine))

    Table(canvas, room, NAME_AND_NUMBER, [row(word) for word in ranked], HEADING).draw()


def draw_angle(canvas: Canvas, rect: QRectF, frame: NeighborsFrame) -> None:
    """The two vectors in the plane that holds both, at their true angle and relative lengths."""
    theme, vectors, (a, b) = canvas.theme, frame.vectors, frame.pair
    degrees, sizes = vectors.angle(a, b), [vectors.length(a), vectors.length(b)]
    title = _("Their angle, in all {dimensions} dimensions").format(dimensions=len(vectors[a]))
    picture, figures = columns(canvas.title(title, rect), 1, Fixed(170))
    turn = math.radians(degrees.value)
    behind = max(0.0, -math.cos(turn))  # how far an obtuse angle reaches to the left
    room = picture.adjusted(10, 30, -10, -34)
    reach = min(room.width() / (1 + behind), room.height() / max(math.sin(min(turn, math.pi / 2)), 0.1))
    origin = room.center() + QPointF(behind - 1, math.sin(min(turn, math.pi / 2))) * reach / 2
    longest = max(size.value for size in sizes) or 1

    arc = np.linspace(0, turn, 40)
    rim = (origin.x(), origin.y()) + 0.3 * reach * np.stack((np.cos(arc), -np.sin(arc)), axis=1)
    canvas.polygon(np.vstack(([origin.x(), origin.y()], rim)), theme.tint(theme.accent, 0.15))
    canvas.polyline(rim, theme.accent, LINE)
    for word, length, direction, shift in ((a, sizes[0], 0.0, 22), (b, sizes[1], turn, -20)):
        tip = origin + QPointF(math.cos(direction), -math.sin(direction)) * reach * length.value / longest
        canvas.arrow(origin, tip, theme.ink, THICK)
        half = min(text_width(word, LARGE, True), picture.width()) / 2
        at = QPointF(min(max(tip.x(), picture.left() + half), picture.right() - half), tip.y() + shift)
        _name(canvas, vectors, word, at, LARGE, picture.width())
    if turn > 0.3 and reach > 150:
        at = origin + QPointF(math.cos(turn / 2), -math.sin(turn / 2)) * (0.3 * reach + 16)
        canvas.formula("θ", at, LARGE, theme.accent)

    entries = [
        (_("cosine"), vectors.cosine(a, b), "", FORMULA),
        (_("angle θ"), degrees, "°", FORMULA),
        (_("dot product"), vectors.dot(a, b), "", HEADING),
    ]
    middle = around(figures.center(), figures.width(), min(figures.height(), 240))
    for (label, number, unit, size), cell in zip(entries, rows(middle, 1, 1, 1, gap=0), strict=True):
        canvas.text(label, cell.center() - QPointF(0, 16), SMALL, theme.muted)
        text = number.text(canvas.decimals) + unit
        canvas.number(number, cell.center() + QPointF(0, 10), size, text=text, bold=True, name=label)


def _name(
    canvas: Canvas, vectors: Vectors, word: str, at: QPointF, size: int, width: float, align: Align = "centre"
) -> None:
    """A word that lights up with its twins."""
    id, length = vectors.id("word", word), min(text_width(word, size, True), width)
    centre = at + QPointF((0.5 - SHARE[align]) * length, 0)
    if canvas.lit(id):
        canvas.box(around(centre, length + 8, size + 6), canvas.theme.highlight, radius=4)
    canvas.add(Handle(canvas.text(word, centre, size, bold=True, width=width), id, word))


def draw_strips(canvas: Canvas, rect: QRectF, frame: NeighborsFrame) -> None:
    theme, vectors, pair = canvas.theme, frame.vectors, frame.pair
    scale = Scale(max(float(np.abs(vectors[word]).max()) for word in pair) or 1)
    *bands, foot = rows(rect, 1, 1, Fixed(22), gap=8)
    for word, band in zip(pair, bands, strict=True):
        at, name = QPointF(band.right() - 3, band.top() + 11), _("length")
        length = canvas.number(vectors.length(word), at, prefix=name + " ", align="right", name=name)
        room = length.left() - band.left() - 8
        _name(canvas, vectors, word, QPointF(band.left(), at.y()), HEADING, room, "left")
        _draw_strip(canvas, band.adjusted(0, 26, 0, 0), vectors.components[word], scale)
    label = _("dimensions 1 to {count} →").format(count=i18n.integer(len(vectors[pair[0]])))
    used = canvas.text(label, QPointF(foot.right(), foot.center().y()), SMALL, theme.muted, align="right")
    foot.setRight(used.left() - 12)
    scale.draw_bar(canvas, foot)


def _draw_strip(canvas: Canvas, rect: QRectF, components: Quantity, scale: Scale) -> None:
    cells = Heatmap(components, scale=scale, tip=lambda *index: "", largest=0).fill(canvas, rect)
    match canvas.attention.hovered:
        case Id("component", (*_word, index)) if index < cells.across:  # in both strips, to compare them
            text = f"v{i18n.subscript(index + 1)} = {canvas.written(components[0, index])}"
            cell = cells.cell(0, index)
            canvas.box(cell, None, canvas.theme.ink, LINE)
            canvas.overlays.append(lambda: draw_tip(canvas, text, cell.center(), rect.adjusted(0, -60, 0, 0)))


def draw_matrix(canvas: Canvas, rect: QRectF, frame: MatrixFrame) -> None:
    vectors, words, body = frame.vectors, frame.compared, rect.adjusted(0, 0, 0, -28)
    size = BODY if len(words) * (BODY + 6) < body.height() - _LONGEST_NAME else SMALL
    names = min(max(text_width(word, size, True) for word in words), _LONGEST_NAME)
    level = names + 4 < (body.width() - names - 10) / len(words)  # the columns' names need not be turned
    cosines = vectors.similarities(words)
    heatmap = Heatmap(cosines, scale=Scale(1), bar=_("cosine"), show_shape=False, largest=FORMULA)
    cells = heatmap.draw(canvas, rect.adjusted(names + 10, 28 if level else names + 8, 0, 0))
    for index, word in enumerate(words if min(cells.width, cells.height) >= SMALL - 1.5 else ()):
        middle = cells.cell(index, index).center()
        _name(canvas, vectors, word, QPointF(cells.rect.left() - 8, middle.y()), size, names, "right")
        at = QPointF(middle.x(), cells.rect.top() - 15)
        if level:
            _name(canvas, vectors, word, at, size, cells.width)
        else:
            up = QPointF(0, min(text_width(word, size), names) / 2 - 9)
            canvas.upward_text(word, at - up, size, canvas.theme.ink, names)
