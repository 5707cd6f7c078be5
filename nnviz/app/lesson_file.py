"""The `.nnviz` file: a zip of one JSON document and its attachments, or that document alone."""

import io
import zipfile
import zlib
from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from nnviz.app.attachments import Attachments
from nnviz.app.lesson import LONGEST_TEXT, MOST_SLIDES, Answer, Lesson, Slide
from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, read_bytes
from nnviz.i18n import _
from nnviz.scenes.base import MOST_STEPS, State
from nnviz.scenes.registry import HOME, PANELS, panel_named
from nnviz.scenes.settings import edited

FORMAT = 1
SUFFIXES = (".nnviz", ".json")
_MEGABYTES, _DOCUMENT_MEGABYTES = 2000, 100  # unpacked
_DOCUMENT = "lesson.json"
_Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
_DAMAGE = (
    *(msgspec.MsgspecError, zipfile.BadZipFile, zlib.error, TokenError, SyntaxError, EOFError, OSError),
    *(ValueError, TypeError, LookupError, ArithmeticError, RuntimeError),
)


class _Version(Struct):
    format: int


class _Slide(Struct, forbid_unknown_fields=True, omit_defaults=True):
    panel: str
    settings: dict[str, Any] = {}
    position: Annotated[float, Meta(ge=0, le=MOST_STEPS)] = 0
    data: Any = None
    run: Any = None
    title: _Text = ""
    caption: _Text = ""
    notes: _Text = ""
    controls: tuple[str, ...] | None = None
    until: Annotated[float, Meta(ge=0, le=MOST_STEPS)] | None = None
    ask: bool = False
    exercise: Annotated[int, Meta(ge=0, le=2**32)] | None = None
    name: _Text = ""
    language: str = ""


class _Answer(Struct, forbid_unknown_fields=True):
    slide: _Slide
    typed: _Text
    tries: int
    comment: _Text


class _Document(Struct, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    slides: Annotated[list[_Slide], Meta(max_length=MOST_SLIDES)] = []
    panels: Annotated[list[_Slide], Meta(max_length=100)] = []
    current: str = ""
    slide: Annotated[int, Meta(ge=0)] | None = None
    experiment: _Slide | None = None
    student: _Text = ""
    answers: Annotated[list[_Answer], Meta(max_length=MOST_SLIDES)] = []


_DETAILS = ("title", "caption", "notes", "controls", "until", "ask", "exercise", "name", "language")


def encode(lesson: Lesson) -> bytes:
    attachments = Attachments()

    def packed(slide: Slide) -> _Slide:
        state, panel = slide.state, slide.panel
        parts = map(
            attachments.pack, (state.settings, state.position, panel.scene.shareable(state), state.run)
        )
        return _Slide(panel.id, *parts, **{name: getattr(slide, name) for name in _DETAILS})

    slides, panels = ([packed(slide) for slide in group] for group in (lesson.slides, lesson.panels.values()))
    answers = [_Answer(packed(one.slide), one.typed, one.tries, one.comment) for one in lesson.answers]
    experiment = packed(lesson.experiment) if lesson.experiment else None
    document = msgspec.json.encode(
        _Document(FORMAT, slides, panels, lesson.current, lesson.slide, experiment, lesson.student, answers)
    )
    size = sum(map(len, attachments.files.values()))
    if len(document) > _DOCUMENT_MEGABYTES * MEGABYTE or len(document) + size > _MEGABYTES * MEGABYTE:
        raise InputError(
            _("This lesson is too large to be opened again. Delete a slide, and save once more.")
        )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(_DOCUMENT, document, zipfile.ZIP_DEFLATED)
        for name, content in attachments.files.items():
            # Trained weights hardly shrink, and deflating a large array would freeze the window.
            archive.writestr(
                name, content, zipfile.ZIP_DEFLATED if size < MEGABYTE else zipfile.ZIP_STORED, 1
            )
    return buffer.getvalue()


def read_lesson(path: Path, check: bool = True) -> Lesson:
    return decode(read_bytes(path, _MEGABYTES), path.name, check)


def opening_words(path: Path) -> tuple[str, str]:
    """The title and the text of the slide of words that a lesson of the course begins with."""
    settings = msgspec.json.decode(path.read_bytes(), type=_Document).slides[0].settings
    return settings["title"], settings["text"]


def decode(content: bytes, name: str, check: bool = True) -> Lesson:
    """Validates all of it. With `check`, each state is also opened, to see that its parts fit together."""
    try:
        files = _unzipped(content) if content.startswith(b"PK") else {_DOCUMENT: content}
        text = files.pop(_DOCUMENT).decode("utf-8-sig")
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise InputError(_("It was saved by a newer nnviz. Update nnviz to open it."))
        document, attachments = msgspec.json.decode(text, type=_Document), Attachments(files)
        unpacked = partial(_unpacked, attachments=attachments, check=check)
        slides, panels = (
            tuple(map(unpacked, document.slides)),
            {s.panel: unpacked(s) for s in document.panels},
        )
        answers = tuple(
            Answer(unpacked(one.slide), one.typed, one.tries, one.comment) for one in document.answers
        )
        index = (
            0 if slides and not document.current else document.slide
        )  # a written lesson opens at its start
        if (document.current or HOME) not in PANELS or (index or 0) >= max(len(slides), index is None):
            raise ValueError("it shows a panel or a slide that it does not have")
        experiment = unpacked(document.experiment) if document.experiment and index is not None else None
        return Lesson(slides, panels, document.current or HOME, index, experiment, document.student, answers)
    except InputError as error:
        raise InputError(_("Cannot open {name}. {cause}").format(name=name, cause=error)) from error
    except _DAMAGE as error:
        message = _("{name} is not an nnviz lesson, or it is damaged ({cause}).")
        raise InputError(message.format(name=name, cause=" ".join(str(error).split())[:120])) from error


def _unzipped(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if (
            sum(member.file_size for member in members) > _MEGABYTES * MEGABYTE
            or archive.getinfo(_DOCUMENT).file_size > _DOCUMENT_MEGABYTES * MEGABYTE
        ):
            raise InputError(_("It unpacks to more than a lesson may hold."))
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise ValueError("unknown compression")
        return {member.filename: archive.open(member).read(member.file_size) for member in members}


def _unpacked(saved: _Slide, attachments: Attachments, check: bool) -> Slide:
    scene = panel_named(saved.panel).scene
    data, run = attachments.unpack(saved.data, scene.data_type), attachments.unpack(saved.run, scene.run_type)
    state = State(edited(scene.settings_type(), saved.settings), saved.position, data, run)
    if check:
        scene(state)
    return Slide(state, **{name: getattr(saved, name) for name in _DETAILS})
