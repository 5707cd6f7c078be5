import json

import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.app.presenting.strip import reaching
from nnviz.cli import main
from nnviz.core.formula import Id
from nnviz.formats.images import mnist
from nnviz.model.data import images
from nnviz.panels.digits.scene.settings import VIEWS
from tests.support import LEFT, NO_KEYS, click, drag, laid_out, layout_faults, place, scene_of, written


def stroke(window, *points):
    """Through places on the pad, from 0 to 1. Yields after each move, with the button still down."""
    stage = window.page.stage
    QApplication.processEvents()
    pad = next(handle.rect for handle in stage.handles if handle.name == "Draw here")
    first, *others = (place(window, pad.topLeft() + QPointF(x, y) * pad.width()) for x, y in points)
    QTest.mousePress(stage, LEFT, NO_KEYS, first)
    for at in others:
        QTest.mouseMove(stage, at)
        yield written(window)
    QTest.mouseRelease(stage, LEFT, NO_KEYS, others[-1])


def test_the_answer_follows_the_pen_and_each_stroke_is_one_undo(open_window):
    window = open_window("digits")
    assert "Prediction: 3" in written(window)
    up, across = stroke(window, (0.3, 0.45), (0.3, 0.1), (0.3, 0.12))
    assert "Prediction: 1" in up and "Prediction: 1" in across
    *_, last = stroke(window, (0.3, 0.45), (0.65, 0.45), (0.65, 0.1), (0.65, 0.8))
    assert "Prediction: 4" in last and len(window.store.scene.settings.strokes) == 2
    window.store.undo()
    assert "Prediction: 1" in written(window)
    click(window, "Clear")
    assert "Prediction: ?" in written(window) and window.store.scene.position == 30


def test_a_click_takes_a_neuron_apart_and_another_silences_it(open_window):
    window = open_window("digits")
    j = int(window.store.scene.frame().reading.a[1].values.argsort()[-2])
    click(window, f"Neuron {j + 1}")
    assert f"Neuron {j + 1} of layer 1" in written(window) and not window.store.scene.settings.silenced
    click(window, f"Neuron {j + 1}")
    assert window.store.scene.frame().reading.a[1].values[j] == 0
    click(window, "Restore")
    assert window.store.scene.frame().reading.a[1].values[j] > 0


def test_play_trains_again_from_nothing_and_undo_brings_the_network_back(open_window):
    window = open_window("digits")
    window.player.play()
    window.player.pause()
    assert window.store.scene.runs[0].reached < 2
    window.store.undo()
    assert "Prediction: 3" in written(window) and window.store.scene.position == 30


def test_a_cell_opens_its_images_and_one_of_them_goes_to_the_pad(open_window):
    window = open_window("digits/shifted")
    matrix = next(handle for handle in reversed(window.page.stage.handles) if handle.find).rect
    click(window, matrix.topLeft() + QPointF(0.25 * matrix.width(), 0.35 * matrix.height()))
    assert "“3” predicted as “2”" in written(window)
    click(window, Id("image", (int(window.store.scene.frame().gallery()[0]),)))
    assert {"Labelled “3”", "Prediction: 2"} <= set(written(window))


def test_dragging_the_step_back_undoes_the_fooling(open_window):
    window = open_window("digits/fooling")
    assert "Prediction: 8" in written(window)
    drag(window, "Step ε along the gradient", -500, 0)
    assert "Prediction: 3" in written(window)


def test_a_labelled_drawing_is_trained_on_at_once(open_window):
    window = open_window("digits")
    window.store.edit({"dataset": "blank"})
    list(stroke(window, (0.2, 0.8), (0.5, 0.2), (0.8, 0.8)))
    dict(next(handle for handle in window.page.stage.handles if handle.name == "Add as ▾").menu)["house"]()
    window.player.finish()
    *_, last = stroke(window, (0.1, 0.5), (0.3, 0.1), (0.5, 0.5))
    assert {"Prediction: house", "Your drawings: 1"} <= set(last)


@pytest.mark.parametrize(
    "changes",
    [
        {"shift": -3, "silenced": [(0, 0), (1, 1)], "neuron": (1, 4), "cell": (3, 3), "centre": False},
        {"hidden": [64] * 8, "activation": "prelu", "sample": 3},
        {"dataset": "blank", "hidden": [1], "classes": ", ".join(f"a long name {k}" for k in range(12))},
    ],
)
def test_every_view_fits_a_small_stage(qapp, changes):
    i18n.set_language("pt_BR")
    for view in VIEWS:
        canvas = laid_out(scene_of("digits", 0, view=view, **changes).frame(), (740, 480))
        assert not layout_faults(canvas, (740, 480)), view


def test_the_command_line_reads_a_picture_with_the_trained_network(tmp_path):
    Image.fromarray(255 - mnist().pixels[3500]).resize((200, 200)).save(tmp_path / "seven.jpg")
    assert not main(
        ["export", "digits", "--data", str(tmp_path / "seven.jpg"), "-o", str(tmp_path / "a.json")]
    )
    found = json.loads((tmp_path / "a.json").read_text())
    assert (found["prediction"], found["epoch"]) == (7, 30) and found["probabilities"][7] > 0.9


def test_a_slides_preview_has_the_map_unfolded(monkeypatch):
    monkeypatch.setattr("nnviz.panels.digits.scene.frame.MAPPED", 20)
    scene = scene_of("digits", 0, view="map", perplexity=3)
    list(reaching(scene, 0))
    assert scene.frame().tsne.finished


def test_the_weights_are_exported_in_small_pieces():
    pieces = scene_of("digits", 0, hidden=[3]).export(".csv")
    lines = [piece.count(b"\n") for piece in pieces]
    assert max(lines) <= 500 and sum(lines) > 3 * 784


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
def test_the_script_and_the_notebook_are_made_with_many_pauses(suffix):
    *pauses, text = scene_of("digits", 0, hidden=[16], examples=400).export(suffix)
    assert len(pauses) >= 16 + 10 and not any(pauses) and text


def test_the_first_batch_makes_only_the_variations_that_it_uses(monkeypatch):
    made, sources = [], images._sources
    monkeypatch.setattr(images, "_sources", lambda side, draws: made.append(draws) or sources(side, draws))
    monkeypatch.setattr(images, "_variations", images._Variations)
    x = mnist().pixels[:64].reshape(64, -1)
    assert (images.varied(x[:8], 0, 0, 0) == images.varied(x, 0, 0, 0)[:8]).all()
    assert [draws.shape[1] for draws in made] == [8, 64]
