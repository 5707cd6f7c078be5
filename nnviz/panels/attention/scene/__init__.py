"""Attention among a few words, or in one head of a real model."""

from typing import ClassVar

from nnviz.core.mode import Mode
from nnviz.core.scene import Scene, register_scenes
from nnviz.i18n import N_
from nnviz.panels.attention.scene.frame import AttentionFrame
from nnviz.panels.attention.scene.settings import AttentionSettings


class AttentionScene(Scene[AttentionSettings, AttentionFrame]):
    settings_type = AttentionSettings
    modes = Mode(AttentionFrame)
    exports: ClassVar = {".csv": N_("Table (CSV)")}


SCENE_TYPE = register_scenes(AttentionScene)
