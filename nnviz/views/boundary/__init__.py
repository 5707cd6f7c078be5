"""The view of `boundary`: the network, its map, and how well it is doing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.i18n import N_
from nnviz.scenes.boundary.frame import BoundaryFrame
from nnviz.scenes.boundary.settings import SHOWING
from nnviz.scenes.learning import REGULARIZATION
from nnviz.scenes.settings import DATA, LEARNING, NETWORK
from nnviz.scenes.supervised import FEATURES, MORE
from nnviz.views.boundary.diagram import draw_diagram
from nnviz.views.boundary.plane import draw_plane
from nnviz.views.boundary.scores import draw_confusion, draw_facts, draw_losses, draw_scores
from nnviz.widgets.layout import columns, rows
from nnviz.widgets.supervised import SupervisedView
from nnviz.widgets.view import Button, Picture


class BoundaryView(SupervisedView[BoundaryFrame]):
    hint = N_(
        "Press Play. Each square shows what one neuron has learned. Click the plot to add points, even "
        "while it trains."
    )
    help = N_(
        "Pick a class under the plot and paint with it; drag a point to move it, or pick the eraser. Click a "
        "point to see its loss and to follow it through the network. Click a neuron to silence it, and a "
        "weight or a bias (the small square) to change it. The headings above the network have menus for its "
        "inputs, activation and layers.\n"
        "Changing the rate, the regularisation or the points continues the training. Changing the network "
        "starts it again. Drop a CSV or Excel table on the window, or paste one, to train on your own data."
    )
    groups: ClassVar = (DATA, NETWORK, LEARNING, REGULARIZATION, FEATURES, MORE, SHOWING)

    def pictures(self, frame: BoundaryFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        pictures = []
        if frame.facts():
            area, foot = rows(area, 1, 40 if area.width() < 1000 and frame.samples.skipped else 21, gap=4)
            pictures.append(Picture("facts", foot, draw_facts))
        deep, classes = len(frame.settings.hidden) > 4, len(frame.samples.classes)
        others: list[QRectF] = []
        if compact and not deep:  # the map takes the whole height
            left, plane = columns(area, 1, min(area.height(), 0.47 * area.width()), gap=12)
            diagram, bottom = rows(left, 1, max(116, 0.28 * area.height()), gap=6)
            losses, scores = columns(bottom, 1, 164, gap=6)
        else:
            confusion = frame.confusion() if not compact else None
            least = min(68 + 18.5 * classes, 0.37 * area.height()) if confusion else 0
            top, bottom = rows(area, 1, max(128, least, 0.25 * area.height()), gap=8)
            share = 0.42 if deep else 0.5 if frame.problem.from_table else 0.54
            diagram, plane = columns(top, 1, min(top.height() + 10, share * top.width()))
            side = max(96 + 40 * min(classes, 3), 46 + 24 * classes) if confusion else 0
            losses, scores, *others = columns(bottom, 1, 215, *[side] * bool(side), gap=20)
        return [
            Picture("network", diagram, partial(draw_diagram, host=self.host)),
            Picture("losses", losses, partial(draw_losses, host=self.host)),
            Picture("scores", scores, draw_scores),
            *(Picture("confusion", rect, draw_confusion) for rect in others),
            Picture("plane", plane, partial(draw_plane, host=self.host)),
            *pictures,
        ]

    def buttons(self) -> Sequence[Button]:
        host = self.host
        return (
            *super().buttons(),
            Button(N_("Replay"), NETWORK, partial(self._again, host.restart), "activation"),
            Button(
                N_("New seed"), NETWORK, partial(self._again, partial(self.next_seed, "seed")), "activation"
            ),
            Button(N_("Pin this run"), LEARNING, lambda: host.edit(**host.frame().pinned())),
            Button(
                N_("Unpin"),
                LEARNING,
                lambda: host.edit(pinned=()),
                when=lambda settings: bool(settings.pinned),
            ),
        )

    def _again(self, restart: Callable[[], object]) -> None:
        restart()
        self.host.play()


VIEW_TYPE = BoundaryView
