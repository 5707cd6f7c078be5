"""Makes the SVG that Qt writes well formed, and fit for a computer that lacks our fonts."""

from itertools import pairwise
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from nnviz.drawing import fonts

_SVG = "http://www.w3.org/2000/svg"
_GROUP, _TEXT, _SPAN = (f"{{{_SVG}}}{name}" for name in ("g", "text", "tspan"))
# The usual fonts of each system that are no wider than ours, so that a label stays in its place even where
# `textLength` is ignored. A bare `sans-serif` is often DejaVu Sans, which is wider.
_FALLBACKS = "Helvetica, Arial, 'Liberation Sans', 'Nimbus Sans', Roboto, 'DejaVu Sans Condensed', sans-serif"
_MONO = f"'{fonts.MONO}', Consolas, Menlo, 'DejaVu Sans Mono', monospace"
_WIDEST_SPACE = 0.6  # of the type size
# XML cannot hold these, not even escaped. Unicode has a picture for each control character.
XML_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
XML_PICTURES |= {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}


def portable(drawing: bytes) -> bytes:
    root = ElementTree.fromstring(drawing.decode(errors="replace").translate(XML_PICTURES))
    for element in root.iter():
        face = _face(element)
        element.attrib.pop("font-family", None)
        if element.tag == _TEXT:
            element.set("font-family", _MONO if face == "mono" else f"{fonts.SANS}, {_FALLBACKS}")
            size = round(_number(element, "font-size"))
            _set_length(element, fonts.text_width(element.text or "", size, _bold(element), face))
    for parent in list(root.iter(_GROUP)):
        for before, after in pairwise([group for group in parent.findall(_GROUP) if len(group)]):
            placed_alike = all(before.get(name) == after.get(name) for name in ("transform", "opacity"))
            if placed_alike and len(before) and _runs_on(before[-1], after[0]):
                _join(before[-1], after[0])
                del after[0]
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    content: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return content


def _set_length(text: Element, width: float) -> None:
    """Any font then fills just the room that was laid out for ours."""
    text.attrib |= {"textLength": f"{width:.2f}", "lengthAdjust": "spacingAndGlyphs"}


def _runs_on(heading: Element, words: Element) -> bool:
    """Whether `words` go on from a heading in bold, which is where fonts differ most in width."""
    if not (heading.tag == words.tag == _TEXT and _bold(heading) and not _bold(words)):
        return False
    if _face(heading) != "sans" or _face(words) != "sans":
        return False
    gap = _number(words, "x") - _number(heading, "x") - _number(heading, "textLength")
    return heading.get("y") == words.get("y") and 0 < gap <= _WIDEST_SPACE * _number(heading, "font-size")


def _join(heading: Element, words: Element) -> None:
    """Into one line of text, so that the words start wherever the heading ends."""
    look = {name: words.attrib[name] for name in ("fill", "fill-opacity", "font-size", "font-weight")}
    ElementTree.SubElement(heading, _SPAN, look).text = f" {words.text or ''}"
    _set_length(heading, _number(words, "x") + _number(words, "textLength") - _number(heading, "x"))


def _face(text: Element) -> fonts.Face:
    if fonts.MONO in text.get("font-family", ""):
        return "mono"
    return "italic" if text.get("font-style") == "italic" else "sans"


def _bold(text: Element) -> bool:
    return _number(text, "font-weight") > 400


def _number(text: Element, name: str) -> float:
    return float(text.attrib[name])
