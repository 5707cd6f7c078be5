"""The view of a slide of words."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from nnviz.controls.editors import TextEditor
from nnviz.controls.prose import markup_help
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.markup import parse, plain
from nnviz.core.settings import fields
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams import drawings
from nnviz.drawing.fonts import paragraph_height
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.prose import draw_paragraph, renderer
from nnviz.drawing.prose_layout import Paragraph, paragraphs, shortened
from nnviz.drawing.theme import SMALL
from nnviz.formats import picture
from nnviz.formats.tex import formula_svg
from nnviz.i18n import N_, _
from nnviz.panels.text.scene import SLIDE, TextFrame, TextSettings

_TITLE, _COVER, _TEXT = 1 / 12, 1 / 9, 1 / 18  # type sizes, as shares of the slide's height
_FORMULA, _FRACTION = 0.22, 0.32  # the share of the room that a formula takes, and a taller one
_GAP = 0.55  # between paragraphs, at least, as a share of the type size


class _Placed(NamedTuple):
    top: float
    paragraph: Paragraph
    closing: bool  # it is what a list leads to


def _text_editor(host: Host) -> TextEditor:
    editor = TextEditor(host, fields(TextSettings)["text"])
    editor.add(markup_help())
    return editor


class TextView(View[TextFrame]):
    hint = N_("Write in the boxes on the right. A text slide is saved as you type.")
    help = N_(
        "A text slide has a title, a text, a formula in LaTeX and a picture or a drawing, each of them "
        "optional."
    )
    editors: ClassVar[Editors] = {"text": _text_editor}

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
    if _is_cover(settings):
        _draw_cover(canvas, rect, frame, unit)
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
    _draw_text(canvas, rect, frame, round(unit * _TEXT))


def _is_cover(settings: TextSettings) -> bool:
    """A title with at most a sentence under it."""
    if settings.formula or settings.picture or "\n" in settings.text.strip():
        return False
    return len(_unmarked(settings.text)) < 160 and all(b.kind == "text" for b in parse(settings.text))


def _unmarked(text: str) -> str:
    """With the blank lines around it, which move a cover's words up."""
    return text.replace(text.strip(), plain(text.strip()), 1)


def _draw_cover(canvas: Canvas, rect: QRectF, frame: TextFrame, unit: float) -> None:
    settings = frame.settings
    if settings.drawing:
        rect, place = columns(rect, 5, 3, gap=0.05 * unit)
        drawings.draw(canvas, place, settings.drawing)
    title = settings.title or ("" if settings.text else _("A text slide"))
    size = round(min(unit * (_COVER if len(title) < 60 else _TITLE), rect.width() / 9))
    small = round(0.48 * unit * _COVER)
    height = paragraph_height(title, rect.width(), size) + paragraph_height(
        _unmarked(settings.text), rect.width(), small
    )
    rect = rect.adjusted(0, max(0, rect.height() - height - 0.1 * unit) / 2, 0, 0)
    _draw_text(canvas, _draw_title(canvas, rect, title, size, unit), frame, small)


def _draw_title(canvas: Canvas, rect: QRectF, title: str, size: int, unit: float) -> QRectF:
    """Returns the room that is left under it."""
    if not title:
        return rect
    height = canvas.paragraph(title, rect.adjusted(0, 0, 0, -0.4 * rect.height()), size, bold=True)
    canvas.box(QRectF(rect.left(), rect.top() + height + 8, 72, 5), canvas.theme.accent, radius=2.5)
    return rect.adjusted(0, height + 0.07 * unit, 0, 0)


def _draw_text(canvas: Canvas, rect: QRectF, frame: TextFrame, largest: int) -> None:
    """Every paragraph has its place from the first step on."""
    attention = canvas.attention
    placed = _placed(frame.settings.text, rect.width(), rect.height(), largest, attention.glossary)
    all_at_once = attention.on_paper and not (attention.in_steps or frame.step)
    for index, (top, paragraph, closing) in enumerate(placed):
        shown = not frame.steps or frame.steps[index] <= frame.step or all_at_once
        if shown or attention.authoring:
            corner, color = rect.topLeft() + QPointF(0, top), canvas.theme.accent if closing else None
            with canvas.faded(1 if shown else 0.4):
                draw_paragraph(canvas, paragraph, corner, color)


@lru_cache(maxsize=64)
def _placed(text: str, width: float, height: float, largest: int, glossary: str) -> list[_Placed]:
    """In the largest type that fits, without breaking a line of code."""

    def spare(size: int) -> float:
        parts = paragraphs(text, width, size)
        return height - sum(part.height for part in parts) - _GAP * size * sum(map(_gap_before, parts[1:]))

    def fits(size: int) -> bool:
        return spare(size) >= 0 and not any(part.cramped for part in paragraphs(text, width, size))

    sizes = range(largest, SMALL, -1)
    size = max(SMALL, largest if fits(largest) else largest - bisect_left(sizes, True, key=fits))
    parts = paragraphs(text, width, size, glossary=glossary)
    # What room is left goes between the parts, up to a line.
    gap = _GAP * size + min(max(spare(size), 0) / max(len(parts), 1), 0.9 * size)
    placed, top = list[_Placed](), 0.0
    for index, part in enumerate(parts):
        top += gap * _gap_before(part) * (index > 0)
        if height - top < size:
            break
        closing = 0 < index == len(parts) - 1 and parts[index - 1].block.depth > 0 and not part.block.depth
        closing &= part.block.kind == "text"
        placed.append(_Placed(top, kept := shortened(part, height - top), closing))
        top += kept.height
    return placed


def _gap_before(part: Paragraph) -> float:
    """As a share of the usual one. What belongs to a bullet stays close to it."""
    block = part.block
    if block.depth > 1 or (block.depth and not block.marker):
        return 0.3
    return 1 if block.kind == "text" else 0.6


def _draw_formula(canvas: Canvas, rect: QRectF, latex: str, scale: float) -> None:
    canvas.box(rect, canvas.theme.panel, radius=12)
    if (svg := formula_svg(latex)) is None:
        canvas.paragraph(latex, inset(rect, 12), SMALL)
        return
    drawing = renderer(svg, canvas.theme.ink)
    size = drawing.viewBoxF().size() * scale
    size = size.scaled(size.boundedTo(inset(rect, 16, 8).size()), Qt.AspectRatioMode.KeepAspectRatio)
    drawing.render(canvas.painter, around(rect.center(), size.width(), size.height()))


@lru_cache(maxsize=4)
def _decoded(data: picture.Picture) -> QImage:
    """Only as what `read_picture` writes: a lesson's bytes must not pass for an SVG that loads others."""
    buffer = QBuffer()
    buffer.setData(content := data.file.tobytes())
    reader = QImageReader(buffer, b"png" if content.startswith(b"\x89PNG") else b"jpeg")
    reader.setAutoDetectImageFormat(False)
    return reader.read()


VIEW_TYPE = TextView
