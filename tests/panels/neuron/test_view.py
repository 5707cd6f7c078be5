import numpy as np
import pytest

from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from tests.support import (
    click,
    drag,
    laid_out,
    layout_faults,
    paint,
    pixels,
    place,
    scene_of,
    type_over,
    written,
)

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("source", ["neuron", "neuron/six-inputs"])
def test_an_arrow_follows_the_pointer(open_window, source):
    window = open_window(source)
    before, other = place(window, "Drag x"), place(window, "Drag w")
    drag(window, "Drag x", -90, 20)
    moved = (place(window, "Drag x") - before) / window.page.stage.scale
    assert (moved.x(), moved.y()) == pytest.approx((-90, 20), abs=4)
    assert (place(window, "Drag w") - other).manhattanLength() <= 4


def test_typing_a_weight_changes_every_picture(open_window):
    window = open_window("neuron")
    type_over(window, "Weight w₂", "-0,4")
    assert {"θ = 90.0°", "w·x = 0.000", "z = 0.100", "ŷ = 0.525"} <= set(written(window))


def test_sliding_z_along_the_curve_changes_the_bias(open_window):
    window = open_window("neuron")
    drag(window, "Slide z along the curve: this changes the bias", 70, 0)
    assert window.store.scene.settings.bias == pytest.approx(1.1, abs=0.2)


def test_inputs_are_added_on_the_picture(open_window):
    window = open_window("neuron")
    click(window, "Add an input")
    assert {"The plane through w and x", "w·x = 0.450"} <= set(written(window))


def test_the_plane_is_blue_only_where_the_step_fires():
    canvas, image = paint(scene_of("neuron/threshold").frame())
    area = next(handle.rect for handle in canvas.handles if handle.zoom).toRect()
    row = pixels(image)[area.bottom() - 60].astype(int)
    assert np.abs(row[area.right() - 8] - channels(LIGHT.tint(LIGHT.positive, 0.5))).max() <= 2
    assert tuple(row[area.left() + 8]) == channels(LIGHT.background)


def test_later_results_are_not_shown_early():
    shown = [{number.id for number in laid_out(scene_of("neuron", step).frame()).numbers} for step in (3, 5)]
    assert Id("dot") in shown[0]
    assert shown[1] - shown[0] == {Id("z"), Id("y")}


@pytest.mark.parametrize("count", [1, 3, 6])
def test_long_numbers_do_not_collide(count):
    long = [-0.12345678, 0.87654321, -1.23456789] * 2
    scene = scene_of("neuron", input=long[:count], weights=long[-count:], bias=long[0], slope=0.2, decimals=8)
    assert not layout_faults(laid_out(scene.frame(), (740, 480)), (740, 480))
