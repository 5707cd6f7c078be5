"""What lesson 7 says, as the model computes it. See `Facts`."""

import numpy as np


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


FACTS = {
    "“Bank” reads its sentence": lambda s: [
        *(*river_and_money(s), sum(reads(s))),
        s.output[s.given.word - 1][1] > s.x[s.given.word - 1][1] + 1,
        without_river(s) == (3, 0),
    ],
    "Attention, by hand": lambda s: [*s.products[0][1], *reads(s), *s.output[1]],
    "Why divide by √d?": lambda s: [len(s.q[0]), river_and_money(s)[0], *river_and_money(s.but(scaled=True))],
    "Who bit whom?": lambda s: [
        moved_by_reversing(s) < 1e-9,
        moved_by_reversing(s.but(positions=True)) > 1,
    ],
    "Several heads, several questions": lambda s: [reads(s, 0)[0], reads(s, 1)[2], s.given.heads == 2],
    "A real model tells the senses apart": lambda s: [
        *(s.given.layer, s.cosines[0][1], across := np.array(s.cosines)[:2, 2:].max()),
        min(s.cosines[0][1], s.cosines[2][3]) > across + 0.2,
    ],
    "Where does a real head read?": real_head,
    "To predict the next word, do not peek": lambda s: [
        *river_and_money(s),
        not np.triu(s.weights[0], 1).any(),
    ],
    "A GPT predicts the next token": lambda s: [
        *(s.frame.reading.config.layers, s.next[0][1]),
        order_of(s)[0] == " bank" and "".join(s.tokens) == "She put her money in the",
    ],
    "Writing, one token at a time": lambda s: [
        *(low := 0.5, s.but(temperature=low).next[0][1], high := 2, s.but(temperature=high).next[0][1]),
        order_of(s.but(temperature=low)) == order_of(s) == order_of(s.but(temperature=high)),
        order_of(s)[0] == " bank",
    ],
    "Train one yourself": lambda s: [
        *(s.bigram_loss, s.step, limit := 0.1, s.validation_loss < limit / 4),
        s.bigram_loss > np.log(10),
        order_of(s)[0] == s.tokens[-2],
    ],
}
