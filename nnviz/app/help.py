"""F1: what the present panel does, and the keys."""

from collections.abc import Iterable

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QFrame, QGridLayout, QScrollArea, QWidget

from nnviz.i18n import _
from nnviz.widgets.dialogs import Dialog
from nnviz.widgets.fields import label


def help_dialog(parent: QWidget, title: str, text: str, actions: Iterable[QAction]) -> Dialog:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (" / ".join(key.toString(native) for key in action.shortcuts()), action.text())
        for action in actions
        if action.shortcuts()
    ]
    on_the_picture = [
        ("Tab", _("Go to the next control, or into the picture")),
        (_("Arrows"), _("In the picture, go to the next number or grip")),
        ("Enter", _("Click it")),
        (_("Shift+arrows"), _("Drag it")),
        (_("Ctrl+arrows"), _("Move freely, as over a plot")),
        ("+ / −", _("Zoom")),
    ]
    grid = QGridLayout(body := QWidget())
    grid.setHorizontalSpacing(14)
    grid.addWidget(label(title, "title"), 0, 0, 1, 4)
    grid.addWidget(label(text.replace("\n", "\n\n") + "\n"), 1, 0, 1, 4)
    entries = on_the_picture + keys
    for index, (key, meaning) in enumerate(entries):
        column, row = divmod(index, (len(entries) + 1) // 2)
        grid.addWidget(label(key, "key", wrap=False), row + 2, 2 * column)
        grid.addWidget(label(meaning.removesuffix("…")), row + 2, 2 * column + 1)
        grid.setColumnStretch(2 * column + 1, 1)
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setAccessibleName(title)
    area.setWidget(body)
    dialog = Dialog(parent, _("Help"), area)
    dialog.verdict.hide()
    dialog.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
    dialog.resize((QSize(54, 44) * dialog.fontMetrics().height()).boundedTo(parent.size() * 0.94))
    return dialog
