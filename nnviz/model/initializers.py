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
    return np.random.Generator(np.random.PCG64(np.array([*stream_words(seed, purpose), epoch], np.uint32)))


def stream_words(seed: int, purpose: str) -> list[int]:
    """With the epoch after them, they seed a stream, here and in an exported notebook."""
    return [seed % 2**32, (seed >> 32) % 2**32, zlib.crc32(purpose.encode())]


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


def _draw(seed: int, layer: int, shape: tuple[int, ...], uniform: bool) -> Array:
    random = random_stream(seed, "weights", layer)
    return random.uniform(-1, 1, shape) if uniform else random.standard_normal(shape)


_draw_small = lru_cache(maxsize=256)(_draw)  # kept, so that sliding the gain only has to scale them


def initialize_layer(
    network: Network, layer: int, name: InitName, seed: int, gain: float = 1.0, deviation: float = 1.0
) -> None:
    """Gives it random weights, in place. Each layer has its own stream."""
    weights = network.weights[layer]
    outputs, inputs = weights.shape
    if size := spread(name, inputs, outputs, gain, deviation):
        draw = _draw_small if weights.size <= 64 * 64 else _draw
        weights[...] = size * draw(seed, layer, weights.shape, name == "xavier-uniform")


def initialize(
    architecture: Architecture,
    name: InitName,
    seed: int,
    gain: float = 1.0,
    deviation: float = 1.0,
    dtype: DTypeLike = np.float64,
) -> Network:
    """A network with random weights and zero biases."""
    network = Network(architecture, dtype=dtype)
    for layer in range(architecture.depth):
        initialize_layer(network, layer, name, seed, gain, deviation)
    return network
