"""What lesson 7 says, as the model computes it. See `Facts`."""

import numpy as np

from tests.course.facts import Facts
from tests.course.slides import limits


def reads(s, head=0):
    """The attention weights of the word that is followed."""
    return s.weights[head][s.given.word - 1]


def river_and_money(s):
    """By their vectors, since the languages put them in different places."""
    return [reads(s)[s.given.vectors.index(vector)] for vector in ((0, 4), (3, 0))]


def without_river(s):
    moved = s.but(vectors=[(0, 0) if vector == (0, 4) else vector for vector in s.given.vectors])
    return s.given.vectors[np.argmax(reads(moved))]


def moved_by_reversing(s):
    """How far the first word's output goes."""
    return np.linalg.norm(s.but(tokens=s.tokens[::-1]).output[-1] - s.output[0])


def real_head(s):
    """The largest weight of the reading word, and whether it is on the clue."""
    row = s.frame.head.attention.weights[s.given.head - 1][s.frame.reader]
    return [row.max(), s.tokens[s.given.sentence - 1][row.argmax()] in ("▁river", "▁madeira")]


def order_of(s):
    return [token for token, _probability in s.next]


def scaling(s):
    scaled, d = s.but(scaled=True), len(s.q[0])
    return Facts(
        words=[d, river_and_money(s)[0], *river_and_money(scaled)],
        question=[np.sqrt(d), *river_and_money(scaled)],
        answer=[
            np.allclose(reads(scaled), reads(s)),
            np.allclose(reads(scaled), reads(s) / 4),
            np.ptp(reads(scaled)) < np.ptp(reads(s)) and reads(scaled).argmax() == reads(s).argmax(),
        ],
    )


def senses_apart(s):
    across = np.array(s.cosines)[:2, 2:].max()
    figures = [s.given.layer, s.cosines[0][1], across]
    return Facts(words=[*figures, min(s.cosines[0][1], s.cosines[2][3]) > across + 0.2], why=figures)


def masking(s):
    (river, money), (river_before, money_before) = map(river_and_money, (s, s.but(causal=False)))
    return Facts(
        words=[river, money, not np.triu(s.weights[0], 1).any()],
        question=[river_before, money],
        answer=[river == 0 and np.isclose(sum(reads(s)), 1), river < 0, np.isclose(money, money_before)],
    )


def reversing(s):
    weights = s.frame.calculation.attention(0).weights[0][-1]
    return Facts(
        words=[
            *(s.bigram_loss, s.step, limit := 0.1, s.validation_loss < limit / 4),
            s.bigram_loss > np.log(10),
            order_of(s)[0] == s.tokens[-2],
        ],
        why=[s.bigram_loss],
        answer=[weights[0] > 0.5, weights.max() < 0.3, weights[-2] > 0.5],
    )


FACTS = {
    "“Bank” reads its sentence": lambda s: Facts(
        words=[
            *(*river_and_money(s), sum(reads(s))),
            s.output[s.given.word - 1][1] > s.x[s.given.word - 1][1] + 1,
            without_river(s) == (3, 0),
        ],
        why=river_and_money(s),
    ),
    "Attention, by hand": lambda s: Facts(
        words=[*s.products[0][1], *reads(s), *s.output[1]], why=[len(s.q[0])]
    ),
    "Your turn: make “bank” attend to “river”": lambda s: Facts(
        words=[reads(s).argmax() == 0, np.ptp(reads(s.but(query=[[0, 0], [0, 0]]))) == 0],
        why=[np.array_equal(s.k, s.x), np.array_equal(s.q[1], np.sum(s.given.query, axis=0))],
        challenge=limits(s),
    ),
    "Why divide by √d?": scaling,
    "Who bit whom?": lambda s: Facts(
        words=[moved_by_reversing(s.but(positions=True)) > 1],
        answer=[moves := moved_by_reversing(s) > 1e-9, not moves, moves],
    ),
    "Several heads, several questions": lambda s: Facts(
        words=[reads(s, 0)[0], reads(s, 1)[2], s.given.heads == 2],
        challenge=[1, *limits(s), s.given.heads],
    ),
    "A real model tells the senses apart": senses_apart,
    "What does a real head attend to?": lambda s: Facts(
        words=real_head(s),
        why=[(reading := s.frame.held.readings[0]).layers, reading.heads, *real_head(s)],
    ),
    "Hiding the words that come later": masking,
    "A GPT predicts the next token": lambda s: Facts(
        words=[
            *(figures := [s.frame.reading.config.layers, s.next[0][1]]),
            order_of(s)[0] == " bank" and "".join(s.tokens) == "She put her money in the",
        ],
        why=figures,
    ),
    "Writing, one token at a time": lambda s: Facts(
        words=[
            *(low := 0.5, s.but(temperature=low).next[0][1], high := 2, s.but(temperature=high).next[0][1]),
            order_of(s.but(temperature=low)) == order_of(s) == order_of(s.but(temperature=high)),
            order_of(s)[0] == " bank",
        ],
        challenge=limits(s),
    ),
    "Train one yourself": reversing,
}
