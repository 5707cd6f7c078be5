"""Heat maps and equations of them, by what they draw."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from nnviz.core.formula import Id, Num, math, matrix
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.handles import Editable, handle_at
from nnviz.drawing.tables.heatmap import Heatmap, Scale
from nnviz.drawing.tables.matrix_equation import MatrixEquation, Sign
from nnviz.drawing.theme import LIGHT, channels
from tests.support import layout_faults, pixels

pytestmark = pytest.mark.usefixtures("qapp")
WHITE = (255, 255, 255)


def painted(draw, size=(800, 400), **attention):
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        canvas = Canvas(painter, LIGHT, 2, Attention(**attention))
        cells = draw(canvas, QRectF(0, 0, *size))
    seen = pixels(image)

    def color(j, i):
        """Near the cell's corner, clear of its number."""
        cell = cells.cell(j, i)
        return tuple(seen[int(cell.top() + 0.1 * cell.height() + 1), int(cell.center().x())].tolist())

    texts = [label.text for label in canvas.labels]
    return SimpleNamespace(canvas=canvas, cells=cells, pixels=seen, color=color, texts=texts)


def tint(color, strength):
    return pytest.approx(channels(LIGHT.tint(color, strength)), abs=2)


def weights(values, **options):
    return Quantity("w", "W", np.array(values), **options)


@pytest.mark.parametrize("odd", [-np.inf, np.inf, np.nan])
def test_what_is_not_finite_is_grey_and_the_rest_keep_their_colours(odd):
    drawn = painted(Heatmap(weights([[2, odd], [-2, 1]])).draw)
    assert drawn.color(0, 0) == tint(LIGHT.positive, LIGHT.pale) and drawn.color(1, 0) == tint(
        LIGHT.negative, LIGHT.pale
    )
    assert drawn.color(1, 1) == tint(LIGHT.positive, LIGHT.pale / 2) and drawn.color(0, 1) == channels(
        LIGHT.grid
    )
    assert Num(odd).text(2) in drawn.texts


@pytest.mark.parametrize(
    ("scale", "ends", "color"),
    [(Scale(4), ["−4", "4"], LIGHT.negative), (Scale(4, LIGHT.good), ["0", "4"], LIGHT.good)],
)
def test_a_given_scale_sets_the_colours_and_the_bar(scale, ends, color):
    drawn = painted(Heatmap(weights([[-2.0, -100.0]]), scale=scale, bar="").draw)
    assert drawn.color(0, 0) == tint(color, LIGHT.pale / 2) and drawn.color(0, 1) == tint(color, LIGHT.pale)
    assert [text for text in drawn.texts if text in ("−4", "0", "4")] == ends


def test_a_masked_cell_is_faint_and_a_blank_one_is_empty():
    mask, blank = np.array([False, True, False]), np.array([False, False, True])
    drawn = painted(Heatmap(weights([[1.0, 1.0, 7.0]]), mask=mask, blank=blank).draw)
    assert drawn.color(0, 0) == tint(LIGHT.positive, LIGHT.pale) and drawn.color(0, 1) == tint(
        LIGHT.positive, 0.4 * LIGHT.pale
    )
    assert drawn.color(0, 2) == WHITE and drawn.texts.count("1.00") == 2 and "7.00" not in drawn.texts


@pytest.mark.parametrize("side", [2, 9, 60])
def test_the_picture_is_the_same_whatever_a_hidden_answer_is(side):
    def picture(answer):
        values = np.linspace(0, 1, side * side).reshape(side, side)
        values[1, 1] = answer
        heatmap = Heatmap(weights(values, role="signed"), bar="")
        return painted(heatmap.draw, hidden=frozenset({Id("w", (1, 1))})).pixels

    assert all(np.array_equal(picture(0.5), picture(answer)) for answer in (-0.5, 12345.0, -np.inf))


def test_a_large_array_makes_only_the_number_that_is_pointed_at():
    values = np.zeros((64, 784))
    values[40, 500] = -1
    w = Quantity("w", "", values)
    heatmap, made = Heatmap(w, show_shape=False), w._numbers
    drawn = painted(heatmap.draw, (784, 384), step={Id("w", (3, i)) for i in range(784)})
    assert not made and drawn.color(40, 500) == tint(LIGHT.negative, 0.9)
    assert drawn.pixels[17:20, 300].min() < 60  # the outline of the row that is lit
    found = handle_at(drawn.canvas.handles, drawn.cells.cell(40, 500).center())
    assert (found.id, found.name, [*made]) == (Id("w", (40, 500)), "−1.00", [(40, 500)])


def test_an_arranged_cell_keeps_its_own_number_and_edit():
    w = weights(np.arange(8.0).reshape(2, 4))
    edit = lambda j, i: Editable(10 * j + i, print)  # noqa: E731
    heatmap = Heatmap(w, arrange=lambda whole: whole[1].reshape(2, 2).T, edit=edit)
    drawn = painted(heatmap.draw, hovered=w[1, 2].id)
    assert drawn.texts[:4] == ["4.00", "6.00", "5.00", "7.00"]
    assert drawn.color(0, 1) == channels(LIGHT.highlight)
    found = handle_at(drawn.canvas.handles, drawn.cells.cell(0, 1).center())
    assert (found.id, found.edit.value) == (w[1, 2].id, 12)


def test_a_number_that_stands_twice_lights_up_twice():
    one, twin = Num(1), Num(0.5, id="twin")
    drawn = painted(Heatmap(matrix([[one, twin], [twin, one]])).draw, hovered="twin")
    assert drawn.color(0, 1) == drawn.color(1, 0) == channels(LIGHT.highlight) != drawn.color(0, 0)


@pytest.mark.parametrize("inputs", [2, 200])
def test_an_equation_lines_up_its_cells_and_its_vectors_keep_their_numbers(inputs):
    def draw(canvas, rect):
        wide = Heatmap(weights(np.ones((1, inputs))), column_names=["a"] * inputs)
        result = Heatmap(Quantity("z", r"\frac{a}{b}", np.array([-0.25])))
        MatrixEquation(canvas, [wide, Sign(math(" → "), "tanh"), result]).draw(rect)

    drawn = painted(draw)
    first, second = (handle.rect for handle in drawn.canvas.handles if handle.find)
    assert first.center().y() == pytest.approx(second.center().y())
    label = next(label.rect for label in drawn.canvas.labels if label.text == "tanh")
    assert first.right() < label.left() < label.right() < second.left()
    assert second.contains(QPointF(next(x.rect.center() for x in drawn.canvas.labels if x.text == "−0.25")))
    assert not layout_faults(drawn.canvas, (800, 400))


def test_counts_are_written_where_they_fit_in_the_colours_of_their_shades():
    counts = weights([[123456, 3]], given=True)
    heatmap = Heatmap(counts, scale=Scale(1, LIGHT.good, LIGHT.muted), shades=np.array([[1, -1]]))
    drawn = painted(heatmap.fill, (50, 40))
    assert drawn.texts == ["…", "3"]
    assert drawn.color(0, 0) == tint(LIGHT.good, LIGHT.pale) and drawn.color(0, 1) == tint(
        LIGHT.muted, LIGHT.pale
    )
