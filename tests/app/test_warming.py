"""What a window puts off or spares itself, so that it never stalls."""

from PySide6.QtWidgets import QApplication

from nnviz.app import warming
from nnviz.controls.fields import NumberField


def test_warming_up_waits_while_the_player_runs(open_window, monkeypatch):
    done = []
    monkeypatch.setattr(warming, "_pieces", lambda: [lambda: done.append(1)])
    window = open_window("network")
    slices = warming.warming_up(window)
    window.player.play()
    assert next(slices) == warming.REST and not done
    window.player.pause()
    window.page.stage.animator.stop()
    assert next(slices) < warming.REST and done == [1]


def test_a_long_column_follows_the_picture_and_shows_the_latest_settings(open_window, qtbot):
    window = open_window("neuron")
    window.workspace.switch("depth")
    window.store.edit({"width": 7})
    controls = window.page.controls
    assert not controls.editors()
    qtbot.waitUntil(lambda: bool(controls.editors()))
    assert window.page.stage.handles
    assert "7" in [field.text() for field in controls.findChildren(NumberField)]


def test_a_control_that_comes_later_takes_its_own_place(open_window):
    window = open_window("huffman")
    section = window.page.controls.sections[0]
    made = len(section.widgets)
    window.store.edit({"mode": "encode"})
    window.store.edit({"mode": "build"})
    QApplication.processEvents()
    rows = [section.layout().itemAt(row).widget() for row in range(1, section.layout().count())]
    assert len(rows) > made
    assert [row.field.name for row in rows][:3] == ["mode", "message", "compare"]


def test_old_widgets_are_not_restyled_and_outlive_the_click_that_replaces_them(open_window):
    window = open_window("neuron")
    old = window.page
    window.presenter.start(full_screen=False)
    assert old.window() is not window  # it would raise if Qt had deleted it already
