"""The dialog that takes a whole exercise, typed or pasted."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import Choice, label
from nnviz.core.settings import edited
from nnviz.i18n import _
from nnviz.panels.network.scene.settings import NetworkSettings
from nnviz.panels.network.scene.typed import Part, with_typed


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
        order = Choice(
            {
                "Wx": _("A line of weights for each neuron (W x + b)"),
                "xW": _("A line of weights for each input (x W + b)"),
            }
        )
        super().__init__(None, _("The exercise’s numbers"), order, sheet := QWidget())
        self._start = self.settings = settings
        self._typed = dict(pasted)
        order.show_value(settings.order)
        order.chosen.connect(self._reorder)
        order.setAccessibleName(_("Written as"))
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
