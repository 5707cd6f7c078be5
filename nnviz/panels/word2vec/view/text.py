"""One line of the text, with the window that slides over it, and the tabs."""

from bisect import bisect_right
from functools import lru_cache, partial
from itertools import accumulate, pairwise, product

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import ROW, Key, draw_legend, legend_width
from nnviz.drawing.shapes import SQUARE
from nnviz.drawing.tabs import TABS, draw_tabs
from nnviz.drawing.theme import BODY, HEADING, LINE, THIN
from nnviz.i18n import _
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.settings import MOST_EPOCHS, SHOWN, TokenizedText

HEIGHT = 54
_WIDEST, _PADDING, _APART = 170, 20, 24  # of a word, around it, and between sentences


@lru_cache(maxsize=8)
def _lefts(tokenized: TokenizedText, size: int) -> list[float]:
    """Where each token would start if the whole text were one line, and where that line would end."""
    widths = [min(text_width(word, size, True), _WIDEST) + _PADDING for word in tokenized.words]
    steps = [widths[token] for token in tokenized.tokens]
    for start in tokenized.starts[1:]:
        steps[start - 1] += _APART
    return list(accumulate(steps, initial=0.0))


def _page(frame: Word2vecFrame, lefts: list[float], width: float) -> range:
    """The tokens on show: whole sentences, so that the words hold still while the window moves."""
    window, first = frame.occurrence.window, 0
    for start, stop in pairwise((*frame.tokenized.starts, len(lefts) - 1)):
        if start > window.start:
            break
        first = start if lefts[stop] - lefts[first] > width else first
    while first < frame.occurrence.center and lefts[window.stop] - lefts[first] > width:
        first += 1
    return range(first, bisect_right(lefts, lefts[first] + width) - 1)


def draw_text(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    room = QRectF(rect.right() - 0.4 * rect.width(), rect.bottom() - 32, 0.4 * rect.width(), TABS)
    tabs = draw_tabs(canvas, room, "show", SHOWN, frame.settings.show, "right")
    rect = rect.adjusted(0, 0, tabs.left() - rect.right() - 8, 0)
    more = min(MOST_EPOCHS, frame.settings.epochs + 50)
    finished = frame.step == frame.end and not frame.notice()
    if finished and frame.tokenized.has_targets and more > frame.settings.epochs:
        at, train = rect.bottomRight() - QPointF(0, 18), partial(_train_on, canvas.host, frame.position, more)
        rect = rect.adjusted(0, 0, -8 - canvas.button(_("Train on"), at, train, align="right").width(), 0)
    hovered = canvas.attention.hovered
    word = hovered if hovered and hovered.name == "word" else None
    key = frame.tokenized, frame.occurrence, word
    canvas.cached("text", key, inset(rect, -6), lambda layer: _draw_line(layer, rect, frame))


def _draw_line(canvas: Canvas, rect: QRectF, frame: Word2vecFrame) -> None:
    theme, tokenized, found = canvas.theme, frame.tokenized, frame.occurrence
    inputs, targets = found.context, (found.center,) if tokenized.has_targets else ()
    if frame.settings.learn_from == "text" and frame.settings.model == "skipgram":
        inputs, targets = targets, inputs
    keys = [Key(_("input"), theme.accent, "patch")]
    keys += [Key(_("target"), theme.good, "hollow", SQUARE)] if targets else []
    margin = max(legend_width([key]) for key in keys)  # so that each key has a line to itself
    draw_legend(canvas, around(rect.bottomLeft() + QPointF(margin / 2, -18), margin, ROW * len(keys)), keys)
    left = rect.left() + margin + 18
    size = HEADING if rect.width() > 600 else BODY
    lefts, y = _lefts(tokenized, size), rect.bottom() - 18
    page = _page(frame, lefts, rect.right() - left - 14)
    if page.stop < len(tokenized.tokens):
        canvas.text("…", QPointF(left + lefts[page.stop] - lefts[page.start] + 6, y), size, theme.muted)
    boxes = {}
    for place in page:
        width = min(text_width(tokenized.words[tokenized.tokens[place]], size, True), _WIDEST) + _PADDING
        boxes[place] = QRectF(left + lefts[place] - lefts[page.start] + 3, y - 13, width - 6, 26)
        if place in tokenized.starts and place > page.start:
            canvas.circle(QPointF(boxes[place].left() - 3 - _APART / 2, y), 2.5, theme.muted)
    if covered := [boxes[place] for place in found.window if place in boxes]:
        canvas.box(inset(covered[0].united(covered[-1]), -4), theme.highlight, radius=11)
    for place, box in boxes.items():
        row = tokenized.tokens[place]
        fill = theme.accent if place in inputs else theme.background if place in targets else None
        id = Id("word", (row,))
        outline = theme.good if place in targets else theme.ink if canvas.hovered(id) else None
        canvas.box(box, fill, outline, LINE if place in targets else THIN, 8)
        color = theme.background if place in inputs else theme.ink if place in found.window else theme.muted
        word = tokenized.words[row]
        canvas.text(word, box.center(), size, color, bold=bool(fill), width=_WIDEST, on=fill)
        name = _("Go to “{word}”").format(word=word)
        canvas.add(Handle(box, id, name, click=partial(_go_to, canvas.host, place)))
    for source, target in product(boxes.keys() & inputs, boxes.keys() & targets):
        _draw_arc(canvas, boxes[source], boxes[target])


def _draw_arc(canvas: Canvas, source: QRectF, target: QRectF) -> None:
    side = 1 if source.left() < target.left() else -1
    start = QPointF(source.center().x(), source.top())
    end = QPointF(target.center().x() - 6 * side, target.top() - 2)
    rise = QPointF(0, -min(24, 14 + abs(end.x() - start.x()) / 20))
    path = QPainterPath(start)
    path.cubicTo(start + rise, end + rise + QPointF(-12 * side, 0), end + QPointF(-3 * side, -5))
    canvas.path(path, None, canvas.theme.accent, 2)
    canvas.arrow(end + QPointF(-6 * side, -9), end, canvas.theme.accent, THIN)


def _train_on(host: Host, position: float, epochs: int) -> None:
    host.edit(epochs=epochs)
    host.go(position)
    host.play()


def _go_to(host: Host, token: int, at: QPointF) -> None:
    if (position := host.frame_as(Word2vecFrame).position_of(token)) is not None:
        host.go(position)
