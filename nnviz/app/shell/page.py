"""One panel in the window: its heading, its stage, the play bar and its controls."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from nnviz.app.shell.header import Header
from nnviz.app.shell.host import WindowHost
from nnviz.app.shell.playbar import PlayBar
from nnviz.app.shell.question_bar import QuestionBar
from nnviz.controls.column import Controls
from nnviz.controls.keyboard import KeyboardStage
from nnviz.controls.painting import SMALLEST
from nnviz.controls.sizes import CONTROLS_WIDTH
from nnviz.drawing.theme import THEMES
from nnviz.panels.views import view_type

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window


class Page(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._store = window, window.store
        self.panel = self._store.panel
        self.view = view_type(self.panel)(WindowHost(window, self.panel))
        self.stage = KeyboardStage(self.view, THEMES[window.theme])
        self.stage.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.playbar = PlayBar(self._store, window.player, window.clicker)
        self.questions = QuestionBar(window, self.view.host)
        self.controls = Controls(self.view, self._store.scene.settings_type)
        self._settings: object = None  # those in the controls
        self._step = -1
        self._drawer: bool | None = None  # whether the user has opened or closed the controls
        self.arrange()

    def arrange(self) -> None:
        self.header = Header(self._window)
        self._grid = layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.stage, 1, 0)
        layout.setRowStretch(1, 1)
        layout.setColumnStretch(0, 1)
        self._narrow = False
        self._placed: object = None
        self._place()

    def _place(self) -> None:
        """In a narrow window the bars need the whole width, and a slide's few controls may go below."""
        narrow, width = self._narrow, round(CONTROLS_WIDTH * self._window.scale)
        squeezed = narrow and self.width() - width < SMALLEST.width()
        across = squeezed and self.controls.fit_a_strip(self.width(), width)
        if self._placed != (placed := (narrow, width, across and self.controls.only)):
            self._placed = placed
            self.controls.lay(across, width)
            for row, bar in ((0, self.header), (3, self.questions), (4, self.playbar)):
                self._grid.addWidget(bar, row, 0, 1, 1 + narrow)
            cell = (2, 0, 1, 2) if across else (1, 1, 1, 1) if narrow else (0, 1, 5, 1)
            self._grid.addWidget(self.controls, *cell)

    def fit(self, narrow: bool) -> None:
        self._narrow = narrow
        self._place()
        self.header.panels.setVisible(narrow)
        self.stage.magnification = self._window.magnification

    def offered(self) -> tuple[str, ...] | None:
        return None if self._drawer else self._store.heading.controls

    def toggle_controls(self) -> None:
        """Shows all the controls that a slide hides, or else hides them."""
        self._drawer = None if self._drawer is not None else self._store.heading.controls is not None
        self.refresh()

    def show_tools(self) -> None:
        """Here they are always in sight."""

    def arrive(self) -> None:
        """Forgets what belonged to the slide or the example before."""
        self._drawer, self.stage.ink.active = None, False
        self.stage.reset()
        self.controls.drop_refused_texts()

    def refresh_frame(self) -> None:
        """What surrounds the stage."""
        self.header.refresh()
        self.controls.setHidden(self.offered() == () or self._drawer is False)
        self._fit_bars()
        self.playbar.setVisible(self._store.scene.end > 0)

    def _fit_bars(self) -> None:
        width = self.width() - (0 if self._narrow or self.controls.isHidden() else self.controls.width())
        self.header.fit(width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()
        self._fit_bars()

    def refresh(self, controls: bool = False) -> None:
        """Shows the store's present state. `controls` resets them even if the settings are the same."""
        scene, offered = self._store.scene, self.offered()
        self.refresh_frame()
        stale = controls or scene.settings is not self._settings or offered != self.controls.only
        if stale and not self.controls.isHidden():
            self._settings, self.controls.only = scene.settings, offered
            self.controls.show_settings(scene.settings)
            self._place()
        if int(scene.position) != self._step and scene.frame().explanation():
            self.stage.select(None)  # the new step's explanation takes the card
        self._step = int(scene.position)
        self.stage.painting.asking = self._window.clicker.hiding
        self.questions.refresh()
        self.playbar.refresh()
        self.stage.update()
