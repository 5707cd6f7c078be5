"""Starts Qt, runs the window, and catches what goes wrong in it."""

import gc
import logging
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from nnviz import RESOURCES, __version__
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.recovery import data_folder
from nnviz.app.export.figures import encode_png
from nnviz.app.jobs.chore import Chore
from nnviz.app.preferences import Preferences
from nnviz.app.shell.window import Window
from nnviz.app.warming import REST, warming_up
from nnviz.controls import style
from nnviz.formats.errors import InputError
from nnviz.i18n import _


def start(offscreen: bool = False) -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        # Qt would hand each translucent fill to other threads and wait, which is slower at our sizes.
        os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
        # macOS sends each argument again as a file to open, and Qt drops only those that it was told of.
        arguments = [os.fsencode(word).decode(errors="replace") for word in sys.argv]
        application = QApplication(["nnviz", *(["-platform", "offscreen"] if offscreen else arguments)])
    if application.applicationVersion() != __version__:
        application.setApplicationName("nnviz")
        application.setApplicationVersion(__version__)
        application.setDesktopFileName("nnviz")
        style.prepare(application)
        gc.freeze()  # else each full collection walks all that was imported, and drops several frames
        gc.set_threshold(20_000)  # a paint makes thousands of objects, and nearly all are freed with it
    return application


def run(
    lesson: Lesson, theme: str | None, path: Path | None, opening: Path | None, present: bool, bare: bool
) -> int:
    """Shows `lesson`, which was read from `path`, until the user quits. It first opens `opening`, if given.

    A `bare` start, with nothing named, offers the course the first time.
    """
    application = start()
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "nnviz.svg")))
    lesson = replace(lesson, resumes=False) if present else lesson
    window = Window(lesson, preferences := Preferences(), theme, path)
    sys.excepthook = partial(report, window)
    if sys.platform == "darwin":
        FileEvents(window, window.files.open)
    if bare and not preferences.get("welcomed", False):
        preferences.set("welcomed", True)
        window.workspace.welcome()
    window.show()

    def begin() -> None:
        if opening:
            window.files.open([opening])
        if present:
            window.presenter.start(here=lesson.slide is not None)
        else:
            window.files.offer_recovery()

    QTimer.singleShot(0, window, begin)
    Chore(window).start(warming_up(window), REST)
    code = application.exec()
    sys.excepthook = sys.__excepthook__
    dispose(window)
    return code


def window_picture(lesson: Lesson, theme: str, size: tuple[int, int], present: bool) -> bytes:
    window = Window(lesson, Preferences(lasting=False), theme)
    window.resize(*size)
    if present:
        window.presenter.start(full_screen=False, here=lesson.slide is not None)
    window.show()
    window.player.finish()
    QApplication.processEvents()
    window.side_bar.strip.finish()
    picture = window.grab().toImage()
    dispose(window)
    return encode_png(picture)


def dispose(window: Window) -> None:
    """Deletes the window now: left to the garbage collector, it could outlive Qt."""
    window.presenter.stop()
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def report(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Logs an unexpected error and shows it. The lesson is immutable values, so it is still whole."""
    if isinstance(error, InputError):  # raised by a view's own action, and meant for the user
        window.message.complain(str(error))
        return
    if isinstance(error, KeyboardInterrupt):
        window.close()
        return
    log = data_folder() / "errors.log"
    window.player.halt()
    message = _("Something went wrong: {error}. Your work is still here. The details are in {log}.")
    if window.message.complain(
        message.format(error=f"{kind.__name__}: {error}"[:200], log=log), lasting=True
    ):
        window.recovery.keep()  # first, since the log may be what cannot be written
        log.parent.mkdir(parents=True, exist_ok=True)
        logging.basicConfig(filename=log, encoding="utf-8", format="%(asctime)s %(message)s", force=True)
        logging.error("nnviz %s, in %s", __version__, window.store.panel, exc_info=(kind, error, trace))
        logging.shutdown()


class FileEvents(QObject):
    """macOS passes a double-clicked file as an event. This opens such files, as long as `parent` lives.

    It sees every event of the application, which takes time, so make one on macOS only.
    """

    def __init__(self, parent: QObject, open_files: Callable[[Sequence[Path]], None]) -> None:
        super().__init__(parent)
        self._open_files = open_files
        self._paths: list[Path] = []
        if application := QApplication.instance():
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
