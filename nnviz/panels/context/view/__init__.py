"""The view of `context`: a word's uses through the layers, or the heads that move them."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.model_chooser import ModelEditor
from nnviz.controls.view import Picture, View
from nnviz.core.settings import fields
from nnviz.drawing.canvas import TITLE
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.i18n import N_
from nnviz.panels.context.scene.frame import ContextFrame
from nnviz.panels.context.scene.heads import HeadsFrame
from nnviz.panels.context.scene.settings import ContextSettings
from nnviz.panels.context.view.editors import LayerEditor, SentencesEditor
from nnviz.panels.context.view.heads import draw_all_heads, draw_chosen_sentence, draw_grid, draw_lines
from nnviz.panels.context.view.sentences import HIGHEST_ROW, LOWEST_ROW, draw_sentences
from nnviz.panels.context.view.uses import draw_cosines, draw_curves, draw_paths

_FIELDS = fields(ContextSettings)


class ContextView(View[ContextFrame]):
    hint = N_("Drag across the layers, click another word, or type your own sentences.")
    help = N_(
        "word2vec gives a word one vector, whatever it means in the sentence. A transformer starts from such "
        "a static vector too. Layer 0 adds the word’s position, and in each later layer attention mixes in "
        "the other words. So the uses of one word move apart, and those with the same sense tend to stay "
        "close. The large plot places them, at each layer, along the direction in which they differ most. "
        "The cosines use every dimension.\n"
        "The model reads tokens, which may be pieces of words, and a word’s vector is the mean of its "
        "tokens’. Show the attention heads to see what each token attends to. The examples are stored "
        "results of a real model; new sentences need the model itself, which you download once."
    )
    editors: ClassVar = {
        "sentences": partial(SentencesEditor, field=_FIELDS["sentences"]),
        "layer": partial(LayerEditor, field=_FIELDS["layer"]),
        "model": partial(ModelEditor, kind="bert"),
    }

    def pictures(self, frame: ContextFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        return _heads(frame, area) if isinstance(frame, HeadsFrame) else _uses(frame, area)


def _uses(frame: ContextFrame, area: QRectF) -> Sequence[Picture]:
    if not frame.uses:
        return [Picture("sentences", area, draw_sentences)]
    lines = max(len(frame.readings), len(frame.uses) + 0.5)
    height = max(min(HIGHEST_ROW * lines, 0.3 * area.height()), LOWEST_ROW * len(frame.readings))
    above, below = rows(area, Fixed(TITLE + height), 1)
    (sentences, cosines), (paths, curves) = (columns(row, 1.75, 1, gap=24) for row in (above, below))
    return [
        Picture("sentences", sentences, draw_sentences),
        Picture("cosines", cosines, draw_cosines),
        Picture("paths", paths, draw_paths),
        Picture("curves", curves, draw_curves),
    ]


def _heads(frame: HeadsFrame, area: QRectF) -> Sequence[Picture]:
    upright = frame.head and area.width() < 48 * len(frame.head.reading.tokens)  # the words then need height
    sentence, lines, below = rows(area, Fixed(32), 1.6 if upright else 1, 1.9, gap=6)
    every, grid = columns(below, 1, 1.15, gap=24)
    return [
        Picture("sentence", sentence, draw_chosen_sentence),
        Picture("heads", every, draw_all_heads),
        Picture("lines", lines, draw_lines),
        Picture("grid", grid, draw_grid),
    ]


VIEW_TYPE = ContextView
