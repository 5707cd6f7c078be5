"""What a student may see of an exercise: its givens, its formulas, and no result but those typed. No Qt.

The picture is always the one from before the first step, since a later one is drawn from the true results.
Each step's card is written anew, with the student's own values in place of the earlier results.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from nnviz.app.document.judging import Item, asked_steps
from nnviz.app.document.lesson import Slide
from nnviz.app.homework.sealed import Sealed
from nnviz.core.arithmetic import work_out
from nnviz.core.formula import Command, Equation, Explanation, Id, Matrix, Node, Num, Row, ids_of, numbers_in
from nnviz.core.formula import math as formula
from nnviz.core.frame import Frame
from nnviz.core.scene import open_scene
from nnviz.core.settings import Settings
from nnviz.core.steps import SteppedFrame
from nnviz.core.study.by_hand import ByHand
from nnviz.core.study.questions import Judge, Verdict, asked
from nnviz.core.study.typed import read_value, split_values
from nnviz.formats.errors import InputError

_MOST_WRITTEN = 40  # numbers that a card spells out where the panel would not
_UNANSWERED = Id("unanswered")
_Typed = dict[Id | None, list[tuple[float, float]]]  # by id, each true value and the student's, or NaN


def steps_of(slide: Slide) -> list[Item]:
    """They end before one that is given an earlier result, as word2vec's second example is."""
    found, overview, results = list[Item](), list[Item](), set[float]()
    for step, frame in asked_steps(replace(slide, question=None, challenge=None)) if slide.ask else ():
        if not step.state.position:  # which asks it all at once
            overview.append(Item(step, "step", 0))
            continue
        operands = (number for one in _equations(frame) for number in numbers_in(one.formula))
        if any(number.given and number.value in results for number in operands):
            break
        found.append(Item(step, "step", 0))
        # A short number may be met again by chance.
        results |= {one.value for one in asked(frame) if abs(one.value - round(one.value, 4)) > 1e-9}
    return found or overview


def _frames(slide: Slide, positions: Iterable[float]) -> Iterator[Frame[Settings]]:
    scene = open_scene(slide.state)
    for position in positions:
        list(scene.seek(position))
        yield scene.frame()


def _equations(frame: Frame[Settings]) -> list[Equation]:
    told = frame.explanation()
    return [one for one in told.equations if one.formula] if told else []


class Exercise:
    def __init__(self, steps: Sequence[Slide]) -> None:
        """`steps` are one slide at each position that asks for something."""
        positions = [step.state.position for step in steps]
        before, *self.frames = _frames(steps[0], [max(positions[0] - 1, 0), *positions])
        self._results = [asked(frame) for frame in self.frames]
        self._judged: dict[object, list[Verdict]] = {}  # a step's, by the tries up to and with it
        pairs = zip(self.frames, self._results, strict=True)
        self.hidden = frozenset[Id]().union(*(frame.hidden_with(ids_of(own)) for frame, own in pairs))
        # An overview shows the whole calculation, and only a list of steps can say what to hide of it.
        self.backdrop = before if before.step or isinstance(before, SteppedFrame) else self.frames[0]
        if isinstance(before, SteppedFrame) and not before.stage:
            self.hidden |= before.steps.worked_out()

    def earlier(self, index: int, tries: Sequence[tuple[str, ...]]) -> list[Verdict]:
        """The verdicts on all the `tries` at each step before this one."""
        found: list[Verdict] = []
        for place, frame in enumerate(self.frames[:index]):
            if (so_far := tuple(tries[: place + 1])) not in self._judged:
                judge = Judge(frame)
                self._judged[so_far] = [one for line in tries[place] for one in judge.kept(line, found)]
            found += self._judged[so_far]
        return found

    def step(self, index: int, lines: Sequence[str]) -> Sealed:
        """`lines` are what the student last typed at each step."""
        earlier: _Typed = {}
        written: dict[Id, Num] = {}
        for place, (results, line) in enumerate(zip(self._results, lines, strict=True)):
            for result, value in zip(results, _values(line, len(results)), strict=True):
                if place < index:
                    earlier.setdefault(result.id, []).append((result.value, value))
                if result.id:  # an id comes round again with the next example, and the picture has the first
                    written.setdefault(result.id, _as_typed(result, value))
        frame = self.frames[index]
        rewriter = _Rewriter(frame, earlier)
        told = frame.explanation() or Explanation("")
        equations = [
            Equation(
                one.result,
                rewriter.row(one.formula),
                rewriter.row(one.symbols),
                one.brief and not (self.backdrop.step and _is_short(one.formula)),  # an overview has it all
            )
            for one in _equations(frame)
        ]
        text = "" if any(map(str.isdecimal, told.text)) else told.text  # which may quote a true result
        card = Explanation(told.title, text, equations, uses=told.uses)
        typed = {id: number for id, number in written.items() if not math.isnan(number.value)}
        return Sealed(self.backdrop, card, self.hidden, frozenset(rewriter.blanks), typed)


def _is_short(row: Row | None) -> bool:
    return sum(1 for _number in numbers_in(row)) <= _MOST_WRITTEN


def _values(line: str, count: int) -> list[float]:
    """NaN for each that is missing."""
    with suppress(InputError):
        values = [read_value(text).value if text else math.nan for text in split_values(line, count)]
        return [math.nan] * (count - len(values)) + values
    return [math.nan] * count


def _as_typed(number: Num, value: float) -> Num:
    return replace(number, value=value, given=math.isfinite(value))


class _Rewriter:
    """Writes a step's formulas from the student's values, by the dependencies that marking follows too."""

    def __init__(self, frame: Frame[Settings], earlier: _Typed) -> None:
        self._by_hand, self._earlier = ByHand(frame), earlier
        self.blanks = set(frame.hidden_with(ids_of(asked(frame))))
        self._own: dict[Id | None, Num] = {}

    def row(self, row: Row | None) -> Row | None:
        return row and self._row(row)

    def _row(self, row: Row) -> Row:
        pairs = ((old, self._node(old)) for old in row.items)
        spliced = (
            new.items if isinstance(new, Row) and not isinstance(old, Row) else (new,) for old, new in pairs
        )
        return Row(tuple(chain(*spliced)))

    def _node(self, node: Node) -> Node:
        match node:
            case Row():
                return self._row(node)
            case Command("elided", (terms,)) if _is_short(terms):  # the picture may not show them
                return self._row(terms)
            case Command(name, parts):
                return Command(name, tuple(map(self._row, parts)))
            case Matrix(rows):
                return replace(node, rows=[tuple(map(self._number, row)) for row in rows])
            case Num():
                own = self._number(node)
                return formula("#", node.symbol) if own.id == _UNANSWERED and node.symbol else own
        return node

    def _number(self, number: Num) -> Num:
        own = number if number.id in self.blanks else self._followed(number)
        if own is number or not math.isnan(own.value):
            return own
        self.blanks.add(_UNANSWERED)
        return replace(own, id=_UNANSWERED)

    def _followed(self, number: Num) -> Num:
        """Itself if no earlier result goes into it, and NaN if one that is unanswered does."""
        for true, value in reversed(self._earlier.get(number.id, [])):
            if math.isclose(true, number.value):
                return _as_typed(number, value)
        if number.given or number.id is None or not self._earlier:
            return number
        if number.id not in self._own:
            self._own[number.id] = number  # which also ends any circle of explanations
            changed: list[float] = []

            def read(operand: Num) -> float:
                own = operand if operand is number else self._followed(operand)
                changed.extend([own.value] * (own is not operand))
                return own.value

            value = float(work_out(self._by_hand.term(number), read))
            if changed:
                sound = all(map(math.isfinite, (value, *changed)))
                self._own[number.id] = replace(number, value=value if sound else math.nan)
        return number if self._own[number.id] == number else self._own[number.id]
