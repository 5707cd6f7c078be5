"""An exercise's cards hold the student's own values, and never a true result."""

from dataclasses import replace

import pytest

from nnviz.app.document.presets import preset
from nnviz.app.homework.exercise import Exercise, steps_of
from nnviz.app.homework.numbers import with_own_numbers
from nnviz.core.arithmetic import evaluate
from nnviz.core.formula import numbers_in
from nnviz.core.study.questions import Judge, asked

SOURCES = [
    "neuron",
    "softmax",
    "perceptron",
    "network/network-2-2-1-backprop",
    "descent",
    "word2vec",
    "attention",
]


def exercise_of(source, until=24):
    slide = preset(*source.split("/")).copy()
    slide = replace(slide, ask=True, until=until, state=replace(slide.state, position=0))
    return Exercise([step.slide for step in steps_of(with_own_numbers(slide, "77", 0))])


def on_card(sealed):
    operands = (number for equation in sealed.card.equations for number in numbers_in(equation.formula))
    return [number.value for number in operands if number.id not in sealed.blanks]


@pytest.mark.parametrize("source", SOURCES)
def test_no_card_has_a_result_that_was_skipped(source):
    exercise, results = exercise_of(source), set()
    assert len(exercise.frames) > 3
    for index, frame in enumerate(exercise.frames):
        sealed = exercise.step(index, [""] * len(exercise.frames))
        assert not results & set(on_card(sealed))
        assert {number.id for number in asked(frame)} <= sealed.hidden & sealed.blanks
        results |= {one.value for one in asked(frame) if abs(one.value - round(one.value, 3)) > 1e-9}


def test_a_later_step_is_written_with_the_students_slip_and_earns_its_credit():
    exercise = exercise_of("neuron", until=5)
    lines = ["", "", "7.5", "", ""]
    sealed = exercise.step(3, lines)
    assert on_card(sealed)[0] == 7.5 and [number.value for number in sealed.own.values()] == [7.5]
    from_the_card = f"{float(evaluate(sealed.card.equations[0].formula)):.3f}"
    (verdict,) = Judge(exercise.frames[3]).verdicts(
        from_the_card, exercise.earlier(3, [(one,) for one in lines])
    )
    assert verdict.outcome == "follows"
