"""Known draws of the random streams. Exercise numbers and saved lessons rely on them, and NumPy does not
promise that a seed gives the same numbers in its next version.

tests/data/known_draws.json holds what version 1.0.0 drew. If a new NumPy fails here, keep the old one or draw
the old numbers some other way: new values in that file would change every saved lesson and printed worksheet.
"""

import json
from functools import partial

import numpy as np
import pytest

from nnviz.model.data import datasets, folds
from nnviz.model.data.wave import noisy_wave
from nnviz.model.descent.race import batch_shares
from nnviz.model.dropout import draw_masks
from nnviz.model.initializers import random_stream
from nnviz.model.word2vec.sampling import Noise
from nnviz.panels.registry import PANELS
from tests.examples import DATA
from tests.support import scene_of

KNOWN = json.loads((DATA / "known_draws.json").read_text(encoding="utf-8"))
SEED = 7
MANY = 100_000  # enough to meet the rare branches of a method, such as the tail of the normal distribution

pytestmark = pytest.mark.claim


def ends(values):
    """Each draw moves the stream on, so the last few depend on all the others."""
    return [*values[:3], *values[-3:]]


def start_weights(name):
    return scene_of("boundary/xor", 0, hidden=[2], init=name, seed=SEED).runs[0].network.parameters


def after_dropout_and_shuffling():
    scene = scene_of("boundary/xor", 2, hidden=[3], size=40, batch_size=5, keep=0.5, seed=SEED)
    return scene.runs[0].network.parameters


def word_vector(epochs, **changes):
    """The start vectors, subsampling, the order, the windows and the negatives all leave their mark on it."""
    return scene_of("embeddings/map", epochs, seed=SEED, **changes).frame().space.vectors[0, :4]


def exercise(source):
    return scene_of(source, 0).exercise(SEED)


# Every method of NumPy's generator that the program calls, in each form that has an algorithm of its own.
METHODS = {
    "random": lambda random: ends(random.random(MANY)),
    "random float32": lambda random: ends(random.random(MANY, np.float32)),
    "uniform": lambda random: ends(random.uniform(-1, 1, MANY)),
    "standard_normal": lambda random: ends(random.standard_normal(MANY)),
    "integers": lambda random: ends(random.integers(-80, 81, MANY)),
    "integers one by one": lambda random: [random.integers(bound) for bound in (2, 10, 1000, 10**6)],
    "integers with the endpoint": lambda random: ends(random.integers(1, 5, MANY, endpoint=True)),
    "choice": lambda random: ends(random.choice(np.arange(10, 100), MANY)),
    "choice without replacement": lambda random: random.choice(12, 8, replace=False),
    "choice with probabilities": lambda random: random.choice(3, 12, p=[0.5, 0.25, 0.25]),
    "permutation": lambda random: ends(random.permutation(MANY)),
    "permutation of values": lambda random: random.permutation([2, 3, 5, 7, 11, 13]),
    "advance": lambda random: np.random.Generator(random.bit_generator.advance(MANY)).random(3),
}
USES = {
    "far seeds": lambda: [random_stream(seed, "points", 3).random() for seed in (-1, 2**40)],
    "default_rng": lambda: np.random.default_rng(0).integers(-9, 10, 8),
    "points": lambda: datasets.generate("moons", 4, 0.3, seed=SEED)[0],
    "wave": lambda: np.column_stack(noisy_wave(3, 0.3, SEED)),
    "split": lambda: np.flatnonzero(datasets.split(30, 0.2, SEED, np.arange(30) % 3)),
    "folds": lambda: folds.k_fold(12, 3, SEED),
    "uniform start weights": partial(start_weights, "xavier-uniform"),
    "normal start weights": partial(start_weights, "he"),
    "batches of descent": lambda: batch_shares(8, 2, range(6), SEED).nonzero()[1],
    "dropout masks": lambda: draw_masks(3, 4, 0.5, SEED),
    "negatives": lambda: Noise(np.arange(9, 0, -1)).draw(random_stream(SEED, "negatives"), 12, without=1),
    "a network's training": after_dropout_and_shuffling,
    "word2vec's examples": lambda: scene_of("word2vec/cbow-en", 200, seed=SEED).frame().values.old.inputs[:2],
    "start word vectors": partial(word_vector, 0),
}
TRAININGS = {
    f"{model} with {objective}": partial(word_vector, 1, model=model, objective=objective)
    for model in ("skipgram", "cbow")
    for objective in ("negative", "hierarchical")
}


def plain(value):
    return json.loads(json.dumps(value, default=lambda array: array.tolist()))


@pytest.mark.parametrize("name", METHODS)
def test_each_method_draws_what_it_drew(name):
    drawn = METHODS[name](random_stream(SEED, "known"))
    np.testing.assert_allclose(drawn, KNOWN["methods"][name], rtol=1e-14)


@pytest.mark.parametrize("name", USES)
def test_each_use_of_a_seed_gives_what_it_gave(name):
    np.testing.assert_allclose(USES[name](), KNOWN["uses"][name], rtol=1e-9)


@pytest.mark.parametrize("name", TRAININGS)
def test_word_vectors_train_on_the_same_draws(name):
    np.testing.assert_allclose(TRAININGS[name](), KNOWN["trainings"][name], rtol=1e-3)  # they are float32


@pytest.mark.parametrize("source", KNOWN["exercises"])
def test_an_exercise_keeps_its_numbers(source):
    assert plain(exercise(source)) == KNOWN["exercises"][source]


def test_every_panel_with_exercises_has_a_known_one():
    known = {source.split("/")[0] for source in KNOWN["exercises"]}
    assert {panel for panel in PANELS if exercise(panel) is not None} <= known
