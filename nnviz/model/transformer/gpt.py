"""GPT-2 as a language model: scores for the next token, their loss, and the gradient of that loss.

A token's score is the dot product of its own row of the token table with the last vector.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream
from nnviz.model.transformer.block import Block, Config
from nnviz.model.transformer.layers import LayerNorm, Linear, product
from nnviz.model.transformer.network import Trace, Transformer

UNSCORED = -1  # a target that the loss leaves out


def _assemble(config: Config, take: Callable[..., Array]) -> Transformer:
    """`take(*shape)` gives each array in turn."""
    width, hidden = config.width, config.hidden

    def norm() -> LayerNorm:
        return LayerNorm(take(width), take(width), config.epsilon)

    def linear(inputs: int, outputs: int) -> Linear:
        return Linear(take(inputs, outputs), take(outputs) if config.biases else None)

    def block() -> Block:
        attention = norm(), linear(width, 3 * width), linear(width, width)
        return Block(config, *attention, norm(), linear(width, hidden), linear(hidden, width))

    tokens, positions = take(config.vocabulary, width), take(config.context, width)
    return Transformer(config, tokens, positions, [block() for _ in range(config.layers)], norm())


def parameter_count(config: Config) -> int:
    sizes = []

    def count(*shape: int) -> Array:
        sizes.append(math.prod(shape))
        return np.empty(0)

    _assemble(config, count)
    return sum(sizes)


def unpack(config: Config, flat: Array) -> Transformer:
    """A model whose arrays are views of one flat array, which an optimiser updates at once."""
    used = 0

    def take(*shape: int) -> Array:
        nonlocal used
        start, used = used, used + math.prod(shape)
        return flat[start:used].reshape(shape)

    return _assemble(config, take)


def start_parameters(config: Config, seed: int, dtype: DTypeLike = np.float32) -> Array:
    """Normal weights that shrink with their number of inputs, zero biases, and gains of 1.

    As in GPT-2, what writes to the residual stream starts smaller in a deeper model.
    """
    flat = np.zeros(parameter_count(config), dtype)
    model, random = unpack(config, flat), random_stream(seed, "transformer")

    def draw(array: Array, deviation: float) -> None:
        array[...] = deviation * random.standard_normal(array.shape)

    for table in (token_table(model), model.positions):
        draw(table, 0.5 / math.sqrt(config.width))
    model.norm.gain.fill(1)
    for block in model.blocks:
        for norm in (block.norm_1, block.norm_2):
            norm.gain.fill(1)
        for weight, _bias in (block.qkv, block.expand):
            draw(weight, 0.5 / math.sqrt(len(weight)))
        for weight, _bias in (block.project, block.contract):
            draw(weight, 0.5 / math.sqrt(2 * config.layers * len(weight)))
    return flat


def token_table(model: Transformer) -> Array:
    """All of it, which a decoder needs for its scores."""
    assert isinstance(model.tokens, np.ndarray)
    return model.tokens


def logits(model: Transformer, output: Array) -> Array:
    """(rows, vocabulary), from rows of a trace's output."""
    return product(output, token_table(model).T)


def cross_entropy(scores: Array, targets: Array) -> tuple[Array, Array]:
    """−ln p of each scored target, in nats, and the gradient of their mean: (p − one-hot) / n.

    A target is the token that follows the one in its row. The gradient overwrites the scores.
    """
    scored = targets != UNSCORED
    rows = scored.nonzero()[0]
    right = rows, targets[rows]
    scores -= np.maximum.reduce(scores, 1, keepdims=True)
    chosen = scores[right]
    grad = np.exp(scores, out=scores)
    totals = np.add.reduce(grad, 1)
    grad *= (scored / (totals * len(rows)))[:, None]
    grad[right] -= 1 / len(rows)
    return np.log(totals[rows]) - chosen, grad


def backpropagate(model: Transformer, trace: Trace, ids: Array, targets: Array, grads: Transformer) -> float:
    """Writes the gradient of the loss into `grads`, a second model of the same shape, and gives the loss."""
    table, grad_table = token_table(model), token_table(grads)
    surprises, grad_scores = cross_entropy(logits(model, trace.output), targets.ravel())
    np.matmul(grad_scores.T, trace.output, out=grad_table)
    grad = model.norm.backward(trace.norm, product(grad_scores, table), grads.norm)
    for layer in reversed(range(len(model.blocks))):
        grad = model.blocks[layer].backward(trace.blocks[layer], grad, grads.blocks[layer])

    # The table is used twice, so each token's row also gets the gradient of every place where it stood.
    length, width = ids.shape[-1], model.config.width
    grad = np.ascontiguousarray(grad)
    cells = np.arange(table.size).reshape(table.shape)[ids.ravel()]
    np.add.at(grad_table.reshape(-1), cells.ravel(), grad.ravel())
    np.add.reduce(grad.reshape(-1, length, width), out=grads.positions[:length])
    grads.positions[length:] = 0
    return float(np.add.reduce(surprises)) / len(surprises)
