"""The stage: a `Display` whose handles are worked with the mouse or the keys (docs/keyboard.md)."""

import html
import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip

from nnviz.controls.stage import cursor
from nnviz.controls.stage.display import Display
from nnviz.controls.stage.inline import InlineField
from nnviz.controls.view import View
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle, handle_at
from nnviz.drawing.layout import around, clamped, inset
from nnviz.drawing.theme import BODY, Theme
from nnviz.i18n import _

_SLOP = 4  # units that the pointer moves before a click becomes a drag
_WIDEST_NAMED = 200  # units; a wider handle has no tooltip, which would follow the pointer about
_ZOOM = 1.25  # for a notch of the wheel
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


class Stage(Display):
    def __init__(self, view: View[Any], theme: Theme) -> None:
        super().__init__(view, theme)
        self._pressed: tuple[Handle, QPointF] | None = None
        self._dragging = False
        self._cursor: QPointF | None = None  # the keyboard's, which stands for the pointer
        self._held: _Held | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def reset(self) -> None:
        """Forgets the clicked number, the enlargement, the pen's marks and a drag."""
        self._pressed, self._dragging = None, False
        self._leave_picture()
        self.enlarge("")
        self.select(None)

    def back_out(self) -> bool:
        """Leaves the pen, the card, a control or the enlargement. False if there was none."""
        if self.ink.active:
            self.toggle_pen()
        elif self.painting.attention.selected is not None:
            self.select(None)
        elif self._cursor is not None or self.window().focusWidget() not in (self, None):
            self._leave_picture()
            self.setFocus()
        elif self.painting.enlarged:
            self.enlarge("")
        else:
            return False
        return True

    def _leave_picture(self) -> None:
        self._let_go()
        self._cursor = None
        self._hover(None)
        self.update()

    def _draw_over(self, canvas: Canvas) -> None:
        if self._cursor is not None and self.hasFocus():
            cursor.draw_cursor(canvas, self._cursor, self._area)
        elif (pointer := self.painting.attention.pointer) is not None and not self._dragging:
            cursor.draw_invitation(canvas, pointer, self._area)

    def handle_at(self, at: QPointF, able: Callable[[Handle], object] = lambda handle: True) -> Handle | None:
        return handle_at(self.handles, at, able)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            handle = self.handle_at(QPointF(event.pos()) / self.scale)
            name = handle.name if handle and handle.rect.width() < _WIDEST_NAMED else ""
            QToolTip.showText(event.globalPos(), name and f"<nobr>{html.escape(name)}</nobr>", self)
            return True
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # With no cursor the arrows step the player, and with Alt they move slides.
            plain = not event.modifiers() & Qt.KeyboardModifier.AltModifier
            event.setAccepted(event.key() in _ARROWS and self._cursor is not None and plain)
            if event.key() not in (*_ARROWS, Qt.Key.Key_Control, Qt.Key.Key_Shift):
                self._let_go()
            return event.isAccepted()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, self._cursor = event.position() / self.scale, None
        if event.button() == Qt.MouseButton.RightButton:
            self._right_click(at)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._pressed = (self.handle_at(at) or Handle(QRectF()), at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position() / self.scale
        if self._pressed is None:
            self._hover(at)
            return
        handle, start = self._pressed
        if not self._dragging and (handle.drag or handle.edit) and QLineF(start, at).length() >= _SLOP:
            self._dragging = True
            self.host.gesture(True)
        if self._dragging:
            self.painting.attention.pointer = at
            _drag(handle, start, at)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if self._dragging:
            self._dragging = False
            self.host.gesture(False)
        elif pressed:
            self._click(*pressed)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.position() / self.scale, _ZOOM ** (event.angleDelta().y() / 120))

    def _hover(self, at: QPointF | None) -> None:
        handle = self.handle_at(at) if at is not None else None
        attention = self.painting.attention
        before, attention.hovered, attention.pointer = attention.hovered, handle.id if handle else None, at
        self.setCursor(_pointer(handle))
        if attention.hovered != before:
            self.update()

    def _zoom(self, at: QPointF, factor: float) -> None:
        if (handle := self.handle_at(at, lambda handle: handle.zoom)) and handle.zoom:
            handle.zoom(at, factor)

    def _click(self, handle: Handle, at: QPointF) -> None:
        if handle.click:
            handle.click(at)
        elif handle.edit:
            self._type_over(handle)
        elif handle.menu:
            self._open_menu(handle, at)
        else:
            known = handle.id is not None and self.host.frame().explain(handle.id) is not None
            self.select(handle.id if known and handle.id != self.painting.attention.selected else None)

    def _right_click(self, at: QPointF) -> None:
        self._open_menu(self.handle_at(at, lambda handle: handle.menu), at)

    def _open_menu(self, handle: Handle | None, at: QPointF) -> None:
        entries = list(handle.menu if handle else ())
        if self.painting.enlarged and not entries:
            entries = [(_("Show all the pictures"), partial(self.enlarge, ""))]
        elif not entries:
            under = [picture.name for picture in self.painting.pictures if picture.rect.contains(at)]
            entries = [(_("Enlarge this picture"), partial(self.enlarge, name)) for name in under[:1]]
        if entries:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for text, action in entries:
                entry = menu.addAction(text.replace("&", "&&"))
                entry.triggered.connect(lambda _checked=False, act=action: act())
            menu.popup(self.mapToGlobal((at * self.scale).toPoint()))

    def _type_over(self, handle: Handle) -> None:
        if handle.edit:
            if self._cursor is not None:  # Tab goes on to other numbers
                self._move_cursor(handle.rect.center())
            self.select(handle.id)
            field = InlineField(self, self.host, handle.edit)
            field.setStyleSheet(f"font-size: {round(BODY * self.scale)}px")
            field.setGeometry(
                around(handle.rect.center() * self.scale, 110 * self.scale, 32 * self.scale).toRect()
            )
            field.tabbed.connect(partial(self._type_over_next, handle.id))
            field.show()
            field.setFocus()

    def _type_over_next(self, id: Id | None, direction: int) -> None:
        """In the order in which the view drew its numbers."""
        self.repaint()
        numbers = {h.id: h for h in self.handles if h.edit and h.id is not None}
        if id in numbers:
            ids = list(numbers)
            self._type_over(numbers[ids[(ids.index(id) + direction) % len(ids)]])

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
            self._zoom(at, 1 / _ZOOM if key == Qt.Key.Key_Minus else _ZOOM)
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
        _drag(handle, start, pointer)
        self.repaint()
        self._move_cursor(cursor.follow(self.handles, handle, pointer if handle.drag else at))

    def _let_go(self) -> None:
        if self._held:
            self._held = None
            self.host.gesture(False)

    def _within(self, at: QPointF) -> QPointF:
        return clamped(at, inset(self._area, 10))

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


def _drag(handle: Handle, start: QPointF, at: QPointF) -> None:
    if handle.drag:
        handle.drag(start, at)
    elif edit := handle.edit:
        moved = at - start
        places = max(0, -math.floor(math.log10(edit.step)))
        edit.set(round(edit.value + edit.step * round(moved.x() - moved.y()), places) + 0.0)


def _pointer(handle: Handle | None) -> Qt.CursorShape:
    if handle and handle.edit and not handle.drag:
        return Qt.CursorShape.SizeVerCursor
    if handle and handle.drag:
        paints = handle.click and handle.id is None
        return Qt.CursorShape.CrossCursor if paints else Qt.CursorShape.OpenHandCursor
    if handle and (handle.click or handle.menu or handle.id is not None):
        return Qt.CursorShape.PointingHandCursor
    return Qt.CursorShape.ArrowCursor
