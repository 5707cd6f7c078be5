"""The view of `huffman`: the tree, with the queue, the codes, a message or the vectors beside it."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.source import SourceEditor
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import DATA, EXAMPLE, VIEW, fields
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.legend import ROW
from nnviz.drawing.tables.table import HEADER
from nnviz.i18n import N_, _, integer
from nnviz.panels.huffman.scene.building import BuildingFrame
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.scene.settings import HuffmanSettings
from nnviz.panels.huffman.scene.softmax import SoftmaxFrame
from nnviz.panels.huffman.view import ribbon, tables, vectors
from nnviz.panels.huffman.view.editors import MOST_ROWS, CountsEditor
from nnviz.panels.huffman.view.trees import Trees


class HuffmanView(View[HuffmanFrame]):
    hint = N_(
        "Step to build the tree, merge by merge. Point at a symbol to light its path, or drag its count."
    )
    help = N_(
        "Counts come from the table, from typed text or from a file. Step merges the two lightest trees "
        "until one is left, and then compares the mean code length with the entropy. Scroll over the tree "
        "to zoom, and drag to pan. A dashed box with “+12” stands for twelve folded symbols: click it to "
        "follow a path into it, or search for a symbol.\n"
        "When encoding, click a leaf to add it to the message. When decoding, click a bit to flip it. In "
        "hierarchical softmax, click a leaf to make it the true word, and drag or type over the vectors."
    )
    card_height = 132
    groups = (EXAMPLE, VIEW, DATA)
    editors: ClassVar[Editors] = {
        "counts_from": partial(SourceEditor, field=fields(HuffmanSettings)["counts_from"]),
        "counts": CountsEditor,
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.trees = Trees()

    def pictures(self, frame: HuffmanFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if isinstance(frame, BuildingFrame):
            return self._building(frame, area, compact)
        if isinstance(frame, SoftmaxFrame):
            width = 90 + frame.settings.dimensions * (38 + 10 * max(frame.decimals, 3))
            left, side = columns(area, 1, Fixed(min(max(width - 30 * compact, 260), area.width() / 2)))
            below = ROW if compact and frame.step else vectors.RESULTS
            tree, results = rows(left, 1, Fixed(below), gap=4 if compact else 12)
            return [
                Picture("tree", tree, self.trees.draw_softmax),
                Picture("results", results, vectors.draw_results),
                Picture("vectors", side, vectors.draw_vectors),
            ]
        line, tree = rows(area, Fixed(ribbon.HEIGHT), 1, gap=10)
        return [Picture("message", line, ribbon.draw_ribbon), Picture("tree", tree, self.trees.draw_message)]

    def _building(self, frame: BuildingFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        size = frame.tree.leaf_count
        if frame.is_merging:
            forest, side = columns(area, 1, Fixed(min(0.27 * area.width(), 290)), gap=20)
            return [
                Picture("tree", forest, self.trees.draw_forest),
                Picture("queue", side, tables.draw_queue),
            ]
        lengths = tables.draw_lengths
        if frame.settings.compare:
            both, strip = rows(area, 1, Fixed(tables.LENGTHS_ACROSS), gap=8)
            left, right = columns(both, 1, 1)
            draw = self.trees.draw_code
            return [
                Picture("tree", left, partial(draw, code=frame.code, title=_("Huffman tree"))),
                Picture("balanced", right, partial(draw, code=frame.balanced, title=_("Balanced tree"))),
                Picture("lengths", strip, lengths),
            ]
        width = 265 if frame.tally.by_character else min(0.42 * area.width(), 350 if size < 100 else 400)
        whole = partial(self.trees.draw_code, code=frame.code)
        codes = tables.draw_codes
        if compact and frame.step:
            tree, side = columns(area, 1, Fixed(width), gap=20)
            beside = (
                Picture("lengths", side, lengths)
                if frame.step == frame.end
                else Picture("codes", side, codes)
            )
            return [Picture("tree", tree, whole), beside]
        if HEADER + size * tables.USUAL_ROW + tables.LENGTHS_DOWN + 16 <= area.height():
            tree, side = columns(area, 1, Fixed(max(width, 280)), gap=24)
            spare = area.height() - HEADER - size * tables.TALLEST_ROW - 24
            table, strip = rows(
                side, 1, Fixed(min(max(spare, tables.LENGTHS_DOWN), 1.5 * tables.LENGTHS_DOWN))
            )
        else:
            above, strip = rows(area, 1, Fixed(tables.LENGTHS_ACROSS), gap=8)
            tree, table = columns(above, 1, Fixed(width), gap=20)
        return [
            Picture("tree", tree, whole),
            Picture("codes", table, codes),
            Picture("lengths", strip, lengths),
        ]

    def buttons(self) -> Sequence[Button]:
        return (
            Button(
                N_("Apply the update"), EXAMPLE, self._apply, when=lambda settings: settings.mode == "softmax"
            ),
            Button(
                N_("Edit as a table"),
                DATA,
                self._tabulate,
                when=lambda settings: settings.counts_from != "table",
            ),
            Button(N_("Open a text or counts…"), DATA, self.host.open_data),
        )

    def _apply(self) -> None:
        if (changes := self.host.frame_as(SoftmaxFrame).applied()) is None:
            self.host.complain(_("This word's path is too deep in the tree for its vectors to be kept."))
        else:
            self.host.edit(**changes)

    def _tabulate(self) -> None:
        tally = self.present().tally
        if len(tally.symbols) > MOST_ROWS:
            self.host.complain(_("The table takes up to {most} symbols.").format(most=integer(MOST_ROWS)))
        else:
            self.host.edit(counts=tally.as_counts())


VIEW_TYPE = HuffmanView
