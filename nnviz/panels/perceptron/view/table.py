"""The table of examples, each with its answer and its target."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.theme import HEADING, THIN
from nnviz.i18n import _
from nnviz.panels.perceptron.scene.frame import PlaneFrame
from nnviz.panels.perceptron.scene.settings import GATES, Gate
from nnviz.panels.perceptron.view.parts import HEADLINE, draw_count
from nnviz.panels.perceptron.view.plane import is_asked

_COMMON: tuple[Gate, ...] = ("and", "or", "nand", "xor")
_LEAST_ROW, _TALLEST_ROW = 20, 54
_VERDICT = 28  # the width of the column of ticks and crosses


def draw_table(canvas: Canvas, rect: QRectF, frame: PlaneFrame) -> None:
    """All the examples if they fit, or else those around the present one."""
    theme, settings, count = canvas.theme, frame.settings, len(frame.x)
    if not count:
        text = _("Click the plane to add points.")
        canvas.paragraph(text, inset(rect, 0, HEADLINE), color=theme.muted, align="centre")
        return
    if settings.dataset == "table" and rect.height() > 250 and not canvas.attention.on_paper:
        gates, rect = rows(around(rect.center(), rect.width(), min(rect.height(), 360)), Fixed(38), 1, gap=4)
        for gate, cell in zip(_COMMON, columns(gates, *[1] * len(_COMMON), gap=0), strict=True):
            choose = partial(canvas.host.edit, gate=gate)
            canvas.button(_(GATES[gate]), cell.center(), choose, primary=gate == settings.gate)
    shown = min(count, max(1, int((rect.height() - HEADLINE - HEADER) / _LEAST_ROW)))
    rect = around(rect.center(), rect.width(), min(rect.height(), HEADLINE + HEADER + _TALLEST_ROW * shown))
    first = min(max((frame.current or 0) - shown // 2, 0), count - shown)
    title = _(GATES[settings.gate]) if settings.dataset == "table" else _("Points")
    if shown < count:
        title = _("{first}–{last} of {count}").format(first=first + 1, last=first + shown, count=count)
    headline, body = rows(rect, Fixed(HEADLINE), 1, gap=0)
    canvas.text(title, QPointF(rect.left(), headline.center().y()), bold=True, align="left")
    if not is_asked(canvas):
        draw_count(canvas, frame, QPointF(rect.right() - 4, headline.center().y()))
    lines = [_line(canvas, frame, row, body.width()) for row in range(first, first + shown)]
    titles = [
        Column(quantity[first], "centre") for quantity in (*frame.inputs, *_computed(frame), frame.targets)
    ]
    Table(canvas, body, [*titles, Column(align="centre", width=_VERDICT)], lines, HEADING).draw()


def _computed(frame: PlaneFrame) -> list[Quantity]:
    between = [unit.a for unit in frame.hidden_units] or [frame.output.z]
    return [*between, frame.output.a]


def _line(canvas: Canvas, frame: PlaneFrame, row: int, width: float) -> Row:
    theme, current = canvas.theme, row == frame.current
    short_columns = 150 if frame.settings.dataset == "table" else 190
    room = (width - short_columns) / (1 + frame.last)  # for each long number
    secret = is_asked(canvas) and not current  # another row may have the same answer
    judged = canvas.known(frame.output.a[row]) and not is_asked(canvas)
    sign, color = ("✗", theme.ink) if frame.wrong[row] else ("✓", theme.good)
    cells = [
        *(Cell(x[row]) for x in frame.inputs),
        *(Cell("" if secret else canvas.fitted(quantity[row], room)) for quantity in _computed(frame)),
        Cell("00", draw=partial(_draw_target, canvas, frame, row)),
        Cell(sign if judged else "", color, bold=True),
    ]
    pointed = theme.panel if canvas.hovered(frame.targets[row].id) else None
    fill = theme.highlight if current else pointed
    if not (frame.last and frame.editable):
        return Row(cells, fill=fill)
    name = _("Follow example {number}").format(number=row + 1)
    return Row(cells, Id("row", (row,)), name, click_to_edit(canvas.host, example=row), fill)


def _draw_target(canvas: Canvas, frame: PlaneFrame, row: int, cell: QRectF, size: int) -> None:
    chip = around(cell.center(), cell.width() + size / 2, min(cell.height() - 3, 30))
    color = canvas.theme.classes[frame.y[row]]
    fill = canvas.theme.tint(color, 0.16)
    canvas.box(chip, fill, color, THIN, radius=6)
    canvas.text(str(frame.y[row]), chip.center(), size, color, bold=True, on=fill)
    name = _("Change the target of example {number}").format(number=row + 1)
    canvas.add(
        Handle(
            chip, frame.targets[row].id, name, click=click_to_edit(canvas.host, **frame.settings.flipped(row))
        )
    )
