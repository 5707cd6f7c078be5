"""How a window looks: its theme, and the size of its parts. Widths are in pixels, before its scale."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.app.document.store import Store
from nnviz.app.preferences import Preferences
from nnviz.controls import style
from nnviz.drawing.theme import SMALL, THEMES, Theme

CONTROLS_WIDTH, _SIDE_BAR_WIDTH, _STRIP_WIDTH = 268, 216, 150
NARROW, _CRAMPED = 1300, 800  # a narrow window has only the strip at its side, and a cramped one nothing
_TEXT_SIZES = (0.9, 1.0, 1.15, 1.3, 1.5, 1.75)
SMALLEST_TYPE = 1 / 40  # of the screen's height, when presenting

_USUAL = QSize(1700, 900)  # the widgets of a larger window grow with it
_NOTCHES = 8  # to a whole scale, since each change restyles every widget
_CONTROLS_SHARE = 0.36  # of the width, at most: larger text must not shrink the stage


class Look(QObject):
    changed = Signal()  # every widget must be made anew
    magnified = Signal()

    def __init__(self, window: QWidget, store: Store, preferences: Preferences, theme: str | None) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        themes, text_size = (theme, preferences.get("theme", ""), "light"), preferences.get("text size", 1.0)
        self.theme_name = next(name for name in themes if name in THEMES)
        self.magnification = min(_TEXT_SIZES, key=lambda size: abs(size - text_size))
        self.presenting = self._changing = False
        self._applied: tuple[str, float] | None = None

    @property
    def studying(self) -> bool:
        return self._store.studied and not self.presenting

    @property
    def theme(self) -> Theme:
        return THEMES[self.theme_name]

    @property
    def scale(self) -> float:
        """Of the widgets: they grow with a large window, in steps, and for the back row."""
        width, height = self._window.width(), self._window.height()
        if self.presenting:
            return math.ceil(SMALLEST_TYPE * height) / SMALL
        grown = min(width / _USUAL.width(), height / _USUAL.height())
        wanted = max(1, round(_NOTCHES * grown) / _NOTCHES) * self.magnification
        most = int(_NOTCHES * _CONTROLS_SHARE * width / CONTROLS_WIDTH) / _NOTCHES
        return min(wanted, max(1, most))

    @property
    def narrow(self) -> bool:
        return self._window.width() < NARROW * self.magnification

    @property
    def cramped(self) -> bool:
        return self._window.width() < _CRAMPED * self.magnification

    @property
    def side_bar_width(self) -> int:
        return round((_STRIP_WIDTH if self.narrow else _SIDE_BAR_WIDTH) * self.scale)

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        self._preferences.set("theme", name)
        self.changed.emit()

    def change_text_size(self, direction: int) -> None:
        index = min(max(_TEXT_SIZES.index(self.magnification) + direction, 0), len(_TEXT_SIZES) - 1)
        self.magnification = _TEXT_SIZES[index]
        self._preferences.set("text size", self.magnification)
        self.magnified.emit()

    @contextmanager
    def changing(self, presenting: bool) -> Iterator[None]:
        """Around the moves that begin or end presenting. The widgets are made anew after them."""
        self.presenting, self._changing = presenting, True
        try:
            yield
        finally:
            self._changing = False
        self.changed.emit()

    def apply(self) -> None:
        if not self._changing and self._applied != (self.theme_name, self.scale):
            self._applied = (self.theme_name, self.scale)
            QApplication.setPalette(style.palette(self.theme))
            self._window.setStyleSheet(style.style_sheet(self.theme, self.scale))
