"""The course with the keyboard alone."""

from dataclasses import replace

import pypdfium2
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.presets import course_lesson, preset
from nnviz.app.shell.work_dialog import WorkDialog
from nnviz.controls.fields import Stepper
from nnviz.core.scene import State, open_scene
from nnviz.drawing.diagrams.drawings import DRAWINGS
from nnviz.panels.registry import TEXT
from tests.support import exported, paint, pixels, written

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def press(*keys):
    for key in keys:
        send = QTest.keyClicks if isinstance(key, str) else QTest.keyClick
        send(QApplication.focusWidget(), key)
        QApplication.processEvents()


@pytest.fixture
def at_slide(open_window):
    def opened(lesson, number):
        window = open_window(f"course/{lesson}", (1366, 768))
        window.player.animated = False
        window.store.open_slide(number - 1)
        window.player.finish()
        QApplication.processEvents()
        return window

    return opened


def test_an_answer_may_begin_with_its_mark_and_is_there_on_coming_back(at_slide):
    window = at_slide(1, 4)
    press(".", "4", Key.Key_Return)
    assert not window.presenter.curtain.isVisible() and not window.clicker.question
    window.store.open_slide(0)
    window.store.open_slide(3)
    window.player.finish()
    QApplication.processEvents()
    assert window.page.questions.answer.text() == ".4"
    press(Key.Key_Return)
    assert not window.clicker.question and [answer.tries for answer in window.store.answers] == [1]


def test_an_answer_with_too_few_decimals_is_told_so(at_slide):
    window = at_slide(3, 3)
    press("0", ".36", Key.Key_Return)
    assert "three decimals." in window.page.questions.verdict.text() and window.clicker.question
    press("0.46", Key.Key_Return)
    assert "Not yet" in window.page.questions.verdict.text()


def test_new_numbers_drop_a_caption_that_quotes_the_old_ones(at_slide):
    window = at_slide(3, 6)
    window.page.questions.fresh.click()
    assert window.store.heading.exercise == 1 and not window.store.heading.caption
    assert "0.8" in window.store.slides[5].caption


def test_f6_reaches_a_control_and_the_next_slide_takes_the_keyboard_back(at_slide):
    window = at_slide(1, 11)
    press(Key.Key_F6, "0.02", Key.Key_Return, "0.03", Key.Key_Return)
    assert window.store.scene.settings.learning_rate == 0.03
    press(Key.Key_Escape)
    assert window.page.stage.hasFocus()
    window.player.go(window.clicker.span()[1])
    press(Key.Key_F6, Key.Key_PageDown)
    assert window.store.index == 11 and window.page.stage.hasFocus()


def test_a_drag_with_the_keys_is_one_undo_entry(at_slide):
    window = at_slide(1, 11)
    before = window.store.scene.settings
    press(Key.Key_Tab)
    for _ in range(3):
        QTest.keyPress(window.page.stage, Key.Key_Right, SHIFT)
    QTest.keyRelease(window.page.stage, Key.Key_Shift)
    assert window.store.scene.settings.z[0] > before.z[0]
    window.store.undo()
    assert window.store.scene.settings == before


def test_the_arrows_go_from_point_to_point(open_window):
    window = open_window("boundary")
    press(Key.Key_G)
    seen = set()
    for key in (Key.Key_Right, Key.Key_Up, Key.Key_Right, Key.Key_Down, Key.Key_Down):
        press(key)
        seen.add(window.page.stage.painting.attention.hovered)
    assert len({id for id in seen if id and id[0] == "point"}) >= 3


def test_a_stepper_at_its_limit_keeps_the_keyboard(open_window):
    window = open_window("boundary")
    stepper = next(one for one in window.page.controls.findChildren(Stepper) if one.isVisible())
    stepper.more.setFocus()
    press(*[Key.Key_Space] * 14)
    assert stepper.more.hasFocus() and not window.message.isVisible()


def test_the_welcome_offers_the_next_lesson_and_tab_reaches_all_of_it(at_slide):
    window = at_slide(1, len(course_lesson("1").slides))
    window.workspace.welcome()
    QApplication.processEvents()
    welcome = window.welcome_page
    assert welcome.lessons[1].hasFocus()
    visited = set()
    for _ in range(12):
        press(Key.Key_Tab)
        visited.add(QApplication.focusWidget())
    assert visited >= {*welcome.lessons, welcome.explore}
    welcome.lessons[1].setFocus()
    press(Key.Key_PageUp, Key.Key_Down, Key.Key_Return)
    assert window.store.slides[0].words()[0] == "Making the softmax cheap"
    assert not window.workspace.preferences.get("welcomed", True)


def test_escape_keeps_a_comment(at_slide):
    window = at_slide(1, 1)
    dialog = WorkDialog(window, "", (), window.store.capture())
    dialog.comment.setPlainText("Why?")
    QTimer.singleShot(0, lambda: QTest.keyClick(dialog, Key.Key_Escape))
    assert dialog.run() and [answer.comment for answer in dialog.answers()] == ["Why?"]


@pytest.mark.usefixtures("qapp")
def test_each_drawing_is_drawn():
    images = [
        pixels(paint(open_scene(State(TEXT.scene.settings_type(title="A", drawing=name))).frame())[1])
        for name in DRAWINGS
    ]
    assert all(image[:, 750:].std() > 10 for image in images)
    assert len({image.tobytes() for image in images}) == len(DRAWINGS)


@pytest.mark.usefixtures("qapp")
def test_a_formula_has_the_same_weight_in_a_pdf():
    scene = open_scene(State(TEXT.scene.settings_type(formula=r"\delta_j = f(z_j) w_{kj}")))
    page = pypdfium2.PdfDocument(exported(scene, Lesson(), ".pdf", "light", (960, 540)))[0]
    printed = page.render(scale=1920 / page.get_width()).to_numpy()[..., :3]
    shown = pixels(paint(scene.frame(), (1173, 660))[1])
    assert (printed < 128).mean() == pytest.approx((shown < 128).mean(), rel=0.25)


def test_tab_takes_a_typed_weight_and_opens_the_next(open_window):
    window = open_window("network")
    press(
        Key.Key_G, Key.Key_Return, "7", Key.Key_Tab, "x", Key.Key_Tab, "8", Key.Key_Tab, "9", Key.Key_Return
    )
    stage = window.page.stage
    values = list({handle.id: handle.edit.value for handle in stage.handles if handle.edit}.values())
    assert values[:3] == [7, 8, 9] and stage.hasFocus()


def test_undo_leaves_the_cursor_and_the_enlarged_picture(open_window):
    window = open_window("neuron")
    stage, before = window.page.stage, window.store.scene.settings
    stage.enlarge(name := stage.painting.pictures[-1].name)
    stage.next_grip()
    QTest.keyClick(stage, Key.Key_Right, SHIFT)
    assert window.store.scene.settings != before
    window.store.undo()
    assert window.store.scene.settings == before and stage.painting.enlarged == name
    QTest.keyClick(stage, Key.Key_Right, SHIFT)
    assert window.store.scene.settings != before
    window.store.show(preset("neuron", "six-inputs"))
    assert not stage.painting.enlarged


def test_the_course_follows_the_language_and_keeps_the_students_work(at_slide):
    window = at_slide(1, 2)
    store = window.store
    window.workspace.set_language("pt_BR")
    assert "Uma ideia emprestada do cérebro" in written(window) and store.index == 1 and not store.unsaved
    store.open_slide(3)
    window.player.finish()
    QApplication.processEvents()
    press(".", "4", Key.Key_Return)
    store.edit({"bias": 7})
    window.workspace.set_language("en")
    assert window.page.title.text() == course_lesson("1").slides[3].title
    assert store.scene.settings.bias == 7 and store.experimented and len(store.answers) == 1


def test_a_course_that_the_teacher_has_changed_keeps_its_words(at_slide):
    window = at_slide(1, 1)
    slides = window.store.slides
    window.store.arrange(mine := (*slides[:-1], replace(slides[-1], notes="Mine")))
    window.workspace.set_language("pt_BR")
    assert window.store.slides == mine


def test_the_caption_of_the_old_numbers_stays_away(at_slide):
    window = at_slide(3, 6)
    window.page.questions.fresh.click()
    window.store.hand_in("A student", ())
    assert not window.store.heading.caption
    window.workspace.set_language("pt_BR")
    assert not window.store.heading.caption and window.store.slides[5].caption


def test_following_the_course_brings_no_offer_to_keep_an_experiment(at_slide):
    window = at_slide(1, 4)
    window.store.edit({"bias": 7})
    window.clicker.turn(1)
    assert window.store.index == 4 and window.message.isHidden()


def test_stepping_through_arithmetic_is_not_work_to_save(open_window):
    window = open_window("regularization/l2-penalty")
    window.player.go(3)
    assert not window.store.unsaved
    window.store.edit({"mode": "effect"})
    window.store.mark_saved(window.store.path, window.store.revision)
    window.player.go(3)
    window.player.finish()
    assert window.store.unsaved


def test_in_a_small_window_a_slides_few_controls_lie_under_the_stage(at_slide):
    window = at_slide(1, 11)
    window.workspace.study(False)
    QApplication.processEvents()
    page = window.page
    assert page.controls.x() >= page.stage.geometry().right()
    window.resize(1024, 768)
    QApplication.processEvents()
    assert page.stage.width() == page.width() and page.controls.y() >= page.stage.geometry().bottom()
    assert page.controls.widget().height() <= page.controls.viewport().height() < 80
    strip = page.controls.geometry()
    page.toggle_controls()
    QApplication.processEvents()
    assert page.controls.x() >= page.stage.geometry().right() and page.controls.height() > 500
    page.toggle_controls()
    QApplication.processEvents()
    assert page.controls.geometry() == strip


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_no_strip_of_the_course_cuts_its_controls(open_window, language):
    i18n.set_language(language)
    strips = 0
    for lesson in "123456":
        window = open_window(f"course/{lesson}", (1024, 768))
        window.workspace.study(False)  # the side bar is what leaves no room for a column
        window.store.arrange([replace(one, question=None, challenge=None) for one in window.store.slides])
        for index in (k for k, slide in enumerate(window.store.slides) if slide.controls):
            window.store.open_slide(index)
            window.player.halt()
            QApplication.processEvents()
            controls = window.page.controls
            strips += controls.height() < 100
            assert controls.widget().size() == controls.viewport().size(), (lesson, index)
    assert strips >= 12
