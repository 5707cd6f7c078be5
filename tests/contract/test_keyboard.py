"""Whatever the mouse can drag in a panel, the keyboard can reach and move. Select one with `-k ID/`."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.app.document.presets import presets
from nnviz.controls.fields import tab_stops
from nnviz.controls.stage import cursor
from nnviz.panels.registry import PANELS

pytestmark = pytest.mark.parametrize("panel", PANELS, ids="{}/".format)
Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def press(key, *modifiers):
    QTest.keyClick(QApplication.focusWidget(), key, *modifiers)


def kind(handle):
    """The handles of a matrix, or of a row of bars, are one piece of code."""
    callback = handle.drag or handle.edit.set
    callback = getattr(callback, "func", callback)
    return callback.__module__, callback.__qualname__, handle.id[0] if isinstance(handle.id, tuple) else None


def show(window, slide):
    """A run gets a little past, so that there is an epoch to go back to."""
    if slide.panel.scene.run_type:  # training comes in slices of time, which no two runs cut alike
        slide = replace(slide, state=replace(slide.state, position=0))
    window.store.show(slide)
    window.player.finish()
    if window.store.scene.run_type and window.store.scene.pacing.scrubs:
        window.player.go(1)
        window.player.finish()
    QApplication.processEvents()


def state(window):
    return (
        window.store.scene.settings,
        window.store.destination,
        window.page.stage.painting.attention.selected,
    )


def test_each_kind_of_thing_to_drag_is_reached_with_g_and_moved_with_shift(panel, open_window):
    window, tried = open_window(panel, (1366, 768)), set()
    for name, slide in presets(panel).items():
        show(window, slide)
        stage = window.page.stage
        stage.repaint()
        stops = [stop for stop in cursor.grips(stage.handles) if stop.handle.drag or stop.handle.edit]
        for handle in stage.handles:
            if (handle.drag or handle.edit) and stage.handle_at(handle.rect.center()) is handle:
                assert any(cursor.same(handle, stop.handle) for stop in stops), (name, handle.id, handle.name)
        for index, stop in enumerate(stops):
            if kind(stop.handle) in tried:
                continue
            tried.add(kind(stop.handle))
            show(window, slide)
            for _ in range(index + 1):
                press(Key.Key_G)
            assert stage.painting.attention.pointer == stop.at, (name, stop.handle.name)
            before = state(window)
            for arrow in (Key.Key_Left, Key.Key_Up, Key.Key_Right, Key.Key_Down):
                for _ in range(16):
                    if state(window) == before:
                        QTest.keyPress(stage, arrow, SHIFT)
                QTest.keyRelease(stage, Key.Key_Shift)
            assert state(window) != before, (name, stop.handle.id, stop.handle.name)
    assert tried or not any(handle.drag or handle.edit for handle in stage.handles)


def test_tab_goes_down_the_controls_in_order_and_comes_round(panel, open_window):
    window = open_window(panel, (1366, 768))
    controls = window.page.controls
    for section in reversed(controls.sections):
        section.heading.setChecked(True)
    QApplication.processEvents()
    visited = []
    while len(visited) < 300 and (len(visited) < 2 or visited[-1] is not window.page.stage):
        press(Key.Key_Tab)
        visited.append(QApplication.focusWidget())
    assert visited[-1] is window.page.stage
    down = [widget for widget in visited if controls.isAncestorOf(widget)]
    assert down == tab_stops(controls) and len(down) > 3
