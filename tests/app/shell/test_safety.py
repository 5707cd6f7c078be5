"""Work survives errors, crashes, full disks and damaged files."""

import io
import json
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from nnviz import RESOURCES
from nnviz.app import application
from nnviz.app.dialogs.worker import read_files
from nnviz.app.document import lesson_file
from nnviz.app.document.history import History, Moment
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.controls.dialogs import confirm
from nnviz.core.scene import State
from nnviz.formats.errors import InputError

Button = QMessageBox.StandardButton


def python(code, *words):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, words)], cwd=RESOURCES.parent, capture_output=True
    )


def test_an_unexpected_error_is_shown_and_logged_and_the_work_is_kept(open_window, tmp_path):
    window = open_window("network")
    window.store.edit({"input": [2, 2]})
    application.report(window, ZeroDivisionError, ZeroDivisionError("by zero"), None)
    assert "by zero" in window.message.label.text()
    assert "by zero" in (tmp_path / "application" / "errors.log").read_text()
    assert lesson_file.read_lesson(window.recovery.path).shown.state.settings.input == (2, 2)


def test_work_is_offered_back_after_a_crash_but_not_from_a_live_window(open_window, monkeypatch):
    asked = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or Button.Open)
    first, second, third = (open_window("network") for _ in range(3))
    for value, window in enumerate((first, second), 2):
        window.store.edit({"input": [value, value]})
        window.recovery.keep()
    third.files.offer_recovery()
    assert not asked
    lock = first.recovery.path.with_suffix(".lock")
    first.recovery._held.unlock()
    python(
        "import os, sys; from PySide6.QtCore import QLockFile as L; held = L(sys.argv[1]); held.lock(); "
        "os._exit(9)",
        lock,
    )
    assert lock.exists()
    third.files.offer_recovery()
    assert third.store.scene.settings.input == (2, 2) and third.store.unsaved
    assert set(lock.parent.glob("*.nnviz")) == {second.recovery.path, third.recovery.path}


@pytest.mark.parametrize("handler", ["SIG_IGN", "SIG_DFL"], ids=["full disk", "killed while writing"])
def test_a_failed_save_leaves_the_old_file_whole(handler, tmp_path):
    (path := tmp_path / "old.nnviz").write_bytes(b"old")
    limit = f"import resource, signal; signal.signal(signal.SIGXFSZ, signal.{handler}); "
    limit += "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    words = ("export", "boundary", "--step", "3", "-o", path)
    done = python(
        f"import sys; sys.dont_write_bytecode = True; from nnviz.cli import main; {limit}; sys.exit(main())",
        *words,
    )
    assert done.returncode == (2 if handler == "SIG_IGN" else -signal.SIGXFSZ) and path.read_bytes() == b"old"


def test_a_save_that_fails_keeps_the_work_for_recovery(open_window, tmp_path):
    window = open_window("network")
    window.store.edit({"input": [2, 2]})
    window.store.path = tmp_path / "gone" / "lesson.nnviz"
    assert not window.files.save() and window.store.unsaved and "lesson.nnviz" in window.message.label.text()
    assert window.recovery.path.exists()


def test_a_large_table_is_read_in_another_process(open_window, tmp_path):
    window = open_window("boundary")
    (path := tmp_path / "large.csv").write_text("a,b,c\n" + "1.25,2.5,yes\n3.5,4.75,no\n" * 10_000)
    assert read_files(window, window.store.scene.read, [path]).rows == 20_000
    path.write_bytes(bytes(range(256)) * 1000)
    with pytest.raises(InputError, match=r"large\.csv"):
        read_files(window, window.store.scene.read, [path])


def test_undo_keeps_within_its_bytes_but_counts_shared_arrays_once():
    history, shared = History(), np.zeros(60_000_000, np.uint8)
    for data in [shared] * 5:
        history.record(Moment((), (), "", Slide(State(None, data=data))))
    assert len(history.past) == 5
    for _ in range(3):
        history.record(Moment((), (), "", Slide(State(None, data=np.zeros_like(shared)))))
    assert len(history.past) == 2


def document(**slide):
    return json.dumps({"format": 1, "slides": [{"panel": "boundary", **slide}]}).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 3, "pages": []}', "newer"),
        (b"", "not an nnviz lesson"),
        (b"[" * 100_000, "not an nnviz lesson"),
        (document(settings={"hidden": [10**9]}), "hidden"),
        (document(settings={"epochs": 10**9}), "epochs"),
        (document(position=1e9), "position"),
        (document(panel="oracle"), "oracle"),
        (document(settings={"dataset": "table"}), "table"),
    ],
    ids=range(8),
)
def test_a_bad_lesson_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        lesson_file.decode(content, "bad.nnviz")


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("lesson.json", document())
        archive.writestr("bomb.npy", b"")
        archive.getinfo("bomb.npy").file_size = 4 * 10**9
    with pytest.raises(InputError, match="unpacks"):
        lesson_file.decode(buffer.getvalue(), "bomb.nnviz")


@pytest.mark.parametrize("present", [True, False])
def test_recovered_work_is_not_offered_in_front_of_the_class(present, open_window, monkeypatch, tmp_path):
    (folder := tmp_path / "application" / "recovery").mkdir(parents=True)
    (left := folder / "left.nnviz").write_bytes(lesson_file.encode(Lesson()))
    asked = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or Button.Cancel)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(QApplication, "exec", lambda *_: QApplication.processEvents() or 0)
    application.run(Lesson(current="neuron"), None, None, None, present, bare=False)
    assert bool(asked) != present and left.exists()


def test_a_long_question_is_shown_whole(open_window, monkeypatch):
    def measure(box):
        box.show()
        text = box.findChild(QLabel, "qt_msgbox_label")
        whole = text.wordWrap() and text.heightForWidth(text.width()) <= text.height()
        return Button.Yes if whole else Button.No

    monkeypatch.setattr(QMessageBox, "exec", measure)
    assert confirm(open_window("neuron"), "A question of many words. " * 4, "Yes", "No")
