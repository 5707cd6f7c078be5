"""Training: what it learns, that it repeats exactly, and that it never ends in NaN."""

import subprocess
import sys
import weakref
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nnviz import RESOURCES
from nnviz.core.runs.word_corpus import HISTORY, CorpusTrainer
from nnviz.formats.words.text import corpus_of
from nnviz.model.word2vec.options import LIMITS, Options, UntrainableError, options_for
from nnviz.model.words.corpus import Corpus

KINDS = list(product(["skipgram", "cbow"], ["negative", "hierarchical", "softmax"]))
every_kind = pytest.mark.parametrize(("model", "objective"), KINDS)


def topics(sentences):
    """Sentences of six words, all from a0 to a9, or all from b0 to b9."""
    numbers = np.random.default_rng(0).integers(10, size=(sentences, 6))
    return corpus_of(
        "".join(" ".join(f"{'ab'[i % 2]}{n}" for n in row) + ".\n\n" for i, row in enumerate(numbers))
    )


def trained(corpus, **chosen):
    trainer = CorpusTrainer(corpus, options_for(corpus, **chosen))
    list(trainer.run())
    return trainer


def unit(trainer):
    return trainer.vectors / np.linalg.norm(trainer.vectors, axis=1, keepdims=True)


@pytest.fixture(params=["short", "long"])
def either_length(request, monkeypatch):
    """A short text trains by its own rules, and then by those for a long one."""
    if request.param == "long":
        monkeypatch.setattr("nnviz.model.word2vec.plan.LONG_TEXT", 0)
        monkeypatch.setattr("nnviz.model.word2vec.plan.LONG_VOCABULARY", 0)


@every_kind
def test_words_of_one_topic_end_up_together(model, objective):
    trainer = trained(topics(200), model=model, objective=objective, epochs=15)
    is_a = np.array([word[0] == "a" for word in trainer.words])
    cosines, same = unit(trainer) @ unit(trainer).T, is_a[:, None] == is_a
    assert cosines[same].min() > cosines[~same].max()
    assert trainer.history[1][-1] < trainer.history[1][0] - 0.3
    assert (trainer.position, trainer.words_done, trainer.vectors.dtype) == (15, 18_000, np.float32)


def test_a_long_text_of_few_words_learns_its_topics():
    corpus = topics(200)
    tokens = np.tile(corpus.tokens, 400)
    corpus = Corpus.ranked(list(corpus.words), tokens, np.arange(0, len(tokens), 6))
    trainer = trained(corpus, objective="hierarchical", dimensions=8, epochs=2)
    is_a = np.array([word[0] == "a" for word in trainer.words])
    cosines, same = unit(trainer) @ unit(trainer).T, is_a[:, None] == is_a
    assert cosines[same].min() > cosines[~same].max()


@every_kind
def test_pauses_and_snapshots_change_nothing(model, objective, monkeypatch, either_length):
    monkeypatch.setattr("nnviz.model.word2vec.plan.SORTED_PIECES", 2)
    monkeypatch.setattr("nnviz.model.word2vec.plan._LONG_SORTED_PIECES", 2)
    corpus = topics(250)
    options = options_for(corpus, model=model, objective=objective, epochs=2, learning_rate=0.5)
    straight, paused, positions = CorpusTrainer(corpus, options), CorpusTrainer(corpus, options), []
    list(straight.run())
    while not paused.finished:
        list(islice(paused.run(), 7))
        list(islice(paused.run(), 10))
        paused = CorpusTrainer(corpus, options, paused.snapshot())
        positions.append(paused.position)
    assert any(position % 1 for position in positions)
    assert_array_equal(np.vstack(paused.tables), np.vstack(straight.tables))
    assert_array_equal(paused.history, straight.history)


def test_another_process_gets_the_same_vectors_from_the_same_seed():
    text = "the sun shines by day. The moon shines by night."
    script = f"""
from nnviz.formats.words.text import corpus_of
from nnviz.model.word2vec.options import options_for
from nnviz.core.runs.word_corpus import CorpusTrainer
corpus = corpus_of({text!r})
trainer = CorpusTrainer(corpus, options_for(corpus, seed=3, epochs=9))
list(trainer.run())
print(trainer.vectors.tobytes().hex(), end="")"""
    other = subprocess.check_output([sys.executable, "-c", script], cwd=RESOURCES.parent, text=True)
    same, different = (
        trained(corpus_of(text), seed=seed, epochs=9).vectors.tobytes().hex() for seed in (3, 4)
    )
    assert other == same != different


@every_kind
@pytest.mark.parametrize(
    "text", ["a b", "a b c " * 7000, "a " * 3000 + "b"], ids=["two", "three", "lopsided"]
)
def test_the_defaults_do_not_diverge_on_a_tiny_vocabulary(model, objective, text):
    trainer = trained(corpus_of(text), model=model, objective=objective, epochs=10)
    assert not trainer.diverged
    assert np.abs(trainer.vectors).max() < 5


@every_kind
def test_the_defaults_do_not_diverge_on_a_few_frequent_words_and_many_rare_ones(model, objective):
    corpus = corpus_of(" ".join(f"w{int(300**x)}" for x in np.random.default_rng(0).random(3000)))
    trainer = CorpusTrainer(corpus, options_for(corpus, model=model, objective=objective))
    list(trainer.run(20))
    assert not trainer.diverged


@every_kind
def test_settings_at_their_limits_end_on_finite_vectors(model, objective):
    corpus, random = topics(20), np.random.default_rng(0)
    for _ in range(12):
        names = "dimensions", "window", "negatives", "learning_rate"
        chosen = {name: LIMITS[name][random.integers(2)] for name in names}
        chosen["subsample"] = random.choice([0, 1e-300, 1e-3, 1])
        trainer = trained(corpus, model=model, objective=objective, epochs=3, **chosen)
        assert trainer.finished
        assert np.isfinite(np.vstack(trainer.tables)).all()
        assert np.isfinite(trainer.history).all()


def test_divergence_stops_training_and_survives_a_snapshot():
    corpus = corpus_of(" ".join(f"w{n}" for n in np.random.default_rng(0).integers(300, size=900)))
    trainer = trained(corpus, model="cbow", learning_rate=1000, negatives=50)
    assert trainer.diverged
    assert trainer.position < trainer.options.epochs
    again = CorpusTrainer(corpus, trainer.options, trainer.snapshot())
    list(again.run())
    assert (again.diverged, again.position) == (True, trainer.position)
    assert_array_equal(again.vectors, trainer.vectors)


def test_run_stops_where_asked_and_the_history_stays_short():
    corpus = corpus_of("a b c d")
    trainer = CorpusTrainer(corpus, options_for(corpus, epochs=3 * HISTORY))
    list(trainer.run(0))
    assert (trainer.ready, trainer.position, len(trainer.history[1])) == (True, 0, 0)
    list(trainer.run(2))
    assert trainer.position == 2
    list(trainer.run(10**6))
    assert (trainer.position, len(trainer.history[0])) == (3 * HISTORY, HISTORY)


def test_a_dropped_trainer_frees_its_tables_at_once():
    trainer = CorpusTrainer(topics(20), Options())
    list(trainer.run(1))
    vectors = weakref.ref(trainer.vectors)
    del trainer
    assert vectors() is None


def test_rare_words_get_no_vector():
    trainer = trained(corpus_of("a b rare a b"), min_count=2, epochs=1)
    assert (trainer.words, len(trainer.vectors), trainer.words_done) == (("a", "b"), 2, 4)


@pytest.mark.parametrize(
    ("text", "chosen", "cause"),
    [
        ("", {}, "empty"),
        ("a a a", {}, "one-word"),
        ("a a b", {"min_count": 2}, "min-count"),
        ("Sun.\n\nMoon.\n\nSun.", {}, "no-pairs"),
        (" ".join(f"w{n}" for n in range(10_001)), {"objective": "softmax"}, "softmax-words"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_an_untrainable_text_names_the_cause(text, chosen, cause):
    corpus = corpus_of(text) if text else Corpus.ranked([], np.zeros(0, np.int32), np.zeros(0, int))
    with pytest.raises(UntrainableError) as caught:
        trained(corpus, **chosen)
    assert caught.value.cause == cause


def test_bad_options_and_snapshots_are_refused():
    for chosen in {"window": 0}, {"learning_rate": np.nan}, {"model": "glove"}:
        with pytest.raises(ValueError, match=r"must be|no such"):
            Options(**chosen)
    trainer = trained(topics(5), epochs=1)
    good = trainer.snapshot()
    for change in {"inputs": good.inputs[1:]}, {"outputs": good.outputs * np.nan}, {"position": -1.0}:
        with pytest.raises(ValueError, match="snapshot"):
            CorpusTrainer(trainer.corpus, trainer.options, replace(good, **change))
