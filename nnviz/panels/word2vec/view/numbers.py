"""Beside the map: the vectors that the step uses, one under another, and what it works out for each."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import matrix
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import largest_type
from nnviz.drawing.layout import Fixed, columns
from nnviz.drawing.tables.heatmap import Heatmap, least_cell
from nnviz.drawing.theme import HEADING, SMALL
from nnviz.i18n import _
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.matrices import some_rows
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT
from nnviz.panels.word2vec.view import tables

_HEADING, _GAP, _COUNT, _MOST_PITCH = 24, 8, 24, 44
_MOST_ROWS = 18
_KINDS = {  # of number beside the output vectors
    "overview": ("z", "p", "y"),
    "scores": ("z",),
    "predictions": ("z", "p"),
    "loss": ("p", "y"),
    "errors": ("p", "y", "delta"),
    "output gradients": ("delta",),
    "hidden gradient": ("delta",),
    "result": ("p", "p after"),
}
_WITHOUT_VECTORS = "predictions", "loss", "errors"  # steps that can spare them


class _Block(NamedTuple):
    """Some rows of a table or of its gradients, or else a single vector."""

    numbers: Quantity
    table: int | None = None
    kinds: tuple[str, ...] = ()
    whole: bool = False  # with the rows that take no part


def _blocks(frame: Word2vecFrame) -> list[_Block]:
    v, kinds = frame.values, _KINDS.get(frame.topic, ())
    inputs, outputs = _Block(frame.table(INPUT), INPUT), _Block(frame.table(OUTPUT), OUTPUT, kinds)
    h, slopes = _Block(v.h), _Block(v.gradients[INPUT], INPUT)
    if frame.topic in ("example", "one-hot", "lookup", "mean") or not frame.tokenized.has_targets:
        return [inputs._replace(kinds=("x",), whole=True), h]
    return {
        "overview": [inputs, h, outputs],
        "output gradients": [h, _Block(v.gradients[OUTPUT], OUTPUT, kinds)],
        "hidden gradient": [outputs, _Block(v.gh)],
        "input gradients": [_Block(v.gh), slopes],
        "output update": [outputs._replace(whole=True)],
        "input update": [slopes, inputs._replace(whole=True)],
        "result": [outputs],
    }.get(frame.topic, [inputs, h, outputs] if len(v.example.inputs) == 1 else [h, outputs])


def _names_width(frame: Word2vecFrame, size: int) -> float:
    return max(3.8 * size, *(tables.name_width(frame, table, size) for table in (INPUT, OUTPUT)))


def width_for(frame: Word2vecFrame, size: int, kinds: tuple[str, ...] = _KINDS["errors"]) -> float:
    """By default for the widest step, so that the columns hold still."""
    cells = frame.values.dimensions * tables.number_width(frame, size)
    return _names_width(frame, size) + cells + sum(tables.kind_width(frame, kind, size) for kind in kinds)


def _rows(frame: Word2vecFrame, blocks: list[_Block], room: int) -> list[list[int]]:
    """The longest block gives way, so that all have `room` rows at most."""
    v = frame.values

    def of(block: _Block, most: int) -> list[int]:
        if block.table is None:
            return [0]
        return (v.rows if block.whole else v.rows_in_use)(block.table, most)

    most = max(room, 1)
    while most > 1 and sum(len(of(block, most)) for block in blocks) > room:
        most -= 1
    return [of(block, most) for block in blocks]


def _fitting(frame: Word2vecFrame, width: float) -> tuple[list[_Block], bool]:
    """The step's blocks, and whether they have their vectors. What the step can spare gives way."""
    blocks, topic = _blocks(frame), frame.topic
    tight = width_for(frame, SMALL, _KINDS.get(topic, ())) > width
    if topic == "result" or (tight and topic in _WITHOUT_VECTORS):
        return blocks[-1:], False
    if tight and topic == "overview":
        return [block._replace(kinds=block.kinds[2:]) for block in blocks], True
    return blocks, True


def draw_numbers(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    blocks, has_cells = _fitting(frame, rect.width())
    headings = sum(block.table is not None for block in blocks)
    height = rect.height() - _HEADING * headings - _GAP * (len(blocks) - 1) - _COUNT
    shown = _rows(frame, blocks, min(int(height / tables.LEAST_PITCH), _MOST_ROWS))
    pitch = max(1, min(height / sum(map(len, shown)), _MOST_PITCH))

    def fits(size: int) -> bool:
        return least_cell("", size).height() <= pitch and width_for(frame, size) <= rect.width()

    size, kinds = largest_type(fits, HEADING), max((block.kinds for block in blocks), key=len)
    names, widths = _names_width(frame, size), [tables.kind_width(frame, kind, size) for kind in kinds]
    cells = min(
        frame.values.dimensions * tables.number_width(frame, size), rect.width() - names - sum(widths)
    )
    shares = [1 if kind == "p" else Fixed(width) for kind, width in zip(kinds, widths, strict=True)]
    top = rect.top()
    for block, rows in zip(blocks, shown, strict=True):
        top += _HEADING * (block.table is not None)
        lines = QRectF(rect.left(), top, rect.width(), pitch * len(rows))
        _names, place, *beside = columns(lines, Fixed(names), Fixed(cells * has_cells), *shares, gap=0)
        if block.table is not None and has_cells:
            is_gradient = block.numbers.role == "gradient"
            title = _("Gradients") if is_gradient else tables.title_of(frame, block.table)
            canvas.title(title, QRectF(rect.left(), top - _HEADING, names + cells + 6, _HEADING))
        _draw_block(canvas, place, frame, block, rows, size)
        for kind, column in zip(block.kinds, beside, strict=False):
            _draw_column(canvas, column, frame, kind, rows, size)
        top = lines.bottom() + _GAP
    if frame.topic == "result":  # its rows are words with their probabilities, and no table's
        return
    table, rows = [(b.table, rows) for b, rows in zip(blocks, shown, strict=True) if b.table is not None][-1]
    tables.draw_count(
        canvas, QRectF(rect.left(), top + 8, rect.width(), 0), rect.left(), frame, table, len(rows)
    )


def _draw_column(
    canvas: Canvas, column: QRectF, frame: Word2vecFrame, kind: str, rows: list[int], size: int
) -> None:
    tables.draw_kind(canvas, column, frame, kind, rows, size)
    quantity = frame.values.x if kind == "x" else frame.values.by_score[kind]
    middle = (tables.number_width(frame, size) if kind == "p" else column.width()) / 2
    color = canvas.theme.gradient if quantity.role == "gradient" else None
    canvas.formula(quantity.symbol, column.topLeft() + QPointF(middle + 2, -13), HEADING, color)


def _draw_block(
    canvas: Canvas, cells: QRectF, frame: Word2vecFrame, block: _Block, rows: list[int], size: int
) -> None:
    numbers, table, theme = block.numbers, block.table, canvas.theme
    if table is None:
        blank = not frame.known(numbers.id)
        Heatmap(matrix([list(numbers)]), blank=blank, places=canvas.decimals, largest=size).fill(
            canvas, cells
        )
        at = QPointF(cells.left() - 8, cells.center().y())
        color = theme.gradient if numbers.role == "gradient" else theme.accent
        canvas.formula(numbers.symbol, at, size + 2, color, align="right")
    elif cells.width() and numbers is frame.table(table):
        tables.draw_rows(canvas, cells, frame, table, rows, size)
    else:
        if cells.width():
            Heatmap(some_rows(numbers, rows), places=canvas.decimals, largest=size).fill(canvas, cells)
        tables.draw_names(canvas, cells, frame, table, rows, size)
