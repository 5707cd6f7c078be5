"""The controls whose settings are lists: the words, the matrices' sizes, and the word to follow."""

from functools import partial
from typing import Any

from nnviz.controls.editors import FieldEditor, LineEditor
from nnviz.controls.fields import Choice, Stepper, labelled, named
from nnviz.controls.view import Editors
from nnviz.core.settings import Settings, fields
from nnviz.panels.attention.scene.settings import PENCIL, AttentionSettings, Rows, resized


class _Words(LineEditor):
    def show_value(self, value: Any) -> None:
        super().show_value(" ".join(value))

    def set(self, value: object) -> None:
        if value != " ".join(self.value):  # a model's tokens may hold spaces
            super().set(str(value).split())


class _Columns(FieldEditor):
    """How many a matrix has. A step gives each head one more, or one fewer."""

    def build(self) -> None:
        self._stepper, self._stride = Stepper(self.text, 1, self.most), 1
        self._stepper.stepped.connect(self._resize)
        self.add(labelled(self.text, self._stepper))

    @property
    def most(self) -> int:
        return PENCIL if self.field.name == "vectors" else 8 * PENCIL

    def show_settings(self, settings: Settings) -> None:
        super().show_settings(settings)
        self._stride = 1 if self.field.name == "vectors" else settings.value_of("heads")

    def show_value(self, value: Rows) -> None:
        self._stepper.show_value(len(value[0]))

    def _resize(self, columns: int) -> None:
        before = len(self.value[0])
        self.set(resized(self.value, max(before + (columns - before) * self._stride, self._stride)))


class _Numbered(FieldEditor):
    """One of the words, or of the heads."""

    def build(self) -> None:
        self._choice = named(Choice({}), self.text)
        self._choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._choice.setMinimumContentsLength(8)
        self._choice.chosen.connect(self.set)
        self.add(labelled(self.text, self._choice))

    def show_settings(self, settings: Settings) -> None:
        heads = map(str, range(1, settings.value_of("heads") + 1))
        self._choice.offer(
            dict(enumerate(settings.value_of("tokens") if self.field.name == "word" else heads, 1))
        )
        super().show_settings(settings)

    def show_value(self, value: int) -> None:
        self._choice.show_value(value)


_KINDS = {"tokens": _Words, "vectors": _Columns, "query": _Columns, "word": _Numbered, "head": _Numbered}
EDITORS: Editors = {
    name: partial(kind, field=fields(AttentionSettings)[name]) for name, kind in _KINDS.items()
}
