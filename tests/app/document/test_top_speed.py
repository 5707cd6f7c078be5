"""Top speed draws only the live pictures while it has no time for all."""

import time
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QRectF

from nnviz.app.document import player
from tests.support import pixels, seek


def on_screen(stage, picture):
    """What was last painted there. `grab` would paint it anew."""
    place = QRectF(picture.rect.topLeft() * stage.scale, picture.rect.size() * stage.scale).toRect()
    place.moveTopLeft(stage.mapTo(stage.window(), place.topLeft()))
    return pixels(stage.screen().grabWindow(stage.window().winId(), *place.getRect()).toImage())


@pytest.mark.parametrize(
    ("source", "live", "other"),
    [
        ("boundary", "plane", "losses"),
        ("digits/learn", "weights", "accuracy"),
        ("transformer", "model", "part"),
    ],
)
def test_a_live_picture_is_drawn_alone_as_it_is_with_the_rest(open_window, qapp, source, live, other):
    window = open_window(source, (1100, 700))
    stage = window.page.stage
    pictures = {picture.name: picture for picture in stage.painting.pictures}

    def shown(update):
        update()
        qapp.processEvents()
        return on_screen(stage, pictures[live]), on_screen(stage, pictures[other])

    before, handles = shown(stage.update), stage.handles
    seek(window.store.scene, 1)
    partly = shown(window.player.raced.emit)
    assert stage.handles is handles
    whole = shown(stage.update)
    assert (partly[0] == whole[0]).all() and (partly[0] != before[0]).any()
    assert (partly[1] == before[1]).all() and (partly[1] != whole[1]).any()


def test_live_pictures_that_have_moved_bring_a_whole_frame(open_window, qtbot):
    stage = open_window("boundary", (1100, 700)).page.stage
    handles, stage.painting.heading = stage.handles, ("A title", "")
    stage.update_live()
    qtbot.waitUntil(lambda: stage.handles is not handles)


@pytest.mark.parametrize(("paint", "least", "most"), [(0.001, 20, 20), (0.02, 3, 5)])
def test_slow_paints_make_most_frames_live_ones_but_never_the_last(
    open_window, monkeypatch, paint, least, most
):
    window, spent, frames = open_window("boundary"), [], []
    began = time.perf_counter()
    monkeypatch.setattr(player, "time", SimpleNamespace(perf_counter=lambda: began + sum(spent)))

    def slices(goal):
        while True:
            spent.append(0.002)
            yield

    monkeypatch.setattr(window.store.scene, "seek", slices)
    window.player.set_speed(len(window.store.scene.pacing.speeds) - 1)
    window.player.moved.connect(lambda: frames.append("whole"))
    window.player.raced.connect(lambda: frames.append("live"))
    window.player.play()
    for _frame in range(19):
        spent.append(paint)
        window.player._tick()
    assert len(frames) == 20 and least <= frames.count("whole") <= most
    monkeypatch.setattr(window.store.scene, "seek", lambda goal: iter(()))
    window.player.pause()
    assert frames[20:] == ["whole"]
