"""The explanation under the pictures, and the notice above them."""

from collections.abc import Callable
from itertools import chain

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Command, Equation, Explanation, Matrix, Node, Num, Row, math
from nnviz.core.frame import Lacking, Notice
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import LEADING, paragraph_height, text_width, wrapped
from nnviz.drawing.layout import inset
from nnviz.drawing.theme import BODY, FORMULA, SMALL
from nnviz.drawing.typeset import Box, Style, pieces, typeset
from nnviz.i18n import _

_PADDING, _BETWEEN, _APART = 18, 7, 2 * FORMULA
_SCALES = [size / FORMULA for size in (FORMULA, 24, 22, 20, 18, 17)]

Side = list[Box]  # one side of an equation, in pieces that may go on different lines


class Card:
    """An explanation laid out for a width. Its formulas shrink, if that lets it fit in `height`."""

    def __init__(self, explanation: Explanation, width: float, height: float, style: Style) -> None:
        self.explanation = explanation
        self.note = "" if style.hidden else explanation.note
        inner = width - 2 * _PADDING
        self.indent = text_width(explanation.title + " ", BODY, True) if explanation.title else 0
        self.text_height = (
            len(wrapped(explanation.text, inner - 20, BODY, False, self.indent)) * LEADING * BODY
        )
        # A hidden note keeps its room, so that nothing moves when the result is revealed.
        self.note_height = paragraph_height(explanation.note, inner, SMALL) if explanation.note else 0
        equations = [_sides(equation, style) for equation in explanation.equations]
        around = self.text_height + self.note_height + 26 + (8 if equations else 0)
        for self.scale in _SCALES:
            self.lines = _lines(equations, inner / self.scale)
            self.formula_height = self.scale * sum(line.height + _BETWEEN for line in self.lines)
            fits = all(line.width * self.scale <= inner for line in self.lines)
            if fits and around + self.formula_height <= height:
                break
        self.height = around + self.formula_height

    def draw(self, canvas: Canvas, rect: QRectF, close: Callable[[], object] | None = None) -> None:
        theme = canvas.theme
        canvas.box(rect, theme.panel, theme.accent if close else None, radius=12)
        inner = inset(rect, _PADDING, 13)
        first_line = QPointF(inner.left(), inner.top() + LEADING * BODY / 2)
        canvas.text(self.explanation.title, first_line, bold=True, align="left", width=inner.width() - 20)
        canvas.paragraph(self.explanation.text, inner.adjusted(0, 0, -20, 0), indent=self.indent)
        free = inner.height() - self.text_height - self.note_height - self.formula_height
        y = inner.top() + self.text_height + (free + _BETWEEN) / 2
        for line in self.lines:
            scale = min(self.scale, inner.width() / max(line.width, 1))
            origin = QPointF(inner.center().x() - line.width * scale / 2, y + line.ascent * self.scale)
            canvas.typeset(line, origin, scale)
            y += (line.height + _BETWEEN) * self.scale
        if self.note:
            canvas.paragraph(
                self.note, inner.adjusted(0, inner.height() - self.note_height, 0, 0), SMALL, theme.muted
            )
        if close:
            canvas.button("×", rect.topRight() + QPointF(-20, 21), close, name=_("Close the explanation"))


def equation_lines(equations: list[Equation], width: float, style: Style) -> list[Box]:
    return _lines([_sides(equation, style) for equation in equations], width)


def _sides(equation: Equation, style: Style) -> list[Side]:
    """`result's symbol = symbols`, `= numbers` and `= result`, without saying anything twice."""
    result, formula = equation.result, equation.formula
    symbolic = style._replace(symbolic=True)
    forms = []
    if result and result.symbol:
        forms.append((Row((result,)), symbolic))
    if equation.symbols or _has_symbols(formula):
        forms.append((equation.symbols or formula or Row(()), symbolic))
    if (
        formula
        and not equation.brief
        and (len(formula.items) > 1 or isinstance(formula.items[0], Command) or not result)
    ):
        forms.append((formula, style))
    if result and not equation.brief:
        forms.append((Row((result,)), style._replace(bold=True)))
    sides = [pieces(row, row_style) for row, row_style in forms]
    for side in sides[1:]:
        side[0] = Box().place(typeset(math(" = "), style)).place(side[0])
    if len(sides) > 2:  # the left-hand side never stands alone on a line
        sides[:2] = [sides[0] + sides[1]]
    return sides


def _has_symbols(node: "Node | None") -> bool:
    match node:
        case Row(parts) | Command(_, parts):
            return any(map(_has_symbols, parts))
    return isinstance(node, Num | Matrix) and bool(node.symbol)


def _lines(equations: list[list[Side]], width: float) -> list[Box]:
    """Equations share a line if they all fit on one. Else they break at `=`, and only then within a side."""
    lengths = [sum(piece.width for side in sides for piece in side) for sides in equations]
    together = sum(lengths) + _APART * (len(equations) - 1) <= width
    if equations and together:
        line = Box()
        for index, sides in enumerate(equations):
            line.width += _APART if index else 0
            for piece in chain(*sides):
                line.place(piece)
        return [line]
    return [line for sides in equations for line in _broken(sides, width)]


def _broken(sides: list[Side], width: float) -> list[Box]:
    """One equation's lines, all equally wide, with their signs of equality in a column if there is room."""
    lines = [Box()]
    for side in sides:
        if lines[-1].width and lines[-1].width + sum(piece.width for piece in side) > width + 1:
            lines.append(Box())
        for piece in side:
            if lines[-1].width and lines[-1].width + piece.width > width + 1:
                lines.append(Box())
            lines[-1].place(piece)
    if len(lines) > 1:
        indent = max(0, min(sides[0][0].width, width - max(line.width for line in lines[1:])))
        lines[1:] = [Box().place(line, indent) for line in lines[1:]]
        widest = max(line.width for line in lines)
        for line in lines:
            line.width = widest
    return lines


def _notice_text_size(notice: Notice, area: QRectF) -> tuple[float, float]:
    button = text_width(notice.button, SMALL, True) + 36 if notice.button else 0
    width = area.width() - 2 * _PADDING - button
    return width, paragraph_height(notice.text, width, SMALL)


def notice_height(notice: Notice, area: QRectF) -> float:
    return max(_notice_text_size(notice, area)[1] + 16, 42 if notice.button else 0)


def draw_notice(canvas: Canvas, notice: Notice, area: QRectF) -> None:
    """Draws the banner at the top of `area`."""
    theme, host = canvas.theme, canvas.host
    color = theme.negative if notice.alarm else theme.accent
    width, text_height = _notice_text_size(notice, area)
    rect = QRectF(area.left(), area.top(), area.width(), notice_height(notice, area))
    canvas.box(rect, theme.tint(color, 0.1), theme.tint(color, 0.6), radius=10)
    canvas.paragraph(
        notice.text,
        QRectF(rect.left() + _PADDING, rect.center().y() - text_height / 2, width, text_height),
        SMALL,
    )

    def cure() -> None:
        host.gesture(True)
        host.edit(**notice.cure or {})
        if notice.restart:
            host.restart()
            host.play()
        host.gesture(False)

    at = QPointF(rect.right() - 8, rect.center().y())
    if isinstance(notice, Lacking) and notice.button:
        canvas.button(notice.button, at, lambda: host.get_model(notice.model), align="right", primary=True)
    elif notice.cure is not None:
        canvas.button(notice.button, at, cure, align="right", primary=True)
