"""The view of `softmax`: linked bars over the loss and its gradient, or the chain of one sigmoid."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import ceil, floor, isfinite
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.editors import VectorEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.formula import Id, Node, Num, Word, math
from nnviz.core.quantity import Quantity
from nnviz.core.settings import EXAMPLE, fields
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit, editable_entry
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import columns, inset, rows
from nnviz.drawing.plots.bars import Bar, draw_bars, type_size
from nnviz.drawing.plots.plot import Range
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LARGE, LINE, SMALL, THIN
from nnviz.i18n import C_, N_, _, subscript
from nnviz.panels.softmax.scene import BinaryFrame, ClassesFrame, ScoresFrame, SoftmaxFrame
from nnviz.panels.softmax.scene.settings import FEWEST, MOST, SoftmaxSettings
from nnviz.panels.softmax.view.loss import draw_against_score, draw_chain, draw_loss

_CLASS = 58  # the width of the column of classes
_TALLEST_ROW = 110


def draw_softmax(canvas: Canvas, rect: QRectF, frame: ScoresFrame) -> None:
    u, prepared = frame.exponents, frame.exponents is not frame.scores
    table = _Table(canvas, rect, frame, 4 if prepared else 3, sums=2)
    scores = [
        bar._replace(
            set=editable_entry(canvas.host, frame.settings, "scores", i).set,
            name=_("Score z{index}").format(index=subscript(i + 1)),
        )
        for i, bar in enumerate(table.bars(frame.scores))
    ]
    table.column(0, _(C_("softmax", "Scores")), "z", scores, _limits(frame.scores))
    if prepared:
        title = _("Shifted") if frame.subtracts else _("Scaled")
        table.column(1, title, math("u = #", frame.prepared(Num(0, "z"))), table.bars(u), _limits(u))
    limit = frame.sum.value if isfinite(frame.sum.value) else 1.0
    table.column(-2, _("Exponentials"), f"e^{u.symbol}", table.shares(frame.powers, frame.sum), (0, limit))
    shares = table.shares(frame.probabilities, frame.whole)
    table.column(-1, _("Probabilities"), rf"ŷ = \frac{{e^{u.symbol}}}{{S}}", shares, (0, 1))


def draw_given(canvas: Canvas, rect: QRectF, frame: ClassesFrame) -> None:
    def give(index: int, typed: bool, value: float) -> None:
        canvas.host.edit(**frame.settings.with_probability(index, value, typed))

    table = _Table(canvas, rect, frame, 1, sums=1)
    bars = table.shares(frame.probabilities, frame.whole)
    for i, bar in enumerate(bars[:-1]):
        name = _("Probability ŷ{index}").format(index=subscript(i + 1))
        bars[i] = bar._replace(set=partial(give, i, False), typed=partial(give, i, True), name=name)
    table.column(0, _("Probabilities"), "ŷ", bars, (0, 1), 0.01)


def draw_gradient(canvas: Canvas, rect: QRectF, frame: ClassesFrame, whence: bool = False) -> None:
    """With `whence`, it follows the probabilities, each with a tick at its target."""
    table = _Table(canvas, rect, frame, 2 if whence else 1)
    if whence:
        *shares, _whole = table.shares(frame.probabilities, frame.whole)
        marked = [bar._replace(mark=y) for bar, y in zip(shares, frame.target.tolist(), strict=True)]
        table.column(0, _("Probabilities"), math("ŷ    | #", Word(_("Target y"))), marked, (0, 1))
    reach = 1 / frame.temperature.value
    formula = r"\frac{∂L}{∂z} = ŷ − y" if reach == 1 else r"\frac{ŷ − y}{T}"
    table.column(-1, _("Gradient"), formula, table.bars(frame.gradients), (-reach, reach))


def _limits(scores: Quantity) -> Range:
    """Bars grow from zero, and the usual range holds still while one is dragged."""
    return min(-4, floor(scores.values.min())), max(4, ceil(scores.values.max()))


class _Table:
    """It has `count` columns. The last `sums` of them have a sum under the classes."""

    def __init__(self, canvas: Canvas, rect: QRectF, frame: ClassesFrame, count: int, sums: int = 0) -> None:
        self.canvas, self.frame, self.sums = canvas, frame, sums
        rows = len(frame.probabilities) + bool(sums)
        gap = max(24, 0.036 * rect.width())
        self.columns = columns(rect.adjusted(_CLASS + 8, 0, 0, 0), *[1] * count, gap=gap)
        self.stacked = self.columns[0].width() < (200 if count > 1 else 180)  # a title over its formula
        header = 66 if self.stacked else 48
        self.titles = rect.top() + (12 if self.stacked else 22)  # the middle of their line
        self.pitch = min((rect.height() - header) / rows, _TALLEST_ROW)
        self.top = rect.top() + header
        # One size for all the columns, which holds still during a drag.
        self.size = type_size(["−0." + "0" * canvas.decimals], 0.34 * self.columns[0].width(), self.pitch)
        self.hovered = canvas.attention.hovered.place if canvas.attention.hovered else ()
        lossless = sums and isinstance(frame, ScoresFrame) and not frame.settings.show_loss
        self.right = None if lossless else frame.right  # only a loss needs a true class
        name, key = "table" if sums else "gradient", (self.right, rows, count, self.hovered)
        canvas.cached(name, key, inset(rect, -6), partial(self._classes, rect=rect))

    def _classes(self, canvas: Canvas, rect: QRectF) -> None:
        theme = canvas.theme
        size, faint = HEADING if self.pitch > 34 else SMALL, theme.tint(theme.muted, 0.6)
        canvas.text(_("Class"), QPointF(rect.left() + 2, self.titles), SMALL, theme.muted, align="left")
        for i in range(len(self.frame.probabilities)):
            row = QRectF(rect.left(), self.top + i * self.pitch, rect.width(), self.pitch)
            y, right = row.center().y(), i == self.right
            if self.hovered == (i,):
                canvas.box(inset(row, -4, 1), None, theme.accent, THIN, radius=8)
            for before, after in pairwise(self.columns):
                canvas.arrow(QPointF(before.right() + 4, y), QPointF(after.left() - 6, y), faint, THIN)
            at, radius = QPointF(row.left() + 14, y), min(12, 0.42 * self.pitch)
            canvas.text(str(i + 1), at + QPointF(29, 0), size, theme.good if right else None, bold=right)
            if self.right is None:
                continue
            canvas.circle(at, radius, theme.good if right else None, None if right else theme.border, THIN)
            if right:
                knee = at + QPointF(-0.12, 0.42) * radius
                for end in (QPointF(-0.5, 0.02), QPointF(0.52, -0.38)):
                    canvas.line(knee, at + end * radius, theme.background, LINE)
            name = _("Make class {number} the true class").format(number=i + 1)
            pick = click_to_edit(canvas.host, right_class=i + 1)
            row.setWidth(_CLASS)
            canvas.add(Handle(row, Id("class", (i,)), name, click=pick))
        if self.sums:
            y = self.top + len(self.frame.probabilities) * self.pitch
            left = self.columns[-self.sums].left()
            canvas.line(QPointF(left, y), QPointF(rect.right(), y), theme.muted, HAIRLINE)
            label = _("Sum") + (" S" if isinstance(self.frame, ScoresFrame) else "")
            at = QPointF(left - 12, y + self.pitch / 2)
            canvas.text(label, at, min(size, BODY), bold=True, align="right")

    def bars(self, numbers: Quantity) -> list[Bar]:
        return [Bar(number, strong=i == self.right) for i, number in enumerate(numbers)]

    def shares(self, parts: Quantity, whole: Num) -> list[Bar]:
        """A bar for each part, and then their sum."""
        theme = self.canvas.theme
        bars = [bar._replace(color=theme.good if bar.strong else theme.positive) for bar in self.bars(parts)]
        return [*bars, Bar(whole, color=theme.positive, parts=bars)]

    def column(
        self, index: int, title: str, rule: Node, bars: list[Bar], limits: Range, step: float = 0.1
    ) -> None:
        canvas, rect, y = self.canvas, self.columns[index], self.titles
        written = canvas.text(title, QPointF(rect.left(), y), BODY, bold=True, align="left")
        at = QPointF(rect.left(), y + 31) if self.stacked else QPointF(written.right() + 12, y - 1)
        size = HEADING if self.stacked else LARGE - 2
        canvas.formula(rule, at, size, align="left", symbolic=True, width=rect.right() - at.x())
        body = QRectF(rect.left(), self.top, rect.width(), self.pitch * len(bars))
        draw_bars(canvas, body, bars, limits, step=step, size=self.size)


class _ProbabilitiesEditor(VectorEditor):
    """When one probability is typed, the others make room."""

    def __init__(self, host: Host) -> None:
        super().__init__(host, fields(SoftmaxSettings)["probabilities"])

    def set(self, value: object) -> None:
        assert isinstance(value, tuple)
        for index, (before, after) in enumerate(zip(self.value, value, strict=True)):
            if after != before and after is not None:
                settings = self.host.frame_as(ClassesFrame).settings
                self.host.edit(**settings.with_probability(index, after, typed=True))


class SoftmaxView(View[SoftmaxFrame]):
    hint = N_("Drag a score and watch every probability change. Click a class to make it the true class.")
    help = N_(
        "Softmax exponentiates each score and divides by the sum, which gives probabilities. Drag a bar, or "
        "click its number and type. Cross-entropy is minus the natural logarithm of the true class’s "
        "probability. The squared error beside it assumes that the wrong classes keep their proportions.\n"
        "Start from probabilities to enter them directly: type them from the top down, and the later ones "
        "make room. Start from one sigmoid to see why the gradient is simply ŷ − y."
    )
    card_height = 134
    editors: ClassVar[Editors] = {"probabilities": _ProbabilitiesEditor}

    def pictures(self, frame: SoftmaxFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        compact = compact and area.height() < 520
        if isinstance(frame, BinaryFrame):
            return _binary_pictures(area, compact, frame)
        if isinstance(frame, ScoresFrame) and not frame.settings.show_loss:
            compact = True  # one picture at a time, that of the step
        if compact and frame.topic == "gradient":
            return [Picture("errors", area, partial(draw_gradient, whence=True))]
        if isinstance(frame, ScoresFrame):
            return _scores_pictures(area, compact, frame)
        return _given_pictures(area, compact, frame)

    def buttons(self) -> Sequence[Button]:
        def resizer(label: str, change: int) -> Button:
            def resize() -> None:
                settings = self.present().settings
                self.host.edit(**settings.resized(settings.count + change))

            return Button(
                label,
                EXAMPLE,
                resize,
                when=lambda s: s.mode != "binary" and FEWEST <= s.count + change <= MOST,
            )

        return resizer(N_("Add a class"), 1), resizer(N_("Remove a class"), -1)


def _scores_pictures(area: QRectF, compact: bool, frame: ScoresFrame) -> list[Picture]:
    if compact and frame.topic in ("loss", "squared"):
        return [Picture("loss", area, draw_loss)]
    if compact:
        return [Picture("table", area, draw_softmax)]
    table, below = rows(area, 0.8 + 0.035 * frame.settings.count, 1, gap=10)
    loss, gradient = columns(below, 1.7, 1, gap=28)
    return [
        Picture("table", table, draw_softmax),
        Picture("loss", loss, draw_loss),
        Picture("gradient", gradient, draw_gradient),
    ]


def _given_pictures(area: QRectF, compact: bool, frame: ClassesFrame) -> list[Picture]:
    side, right = columns(area, 1, 1.25, gap=28)
    loss, both_tables = Picture("loss", right, draw_loss), 40 * frame.settings.count + 110
    if not compact and both_tables <= area.height():
        table, gradient = rows(side, 1.15, 1)
        return [Picture("table", table, draw_given), Picture("gradient", gradient, draw_gradient), loss]
    if frame.topic == "gradient":
        return [Picture("gradient", side, draw_gradient), loss]
    return [Picture("table", side, draw_given), loss]


def _binary_pictures(area: QRectF, compact: bool, frame: BinaryFrame) -> list[Picture]:
    if compact and frame.topic != "damped":
        return [Picture("chain", area, draw_chain)]
    chain, below = rows(area, 1, 1.05, gap=8)
    left, right = columns(area if compact else below, 1, 1, gap=28)
    plots = [
        Picture("losses", left, partial(draw_against_score, derived=False)),
        Picture("gradients", right, partial(draw_against_score, derived=True)),
    ]
    return plots if compact else [Picture("chain", chain, draw_chain), *plots]


VIEW_TYPE = SoftmaxView
