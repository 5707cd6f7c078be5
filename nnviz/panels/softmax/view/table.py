"""A row for each class, and a column of bars for each stage of softmax."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import ceil, floor, isfinite

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Node, Num, Word, math
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit, editable_entry
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import columns, inset
from nnviz.drawing.plots.bars import Bar, draw_bars, type_size
from nnviz.drawing.plots.plot import Range
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LARGE, LINE, SMALL, THIN
from nnviz.i18n import C_, _, subscript
from nnviz.panels.softmax.scene.classes import ClassesFrame

_CLASS = 58  # the width of the column of classes
_TALLEST_ROW = 110


def draw_table(canvas: Canvas, rect: QRectF, frame: ClassesFrame, host: Host) -> None:
    stages = 3 + bool(frame.exponents) if frame.scores else 1
    table = _Table(canvas, rect, frame, host, len(frame.probabilities) + 1, stages)
    if not frame.scores:
        table.probabilities(table.columns[0], "ŷ")
        return
    table.scores(table.columns[0])
    if frame.exponents:
        title = _("Shifted") if frame.subtracts else _("Scaled")
        bars = [table.bar(exponent) for exponent in frame.exponents]
        table.column(
            table.columns[1], title, math("u = #", frame.preparation), bars, _limits(frame.exponents)
        )
    table.powers(table.columns[-2])
    table.probabilities(table.columns[-1], f"ŷ = e^{frame.letter} / S")


def draw_gradient(
    canvas: Canvas, rect: QRectF, frame: ClassesFrame, host: Host, whence: bool = False
) -> None:
    """With `whence`, it follows the probabilities, each with a tick at its target."""
    table = _Table(canvas, rect, frame, host, len(frame.gradients), 1 + whence)
    if whence:
        shares = table.shares(frame.probabilities)
        marked = [bar._replace(mark=y) for bar, y in zip(shares, frame.target.tolist(), strict=True)]
        rule = math("ŷ    | #", Word(_("Target y")))
        table.column(table.columns[0], _("Probabilities"), rule, marked, (0, 1))
    temperature = frame.temperature.value
    bars = [table.bar(gradient) for gradient in frame.gradients]
    formula = "∂L / ∂z = ŷ − y" if temperature == 1 else "(ŷ − y) / T"
    table.column(table.columns[-1], _("Gradient"), formula, bars, (-1 / temperature, 1 / temperature))


def _limits(numbers: Sequence[Num]) -> Range:
    """Bars grow from zero, and the usual range holds still while one is dragged."""
    values = [number.value for number in numbers]
    return min(-4, floor(min(values))), max(4, ceil(max(values)))


class _Table:
    def __init__(
        self, canvas: Canvas, rect: QRectF, frame: ClassesFrame, host: Host, rows: int, count: int
    ) -> None:
        self.canvas, self.frame, self.host, self.settings = canvas, frame, host, frame.settings
        self.columns = columns(
            rect.adjusted(_CLASS + 8, 0, 0, 0), *[1] * count, gap=max(24, 0.036 * rect.width())
        )
        self.stacked = self.columns[0].width() < (250 if count > 1 else 200)  # a title over its formula
        header = 46 if self.stacked else 32
        self.pitch = min((rect.height() - header) / rows, _TALLEST_ROW)
        self.top = rect.top() + header
        # One size for all the columns, which holds still during a drag.
        self.size = type_size(["−0." + "0" * canvas.decimals], 0.34 * self.columns[0].width(), self.pitch)
        with_sum, hovered = rows > len(frame.probabilities), canvas.attention.hovered
        key = (frame.right, rows, count, isinstance(hovered, tuple) and hovered[1:])
        draw = partial(self._classes, rect=rect, with_sum=with_sum)
        canvas.cached("table" if with_sum else "gradient", key, inset(rect, -6), draw)

    def _classes(self, canvas: Canvas, rect: QRectF, with_sum: bool) -> None:
        theme, hovered = canvas.theme, canvas.attention.hovered
        size, faint = HEADING if self.pitch > 34 else SMALL, theme.tint(theme.muted, 0.6)
        canvas.text(_("Class"), rect.topLeft() + QPointF(2, 12), SMALL, theme.muted, align="left")
        for i in range(len(self.frame.probabilities)):
            row = QRectF(rect.left(), self.top + i * self.pitch, rect.width(), self.pitch)
            y, right = row.center().y(), i == self.frame.right
            if isinstance(hovered, tuple) and hovered[1:] == (i,):
                canvas.box(inset(row, -4, 1), None, theme.accent, THIN, radius=8)
            for before, after in pairwise(self.columns):
                canvas.arrow(QPointF(before.right() + 4, y), QPointF(after.left() - 6, y), faint, THIN)
            at, radius = QPointF(row.left() + 14, y), min(12, 0.42 * self.pitch)
            canvas.circle(at, radius, theme.good if right else None, None if right else theme.border, THIN)
            if right:
                knee = at + QPointF(-0.12, 0.42) * radius
                for end in (QPointF(-0.5, 0.02), QPointF(0.52, -0.38)):
                    canvas.line(knee, at + end * radius, theme.background, LINE)
            canvas.text(str(i + 1), at + QPointF(29, 0), size, theme.good if right else None, bold=right)
            name = _("Make class {number} the right one").format(number=i + 1)
            pick = click_to_edit(self.host, right_class=i + 1)
            canvas.add(
                Handle(QRectF(row.left(), row.top(), _CLASS, self.pitch), ("class", i), name, click=pick)
            )
        if with_sum:
            y = self.top + len(self.frame.probabilities) * self.pitch
            left = self.columns[-2 if self.frame.scores else 0].left()
            canvas.line(QPointF(left, y), QPointF(rect.right(), y), theme.muted, HAIRLINE)
            label = _("Sum") + " S" * bool(self.frame.scores)
            canvas.text(
                label, QPointF(left - 12, y + self.pitch / 2), min(size, BODY), bold=True, align="right"
            )

    def bar(self, number: Num, color: str | None = None) -> Bar:
        right = isinstance(number.id, tuple) and number.id[1] == self.frame.right
        return Bar(number, color=color, strong=right, pending=not self.canvas.known(number))

    def column(
        self, rect: QRectF, title: str, rule: Node, bars: list[Bar], limits: Range, step: float = 0.1
    ) -> None:
        canvas, y = self.canvas, rect.top() + 12
        written = canvas.text(title, QPointF(rect.left(), y), BODY, bold=True, align="left")
        at = QPointF(rect.left(), y + 21) if self.stacked else QPointF(written.right() + 12, y - 1)
        size = HEADING if self.stacked else LARGE - 2
        canvas.formula(rule, at, size, align="left", symbolic=True, width=rect.right() - at.x())
        body = QRectF(rect.left(), self.top, rect.width(), self.pitch * len(bars))
        draw_bars(canvas, body, bars, limits, step=step, size=self.size)

    def scores(self, rect: QRectF) -> None:
        bars = [
            self.bar(z)._replace(
                set=editable_entry(self.host, self.settings, "scores", i).set,
                name=_("Score z{index}").format(index=subscript(i + 1)),
            )
            for i, z in enumerate(self.frame.scores)
        ]
        self.column(rect, _(C_("softmax", "Scores")), "z", bars, _limits(self.frame.scores))

    def shares(self, parts: list[Num]) -> list[Bar]:
        theme, right = self.canvas.theme, self.frame.right
        return [self.bar(part, theme.good if i == right else theme.positive) for i, part in enumerate(parts)]

    def _with_sum(self, parts: list[Num], whole: Num, pending: bool) -> list[Bar]:
        shares = self.shares(parts)
        return [*shares, Bar(whole, color=self.canvas.theme.positive, pending=pending, parts=shares)]

    def powers(self, rect: QRectF) -> None:
        frame = self.frame
        bars = self._with_sum(frame.powers, frame.sum, not self.canvas.known(frame.sum))
        limit = frame.sum.value if isfinite(frame.sum.value) else 1.0
        self.column(rect, _("Exponentials"), f"e^{frame.letter}", bars, (0, limit))

    def probabilities(self, rect: QRectF, rule: str) -> None:
        frame = self.frame
        bars = self._with_sum(
            frame.probabilities, frame.whole, not self.canvas.known(frame.probabilities[-1])
        )
        for i in range(0 if frame.scores else len(frame.probabilities)):
            name = _("Probability ŷ{index}").format(index=subscript(i + 1))
            drag, typed = partial(self._give, i, False), partial(self._give, i, True)
            bars[i] = bars[i]._replace(set=drag, typed=typed, name=name)
        self.column(rect, _("Probabilities"), rule, bars, (0, 1), 0.01)

    def _give(self, index: int, typed: bool, value: float) -> None:
        self.host.edit(**self.settings.with_probability(index, value, typed))
