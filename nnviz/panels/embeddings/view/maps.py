"""Words on a plane: the map, axes from word pairs, and the analogy's parallelogram."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import type_to_fit
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, around, rows
from nnviz.drawing.legend import Key, legend_height
from nnviz.drawing.plots.plot import Axis, Plot, Range, span
from nnviz.drawing.plots.tsne_plot import draw_true_neighbours, tsne_plot
from nnviz.drawing.plots.word_map import Mark, WordMap, along, to_scale
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, HEADING, LARGE, SMALL, THICK, THIN, Theme
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.embeddings.scene.frame import ExploringFrame
from nnviz.panels.embeddings.scene.modes import AnalogyFrame, Chart, MapFrame, MatrixFrame
from nnviz.panels.embeddings.scene.settings import FARTHEST, EmbeddingsSettings

STAR = 5
_SHAPES = (0, 1, 2, 3, 4, 7, 9, 10, 6, 8, 11)  # of the groups: the star is kept for the word that is sought
_NARROWEST = 1e-3  # of a zoomed map
_CLOSER = 0.12  # the least that a zoom on a word shows, as a share of the whole map
_ROOMY = 480  # the width in which an axis's full name clears the share of the variance


def pca_plot(
    canvas: Canvas, rect: QRectF, across: Range, up: Range, title: str, keys: Sequence[Key] = ()
) -> Plot:
    """Both axes have one scale, and no numbers, since the plane is turned to hold steady."""
    height = rect.height() - 52 - legend_height(keys, rect.width() - 30)
    across, up = to_scale(across, up, rect.width() - 38, height)
    roomy = rect.width() > _ROOMY
    name = _("principal component {number}") if roomy else _("PC {number}")
    axes = Axis(*across, name.format(number=1), ticks={}), Axis(*up, name.format(number=2), ticks={})
    return Plot(canvas, rect, *axes, title, legend=keys)


def spans(points: Array, margin: float) -> tuple[Range, Range]:
    return span(points[:, 0], margin), span(points[:, 1], margin)


def draw_variance(plot: Plot, frame: ExploringFrame) -> None:
    """At the right of the label of the axis across."""
    if share := frame.variance_shown():
        text = _("{share} of the variance").format(share=i18n.percent(share.value))
        at = QPointF(plot.area.right() - 3, plot.area.bottom() + 14)
        plot.canvas.number(share, at, SMALL, plot.canvas.theme.muted, text=text, align="right", name=text)


class Maps:
    def __init__(self) -> None:
        self._labels = WordMap()
        self._last: tuple[EmbeddingsSettings, float, tuple[float, bool]] | None = None

    def _placer(self, plot: Plot, frame: ExploringFrame, chart: Chart) -> Callable[..., object]:
        """Labels keep their places through training and zooming. Any other change places them afresh."""
        stage = plot.area.height(), bool(frame.tsne and frame.tsne.finished)
        if self._last:
            settings, position, before = self._last
            edited = frame.settings.differences(settings) - {"zoom"}
            if edited or frame.position < position or stage != before:
                self._labels = WordMap()
        self._last = frame.settings, frame.position, stage
        draw = partial(self._labels.draw, plot, chart.words, chart.points)
        return partial(draw, id=lambda index: Id("word", (chart.rows[index],)))

    def draw_map(self, canvas: Canvas, rect: QRectF, frame: MapFrame) -> None:
        theme, host, chart, zoom = canvas.theme, canvas.host, frame.chart, frame.settings.zoom
        asked = chart.words.index(frame.asked)
        near = [chart.words.index(word) for word in frame.ranked]
        marks, keys = _grouped(theme, frame, asked)
        # Then the other words would only be in the way. t-SNE gives each its room.
        coloured = len(marks) > 3 and not zoom and not frame.tsne
        ends = [chart.words.index(word) for pairs in frame.axes for word in pairs]
        marks |= {index: Mark(theme.ink, radius=6) for index in ends if index not in marks}
        link = theme.tint(theme.ink if frame.groups else theme.accent, 0.45)  # on a t-SNE map
        if linked := not (coloured and any(chart.rows[asked] in group.rows for group in frame.groups)):
            ring = Mark(theme.ink if frame.groups else theme.accent, radius=5, hollow=True)
            marks |= {index: ring for index in near if index not in marks}
            if frame.tsne:
                keys.append(Key(_("nearest neighbours of {word}").format(word=frame.asked), link))
            else:
                keys.append(Key(_("nearest to {word}").format(word=frame.asked), ring.color, "hollow"))
        if coloured:
            keys.append(Key(_("other words"), theme.tint(theme.muted, 0.3), "marker"))

        taken: list[QRectF] = []
        whole = spans(chart.framed, 0.14 if coloured or frame.axes else 0.05)
        across, up = (zoom[:2], zoom[2:]) if zoom else whole
        if frame.axes:
            axes = Axis(*across, _pairs(frame.axes[0])), Axis(*up, _pairs(frame.axes[1]))
            plot = Plot(canvas, rect, *axes, _("Axes from word pairs"), legend=keys, grid=False)
            taken = _draw_pairs(plot, chart.points[ends])
        elif frame.tsne:
            plot = tsne_plot(canvas, rect, frame.tsne, _("Map of words"), keys, (across, up))
        else:
            plot = pca_plot(canvas, rect, across, up, _("Map of words"), keys)
            draw_variance(plot, frame)
        plot.navigation(partial(_look_at, host), _("Map of words"))
        pan = canvas.handles[-1].drag  # a crowded map has no empty spot to drag it by
        if frame.tsne:
            draw_true_neighbours(plot, frame.tsne, asked, link)
        elif linked:
            tips = plot.pixels(*chart.points[near].T)
            with canvas.clipped(plot.area):
                starts = np.broadcast_to(plot.pixels(*chart.points[asked]), tips.shape)
                canvas.lines(np.hstack((starts, tips)), theme.tint(theme.accent, 0.35), THIN)

        self._placer(plot, frame, chart)(
            marks=marks,
            click=lambda index: host.edit(query=chart.words[index], zoom=zoom),
            drag=pan,
            size=HEADING if coloured and len(marks) < 40 and rect.height() > 500 else BODY,
            most=0
            if coloured
            else int(rect.width() * rect.height() / (9000 if frame.tsne and frame.groups else 4000)),
            color=theme.muted if frame.groups else None,
            avoid=taken,
        )
        reach = _CLOSER * np.ptp(whole, axis=1) / 2
        close = np.vstack((chart.points[near], chart.points[asked] - reach, chart.points[asked] + reach))
        canvas.button(
            _("Whole map") if zoom else _("Zoom in on the word"),
            plot.area.topRight() - QPointF(0, 19),
            lambda: host.edit(zoom=None) if zoom else _look_at(host, *spans(close, 0.2)),
            align="right",
        )

    def draw_compared(self, canvas: Canvas, rect: QRectF, frame: MatrixFrame) -> None:
        plot = pca_plot(canvas, rect, *spans(frame.chart.framed, 0.25), _("Map of words"))
        self._placer(plot, frame, frame.chart)()

    def draw_analogy(self, canvas: Canvas, rect: QRectF, frame: AnalogyFrame) -> None:
        theme, chart, (a, minus, plus) = canvas.theme, frame.chart, frame.terms
        heading, body = rows(rect, Fixed(34), 1, gap=0)
        question = f"{frame.asked} ≈ {frame.picked or '?'}"
        size = type_to_fit([question], rect.width(), bold=True)
        canvas.text(question, heading.center(), size, bold=True, width=rect.width())
        across, up = spans(chart.framed, 0.2)
        keys = [
            Key(f"{plus} − {minus}", theme.accent, "arrow"),
            Key(_("result of the sum"), theme.ink, "hollow"),
            Key(_("best answer"), theme.good, "marker", STAR),
        ]
        x = Axis(*across, f"{minus} → {plus}", ticks={})
        y = Axis(*up, _("orthogonal, towards {word}").format(word=a), ticks={})
        plot = Plot(canvas, body, x, y, legend=keys)
        above, origin, right = (plot.point(*point) for point in chart.points[:3])
        end = plot.point(*frame.landing)
        corners = np.array([corner.toTuple() for corner in (origin, right, end, above)])
        canvas.polygon(corners, theme.tint(theme.accent, 0.07))
        for start, tip in ((origin, above), (right, end)):
            canvas.line(start, tip, theme.muted, THIN, dashed=True)
        for start, tip in ((origin, right), (above, end)):
            canvas.arrow(start, tip - QPointF(12, 0), theme.accent, THICK)
        canvas.marker(end, DISC, theme.ink, 9, hollow=True)
        marks = dict.fromkeys(range(3), Mark(theme.ink, radius=8))
        taken = [*along(origin, right), *along(right, end), *along(end, above), *along(above, origin)]
        if frame.ranked:
            canvas.line(end, best := plot.point(*chart.points[3]), theme.good, THIN)
            taken += along(end, best)
            marks = {3: Mark(theme.good, STAR, radius=10), **marks}
        taken.append(around(end, 22))
        self._placer(plot, frame, chart)(marks=marks, size=LARGE, color=theme.muted, avoid=taken)


def _look_at(host: Host, across: Range, up: Range) -> None:
    edges = (*across, *up)
    if min(across[1] - across[0], up[1] - up[0]) > _NARROWEST and max(map(abs, edges)) < FARTHEST:
        host.edit(zoom=edges)


def _grouped(theme: Theme, frame: MapFrame, asked: int) -> tuple[dict[int, Mark], list[Key]]:
    """The marks of the word that is sought and of the coloured words, and the first groups' keys."""
    marks, keys = {asked: Mark(theme.ink, STAR, radius=9)}, []
    places = {row: index for index, row in enumerate(frame.chart.rows)}
    for number, (name, members) in enumerate(frame.groups):
        color, shape = theme.classes[number % len(theme.classes)], _SHAPES[number % len(_SHAPES)]
        for index in (places[row] for row in members if row in places):
            marks[index] = Mark(color, STAR, radius=9) if index == asked else Mark(color, shape, radius=6)
        keys.append(Key(name, color, "marker", shape))
    return marks, keys[:7]


def _draw_pairs(plot: Plot, ends: Array) -> list[QRectF]:
    """An arrow for each two of `ends`, (2n, 2). Returns what labels must keep off."""
    theme, taken = plot.canvas.theme, []
    plot.rule(theme.tint(theme.muted, 0.2), x=0, y=0, dashed=False)
    for start, tip in zip(ends[::2], ends[1::2], strict=True):
        line = QLineF(plot.point(*start), plot.point(*tip))
        taken += along(line.p1(), line.p2())
        line.setLength(max(line.length() - 8, 0))  # or the word's marker would hide the arrow's head
        with plot.canvas.clipped(plot.area):
            plot.canvas.arrow(line.p1(), line.p2(), theme.tint(theme.muted, 0.6))
    return taken


def _pairs(words: Sequence[str]) -> str:
    return f"{', '.join(dict.fromkeys(words[::2]))}  →  {', '.join(dict.fromkeys(words[1::2]))}"
