"""Words as points on a plot, with labels that never overlap and hold steady while the points move."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import elided, paragraph_height, text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.plots.occupancy import Occupancy, Offsets
from nnviz.drawing.plots.plot import Plot, Range
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, HAIRLINE
from nnviz.model.arrays import Array

_WIDEST = 220  # of a label
_WIDEST_TIP = 380
_REACH = 12  # of the pointer, around a point
# Where a label may go, best first: beside its point, then ever further off, at the end of a thin line.
_TURNS = (0, 180, 270, 90, 320, 40, 220, 140, 340, 20, 200, 160, 295, 65, 245, 115)
_BESIDE = 8
_PLACES = [(turn, 0) for turn in _TURNS[:_BESIDE]] + [(t, gap) for gap in (16, 34, 54, 78) for t in _TURNS]


class Mark(NamedTuple):
    """How a word stands out. Marked words are labelled first."""

    color: str
    shape: int = DISC
    bold: bool = True
    radius: float = 7
    hollow: bool = False


class WordMap:
    """Keep one on the view for each map: it remembers where the labels were, so that they do not flicker."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}

    def draw(
        self,
        plot: Plot,
        words: Sequence[str],
        points: Array,
        *,
        marks: Mapping[int, Mark] | None = None,
        id: Callable[[int], Id] = lambda index: Id("word", (index,)),
        click: Callable[[int], object] | None = None,
        drag: Callable[[QPointF, QPointF], object] | None = None,
        size: int = BODY,
        most: int = 120,
        color: str | None = None,
        avoid: Iterable[QRectF] = (),
    ) -> dict[int, QRectF]:
        """Draws `words` at `points`, (n, 2), in the plot's coordinates. Returns each label's rectangle.

        The marked words are labelled first, and then the others in their order, while there is room. Of
        more than `most` in view, the first in each part of the plot get a label; the rest are faint dots,
        named on hover. `color` is that of unmarked labels, and no label goes on `avoid`.
        """
        canvas, area, theme, marks = plot.canvas, plot.area, plot.canvas.theme, marks or {}
        pixels = plot.pixels(points[:, 0], points[:, 1])
        low, high = (area.left(), area.top()), (area.right(), area.bottom())
        inside = np.asarray(((pixels >= low) & (pixels <= high)).all(axis=1))
        marked = [index for index in marks if inside[index]]
        inside[marked] = False
        plain = np.flatnonzero(inside)
        crowded = len(plain) > most
        others = self._spread(words, pixels, plain, area, most) if crowded else plain.tolist()
        # A word that has a label keeps it ahead of those that have none.
        others.sort(key=lambda index: words[index] not in self._places)
        looks = {index: marks[index] for index in marked}
        looks |= dict.fromkeys(others, Mark(color or theme.ink, bold=False, radius=4))
        taken = Occupancy(area, avoid)
        labels = self._label(canvas, taken, words, pixels, looks, size, len(marked if crowded else looks))
        if crowded:
            _draw_dots(canvas, area, pixels[plain][taken.are_free(pixels[plain])])
        canvas.markers(pixels[[i for i in others if i in labels or not crowded]], DISC, theme.muted, 4)
        for mark, alike in groupby(reversed(marked), marks.__getitem__):
            canvas.markers(pixels[list(alike)], mark.shape, mark.color, mark.radius, mark.hollow)

        def handle(index: int, rect: QRectF) -> Handle:
            return Handle(rect, id(index), words[index], (lambda at: click(index)) if click else None, drag)

        shown = np.concatenate((np.array(marked, int), plain))
        find = nearest(pixels[shown], lambda place, rect: handle(int(shown[place]), rect))
        canvas.add(Handle(area, find=find))
        for index, rect in labels.items():
            mark, lit = looks[index], canvas.lit(id(index))
            if lit:
                canvas.box(inset(rect, -2, -1), theme.highlight, radius=4)
                canvas.circle(QPointF(*pixels[index]), mark.radius + 3, None, theme.ink)
            canvas.text(words[index], rect.center(), size, mark.color, bold=mark.bold, width=_WIDEST)
            canvas.add(handle(index, rect))
        pointer = canvas.attention.pointer
        under = find(pointer) if pointer is not None else None
        if under and canvas.hovered(under.id) and all(id(index) != under.id for index in labels):
            canvas.overlays.append(lambda: draw_tip(canvas, under.name, under.rect.center(), area))
        return labels

    def _spread(
        self, words: Sequence[str], pixels: Array, among: Array, area: QRectF, most: int
    ) -> list[int]:
        """The first word in each of about 2 × `most` cells, and those that have a label already."""
        if not most:
            return []
        height = math.sqrt(area.width() * area.height() / (4 * most))
        column, row = (pixels[among] // (2 * height, height)).T
        first = np.unique(column * 10_000 + row, return_index=True)[1]
        return sorted({*among[first].tolist(), *(i for i in among.tolist() if words[i] in self._places)})

    def _label(
        self,
        canvas: Canvas,
        taken: Occupancy,
        words: Sequence[str],
        pixels: Array,
        looks: Mapping[int, Mark],
        size: int,
        firm: int,
    ) -> dict[int, QRectF]:
        """Finds room for the labels, in the order of `looks`, and draws the lines to those far off.

        The first `firm` points are drawn in any case, so they are kept clear, and their labels may go far.
        """
        spots = dict(zip(looks, pixels[list(looks)].tolist(), strict=True))
        for index, (x, y) in islice(spots.items(), firm):
            taken.book(x, y, 2 * looks[index].radius - 2, 2 * looks[index].radius - 2)
        labels, places, leaders = {}, {}, []
        patience = 30.0  # lines to ever more labels would only confuse
        for rank, (index, mark) in enumerate(looks.items()):
            (x, y), word = spots[index], words[index]
            if rank >= firm and taken.first_free(x, y, [(0, 0)], [0], 6, 6) is None:
                continue
            width = text_width(elided(word, _WIDEST, size, mark.bold), size, mark.bold) + 4
            offsets = _offsets(round(width), size + 1, mark.radius + 4)
            tried = list(range(len(_PLACES) if patience > 0 and rank < firm else _BESIDE))
            if (before := self._places.get(word)) is not None:
                tried.insert(0 if before < _BESIDE else _BESIDE, before)
            place = taken.first_free(x, y, offsets, tried, width, size + 1)
            if place is None:
                patience -= 1
                continue
            places[word] = place
            taken.book(x, y, 6, 6)
            labels[index] = rect = around(QPointF(x, y) + QPointF(*offsets[place]), width, size + 1)
            taken.book(rect.center().x(), rect.center().y(), width, size + 1)
            if place >= _BESIDE:
                end = min(max(x, rect.left()), rect.right()), min(max(y, rect.top()), rect.bottom())
                leaders.append((x, y, *end))
                patience -= 0.4
        canvas.lines(np.array(leaders), canvas.theme.muted, HAIRLINE, alpha=0.55)
        self._places = places
        return labels


def nearest(points: Array, handle: Callable[[int, QRectF], Handle]) -> Callable[[QPointF], Handle | None]:
    """A `find` for the (n, 2) points. `handle` gets the index of the one pointed at, and its place."""

    def find(at: QPointF) -> Handle | None:
        distances = np.hypot(*(points - (at.x(), at.y())).T)
        if not len(points) or distances.min() > _REACH:
            return None
        index = int(distances.argmin())
        return handle(index, around(QPointF(*points[index]), 2 * _REACH))

    return find


def _draw_dots(canvas: Canvas, area: QRectF, dots: Array) -> None:
    def draw(canvas: Canvas) -> None:
        canvas.markers(dots, DISC, canvas.theme.tint(canvas.theme.muted, 0.3), 2.5)

    if canvas.vector:  # which takes very many as one image
        canvas.cached("dots", None, inset(area, -4), draw, len(dots))
    else:
        draw(canvas)


def to_scale(across: Range, up: Range, width: float, height: float) -> tuple[Range, Range]:
    """Widens one of the ranges, so that both have one scale in an area of this size."""
    ends, sides = np.array([across, up]), np.maximum((width, height), 20)
    half, middle = sides * (np.ptp(ends, axis=1) / sides).max() / 2, ends.mean(axis=1)
    (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
    return (left, right), (bottom, top)


def along(start: QPointF, end: QPointF) -> list[QRectF]:
    """Small squares on a line, for labels to keep off."""
    count = min(int((end - start).manhattanLength() / 14), 100) + 1
    return [around(start + (end - start) * (step / count), 3) for step in range(1, count + 1)]


def draw_tip(canvas: Canvas, text: str, at: QPointF, within: QRectF, size: int = BODY) -> None:
    """Rings the point `at` and names it, on top of whatever is there."""
    width = min(text_width(text, size, True) + 22, _WIDEST_TIP, within.width())
    height = paragraph_height(text, width - 20, size, True) + 8
    x = min(max(at.x(), within.left() + width / 2), within.right() - width / 2)
    side = 1 if at.y() < within.top() + height + 16 else -1
    rect = around(QPointF(x, at.y() + side * (12 + height / 2)), width, height)
    canvas.cover(rect)
    canvas.circle(at, 8, None, canvas.theme.ink)
    canvas.box(rect, canvas.theme.highlight, canvas.theme.ink, radius=7)
    canvas.paragraph(text, inset(rect, 10, 4), size, bold=True, align="centre")


@lru_cache(maxsize=1024)
def _offsets(width: float, height: float, clearance: float) -> Offsets:
    """For each place, from a point to the middle of its label."""
    offsets = []
    for turn, gap in _PLACES:
        across, down = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        right, below = (min(max(2 * share, -1), 1) for share in (across, down))
        reach = clearance + gap
        offsets.append((across * reach + right * width / 2, down * reach + below * height / 2))
    return offsets
