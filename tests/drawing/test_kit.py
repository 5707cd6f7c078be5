"""The drawing kit and the controls that every panel is built from."""

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.app.export.pages import Pages
from nnviz.controls.fields import Choice, NumberField, Slider
from nnviz.core.formula import Equation, Num, Word, math
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.card import equation_lines
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.theme import LIGHT, colormap
from nnviz.drawing.typeset import Style, typeset
from tests.support import LEFT, NO_KEYS, pixels


@pytest.fixture
def canvas(qapp):
    image = QImage(400, 300, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        made = Canvas(painter, LIGHT, 3, Attention())
        made.seen = lambda at: pixels(image)[int(at.y()), int(at.x())].tolist()
        yield made


def read(formula, **style):
    return typeset(formula, Style(**style)).text


def test_an_image_lines_up_with_the_axes(canvas):
    plot = Plot(canvas, QRectF(0, 0, 400, 300), Axis(0, 3, "x"), Axis(0, 2, "y"))
    values = np.zeros((2, 3))
    values[0, 2] = 1  # the lowest y, the highest x
    plot.image(colormap(values, ("#000000", "#ff0000")), smooth=False)
    assert [canvas.seen(plot.point(x, y))[0] for x, y in ((2.5, 0.5), (2.5, 1.5), (0.5, 0.5))] == [255, 0, 0]
    assert plot.value(plot.point(1.25, 0.5)) == (1.25, 0.5)


def test_a_long_curve_keeps_its_spike_when_thinned(canvas):
    plot = Plot(canvas, QRectF(0, 0, 400, 300), Axis(0, 100_000), Axis(0, 1), grid=False)
    heights = np.full(100_000, 0.1)
    heights[50_123] = 1
    plot.curve(np.arange(100_000), heights, "#000000", 4)
    assert canvas.seen(plot.point(50_123, 0.9)) == [0, 0, 0]


def test_ticks_are_round_and_in_the_language():
    i18n.set_language("pt_BR")
    assert list(Axis(-0.6, 1.1).marks(4).values()) == ["−0,5", "0", "0,5", "1"]
    assert list(Axis(1e-4, 1, log=True).marks(3).values()) == ["1", "0,01", "10⁻⁴"]


def test_a_formula_reads_in_symbols_in_numbers_or_as_a_question(qapp):
    formula = math("# × #", Num(0.5, "a", "first", given=True), Num(-0.25, "b"))
    assert read(formula, symbolic=True) == "𝑎 · 𝑏"
    assert read(formula) == "0.5 × (−0.250)"
    assert read(formula, hidden=frozenset({"first"})).startswith(" ? ")


def test_a_users_word_is_never_markup(qapp):
    assert read(math("#", Word(r"\frac{a_1}#"))) == r"\frac{a_1}#"


def test_a_number_field_takes_either_mark_but_no_thousands(open_window):
    i18n.set_language("pt_BR")
    window = open_window("boundary")
    for section in window.page.controls.sections:
        section.heading.setChecked(True)
    for name, text in (("Taxa de aprendizado η", "0.03"), ("Ruído", "0,25"), ("Pontos", "1.000")):
        field = next(one for one in window.findChildren(NumberField) if one.accessibleName() == name)
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
    settings = window.store.scene.settings
    assert (settings.learning_rate, settings.noise, settings.size) == (0.03, 0.25, 300)
    assert "1.000" in window.message.label.text() and field.text() == "300"


def test_the_wheel_changes_no_control_and_a_slider_drag_is_one_undo(open_window):
    window = open_window("boundary")
    controls = window.page.controls
    for widget in (*controls.findChildren(Slider), *controls.findChildren(Choice)):
        turn = QWheelEvent(
            QPointF(5, 5),
            QPointF(),
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            NO_KEYS,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, turn)
    assert not window.store.history.past
    slider = controls.findChildren(Slider)[0]
    QTest.mousePress(slider, LEFT, NO_KEYS, QPoint(60, 8))
    for x in (90, 150, 999):
        QTest.mouseMove(slider, QPoint(x, 8))
    QTest.mouseRelease(slider, LEFT)
    assert (window.store.scene.settings.noise, len(window.store.history.past)) == (1, 1)


def test_a_broken_equation_lines_up_its_signs_of_equality(qapp):
    a, b = Num(0.123456, "a"), Num(7.654321, "b")
    equation = Equation(Num(1.0, "c"), math("# × # + # × #", a, b, a, b))
    first, second = equation_lines([equation], 560, Style(decimals=4))
    signs = [next(x for x, _y, text, *_ in line.runs if "=" in text) for line in (first, second)]
    assert signs[0] == pytest.approx(signs[1]) and first.width == second.width <= 560


def test_a_figure_leaves_out_the_buttons_that_say_nothing(canvas):
    canvas.attention.on_paper = True
    canvas.button("Train", QPointF(100, 50), print)
    canvas.button("y = 1", QPointF(100, 100), print, printed=True)
    canvas.button("tanh", QPointF(100, 150), menu=[("ReLU", print)])
    assert [label.text for label in canvas.labels] == ["y = 1", "tanh"]


@pytest.mark.parametrize(("count", "images"), [(50, 0), (5000, 1)])
def test_a_crowd_of_points_is_one_image_in_a_pdf(qapp, count, images):
    points = np.random.default_rng(0).uniform((110, 60), (190, 90), (count, 2))
    with Pages(QSizeF(400, 300), LIGHT) as pages:
        pages.painter.scale(2, 2)
        draw = lambda layer: layer.markers(points, 1, "#000000")  # noqa: E731
        pages.canvas().cached("points", None, QRectF(100, 50, 100, 50), draw, count)
    page = pypdfium2.PdfDocument(pages.content())[0]
    assert sum(isinstance(part, pypdfium2.PdfImage) for part in page.get_objects()) == images
    down, across = np.nonzero(np.asarray(page.render(scale=2).to_pil().convert("L")) < 128)
    assert np.allclose((across.mean(), down.mean()), (300, 150), atol=12)


@pytest.mark.parametrize(
    ("value", "decimals", "shown"),
    [(-1.23456789, 8, "−1.23456789"), (123456.75, 3, "123456.75"), (0.5, 4, "0.5"), (0.123456, 3, "0.123")],
)
def test_a_typed_number_keeps_its_digits(value, decimals, shown):
    assert Num(value, given=True).text(decimals) == shown
