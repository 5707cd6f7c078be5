"""A student's file, laid against the teacher's lesson. Free of Qt.

The file is the assignment with a name, an enrolment number and answers. A lesson need not have been saved
since its export, so the file holds no id of it: its tasks are recognised by what they ask. Points, keys and
goals then come from the lesson, and only what was typed comes from the file.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nnviz.app.document.attachments import Packer
from nnviz.app.document.judging import Item
from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.app.homework.assignment import Task, tasks
from nnviz.app.homework.exercise import steps_of
from nnviz.app.homework.numbers import enrolment_key, with_own_numbers
from nnviz.core.settings import fields
from nnviz.formats.errors import InputError
from nnviz.i18n import _


class AnotherAssignment(InputError):
    """The file is sound, and its tasks are not this lesson's."""


class Part(NamedTuple):
    """A question, a challenge, or one step of an exercise with the student's own numbers."""

    item: Item
    answer: Answer | None


class TaskWork(NamedTuple):
    """What a student has done of one task."""

    task: Task
    parts: list[Part]  # which share its points equally

    @property
    def answered(self) -> bool:
        return bool(self.parts) and all(part.answer for part in self.parts)


def work_in(handed_in: Lesson, teachers: Sequence[Task]) -> Iterator[TaskWork]:
    """One for each of the teacher's tasks, which `require_teachers` gives. Raises `InputError` at once.

    Without an enrolment number an exercise has no numbers, and so no parts. The name may be missing too.
    """
    if not handed_in.homework.assigned:
        raise AnotherAssignment(_("It is a lesson, and not a student’s answers to an assignment."))
    unpaired = [(_identity(task), task) for task in tasks(handed_in)]
    found = []
    for task in teachers:
        identity = _identity(task)
        pair = next((pair for pair in unpaired if pair[0] == identity), None)
        if pair is None:
            message = _("It is of another assignment: it lacks what slide {number} of the lesson asks.")
            raise AnotherAssignment(message.format(number=task.place + 1))
        unpaired.remove(pair)
        found.append((task, pair[1]))
    if unpaired:
        message = _("It is of another assignment: it has a task, “{title}”, that the lesson lacks.")
        raise AnotherAssignment(message.format(title=unpaired[0][1].slide.words()[0][:60]))
    return (TaskWork(task, _parts(task, twin, handed_in)) for task, twin in found)


def own_work(lesson: Lesson) -> list[TaskWork]:
    """As the student's window sees it, without the teacher's lesson."""
    return [TaskWork(task, _parts(task, task, lesson)) for task in tasks(lesson)]


def _parts(task: Task, twin: Task, handed_in: Lesson) -> list[Part]:
    """`twin` is the same task in the student's file."""
    enrolment = handed_in.homework.enrolment
    answers = [one for one in handed_in.answers if one.slide.key is twin.slide.key and one.tries]
    if task.kind != "exercise":
        answer = next((one for one in answers if one.kind == task.kind), None)
        return [Part(Item(task.slide, task.kind, task.place), answer)]
    if not enrolment_key(enrolment):
        return []
    typed = {int(one.slide.state.position): one for one in answers if one.kind == "step"}
    return [
        Part(step._replace(place=task.place), typed.get(int(step.slide.state.position)))
        for step in steps_of(with_own_numbers(task.slide, enrolment, twin.place))
    ]


def _identity(task: Task) -> object:
    """What a task asks: not its slide's words, place or look, nor its points or key."""
    slide, question = task.slide, task.slide.question
    if task.kind == "question" and question:
        words = question.text, *(choice.text for choice in question.choices)
        return task.kind, _example(slide), tuple("".join(text.casefold().split()) for text in words)
    steps = (int(slide.state.position), slide.until) if task.kind == "exercise" else None
    return task.kind, _example(slide), steps


def _example(slide: Slide) -> object:
    if slide.of_words:
        return None
    settings, packer = slide.state.settings, Packer()
    values = [settings.value_of(name) for name, field in fields(type(settings)).items() if not field.cosmetic]
    list(packer.add(slide.panel.scene.shareable(slide.state)))
    return slide.panel.id, values, list(packer.parts)
