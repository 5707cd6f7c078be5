"""A result that is there at once if it is cheap, and otherwise once the player has rested."""

from collections.abc import Iterator
from typing import Generic

from nnviz.core.runs.slices import SLICE, Job, Result, work_on


class Gradual(Generic[Result]):
    """`result` is None until the job is done. A few slices of it are done at once."""

    def __init__(self, job: Job[Result]) -> None:
        self.result: Result | None = None
        self._job = self._keeping(job)
        work_on(self._job, 3 * SLICE)

    def _keeping(self, job: Job[Result]) -> Job[None]:
        self.result = yield from job

    def work(self) -> Iterator[None]:
        """For `polish`. If dropped at a yield, the next call takes the job up where it was."""
        while work_on(self._job):
            yield

    def finished(self) -> Result:
        for _slice in self.work():
            pass
        assert self.result is not None
        return self.result
