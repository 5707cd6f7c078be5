"""What lesson 5 says, as the model computes it. See `Facts`."""

import numpy as np


def changed(s, table):
    return int(np.any(getattr(s, f"new_{table}") != getattr(s, table), axis=1).sum())


def beside(s, word):
    sentences = [line.split() for line in s.given.text.splitlines()]
    return {words[1] for words in sentences if words[0] == word}


def groups_gather(s):
    """Whether each coloured word is nearer to all of its own group than to any word of another."""
    groups = [line.split(":")[1].split() for line in s.given.groups.splitlines()]
    kinds = np.array([kind for kind, group in enumerate(groups) for _ in group])
    words = " ".join(word for group in groups for word in group)
    cosines, same = np.array(s.but(mode="matrix", compared=words).similarities), kinds == kinds[:, None]
    return all(row[own].mean() > row[~own].max() for row, own in zip(cosines, same, strict=True))


FACTS = {
    "First try: one slot for each word": lambda s: [
        sum(s.one_hot),
        np.triu(s.vectors @ s.vectors.T, 1).max(),
    ],
    "Better: a short row of numbers": lambda s: [*s.embedding],
    "Skip-gram: guess the neighbours": lambda s: [
        beside(s, s.word("gato")) == beside(s, s.word("cão")) != set()
    ],
    "CBOW: fill in the blank": lambda s: [s.stage == "mean", len(s.input_words) == 2 * s.given.window],
    "One pair, by hand: sun → day": lambda s: [
        *(s.y[s.vocabulary.index(s.word("dia"))], len(s.vocabulary), s.loss),
    ],
    "Learning is a pull and some pushes": lambda s: [
        s.delta_output[s.vocabulary.index(s.word("dia"))],
        *(changed(s, "input_vectors"), changed(s, "output_vectors"), s.loss_after),
        np.array_equal((s.new_output_vectors - s.output_vectors) @ s.embedding > 0, s.delta_output < 0),
        sum(s.delta_output < 0) == 1 and s.loss_after < s.loss,
    ],
    "Watch meaning appear": lambda s: [s.vocabulary_size, s.dimensions, groups_gather(s)],
    "Similar words point the same way": lambda s: [
        s.neighbors[0][1],
        (s.query, s.neighbors[0][0]) == (s.word("rei"), s.word("rainha")),
    ],
    "Arithmetic with meanings": lambda s: [s.answers[0][1], s.answers[0][0] == s.word("rainha")],
}
