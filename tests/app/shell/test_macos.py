"""What Qt needs of us on macOS, as far as it can be seen on any system."""

import os
import subprocess
import sys

from PySide6.QtCore import QTranslator
from PySide6.QtWidgets import QCheckBox, QLabel, QMenu

from nnviz import RESOURCES
from nnviz.app.shell.help import help_dialog


def test_qt_is_told_the_arguments_so_that_none_comes_back_as_a_file_to_open():
    code = "from nnviz.app.application import start; print(ascii(start().arguments()))"
    words = [sys.executable, "-c", code, "course/2", "--slide", "3", os.fsdecode(b"not utf-8 \xe7.nnviz")]
    done = subprocess.run(words, cwd=RESOURCES.parent, capture_output=True, text=True, check=True)
    assert "'course/2', '--slide', '3'" in done.stdout


def test_no_menu_is_empty_before_it_opens(open_window):
    menus = [menu for menu in open_window("network").menus.findChildren(QMenu) if menu.title()]
    assert len(menus) > 10 and [menu.title() for menu in menus if menu.isEmpty()] == []


def test_the_authors_tools_can_be_switched_off_when_the_window_has_no_menu_bar(open_window, qapp):
    window = open_window("course/1")
    window.workspace.study(False)
    window.menus.hide()
    qapp.processEvents()
    (switch,) = (box for box in window.findChildren(QCheckBox, "switch") if box.isVisible())
    switch.click()
    assert window.studying


def test_the_help_names_the_modifier_as_the_system_does(open_window, qapp):
    class Mac(QTranslator):
        def isEmpty(self):
            return False

        def translate(self, context, text, *_):
            return "Cmd" if (context, text) == ("QShortcut", "Ctrl") else text

    window = open_window("network")
    qapp.installTranslator(mac := Mac())
    try:
        dialog = help_dialog(window, "", "", window.actions())
    finally:
        qapp.removeTranslator(mac)
    text = " ".join(label.text() for label in dialog.findChildren(QLabel))
    assert "With Cmd, move" in text and "Cmd+S" in text and "Ctrl" not in text
