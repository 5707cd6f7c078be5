"""A lesson: its slides, and the working state of each panel. Immutable, and free of Qt."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nnviz.scenes.base import State
from nnviz.scenes.registry import HOME


@dataclass(frozen=True, eq=False)
class Slide:
    state: State
    title: str = ""
    caption: str = ""
    notes: str = ""
    controls: tuple[str, ...] | None = None  # the settings that stay on offer; None for all
    name: str = ""  # a preset's, as in `panel/name`
    language: str = ""  # of a preset's text, if it has one


@dataclass(frozen=True, eq=False)
class Lesson:
    slides: tuple[Slide, ...] = ()
    panels: Mapping[str, Slide] = field(default_factory=dict)
    current: str = HOME
