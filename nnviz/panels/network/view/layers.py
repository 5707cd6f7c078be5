"""The control for the network's layers."""

from functools import partial

from nnviz.controls.editors import Column
from nnviz.controls.fields import Choice, Stepper, button, labelled
from nnviz.core import names
from nnviz.drawing.host import Host
from nnviz.i18n import _
from nnviz.panels.network.scene.settings import MOST_LAYERS, MOST_NEURONS, NetworkSettings
from nnviz.panels.network.view.actions import Actions


class LayersEditor(Column):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._actions = Actions(host)
        self.widths: list[Stepper] = []
        self.activations: list[Choice] = []

    def show_settings(self, settings: NetworkSettings) -> None:
        if len(self.activations) != len(settings.weights):
            self._build(len(settings.weights))
        for stepper, size in zip(self.widths, settings.sizes, strict=True):
            stepper.show_value(size)
        for choice, name in zip(self.activations, settings.activations, strict=True):
            choice.show_value(name)

    def _build(self, depth: int) -> None:
        self.clear()
        self.widths, self.activations = [], []
        actions = self._actions
        for column in range(depth + 1):
            layer, hidden = column - 1, 0 < column < depth
            outer = _("Outputs") if column else _("Inputs")
            name = _("Hidden {layer}").format(layer=column) if hidden else outer
            self.widths.append(stepper := Stepper(name, 1, MOST_NEURONS))
            stepper.stepped.connect(partial(actions.resize, column))
            remove = (
                [button("×", partial(actions.remove_layer, layer), _("Remove this layer"))] if hidden else []
            )
            self.rows.addWidget(labelled(name, *remove, stepper))
            if column:
                labels = names.ACTIVATIONS if hidden else names.OUTPUTS
                self.activations.append(choice := Choice({key: _(text) for key, text in labels.items()}))
                choice.chosen.connect(partial(actions.set_activation, layer))
                self.rows.addWidget(labelled(_("Activation"), choice))
            self.rows.addSpacing(4)
        self.rows.addWidget(add := button(_("Add a layer"), actions.add_layer))
        add.setEnabled(depth < MOST_LAYERS)
