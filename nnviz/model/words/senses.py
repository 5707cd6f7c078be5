"""What one vector per word hides: each occurrence has its own context, and the contexts fall into groups."""

from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array, lengths, unit
from nnviz.model.projection import principal_axes
from nnviz.model.words.corpus import Corpus
from nnviz.model.words.embedding_space import Space

_FEWEST_USES = 10  # in each group
_APART = 0.9  # of the variance across the cut is between the groups; for one bell curve, 0.64 is
_ALIKE = 0.5  # the cosine of two groups that are about the same things
_LEAD = 0.08  # in cosine, of the word over any other that suits both groups
_COMMONEST = 2000  # words of the text


class Occurrences(NamedTuple):
    positions: Array  # (n,): indices into the corpus's tokens
    means: Array  # (n, D): the mean vector of the words around each
    contexts: Array  # (n, 2 × window + 1): those words' rows in the space, or −1
    total: int  # in the whole text, with those that were left out


def occurrences(corpus: Corpus, space: Space, word: str, window: int = 5, limit: int = 500) -> Occurrences:
    """Up to `limit` occurrences of `word`, evenly spread over the text.

    A context is the other words within `window` places in the same sentence that `space` knows, so the
    vectors may come from another text. An occurrence without any is left out.
    """
    # One scan of the words is quicker than building a large index.
    token = corpus.words.index(word) if word in corpus.words else -1
    positions = corpus.positions_of(token)
    if (total := len(positions)) > limit:
        positions = positions[np.arange(limit) * total // limit]
    starts, stops = corpus.sentence_bounds(corpus.sentence_of(positions))

    places = positions[:, None] + np.arange(-window, window + 1)
    around = corpus.tokens.take(places, mode="clip")
    others, which = np.unique(around, return_inverse=True)
    found = [space.row(corpus.words[other]) for other in others.tolist()]
    rows = np.array([-1 if row is None else row for row in found], np.intp)[which].reshape(around.shape)
    counted = (places >= starts[:, None]) & (places < stops[:, None]) & (around != token) & (rows >= 0)

    kept = counted.any(axis=1)
    shares = counted[kept] / counted[kept].sum(axis=1, keepdims=True)
    means = np.einsum("nw,nwd->nd", shares, space.vectors[rows[kept]])
    return Occurrences(positions[kept], means, np.where(counted, rows, -1)[kept], total)


def two_groups(points: Array) -> Array:
    """(n,): 0 or 1 for each of `points`, (n, D), by 2-means. Group 0 is the larger.

    Any cloud can be cut in two, so two groups alone do not show that a word has two senses.
    """
    if len(points) < 2:
        return np.zeros(len(points), int)
    centred = points - points.mean(axis=0)
    second = centred @ principal_axes(centred)[0] > 0  # a start that needs no seed
    for _ in range(100):
        if second.all() or not second.any():
            break
        to_first, to_second = (lengths(centred - centred[group].mean(axis=0)) for group in (~second, second))
        if np.array_equal(second, to_second < to_first):
            break
        second = to_second < to_first
    return np.asarray(second if 2 * second.sum() <= len(points) else ~second, int)


def sense_groups(corpus: Corpus, space: Space, word: str, means: Array) -> Array:
    """(n,): the group of each of the word's context `means`, (n, D). All are 0 without signs of two senses.

    The signs are that the two groups lie clearly apart, are about different things, and are joined by this
    word alone. The uses of “dog” fall into groups too, but “cat” suits them all; no word does so for “bank”.
    """
    directions = unit(means)
    groups, one = two_groups(directions), np.zeros(len(means), int)
    if groups.sum() < _FEWEST_USES or (own := space.row(word)) is None:
        return one
    first, second = groups == 0, groups == 1
    along = directions @ unit(directions[first].mean(axis=0) - directions[second].mean(axis=0))
    between = first.mean() * second.mean() * (along[first].mean() - along[second].mean()) ** 2
    if between < _APART * along.var():
        return one
    common = zip(map(space.row, corpus.words[:_COMMONEST]), corpus.counts.tolist(), strict=False)
    counts = {row: count for row, count in common if row not in (None, own)}
    if not counts:
        return one
    others = space.vectors[list(counts)]
    usual = np.average(others, axis=0, weights=list(counts.values()))  # what all contexts share
    topics = unit(np.stack([means[first].mean(axis=0), means[second].mean(axis=0)]) - usual)
    suits_both = (unit(np.vstack([space.vectors[own], others]) - usual) @ topics.T).min(axis=1)
    distinct = topics[0] @ topics[1] < _ALIKE and suits_both[0] > suits_both[1:].max() + _LEAD
    return groups if distinct else one


def telling_words(contexts: Array, within: Array, count: int = 5) -> list[int]:
    """The rows of the words that best tell the `contexts` that are `within` a group, (n,), from the rest.

    Each scores √p ln(p / q), for its share p of the group's words and its share q of all of them. The root
    keeps words like “the” from winning by their frequency alone. If there is no rest, they are the commonest.
    """
    rows, everywhere = np.unique(contexts[contexts >= 0], return_counts=True)
    own = contexts[within]
    here = np.bincount(np.searchsorted(rows, own[own >= 0]), minlength=len(rows))
    p, q = here / max(here.sum(), 1), everywhere / everywhere.sum()
    scores = p if within.all() else np.sqrt(p) * np.log(np.maximum(p, 1e-12) / q)
    best = np.argsort(-scores, kind="stable")[:count]
    return list(rows[best[scores[best] > 0]].tolist())
