"""The two bars that frame a lesson while it is studied. They outlive its pages, so nothing in them moves."""

import html
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QToolTip, QWidget

from nnviz.app.presenting.clicker import Clicker
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import Shortened, button, label, named, toggle
from nnviz.controls.layouts import Bar, hbox
from nnviz.drawing.theme import qcolor
from nnviz.i18n import _

Policy = QSizePolicy.Policy


def tools_switch(workspace: Workspace) -> QCheckBox:
    """It lies in the window's top corner, whether it is on or off."""
    switch = named(QCheckBox(_("Author’s tools")), _("Author’s tools"), "switch")
    switch.setChecked(not workspace.store.studied)
    switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    switch.clicked.connect(lambda on: workspace.act(workspace.study, not on))
    return switch


class Trail(QWidget):
    """A dash for each slide and a last one for the summary. A click goes there."""

    def __init__(self, workspace: Workspace, clicker: Clicker) -> None:
        super().__init__()
        self._workspace, self._store, self._clicker = workspace, workspace.store, clicker
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(_("Slides"))

    def here(self) -> int:
        """From a panel, it is where the lesson was left."""
        store = self._store
        if self._clicker.at_summary:
            return len(store.slides)
        return self._clicker.beside(1) if store.index is None else store.index

    def _at(self, x: float) -> int:
        last = len(self._store.slides)
        return min(max(int((last + 1) * x / self.width()), 0), last)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, count, here = self._workspace.look.theme, len(self._store.slides) + 1, self.here()
        pitch, unit = self.width() / count, self.fontMetrics().height() / 3
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(count):
                height = unit * (1.7 if index == here else 1)
                dash = QRectF(
                    index * pitch, (self.height() - height) / 2, max(pitch - 4, 0.7 * pitch), height
                )
                passed = theme.accent if index == here else theme.tint(theme.accent, 0.55)
                painter.setBrush(qcolor(passed if index <= here else theme.border))
                painter.drawRoundedRect(dash, height / 2, height / 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._at(event.position().x())) == len(self._store.slides):
            self._workspace.act(self._clicker.sum_up)
        elif index != self._store.index or self._clicker.at_summary:
            self._workspace.open_slide(index)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            index, slides = self._at(event.pos().x()), self._store.slides
            title = f"{index + 1}. {slides[index].words()[0]}" if index < len(slides) else _("Summary")
            QToolTip.showText(event.globalPos(), f"<nobr>{html.escape(title[:120])}</nobr>", self)
            return True
        return super().event(event)


class Head(Bar):
    """In place of the menu bar: which lesson this is, and where in it."""

    def __init__(self, workspace: Workspace, clicker: Clicker, menus: QMenu) -> None:
        super().__init__("head")
        self._store, self._clicker = workspace.store, clicker
        self.course = button("‹ " + _("Course"), partial(workspace.act, workspace.welcome))
        self.lesson, self.trail = Shortened("lesson"), Trail(workspace, clicker)
        self.place, self.switch = Shortened("note", steady=True), tools_switch(workspace)
        self.trail.setMinimumWidth(120)
        parts = button("≡", menus, _("Menu")), self.course, self.lesson, self.trail, self.place, self.switch
        self._row = hbox(self, *parts, margins=(8, 2, 0, 3), spacing=12, grow=self.trail)

    def offer(self, *buttons: QWidget) -> None:
        """In place of the author's tools."""
        self.switch.hide()
        self.switch.setEnabled(False)
        self._row.addLayout(hbox(None, *buttons, margins=(0, 0, 8, 0), spacing=2))

    def refresh(self) -> None:
        store = self._store
        numbered = _("Lesson {number}").format(number=store.course) + " · " if store.course else ""
        self.lesson.setText(numbered + store.name[:60])
        self.course.setVisible(bool(store.course))
        place = _("Slide {number} of {count}").format(number=self.trail.here() + 1, count=len(store.slides))
        self.place.setText(_("Summary") if self._clicker.at_summary else place)
        self.trail.update()


class Foot(Bar):
    """Back and Next keep to its right end at a fixed size, and all else gives way to them."""

    def __init__(self, workspace: Workspace, clicker: Clicker, playbar: QWidget) -> None:
        super().__init__("foot")
        self.why = toggle(_("Why?"), workspace.explain, look="why")
        self.back = button("‹ " + _("Back"), partial(workspace.act, clicker.back), look="back")
        self.next = button("", partial(workspace.act, clicker.forward), look="next")
        self.step = label(name="note", wrap=False)
        rest = QWidget()
        rest.setSizePolicy(Policy.Ignored, Policy.Ignored)
        hbox(rest, self.step, playbar, None, margins=0, grow=playbar)
        hbox(self, rest, self.why, self.back, self.next, margins=(20, 8, 18, 8), spacing=10, grow=rest)
        for part in (self.why, self.back, self.next):
            part.setSizePolicy(Policy.Fixed, Policy.Fixed)

    def lead_to(self, text: str) -> None:
        self.next.setText(text + " ›")
        self.next.setAccessibleName(text)
