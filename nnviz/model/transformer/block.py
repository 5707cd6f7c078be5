"""One block: attention and then an MLP, each added to the residual stream.

GPT-2 normalises what each part reads:    x ← x + attention(norm(x));    x ← x + mlp(norm(x))
BERT normalises each sum:                 x ← norm(x + attention(x));    x ← norm(x + mlp(x))
"""

from collections.abc import Collection
from typing import NamedTuple

from nnviz.model.arrays import Array
from nnviz.model.transformer.attention import Attention, attend, split_qkv
from nnviz.model.transformer.layers import ACTIVATIONS, LayerNorm, Linear, MlpActivation, Normalised


class Config(NamedTuple):
    vocabulary: int
    context: int  # the most tokens in a sequence
    width: int
    layers: int
    heads: int
    hidden: int  # the MLP's neurons
    activation: MlpActivation = "relu"
    decoder: bool = True  # GPT-2, with the causal mask and normalisation first; or else BERT
    biases: bool = False  # in the products; a normalisation always has its own
    epsilon: float = 1e-5


class BlockTrace(NamedTuple):
    """All that a block computed, in GPT-2's order. Arrays have a row for each token."""

    input: Array
    norm_1: Normalised
    attention_input: Array  # the X of Q = X W_Q + b_Q
    attention: Attention
    attention_update: Array  # the heads' outputs, projected
    middle: Array  # the stream between the two parts
    norm_2: Normalised
    mlp_input: Array
    z: Array  # (rows, hidden), before the activation
    neurons: Array  # and after it
    mlp_update: Array
    output: Array


class Block(NamedTuple):
    config: Config
    norm_1: LayerNorm
    qkv: Linear  # (width, 3 · width): W_Q, W_K and W_V side by side
    project: Linear  # (width, width)
    norm_2: LayerNorm
    expand: Linear  # (width, hidden)
    contract: Linear  # (hidden, width)

    def forward(self, x: Array, silenced: Collection[int] = (), batch: tuple[int, ...] = ()) -> BlockTrace:
        config, first = self.config, self.config.decoder

        norm_1 = self.norm_1.forward(x) if first else None
        read_1 = norm_1.output if norm_1 else x
        q, k, v = split_qkv(self.qkv.forward(read_1), config.width)
        attention = attend(q, k, v, config.heads, causal=config.decoder, silenced=silenced, batch=batch)
        update_1 = self.project.forward(attention.output)
        middle = x + update_1
        if norm_1 is None:
            norm_1 = self.norm_1.forward(middle)
            middle = norm_1.output

        norm_2 = self.norm_2.forward(middle) if first else None
        read_2 = norm_2.output if norm_2 else middle
        z = self.expand.forward(read_2)
        neurons = ACTIVATIONS[config.activation].rule(z)
        update_2 = self.contract.forward(neurons)
        y = middle + update_2
        if norm_2 is None:
            norm_2 = self.norm_2.forward(y)
            y = norm_2.output

        return BlockTrace(
            x, norm_1, read_1, attention, update_1, middle, norm_2, read_2, z, neurons, update_2, y
        )

    def backward(self, trace: BlockTrace, grad_y: Array, grads: "Block") -> Array:
        """∂L/∂x of a decoder's block. A residual sum hands its gradient to both of its terms."""
        grad = self.contract.backward(trace.neurons, grad_y, grads.contract)
        grad *= ACTIVATIONS[self.config.activation].slope(trace.z)
        grad = self.expand.backward(trace.mlp_input, grad, grads.expand)
        grad_middle = self.norm_2.backward(trace.norm_2, grad, grads.norm_2)
        grad_middle += grad_y

        grad = self.project.backward(trace.attention.output, grad_middle, grads.project)
        grad = trace.attention.backward(grad)
        grad = self.qkv.backward(trace.attention_input, grad, grads.qkv)
        grad_x = self.norm_1.backward(trace.norm_1, grad, grads.norm_1)
        grad_x += grad_middle
        return grad_x

    def head(self, head: int) -> tuple[Linear, Linear, Linear]:
        """The columns of W_Q, W_K and W_V, and of their biases, that belong to one head."""
        width, (weight, bias) = self.config.width, self.qkv
        size = width // self.config.heads
        q, k, v = (
            Linear(weight[:, start : start + size], None if bias is None else bias[start : start + size])
            for start in range(head * size, 3 * width, width)
        )
        return q, k, v
