"""F1: what the present panel does, and the keys."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QMenu, QScrollArea, QWidget

from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import label, named
from nnviz.controls.layouts import vbox
from nnviz.i18n import _

Groups = dict[str, list[tuple[str, str]]]  # under each heading, keys and what they do


def help_dialog(
    parent: QWidget, title: str, text: str, actions: Iterable[QAction], lesson: bool = True
) -> Dialog:
    """An assignment is no `lesson`, and has none of its keys."""
    own = {heading: keys for heading, keys in _own_keys().items() if lesson or heading != _("In a lesson")}
    words = label(title, "title"), label(text.replace("\n", "\n\n"))
    vbox(body := QWidget(), *words, _columns(own), _columns(_menu_keys(actions)), None)
    area = named(QScrollArea(widgetResizable=True), title)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(body)
    dialog = Dialog(parent, _("Help"), area)
    dialog.only_close()
    dialog.resize((QSize(58, 44) * dialog.fontMetrics().height()).boundedTo(parent.size() * 0.94))
    area.setFocus()  # so that the arrows scroll
    return dialog


def _native(keys: str | QKeySequence) -> str:
    """As this system writes them. On a Mac, what Qt calls Ctrl is ⌘."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _own_keys() -> Groups:
    control = _native("Ctrl+A").removesuffix("A").removesuffix("+")
    return {
        _("In a lesson"): [
            ("Page Down", _("Reveal the result, take a step, train, or turn the slide")),
            ("↓ / Enter / ↑", _("While presenting, go on or back, as some clickers do")),
            ("1 … 6", _("Pick that choice of a question")),
            ("0 … 9", _("Begin an answer. Enter checks it")),
            ("W", _("While studying, open or close the explanation")),
            ("F6", _("Go round the picture, the controls and the bars")),
            ("Tab", _("Go to the next control. Space or Enter presses it")),
            ("Esc", _("Come back from a control, or out of the picture")),
        ],
        _("In the picture"): [
            ("G / Shift+G", _("Go to the next or the previous thing to change")),
            (_("Arrows"), _("Go to its neighbour. With {key}, move freely").format(key=control)),
            (_("Shift+arrows"), _("Drag it. With {key} too, drag finely").format(key=control)),
            ("Enter", _("Click it: type over it, or see its formula")),
            ("Tab", _("While typing over a number, go on to the next")),
            ("Shift+F10", _("Open its menu")),
            ("+ / −", _("Zoom")),
        ],
    }


def _menu_keys(actions: Iterable[QAction]) -> Groups:
    groups: Groups = {}
    for action in actions:
        if action.shortcuts() and isinstance(menu := action.parent(), QMenu):
            group = groups.setdefault(menu.title().replace("&", "") or _("In class"), [])
            group.append((" / ".join(map(_native, action.shortcuts())), action.text().removesuffix("…")))
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _columns(groups: Groups) -> QHBoxLayout:
    """Two of them. Each group goes into the one that is shorter so far."""
    both, grids = QHBoxLayout(), (QGridLayout(), QGridLayout())
    both.setSpacing(24)
    for heading, entries in groups.items():
        grid = min(grids, key=QGridLayout.count)
        grid.addWidget(label("\n" + heading.upper(), "kicker"), grid.rowCount(), 0, 1, 2)
        for row, (key, meaning) in enumerate(entries, grid.rowCount()):
            grid.addWidget(label(key, "key", wrap=False), row, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label(meaning), row, 1)
    for grid in grids:
        grid.setSpacing(5)
        grid.setColumnMinimumWidth(0, 136)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        both.addLayout(grid, 1)
    return both
