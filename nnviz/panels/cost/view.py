"""The view of `cost`: the work as a picture, or a table over the counts and the times for all sizes."""

import math
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.source import SourceEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.formula import Id, Num
from nnviz.core.settings import DATA, EXAMPLE, fields
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, around, columns, rows
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.tables.table import HEADER, Cell, Column, Row, Table
from nnviz.drawing.tabs import TABS, draw_tabs
from nnviz.drawing.theme import HEADING, LINE, SMALL, THICK
from nnviz.i18n import N_, _, integer
from nnviz.model.word2vec.cost import METHODS, Method
from nnviz.panels.cost import work
from nnviz.panels.cost.scene import DECADES, FEWEST_WORDS, MOST_WORDS, NAMES, PAGES, CostFrame, CostSettings

# Each method's class, for its colour and its marker: not 0 and 1, whose colours are the signs'.
_CLASSES: dict[Method, int] = {"softmax": 3, "balanced": 4, "huffman": 2, "negative": 5}


def _color(canvas: Canvas, method: Method) -> str:
    return canvas.theme.classes[_CLASSES[method]]


def _pointed(canvas: Canvas, method: Method) -> bool:
    id = canvas.attention.hovered or canvas.attention.selected
    return id is not None and id.place == (METHODS.index(method),)


def _vocabulary_axis() -> Axis:
    return Axis(FEWEST_WORDS, MOST_WORDS, _("vocabulary size V"), log=True, whole=True)


def _cell(canvas: Canvas, number: Num) -> Cell:
    return Cell(number, text=work.in_full(canvas, number))


def _row(canvas: Canvas, frame: CostFrame, method: Method) -> Row:
    index, name, times = METHODS.index(method), _(NAMES[method]), frame.microseconds
    has_button = frame.waiting and not canvas.attention.on_paper
    cells = (
        Cell(name, bold=True),
        _cell(canvas, frame.products[index])._replace(bold=True),
        _cell(canvas, frame.multiplications[index]),
        _cell(canvas, frame.saving[index]),
        _cell(canvas, times[index]) if times else Cell("" if has_button else "—", canvas.theme.muted),
    )
    fill = canvas.theme.panel if _pointed(canvas, method) else None
    return Row(cells, Id("method", (index,)), name, fill=fill, key=(_CLASSES[method], _color(canvas, method)))


class CostView(View[CostFrame]):
    hint = N_(
        "Drag the vocabulary size, and see how many rows each method scores. Measure times real updates."
    )
    help = N_(
        "To learn from one example, the full softmax scores every word. A tree scores only the nodes on one "
        "path, and negative sampling only k + 1 words. The Huffman tree is built "
        "on counts that follow Zipf’s law, or on the most frequent words of your own text.\n"
        "Measure runs the real update of each method on this computer, for several vocabulary sizes."
    )
    editors: ClassVar[Editors] = {
        "counts_from": partial(SourceEditor, field=fields(CostSettings)["counts_from"])
    }

    def pictures(self, frame: CostFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        top, area = rows(area, Fixed(TABS), 1, gap=6)
        header = Picture("header", top, self._draw_header)
        if frame.settings.show == "table":
            return [header, *self._table_and_plots(frame, area)]
        ruler, area = rows(area, Fixed(44), 1, gap=14)
        places = zip(work.SHOWN, columns(area, 1, 1, 1, gap=0.035 * area.width()), strict=True)
        methods = (Picture(name, rect, partial(work.draw_method, method=name)) for name, rect in places)
        return [header, Picture("vocabulary", ruler, self._draw_ruler), *methods]

    def _table_and_plots(self, frame: CostFrame, area: QRectF) -> list[Picture]:
        table, plots = rows(area, Fixed(min(max(0.31 * area.height(), 140), 210)), 1, gap=12)
        shown = {"counts": self._draw_counts, "close-up": self._draw_close_up, "times": self._draw_times}
        if not len(frame.timings.sizes):
            del shown["times"]
        elif area.width() < 1000:
            del shown["close-up"]
        parts = zip(shown.items(), columns(plots, *[1] * len(shown), gap=24), strict=True)
        below = (Picture(name, rect, draw) for (name, draw), rect in parts)
        return [Picture("table", table, self._draw_table), *below]

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Measure"), EXAMPLE, self._measure),
            Button(N_("Open a text or counts…"), DATA, self.host.open_data),
        )

    def _measure(self) -> None:
        self.host.edit(show="table")
        self.host.play()

    def _resize(self, frame: CostFrame, size: float) -> None:
        self.host.edit(vocabulary_size=min(round(float(f"{size:.2g}")), frame.most_words))

    def _draw_header(self, canvas: Canvas, rect: QRectF, frame: CostFrame) -> None:
        tabs = draw_tabs(canvas, rect, "show", PAGES, frame.settings.show, "right")
        if frame.settings.show == "work":
            work.draw_keys(canvas, rect.adjusted(0, 0, -tabs.width(), -3))

    def _draw_ruler(self, canvas: Canvas, rect: QRectF, frame: CostFrame) -> None:
        """The vocabulary's size, to drag through the powers of ten."""
        theme, axis, name = canvas.theme, _vocabulary_axis(), _("Vocabulary V")
        words = _("V = {count} words").format(count=integer(frame.size))
        canvas.text(words, rect.topLeft() + QPointF(0, 14), HEADING, bold=True, align="left")
        track = QRectF(rect.left() + 230, rect.top() + 11, rect.width() - 270, 6)

        def point(size: float) -> QPointF:
            return QPointF(track.left() + track.width() * float(axis.share(size)), track.center().y())

        def move(at: QPointF) -> None:
            self._resize(frame, axis.value(min(max((at.x() - track.left()) / track.width(), 0), 1)))

        canvas.box(track, theme.border, radius=3)
        for size in DECADES:
            canvas.circle(point(size), 5, theme.border)
            canvas.text(integer(size), point(size) + QPointF(0, 22), SMALL, theme.muted)
        knob = point(frame.size)
        canvas.circle(knob, 15 if canvas.hovered(Id("size")) else 13, theme.ink, alpha=0.15)
        canvas.circle(knob, 9, theme.ink, theme.background, 2)
        for place, id in ((track.adjusted(0, -12, 0, 26), None), (around(knob, 30), Id("size"))):
            canvas.add(Handle(place, id, name, click=move, drag=lambda start, now: move(now)))

    def _draw_table(self, canvas: Canvas, rect: QRectF, frame: CostFrame) -> None:
        titles = _("dot products"), _("multiplications"), _("times fewer"), _("time (µs)")
        shown = [Column(align="left"), *map(Column, titles)]
        Table(canvas, rect, shown, [_row(canvas, frame, method) for method in METHODS]).draw()
        words = _("V = {count} words").format(count=integer(frame.size))
        canvas.text(words, rect.topLeft() + QPointF(8, 10), bold=True, align="left")
        if frame.waiting and not frame.microseconds:
            at = QPointF(rect.right() - 10, rect.center().y() + HEADER / 2)
            canvas.button(_("Measure"), at, self.host.play, align="right", primary=True)

    def _draw_counts(self, canvas: Canvas, rect: QRectF, frame: CostFrame) -> None:
        axis = Axis(1, 2 * MOST_WORDS, _("dot products"), log=True)
        plot = Plot(canvas, rect, _vocabulary_axis(), axis, _("Counted, for one example"))
        self._draw_curves(plot, frame, METHODS)

    def _draw_close_up(self, canvas: Canvas, rect: QRectF, frame: CostFrame) -> None:
        """The three that the log scale squeezes together."""
        highest = max(frame.count("balanced", MOST_WORDS), frame.count("negative", MOST_WORDS))
        axis = Axis(0, 1.15 * highest, _("dot products"), whole=True)
        plot = Plot(canvas, rect, _vocabulary_axis(), axis, _("Without the full softmax"))
        self._draw_curves(plot, frame, METHODS[1:])

    def _draw_curves(self, plot: Plot, frame: CostFrame, methods: Sequence[Method]) -> None:
        canvas = plot.canvas
        for method in methods:
            plot.curve(*frame.curve(method), _color(canvas, method), THICK + 3 * _pointed(canvas, method))
        self._draw_size(plot, frame)
        for method in methods:
            self._mark(plot, method, frame.size, frame.products[METHODS.index(method)])

    def _draw_times(self, canvas: Canvas, rect: QRectF, frame: CostFrame) -> None:
        sizes, microseconds = frame.timings.sizes, 1e6 * frame.timings.seconds
        low = 10.0 ** math.floor(math.log10(microseconds.min()))
        axis = Axis(low, max(2 * microseconds.max(), 2000 * low), _("time (µs)"), log=True)
        plot = Plot(canvas, rect, _vocabulary_axis(), axis, _("Measured, for one update"))
        self._draw_size(plot, frame)
        for method, times in zip(METHODS, microseconds.T, strict=True):
            color = _color(canvas, method)
            plot.curve(sizes, times, color, LINE + 3 * _pointed(canvas, method))
            plot.markers(sizes, times, _CLASSES[method], color)
        for method, time in zip(METHODS, frame.microseconds, strict=False):
            self._mark(plot, method, frame.size, time)

    def _draw_size(self, plot: Plot, frame: CostFrame) -> None:
        """The line of the chosen size. A click or a drag anywhere in the plot moves it."""

        def click(at: QPointF) -> None:
            self._resize(frame, plot.value(at)[0])

        canvas, area, name = plot.canvas, plot.area, _("Vocabulary V")
        plot.rule(canvas.theme.ink, x=frame.size)
        canvas.add(Handle(area, name=name, click=click, drag=lambda start, now: click(now)))
        above_ticks = plot.y.value(16 / area.height())
        plot.grip(
            frame.size,
            above_ticks,
            canvas.theme.accent,
            lambda x, y: self._resize(frame, x),
            name,
            Id("size"),
        )

    def _mark(self, plot: Plot, method: Method, size: int, number: Num) -> None:
        canvas, at = plot.canvas, plot.point(size, number.value)
        canvas.marker(at, _CLASSES[method], _color(canvas, method), 11 if _pointed(canvas, method) else 8)
        canvas.add(Handle(around(at, 16), number.id, _(NAMES[method])))


VIEW_TYPE = CostView
