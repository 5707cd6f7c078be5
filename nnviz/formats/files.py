"""Reading a user's file within a size limit, and turning its bytes into text."""

from pathlib import Path

from nnviz.formats.errors import InputError
from nnviz.i18n import _

MEGABYTE = 1_000_000


def read_bytes(path: Path, megabytes: int) -> bytes:
    """The whole file, unless it is larger than `megabytes`."""
    try:
        if path.stat().st_size > megabytes * MEGABYTE:
            raise InputError(
                _("{name} is larger than the limit of {limit} MB.").format(name=path.name, limit=megabytes)
            )
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(_("Cannot read {name}: {cause}.").format(name=path.name, cause=error.strerror or error))


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import, and not needed to start

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
