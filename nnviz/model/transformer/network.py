"""A whole transformer: token and position vectors, blocks, and one more normalisation.

GPT-2 has that normalisation after the last block, and BERT before the first.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from nnviz.model.arrays import Array
from nnviz.model.transformer.block import Block, BlockTrace, Config
from nnviz.model.transformer.layers import LayerNorm, Normalised

Head = tuple[int, int]  # its block, and its place there, both from 0


class TokenTable(Protocol):
    """An array with a row for each token, or a file that gives the rows asked for."""

    def __getitem__(self, ids: Array, /) -> Array: ...


class Trace(NamedTuple):
    """All that a pass computed. Arrays have a row for each token, one sequence below the other."""

    static: Array  # the bare rows of the token table
    blocks: list[BlockTrace]
    norm: Normalised
    output: Array

    @property
    def hidden_states(self) -> list[Array]:
        """Layer 0, which already holds the positions, and then the output of each block."""
        return [self.blocks[0].input, *(block.output for block in self.blocks)]

    @property
    def weights(self) -> Array:
        """(layers, *batch, heads, tokens, tokens)"""
        return np.stack([block.attention.weights for block in self.blocks])


class Transformer(NamedTuple):
    config: Config
    tokens: TokenTable  # (vocabulary, width)
    positions: Array  # (context, width)
    blocks: list[Block]
    norm: LayerNorm

    def forward(self, ids: ArrayLike, silenced: Collection[Head] = ()) -> Trace:
        """For one sequence of token ids, or a batch of them: (*batch, tokens)."""
        *_, trace = self.forward_by_block(ids, silenced)
        assert trace is not None
        return trace

    def forward_by_block(self, ids: ArrayLike, silenced: Collection[Head] = ()) -> Iterator[Trace | None]:
        """Yields nothing after each block, so that a large model can be paused, and at last the trace."""
        ids = np.asarray(ids)
        batch, length = ids.shape[:-1], ids.shape[-1]
        static = self.tokens[ids.ravel()]
        placed = static.reshape(*batch, length, -1) + self.positions[:length]
        x: Array = np.asfortranarray(placed.reshape(static.shape))
        norm = None if self.config.decoder else self.norm.forward(x)
        x = norm.output if norm else x
        traces = []
        for layer, block in enumerate(self.blocks):
            traces.append(block.forward(x, [head for at, head in silenced if at == layer], batch))
            x = traces[-1].output
            yield None
        if norm is None:
            norm = self.norm.forward(x)
            x = norm.output
        yield Trace(static, traces, norm, x)
