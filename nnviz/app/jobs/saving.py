"""Writing a file whole, or not at all.

Not with QSaveFile, which takes a short write for a whole one, ignores a failed sync, and hides the cause.
"""

import errno
import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import BinaryIO

from nnviz.app.jobs.work import Job, Work, at, drained, pieces
from nnviz.formats.errors import InputError
from nnviz.formats.files import cause_of, is_same_file
from nnviz.i18n import _

_NOT_IN_NAMES = re.compile(r'[\s\\/:*?"<>|\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]+')
_LONGEST_STEM = 60


def safe_stem(text: str) -> str:
    """As much of a title or a person's name as any system takes for a file's."""
    return _NOT_IN_NAMES.sub(" ", text)[:_LONGEST_STEM].strip(" .")


def writing(path: Path, content: bytes | Job) -> Work[bool]:
    """Writes some bytes, or what a job makes. If it fails or is stopped, the old file stays."""
    content = content if isinstance(content, bytes) else (yield from content)
    with replacing(path) as file:
        for piece in pieces(memoryview(content)):
            file.write(piece)
            yield file.tell() / len(content)
    return True


def taken(folder: Path, names: Iterable[str]) -> list[str]:
    """Those of these names that writing into the folder would replace."""
    return [name for name in names if os.path.lexists(folder / name)]


def spare_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuses to write over what is read."""
    for output, read in product(outputs, inputs):
        if is_same_file(output, read):
            raise InputError(_("{name} is also an input. Choose another name.").format(name=output.name))


def writing_all(folder: Path, files: Work[Mapping[str, bytes]]) -> Work[bool]:
    """Writes what a job makes, by name, once it has made it all. The folder is made if need be."""
    contents = yield from files
    make_folder(folder)
    for name, content in contents.items():
        yield from at(1, writing(folder / name, content))
    return True


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise _unwritable(folder.name, error) from error


def write_file(path: Path, content: bytes) -> None:
    drained(writing(path, content))


def write_output(content: bytes) -> None:
    """To the standard output. A reader that stops early, as `head` does, is no error."""
    if sys.stdout is None:  # the program was started without one
        return
    try:
        rest = memoryview(content)
        while rest:  # an unbuffered output may take only a part
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.flush()
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # else Python tries again as it exits, and prints that failure too
        if not isinstance(error, BrokenPipeError):
            raise _unwritable(_("the output"), error) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the old one's place only once it is whole."""
    try:
        yield from _replacing(Path(os.path.realpath(path)))  # a link stays a link
    except OSError as error:
        raise _unwritable(path.name, error) from error


def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.is_dir():
        raise OSError(errno.EISDIR, "")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "")  # renaming alone would replace a read-only file, or a device
    new = path.with_name(f".nnviz-{uuid.uuid4().hex}.part")
    try:
        with new.open("xb") as file:
            with suppress(OSError):  # there may be no old file, and a pen drive has no permissions
                shutil.copymode(path, new)
            yield file
            file.flush()
            os.fsync(file.fileno())  # a network drive may say only now that it is full
        new.replace(path)
    finally:
        with suppress(OSError):
            new.unlink()


def _unwritable(name: str, error: OSError) -> InputError:
    return InputError(_("Cannot write {name}: {cause}.").format(name=name, cause=cause_of(error)))
