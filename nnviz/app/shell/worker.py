"""Reads large files in another process, so that the window stays alive and the reading can be stopped."""

import multiprocessing
import pickle
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from nnviz import i18n
from nnviz.app.document.jobs import Work
from nnviz.app.shell.progress import run_job
from nnviz.formats.errors import InputError
from nnviz.i18n import _

Reader = Callable[[Sequence[Path]], object]
_QUICK = 200_000  # bytes that are read sooner than a process starts
_PIECE = 1 << 20  # bytes of an array sent at a time


def read_files(parent: QWidget, reader: Reader, paths: Sequence[Path]) -> object:
    """What `reader` returns or raises, or None if the user stops it."""
    if sum(path.stat().st_size for path in paths if path.is_file()) <= _QUICK:
        return reader(paths)
    return run_job(parent, _("Reading {name}…").format(name=paths[0].name), _reading(reader, paths))


def _reading(reader: Reader, paths: Sequence[Path]) -> Work[object]:
    """Takes one message at a time, since hundreds of megabytes at once would freeze the window."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_read, args=(reader, paths, i18n.language(), sender), daemon=True)
    process.start()
    sender.close()
    try:
        yield from _waiting(receiver)
        pickled, sizes = receiver.recv()
        buffers = [np.empty(size, np.uint8) for size in sizes]
        for buffer in buffers:
            for start in range(0, len(buffer), _PIECE):
                yield from _waiting(receiver)
                receiver.recv_bytes_into(buffer.data, start)
        result = pickle.loads(pickled, buffers=buffers)
    except (EOFError, OSError, MemoryError) as error:
        message = _("Reading {name} failed. There may be too little memory.")
        raise InputError(message.format(name=paths[0].name)) from error
    finally:
        process.kill()
        process.join()
        receiver.close()
    if isinstance(result, Exception):
        raise result
    return result


def _waiting(receiver: Connection) -> Iterator[float]:
    yield 0
    while not receiver.poll(0.002):
        yield 0


def _read(reader: Reader, paths: Sequence[Path], language: str, sender: Connection) -> None:
    i18n.set_language(language)
    try:
        result = reader(paths)
    except Exception as error:  # raised again in the window's process
        result = error
    buffers: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(result, 5, buffer_callback=buffers.append)
    views = [buffer.raw() for buffer in buffers]
    sender.send((pickled, [len(view) for view in views]))
    for view in views:
        for start in range(0, len(view), _PIECE):
            sender.send_bytes(view[start : start + _PIECE])
