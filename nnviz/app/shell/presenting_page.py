"""A panel as the class sees it: the stage alone, with tools that appear at the top of the screen."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, QSize, QSizeF, QTimer
from PySide6.QtGui import QCursor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu

from nnviz.app.export.figures import heading_of
from nnviz.app.look import CONTROLS_WIDTH, SMALLEST_TYPE
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.page import Action, Opener, Page
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import button, label, toggle
from nnviz.controls.layouts import Bar, hbox
from nnviz.controls.painting import SMALLEST
from nnviz.drawing.theme import SMALL
from nnviz.i18n import _

_SQUEEZE = 0.91  # of their width, to which the controls may be narrowed
_LINGER = 2000  # milliseconds that the tools stay


class PresentingPage(Page):
    """The tools are one row over the title, so that they never hide a picture or a formula."""

    def __init__(
        self,
        workspace: Workspace,
        clicker: Clicker,
        opener: Opener,
        review: Action,
        more: QMenu,
        clicked: Action,
    ) -> None:
        """`clicked` shows the tools of whichever page is then on show, so that clicking can go on."""
        super().__init__(workspace, clicker, opener, review)

        def click(move: Action) -> None:
            workspace.act(move)
            clicked()

        self.tools, self.counter = Bar("tools", self), label(wrap=False)
        self._pen = toggle(_("Pen"), self.stage.toggle_pen)
        self.playbar.make_brief()
        back = button("‹", partial(click, clicker.back), _("Back"))
        forward = button("›", partial(click, clicker.forward), _("Next"))
        parts = back, self.counter, forward, self.playbar, None, self._pen, button("≡", more, _("More"))
        hbox(self.tools, *parts, margins=(10, 4, 10, 5), grow=self.playbar)
        for part in (self.stage, self.controls):
            part.setParent(self)
        self.questions.hide()
        self.tools.raise_()
        self.tools.hide()
        self._linger = QTimer(self, singleShot=True, interval=_LINGER)
        self._linger.timeout.connect(self._hide_tools)
        self._pointer = QCursor.pos()
        self._laid_out: object = None  # what the controls were last laid out for
        self._strip = 0
        self.stage.installEventFilter(self)

    def offered(self) -> tuple[str, ...] | None:
        return self._store.heading.controls or None

    def toggle_controls(self) -> None:
        self._opened = self.controls.isHidden()
        self.refresh()

    def fit(self) -> None:
        """A slide's own controls always show, since its words may ask for them: in a strip at the foot or
        else in a column, for which a narrow screen must shrink the stage."""
        self.stage.least_scale = SMALLEST_TYPE * self.height() / SMALL
        spare = self.size() - (SMALLEST * self.stage.least_scale + QSizeF(0.5, 0.5)).toSize()
        strip = self._strip_height(spare.height())
        usual = round(CONTROLS_WIDTH * self._look.scale)
        side = 0 if strip else min(usual, max(spare.width(), round(_SQUEEZE * usual)))
        shown = bool(self.offered()) if self._opened is None else self._opened
        self.controls.setVisible(shown)
        width, height = self.width() - side * shown, self.height() - strip * shown
        self.controls.setGeometry(QRect(0, height, width, strip) if strip else QRect(width, 0, side, height))
        below = max(self.bars.heightForWidth(width), 0) or self.bars.sizeHint().height()
        self.stage.setGeometry(0, 0, width, height - below)
        self.bars.setGeometry(0, height - below, width, below)
        self.tools.setGeometry(0, 0, self.width(), self.tools.sizeHint().height())

    def _strip_height(self, room: int) -> int:
        """Lays the controls out. It is 0 if they are a column."""
        controls, offered, settings = self.controls, self.offered(), self._store.scene.settings
        if (
            offered
            and self.panel == self._store.panel
            and (offered, settings) != (controls.only, self._settings)
        ):
            self._settings, controls.only = settings, offered
            controls.show_settings(settings)
        key = offered and (controls.editors(), self.size(), controls.fontMetrics().height())
        if key != self._laid_out:
            self._laid_out, self._strip = key, controls.lay_slim(QSize(self.width(), room)) if key else 0
            if not self._strip:
                controls.lay_column()
        return self._strip

    def _refresh_surroundings(self) -> None:
        store = self._store
        self.stage.painting.heading = heading_of(store.heading)
        self.counter.setText("" if store.index is None else f"{store.index + 1} / {len(store.slides)}")
        self.fit()

    def show_tools(self) -> None:
        self._pen.setChecked(self.stage.ink.active)
        self.tools.show()
        self._linger.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.panel == self._store.panel:
            self.refresh()  # the controls may now fit a strip

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moved = event.type() == QEvent.Type.MouseMove and not QApplication.mouseButtons()
        if moved and isinstance(event, QMouseEvent) and event.position().y() < self.tools.height():
            self.show_tools()
        return False

    def _hide_tools(self) -> None:
        """Unless they are in use. A pointer that merely rests on them must not keep the title covered."""
        at, self._pointer = self._pointer, QCursor.pos()
        moving = at != self._pointer and self.tools.geometry().contains(self.mapFromGlobal(self._pointer))
        if moving or QApplication.mouseButtons() or QApplication.activePopupWidget():
            self._linger.start()
        else:
            self.tools.hide()
