"""macOS passes a double-clicked file to the application as an event, not as an argument."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent


class FileEvents(QObject):
    """Calls `open_files` with the files that the system asks for, as long as `parent` lives.

    It sees every event of the application, which takes time, so make one on macOS only.
    """

    def __init__(self, parent: QObject, open_files: Callable[[Sequence[Path]], None]) -> None:
        super().__init__(parent)
        self._open_files = open_files
        self._paths: list[Path] = []
        if application := QCoreApplication.instance():
            application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        if not self._paths:  # files dropped together come one event each, and are opened together
            QTimer.singleShot(0, self, self._open)
        self._paths.append(Path(event.file()))
        return True

    def _open(self) -> None:
        paths, self._paths = self._paths, []
        self._open_files(paths)
