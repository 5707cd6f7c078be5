"""The stage, worked with keys as well. docs/keyboard.md lists them."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent, QFocusEvent, QKeyEvent, QMouseEvent

from nnviz.controls import cursor
from nnviz.controls.stage import ZOOM, Stage, drag
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import clamped, inset

_STRIDE = 20  # units for each press of Ctrl and an arrow
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class _Held(NamedTuple):
    """What Shift is dragging."""

    handle: Handle
    start: QPointF
    pointer: QPointF


class KeyboardStage(Stage):
    """A cursor stands for the mouse's pointer."""

    _cursor: QPointF | None = None
    _held: _Held | None = None

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # With no cursor the arrows step the player, and with Alt they move slides.
            plain = not event.modifiers() & Qt.KeyboardModifier.AltModifier
            event.setAccepted(event.key() in _ARROWS and self._cursor is not None and plain)
            if event.key() not in (*_ARROWS, Qt.Key.Key_Control, Qt.Key.Key_Shift):
                self._let_go()
            return event.isAccepted()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._cursor = None
        super().mousePressEvent(event)

    def next_grip(self, direction: int = 1) -> None:
        """Takes the keyboard, and puts its cursor on the next thing that can be changed."""
        self._let_go()
        self.repaint()
        stops = cursor.grips(self.handles)
        here = self.handle_at(self._cursor) if self._cursor is not None and self.hasFocus() else None
        places = [i for i, stop in enumerate(stops) if cursor.same(stop.handle, here)]
        self.setFocus()
        if stops:
            self._move_cursor(stops[(places[0] + direction) % len(stops) if places else min(direction, 0)].at)
        elif self.handles:
            self._move_cursor(cursor.toward(self.handles, QPointF(), QPointF(0, 1)))

    def focusNextPrevChild(self, next: bool) -> bool:
        """The stage has the focus from the start, with no cursor, so the first Tab goes into the picture."""
        if next and self.hasFocus() and self._cursor is None and self.handles:
            self.next_grip()
            return True
        return super().focusNextPrevChild(next)

    def focusInEvent(self, event: QFocusEvent) -> None:
        tabbed = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if tabbed and self._cursor is None:
            self.next_grip()
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._let_go()
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, at, shift = Qt.Key(event.key()), self._cursor, bool(event.modifiers() & _SHIFT)
        if at is None:
            super().keyPressEvent(event)
        elif key in _ARROWS:
            control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            if shift:
                self._drag_by_key(at, _ARROWS[key] * (1 if control else 10))
            elif control:
                self._move_cursor(at + _ARROWS[key] * _STRIDE)
            else:
                self._move_cursor(cursor.toward(self.handles, at, _ARROWS[key]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._click(self.handle_at(at) or Handle(QRectF()), at)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self._zoom(at, 1 / ZOOM if key == Qt.Key.Key_Minus else ZOOM)
        elif key == Qt.Key.Key_Menu or (key == Qt.Key.Key_F10 and shift):
            self._right_click(at)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self._let_go()
        super().keyReleaseEvent(event)

    def _drag_by_key(self, at: QPointF, steps: QPointF) -> None:
        """Shift is the mouse's button: all the presses while it is down are one drag, and one undo entry."""
        if self._held is None:
            if not (handle := self.handle_at(at, lambda handle: handle.drag or handle.edit)):
                return
            self._held = _Held(handle, at, at)
            self.host.gesture(True)
        handle, start, pointer = self._held
        pointer = self._within(pointer + steps * 2) if handle.drag else pointer + steps
        self._held = _Held(handle, start, pointer)
        drag(handle, start, pointer)
        self.repaint()
        self._move_cursor(cursor.follow(self.handles, handle, pointer if handle.drag else at))

    def _let_go(self) -> None:
        if self._held:
            self._held = None
            self.host.gesture(False)

    def _within(self, at: QPointF) -> QPointF:
        return clamped(at, inset(self._area, 10))

    def _leave_picture(self) -> None:
        self._let_go()
        self._cursor = None
        self._hover(None)
        self.update()

    def _move_cursor(self, at: QPointF) -> None:
        self._cursor = at = self._within(at)
        self._hover(at)
        handle = self.handle_at(at)
        written = [
            label.text for label in self.labels if handle and handle.rect.contains(label.rect.center())
        ]
        self.setAccessibleDescription(" ".join([handle.name, *written[:3]]) if handle else "")
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.DescriptionChanged))
        self.update()

    def _keys_in_use(self) -> bool:
        return self._cursor is not None or super()._keys_in_use()

    def _type_over(self, handle: Handle) -> None:
        if self._cursor is not None:  # Tab goes on to other numbers
            self._move_cursor(handle.rect.center())
        super()._type_over(handle)

    def _draw_over(self, canvas: Canvas) -> None:
        super()._draw_over(canvas)
        if self._cursor is not None and self.hasFocus():
            cursor.draw_cursor(canvas, self._cursor, self._area)
