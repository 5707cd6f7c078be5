"""Start weights, and the random streams that everything draws from."""

import math
import zlib
from typing import Literal

import numpy as np

from nnviz.model.network import Architecture, Network

InitName = Literal["zeros", "small", "normal", "xavier-uniform", "xavier-normal", "he"]

SMALL = 0.01


def random_stream(seed: int, purpose: str, epoch: int = 0) -> np.random.Generator:
    """The same numbers in every process, and unrelated to those of any other seed, purpose or epoch."""
    words = [seed % 2**32, (seed >> 32) % 2**32, zlib.crc32(purpose.encode()), epoch]
    return np.random.Generator(np.random.PCG64(np.array(words, np.uint32)))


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


def initialize(
    architecture: Architecture, name: InitName, seed: int, gain: float = 1.0, deviation: float = 1.0
) -> Network:
    """A network with random weights and zero biases. Each layer has its own stream."""
    network = Network(architecture)
    for layer, weights in enumerate(network.weights):
        outputs, inputs = shape = weights.shape
        random = random_stream(seed, "weights", layer)
        unit = random.uniform(-1, 1, shape) if name == "xavier-uniform" else random.standard_normal(shape)
        weights += spread(name, inputs, outputs, gain, deviation) * unit
    return network
