"""The inputs and the outputs by name, in the user's units and as the network has them."""

import math
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Num
from nnviz.core.settings import replaced
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import brief
from nnviz.drawing.handles import Editable
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.theme import BODY, SMALL
from nnviz.i18n import _
from nnviz.panels.network.scene import NetworkFrame
from nnviz.panels.network.scene.named import own_input, own_output

_LEAST_ROW, _ROOMY_ROW, _MOST_OUTPUTS = 17, 30, 3


def draw_named(canvas: Canvas, rect: QRectF, frame: NetworkFrame) -> None:
    """The inputs stand level with their neurons, if those have been drawn far enough apart."""
    count = len(frame.settings.input_units)
    levels = {h.id.place: h.rect.center().y() for h in reversed(canvas.handles) if h.id and h.id.name == "x"}
    ys = [levels.get((i,), math.nan) for i in range(count)]
    pitch = min((ys[-1] - ys[0]) / (count - 1), _ROOMY_ROW) if count > 1 else math.nan
    if (
        pitch >= _LEAST_ROW
        and rect.top() + HEADER <= ys[0] - pitch / 2
        and ys[-1] + 1.4 * pitch <= rect.bottom()
    ):
        below = max(int((rect.bottom() - ys[-1]) / pitch - 0.5), 1)
        rows = _input_rows(canvas, frame, count) + _output_rows(canvas, frame, min(below, _MOST_OUTPUTS))
        tops = [y - pitch / 2 for y in ys] + [
            rect.bottom() - k * pitch for k in range(len(rows) - count, 0, -1)
        ]
        table = _table(
            canvas, QRectF(rect.left(), tops[0] - HEADER, rect.width(), HEADER + pitch * len(rows)), rows
        )
        table.draw(tops)
        return
    outputs = _output_rows(canvas, frame, _MOST_OUTPUTS)
    room = max(int((rect.height() - HEADER) // _LEAST_ROW) - len(outputs), 2)
    inputs = _input_rows(canvas, frame, room)
    left_out, rows = count - len(inputs), inputs + outputs
    height = min(rect.height() - _LEAST_ROW * bool(left_out), HEADER + _ROOMY_ROW * len(rows))
    _table(canvas, place := QRectF(rect.left(), rect.top(), rect.width(), height), rows).draw()
    if left_out:
        text = _("Inputs not listed: {count}").format(count=left_out)
        at = QPointF(rect.left() + 6, place.bottom() + _LEAST_ROW / 2 + 1)
        canvas.text(text, at, SMALL, canvas.theme.muted, align="left", width=rect.width())


def _table(canvas: Canvas, rect: QRectF, rows: list[Row]) -> Table:
    return Table(canvas, rect, (Column(align="left"), Column(_("value")), Column(_("scaled"))), rows, BODY)


def _short(canvas: Canvas, number: Num) -> str:
    return i18n.number(number.value, min(canvas.decimals, 3) if number.value % 1 else 0)


def _input_rows(canvas: Canvas, frame: NetworkFrame, room: int) -> list[Row]:
    """If not all fit, those at zero give way first: they are the levels that a category does not have."""
    settings, units = frame.settings, frame.settings.input_units

    def change(i: int, value: float) -> None:
        canvas.host.edit(input=replaced(settings.input, i, (value - units[i].mean) / units[i].deviation))

    rows, order = [], sorted(range(len(units)), key=lambda i: not settings.input[i])
    for i in sorted(order if len(order) <= room else order[: room - 1]):
        own, x = own_input(settings, i), frame.calculation.x[i]
        edit = Editable(own.value, partial(change, i), float(f"{units[i].deviation / 100:.0e}"))
        cells = [
            Cell(f"x{i18n.subscript(i + 1)}  {units[i].name}"),
            Cell(own, text=i18n.number(own.value), edit=edit),
            Cell(x, text=_short(canvas, x)),
        ]
        rows.append(Row(cells, x.id, units[i].name))
    return rows


def _output_rows(canvas: Canvas, frame: NetworkFrame, most: int) -> list[Row]:
    """Of many, the largest."""
    units, outputs = frame.settings.output_units, frame.calculation.columns[-1]
    rows = []
    for j in sorted(sorted(range(len(units)), key=lambda j: -outputs[j].value)[:most]):
        own, shown = Cell(""), canvas.shows(outputs[j])
        if units[j].scaled and shown:
            own = Cell(brief(own_output(frame.settings, frame.calculation, j), 3), bold=True)
        name = f"ŷ{i18n.subscript(j + 1) * (len(units) > 1)}  {units[j].name}"
        cells = [Cell(name, bold=True), own, Cell(outputs[j], text=_short(canvas, outputs[j]))]
        rows.append(Row(cells, outputs[j].id, units[j].name, fill=canvas.theme.panel))
    return rows
