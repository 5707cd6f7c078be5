"""A teacher's LaTeX formula as SVG outlines."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

_SHAPES = {"svg", "g", "path", "rect", "line", "polyline", "ellipse"}  # nothing that links or loads
_GEOMETRY = {
    "viewBox",
    "d",
    "x",
    "y",
    "width",
    "height",
    "x1",
    "y1",
    "x2",
    "y2",
    "cx",
    "cy",
    "rx",
    "ry",
    "points",
    "stroke-width",
}
_LARGE_OPERATORS = set("∑∏∐⋃⋂⋁⋀⨁⨂⨀")
_MOST_EFFORT, _MOST_EFFORT_IN_TEXT = 8000, 2500  # 8000 is about a second
_LONGEST_IN_TEXT = 600
_SIZE = 24
_SIGNS = {
    **{"cdot": "·", "times": "×", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "approx": "≈"},
    **{"to": "→", "leftarrow": "←", "sum": "Σ", "partial": "∂", "nabla": "∇", "sqrt": "√", "infty": "∞"},
    **{"lambda": "λ", "varepsilon": "ε", "dots": "…", "top": "T", "quad": " ", "hat": "^"},
    **dict.fromkeys(("left", "right", "text", "mathrm", "mathbf", "operatorname"), ""),
}


class Outlines(NamedTuple):
    """A formula for a line of text. Its measures are in type sizes, from the baseline."""

    svg: str
    width: float
    ascent: float
    descent: float


def _effort(element: ElementTree.Element) -> int:
    """ziamath lays out a row's parts twice, so its time doubles with each level of nesting."""
    repeats = 2 if element.tag.endswith(("mrow", "msqrt", "mtd", "mstyle", "menclose", "mpadded")) else 1
    return 1 + repeats * sum(map(_effort, element))


def _tighten(element: ElementTree.Element) -> None:
    """ziamath gives a letter a wide hat with a gap before it, and spaces ∂ as it would a plus sign."""
    if element.tag.endswith("mover") and element[-1].text == "\N{COMBINING CIRCUMFLEX ACCENT}":
        if len("".join(element[0].itertext())) == 1:
            element[-1].text = "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"
            element[-1].set("stretchy", "false")
    elif element.text in ("∂", "∇"):
        element.set("rspace", "0")


@lru_cache(maxsize=64)
def formula_svg(latex: str, inline: bool = False, in_text: bool = False) -> str | None:
    """Drawn in `currentColor`, with 24 units to the type size. None if it cannot be understood."""
    from ziamath.config import config  # slow to import
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    config.svg2 = False  # Qt cannot draw SVG 2's symbols
    try:
        tree = ElementTree.fromstring(tex2mml(re.sub(r"^\$+|\$+$", "", latex.strip()), inline))
        if _effort(tree) > (_MOST_EFFORT_IN_TEXT if in_text else _MOST_EFFORT):
            return None
        for element in tree.iter():
            if element.text in _LARGE_OPERATORS:  # else brackets round one with a limit grow without end
                element.set("stretchy", "false")
            if in_text:  # a slide's own formula stays as saved lessons show it
                _tighten(element)
        root = ElementTree.fromstring(Math(tree, size=_SIZE).svg())
    except Exception:  # its parser raises a different error for each kind of mistake
        return None
    for element in root.iter():
        name = element.tag.rpartition("}")[2]
        element.tag = name if name in _SHAPES else "g"
        outlined = element.get("stroke", "none") != "none"
        element.attrib = {key: value for key, value in element.items() if key in _GEOMETRY}
        element.attrib |= {
            "fill": "none" if outlined else "currentColor",
            "stroke": "currentColor",
            "stroke-opacity": "1" if outlined else "0",  # with no stroke at all, Qt's PDF draws a black one
        }
    return ElementTree.tostring(root, encoding="unicode")


@lru_cache(maxsize=1024)
def outlines(latex: str, inline: bool) -> Outlines | None:
    """None if it cannot be understood, or is too much work for one formula among many."""
    svg = formula_svg(latex, inline, in_text=True) if len(latex) <= _LONGEST_IN_TEXT else None
    if svg is None:
        return None
    _left, top, width, height = (
        float(n) / _SIZE for n in ElementTree.fromstring(svg).attrib["viewBox"].split()
    )
    return Outlines(svg, width, -top, height + top) if width > 0 and 0 < height < 20 else None


def formula_text(latex: str) -> str:
    """Roughly as it would be typed without LaTeX, for a screen reader."""

    def sign(command: re.Match[str]) -> str:
        name = command[1]
        try:
            return unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")
        except KeyError:
            return _SIGNS.get(name, name)

    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", latex)
    text = re.sub(r"\\hat\s*\{?(\w)\}?", "\\1\N{COMBINING CIRCUMFLEX ACCENT}", text)
    text = re.sub(r"\\[,;:! \\]", " ", re.sub(r"\\([A-Za-z]+)", sign, text))
    return unicodedata.normalize("NFC", " ".join(re.sub(r"[{}\\]", "", text).split()))
