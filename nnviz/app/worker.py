"""Reads large files in another process, so that the window stays alive and the reading can be stopped."""

import multiprocessing
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from nnviz import i18n
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.widgets.fields import label

Reader = Callable[[Sequence[Path]], Any]
_QUICK = 200_000  # bytes that are read sooner than a process starts


def read_files(parent: QWidget, reader: Reader, paths: Sequence[Path]) -> Any:
    """What `reader` returns or raises, or None if the user stops it."""
    if sum(path.stat().st_size for path in paths if path.is_file()) <= _QUICK:
        return reader(paths)
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_read, args=(reader, paths, i18n.language(), sender), daemon=True)
    process.start()
    sender.close()
    dialog = QProgressDialog("", _("Stop"), 0, 0, parent)
    dialog.setLabel(label(_("Reading {name}…").format(name=paths[0].name), wrap=False))
    dialog.setWindowTitle("nnviz")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.canceled.connect(dialog.reject)
    timer = QTimer(dialog, interval=20)
    timer.timeout.connect(lambda: dialog.accept() if receiver.poll() else None)
    timer.start()
    try:
        result = receiver.recv() if dialog.exec() else None
    except EOFError as error:
        raise InputError(
            _("Reading {name} failed. There may be too little memory.").format(name=paths[0].name)
        ) from error
    finally:
        timer.stop()
        dialog.deleteLater()
        process.kill()
        process.join()
        receiver.close()
    if isinstance(result, Exception):
        raise result
    return result


def _read(reader: Reader, paths: Sequence[Path], language: str, sender: Connection) -> None:
    i18n.set_language(language)
    try:
        sender.send(reader(paths))
    except Exception as error:  # raised again in the window's process
        sender.send(error)
