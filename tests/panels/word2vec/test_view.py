from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from tests.support import (
    LEFT,
    NO_KEYS,
    click,
    drag,
    hover,
    laid_out,
    layout_faults,
    paint,
    pixels,
    place,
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
    ("name", "show"),
    [
        *((name, "vectors") for name in ("skipgram-pt", "cbow-pt", "tree-pt", "negative-sampling")),
        *((name, "network") for name in ("skipgram-pt", "cbow-pt", "tree-pt", "negative-sampling")),
        ("sol-dia-training-step", "matrices"),
    ],
)
def test_every_step_fits(name, show):
    i18n.set_language("pt_BR")
    scene = scene_of(f"word2vec/{name}", show=show)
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
    canvas = laid_out(
        scene_of("word2vec/skipgram-en", input_vectors={"cat": [-1e6, 0]}, show="network").frame()
    )
    assert {"−0.72", "−0.45"} <= {label.text for label in canvas.labels}


def test_exactly_the_changed_rows_are_lit_and_counted():
    frame = scene_of("word2vec/cbow-en", 15, show="network").frame()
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
    frame = scene_of("word2vec/cbow-en", 15 * 200 + 7, text=text_of(300), show="network").frame()
    shown = {number.id for number in laid_out(frame).numbers}
    for kind, rows in zip("vu", frame.values.times, strict=True):
        assert {Id(kind, (row, 0)) for row in rows} <= shown


def test_typing_and_dragging_a_weight(open_window):
    window = open_window("word2vec/sol-dia-training-step")
    type_over(window, Id("v", (0, 0)), "1")
    assert "0.3200" in written(window)  # 1 × 0.2 + 0.2 × 0.6
    drag(window, Id("u", (0, 0)), 0, -30)
    assert window.store.scene.settings.output_vectors["sol"][0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("show", ["vectors", "network", "tables"])
def test_kept_layers_look_as_if_drawn_afresh(open_window, show):
    window = open_window("word2vec/cbow-en")
    window.store.edit({"show": show})
    stage = window.page.stage
    moves = [partial(window.player.go, step) for step in (2, 5, 6, 13, 14, 17)]
    moves += [partial(hover, window, Id("v", (1, 0))), partial(window.store.edit, {"decimals": 2})]
    for move in moves:
        move()
        kept = stage.grab().toImage()
        stage.painting.layers.clear()
        assert stage.grab().toImage() == kept, move


def test_hovering_a_word_lights_its_row(open_window):
    window = open_window("word2vec/skipgram-en")
    click(window, "network")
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


def test_dragging_an_output_vector_along_h_raises_its_score(open_window):
    window = open_window("word2vec/skipgram-en")
    before = window.store.scene.frame().numbers()
    drag(window, "drinks′", -40, -20)
    after = window.store.scene.frame().numbers()
    assert np.flatnonzero(after["z"] > before["z"]).tolist() == [1]
    assert np.array_equal(after["input_vectors"], before["input_vectors"])


def test_the_axes_hold_still_under_a_drag(open_window):
    window = open_window("word2vec/skipgram-en")

    def dot(name):
        return [handle.rect.center() for handle in window.page.stage.handles if handle.name == name][-1]

    hover(window, "water′")  # Qt sends no move to where an earlier test left the pointer
    hover(window, "drinks′")
    before, stage, start = dot("water′"), window.page.stage, place(window, "drinks′")
    QTest.mousePress(stage, LEFT, NO_KEYS, start)
    QTest.mouseMove(stage, start + QPoint(-150, 60))
    QApplication.processEvents()
    during = dot("water′")
    QTest.mouseRelease(stage, LEFT, NO_KEYS, start + QPoint(-150, 60))
    assert window.store.history.past and during == before


@pytest.mark.parametrize("source", ["skipgram-en", "cbow-en", "tree-en", "negative-sampling"])
def test_the_plane_keeps_the_scores_and_the_pull_and_push_make_the_gradient(source):
    frame = scene_of(f"word2vec/{source}").frame()
    plane, trace = frame.plane, frame.values.trace
    assert plane.old[1][trace.output_rows] @ plane.h == pytest.approx(trace.scores)
    assert plane.pull + plane.push == pytest.approx(plane.projection(-trace.hidden_gradient))
    wanted = trace.labels == 1
    pull = (1 - trace.predictions[wanted]) @ trace.output_vectors[wanted]
    assert plane.pull == pytest.approx(plane.projection(pull))


@pytest.mark.parametrize("show", ["vectors", "network"])
def test_each_probability_stands_once(show):
    canvas = laid_out(scene_of("word2vec/skipgram-en", 5, show=show).frame())
    assert [label.text for label in canvas.labels].count("0.206") == 1


@pytest.mark.parametrize("step", [7, 8, 9, 10])
def test_no_arrow_gives_away_a_gradient_that_is_asked(step):
    frame = scene_of("word2vec/skipgram-en", step).frame()

    def purple(asking):
        on_the_map = pixels(paint(frame, asking=asking)[1])[110:470, :600]
        return (on_the_map == channels(LIGHT.gradient)).all(axis=-1).sum()

    assert purple(False) > 100 and purple(True) == 0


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


def test_the_mean_of_the_context_is_not_written_before_its_step():
    scene = scene_of("word2vec/cbow-en", show="vectors", decimals=4)
    for position in range(1, 5):
        frame = seek(scene, position).frame()
        written = {label.text for label in laid_out(frame, (1173, 660)).labels}
        assert (frame.values.h[0].text(4) in written) == (frame.topic == "mean")


def test_the_last_step_counts_no_rows_of_a_table_that_it_does_not_show():
    scene = scene_of("word2vec/sol-dia-training-step", show="vectors")
    counts = [
        [label.text for label in laid_out(seek(scene, position).frame(), (1173, 660)).labels]
        for position in (11, 13)
    ]
    assert ["4 of 4 rows change" in texts for texts in counts] == [True, False]


def test_two_products_stand_side_by_side_on_a_low_wide_stage():
    frame = scene_of("word2vec/sol-dia-training-step", 4, show="matrices").frame()
    first, second = (
        next(label.rect for label in laid_out(frame, (1300, 500)).labels if label.text == shape)
        for shape in ("2 × 4", "4 × 2")
    )
    assert abs(second.left() - first.left()) > 400
