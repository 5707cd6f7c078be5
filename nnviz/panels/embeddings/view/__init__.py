"""The view of `embeddings`: one way of exploring the vectors, with a ranking and the loss beside it."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import ClassVar

import msgspec
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.controls.dialogs import ask_for_text
from nnviz.controls.editors import NumberEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import DATA, LEARNING, VIEW, fields
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import paragraph_height, text_width
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.theme import HEADING, SMALL, THIN
from nnviz.formats.words.text import pasted_corpus, require_trainable
from nnviz.i18n import N_, _
from nnviz.model.word2vec.options import options_for
from nnviz.panels.embeddings.scene import EmbeddingsScene
from nnviz.panels.embeddings.scene.frame import EmbeddingsFrame, ExploringFrame
from nnviz.panels.embeddings.scene.modes import AnalogyFrame, MatrixFrame, NeighborsFrame, SensesFrame
from nnviz.panels.embeddings.scene.settings import AUTOMATIC, DETAILS, EXPLORE, EmbeddingsSettings
from nnviz.panels.embeddings.view.maps import Maps
from nnviz.panels.embeddings.view.senses import draw_groups, draw_occurrences
from nnviz.panels.embeddings.view.similarity import draw_angle, draw_matrix, draw_ranking, draw_strips

_BESIDE = ("ranking", "loss")  # pictures that a zoom leaves as they are


class _SuitedEditor(NumberEditor):
    """Left empty, it shows in grey the value that suits the text."""

    def show_value(self, value: float | None) -> None:
        super().show_value(value)
        suited = self.host.frame_as(EmbeddingsFrame).suited(self.field.name)
        if value is None and suited is not None:
            self.row.field.setPlaceholderText(i18n.typed(suited))
        self.row.field.setToolTip(_("Leave it empty for a value that suits the text."))


def _draw_waiting(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame) -> None:
    canvas.text(_("Preparing the vectors…"), rect.center(), HEADING, canvas.theme.muted)


def _draw_origin(canvas: Canvas, rect: QRectF, frame: ExploringFrame) -> None:
    """The sizes give way to the name of a text, but a file of vectors always says how much was read."""
    (name, sizes), muted, y = frame.origin(), canvas.theme.muted, rect.center().y()
    room = rect.width() - text_width(sizes, SMALL) - 16
    if text_width(name, SMALL) <= room or frame.settings.text in ("own", "vectors"):
        canvas.text(sizes, QPointF(rect.right(), y), SMALL, muted, align="right")
    else:
        room = rect.width()
    canvas.text(name, QPointF(rect.left(), y), SMALL, muted, align="left", width=room)


def _draw_left_out(canvas: Canvas, rect: QRectF, frame: ExploringFrame) -> None:
    canvas.paragraph(" ".join(frame.left_out()), rect, SMALL, canvas.theme.muted)


def _draw_loss(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame) -> None:
    assert frame.training
    theme, (epochs, losses) = canvas.theme, frame.training.history
    if (loss := frame.loss) is None:
        canvas.box(rect, theme.panel, radius=10)
        text = QRectF(rect.left() + 10, rect.center().y() - 56, rect.width() - 20, 66)
        canvas.paragraph(_("Nothing is learned yet: the vectors start at random."), text, align="centre")
        at = rect.center() + QPointF(0, 34)
        canvas.button("▶ " + _("Train"), at, canvas.host.play, name=_("Train"), primary=True)
        return
    curve = Curve(epochs, losses, theme.ink, now=loss, width=THIN)
    plot = draw_curves(canvas, rect, _("Loss"), [curve], epochs[-1], end=frame.end, label="L")
    at = QPointF(plot.area.right(), plot.area.top() - 17)
    canvas.number(loss, at, HEADING, bold=True, align="right", name=_("Loss"))


def _draw_once(picture: Picture, canvas: Canvas, rect: QRectF, frame: ExploringFrame) -> None:
    """Copies the pixels of what was drawn before, which leaves the time to training, or to moving the map."""
    attention = canvas.attention
    if picture.name in _BESIDE or (attention.hovered is None and attention.selected is None):
        zoom = None if picture.name in _BESIDE else frame.settings.zoom
        shown: Hashable = frame.vectors
        if picture.name == "loss" and frame.training:  # which exploring leaves as it is
            shown = frame.end, *(part.tobytes() for part in frame.training.history)
        key = shown, frame.position, zoom, attention.hovered, attention.selected
        canvas.cached(picture.name, key, inset(rect, -6), lambda layer: picture.draw(layer, rect, frame))
    else:
        picture.draw(canvas, rect, frame)


class EmbeddingsView(View[EmbeddingsFrame]):
    hint = N_(
        "Press Play and watch similar words gather. Click a word to see its neighbours, or open a book."
    )
    help = N_(
        "word2vec gives each word a vector, and trains it to predict the words around it. Words that keep "
        "the same company end up pointing the same way. Open one or several texts, paste one, or open "
        "published vectors; the settings shown in grey suit the size of the text until you type over them.\n"
        "Drag the map to move it and use the wheel to zoom. Its colours come from your list of words, which "
        "training never sees. A map flattens many dimensions into two, so trust the cosines beside it, which "
        "use them all. Exploring never disturbs training; changing how it learns starts it again.\n"
        "PCA is a linear projection of the vectors. t-SNE instead moves each word towards its neighbours, "
        "whenever training rests. Its perplexity is about how many neighbours each word heeds."
    )
    groups = (EXPLORE, DATA, LEARNING, DETAILS, VIEW)
    editors: ClassVar[Editors] = {
        name: partial(_SuitedEditor, field=field)
        for name, field in fields(EmbeddingsSettings).items()
        if field.control and field.optional and field.control.empty == AUTOMATIC
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.maps = Maps()

    def pictures(self, frame: EmbeddingsFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if not isinstance(frame, ExploringFrame):
            return [Picture("waiting", area, _draw_waiting)]
        pictures = self._laid_out(frame, area, compact)
        busy = frame.training and frame.training.busy and not (frame.tsne and frame.tsne.step)
        return [p._replace(draw=partial(_draw_once, p)) if busy or p.name in _BESIDE else p for p in pictures]

    def _laid_out(self, frame: ExploringFrame, area: QRectF, compact: bool) -> list[Picture]:
        body, foot = rows(area, 1, Fixed(21), gap=4)
        pictures = [Picture("origin", foot, _draw_origin)]
        if note := " ".join(frame.left_out()):
            body, line = rows(body, 1, Fixed(paragraph_height(note, body.width(), SMALL)), gap=0)
            pictures.append(Picture("left out", line, _draw_left_out))
        if isinstance(frame, MatrixFrame) and compact:
            return [Picture("matrix", body, draw_matrix), *pictures]
        main, side = columns(body, 1, Fixed(min(max(0.27 * area.width(), 226), 330)), gap=24)
        if frame.training and (area.height() > 520 or frame.position < frame.end):
            side, below = rows(side, 1, Fixed(max(0.3 * side.height(), 140)))
            pictures.append(Picture("loss", below, _draw_loss))
        ranking = Picture("ranking", side, draw_ranking)
        match frame:
            case NeighborsFrame():
                top, bottom = rows(main, 1, Fixed(max(0.36 * main.height(), 170)))
                shown = [Picture("angle", top, draw_angle), Picture("strips", bottom, draw_strips), ranking]
            case MatrixFrame():
                shown = [Picture("matrix", main, draw_matrix), Picture("map", side, self.maps.draw_compared)]
            case SensesFrame():
                shown = [Picture("occurrences", main, draw_occurrences), Picture("groups", side, draw_groups)]
            case AnalogyFrame():
                shown = [Picture("analogy", main, self.maps.draw_analogy), ranking]
            case _:
                shown = [Picture(frame.settings.mode, main, self.maps.draw_map), ranking]
        return shown + pictures

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Open texts or vectors…"), DATA, self.host.open_data),
            Button(N_("Type or paste a text…"), DATA, self._ask_for_text),
        )

    def _ask_for_text(self) -> None:
        def describe(text: str) -> str:
            corpus = pasted_corpus(text)
            require_trainable(corpus, options_for(corpus))
            tokens, words = i18n.integer(len(corpus.tokens)), i18n.integer(len(corpus.words))
            return _("{tokens} tokens, {words} different words").format(tokens=tokens, words=words)

        advice = _("The longer the text, the better the vectors.")
        if text := ask_for_text(_("A text to train on"), advice, "", describe):
            source = EmbeddingsScene.parse(text)
            kept = msgspec.structs.asdict(self.present().settings)
            self.host.send("embeddings", {**kept, **EmbeddingsScene.opened(source)}, source)


VIEW_TYPE = EmbeddingsView
