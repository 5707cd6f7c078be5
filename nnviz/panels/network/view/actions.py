"""What the network's pictures and controls do to its settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from nnviz.core import names
from nnviz.core.formula import Id
from nnviz.core.settings import padded, replaced
from nnviz.drawing.edits import editable_entry
from nnviz.drawing.handles import Editable, Menu
from nnviz.drawing.host import Host
from nnviz.i18n import _
from nnviz.panels.network.scene import reshaping
from nnviz.panels.network.scene.frame import NetworkFrame
from nnviz.panels.network.scene.settings import MOST_LAYERS, NetworkSettings
from nnviz.panels.network.scene.typed import Part
from nnviz.panels.network.view.form import Form


class Actions:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._focus, self._step = (0, 0), -1

    def focus(self, frame: NetworkFrame, selected: Id | None = None) -> tuple[int, int]:
        """The layer and neuron being looked at: that of the step, until another is clicked."""
        sizes = frame.settings.sizes[1:]
        if frame.step != self._step:
            place = (len(sizes) - 1,) if frame.topic in ("loss", "loss′") else frame.now.about.place
            layer, j = padded(place, 2, 0)
            self._focus, self._step = (layer, j), frame.step
        match selected:
            case Id("w" | "b" | "z" | "a" | "delta" | "dw" | "db" | "w′" | "b′", (layer, j, *_input)):
                self._focus = layer, j
        layer = min(self._focus[0], len(sizes) - 1)
        return layer, min(self._focus[1], sizes[layer] - 1)

    def look_at(self, layer: int) -> None:
        self._focus = layer, 0
        self.host.select(None)

    def editable(self, settings: NetworkSettings, id: Id | None) -> Editable | None:
        """How to change this number, if it is one that the user gives."""
        match id:
            case Id("w" | "b" as name, place):
                part = Part("weights" if name == "w" else "biases", place[0])
            case Id("x" | "y" as name, place):
                part = Part("input" if name == "x" else "target")
            case _:
                return None
        editable = editable_entry(self.host, settings, part.setting, *place)
        return replace(editable, paste=partial(self.type_in, part))

    def resize(self, column: int, width: int) -> None:
        self.host.edit(**reshaping.with_width(self._settings, column, width))

    def set_activation(self, layer: int, name: str) -> None:
        self.host.edit(activations=replaced(self._settings.activations, layer, name))

    def add_layer(self) -> None:
        self.host.edit(**reshaping.with_layer_added(self._settings))

    def remove_layer(self, layer: int) -> None:
        self.host.edit(**reshaping.with_layer_removed(self._settings, layer))

    def layer_menu(self, settings: NetworkSettings, layer: int) -> Menu:
        hidden = layer < len(settings.weights) - 1
        choices = names.ACTIVATIONS if hidden else names.OUTPUTS
        menu: list[tuple[str, Callable[[], object]]] = [
            (_(label), partial(self.set_activation, layer, name)) for name, label in choices.items()
        ]
        menu.append((_("Type or paste the weights…"), partial(self.type_in, Part("weights", layer))))
        if len(settings.weights) < MOST_LAYERS:
            menu.append((_("Add a layer"), self.add_layer))
        return [*menu, (_("Remove this layer"), partial(self.remove_layer, layer))] if hidden else menu

    def type_in(self, first: Part, pasted: str = "") -> None:
        form = Form(self._settings, first, {first: pasted} if pasted else {})
        if form.run():
            typed = ("input", "weights", "biases", "target", "order")
            self.host.edit(**{name: form.settings.value_of(name) for name in typed})

    def repeat(self) -> None:
        self.host.edit(**self.host.frame_as(NetworkFrame).repeated())

    def give_target(self) -> None:
        """The first class, to be edited."""
        position = self.host.frame().position
        self.host.edit(target=np.eye(self._settings.sizes[-1])[0])
        self.host.go(position)

    @property
    def _settings(self) -> NetworkSettings:
        return self.host.frame_as(NetworkFrame).settings
