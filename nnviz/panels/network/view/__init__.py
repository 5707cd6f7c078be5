"""The view of `network`: a graph or matrices, with a side table for a large network or a pinned result."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import EXAMPLE, NETWORK, VIEW, Changes
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns
from nnviz.formats.networks.saved import SavedNetwork
from nnviz.formats.networks.sheet import HEADER
from nnviz.i18n import N_
from nnviz.panels.network.scene import NetworkFrame
from nnviz.panels.network.scene.opening import settings_for
from nnviz.panels.network.scene.reshaping import Part
from nnviz.panels.network.view.actions import Actions, LayersEditor
from nnviz.panels.network.view.graph import draw_graph
from nnviz.panels.network.view.matrices import draw_comparison, draw_matrices, draw_neuron
from nnviz.panels.network.view.named import draw_named
from nnviz.panels.network.view.numbers import has_room_for_numbers
from nnviz.panels.network.view.opening import UnstatedDialog


class NetworkView(View[NetworkFrame]):
    hint = N_(
        "Follow one example forward, then follow its error back. Click any number to see where it comes from."
    )
    help = N_(
        "Drag an input, a weight or a bias up and down, or click it and type; Tab goes on to the next. "
        "“Type in an exercise” takes whole matrices, typed or pasted. The − and + above a layer change its "
        "neurons, and its activation opens a menu.\n"
        "Step goes through the forward pass, the loss, the backward pass and the update. Pin a result, "
        "change something, and compare."
    )
    card_height = 158
    editors: ClassVar[Editors] = {"weights": LayersEditor}

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.actions = Actions(host)

    def pictures(self, frame: NetworkFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if not (frame.settings.input_units or frame.settings.output_units):
            return self._calculation(frame, area, roomy=True)
        named, area = columns(area, Fixed(min(290, 0.34 * area.width())), 1)
        return [*self._calculation(frame, area, area.width() > 700), Picture("names", named, draw_named)]

    def _calculation(self, frame: NetworkFrame, area: QRectF, roomy: bool) -> list[Picture]:
        pictures = []
        if frame.comparison():
            area, side = columns(area, 1, Fixed(130 + 22 * max(frame.decimals, 3)))
            pictures.append(Picture("comparison", side, draw_comparison))
        if frame.settings.show == "matrices":
            return [Picture("matrices", area, partial(draw_matrices, actions=self.actions)), *pictures]
        if roomy and not pictures and not has_room_for_numbers(frame, area):
            area, side = columns(area, 1, Fixed(170 + 24 * max(frame.decimals, 3)))
            pictures.append(Picture("neuron", side, partial(draw_neuron, actions=self.actions)))
        return [Picture("graph", area, partial(draw_graph, actions=self.actions)), *pictures]

    def buttons(self) -> Sequence[Button]:
        host, actions = self.host, self.actions
        return (
            Button(N_("Give a target"), EXAMPLE, actions.give_target, when=lambda s: not s.target),
            Button(N_("Type in an exercise…"), EXAMPLE, partial(actions.type_in, Part("input"))),
            Button(N_("Open a network…"), NETWORK, host.open_data),
            Button(N_("Pin this result"), VIEW, lambda: host.edit(**self.present().pinned())),
            Button(N_("Unpin"), VIEW, lambda: host.edit(pinned=None), when=lambda s: bool(s.pinned)),
        )

    def choose(self, parent: QWidget, data: SavedNetwork, changes: Changes) -> Changes | None:
        if data.order and None not in data.activations:
            return changes
        dialog = UnstatedDialog(parent, data)
        return settings_for(data, self.present().settings, dialog.answers()) if dialog.run() else None

    def paste(self, text: str) -> bool:
        if HEADER.search(text):  # a whole network, as nnviz's CSV has it
            return False
        self.actions.type_in(Part("weights", self.actions.focus(self.present())[0]), text)
        return True


VIEW_TYPE = NetworkView
