"""What travels when a step is taken. It follows from the step's equations, and from where their numbers are.

A value runs along the edge whose weight multiplies it, and a gradient runs back along it. With no edge, the
operands go into the formula, and the result comes out to its place. Many numbers travel as one block. An
updated weight counts from its old value to its new one, where the picture shows that. A frame names what
moves with no calculation, such as a bit. All this lies over the finished picture.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain

from PySide6.QtCore import QEasingCurve, QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from nnviz.core.formula import (
    Command,
    Equation,
    Id,
    Matrix,
    Node,
    Num,
    Row,
    Word,
    ids_in,
    numbers_in,
    terms_in,
)
from nnviz.core.frame import Carried, Frame
from nnviz.core.settings import Settings
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import around, inset
from nnviz.drawing.shapes import straight
from nnviz.drawing.theme import BODY, LINE, THICK

SECONDS = 1.1
HALFWAY = 0.55  # of that time, by which the operands have arrived
_MOST_LABELLED, _MOST_CHANGES, _MOST_DOTS, _MOST_EQUATIONS, _SHORT = 8, 9, 200, 64, 3
_FADE = 0.15  # of a trip, at either end
_SAME_PLACE = 12  # units, within which nothing need travel
_eased = QEasingCurve(QEasingCurve.Type.InOutSine).valueForProgress

Span = tuple[float, float]  # of the motion's time, from 0 to 1
_IN, _OUT, _ALL = (0.0, HALFWAY), (HALFWAY - 0.05, 1.0), (0.0, 0.9)


def _color(canvas: Canvas, term: Num | Matrix | Word) -> str:
    if isinstance(term, Word):
        return canvas.theme.accent
    if term.role == "gradient":
        return canvas.theme.gradient
    return canvas.theme.signed(term.value) if isinstance(term, Num) else canvas.theme.accent


def _draw_label(canvas: Canvas, value: Num | Word, at: QPointF, color: str, least: float = 0) -> None:
    text = value.text if isinstance(value, Word) else value.text(canvas.decimals)
    fill = canvas.theme.readable(color, canvas.theme.background)
    rect = around(at, max(text_width(text, BODY, True) + BODY, least), BODY + 12)
    canvas.box(rect, fill, canvas.theme.background, 2, rect.height() / 2)
    canvas.text(text, at, BODY, canvas.theme.background, bold=True, on=fill)


@dataclass(frozen=True)
class Trip:
    value: Num | Word
    path: QPainterPath
    span: Span
    labelled: bool = True
    color: str | None = None  # by default its value's

    def draw(self, canvas: Canvas, share: float) -> None:
        at, color = self.path.pointAtPercent(share), self.color or _color(canvas, self.value)
        if not self.labelled:
            canvas.circle(at, 7 if self.color else 4.5, color)
            return
        for behind in (3, 2, 1):  # a tail, which shows the way in a still picture too
            past = self.path.pointAtPercent(max(0, share - 0.07 * behind))
            canvas.circle(past, 10 - 2 * behind, color, alpha=0.6 - 0.13 * behind)
        _draw_label(canvas, self.value, at, color)


@dataclass(frozen=True)
class Block:
    term: Num | Matrix  # one of those that it stands for
    start: QRectF
    end: QRectF
    span: Span

    def draw(self, canvas: Canvas, share: float) -> None:
        corners = ((rect.topLeft(), rect.bottomRight()) for rect in (self.start, self.end))
        rect = QRectF(*(start + (end - start) * share for start, end in zip(*corners, strict=True)))
        color = canvas.theme.gradient if self.term.role == "gradient" else canvas.theme.accent
        canvas.box(rect, color, color, LINE, 5, alpha=0.2)


@dataclass(frozen=True)
class Change:
    old: Num
    new: Num
    place: QRectF
    span: Span

    def draw(self, canvas: Canvas, share: float) -> None:
        now = replace(self.new, value=self.old.value + (self.new.value - self.old.value) * share)
        _draw_label(canvas, now, self.place.center(), _color(canvas, now), min(self.place.width(), 120))


@dataclass(frozen=True)
class Arrival:
    term: Num | Matrix
    place: QRectF
    span: Span

    def draw(self, canvas: Canvas, share: float) -> None:
        ring, color = inset(self.place, -2 - 12 * share), _color(canvas, self.term)
        radius = min(ring.height() / 2, 24 if isinstance(self.term, Num) else 8)
        canvas.box(ring, None, color, THICK * (1 - 0.6 * share), radius, alpha=round(1 - share, 2))


Move = Trip | Block | Change | Arrival


class Motion:
    """Of the step that `canvas` shows, with its card at `card`. Without a `frame`, nothing moves."""

    def __init__(self, canvas: Canvas, frame: Frame[Settings] | None, card: QRectF) -> None:
        self._canvas = canvas
        self._in_picture: dict[Id, QRectF] = {}
        self._in_formula: dict[Id, QRectF] = {}
        for handle in canvas.handles:
            if handle.id is not None and card.contains(handle.rect.center()):
                self._in_formula[handle.id] = handle.rect  # the last, since symbols come before numbers
            elif handle.id is not None:
                self._in_picture.setdefault(handle.id, handle.rect)  # the leading picture comes first
        self.moves: list[Move] = []
        if frame:
            worked = [one for one in frame.worked()[:_MOST_EQUATIONS] if one.formula and one.result]
            self.moves += chain(self._plan(worked), *map(self._carry, frame.carried()))

    def draw(self, painter: QPainter, time: float) -> None:
        """At a `time` from 0 to 1. At both ends it draws nothing."""
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        canvas = Canvas(painter, self._canvas.theme, self._canvas.decimals, self._canvas.attention)
        for move in self.moves:
            begins, ends = move.span
            if 0 < (share := (time - begins) / (ends - begins)) < 1:
                with canvas.faded(min(1, share / _FADE, (1 - share) / _FADE)):
                    move.draw(canvas, _eased(share))

    def _plan(self, equations: Sequence[Equation]) -> Iterator[Move]:
        results = [equation.result for equation in equations if equation.result]
        changes = [move for equation in equations for move in self._changes(equation)]
        if 0 < sum(isinstance(move, Change) for move in changes) <= _MOST_CHANGES:
            yield from sorted(changes, key=lambda move: isinstance(move, Change))  # which lie on top
            return
        along_edges = [trip for equation in equations for trip in self._along_edges(equation)]
        computed = ids_in(*results)
        terms = (term for equation in equations for term in _small(*terms_in(equation.formula)))
        distinct = {term.id or id(term): term for term in terms if term.id not in computed}
        operands, results = list(filter(self._place, distinct.values())), _small(*results)
        few = len(operands) <= _MOST_LABELLED and all(isinstance(term, Num) for term in (*operands, *results))
        if along_edges:
            labelled = len(along_edges) <= _MOST_LABELLED
            every = along_edges[:: len(along_edges) // _MOST_DOTS + 1]
            yield from (replace(trip, labelled=labelled) for trip in every)
        elif few:
            yield from self._through_formula(operands, results)
            return
        elif goal := self._place(*results):
            for kind in _by_name(operands):
                if (start := self._place(*kind)) and start != goal:
                    yield Block(kind[0], start, goal, (0.0, 0.75))
        for kind in _by_name(results):
            if self._shows(*kind) and (place := self._place(*kind)):
                yield Arrival(kind[0], place, (0.65, 1.0))

    def _changes(self, equation: Equation) -> Iterator[Change | Trip]:
        """A weight counts while its gradient runs back along its edge."""
        slopes = [number for number in numbers_in(equation.formula) if number.role == "gradient"]
        for k, (old, new) in enumerate(equation.updates()):
            if (place := self._place(new)) and self._shows(old, new) and new.value != old.value:
                yield Change(old, new, place, _ALL)
                if k < len(slopes) and (path := self._route(new) or self._route(old)):
                    yield Trip(slopes[k], path.toReversed(), _ALL, labelled=False)

    def _carry(self, carried: Carried) -> Iterator[Trip]:
        value, span = carried.value, _OUT if carried.late else _IN
        color = None if carried.look is None else self._canvas.theme.classes[carried.look]
        start, end = (self._place_of({id}) for id in (carried.start, carried.end))
        if start and end and (path := _flight(start, end)):
            if value is None:
                yield Trip(Word(""), straight(start.center(), end.center()), span, False, color)
            elif isinstance(value, Word) or self._shows(value):
                yield Trip(value, path, span, color=color)

    def _along_edges(self, equation: Equation) -> Iterator[Trip]:
        result, span = equation.result, (0.0, 0.75)
        assert result and equation.formula
        for weight, factor in () if equation.updates() else _factors(equation.formula):
            if (path := self._route(weight)) and self._shows(number := factor or weight):
                yield Trip(number, path.toReversed() if result.role == "gradient" else path, span)
        if isinstance(result, Num) and result.role == "gradient" and (path := self._route(result)):
            meeting = (self._place(result) or path.boundingRect()).center()  # a weight's own gradient
            for term in terms_in(equation.formula):
                if isinstance(term, Num) and self._shows(term):
                    yield Trip(term, straight(path.pointAtPercent(term.role == "gradient"), meeting), span)

    def _through_formula(self, operands: list[Num | Matrix], results: list[Num | Matrix]) -> Iterator[Move]:
        """A formula that is in symbols alone has no numbers, and then they go straight to the result."""
        goal = None if any(map(self._spot, operands)) else self._place(*results)
        for term in operands:
            yield from self._flown(term, self._place(term), self._spot(term) or goal, _IN)
        for term in results:
            yield from self._flown(term, self._spot(term), place := self._place(term), _OUT)
            if place and self._shows(term):
                yield Arrival(term, place, (0.8, 1.0))

    def _flown(self, term: Num | Matrix, start: QRectF | None, end: QRectF | None, span: Span) -> list[Trip]:
        if isinstance(term, Num) and start and end and self._shows(term) and (path := _flight(start, end)):
            return [Trip(term, path, span)]
        return []

    def _shows(self, *terms: Num | Matrix) -> bool:
        return not any(map(self._canvas.hidden, ids_in(*terms))) and self._canvas.shows(
            *(term for term in terms if isinstance(term, Num))
        )

    def _spot(self, term: Num | Matrix) -> QRectF | None:
        return self._in_formula.get(term.id) if term.id else None

    def _place(self, *terms: Num | Matrix) -> QRectF | None:
        """What they take up in the pictures."""
        return self._place_of(ids_in(*terms))

    def _place_of(self, ids: set[Id]) -> QRectF | None:
        places = [self._in_picture[id] for id in ids if id in self._in_picture]
        spots = (spot(id) for spot in self._canvas.spots for id in ids)
        places = places or [around(at, BODY) for at in spots if at is not None]
        if places:
            return reduce(QRectF.united, places)
        return next(filter(None, (locate(ids) for locate in self._canvas.arrays)), None)

    def _route(self, number: Num) -> QPainterPath | None:
        return next(filter(None, (route(number.id) for route in self._canvas.routes if number.id)), None)


def _flight(start: QRectF, end: QRectF) -> QPainterPath | None:
    way = QLineF(start.center(), end.center())
    path = QPainterPath(way.p1())
    path.quadTo(way.center() + QPointF(0.3 * way.dx(), -0.15 * abs(way.dx())), way.p2())
    return path if way.length() > _SAME_PLACE else None


def _factors(formula: Row) -> Iterator[tuple[Num, Num | None]]:
    """Each number of a formula, and the number that it multiplies, if there is one."""
    items: list[Node] = ["", "", *(item for item in formula.items if item != " "), "", ""]
    for place, item in enumerate(items):
        if isinstance(item, Num):
            beside = (items[place + 2 * side] for side in (1, -1) if items[place + side] in ("×", "·"))
            yield item, next((other for other in beside if isinstance(other, Num)), None)
        elif isinstance(item, Matrix) and not item.id:
            yield from ((number, None) for number in chain(*item.rows))
        elif isinstance(item, Command | Row):
            yield from chain(*map(_factors, item.parts if isinstance(item, Command) else [item]))


def _small(*terms: Num | Matrix) -> list[Num | Matrix]:
    """With the entries of a short vector in its place."""

    def parts(term: Num | Matrix) -> Sequence[Num | Matrix]:
        short = isinstance(term, Matrix) and not term.id and len(term.rows) * len(term.rows[0]) <= _SHORT
        return list(numbers_in(term)) if short else [term]

    return [part for term in terms for part in parts(term)]


def _by_name(terms: Iterable[Num | Matrix]) -> list[list[Num | Matrix]]:
    kinds: dict[str, list[Num | Matrix]] = {}
    for term in terms:
        if some := term.id or (term[0, 0].id if isinstance(term, Matrix) else None):
            kinds.setdefault(some.name, []).append(term)
    return list(kinds.values())
