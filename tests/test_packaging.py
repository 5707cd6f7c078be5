"""What the installers rest on. The installers themselves are tested by `make test-installers`."""

import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from PySide6.QtCore import QLibraryInfo, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from nnviz import RESOURCES, __version__, i18n
from nnviz.app import libraries
from nnviz.app.application import FileEvents
from nnviz.app.shell.about import show_about
from nnviz.formats.errors import InputError

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings all that it needs")
ABSENT = {"libabsent.so.1": "libabsent1"}


@pytest.fixture
def desktop(monkeypatch):
    """An X11 session that lacks one library."""
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(libraries, "X11", ABSENT)
    monkeypatch.setattr(libraries, "WAYLAND", {})
    monkeypatch.setattr(libraries, "PACKAGES", ABSENT)


@on_linux
@pytest.mark.parametrize(
    "manager, cure",
    [
        ("apt", "sudo apt install libabsent1"),
        ("dnf", "sudo dnf install 'libabsent.so.1()(64bit)'"),
        ("pacman", "package manager"),
    ],
)
def test_a_missing_library_is_named_with_its_cure(desktop, monkeypatch, tmp_path, manager, cure):
    (tmp_path / manager).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=f"libabsent.so.1.*{re.escape(cure)}"):
        libraries.require_system_libraries()


@on_linux
def test_a_double_clicked_copy_names_a_missing_library_on_the_desktop(desktop, tmp_path, monkeypatch):
    (program := tmp_path / "notify-send").write_text('#!/bin/sh\necho "$@" > "$0.shown"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(InputError):
        libraries.require_system_libraries()
    assert "libabsent.so.1" in program.with_suffix(".shown").read_text()


@on_linux
def test_only_an_x11_window_needs_the_x11_libraries(desktop, monkeypatch):
    libraries.require_system_libraries(window=False)
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    libraries.require_system_libraries()
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with pytest.raises(InputError, match="libabsent"):
        libraries.require_system_libraries()


@on_linux
def test_a_window_without_a_display_is_refused_in_one_line(tmp_path):
    variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "LANG": "pt_BR.UTF-8"}
    command = [sys.executable, "-m", "nnviz"]
    done = subprocess.run(command, cwd=RESOURCES.parent, env=variables, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "Não há tela" in done.stderr


@on_linux
@pytest.mark.skipif(not shutil.which("objdump"), reason="needs binutils")
def test_the_list_has_every_library_that_qt_links_to():
    qt = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PrefixPath))
    parts = ("Core", "Gui", "Widgets", "Svg", "DBus", "XcbQpa", "WaylandClient")
    files = [qt / "lib" / f"libQt6{part}.so.6" for part in parts]
    files += [qt / "plugins" / "platforms" / f"libq{name}.so" for name in ("xcb", "wayland", "offscreen")]
    linked = set(re.findall(r"NEEDED +(\S+)", subprocess.check_output(["objdump", "-p", *files], text=True)))
    implied = r"lib(Qt6|icu|c\.|m\.|dl\.|rt\.|pthread|gcc_s|gthread)|ld-linux"  # by Qt, by C, or by glib
    assert {name for name in linked if not re.match(implied, name)} == set(libraries.PACKAGES)


def test_the_notices_name_every_dependency(monkeypatch):
    monkeypatch.syspath_prepend(RESOURCES.parent / "packaging")
    import notices

    text = notices.SUMMARY.read_text(encoding="utf-8").lower()
    assert "soupsieve" in notices.distributions()  # a dependency's dependency
    assert [name for name in notices.distributions() if not re.search(rf"\s{name}[\s,]", text)] == []
    assert f"version {metadata.version('PySide6-Essentials')}," in text


@pytest.mark.parametrize("language, credit", [("en", "Iris flowers"), ("pt_BR", "flores do conjunto Iris")])
def test_the_about_box_has_the_version_the_credits_and_the_licences(qapp, qtbot, language, credit):
    i18n.set_language(language)
    qtbot.addWidget(parent := QWidget())
    seen = []

    def read():
        dialog = qapp.activeModalWidget()
        seen.extend(label.text() for label in dialog.findChildren(QLabel))
        seen.extend(box.toPlainText() for box in dialog.findChildren(QPlainTextEdit))
        dialog.buttons.buttons()[0].click()

    QTimer.singleShot(0, read)
    show_about(parent)
    for words in (__version__, credit, "Frank Alcantara", "STIX Two Math", "Lesser General Public License"):
        assert words in "\n".join(seen)


def test_files_from_the_finder_are_opened_together(qapp, qtbot, tmp_path):
    opened, paths = [], [tmp_path / "capítulo 1.txt", tmp_path / "capítulo 2.txt"]
    parent = QObject()
    events = FileEvents(parent, opened.append)
    for path in paths:
        qapp.sendEvent(qapp, QFileOpenEvent(str(path)))
    qtbot.waitUntil(lambda: bool(opened))
    qapp.removeEventFilter(events)
    assert opened == [paths]
