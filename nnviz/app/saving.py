"""Writing a file whole, or not at all."""

from pathlib import Path

from PySide6.QtCore import QSaveFile

from nnviz.app.jobs import Job, Work, drained, pieces
from nnviz.formats.errors import InputError
from nnviz.i18n import _


def writing(path: Path, content: bytes | Job) -> Work[bool]:
    """Writes some bytes, or what a job makes. If it is stopped, the old file stays."""
    content = content if isinstance(content, bytes) else (yield from content)
    file = QSaveFile(str(path))
    if file.open(QSaveFile.OpenModeFlag.WriteOnly):
        for piece in pieces(memoryview(content)):
            file.write(bytes(piece))  # after an error, `commit` fails
            yield file.pos() / len(content)
        if file.commit():
            return True
    raise InputError(
        _("Cannot write {name}: {cause}.").format(name=path.name, cause=file.errorString().rstrip("."))
    )


def write_file(path: Path, content: bytes) -> None:
    drained(writing(path, content))
