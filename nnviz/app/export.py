"""The formats that a panel can be exported in, for the menu and the command line alike."""

from typing import Any

import msgspec

from nnviz.app import lesson_file
from nnviz.app.lesson import Lesson
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _
from nnviz.scenes.base import Scene

PICTURES = {".png": N_("Picture (PNG)"), ".svg": N_("Drawing (SVG)"), ".pdf": N_("Page (PDF)")}
SIZE = (1920, 1080)


def formats(scene: Scene[Any]) -> dict[str, str]:
    """The label of each suffix."""
    return {**PICTURES, ".json": N_("Numbers (JSON)"), **scene.exports, ".nnviz": N_("Lesson (nnviz)")}


def check_format(scene: Scene[Any], suffix: str) -> None:
    if suffix not in formats(scene):
        message = _("This panel cannot be exported as “{suffix}”. Its formats are: {suffixes}.")
        raise InputError(message.format(suffix=suffix, suffixes=" ".join(formats(scene))))


def exported(
    scene: Scene[Any], lesson: Lesson, suffix: str, theme: str, size: tuple[int, int] = SIZE
) -> bytes:
    check_format(scene, suffix)
    if suffix in PICTURES:
        from PySide6.QtCore import QSize  # the other formats need no widgets, which are slow to import

        from nnviz.app import figures
        from nnviz.widgets.theme import THEMES

        draw = {".png": figures.png, ".svg": figures.svg, ".pdf": figures.pdf}[suffix]
        return draw(scene.frame(), THEMES[theme], QSize(*size))
    if suffix == ".json":
        numbers = msgspec.json.encode(scene.frame().numbers(), enc_hook=lambda array: array.tolist())
        return msgspec.json.format(numbers, indent=0) + b"\n"
    return lesson_file.encode(lesson) if suffix == ".nnviz" else scene.export(suffix)
