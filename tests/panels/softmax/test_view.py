import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from nnviz.core.formula import Id
from tests.support import click, drag, laid_out, scene_of, type_over, written

pytestmark = pytest.mark.usefixtures("qapp")


def test_dragging_a_score_takes_probability_from_the_others(open_window):
    window = open_window("softmax")
    before = window.store.scene.frame().probabilities.values
    drag(window, "Score z₃", 100, 0)
    after = window.store.scene.frame().probabilities.values
    assert list(after > before) == [False, False, True]
    assert f"{after[2]:.3f}" in written(window)


def test_a_click_picks_the_right_class(open_window):
    window = open_window("softmax/cross-entropy-confident")
    click(window, "Make class 1 the true class")
    assert {"4.605", "−0.990"} <= set(written(window))


@pytest.mark.parametrize("source", ["softmax", "softmax/cross-entropy"])
def test_the_point_slides_along_the_loss_curve(open_window, source):
    window = open_window(source)
    before = window.store.scene.frame().loss.value
    drag(window, "The probability of the true class", -200, 0)
    assert window.store.scene.frame().loss.value > before + 0.3


def test_the_notice_cures_the_overflow(open_window):
    window = open_window("softmax/large-scores")
    assert "∞" in written(window)
    click(window, "Subtract the maximum")
    assert {"Shifted", "0.659"} <= set(written(window))


def test_a_probability_typed_among_the_controls_makes_the_later_ones_give_way(open_window):
    window = open_window("softmax/cross-entropy")
    (field,) = [
        f for f in window.page.controls.findChildren(QLineEdit) if f.accessibleName() == "Probability ŷ₂"
    ]
    field.selectAll()
    QTest.keyClicks(field, "0.4")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert window.store.scene.settings.probabilities == (0.1, 0.4, 0.5)


def test_the_binary_chain_is_edited_on_the_picture(open_window):
    window = open_window("softmax/binary")
    type_over(window, Id("z"), "0")
    click(window, "Switch the target")
    assert {"0.693", "2.000", "0.250", "0.500"} <= set(written(window))


def test_the_binary_steps_reveal_one_factor_at_a_time():
    shown = [{n.id for n in laid_out(scene_of("softmax/binary", step).frame()).numbers} for step in (2, 3, 4)]
    assert [shown[1] - shown[0], shown[2] - shown[1]] == [{Id("outer")}, {Id("inner")}]


def test_no_class_is_marked_as_true_until_there_is_a_loss():
    def marked(**changes):
        handles = laid_out(scene_of("softmax", **changes).frame()).handles
        return Id("class", (0,)) in {handle.id for handle in handles}

    assert marked() and not marked(show_loss=False)
