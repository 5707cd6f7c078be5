"""Reads large files in another process, so that the window stays alive and the reading can be stopped."""

import multiprocessing
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnviz import i18n
from nnviz.app.shell.progress import wait_for
from nnviz.formats.errors import InputError
from nnviz.i18n import _

Reader = Callable[[Sequence[Path]], Any]
_QUICK = 200_000  # bytes that are read sooner than a process starts
_PIECE = 1 << 20  # bytes of an array sent at a time
_SLICE = 0.02  # seconds of receiving between two turns of the event loop


def read_files(parent: QWidget, reader: Reader, paths: Sequence[Path]) -> Any:
    """What `reader` returns or raises, or None if the user stops it."""
    if sum(path.stat().st_size for path in paths if path.is_file()) <= _QUICK:
        return reader(paths)
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_read, args=(reader, paths, i18n.language(), sender), daemon=True)
    process.start()
    sender.close()
    results: list[Any] = []
    receiving = _receive(receiver, results, paths[0].name)

    def take_some() -> float | None:
        deadline = time.perf_counter() + _SLICE
        while not results and time.perf_counter() < deadline and receiver.poll(0.002):
            next(receiving, None)
        return 1 if results else None

    try:
        finished = wait_for(parent, _("Reading {name}…").format(name=paths[0].name), take_some)
    finally:
        process.kill()
        process.join()
        receiver.close()
    result = results[0] if finished else None
    if isinstance(result, Exception):
        raise result
    return result


def _receive(receiver: Connection, results: list[Any], name: str) -> Iterator[None]:
    """Takes one message at a time, since hundreds of megabytes at once would freeze the window."""
    try:
        pickled, sizes = receiver.recv()
        buffers = [np.empty(size, np.uint8) for size in sizes]
        for buffer in buffers:
            for start in range(0, len(buffer), _PIECE):
                yield
                receiver.recv_bytes_into(buffer.data, start)
        results.append(pickle.loads(pickled, buffers=buffers))
    except (EOFError, OSError, MemoryError):
        results.append(
            InputError(_("Reading {name} failed. There may be too little memory.").format(name=name))
        )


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
