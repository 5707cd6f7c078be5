"""The pictures beside the network: the words moving as they train, the forces of one example, and
what is particular to each objective."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id, Num
from nnviz.core.words.tree_softmax import PROBABILITIES
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.diagrams.tree import TreeDiagram
from nnviz.drawing.fitting import largest_type
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import Fixed, around, columns, grid, inset
from nnviz.drawing.legend import Key, draw_legend
from nnviz.drawing.plots.bars import LEAST_ROW, Bar, draw_bars
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.plots.plot import Axis, Plot, span
from nnviz.drawing.plots.word_map import Mark, WordMap, along, to_scale
from nnviz.drawing.shapes import DISC, SQUARE
from nnviz.drawing.theme import BODY, HAIRLINE, HEADING, LINE, SMALL, THICK
from nnviz.i18n import _
from nnviz.model.activations import activate
from nnviz.model.arrays import Array
from nnviz.panels.word2vec.scene.frame import LEGIBLE, Word2vecFrame
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT
from nnviz.panels.word2vec.view.tables import row_id, row_name

_TRAIL = 24  # points
_LEAST_ROOM = 4000  # square units for each label
_ROOM_FOR = {HEADING: 12_000, BODY: 5000}  # the same, for larger type


def _axes(points: Array, room: QRectF, labels: tuple[str, str]) -> tuple[tuple[Axis, Axis], float]:
    """Axes of one scale around the points and the origin, and their aspect. Round, so they seldom jump."""
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    grain = 2.0 ** math.floor(math.log2(max(float((high - low).max()), 1e-3) / 8))
    low, high = grain * np.floor(low / grain - 0.7), grain * np.ceil(high / grain + 0.7)
    width, height = max(room.width() - 68, 20), max(room.height() - 70, 20)
    across, up = to_scale((low[0], high[0]), (low[1], high[1]), width, height)
    return (Axis(*across, labels[0]), Axis(*up, labels[1])), width / height


def _dimension_labels() -> tuple[str, str]:
    return _("dimension {number}").format(number=1), _("dimension {number}").format(number=2)


def draw_map(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: WordMap) -> None:
    theme, chart, v = canvas.theme, frame.chart, frame.values
    if frame.end > frame.period * frame.examples and rect.width() > 680:
        rect, side = columns(rect, 2.6, 1)
        losses, end = frame.epoch_losses, math.ceil(frame.end / frame.period / frame.examples)
        curve = Curve(np.arange(1, len(losses) + 1), losses, theme.ink)
        draw_curves(canvas, side, _("Mean loss"), [curve], len(losses), end=end, label="L")
    names, title = _dimension_labels(), _("Map of the input vectors")
    if v.dimensions > 2:
        title = _("Map: {share} of the variance").format(share=i18n.percent(chart.plane.variance_shown))
        names = _("principal plane, x"), _("principal plane, y")
    axes, aspect = _axes(np.vstack((chart.points, chart.before, *chart.trails)), rect, names)
    plot = Plot(canvas, rect, *axes, title, aspect=aspect)
    if len(chart.trails) > 1:
        passed = chart.trails[:: 1 + len(chart.trails) // _TRAIL, :LEGIBLE]
        trails = np.concatenate((passed, chart.points[None, :LEGIBLE]))
        pixels = plot.pixels(trails[..., 0], trails[..., 1]).reshape(trails.shape)
        ends = np.concatenate((pixels[:-1], pixels[1:]), axis=2).reshape(-1, 4)
        canvas.lines(ends, theme.tint(theme.muted, 0.35), HAIRLINE)
    for row in v.times[INPUT]:
        plot.arrow(chart.before[row].tolist(), chart.points[row].tolist(), theme.gradient)
    marks = {v.example.target: Mark(theme.good, SQUARE, radius=6)} if frame.tokenized.has_targets else {}
    marks |= dict.fromkeys(v.times[INPUT], Mark(theme.accent))
    area = plot.area.width() * plot.area.height()
    most = min(LEGIBLE, int(area / _LEAST_ROOM))
    room = area / min(len(chart.points), LEGIBLE)
    size = largest_type(lambda size: room > _ROOM_FOR[size], HEADING)
    placed = labels.draw(plot, frame.tokenized.words, chart.points, marks=marks, size=size, most=most)

    def drag(row: int, start: QPointF, now: QPointF) -> None:
        moved = v.old.inputs[row] + np.subtract(plot.value(now), plot.value(start)) @ chart.plane.axes
        canvas.host.edit(**frame.with_vectors(INPUT, {row: moved.round(2)}))

    for row, label in placed.items():
        for place in (label, around(plot.point(*chart.points[row]), 16)):
            canvas.add(Handle(place, Id("word", (row,)), frame.tokenized.words[row], drag=partial(drag, row)))


def draw_forces(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: WordMap) -> None:
    """Minus each output vector's gradient: along h for a pull, and against it for a push."""
    theme, v = canvas.theme, frame.values
    used = v.rows_in_use(OUTPUT, 13)
    hidden, points, tips = v.forces(used)
    names = _dimension_labels() if v.dimensions <= 2 else (_("along h"), _("across h"))
    # The axes' scales may differ, since that leaves every force parallel to h.
    across, up = (span(values, 0.18, 0) for values in np.vstack((hidden, points, tips)).T)
    axes = Axis(*across, names[0]), Axis(*up, names[1])
    keys = [Key("h", theme.accent, "arrow"), Key(_("pull"), theme.gradient, "arrow")]
    keys.append(Key(_("push"), theme.gradient, "dashed"))
    plot = Plot(canvas, rect, *axes, _("Forces on the output vectors"), legend=keys)
    plot.arrow((0, 0), hidden.tolist(), theme.accent, THICK)
    shafts = along(plot.point(0, 0), plot.point(*hidden))
    for row, point, tip in zip(used, points.tolist(), tips.tolist(), strict=True):
        if canvas.shows(error := v.delta[row]):
            plot.arrow(point, tip, theme.gradient, LINE if error.value > 0 else THICK, dashed=error.value > 0)
            shafts += along(plot.point(*point), plot.point(*tip))
    marks = {j: Mark(theme.good, SQUARE, radius=6) for j, row in enumerate(used) if v.y[row].value}
    words = [row_name(frame, OUTPUT, row) for row in used]
    avoid = [inset(square, -4) for square in shafts]
    labels.draw(plot, words, points, marks=marks, id=lambda j: row_id(frame, OUTPUT, used[j]), avoid=avoid)


def draw_distribution(canvas: Canvas, rect: QRectF, frame: Word2vecFrame, labels: WordMap) -> None:
    """Every word's probability, however many there are."""
    v, theme, words = frame.values, canvas.theme, frame.tokenized.words
    chances, places = v.trace.predictions, np.arange(1, len(words) + 1)
    if len(words) * LEAST_ROW <= rect.height() - TITLE:
        colors = {v.focus: theme.good}
        bars = [Bar(v.p[row], word, colors.get(row), strong=row == v.focus) for row, word in enumerate(words)]
        draw_bars(canvas, rect, bars, title=_("The whole distribution"))
        return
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
