import numpy as np
import pytest
from PySide6.QtCore import QPointF

from nnviz.core.formula import Num
from nnviz.drawing.handles import handle_at
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.theme import LIGHT
from tests.drawing.support import SIZE, color_at, drawn_by, length, texts
from tests.support import layout_faults

pytestmark = pytest.mark.usefixtures("qapp")
FALLING = Curve(np.arange(11), np.linspace(2, 1, 11), LIGHT.good, "test", Num(1.6, id="loss"))


def drawn(curve, *arguments, **options):
    return drawn_by(draw_curves, "Loss", [curve], *arguments, **options)


def test_the_dot_is_at_the_position_and_answers_for_its_number():
    canvas, plot, image = drawn(FALLING, 4)
    beside_the_line = [plot.point(epoch, 2 - epoch / 10) + QPointF(0, 3) for epoch in (4, 7)]
    assert [color_at(image, at) == LIGHT.good for at in beside_the_line] == [True, False]
    assert color_at(image, plot.point(7, 1.3)) == LIGHT.good
    assert handle_at(canvas.handles, plot.point(4, 1.6)).id == "loss"
    assert {"Loss", "test", "epoch"} <= set(texts(canvas))
    assert not layout_faults(canvas, SIZE)


def test_neither_the_curve_nor_its_axis_depends_on_a_hidden_loss():
    other = FALLING._replace(values=np.append(FALLING.values[:-1], 50))
    (_, plot, one), (_, _, another) = (drawn(curve, 10, hidden=["loss"]) for curve in (FALLING, other))
    assert np.array_equal(one, another)
    assert length(one[int(plot.area.top()) :], LIGHT.good) == pytest.approx(0.9 * plot.area.width(), abs=3)


def test_a_click_goes_to_an_epoch_that_has_been_reached():
    epochs = []
    canvas, plot, _ = drawn(Curve(np.arange(13), np.ones(13), LIGHT.ink), 12, go=epochs.append, end=100)
    for epoch in (5, 18):
        at = plot.point(epoch, 0.5)
        handle_at(canvas.handles, at).click(at)
    assert (plot.x.high, epochs) == (20, [5, 12])


@pytest.mark.parametrize(("values", "log"), [([], False), ([1, 5, np.nan], False), ([1, 1e9, np.inf], True)])
def test_the_scale_is_logarithmic_once_the_loss_explodes(values, log):
    canvas, plot, _ = drawn(Curve(np.arange(len(values)), np.array(values), LIGHT.ink), len(values))
    assert plot.y.log == log
    assert not layout_faults(canvas, SIZE)
