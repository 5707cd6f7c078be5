"""What a crash leaves comes back whole, with its file and what was being typed, on any computer."""

import os
import shutil
import time

import pytest
from PySide6.QtCore import QSysInfo, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QPlainTextEdit

from nnviz.app.document import lesson_file, recovery
from nnviz.app.document.lesson import LONGEST_TEXT
from nnviz.controls.dialogs import ask_for_text
from nnviz.panels.network.scene.reshaping import Part
from nnviz.panels.network.view.actions import Form

Button = QMessageBox.StandardButton


@pytest.fixture
def asked(monkeypatch):
    """The questions so far. Each gets Open or Save if it offers that, and else Cancel or No."""

    def answer(box):
        questions.append(box.text())
        return next(one for one in (Button.Open, Button.Save, Button.No) if box.button(one))

    questions = []
    monkeypatch.setattr(QMessageBox, "exec", answer)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: ("", ""))
    return questions


@pytest.fixture
def window(open_window, tmp_path):
    """With a saved lesson, on its one slide."""
    window = open_window("network")
    window.slides.add()
    window.store.open_slide(0)
    window.store.path = tmp_path / "aula ç.nnviz"
    assert window.files.save()
    return window


def crash(window):
    """Leaves the window's copy as a crash would. Returns where."""
    window.recovery.keep()
    copy = window.recovery.path
    for part in copy.parent.glob(f"{copy.stem}.*"):
        if part.suffix != ".lock":
            shutil.copy(part, part.with_stem("left"))
    return copy.with_stem("left")


def crash_in_dialog(window, show, write):
    def act():
        dialog = QApplication.activeModalWidget()
        try:
            write(dialog)
            crash(window)
        finally:
            dialog.done(0)

    QTimer.singleShot(0, act)
    show()


def recovered(open_window):
    window = open_window("neuron")
    window.files.offer_recovery()
    return window


def test_recovered_work_is_saved_to_its_file(window, open_window, asked):
    window.slides.add()
    crash(window)
    after = recovered(open_window)
    assert after.store.path == window.store.path and after.windowTitle().startswith("aula ç")
    assert after.files.save() and len(asked) == 1
    assert len(lesson_file.read_lesson(window.store.path).slides) == 2
    assert not list(window.recovery.path.parent.glob("left.*"))


def test_recovered_work_does_not_silently_replace_a_file_that_changed_since(window, open_window, asked):
    window.slides.add()
    crash(window)
    window.store.path.write_bytes(b"newer work")
    assert not recovered(open_window).files.save() and "changed by another" in asked[-1]
    assert window.store.path.read_bytes() == b"newer work"


@pytest.mark.parametrize("experimented", [False, True])
def test_text_in_the_slide_dialog_is_recovered(experimented, window, open_window, asked):
    def write(dialog):
        dialog.title.setText("Backward")
        dialog.notes.insertPlainText("A long note")

    if experimented:
        window.store.edit({"input": [2, 2]})
    crash_in_dialog(window, window.slides.edit, write)
    store = recovered(open_window).store
    assert [(slide.title, slide.notes) for slide in (*store.slides, store.heading)] == [
        ("Backward", "A long note")
    ] * 2


def test_a_dialog_that_was_cancelled_or_only_read_leaves_no_copy(window):
    crash_in_dialog(window, window.slides.edit, lambda dialog: None)
    assert not window.recovery.path.exists()
    crash_in_dialog(window, window.slides.edit, lambda dialog: dialog.notes.insertPlainText("No"))
    assert window.recovery.path.exists()
    window.recovery.keep()
    assert not window.recovery.path.exists()


def test_a_students_name_and_comment_are_recovered(window, open_window, asked):
    def write(dialog):
        dialog.student.setText("A student")
        dialog.comment.insertPlainText("Why is it negative?")

    crash_in_dialog(window, window.exports.review_work, write)
    store = recovered(open_window).store
    assert (store.student, [one.comment for one in store.answers]) == ("A student", ["Why is it negative?"])


@pytest.mark.parametrize("kind", ["text", "matrix", "overlong caption"])
def test_text_that_has_no_place_in_the_lesson_is_handed_back(kind, window, open_window, asked, monkeypatch):
    def write(dialog):
        box = dialog.caption if kind == "overlong caption" else dialog.findChild(QPlainTextEdit)
        box.selectAll()
        box.insertPlainText(text)

    show, text = {
        "text": (lambda: ask_for_text("Title", "Prompt", "", str), "Era uma vez"),
        "matrix": (lambda: Form(window.store.scene.settings, Part("input"), {}).run(), "1 2\n3"),
        "overlong caption": (window.slides.edit, "x " * LONGEST_TEXT),
    }[kind]
    crash_in_dialog(window, show, write)
    shown = []
    monkeypatch.setattr(
        QDialog,
        "exec",
        lambda dialog: shown.extend(b.toPlainText() for b in dialog.findChildren(QPlainTextEdit)),
    )
    assert len(recovered(open_window).store.slides) == 1 and shown == [text]


def test_quitting_asks_if_the_file_was_deleted(window, asked):
    assert window.files.may_discard() and not asked
    window.store.path.unlink()
    window.recovery.keep()
    assert window.recovery.path.exists()
    assert window.close() and "aula ç.nnviz was deleted" in asked[0]
    assert len(lesson_file.read_lesson(window.store.path).slides) == 1


@pytest.fixture
def elsewhere(window, monkeypatch):
    """A copy of another computer's, whose lock this one's system knows nothing of."""
    window.slides.add()
    with monkeypatch.context() as patch:
        patch.setattr(QSysInfo, "machineHostName", lambda: "lab-07")
        copy = crash(window)
    window.recovery.discard()
    copy.with_suffix(".lock").write_text("4242\nnnviz\nlab-07\nanother machine\nanother boot\n")
    return copy


def age(copy, seconds=3600):
    for part in copy.parent.glob(f"{copy.stem}.*"):
        os.utime(part, (time.time() - seconds,) * 2)


@pytest.mark.parametrize("record", [True, False], ids=["with its record", "of version 1.0"])
def test_a_copy_left_by_another_computer_is_offered(record, elsewhere, open_window, asked):
    if not record:
        elsewhere.with_suffix(".json").unlink()
    age(elsewhere)
    assert len(recovered(open_window).store.slides) == 2 and not list(elsewhere.parent.glob("left.*"))


@pytest.mark.parametrize("cloned", [False, True])
def test_a_window_that_lives_on_another_computer_keeps_its_copy(
    cloned, elsewhere, open_window, asked, monkeypatch
):
    if cloned:  # a lab's computers may share one machine id, and Qt then takes the lock for a dead one
        machine = QSysInfo.machineUniqueId().toStdString()
        elsewhere.with_suffix(".lock").write_text(f"4242\nnnviz\nlab-07\n{machine}\nanother boot\n")
    age(elsewhere)
    elsewhere.with_suffix(".json").touch()
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)  # and this computer's clock is wrong
    recovered(open_window)
    assert not asked and elsewhere.with_suffix(".lock").exists()


def test_a_crash_elsewhere_a_moment_ago_is_offered_once_it_is_certain(
    elsewhere, open_window, asked, monkeypatch
):
    waiting = []
    after = open_window("neuron")
    with monkeypatch.context() as patch:
        patch.setattr(QTimer, "singleShot", lambda *arguments: waiting.append(arguments))
        after.files.offer_recovery()
    [(milliseconds, _window, look_again)] = waiting
    look_again()
    assert after.message.isHidden()
    age(elsewhere, milliseconds / 1000)
    look_again()
    assert not asked
    after.message.offer.click()
    assert len(after.store.slides) == 2


def test_a_living_window_shows_it_and_is_never_robbed_by_this_computer(window, open_window, asked):
    window.slides.add()
    window.recovery.keep()
    age(copy := window.recovery.path)
    recovered(open_window)
    assert not asked
    window.recovery._pulse.timeout.emit()
    assert time.time() - copy.with_suffix(".json").stat().st_mtime < recovery.QUIET


def test_a_window_whose_copy_was_taken_while_it_slept_makes_another(window):
    window.slides.add()
    window.recovery.keep()
    for part in window.recovery.path.parent.iterdir():
        part.unlink()
    window.recovery._pulse.timeout.emit()
    window.recovery.keep()
    assert len(lesson_file.read_lesson(window.recovery.path).slides) == 2
