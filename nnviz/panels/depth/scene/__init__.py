"""Deep networks: why signals and gradients vanish or explode, and why layers need an activation."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from nnviz.core.modal import ModalScene
from nnviz.core.scene import Frame, Notice, Scene, State
from nnviz.core.settings import fields
from nnviz.i18n import N_, _
from nnviz.model.network import Network
from nnviz.panels.depth.scene.collapse import CollapseScene
from nnviz.panels.depth.scene.layers import LayersScene, drawing, is_large
from nnviz.panels.depth.scene.settings import DepthSettings


class _WaitingFrame(Frame[DepthSettings]):
    def __init__(self, settings: DepthSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, 0)
        self.end = settings.epochs

    def progress(self) -> str:
        return _("Epoch {epoch}").format(epoch=0)

    def notice(self) -> Notice:
        return Notice(_("Drawing the start weights…"), alarm=False)


class _Waiting(Scene[DepthSettings]):
    """Stands in for a `LayersScene` until its large networks have been drawn."""

    frame_type = _WaitingFrame
    speeds, default_speed, endless = LayersScene.speeds, LayersScene.default_speed, True


class DepthScene(ModalScene[DepthSettings]):
    settings_type = DepthSettings
    run_type = LayersScene.run_type
    modes: ClassVar[Mapping[str, type[Scene[Any]]]] = {"layers": LayersScene, "collapse": CollapseScene}
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Table (CSV)")}

    def __init__(self, state: State) -> None:
        if state.run is not None or not self._waits(state.settings):
            super().__init__(state)

    def _waits(self, settings: Any) -> bool:
        """Starts afresh, if that takes long."""
        if large := settings.mode == "layers" and is_large(settings):
            self.present = _Waiting(State(settings))
        return bool(large)

    def edit(self, settings: DepthSettings, data: Any) -> None:
        changed = {
            name for name in settings.differences(self.settings) if not fields(DepthSettings)[name].cosmetic
        }
        continues = isinstance(self.present, LayersScene) and changed <= LayersScene.continuing
        if continues or not self._waits(settings):
            super().edit(settings, data)

    def restart(self) -> None:
        if not self._waits(self.settings):
            super().restart()

    def seek(self, position: float) -> Iterator[None]:
        if isinstance(waiting := self.present, _Waiting):
            networks: list[Network] = []
            yield from drawing(waiting.settings, networks)
            self.present = LayersScene(waiting.state(), networks)
            yield
        yield from super().seek(position)


SCENE_TYPE = DepthScene
