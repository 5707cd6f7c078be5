"""An example with other numbers, and the numbered values that it asks for. No Qt.

The sheet, the key, the CSV and the quiz all follow from one `Worksheet`, so they cannot differ.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import isfinite
from typing import NamedTuple

from nnviz.app.document.lesson import Slide
from nnviz.app.jobs.work import Work
from nnviz.core.formula import Equation, Explanation, Id, Naming, Node, Num, Row, ids_of, numbers_in
from nnviz.core.frame import Frame
from nnviz.core.scene import AnyScene, open_exercise
from nnviz.core.settings import Settings
from nnviz.core.steps import SteppedFrame
from nnviz.core.study.captions import holds_for
from nnviz.core.study.questions import asked
from nnviz.formats.errors import InputError
from nnviz.i18n import _

MOST_VARIANTS, _MOST_STEPS, _MOST_GIVEN = 200, 60, 200
EXACT_PLACES = 12  # decimals; beyond them is the computer's own rounding, as in a sum that should be 0


class Blank(NamedTuple):
    """One value to work out."""

    number: int  # counted through the whole exercise, from 1
    label: Node  # its symbol or, if it has none, the formula that it is known by
    answer: Num | Naming


class Item(NamedTuple):
    equation: Equation
    blanks: list[Blank]  # several for a matrix


class Part(NamedTuple):
    """A step of the exercise."""

    title: str
    items: list[Item]
    note: str  # for the key
    frame: Frame[Settings]  # at this step, to judge its answers by


class Variant(NamedTuple):
    frame: Frame[Settings]  # for the picture
    steps: list[Explanation]  # those that ask for something, with those equations only
    frames: Sequence[Frame[Settings]]  # one for each step

    @property
    def decimals(self) -> int:
        return max(self.frame.decimals, 4)

    def equations(self) -> list[Equation]:
        return [equation for step in self.steps for equation in step.equations]

    def parts(self) -> list[Part]:
        numbers = count(1)
        return [
            Part(step.title, [Item(e, list(_blanks(e, numbers))) for e in step.equations], step.note, frame)
            for step, frame in zip(self.steps, self.frames, strict=True)
        ]

    def blanks(self) -> list[Blank]:
        return [blank for part in self.parts() for item in part.items for blank in item.blanks]

    def results(self) -> list[Num]:
        return [number for step in self.steps for number in step.results()]

    def operands(self) -> list[Num]:
        """What the formulas use, and none of them works out."""
        worked = ids_of(self.results())
        return [
            n for equation in self.equations() for n in numbers_in(equation.formula) if n.id not in worked
        ]

    def given(self) -> list[Num]:
        """A symbol that stands for several values, as a table's column does, is read from the picture."""
        distinct = {(n.symbol, n.value): n for n in self.operands() if n.symbol}
        meanings = Counter(symbol for symbol, _value in distinct)
        return [n for n in distinct.values() if meanings[n.symbol] == 1][:_MOST_GIVEN]

    def hidden(self) -> frozenset[Id]:
        """From the picture: the answers, and whatever else the steps work out, which may betray them."""
        frame, answers = self.frame, ids_of(self.results())
        others = frame.steps.worked_out() if isinstance(frame, SteppedFrame) else frozenset()
        return frame.hidden_with(answers) | (others - ids_of(self.operands()))


def _blanks(equation: Equation, numbers: Iterator[int]) -> Iterator[Blank]:
    """As on screen, what is not finite is not asked for: a masked score, say."""
    if isinstance(equation, Naming):
        yield Blank(next(numbers), rule_of(equation), equation)
    for result in numbers_in(equation.result):
        if isfinite(result.value):
            yield Blank(next(numbers), result if result.symbol else rule_of(equation), result)


def rule_of(equation: Equation) -> Row:
    """Its right-hand side, to be written in symbols."""
    return equation.symbols or equation.formula or Row(())


def variant(slide: Slide, seed: int) -> Variant:
    scene = open_exercise(slide.state, seed)
    if scene and (made := _worked(scene, slide.until)).steps:
        return made
    raise InputError(_("Only an example that goes step by step makes a worksheet."))


class _OnPaper(Frame[Settings]):
    """A step that only a worksheet has, as if the panel showed it."""

    def __init__(
        self, frame: Frame[Settings], step: Explanation, cards: Mapping[Id | None, Explanation]
    ) -> None:
        super().__init__(frame.settings, 0)
        self._step, self._cards = step, cards

    def explanation(self) -> Explanation:
        return self._step

    def explain(self, id: Id) -> Explanation | None:
        return self._cards.get(id)


def _worked(scene: AnyScene, until: float | None) -> Variant:
    if questions := scene.questions():
        cards = {number.id: step for step in questions for number in step.results()}
        return Variant(scene.frame(), questions, [_OnPaper(scene.frame(), step, cards) for step in questions])
    steps, frames, seen = [], [], set[Id]()
    for position in range(int(min(scene.end, until or scene.end, 4 * _MOST_STEPS)) + 1):
        list(scene.seek(position))
        new, told = ids_of(asked(scene.frame())) - seen, scene.frame().explanation()
        if told and new and (position or not scene.end):
            equations = [
                e for e in told.equations if e.formula and any(n.id in new for n in numbers_in(e.result))
            ]
            steps.append(Explanation(told.title, equations=equations))
            frames.append(scene.frame())
            seen |= new
    list(scene.seek(0))
    return Variant(scene.frame(), steps[:_MOST_STEPS], frames[:_MOST_STEPS])


class Exercise(NamedTuple):
    number: int  # which is its seed
    student: str  # empty if the sheet is for anyone
    variant: Variant

    @property
    def heading(self) -> str:
        return _("Exercise {number}").format(number=self.number)


class Worksheet(NamedTuple):
    title: str
    caption: str
    exercises: list[Exercise]
    formulas: bool = True  # whether the students are told each value's formula


def with_spares(students: Sequence[str], size: int) -> list[str]:
    """Whom each variant is for."""
    if size < len(students):
        message = _("The roster has {names} names, which is more than the {variants} variants.")
        raise InputError(message.format(names=len(students), variants=size))
    return [*students, *[""] * (size - len(students))]


def worksheet_of(
    slide: Slide, size: int, students: Sequence[str] = (), formulas: bool = True
) -> Work[Worksheet]:
    """Exercises 1 to `size`. The `students` get the first ones, and any others are spare."""
    if not 1 <= size <= MOST_VARIANTS:
        raise InputError(_("A worksheet has 1 to {most} variants.").format(most=MOST_VARIANTS))
    exercises = []
    for seed, student in enumerate(with_spares(students, size), 1):
        yield 0
        exercises.append(Exercise(seed, student, variant(slide, seed)))
    # A preset's caption is about its own numbers alone.
    caption = slide.caption * (not slide.name and holds_for(slide.caption, slide.state, range(1, size + 1)))
    return Worksheet(slide.words()[0], caption, exercises, formulas)
