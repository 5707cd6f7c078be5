"""The view of a slide of words."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QBuffer, QByteArray, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter
from PySide6.QtSvg import QSvgRenderer

from nnviz.controls.view import Button, Picture, View
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams import drawings
from nnviz.drawing.fonts import LEADING, paragraph_height, wrapped
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.theme import SMALL
from nnviz.formats import picture
from nnviz.formats.tex import formula_svg
from nnviz.i18n import N_, _
from nnviz.panels.text.scene import SLIDE, TextFrame, TextSettings

_TITLE, _COVER, _TEXT = 1 / 12, 1 / 9, 1 / 18  # type sizes, as shares of the slide's height
_FORMULA, _FRACTION = 0.22, 0.32  # the share of the room that a formula takes, and a taller one
_BULLETS = ("- ", "• ", "* ")


class TextView(View[TextFrame]):
    hint = N_("Write in the boxes on the right. A slide of words is saved as you type.")
    help = N_(
        "A slide of words has a title, a text, a formula in LaTeX and a picture or a drawing, each of them "
        "optional."
    )

    def pictures(self, frame: TextFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        return [Picture("slide", area, _draw)]

    def buttons(self) -> Sequence[Button]:
        remove = partial(self.host.edit, picture=False)
        return (
            Button(N_("Choose a picture…"), SLIDE, self.host.open_data),
            Button(N_("Remove the picture"), SLIDE, remove, when=lambda settings: settings.picture),
        )


def _draw(canvas: Canvas, rect: QRectF, frame: TextFrame) -> None:
    settings = frame.settings
    rect = inset(rect, 0.045 * rect.width(), 0.05 * rect.height())
    unit = min(rect.height(), 0.7 * rect.width())
    brief = "\n" not in settings.text.strip() and len(settings.text) < 160
    if brief and not (settings.formula or settings.picture):
        _draw_cover(canvas, rect, settings, unit)
        return
    rect = _draw_title(canvas, rect, settings.title, round(unit * _TITLE), unit)
    if settings.picture:
        rect, place = columns(rect, 1, 1, gap=30) if settings.text or settings.formula else (rect, rect)
        image = _decoded(frame.data)
        fitted = QSizeF(image.size()).scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio)
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        canvas.painter.drawImage(around(place.center(), fitted.width(), fitted.height()), image)
    if settings.formula.strip():
        place = rect
        if settings.text or settings.drawing:
            height = rect.height() * (_FRACTION if "\\frac" in settings.formula else _FORMULA)
            rect, place = rows(rect, 1, Fixed(height), gap=0.04 * unit)
        _draw_formula(canvas, place, settings.formula, unit / 290)
    if settings.drawing and not settings.picture:
        share = 4 if settings.drawing == "cell" else 2.5  # its labels need room
        rect, place = columns(rect, 5, share, gap=24)
        drawings.draw(canvas, place, settings.drawing)
    _draw_text(canvas, rect, settings.text, round(unit * _TEXT))


def _draw_cover(canvas: Canvas, rect: QRectF, settings: TextSettings, unit: float) -> None:
    """A title with at most a sentence under it."""
    if settings.drawing:
        rect, place = columns(rect, 5, 3, gap=0.05 * unit)
        drawings.draw(canvas, place, settings.drawing)
    title = settings.title or ("" if settings.text else _("A slide of words"))
    size = round(min(unit * (_COVER if len(title) < 60 else _TITLE), rect.width() / 9))
    small = round(0.48 * unit * _COVER)
    height = paragraph_height(title, rect.width(), size) + paragraph_height(
        settings.text, rect.width(), small
    )
    rect = rect.adjusted(0, max(0, rect.height() - height - 0.1 * unit) / 2, 0, 0)
    _draw_text(canvas, _draw_title(canvas, rect, title, size, unit), settings.text, small)


def _draw_title(canvas: Canvas, rect: QRectF, title: str, size: int, unit: float) -> QRectF:
    """Returns the room that is left under it."""
    if not title:
        return rect
    height = canvas.paragraph(title, rect.adjusted(0, 0, 0, -0.4 * rect.height()), size, bold=True)
    canvas.box(QRectF(rect.left(), rect.top() + height + 8, 72, 5), canvas.theme.accent, radius=2.5)
    return rect.adjusted(0, height + 0.07 * unit, 0, 0)


def _draw_text(canvas: Canvas, rect: QRectF, text: str, largest: int) -> None:
    """Paragraphs and bullets, in the largest type that fits."""
    parts = [
        (line.startswith(_BULLETS), line[2:] if line.startswith(_BULLETS) else line)
        for line in text.splitlines()
        if line.strip()
    ]

    def height(size: int) -> float:
        lines = sum(len(wrapped(words, rect.width() - 1.2 * size * bullet, size)) for bullet, words in parts)
        return (lines * LEADING + 0.55 * (len(parts) - 1)) * size

    size = next((size for size in range(largest, SMALL, -1) if height(size) <= rect.height()), SMALL)
    # What room is left goes between the parts, up to a line.
    gap = 0.55 * size + min(max(rect.height() - height(size), 0) / max(len(parts), 1), 0.9 * size)
    for index, (bullet, words) in enumerate(parts):
        if rect.height() < size:
            break
        if bullet:
            canvas.circle(
                rect.topLeft() + QPointF(0.3 * size, LEADING * size / 2), 0.17 * size, canvas.theme.accent
            )
        closing = 0 < index == len(parts) - 1 and parts[index - 1][0] and not bullet  # what a list leads to
        place, color = rect.adjusted(1.2 * size * bullet, 0, 0, 0), canvas.theme.accent if closing else None
        rect = rect.adjusted(0, canvas.paragraph(words, place, size, color) + gap, 0, 0)


def _draw_formula(canvas: Canvas, rect: QRectF, latex: str, scale: float) -> None:
    canvas.box(rect, canvas.theme.panel, radius=12)
    if (svg := formula_svg(latex)) is None:
        canvas.paragraph(latex, inset(rect, 12), SMALL)
        return
    renderer = QSvgRenderer(QByteArray(svg.replace("currentColor", canvas.theme.ink).encode()))
    size = renderer.viewBoxF().size() * scale
    size = size.scaled(size.boundedTo(inset(rect, 16, 8).size()), Qt.AspectRatioMode.KeepAspectRatio)
    renderer.render(canvas.painter, around(rect.center(), size.width(), size.height()))


@lru_cache(maxsize=4)
def _decoded(data: picture.Picture) -> QImage:
    """Only as what `read_picture` writes: a lesson's bytes must not pass for an SVG that loads others."""
    buffer = QBuffer()
    buffer.setData(content := data.file.tobytes())
    reader = QImageReader(buffer, b"png" if content.startswith(b"\x89PNG") else b"jpeg")
    reader.setAutoDetectImageFormat(False)
    return reader.read()


VIEW_TYPE = TextView
