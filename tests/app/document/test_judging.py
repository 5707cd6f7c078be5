from dataclasses import replace

import pytest

from nnviz.app.document import lesson_file
from nnviz.app.document.judging import Verdict, item_of, items, judge, outcomes
from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.core.study.tasks import Challenge, Choice, Goal, Question
from tests.support import scene_of

RIGHT, WRONG, UNANSWERED, NO_KEY = Verdict
WHICH = Question("Which?", (Choice("This"), Choice("That", right=True)))
RAISE = Challenge("Raise z.", (Goal("z is 2 or more", "z", least=2),), changes=("bias",))


def slide_of(source, position=None, **changes):
    return Slide(scene_of(source, position, **changes).state())


def verdict(slide, answer):
    return judge(item_of(answer, [slide]), answer)


@pytest.mark.parametrize(
    ("question", "verdicts"),
    [
        (WHICH, {"1": RIGHT, "0": WRONG, "7": WRONG, "-1": WRONG, "": UNANSWERED}),
        (Question("Which?", (Choice("This"), Choice("That"))), {"1": NO_KEY}),
        (Question("How much?", answer=0.3, tolerance=0.1), {"0,4": RIGHT, "0.41": WRONG, "x": WRONG}),
        (Question("How much?", answer=0), {"0": RIGHT, "0.001": WRONG}),
        (Question("In per cent?", answer=70), {"70%": RIGHT, "70": RIGHT, "0.7": WRONG}),
        (Question("What share?", answer=0.7), {"70%": RIGHT, "7/10": RIGHT, "0.7%": WRONG}),
        (Question("How much?"), {"3": NO_KEY}),
    ],
)
def test_a_question_is_judged_by_the_lessons_key_and_not_by_the_answers(question, verdicts):
    slide = replace(slide_of("neuron"), question=question)
    own = replace(slide, question=Question("", (Choice("", right=True),)))
    assert {typed: verdict(slide, Answer(own, typed, 1, kind="question")) for typed in verdicts} == verdicts


def test_a_lessons_items_are_listed_in_order_with_their_outcomes_after_saving():
    steps = replace(slide_of("network", 3), ask=True, until=4, question=WHICH)
    challenge = replace(slide_of("neuron"), challenge=RAISE)
    slides = (slide_of("softmax"), steps, challenge)
    listed = [(item.place, item.kind, item.slide.state.position) for item in items(slides)]
    assert listed[:3] == [(1, "question", 3), (1, "step", 3), (1, "step", 4)]
    assert [kind for _place, kind, _position in listed[3:]] == ["challenge"]
    answers = (
        Answer(replace(slide_of("network", 4, decimals=4), key=steps.key), "0.541", 1),
        Answer(replace(slide_of("neuron", bias=5), key=challenge.key), "", 1, kind="challenge", shown=True),
        Answer(steps, "0", 1, kind="question"),
    )
    saved = lesson_file.decode(lesson_file.encode(Lesson(slides, answers=answers)), "saved")
    found = outcomes(saved.slides, saved.answers)
    assert [one.verdict for one in found] == [WRONG, UNANSWERED, RIGHT, RIGHT]
    assert [one.earned for one in found] == [False, False, True, False]
