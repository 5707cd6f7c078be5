from dataclasses import replace
from functools import cache

import pytest
from msgspec.structs import replace as changed

from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.marking import replay
from nnviz.core.study.homework import Homework, Points
from nnviz.core.study.tasks import Challenge, Choice, Goal, Question
from tests.app.homework.lessons import handed_in, teachers
from tests.app.marking.students import script_of, with_challenge, with_slip
from tests.support import scene_of


@cache
def right():
    return with_challenge(handed_in(teachers()), {"bias": 2.5})


def earned(file, lesson=None):
    return [marked.earned for marked in script_of(lesson or teachers(), file).tasks]


def with_tries(file, step, *tries):
    answers = list(file.answers)
    answers[step] = replace(answers[step], earlier=tries[:-1], typed=tries[-1], tries=len(tries))
    return replace(file, answers=tuple(answers))


def test_right_answers_earn_the_teachers_points_and_no_answers_none():
    assert earned(right()) == [5, 1, 2, 1, 1]
    assert earned(replace(right(), answers=right().answers[:2])) == [2, 0, 0, 0, 0]


def test_steps_that_follow_from_a_slip_earn_their_credit():
    slipped = with_slip(right(), 0)
    exercise = script_of(teachers(), slipped).tasks[0]
    outcomes = [mark.lines[0].outcome for mark in exercise.marks]
    assert (exercise.earned, outcomes) == (4, ["wrong", "right", "follows", "follows", "follows"])
    assert exercise.marks[0].errors == ("Wrong sign",)
    assert earned(with_tries(slipped, 4, "0.123"))[0] == 3
    assert earned(with_tries(slipped, 4, slipped.answers[4].typed, "0.123"))[0] == 4  # it was told wrong
    assert earned(with_tries(slipped, 0, slipped.answers[0].typed, right().answers[0].typed))[0] == 5


def test_correcting_a_slip_loses_none_of_the_steps_that_followed_from_it():
    slipped = with_slip(right(), 0)
    corrected = with_tries(slipped, 0, "7", slipped.answers[0].typed, right().answers[0].typed)
    assert earned(corrected)[0] == 5


@pytest.mark.parametrize(("stated", "said"), [(3, "count."), (4, "limit was 4."), (0, "had no limit.")])
def test_the_tries_are_the_teachers_whatever_the_file_says(stated, said):
    file = with_tries(right(), 4, "7", "8", "9", right().answers[4].typed)
    file = replace(file, homework=changed(file.homework, tries=stated))
    scripts = [script_of(replace(teachers(), homework=Homework(tries)), file) for tries in (3, 4, 0)]
    assert [(script.tasks[0].earned, len(script.notes)) for script in scripts] == [(4, 1), (5, 0), (5, 0)]
    assert "your limit of 3" in scripts[0].notes[0] and scripts[0].notes[0].endswith(said)


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (41.8, ["41,8", "41.8", " 41,800 "], ["418", "41"]),
        (50890, ["50890", "50,890", "50.890", "50 890", "50.890,0"], ["50,89", "5.0890"]),
        (1234567, ["1,234,567", "1.234.567"], ["1,234"]),
        (125, ["125"], ["0,125"]),
    ],
)
def test_a_number_is_read_with_either_mark_for_decimals_or_thousands(key, right, wrong):
    assert list(filter(Question("How many?", answer=key).accepts, right + wrong)) == right


def test_forged_points_keys_goals_and_numbers_earn_nothing():
    def forged(slide):
        slide = replace(slide, points=Points(100, 100, 100))
        if question := slide.question:
            choices = tuple(Choice(one.text, right=True) for one in question.choices)
            return replace(slide, question=Question(question.text, choices, answer=0))
        easy = (Goal("Any", "position", least=0),)
        return replace(slide, challenge=slide.challenge and changed(slide.challenge, goals=easy))

    file = with_challenge(handed_in(teachers()), {"bias": 1})
    answers = [replace(one, typed="0") if one.kind == "question" else one for one in file.answers]
    file = replace(
        file,
        slides=tuple(map(forged, file.slides)),
        answers=tuple(replace(one, slide=forged(one.slide)) for one in answers),
        homework=changed(file.homework, enrolment="2027002"),  # a classmate's steps, with her numbers
    )
    assert earned(file) == [2, 0, 0, 0, 0]  # the sum and the activation still follow from them


def test_a_bound_that_is_missed_by_rounding_alone_is_met():
    assert earned(with_challenge(handed_in(teachers()), {"bias": 2 - 1e-15}))[3] == 1
    assert earned(with_challenge(handed_in(teachers()), {"bias": 1.99999}))[3] == 0


@cache
def training():
    """Its rate is too small to learn anything."""
    goal = Goal("Learn it", "train_accuracy", least=0.95)
    state = scene_of("boundary", 0, dataset="blobs", hidden=(), learning_rate=1e-9, seed=2).state()
    return Lesson((Slide(state, challenge=Challenge("Train it.", (goal,), ("learning_rate",))),), slide=0)


@pytest.mark.claim
def test_a_training_is_done_again_with_its_edits():
    blank = handed_in(training())
    assert earned(with_challenge(blank, 3), training()) == [0]
    assert earned(
        with_challenge(blank, 1, {"learning_rate": 0.3}, 4, {"learning_rate": 0}, 5), training()
    ) == [1]


def test_a_training_that_stops_just_short_here_counts(monkeypatch):
    file = with_challenge(handed_in(training()), 1, {"learning_rate": 0.3}, 1)
    assert earned(file, training()) == [1]
    monkeypatch.setattr(replay, "MORE_EPOCHS", 0)
    assert earned(file, training()) == [0]


def test_saved_weights_and_forbidden_changes_solve_nothing():
    blank = handed_in(training())
    (idle,), (solved,) = (with_challenge(blank, {"learning_rate": r}, 3).answers for r in (1e-8, 0.3))
    run = changed(solved.slide.state.run, edits=idle.slide.state.run.edits)
    grafted = replace(idle, slide=replace(idle.slide, state=replace(idle.slide.state, run=run)))
    script = script_of(training(), replace(blank, answers=(grafted,)))
    assert script.total == 0 and "misses a goal" in script.notes[0]

    slide = training().slides[0]
    strict = Lesson((replace(slide, challenge=changed(slide.challenge, changes=("l2",))),), slide=0)
    assert [earned(replace(blank, answers=(solved,)), one) for one in (training(), strict)] == [[1], [0]]


def test_an_endless_training_is_given_up(monkeypatch):
    monkeypatch.setattr(replay, "MOST_SECONDS", -1)
    (answer,) = (file := with_challenge(handed_in(training()), 1)).answers
    endless = replace(answer, slide=replace(answer.slide, state=replace(answer.slide.state, position=90_000)))
    assert "too long" in script_of(training(), replace(file, answers=(endless,))).notes[0]
