from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from nnviz import i18n
from nnviz.controls.painting import Painting
from nnviz.core.formula import Id
from nnviz.core.runs.scene import Trained
from nnviz.drawing.host import Host
from nnviz.drawing.theme import LIGHT, channels
from nnviz.panels.regularization.view import RegularizationView
from tests.support import (
    click,
    drag,
    laid_out,
    layout_faults,
    paint,
    pixels,
    scene_of,
    seek,
    type_over,
    written,
)

pytestmark = pytest.mark.usefixtures("qapp")


def test_dragging_a_weight_and_typing_lambda_change_the_penalty(open_window):
    window = open_window("regularization/l2-penalty")
    assert {"3.5400", "0.0177", "0.3744"} <= set(written(window))
    type_over(window, "strength λ", "0.1")
    assert "0.1770" in written(window)
    drag(window, "w₃", 400, 0)
    assert window.store.scene.settings.weights[2] == 2 and "6.5400" in written(window)


def test_a_click_drops_a_unit_and_the_button_draws_a_mask(open_window):
    window = open_window("regularization/dropout-train")
    assert "1.067" in written(window)
    click(window, "Keep or drop unit 3")
    assert window.store.scene.settings.mask == (1, 0, 0, 1) and "1.067" not in written(window)
    masks = set()
    for _ in range(4):
        click(window, "New mask")
        masks.add(tuple(window.store.scene.frame().numbers()["mask"]))
    assert len(masks) > 1


def test_a_later_result_is_not_shown_early():
    scene = scene_of("regularization/l2-penalty", 3)
    early = {number.id.name for number in laid_out(scene.frame()).numbers}
    assert "penalty" in early and not {"total", "gradient", "updated", "decayed"} & early


def test_the_star_goes_back_to_the_best_epoch(open_window):
    window = open_window("regularization/early-stopping")
    window.player.go(200)
    window.player.finish()
    best = window.store.scene.frame().numbers()["networks"]["large"]["best_epoch"]
    window.player.go(0)
    written(window)
    click(window, Id("best", (1,)))
    window.player.finish()
    assert window.store.scene.position == best > 0


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("l2-penalty", {"weights": [0.5, -0.2, 1, -1.5, 12, 0]}),
        ("dropout-train", {"outputs": [0.5, -0.2, 1, -1.5, 2, 0]}),
        ("dropout-train", {"view": "all"}),
        ("boundary", {"epochs": 40, "show_test": True}),
        ("boundary", {"epochs": 4, "view": "all"}),
        ("curve", {"epochs": 4, "view": "losses"}),
    ],
)
def test_every_step_fits_the_stage(name, changes):
    scene = scene_of(f"regularization/{name}", 0, **changes)
    i18n.set_language("pt_BR")
    for position in range(9) if scene.end < 9 else ["end"]:
        for size in ((740, 480), (840, 660), (1173, 660)):
            canvas = laid_out(seek(scene, position).frame(), size)
            assert not layout_faults(canvas, size), (position, size)
            assert not [label.text for label in canvas.labels if "…" in label.text], (position, size)


def test_the_mean_does_not_give_away_a_value_at_inference():
    frame = scene_of("regularization/dropout-train", 0, view="all").frame()
    means = {mean.text(3) for mean in frame.means["inverted"]}
    painting, image = (
        Painting(RegularizationView(Host()), LIGHT),
        QImage(1400, 800, QImage.Format.Format_RGB32),
    )
    for hidden, shown in (((), True), (frame.inference["inverted"], False)):
        painting.worksheet = frozenset(number.id for number in hidden)
        with QPainter(image) as painter:
            labels = painting.paint(painter, QSizeF(1400, 800), frame).labels
        assert any(mean in label.text for label in labels for mean in means - {"0.600"}) == shown


@pytest.mark.parametrize("loss", [np.inf, np.nan, 0, -1])
def test_any_saved_losses_can_be_drawn(loss):
    scene = scene_of("regularization", 3)
    state = scene.state()
    runs = tuple(replace(run, history=np.full(run.history.shape, float(loss))) for run in state.run.runs)
    frame = type(scene)(replace(state, run=Trained(state.run.edits, runs))).frame()
    assert not layout_faults(laid_out(frame), (1173, 660))


def test_another_activation_redraws_the_answers_of_the_same_start_weights(open_window):
    window = open_window("regularization/curve")
    (stage := window.page.stage).grab()
    window.store.edit({"activation": "sigmoid"})
    shown = stage.grab().toImage()
    stage.painting.layers.clear()
    assert shown == stage.grab().toImage()


def test_the_points_that_choose_the_epoch_are_never_called_a_test(qapp):
    frame = scene_of("regularization", 30, show_test=True).frame()
    labels = [label.text for label in laid_out(frame).labels]
    cards = [frame.explain(id) for id in (Id("best", (1,)), Id("loss", (1, 1)))]
    assert "validation loss" in labels
    assert "test" not in " ".join([*labels, *(card.title + card.text for card in cards)]).lower()
    large = frame.numbers()["networks"]["large"]
    assert large["best_test_loss"] == frame.runs[1].history["test_loss"].min()


def test_the_main_view_sets_the_chosen_cure_against_the_large_network(open_window):
    window = open_window("regularization/curve")
    window.player.go(30)
    window.player.finish()
    networks = window.store.scene.frame().numbers()["networks"]

    def scored():
        return {name for name, own in networks.items() if f"{own['test_loss']:.3f}" in written(window)}

    assert scored() == {"large", "l2"}
    click(window, "Fewer neurons")
    assert scored() == {"large", "small"}
    click(window, "All networks")
    assert scored() == set(networks) and window.store.scene.position == 30
    window.store.edit({"keep": 0.7})
    assert window.store.scene.settings.cure == "dropout"


def test_the_wild_fit_is_drawn_where_the_large_network_predicts():
    frame = scene_of("regularization/curve", 10).frame()
    canvas, image = paint(frame)
    zero, one = (next(x.rect.center() for x in canvas.labels if x.text == text) for text in "01")  # of y
    wild = (pixels(image)[: int(zero.y()) + 200, 80:740] == channels(LIGHT.pen)).all(axis=2)
    assert wild.any()
    highest = (zero.y() - np.flatnonzero(wild.any(axis=1))[0]) / (zero.y() - one.y())
    assert highest == pytest.approx(frame.curve(1).max(), abs=0.1)


def test_an_asked_value_does_not_show_in_the_width_of_its_edges():
    def edges(asking, keep):
        frame = scene_of("regularization/dropout-inference", keep=keep).frame()
        return pixels(paint(frame, asking=asking)[1])[80:400, 700:800]

    assert (edges(False, 0.3) != edges(False, 0.9)).any() and (edges(True, 0.3) == edges(True, 0.9)).all()


def test_another_mask_is_taken_by_a_click(open_window):
    window = open_window("regularization/dropout-train")
    masks = window.store.scene.frame().later_masks.tolist()
    other = next(k for k, mask in enumerate(masks) if mask != [1, 0, 1, 1])
    click(window, Id("later mask", (other,)))
    assert list(window.store.scene.settings.mask) == masks[other]
