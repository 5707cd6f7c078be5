"""What a picture lets the user do. A view adds handles as it draws, and the stage works them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id

Menu = Sequence[tuple[str, Callable[[], object]]]


@dataclass(frozen=True)
class Editable:
    """A number to click and type over, or to drag up and down."""

    value: float
    set: Callable[[float], object]
    step: float = 0.01  # for each unit dragged; values snap to it
    paste: Callable[[str], object] | None = None  # takes several numbers, such as a whole matrix


@dataclass(slots=True)  # not frozen, which would make each of a paint's hundreds four times as slow to build
class Handle:
    """A place that answers to the mouse and the keyboard. Of those under the pointer, the last added wins.

    A drag keeps calling the handle that was pressed, so its callbacks see the frame as it was then.
    """

    rect: QRectF
    id: Id | None = None  # lit everywhere on hover; with no `click` or `edit`, a click shows its explanation
    name: str = ""  # for the tooltip and for screen readers
    click: Callable[[QPointF], object] | None = None
    drag: Callable[[QPointF, QPointF], object] | None = None  # from where it was pressed, to the pointer
    edit: Editable | None = None
    zoom: Callable[[QPointF, float], object] | None = None  # around a point, by a factor; above 1 is in
    menu: Menu = ()  # on a right click; on a left one too, with no `click` or `edit`
    find: Callable[[QPointF], "Handle | None"] | None = None  # stands for many things: points, edges


def handle_at(
    handles: Sequence[Handle], at: QPointF, able: Callable[[Handle], object] = lambda handle: True
) -> Handle | None:
    """The topmost at a place, of those that are `able`."""
    for handle in reversed(handles):
        if handle.rect.contains(at):
            found = handle.find(at) if handle.find else handle
            if found and able(found):
                return found
    return None
