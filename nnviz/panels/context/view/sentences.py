"""Sentences as their word pieces, with the word's uses marked."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import largest_type
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.theme import HAIRLINE, HEADING, LINE, SMALL
from nnviz.i18n import _, language, subscript
from nnviz.model.words.uses import word_at
from nnviz.panels.context.scene.frame import ContextFrame
from nnviz.panels.context.scene.reading import Reading

_PADDING, _SPACE, _MARK, _DOTS = 10, 6, 22, 18
LOWEST_ROW, HIGHEST_ROW = 19, 38


def color_of(canvas: Canvas, use: int) -> str:
    return canvas.theme.classes[use % len(canvas.theme.classes)]


def draw_sentences(canvas: Canvas, rect: QRectF, frame: ContextFrame) -> None:
    rect = canvas.title(_("The sentences, as tokens"), rect)
    height = min(rect.height() / len(frame.readings), HIGHEST_ROW)
    size = type_for(frame, rect.width(), height)

    def draw(layer: Canvas) -> None:
        for sentence in range(len(frame.readings)):
            row = QRectF(rect.left(), rect.top() + sentence * height, rect.width(), height)
            draw_sentence(layer, row, frame, sentence, size)

    lit = tuple(id for id in [canvas.attention.hovered] if id and id.name.startswith(("use", "pieces")))
    key = frame.settings.sentences, tuple(frame.readings), frame.uses, lit, language()
    canvas.cached("sentences", key, rect, draw)


def type_for(frame: ContextFrame, width: float, height: float) -> int:
    def fits(size: int) -> bool:
        longest = max((sum(_widths(reading, size)) for reading in frame.held.readings), default=0)
        return longest + 2 * _MARK <= width and size + 12 <= height

    return largest_type(fits, HEADING)


def _widths(reading: Reading, size: int) -> list[float]:
    """Of each piece, with the space before it."""
    return [
        text_width(label, size) + _PADDING + _SPACE * (not reading.continues(piece))
        for piece, label in enumerate(reading.labels)
    ]


def draw_sentence(canvas: Canvas, rect: QRectF, frame: ContextFrame, sentence: int, size: int) -> None:
    """One that is too long starts near the word, and dots stand for the rest."""
    reading, theme, middle = frame.readings[sentence], canvas.theme, rect.center().y()
    if reading is None:
        text = " ".join(frame.settings.sentences[sentence].split())
        canvas.text(
            text,
            QPointF(rect.left() + _MARK, middle),
            size,
            theme.muted,
            align="left",
            width=rect.width() - _MARK,
        )
        return
    own = {index: use.pieces for index, use in enumerate(frame.uses) if use.sentence == sentence}
    uses = {piece: index for index, pieces in own.items() for piece in pieces}
    numbers = {pieces[-1]: subscript(index + 1) for index, pieces in own.items()}
    widths = [
        width + text_width(numbers.get(piece, ""), size) for piece, width in enumerate(_widths(reading, size))
    ]
    first, word, left = 0, min(uses, default=0), rect.left() + _MARK - _SPACE
    while first < word and sum(widths[first : word + 3]) > rect.width() - _MARK - 2 * _DOTS:
        first += 1
    if own:
        canvas.marker(QPointF(rect.left() + 8, middle), min(own), color_of(canvas, min(own)), 6)
    if first:
        left = canvas.text("…", QPointF(left + _SPACE, middle), SMALL, theme.muted, align="left").right()
    for piece in range(first, len(widths)):
        if left + widths[piece] > rect.right() - _DOTS * (piece < len(widths) - 1):
            canvas.text("…", QPointF(left + 3, middle), SMALL, theme.muted, align="left")
            break
        space, height = _SPACE * (not reading.continues(piece)), min(rect.height() - 3, size + 12)
        chip = QRectF(left + space, middle - height / 2, widths[piece] - space, height)
        label = reading.labels[piece] + numbers.get(piece, "")
        _draw_piece(canvas, chip, label, size, word_at(reading.text, reading.spans[piece]), uses.get(piece))
        left = chip.right()


def _draw_piece(canvas: Canvas, rect: QRectF, label: str, size: int, word: str, use: int | None) -> None:
    theme = canvas.theme
    id = Id(f"pieces of {word.lower()}") if use is None else Id("use", (use,))
    fill, outline = theme.panel if word else theme.background, theme.border
    if use is not None:
        fill, outline = theme.tint(color_of(canvas, use), 0.18), color_of(canvas, use)
    if word and canvas.hovered(id):
        fill = theme.highlight
    canvas.box(rect, fill, outline, HAIRLINE if use is None else LINE - 0.5, radius=5)
    canvas.text(label, rect.center(), size, theme.ink if word else theme.muted, on=fill)
    if use is not None:
        name, choose = _("Compare the other uses with this one"), partial(canvas.host.edit, use=use + 1)
    elif word:
        name, choose = _("Follow “{word}”").format(word=word), partial(canvas.host.edit, word=word)
    else:
        return
    canvas.add(Handle(rect, id, name, click=lambda at: choose()))
