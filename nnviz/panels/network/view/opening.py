"""Asks for what a network's file does not state."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import Choice, label, labelled
from nnviz.core import names
from nnviz.core.settings import Changes
from nnviz.formats.errors import InputError
from nnviz.formats.networks.saved import Order, SavedNetwork
from nnviz.i18n import N_, _

ORDERS = {
    "Wx": N_("A line of weights for each neuron (W x + b)"),
    "xW": N_("A line of weights for each input (x W + b)"),
}


class UnstatedDialog(Dialog):
    """Nothing is chosen beforehand, since a wrong guess would give wrong outputs that look right."""

    def __init__(self, parent: QWidget, saved: SavedNetwork) -> None:
        self._activations: list[str | None] = list(saved.activations)
        self._order = saved.order
        self.layers: list[Choice] = []
        self.order: Choice | None = None
        rows: list[QWidget] = []
        if None in saved.activations:
            text = _("{name} does not state its activations. Choose those that it was trained with.")
            rows += [label(text.format(name=saved.name)), *self._layer_rows(saved)]
        if saved.order is None:
            text = _(
                "Its matrices fit either way round. PyTorch writes W x + b; Keras and scikit-learn, x W + b."
            )
            self.order = _unchosen({key: _(words) for key, words in ORDERS.items()})
            rows += [label(text), labelled(_("Notation"), self.order)]
        super().__init__(parent, _("Open a network"), *rows)
        for layer, choice in enumerate(self.layers):
            choice.chosen.connect(partial(self._choose, layer))
        if self.order:
            self.order.chosen.connect(self._reorder)
        self.setMinimumWidth(28 * self.fontMetrics().height())
        self.check(self._describe)

    def _layer_rows(self, saved: SavedNetwork) -> list[QWidget]:
        rows, weights = [], saved.layers("Wx")[0]
        for layer, (stated, matrix) in enumerate(zip(saved.activations, weights, strict=True)):
            hidden = layer < len(weights) - 1
            choice = _unchosen(
                {key: _(text) for key, text in (names.ACTIVATIONS if hidden else names.OUTPUTS).items()}
            )
            if stated:
                choice.show_value(stated)
            name = _("Hidden {layer}").format(layer=layer + 1) if hidden else _("Outputs")
            shape = f"  ({matrix.shape[1]} → {len(matrix)})" if saved.order else ""
            rows.append(labelled(name + shape, choice))
            self.layers.append(choice)
        return rows

    def _choose(self, layer: int, name: str) -> None:
        """The later hidden layers that have none take it too, as they nearly always have the same."""
        self._activations[layer] = name
        for later in range(layer + 1, len(self.layers) - 1):
            if self._activations[later] is None:
                self._activations[later] = name
                self.layers[later].show_value(name)
        self.check(self._describe)

    def _reorder(self, order: Order) -> None:
        self._order = order
        self.check(self._describe)

    def _describe(self) -> str:
        if None in self._activations:
            raise InputError(_("Choose an activation for each layer. “linear” means none."))
        if self._order is None:
            raise InputError(_("Choose how the matrices are written."))
        return ""

    def answers(self) -> Changes:
        return {"activations": self._activations, "order": self._order}


def _unchosen(labels: dict[str, str]) -> Choice:
    choice = Choice(labels)
    choice.setPlaceholderText(_("Choose…"))
    choice.setCurrentIndex(-1)
    return choice
