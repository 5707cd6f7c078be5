"""Teaching from a projector with a clicker, and asking the class."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.app.document.lesson import Lesson, Slide
from nnviz.controls.fields import NumberField
from tests.course.slides import COURSE
from tests.support import drag, pixels, scene_of, written

Key = Qt.Key
SCREENS = ((1024, 768), (1280, 720), (1920, 1080), (3840, 2160))


def press(window, *keys):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget() or window, key)
        QApplication.processEvents()


@pytest.fixture
def window(open_window):
    window = open_window("neuron", (1280, 720))
    slides = (
        Slide(
            scene_of("network", 1).state(),
            "Forward",
            "One caption.",
            "Private note",
            until=2,
            controls=("input",),
        ),
        Slide(scene_of("boundary", epochs=3).state(), "Training"),
        Slide(scene_of("network", 4).state(), "Question", ask=True),
    )
    window.store.load(Lesson(slides), None)
    window.presenter.start(full_screen=False)
    QApplication.processEvents()
    return window


def where(window):
    return window.store.index, window.store.scene.position


def test_the_clicker_goes_through_steps_and_then_slides(window, qtbot):
    assert where(window) == (0, 1) and not (window.side_bar.isVisible() or window.menus.isVisible())
    assert {"Forward", "One caption."} <= set(written(window)) and "Private note" not in written(window)
    press(window, Key.Key_PageDown)
    assert where(window) == (0, 2)
    press(window, Key.Key_PageDown, Key.Key_PageDown)
    qtbot.waitUntil(lambda: where(window) == (1, 3))
    press(window, Key.Key_PageUp)
    assert where(window) == (1, 0)
    press(window, Key.Key_PageUp)
    assert where(window) == (0, 2)


def test_a_question_is_revealed_before_the_next_step(window):
    window.store.open_slide(2)
    assert "?" in written(window) and "0.5405" not in "".join(written(window))
    press(window, Key.Key_PageDown)
    assert where(window) == (2, 4) and "0.5405" in written(window)
    press(window, Key.Key_PageDown)
    assert where(window) == (2, 5) and "δ = ?" in written(window)


def test_blank_pen_enlarge_and_escape(window):
    press(window, Key.Key_B)
    assert pixels(window.grab().toImage()).max() == 0
    press(window, Key.Key_B, Key.Key_P)
    before = window.store.scene.settings
    drag(window, QPointF(100, 200), 200, 0)
    stage = window.page.stage
    assert pixels(stage.grab().toImage())[round(200 * stage.scale), round(200 * stage.scale)].tolist() == [
        224,
        17,
        95,
    ]
    assert window.store.scene.settings == before
    window.store.open_slide(1)
    QApplication.processEvents()
    press(window, Key.Key_Z, Key.Key_Z)
    assert "Loss" in written(window) and "Output" not in written(window)
    press(window, Key.Key_Escape, Key.Key_Escape)
    assert not window.presenter.active and window.menus.isVisible()


@pytest.mark.parametrize(
    "size",
    sorted({(round(w / factor), round(h / factor)) for w, h in SCREENS for factor in (1, 1.5, 2)}),
)
def test_no_text_is_under_a_fortieth_of_the_screen(window, size):
    window.resize(*size)
    for index in range(3):
        window.store.open_slide(index)
        written(window)
        stage = window.page.stage
        assert min(label.size for label in stage.labels) * stage.scale >= size[1] / 40 - 0.01
        assert window.page.controls.isVisible() == (index == 0)
    assert window.page.playbar.play.font().pixelSize() >= size[1] / 40


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_a_challenge_takes_the_captions_place_at_a_press_and_shrinks_no_text(window, size):
    slide = COURSE["en"][2][15]
    window.store.load(Lesson((slide,), slide=0), None)
    window.resize(*size)
    for key, posed in ((Key.Key_PageDown, True), (Key.Key_PageUp, False)):
        press(window, key)
        words, page = " ".join(written(window)), window.page
        assert (slide.challenge.text in words, slide.caption in words) == (posed, not posed)
        assert min(label.size for label in page.stage.labels) * page.stage.scale >= size[1] / 40 - 0.01
        assert page.controls.isVisible() and page.controls.width() == size[0]


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_a_slides_few_controls_are_a_slim_strip_and_all_of_them_a_column(window, size):
    few = Slide(scene_of("attention").state(), controls=("tokens", "positions"))
    window.store.load(Lesson((few, replace(few.copy(), controls=None)), slide=0), None)
    window.resize(*size)
    written(window)
    stage, controls = window.page.stage, window.page.controls
    assert stage.width() == controls.width() == size[0] and controls.y() == stage.height() > 0.92 * size[1]
    assert all(editor.visibleRegion().boundingRect() == editor.rect() for editor in controls.editors())
    assert controls.font().pixelSize() >= size[1] / 40 and len(controls.editors()) > 1
    window.store.open_slide(1)
    press(window, Key.Key_C)
    assert controls.isVisible() and controls.height() == size[1] and controls.x() == stage.width()
    assert controls.widget().minimumSizeHint().width() <= controls.width()


def test_a_slides_controls_that_fit_no_strip_show_on_a_narrow_screen_too(window):
    slide = next(slide for slide in COURSE["en"][4] if slide.controls == ("text",))
    window.store.load(Lesson((slide,), slide=0), None)
    window.resize(1024, 768)
    written(window)
    (editor,) = set(window.page.controls.editors())
    assert editor.visibleRegion().boundingRect() == editor.rect()
    press(window, Key.Key_C)
    assert window.page.stage.width() == 1024


def test_the_laptop_shows_the_notes_and_the_next_slide(window, qtbot):
    window.presenter.notes = notes = window.presenter.new_notes()
    notes.resize(1000, 600)
    notes.show()
    qtbot.waitUntil(lambda: not notes.preview.pixmap().isNull())
    assert notes.text.toPlainText() == "Private note" and "Training" in notes.coming.text()


def test_unplugging_a_display_loses_nothing(window, qtbot):
    window.presenter.notes = window.presenter.new_notes()
    window.store.edit({"input": [2, 2]})
    QGuiApplication.instance().screenRemoved.emit(window.screen())
    qtbot.waitUntil(window.isFullScreen)
    assert window.presenter.notes is None and window.store.scene.settings.input == (2, 2)


def test_unplugging_a_display_keeps_the_notes_being_typed(window, qtbot):
    def type_and_unplug():
        QApplication.activeModalWidget().notes.insertPlainText(", and more")
        QGuiApplication.instance().screenRemoved.emit(window.screen())

    window.presenter.notes = window.presenter.new_notes()
    QTimer.singleShot(0, type_and_unplug)
    window.slides.edit(0)
    assert window.presenter.notes is None and window.store.slides[0].notes == "Private note, and more"


def test_a_student_answers_and_the_lesson_keeps_it(window):
    window.presenter.stop()
    window.store.open_slide(2)
    bar = window.page.questions
    for typed, mark in (("0.55", "✗"), ("0,541", "✓")):
        bar.answer.setText(typed)
        QTest.keyClick(bar.answer, Key.Key_Return)
        assert mark in bar.verdict.text()
    [answer] = window.store.lesson().answers
    assert (answer.typed, answer.tries) == ("0,541", 2) and "0.5405" in written(window)
    bar.fresh.click()
    assert window.store.heading.exercise == 1 and "?" in written(window)
    assert window.store.scene.settings == scene_of("network", **window.store.scene.exercise(1)).settings


def test_with_motion_off_a_step_is_not_animated(open_window):
    window = open_window("huffman")
    window.player.go(0)
    window.player.step(1)
    assert 0 < window.store.scene.position < 1
    window.player.go(0)
    window.workspace.set_motion(False)
    window.player.step(1)
    assert window.store.scene.position == 1


@pytest.mark.parametrize(("modifier", "index"), [("NoModifier", 0), ("ShiftModifier", 2)])
def test_f5_starts_at_the_first_slide_and_with_shift_here(window, modifier, index):
    window.store.open_slide(2)
    window.presenter.stop()
    QApplication.processEvents()
    QTest.keyClick(window, Key.Key_F5, Qt.KeyboardModifier[modifier])
    assert window.presenter.active and window.store.index == index


@pytest.mark.parametrize("size", SCREENS[:3])
def test_the_tools_fit_and_cover_only_the_title(window, size):
    window.workspace.set_language("pt_BR")
    window.resize(*size)
    window.store.open_slide(1)
    written(window)
    stage, tools = window.page.stage, window.page.tools
    QTest.mouseMove(stage, QPoint(size[0] // 3, 5))
    assert tools.isVisible() and tools.minimumSizeHint().width() <= size[0]
    assert tools.height() <= min(picture.rect.top() for picture in stage.painting.pictures) * stage.scale


def test_the_previous_slide_opens_as_it_was_saved(window):
    window.store.open_slide(1)
    QTest.keyClick(window, Key.Key_PageUp, Qt.KeyboardModifier.ControlModifier)
    assert where(window) == (0, 1)


def test_from_a_panel_the_clicker_returns_to_the_slide_that_was_left(window):
    window.store.open_slide(1)
    window.workspace.switch("neuron")
    window.clicker.turn(1)
    assert window.store.index == 1


def test_from_a_panel_the_laptop_previews_the_slide_that_the_clicker_returns_to(window, qtbot):
    window.store.open_slide(1)
    window.workspace.switch("neuron")
    window.presenter.notes = notes = window.presenter.new_notes()
    qtbot.waitUntil(lambda: bool(notes.coming.text()))
    assert "Training" in notes.coming.text()


@pytest.mark.parametrize("key", [Key.Key_Down, Key.Key_Return, Key.Key_Enter])
@pytest.mark.parametrize("focus", ["projector", "laptop"])
def test_a_clicker_may_send_down_or_enter_and_up(window, key, focus):
    if focus == "laptop":
        window.presenter.notes = notes = window.presenter.new_notes()
        notes.show()
        notes.activateWindow()
        assert QTest.qWaitForWindowActive(notes)
    press(window, key)
    assert where(window) == (0, 2)
    press(window, key)
    assert where(window) == (1, 0)
    press(window, Key.Key_Up, Key.Key_Up)
    assert where(window) == (0, 1)


def test_a_focused_control_and_the_cursor_keep_those_keys(window):
    before = window.store.scene.settings.input
    next(field for field in window.page.controls.findChildren(NumberField) if field.isVisible()).setFocus()
    press(window, Key.Key_Up, Key.Key_Return)
    assert window.store.scene.settings.input[0] == pytest.approx(before[0] + 0.1)
    press(window, Key.Key_Escape, Key.Key_G)
    attention = window.page.stage.painting.attention
    start = attention.pointer
    press(window, Key.Key_Down)
    assert attention.pointer != start
    press(window, Key.Key_Escape, Key.Key_G, Key.Key_Return, Key.Key_3, Key.Key_Return)
    assert where(window) == (0, 1)


def test_the_enter_that_ends_a_number_typed_on_the_picture_is_no_click(window):
    stage, before = window.page.stage, window.store.scene.settings
    written(window)
    at = next(handle for handle in stage.handles if handle.edit).rect.center() * stage.scale
    QTest.mouseClick(stage, Qt.MouseButton.LeftButton, pos=at.toPoint())
    press(window, Key.Key_3, Key.Key_Return)
    assert window.store.scene.settings != before and where(window) == (0, 1)


def test_outside_presenting_down_goes_into_the_picture(window):
    window.presenter.stop()
    QApplication.processEvents()
    press(window, Key.Key_Return, Key.Key_Down)
    assert where(window) == (0, 1) and window.page.stage.painting.attention.pointer is not None


@pytest.mark.parametrize(("platform", "full_screen"), [("wayland", True), ("xcb", False)])
def test_on_wayland_the_notes_fill_their_display(window, platform, full_screen, monkeypatch):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: platform)
    window.presenter.notes = window.presenter.new_notes()
    window.presenter.renew_notes()
    assert window.presenter.notes.isFullScreen() == full_screen


def test_on_wayland_the_window_is_shown_anew_to_change_its_display(window, monkeypatch):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: "wayland")
    window.windowHandle().visibleChanged.connect((changes := []).append)
    window.presenter.choose(window.screen().name())
    assert changes == [False, True] and window.isFullScreen()
