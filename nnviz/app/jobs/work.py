"""Long work for the menu, with progress and Stop. The command line drains the same generators."""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TypeVar, cast

T = TypeVar("T")
Work = Generator[float, None, T]  # yields its progress, from 0 to 1, every few milliseconds
Job = Work[bytes]
_PIECE = 1 << 21  # bytes


def drained(job: Work[T]) -> T:
    """Runs a job to its end."""
    result = advanced(job, math.inf)[1]
    assert result is not None
    return result


def advanced(job: Work[T], seconds: float = 0.015) -> tuple[float, T | None]:
    """Runs a job for a while. Gives its progress and, once it is done, its result."""
    deadline = time.perf_counter() + seconds
    try:
        while True:
            progress = next(job)
            if time.perf_counter() >= deadline:
                return progress, None
    except StopIteration as done:
        return 1, done.value


def at(progress: float, job: Generator[object, None, T]) -> Work[T]:
    """A small job within a large one, whose progress stands still meanwhile."""
    with closing(job):
        try:
            while True:
                next(job)
                yield progress
        except StopIteration as done:
            return cast(T, done.value)


def pieces(content: memoryview) -> Iterator[memoryview]:
    """As much at a time as is hashed, read or written in a few milliseconds."""
    return (content[start : start + _PIECE] for start in range(0, len(content), _PIECE))
