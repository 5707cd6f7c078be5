"""One student's marks, from what was typed and the teacher's own lesson. Free of Qt.

A `Script` holds only words and numbers, so that a large class takes little memory.
"""

from collections.abc import Sequence
from itertools import chain
from statistics import fmean
from typing import Literal, NamedTuple

from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.app.homework.assignment import Task, require_teachers
from nnviz.app.homework.submission import Part, work_in
from nnviz.app.jobs.work import Work
from nnviz.app.marking.inbox import Source, tidy
from nnviz.app.marking.replay import Replayer
from nnviz.core.scene import open_scene
from nnviz.core.study.hints import worked
from nnviz.core.study.questions import Judge, Verdict
from nnviz.core.study.slips import KINDS
from nnviz.core.study.tasks import Question
from nnviz.formats.errors import InputError
from nnviz.i18n import _

Outcome = Literal["right", "follows", "close", "wrong", "blank", "noted"]  # a poll's answer is only noted
_LAST_TRIES = 10  # that are judged, where any number is allowed


class Line(NamedTuple):
    """A value of a step, the answer to a question, or a goal of a challenge."""

    label: str
    typed: str
    outcome: Outcome
    slip: str = ""  # its name, and what it did
    working: str = ""


class Mark(NamedTuple):
    """A step, a question or a challenge."""

    position: int  # of a step
    title: str
    lines: tuple[Line, ...]
    credit: float  # from 0 to 1
    errors: tuple[str, ...] = ()  # for the picture of the class: the slips at any try, or the wrong choice
    retried: bool = False  # the try that counts is not the first

    @property
    def answered(self) -> bool:
        return any(line.outcome != "blank" for line in self.lines)


class Marked(NamedTuple):
    task: Task
    marks: tuple[Mark, ...]
    own: Slide | None = None  # an exercise at its last step, with the student's numbers

    @property
    def earned(self) -> float:
        return round(self.task.points * fmean([mark.credit for mark in self.marks] or [0]), 2)


class Script(NamedTuple):
    source: Source
    name: str
    enrolment: str
    tasks: tuple[Marked, ...]
    notes: tuple[str, ...] = ()  # for the teacher

    @property
    def total(self) -> float:
        """Of the rounded marks, so that the table adds up."""
        return round(sum(marked.earned for marked in self.tasks), 2)

    @property
    def answers(self) -> int:
        return sum(mark.answered for marked in self.tasks for mark in marked.marks)


class Marker:
    def __init__(self, lesson: Lesson) -> None:
        """Raises `InputError` if it has nothing to mark."""
        self.tasks, self._tries = require_teachers(lesson), lesson.homework.tries
        self._replayers = {
            task.place: Replayer(task.slide.challenge, task.slide.state)
            for task in self.tasks
            if task.slide.challenge
        }

    def marking(self, handed_in: Lesson, source: Source) -> Work[Script]:
        """Raises `InputError` if the file is of another assignment."""
        found, notes, beyond, tries = [], [], False, self._tries
        for task, parts in work_in(handed_in, self.tasks):
            yield 0
            if task.kind == "exercise":
                marks = yield from _steps(parts, tries)
                found.append(Marked(task, tuple(marks), parts[-1].item.slide if parts else None))
                beyond |= any(0 < tries <= len(one.answer.earlier) for one in parts if one.answer)
            elif task.kind == "question" and task.slide.question:
                found.append(Marked(task, (_question(task.slide.question, parts[0].answer),)))
            else:
                mark, doubt = yield from self._challenge(task, parts[0].answer)
                found.append(Marked(task, (mark,)))
                if doubt:
                    note = _("The challenge of slide {number} earns nothing, though it was answered.")
                    notes.append(f"{note.format(number=task.place + 1)} {doubt}")
        if beyond:
            note = _("A step has more tries than your limit of {tries}, and the later ones do not count.")
            notes.append(note.format(tries=tries))
            if (stated := handed_in.homework.tries) != tries:
                note = _("The file says that its limit was {tries}.")
                notes[-1] += " " + (
                    note.format(tries=stated) if stated else _("The file says that it had no limit.")
                )
        name, enrolment = tidy(handed_in.student), tidy(handed_in.homework.enrolment)
        return Script(source, name, enrolment, tuple(found), tuple(notes))

    def _challenge(self, task: Task, answer: Answer | None) -> Work[tuple[Mark, str]]:
        """The student's window keeps only an answer that solves it, so any other comes with a doubt."""
        goals = task.slide.challenge.goals if task.slide.challenge else ()
        if answer is None:
            return Mark(0, "", tuple(Line(goal.text, "", "blank") for goal in goals), 0), ""
        try:
            met, values = yield from self._replayers[task.place].reaching(answer.slide.state)
        except (InputError, ValueError) as error:  # the second from a log that no training left
            return Mark(0, "", tuple(Line(goal.text, "", "wrong") for goal in goals), 0), tidy(str(error))
        lines = tuple(
            Line(goal.text, value, "right" if right else "wrong")
            for goal, value, right in zip(goals, values, met, strict=True)
        )
        doubt = "" if all(met) else _("Done again on your slide, it misses a goal.")
        return Mark(0, "", lines, float(all(met))), doubt


def _question(question: Question, answer: Answer | None) -> Mark:
    if answer is None or not answer.typed.strip():
        return Mark(0, "", (Line("", "", "blank"),), 0)
    said = tidy(question.in_words(answer.typed))
    chosen = (said,) if question.place_of(answer.typed) is not None else ()  # never a student's own words
    if not question.has_key:
        return Mark(0, "", (Line("", said, "noted"),), 0, chosen)
    try:
        if question.accepts(answer.typed):
            return Mark(0, "", (Line("", said, "right"),), 1)
    except InputError:
        pass
    place = question.place_of(answer.typed)
    reason = "" if place is None else question.choices[place].reason
    return Mark(0, "", (Line("", said, "wrong", reason),), 0, chosen)


def _steps(parts: Sequence[Part], allowed: int) -> Work[list[Mark]]:
    """The best try at each step counts, and may follow from any try before it: trying again costs nothing."""
    marks, earlier = [], list[Verdict]()
    scene = open_scene(parts[0].item.slide.state) if parts else None
    for item, answer in parts:
        assert scene
        yield from (0.0 for _slice in scene.seek(item.slide.state.position))
        judge, tries = Judge(scene.frame()), []
        typed = [*answer.earlier, answer.typed] if answer else [""]
        for line in typed[:allowed] if allowed else typed[-_LAST_TRIES:]:
            tries.append(judge.kept(line, earlier))
            yield 0
        earlier += chain(*tries)
        best = max(reversed(tries), key=_credit)
        slips = (_(KINDS[one.slip.kind]) for verdicts in tries for one in verdicts if one.slip)
        told, lines = scene.frame().explanation(), tuple(_line(judge, verdict) for verdict in best)
        position, title = int(item.slide.state.position), told.title if told else ""
        marks.append(
            Mark(position, title, lines, _credit(best), tuple(dict.fromkeys(slips)), best is not tries[0])
        )
    return marks


def _credit(verdicts: Sequence[Verdict]) -> float:
    return fmean(verdict.earns_credit for verdict in verdicts)


def _line(judge: Judge, verdict: Verdict) -> Line:
    slip = f"{_(KINDS[verdict.slip.kind])}. {verdict.slip.sentence}" if verdict.slip else ""
    working = worked(judge, verdict.result)
    return Line(judge.label(verdict.result), tidy(verdict.typed, 80), verdict.outcome, slip, working)
