"""How one head of a transformer opens in the panel `attention`, with its real numbers."""

from collections.abc import Sequence

import numpy as np

from nnviz.core.settings import Changes
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.transformer.attention import Attention
from nnviz.model.transformer.layers import Linear

MOST_TOKENS = 128
LONGEST_NAME = 200  # characters, of a token or of a head's origin


def head_changes(
    tokens: Sequence[str],
    x: Array,
    head: tuple[Linear, Linear, Linear],
    *,
    causal: bool,
    word: int = 0,
    origin: str = "",
) -> Changes:
    """For `host.send("attention", ...)`, which refuses more than MOST_TOKENS with a message.

    `x` is the block's `attention_input`, which already holds the positions, and `head` is `Block.head`.
    `word` is the place of the token to follow, from 0, and `origin` names the head on screen.
    """
    changes: dict[str, object] = {
        "tokens": [token[:LONGEST_NAME] for token in tokens],
        "vectors": _listed(x),
        "features": (),
        "heads": 1,
        "scaled": True,
        "causal": causal,
        "positions": False,
        "word": word % len(tokens) + 1,
        "origin": origin[:LONGEST_NAME],
    }
    for name, (weight, bias) in zip(("query", "key", "value"), head, strict=True):
        changes[name] = _listed(weight)
        changes[f"{name}_bias"] = () if bias is None else _listed(bias)
    return changes


def stored_head_changes(
    tokens: Sequence[str], attention: Attention, head: int, *, word: int = 0, origin: str = ""
) -> Changes:
    """The same without the model. X is then the head's Q, K and V side by side, and each W picks one."""
    x = np.hstack([attention.q[head], attention.k[head], attention.v[head]])
    q, k, v = (Linear(picking, None) for picking in np.hsplit(np.eye(x.shape[1]), 3))
    origin = _("{source}; X is its stored Q, K and V").format(source=origin)
    return head_changes(tokens, x, (q, k, v), causal=attention.causal, word=word, origin=origin)


def _listed(values: Array) -> object:
    """Nine decimals keep more than the model's own arithmetic does, and halve the size of a lesson."""
    return np.round(values.astype(float), 9).tolist()
