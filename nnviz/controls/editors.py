"""The usual control for each type of setting."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import inspect
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from nnviz.controls.fields import (
    Choice,
    NumberField,
    Slider,
    Stepper,
    label,
    labelled,
    named,
)
from nnviz.controls.layouts import vbox
from nnviz.controls.view import Editor
from nnviz.core.settings import Control, Field, Settings, replaced
from nnviz.drawing.host import Host
from nnviz.i18n import _, subscript

_TYPING_PAUSE = 400  # milliseconds


class Column(Editor):
    """An editor made of rows, one under another."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.rows = vbox(self, margins=0, spacing=4)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self.rows.addWidget(widget)

    def flatten(self, flat: bool) -> None:
        """Sets the rows side by side, as a slim strip has them, or one under another again."""
        self.rows.setDirection(QBoxLayout.Direction.LeftToRight if flat else QBoxLayout.Direction.TopToBottom)
        self.rows.setSpacing(self.fontMetrics().height() // 2 if flat else 4)

    def clear(self) -> None:
        while item := self.rows.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()


class NumberRow(Column):
    """A label, a number field and, if the control has a range, a slider."""

    def __init__(
        self, host: Host, text: str, control: Control, whole: bool, set: Callable[[Any], object]
    ) -> None:
        super().__init__(host)
        self._percent = control.percent
        self.field = NumberField(
            host, whole, control.empty and _(control.empty), " %" if control.percent else ""
        )
        self.field.entered.connect(
            lambda value: set(round(value / 100, 12) if control.percent and value else value)
        )
        self.add(labelled(text, self.field))
        self.slider = Slider(host, *control.slider, control.log, whole) if control.slider else None
        if self.slider:
            self.slider.setAccessibleName(text)
            self.slider.slid.connect(set)
            self.add(self.slider)

    def show_value(self, value: float | None) -> None:
        self.field.show_value(round(100 * value, 9) if self._percent and value else value)
        if self.slider:
            self.slider.show_value(value or 0)


class FieldEditor(Column):
    def __init__(self, host: Host, field: Field) -> None:
        super().__init__(host)
        assert field.control
        self.field, self.control, self.text = field, field.control, _(field.control.label)
        self.empty = self.control.empty and _(self.control.empty)
        self.value: Any = None
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def show_settings(self, settings: Settings) -> None:
        self.value = settings.value_of(self.field.name)
        self.show_value(self.value)

    def set(self, value: object) -> None:
        self.host.edit(**{self.field.name: value})


class NumberEditor(FieldEditor):
    def build(self) -> None:
        self._zero_is_empty = bool(self.control.empty) and not self.field.optional
        whole = isinstance(self.field.type, inspect.IntType)
        self.row = NumberRow(self.host, self.text, self.control, whole, self._entered)
        self.add(self.row)

    def _entered(self, value: float | None) -> None:
        self.set(value or 0 if self._zero_is_empty else value)

    def show_value(self, value: float | None) -> None:
        self.row.show_value(value or None if self._zero_is_empty else value)


class CountEditor(FieldEditor):
    def build(self) -> None:
        limits = self.field.type
        assert isinstance(limits, inspect.IntType)
        self.stepper = Stepper(self.text, limits.ge or 0, limits.le or 0)
        self.stepper.stepped.connect(self.set)
        self.add(labelled(self.text, self.stepper))

    def show_value(self, value: int) -> None:
        self.stepper.show_value(value)


class VectorEditor(FieldEditor):
    """A row for each number. The label may say where the subscript goes: "Input x{index}"."""

    _MOST_SLIDERS = 6

    def build(self) -> None:
        self.entries: list[NumberRow] = []

    def show_value(self, value: tuple[float, ...] | None) -> None:
        values = value or ()
        if len(values) != len(self.entries):
            self.clear()
            self.entries = [self._entry(index, len(values)) for index in range(len(values))]
        for entry, number in zip(self.entries, values, strict=True):
            entry.show_value(number)

    def _entry(self, index: int, count: int) -> NumberRow:
        text = self.text.format(index=subscript(index + 1) if count > 1 else "")
        entry = NumberRow(
            self.host, text, self.control, False, lambda v: self.set(replaced(self.value, index, v))
        )
        self.add(entry)
        if entry.slider and count > self._MOST_SLIDERS:
            entry.slider.hide()
        return entry


class ChoiceEditor(FieldEditor):
    _SHORT = 30  # characters that fit on one row

    def build(self) -> None:
        labels = {value: _(text) for value, text in (self.control.choices or {}).items()}
        self.choice = named(Choice(labels), self.text)
        self.choice.chosen.connect(self.set)
        if max(map(len, self.text.split())) + max(map(len, labels.values())) <= self._SHORT - 4:
            self.add(labelled(self.text, self.choice))
        else:
            self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.add(label(self.text), self.choice)

    def show_value(self, value: object) -> None:
        self.choice.show_value(value)


class SubsetEditor(FieldEditor):
    """A check box for each choice."""

    def build(self) -> None:
        self.add(label(self.text), boxes := QWidget())
        self._grid = QGridLayout(boxes)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.boxes = {value: QCheckBox(_(text)) for value, text in (self.control.choices or {}).items()}
        for box in self.boxes.values():
            box.clicked.connect(
                lambda: self.set([value for value, box in self.boxes.items() if box.isChecked()])
            )
        self.flatten(False)

    def flatten(self, flat: bool) -> None:
        super().flatten(flat)
        boxes = self.boxes.values()
        across = len(boxes) if flat else 2 if max(len(box.text()) for box in boxes) <= 10 else 1
        for index, box in enumerate(boxes):
            self._grid.removeWidget(box)
            self._grid.addWidget(box, *divmod(index, across))

    def show_value(self, value: tuple[object, ...]) -> None:
        for choice, box in self.boxes.items():
            box.setChecked(choice in value)


class SwitchEditor(FieldEditor):
    def build(self) -> None:
        self.box = QCheckBox()
        self.box.clicked.connect(self.set)
        self.add(labelled(self.text, self.box))

    def show_value(self, value: bool) -> None:
        self.box.setChecked(value)


class WordsEditor(FieldEditor):
    """A refused text stays in the box, to be corrected."""

    _shown: str | None = None

    def revert(self) -> None:
        """Drops such a text."""
        if self._shown is not None:
            self._shown = None
            self.show_value(self.value)


class LineEditor(WordsEditor):
    """One line of text, taken on Enter."""

    def build(self) -> None:
        self.line = named(QLineEdit(placeholderText=self.empty), self.text)
        self.line.editingFinished.connect(lambda: self.set(self.line.text()))
        self.add(label(self.text), self.line)

    def show_value(self, value: str) -> None:
        if value != self._shown:
            self._shown = value
            self.line.setText(value)
            if not self.line.hasFocus():
                self.line.setCursorPosition(0)  # a long text shows its beginning


class TextEditor(WordsEditor):
    """Several lines of text, taken whenever the typing pauses."""

    def build(self) -> None:
        self.box = named(QPlainTextEdit(placeholderText=self.empty, tabChangesFocus=True), self.text)
        self.box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._pause.timeout.connect(lambda: self.set(self.box.toPlainText()))
        self.box.textChanged.connect(self._pause.start)
        self.box.installEventFilter(self)
        self.add(label(self.text), self.box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self._pause.isActive():
            self._pause.stop()
            self.set(self.box.toPlainText())
        return False

    def show_value(self, value: str) -> None:
        self.box.setFixedHeight(self.control.lines * self.box.fontMetrics().lineSpacing() + 11)
        if value not in (self._shown, self.box.toPlainText()):
            self.box.setPlainText(value)
            self._pause.stop()
        self._shown = value


def editor_for(field: Field, control: Control) -> Callable[[Host], Editor]:
    info = field.type
    kind: type[FieldEditor]
    if isinstance(info, inspect.VarTupleType | inspect.TupleType):
        kind = SubsetEditor if control.choices else VectorEditor
    elif control.choices:
        kind = ChoiceEditor
    elif isinstance(info, inspect.BoolType):
        kind = SwitchEditor
    elif isinstance(info, inspect.StrType):
        kind = TextEditor if control.lines > 1 else LineEditor
    elif isinstance(info, inspect.IntType) and (info.le or 0) <= 12 and not (control.slider or control.empty):
        kind = CountEditor
    elif isinstance(info, inspect.FloatType | inspect.IntType):
        kind = NumberEditor
    else:
        raise TypeError(f"the view needs an editor for {field.name}")
    return partial(kind, field=field)
