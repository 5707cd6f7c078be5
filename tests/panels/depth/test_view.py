import pytest
from PySide6.QtCore import QPointF

from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from tests.support import click, drag, laid_out, layout_faults, paint, pixels, scene_of, type_over, written


def test_a_click_reads_one_layer_in_every_plot(open_window):
    window = open_window("depth")
    area = next(handle.rect for handle in window.page.stage.handles if handle.name == "Pick a layer")
    click(window, QPointF(area.left() + 0.35 * area.width(), area.center().y()))
    assert written(window).count("layer 4") == 3
    click(window, Id("gradient", (0, 3)))
    assert "Layer 4." in written(window)


def test_the_cure_restarts_beside_the_old_network(open_window):
    window = open_window("depth/exploding-updates")
    window.player.go(5)
    window.player.finish()
    assert window.store.scene.halted
    click(window, "Clip at 1")
    assert (window.player.playing, window.store.scene.halted) == (True, False)
    assert {"clipped at 1", "Activations of B"} <= set(written(window))
    window.player.go(3)
    window.player.finish()
    assert [run.diverged for run in window.store.scene.frame().runs] == [False, True]


def test_the_vanishing_gradient_is_drawn_far_below_the_other(qapp):
    canvas, image = paint(scene_of("depth").frame())
    area = [handle.rect for handle in canvas.handles if handle.name == "Pick a layer"][3].toRect()
    first_layer = pixels(image)[area.top() : area.bottom(), area.left() : area.left() + area.width() // 10]
    a, b = (
        (first_layer == channels(color)).all(axis=2).nonzero()[0].mean()
        for color in (LIGHT.accent, LIGHT.good)
    )
    assert a - b > 0.6 * area.height()


def test_the_collapse_follows_a_typed_weight_and_a_dragged_example(open_window):
    window = open_window("depth/collapse")
    type_over(window, Id("W", (0, 0, 0)), "3")
    assert "3.25" in written(window)
    window.player.go(0)
    drag(window, "Move the example", -90, 0)
    assert window.store.scene.settings.input[0] < 0.5


def test_a_change_of_mode_at_top_speed_can_still_be_played(open_window):
    window = open_window("depth")
    window.player.set_speed(len(window.store.scene.pacing.speeds) - 1)
    window.store.edit({"mode": "collapse"})
    window.player.play()
    assert 0 < window.store.scene.position < 1


@pytest.mark.parametrize("show", ["activations", "gradients"])
def test_the_other_layouts_fit(qapp, show):
    for size in ((740, 480), (1400, 900)):
        assert not layout_faults(laid_out(scene_of("depth/dead-relu", 3, show=show).frame(), size), size)
