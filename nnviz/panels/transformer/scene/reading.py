"""What a model made of a prompt, as far as the panel shows it. A lesson keeps this, and not the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.transformer import gpt
from nnviz.model.transformer.block import Config
from nnviz.model.transformer.network import Trace, Transformer
from nnviz.model.transformer.sampling import likeliest

COLUMNS = 16  # the first numbers of each vector, which are those on show
CANDIDATES = 10


class Live(NamedTuple):
    """With the model at hand, a product's formula has its weights."""

    model: Transformer
    trace: Trace


@dataclass(frozen=True, eq=False)
class Reading:
    """Each block has two stages, attention and the MLP. A stage normalises the stream, and adds an update.

    With L blocks the stream has 2L + 1 states, and the last normalisation leads to the scores.
    """

    config: Config
    tokens: tuple[str, ...]  # T of them
    embeddings: Array  # (T, columns)
    positions: Array
    stream: Array  # (2L + 1, T, columns)
    normalised: Array
    means: Array  # (2L + 1, T)
    deviations: Array
    gains: Array  # (2L + 1, columns)
    biases: Array
    updates: Array  # (2L, T, columns)
    qkv: Array  # (L, 3, T, width)
    z: Array  # (L, T, the MLP's first neurons)
    neurons: Array
    last: Array  # (width,): the last token's vector, normalised
    scores: Array  # (vocabulary,)
    candidates: tuple[str, ...]  # the tokens with the highest scores
    rows: Array  # (candidates, width): theirs in the token table

    def __post_init__(self) -> None:
        config, tokens = self.config, len(self.tokens)
        states, columns = 2 * config.layers + 1, min(COLUMNS, config.width)
        shapes: list[tuple[tuple[int, ...], *tuple[Array, ...]]] = [
            ((tokens, columns), self.embeddings, self.positions),
            ((states, tokens, columns), self.stream, self.normalised),
            ((states, tokens), self.means, self.deviations),
            ((states, columns), self.gains, self.biases),
            ((states - 1, tokens, columns), self.updates),
            ((config.layers, 3, tokens, config.width), self.qkv),
            ((config.layers, tokens, min(COLUMNS, config.hidden)), self.z, self.neurons),
            ((config.width,), self.last),
            ((config.vocabulary,), self.scores),
            ((min(CANDIDATES, config.vocabulary), config.width), self.rows),
        ]
        fits = all(
            array.shape == shape and array.size and array.dtype == np.float32 and np.isfinite(array).all()
            for shape, *arrays in shapes
            for array in arrays
        )
        if (
            not fits
            or len(self.candidates) != len(self.rows)
            or config.heads < 1
            or config.width % config.heads
        ):
            raise ValueError("the results do not fit the model")


def reading_of(live: Live, ids: Sequence[int], spell: Callable[[int], str]) -> Reading:
    model, trace = live
    blocks = trace.blocks
    layers = [*(norm for block in model.blocks for norm in (block.norm_1, block.norm_2)), model.norm]
    norms = [*(norm for block in blocks for norm in (block.norm_1, block.norm_2)), trace.norm]
    stream = [*(x for block in blocks for x in (block.input, block.middle)), blocks[-1].output]
    heads = np.array([(block.attention.q, block.attention.k, block.attention.v) for block in blocks])
    scores = gpt.logits(model, trace.output[-1:])[0]
    best = likeliest(scores, CANDIDATES)

    def shown(arrays: Sequence[Array]) -> Array:
        return np.array([array[..., :COLUMNS] for array in arrays])

    return Reading(
        model.config,
        tuple(map(spell, ids)),
        embeddings=trace.static[:, :COLUMNS].copy(),
        positions=model.positions[: len(ids), :COLUMNS].copy(),
        stream=shown(stream),
        normalised=shown([norm.output for norm in norms]),
        means=np.array([norm.mean[:, 0] for norm in norms]),
        deviations=np.array([norm.deviation[:, 0] for norm in norms]),
        gains=shown([layer.gain for layer in layers]),
        biases=shown([layer.bias for layer in layers]),
        updates=shown([update for block in blocks for update in (block.attention_update, block.mlp_update)]),
        qkv=heads.swapaxes(2, 3).reshape(len(blocks), 3, len(ids), -1),
        z=shown([block.z for block in blocks]),
        neurons=shown([block.neurons for block in blocks]),
        last=trace.output[-1].copy(),
        scores=scores,
        candidates=tuple(map(spell, best.tolist())),
        rows=gpt.token_table(model)[best],
    )
