"""Attention weights as lines between two rows of words: each word above reads from the words below."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import brief, type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, SMALL
from nnviz.model.arrays import Array

_WIDEST_PITCH, _LONGEST_UPRIGHT = 150, 76
_NUMBER = 22  # the height of the row of weights
_THICKEST, _THICKEST_OF_MANY = 14, 7  # a weight of 1
_FAINTEST, _NOTABLE = 0.005, 0.04  # the least weights that get a line, and a label in a crowd
_MOST_LINES, _LEVELS = 200, 12


def draw_word_lines(
    canvas: Canvas,
    rect: QRectF,
    words: Sequence[str],
    weights: Quantity,
    reader: int | None = None,
    *,
    choose: Callable[[int], object] | None = None,
    others: bool = False,
    blank: Array | bool = False,
) -> None:
    """`weights[i, j]` is how much word i reads from word j, and a line's width is in proportion to it.

    The `reader`'s lines are drawn with their numbers, over the rest in grey if `others` is set. With no
    reader, all lines are alike. Pointing at a word above makes it the reader, and a click calls `choose`.
    `blank` marks weights that are yet to be computed, whose lines are dashed. It needs a height of 90 units,
    or 200 for many words.
    """
    hovered = canvas.attention.hovered
    if hovered and hovered.name == "reader" and hovered.place[0] < len(words):
        reader = hovered.place[0]
    unknown = np.zeros(weights.shape, bool) | blank
    for index in weights.places(canvas.attention.hidden):
        unknown[index] = True
    values = np.where(unknown, 0.0, weights.values)
    row = _Row(rect, words)
    top, foot = rect.top() + row.height, rect.bottom() - row.height - _NUMBER
    if reader is None or others:
        color = canvas.theme.positive if reader is None else canvas.theme.tint(canvas.theme.muted, 0.45)
        _draw_all(canvas, values, row.centres, top + 2, foot - 2, color)
    if reader is not None:
        for centre in row.centres[unknown[reader]].tolist():
            ends = QPointF(row.centres[reader], top + 2), QPointF(centre, foot - 2)
            canvas.line(*ends, canvas.theme.border, HAIRLINE, dashed=True)
        _draw_reader(canvas, weights, values[reader], reader, row, top + 2, foot - 2)
    strengths = values.max(axis=0) if reader is None else values[reader]
    crowded = row.pitch < SMALL + 1  # some words only, which must not read as a sentence
    for j in row.spaced(strengths, SMALL + 1):
        if not crowded or strengths[j] >= _NOTABLE:
            row.write(canvas, j, foot, strength=0 if reader is None else float(strengths[j]))
    for i in range(len(words)):
        if not crowded or i == reader:
            row.write(canvas, i, top, above=True, chosen=i == reader)
    for i, centre in enumerate(row.centres):
        place = QRectF(centre - row.pitch / 2, rect.top(), row.pitch, row.height)
        click = (lambda at, i=i: choose(i)) if choose else None
        canvas.add(Handle(place, Id("reader", (i,)), words[i], click=click))
    if reader is not None:
        for j in row.spaced(strengths, 40):
            if row.pitch >= 40 or strengths[j] >= _NOTABLE:
                number = brief(weights[reader, j], canvas.decimals, None if row.pitch >= 90 else 2)
                at = QPointF(row.centres[j], rect.bottom() - _NUMBER / 2 + 1)
                at.setX(min(max(at.x(), rect.left() + 17), rect.right() - 17))
                size = BODY if row.pitch >= 60 and canvas.decimals <= 4 else SMALL
                canvas.number(number, at, size, canvas.theme.positive, bold=True, name=words[j])


class _Row:
    """Words at even distances. Where they do not fit side by side, they stand upright."""

    def __init__(self, rect: QRectF, words: Sequence[str]) -> None:
        self.words, self.pitch = words, min(rect.width() / len(words), _WIDEST_PITCH)
        self.centres = rect.center().x() + (np.arange(len(words)) - (len(words) - 1) / 2) * self.pitch
        longest = max(text_width(word, SMALL, True) for word in words)
        self.upright = longest > self.pitch - 4 and self.pitch < 48
        self.size = type_to_fit(words, self.pitch - 16, HEADING if rect.height() > 110 else BODY, bold=True)
        self.height = (
            min(longest + 8, _LONGEST_UPRIGHT, 0.28 * rect.height()) if self.upright else self.size + 10
        )

    def spaced(self, priorities: Array, apart: float) -> list[int]:
        """The places that get a label, if labels must be this far apart."""
        reach, free, kept = int(apart / self.pitch - 1e-9), np.ones(len(self.words), bool), []
        for place in np.argsort(-priorities.astype(float), kind="stable").tolist():
            if free[place]:
                kept.append(place)
                free[max(0, place - reach) : place + reach + 1] = False
        return kept

    def write(
        self,
        canvas: Canvas,
        place: int,
        edge: float,
        above: bool = False,
        chosen: bool = False,
        strength: float = 0,
    ) -> None:
        """`edge` is where its lines end. A word that is read is tinted by its weight."""
        theme, word, side = canvas.theme, self.words[place], -1 if above else 1
        fill = theme.accent if chosen else theme.shade(strength, 0.45) if strength >= _NOTABLE else None
        color = theme.readable(theme.background if chosen else theme.ink, fill)
        if self.upright:
            length = min(text_width(word, SMALL), self.height - 6)
            at = QPointF(self.centres[place], edge + side * (length / 2 + 4))
            if fill:
                pale = theme.tint(fill, 0.25) if chosen else fill
                canvas.box(
                    around(at, SMALL + 3, length + 6), pale, theme.accent if chosen else None, radius=4
                )
            canvas.upward_text(word, at, SMALL, theme.ink, self.height - 6)
        else:
            at = QPointF(self.centres[place], edge + side * self.height / 2)
            if fill:
                width = min(text_width(word, self.size, chosen) + 14, self.pitch)
                canvas.box(around(at, width, self.height - 2), fill, radius=7)
            canvas.text(word, at, self.size, color, bold=chosen, width=self.pitch - 3, on=fill)


def _draw_all(canvas: Canvas, values: Array, centres: Array, top: float, foot: float, color: str) -> None:
    """The strongest, in a few widths, since lines of one width are drawn in one call."""
    strongest = np.argsort(-values, axis=None, kind="stable")[:_MOST_LINES]
    i, j = np.unravel_index(strongest, values.shape)
    levels = np.round(values[i, j] * _LEVELS).astype(int)
    ends = np.column_stack((centres[i], np.full(len(i), top), centres[j], np.full(len(i), foot)))
    thickest = min(_THICKEST_OF_MANY, 0.3 * float(np.ptp(centres)) / len(centres) + 1)
    for level in np.unique(levels[values[i, j] > 0.02]).tolist():
        chosen = (levels == level) & (values[i, j] > 0.02)
        share = level / _LEVELS
        width = max(thickest * share, canvas.pixel)
        canvas.lines(ends[chosen], canvas.theme.tint(color, 0.3 + 0.6 * share), width)


def _draw_reader(
    canvas: Canvas, weights: Quantity, values: Array, reader: int, row: _Row, top: float, foot: float
) -> None:
    theme, start = canvas.theme, QPointF(row.centres[reader], top)
    with canvas.clipped(QRectF(row.centres[0] - 20, top, row.pitch * len(values) + 40, foot - top)):
        for j in np.argsort(values, kind="stable").tolist():
            if (weight := float(values[j])) >= _FAINTEST:
                end, width = QPointF(row.centres[j], foot), max(_THICKEST * weight, 0.8)
                if canvas.hovered(weights[reader, j].id):
                    canvas.line(start, end, theme.highlight, width + 8)
                canvas.line(start, end, theme.tint(theme.positive, min(0.4 + weight, 1)), width)
