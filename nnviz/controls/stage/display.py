"""The widget that shows a view: its scale, what to repaint, the enlarged picture and the pen's marks."""

from collections.abc import Collection, Iterable
from functools import partial, reduce
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from nnviz.controls.painting import Painting, figure_scale
from nnviz.controls.prose import Definer
from nnviz.controls.stage.animator import Animator
from nnviz.controls.stage.ink import Ink
from nnviz.controls.view import Picture, View
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas, Label
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import inset
from nnviz.drawing.theme import Theme
from nnviz.i18n import _

_READABLE = 0.9  # pixels per unit
_OVERHANG = 3  # units that a picture may draw beyond its rectangle


class Display(QWidget):
    def __init__(self, view: View[Any], theme: Theme) -> None:
        super().__init__()
        self.host = view.host
        self.painting = Painting(view, theme, layers={}, select=self.select)
        self.least_scale = _READABLE
        self.magnification = 1.0  # the user's choice of text size
        self.ink, self.animator = Ink(), Animator(self, self.painting)
        self.handles: list[Handle] = []
        self.labels: list[Label] = []
        self._canvas: Canvas | None = None  # the latest, which a motion is planned on
        self._outdated = True  # all of it, and not only the live pictures
        self._live: list[Picture] = []
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Picture"))

    @property
    def scale(self) -> float:
        """Pixels per unit."""
        wanted = max(figure_scale(QSizeF(self.size())), self.least_scale) * self.magnification
        smallest = self.painting.smallest(QSizeF(self.size()))
        return max(0.1, min(wanted, self.width() / smallest.width(), self.height() / smallest.height()))

    @property
    def _area(self) -> QRectF:
        return QRectF(QPointF(), QSizeF(self.size()) / self.scale)

    def select(self, id: Id | None) -> None:
        self.painting.attention.selected = id
        self.update()

    def toggle_pen(self) -> None:
        self.ink.active = not self.ink.active
        self.update()

    def erase_ink(self) -> None:
        self.ink.strokes.clear()
        self.update()

    def enlarge(self, name: str) -> None:
        self.painting.enlarged = name
        self.erase_ink()

    def enlarge_next(self) -> None:
        """Each picture in turn, from the one under the pointer, and then all of them again."""
        painting, pointer = self.painting, self.painting.attention.pointer
        names = [picture.name for picture in painting.pictures]
        under = [p.name for p in painting.pictures if pointer is not None and p.rect.contains(pointer)]
        after = names[names.index(painting.enlarged) + 1 :] if painting.enlarged in names else under or names
        self.enlarge(after[0] if after else "")

    def update(self) -> None:  # type: ignore[override]
        self._outdated = True
        self.animator.outdate()
        super().update()

    def update_live(self) -> None:
        """Renews the view's `live` pictures. The others keep their pixels, and all keep their handles."""
        self._live = self.painting.live_pictures()
        if self._live and not self.animator.running:
            super().update(self._region_of(self._live))
        else:
            self.update()

    def _region_of(self, pictures: Iterable[Picture]) -> QRegion:
        rects = (inset(picture.rect, -_OVERHANG) for picture in pictures)
        scaled = (QRectF(rect.topLeft() * self.scale, rect.size() * self.scale) for rect in rects)
        return reduce(QRegion.united, (rect.toAlignedRect() for rect in scaled), QRegion())

    def paintEvent(self, event: QPaintEvent) -> None:
        Definer.attend(self, self.painting.attention, self.scale)
        partly = not self._outdated and event.region() == self._region_of(self._live)
        only = [picture.name for picture in self._live if partly]
        self._outdated, self._live = False, []
        with QPainter(self) as painter:
            self.animator.paint(painter, self.scale, partial(self._draw, only))
        if only and event.region() != self._region_of(self.painting.live_pictures()):
            self.update()  # they have moved, to make room for a notice, say

    def _draw(self, only: Collection[str], painter: QPainter) -> None:
        painter.scale(self.scale, self.scale)
        if self._canvas:
            self._canvas.release()
        self._canvas = canvas = self.painting.paint(painter, self._area.size(), self.host.frame(), only)
        self.ink.draw(canvas, self._area)
        if not only:
            self.handles, self.labels = canvas.handles, list(canvas.labels)
        self._draw_over(canvas)

    def _draw_over(self, canvas: Canvas) -> None:
        """What lies over the finished picture."""
