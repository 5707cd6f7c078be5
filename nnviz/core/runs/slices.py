"""How long work takes, judged by counting operations, so that it is cut up alike on every machine.

The unit is one multiply-add in a matrix product. Long jobs are generators that yield what they just spent.
"""

from collections.abc import Generator, Iterator
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")
Job = Generator[float, None, Result]

SLICE = 80_000_000  # about two milliseconds
CALL = 16_000  # asking NumPy for anything at all
ELEMENT = 15  # one number through a function that is not a matrix product


def work_on(job: Iterator[float], effort: float = SLICE) -> bool:
    """Spends about so much on a job, and says whether more may be left. Overflow raises no warning."""
    with np.errstate(all="ignore"):
        for spent in job:
            effort -= spent
            if effort <= 0:
                return True
    return False
