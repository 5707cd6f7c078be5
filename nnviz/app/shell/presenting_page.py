"""A panel as the class sees it: the stage alone, with tools that appear at the top of the screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QCursor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from nnviz.app.export.figures import heading_of
from nnviz.app.shell.page import Page
from nnviz.controls.fields import button, label
from nnviz.controls.painting import SMALLEST
from nnviz.controls.sizes import CONTROLS_WIDTH, SMALLEST_TYPE
from nnviz.drawing.theme import SMALL
from nnviz.i18n import _

_SQUEEZE = 0.91  # of their width, to which the controls may be narrowed
_LINGER = 2000  # milliseconds that the tools stay


class PresentingPage(Page):
    """The tools are one row over the title, so that they never hide a picture or a formula."""

    def arrange(self) -> None:
        window = self._window
        self.tools = QWidget(self)
        self.tools.setObjectName("tools")
        self.tools.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.counter = label(wrap=False)
        self._pen = button(_("Pen"), self.stage.toggle_pen)
        self._pen.setCheckable(True)
        more = button("≡", lambda: None, _("More"))
        more.setMenu(window.menus.classroom)
        self.playbar.make_brief()
        row = QHBoxLayout(self.tools)
        row.setContentsMargins(10, 4, 10, 5)
        row.addWidget(button("‹", partial(self._click, window.clicker.back), _("Back")))
        row.addWidget(self.counter)
        row.addWidget(button("›", partial(self._click, window.clicker.forward), _("Next")))
        row.addWidget(self.playbar, 1)
        row.addStretch()
        row.addWidget(self._pen)
        row.addWidget(more)
        for part in (self.stage, self.controls, self.questions):
            part.setParent(self)
        self.tools.raise_()
        self.tools.hide()
        self._linger = QTimer(self, singleShot=True, interval=_LINGER)
        self._linger.timeout.connect(self._retire_tools)
        self._pointer = QCursor.pos()
        self.stage.installEventFilter(self)

    def offered(self) -> tuple[str, ...] | None:
        return self._store.heading.controls or None

    def toggle_controls(self) -> None:
        self._drawer = self.controls.isHidden()
        self.refresh()

    def fit(self, narrow: bool) -> None:
        self._place()

    def _place(self) -> None:
        """A slide's controls show if the type can stay large. Opened by hand, they shrink the stage."""
        self.stage.least_scale = SMALLEST_TYPE * self.height() / SMALL
        spare = self.width() - round(SMALLEST.width() * self.stage.least_scale + 0.5)
        side = round(CONTROLS_WIDTH * self._window.scale)
        roomy = spare >= _SQUEEZE * side
        side = min(side, spare) if roomy else side
        shown = bool(self.offered()) and roomy if self._drawer is None else self._drawer
        self.controls.setVisible(shown)
        self.controls.setGeometry(self.width() - side, 0, side, self.height())
        self.stage.setGeometry(0, 0, self.width() - side * shown, self.height())
        self.tools.setGeometry(0, 0, self.width(), self.tools.sizeHint().height())

    def refresh_frame(self) -> None:
        store = self._store
        self.stage.painting.heading = heading_of(store.heading)
        self.counter.setText("" if store.index is None else f"{store.index + 1} / {len(store.slides)}")
        self.playbar.setVisible(store.scene.end > 0)
        self._place()

    def show_tools(self) -> None:
        self._pen.setChecked(self.stage.ink.active)
        self.tools.show()
        self._linger.start()

    def _click(self, move: Callable[[], None]) -> None:
        self._window.act(move)
        self._window.page.show_tools()  # on the next slide's page too, so that clicking can go on

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.panel == self._store.panel:
            self.refresh()  # there may now be room for the controls

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moved = event.type() == QEvent.Type.MouseMove and not QApplication.mouseButtons()
        if moved and isinstance(event, QMouseEvent) and event.position().y() < self.tools.height():
            self.show_tools()
        return False

    def _retire_tools(self) -> None:
        """Unless they are in use. A pointer that merely rests on them must not keep the title covered."""
        at, self._pointer = self._pointer, QCursor.pos()
        moving = at != self._pointer and self.tools.geometry().contains(self.mapFromGlobal(self._pointer))
        if moving or QApplication.mouseButtons() or QApplication.activePopupWidget():
            self._linger.start()
        else:
            self.tools.hide()
