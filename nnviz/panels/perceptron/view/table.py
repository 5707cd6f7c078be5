"""The table of examples, each with its answer and its target."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.theme import HEADING, THIN
from nnviz.i18n import _
from nnviz.panels.perceptron.scene.frame import PlaneFrame
from nnviz.panels.perceptron.scene.hidden import HIDDEN, OUTPUT, HiddenFrame
from nnviz.panels.perceptron.scene.settings import GATES, Gate
from nnviz.panels.perceptron.view.parts import HEADLINE, draw_count
from nnviz.panels.perceptron.view.plane import is_asked

_COMMON: tuple[Gate, ...] = ("and", "or", "nand", "xor")
_LEAST_ROW, _TALLEST_ROW = 20, 54


def draw_table(canvas: Canvas, rect: QRectF, frame: PlaneFrame, host: Host) -> None:
    """All the examples if they fit, or else those around the present one."""
    theme, settings, count = canvas.theme, frame.settings, len(frame.x)
    if not count:
        text = _("Click the plane to add points.")
        canvas.paragraph(text, inset(rect, 0, HEADLINE), color=theme.muted, align="centre")
        return
    if settings.dataset == "table" and rect.height() > 250 and not canvas.attention.on_paper:
        gates, rect = rows(around(rect.center(), rect.width(), min(rect.height(), 360)), Fixed(38), 1, gap=4)
        for gate, cell in zip(_COMMON, columns(gates, *[1] * len(_COMMON), gap=0), strict=True):
            choose = partial(host.edit, gate=gate)
            canvas.button(_(GATES[gate]), cell.center(), choose, primary=gate == settings.gate)
    shown = min(count, max(1, int((rect.height() - HEADLINE - HEADER) / _LEAST_ROW)))
    rect = around(rect.center(), rect.width(), min(rect.height(), HEADLINE + HEADER + _TALLEST_ROW * shown))
    first = min(max((frame.current or 0) - shown // 2, 0), count - shown)
    title = _(GATES[settings.gate]) if settings.dataset == "table" else _("Points")
    if shown < count:
        title = _("{first}–{last} of {count}").format(first=first + 1, last=first + shown, count=count)
    headline, body = rows(rect, Fixed(HEADLINE), 1, gap=0)
    canvas.text(title, QPointF(rect.left(), headline.center().y()), bold=True, align="left")
    if _is_judged(canvas, frame):
        draw_count(canvas, frame, QPointF(rect.right() - 4, headline.center().y()))
    lines = [_line(canvas, frame, row, body.width(), host) for row in range(first, first + shown)]
    symbols = [*(cell.content for cell in lines[0].cells[:-2]), frame.target(first), ""]
    Table(canvas, body, [Column(symbol, "centre") for symbol in symbols], lines, HEADING).draw()


def _reached(frame: PlaneFrame) -> int:
    """The last step of the hidden layer whose results are on show."""
    return int(frame.stage) or OUTPUT if isinstance(frame, HiddenFrame) else OUTPUT


def _is_judged(canvas: Canvas, frame: PlaneFrame) -> bool:
    return not is_asked(canvas) and _reached(frame) == OUTPUT


def _line(canvas: Canvas, frame: PlaneFrame, row: int, width: float, host: Host) -> Row:
    theme, current = canvas.theme, row == frame.current
    short_columns = 150 if frame.settings.dataset == "table" else 190
    room = (width - short_columns) / (1 + frame.last)  # for each long number
    middle = [(frame.a(0, j, row), HIDDEN) for j in range(2)] if frame.last else [(frame.z(0, 0, row), 0)]
    computed = (*middle, (frame.a(frame.last, 0, row), OUTPUT))
    secret = is_asked(canvas) and not current  # another row may have the same answer
    sign, color = ("✗", theme.ink) if frame.wrong[row] else ("✓", theme.good)
    cells = [
        *(Cell(frame.input(i, row)) for i in range(2)),
        *(Cell(canvas.fitted(n, room), pending=secret or _reached(frame) < step) for n, step in computed),
        Cell("00", draw=partial(_draw_target, canvas, frame, row, host)),
        Cell(sign, color, bold=True, pending=not _is_judged(canvas, frame)),
    ]
    pointed = theme.panel if canvas.hovered(("y", row)) else None
    fill = theme.highlight if current else pointed
    if not (frame.last and frame.editable):
        return Row(cells, fill=fill)
    name = _("Follow example {number}").format(number=row + 1)
    return Row(cells, ("row", row), name, click_to_edit(host, example=row), fill)


def _draw_target(canvas: Canvas, frame: PlaneFrame, row: int, host: Host, cell: QRectF, size: int) -> None:
    chip = around(cell.center(), cell.width() + size / 2, min(cell.height() - 3, 30))
    color = canvas.theme.classes[frame.y[row]]
    fill = canvas.theme.tint(color, 0.16)
    canvas.box(chip, fill, color, THIN, radius=6)
    canvas.text(str(frame.y[row]), chip.center(), size, color, bold=True, on=fill)
    name = _("Change the target of example {number}").format(number=row + 1)
    canvas.add(Handle(chip, ("y", row), name, click=click_to_edit(host, **frame.settings.flipped(row))))
