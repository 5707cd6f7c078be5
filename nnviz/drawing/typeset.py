"""Lays a formula out as runs of text and strokes, at the size FORMULA. The canvas scales and draws them."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from nnviz import i18n
from nnviz.core.formula import Command, Id, Matrix, Node, Num, Row, Word, math
from nnviz.drawing.fonts import elided, text_width
from nnviz.drawing.theme import FORMULA

_ITALIC = {
    **{ord("A") + k: 0x1D434 + k for k in range(26)},
    **{ord("a") + k: 0x1D44E + k for k in range(26)},
    **{ord("α") + k: 0x1D6FC + k for k in range(25)},
    ord("h"): 0x210E,
    ord("∂"): 0x1D715,
}
_BOLD = {
    **{ord("A") + k: 0x1D400 + k for k in range(26)},
    **{ord("a") + k: 0x1D41A + k for k in range(26)},
    **{ord("0") + k: 0x1D7CE + k for k in range(10)},
}
_SIGNS = frozenset("+−×·/⊙½")
_HALF = math(r"\frac{1}{2}")  # how ½ is drawn. In the arithmetic it is one number
_AXIS = 0.26  # the height of a minus sign and of a fraction's bar, in type sizes
_SHOWN = 5  # rows and columns of a matrix; more are drawn as dots


# x, the baseline's y (downwards), the text, its size, and the number that gives the colour. A plain tuple,
# since each is made anew whenever its box is placed in another.
TextRun = tuple[float, float, str, int, Num | None]


@dataclass(slots=True)
class Box:
    """Its origin is the left end of its baseline."""

    width: float = 0
    ascent: float = 0
    descent: float = 0
    runs: list[TextRun] = field(default_factory=list)
    strokes: list[list[tuple[float, float]]] = field(default_factory=list)
    spots: list[tuple[float, float, float, float, Num]] = field(default_factory=list)  # x, y, width, height

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    @property
    def text(self) -> str:
        return "".join([run[2] for run in self.runs])

    def place(self, box: "Box", x: float | None = None, y: float = 0) -> "Box":
        """Adds `box`, by default at the right-hand end."""
        x = self.width if x is None else x
        for a, b, text, size, owner in box.runs:
            self.runs.append((a + x, b + y, text, size, owner))
        for stroke in box.strokes:
            self.strokes.append([(a + x, b + y) for a, b in stroke])
        for a, b, width, height, number in box.spots:
            self.spots.append((a + x, b + y, width, height, number))
        self.width = max(self.width, x + box.width)
        self.ascent, self.descent = max(self.ascent, box.ascent - y), max(self.descent, box.descent + y)
        return self


class Style(NamedTuple):
    symbolic: bool = False  # numbers stand as their symbols
    decimals: int = 3
    hidden: frozenset[Id] = frozenset()  # drawn as question marks
    unasked: frozenset[Id] = frozenset()  # those of them that are drawn as dots instead
    size: int = FORMULA
    bold: bool = False
    upright: bool = False
    script: bool = False  # a comma here sets indices apart, in every language
    owner: Num | None = None

    def stand_in(self, id: Id | None) -> str:
        """For a hidden number."""
        return "" if id not in self.hidden else "…" if id in self.unasked else "?"


def typeset(node: Node, style: Style) -> Box:
    match node:
        case "½":
            return typeset(_HALF, style)
        case str():
            return _token(node, style)
        case Word(text):
            return _run(elided(text, 12 * style.size, style.size), style)
        case Row():
            return Box() if not node.items else _joined(pieces(node, style))
        case Num():
            return _number(node, style)
        case Matrix():
            if style.symbolic and node.symbol:
                return _symbol(
                    node.symbol,
                    style._replace(
                        owner=Num(0, role="gradient") if node.rows[0][0].role == "gradient" else None
                    ),
                )
            return _matrix(node, style)
        case Command():
            return _command(node, style)


def pieces(row: Row, style: Style) -> list[Box]:
    """The row, cut wherever a line may break: before a sign of equality, addition or subtraction."""
    found = [line := Box()]
    previous: Node = ""  # the last item that was not a space
    scripts_at, base_ascent, spaced, words = 0.0, 0.0, False, ""
    tall = _round_fractions(row) if "(" in row.items else ()
    for index, item in enumerate(row.items):
        if isinstance(item, Command) and item.name in "_^":
            script = typeset(
                item.parts[0], style._replace(size=max(12, round(style.size * 0.68)), script=True)
            )
            rise = max(0.42 * style.size, base_ascent - 0.4 * style.size)
            line.place(
                script, scripts_at + 0.04 * style.size, 0.24 * style.size if item.name == "_" else -rise
            )
            continue
        following = row.items[index + 1] if index + 1 < len(row.items) else None
        if isinstance(item, str) and item != "½" and not isinstance(following, Command) and index not in tall:
            # Signs, brackets and spaces in a row make one run, which is much quicker to draw.
            if spaced and item in "=≈+−" and previous not in ("", "=", "(", ","):
                line.place(_run(words, style))
                found.append(line := Box())
                words = ""
            words += _spelled(item, style)
        else:
            if words:
                line.place(_run(words, style))
                words = ""
            box = _tall(item, style) if index in tall else typeset(item, style)
            powered = isinstance(following, Command) and following.name == "^"
            if isinstance(item, Num) and not (style.symbolic and item.symbol) and item.id not in style.hidden:
                text = item.text(style.decimals)
                signed = isinstance(previous, str) and previous in _SIGNS
                if (text[0] == "−" and (signed or powered)) or ("×" in text and (powered or previous == "/")):
                    box = _joined([_run("(", style), box, _run(")", style)])
            line.place(box)
            scripts_at, base_ascent = line.width, box.ascent
        spaced = item == " "
        previous = previous if spaced else item
    if words:
        line.place(_run(words, style))
    return found


def _round_fractions(row: Row) -> set[int]:
    """The places of the brackets that have a fraction between them."""
    opened: list[int] = []
    tall: set[int] = set()
    for index, item in enumerate(row.items):
        if type(item) is Command and item.name == "frac":
            tall.update(opened)
        elif type(item) is str and item == "(":
            opened.append(index)
        elif type(item) is str and item == ")" and opened and opened.pop() in tall:
            tall.add(index)
    return tall


def _tall(bracket: Node, style: Style) -> Box:
    size = round(1.9 * style.size)
    box = Box().place(typeset(bracket, style._replace(size=size)), y=_AXIS * (size - style.size))
    box.ascent, box.descent = 1.05 * style.size, 0.7 * style.size  # no more than a fraction's
    return box


def _joined(boxes: list[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    whole = Box()
    for box in boxes:
        whole.place(box)
    return whole


def _run(text: str, style: Style, owner: Num | None = None) -> Box:
    size = style.size
    text = text.translate(_BOLD) if style.bold else text
    runs: list[TextRun] = [(0, 0, text, size, owner or style.owner)] if text.strip() else []
    return Box(text_width(text, size, face="serif"), 0.76 * size, 0.24 * size, runs)


def _token(token: str, style: Style) -> Box:
    return _run(_spelled(token, style), style)


def _spelled(token: str, style: Style) -> str:
    if token == "×" and style.symbolic:
        return "·"
    if token == "," and not style.script:
        return i18n.separator().strip()
    if token[0].isdigit():
        return token.replace(".", i18n.decimal_mark())
    return token.translate(_ITALIC) if len(token) == 1 and not (style.upright or style.bold) else token


def _symbol(symbol: str | Row, style: Style) -> Box:
    return typeset(math(symbol) if isinstance(symbol, str) else symbol, style)


@lru_cache(maxsize=2048)
def _kept(symbol: str | Row, style: Style, language: str) -> Box:
    return _symbol(symbol, style)


def typeset_symbol(symbol: str | Row, style: Style) -> Box:
    """Laid out once for each language, since symbols and headings are the same in every frame."""
    return _kept(symbol, style, i18n.language())


def _number(number: Num, style: Style) -> Box:
    if style.symbolic and number.symbol:
        plain = typeset_symbol(number.symbol, Style(symbolic=True, size=style.size))
        runs: list[TextRun] = [(x, y, text, size, number) for x, y, text, size, _owner in plain.runs]
        box = Box(plain.width, plain.ascent, plain.descent, runs, list(plain.strokes))
    else:
        stand_in = style.stand_in(number.id)
        box = _run(f" {stand_in} " if stand_in else number.text(style.decimals), style, number)
    box.spots = [(0, -box.ascent, box.width, box.height, number)]
    return box


def _command(command: Command, style: Style) -> Box:
    size, inside = style.size, command.parts[0]
    match command.name:
        case "frac":
            above, below = (typeset(part, style) for part in command.parts)
            width, bar = max(above.width, below.width) + 0.4 * size, -_AXIS * size
            box = Box(width, strokes=[[(0.1 * size, bar), (width - 0.1 * size, bar)]])
            box.place(above, (width - above.width) / 2, bar - 0.06 * size - above.descent)
            return box.place(below, (width - below.width) / 2, bar + 0.08 * size + below.ascent)
        case "sqrt":
            box = Box().place(typeset(inside, style), 0.6 * size)
            top, foot = -box.ascent - 0.08 * size, box.descent - 0.1 * size
            hook = [(0.05 * size, foot - 0.35 * size), (0.15 * size, foot - 0.42 * size), (0.3 * size, foot)]
            box.strokes.append([*hook, (0.52 * size, top), (box.width + 0.08 * size, top)])
            box.width, box.ascent = box.width + 0.12 * size, -top
            return box
        case "hat":
            box, hat = Box().place(typeset(inside, style)), _run("ˆ", style)
            box.runs.append(((box.width - hat.width) / 2 + 0.06 * size, *hat.runs[0][1:]))
            return box
        case "elided":
            return _run("⋯", style)
    return typeset(inside, style._replace(upright=True, bold=style.bold or command.name == "bold"))


def _matrix(entries: Matrix, style: Style) -> Box:
    small = style._replace(size=round(style.size * 0.85))
    down, across = (
        list(range(count)) if count <= _SHOWN else [*range(_SHOWN - 2), None, count - 1]
        for count in (len(entries.rows), len(entries.rows[0]))
    )
    cells = [
        [
            _run("⋮" if j is None else "⋯", small)
            if j is None or i is None
            else _number(entries.rows[j][i], small)
            for i in across
        ]
        for j in down
    ]
    pitch, size = 1.12 * small.size, style.size
    top = -_AXIS * size - pitch * len(down) / 2
    box, x = Box(), 0.45 * size
    for column in zip(*cells, strict=True):
        x += max(cell.width for cell in column)
        for j, cell in enumerate(column):
            box.place(cell, x - cell.width, top + (j + 0.76) * pitch)
        x += 0.6 * size
    box.width, foot = x - 0.15 * size, top + pitch * len(down)
    for edge, lip in ((0.18 * size, 0.2 * size), (box.width - 0.18 * size, -0.2 * size)):
        box.strokes.append([(edge + lip, top), (edge, top), (edge, foot), (edge + lip, foot)])
    box.ascent, box.descent = -top, foot
    return box
