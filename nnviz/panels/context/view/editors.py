"""The controls of the sentences and of the layer."""

from dataclasses import replace

from nnviz.controls.editors import Column, NumberRow, TextEditor
from nnviz.core.settings import Field, Settings
from nnviz.drawing.host import Host
from nnviz.i18n import _
from nnviz.panels.context.scene.frame import ContextFrame


def _sentences(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


class SentencesEditor(TextEditor):
    _sentences: tuple[str, ...] = ()

    def set(self, value: object) -> None:
        if sentences := _sentences(str(value)):  # an empty box is about to be filled
            super().set(sentences)

    def show_settings(self, settings: Settings) -> None:
        """What is being typed keeps its spaces and its empty lines."""
        sentences, typed = settings.value_of("sentences"), self.box.toPlainText()
        if sentences != self._sentences:
            self.value = typed if _sentences(typed) == sentences else "\n".join(sentences)
            self._sentences = sentences
        self.show_value(self.value)

    def revert(self) -> None:
        self.value = "\n".join(self._sentences)
        super().revert()


class LayerEditor(Column):
    """Its slider ends at the model's last layer."""

    def __init__(self, host: Host, field: Field) -> None:
        super().__init__(host)
        assert field.control
        self._control, self._layers = field.control, 0

    def show_settings(self, settings: Settings) -> None:
        if (layers := self.host.frame_as(ContextFrame).layers) != self._layers:
            self._layers, control = layers, replace(self._control, slider=(0, layers))
            self.row = NumberRow(
                self.host, _(control.label), control, True, lambda to: self.host.edit(layer=to)
            )
            self.clear()
            self.add(self.row)
        self.row.show_value(settings.value_of("layer"))
