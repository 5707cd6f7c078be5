"""The view of `embeddings`: one way of exploring the vectors, with a ranking and the loss beside it."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import ClassVar

import msgspec
from PySide6.QtCore import QRectF

from nnviz import i18n
from nnviz.controls.dialogs import ask_for_text
from nnviz.controls.editors import NumberEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import DATA, LEARNING, VIEW, fields
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.formats.text import corpus_of, require_trainable
from nnviz.i18n import N_, _
from nnviz.model.word2vec.options import options_for
from nnviz.panels.embeddings.scene import new_source
from nnviz.panels.embeddings.scene.frame import EmbeddingsFrame, ExploringFrame
from nnviz.panels.embeddings.scene.modes import AnalogyFrame, MatrixFrame, NeighborsFrame, SensesFrame
from nnviz.panels.embeddings.scene.settings import AUTOMATIC, DETAILS, EXPLORE, EmbeddingsSettings
from nnviz.panels.embeddings.scene.source import Source
from nnviz.panels.embeddings.view.maps import Maps
from nnviz.panels.embeddings.view.senses import draw_groups, draw_occurrences
from nnviz.panels.embeddings.view.side import draw_loss, draw_origin, draw_ranking, draw_waiting
from nnviz.panels.embeddings.view.similarity import draw_angle, draw_matrix, draw_strips

_BESIDE = ("ranking", "loss")  # pictures that a zoom leaves as they are


class _SuitedEditor(NumberEditor):
    """Left empty, it shows in grey the value that suits the text."""

    def show_value(self, value: float | None) -> None:
        super().show_value(value)
        training = self.host.frame_as(EmbeddingsFrame).training
        if value is None and training:
            self.row.field.setPlaceholderText(i18n.typed(asdict(training.options)[self.field.name]))
        self.row.field.setToolTip(_("Leave it empty for a value that suits the text."))


def _draw_once(picture: Picture, canvas: Canvas, rect: QRectF, frame: ExploringFrame) -> None:
    """Copies the pixels of what was drawn before, which leaves the time to training, or to moving the map."""
    attention = canvas.attention
    if picture.name in _BESIDE or (attention.hovered is None and attention.selected is None):
        zoom = None if picture.name in _BESIDE else frame.settings.zoom
        key = frame.vectors, frame.position, zoom, attention.hovered, attention.selected
        canvas.cached(picture.name, key, inset(rect, -6), lambda layer: picture.draw(layer, rect, frame))
    else:
        picture.draw(canvas, rect, frame)


class EmbeddingsView(View[EmbeddingsFrame]):
    hint = N_("Press Play and watch meaning appear. Click a word to see its neighbours, or open a book.")
    help = N_(
        "word2vec gives each word a vector, and trains it to predict the words around it. Words that keep "
        "the same company end up pointing the same way. Open one or several texts, paste one, or open "
        "published vectors; the settings shown in grey suit the size of the text until you type over them.\n"
        "Drag the map to move it and use the wheel to zoom. Its colours come from your list of words, which "
        "training never sees. A map flattens many dimensions into two, so trust the cosines beside it, which "
        "use them all. Exploring never disturbs training; changing how it learns starts it again."
    )
    groups = (EXPLORE, DATA, LEARNING, DETAILS, VIEW)
    editors: ClassVar[Editors] = {
        name: partial(_SuitedEditor, field=field, control=field.control)
        for name, field in fields(EmbeddingsSettings).items()
        if field.control and field.optional and field.control.empty == AUTOMATIC
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.maps = Maps()

    def pictures(self, frame: EmbeddingsFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if not isinstance(frame, ExploringFrame):
            return [Picture("waiting", area, draw_waiting)]
        pictures = self._laid_out(frame, area, compact)
        busy = frame.training and frame.training.busy
        return [p._replace(draw=partial(_draw_once, p)) if busy or p.name in _BESIDE else p for p in pictures]

    def _laid_out(self, frame: EmbeddingsFrame, area: QRectF, compact: bool) -> list[Picture]:
        body, foot = rows(area, 1, Fixed(21), gap=4)
        pictures = [Picture("origin", foot, draw_origin)]
        if isinstance(frame, MatrixFrame) and compact:
            return [Picture("matrix", body, draw_matrix), *pictures]
        main, side = columns(body, 1, Fixed(min(max(0.27 * area.width(), 226), 330)), gap=24)
        if frame.training and (area.height() > 520 or frame.position < frame.end):
            side, below = rows(side, 1, Fixed(max(0.3 * side.height(), 140)))
            pictures.append(Picture("loss", below, draw_loss))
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
            corpus = corpus_of(text)
            require_trainable(corpus, options_for(corpus))
            message = _("{tokens} tokens, {words} different words")
            return message.format(
                tokens=i18n.integer(len(corpus.tokens)), words=i18n.integer(len(corpus.words))
            )

        advice = _("The longer the text, the better the vectors.")
        if text := ask_for_text(_("A text to train on"), advice, "", describe):
            source = Source(corpus_of(text))
            kept = msgspec.structs.asdict(self.present().settings)
            self.host.send("embeddings", {**kept, **new_source(source)}, source)


VIEW_TYPE = EmbeddingsView
