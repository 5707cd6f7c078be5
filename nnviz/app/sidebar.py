"""The list of panels."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnviz.i18n import _
from nnviz.scenes.registry import PANELS
from nnviz.widgets.fields import button, label


class SideBar(QWidget):
    def __init__(self, switch: Callable[[str], object]) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.buttons = {id: button(_(panel.title), partial(switch, id)) for id, panel in PANELS.items()}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 10)
        layout.setSpacing(1)
        for group, panels in groupby(PANELS.values(), lambda panel: panel.group):
            layout.addWidget(label(_(group).upper(), "heading", wrap=False))
            for panel in panels:
                entry = self.buttons[panel.id]
                entry.setObjectName("panel")
                entry.setCheckable(True)
                layout.addWidget(entry)
        layout.addStretch()

    def mark(self, panel: str) -> None:
        for id, entry in self.buttons.items():
            entry.setChecked(id == panel)
