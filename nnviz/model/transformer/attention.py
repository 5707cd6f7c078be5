"""Attention: A = softmax(Q Kᵀ / √d) by rows, and the output A V. Each head takes d of the columns.

Arrays have a row for each token. Several sequences of one length lie one below the other, and `batch` is
their shape: () for a single sequence.
"""

import math
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array


class Attention(NamedTuple):
    """All that one pass computed. The three stages before the softmax are worked out again when asked for."""

    q: Array  # (*batch, heads, tokens, d), as are k and v
    k: Array
    v: Array
    weights: Array  # (*batch, heads, tokens, tokens): a row for the token that reads
    output: Array  # (rows, heads · d): the heads side by side
    scaled: bool
    causal: bool
    silenced: Collection[int]

    @property
    def products(self) -> Array:
        """Q Kᵀ"""
        return _scores(self.q, self.k, scaled=False, causal=False)

    @property
    def scores(self) -> Array:
        """Q Kᵀ / √d, or the bare products without scaling"""
        return _scores(self.q, self.k, self.scaled, causal=False)

    @property
    def masked(self) -> Array:
        """The scores as the softmax takes them: with −∞ above the diagonal, if there is a mask."""
        return _scores(self.q, self.k, self.scaled, self.causal)

    def backward(self, grad_output: Array) -> Array:
        """∂L/∂Q, ∂L/∂K and ∂L/∂V side by side, from ∂L/∂output."""
        batch, heads = self.q.shape[:-3], self.q.shape[-3]
        columns = heads * (2 * self.q.shape[-1] + self.v.shape[-1])
        grad = np.empty((len(grad_output), columns), grad_output.dtype, order="F")
        grad_q, grad_k, grad_v = (
            split_heads(part, heads, batch) for part in split_qkv(grad, heads * self.q.shape[-1])
        )
        grad_heads = split_heads(grad_output, heads, batch)
        if self.silenced:
            grad_heads = grad_heads.copy()
            _silence(grad_heads, self.silenced)
        np.matmul(self.weights.mT, grad_heads, out=grad_v)
        # Through the softmax, δⱼ = aⱼ (gⱼ − Σₖ aₖ gₖ), where g = ∂L/∂A. Masked scores get none, as aⱼ = 0.
        grad_scores = _pairs(grad_heads, self.v)
        grad_scores -= np.einsum("...k,...k", self.weights, grad_scores)[..., None]
        grad_scores *= self.weights
        if self.scaled:
            grad_scores *= 1 / math.sqrt(self.q.shape[-1])
        np.matmul(grad_scores, self.k, out=grad_q)
        np.matmul(grad_scores.mT, self.q, out=grad_k)
        return grad


def attend(
    q: Array,
    k: Array,
    v: Array,
    heads: int = 1,
    scaled: bool = True,
    causal: bool = False,
    silenced: Collection[int] = (),
    batch: tuple[int, ...] = (),
) -> Attention:
    """From Q, K and V, each (rows, heads · d). A silenced head keeps its weights, and its output is zero."""
    output = np.empty(v.shape, v.dtype, order="F")
    q, k, v, by_head = (split_heads(part, heads, batch) for part in (q, k, v, output))
    weights = softmax_in_place(_scores(q, k, scaled, causal))
    np.matmul(weights, v, out=by_head)
    _silence(by_head, silenced)
    return Attention(q, k, v, weights, output, scaled, causal, silenced)


def split_heads(x: Array, heads: int, batch: tuple[int, ...] = ()) -> Array:
    """A view of (rows, heads · d) as (*batch, heads, tokens, d)."""
    return x.reshape(*batch, -1, heads, x.shape[-1] // heads).swapaxes(-2, -3)


def split_qkv(qkv: Array, width: int) -> tuple[Array, Array, Array]:
    """Views of Q, K and V, or of their weights or biases, which lie side by side."""
    return qkv[..., :width], qkv[..., width : 2 * width], qkv[..., 2 * width :]


def softmax_in_place(z: Array) -> Array:
    """eᶻ / Σ eᶻ along each row. Subtracting the maximum changes nothing, and keeps eᶻ finite."""
    z -= np.maximum.reduce(z, -1, keepdims=True)
    np.exp(z, out=z)
    z /= np.add.reduce(z, -1, keepdims=True)
    return z


def _scores(q: Array, k: Array, scaled: bool, causal: bool) -> Array:
    scores = _pairs(q, k)
    if scaled:
        scores *= 1 / math.sqrt(q.shape[-1])
    if causal:
        scores += _mask(scores.shape, scores.dtype)
    return scores


def _pairs(a: Array, b: Array) -> Array:
    """a bᵀ: the dot product of each row of a with each row of b."""
    out = _by_columns((*a.shape[:-1], b.shape[-2]), a.dtype)
    return np.matmul(a, b.mT, out=out)


def _by_columns(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """Stored with its last axis first: NumPy is slow along short rows, and quick across many of them."""
    return np.empty((shape[-1], *shape[:-1]), dtype).transpose(*range(1, len(shape)), 0)


@lru_cache(maxsize=4)
def _mask(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """−∞ above the diagonal, and 0 elsewhere."""
    mask = _by_columns(shape, dtype)
    mask[...] = np.triu(np.full(shape[-2:], -np.inf), 1)
    return mask


def _silence(by_head: Array, heads: Collection[int]) -> None:
    for head in heads:
        by_head[..., head, :, :] = 0
