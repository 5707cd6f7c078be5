"""Turns what the command line names into a lesson to show: SOURCE, then --data and --set as one edit."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import course_lesson, preset
from nnviz.app.jobs.work import drained
from nnviz.core.scene import AnyScene, edit_scene, open_scene
from nnviz.core.settings import Settings, checked, edited
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.panels.registry import BY_CONTENTS, HOME, PANELS, READERS, no_such_panel, panel_named

OPENS_NETWORKS = "network"  # the panel
_MODEL_PARTS = ("model.safetensors", "config.json", "tokenizer.json")


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() in lesson_file.SUFFIXES


def model_folder(path: Path) -> Path | None:
    """The folder that `path` is, or whose model it is a part of."""
    if os.path.isdir(path):  # noqa: PTH112  # never raises
        return path
    # Alone, model.safetensors may be any network: it is the name that most people give.
    beside = {name for name in _MODEL_PARTS if os.path.isfile(path.parent / name)}  # noqa: PTH113
    return path.parent if {path.name, "model.safetensors"} <= beside and len(beside) > 1 else None


def panel_for(paths: Sequence[Path], current: str = "") -> str:
    """The panel to open data files in: the current one if it can, or else the one that suits them."""
    from nnviz.formats.contents import contents_of  # it needs the readers, which a start does not
    from nnviz.formats.networks.reading import is_network
    from nnviz.formats.words.vectors import projector_pair

    path = paths[0]
    if is_network(path):
        return OPENS_NETWORKS
    current = "" if current == OPENS_NETWORKS else current  # any other CSV is not for it
    # Lazily, since asking a panel imports it.
    able = (id for id in (current, *READERS) if id and path.suffix.lower() in panel_named(id).scene.opens)
    contents = contents_of(path) if len(paths) == 1 else "words" if projector_pair(paths) else None
    if contents is None:
        if (first := next(able, None)) is None:
            message = _("{name} is not a lesson, a table, a text or a file of word vectors.")
            raise InputError(message.format(name=path.name))
        tabular = len(paths) == 1 and path.suffix.lower() in (".csv", ".tsv", ".zip")
        return BY_CONTENTS["table"] if tabular and first != current else first
    suited = BY_CONTENTS[contents]
    if not current:
        return suited
    scene = panel_named(current).scene
    if scene.data_type is panel_named(suited).scene.data_type:
        return current
    is_for_others = any(scene.data_type is panel_named(id).scene.data_type for id in BY_CONTENTS.values())
    return current if path.suffix.lower() in scene.opens and not is_for_others else suited


def open_source(source: str, slide: int | None) -> tuple[Lesson, list[Path]]:
    """The lesson, showing what was asked for, and the data file if SOURCE is one."""
    panel, _slash, name = source.partition("/")
    path, files = Path(source), []
    if source and panel not in (*PANELS, "course") and (folder := model_folder(path)):
        from nnviz.app.jobs.getting_models import panel_for_model  # not needed to start

        lesson, files = Lesson(current=panel_for_model(folder)), [folder]
    elif is_lesson(path):
        lesson = lesson_file.read_lesson(path)
    elif panel == "course":
        lesson = course_lesson(name)
    elif path.suffix:
        lesson, files = Lesson(current=panel_for([path])), [path]
    elif panel in PANELS or not source:
        lesson = Lesson().showing(preset(panel or HOME, name))
    else:
        raise no_such_panel(panel)
    if slide is None:
        return lesson, files
    if not 1 <= slide <= len(lesson.slides):
        message = _("There is no slide {slide}: the number of slides is {count}.")
        raise InputError(message.format(slide=slide, count=len(lesson.slides)))
    return replace(lesson, slide=slide - 1, experiment=None, resumes=False), files


def adjusted(slide: Slide, files: Sequence[Path], assignments: Sequence[str]) -> AnyScene:
    """The slide's scene after the edit. It has yet to be brought to its position."""
    scene = open_scene(slide.state)
    changes = dict(_assignment(scene.settings_type, text) for text in assignments)
    if scene.model_kind and files and (folder := model_folder(files[-1])):
        from nnviz.app.jobs.getting_models import opening

        name = drained(opening(folder, scene.model_kind))
        changes, files = {**scene.opened_model(name), **changes}, files[:-1]
    if files and scene.model_kind and not scene.opens:
        raise InputError(_("{name} is not a model’s folder.").format(name=files[0].name))
    if files and not scene.opens:
        raise InputError(_("This panel opens no data files."))
    if files:
        with suppress(InputError):  # a setting may say how to read them; but most wait for the data
            scene = edit_scene(scene, edited(scene.settings, changes), scene.data)
        data = scene.read(files)
        scene = edit_scene(scene, edited(scene.settings, scene.opened_with(data, changes)), data)
    elif changes:
        scene = edit_scene(scene, edited(scene.settings, changes), scene.data)
    return scene


def _assignment(kind: type[Settings], text: str) -> tuple[str, object]:
    """KEY=VALUE, where the value is JSON, a bare word, or the lone entry of a list."""
    name, equals, word = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(_("--set takes KEY=VALUE, not “{text}”.").format(text=text[:60]))
    value: object = word
    with suppress(json.JSONDecodeError, RecursionError):
        value = json.loads(word, object_pairs_hook=_object, parse_int=_integer)
    for reading in (value, word, word.lower(), [value]):
        with suppress(InputError):
            return name, checked(kind, name, reading)
    return name, checked(kind, name, value)  # raises the field's own message


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _value in pairs).most_common(1):
        if count > 1:
            raise InputError(_("--set gives “{name}” twice in one object.").format(name=key[:40]))
    return dict(pairs)


def _integer(digits: str) -> float:
    """Python refuses to read thousands of digits as an int. As a float, they fail the setting's limit."""
    return int(digits) if len(digits) < 100 else float(digits)
