from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.settings import edited
from nnviz.drawing.theme import LIGHT, channels
from nnviz.formats.table import parse_table
from nnviz.panels.validation.view import ValuesEditor
from tests.support import click, laid_out, layout_faults, paint, pixels, scene_of, written

pytestmark = pytest.mark.usefixtures("qapp")


def rect_of(handles, name):
    return next(handle.rect for handle in handles if handle.name == name)


@pytest.mark.parametrize("view", ["folds", "maps"])
def test_each_line_colours_its_own_held_out_rows(view):
    scene = scene_of("validation", 0, dataset="iris", folds=3, shuffle=False, view=view)
    canvas, image = paint(scene.frame())
    area = rect_of(canvas.handles, "Show a fold").toRect()
    rgb = pixels(image)[area.top() : area.bottom(), area.left() : area.right()]
    for fold, line in enumerate(np.array_split(rgb, 3)):
        for third, pile in enumerate(np.array_split(line, 3, axis=1)):
            found = [k for k in range(3) if (pile == channels(LIGHT.classes[k])).all(axis=2).any()]
            assert found == [fold] * (fold == third)


def test_play_alone_starts_the_training_and_takes_it_up_again(open_window):
    window = open_window("validation")
    window.store.edit({"epochs": 100_000})
    assert not {"Train", "Stop"} & set(written(window))
    window.player.toggle()
    window.player.toggle()
    reached = window.store.scene.frame().trained
    assert reached > 0 and not window.player.busy
    window.player.toggle()
    assert window.store.scene.frame().trained > reached


def test_a_click_on_a_line_opens_its_map(open_window):
    window = open_window("validation/leave-one-out")
    assert "Row 149" not in written(window)
    area = rect_of(window.page.stage.handles, "Show a fold")
    click(window, QPointF(area.center().x(), area.bottom() - area.height() / 100))
    assert "Row 149" in written(window)
    click(window, "Close the map")
    assert "Row 149" not in written(window)


def test_a_sweeps_test_rows_are_held_out_on_its_last_line_alone():
    frame = scene_of("validation/lambda", 0).frame()
    chart = next(handle for handle in laid_out(frame).handles if handle.name == "Show a fold")
    area = chart.rect
    for x, uses in (
        (area.left() + 5, ["held out", *["training"] * 5]),
        (area.right() - 5, [*["kept apart"] * 5, "held out"]),
    ):
        found = [chart.find(QPointF(x, area.top() + area.height() * (line + 0.5) / 6)) for line in range(6)]
        assert [handle.name.split(": ")[1] for handle in found] == uses


def test_a_sweep_is_typed_browsed_and_sent_on(open_window):
    window = open_window("validation")
    window.store.edit({"sweep": "learning_rate", "epochs": 10})
    line = window.findChild(ValuesEditor).line
    line.selectAll()
    QTest.keyClicks(line, "0,03; 0")
    QTest.keyClick(line, Qt.Key.Key_Return)
    window.player.go(11)
    window.player.finish()
    assert {"Best value", "0.03"} <= set(written(window))
    click(window, Id("mean", (0, 0)))
    assert "This value" in written(window)
    click(window, "Send to Decision boundary")
    assert window.store.panel == "boundary"
    assert (window.store.scene.settings.learning_rate, window.store.scene.settings.epochs) == (0.03, 10)


def many_classes():
    return parse_table("size,kind\n" + "\n".join(f"{row % 12},kind {row % 12}" for row in range(120)), "t")


@pytest.mark.parametrize(
    "changes",
    [
        {"scheme": "holdout"},
        {"folds": 12},
        {"scheme": "leave-one-out", "size": 40},
        {"sweep": "width", "dataset": "iris"},
        {"sweep": "l2", "scheme": "holdout", "dataset": "bumps"},
        {"dataset": "plane", "optimizer": "sgd", "activation": "linear", "learning_rate": 100},
        {"data": many_classes},
    ],
)
def test_finished_results_fit_the_stage(changes):
    changes = {name: value() if callable(value) else value for name, value in changes.items()}
    scene = scene_of("validation", "end", epochs=2, **changes)
    assert not layout_faults(laid_out(scene.frame(), (740, 480)), (740, 480))
    list(scene.polish())  # as the window does at rest; until then, a banner is “Looking for the cause…”
    looks = {}, {"shown_fold": 0}, {"view": "maps"}
    for look, (language, size) in product(
        looks, (("pt_BR", (740, 480)), ("pt_BR", (840, 660)), ("en", (1400, 900)))
    ):
        scene.edit(edited(scene.settings, look), scene.data)
        i18n.set_language(language)
        canvas = laid_out(frame := scene.frame(), size)
        assert not layout_faults(canvas, size), (look, size)
        assert not [label.text for label in canvas.labels if "…" in label.text], (look, size)
        assert all(frame.explain(number.id) and np.isfinite(number.value) for number in canvas.numbers)
