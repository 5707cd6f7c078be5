"""What travels when a step is taken. It follows from the step's equations, and from where their numbers are.

A value runs along the edge whose weight multiplies it, and a gradient runs back along it. With no edge, the
operands go into the formula, and the result comes out to its place. Many numbers travel as one block. An
updated weight counts from its old value to its new one. All this lies over the finished picture.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain

from PySide6.QtCore import QEasingCurve, QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from nnviz.core.formula import Command, Equation, Id, Matrix, Node, Num, Row, ids_in, numbers_in, terms_in
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import around, inset
from nnviz.drawing.shapes import straight
from nnviz.drawing.theme import BODY, LINE, THICK

SECONDS = 1.1
HALFWAY = 0.55  # of that time, by which the operands have arrived
_MOST_LABELLED, _MOST_DOTS, _MOST_EQUATIONS, _SHORT = 8, 200, 64, 3
_FADE = 0.15  # of a trip, at either end
_SAME_PLACE = 12  # units, within which nothing need travel
_eased = QEasingCurve(QEasingCurve.Type.InOutSine).valueForProgress

Span = tuple[float, float]  # of the motion's time, from 0 to 1
_IN, _OUT, _ALL = (0.0, HALFWAY), (HALFWAY - 0.05, 1.0), (0.0, 0.9)


def _color(canvas: Canvas, term: Num | Matrix) -> str:
    if term.role == "gradient":
        return canvas.theme.gradient
    return canvas.theme.signed(term.value) if isinstance(term, Num) else canvas.theme.accent


def _draw_label(canvas: Canvas, number: Num, at: QPointF, color: str, least: float = 0) -> None:
    text, fill = number.text(canvas.decimals), canvas.theme.readable(color, canvas.theme.background)
    rect = around(at, max(text_width(text, BODY, True) + BODY, least), BODY + 12)
    canvas.box(rect, fill, canvas.theme.background, 2, rect.height() / 2)
    canvas.text(text, at, BODY, canvas.theme.background, bold=True, on=fill)


@dataclass(frozen=True)
class Trip:
    number: Num
    path: QPainterPath
    span: Span
    labelled: bool = True

    def draw(self, canvas: Canvas, share: float) -> None:
        at, color = self.path.pointAtPercent(share), _color(canvas, self.number)
        if not self.labelled:
            canvas.circle(at, 4.5, color)
            return
        for behind in (3, 2, 1):  # a tail, which shows the way in a still picture too
            past = self.path.pointAtPercent(max(0, share - 0.07 * behind))
            canvas.circle(past, 10 - 2 * behind, color, alpha=0.6 - 0.13 * behind)
        _draw_label(canvas, self.number, at, color)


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
    """Of the step that `canvas` shows, whose `equations` are on a card at `card`."""

    def __init__(self, canvas: Canvas, equations: Sequence[Equation], card: QRectF) -> None:
        self._canvas = canvas
        self._in_picture: dict[Id, QRectF] = {}
        self._in_formula: dict[Id, QRectF] = {}
        for handle in canvas.handles:
            if handle.id is not None and card.contains(handle.rect.center()):
                self._in_formula[handle.id] = handle.rect  # the last, since symbols come before numbers
            elif handle.id is not None:
                self._in_picture.setdefault(handle.id, handle.rect)  # the leading picture comes first
        worked = [
            equation for equation in equations[:_MOST_EQUATIONS] if equation.formula and equation.result
        ]
        self.moves = list(self._plan(worked))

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
        if 0 < len(changes := list(self._changes(equations))) <= _MOST_LABELLED:
            yield from changes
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

    def _changes(self, equations: Iterable[Equation]) -> Iterator[Change]:
        """Of updates, such as w′ = w − η × ∂L/∂w."""
        for equation in equations:
            match equation.formula:
                case Row((Num() | Matrix(id=None) as before, " ", "−" | "+", *rest)) if any(
                    term.symbol == "η" for term in terms_in(Row(tuple(rest)))
                ):
                    for old, new in zip(numbers_in(before), numbers_in(equation.result), strict=False):
                        place = self._place(new) or self._place(old)
                        if place and self._shows(old, new) and new.value != old.value:
                            yield Change(old, new, place, _ALL)

    def _along_edges(self, equation: Equation) -> Iterator[Trip]:
        result, span = equation.result, (0.0, 0.75)
        assert result and equation.formula
        for weight, factor in _factors(equation.formula):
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
            yield from self._flight(term, self._place(term), self._spot(term) or goal, _IN)
        for term in results:
            yield from self._flight(term, self._spot(term), place := self._place(term), _OUT)
            if place and self._shows(term):
                yield Arrival(term, place, (0.8, 1.0))

    def _flight(self, term: Num | Matrix, start: QRectF | None, end: QRectF | None, span: Span) -> list[Trip]:
        if not (isinstance(term, Num) and start and end and self._shows(term)):
            return []
        way = QLineF(start.center(), end.center())
        path = QPainterPath(way.p1())
        path.quadTo(way.center() + QPointF(0.3 * way.dx(), -0.15 * abs(way.dx())), way.p2())
        return [Trip(term, path, span)] if way.length() > _SAME_PLACE else []

    def _shows(self, *terms: Num | Matrix) -> bool:
        return not any(map(self._canvas.hidden, ids_in(*terms))) and self._canvas.shows(
            *(term for term in terms if isinstance(term, Num))
        )

    def _spot(self, term: Num | Matrix) -> QRectF | None:
        return self._in_formula.get(term.id) if term.id else None

    def _place(self, *terms: Num | Matrix) -> QRectF | None:
        """What they take up in the pictures."""
        ids = ids_in(*terms)
        places = [self._in_picture[id] for id in ids if id in self._in_picture]
        if places:
            return reduce(QRectF.united, places)
        return next(filter(None, (locate(ids) for locate in self._canvas.arrays)), None)

    def _route(self, number: Num) -> QPainterPath | None:
        return next(filter(None, (route(number.id) for route in self._canvas.routes if number.id)), None)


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
