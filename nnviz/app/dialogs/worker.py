"""Reads large files in another process."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nnviz.app.dialogs.progress import run_job
from nnviz.app.jobs.process import in_another_process
from nnviz.i18n import _

Reader = Callable[[Sequence[Path]], object]
_QUICK = 200_000  # bytes that are read sooner than a process starts


def read_files(parent: QWidget, reader: Reader, paths: Sequence[Path]) -> object:
    """What `reader` returns or raises, or None if the user stops it."""
    if sum(path.stat().st_size for path in paths if path.is_file()) <= _QUICK:
        return reader(paths)
    failure = _("Reading {name} failed. There may be too little memory.").format(name=paths[0].name)
    reading = in_another_process(partial(_read, reader, paths), failure)
    return run_job(parent, _("Reading {name}…").format(name=paths[0].name), reading)


def _read(reader: Reader, paths: Sequence[Path], _report: object) -> object:
    return reader(paths)
