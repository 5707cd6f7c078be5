"""A panel as the class sees it: the stage alone, with tools that appear when the mouse moves."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QCursor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout, QWidget

from nnviz.app.figures import heading_of
from nnviz.app.page import CONTROLS_WIDTH, Page
from nnviz.app.presenter import SMALLEST_TYPE
from nnviz.i18n import _
from nnviz.widgets.fields import button, label
from nnviz.widgets.painting import SMALLEST
from nnviz.widgets.theme import SMALL

_LINGER = 3000  # milliseconds that the tools stay


class PresentingPage(Page):
    """A slide's controls stand beside the stage if there is room. Otherwise they open over it."""

    def arrange(self) -> None:
        window = self._window
        self.tools = QWidget(self)
        self.tools.setObjectName("tools")
        self.tools.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.counter = label(wrap=False)
        row = QHBoxLayout()
        row.setContentsMargins(18, 8, 18, 8)
        row.setSpacing(8)
        for widget in (
            button("‹", window.clicker.back, _("Back")),
            self.counter,
            button("›", window.clicker.forward, _("Next")),
            None,
            pen := button(_("Pen"), self.stage.toggle_pen),
            button(_("Enlarge"), self.stage.enlarge_next),
            button(_("Controls"), self.toggle_controls),
            button(_("Leave"), window.presenter.stop),
        ):
            row.addWidget(widget) if widget else row.addStretch()
        self._pen = pen
        pen.setCheckable(True)
        layout = QVBoxLayout(self.tools)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(row)
        layout.addWidget(self.playbar)
        for part in (self.stage, self.controls, self.questions):
            part.setParent(self)
        self.controls.raise_()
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
        self.fit(False)

    def fit(self, narrow: bool) -> None:
        self.stage.least_scale = SMALLEST_TYPE * self.height() / SMALL
        needed = round(SMALLEST.width() * self.stage.least_scale + 0.5)
        side = round(CONTROLS_WIDTH * self._window.scale)
        roomy = self.width() - needed >= 0.91 * side
        side = min(side, self.width() - needed) if roomy else side
        shown = bool(self.offered()) and roomy if self._drawer is None else self._drawer
        self.controls.setVisible(shown)
        self.controls.setGeometry(self.width() - side, 0, side, self.height())
        self.stage.setGeometry(0, 0, self.width() - side * (shown and roomy), self.height())
        height = self.tools.sizeHint().height()
        self.tools.setGeometry(0, self.height() - height, self.stage.width(), height)

    def refresh_frame(self) -> None:
        store = self._store
        self.stage.painting.heading = heading_of(store.heading)
        self.counter.setText("" if store.index is None else f"{store.index + 1} / {len(store.slides)}")
        self.playbar.setVisible(store.scene.end > 0)
        self.fit(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The tools come up when the pointer nears the foot of the screen."""
        moved = event.type() == QEvent.Type.MouseMove and not QApplication.mouseButtons()
        if moved and isinstance(event, QMouseEvent) and event.position().y() > 0.9 * self.height():
            self._pen.setChecked(self.stage.ink.active)
            self.tools.show()
            self._linger.start()
        return False

    def _retire_tools(self) -> None:
        """Unless they are in use. A pointer that merely rests on them must not keep the picture covered."""
        at, self._pointer = self._pointer, QCursor.pos()
        moving = at != self._pointer and self.tools.geometry().contains(self.mapFromGlobal(self._pointer))
        if moving or QApplication.mouseButtons() or QApplication.activePopupWidget():
            self._linger.start()
        else:
            self.tools.hide()
