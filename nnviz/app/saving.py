"""Writing a file whole, or not at all."""

from pathlib import Path

from PySide6.QtCore import QSaveFile

from nnviz.formats.errors import InputError
from nnviz.i18n import _


def write_file(path: Path, content: bytes) -> None:
    file = QSaveFile(str(path))
    if not (
        file.open(QSaveFile.OpenModeFlag.WriteOnly) and file.write(content) == len(content) and file.commit()
    ):
        raise InputError(
            _("Cannot write {name}: {cause}.").format(name=path.name, cause=file.errorString().rstrip("."))
        )
