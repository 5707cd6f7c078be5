"""The small input widgets that all controls are made of. None of them answers to the mouse wheel, so
that scrolling the controls never changes a value."""

import html
import math
from collections.abc import Callable, Mapping
from functools import cmp_to_key
from typing import Any, TypeVar

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from nnviz import i18n
from nnviz.controls.layouts import hbox
from nnviz.drawing.host import Host
from nnviz.i18n import _

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str, look: str = "") -> W:
    """A screen reader says its `name`, and the style sheet has its `look`."""
    widget.setAccessibleName(name)
    widget.setObjectName(look)
    return widget


def label(text: str = "", name: str = "", wrap: bool = True) -> QLabel:
    """Plain text, never markup. `name` picks its look in the style sheet."""
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(name)
    return made


def button(text: str, action: Callable[[], object] | QMenu, name: str = "", look: str = "") -> QPushButton:
    """`name` says what a button does where its text is only a sign."""
    made = named(QPushButton(text.replace("&", "&&"), autoDefault=False), name or text, look)
    if isinstance(action, QMenu):
        made.setMenu(action)
    else:
        made.clicked.connect(lambda: action())
    made.setToolTip(name)
    made.setProperty("sign", len(text) == 1)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Space still plays
    return made


def toggle(text: str, action: Callable[[], object], name: str = "", look: str = "") -> QPushButton:
    """A button that can stay down."""
    made = button(text, action, name, look)
    made.setCheckable(True)
    return made


def labelled(text: str, *widgets: QWidget) -> QWidget:
    """A row with a label on the left and the widgets on the right."""
    for widget in widgets:
        widget.setAccessibleName(widget.accessibleName() or text)
    hbox(row := QWidget(), words := label(text), *widgets, margins=0, spacing=4, grow=words)
    return row


def tab_stops(part: QWidget) -> list[QWidget]:
    """The widgets of a part of the window that can take the keyboard, as they are read."""
    stops = [
        widget
        for widget in (part, *part.findChildren(QWidget))
        if widget.isVisible()
        and widget.isEnabled()
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.focusProxy()
    ]

    corners = {widget: widget.mapTo(part, QPoint()) for widget in stops}

    def order(one: QWidget, other: QWidget) -> int:
        apart = corners[one] - corners[other]
        return apart.x() if -one.height() < apart.y() < other.height() else apart.y()

    return sorted(stops, key=cmp_to_key(order))


class Shortened(QLabel):
    """One line that gives way to its neighbours. What does not fit is whole in the tooltip."""

    def __init__(self, name: str = "", steady: bool = False) -> None:
        """A `steady` one only grows, so that its neighbours hold still under the pointer."""
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(name)
        self._steady, self._widest = steady, 0.0

    def sizeHint(self) -> QSize:
        hint, line = super().sizeHint(), self.fontMetrics().height()
        self._widest = max(self._widest * self._steady, hint.width() / line)
        return QSize(round(self._widest * line), hint.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(3 * self.fontMetrics().height(), self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = " ".join(self.text().splitlines())
        text = self.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, self.width() + 1)
        self.setToolTip("" if text == whole else f"<p>{html.escape(whole)}</p>")
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), text)


class NumberField(QLineEdit):
    """Takes either decimal mark. The up and down keys step. An empty field gives None, if allowed."""

    entered = Signal(object)

    def __init__(self, host: Host, whole: bool = False, empty: str = "", unit: str = "") -> None:
        super().__init__(placeholderText=empty, alignment=Qt.AlignmentFlag.AlignRight)
        self.setObjectName("number")
        self._host, self._whole, self._unit = host, whole, unit
        self._value: float | None = None
        self.editingFinished.connect(self._commit)

    def show_value(self, value: float | None) -> None:
        self._value = value
        if not self.isModified():
            text = "" if value is None else str(value) if isinstance(value, int) else i18n.typed(value)
            if (text := text and text + self._unit) != self.text():  # or each move of a drag repaints it
                self.setText(text)
                self.setCursorPosition(0)
            if self.hasFocus():  # so that the next number typed replaces this one
                self.selectAll()

    def _commit(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip().removesuffix(self._unit.strip())
        self.setModified(False)
        self.show_value(self._value)
        value = i18n.parse_number(text)
        if not text and self.placeholderText():
            self.entered.emit(None)
        elif value is None or (self._whole and not text.strip().lstrip("+-−").isdecimal()):
            # 1.000 is a thousand to some and one to others, so a whole number takes neither mark.
            message = _("“{text}” is not a whole number.") if self._whole else _("“{text}” is not a number.")
            self._host.complain(message.format(text=text[:40]))
        else:
            self.entered.emit(int(value) if self._whole else value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if direction is None:
            super().keyPressEvent(event)
            return
        self._commit()
        value = self._value or 0
        step = 1 if self._whole or self._unit else 10.0 ** min(-1, math.floor(math.log10(abs(value) or 0.1)))
        self.entered.emit(round(value + direction * step, 12))


class Track(QSlider):
    """A horizontal slider whose knob comes to wherever it is pressed."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(event.button() == Qt.MouseButton.LeftButton)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            knob = 0.8 * self.height()
            self.setValue(round(self.maximum() * (event.position().x() - knob / 2) / (self.width() - knob)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(Track):
    """Slides over a range of round values. One drag is one undo entry."""

    slid = Signal(object)
    long = False  # beside its label, where no column gives it a width
    _NOTCHES = 200

    def __init__(self, host: Host, low: float, high: float, log: bool = False, whole: bool = False) -> None:
        super().__init__()
        self._low, self._high, self._log, self._whole = low, high, log, whole
        self.setRange(0, int(min(high - low, self._NOTCHES)) if whole and not log else self._NOTCHES)
        self.setSingleStep(max(1, self.maximum() // 50))
        self.sliderPressed.connect(lambda: host.gesture(True))
        self.sliderReleased.connect(lambda: host.gesture(False))
        self.valueChanged.connect(lambda notch: self.slid.emit(self._value_at(notch)))

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        return QSize(12 * self.fontMetrics().height(), hint.height()) if self.long else hint

    def _value_at(self, notch: int) -> float:
        share = notch / self.maximum()
        if self._log:
            value = float(f"{self._low * (self._high / self._low) ** share:.2g}")
        else:
            width = self._high - self._low
            value = round(self._low + share * width, -math.floor(math.log10(width / 100)))
        return round(value) if self._whole else value + 0.0

    def show_value(self, value: float) -> None:
        if self.isSliderDown() or self._value_at(self.value()) == value:
            return
        low, high, value = self._low, self._high, min(max(value, self._low), self._high)
        share = math.log(value / low, high / low) if self._log else (value - low) / (high - low)
        with QSignalBlocker(self):
            self.setValue(round(share * self.maximum()))


class Choice(QComboBox):
    """One of several values, each with a label that is already translated."""

    chosen = Signal(object)

    def __init__(self, labels: Mapping[Any, str]) -> None:
        super().__init__(maxVisibleItems=24)
        self.setView(QListView())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._labels: dict[Any, str] = {}
        self.offer(labels)
        self.activated.connect(lambda index: self.chosen.emit(list(self._labels)[index]))

    def offer(self, labels: Mapping[Any, str]) -> None:
        if labels != self._labels:
            self._labels = dict(labels)
            self.clear()
            self.addItems(list(labels.values()))

    def show_value(self, value: object) -> None:
        values = list(self._labels)
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A label that does not fit ends in an ellipsis, not in half a letter."""
        self.initStyleOption(option := QStyleOptionComboBox())
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText() or self.placeholderText(), Qt.TextElideMode.ElideRight, field.width()
        )
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 12)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Stepper(QWidget):
    """−  3  +"""

    stepped = Signal(int)

    def __init__(self, name: str, low: int, high: int) -> None:
        super().__init__()
        self._value, self._limits = low, (low, high)
        self._count = label(name="count", wrap=False)
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fewer = button("−", lambda: self._step(-1), _("{name}: fewer").format(name=name))
        self.more = button("+", lambda: self._step(1), _("{name}: more").format(name=name))
        hbox(self, self.fewer, self._count, self.more, margins=0, spacing=0)

    def show_value(self, value: int) -> None:
        self._value = value
        self._count.setText(str(value))
        # Disabling the focused button would hand the next press of the key to another control.
        self.fewer.setEnabled(value > self._limits[0] or self.fewer.hasFocus())
        self.more.setEnabled(value < self._limits[1] or self.more.hasFocus())

    def _step(self, direction: int) -> None:
        if self._limits[0] <= self._value + direction <= self._limits[1]:
            self.stepped.emit(self._value + direction)
