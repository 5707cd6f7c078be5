"""Work that blocks, done in another process, so that the window stays alive and the work can be stopped."""

import multiprocessing
import pickle
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection

import numpy as np

from nnviz import i18n
from nnviz.app.jobs.work import T, Work
from nnviz.formats.errors import InputError

Task = Callable[[Callable[[float], object]], T]  # it is given a way to report its progress
_PIECE = 1 << 20  # bytes of an array sent at a time


def in_another_process(task: Task[T], failure: str) -> Work[T]:
    """What `task` returns or raises. If its process dies, the user is told of the `failure`.

    It takes one message at a time, since hundreds of megabytes at once would freeze the window.
    """
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(task, i18n.language(), sender), daemon=True)
    process.start()
    sender.close()
    try:
        message = 0.0
        while isinstance(message, float):
            yield from _waiting(receiver, message)
            message = receiver.recv()
        pickled, sizes = message
        buffers = [np.empty(size, np.uint8) for size in sizes]
        for buffer in buffers:
            for start in range(0, len(buffer), _PIECE):
                yield from _waiting(receiver, 0)
                receiver.recv_bytes_into(buffer.data, start)
        result: T | Exception = pickle.loads(pickled, buffers=buffers)
        yield 0  # a large table has just checked all its cells, and the caller has slow work too
    except (EOFError, OSError, MemoryError) as error:
        raise InputError(failure) from error
    finally:
        process.kill()
        process.join()
        receiver.close()
    if isinstance(result, Exception):
        raise result
    return result


def _waiting(receiver: Connection, progress: float) -> Work[None]:
    yield progress
    while not receiver.poll(0.002):
        yield progress


def _work(task: Task[object], language: str, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends this process
    i18n.set_language(language)
    try:
        result = task(lambda progress: sender.send(float(progress)))
    except Exception as error:  # raised again in the parent
        result = error
    buffers: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(result, 5, buffer_callback=buffers.append)
    views = [buffer.raw() for buffer in buffers]
    sender.send((pickled, [len(view) for view in views]))
    for view in views:
        for start in range(0, len(view), _PIECE):
            sender.send_bytes(view[start : start + _PIECE])
