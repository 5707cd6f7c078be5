"""Where the keyboard's cursor goes among a picture's handles, and how it looks there."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle, handle_at
from nnviz.drawing.layout import around, clamped, inset
from nnviz.drawing.theme import LINE, SMALL
from nnviz.i18n import _
from nnviz.model.arrays import Array

_AREA = 140  # units; a longer handle is an area to move over, not a thing to ring
_SPACING = 10  # units between the places where a handle that stands for many things is asked
_MOST_TRIES = 1500
_KNOB, _PLOT, _NUMBER, _BUTTON, _FIXED = range(5)  # kinds of handle, in the order in which G visits them


class Stop(NamedTuple):
    """A place for the cursor, and the handle that a click there would reach."""

    at: QPointF
    handle: Handle


def _is_area(handle: Handle) -> bool:
    return max(handle.rect.width(), handle.rect.height()) > _AREA


def same(one: Handle, other: Handle | None) -> bool:
    """Handles are made anew at each paint."""
    if other is None or (one.id, one.name) != (other.id, other.name):
        return False
    return one.id is not None or one.rect == other.rect


def grips(handles: Sequence[Handle]) -> list[Stop]:
    """What can be changed, each thing once: knobs first, then areas, numbers to type over, and buttons."""
    found: dict[object, Stop] = {}
    for handle in sorted(handles, key=lambda handle: bool(handle.find)):
        if (handle.find or _kind(handle) < _FIXED) and (stop := _stop_on(handles, handle)):
            reached = stop.handle
            if _kind(reached) < _FIXED:
                found.setdefault((reached.id, reached.name) if reached.id else id(reached), stop)
    return sorted(found.values(), key=lambda stop: _kind(stop.handle))


def toward(handles: Sequence[Handle], at: QPointF, direction: QPointF) -> QPointF:
    """The nearest thing in a direction, or `at` if there is none."""
    here = handle_at(handles, at)

    def distances(places: Array) -> Array:
        """Sideways counts three times, and what is not ahead is out of reach."""
        offsets = places - (at.x(), at.y())
        ahead = offsets @ (direction.x(), direction.y())
        return np.asarray(np.where(ahead > 1, 3 * np.abs(offsets).sum(axis=1) - 2 * ahead, np.inf))

    usable = [handle for handle in handles if _usable(handle)]
    places = [_lattice(h.rect) if h.find else np.array([h.rect.center().toTuple()]) for h in usable]
    owners = np.repeat(np.arange(len(usable)), [len(own) for own in places])
    points = np.concatenate([*places, np.empty((0, 2))])
    away = distances(points)
    for index in np.argsort(away, kind="stable")[: min(np.isfinite(away).sum(), _MOST_TRIES)]:
        handle, place = usable[owners[index]], QPointF(*points[index])
        stop = _found_at(handles, handle, place) if handle.find else _stop_on(handles, handle)
        # A number's twin is a stop of its own, but another part of the same edge is not.
        if stop and stop.handle is not here and not (handle.find and same(stop.handle, here)):
            return stop.at
    return at


def follow(handles: Sequence[Handle], handle: Handle, at: QPointF) -> QPointF:
    """Where a handle that was last at `at` is now."""
    if _is_area(handle) and not handle.edit:
        return at
    twins = [h.rect.center() for h in handles if same(h, handle) and _kind(h) == _kind(handle)]
    return min(twins, key=lambda centre: (centre - at).manhattanLength(), default=at)


def draw_cursor(canvas: Canvas, at: QPointF, stage: QRectF) -> None:
    """A ring, and a tag that says what the keys do there."""
    theme, handle = canvas.theme, handle_at(canvas.handles, at)
    ring = inset(handle.rect, -3) if handle and not _is_area(handle) else around(at, 20)
    canvas.box(ring, None, theme.background, LINE + 3, radius=8)
    canvas.box(ring, None, theme.ink, LINE, radius=8)
    if handle and (words := " · ".join(filter(None, (handle.name[:60], *_keys(handle))))):
        tag = QRectF(0, 0, text_width(words, SMALL) + 20, 24)
        tag.moveBottomRight(stage.bottomRight() - QPointF(20, 1))
        if tag.intersects(ring):
            tag.moveLeft(stage.left() + 20)
        _draw_tag(canvas, words, tag)


def draw_invitation(canvas: Canvas, pointer: QPointF, stage: QRectF) -> None:
    """Over a number under the pointer that can be changed, since nothing else shows that it can."""
    handle = handle_at(canvas.handles, pointer)
    if handle and handle.edit and canvas.hovered(handle.id) and not (handle.drag or handle.click):
        words = "↕ " + _("Drag, or click and type")
        width = text_width(words, SMALL) + 20
        above = QPointF(handle.rect.center().x(), handle.rect.top() - 16)
        _draw_tag(canvas, words, around(clamped(above, inset(stage, width / 2, 12)), width, 24))


def _draw_tag(canvas: Canvas, words: str, rect: QRectF) -> None:
    canvas.box(rect, canvas.theme.ink, radius=12)
    canvas.text(words, rect.center(), SMALL, canvas.theme.background, on=canvas.theme.ink)


def _keys(handle: Handle) -> Iterator[str]:
    if handle.drag or handle.edit:
        yield _("Shift+arrows drag")
    if handle.edit and not handle.click:
        yield _("Enter types")
    elif (handle.click or handle.menu) and not handle.drag:
        yield _("Enter clicks")


def _kind(handle: Handle) -> int:
    if handle.drag:
        return _PLOT if _is_area(handle) and handle.id is None else _KNOB
    return _NUMBER if handle.edit else _BUTTON if handle.click or handle.menu else _FIXED


def _usable(handle: Handle) -> bool:
    return bool(handle.id is not None or handle.name or handle.find or _kind(handle) < _FIXED)


def _lattice(rect: QRectF) -> Array:
    """(n, 2) places all over `rect`, from its centre outwards."""
    across, down = (int(side / 2 / _SPACING - 0.1) for side in (rect.width(), rect.height()))
    offsets = _SPACING * np.mgrid[-across : across + 1, -down : down + 1].reshape(2, -1).T
    return np.asarray(offsets[np.argsort(np.hypot(*offsets.T), kind="stable")] + rect.center().toTuple())


def _stop_on(handles: Sequence[Handle], handle: Handle) -> Stop | None:
    """The place nearest its centre that no other handle covers."""
    for x, y in islice(_lattice(handle.rect), _MOST_TRIES if handle.find else 100):
        place = QPointF(x, y)
        if handle.find and (stop := _found_at(handles, handle, place)):
            return stop
        if not handle.find and handle_at(handles, place) is handle:
            return Stop(place, handle)
    return None


def _found_at(handles: Sequence[Handle], many: Handle, place: QPointF) -> Stop | None:
    found = many.find(place) if many.find else None
    for at in (found.rect.center(), place) if found else ():
        if found and same(found, handle_at(handles, at)):
            return Stop(at, found)
    return None
