"""One neuron, taken apart."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.drawing.theme import BODY, FORMULA, HEADING, SMALL
from nnviz.drawing.typeset import typeset
from nnviz.i18n import _
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.view.images import draw_pixels, draw_values
from nnviz.panels.digits.view.network import silence_label, weight_scale


def draw_neuron(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """Its inputs times its weights, their sum, and its output."""
    theme, (layer, j) = canvas.theme, frame.neuron
    neuron, hidden = frame.reading.neuron(layer, j), layer < frame.reading.last
    canvas.box(rect, theme.panel, radius=8)
    rect = inset(rect, 10, 7)
    side = min(rect.height() - 19, 0.13 * rect.width())
    *places, words = columns(rect, Fixed(side), Fixed(side), Fixed(side), 1, gap=24)
    images = [QRectF(place.left(), place.top(), side, side) for place in places]
    if layer:
        draw_values(canvas, images[0], neuron.inputs)
    else:
        draw_pixels(canvas, images[0], neuron.inputs)
    draw_values(canvas, images[1], neuron.weights, None if layer else weight_scale(frame.exam))
    draw_values(canvas, images[2], neuron.products)
    names = _("inputs") if layer else _("pixels"), _("weights"), _("products")
    for image, name, sign in zip(images, names, ("×", "=", ""), strict=True):
        canvas.text(name, QPointF(image.center().x(), image.bottom() + 12), SMALL, theme.muted)
        canvas.text(sign, QPointF(image.right() + 12, image.center().y()), HEADING)

    top, *lines = rows(words, Fixed(24), 1, 1, gap=0)
    title = _("Neuron {number} of layer {layer}").format(number=j + 1, layer=layer + 1)
    at, right = QPointF(top.left(), top.center().y()), top.right()
    if hidden:
        toggle = partial(canvas.host.edit, **frame.toggled(layer, j))
        right = canvas.button(
            silence_label(frame, layer, j), QPointF(right, at.y() + 2), toggle, align="right"
        ).left()
        if text_width(title, SMALL, True) > right - at.x() - 4:
            title = _("Neuron {number}").format(number=j + 1)
    else:
        title = _("The output for “{label}”").format(label=frame.classes[j])
    canvas.text(
        title,
        at,
        type_to_fit([title], right - at.x() - 4, BODY, True),
        bold=True,
        align="left",
        width=right - at.x() - 4,
    )
    z, output = neuron.z, neuron.output
    assert z.formula and z.result and output.result
    summed = math("z = Σ + b = # = #", z.formula, z.result)
    result = math("a = #" if hidden else "ŷ = #", output.result)
    if hidden and output.formula:
        whole = math("a = # = #", output.formula, output.result)
        fits = typeset(whole, canvas.style()).width * SMALL / FORMULA <= words.width()
        result = whole if fits else result
    for line, formula in zip(lines, (summed, result), strict=True):
        canvas.formula(formula, QPointF(line.left(), line.center().y()), 20, align="left", width=line.width())
