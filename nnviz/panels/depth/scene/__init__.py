"""Deep networks: why signals and gradients vanish or explode, and why layers need an activation."""

from nnviz.panels.depth.scene.collapse import CollapseScene
from nnviz.panels.depth.scene.layers import LayersScene

__all__ = ["CollapseScene", "LayersScene"]
SCENE_TYPE = LayersScene
