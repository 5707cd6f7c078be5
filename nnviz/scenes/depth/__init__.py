"""Deep networks: why signals and gradients vanish or explode, and why layers need an activation."""

from collections.abc import Mapping
from typing import Any, ClassVar

from nnviz.i18n import N_
from nnviz.scenes.base import Scene
from nnviz.scenes.depth.collapse import CollapseScene
from nnviz.scenes.depth.layers import LayersScene
from nnviz.scenes.depth.settings import DepthSettings
from nnviz.scenes.modal import ModalScene


class DepthScene(ModalScene[DepthSettings]):
    settings_type = DepthSettings
    run_type = LayersScene.run_type
    modes: ClassVar[Mapping[str, type[Scene[Any]]]] = {"layers": LayersScene, "collapse": CollapseScene}
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Table (CSV)")}


SCENE_TYPE = DepthScene
