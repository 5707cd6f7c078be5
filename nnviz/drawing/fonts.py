"""The bundled fonts, and the measures of text set in them."""

from functools import cache, lru_cache
from typing import Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGlyphRun, QTextLayout

from nnviz import RESOURCES

SANS, SERIF, MONO = "Inter", "STIX Two Math", "JetBrains Mono"
Face = Literal["sans", "italic", "serif", "mono"]
CAP_HEIGHT = 0.73  # of the type size
LEADING = 1.35


@cache
def install() -> None:
    for path in sorted((RESOURCES / "fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFont(str(path))


@cache
def font(size: int, bold: bool = False, face: Face = "sans") -> QFont:
    install()
    made = QFont({"serif": [SERIF, SANS], "mono": [MONO, SANS, SERIF]}.get(face, [SANS, SERIF]))
    made.setItalic(face == "italic")
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text keeps its proportions at any scale, so what was measured is what is drawn.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


@cache
def _metrics(size: int, bold: bool, face: Face = "sans") -> QFontMetricsF:
    return QFontMetricsF(font(size, bold, face))


@lru_cache(maxsize=20_000)
def text_width(text: str, size: int, bold: bool = False, face: Face = "sans") -> float:
    return _metrics(size, bold, face).horizontalAdvance(text)


@lru_cache(maxsize=4096)
def glyphs(text: str, size: int, bold: bool = False, face: Face = "sans") -> list[QGlyphRun]:
    """The text, shaped, on a baseline at the origin. Shaping takes longer than drawing does."""
    layout = QTextLayout(text, font(size, bold, face))
    layout.beginLayout()
    line = layout.createLine()
    line.setNumColumns(len(text) * 2)
    line.setPosition(QPointF(0, -line.ascent()))
    layout.endLayout()
    return layout.glyphRuns()


def elided(text: str, width: float, size: int, bold: bool = False, face: Face = "sans") -> str:
    if text_width(text, size, bold, face) <= width:
        return text
    return _metrics(size, bold, face).elidedText(text, Qt.TextElideMode.ElideRight, width)


@lru_cache(maxsize=512)
def wrapped(text: str, width: float, size: int, bold: bool = False, indent: float = 0) -> tuple[str, ...]:
    """The lines of `text` at this width. The first starts `indent` in."""
    lines: list[str] = []
    for paragraph in text.split("\n"):
        line, used = "", 0 if lines else indent
        for word in paragraph.split(" "):
            if used and used + text_width(word, size, bold) > width:
                lines.append(line.rstrip())
                line, used = "", 0
            line += elided(word, width, size, bold) + " "
            used += text_width(word + " ", size, bold)
        lines.append(line.rstrip())
    return tuple(lines)


def paragraph_height(text: str, width: float, size: int, bold: bool = False) -> float:
    return len(wrapped(text, width, size, bold)) * LEADING * size
