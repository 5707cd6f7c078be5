"""Reading a user's file within a size limit, and turning its bytes into text."""

import errno
import logging
import os
from pathlib import Path

from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _

Stamp = tuple[int, int]  # a file's time and size
MEGABYTE = 1_000_000
_CAUSES = {
    errno.ENOSPC: N_("the disk is full"),
    errno.EDQUOT: N_("your disk quota is used up"),
    errno.EFBIG: N_("the disk does not take a file this large"),
    errno.EROFS: N_("the disk is read-only"),
    errno.EIO: N_("the disk failed, or was unplugged"),
    errno.EACCES: N_("permission was denied"),
    errno.EPERM: N_("permission was denied"),
    errno.ENOENT: N_("there is no such file or folder"),
    errno.ENOTDIR: N_("there is no such file or folder"),
    errno.EISDIR: N_("it is a folder"),
    errno.ENAMETOOLONG: N_("its name is too long"),
}

# Else Python prints its warnings, and it warns that an empty text could not be decoded.
logging.getLogger("bs4").addHandler(logging.NullHandler())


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


def stamp_of(path: Path | None) -> Stamp | None:
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path else None
    except OSError:
        return None


def is_same_file(one: Path, other: Path) -> bool:
    """By whichever names: some disks ignore the letters' case."""
    try:
        return one.samefile(other)
    except OSError:  # one of them is not there
        return os.path.realpath(one) == os.path.realpath(other)


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(_("Cannot read {name}: {cause}.").format(name=path.name, cause=cause_of(error)))


def cause_of(error: OSError) -> str:
    """In the present language, unless it is a rare one."""
    return _(_CAUSES[error.errno]) if error.errno in _CAUSES else error.strerror or str(error)


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import, and not needed to start

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
