"""Each panel's ready examples: the slides of resources/presets/PANEL.json, with English titles."""

from functools import cache

from nnviz import RESOURCES, i18n
from nnviz.app.lesson import Slide
from nnviz.app.lesson_file import read_lesson
from nnviz.formats.errors import InputError
from nnviz.i18n import _


@cache
def presets(panel: str) -> dict[str, Slide]:
    lesson = read_lesson(RESOURCES / "presets" / f"{panel}.json", check=False)
    return {slide.name: slide for slide in lesson.slides}


def preset(panel: str, name: str = "") -> Slide:
    """By default the first that suits the present language."""
    offered = presets(panel)
    if not name:
        return next(slide for slide in offered.values() if slide.language in ("", i18n.language()))
    if name not in offered:
        message = _("{panel} has no preset “{name}”. Its presets are: {names}.")
        raise InputError(message.format(panel=panel, name=name, names=", ".join(offered)))
    return offered[name]
