"""The picture of the class: a bar for each step, question and challenge, with its commonest slips."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPainter

from nnviz.app.export.figures import encode_png
from nnviz.app.export.formats import SIZE
from nnviz.app.export.pages import Pages
from nnviz.app.jobs.work import Job
from nnviz.app.marking.tally import FATES, Fate, Row, Tally
from nnviz.controls.painting import figure_scale
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.fonts import elided, text_width
from nnviz.drawing.layout import columns, inset
from nnviz.drawing.theme import BODY, HEADING, LARGE, Theme, qcolor
from nnviz.i18n import _

ROWS = 10  # on a page
_HEAD, _TALLEST, _LINE = 96, 72, 21


def page_count(tally: Tally) -> int:
    return max(1, math.ceil(len(tally.rows) / ROWS))


def places(tally: Tally, page: int, size: QSizeF) -> list[tuple[Row, QRectF]]:
    """Each row of a page, with its place on a device of this size."""
    scale = figure_scale(size)
    area = inset(QRectF(QPointF(), size / scale), 14, 12).adjusted(0, _HEAD, 0, 0)
    height = min(_TALLEST, area.height() / min(ROWS, len(tally.rows) or 1))
    return [
        (
            row,
            QRectF(
                QPointF(area.left(), area.top() + k * height) * scale, QSizeF(area.width(), height) * scale
            ),
        )
        for k, row in enumerate(tally.rows[page * ROWS : (page + 1) * ROWS])
    ]


def draw_class(painter: QPainter, size: QSizeF, theme: Theme, tally: Tally, page: int) -> Canvas:
    scale, canvas = figure_scale(size), Canvas(painter, theme, 0, Attention())
    painter.fillRect(QRectF(QPointF(), size), qcolor(theme.background))
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    painter.save()
    painter.scale(scale, scale)
    _draw_head(canvas, inset(QRectF(QPointF(), size / scale), 26, 12), tally, page)
    for row, place in places(tally, page, size):
        rect = inset(QRectF(place.topLeft() / scale, place.size() / scale), 12, 0)
        canvas.line(rect.topLeft(), rect.topRight(), theme.grid)
        name, bar, errors = _columns(rect)
        _draw_name(canvas, name, row)
        _draw_bar(canvas, inset(bar, 0, (bar.height() - 28) / 2), row)
        _draw_errors(canvas, errors, row)
    painter.restore()
    return canvas


def picture_png(tally: Tally, theme: Theme) -> Job:
    """Its first page."""
    image = QImage(QSize(*SIZE), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        draw_class(painter, QSizeF(*SIZE), theme, tally, 0)
    yield 0.5
    return encode_png(image)


def picture_pdf(tally: Tally, theme: Theme) -> Job:
    with Pages(QSizeF(*SIZE), theme) as pages:
        for page in range(page_count(tally)):
            yield page / page_count(tally)
            pages.turn()
            draw_class(pages.painter, pages.size, theme, tally, page)
    return pages.content()


PICTURES = {".png": picture_png, ".pdf": picture_pdf}


def _columns(rect: QRectF) -> list[QRectF]:
    return columns(rect, 1.35, 0.9, 1.1, gap=24)


def _color(theme: Theme, fate: Fate) -> str:
    return {
        "wrong": theme.negative,
        "later": theme.tint(theme.negative, 0.35),
        "follows": theme.tint(theme.accent, 0.3),
        "first": theme.tint(theme.good, 0.55),
        "noted": theme.tint(theme.muted, 0.45),
        "blank": theme.tint(theme.muted, 0.16),
    }[fate]


def _draw_head(canvas: Canvas, area: QRectF, tally: Tally, page: int) -> None:
    theme, top = canvas.theme, area.top()
    summary = canvas.text(tally.summary, QPointF(area.right(), top + 20), HEADING, theme.muted, align="right")
    width = summary.left() - area.left() - 24
    canvas.text(tally.title, QPointF(area.left(), top + 20), LARGE + 4, bold=True, align="left", width=width)
    at = QPointF(area.left(), top + 52)
    for fate in (fate for fate in FATES if any(row.fates[fate] for row in tally.rows)):
        canvas.box(QRectF(at.x(), at.y() - 8, 16, 16), _color(theme, fate), radius=3)
        at.setX(canvas.text(_(FATES[fate]), at + QPointF(23, 0), align="left").right() + 22)
    order = _("Most often wrong first")
    if page_count(tally) > 1:
        order += " · " + _("page {page} of {pages}").format(page=page + 1, pages=page_count(tally))
    headings = order, _("Students"), _("Most common slips, at any try")
    for text, column in zip(headings, _columns(area), strict=True):
        at = QPointF(column.left(), top + _HEAD - 13)
        canvas.text(text, at, BODY, theme.muted, bold=True, align="left", width=column.width())


def _draw_name(canvas: Canvas, rect: QRectF, row: Row) -> None:
    at, half = QPointF(rect.left(), rect.center().y()), QPointF(0, _LINE / 2)
    part = f" · {row.part}"
    heading = elided(row.heading, rect.width() - text_width(part, BODY), BODY) + part
    canvas.text(heading, at - half, BODY, canvas.theme.muted, align="left")
    canvas.text(row.name, at + half, HEADING, bold=True, align="left", width=rect.width())


def _draw_bar(canvas: Canvas, rect: QRectF, row: Row) -> None:
    left = rect.left()
    for fate in (fate for fate in FATES if row.fates[fate]):
        width, color = rect.width() * row.fates[fate] / row.fates.total(), _color(canvas.theme, fate)
        part, count = QRectF(left, rect.top(), max(width - 2, 1), rect.height()), str(row.fates[fate])
        canvas.box(part, color, radius=min(3, part.width() / 2))
        if text_width(count, BODY, True) + 2 < part.width():
            ink = canvas.theme.background if fate == "wrong" else canvas.theme.ink
            canvas.text(count, part.center(), BODY, ink, bold=True, on=color)
        left += width


def _draw_errors(canvas: Canvas, rect: QRectF, row: Row) -> None:
    shown, theme = row.errors[:2], canvas.theme
    indent = text_width(str(row.fates.total()), HEADING, True)
    for place, (name, count) in enumerate(shown):
        at = QPointF(rect.left() + indent, rect.center().y() + (place - (len(shown) - 1) / 2) * _LINE)
        color = theme.accent if row.task.is_poll else theme.negative
        canvas.text(str(count), at, HEADING, color, bold=True, align="right")
        text = name if row.task.kind == "exercise" else f"“{name}”"
        canvas.text(text, at + QPointF(9, 0), HEADING, align="left", width=rect.width() - indent - 9)
