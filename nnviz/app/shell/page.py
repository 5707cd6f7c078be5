"""One panel in the window: its heading, its stage, the play bar and its controls."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QSizePolicy, QWidget

from nnviz.app.document.lesson import Slide
from nnviz.app.look import CONTROLS_WIDTH
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.header import Header
from nnviz.app.shell.playbar import PlayBar
from nnviz.app.shell.question_bar import QuestionBar
from nnviz.app.tasks.column import TaskColumn
from nnviz.app.tasks.prediction import Prediction
from nnviz.app.workspace import Workspace
from nnviz.controls.column import Controls
from nnviz.controls.layouts import vbox
from nnviz.controls.painting import SMALLEST
from nnviz.controls.stage import Stage
from nnviz.core.formula import Id
from nnviz.core.frame import Frame
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import Changes, Settings, edited
from nnviz.drawing.host import Host
from nnviz.panels.registry import panel_named
from nnviz.panels.views import view_type

Action = Callable[[], None]


class Opener(Protocol):
    def ask_for_data(self) -> None: ...

    def get_model(self, name: str = "") -> None: ...


class _PageHost(Host):
    """Does what one panel's view asks. An edit that comes after another panel took its place is dropped."""

    def __init__(
        self,
        workspace: Workspace,
        prediction: Prediction,
        select: Callable[[Id | None], None],
        opener: Opener,
    ) -> None:
        self._workspace, self._store, self._panel = workspace, workspace.store, workspace.store.panel
        self._prediction, self._select, self._opener = prediction, select, opener

    def edit(self, **changes: object) -> None:
        if self._store.panel == self._panel and not self._prediction.refuses_edit(changes):
            self._workspace.message.dismiss()
            with self._workspace.guarded():
                self._store.edit(changes)

    def gesture(self, active: bool) -> None:
        self._store.gesture(active)

    def complain(self, message: str) -> None:
        self._workspace.message.complain(message)

    def select(self, id: Id | None) -> None:
        self._select(id)

    def go(self, position: float) -> None:
        self._workspace.player.go(position)

    def play(self) -> None:
        self._workspace.player.play()

    def restart(self) -> None:
        self._store.restart()

    def send(self, panel: str, changes: Changes, data: object = None) -> None:
        with self._workspace.guarded(), self._workspace.leaving():
            state = State(edited(panel_named(panel).scene.settings_type(), changes), data=data)
            self._store.show(Slide(open_scene(state).state()))

    def open_data(self) -> None:
        self._opener.ask_for_data()

    def get_model(self, name: str = "") -> None:
        self._opener.get_model(name)

    def frame(self) -> Frame[Settings]:
        return self._store.scene.frame()


class Page(QWidget):
    """The parts of a panel, kept in step with the store. A subclass lays them out."""

    stage: Stage

    def __init__(
        self,
        workspace: Workspace,
        clicker: Clicker,
        opener: Opener,
        review: Action,
        playbar: PlayBar | None = None,
    ) -> None:
        """It makes a play bar of its own, unless it is given one that lies outside it."""
        super().__init__()
        self._store, self._look, self._clicker = workspace.store, workspace.look, clicker
        self.panel, self._player = self._store.panel, workspace.player
        host = _PageHost(workspace, clicker.prediction, lambda id: self.stage.select(id), opener)
        self.view = view_type(self.panel)(host)
        self.stage = Stage(self.view, self._look.theme)
        workspace.player.raced.connect(self.stage.update_live)
        self.playbar = playbar or PlayBar(self._store, workspace.player, clicker)
        self.questions = QuestionBar(workspace, clicker, self.stage, review)
        self.bars = QWidget(self)  # right under the stage, on every kind of page. Each bar hides itself
        vbox(self.bars, self.questions, margins=0, spacing=0)
        self.controls = Controls(self.view, self._store.scene.settings_type)
        self.tasks = TaskColumn(
            workspace, clicker.prediction, clicker.attempt, self.stage, partial(clicker.turn, 1)
        )
        self.tasks.setParent(self)
        self.stage.painting.choose = clicker.prediction.choose
        self._settings: Settings | None = None  # those in the controls
        self._step = -1
        self._opened: bool | None = None  # whether the user has opened or closed the controls, if either

    def offered(self) -> tuple[str, ...] | None:
        """The settings that have controls; None for all."""
        raise NotImplementedError

    def toggle_controls(self) -> None:
        raise NotImplementedError

    def fit(self) -> None:
        """Places the parts, at the window's size and scale."""
        raise NotImplementedError

    def _refresh_surroundings(self) -> None:
        raise NotImplementedError

    def parts(self) -> list[QWidget]:
        """Those that F6 goes round, after the stage."""
        return [self.tasks, self.controls, self.bars, self.playbar]

    def _show_playbar(self) -> None:
        self.playbar.setVisible(self._store.scene.end > 0)

    def arrive(self) -> None:
        """Forgets what belonged to the slide or the example before."""
        self._opened, self.stage.ink.active = None, False
        self.stage.reset()
        self.controls.drop_refused_texts()

    def begin_writing(self) -> None:
        if title := self.controls.findChild(QPlainTextEdit):
            title.setFocus()

    def refresh(self, controls: bool = False) -> None:
        """Shows the store's present state. `controls` resets them even if the settings are the same."""
        scene, offered = self._store.scene, self.offered()
        self._show_playbar()
        self.tasks.refresh()
        self.controls.setDisabled(self._clicker.prediction.locks)
        self.stage.painting.task = self._clicker.card() if self._look.presenting else None
        self.stage.painting.concealing = self._clicker.prediction.concealing
        self.stage.painting.curing = not self._clicker.attempt.challenge
        self._refresh_surroundings()
        stale = controls or scene.settings is not self._settings or offered != self.controls.only
        if stale and not self.controls.isHidden():
            self._settings, self.controls.only = scene.settings, offered
            self.controls.show_settings(scene.settings)
            self.fit()
        if int(scene.position) != self._step and scene.frame().explanation():
            self.stage.select(None)  # the new step's explanation takes the card
        self._step = int(scene.position)
        self.stage.painting.asking = self._clicker.hiding
        self.stage.painting.attention.authoring = not (self._look.presenting or self._look.studying)
        self.questions.refresh()
        self.playbar.refresh()
        self.stage.animator.follow(scene.frame(), self._player.unhurried)
        self.stage.update()


class FramedPage(Page):
    """The stage with a header above it, bars below it, and a column at its side."""

    def _frame(self, header: QWidget, bars: Sequence[QWidget], aside: Sequence[QWidget]) -> None:
        self._rows = {0: header, **dict(enumerate(bars, 3))}
        self.stage.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._aside = vbox(None, *aside, margins=0, spacing=0)
        self._grid = layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.stage, 1, 0)
        layout.setRowStretch(1, 1)
        layout.setColumnStretch(0, 1)
        self._placed: object = None
        self.fit()

    def _wanted_width(self) -> int:
        """Of the column, if it holds more than the controls."""
        return self.tasks.wanted_width

    def fit(self) -> None:
        """In a narrow window the bars need the whole width, and a slide's few controls may go below."""
        narrow, wanted = self._look.narrow, self._wanted_width()
        width = wanted or round(CONTROLS_WIDTH * self._look.scale)
        squeezed = narrow and not wanted and self.width() - width < SMALLEST.width()
        across = squeezed and self.controls.fit_a_strip(self.width(), width)
        if self._placed != (placed := (narrow, width, bool(wanted), across and self.controls.only)):
            self._placed = placed
            if across:
                self.controls.lay_strip(width)
            else:
                self.controls.lay_column(width)
            self.tasks.setFixedWidth(width)
            for row, bar in self._rows.items():
                self._grid.addWidget(bar, row, 0, 1, 1 + narrow)
            cell = (2, 0, 1, 2) if across else (1, 1, 1, 1) if narrow else (0, 1, 5, 1)
            self._grid.removeItem(self._aside)
            self._grid.addLayout(self._aside, *cell)
        self.tasks.leave_room_for(self.controls, self.height())
        self.stage.magnification = self._look.magnification

    def offered(self) -> tuple[str, ...] | None:
        return None if self._opened else self._store.heading.controls

    def toggle_controls(self) -> None:
        """Shows all the controls that a slide hides, or else hides them."""
        self._opened = None if self._opened is not None else self._store.heading.controls is not None
        self.refresh()

    def _refresh_surroundings(self) -> None:
        self.controls.setHidden(self.offered() == () or self._opened is False)
        self.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()


class WorkingPage(FramedPage):
    def __init__(
        self, workspace: Workspace, clicker: Clicker, opener: Opener, review: Action, header: Header
    ) -> None:
        super().__init__(workspace, clicker, opener, review)
        self.header = header
        self._frame(header, (self.bars, self.playbar), (self.tasks, self.controls))

    def _refresh_surroundings(self) -> None:
        self.header.refresh()
        super()._refresh_surroundings()

    def fit(self) -> None:
        super().fit()
        self.header.panels.setVisible(self._look.narrow)
        beside = not self._look.narrow and (self.tasks.wanted or not self.controls.isHidden())
        self.header.fit(self.width() - beside * self.tasks.minimumWidth())
