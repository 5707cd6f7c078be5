"""What lesson 6 says, as the model computes it. See `Facts`."""

import numpy as np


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


FACTS = {
    "The trouble is the denominator": lambda s: [costs(s).vocabulary_size, costs(s).softmax],
    "First idea: real pair, or noise?": lambda s: [draw_exponent(s), s.stage == "draw"],
    "One sigmoid for each pair": lambda s: [
        *(*s.sigmoids, s.loss),
        sum(s.but(objective="softmax").y),  # what a distribution sums to, and these do not
        sum(s.sigmoids) > 1.5,
        list(s.output_words) == [s.word(word) for word in ("gato", "cachorro", "jardim")],
    ],
    "Most rows are never touched": lambda s: [
        changed(s, "output_vectors") + changed(s, "input_vectors"),
        *(changed(s, "output_vectors"), changed(s, "input_vectors"), s.loss, s.loss_after),
    ],
    "Second idea: a guessing game": lambda s: [costs(s).vocabulary_size, costs(s).hierarchical_softmax],
    "Build Huffman’s tree": lambda s: [*(merge[2] for merge in s.merges), s.mean_code_length, s.entropy_bits],
    "Short paths for frequent words": lambda s: [
        *(s.mean_code_length, s.balanced_mean_length),
        abs(saving(s.but(counts=dict.fromkeys(s.given.counts, 1)))) < 1e-9,
    ],
    "Hierarchical softmax: follow the path": lambda s: [
        *(*s.path_probabilities, s.probability, s.probability_sum),
        s.target_word == s.word("corre"),
    ],
    "Only the path learns": lambda s: [np.any(s.grad_node_vectors, axis=1).sum(), s.loss, s.loss_after],
    "What did we save?": lambda s: [
        *(s.softmax, s.hierarchical_softmax, s.negative_sampling, s.given.negative_samples, s.huffman),
        (larger := s.but(vocabulary_size=10 * s.vocabulary_size)).hierarchical_softmax,
        larger.negative_sampling == s.negative_sampling,
    ],
    "One vector, two meanings": lambda s: [
        max(sense["cosine"] for sense in s.senses),
        np.ptp([sense["cosine"] for sense in s.senses]) < 0.1,
        sorted(bool({"account", "dinheiro"} & set(sense["words"])) for sense in s.senses) == [False, True],
        sorted(bool({"river", "parque"} & set(sense["words"])) for sense in s.senses) == [False, True],
    ],
}
