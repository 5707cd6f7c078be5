import gc

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from nnviz.model.backprop import Layer, trace
from nnviz.panels.depth.scene.diagnosis import short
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


def test_a_click_reads_one_layer_in_every_plot(open_window):
    window = open_window("depth")
    click(window, "Plots")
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
    assert {"clipped at 1", "B · 8 × 16 ReLU ▾"} <= set(written(window))
    window.player.go(3)
    window.player.finish()
    assert [run.diverged for run in window.store.scene.frame().runs] == [False, True]


def test_the_vanishing_gradient_is_drawn_far_below_the_other(qapp):
    canvas, image = paint(scene_of("depth", view="plots").frame())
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


@pytest.mark.parametrize("view", ["stack", "plots"])
@pytest.mark.parametrize("show", ["all", "activations", "gradients"])
def test_every_layout_fits(qapp, view, show):
    frame = scene_of("depth/dead-relu", 3, view=view, show=show, other_layers=100, width=4, layer=2).frame()
    for size in ((740, 480), (1400, 900)):
        assert not layout_faults(laid_out(frame, size), size)


def stream_widths(canvas, image, measure, which):
    """How many coloured pixels an arrow has across, a little above layer 1 and a little below the last."""
    first, last = canvas.places_of([Id(measure, (which, layer)) for layer in (0, 9)])
    widths = []
    for y in (first.top() - 4, last.bottom() + 4):
        row = pixels(image)[round(y), round(first.center().x()) - 55 : round(first.center().x()) + 55]
        widths.append(int((np.ptp(row, axis=1) > 25).sum()))
    return widths


def test_the_gradient_narrows_on_its_way_down_the_sigmoids_only(qapp):
    drawn = paint(scene_of("depth").frame())
    (a_foot, a_top), (b_foot, b_top) = (stream_widths(*drawn, "gradient", which) for which in (0, 1))
    assert a_foot < 0.25 * a_top and b_foot > 0.75 * b_top > 0


def test_the_signal_swells_on_its_way_up(qapp):
    foot, top = stream_widths(*paint(scene_of("depth/exploding-activations").frame()), "std", 0)
    assert top > 3 * foot > 0


def test_each_dead_neuron_is_grey_and_each_live_one_amber(qapp):
    frame = scene_of("depth/dead-relu", compare=False, width=12, bias=-1).frame()
    canvas, image = paint(frame)
    run, tower = frame.runs[0], next(h.rect for h in canvas.handles if h.name == "Pick a layer")
    dead = np.array([a.max(axis=1) == 0 for a in trace(run.network, run.recipe.train.x).a[1:-1]])
    xs = tower.left() + (np.arange(12) + 0.5) * tower.width() / 12 + 7  # beside the cross
    ys = tower.bottom() - (np.arange(4) + 0.5) * tower.height() / 4
    red, _green, blue = pixels(image)[np.ix_(ys.astype(int), xs.astype(int))].transpose(2, 0, 1)
    assert 0 < dead.mean() < 1 and np.array_equal(blue > red, dead)


def test_a_layer_of_the_stack_is_read_by_a_click_or_by_pointing(open_window):
    window = open_window("depth")
    figures = window.store.scene.frame().numbers()
    tower = next(handle.rect for handle in window.page.stage.handles if handle.name == "Pick a layer")
    click(window, QPointF(tower.center().x(), tower.bottom() - 0.35 * tower.height()))
    assert {short(figures["gradient_norm"][3]), short(figures["other"]["gradient_norm"][3])} <= set(
        written(window)
    )
    lane = QPointF(tower.right() + 60, tower.bottom() - 0.65 * tower.height())
    hover(window, lane)
    assert short(figures["gradient_norm"][6]) in written(window)
    click(window, lane)
    assert "Layer 7." in written(window)


def test_a_slider_leaves_no_network_to_the_garbage_collector(open_window):
    """Each move makes megabytes anew, and the app collects seldom."""
    window = open_window("depth/residual", (900, 600))

    def alive():
        return sum(type(thing) is Layer for thing in gc.get_objects())

    def move(width):
        window.store.edit({"width": width})
        window.grab()
        next(window.store.scene.seek(1))

    gc.collect()
    gc.disable()
    try:
        for width in (60, 61, 62):
            move(width)
        before = alive()
        gc.collect()
        assert alive() == before
    finally:
        gc.enable()
