import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from nnviz.controls.table_chooser import TableChooser
from nnviz.core.formula import Id
from nnviz.core.supervised.settings import CHOICE
from nnviz.formats.table import parse_table
from tests.support import (
    click,
    drag,
    hover,
    laid_out,
    layout_faults,
    paint,
    pixels,
    scene_of,
    type_over,
    written,
)


def on_plane(window, x, y):
    area = next(
        handle.rect for handle in window.page.stage.handles if handle.name in ("Add points", "Erase points")
    )
    return QPointF(
        area.left() + area.width() * (x + 3.2) / 6.4, area.bottom() - area.height() * (y + 3.2) / 6.4
    )


def color_at(window, x, y):
    at = (on_plane(window, x, y) * window.page.stage.scale).toPoint()
    red, _, blue = pixels(window.page.stage.grab().toImage())[at.y(), at.x()].astype(int)
    return "blue" if blue > red + 30 else "orange" if red > blue + 30 else "neither"


def test_painted_classes_are_learned_and_drawn_on_their_own_sides(open_window):
    window = open_window("boundary")
    window.store.edit({"dataset": "blank", "hidden": [], "learning_rate": 0.5})
    click(window, on_plane(window, -2, 2))
    drag(window, on_plane(window, -1, 2.5), 120, 0)
    click(window, "class 0")
    drag(window, on_plane(window, -2, -2), 150, 0)
    samples = window.store.scene.frame().samples
    assert samples.x[0] == pytest.approx((-2, 2), abs=0.03) and len(samples.y) >= 7
    window.player.go(50)
    window.player.finish()
    assert [color_at(window, x, y) for x in (-3, 3) for y in (3, -3)] == ["blue", "orange"] * 2


def test_points_are_moved_and_erased_while_it_trains(open_window, qtbot):
    window = open_window("boundary")
    window.player.play()
    qtbot.waitUntil(lambda: window.store.scene.position >= 2)
    x, y = window.store.scene.frame().samples.x[0]
    drag(window, on_plane(window, x, y), 0, 60 * np.sign(y))
    moved = window.store.scene.frame().samples.x[0]
    assert moved[0] == pytest.approx(x, abs=0.03) and abs(moved[1] - y) > 0.5
    click(window, "eraser")
    click(window, on_plane(window, *moved))
    assert window.store.scene.frame().index_of(0) is None
    assert window.player.playing and window.store.scene.position >= 2 and "edit" in written(window)


def test_a_neuron_is_enlarged_and_silenced_and_a_bias_typed(open_window):
    window = open_window("boundary")
    written(window)
    found = (
        h.find(QPointF(h.rect.center().x(), h.rect.top() + 20)) for h in window.page.stage.handles if h.find
    )
    neuron = next(handle for handle in found if handle and handle.id == Id("neuron", (1, 0))).rect
    hover(window, neuron.center())
    assert "Layer 1, neuron 1" in written(window)
    click(window, neuron.center())
    assert window.store.scene.settings.silenced == ((0, 0),)
    type_over(window, neuron.bottomLeft(), "1.5")
    assert window.store.scene.frame().network.biases[0][0] == 1.5


def test_explain_this_point_opens_it_in_network(open_window):
    window = open_window("boundary")
    written(window)
    point = window.store.scene.frame().samples.x[3]
    click(window, on_plane(window, *point))
    click(window, "Explain this point")
    assert window.page.panel == "network" and window.store.scene.settings.input == tuple(point)


def test_the_cure_of_divergence_is_one_click_and_one_undo(open_window):
    window = open_window("boundary/diverging")
    window.player.go(300)
    window.player.finish()
    click(window, "Start again with η = 0.03")
    assert window.player.playing and not window.store.scene.halted
    window.store.undo()
    assert window.store.scene.halted


def test_the_chooser_follows_the_target_and_names_a_typing_error(open_window):
    window = open_window("boundary")
    rows = [f"{k};{k % 7},5;{'1O' if k == 4 else k * k % 11};{'ab'[k % 2]}" for k in range(3, 60)]
    table = parse_table("\n".join(["age;height;pulse;group", *rows]), "people.csv")
    chooser = TableChooser(
        window, table, {"columns": ("age", "height", "pulse"), "target": "", "task": "auto"}
    )
    assert "pulse" in chooser.verdict.text() and "1O" in chooser.verdict.text()
    chooser.columns.setData(
        chooser.columns.index(2, 0), Qt.CheckState.Unchecked, Qt.ItemDataRole.CheckStateRole
    )
    assert "Classes: a, b" in chooser.verdict.text()
    chooser.target.setCurrentIndex(1)
    chooser.target.chosen.emit("height")
    assert chooser.choice() == {**CHOICE, "columns": ("age", "group"), "target": "height"}


@pytest.mark.parametrize("size", [(740, 480), (1173, 660)])
@pytest.mark.parametrize(("inputs", "classes"), [(1, 0), (1, 3), (2, 2), (5, 0), (64, 10), (300, 2)])
def test_tables_of_every_shape_are_drawn_legibly(qapp, inputs, classes, size):
    x = np.random.default_rng(1).normal(size=(80, inputs))
    y = [f"kind {k % classes}" if classes else f"{x[k].sum():.3f}" for k in range(80)]
    lines = [",".join([*(f"measurement {k}" for k in range(inputs)), "outcome"])]
    lines += [",".join([*(f"{value:.4f}" for value in row), label]) for row, label in zip(x, y, strict=True)]
    canvas = laid_out(scene_of("boundary", 2, parse_table("\n".join(lines), "t.csv")).frame(), size)
    assert not layout_faults(canvas, size)


def test_many_long_class_names_stay_apart_and_leave_the_map_its_room(qapp):
    names = [f"Engenharia de Controle e Automação, turma {letter}" for letter in "ABCDEFGHIJKL"]
    lines = ["a,b,curso", *(f'{k % 7},{k % 5},"{names[k % 12]}"' for k in range(96))]
    size = (840, 660)
    canvas = laid_out(scene_of("boundary", 1, parse_table("\n".join(lines), "t.csv"), brush=0).frame(), size)
    assert len({label.text for label in canvas.labels if label.text.startswith("Engen")}) == 12
    assert next(h.rect for h in canvas.handles if h.name == "Add points").height() > 250
    assert not layout_faults(canvas, size)


def test_no_class_of_a_crowd_buries_another(qapp):
    x = np.vstack((np.random.default_rng(0).normal(size=(3998, 2)), [(-15, -15), (15, 15)]))
    lines = ["a,b,kind", *(f"{a:.3f},{b:.3f},{'pq'[k % 2]}" for k, (a, b) in enumerate(x))]
    scene = scene_of("boundary", 0, parse_table("\n".join(lines), "t.csv"), init="zeros", brush=0)
    canvas, image = paint(scene.frame())
    centre = next(h.rect for h in canvas.handles if h.name == "Add points").center().toPoint()
    patch = pixels(image)[centre.y() - 30 : centre.y() + 30, centre.x() - 30 : centre.x() + 30].astype(int)
    lean = patch[..., 2] - patch[..., 0]
    assert 0.5 < (lean > 120).sum() / (lean < -120).sum() < 2


def test_the_headings_reshape_even_the_deepest_network(open_window):
    window = open_window("boundary")
    window.store.edit({"hidden": [3] * 8})
    click(window, "Layer 7: more")
    assert window.store.scene.settings.hidden == (3, 3, 3, 3, 3, 3, 4, 3) and "tanh ▾" in written(window)
    for name, entry in (("Hidden layers", "ReLU"), ("Input features", "x₁x₂")):
        dict(next(handle.menu for handle in window.page.stage.handles if handle.name == name))[entry]()
    assert {"ReLU ▾", "x₁x₂"} <= set(written(window))


@pytest.mark.parametrize("size", [(740, 480), (840, 660), (1173, 660)])
@pytest.mark.parametrize("source", ["boundary", "boundary/iris"])
def test_the_headings_fit_at_every_depth(qapp, source, size):
    for depth in range(9):
        canvas = laid_out(scene_of(source, hidden=[12] * depth, activation="leaky-relu").frame(), size)
        assert not layout_faults(canvas, size), depth
