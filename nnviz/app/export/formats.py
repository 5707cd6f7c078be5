"""The formats that a panel can be exported in, for the menu and the command line alike."""

import msgspec

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson
from nnviz.app.jobs.work import Job
from nnviz.core.scene import AnyScene
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _

PICTURES = {
    ".png": N_("Picture (PNG)"),
    ".svg": N_("Drawing (SVG)"),
    ".pdf": N_("Page (PDF)"),
    ".gif": N_("Animation (GIF)"),
}
SIZE = (1920, 1080)
ANIMATION_SIZE = (1280, 720)


def formats(scene: AnyScene) -> dict[str, str]:
    """The label of each suffix."""
    return {**PICTURES, ".json": N_("Numbers (JSON)"), **scene.exports, ".nnviz": N_("Lesson (nnviz)")}


def check_format(scene: AnyScene, suffix: str) -> None:
    if suffix not in formats(scene):
        message = _("This panel cannot be exported as “{suffix}”. Its formats are: {suffixes}.")
        raise InputError(message.format(suffix=suffix, suffixes=" ".join(formats(scene))))


def exporting(
    scene: AnyScene, lesson: Lesson, suffix: str, theme: str, size: tuple[int, int] | None = None
) -> Job:
    check_format(scene, suffix)
    if suffix in (".png", ".svg", ".pdf", ".json"):
        yield from (0.3 for _slice in scene.frame().complete())
    if suffix in PICTURES:
        from PySide6.QtCore import QSize  # the other formats need no widgets, which are slow to import

        from nnviz.app.export import figures
        from nnviz.drawing.theme import THEMES

        if suffix == ".gif":
            from nnviz.app.export.animation import gif

            return (yield from gif(scene.state(), THEMES[theme], QSize(*(size or ANIMATION_SIZE))))
        yield from (0.5 for _slice in scene.polish())
        frame, pixels = scene.frame(), QSize(*(size or SIZE))
        if suffix != ".png":
            return (figures.svg if suffix == ".svg" else figures.pdf)(frame, THEMES[theme], pixels)
        picture = figures.image_of(frame, THEMES[theme], pixels)
        yield 0.7  # compressing takes as long as drawing
        return figures.encode_png(picture)
    if suffix == ".json":
        numbers = msgspec.json.encode(scene.frame().numbers(), enc_hook=lambda array: array.tolist())
        return msgspec.json.format(numbers, indent=0) + b"\n"
    content = lesson_file.encode(lesson) if suffix == ".nnviz" else scene.export(suffix)
    pieces = []
    for piece in [content] if isinstance(content, bytes) else content:
        pieces.append(piece)
        yield len(pieces) / (len(pieces) + 100)  # how many there will be is not known
    return b"".join(pieces)
