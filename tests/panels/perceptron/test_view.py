import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QPushButton

from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from tests.support import click, drag, laid_out, paint, pixels, scene_of, type_over, written


def test_dragging_the_line_recounts_the_mistakes(open_window):
    window = open_window("perceptron")
    assert "Mistakes: 1" in written(window)
    drag(window, "Move the line of w", 0, 170)
    assert window.store.scene.settings.weights == (-0.5, 1)
    assert "Mistakes: 2" in written(window)
    drag(window, "Turn the line of w", 0, -60)
    assert window.store.scene.settings.weights != (-0.5, 1)


def test_a_target_and_a_weight_are_edited_in_place(open_window):
    window = open_window("perceptron/or")
    click(window, "Change the target of example 4")
    assert window.store.scene.settings.gate == "xor"
    window.player.go(5)
    type_over(window, Id("w", (4, 0, 0, 2)), "1,5")
    assert (window.store.scene.settings.bias, window.store.scene.position) == (1.5, 0)


def test_points_are_added_moved_and_erased(open_window):
    window = open_window("perceptron/points")
    plane = next(h.rect for h in window.page.stage.handles if h.name == "Click to add a point")
    click(window, plane.bottomLeft() + QPointF(plane.width(), -plane.height()) / 8)
    assert window.store.scene.settings.points[-1] == pytest.approx((-0.25, -0.25, 1), abs=0.02)
    drag(window, "Example 11: click to change its target", plane.width() / 4, 0)
    assert window.store.scene.settings.points[-1][0] == pytest.approx(0.25, abs=0.02)
    window.store.edit({"click": "erase"})
    click(window, "Example 11: click to change its target")
    assert len(window.store.scene.settings.points) == 10


def test_from_the_cycle_to_a_hidden_layer_to_training(open_window):
    window = open_window("perceptron/xor")
    window.player.go(99)
    click(window, "Add a hidden layer")
    assert "Mistakes: 0" in written(window)
    next(b for b in window.findChildren(QPushButton) if b.text() == "Train from random weights").click()
    assert (window.store.scene.settings.mode, window.player.playing) == ("training", True)


@pytest.mark.parametrize(
    ("source", "changes"), [("and", {}), ("xor-stuck", {}), ("xor-hidden", {"output": [0, 0, 0]})]
)
def test_each_point_lies_on_the_colour_of_its_answer(qapp, source, changes):
    frame = scene_of(f"perceptron/{source}", **changes).frame()
    canvas, image = paint(frame)
    spots = [h.rect.center() for h in canvas.handles if h.name.endswith("click to change its target")]
    for spot, answer in zip(spots, frame.numbers()["predictions"], strict=True):
        patch = pixels(image)[
            int(spot.y()) - 26 : int(spot.y()) + 26, int(spot.x()) - 26 : int(spot.x()) + 26
        ]
        counts = [
            (abs(patch - channels(LIGHT.tint(c, 0.16))).max(axis=2) < 3).sum() for c in LIGHT.classes[:2]
        ]
        assert counts[answer] > counts[1 - answer]


def test_a_truth_table_on_show_has_all_four_rows(qapp):
    frame = scene_of("perceptron/xor-hidden").frame()
    for width in (740, 880):
        for height in range(420, 640, 12):
            handles = laid_out(frame, (width, height)).handles
            assert sum(handle.name.startswith("Change the target") for handle in handles) == 4


@pytest.mark.parametrize(("step", "drawn"), [(1, True), (2, False)])
def test_a_step_leaves_no_grid_between_the_corners(qapp, step, drawn):
    canvas, image = paint(scene_of("perceptron/xor-steps", step).frame())
    corner = next(handle.rect for handle in canvas.handles if handle.name == "Follow example 4")
    x, y = corner.center().toPoint().toTuple()
    assert (pixels(image)[y - 60 : y - 30, x - 60 : x + 5] < 240).any() == drawn


def test_a_hidden_layer_for_clicked_points_starts_training(open_window):
    window = open_window("perceptron/points")
    next(b for b in window.findChildren(QPushButton) if b.text() == "Add a hidden layer").click()
    assert (window.store.scene.settings.mode, window.player.playing) == ("training", True)


def test_playing_stops_where_the_training_diverges(open_window, qtbot):
    window = open_window("perceptron/points")
    window.store.edit({"mode": "training", "activation": "linear", "descent_rate": 10})
    window.player.play()
    qtbot.waitUntil(lambda: not window.player.playing)
    assert window.store.scene.frame().numbers()["diverged"]
