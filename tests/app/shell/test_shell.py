"""The shell keeps its state straight at awkward moments, and the keys go where they should."""

import random
from itertools import groupby

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QPlainTextEdit

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.app.export.work import work_pdf
from nnviz.app.jobs.work import drained
from nnviz.app.presenting.slide_dialog import SlideDialog
from nnviz.cli import main
from nnviz.controls.fields import Slider
from nnviz.core.scene import State
from nnviz.formats.tex import formula_svg
from tests.app.export.test_handouts import texts
from tests.support import scene_of

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def window(open_window):
    """Two slides of the same panel, with the first on show."""
    window = open_window("neuron")
    slides = tuple(Slide(scene_of("network", step).state(), notes="SECRET") for step in (1, 4))
    window.store.load(Lesson(slides, slide=0), None)
    QApplication.processEvents()
    return window


def press(key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)
    QApplication.processEvents()


def reopened(window):
    return lesson_file.decode(lesson_file.encode(window.store.lesson()), "saved")


def test_what_is_still_training_to_its_position_keeps_that_position(open_window):
    window = open_window("boundary")
    window.store.show(Slide(State(window.store.scene.settings, 50_000)))
    window.store.mark_saved(window.store.path, window.store.revision)
    QTest.qWait(30)
    assert window.player.working and not window.store.unsaved
    window.store.edit({"learning_rate": 0.01})
    window.slides.add()
    window.workspace.switch("neuron")
    saved = reopened(window)
    assert saved.slides[0].state.position == saved.panels["boundary"].state.position == 50_000


def test_a_lesson_reopens_at_the_step_where_it_was_left(window):
    window.player.go(3)
    saved = reopened(window)
    assert (saved.shown.state.position, saved.slides[0].state.position) == (3, 1)


def test_undoing_and_redoing_everything_passes_through_the_same_slides(window):
    store, chance = window.store, random.Random(0)
    moves = (
        *(window.slides.add, window.slides.add_text, window.slides.duplicate, window.slides.delete),
        *(window.slides.update, lambda: window.slides.move(1), lambda: window.clicker.turn(-1)),
        lambda: window.workspace.switch(chance.choice(("network", "neuron"))),
        *[lambda: store.edit({"title": str(chance.random())} if store.panel == "text" else {"decimals": 1})]
        * 2,
    )
    orders = [store.slides]
    for move in chance.choices(moves, k=60):
        window.workspace.act(move)
        orders.append(store.slides)
    orders = [order for order, _same in groupby(orders)]
    for travel, stack, expected in ((store.undo, "past", orders[::-1]), (store.redo, "future", orders)):
        seen = [store.slides]
        while getattr(store.history, stack):
            travel()
            seen.append(store.slides)
        assert len(orders) > 10 and [order for order, _same in groupby(seen)] == expected


def test_training_by_a_jump_is_unsaved_work(open_window):
    window = open_window("boundary")
    window.player.go(5)
    window.player.finish()
    assert window.store.unsaved


def test_a_drag_that_is_cut_short_does_not_swallow_later_undo_entries(window):
    window.store.gesture(True)
    window.store.edit({"input": [2, 2]})
    window.workspace.switch("network")
    for value in (3, 4):
        window.store.edit({"input": [value, value]})
    window.store.undo()
    assert window.store.scene.settings.input == (3, 3)


def test_undo_brings_back_an_experiment_that_was_saved_or_deleted_with_its_slide(window):
    store = window.store
    store.edit({"input": [2, 2]})
    store.mark_saved(store.path, store.revision)
    for leave in (lambda: store.open_slide(1), window.slides.delete):
        leave()
        store.undo()
        assert (store.index, len(store.slides), store.scene.settings.input) == (0, 2, (2, 2))
    store.undo()
    assert not store.experimented


def test_update_changes_the_slide_on_show_whatever_is_selected(window):
    window.store.edit({"input": [2, 2]})
    window.side_bar.strip.setCurrentRow(1)
    window.page.header.update_slide.click()
    assert [slide.state.settings.input[0] for slide in window.store.slides] == [2, 1]


def test_ticking_ask_in_the_dialog_takes_effect_at_once(window, monkeypatch):
    monkeypatch.setattr(SlideDialog, "exec", lambda dialog: dialog.ask.setChecked(True) or 1)
    window.slides.edit()
    assert window.page.questions.isVisible()


def test_words_half_typed_stay_on_their_own_slide(window):
    for title in ("Second", "First"):
        window.store.open_slide(0)
        window.slides.add_text()
        window.store.edit({"title": title})
    QApplication.processEvents()
    window.page.controls.findChildren(QPlainTextEdit)[1].setFocus()
    QTest.keyClicks(QApplication.focusWidget(), "a b. pez")
    press(Key.Key_PageDown, CONTROL)
    window.commit_typing()
    assert [slide.state.settings.text for slide in window.store.slides[1:3]] == ["a b. pez", ""]
    assert window.store.index == 2 and not (window.store.heading.ask or window.page.stage.ink.active)


def test_a_focused_control_has_its_own_keys(open_window):
    window = open_window("boundary/iris")
    box = next(box for box in window.page.controls.findChildren(QCheckBox) if box.isVisible())
    slider = next(slider for slider in window.page.controls.findChildren(Slider) if slider.isVisible())
    for control, key in ((box, Key.Key_Space), (slider, Key.Key_Right), (box, Key.Key_Return)):
        before = window.store.scene.settings
        control.setFocus()
        press(key)
        assert window.store.scene.settings != before and not window.player.playing
    window.page.stage.setFocus()
    press(Key.Key_Space)
    assert window.player.playing


def test_enter_in_a_field_never_presses_the_button_that_gets_the_focus_next(window):
    window.clicker.toggle_asking()
    answer = window.page.questions.answer
    answer.returnPressed.connect(window.page.header.next.setFocus)
    answer.setFocus()
    press(Key.Key_Return)
    assert window.store.index == 0


def test_a_student_goes_from_the_welcome_to_an_answer_by_keyboard(open_window):
    window = open_window("neuron", (1024, 768))
    window.workspace.welcome()
    QApplication.processEvents()
    press(Key.Key_Return)
    for _ in range(40):
        if not window.clicker.question:
            press(Key.Key_PageDown)
    for key in (Key.Key_9, Key.Key_9, Key.Key_Return):
        press(key)
    assert [answer.typed for answer in window.store.answers] == ["99"]


def test_late_timers_find_no_deleted_widgets(window, qtbot):
    window.store.edit({"input": [2, 2]})
    window.presenter.start(full_screen=False)
    window.presenter.notes = window.presenter.new_notes()
    window.player.play()
    window.look.set_theme("dark")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert window.presenter.notes.actions() == window.actions()
    window.store.open_slide(1)
    qtbot.waitUntil(lambda: window.presenter.notes.coming.text() == "This is the last slide.")


def test_the_notes_never_open_on_the_projector(window):
    window.presenter.start(full_screen=False)
    press(Key.Key_F2)
    assert "Stop presenting" in window.message.label.text() and not window.findChildren(SlideDialog)


def test_a_lesson_for_students_has_no_notes_and_never_replaces_the_teachers(window, monkeypatch, tmp_path):
    own, copy, typed = (tmp_path / f"{name}.nnviz" for name in ("own", "copy", "typed"))
    window.store.edit({"input": [2, 2]})
    for path, write in (
        (own, window.files.save),
        (own, window.exports.lesson),
        (copy, window.exports.lesson),
    ):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args, path=path: (str(path), ""))
        write()
    assert main(["export", str(own), "--for-students", "-o", str(typed)]) == 0
    for path, notes in ((own, "SECRET"), (copy, ""), (typed, "")):
        lesson = lesson_file.read_lesson(path)
        assert [slide.notes for slide in (*lesson.slides, lesson.shown)] == [notes] * 3


def test_no_other_name_of_the_open_lesson_is_exported_to(window, monkeypatch, tmp_path):
    own, alias = tmp_path / "own.nnviz", tmp_path / "alias.nnviz"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args: (str(own), ""))
    window.files.save()
    alias.hardlink_to(own)  # as Own.nnviz is on a Mac
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args: (str(alias), ""))
    window.exports.lesson()
    assert "is the open lesson" in window.message.label.text() and alias.samefile(own)


def test_an_answer_that_no_longer_fits_its_step_is_handed_in_as_not_right(qapp):
    answer = Answer(Slide(scene_of("network", 4).state()), "1 2 3 x", 1)
    assert "1 2 3 x (not right" in texts(drained(work_pdf("", [answer])))[0]


def test_the_recovery_copy_is_written_in_slices_and_dropped_on_saving(window, qtbot):
    window.store.edit({"input": [2, 2]})
    window.recovery.keep(0)
    assert not window.recovery.path.exists()
    qtbot.waitUntil(window.recovery.path.exists)
    assert lesson_file.read_lesson(window.recovery.path).shown.state.settings.input == (2, 2)
    window.store.mark_saved(window.store.path, window.store.revision)
    window.recovery.keep()
    assert not list(window.recovery.path.parent.iterdir())


def test_a_formula_keeps_its_brackets_in_proportion_and_cannot_hang():
    height = formula_svg(r"\left(\sum_k x_k\right)").split('viewBox="')[1].split('"')[0].split()[3]
    assert float(height) < 100
    assert formula_svg(r"\left(" * 40 + "x" + r"\right)" * 40) is None


@pytest.mark.parametrize("size", [1, 1.75])
def test_the_bars_fit_a_small_window_in_portuguese(window, size):
    window.resize(1024, 768)
    window.look.magnification = size
    window.workspace.set_language("pt_BR")
    window.store.edit({"input": [2, 2]})
    window.clicker.toggle_asking()
    QTest.qWait(20)
    for bar in (window.page.header, window.page.questions, window.page.playbar):
        assert bar.minimumSizeHint().width() <= bar.width() <= 1024, bar
