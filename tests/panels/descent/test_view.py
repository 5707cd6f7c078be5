import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, THEMES, channels
from nnviz.panels.descent.view import OwnEditor, SurfaceEditor
from tests.support import (
    NO_KEYS,
    click,
    drag,
    laid_out,
    layout_faults,
    paint,
    pixels,
    place,
    scene_of,
    written,
)

MAP = "The map: drag to pan, scroll to zoom"


def picture(window):
    return pixels(window.page.stage.grab().toImage())


def count(rgb, color):
    return int((rgb == channels(color)).all(axis=-1).sum())


def enter(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def test_dragging_the_start_moves_every_path(open_window):
    window = open_window("descent")
    before, grip = window.store.scene.frame().numbers()["paths"], place(window, "The start")
    drag(window, "The start", 300, 120)
    after = window.store.scene.frame().numbers()["paths"]
    assert all((after[name][0] - before[name][0] > 1).tolist() == [True, False] for name in before)
    moved = (place(window, "The start") - grip) / window.page.stage.scale
    assert moved.toTuple() == pytest.approx((300, 120), abs=3)
    assert all(count(picture(window), color) > 300 for color in LIGHT.classes[:3])
    assert len(window.store.history.past) == 1


def test_panning_and_zooming_give_fresh_contours(open_window):
    window = open_window("descent/momentum-valley")
    first, grip, stage = set(written(window)), place(window, "The start"), window.page.stage
    drag(window, MAP, 60, 40)
    assert ((place(window, "The start") - grip) / stage.scale).toTuple() == pytest.approx((60, 40), abs=12)
    at, phase = QPointF(place(window, MAP)), Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(at, at, QPoint(), QPoint(0, -1200), Qt.MouseButton.NoButton, NO_KEYS, phase, False)
    QApplication.sendEvent(stage, turn)
    assert any(text.isdecimal() and int(text) > 500 for text in written(window))
    click(window, "Reset the view")
    assert set(written(window)) == first


def test_a_mistake_is_selected_and_the_picture_stays(open_window):
    window = open_window("descent")
    editor, before = window.findChild(SurfaceEditor), picture(window)
    enter(editor.line, "x^2 + coss(y)")
    assert editor.line.selectedText() == "coss" and editor.mistake.isVisible()
    assert np.array_equal(picture(window), before)
    enter(editor.line, "0,5x^2 + cos(y)")
    assert "Typed formula" in written(window) and not editor.mistake.isVisible()


def test_the_map_is_blank_where_the_formula_is_undefined(qapp):
    canvas, image = paint(scene_of("descent", surface="sqrt(x) + y^2 + 1/x", start=[2, 1]).frame())
    area = next(handle.rect for handle in canvas.handles if handle.name == MAP).toRect()
    ground = pixels(image)[area.top() + 3 : area.bottom() - 3, area.left() + 3 : area.right() - 3]
    blank = (ground == 255).all(axis=-1)
    assert blank[:, : area.width() * 2 // 5].all() and blank[:, area.width() * 3 // 5 :].mean() < 0.02


def test_following_an_optimiser_shows_its_arrows_its_rule_and_its_settings(open_window):
    window = open_window("descent")
    window.player.go(3)
    click(window, "Follow Adam")
    assert {"Adam, step 3.", "adapted step"} <= set(written(window))
    assert count(picture(window), LIGHT.gradient) > 100
    click(window, "Work the rule out for y")
    frame = window.store.scene.frame()
    assert frame.explanation().results()[-1].id == Id("theta", (frame.comparison.runners["adam"].look, 3, 1))
    for section in window.page.controls.sections:
        section.heading.setChecked(True)
    enter(window.findChild(OwnEditor).entries["learning_rate"].field, "0,3")
    assert [runner.walker.rate for runner in window.store.scene.frame().runners] == [0.05, 0.05, 0.3]


def test_the_class_is_not_shown_where_the_step_lands(open_window):
    window = open_window("descent/gradient-descent-negative")
    assert "0.825" in written(window)
    window.page.stage.painting.asking = True
    window.page.stage.repaint()
    assert not {"0.825", "L₁ = 0.100"} & set(written(window))


def test_the_surface_turns(open_window):
    window = open_window("descent/relief")
    before = picture(window)
    drag(window, "The surface: drag to turn it", 100, 30)
    assert (window.store.scene.settings.turn, window.store.scene.settings.tilt) == pytest.approx(
        (-15, 50), abs=1
    )
    assert (picture(window) != before).any(axis=-1).mean() > 0.05


def test_the_start_slides_over_the_relief(open_window):
    window = open_window("descent/relief")
    grip = place(window, "The start")
    drag(window, "The start", -60, 30)
    moved = (place(window, "The start") - grip) / window.page.stage.scale
    assert moved.toTuple() == pytest.approx((-60, 30), abs=8)


def test_the_points_reshape_the_loss_and_the_loss_plot_scrubs(open_window):
    window = open_window("descent/l2")
    slope = window.store.scene.frame().numbers()["minimum"][0]
    drag(window, Id("point", (15,)), 0, 60)
    assert window.store.scene.frame().numbers()["minimum"][0] < slope - 0.05
    click(window, "Go to a step")
    assert window.store.scene.position == 32


def test_the_cure_ends_the_divergence(open_window):
    window = open_window("descent/rate-too-large")
    click(window, "Divide η by 10")
    assert not [text for text in written(window) if "diverging" in text]


@pytest.mark.parametrize("show", ["map", "3d"])
@pytest.mark.parametrize(
    "surface", ["9^9^9^9", "5", "1/(x y)", "exp(x^4 y)", "tan(x)/10^200", "sqrt(-θ)", "neuron"]
)
def test_awkward_surfaces_are_drawn(qapp, surface, show):
    everyone = ["adam", "sgd", "momentum", "nesterov", "adagrad", "rmsprop"]
    changes = {
        "optimizers": everyone,
        "batches": ["full", "mini", "stochastic"],
        "learning_rate": 3,
        "steps": 40,
    }
    canvas = laid_out(scene_of("descent", 2, surface=surface, show=show, **changes).frame(), (840, 660))
    assert not layout_faults(canvas, (840, 660))


@pytest.mark.parametrize("theme", THEMES.values())
@pytest.mark.parametrize("preset", ["race", "relief"])
def test_the_ground_has_colours_of_its_own(qapp, theme, preset):
    drawn = pixels(paint(scene_of(f"descent/{preset}").frame(), theme=theme)[1])[::3, ::3].astype(int)
    middle = channels(theme.terrain[3])
    assert np.ptp(middle) > 30 and (np.abs(drawn - middle).max(axis=2) < 12).sum() > 300
    marks = np.array([channels(color) for color in (*theme.classes[:6], theme.gradient)])
    ground = np.array([channels(color) for color in theme.terrain])
    assert np.linalg.norm(marks[:, np.newaxis] - ground, axis=2).min() > 70
