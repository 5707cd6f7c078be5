"""Studying a lesson alone, and the progress that is kept of the course."""

import json
import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from nnviz import RESOURCES, i18n
from nnviz.app import application
from nnviz.app.document import lesson_file, presets, recovery
from nnviz.app.document.answering import keep_try
from nnviz.app.document.judging import outcomes
from nnviz.app.document.lesson import Answer, Lesson
from nnviz.app.document.presets import course_lesson, preset
from nnviz.app.shell import files
from nnviz.app.study.record import Record
from nnviz.app.study.results import Result, awaits_answer, result_of
from nnviz.core.study.tasks import Challenge, Choice, Goal, Question
from tests.support import scene_of

NEURON = {"panel": "neuron", "controls": [], "position": 1, "until": 4, "ask": True, "notes": "Private"}
NEURON |= {"settings": {"input": [0.5, 1.0], "weights": [0.8, -0.2], "bias": 0.1}}  # 0.4, −0.2, 0.2, 0.3


def write_course(folder, change=lambda slides: slides):
    """Two short lessons, so that these tests hold whatever the real course comes to say."""
    for language in i18n.LANGUAGES:
        (folder / "lessons" / language).mkdir(parents=True)
        for number in (1, 2):
            cover = {"panel": "text", "settings": {"title": f"{language} {number}", "drawing": "neuron"}}
            steps = {**NEURON, "title": f"Steps {language}", "why": "Multiply, then **add**."}
            free = {"panel": "neuron", "controls": ["bias"], "until": 0, "why": "Because."}
            path = folder / "lessons" / language / f"{number}-{language}{number}.json"
            path.write_text(json.dumps({"format": 2, "slides": change([cover, steps, free])}))
    shutil.copytree(RESOURCES / "presets", folder / "presets")
    return folder


@pytest.fixture
def study(open_window, tmp_path, monkeypatch):
    monkeypatch.setattr(presets, "RESOURCES", write_course(tmp_path / "now"))
    monkeypatch.setattr(files, "confirm", lambda *words: True)

    def opened(source="course/1"):
        window = open_window(source, (1366, 768))
        window.player.animated = False
        return window

    return opened


def go_on(window, *tries):
    """Types each try, and goes to the next step."""
    for typed in tries:
        window.page.questions.begin_answer(typed)
        window.page.questions.check()
    for _ in range(1 + window.clicker.question):
        window.studying.foot.next.click()
        window.player.finish()


def place_of(widget):
    QApplication.processEvents()
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def on_screen(window):
    return " ".join(label.text() for label in window.findChildren(QLabel) if label.isVisible())


def test_a_lesson_from_its_first_slide_to_the_next_lesson(study):
    window = study()
    where, why = place_of(window.studying.foot.next), window.studying.foot.why
    assert window.rect().contains(where) and not window.side_bar.isVisible() and not window.menus.isVisible()
    assert window.page.controls.isHidden() and "F2" not in [a.shortcut().toString() for a in window.actions()]
    go_on(window)
    why.click()
    for tries in (["0.4"], ["9", "-0.2"], ["9"]):
        assert "Multiply, then add" in on_screen(window) and place_of(window.studying.foot.next) == where
        go_on(window, *tries)
    window.clicker.reveal()
    assert "Private" not in on_screen(window)
    window.message.complain("A long complaint. " * 8)
    for part in (window.page.stage, window.page.questions, window.studying.foot.next):
        assert not any(
            place_of(cover).intersects(place_of(part)) for cover in (window.message, window.page.why)
        )
    go_on(window)
    assert window.page.why.isHidden()
    why.click()
    assert not place_of(window.page.why).intersects(place_of(window.page.controls))
    window.store.edit({"bias": 3})
    go_on(window)
    summary = window.studying.summary
    assert summary.counts == {Result.FIRST: 1, Result.LATER: 1, Result.SHOWN: 2}
    assert place_of(window.studying.foot.next) == where and not window.store.unsaved
    summary.rows[0].click()
    assert Record("1").finished()
    assert (window.store.index, window.store.destination) == (1, 3) and window.page.isVisible()
    window.clicker.sum_up()
    go_on(window)
    assert window.store.name == "en 2" and place_of(window.studying.foot.next) == where
    assert not Record("2").finished()
    window.clicker.sum_up()
    assert window.studying.summary.counts == {Result.SKIPPED: 4}
    go_on(window)
    assert window.welcome_page.lessons[0].accessibleDescription() == "✓ Finished · 2 right answers"


def test_progress_outlives_a_crash_and_a_change_of_language_until_it_is_started_over(study, qtbot):
    crashed = study()
    go_on(crashed)
    go_on(crashed, "9", "0.4")
    qtbot.waitUntil(lambda: Record("1").place().position == 2)
    i18n.set_language("pt_BR")
    window = study()
    store = window.store
    assert (store.heading.title, store.destination, store.unsaved) == ("Steps pt_BR", 2, False)
    assert [(a.typed, a.earlier, a.slide.key) for a in store.answers] == [("0.4", ("9",), store.heading.key)]
    window.workspace.set_language("en")
    store.undo()
    assert store.course == "1" and len(store.answers) == 1 and not store.unsaved
    window.files.start_over("1")
    assert (store.index, store.answers, Record("1").count_right()) == (0, (), 0)


def test_next_takes_an_answer_that_was_typed_but_not_checked(study):
    window = study()
    go_on(window)
    for typed in ("0.4", "9"):
        window.page.questions.begin_answer(typed)
        go_on(window)
    assert [(a.typed, a.tries, a.shown) for a in window.store.answers] == [("0.4", 1, False), ("9", 1, True)]


def test_two_windows_keep_each_others_answers(study):
    one, other = study(), study()
    for window in (one, other):
        window.store.open_slide(1)
    go_on(one, "0.4")
    go_on(other)  # which reveals what the first has got right
    go_on(other, "-0.2")
    answers = Record("1").exchange(one.store.slides, ())
    assert sorted((answer.typed, answer.shown) for answer in answers) == [("-0.2", False), ("0.4", False)]


def answered_once(window):
    go_on(window)
    go_on(window, "0.4")
    window.keeper.flush()
    return window


def test_a_damaged_file_costs_only_what_it_held(study):
    go_on(answered_once(study()), "-0.2")
    folder = recovery.data_folder() / "progress" / "en1"
    for path in (folder / "place.json", next(folder.glob("*.nnviz"))):
        path.write_bytes(b"PK\xff")
    window = study()
    assert (window.store.index, len(window.store.answers)) == (0, 1) and window.message.isHidden()


def test_work_follows_its_slide_into_a_later_version_or_is_left_out(study, tmp_path, monkeypatch):
    slides = answered_once(study()).store.slides
    versions = {
        "moved": lambda slides: [slides[0], slides[2], {**slides[1], "caption": "Better words"}],
        "changed": lambda slides: [slides[0], {**slides[1], "settings": {"bias": 5}}, slides[2]],
    }
    found = []
    for name, change in versions.items():
        monkeypatch.setattr(presets, "RESOURCES", write_course(tmp_path / name, change))
        record, slides = Record("1"), course_lesson("1").slides
        keys = [slide.key for slide in slides]
        owners = [keys.index(answer.slide.key) for answer in record.exchange(slides, ())]
        found.append((record.place().index, owners, record.count_right()))
    assert found == [(2, [2], 1), (1, [], 0)]


def test_rewording_a_text_slide_loses_neither_the_place_nor_the_answer(study, tmp_path, monkeypatch):
    def word(title):
        text = {"panel": "text", "settings": {"title": title}}
        added = [{**text, "question": {"text": "How many?", "answer": 2}}, text]
        monkeypatch.setattr(presets, "RESOURCES", write_course(tmp_path / title, lambda old: old + added))

    word("Before")
    window = study()
    window.store.open_slide(3)
    keep_try(window.store, "question", "2")
    window.store.open_slide(4)
    window.keeper.flush()
    word("After")
    store = study().store
    assert store.index == 4 and [answer.typed for answer in store.answers] == ["2"]


def test_what_cannot_be_kept_is_offered_for_saving(study):
    recovery.data_folder().mkdir()
    (recovery.data_folder() / "progress").write_text("in the way")
    window = answered_once(study())
    assert window.store.unsaved and "cannot be written" in window.message.label.text()


def test_a_teachers_changes_are_work_to_save_and_an_export_keeps_nothing(study):
    application.window_picture(course_lesson("1"), "light", (800, 600), False)
    assert not recovery.data_folder().exists()
    window = answered_once(study())
    store = window.store
    assert application.window_picture(course_lesson("1"), "light", (800, 600), False) == (
        application.window_picture(replace(course_lesson("1"), resumes=False), "light", (800, 600), False)
    )
    QTest.mouseClick(window.studying.head.switch, Qt.MouseButton.LeftButton)
    assert window.studying is None and not store.unsaved
    store.arrange(store.slides[:2])
    assert store.unsaved and not store.course and not store.lesson().study


def test_a_lesson_for_students_opens_for_study_and_the_teachers_own_does_not(study, tmp_path):
    own = Lesson((replace(preset("neuron").copy(), why="Because.", notes="Private"),), slide=0)
    for name, lesson in (("own", own), ("theirs", own.for_students())):
        (tmp_path / f"{name}.nnviz").write_bytes(lesson_file.encode(lesson))
    window = study(str(tmp_path / "own.nnviz"))
    assert window.studying is None
    window.workspace.study(True)
    assert window.studying and not window.store.lesson().study
    window.files.open([tmp_path / "theirs.nnviz"])
    assert window.studying and (window.store.heading.why, window.store.heading.notes) == ("Because.", "")
    keep_try(window.store, "step", "1")
    assert window.store.unsaved


def test_an_explanation_waits_for_a_question_and_for_nothing_else():
    question = Question("?", (Choice("No"), Choice("Yes", right=True)))
    challenge = Challenge("!", (Goal("", "settings.bias", least=99),), ("bias",))
    slide = replace(preset("neuron"), question=question, challenge=challenge)
    wrong, right = (Answer(slide, typed, 1, kind="question") for typed in "01")
    assert [awaits_answer(slide, some) for some in ((), (wrong,), (right,))] == [True, True, False]
    assert not awaits_answer(replace(slide, question=None, ask=True), ())


def test_steps_count_from_the_slides_first_and_an_exercise_has_a_number_only_once_it_is_drawn(study):
    window = study()
    window.store.arrange([replace(window.store.slides[1], state=scene_of("neuron", 3).state())])
    bar = window.page.questions
    assert window.studying.foot.step.text() == "Step 1 of 2" and not bar.exercise.isVisibleTo(bar)
    bar.fresh.click()
    assert bar.exercise.isVisibleTo(bar) and bar.exercise.text() == "1"


def test_a_wrong_prediction_is_not_right_though_its_outcome_was_shown():
    slide = replace(preset("neuron"), question=Question("?", (Choice("a"), Choice("b", right=True))))
    answers = [Answer(slide, "0", 1, kind="question", shown=True)]
    assert list(map(result_of, outcomes([slide], answers))) == [Result.WRONG]
    assert not awaits_answer(slide, answers)


def test_a_page_that_has_yet_to_get_its_height_gives_its_parts_none_below_zero(open_window, qtlog):
    window = open_window("course/1", (1024, 768))
    window.workspace.explain()
    window.page.resize(600, 1)
    window.page.fit()
    assert not [record.message for record in qtlog.records if "Negative" in record.message]
