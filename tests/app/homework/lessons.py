"""A teacher's lesson with every kind of task, and students' files for it."""

from dataclasses import replace
from functools import cache

from msgspec.structs import replace as changed

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.app.homework.assignment import assignment
from nnviz.app.homework.submission import own_work
from nnviz.core.scene import State, open_scene
from nnviz.core.study.homework import Points
from nnviz.core.study.questions import asked
from nnviz.core.study.tasks import Challenge, Choice, Goal, Question, Solution
from nnviz.panels.text.scene import TextSettings
from tests.support import scene_of, seek


@cache
def teachers():
    """All that students must not get has SECRET in it, or the digits 777."""
    neuron, private = scene_of("neuron", 1).state(), {"notes": "SECRET note", "why": "SECRET why"}
    choices = (Choice("It falls", "SECRET no"), Choice("It rises", "SECRET yes", right=True))
    goal = Goal("The bias is 2 or more", "settings.bias", least=2)
    challenge = Challenge("Raise it.", (goal,), ("bias",), "A hint", Solution({"bias": 2.777}))
    number = Question("How much?", answer=41.777, tolerance=0.0777, reason="SECRET reason")
    return Lesson(
        (
            Slide(State(TextSettings("Homework 1", "Due on Friday.")), **private),
            Slide(neuron, "A neuron", "By hand.", until=5, ask=True, points=Points(exercise=5), **private),
            Slide(neuron, "Predict", question=Question("And the output?", choices), **private),
            Slide(State(TextSettings("SECRET words"))),
            Slide(replace(neuron, position=5), "SECRET picture"),
            Slide(State(TextSettings("A number")), question=number, points=Points(question=2)),
            Slide(neuron, "Push", controls=("bias",), challenge=challenge, **private),
            Slide(neuron, "Another neuron", until=2, ask=True),
        ),
        slide=0,
    )


def saved(lesson):
    return lesson_file.decode(lesson_file.encode(lesson), "saved.nnviz")


def right_answer(step):
    frame = seek(open_scene(step.state), step.state.position).frame()
    return " ".join(f"{number.value:.6f}" for number in asked(frame))


def handed_in(lesson, name="Ana", enrolment="2027001"):
    """With every step right, the second of any choices, and 41.8 for any number."""
    given = assignment(lesson)
    given = replace(given, student=name, homework=changed(given.homework, enrolment=enrolment))
    answers = []
    for item in (part.item for work in own_work(given) for part in work.parts):
        if item.kind == "step":
            answers.append(Answer(item.slide, right_answer(item.slide), 1))
        elif item.kind == "question":
            answers.append(
                Answer(item.slide, "1" if item.slide.question.choices else "41.8", 1, kind="question")
            )
    return saved(replace(given, answers=tuple(answers)))
