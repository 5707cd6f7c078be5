import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from nnviz.formats.table import parse_table
from nnviz.panels.validation.view import ValuesEditor
from tests.support import click, laid_out, layout_faults, paint, pixels, scene_of, written

pytestmark = pytest.mark.usefixtures("qapp")


def rect_of(handles, name):
    return next(handle.rect for handle in handles if handle.name == name)


def test_each_line_colours_its_own_held_out_rows():
    canvas, image = paint(scene_of("validation", 0, dataset="iris", folds=3, shuffle=False).frame())
    area, rgb = rect_of(canvas.handles, "Show a fold"), pixels(image)
    for fold in range(3):
        for third in range(3):
            x, y = (
                area.left() + area.width() * (third + 0.5) / 3,
                area.top() + area.height() * (fold + 0.5) / 3,
            )
            assert (tuple(rgb[int(y), int(x)]) == channels(LIGHT.classes[third])) == (fold == third)


def test_training_can_be_stopped_and_taken_up_again(open_window):
    window = open_window("validation")
    window.store.edit({"epochs": 100_000})
    click(window, "Train")
    assert window.player.working
    click(window, "Stop")
    assert not window.player.working and "Train" in written(window)


def test_a_click_on_a_line_brings_up_its_card(open_window):
    window = open_window("validation/leave-one-out")
    assert "Row 149" not in written(window)
    area = rect_of(window.page.stage.handles, "Show a fold")
    click(window, QPointF(area.center().x(), area.bottom() - 2))
    assert "Row 149" in written(window)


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
    frame = scene.frame()
    for language, size in (("pt_BR", (740, 480)), ("pt_BR", (840, 660)), ("en", (1400, 900))):
        i18n.set_language(language)
        canvas = laid_out(frame, size)
        assert not layout_faults(canvas, size)
        assert not [label.text for label in canvas.labels if "…" in label.text]
        assert all(frame.explain(number.id) and np.isfinite(number.value) for number in canvas.numbers)
