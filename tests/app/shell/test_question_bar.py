from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.app.document.lesson import Slide
from nnviz.core.study.tasks import Policy
from tests.support import scene_of


@pytest.fixture
def window(open_window):
    """On a slide that asks for z₁ = 0.5 and h₁ = 0.622, and then for z₂ = −0.65 and h₂ = 0.343."""
    window = open_window("network", (1366, 768))
    window.player.animated = False
    window.store.arrange([Slide(scene_of("network", 1).state(), ask=True)])
    window.store.open_slide(0)
    QApplication.processEvents()
    return window


def enter(window, *values):
    bar = window.page.questions
    bar.answer.setFocus()
    for value in values:
        bar.answer.selectAll()
        QTest.keyClicks(bar.answer, value)
        QTest.keyClick(bar.answer, Qt.Key.Key_Return)
    return bar.verdict.text()


def record(window):
    return [(answer.typed, answer.tries, answer.shown) for answer in window.store.answers]


def test_each_value_has_its_field_and_its_diagnosis_while_the_picture_holds_still(window):
    bar, stage = window.page.questions, window.page.stage.geometry()
    names = [field.accessibleName() for field in bar.values.fields]
    assert names == ["Your answer for z⁽¹⁾₁", "Your answer for h₁"]
    assert "is not a number" in enter(window, "0.4", "half") and not record(window)
    assert "without the bias" in enter(window, "1/(1 + e^-0.4)")
    assert [field.outcome for field in bar.values.fields] == ["wrong", "follows"]
    assert "To begin with" in enter(window, "0.2 + 0.2 + 0.1", "0.9") and not record(window)[0][2]
    assert "= 0.6225" in enter(window, "0.8") and window.clicker.question
    QApplication.processEvents()
    assert window.page.stage.geometry() == stage
    assert "Right" in enter(window, "0.622") and not window.clicker.question
    assert record(window) == [("0.2 + 0.2 + 0.1; 0.622", 4, True)]


def test_values_in_one_line_are_shared_out_and_a_right_answer_stays_earned(window):
    enter(window, "0,5 0,622", "")
    assert window.store.scene.position == 2
    window.store.open_slide(0)
    assert "sign" in enter(window, "-0.5")
    assert record(window) == [("0,5; 0,622", 1, False)]


def test_a_result_that_was_on_screen_is_never_the_students_own(window):
    clicker, go, store = window.clicker, window.player.go, window.store

    def other_decimals():
        clicker.reveal()
        store.edit({"decimals": 5})

    looks = {
        "revealed": lambda: (clicker.reveal(), store.open_slide(0)),
        "switched off": lambda: (clicker.toggle_asking(), clicker.toggle_asking()),
        "passed": lambda: (go(3), go(1)),
        "overview": lambda: (go(0), go(1)),
        "other decimals": other_decimals,
        "unseen": lambda: None,
    }
    shown = {}
    for name, look in looks.items():
        store.hand_in("", [])
        store.arrange([replace(store.slides[0], key=object())])
        store.open_slide(0)
        look()
        enter(window, "0.5", "0.622")
        [(_typed, _tries, shown[name])] = record(window)
    assert shown == {name: name != "unseen" for name in looks}


def test_new_numbers_begin_unseen(window):
    window.store.switch("network")
    window.clicker.toggle_asking()
    window.player.go(4)
    window.page.questions.fresh.click()
    enter(window, "98", "99")
    assert window.store.scene.position == 1 and record(window) == [("98; 99", 1, False)]


def test_a_policy_limits_the_tries_and_the_help(window):
    bar = window.page.questions
    bar.policy = Policy(tries=2, hints=False, keys=False)
    window.refresh()
    assert not bar.buttons[1].isVisible() and not bar.fresh.isVisible()
    assert enter(window, "0.4", "0.599").endswith("That is not right. 1 try is left.")
    assert enter(window, "0.41", "0.7").endswith("No tries are left.") and not bar.open
    assert record(window) == [("0.41; 0.7", 2, False)]
