"""The one file inside a zip or a gzip file."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from nnviz.formats.errors import InputError
from nnviz.i18n import _

_DOCUMENT = re.compile(r"\[Content_Types\]\.xml|mimetype|(xl|word)/.*")  # office files are zips too
_BESIDE = re.compile(r"__MACOSX/.*|(.*/)?(|\..*|(readme|leia-?me|licen[cs]e|index)(\.\w+)?|.*\.names)", re.I)


@contextmanager
def unpacked(file: IO[bytes], name: str) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """What it holds, or the file itself if it is no archive. A README beside it does not count."""
    head = file.read(4)
    file.seek(0)
    try:
        if head.startswith(b"\x1f\x8b"):
            with gzip.GzipFile(fileobj=file) as stream:
                yield stream
        elif head == b"PK\x03\x04" and (member := _only_member(file, name)):
            with zipfile.ZipFile(file) as archive, archive.open(member) as part:
                yield part
        else:
            file.seek(0)
            yield file
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        message = _("{name} cannot be unpacked. It may be damaged or protected by a password.")
        raise InputError(message.format(name=name)) from error


def unpack(data: bytes, name: str, most: int) -> bytes:
    """At most `most` bytes of it."""
    with unpacked(file := io.BytesIO(data), name) as stream:
        return data if stream is file else stream.read(most)


def _only_member(file: IO[bytes], name: str) -> str | None:
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.namelist()
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
        return None  # perhaps a damaged spreadsheet
    if any(map(_DOCUMENT.fullmatch, members)):
        return None
    members = [member for member in members if not _BESIDE.fullmatch(member)]
    if len(members) > 1:
        raise InputError(_("{name} holds several files. Unzip it, and open one of them.").format(name=name))
    return members[0] if members else None
