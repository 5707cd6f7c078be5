"""Start weights, and the random streams that everything draws from."""

import math
import zlib
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from nnviz.model.arrays import Array
from nnviz.model.network import Architecture, Network

InitName = Literal["zeros", "small", "normal", "xavier-uniform", "xavier-normal", "he"]

SMALL = 0.01


def random_stream(seed: int, purpose: str, epoch: int = 0) -> np.random.Generator:
    """The same numbers in every process, and unrelated to those of any other seed, purpose or epoch."""
    words = [seed % 2**32, (seed >> 32) % 2**32, zlib.crc32(purpose.encode()), epoch]
    return np.random.Generator(np.random.PCG64(np.array(words, np.uint32)))


def tenths(random: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """From −0.9 to 0.9 and never zero: numbers that suit hand calculation."""
    return np.asarray(random.choice(np.r_[-9:0, 1:10], shape) / 10)


def spread(name: InitName, inputs: int, outputs: int, gain: float = 1.0, deviation: float = 1.0) -> float:
    """The limit ± of `xavier-uniform`, and the standard deviation of all the others, which are normal."""
    spreads = {
        "zeros": 0.0,
        "small": SMALL,
        "normal": deviation,
        "xavier-uniform": math.sqrt(6 / (inputs + outputs)),
        "xavier-normal": math.sqrt(2 / (inputs + outputs)),
        "he": math.sqrt(2 / inputs),
    }
    return gain * spreads[name]


@lru_cache(maxsize=101)  # the deepest network's layers
def _normal(seed: int, layer: int, shape: tuple[int, ...]) -> Array:
    """Kept, since drawing millions of them would hold up every change of the gain or the activation."""
    return random_stream(seed, "weights", layer).standard_normal(shape)


def initialize(
    architecture: Architecture,
    name: InitName,
    seed: int,
    gain: float = 1.0,
    deviation: float = 1.0,
    dtype: DTypeLike = np.float64,
) -> Network:
    """A network with random weights and zero biases. Each layer has its own stream."""
    network = Network(architecture, dtype=dtype)
    for layer, weights in enumerate(network.weights):
        outputs, inputs = weights.shape
        if size := spread(name, inputs, outputs, gain, deviation):
            if name == "xavier-uniform":
                unit = random_stream(seed, "weights", layer).uniform(-1, 1, weights.shape)
            else:
                unit = _normal(seed, layer, weights.shape)
            weights[...] = size * unit
    return network
