"""The view of `transformer`: the text, the whole model from left to right, and the part that is open."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.model_chooser import ModelEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import LEARNING, VIEW
from nnviz.drawing.layout import Fixed, rows
from nnviz.i18n import N_
from nnviz.panels.transformer.scene.frame import NextWordFrame
from nnviz.panels.transformer.scene.settings import MODEL, SIZE, WRITING, trains
from nnviz.panels.transformer.view.flow import draw_flow
from nnviz.panels.transformer.view.parts import draw_part
from nnviz.panels.transformer.view.text import draw_text


class TransformerView(View[NextWordFrame]):
    hint = N_(
        "Press Play. Then type a prompt, write token by token, and click a part of the model to open it."
    )
    help = N_(
        "A GPT reads a text and gives a probability to every token that could come next. Each token is a "
        "vector that flows from left to right. In each block, it attends to earlier tokens, and an MLP then "
        "works on it alone. Click a heading to open that part, a token to see what it attends to, a likely "
        "token to write it, and any number for its formula.\n"
        "A small model trains here, on a sample text, a task or your own text. It has learned something once "
        "its validation loss is under that of bigrams, which look at one token only. Attention weights show "
        "what a head attends to, not why the model predicts what it does: silence it to see if it matters."
    )
    live: ClassVar = ("model",)
    groups: ClassVar = (MODEL, WRITING, LEARNING, SIZE, VIEW)
    editors: ClassVar[Editors] = {"model": partial(ModelEditor, kind="gpt2")}

    def pictures(self, frame: NextWordFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        text, flow, part = rows(area, Fixed(34 if compact else 54), 1.06, 1, gap=8)
        return [
            Picture("text", text, draw_text),
            Picture("model", flow, draw_flow),
            Picture("part", part, draw_part),
        ]

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Open a text…"), MODEL, self.host.open_data, after="text", when=trains),
            Button(N_("Replay"), LEARNING, self._replay, when=trains),
        )

    def _replay(self) -> None:
        self.host.restart()
        self.host.play()


VIEW_TYPE = TransformerView
