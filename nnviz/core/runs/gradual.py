"""A result that is there at once if it is cheap, and otherwise once the player has rested."""

from collections.abc import Iterator
from typing import Generic

from nnviz.core.runs.slices import SLICE, Job, Result, work_on


class Gradual(Generic[Result]):
    """`result` is None until the job is done. So much of it is done `at_once`."""

    def __init__(self, job: Job[Result], at_once: float = 3 * SLICE) -> None:
        self.result: Result | None = None
        self._job = self._keeping(job)
        if at_once:
            work_on(self._job, at_once)

    def _keeping(self, job: Job[Result]) -> Job[None]:
        self.result = yield from job

    def work(self) -> Iterator[None]:
        """For `polish`. If dropped at a yield, the next call takes the job up where it was."""
        while work_on(self._job):
            yield

    def rest(self) -> Job[Result]:
        """As part of another job, which may be dropped without ending this one."""
        for effort in self._job:  # noqa: UP028 - `yield from` would close it
            yield effort
        assert self.result is not None
        return self.result

    def finished(self) -> Result:
        for _slice in self.work():
            pass
        assert self.result is not None
        return self.result
