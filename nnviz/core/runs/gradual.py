"""A result that is there at once if it is cheap, and otherwise once the player has rested."""

from collections.abc import Iterator
from typing import Generic

from nnviz.core.runs.slices import SLICE, Job, Result, work_on


class Gradual(Generic[Result]):
    """`result` is None until the job is done. So much of it is done `at_once`.

    The job does not refer back to it, so one that is dropped half done frees its arrays at once.
    """

    def __init__(self, job: Job[Result], at_once: float = 3 * SLICE) -> None:
        self.result: Result | None = None
        self._job = job
        if at_once:
            work_on(self.rest(), at_once)

    def rest(self) -> Job[Result]:
        """As part of another job, which may be dropped without ending this one."""
        while self.result is None:
            try:
                yield next(self._job)
            except StopIteration as end:
                assert end.value is not None
                self.result = end.value
        return self.result

    def work(self) -> Iterator[None]:
        """For `polish`. If dropped at a yield, the next call takes the job up where it was."""
        while work_on(self.rest()):
            yield

    def finished(self) -> Result:
        for _slice in self.work():
            pass
        assert self.result is not None
        return self.result
