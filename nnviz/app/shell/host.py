"""What a view's requests do in the window."""

from typing import TYPE_CHECKING

from nnviz.app.document.lesson import Slide
from nnviz.core.formula import Id
from nnviz.core.frame import Frame
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import Changes, Settings, edited
from nnviz.drawing.host import Host
from nnviz.panels.registry import panel_named

if TYPE_CHECKING:
    from nnviz.app.shell.window import Window


class WindowHost(Host):
    """Serves one panel. Late requests, made after another panel took its place, are dropped."""

    def __init__(self, window: "Window", panel: str) -> None:
        self._window, self._store, self._panel = window, window.store, panel

    def edit(self, **changes: object) -> None:
        if self._store.panel == self._panel:
            self._window.message.dismiss()
            with self._window.guarded():
                self._store.edit(changes)

    def gesture(self, active: bool) -> None:
        self._store.gesture(active)

    def complain(self, message: str) -> None:
        self._window.complain(message)

    def select(self, id: Id | None) -> None:
        self._window.page.stage.select(id)

    def go(self, position: float) -> None:
        self._window.player.go(position)

    def play(self) -> None:
        self._window.player.play()

    def restart(self) -> None:
        self._store.restart()

    def send(self, panel: str, changes: Changes, data: object = None) -> None:
        with self._window.guarded(), self._window.slides.leaving():
            state = State(edited(panel_named(panel).scene.settings_type(), changes), data=data)
            self._store.show(Slide(open_scene(state).state()))

    def open_data(self) -> None:
        self._window.files.ask_for_data()

    def frame(self) -> Frame[Settings]:
        return self._store.scene.frame()
