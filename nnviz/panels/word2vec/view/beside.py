"""What is particular to each objective: the softmax's distribution, the draw, the sigmoids and the tree."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id, Num
from nnviz.core.words.tree_softmax import PROBABILITIES
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.tree import TreeDiagram
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, columns, grid
from nnviz.drawing.legend import Key, draw_legend
from nnviz.drawing.plots.bars import LEAST_ROW, Bar, draw_bars
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.plots.word_map import Mark, WordMap
from nnviz.drawing.shapes import DISC, SQUARE
from nnviz.drawing.theme import BODY, SMALL
from nnviz.i18n import _
from nnviz.model.activations import activate
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT


def draw_distribution(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: WordMap) -> None:
    """Every word's probability, where there are too many for a row each."""
    v, theme, words = frame.values, canvas.theme, frame.tokenized.words
    chances, places = v.trace.predictions, np.arange(1, len(words) + 1)
    across = Axis(0, len(words) + 1, _("word, by its row"), whole=True)
    plot = Plot(canvas, rect, across, Axis(*span(chances, 0.25, 0), "ŷ"), _("The whole distribution"))
    if not canvas.shows(v.p[v.focus]):
        return
    stems = np.hstack((plot.pixels(places, 0), plot.pixels(places, chances)))
    width = min(14, max(1, 0.6 * plot.area.width() / len(words)))
    canvas.lines(stems, theme.tint(theme.positive, 0.5), width)
    order = np.argsort(-chances, kind="stable").tolist()[:8]
    order, true = list(dict.fromkeys([v.focus, *order])), Mark(theme.good, SQUARE, radius=6)
    names, points = [words[row] for row in order], np.column_stack((places, chances))[order]
    labels.draw(plot, names, points, marks={0: true}, id=lambda j: Id("word", (order[j],)), size=SMALL)


def draw_noise(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    """Each word's count and its chance to be drawn. A click picks the word by hand."""
    v, theme = frame.values, canvas.theme
    keys = [Key(_("drawn"), theme.negative, "patch"), Key(_("without the power"), theme.ink)]
    body = canvas.title(_("Count, and chance to be drawn"), draw_legend(canvas, rect, keys))

    def set_count(word: str, count: float) -> None:
        canvas.host.edit(counts={**frame.settings.counts, word: max(1, round(count))})

    def pick(row: int, at: QPointF) -> None:
        canvas.host.edit(**frame.with_pick(row))

    shown = v.rows(OUTPUT, int(body.height() / LEAST_ROW))
    bars = []
    for row in shown:
        times, chance = v.times[OUTPUT][row] * (row != v.focus), v.noise[row]
        label = v.names[INPUT][row] + (f" ×{times}" if times > 1 else "")
        color = theme.negative if times else theme.tint(theme.muted, 0.5)
        mark = None if row == v.focus else float(v.frequencies[row])
        bars.append(Bar(chance, label, color, mark=mark, strong=bool(times)))
    counts, right = columns(body, Fixed(34), 1, gap=4)
    tracks = draw_bars(canvas, right, bars, (0, 1.05 * max(v.frequencies.max(), v.noise.values.max())))
    for row, track in zip(shown, tracks, strict=True):
        count, word, y = v.counts[row], v.names[INPUT][row], track.center().y()
        name = _("Count of “{word}”").format(word=word)
        edit = Editable(count.value, partial(set_count, word), step=1)
        canvas.number(count, QPointF(counts.center().x(), y), SMALL, theme.muted, edit=edit, name=name)
        if row != v.focus:
            place = QRectF(QPointF(right.left(), track.top() - 2), track.bottomRight() + QPointF(0, 2))
            name = _("Pick or drop “{word}”").format(word=word)
            canvas.add(Handle(place, Id("word", (row,)), name, click=partial(pick, row)))


def draw_sigmoids(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    """A curve for each scored word, with the way that its prediction has left to go."""
    v, theme = frame.values, canvas.theme
    used, reach = list(v.times[OUTPUT]), max(4.0, float(np.ceil(1.2 * np.abs(v.trace.scores).max())))
    keys = [Key("ŷ = σ(s)", theme.positive), Key(_("way to the label y"), theme.gradient, "arrow")]
    body = canvas.title(_("Real pair, or noise?"), draw_legend(canvas, rect, keys)).adjusted(0, -4, 0, 0)
    across = math.ceil(len(used) / max(1, int((body.height() - 40) / 62)))
    down = math.ceil(len(used) / across)
    places = grid(body.adjusted(0, 0, 0, -42), across, down, gap=2)
    scores = np.linspace(-reach, reach, 60)
    for index, (row, place) in enumerate(zip(used, places, strict=False)):
        last = index >= (down - 1) * across
        x = Axis(-reach, reach, (_("score s") if across < 3 else "s") * last, ticks=None if last else {})
        y = Axis(-0.1, 1.1, ticks={0: "0", 1: "1"})
        plot = Plot(canvas, place.adjusted(0, 0, 0, 42 * last), x, y)
        plot.curve(scores, activate("sigmoid", scores), theme.positive)
        real, score, chance = row == v.focus, v.z[row].value, v.p[row]
        color, at = theme.good if real else theme.negative, plot.area.topLeft() + QPointF(6, 15)
        word, size = v.names[OUTPUT][row], BODY if across == 1 else SMALL
        label = canvas.text(word, at, size, color, bold=True, align="left", width=plot.area.width() - 10)
        canvas.add(Handle(label, Id("word", (row,)), word))
        if canvas.shows(chance):
            plot.arrow((score, chance.value), (score, v.y[row].value), theme.gradient)
            plot.markers([score], [chance.value], SQUARE if real else DISC, color, 6)
        if plot.area.height() > 50:
            canvas.number(chance, plot.area.bottomRight() - QPointF(8, 17), size, bold=True, align="right")


def draw_tree(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    """First the counts; then the path's branches; then all the probabilities, multiplying out."""
    v, size = frame.values, len(frame.tokenized.words)
    tree, way = v.recipe.tree, v.tree.way(v.example.target)
    asked = not canvas.shows(v.p[0], v.tree.probability(v.example.target))

    def number(node: int) -> Num | None:
        if frame.topic == "path":
            return v.counts[node] if node < size else None
        multiplied = frame.known(PROBABILITIES) and (node == v.example.target or not asked)
        return v.tree.probability(node) if multiplied and (node < size or node in way) else None

    def branch(node: int) -> Num | None:
        return v.tree.branch(node) if node in way and canvas.shows(v.p[0]) else None

    TreeDiagram(
        tree,
        frame.tokenized.words,
        number,
        branch if frame.known(v.p.id) else None,
        path=v.example.target,
        node_id=lambda node: Id("word" if node < size else "node", (node,)),
    ).draw(canvas, rect)
