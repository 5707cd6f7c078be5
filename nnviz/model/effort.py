"""How long work takes, judged by counting operations, so that it is cut up alike on every machine.

The unit is one multiply-add in a matrix product. Long jobs are generators that yield what they just spent.
"""

from collections.abc import Generator
from typing import TypeVar

from nnviz.model.network import Architecture

Result = TypeVar("Result")
Job = Generator[float, None, Result]

SLICE = 80_000_000  # about two milliseconds
CALL = 16_000  # asking NumPy for anything at all
ELEMENT = 15  # one number through a function that is not a matrix product
BLOCK = 65_536  # parameters handled at once
FEWEST_EXAMPLES = 64  # with fewer, a product spends its time fetching the weights


def forward_effort(architecture: Architecture, examples: int) -> int:
    """One forward pass. Forward and backward together take three times this."""
    each = architecture.parameter_count + 3 * ELEMENT * sum(architecture.sizes)
    return 3 * CALL * architecture.depth + examples * each


def examples_at_once(architecture: Architecture) -> int:
    """Few enough that both passes fit well within a slice, and their arrays in the processor's cache."""
    each = forward_effort(architecture, 1) - forward_effort(architecture, 0)
    return max(FEWEST_EXAMPLES, SLICE // (20 * each))


def blocks(count: int) -> list[slice]:
    """Cuts a flat array of parameters into pieces."""
    return [slice(start, min(start + BLOCK, count)) for start in range(0, count, BLOCK)]
