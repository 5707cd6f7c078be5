"""How large the window's parts and their text are. Widths are in pixels, before the window's scale."""

import math

from PySide6.QtCore import QSize

from nnviz.drawing.theme import SMALL

CONTROLS_WIDTH, SIDE_BAR_WIDTH, STRIP_WIDTH = 268, 216, 150
NARROW, CRAMPED = 1300, 800  # a narrow window has only the strip at its side, and a cramped one nothing
TEXT_SIZES = (0.9, 1.0, 1.15, 1.3, 1.5, 1.75)
SMALLEST_TYPE = 1 / 40  # of the screen's height, when presenting

_USUAL = QSize(1700, 900)  # the widgets of a larger window grow with it
_NOTCHES = 8  # to a whole scale, since each change restyles every widget
_CONTROLS_SHARE = 0.36  # of the width, at most: larger text must not shrink the stage


def working_scale(window: QSize, magnification: float) -> float:
    grown = min(window.width() / _USUAL.width(), window.height() / _USUAL.height())
    wanted = max(1, round(_NOTCHES * grown) / _NOTCHES) * magnification
    most = int(_NOTCHES * _CONTROLS_SHARE * window.width() / CONTROLS_WIDTH) / _NOTCHES
    return min(wanted, max(1, most))


def presenting_scale(window: QSize) -> float:
    return math.ceil(SMALLEST_TYPE * window.height()) / SMALL
