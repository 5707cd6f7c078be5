"""Turns what the command line names into a lesson to show: SOURCE, then --data and --set as one edit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from nnviz.app import lesson_file
from nnviz.app.lesson import Lesson, Slide
from nnviz.app.presets import preset
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.scenes.base import Scene
from nnviz.scenes.registry import HOME, PANELS, READERS, panel_named, panel_of
from nnviz.scenes.settings import Settings, checked, edited


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() in lesson_file.SUFFIXES


def panel_for(path: Path, current: str = "") -> str:
    """The panel to open a data file in: the current one, if it can."""
    for panel in (current, *READERS):
        if panel in PANELS and path.suffix.lower() in PANELS[panel].scene.opens:
            return panel
    raise InputError(
        _("{name} is not a lesson, a table, a text or a file of word vectors.").format(name=path.name)
    )


def open_source(source: str, slide: int | None) -> tuple[Lesson, list[Path]]:
    """The lesson, with the panel to show as its current one, and the data file if SOURCE is one."""
    panel, _slash, name = source.partition("/")
    path, files = Path(source), []
    if is_lesson(path):
        lesson = lesson_file.read_lesson(path)
        slide = 1 if slide is None and lesson.slides and not lesson.panels else slide
    elif path.suffix:
        lesson, files = Lesson(current=panel_for(path)), [path]
    else:
        panel = panel_named(panel).id if source else HOME
        lesson = Lesson(panels={panel: preset(panel, name)}, current=panel)
    if slide is None:
        return showing(lesson, lesson.panels.get(lesson.current) or preset(lesson.current)), files
    if not 1 <= slide <= len(lesson.slides):
        message = _("There is no slide {slide}: the number of slides is {count}.")
        raise InputError(message.format(slide=slide, count=len(lesson.slides)))
    return showing(lesson, lesson.slides[slide - 1]), files


def showing(lesson: Lesson, slide: Slide) -> Lesson:
    panel = panel_of(slide.state.settings).id
    return replace(lesson, panels={**lesson.panels, panel: slide}, current=panel)


def adjusted(slide: Slide, files: Sequence[Path], assignments: Sequence[str]) -> Scene[Any]:
    """The slide's scene after the edit. It has yet to be brought to its position."""
    scene = panel_of(slide.state.settings).scene(slide.state)
    changes = dict(_assignment(scene.settings_type, text) for text in assignments)
    if files and not scene.opens:
        raise InputError(_("This panel opens no data files."))
    if files:
        data = scene.read(files)
        scene.edit(edited(scene.settings, {**scene.opened(data), **changes}), data)
    elif changes:
        scene.edit(edited(scene.settings, changes), scene.data)
    return scene


def _assignment(kind: type[Settings], text: str) -> tuple[str, Any]:
    """KEY=VALUE, where the value is JSON, a bare word, or the lone entry of a list."""
    name, equals, word = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(_("--set takes KEY=VALUE, not “{text}”.").format(text=text[:60]))
    value: Any = word
    with suppress(msgspec.MsgspecError, RecursionError, UnicodeError):
        value = msgspec.json.decode(word)
    for reading in (value, word, word.lower(), [value]):
        with suppress(InputError):
            return name, checked(kind, name, reading)
    return name, checked(kind, name, value)  # raises the field's own message
