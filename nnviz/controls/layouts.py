"""Rows and columns of widgets, each laid out in one call."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QWidget


def box(
    direction: QBoxLayout.Direction,
    owner: QWidget | None,
    *parts: QWidget | QLayout | None,
    margins: int | tuple[int, int, int, int] | None = None,
    spacing: int = -1,
    grow: QWidget | QLayout | None = None,
) -> QBoxLayout:
    """Spare room goes to the part `grow`, and to any None. By default, the gaps are Qt's."""
    layout = QBoxLayout(direction, owner)
    layout.setSpacing(spacing)
    if margins is not None:
        layout.setContentsMargins(*(margins,) * 4 if isinstance(margins, int) else margins)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part, part is grow)
        else:
            layout.addWidget(part, part is grow)
    return layout


hbox = partial(box, QBoxLayout.Direction.LeftToRight)
vbox = partial(box, QBoxLayout.Direction.TopToBottom)


class Bar(QWidget):
    """A part of the window, with the background that the style sheet has for its `look`."""

    def __init__(self, look: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName(look)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


class Scrolling(QScrollArea):
    """A column that scrolls up and down, and leaves the keys to what is in it."""

    def __init__(self, body: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(body)
