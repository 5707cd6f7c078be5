"""The ways to edit the network: from its pictures, its control of layers, and a dialog for an exercise."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from nnviz.controls.dialogs import Dialog
from nnviz.controls.editors import Column
from nnviz.controls.fields import Choice, Stepper, button, label, labelled
from nnviz.core import names
from nnviz.core.formula import Id
from nnviz.core.settings import edited, padded, replaced
from nnviz.drawing.edits import editable_entry
from nnviz.drawing.handles import Editable, Menu
from nnviz.drawing.host import Host
from nnviz.i18n import _
from nnviz.panels.network.scene import NetworkFrame, reshaping
from nnviz.panels.network.scene.reshaping import Part, with_typed
from nnviz.panels.network.scene.settings import MOST_LAYERS, MOST_NEURONS, NetworkSettings
from nnviz.panels.network.view.opening import ORDERS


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

    def give_target(self) -> None:
        """The first class, to be edited."""
        position = self.host.frame().position
        self.host.edit(target=np.eye(self._settings.sizes[-1])[0])
        self.host.go(position)

    @property
    def _settings(self) -> NetworkSettings:
        return self.host.frame_as(NetworkFrame).settings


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
            remove = partial(actions.remove_layer, layer)
            buttons = [button("×", remove, _("Remove this layer"))] if hidden else []
            self.rows.addWidget(labelled(name, *buttons, stepper))
            if column:
                labels = names.ACTIVATIONS if hidden else names.OUTPUTS
                self.activations.append(choice := Choice({key: _(text) for key, text in labels.items()}))
                choice.chosen.connect(partial(actions.set_activation, layer))
                self.rows.addWidget(labelled(_("Activation"), choice))
            self.rows.addSpacing(4)
        self.rows.addWidget(add := button(_("Add a layer"), actions.add_layer))
        add.setEnabled(depth < MOST_LAYERS)


class _Lines(QPlainTextEdit):
    """Stands in for a QLineEdit. As there, what is typed on arriving replaces what it held."""

    text, setText = QPlainTextEdit.toPlainText, QPlainTextEdit.setPlainText

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != event.reason().ActiveWindowFocusReason:
            self.selectAll()

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 26)

    def sizeHint(self) -> QSize:
        return QSize(200, 6 * self.fontMetrics().height())


class Form(Dialog):
    """The boxes that have not been typed in follow the shape of those that have."""

    def __init__(self, settings: NetworkSettings, first: Part, pasted: Mapping[Part, str]) -> None:
        order = Choice({key: _(text) for key, text in ORDERS.items()})
        super().__init__(None, _("The exercise’s numbers"), order, sheet := QWidget())
        self._start = self.settings = settings
        self._typed = dict(pasted)
        order.show_value(settings.order)
        order.chosen.connect(self._reorder)
        order.setAccessibleName(_("Notation"))
        layers = [[Part("weights", layer), Part("biases", layer)] for layer in range(len(settings.weights))]
        self.boxes: dict[Part, QLineEdit | _Lines] = {}
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 1)
        for row, parts in enumerate([[Part("input")], *layers, [Part("target")]]):
            for column, part in enumerate(parts):
                box = self.boxes[part] = QLineEdit() if len(parts) == 1 else _Lines(tabChangesFocus=True)
                box.setText(pasted.get(part) or part.text(settings))
                box.setAccessibleName(part.name)
                box.textChanged.connect(partial(self._take, part))
                grid.addWidget(label(part.name, wrap=False), 2 * row, column)
                grid.addWidget(box, 2 * row + 1, column, 1, 3 - len(parts))
        self.check(self._describe)
        self.resize(620, min(self.sizeHint().height(), self.screen().availableSize().height() - 80))
        self.boxes[first].setFocus()
        self.boxes[first].selectAll()

    def _reorder(self, order: str) -> None:
        self._start = edited(self._start, {"order": order})
        self.check(self._describe)

    def _take(self, part: Part, *_text: str) -> None:
        self._typed[part] = self.boxes[part].text()
        self.check(self._describe)

    def _describe(self) -> str:
        before, self.settings = self.settings, with_typed(self._start, self._typed)
        if (before.sizes, before.order) != (self.settings.sizes, self.settings.order):
            for part in self.boxes.keys() - self._typed:
                with QSignalBlocker(self.boxes[part]):
                    self.boxes[part].setText(part.text(self.settings))
        text = _("A {shape} network. Put spaces between the numbers; Tab goes to the next box.")
        return text.format(shape="-".join(map(str, self.settings.sizes)))
