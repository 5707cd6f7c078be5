"""Keeps a copy of unsaved work, and offers it back after a crash.

Each window has a file of its own, and holds a lock on it. A file whose lock is free was left by a crash.
"""

import math
import time
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from nnviz.app import lesson_file
from nnviz.app.jobs import Work, advanced
from nnviz.app.saving import writing
from nnviz.app.store import Store
from nnviz.formats.errors import InputError

_INTERVAL = 10_000  # milliseconds, at least
_PATIENCE = 50  # and this many times as long as the last copy took
_SLICE = 0.008  # seconds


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
        self._job: Work[bool] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self.keep(_SLICE))
        self._timer.start(_INTERVAL)

    def keep(self, seconds: float = math.inf) -> None:
        """Brings the copy up to date, for `seconds` at a time. A full disk is for Save to report."""
        self._timer.start(_INTERVAL)
        if not self._store.unsaved:
            self.discard()
        elif self._revision != self._store.revision:
            if self._job is None or math.isinf(seconds):
                self._job = self._copying()
            job, self._job = self._job, None
            with suppress(InputError, OSError):
                if not advanced(job, seconds)[1]:
                    self._job = job
                    self._timer.start(0)

    def _copying(self) -> Work[bool]:
        began, revision = time.perf_counter(), self._store.revision
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._held = self._held or _lock(self.path)
        yield from writing(self.path, lesson_file.encoding(self._store.lesson()))
        self._revision = revision
        self._timer.start(max(_INTERVAL, int(1000 * _PATIENCE * (time.perf_counter() - began))))
        return True

    def discard(self) -> None:
        if self._held:
            self.path.unlink(missing_ok=True)
            self._held.unlock()
        self._held, self._job, self._revision = None, None, -1

    def orphan(self) -> tuple[Path, QLockFile] | None:
        """The newest copy that no window holds, now locked so that no other window offers it too."""
        paths = sorted(self.path.parent.glob("*.nnviz"), key=lambda path: -path.stat().st_mtime)
        return next(((path, lock) for path in paths if path != self.path and (lock := _lock(path))), None)
