"""The whole model, from left to right, with a row for each token."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.core.quantity import Quantity
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fitting import brief, type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, columns, inset, rows
from nnviz.drawing.plots.bars import LEAST_ROW, Bar, draw_bars
from nnviz.drawing.tables.heatmap import Heatmap, Scale
from nnviz.drawing.theme import HAIRLINE, HEADING, SMALL, THIN
from nnviz.i18n import _, integer
from nnviz.panels.transformer.scene.calculation import visible
from nnviz.panels.transformer.scene.frame import NextWordFrame
from nnviz.panels.transformer.scene.settings import Part
from nnviz.panels.transformer.view.layers import draw_inside

BLOCK_PARTS: tuple[Part, ...] = ("norm_1", "heads", "residual_1", "norm_2", "mlp", "residual_2")
_HEADINGS, _CAPTION = 34, 18
_TALLEST_ROW, _STRIP, _LEAST_BLOCK, _LEAST_STRIP = 40, 108, 30, 24
_FAINTEST, _WIDE = 0.01, 0.12  # the least weights that have a line, and a wide one
_THICKEST = 7


def draw_flow(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    picture, caption = rows(rect, 1, Fixed(_CAPTION), gap=6)
    flow = _Flow(canvas, picture.adjusted(0, _HEADINGS, 0, 0), frame)
    widest = max(text_width(token, flow.size, True) for token in frame.tokens[flow.first :])
    sizes = (
        Fixed(min(max(widest + 16, 54), 120)),
        Fixed(_STRIP),
        1,
        Fixed(22),
        Fixed(0.25 * rect.width() + 20),
    )
    tokens, embeddings, blocks, arrow, bars = columns(flow.body, *sizes, gap=6)

    def draw_model(layer: Canvas) -> None:
        model = _Flow(layer, flow.body, frame)
        model.draw_tokens(tokens)
        model.draw_heading(_("Embeddings"), embeddings, frame.part == "embeddings", "embeddings")
        model.draw_strip(embeddings, frame.calculation.stream(0))
        model.draw_blocks(blocks)

    draw_inside(canvas, "model", picture.adjusted(0, 0, arrow.left() - picture.right(), 0), frame, draw_model)
    flow.draw_next(arrow, bars)
    text = _("Vectors: blue +, orange −. Lines: the attention of “{token}”, {heads}.")
    heads = _("by the mean of the heads")
    if frame.part == "heads":
        heads = _("by head {head} in block {block}, and elsewhere by the mean").format(
            head=frame.head + 1, block=frame.block + 1
        )
    text = text.format(token=frame.tokens[frame.focus][:20], heads=heads)
    at = QPointF(caption.left(), caption.center().y())
    canvas.text(text, at, SMALL, canvas.theme.muted, align="left", width=caption.width())


class _Flow:
    """Of a long text it shows the last tokens, from `first` on."""

    def __init__(self, canvas: Canvas, body: QRectF, frame: NextWordFrame) -> None:
        self.canvas, self.body, self.frame = canvas, body, frame
        self.count = min(len(frame.tokens), max(1, int(body.height() // 17)))
        self.first = len(frame.tokens) - self.count
        self.pitch = min(body.height() / self.count, _TALLEST_ROW)
        self.top = body.center().y() - self.pitch * self.count / 2
        self.size = type_within(self.pitch - 8, HEADING)

    def y(self, token: int) -> float:
        return self.top + (token - self.first + 0.5) * self.pitch

    def draw_heading(
        self, label: str, column: QRectF, open: bool, part: Part, name: str = "", **more: int
    ) -> None:
        action = partial(self.canvas.host.edit, part="training" if open else part, **more)
        at = QPointF(column.center().x(), self.body.top() - _HEADINGS + 15)
        self.canvas.button(label, at, action, name=name, primary=open, printed=True)

    def draw_tokens(self, column: QRectF) -> None:
        canvas, frame = self.canvas, self.frame
        at = QPointF(column.center().x(), self.body.top() - _HEADINGS + 15)
        canvas.text(_("Tokens"), at, SMALL, bold=True)
        for token in range(self.first, len(frame.tokens)):
            id, chosen = Id("token", (token,)), token == frame.focus
            chip = inset(
                QRectF(column.left(), self.y(token) - self.pitch / 2, column.width(), self.pitch), 0, 1
            )
            fill = canvas.theme.highlight if chosen or canvas.hovered(id) else canvas.theme.panel
            canvas.box(chip, fill, radius=4 * chosen)
            canvas.text(
                frame.tokens[token], chip.center(), self.size, bold=chosen, width=chip.width() - 4, on=fill
            )
            focus = click_to_edit(canvas.host, focus=len(frame.tokens) - 1 - token)
            canvas.add(Handle(chip, id, _("See what this token attends to"), focus))

    def draw_strip(self, column: QRectF, stream: Quantity) -> None:
        """The first numbers of each token's vector."""
        across = max(1, int(column.width() // 6))
        shown = stream.values[self.first :, :across]
        heatmap = Heatmap(
            stream,
            arrange=lambda x: x[self.first :, :across],
            scale=Scale(2.5 * float(shown.std())),
            largest=0,
        )
        heatmap.fill(self.canvas, QRectF(column.left(), self.top, column.width(), self.count * self.pitch))

    def draw_blocks(self, area: QRectF) -> None:
        """As many as fit, around the one that was last opened."""
        frame, layers = self.frame, self.frame.config.layers
        count = min(layers, max(1, int(area.width() // _LEAST_BLOCK)))
        start = min(max(frame.block - count // 2, 0), layers - count)
        inside = frame.part in BLOCK_PARTS
        for layer, column in enumerate(columns(area, *[1] * count, gap=4), start):
            name, open = _("Block {block}").format(block=layer + 1), inside and layer == frame.block
            label = name if text_width(name, SMALL, True) + 26 <= column.width() else integer(layer + 1)
            self.draw_heading(label, column, open, frame.part if inside else "heads", name, block=layer)
            strip = min(_STRIP, 0.36 * column.width())
            lines = column
            if strip >= _LEAST_STRIP:
                lines, vectors = columns(column, 1, Fixed(strip), gap=4)
                self.draw_strip(vectors, frame.calculation.stream(2 * layer + 2))
            self._draw_lines(lines, layer, open)

    def _draw_lines(self, column: QRectF, layer: int, open: bool) -> None:
        canvas, frame, theme = self.canvas, self.frame, self.canvas.theme
        box = QRectF(column.left(), self.top, column.width(), self.count * self.pitch)
        canvas.box(box, theme.tint(theme.accent, 0.1) if open else theme.panel)
        left, right = box.left(), box.right()
        level = [
            (left, self.y(token), right, self.y(token)) for token in range(self.first, len(frame.tokens))
        ]
        canvas.lines(np.array(level), theme.border, HAIRLINE)
        heads = [frame.head] if open and frame.part == "heads" else range(frame.config.heads)
        speaking = [head for head in heads if (layer, head) not in frame.silenced]
        if not speaking or frame.focus < self.first:
            return
        weights = frame.calculation.attention(layer).weights[speaking, frame.focus].mean(axis=0)
        end = QPointF(right - 3, self.y(frame.focus))
        for token in range(self.first, frame.focus + 1):
            weight, start = float(weights[token]), QPointF(left + 3, self.y(token))
            if weight >= _WIDE:
                shade = theme.tint(theme.ink, min(0.45 + weight, 1))
                canvas.line(start, end, shade, round(1 + (_THICKEST - 1) * weight, 1))
            elif weight >= _FAINTEST:  # Qt draws a line of one pixel many times faster
                canvas.line(start, end, theme.tint(theme.ink, 0.25 + 5 * weight), canvas.pixel)

    def draw_next(self, arrow: QRectF, column: QRectF) -> None:
        """Only the last token's vector goes on to the scores."""
        canvas, frame = self.canvas, self.frame
        self.draw_heading(_("Next token"), column, frame.part == "scores", "scores")
        y, x = self.y(len(frame.tokens) - 1), arrow.left() + 4
        path = [(arrow.left() - 5, y), (x, y), (x, self.body.center().y())]
        canvas.polyline(np.array(path), canvas.theme.muted, THIN)
        canvas.arrow(QPointF(*path[-1]), QPointF(arrow.right() + 4, path[-1][1]), canvas.theme.muted, THIN)
        numbers = list(frame.calculation.probabilities)[: max(1, int(column.height() // LEAST_ROW))]
        names = map(visible, frame.reading.candidates)
        bars = [
            Bar(brief(number, canvas.decimals), name) for number, name in zip(numbers, names, strict=False)
        ]
        for rank, track in enumerate(draw_bars(canvas, column, bars, (0, 1))):
            place = QRectF(column.left(), track.top(), track.right() - column.left(), track.height())
            name = _("Write “{token}”").format(token=bars[rank].label)
            canvas.add(
                Handle(place, numbers[rank].id, name, click_to_edit(canvas.host, **frame.choosing(rank)))
            )
