import pytest
from PySide6.QtCore import QPointF

from nnviz.core.formula import Num
from nnviz.drawing.handles import Editable, handle_at
from nnviz.drawing.plots.bars import Bar
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Column, Row, Table
from nnviz.drawing.theme import LARGE, LIGHT, SMALL
from tests.drawing.support import SIZE, color_at, drawn_by, length, texts
from tests.support import layout_faults

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(rows, columns=NAME_AND_NUMBER, **attention):
    canvas, _, image = drawn_by(lambda canvas, rect: Table(canvas, rect, columns, rows).draw(), **attention)
    return canvas, image


def row(name, value, **options):
    number = Num(value, id=name)
    return Row([Cell(name), Cell(number)], ("row", name), bar=Bar(number), **options)


def test_columns_line_up_under_their_titles():
    canvas, _ = drawn([row("one", 1), row("another", -20)], [Column("Name", "left"), Column("Value")])
    assert texts(canvas) == ["Name", "Value", "one", "1.00", "another", "−20.00"]
    assert len({round(label.rect.left()) for label in canvas.labels[::2]}) == 1
    assert len({round(label.rect.right()) for label in canvas.labels[1::2]}) == 1
    assert not layout_faults(canvas, SIZE)


def test_type_shrinks_to_fit_and_then_the_longest_text_is_cut():
    columns = Column(align="left"), Column(align="left"), Column()
    short, middling, long = (
        drawn([Row([Cell("w" * count), Cell("short"), Cell(Num(1234.5))])], columns)[0]
        for count in (3, 15, 90)
    )
    assert LARGE == short.labels[0].size > middling.labels[0].size > long.labels[0].size == SMALL
    assert texts(middling)[0] == "w" * 15
    assert texts(long)[0].endswith("…")
    assert texts(long)[1:] == texts(short)[1:]
    assert not layout_faults(long, SIZE)


def test_a_row_bar_is_as_long_as_its_number_unless_that_is_asked_for():
    rows, blue, orange = [row("a", 0.9), row("b", -0.3)], *(LIGHT.shade(sign, 0.2) for sign in (1, -1))
    _, image = drawn(rows)
    assert length(image, blue) / length(image, orange) == pytest.approx(3, rel=0.03)
    canvas, image = drawn(rows, hidden=["a"])
    assert color_at(image, QPointF(150, 60)) == LIGHT.panel
    assert texts(canvas) == ["a", "?", "b", "−0.30"]


def test_a_cell_of_a_later_step_is_blank_but_keeps_its_room():
    def table(later):
        cells = Cell("a"), Cell(Num(5)), Cell(Num(123456, id="c"))
        return drawn([Row(cells)], [Column()] * 3, later=later)[0].labels

    assert table(later=["c"]) == table(later=[])[:2]


def test_a_row_lights_up_and_its_number_lies_over_it():
    edit = Editable(2, print)
    rows = [Row([Cell("a"), Cell(Num(2, id="n"), edit=edit)], "first", click=print), row("b", 0)]
    canvas, image = drawn(rows, hovered="first")
    assert [color_at(image, QPointF(200, y)) for y in (60, 180)] == [LIGHT.highlight, LIGHT.panel]
    assert handle_at(canvas.handles, QPointF(200, 60)).click is print
    assert handle_at(canvas.handles, canvas.labels[1].rect.center()).edit is edit
