from functools import partial

import numpy as np
import pytest

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from tests.support import (
    click,
    drag,
    hover,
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


def text_of(words):
    return " ".join(f"w{k}" + "." * (k % 7 == 6) for k in range(words))


def is_lit(canvas, image, id):
    """Whether the name of this row of the input table stands on the highlight."""
    rect = next(h.rect for h in canvas.handles if h.id == id and h.rect.top() > 80)
    return tuple(pixels(image)[int(rect.center().y()), int(rect.left()) + 3]) == channels(LIGHT.highlight)


@pytest.mark.parametrize(
    "name", ["skipgram-pt", "cbow-pt", "tree-pt", "negative-sampling", "sol-dia-training-step"]
)
def test_every_step_fits(name):
    i18n.set_language("pt_BR")
    scene = scene_of(f"word2vec/{name}")
    for position in range(scene.frame().period + 1):
        for size in ((740, 480), (1173, 660)):
            canvas = laid_out(seek(scene, position).frame(), size)
            assert not layout_faults(canvas, size), (position, size)


@pytest.mark.parametrize(
    "changes",
    [
        {"dimensions": 1, "decimals": 0},
        {
            "text": "anticonstitucionalissimamente otorrinolaringologista é um paralelepípedo",
            "show": "matrices",
        },
    ],
)
def test_narrow_tables_and_long_words_fit(changes):
    i18n.set_language("pt_BR")
    scene = scene_of("word2vec/cbow-en", objective="softmax", **changes)
    for position in (3, 10, 13):
        assert not layout_faults(laid_out(seek(scene, position).frame(), (740, 480)), (740, 480)), position


def test_one_huge_weight_leaves_the_others_written():
    canvas = laid_out(scene_of("word2vec/skipgram-en", input_vectors={"cat": [-1e6, 0]}).frame())
    assert {"−0.72", "−0.45"} <= {label.text for label in canvas.labels}


def test_exactly_the_changed_rows_are_lit_and_counted():
    frame = scene_of("word2vec/cbow-en", 15).frame()
    canvas, image = paint(frame)
    lit = {
        word for row, word in enumerate(frame.tokenized.words) if is_lit(canvas, image, Id("word", (row,)))
    }
    assert lit == {"cat", "drinks"}
    assert "2 of 11 rows change" in [label.text for label in canvas.labels]


def test_later_steps_are_not_shown_early():
    scene = scene_of("word2vec/skipgram-en")
    kinds = [{n.id.name for n in laid_out(seek(scene, step).frame()).numbers if n.id} for step in (3, 4, 7)]
    assert "z" in kinds[1] - kinds[0] and "delta" in kinds[2] - kinds[1] and "gu" not in kinds[2]


@pytest.mark.parametrize(("show", "copies"), [("tables", 2), ("map", 1)])
def test_fifty_words_are_all_named(show, copies):
    frame = scene_of("word2vec/skipgram-en", 13, text=text_of(50), show=show).frame()
    canvas = laid_out(frame)
    names = [label.text for label in canvas.labels if label.rect.top() > 66]
    assert all(names.count(word) >= copies for word in frame.tokenized.words)
    assert not layout_faults(canvas, (1173, 660))


def test_a_large_vocabulary_shows_the_rows_involved():
    frame = scene_of("word2vec/cbow-en", 15 * 200 + 7, text=text_of(300)).frame()
    shown = {number.id for number in laid_out(frame).numbers}
    for kind, rows in zip("vu", frame.values.times, strict=True):
        assert {Id(kind, (row, 0)) for row in rows} <= shown


def test_typing_and_dragging_a_weight(open_window):
    window = open_window("word2vec/sol-dia-training-step")
    type_over(window, Id("v", (0, 0)), "1")
    assert "0.3200" in written(window)  # 1 × 0.2 + 0.2 × 0.6
    drag(window, Id("u", (0, 0)), 0, -30)
    assert window.store.scene.settings.output_vectors["sol"][0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("show", ["network", "tables"])
def test_kept_layers_look_as_if_drawn_afresh(open_window, show):
    window = open_window("word2vec/cbow-en")
    window.store.edit({"show": show})
    stage = window.page.stage
    moves = [partial(window.player.go, step) for step in (2, 5, 6, 13, 14, 17)]
    moves += [partial(hover, window, Id("u", (1, 0))), partial(window.store.edit, {"decimals": 2})]
    for move in moves:
        move()
        kept = stage.grab().toImage()
        stage.painting.layers.clear()
        assert stage.grab().toImage() == kept, move


def test_hovering_a_word_lights_its_row(open_window):
    window = open_window("word2vec/skipgram-en")
    stage = window.page.stage
    before = pixels(stage.grab().toImage())
    hover(window, "Go to “milk”")
    changed = (pixels(stage.grab().toImage()) != before).any(axis=2)
    for cell in (Id("v", (4, 0)), Id("u", (4, 0))):
        rect = next(handle.rect for handle in stage.handles if handle.id == cell)
        assert changed[int(rect.center().y() * stage.scale), int((rect.left() - 4) * stage.scale)]


def test_clicking_the_text_and_picking_a_negative(open_window):
    window = open_window("word2vec/cbow-en")
    click(window, "Go to “cold”")
    window.player.finish()
    scene = window.store.scene
    assert scene.frame().numbers()["target_word"] == "cold"
    window.player.go(scene.position + 4)
    word = next(w for w in scene.frame().tokenized.words if w not in scene.frame().numbers()["output_words"])
    click(window, f"Pick or drop “{word}”")
    numbers = scene.frame().numbers()
    assert (numbers["target_word"], numbers["output_words"][-1]) == ("cold", word)


def test_dragging_a_word_on_the_map(open_window):
    window = open_window("word2vec/skipgram-en")
    window.store.edit({"show": "map"})
    before = window.store.scene.frame().chart.points
    drag(window, "dog", 60, 0)
    moved = window.store.scene.frame().chart.points - before
    assert moved[2, 0] > 0.1 and np.count_nonzero(moved.round(1)) == 1


def test_train_on_plays_past_the_one_update(open_window, qtbot):
    window = open_window("word2vec/sol-dia-training-step")
    window.player.go(window.store.scene.end)
    loss = window.store.scene.frame().numbers()["loss"]
    click(window, "Train on")
    qtbot.waitUntil(lambda: window.store.scene.frame().turn > 0)
    window.player.pause()
    assert window.store.scene.frame().numbers()["loss"] < loss


def test_an_opened_text_is_shown_and_undone(open_window, tmp_path):
    window = open_window("word2vec/sol-dia-training-step")
    (path := tmp_path / "a.txt").write_text("Birds sing. Cats sleep.")
    window.files.open([path])
    assert "birds" in written(window) and "lua" not in written(window)
    window.store.undo()
    assert "lua" in written(window)


@pytest.mark.parametrize(("step", "kind"), [(7, "delta"), (11, "gu")])
def test_matrices_keep_their_numbers_on_a_narrow_stage(step, kind):
    canvas = laid_out(scene_of("word2vec/sol-dia-training-step", step).frame(), (740, 480))
    assert {number.id.place[0] for number in canvas.numbers if number.id and number.id.name == kind} == {
        0,
        1,
        2,
        3,
    }
