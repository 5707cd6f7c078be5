"""What travels at a step, in the picture, in the window and in a GIF."""

import io

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication

from nnviz.app.document.lesson import Lesson
from nnviz.controls.painting import Painting
from nnviz.core.formula import Id
from nnviz.drawing import motion
from nnviz.drawing.host import Host
from nnviz.drawing.motion import Block, Change, Trip
from nnviz.drawing.theme import LIGHT
from nnviz.panels.registry import panel_of
from nnviz.panels.views import view_type
from tests.support import exported, hover, laid_out, paint_with, pixels, scene_of

pytestmark = pytest.mark.usefixtures("qapp")


def planned(source, step, asking=False, **changes):
    frame = scene_of(source, step, **changes).frame()
    painting = Painting(view_type(panel_of(frame.settings).id)(Host()), LIGHT, asking=asking)
    canvas, image = paint_with(painting, frame, (1100, 660))
    return painting.motion(), canvas, image


def of_kind(moving, kind):
    return [move for move in moving.moves if isinstance(move, kind)]


def ends_at(trip, canvas, start, end):
    places = (canvas.places_of([id])[0] for id in (start, end))
    return all(place.contains(trip.path.pointAtPercent(t)) for t, place in enumerate(places))


def test_inputs_run_along_their_edges_to_the_neuron():
    moving, canvas, _image = planned("network", 1)
    trips = of_kind(moving, Trip)
    assert [trip.value.id for trip in trips] == [Id("x", (0,)), Id("x", (1,))]
    assert all(ends_at(trip, canvas, trip.value.id, Id("a", (0, 0))) for trip in trips)


def test_the_error_runs_backwards_in_purple():
    moving, canvas, image = planned("network", 10)
    [trip] = of_kind(moving, Trip)
    assert trip.value.id == Id("delta", (1, 0)) and ends_at(trip, canvas, Id("a", (1, 0)), Id("a", (0, 1)))
    with QPainter(image) as painter:
        moving.draw(painter, sum(trip.span) / 2)
    middle = trip.path.pointAtPercent(0.5).toPoint()
    assert image.pixelColor(middle.x(), middle.y() - 10) == QColor(LIGHT.gradient)


def test_an_updated_weight_changes_from_the_old_value_to_the_new():
    changes = of_kind(planned("network", 17)[0], Change)
    assert [round(one.new.value - one.old.value, 5) for one in changes] == [0.00069, 0.00034, 0.00069]


def test_with_no_edge_the_operands_go_into_the_formula_and_the_result_comes_out():
    moving, canvas, _image = planned("softmax", 4)
    *operands, result = of_kind(moving, Trip)
    assert len(operands) == 3 and result.span[0] > operands[0].span[0]
    for trip, (picture, formula) in [*((trip, (0, 1)) for trip in operands), (result, (1, 0))]:
        first, *_others, last = canvas.places_of([trip.value.id])
        assert first.contains(trip.path.pointAtPercent(picture))
        assert last.contains(trip.path.pointAtPercent(formula))


def test_every_runner_of_a_race_steps_and_its_loss_goes_to_its_name():
    moving, canvas, _image = planned("descent", 3)
    frame = scene_of("descent", 3).frame()
    losses = {trip.value: trip for trip in of_kind(moving, Trip) if trip.color and trip.labelled}
    for runner in frame.runners:
        [chip] = canvas.places_of([Id("runner", (runner.look,))])
        assert chip.contains(losses[frame.reached(runner).loss].path.pointAtPercent(1))
    assert not any(trip.color for trip in of_kind(planned("descent", 3, asking=True)[0], Trip))


@pytest.mark.parametrize(
    ("source", "step", "asking", "texts"),
    [
        ("huffman/encode-en", 1, False, ["black", "1", "0", "1"]),
        ("huffman/encode-en", 1, True, ["black"]),
        ("huffman/decode-en", 1, False, ["0"]),
        ("huffman/decode-en", 2, False, ["0", "cat"]),
    ],
)
def test_symbols_and_bits_travel_between_the_message_and_the_tree(source, step, asking, texts):
    assert [trip.value.text for trip in of_kind(planned(source, step, asking)[0], Trip)] == texts


def test_the_perceptron_counts_its_weights_while_its_line_glides_and_not_again():
    assert not of_kind(planned("perceptron", 2)[0], Change)
    halfway = laid_out(scene_of("perceptron", 2.5).frame(), (1100, 660))
    assert {"0.75", "b = −0.5"} <= {label.text for label in halfway.labels}


def test_values_travel_once_a_glide_has_arrived(open_window, monkeypatch):
    window = open_window("huffman")
    monkeypatch.setattr(motion, "SECONDS", 1e6)
    window.player.step(1)
    assert not window.page.stage.animator.running
    window.player.go(1)
    assert window.page.stage.animator.running


def test_a_whole_matrix_travels_as_one_block():
    moving, _canvas, _image = planned("attention/mask-en", 2)
    assert len(of_kind(moving, Block)) == 2 and not of_kind(moving, Trip)


@pytest.mark.parametrize(("source", "step"), [("network", 1), ("network", 17), ("softmax", 4)])
def test_nothing_that_travels_tells_a_hidden_result(source, step):
    moving, canvas, _image = planned(source, step, asking=True)
    assert moving.moves and not of_kind(moving, Change)
    assert not any(canvas.hidden(trip.value.id) for trip in of_kind(moving, Trip))


def test_a_second_press_never_waits_and_the_switch_turns_motion_off(open_window, monkeypatch):
    window = open_window("network")
    monkeypatch.setattr(motion, "SECONDS", 1e6)
    stage = window.page.stage
    for step in (1, 2):
        window.player.step(1)
        assert window.store.scene.position == step and stage.animator.running
    at_first = stage.grab().toImage()
    monkeypatch.setattr(stage.animator, "_time", lambda: 0.4)
    assert stage.grab().toImage() != at_first
    window.player.step(-1)
    assert not stage.animator.running
    window.workspace.set_motion(False)
    window.player.step(1)
    assert not stage.animator.running and stage.grab().toImage() == at_first


def test_a_gif_has_the_motion_and_rests_on_the_plain_picture():
    scene, size = scene_of("network", 1), (640, 360)
    gif = Image.open(io.BytesIO(exported(scene, Lesson(), ".gif", "light", size)))
    frames = (np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif))
    _overview, first, *moving, last = frames
    assert sum(np.abs(frame - first).max() > 100 for frame in moving) >= 10
    assert np.abs(last - first).max() < 100  # each part of a frame has a palette of its own


def test_a_gif_keeps_the_colour_of_a_small_mark():
    gif = Image.open(io.BytesIO(exported(scene_of("descent", 1), Lesson(), ".gif", "light", (960, 540))))
    for frame in list(map(Image.Image.copy, ImageSequence.Iterator(gif)))[1::18]:
        apart = np.abs(np.array(frame.convert("RGB"), int) - QColor(LIGHT.classes[2]).getRgb()[:3])
        assert apart.max(axis=2).min() < 16  # Adam's green


def test_a_number_that_drags_says_so_under_the_pointer(open_window):
    window = open_window("network")
    ink, stage = QColor(LIGHT.ink).getRgb()[:3], window.page.stage
    dark = []
    for id in (Id("loss"), Id("w", (0, 0, 0))):
        hover(window, id)
        QApplication.processEvents()
        dark.append((pixels(stage.grab().toImage()) == ink).all(axis=2).sum())
    assert dark[1] > dark[0] + 3000


def test_a_card_keeps_clear_of_the_clicked_number_and_is_in_large_type():
    frame = scene_of("boundary", 0).frame()
    plain = laid_out(frame, (900, 520))
    explained = [handle for handle in plain.handles if handle.id and frame.explain(handle.id)]
    for handle in (min(explained, key=lambda h: h.rect.y()), max(explained, key=lambda h: h.rect.y())):
        canvas = laid_out(frame, (900, 520), selected=handle.id)
        card = next(h.rect for h in canvas.handles if h.rect.width() == 860 and h.id is None and not h.name)
        assert not card.intersects(handle.rect)
        assert max(label.size for label in canvas.labels if card.contains(label.rect)) >= 20


def test_a_dense_network_labels_only_the_weights_of_the_step():
    frame = scene_of("network/network-3-4-3-2", 2).frame()
    labelled = {number.id.place for number in laid_out(frame, (1700, 1000)).numbers if number.id.name == "w"}
    assert labelled == {(0, 1, i) for i in range(3)}
