"""What an assignment holds, whose numbers it gives, and which lesson a student's file belongs to."""

import io
import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace as changed

from nnviz import cli
from nnviz.app.document import lesson_file
from nnviz.app.document.judging import Verdict, judge
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import course_lesson, preset
from nnviz.app.homework.assignment import assignment, require_teachers, tasks
from nnviz.app.homework.numbers import enrolment_key, seed_for, with_own_numbers
from nnviz.app.homework.submission import AnotherAssignment, work_in
from nnviz.core.scene import State
from nnviz.core.settings import edited
from nnviz.core.study.homework import Homework, Points
from nnviz.core.study.tasks import Choice, Question
from nnviz.formats.errors import InputError
from nnviz.panels.text.scene import TextSettings
from tests.app.homework.lessons import handed_in, saved, teachers
from tests.support import scene_of


def document(lesson):
    return zipfile.ZipFile(io.BytesIO(lesson_file.encode(lesson))).read("lesson.json")


def with_slide(lesson, place, **changes):
    slides = list(lesson.slides)
    slides[place] = replace(slides[place], **changes)
    return replace(lesson, slides=tuple(slides))


def marks(file, lesson):
    return [
        work.task.points * sum(judge(*part) is Verdict.RIGHT for part in work.parts) / len(work.parts)
        for work in work_in(file, require_teachers(lesson))
    ]


def test_an_assignment_holds_no_note_and_no_key():
    lesson = replace(teachers(), student="SECRET name", panels={"neuron": teachers().slides[4]})
    secrets = [b"SECRET", b"777", b'"right"', b'"answer"', b'"tolerance"', b'"solution"', b"A hint"]
    assert [secret for secret in secrets if secret in document(lesson)] == secrets
    assert [secret for secret in secrets if secret in document(assignment(lesson))] == []
    assert b"A hint" in document(assignment(lesson, Homework(hints=True)))
    given = saved(assignment(lesson))
    assert given.slides[0].words()[0] == "Homework 1"
    assert [(task.kind, task.stated_points) for task in tasks(given)] == [
        ("exercise", 5),
        ("question", 1),
        ("question", 2),
        ("challenge", 1),
        ("exercise", 1),
    ]


def test_each_task_of_a_slide_gets_a_slide_of_its_own():
    _cover, exercise, question, *_others, challenge, _last = teachers().slides
    lesson = Lesson((replace(exercise, question=question.question, challenge=challenge.challenge),))
    found = [(task.kind, task.place) for task in tasks(saved(assignment(lesson)))]
    assert found == [("question", 0), ("exercise", 1), ("challenge", 2)]
    assert marks(handed_in(lesson), lesson) == [1, 5, 0]


def test_a_question_loses_the_training_that_answers_it():
    scene = scene_of("boundary", 6)
    list(scene.seek(2))
    question = Question("Will it learn?", (Choice("Yes", right=True), Choice("No")))
    state = saved(assignment(Lesson((Slide(scene.state(), question=question),)))).slides[0].state
    assert [len(scene.state().run.runs[0].history), len(state.run.runs[0].history)] == [7, 3]
    assert state.run.runs[0].checkpoints[-1].position == state.position == 2


def test_a_question_loses_the_bullets_that_follow_it():
    words = TextSettings("Guess", "First:\n\n- one\n  - two\n- SECRET\n\nSECRET too", stepwise=True)
    lesson = Lesson((Slide(State(words, 1), question=Question("How many?", answer=3)),))
    assert assignment(lesson).slides[0].state.settings.text == "First:\n\n- one\n  - two"


@pytest.mark.parametrize(
    ("lesson", "cause"),
    [
        (lambda: Lesson(teachers().slides[3:5]), "Give a slide a question"),
        (lambda: Lesson().showing(preset("cost")), "Give a slide a question"),
        (lambda: Lesson((replace(teachers().slides[1], points=Points(exercise=0)),)), "0 points"),
        (lambda: Lesson((replace(teachers().slides[0], question=Question("A poll")),)), "without a key"),
        (lambda: assignment(teachers()), "This is an assignment"),
    ],
)
def test_a_lesson_with_nothing_to_mark_is_refused(lesson, cause):
    with pytest.raises(InputError, match=cause):
        assignment(lesson())


def test_an_enrolment_number_gives_the_same_numbers_however_it_is_typed():
    assert {enrolment_key(typed) for typed in ("00.123-X", " 123 x", "１２３ｘ", "0 123/x")} == {"123x"}
    assert [enrolment_key(typed) for typed in ("1002", "A007", "000", " .-")] == ["1002", "a7", "0", ""]
    assert seed_for("02.027-001", 1) == 1493303943  # submitted files depend on it
    slide = teachers().slides[1]
    own = [with_own_numbers(slide, *who).state.settings for who in (("1", 1), ("2", 1), ("1", 2), ("01", 1))]
    assert len({*own, slide.state.settings}) == 4 and own[0] == own[3]


def test_a_file_is_marked_by_the_lesson_as_it_is_now():
    lesson, file = teachers(), handed_in(teachers())
    assert marks(file, lesson) == marks(file, saved(lesson)) == [5, 1, 2, 0, 1]
    other_key = changed(lesson.slides[5].question, answer=3)
    lesson = with_slide(lesson, 5, question=other_key, state=lesson.slides[3].state)
    lesson = with_slide(lesson, 1, title="New", caption="New", notes="New", points=Points(exercise=7))
    lesson = replace(lesson, slides=lesson.slides[:0:-1], homework=Homework(tries=1))
    assert marks(file, lesson) == [1, 0, 0, 1, 7]


def test_a_file_has_no_say_in_its_marks():
    file = handed_in(teachers())
    assert marks(with_slide(file, 1, points=Points(exercise=900)), teachers())[0] == 5
    borrowed = replace(file, homework=changed(file.homework, enrolment="2027002"))
    assert marks(borrowed, teachers())[0] == 0


def test_the_course_and_a_lone_example_need_no_saving():
    for source in (lambda: course_lesson("3"), lambda: Lesson().showing(preset("network"))):
        found = work_in(handed_in(source()), require_teachers(source()))
        steps = [part for work in found for part in work.parts if part.item.kind == "step"]
        assert steps and all(judge(*part) is Verdict.RIGHT for part in steps)


def test_another_assignment_is_not_taken_for_this_one():
    lesson = teachers()
    state = lesson.slides[1].state
    others = [
        with_slide(lesson, 1, state=replace(state, settings=edited(state.settings, {"activation": "tanh"}))),
        with_slide(lesson, 1, until=4),
        with_slide(lesson, 5, question=Question("How little?", answer=41.777)),
        replace(lesson, slides=lesson.slides[:-1]),
        replace(lesson, slides=(*lesson.slides, lesson.slides[1].copy())),
    ]
    for file in (lesson, *map(handed_in, others)):
        with pytest.raises(AnotherAssignment):
            work_in(file, require_teachers(lesson))


ODD = st.none() | st.booleans() | st.integers(-2, 1002) | st.floats(-1, 2000) | st.text(max_size=45)


@given(
    st.dictionaries(st.sampled_from(Homework.__struct_fields__), ODD, max_size=2),
    st.dictionaries(st.sampled_from(Points.__struct_fields__), ODD, max_size=1),
)
@settings(max_examples=120)
def test_any_rules_and_points_are_read_as_written_or_refused(rules, points):
    def number(value, most, kinds):
        return type(value) in kinds and 0 <= value <= most

    sound = (
        all(number(value, 1000, (int, float)) for value in points.values())
        and number(rules.get("tries", 0), 99, (int,))
        and all(type(rules.get(name, False)) is bool for name in ("hints", "assigned"))
        and type(enrolment := rules.get("enrolment", "")) is str
        and len(enrolment) <= 40
    )
    text = json.dumps({"format": 2, "slides": [{"panel": "text", "points": points}], "homework": rules})
    if sound:
        lesson = saved(lesson_file.decode(text.encode(), "odd.nnviz"))
        assert (lesson.homework, lesson.slides[0].points) == (Homework(**rules), Points(**points))
    else:
        with pytest.raises(InputError, match=r"odd\.nnviz"):
            lesson_file.decode(text.encode(), "odd.nnviz")


def test_the_command_exports_under_the_lessons_rules_or_its_own(tmp_path, capsys):
    source, out = tmp_path / "lesson.nnviz", tmp_path / "homework.nnviz"
    source.write_bytes(content := lesson_file.encode(replace(teachers(), homework=Homework(2, hints=True))))

    def export(*words):
        return cli.main(["export", *map(str, words), "--lang", "en"]), capsys.readouterr().err

    for options, rules in (([], (2, True)), (["--tries", "0", "--no-hints"], (0, False))):
        status, said = export(source, "--assignment", *options, "-o", out)
        assert (status, bool(said)) == (0, bool(options))
        assert lesson_file.read_lesson(out).homework == Homework(*rules, assigned=True)
    refusals = {
        "also an input": (source, "--assignment", "-o", source),
        "from 1 to 99": (source, "--assignment", "--tries", 100, "-o", out),
        "whole lesson": (source, "--assignment", "--slide", 2, "-o", out),
        "needs --assignment": (source, "--hints", "-o", out),
        "only be opened": (out, "-o", "-"),
    }
    for cause, words in refusals.items():
        code, message = export(*words)
        assert code == 2 and cause in message
    assert source.read_bytes() == content
