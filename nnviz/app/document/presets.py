"""What comes ready: each panel's presets, and the course.

Presets are the slides of resources/presets/PANEL.json. Their English titles are translated when shown.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from nnviz import RESOURCES, i18n
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.lesson_file import read_lesson
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.panels.text.scene import TextSettings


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


def course(language: str = "") -> list[Path]:
    """The lesson files of the course, by default in the present language."""
    return _lesson_files(RESOURCES / "lessons" / (language or i18n.language()))


@cache
def _lesson_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.json"))


def covers() -> list[TextSettings]:
    """Each lesson's first slide. Reading the others would import every panel that they use."""
    return list(map(_cover, course()))


@cache
def _cover(path: Path) -> TextSettings:
    return msgspec.convert(msgspec.json.decode(path.read_bytes())["slides"][0]["settings"], TextSettings)


def course_number(slides: Sequence[Slide]) -> str:
    """Of the course's lesson that has just these slides, if there is one."""

    def content(slide: Slide) -> object:
        state = slide.state
        return {**vars(slide), "key": None, "state": (state.settings, state.position, state.run is None)}

    title = slides[0].words()[0] if slides else None
    for number, cover in enumerate(covers(), 1):
        if cover.title == title:
            same = list(map(content, slides)) == list(map(content, course_lesson(str(number)).slides))
            return str(number) if same else ""
    return ""


def in_every_language(lesson: Lesson) -> list[Lesson]:
    """Itself and, if it is one of the course's, its translations."""
    number = lesson.course or course_number(lesson.slides)
    others = (language for language in i18n.LANGUAGES if number and language != i18n.language())
    return [lesson, *(course_lesson(number, language) for language in others)]


def course_lesson(number: str, language: str = "") -> Lesson:
    paths = {str(index): path for index, path in enumerate(course(language), 1)}
    if number not in paths:
        raise InputError(_("The course has the lessons 1 to {count}.").format(count=len(paths)))
    return replace(read_lesson(paths[number], check=False), study=True, course=number)
