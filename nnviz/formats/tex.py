"""A teacher's LaTeX formula as SVG outlines."""

import re
from functools import lru_cache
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


@lru_cache(maxsize=64)
def formula_svg(latex: str) -> str | None:
    """Drawn in `currentColor`, with 24 units to the type size. None if it cannot be understood."""
    from ziamath.config import config  # slow to import
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt cannot draw SVG 2's symbols
    try:
        root = ElementTree.fromstring(Latex(re.sub(r"^\$+|\$+$", "", latex.strip()), size=24).svg())
    except Exception:  # its parser raises a different error for each kind of mistake
        return None
    for element in root.iter():
        name = element.tag.rpartition("}")[2]
        element.tag = name if name in _SHAPES else "g"
        outlined = element.get("stroke", "none") != "none"
        element.attrib = {key: value for key, value in element.items() if key in _GEOMETRY}
        element.attrib |= {"stroke": "currentColor", "fill": "none"} if outlined else {"fill": "currentColor"}
    return ElementTree.tostring(root, encoding="unicode")
