"""Keeps a copy of unsaved work, and offers it back after a crash.

Each window has a file of its own, and holds a lock on it. A file whose lock is free was left by a crash.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from nnviz.app import lesson_file
from nnviz.app.saving import write_file
from nnviz.app.store import Store
from nnviz.formats.errors import InputError

_INTERVAL = 10_000  # milliseconds, at least
_PATIENCE = 100  # and this many times as long as the last copy took


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))


def _lock(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the death of its process frees a lock, never its age
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.path = data_folder() / "recovery" / f"{uuid.uuid4().hex}.nnviz"
        self._held: QLockFile | None = None
        self._revision = -1
        self._timer = QTimer(self, interval=_INTERVAL)
        self._timer.timeout.connect(self.keep)
        self._timer.start()

    def keep(self) -> None:
        """Brings the copy up to date. It never interrupts the user: a full disk is for Save to report."""
        if not self._store.unsaved:
            self.discard()
        elif self._revision != self._store.revision:
            began = time.perf_counter()
            with suppress(InputError, OSError):
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._held = self._held or _lock(self.path)
                write_file(self.path, lesson_file.encode(self._store.lesson()))
                self._revision = self._store.revision
            self._timer.start(max(_INTERVAL, int(1000 * _PATIENCE * (time.perf_counter() - began))))

    def discard(self) -> None:
        if self._held:
            self.path.unlink(missing_ok=True)
            self._held.unlock()
        self._held, self._revision = None, -1

    def orphan(self) -> tuple[Path, QLockFile] | None:
        """The newest copy that no window holds, now locked so that no other window offers it too."""
        paths = sorted(self.path.parent.glob("*.nnviz"), key=lambda path: -path.stat().st_mtime)
        return next(((path, lock) for path in paths if path != self.path and (lock := _lock(path))), None)
