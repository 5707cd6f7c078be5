import pytest
from PySide6.QtCore import QPointF

from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from nnviz.panels.activations.scene import place_of
from tests.support import click, drag, hover, laid_out, layout_faults, paint, pixels, scene_of, written

pytestmark = pytest.mark.usefixtures("qapp")


def plot_and_pixels(**changes):
    canvas, image = paint(scene_of("activations", **changes).frame())
    return next(handle.rect for handle in canvas.handles if handle.drag and handle.click).toRect(), pixels(
        image
    )


def test_a_click_brings_the_probe_and_a_drag_moves_it(open_window):
    window = open_window("activations")
    area = next(handle.rect for handle in window.page.stage.handles if handle.drag and handle.click)
    click(window, QPointF(area.center().x(), area.top() + 10))
    assert {"z = 0", "f(z) = 0.500", "f′(z) = 0.250"} <= set(written(window))
    drag(window, Id("z", (0,)), area.width() / 6, 0)
    assert {"z = 2", "f(z) = 0.881"} <= set(written(window))


def test_no_line_joins_the_two_levels_of_the_step():
    area, image = plot_and_pixels(activation="step", z=[3])
    inked = (image == channels(LIGHT.ink)).all(axis=2)[:, area.left() : area.right()]
    assert inked[area.top() : area.bottom()].sum() > area.width()
    assert not inked[area.center().y() - 50 : area.center().y() + 50].any()


@pytest.mark.parametrize(("leak", "shaded"), [(0, True), (0.1, False)])
def test_only_a_dead_half_is_shaded(leak, shaded):
    area, image = plot_and_pixels(activation="leaky-relu", leak=leak, z=[1])
    white = (image[area.top() + 5 : area.top() + 45] == 255).all(axis=2)
    assert white[:, area.left() + 5 : area.left() + 100].any() != shaded
    assert white[:, area.center().x() + 5 : area.center().x() + 45].any()


@pytest.mark.parametrize(("z", "drawn"), [(1, True), (0, False)])
def test_a_kink_has_no_tangent(z, drawn):
    area, image = plot_and_pixels(activation="relu", z=[z])
    within = image[area.top() : area.bottom(), area.left() : area.right()]
    assert (within == channels(LIGHT.gradient)).all(axis=2).any() == drawn


def test_a_name_in_the_grid_opens_its_function(open_window):
    window = open_window("activations/all")
    assert {"Softmax", "PReLU", "f = 0.905"} <= set(written(window))
    click(window, Id("function", place_of("tanh")))
    assert {"Derivative", "f(z) = 0.905"} <= set(written(window))


def test_pointing_at_a_row_fades_the_other_curves(open_window):
    window = open_window("activations/overlaid")

    def green():
        return (pixels(window.page.stage.grab().toImage()) == channels(LIGHT.classes[2])).all(axis=2).sum()

    before = green()
    hover(window, Id("function", place_of("sigmoid")))
    assert green() < before / 3


@pytest.mark.parametrize(
    "changes",
    [
        {"z": [-0.12345678, 0.87654321, -1.23456789, 0.55555555, -0.98765432]},
        {"show": "training", "activation": "linear", "z": [-100], "learning_rate": 20},
    ],
)
def test_long_numbers_do_not_collide(changes):
    frame = scene_of("activations", "end", decimals=8, **changes).frame()
    assert not layout_faults(laid_out(frame, (740, 480)), (740, 480))


def test_the_slope_is_not_given_away_before_its_step():
    first, second = (
        {label.text for label in laid_out(scene_of("activations/step-values", step).frame()).labels}
        for step in (1, 2)
    )
    assert {"Derivative", "dead"} <= second - first


def test_no_tick_lies_where_the_sigmoid_cannot_go():
    labels = laid_out(scene_of("activations").frame()).labels
    assert not [label.text for label in labels if label.text.startswith("−0.")]
