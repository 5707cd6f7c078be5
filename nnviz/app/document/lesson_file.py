"""The `.nnviz` file: a zip of one JSON document and its attachments, or that document alone."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Annotated

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from nnviz.app.document.attachments import NOTHING, Packer, Unpacker
from nnviz.app.document.lesson import LONGEST_TEXT, MOST_SLIDES, MOST_TRIES, Answer, Kind, Lesson, Slide
from nnviz.app.jobs.work import Job, Work, drained, pieces
from nnviz.core.frame import MOST_STEPS
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import edited
from nnviz.core.study.homework import Homework, Points
from nnviz.core.study.tasks import Challenge, Question
from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, unreadable
from nnviz.formats.files import decode as text_of
from nnviz.i18n import _
from nnviz.panels.registry import HOME, PANELS, panel_named

FORMAT = 2
SUFFIXES = (".nnviz", ".json")
_MEGABYTES, _DOCUMENT_MEGABYTES, _SETTINGS_MEGABYTES = 2000, 100, 10  # unpacked
_MOST_SHRINKING = 10  # of attachments in the zip, so that a small file cannot fill the memory
_DEFAULTS, _ONE_EACH, _USUAL_RULES = Raw(b"{}"), Points(), Homework()
DOCUMENT = "lesson.json"
_Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]


class _Version(Struct):
    format: int


class _Slide(Struct, forbid_unknown_fields=True, omit_defaults=True, eq=False):
    """`data` and `run` are places among the document's parts, or else the parts themselves."""

    panel: str
    settings: Raw = _DEFAULTS
    position: Annotated[float, Meta(ge=0, le=MOST_STEPS)] = 0
    data: Raw = NOTHING
    run: Raw = NOTHING
    title: _Text = ""
    caption: _Text = ""
    why: _Text = ""
    notes: _Text = ""
    question: Question | None = None
    challenge: Challenge | None = None
    points: Points = _ONE_EACH
    controls: Annotated[tuple[str, ...], Meta(max_length=1000)] | None = None
    until: Annotated[float, Meta(ge=0, le=MOST_STEPS)] | None = None
    ask: bool = False
    exercise: Annotated[int, Meta(ge=0, le=2**32)] | None = None
    name: _Text = ""
    language: str = ""


class _Answer(Struct, forbid_unknown_fields=True, omit_defaults=True):
    slide: _Slide
    typed: _Text
    tries: Annotated[int, Meta(ge=0, le=2**32)]
    comment: _Text
    kind: Kind = "step"
    earlier: Annotated[tuple[_Text, ...], Meta(max_length=MOST_TRIES)] = ()
    shown: bool = False
    of: Annotated[int, Meta(ge=0)] | None = None  # its slide's place in the lesson


class _Document(Struct, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    slides: Annotated[list[_Slide], Meta(max_length=MOST_SLIDES)] = []
    panels: Annotated[list[_Slide], Meta(max_length=100)] = []
    current: str = ""
    slide: Annotated[int, Meta(ge=0)] | None = None
    experiment: _Slide | None = None
    student: _Text = ""
    answers: Annotated[list[_Answer], Meta(max_length=MOST_SLIDES)] = []
    parts: Annotated[list[Raw], Meta(max_length=10 * MOST_SLIDES)] = []
    homework: Homework = _USUAL_RULES
    study: bool = False


# The fields that a file holds just as the lesson does.
_DETAILS = _Slide.__struct_fields__[_Slide.__struct_fields__.index("title") :]
_ANSWERED = [name for name in _Answer.__struct_fields__ if name not in ("slide", "of")]


def encoding(lesson: Lesson) -> Job:
    packer, packed = Packer(), {}
    answered = (answer.slide for answer in lesson.answers)
    for slide in filter(None, (*lesson.slides, *lesson.panels.values(), *answered, lesson.experiment)):
        state, data = slide.state, slide.panel.scene.shareable(slide.state)
        yield from (0.0 for part in (data, state.run) for _slice in packer.add(part))
        settings = Raw(msgspec.json.encode(state.settings, enc_hook=lambda number: number.item()))
        parts = float(state.position), packer.place(data), packer.place(state.run)
        packed[slide] = _Slide(slide.panel.id, settings, *parts, **{n: getattr(slide, n) for n in _DETAILS})
        yield 0
    places = {slide.key: index for index, slide in enumerate(lesson.slides)}
    answers = [
        _Answer(packed[one.slide], of=places.get(one.slide.key), **{n: getattr(one, n) for n in _ANSWERED})
        for one in lesson.answers
    ]
    document = _Document(
        FORMAT,
        [packed[slide] for slide in lesson.slides],
        [packed[slide] for slide in lesson.panels.values()],
        lesson.current,
        lesson.slide,
        packed[lesson.experiment] if lesson.experiment else None,
        lesson.student,
        answers,
        [Raw(part) for part in packer.parts],
        homework=lesson.homework,
        study=lesson.study,
    )
    return (yield from _zipping(msgspec.json.encode(document), packer.files))


def _zipping(document: bytes, files: Mapping[str, tuple[bytes, memoryview]]) -> Job:
    members = {DOCUMENT: (b"", memoryview(document)), **files}
    size, done = sum(len(header) + len(content) for header, content in members.values()), 0
    if len(document) > _DOCUMENT_MEGABYTES * MEGABYTE or size > _MEGABYTES * MEGABYTE:
        raise InputError(
            _("This lesson is too large to be opened again. Delete a slide, and save once more.")
        )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, (header, content) in members.items():
            with archive.open(name, "w") as member:
                member.write(header)
                for piece in pieces(content):
                    done += member.write(piece)
                    yield done / size
            if size > MEGABYTE:  # trained weights hardly shrink, and deflating them is slow
                archive.compression = zipfile.ZIP_STORED
    return buffer.getvalue()


def encode(lesson: Lesson) -> bytes:
    return drained(encoding(lesson))


def reading(path: Path, check: bool = True) -> Work[Lesson]:
    try:
        with path.open("rb") as file:
            return (yield from decoding(file, path.name, check))
    except OSError as error:
        raise unreadable(path, error) from error


def read_lesson(path: Path, check: bool = True) -> Lesson:
    return drained(reading(path, check))


def decode(content: bytes, name: str) -> Lesson:
    return drained(decoding(io.BytesIO(content), name, check=True))


def decoding(file: IO[bytes], name: str, check: bool) -> Work[Lesson]:
    """Validates all of it. With `check`, each state is also opened, to see that its parts fit together."""
    try:
        content, files = yield from _unzipping(file)
        text = text_of(content) if check and name.lower().endswith(".json") else content  # from any editor
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise InputError(_("It was saved by a newer nnviz. Update nnviz to open it."))
        document = msgspec.json.decode(text, type=_Document)
        unpacker, opened = Unpacker(document.parts, files), dict[_Slide, Slide]()
        answered = (answer.slide for answer in document.answers)
        every = [*document.slides, *document.panels, *answered, *filter(None, [document.experiment])]
        for saved in every:
            opened[saved] = _unpacked(saved, unpacker, check, document.format)
            yield len(opened) / len(every)
        return _lesson(document, opened)
    except InputError as error:
        raise InputError(_("Cannot open {name}. {cause}").format(name=name, cause=error)) from error
    except Exception as error:  # zip, JSON, NumPy and each scene raise their own kinds on what does not fit
        message = _("{name} is not an nnviz lesson, or it is damaged ({cause}).")
        raise InputError(message.format(name=name, cause=" ".join(str(error).split())[:120])) from error


def _lesson(document: _Document, opened: Mapping[_Slide, Slide]) -> Lesson:
    slides, current = tuple(opened[saved] for saved in document.slides), document.current or HOME
    index = document.slide
    if slides and index is None and not document.current:  # a written lesson opens at its start
        index = 0
    if current not in PANELS or (index is not None and index >= len(slides)):
        raise ValueError("it shows a panel or a slide that it does not have")
    if document.homework.assigned and index is None:
        raise ValueError("it is an assignment that shows no slide")

    def answer(saved: _Answer) -> Answer:
        slide = opened[saved.slide]
        slide = slide if saved.of is None else replace(slide, key=slides[saved.of].key)
        return Answer(slide, **{name: getattr(saved, name) for name in _ANSWERED})

    return Lesson(
        slides,
        {saved.panel: opened[saved] for saved in document.panels},
        current,
        index,
        opened[document.experiment] if document.experiment and index is not None else None,
        document.student,
        tuple(map(answer, document.answers)),
        homework=document.homework,
        study=document.study and bool(slides),
    )


def _unzipping(file: IO[bytes]) -> Work[tuple[bytes, dict[str, memoryview]]]:
    """The document and the attachments."""
    zipped, size, files = file.read(2) == b"PK", file.seek(0, io.SEEK_END), dict[str, memoryview]()
    too_large = InputError(_("It unpacks to more than a lesson may hold."))
    if not zipped:
        if size > _DOCUMENT_MEGABYTES * MEGABYTE:
            raise too_large
        file.seek(0)
        return file.read(), files
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        most = min(_MEGABYTES * MEGABYTE, _DOCUMENT_MEGABYTES * MEGABYTE + _MOST_SHRINKING * size)
        if (
            sum(member.file_size for member in members) > most
            or archive.getinfo(DOCUMENT).file_size > _DOCUMENT_MEGABYTES * MEGABYTE
        ):
            raise too_large
        for member in members:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("unknown compression")
            room = np.empty(member.file_size, np.uint8).data
            with archive.open(member) as source:
                for piece in pieces(room):
                    piece[:] = source.read(len(piece))
                    yield 0
            files[member.filename] = room.toreadonly()
    return bytes(files.pop(DOCUMENT)), files


def _unpacked(saved: _Slide, unpacker: Unpacker, check: bool, version: int) -> Slide:
    scene = panel_named(saved.panel).scene
    if len(saved.settings) > _SETTINGS_MEGABYTES * MEGABYTE:
        raise InputError(_("It unpacks to more than a lesson may hold."))
    values = msgspec.json.decode(saved.settings, type=dict)
    details = {name: getattr(saved, name) for name in _DETAILS}
    if version == 1:
        from nnviz.app.document import format_one  # it needs the readers of tables, which a start does not

        old = unpacker.value(saved.data, format_one.data_type(saved.panel) or scene.data_type)
        values, details, data = format_one.migrated(saved.panel, values, details, old)
    else:
        data = unpacker.value(saved.data, scene.data_type)
    settings, run = edited(scene.settings_type(), values), unpacker.value(saved.run, scene.run_type)
    state = State(settings, saved.position, data, run)
    if check:
        open_scene(state)
    return Slide(state, **details)
