"""What a view's requests do in the window."""

from collections.abc import Callable

from nnviz.app.document.lesson import Slide
from nnviz.app.workspace import Workspace
from nnviz.core.formula import Id
from nnviz.core.frame import Frame
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import Changes, Settings, edited
from nnviz.drawing.host import Host
from nnviz.panels.registry import panel_named


class WindowHost(Host):
    """Serves one panel. Late requests, made after another panel took its place, are dropped."""

    def __init__(
        self, workspace: Workspace, select: Callable[[Id | None], None], open_data: Callable[[], None]
    ) -> None:
        self._workspace, self._store, self._panel = workspace, workspace.store, workspace.store.panel
        self._select, self._open_data = select, open_data

    def edit(self, **changes: object) -> None:
        if self._store.panel == self._panel:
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
        self._open_data()

    def frame(self) -> Frame[Settings]:
        return self._store.scene.frame()
