"""What lesson 6 says, as the model computes it. See `Facts`."""

import numpy as np

from tests.course.facts import Facts
from tests.course.slides import limits


def changed(s, table):
    return int(np.any(getattr(s, f"new_{table}") != getattr(s, table), axis=1).sum())


def draw_exponent(s):
    """From the chances of the commonest and the rarest word that can be drawn."""
    counts, chances = np.array(s.counts), np.array(s.noise_distribution)
    common, rare = chances.argmax(), np.where(chances > 0, chances, 1).argmin()
    return np.log(chances[common] / chances[rare]) / np.log(counts[common] / counts[rare])


def saving(s):
    return s.balanced_mean_length - s.mean_code_length


def costs(s):
    return s.slide("What did we save?")


def rows_changed(s):
    return changed(s, "output_vectors") + changed(s, "input_vectors")


def rows_that_learn(s):
    choices = [2, changed(s, "output_vectors"), rows_changed(s), rows_changed(s.but(objective="softmax"))]
    return Facts(
        words=[
            *(2 * len(s.vocabulary), rows_changed(s)),
            *(changed(s, "output_vectors"), changed(s, "input_vectors"), s.loss, s.loss_after),
        ],
        question=choices,
        answer=[count == rows_changed(s) for count in choices],
    )


def guessing_game(s):
    size, questions = costs(s).vocabulary_size, costs(s).hierarchical_softmax
    return Facts(
        words=[size, questions],
        question=[size, questions - 1, 2 ** (questions - 1), questions],
        answer=questions,
    )


def tree_learns(s):
    forks = np.flatnonzero(np.any(s.grad_node_vectors, axis=1)).tolist()
    return Facts(
        words=[len(forks), s.loss, s.loss_after],
        answer=[forks == chosen for chosen in ([0, 1, 2, 3], [0, 2], [2], [])],
    )


def two_meanings(s):
    cosines, uses = ([sense[key] for sense in s.senses] for key in ("cosine", "occurrences"))
    between = np.ptp(cosines) < 0.1
    return Facts(
        words=[
            max(cosines),
            sorted(bool({"account", "dinheiro"} & set(sense["words"])) for sense in s.senses)
            == [False, True],
            sorted(bool({"river", "parque"} & set(sense["words"])) for sense in s.senses) == [False, True],
        ],
        question=[min(uses) > 0.7 * max(uses)],
        answer=[between, not between, False],
    )


FACTS = {
    "The trouble is the denominator": lambda s: [costs(s).vocabulary_size, costs(s).softmax],
    "First idea: real pair, or noise?": lambda s: Facts(
        words=[draw_exponent(s), s.stage == "draw"], why=[draw_exponent(s)]
    ),
    "One sigmoid for each pair": lambda s: Facts(
        words=[
            *(*s.sigmoids, s.loss),
            sum(s.but(objective="softmax").y),  # what a distribution sums to, and these do not
            sum(s.sigmoids) > 1.5,
            list(s.output_words) == [s.word(word) for word in ("gato", "cachorro", "jardim")],
        ],
        why=[*s.labels[:2]],
    ),
    "Which rows learn?": rows_that_learn,
    "Second idea: a guessing game": guessing_game,
    "Build Huffman’s tree": lambda s: Facts(
        words=[*(merge[2] for merge in s.merges), s.mean_code_length, s.entropy_bits],
        why=[*map(int, s.codes[s.word("cachorro")])],  # left, and then right
    ),
    "Short paths for frequent words": lambda s: Facts(
        words=[
            *(s.mean_code_length, s.balanced_mean_length),
            abs(saving(s.but(counts=dict.fromkeys(s.given.counts, 1)))) < 1e-9,
        ],
        why=[s.mean_code_length, s.balanced_mean_length, len(s.codes["a"]) == 1],
    ),
    "Your turn: reshape the tree": lambda s: Facts(challenge=limits(s)),
    "Hierarchical softmax: follow the path": lambda s: [
        *(*s.path_probabilities, s.probability, s.probability_sum),
        s.target_word == s.word("corre"),
    ],
    "The tree learns": tree_learns,
    "Your turn: steer down the tree": lambda s: Facts(
        challenge=[
            *limits(s),
            s.codes[s.word("late")] == "100" and s.word_probabilities[3] == s.probability,
        ]
    ),
    "What did we save?": lambda s: Facts(
        words=[
            *(s.softmax, s.hierarchical_softmax, s.negative_sampling, s.given.negative_samples, s.huffman),
            (larger := s.but(vocabulary_size=10 * s.vocabulary_size)).hierarchical_softmax,
            larger.negative_sampling == s.negative_sampling,
        ],
        why=[s.negative_sampling - s.given.negative_samples, s.huffman < s.hierarchical_softmax],
    ),
    "One vector, two meanings": two_meanings,
}
