"""A form for a new row, the neurons that it lights up, and the network's answer."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.edges import Edges
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.fonts import elided, text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import ROW, Key, draw_legend
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.theme import BODY, FORMULA, HAIRLINE, SMALL, THICK
from nnviz.formats.errors import InputError
from nnviz.formats.table.table import fold
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.prediction import trained_range, usual_step
from nnviz.panels.boundary.view.plane import roughly

_LEAST_FIELD, _TALLEST_FIELD, _VALUE = 27, 56, 70
_CLASS, _MOST_CLASSES = 46, 6  # the height of a class's name and bar
_NEURON = 24  # the largest radius


class Predict:
    """Draws itself, and lives on in its handles."""

    def __init__(self, canvas: Canvas, rect: QRectF, frame: BoundaryFrame) -> None:
        self.canvas, self.frame, self.host = canvas, frame, canvas.host
        self.problem, self.prediction = frame.problem, frame.prediction
        top, foot = rows(rect, 1, Fixed(32), gap=6)
        sides = Fixed(min(0.43 * rect.width(), 420)), 1, Fixed(min(0.25 * rect.width(), 250))
        form, network, answer = columns(top, *sides, gap=16)
        fields = self._fields(canvas.title(_("A new row"), form))
        self._network(network, fields)
        self._answer(canvas.title(_("Prediction"), answer))
        self._foot(foot, fields)

    def _fields(self, rect: QRectF) -> dict[int, QRectF]:
        """Draws a page of the form, and returns each column's place."""
        names = self.problem.column_names()
        pages = math.ceil(len(names) / max(rect.height() // _LEAST_FIELD, 1))
        length = math.ceil(len(names) / pages)
        page = min(self.frame.settings.form_page, (len(names) - 1) // length)
        shown = range(page * length, min((page + 1) * length, len(names)))
        if pages > 1:
            self._pager(rect.topRight() + QPointF(0, -17), page, shown)
        pitch = min(rect.height() / length, _TALLEST_FIELD)
        top, size = (
            rect.center().y() - pitch * length / 2,
            BODY if pitch >= 34 and rect.width() > 340 else SMALL,
        )
        label = min(max(text_width(names[k], size) for k in shown) + 2, 0.45 * rect.width())
        places = {
            k: QRectF(rect.left(), top + line * pitch, rect.width(), pitch) for line, k in enumerate(shown)
        }
        for k, place in places.items():
            name, field = columns(place, Fixed(label), 1, gap=10)
            at = QPointF(name.right(), name.center().y())
            self.canvas.add(
                Handle(self.canvas.text(names[k], at, size, align="right", width=label), name=names[k])
            )
            field = around(field.center(), field.width(), min(pitch - 3, 30))
            (self._choice if self.problem.encoding.levels[k] else self._number)(field, k, size)
        return places

    def _pager(self, at: QPointF, page: int, shown: range) -> None:
        canvas, count, turn = self.canvas, len(self.problem.samples.inputs), self.host.edit
        forward = partial(turn, form_page=page + 1) if shown.stop < count else None
        canvas.button("›", at, forward, name=_("The next columns"), align="right")
        text = _("{first}–{last} of {count}").format(first=shown.start + 1, last=shown.stop, count=count)
        left = canvas.text(text, at - QPointF(32, 0), SMALL, canvas.theme.muted, align="right").left()
        back = partial(turn, form_page=page - 1) if page else None
        canvas.button("‹", QPointF(left - 8, at.y()), back, name=_("The previous columns"), align="right")

    def _set(self, column: int, value: str | float) -> None:
        name = self.problem.samples.inputs[column]
        others = {key: old for key, old in self.frame.settings.new_row.items() if fold(key) != fold(name)}
        self.host.edit(new_row={**others, name: value})

    def _choice(self, rect: QRectF, column: int, size: int) -> None:
        canvas, theme, problem = self.canvas, self.canvas.theme, self.problem
        id, at = Id("field", (column,)), QPointF(rect.left() + 9, rect.center().y())
        canvas.box(rect, theme.panel, theme.accent if canvas.hovered(id) else theme.border, radius=6)
        text = problem.cell(column, self.prediction.row[column])
        canvas.text(text, at, size, bold=True, align="left", width=rect.width() - 34)
        canvas.text("▾", QPointF(rect.right() - 13, at.y()), SMALL, theme.muted)
        levels = enumerate(problem.encoding.levels[column])
        menu = [(problem.cell(column, k), partial(self._set, column, level)) for k, level in levels]
        canvas.add(Handle(rect, id, problem.column_names()[column], menu=menu))

    def _number(self, rect: QRectF, column: int, size: int) -> None:
        """A slider over the training rows' range, and a box that takes any number."""
        canvas, theme, name = self.canvas, self.canvas.theme, self.problem.column_names()[column]
        (low, high), value = trained_range(self.problem, column), self.prediction.filled.item(column)
        step = usual_step(self.problem, column)
        text = i18n.number(value)
        slider, box = columns(rect, 1, Fixed(max(_VALUE, text_width(text, size, True) + 16)), gap=10)
        left, right = (QPointF(x, rect.center().y()) for x in (slider.left() + 7, slider.right() - 7))
        share = min(max((value - low) / (high - low or 1), 0), 1)

        def slide(at: QPointF) -> None:
            wanted = low + (at.x() - left.x()) / (right.x() - left.x()) * (high - low)
            self._set(column, min(max(float(f"{round(wanted / step) * step:.12g}"), low), high))

        if slider.width() > 30:
            canvas.line(left, right, theme.border, THICK)
            canvas.circle(left + (right - left) * float(share), 7, theme.accent, theme.background, 2)
            hint = _("{name}: from {low} to {high} in the training rows")
            hint = hint.format(name=name, low=i18n.number(low), high=i18n.number(high))
            canvas.add(Handle(slider, name=hint, click=slide, drag=lambda start, now: slide(now)))
        outside, missing = self.prediction.is_outside(column), np.isnan(self.prediction.row[column])
        canvas.box(box, theme.highlight if outside else theme.panel, theme.border, radius=6)
        at = QPointF(box.right() - 8, box.center().y())
        canvas.text(text, at, size, theme.muted if missing else None, bold=not missing, align="right")
        hint = _("{name}: missing, so filled in").format(name=name) if missing else name
        menu = [(_("Leave it missing"), partial(self._set, column, ""))]
        canvas.add(Handle(box, name=hint, edit=Editable(value, partial(self._set, column), step), menu=menu))

    def _network(self, rect: QRectF, fields: dict[int, QRectF]) -> None:
        """An edge shows what it carries for this row: its weight times the value at its start."""
        canvas, prediction = self.canvas, self.prediction
        body = canvas.title(_("Activations"), rect, "centre")
        xs = np.linspace(body.left() + 8, body.right() - _NEURON, len(prediction.values)).tolist()
        inputs, centres, first = self._inputs(body, fields)
        places, radii = [np.column_stack((np.full(len(inputs), xs[0]), centres))], [first]
        for x, values in zip(xs[1:], prediction.values[1:], strict=True):
            pitch = min(body.height() / len(values), 3.2 * _NEURON)
            ys = body.center().y() + pitch * (np.arange(len(values)) - (len(values) - 1) / 2)
            places.append(np.column_stack((np.full(len(values), x), ys)))
            radii.append(np.full(len(values), min(0.46 * pitch, 0.3 * (xs[1] - xs[0]), _NEURON)))
        with np.errstate(all="ignore"):
            carried = [
                np.nan_to_num(w * a)
                for w, a in zip(prediction.network.weights, prediction.values, strict=False)
            ]
        carried[0] = carried[0][:, inputs]
        Edges(carried, places[:-1], places[1:]).draw(canvas, 3.5, 0.8)
        for column, (points, sizes) in enumerate(zip(places, radii, strict=True)):
            neurons = range(len(points)) if column else inputs
            reach = max(float(np.abs(prediction.values[column]).max()), 1) if column else 2
            for j, (x, y), radius in zip(neurons, points.tolist(), sizes.tolist(), strict=True):
                self._neuron(prediction.neuron(column, j), QPointF(x, y), radius, reach)

    def _inputs(self, body: QRectF, fields: dict[int, QRectF]) -> tuple[list[int], Array, Array]:
        """Those to draw, with their heights and radii. They stand beside their columns' fields."""
        if self.problem.features and self.problem.width != 2:
            count = self.problem.width
            return (
                list(range(count)),
                np.linspace(body.top(), body.bottom(), count + 2)[1:-1],
                np.full(count, 8),
            )
        inputs, ys, radii = [], [], []
        for k, place in fields.items():
            group = list(self.problem.encoding.groups[k])
            if len(group) * 6 > place.height():  # only the level that is on
                group = [max(group, key=self.prediction.values[0].item)]
            pitch = min(0.86 * place.height() / len(group), 17)
            inputs += group
            ys += [place.center().y() + pitch * (n - (len(group) - 1) / 2) for n in range(len(group))]
            radii += [0.48 * pitch] * len(group)
        return inputs, np.array(ys), np.array(radii)

    def _neuron(self, number: Num, at: QPointF, radius: float, reach: float) -> None:
        canvas, theme, written = self.canvas, self.canvas.theme, 2 * radius >= text_width("−0.00", SMALL) + 3
        text = i18n.number(number.value, 2 if abs(number.value) < 10 else 0)
        if canvas.lit(number.id):
            canvas.circle(at, radius + 4, theme.highlight)
        fill = theme.shade(number.value / reach, 0.45 if written else 0.95)
        canvas.circle(at, radius, fill, theme.muted, HAIRLINE)
        if written and text_width(text, SMALL) <= 2 * radius + 3:
            canvas.numbers.append(number)
            canvas.text(text, at, SMALL, on=fill)
        canvas.add(Handle(around(at, 2 * max(radius, 4)), number.id, text))

    def _answer(self, rect: QRectF) -> None:
        canvas, theme, prediction = self.canvas, self.canvas.theme, self.prediction
        names, x = self.problem.class_names(), rect.left()
        likeliest = np.argsort(-prediction.probabilities, kind="stable").tolist() if names else []
        listed = likeliest[: min(_MOST_CLASSES, int((rect.height() - 84) // _CLASS))]
        y = max(rect.center().y() - (84 + _CLASS * len(listed)) / 2, rect.top())
        target = self.frame.problem.target_name()
        canvas.text(target, QPointF(x, y + 12), BODY, theme.muted, align="left", width=rect.width())
        at = QPointF(x, y + 46)
        if not names:
            answer = prediction.answer()
            text = roughly(answer.value, 4)
            size = type_to_fit([text], rect.width(), FORMULA, bold=True)
            canvas.number(answer, at, size, text=text, bold=True, align="left")
            if error := self.frame.scores.score("test"):
                at, prefix = at + QPointF(0, 32), _("test error") + " "
                canvas.number(
                    error, at, SMALL, theme.muted, prefix=prefix, text=roughly(error.value), align="left"
                )
            return
        k = prediction.predicted
        size = type_to_fit([names[k]], rect.width() - 28, FORMULA, bold=True)
        canvas.marker(at + QPointF(9, 0), k, theme.classes[k], 8)
        canvas.text(names[k], at + QPointF(28, 0), size, bold=True, align="left", width=rect.width() - 28)
        for line, k in enumerate(sorted(listed) if len(listed) == len(names) else listed):
            at, share = QPointF(x, y + 92 + _CLASS * line), prediction.answer(k)
            canvas.text(elided(names[k], rect.width() - 54, BODY), at, BODY, align="left")
            canvas.number(
                share, QPointF(rect.right(), at.y()), BODY, text=i18n.percent(share.value), align="right"
            )
            draw_bar(canvas, QRectF(x, at.y() + 13, rect.width(), 12), Bar(share, names[k], theme.classes[k]))

    def _foot(self, rect: QRectF, fields: dict[int, QRectF]) -> None:
        canvas, theme, at = self.canvas, self.canvas.theme, QPointF(rect.left(), rect.center().y())
        reset = partial(self.host.edit, new_row={}) if self.frame.settings.new_row else None
        left = canvas.button(_("Usual values"), at, reset, align="left").right() + 16
        at.setX(rect.right())
        right = canvas.button(_("Explain this row"), at, self._explain, align="right").left() - 16
        keys = [Key(_("raises the sum"), theme.positive), Key(_("lowers the sum"), theme.negative)]
        if any(map(self.prediction.is_outside, fields)):
            keys.insert(0, Key(_("outside the training rows’ range"), theme.highlight, "patch"))
        draw_legend(
            canvas, inset(QRectF(left, rect.top(), right - left, 32), 0, (32 - ROW) / 2), keys, lines=1
        )

    def _explain(self) -> None:
        frame = self.host.frame_as(BoundaryFrame)
        try:
            self.host.send("network", frame.for_network_panel(None))
        except InputError as error:
            self.host.complain(str(error))
