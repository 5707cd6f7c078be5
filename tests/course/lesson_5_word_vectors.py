"""What lesson 5 says, as the model computes it. See `Facts`."""

import numpy as np

from nnviz.model.words.embedding_space import cosine
from tests.course.facts import Facts
from tests.course.slides import limits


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


def lookup(s):
    table = s.input_vectors
    return Facts(
        words=[*s.embedding],
        answer=[np.allclose(s.h, table.sum(axis=0)), np.allclose(s.h, table[1]), not s.h.all()],
    )


def skip_gram(s):
    pairs = s.but(text=s.given.text.splitlines()[0]).examples
    return Facts(
        words=[beside(s, s.word("gato")) == beside(s, s.word("cão")) != set()],
        question=[pairs],
        answer=pairs,
    )


def pull_and_pushes(s):
    day, moved = s.vocabulary.index(s.word("dia")), s.changed_rows["input"]
    return Facts(
        words=[
            *(s.delta_output[day], changed(s, "input_vectors"), changed(s, "output_vectors"), s.loss_after),
            np.array_equal((s.new_output_vectors - s.output_vectors) @ s.embedding > 0, s.delta_output < 0),
            sum(s.delta_output < 0) == 1 and s.loss_after < s.loss,
        ],
        why=[
            np.allclose(
                s.output_vectors - s.new_output_vectors, s.learning_rate * np.outer(s.delta_output, s.h)
            )
        ],
        answer=[moved == rows for rows in ([0], [0, day], [0, 1, 2, 3], [])],
    )


def on_top_of_day(s):
    """The likeliest word, if “sun” is given the input vector of “day”."""
    vectors = s.given.input_vectors
    return s.vocabulary[s.but(input_vectors={**vectors, s.word("sol"): vectors[s.word("dia")]}).y.argmax()]


def new_word(s):
    title = "Your turn: teach it a new word"
    florp, *_, milk, water, fish, _meat = range(len(s.vocabulary))
    side_by_side = s.but("end", text=f"{s.given.text}\n{s.vocabulary[florp]} {s.vocabulary[fish]}")
    return Facts(
        words=[s.vocabulary[florp] not in s.given.text, side_by_side.cosines[florp, fish] < 0.8],
        why=[s.solved(title).cosines[milk, water] > 0.95],
        challenge=limits(s),
    )


FACTS = {
    "First try: one slot for each word": lambda s: Facts(
        words=[sum(s.one_hot), most := np.triu(s.vectors @ s.vectors.T, 1).max()],
        question=[sum(s.one_hot), most],
        answer=s.vectors[0] @ s.vectors[1],
    ),
    "One-hot times a table": lookup,
    "Skip-gram: guess the neighbours": skip_gram,
    "CBOW: fill in the blank": lambda s: [s.stage == "mean", len(s.input_words) == 2 * s.given.window],
    "One pair, by hand: sun → day": lambda s: [
        *(s.y[s.vocabulary.index(s.word("dia"))], len(s.vocabulary), s.loss),
    ],
    "Learning is a pull and some pushes": pull_and_pushes,
    "Your turn: aim “sun” at “day”": lambda s: Facts(
        words=[on_top_of_day(s) == s.word("noite")], challenge=limits(s)
    ),
    "Comparing and drawing vectors": lambda s: Facts(
        words=[cosine(np.array([1, 0]), np.array(other)) for other in ([2, 0], [0, 2], [-2, 0])],
        question=[*(a := np.array([1, 2])), *(b := np.array([3, 6]))],
        answer=cosine(a, b),
    ),
    "Your turn: teach it a new word": new_word,
    "Now a whole text": lambda s: Facts(
        words=[s.vocabulary_size, s.dimensions],
        why=[s.dimensions],
        answer=[not (gathered := groups_gather(s)), not gathered, gathered],
    ),
    "Similar words point the same way": lambda s: [
        s.neighbors[0][1],
        (s.query, s.neighbors[0][0]) == (s.word("rei"), s.word("rainha")),
    ],
    "Arithmetic with meanings": lambda s: Facts(
        words=[s.answers[0][1], s.answers[0][0] == s.word("rainha")],
        why=[
            s.but(analogy=f"paris - {s.word('frança')} + {s.word('japão')}").answers[0][0] == s.word("tóquio")
        ],
        challenge=limits(s),
    ),
}
