"""Every colour, type size and line width, for the stage and the widgets alike."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from pyqtgraph import ColorMap
from PySide6.QtGui import QColor

from nnviz.core.formula import Num
from nnviz.i18n import C_, N_
from nnviz.model.arrays import Array

# Sizes are in stage units, which the stage scales to the window, the projector or the exported figure.
SMALL, BODY, HEADING, LARGE, FORMULA = 14, 16, 18, 22, 26
HAIRLINE, THIN, LINE, THICK = 1.0, 1.5, 2.5, 4.0
GAP = 16
CONTRAST = 4.5
CLASS_ROUNDS = 5  # of twelve colours: enough for a table's 50 classes


@dataclass(frozen=True)
class Theme:
    """Colours are "#rrggbb"."""

    label: str
    background: str
    panel: str  # side bar, controls and cards
    border: str
    grid: str
    ink: str
    muted: str
    accent: str
    highlight: str  # the current step
    positive: str = "#0072b2"
    negative: str = "#d55e00"
    gradient: str = "#7b3fb5"
    good: str = "#009e73"
    pen: str = "#e0115f"
    pale: float = 0.4  # the strongest tint that numbers are written on
    # A loss surface, from low to high. No class has these hues, and all are far weaker than a class's colour.
    terrain: tuple[str, ...] = ("#fffde9", "#eef5d0", "#cfe6dc", "#b6c9ea", "#9ea5dc")
    # Okabe and Ito's colours, then four more. Class 1 is "positive", as a sigmoid output's high values are.
    # Further classes take them again, each time with other markers.
    classes: tuple[str, ...] = CLASS_ROUNDS * (
        *("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#b8a900", "#555555"),
        *("#882255", "#332288", "#8c6d31", "#44aa99"),
    )

    def signed(self, value: float) -> str:
        return self.positive if value > 0 else self.negative if value < 0 else self.muted

    def color_of(self, number: Num) -> str:
        if number.role == "signed":
            return self.signed(number.value)
        return self.gradient if number.role == "gradient" else self.ink

    def tint(self, color: str, strength: float) -> str:
        """`color` faded towards the background."""
        return mix(self.background, color, round(strength, 2))

    def shade(self, value: float, strength: float = 0.5) -> str:
        """The fill for a value between −1 and 1, pale enough to write on."""
        return self.tint(self.signed(value), strength * min(abs(value), 1) if value == value else 0)

    def readable(self, color: str, on: str | None = None) -> str:
        """The shade of `color` that can be read on `on`, by default on any of the theme's surfaces."""
        return _readable(color, (on,) if on else (self.background, self.panel, self.highlight))

    def diverging(self, values: Array, strength: float = 1.0) -> Array:
        """Pixels for `Canvas.image`: −1 is the negative colour, 0 the background, 1 the positive colour."""
        colors = (self.tint(self.negative, strength), self.background, self.tint(self.positive, strength))
        return colormap(values, colors, -1, 1)


LIGHT = Theme(
    N_("Light"),
    background="#ffffff",
    panel="#f3f5f9",
    border="#cfd5df",
    grid="#e8ebf1",
    ink="#1a2230",
    muted="#566074",
    accent="#2456d6",
    highlight="#ffe59a",
)
DARK = Theme(
    N_("Dark"),
    background="#14181f",
    panel="#1e242e",
    border="#3d4656",
    grid="#272e3a",
    ink="#eef1f6",
    muted="#aab4c5",
    accent="#7ba4ff",
    highlight="#574713",
    positive="#3fa2e0",
    negative="#f5802e",
    gradient="#bd93f0",
    good="#2fc79c",
    pale=0.58,
    terrain=("#0a1033", "#141f4d", "#222f68", "#353f80", "#4d5596"),
    classes=CLASS_ROUNDS
    * (
        *("#f5802e", "#3fa2e0", "#2fc79c", "#e08fbd", "#f0b429", "#9ad6f7", "#f0e442", "#bbbbbb"),
        *("#d9577f", "#8f82f0", "#bf9b56", "#7fd6c8"),
    ),
)
HIGH_CONTRAST = replace(
    LIGHT,
    label=C_("theme", "High contrast"),
    panel="#f2f2f2",
    border="#000000",
    grid="#c4c4c4",
    ink="#000000",
    muted="#1c1c1c",
    accent="#0030b0",
    positive="#00558a",
    negative="#b04400",
    gradient="#5c1f99",
    good="#006b4d",
    terrain=("#fffde9", "#f5f8d8", "#e0efe2", "#d0dcf4", "#bfc3ee"),
)
THEMES = {"light": LIGHT, "dark": DARK, "contrast": HIGH_CONTRAST}


@lru_cache(maxsize=4096)
def qcolor(color: str, alpha: float = 1.0) -> QColor:
    made = QColor(color)
    made.setAlphaF(alpha)
    return made


def channels(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:]))


@lru_cache(maxsize=4096)
def mix(start: str, end: str, share: float) -> str:
    pairs = zip(channels(start), channels(end), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def contrast(one: str, other: str) -> float:
    """WCAG's contrast ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(color: str) -> float:
    red, green, blue = (
        c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in channels(color)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@lru_cache(maxsize=4096)
def _readable(color: str, surfaces: tuple[str, ...]) -> str:
    extreme = max("#000000", "#ffffff", key=lambda end: contrast(end, surfaces[0]))
    shades = (mix(color, extreme, step / 25) for step in range(25))
    return next((s for s in shades if min(contrast(s, surface) for surface in surfaces) >= CONTRAST), extreme)


def packed(rgb: Array) -> Array:
    """(..., 3) channels from 0 to 255, as opaque 32-bit pixels."""
    whole = rgb.astype(np.uint32)
    return 0xFF000000 | whole[..., 0] << 16 | whole[..., 1] << 8 | whole[..., 2]


@cache
def ramp(colors: tuple[str, ...]) -> Array:
    """255 pixels that pass evenly through `colors`."""
    return packed(np.round(255 * ColorMap(None, colors).getLookupTable(nPts=255, mode=ColorMap.FLOAT)))


@cache
def _lookup_table(colors: tuple[str, ...]) -> Array:
    return np.insert(ramp(colors), 0, 0)


def colormap(values: Array, colors: tuple[str, ...], low: float = 0, high: float = 1) -> Array:
    """Pixels for values from `low` to `high`. What is not a number is left transparent."""
    step = (high - low) / 254
    index = np.subtract(values, low - 1.5 * step, dtype=float)
    index *= 1 / step
    np.minimum(np.maximum(index, 1, out=index), 255, out=index)
    np.fmax(index, 0, out=index)  # which turns NaN into 0
    return _lookup_table(colors).take(index.astype(np.uint8))
