"""From the scores of the next token to a choice of one."""

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.probabilities import Stages, softmax_stages


def likeliest(scores: Array, count: int) -> Array:
    """The tokens with the highest scores, the highest first."""
    count = min(count, len(scores))
    chosen = np.sort(np.argpartition(-scores, count - 1)[:count])
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def next_token(scores: Array, temperature: float, top_k: int = 0) -> Stages:
    """The softmax of scores / temperature, over the `top_k` highest or, with 0, over all."""
    scores = scores.astype(float)
    if top_k:
        dropped = np.ones(len(scores), bool)
        dropped[likeliest(scores, top_k)] = False
        scores[dropped] = -np.inf
    return softmax_stages(scores, temperature, subtract_maximum=True)


def draw(probabilities: Array, chance: float) -> int:
    """Lays the probabilities end to end from 0 to 1, and gives the token on which `chance` falls."""
    ends = np.cumsum(probabilities)
    return int(np.searchsorted(ends, chance * ends[-1], "right"))
