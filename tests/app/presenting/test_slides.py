"""A teacher prepares a lesson, saves it, and opens it elsewhere."""

from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPlainTextEdit

from nnviz import RESOURCES, i18n
from nnviz.app.document import lesson_file
from nnviz.app.presenting.slide_dialog import SlideDialog
from nnviz.controls.table_chooser import TableChooser
from tests.support import LEFT, pixels, place, written


@pytest.fixture
def saving_to(monkeypatch, tmp_path):
    path = tmp_path / "aula de revisão.nnviz"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args: (str(path), ""))
    return path


def answer_with(monkeypatch, button):
    asked = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or button)
    return asked


def titles(window):
    return [slide.words()[0] for slide in window.store.slides]


@pytest.fixture
def lesson(open_window):
    """Three slides, and the first on show."""
    window = open_window("network")
    for panel in ("network", "softmax", "neuron"):
        window.workspace.switch(panel)
        window.store.edit({"decimals": 2})
        QTest.mouseClick(window.page.header.add, LEFT)
    window.store.open_slide(0)
    return window


def test_a_slide_keeps_trained_weights_and_the_table_on_another_computer(
    open_window, saving_to, monkeypatch, tmp_path
):
    monkeypatch.setattr(TableChooser, "exec", lambda dialog: 1)
    (table := tmp_path / "flowers.csv").write_bytes((RESOURCES / "data" / "iris.csv").read_bytes())
    window = open_window("network")
    window.files.open([table])
    window.player.go(12)
    window.player.finish()
    window.slides.add()
    numbers = repr(window.store.scene.frame().numbers())
    window.player.go(20)
    assert window.files.save() and not window.store.unsaved
    table.unlink()
    assert str(tmp_path).encode() not in saving_to.read_bytes()
    other = open_window(str(saving_to))
    other.store.open_slide(0)
    assert not other.player.working and repr(other.store.scene.frame().numbers()) == numbers


def test_experimenting_changes_a_slide_only_on_update(lesson):
    store = lesson.store
    store.edit({"input": [0, 0]})
    assert lesson.page.header.update_slide.isVisible()
    store.open_slide(1)
    store.open_slide(0)
    assert store.scene.settings.input == (1, 0.5)
    store.undo()  # the experiment comes back
    assert store.scene.settings.input == (0, 0)
    lesson.slides.update()
    assert store.slides[0].state.settings.input == (0, 0) and not store.experimented
    store.undo()
    assert store.slides[0].state.settings.input == (1, 0.5)


def test_looking_at_slides_leaves_a_panels_own_work_alone(lesson):
    lesson.workspace.switch("network")
    lesson.store.edit({"input": [2, 2]})
    lesson.store.open_slide(0)
    lesson.store.edit({"input": [3, 3]})
    saved = lesson_file.decode(lesson_file.encode(lesson.store.lesson()), "saved")
    inputs = [
        slide.state.settings.input[0] for slide in (saved.slides[0], saved.panels["network"], saved.shown)
    ]
    assert inputs == [1, 2, 3]


def test_every_change_to_the_strip_can_be_undone_and_redone(lesson, monkeypatch):
    def rename(dialog):
        dialog.title.setText("<b>First</b>")
        dialog.all_controls.setChecked(False)
        dialog.controls.item(0).setCheckState(Qt.CheckState.Checked)
        return 1

    monkeypatch.setattr(SlideDialog, "exec", rename)
    orders = [titles(lesson)]
    for action in (
        lesson.slides.edit,
        lambda: lesson.slides.move(1),
        lesson.slides.duplicate,
        lesson.slides.delete,
    ):
        action()
        orders.append(titles(lesson))
    assert (
        orders[3] == [orders[0][1], "<b>First</b>", "<b>First</b>", orders[0][2]] and orders[4] == orders[2]
    )
    QApplication.processEvents()
    assert sum(widget.isVisible() for s in lesson.page.controls.sections for widget in s.widgets) == 1
    for order in orders[-2::-1]:
        lesson.store.undo()
        assert titles(lesson) == order
    lesson.store.redo()
    assert titles(lesson) == orders[1]


def test_a_slide_is_dragged_to_another_place(lesson):
    QTest.qWait(10)
    strip, (first, second, third) = lesson.side_bar.strip, titles(lesson)
    start, end = strip.visualItemRect(strip.item(2)).center(), strip.visualItemRect(strip.item(1)).topLeft()
    QTest.mousePress(strip.viewport(), LEFT, pos=start)
    QTest.mouseMove(strip.viewport(), end)
    QTest.mouseRelease(strip.viewport(), LEFT, pos=end)
    assert titles(lesson) == [first, third, second] and lesson.store.index == 0


def test_deleting_every_slide_goes_back_to_a_panel(lesson):
    lesson.side_bar.strip.selectAll()
    QTest.keyClick(lesson.side_bar.strip, Qt.Key.Key_Delete)
    assert (lesson.store.slides, lesson.store.index, lesson.page.panel) == ((), None, "neuron")


def test_thumbnails_show_their_slides(lesson, qtbot):
    qtbot.waitUntil(lambda: all(lesson.side_bar.strip.card(row)[0] for row in range(3)))
    assert all(pixels(lesson.side_bar.strip.card(row)[0]).std() > 5 for row in range(3))


def test_slides_paste_into_another_window(lesson, open_window):
    lesson.side_bar.strip.selectAll()
    lesson.slides.copy()
    other = open_window("boundary")
    other.files.paste()
    assert titles(other) == titles(lesson)
    QApplication.clipboard().clear()


def test_a_slide_of_words_keeps_its_text_formula_and_picture(open_window, tmp_path):
    Image.new("RGB", (300, 200), (200, 0, 0)).save(picture := tmp_path / "photo.jpg", comment=b"at home")
    window = open_window("neuron")
    window.slides.add_text()
    window.store.edit({"title": "<img src=x>", "text": "- one\n- two", "formula": r"\frac{a}{b}"})
    window.files.open([picture])
    assert {"<img src=x>", "one", "two"} <= set(written(window))
    content = lesson_file.encode(window.store.lesson())
    state = lesson_file.decode(content, "saved").slides[0].state
    assert state.settings.formula == r"\frac{a}{b}" and b"at home" not in state.data.file.tobytes()
    stage = pixels(window.page.stage.grab().toImage())
    assert stage[len(stage) * 3 // 5, stage.shape[1] * 3 // 4].tolist() == pytest.approx([200, 0, 0], abs=6)


def test_unsaved_work_is_asked_about(lesson, monkeypatch, saving_to):
    asked = answer_with(monkeypatch, QMessageBox.StandardButton.Cancel)
    assert not lesson.close() and len(asked) == 1
    answer_with(monkeypatch, QMessageBox.StandardButton.Save)
    lesson.files.new()
    assert not lesson.store.slides and len(lesson_file.read_lesson(saving_to).slides) == 3
    assert lesson.workspace.preferences.recent == [saving_to]


def test_two_windows_do_not_overwrite_each_others_file(lesson, open_window, monkeypatch, saving_to):
    lesson.files.save()
    other = open_window("neuron")
    other.files.open([saving_to])
    other.slides.duplicate()
    other.files.save()
    asked = answer_with(monkeypatch, QMessageBox.StandardButton.No)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args: ("", ""))
    assert not lesson.files.save() and "another window" in asked[0]
    assert len(lesson_file.read_lesson(saving_to).slides) == 4


def test_a_damaged_lesson_leaves_the_open_one_alone(lesson, monkeypatch, tmp_path):
    answer_with(monkeypatch, QMessageBox.StandardButton.Discard)
    (path := tmp_path / "cut.nnviz").write_bytes(lesson_file.encode(lesson.store.lesson())[:300])
    lesson.files.open([path])
    assert (
        "cut.nnviz" in lesson.message.label.text() and len(lesson.store.slides) == 3 and lesson.store.unsaved
    )


def test_language_and_theme_change_without_a_restart(lesson):
    lesson.workspace.set_language("pt_BR")
    lesson.look.set_theme("dark")
    assert "0,58" in written(lesson) and lesson.page.header.edit_slide.text() == "Editar…"
    assert pixels(lesson.grab().toImage()).mean() < 70
    assert (lesson.workspace.preferences.language, i18n.language()) == ("pt_BR", "pt_BR")


def test_clicking_away_from_a_changed_slide_offers_to_keep_the_changes(lesson):
    lesson.store.edit({"input": [0, 0]})
    strip = lesson.side_bar.strip
    QTest.mouseClick(strip.viewport(), LEFT, pos=strip.visualItemRect(strip.item(1)).center())
    assert lesson.store.slides[0].state.settings.input == (1, 0.5) and lesson.message.offer.isVisible()
    lesson.message.offer.click()
    assert lesson.store.slides[0].state.settings.input == (0, 0) and lesson.store.index == 1


def test_the_offer_to_keep_changes_never_outlives_the_order_of_the_slides(lesson):
    lesson.store.edit({"input": [0, 0]})
    lesson.workspace.switch("huffman")
    assert lesson.message.offer.isVisible()
    lesson.slides.move(1)
    assert not lesson.message.offer.isVisible()


@pytest.mark.parametrize("earlier", ["an edit in a panel", "adding the slide", "updating it"])
def test_training_on_a_slide_survives_an_undo_of_something_earlier(earlier, open_window):
    window = open_window("boundary")
    store = window.store
    window.slides.add()
    if earlier == "an edit in a panel":
        store.edit({"noise": 0.2})
    store.open_slide(0)
    window.player.go(7)
    window.player.finish()
    if earlier == "updating it":
        window.slides.update()
        store.undo()
        store.switch("neuron")
        store.undo()
    else:
        store.undo()
        while store.history.future:
            store.redo()
    assert (store.index, window.store.destination) == (0, 7)


def test_asking_on_a_slide_can_be_kept(lesson):
    lesson.clicker.toggle_asking()
    assert lesson.page.header.update_slide.isVisible() and lesson.store.lesson().shown.ask


def test_escape_asks_before_it_drops_typed_notes(lesson, monkeypatch):
    asked = answer_with(monkeypatch, QMessageBox.StandardButton.No)
    dialog = SlideDialog(lesson, lesson.store.slides[0])
    for typed in ("", "Remember"):
        dialog.open()
        QTest.keyClicks(dialog.notes, typed)
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
        assert dialog.isVisible() == bool(asked) == bool(typed)


def test_a_file_is_named_after_the_first_slide(lesson, monkeypatch):
    proposed = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args: proposed.append(args[2]) or ("", ""))
    lesson.store.arrange([replace(lesson.store.slides[0], title="../Why: 1/2?")])
    lesson.files.save()
    assert proposed == [str(Path.home() / "Why 1 2.nnviz")]


@pytest.mark.parametrize("way", ["Page Down", "the button", "sending it to a panel"])
def test_every_way_off_a_changed_slide_offers_to_keep_the_changes(way, lesson):
    lesson.store.edit({"input": [0, 0]})
    if way == "Page Down":
        lesson.player.go(lesson.store.scene.end)
        QTest.keyClick(lesson.page.stage, Qt.Key.Key_PageDown)
    elif way == "the button":
        lesson.page.header.next.click()
    else:
        lesson.page.view.host.send("neuron", {})
    assert lesson.store.index != 0 and lesson.message.offer.isVisible()
    lesson.message.offer.click()
    assert lesson.store.slides[0].state.settings.input == (0, 0)


def test_the_class_sees_no_offer_to_keep_changes(lesson):
    lesson.presenter.start(full_screen=False)
    lesson.store.edit({"input": [0, 0]})
    lesson.clicker.turn(1)
    assert lesson.store.index == 1 and lesson.message.isHidden()


@pytest.mark.parametrize("by_clicker", [True, False])
def test_training_that_page_down_started_is_no_change_to_keep(by_clicker, open_window, qtbot):
    window = open_window("boundary")
    window.store.edit({"epochs": 2})
    window.slides.add()
    window.slides.add()
    window.store.open_slide(0)
    (window.clicker.forward if by_clicker else window.player.play)()
    qtbot.waitUntil(lambda: not window.player.busy)
    window.clicker.forward()
    assert window.store.index == 1 and window.message.isHidden() == by_clicker


def test_a_refused_text_does_not_follow_to_the_next_slide(open_window):
    window = open_window("neuron")
    window.slides.add_text()
    window.slides.add_text()
    formula = window.page.controls.findChildren(QPlainTextEdit)[-1]
    formula.setFocus()
    QTest.keyClicks(formula, r"\frac{1")
    window.commit_typing()
    assert window.message.isVisible() and formula.toPlainText() == r"\frac{1"
    window.page.header.previous.click()
    assert window.store.index == 0 and formula.toPlainText() == ""


def test_a_drag_ends_with_its_slide(open_window):
    window = open_window("neuron")
    window.slides.add()
    window.store.edit({"bias": 2})
    window.slides.add()
    window.store.open_slide(0)
    QApplication.processEvents()
    stage = window.page.stage
    at = place(window, next(h for h in reversed(stage.handles) if h.edit).rect.center())
    QTest.mousePress(stage, LEFT, pos=at)
    window.clicker.turn(1)
    QTest.mouseMove(stage, at + QPoint(40, 0))
    QTest.mouseRelease(stage, LEFT, pos=at)
    assert window.store.index == 1 and not window.store.experimented
