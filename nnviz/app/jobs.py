"""Long work for the menu, with progress and Stop. The command line drains the same generators."""

import time
from collections.abc import Generator

Job = Generator[float, None, bytes]  # yields its progress, from 0 to 1, every few milliseconds


def drained(job: Job) -> bytes:
    """Runs a job to its end."""
    while (content := advanced(job)[1]) is None:
        pass
    return content


def advanced(job: Job, seconds: float = 0.03) -> tuple[float, bytes | None]:
    """Runs a job for a while. Gives its progress and, once it is done, its result."""
    deadline = time.perf_counter() + seconds
    try:
        while True:
            progress = next(job)
            if time.perf_counter() >= deadline:
                return progress, None
    except StopIteration as done:
        return 1, done.value
