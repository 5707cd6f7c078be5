"""An assignment in the real window, as the teacher and as a student."""

import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QMenu

from nnviz.app.document import lesson_file
from nnviz.app.document.answering import answer_to
from nnviz.app.homework.assignment import assignment, require_teachers
from nnviz.app.homework.submission import work_in
from nnviz.core.study.homework import Homework
from nnviz.core.study.questions import asked
from nnviz.formats.errors import InputError
from tests.app.homework.lessons import teachers

Key, Modifier = Qt.Key, Qt.KeyboardModifier
LEAVING = {"Open…", "Save", "Save as…", "Close the assignment", "Quit"}
READING = {"This panel, and the keys", "Glossary", "About nnviz"}
MOVING = {"Next step or slide", "Previous step or slide", "My answers", "Play or pause a challenge"}
LOOKS = {"Theme", "Language", "Larger text", "Smaller text", "Show all the pictures"}


def press(*keys):
    for key in (one for part in keys for one in (part if isinstance(part, str) else [part])):
        QTest.keyClick(QApplication.focusWidget(), key)
        QApplication.processEvents()


@pytest.fixture
def saving(monkeypatch, tmp_path):
    """Accepts each name that is proposed, and lists them."""
    names = []

    def accept(_parent, _title, proposal, _kinds):
        names.append(tmp_path / proposal.replace("\\", "/").rpartition("/")[2])
        return str(names[-1]), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", accept)
    return names


@pytest.fixture
def student(open_window, tmp_path, request):
    """Signed in, at the first step of the first exercise."""
    (path := tmp_path / "homework.nnviz").write_bytes(
        lesson_file.encode(assignment(teachers(), Homework(2, getattr(request, "param", False))))
    )
    window = open_window("neuron", (1100, 700))
    window.files.open([path])
    QApplication.processEvents()
    press(Key.Key_PageDown)
    assert window.clicker.at_summary and "first" in window.message.label.text()
    press("<b>Ana/B", Key.Key_Return, "02.027-001", Key.Key_Return, Key.Key_PageDown)
    assert (window.store.index, window.store.scene.position) == (1, 1)
    return window


def result(window):
    return asked(window.store.scene.frame())[0].value


def on_screen(window):
    QApplication.processEvents()
    window.page.stage.repaint()
    widgets = [one for kind in (QLabel, QLineEdit) for one in window.findChildren(kind) if one.isVisible()]
    drawn = [label.text for label in window.page.stage.labels] * window.page.isVisible()
    names = [handle.name for handle in window.page.stage.handles]
    return " ".join([*drawn, *names, *(one.text() + one.toolTip() for one in widgets)])


def test_the_teachers_lesson_is_saved_with_its_points_before_the_export(open_window, saving, monkeypatch):
    window = open_window("neuron", (1100, 700))
    window.store.arrange(teachers().slides)

    def fill():
        dialog = QApplication.activeModalWidget()
        dialog.points[0].setText("many")
        assert not dialog.valid
        dialog.points[0].setText("2,5")
        dialog.tries.show_value(1)
        dialog.accept()

    QTimer.singleShot(0, fill)
    with pytest.raises(InputError, match="Nothing was exported"):
        window.exports.assignment(lambda: False)
    assert not saving
    QTimer.singleShot(0, fill)
    next(action for action in window.menus.export.actions() if action.text() == "Assignment…").trigger()
    own, given = map(lesson_file.read_lesson, saving)
    assert (own.slides[1].points.exercise, own.slides[1].notes, own.homework) == (
        2.5,
        "SECRET note",
        Homework(1),
    )
    assert given.homework == Homework(1, assigned=True) and window.store.path == saving[0]


def test_a_student_works_on_from_a_slip_within_the_tries_and_saves_one_file(student, saving, tmp_path):
    store, bar, blank = student.store, student.page.questions, (tmp_path / "homework.nnviz").read_bytes()
    press(Key.Key_PageDown)  # the first product is skipped, and the second is typed without Enter
    press(
        f"{result(student):.3f}", Key.Key_PageDown, Key.Key_PageDown, "7", Key.Key_Return, "8", Key.Key_Return
    )
    assert not bar.open and "No tries" in bar.verdict.text()
    press("9", Key.Key_Return, f"{8 + store.scene.settings.bias:.3f}", Key.Key_Return)
    assert "given your earlier values" in bar.verdict.text()
    student.clicker.back()
    assert not bar.open
    student.workspace.open_slide(3)
    press("41.8")
    student.workspace.act(student.clicker.sum_up)
    cover = student.studying.summary
    assert cover.enrolment.isReadOnly() and "4 tasks" in cover.standing.text()
    assert cover.rows[0].accessibleDescription().endswith("3 of 5 steps")

    student.recovery.keep()
    recovered = lesson_file.read_lesson(student.recovery.path)
    assert student.files.save() and (tmp_path / "homework.nnviz").read_bytes() == blank
    assert [path.name for path in saving] == ["b Ana B - 02.027-001 - Homework 1.nnviz"]
    assert saving[0].stat().st_size < 4000
    for file in (recovered, lesson_file.read_lesson(saving[0])):
        exercise, _choice, number, *_others = work_in(file, require_teachers(teachers()))
        answers = [part.answer for part in exercise.parts]
        assert [one and (one.tries, one.shown) for one in answers] == [
            None,
            (1, False),
            (2, False),
            (1, False),
            None,
        ]
        assert (file.student, number.parts[0].answer.typed) == ("<b>Ana/B", "41.8")
    student.files.open(saving)
    assert store.path == saving[0] and student.clicker.at_summary
    student.studying.summary.rows[0].click()
    press(Key.Key_PageDown, Key.Key_PageDown)
    assert student.page.questions.answer.text() == "8" and not student.page.questions.open
    press(Key.Key_PageUp, Key.Key_PageUp, "1", Key.Key_Return)
    assert len(store.answers) == 5 and not any(answer.shown for answer in store.answers)


def test_a_step_that_is_typed_and_saved_without_enter_is_in_the_file(student, saving):
    press("0,25")
    assert student.files.save() and not student.store.unsaved
    assert [answer.typed for answer in lesson_file.read_lesson(saving[0]).answers] == ["0,25"]


def test_a_step_that_followed_from_a_slip_stays_right_once_that_is_corrected(student):
    bar, bias = student.page.questions, student.store.scene.settings.bias
    press(Key.Key_PageDown, Key.Key_PageDown, "7", Key.Key_Return, Key.Key_PageDown)
    press(f"{7 + bias:.3f}", Key.Key_Return, Key.Key_PageUp)
    student.player.go(3)
    bar.begin_answer(f"{result(student):.3f}")
    press(Key.Key_Return, Key.Key_PageDown)
    assert (student.store.scene.position, len(student.store.answers)) == (4, 2)
    assert student.store.answers[-1].earlier == ("7",) and "✓" in bar.verdict.text()


def test_no_action_key_or_click_reveals_a_result_or_changes_the_numbers(student):
    store = student.store
    menus = [action.menu() for action in student.menus.actions()]
    actions = {*student.actions(), *(action for menu in menus for action in menu.actions())}
    assert {action.text() for action in actions} == {"", *LEAVING, *READING, *MOVING, *LOOKS}
    press("7", Key.Key_Return, Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageDown)
    output, answers, settings = f"{result(student):.3f}", store.answers, store.scene.settings
    total = f"{abs(store.scene.frame().z.value):.3f}"
    assert store.scene.position == 5

    def attempt(act, *arguments):
        if student.clicker.at_summary or (store.index, store.scene.position) != (1, 5):
            store.open_slide(1)
            student.player.go(5)
        student.page.questions.answer.clear()
        student.page.stage.setFocus()
        act(*arguments)
        if popup := QApplication.activePopupWidget():
            assert isinstance(popup, QMenu) and {one.text() for one in popup.actions()} <= {
                "Enlarge this picture"
            }
            popup.close()
        assert store.homework.assigned and student.look.studying and store.answers == answers
        assert store.index == 2 or (store.scene.settings == settings and not student.player.playing)

    def check_screen():
        text = on_screen(student)
        assert "?" in text and output not in text and total not in text

    check_screen()
    taken = {key[0] for action in actions if action.text() in LEAVING | READING for key in action.shortcuts()}
    letters = [key for key in Key if Key.Key_Space.value <= key.value <= Key.Key_Z.value]
    others = [key for key in Key if Key.Key_Escape.value <= key.value <= Key.Key_F12.value]
    for modifier in (
        Modifier.NoModifier,
        Modifier.ControlModifier,
        Modifier.ControlModifier | Modifier.ShiftModifier,
    ):
        for key in (*letters, *others):
            if (modifier | key) not in taken and key not in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
                attempt(QTest.keyClick, student.page.stage, key, modifier)
    attempt(check_screen)
    stage = student.page.stage
    for handle in list(stage.handles):
        assert not (handle.edit or handle.drag or handle.menu or handle.zoom or handle.find or handle.name)
        at = (handle.rect.center() * stage.scale + QPointF()).toPoint()
        attempt(QTest.mouseClick, stage, Qt.MouseButton.LeftButton, Modifier.NoModifier, at)
        assert stage.painting.attention.selected is None
    shown = {one.accessibleName() for one in student.findChildren(QAbstractButton) if one.isVisible()}
    assert shown - {"Close the message"} == {"Menu", "My answers", "Save", "Check", "‹ Back", "Next"}
    host = student.page.view.host
    for act in (
        lambda: host.edit(bias=1.5),
        lambda: host.send("network", {}),
        lambda: student.workspace.switch("neuron"),
        lambda: student.workspace.study(False),
        student.presenter.start,
        student.clicker.reveal,
        store.undo,
    ):
        attempt(act)
        attempt(check_screen)


def test_a_question_never_plays_and_a_challenge_takes_only_its_own_changes(student):
    store = student.store
    student.workspace.open_slide(2)
    press("1", "2", Key.Key_Space, Key.Key_End)
    assert answer_to(store, "question").typed == "1" and store.scene.position == 1 and not student.player.busy
    assert not student.page.playbar.isVisible() and student.clicker.prediction.right is None
    student.workspace.open_slide(4)
    weights = store.scene.settings.weights
    student.page.view.host.edit(weights=[9.0] * len(weights))
    student.page.view.host.edit(bias=3.0)
    assert store.scene.settings.weights == weights
    student.clicker.forward()
    assert [answer.kind for answer in store.answers] == ["question", "challenge"]


@pytest.mark.parametrize(("student", "hints"), [(False, False), (True, True)], indirect=["student"])
def test_hints_show_only_if_allowed_and_none_quotes_a_skipped_result(student, hints):
    first, bar = result(student), student.page.questions
    press(f"{-first:.4f}", Key.Key_Return)
    assert ("That is not right." not in bar.verdict.text()) == hints
    press(Key.Key_PageDown, Key.Key_PageDown, "77", Key.Key_Return)
    assert "That is not right." in bar.verdict.text()
