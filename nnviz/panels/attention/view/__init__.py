"""The stages along the top, the words with their lines, the step's numbers, and a plane beside them."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.view import Button, Picture, View
from nnviz.core.formula import Id
from nnviz.core.settings import EXAMPLE
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.word_lines import draw_word_lines
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.drawing.theme import SMALL
from nnviz.i18n import C_, N_, _
from nnviz.panels.attention.scene.frame import OF_A_HEAD, AttentionFrame
from nnviz.panels.attention.scene.settings import PENCIL
from nnviz.panels.attention.view.editors import EDITORS
from nnviz.panels.attention.view.ledger import draw_ledger, ledger_width
from nnviz.panels.attention.view.matrices import draw_equation, draw_weights
from nnviz.panels.attention.view.planes import draw_keys, draw_words

_STAGES = {  # the topics of each
    ("overview",): N_("overview"),
    ("x",): N_("positions"),
    ("q",): N_("query"),
    ("k",): N_("key"),
    ("v",): N_("value"),
    ("products",): C_("attention", "score"),
    ("scores",): C_("attention", "scale"),
    ("masked",): N_("mask"),
    ("powers", "totals", "weights"): N_("softmax"),
    ("output", "everyone"): N_("weighted sum"),
}
_SIDE, _APART = 225, 24  # the least width of the picture at the side, and its distance


def draw_stages(canvas: Canvas, rect: QRectF, frame: AttentionFrame) -> None:
    """A click goes to the stage."""
    stages = []
    for topics, label in _STAGES.items():
        if starts := [start for topic in topics if (start := frame.start_of(topic)) is not None]:
            stages.append((topics, _(label), starts[0]))
    key = tuple(stages), frame.topic, frame.stage, canvas.attention.hovered
    canvas.cached("stages", key, inset(rect, -2), lambda layer: _draw_strip(layer, rect, frame, stages))


def _draw_strip(
    canvas: Canvas, rect: QRectF, frame: AttentionFrame, stages: Sequence[tuple[tuple[str, ...], str, int]]
) -> None:
    theme = canvas.theme
    places = columns(rect, *(text_width(label, SMALL, True) + 16 for _topics, label, _start in stages), gap=4)
    for (topics, label, start), place in zip(stages, places, strict=True):
        now, id = frame.topic in topics, Id("stage", (start,))
        fill = theme.highlight if now else theme.panel
        canvas.box(place, fill, theme.accent if canvas.hovered(id) else None, radius=7)
        color = theme.ink if start <= frame.stage or not frame.stage else theme.muted
        canvas.text(label, place.center(), SMALL, color, bold=now, width=place.width() - 2, on=fill)
        canvas.add(Handle(place, id, click=partial(lambda start, at: canvas.host.go(start), start)))


def draw_lines(canvas: Canvas, rect: QRectF, frame: AttentionFrame) -> None:
    """Of every head side by side, if there is room."""
    whole, theme = frame.whole, canvas.theme
    pitch = max(44, *(text_width(word, SMALL, True) + 6 for word in whole.words))
    heads = whole.heads if len(whole.heads) * (len(whole.words) * pitch + 20) < rect.width() else [frame.head]
    for head, place in zip(heads, columns(rect, *[1] * len(heads), gap=_APART), strict=True):
        title = (
            _("Head {number}").format(number=head.index + 1)
            if len(whole.heads) > 1
            else frame.settings.origin
        )
        if title:
            at, present = QPointF(place.center().x(), place.top() + 8), head is frame.head
            canvas.text(
                title, at, SMALL, theme.ink if present else theme.muted, bold=present, width=place.width()
            )
            place.setTop(place.top() + 20)
        draw_word_lines(
            canvas,
            place,
            whole.words,
            head.weights,
            frame.reader,
            choose=lambda i: canvas.host.edit(word=i + 1),
            others=not frame.by_token or frame.topic == "everyone",
            blank=frame.blank(head.weights),
        )


def _side(frame: AttentionFrame) -> Callable[[Canvas, QRectF, AttentionFrame], None] | None:
    whole = frame.whole
    if len(whole.words) <= PENCIL:
        if frame.head.size == 2 and frame.topic in ("q", "k", "products", "scores", "masked"):
            return draw_keys
        if whole.x.shape[1] == whole.v.shape[1] == 2:
            return draw_words
    return draw_weights if frame.topic in ("overview", "everyone") else None


def _equation_width(frame: AttentionFrame) -> float:
    """Roughly, in which its numbers are written. Large matrices are colours, and need little."""
    whole, count = frame.whole, len(frame.whole.words)
    if not whole.by_hand:
        return 0
    names = min(max(text_width(word, SMALL) for word in whole.words), 110)
    if frame.topic in ("overview", "q", "k") and PENCIL < whole.q.shape[1] <= 2 * PENCIL:  # on two lines
        return 60 + names + 42 * (whole.x.shape[1] + whole.q.shape[1])
    if frame.topic == "products":
        cells = 2 * count + min(frame.head.size, 4)
    elif frame.topic in ("scores", "masked", "weights"):
        cells = 2 * count + 1
    elif frame.topic in ("output", "everyone"):
        cells = count + 2 * whole.v.shape[1] // len(whole.heads)
    else:
        cells = min(whole.x.shape[1] + 2 * max(whole.q.shape[1], whole.v.shape[1]), 8)
    return 115 + names + (45 if cells <= 8 else 56) * cells


class AttentionView(View[AttentionFrame]):
    hint = N_("Click a word to see which words it attends to. Press Step to see why.")
    help = N_(
        "Attention gives each word a new vector: a weighted mean of the values of all the words in its "
        "sentence. The weights come from how well its query matches their keys. Click a word in the upper "
        "row to follow it, and a stage along the top to go there.\n\n"
        "Drag any number of the vectors and matrices, or click it and type. A whole matrix can be pasted "
        "there too."
    )
    editors = EDITORS

    def pictures(self, frame: AttentionFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        pictures = []
        if area.height() > 380:
            strip, area = rows(area, Fixed(26), 1, gap=12)
            pictures.append(Picture("stages", strip, draw_stages))
        in_ledger = frame.by_token and frame.topic in OF_A_HEAD
        needed = ledger_width(frame) if in_ledger else _equation_width(frame)
        spare = min(area.width() - _APART - needed, 0.4 * area.width(), max(area.height(), _SIDE))
        side = _side(frame) if spare >= _SIDE else None
        if side:
            area, beside = columns(area, 1, Fixed(spare), gap=_APART)
            pictures.append(Picture("side", beside, side))
        if len(frame.whole.words) <= PENCIL:
            titled = frame.settings.heads > 1 or bool(frame.settings.origin)
            lines, area = rows(area, Fixed(max(92, 0.32 * area.height()) + 20 * titled), 1, gap=10)
            pictures.append(Picture("lines", lines, draw_lines))
        elif frame.topic in ("overview", "everyone"):  # many words leave room for lines or numbers, not both
            return [*pictures, Picture("lines", area, draw_lines)]
        return [*pictures, Picture("numbers", area, draw_ledger if in_ledger else draw_equation)]

    def buttons(self) -> Sequence[Button]:
        shuffle = Button(
            N_("Shuffle the words"), EXAMPLE, self._shuffle, "tokens", lambda s: len(s.tokens) > 1
        )
        return [shuffle]

    def _shuffle(self) -> None:
        """The word that is followed always changes its place."""
        settings = self.present().settings
        count, followed = len(settings.tokens), settings.word - 1
        order = random.sample(range(count), count)
        if order[followed] == followed:
            order = order[1:] + order[:1]
        tokens, vectors = ([values[k] for k in order] for values in (settings.tokens, settings.vectors))
        self.host.edit(tokens=tokens, vectors=vectors, word=order.index(followed) + 1)


VIEW_TYPE = AttentionView
