"""Finds the students' files among files, folders and zips. Nothing is unpacked to the disk. Free of Qt."""

import io
import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import localtime
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from nnviz.app.document import lesson_file
from nnviz.app.jobs.work import Work
from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, cause_of, unreadable
from nnviz.i18n import _

MOST_FILES, MOST_MEGABYTES, DEEPEST = 5000, 200, 3  # in a folder or a zip; of one file; zips in zips
FREE_MEGABYTES, MOST_SHRINKING = 20, 10  # a zip's member may unpack to so much, and so many times its size
# How Moodle begins a student's folder or, without folders, each file: "Ana Lima_123_assignsubmission_file".
_MOODLE = re.compile(r"([^_]+)_(\d{1,18})_assignsubmission_[a-z]+(?:_|$)")
_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
_OTHER_ARCHIVES = b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"  # how they begin
_UTF8, _ENCRYPTED = 0x800, 0x1  # among a zip member's flags


class Participant(NamedTuple):
    """Who handed a file in, by Moodle's word: a student or a group."""

    name: str
    number: str  # Moodle's own, for this assignment


class Source(NamedTuple):
    name: str  # its path, from what the teacher gave
    participant: Participant | None = None
    time: tuple[int, ...] = ()


class Found(NamedTuple):
    """A file that may be a student's, or else why it is not."""

    source: Source
    content: IO[bytes] | None = None  # open until the next file is asked for
    cause: str = ""
    stray: bool = False  # it is no file of nnviz's, and does not claim to be


@dataclass
class _Allowance:
    """What one member of the teacher's zip may unpack to, with all that it holds."""

    size: int
    files: int


_Finds = Iterator[tuple[float, Found | None]]  # each with the progress. None is only a pause


def tidy(text: str, longest: int = 200) -> str:
    """Someone else's text as one printable line."""
    words = " ".join(unicodedata.normalize("NFC", text[: 4 * longest]).split())
    printable = "".join(filter(str.isprintable, words))
    return printable if len(printable) <= longest else printable[: longest - 1] + "…"


def gathering(paths: Sequence[Path], spared: Collection[Path] = ()) -> Work[dict[Path, str]]:
    """The files at or under these paths, each once, with a name to show. Raises `InputError`."""
    files, skipped = dict[Path, str](), {Path(os.path.realpath(path)) for path in spared}
    for path in paths:
        try:
            path.stat()
            for count, file in enumerate(_under(path) if path.is_dir() else [path]):
                if count >= MOST_FILES:
                    raise InputError(f"{path.name}: {_too_many()}")
                real = Path(os.path.realpath(file))
                if skipped.isdisjoint((real, real.parent)):
                    files.setdefault(real, file.name if file == path else file.relative_to(path).as_posix())
                yield 0
        except OSError as error:
            raise unreadable(path, error) from error
    return files


def finds(files: dict[Path, str]) -> _Finds:
    for index, (path, name) in enumerate(files.items()):
        source = Source(tidy(name), _participant(path.parts))
        try:
            source = source._replace(time=localtime(path.stat().st_mtime)[:6])
            if not path.is_file():  # a pipe would never end
                raise InputError(_not_ours())
            with path.open("rb") as file:
                for share, found in _in_file(file, source, path.name, 0, None):
                    yield (index + share) / len(files), found
        except (OSError, InputError) as error:
            yield index / len(files), Found(source, cause=_cause(error))


def holds_lessons(paths: Sequence[Path]) -> bool:
    """At a glance, whether these are several lessons, or a folder or a zip with some."""

    def promising(name: str) -> bool:
        return name.lower().endswith(".nnviz") or "_assignsubmission_" in name

    def holds(path: Path) -> bool:
        with suppress(Exception):  # whoever opens it will say what is wrong
            if path.is_dir():
                first = zip(range(200), _under(path), strict=False)
                return any(promising(str(file)) or holds(file) for _count, file in first)
            if path.suffix.lower() == ".zip" and path.is_file():
                with ZipFile(path) as archive:
                    return any(map(promising, archive.namelist()))
        return False

    return any(holds(path) or (len(paths) > 1 and promising(path.name)) for path in paths)


def _under(folder: Path) -> Iterator[Path]:
    """A folder that cannot be read is among them, so that it is listed."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _is_litter(entry.name))
    except OSError:
        yield folder
        return
    for entry in entries:
        yield from _under(entry) if entry.is_dir() and not entry.is_symlink() else [entry]


def _is_litter(name: str) -> bool:
    hidden = name.startswith(".") and name not in (".", "..") and not name.lower().endswith(".nnviz")
    return hidden or name.startswith("._") or name.lower() in _LITTER


def _participant(parts: Sequence[str]) -> Participant | None:
    """By the outermost name, since a student chooses the others."""
    found = next(filter(None, map(_MOODLE.match, parts)), None)
    return Participant(tidy(found[1]), found[2]) if found else None


def _in_file(file: IO[bytes], source: Source, name: str, depth: int, allowance: _Allowance | None) -> _Finds:
    """A lesson is known by its contents, since browsers and students rename it."""
    name, archive = name.lower(), None
    if (start := file.read(4)).startswith(b"PK"):
        with suppress(Exception):  # zipfile raises many kinds
            archive = ZipFile(file)
    members = archive.namelist() if archive else []
    size, is_lesson = file.seek(0, io.SEEK_END), lesson_file.DOCUMENT in members
    file.seek(0)
    packed = name.endswith(".zip") or any(member.lower().endswith(".nnviz") for member in members)
    if archive and packed and not is_lesson:
        yield from _in_zip(archive, size, source, depth, allowance)
    elif not start:
        yield 0, Found(source, cause=_("It is empty."), stray=not name.endswith((".zip", ".nnviz")))
    elif start.startswith(_OTHER_ARCHIVES):
        yield 0, Found(source, cause=_unusual())
    elif name.endswith((".lnk", ".url")):
        yield 0, Found(source, cause=_("It is only a shortcut. Ask for the file itself."), stray=True)
    elif name.endswith((".zip", ".crdownload", ".part")) and not is_lesson:
        yield 0, Found(source, cause=_damaged())
    elif not (is_lesson or name.endswith(lesson_file.SUFFIXES)):
        yield 0, Found(source, cause=_not_ours(), stray=True)
    elif size > MOST_MEGABYTES * MEGABYTE:
        yield 0, Found(source, cause=_too_large())
    else:
        yield 0, Found(source, file)


def _in_zip(archive: ZipFile, size: int, outer: Source, depth: int, shared: _Allowance | None) -> _Finds:
    named = ((member, _path_of(member)) for member in archive.infolist() if member.filename[-1:] != "/")
    members = [(member, parts) for member, parts in named if not any(map(_is_litter, parts))]
    if depth >= DEEPEST:
        raise InputError(_("It is a zip within {most} others.").format(most=DEEPEST))
    if len(members) > (shared.files if shared else MOST_FILES):
        raise InputError(_too_many())
    if sum(member.compress_size for member, _parts in members) > size:  # they overlap
        raise InputError(_damaged())
    if not members:
        raise InputError(_("It is an empty zip."))
    if shared:
        shared.files -= len(members)
    for index, (member, parts) in enumerate(members):
        name = "/".join([outer.name] * bool(depth) + parts)
        source = Source(tidy(name), outer.participant or _participant(parts), member.date_time)
        allowance = shared or _Allowance(
            FREE_MEGABYTES * MEGABYTE + MOST_SHRINKING * member.compress_size, MOST_FILES
        )
        try:
            content = io.BytesIO()
            for _piece in _unpacking(archive, member, allowance, content):
                yield index / len(members), None
            for share, found in _in_file(content, source, parts[-1], depth + 1, allowance):
                yield (index + share) / len(members), found
        except InputError as error:
            yield index / len(members), Found(source, cause=str(error))


def _unpacking(
    archive: ZipFile, member: ZipInfo, allowance: _Allowance, content: io.BytesIO
) -> Iterator[None]:
    """zipfile gives no more than the size that the member declares."""
    if member.flag_bits & _ENCRYPTED:
        raise InputError(_("It is locked with a password."))
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(_unusual())
    if member.file_size > MOST_MEGABYTES * MEGABYTE:
        raise InputError(_too_large())
    if member.file_size > allowance.size:
        raise InputError(_("It unpacks to far more than its size in the zip."))
    allowance.size -= member.file_size
    try:
        with archive.open(member) as packed:
            while content.write(packed.read(MEGABYTE)):
                yield
    except Exception as error:  # zipfile and zlib raise many kinds
        raise InputError(_damaged()) from error
    content.seek(0)


def _path_of(member: ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & _UTF8:  # a Mac writes UTF-8, and does not say so
        with suppress(UnicodeError):
            name = (written := name.encode("cp437")).decode("cp850")  # as Windows does in Brazil
            name = written.decode()
    return re.split(r"[/\\]", name)


def _cause(error: OSError | InputError) -> str:
    if isinstance(error, InputError):
        return str(error)
    return _("It cannot be read: {cause}.").format(cause=cause_of(error))


def _not_ours() -> str:
    return _("It is not a file that nnviz saved.")


def _damaged() -> str:
    return _("The zip is damaged. Download it again.")


def _unusual() -> str:
    return _("It is compressed in an unusual way. Unpack it, and mark the folder.")


def _too_large() -> str:
    return _("It is larger than the limit of {limit} MB.").format(limit=MOST_MEGABYTES)


def _too_many() -> str:
    return _("It holds more than {most} files.").format(most=MOST_FILES)
