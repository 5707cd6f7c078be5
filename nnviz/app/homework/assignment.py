"""An assignment: the tasks of a teacher's lesson, without anything that gives their answers. Free of Qt."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from msgspec.structs import replace as changed

from nnviz import i18n
from nnviz.app.document.judging import items
from nnviz.app.document.lesson import MOST_SLIDES, Lesson, Slide
from nnviz.app.homework.exercise import steps_of
from nnviz.core.scene import State, open_scene
from nnviz.core.study.homework import MOST_ALLOWED_TRIES, Homework, Points
from nnviz.core.study.tasks import Choice, Question
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _
from nnviz.panels.text.scene import TextSettings

TaskKind = Literal["question", "exercise", "challenge"]
NAMES: dict[TaskKind, str] = {
    "question": N_("Question"),
    "exercise": N_("Exercise"),
    "challenge": N_("Challenge"),
}
_BULLET = re.compile(r"^ ?(?:[-*+]|\d+[.)])\s", re.MULTILINE)  # of an outermost list


class Task(NamedTuple):
    """What earns points: a question, a challenge, or a stepped exercise with all its steps."""

    kind: TaskKind
    slide: Slide
    place: int  # of that slide in its lesson, from 0

    @property
    def is_poll(self) -> bool:
        return self.kind == "question" and self.slide.question is not None and not self.slide.question.has_key

    @property
    def points(self) -> float:
        """In a teacher's lesson, where a question without a key earns none."""
        return 0.0 if self.is_poll else self.stated_points

    @property
    def stated_points(self) -> float:
        """What an assignment tells the student."""
        return float(getattr(self.slide.points, self.kind))


def in_points(points: float) -> str:
    rounded = round(points, 2)
    return (_("1 point") if rounded == 1 else _("{points} points")).format(points=i18n.typed(rounded))


def slides_of(lesson: Lesson) -> Sequence[Slide]:
    """A lesson without slides sets the example that it shows."""
    return lesson.slides or ([replace(lesson.shown.copy(), ask=True)] if lesson.shown else [])


def tasks(lesson: Lesson) -> list[Task]:
    """In the order in which a student meets them. It works through a teacher's exercises, so keep it."""
    found = []
    for place, slide in enumerate(slides_of(lesson)):
        stepped = slide.ask and (not slide.question if lesson.homework.assigned else steps_of(slide))
        has = {"question": slide.question, "exercise": stepped, "challenge": slide.challenge}
        found += [Task(kind, slide, place) for kind in NAMES if has[kind]]
    return found


def require_tasks(lesson: Lesson) -> list[Task]:
    if lesson.homework.assigned:
        raise InputError(_("This is an assignment, which has no key. Use the lesson that it was made from."))
    if not (found := tasks(lesson)):
        raise InputError(
            _(
                "This lesson has nothing to mark. Give a slide a question or a challenge, "
                "or turn on “?” on a slide that goes step by step."
            )
        )
    return found


def require_teachers(lesson: Lesson) -> list[Task]:
    """Its tasks. Raises `InputError` unless it is a teacher's lesson with something to mark."""
    found = require_tasks(lesson)
    if not any(task.points for task in found):
        raise InputError(
            _("This lesson has nothing to mark: each task has 0 points, or is a question without a key.")
        )
    return found


def overridden(rules: Homework, tries: int | None, hints: bool | None = None) -> Homework:
    """By a command's options, where they are given."""
    if not 0 <= (tries := rules.tries if tries is None else tries) <= MOST_ALLOWED_TRIES:
        message = _("--tries must be a whole number from 1 to {most}, or 0 for any number.")
        raise InputError(message.format(most=MOST_ALLOWED_TRIES))
    return changed(rules, tries=tries, hints=rules.hints if hints is None else hints)


def assignment(lesson: Lesson, rules: Homework | None = None) -> Lesson:
    """What the students get, under these rules or else the lesson's own. Each task has a slide to itself."""
    found, rules = require_teachers(lesson), rules or lesson.homework
    slides = []
    for place, slide in handed_out(lesson, found).items():
        own = [_without_key(task, rules.hints) for task in found if task.place == place]
        slides += own or [_bare(slide)]
    if max(len(slides), len(items(slides))) > MOST_SLIDES:
        message = _("An assignment holds at most {most} answers. Make two of this lesson.")
        raise InputError(message.format(most=MOST_SLIDES))
    return Lesson(tuple(slides), slide=0, homework=Homework(rules.tries, rules.hints, assigned=True))


def handed_out(lesson: Lesson, found: Sequence[Task]) -> dict[int, Slide]:
    """The slides that students get, by their places. Words after a question may well discuss its answer."""
    kept, places, after_question = {}, {task.place for task in found}, False
    for place, slide in enumerate(slides_of(lesson)):
        if place in places or (slide.of_words and not after_question):
            kept[place], after_question = slide, slide.question is not None
    return kept


def _bare(slide: Slide) -> Slide:
    """Built from the fields that a student may see, so that a field added to slides stays behind."""
    slide = slide.copy()
    return Slide(slide.state, slide.title, slide.caption, controls=(), until=slide.until)


def _without_key(task: Task, hints: bool) -> Slide:
    slide = replace(_bare(task.slide), points=Points(**{task.kind: task.points}))
    question, challenge, state = task.slide.question, task.slide.challenge, slide.state
    if task.kind == "question" and question:
        question = Question(question.text, tuple(Choice(choice.text) for choice in question.choices))
        still = replace(slide, state=_not_played(state), until=state.position)
        return replace(still, question=question, ask=task.slide.ask)  # which keeps its picture's "?"
    if task.kind == "challenge" and challenge:
        challenge = changed(challenge, solution=None, hint=challenge.hint if hints else "")
        return replace(slide, challenge=challenge, controls=challenge.changes)
    return replace(slide, ask=True)


def _not_played(state: State) -> State:
    """Without what playing it would show: later bullets, or training that the teacher went back from."""
    if isinstance(words := state.settings, TextSettings) and words.stepwise:
        later = [bullet.start() for bullet in _BULLET.finditer(words.text)][int(state.position) :]
        return replace(
            state, settings=changed(words, text=words.text[: (later or [len(words.text)])[0]].rstrip())
        )
    scene = open_scene(state)
    return replace(state, run=scene.state().run) if scene.forget_ahead() else state
