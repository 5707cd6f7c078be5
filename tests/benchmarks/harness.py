"""What every benchmark shares: a result row, and timing that takes turns with the peer."""

import statistics
import time
from dataclasses import dataclass


@dataclass
class Row:
    """One target. `ours / peer` must be at least `target`, or at most that if `lower_is_better`."""

    name: str
    unit: str
    ours: float
    peer: float
    target: float = 1.0
    lower_is_better: bool = False

    def __str__(self):
        ratio = self.ours / self.peer
        limit = self.target * self.peer  # not the ratio, since a score may be negative
        met = self.ours <= limit if self.lower_is_better else self.ours >= limit
        sign = "<=" if self.lower_is_better else ">="
        return (
            f"{self.name:<66} {self.ours:>12,.6g} {self.peer:>12,.6g} {self.unit:<9}"
            f" {ratio:>7.2f}x  {sign} {self.target:<5g} {'ok' if met else 'SHORT'}"
        )


def alternate(*jobs, rounds=5, clock=time.process_time):
    """The median seconds of each job, run in turns so that a noisy moment hits all of them."""
    seconds = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, seconds, strict=True):
            start = clock()
            job()
            taken.append(clock() - start)
    return [statistics.median(taken) for taken in seconds]
