"""Keeps a copy of unsaved work, and finds the copies that crashes left.

Each window has a copy of its own, a lock on it, and a record beside it. On this computer, a copy whose lock
is free was left by a crash. Another computer that shares the folder cannot be asked whether its window
lives, so each window touches its record every few seconds, and a record that has gone quiet was left too.
"""

import math
import tempfile
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from os import fsdecode, fsencode, fstat, utime
from pathlib import Path
from typing import NamedTuple

import msgspec
from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QSysInfo, QTimer

from nnviz.app.document import lesson_file
from nnviz.app.document.drafts import Draft, open_dialogs, with_typing
from nnviz.app.document.store import Store
from nnviz.app.jobs.saving import writing
from nnviz.app.jobs.work import Work, advanced
from nnviz.formats.errors import InputError
from nnviz.formats.files import Stamp

QUIET = 120  # seconds. A network drive may show a file's time a minute late
_INTERVAL = 10_000  # milliseconds, at least
_PATIENCE = 50  # and this many times as long as the last copy took
_SLICE = 0.008  # seconds


class Record(msgspec.Struct):
    """What a copy needs besides the lesson."""

    host: str = ""
    file: bytes = b""  # the lesson's, as the system spells it
    stamp: Stamp | None = None  # of that file, when it was last opened or saved
    drafts: list[Draft] = []

    @property
    def path(self) -> Path | None:
        return Path(fsdecode(self.file)) if self.file else None


class Orphan(NamedTuple):
    """A copy that a crash left, locked so that no other window offers it too."""

    path: Path
    time: float
    record: Record
    lock: QLockFile

    def delete(self) -> None:
        _delete(self.path)


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))


class Recovery(QObject):
    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.path = data_folder() / "recovery" / f"{uuid.uuid4().hex}.nnviz"
        self._held: QLockFile | None = None
        self._revision: int | None = None  # of the store, if the copy holds just that
        self._job: Work[bool] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self.keep(_SLICE))
        self._timer.start(_INTERVAL)
        self._pulse = QTimer(self, interval=_INTERVAL)
        self._pulse.timeout.connect(self._show_life)
        self._pulse.start()

    def keep(self, seconds: float = math.inf) -> None:
        """Brings the copy up to date, for `seconds` at a time. A full disk is for Save to report."""
        self._timer.start(_INTERVAL)
        store, typing = self._store, self._typing()
        if not (typing or store.unsaved or store.file_is_gone):
            self.discard()
        elif typing or self._revision != store.revision:
            if self._job is None or math.isinf(seconds):
                self._job = self._copying()
            job, self._job = self._job, None
            with suppress(InputError, OSError):
                if not advanced(job, seconds)[1]:
                    self._job = job
                    self._timer.start(0)

    def discard(self) -> None:
        self._job, self._revision = None, None
        if self._held:
            _delete(self.path)
            self._held.unlock()
        self._held = None

    def copies(self) -> list[Path]:
        """Those of other windows, living or not, the newest first."""
        others = (path for path in self.path.parent.glob("*.nnviz") if path != self.path)
        return sorted(others, key=_time, reverse=True)

    def _typing(self) -> bool:
        if not open_dialogs():
            return False
        lesson = self._store.lesson()
        return with_typing(lesson) != (lesson, [])

    def _copying(self) -> Work[bool]:
        store, began = self._store, time.perf_counter()
        revision = None if self._typing() else store.revision
        lesson, drafts = with_typing(store.lesson())
        file = fsencode(store.path.absolute()) if store.path else b""
        record = Record(QSysInfo.machineHostName(), file, store.stamp, drafts)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._held = self._held or _lock(self.path)
        yield from writing(self.path.with_suffix(".json"), msgspec.json.encode(record))
        yield from writing(self.path, lesson_file.encoding(lesson))
        self._revision = revision
        self._timer.start(max(_INTERVAL, int(1000 * _PATIENCE * (time.perf_counter() - began))))
        return True

    def _show_life(self) -> None:
        if self._held:
            try:
                utime(self.path.with_suffix(".json"))
            except OSError:  # this computer slept, and another took the copy for a crash's
                self._held.unlock()
                self._held, self._job, self._revision = None, None, None


def orphan_among(copies: Iterable[Path]) -> Orphan | None:
    """The first whose window is gone."""
    for path in copies:
        if not in_use_elsewhere(path) and (lock := _lock(path, breaking=_quiet(path))):
            if path.exists():  # else its window has just saved
                return Orphan(path, _time(path), _record(path), lock)
            lock.unlock()
    return None


def in_use_elsewhere(path: Path) -> bool:
    """Whether a window on another computer showed life a moment ago. It may have crashed since."""
    return _record(path).host not in ("", QSysInfo.machineHostName()) and not _quiet(path)


def _quiet(path: Path) -> bool:
    """By the drive's clock, since those of two computers may disagree."""
    now = time.time()
    with suppress(OSError), tempfile.TemporaryFile(dir=path.parent) as fresh:
        now = fstat(fresh.fileno()).st_mtime
    return now - max(_time(path), _time(path.with_suffix(".json"))) > QUIET


def _lock(path: Path, breaking: bool = False) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # its age alone says nothing
    if breaking:
        lock.removeStaleLockFile()  # which fails if the system knows that its holder lives
    return lock if lock.tryLock(0) else None


def _record(path: Path) -> Record:
    try:
        return msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=Record)
    except (OSError, msgspec.DecodeError):  # the lesson is worth having without it
        return Record()


def _time(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _delete(path: Path) -> None:
    for part in (path, path.with_suffix(".json")):
        with suppress(OSError):
            part.unlink()
