import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.controls import dialogs
from nnviz.core.formula import Id
from nnviz.panels.network.scene.reshaping import Part
from nnviz.panels.network.view.actions import Form
from tests.support import (
    click,
    drag,
    hover,
    laid_out,
    layout_faults,
    pixels,
    place,
    scene_of,
    type_over,
    written,
)


def test_dragging_an_input_moves_every_value_and_is_one_undo(open_window):
    window = open_window("network")
    drag(window, Id("x", (0,)), 0, -50)
    assert window.store.scene.settings.input[0] == pytest.approx(1.5, abs=0.02)
    assert "0.5824" not in written(window) and len(window.store.history.past) == 1
    window.store.undo()
    assert "0.5824" in written(window)


def test_a_weight_is_typed_with_either_decimal_mark(open_window):
    i18n.set_language("pt_BR")
    window = open_window("network")
    type_over(window, Id("w", (0, 1, 0)), "0,03")
    type_over(window, Id("b", (1, 0)), "-1.5")
    settings = window.store.scene.settings
    assert (settings.weights[0][1][0], settings.biases[1][0]) == (0.03, -1.5)
    type_over(window, Id("w", (0, 0, 0)), "abc")
    assert "abc" in window.message.label.text() and window.store.scene.settings == settings


def test_clicking_a_number_explains_it_and_hovering_lights_it(open_window):
    window = open_window("network")
    click(window, Id("z", (0, 1)))
    assert "Forward pass." in written(window)
    click(window, Id("z", (0, 1)))
    at = place(window, Id("w", (1, 0, 0)))
    hover(window, Id("w", (1, 0, 0)))
    assert tuple(pixels(window.page.stage.grab().toImage())[at.y() - 10, at.x()]) == (0xFF, 0xE5, 0x9A)


def test_stepping_to_the_end_and_repeating_lowers_the_loss(open_window):
    window = open_window("network")
    for _ in range(25):
        QTest.mouseClick(window.page.playbar.forward, Qt.MouseButton.LeftButton)
    assert "L′ = 0.5378" in written(window)
    click(window, "Repeat from the new weights")
    assert "0.5378" in written(window)


def test_neurons_are_added_on_the_picture_and_a_matrix_is_pasted(open_window, monkeypatch):
    window = open_window("network")
    click(window, "Hidden 1: more")
    assert window.store.scene.settings.biases == ((0.1, -0.2, 0), (0,))
    monkeypatch.setattr(dialogs.Dialog, "exec", lambda dialog: 1)
    QApplication.clipboard().setText("1\t2\n3\t4\n5\t6\n7\t8")
    window.files.paste()
    assert window.store.scene.settings.weights[0][3] == (7, 8)


def test_a_whole_exercise_is_typed_box_by_box(qtbot):
    qtbot.addWidget(form := Form(scene_of("network").settings, Part("input"), {}))
    form.show()
    assert QTest.qWaitForWindowActive(form)
    for text in ("1 2 3", "1 2 3; 4 5 6", "7 8", "1 2; 3 4; 5 6", "0,1 0,2 0,3", "0 1 0"):
        QTest.keyClicks(form.focusWidget(), text)
        QTest.keyClick(form.focusWidget(), Qt.Key.Key_Tab)
    form.accept()
    typed = form.settings
    assert typed.weights == (((1, 2, 3), (4, 5, 6)), ((1, 2), (3, 4), (5, 6)))
    assert (typed.input, typed.biases, typed.target) == ((1, 2, 3), ((7, 8), (0.1, 0.2, 0.3)), (0, 1, 0))
    assert "3-2-3" in form.verdict.text()


def test_editable_numbers_come_in_a_textbooks_order(qapp):
    handles = laid_out(scene_of("network").frame()).handles
    first = [*(Id("w", (0, j, i)) for j, i in np.ndindex(2, 2)), Id("b", (0, 0)), Id("b", (0, 1))]
    last = [Id("w", (1, 0, 0)), Id("w", (1, 0, 1)), Id("b", (1, 0))]
    assert [h.id for h in handles if h.edit] == [Id("x", (0,)), Id("x", (1,)), *first, *last, Id("y", (0,))]


def test_a_pinned_result_stays_beside_the_next(qapp):
    pinned = scene_of("network/network-2-3-2-relu").frame().pinned()
    canvas = laid_out(
        scene_of("network/network-2-3-2-relu", activations=["sigmoid", "softmax"], **pinned).frame()
    )
    assert {"0.5568", "0.6129"} <= {label.text for label in canvas.labels}


def test_the_keyboard_reaches_and_changes_a_weight(open_window):
    window = open_window("network")
    stage = window.page.stage
    stage.clearFocus()
    stage.setFocus(Qt.FocusReason.TabFocusReason)
    for key in [Qt.Key.Key_Down, Qt.Key.Key_Left] * 12:
        QTest.keyClick(stage, key)
        QApplication.processEvents()
        if (handle := stage.handle_at(stage.painting.attention.pointer)) and handle.edit:
            break
    before = window.store.scene.settings
    QTest.keyClick(stage, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert window.store.scene.settings != before and window.store.scene.position == 0


@pytest.mark.parametrize("size", [(740, 480), (1173, 660)])
@pytest.mark.parametrize(
    "changes",
    [{}, {"step_by": "layer"}, {"show": "matrices"}, {"show": "matrices", "order": "xW", "step_by": "layer"}],
)
@pytest.mark.parametrize("width", [2, 16])
def test_large_networks_and_matrices_stay_legible(qapp, width, changes, size):
    weights = [[[0.1 * ((j + i) % 5 - 2) for i in range(width)] for j in range(width)]] * (
        9 if width > 2 else 2
    )
    scene = scene_of("network", weights=weights, **changes)
    for share in (0, 0.1, 0.5, 0.9, 1):
        list(scene.seek(round(share * scene.end)))
        assert not layout_faults(laid_out(scene.frame(), size), size), share


@pytest.mark.parametrize("size", [(740, 480), (840, 690)])
@pytest.mark.parametrize("source", ["network", "network/network-3-4-3-2"])
def test_no_step_of_a_small_network_has_numbers_that_collide(qapp, source, size):
    scene = scene_of(source, **({"target": [1, 0]} if "/" in source else {}))
    for step in range(0, scene.end + 1, 1 + scene.end // 20):
        list(scene.seek(step))
        assert not layout_faults(laid_out(scene.frame(), size), size), step


def test_the_overview_labels_every_weight_of_three_layers_in_a_small_window(qapp):
    for target in (None, [1, 0]):
        canvas = laid_out(scene_of("network/network-3-4-3-2", 0, target=target).frame(), (840, 690))
        edges = {h.id for h in canvas.handles if h.edit and h.id.name == "w"}
        assert len(edges) == 3 * 4 + 4 * 3 + 3 * 2


def test_every_step_by_layer_is_drawn(qapp):
    scene = scene_of("network", step_by="layer")
    for step in range(scene.end + 1):
        list(scene.seek(step))
        assert not layout_faults(laid_out(scene.frame()), (1173, 660)), step


def test_a_large_value_stays_within_its_neuron(qapp):
    frame = scene_of("network", input=[1e6, 0], activations=["linear", "linear"]).frame()
    canvas = laid_out(frame)
    neuron = next(handle.rect for handle in canvas.handles if handle.id == Id("a", (0, 0)))
    assert all(neuron.contains(one.rect) for one in canvas.labels if neuron.contains(one.rect.center()))


def test_a_blank_cell_does_not_tell_its_number_to_the_pointer(qapp):
    scene = scene_of("network", 1, weights=np.full((1, 40, 2), 0.5), show="matrices")
    found = [
        handle.find(handle.rect.bottomRight() - QPointF(1, 1))
        for handle in laid_out(scene.frame()).handles
        if handle.find
    ]
    tips = {handle.id: handle.name for handle in found}
    assert (tips[Id("w", (0, 39, 1))], tips[Id("z", (0, 39))]) == ("0.5", "")
