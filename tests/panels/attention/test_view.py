import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPushButton

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from tests.support import (
    click,
    drag,
    hover,
    laid_out,
    layout_faults,
    paint,
    pixels,
    scene_of,
    seek,
    type_over,
    written,
)


@pytest.fixture
def window(open_window):
    return open_window("attention/bank-pt", (1366, 768))


def numbers(window):
    return window.store.scene.frame().numbers()


def control(window, kind, name):
    return next(w for w in window.page.controls.findChildren(kind) if w.accessibleName() == name)


def test_dragging_a_word_pulls_banco_towards_it(window):
    before = numbers(window)
    drag(window, Id("point", (0,)), 80, 0)
    after = numbers(window)
    assert after["x"][0, 0] > 4 and after["weights"][0, 2].argmax() == 0 != before["weights"][0, 2].argmax()
    assert after["output"][2, 0] > before["output"][2, 0] + 1


def test_pointing_at_a_word_shows_its_weights_and_a_click_follows_it(window):
    assert "0.98" not in written(window)
    hover(window, Id("reader", (0,)))
    assert "0.98" in written(window) and window.store.scene.settings.word == 3
    click(window, Id("reader", (0,)))
    assert window.store.scene.settings.word == 1


def test_a_click_on_a_stage_goes_there(window):
    click(window, Id("stage", (window.store.scene.frame().start_of("scores"),)))
    window.player.finish()
    assert window.store.scene.frame().topic == "scores" and "2.83" in written(window)
    assert "0.56" not in written(window)


def test_a_number_or_a_whole_matrix_is_typed_in_place(window):
    type_over(window, Id("key", (0, 1)), "2")
    type_over(window, Id("value", (0, 0)), "[[1, 2], [3, 4]]")
    settings = window.store.scene.settings
    assert settings.key[0] == (0.5, 2) and settings.value == ((1, 2), (3, 4))


def test_words_are_typed_and_shuffled(window):
    line = control(window, QLineEdit, "Words")
    line.selectAll()
    QTest.keyClicks(line, "banco sem dinheiro")
    QTest.keyClick(line, Qt.Key.Key_Return)
    before = numbers(window)
    assert before["tokens"] == ("banco", "sem", "dinheiro")
    control(window, QPushButton, "Shuffle the words").click()
    word = window.store.scene.settings.word - 1
    assert word and numbers(window)["output"][word] == pytest.approx(before["output"][0])


def test_the_lines_are_as_wide_as_the_weights_and_hide_with_them(qapp):
    def blue(position, asking=False, **changes):
        """Pixels of the strongest line, along one row of the picture."""
        image = paint(scene_of("attention/bank-en", position, **changes).frame(), asking=asking)[1]
        return (np.abs(pixels(image)[110, :660] - np.array(channels(LIGHT.positive))).max(axis=1) < 30).sum()

    weights = scene_of("attention/bank-en").frame().start_of("weights")
    assert blue(weights, scaled=True) > 10
    assert blue("end", scaled=False) > blue("end")
    assert blue(weights, asking=True) == blue(weights - 1) == 0


@pytest.mark.parametrize("step_by", ["token", "matrix"])
def test_eight_words_fit_the_smallest_stage(qapp, step_by):
    tokens = ["the", "fisherman", "sat", "by", "the", "bank", "counting", "money"]
    scene = scene_of("attention", 0, tokens=tokens, causal=True, positions=True, step_by=step_by)
    starts = {scene.frame().start_of(step.about.name) for step in scene.frame().steps.order}
    for position in sorted(starts):
        assert not layout_faults(laid_out(seek(scene, position).frame(), (740, 480)), (740, 480)), position


def test_the_outputs_label_is_beside_the_output_and_no_word(open_window):
    i18n.set_language("pt_BR")
    window = open_window("attention/bank-pt", (1024, 768))
    window.player.go(21)
    written(window)
    stage, frame = window.page.stage, window.store.scene.frame()
    grips = {handle.id: handle.rect.center() for handle in stage.handles}
    words = np.array([grips[Id("point", (j,))].toTuple() for j in range(5)])
    to_stage = np.linalg.lstsq(np.c_[frame.whole.vectors.values, np.ones(5)], words, rcond=None)[0]
    points = np.vstack((np.append(frame.whole.output.values[2], 1) @ to_stage, words))
    box = next(label.rect for label in stage.labels if label.text.endswith("contexto"))
    nearest = points.clip(box.topLeft().toTuple(), box.bottomRight().toTuple())
    assert np.linalg.norm(points - nearest, axis=1).argmin() == 0
