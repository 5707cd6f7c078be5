"""A file is written whole or not at all, and a failure names its cause."""

import errno
import os
import resource
import subprocess
import sys
from contextlib import contextmanager

import pytest
from PySide6.QtWidgets import QFileDialog

from nnviz import RESOURCES, i18n
from nnviz.app.jobs.saving import write_file, writing
from nnviz.formats.errors import InputError

TOO_LARGE = "the disk does not take a file this large"


@contextmanager
def room_for(size):
    """As on a nearly full disk, the write that crosses the limit is short, and only the next one fails."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def nnviz(*words, **options):
    command = [sys.executable, "-B", "-m", "nnviz", *map(str, words), "--lang", "en"]
    return subprocess.run(command, cwd=RESOURCES.parent, stderr=subprocess.PIPE, text=True, **options)


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "lessons" / "old.nnviz").parent.mkdir()
    path.write_bytes(b"old")
    return path


def untouched(path):
    return path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("size", [100, 40_000, 5_000_000])
@pytest.mark.parametrize("share", [0, 0.01, 0.41, 0.5, 0.9, 1])
def test_a_write_that_is_cut_anywhere_fails_and_leaves_the_old_file(old, size, share):
    with room_for(int(share * (size - 1))), pytest.raises(InputError, match=TOO_LARGE):
        write_file(old, bytes(size))
    assert untouched(old)


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("en", "Cannot write old.nnviz: the disk is full."),
        ("pt_BR", "Não foi possível gravar old.nnviz: o disco está cheio."),
    ],
)
def test_a_drive_that_reports_late_that_it_is_full_is_heard(old, language, message, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    i18n.set_language(language)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError) as raised:
        write_file(old, b"new")
    assert str(raised.value) == message and untouched(old)


def test_a_write_that_is_stopped_leaves_nothing(old):
    next(job := writing(old, bytes(5_000_000)))
    job.close()
    assert untouched(old)


def test_a_link_stays_a_link_and_a_private_file_stays_private(old, tmp_path):
    old.chmod(0o600)
    (link := tmp_path / "link.nnviz").symlink_to(old)
    write_file(link, b"new")
    assert link.is_symlink() and old.read_bytes() == b"new" and old.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("make", "cause"), [(os.mkdir, "it is a folder"), (os.mkfifo, "permission")])
def test_only_a_file_is_replaced(make, cause, tmp_path):
    make(path := tmp_path / "other.json")
    with pytest.raises(InputError, match=cause):
        write_file(path, b"new")
    assert not path.is_file()


@pytest.mark.parametrize("action", ["save", "export"])
def test_the_window_reports_a_short_write(action, open_window, old, monkeypatch):
    window = open_window("boundary")
    window.store.edit({"hidden": [64, 64, 64]})
    old = old if action == "save" else old.rename(old.with_suffix(".svg"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(old), ""))
    window.player.go(1)
    window.player.finish()
    with room_for(20_000):
        window.files.save() if action == "save" else window.exports.panel(".svg")
    assert TOO_LARGE in window.message.label.text() and untouched(old) and window.store.unsaved


def test_a_short_write_leaves_the_last_recovery_copy(open_window):
    window = open_window("boundary")
    window.store.edit({"hidden": [3]})
    window.recovery.keep()
    before = window.recovery.path.read_bytes()
    window.store.edit({"hidden": [64, 64, 64]})
    window.player.go(1)
    window.player.finish()
    with room_for(20_000):
        window.recovery.keep()
    assert window.recovery.path.read_bytes() == before
    window.recovery.keep()
    assert window.recovery.path.stat().st_size > 20_000


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("words", [("list",), ("export", "network", "-o", "-")], ids=["list", "export"])
def test_printing_to_a_full_disk_is_an_error_of_one_line(words, unbuffered, tmp_path):
    with (tmp_path / "out").open("wb") as out, room_for(100):
        done = nnviz(*words, stdout=out, env={**os.environ, "PYTHONUNBUFFERED": unbuffered})
    assert (done.returncode, done.stderr) == (2, f"nnviz: Cannot write the output: {TOO_LARGE}.\n")


def test_a_reader_that_stops_early_is_no_error():
    reading, printing = os.pipe()
    os.close(reading)
    done = nnviz("export", "network", "-o", "-", stdout=printing)
    os.close(printing)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_empty_text_gives_only_its_own_message(tmp_path):
    (empty := tmp_path / "empty.txt").touch()
    assert nnviz("export", "huffman", "--data", empty, "-o", "-").stderr == "nnviz: The text is empty.\n"
