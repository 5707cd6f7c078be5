"""The small model: what it learns from, how it is scored, and what it writes."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.core.formula import Id
from nnviz.core.runs import language_model
from nnviz.core.scene import open_scene
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.model.transformer import gpt
from nnviz.model.transformer.dataset import task_dataset, text_dataset
from nnviz.panels.registry import PANELS
from tests.support import check_arithmetic, scene_of, seek

SCENE = PANELS["transformer"].scene
SMALL = {"layers": 1, "heads": 2, "width": 16, "context": 8}
RHYME = "The cat sat.\nThe dog ran.\n" * 40


def own(text, position=0, **changes):
    return scene_of("transformer", position, SCENE.parse(text), **SMALL | changes)


def change(scene, **changes):
    scene.edit(edited(scene.settings, changes), scene.data)
    return seek(scene, scene.position).frame()


@pytest.mark.parametrize("length", [400, 60_000])
def test_whole_stretches_are_held_out(length):
    dataset = text_dataset(list(map(str, range(length))), np.arange(length), 0, length)
    assert sorted([*dataset.train, *dataset.held_out]) == list(range(length))
    assert len(dataset.held_out) == length / 10 and (np.diff(dataset.held_out) != 1).sum() < 10
    ids, targets = dataset.windows(dataset.train, np.array([0, 1 - 1e-12]), 8)
    assert (ids[0, 0], targets[1, -1]) == (0, length - 1) and (targets == ids + 1).all()


@pytest.mark.parametrize(("task", "solve"), [("reverse", reversed), ("sort", sorted)])
def test_a_task_scores_only_answers_to_questions_that_it_never_trains_on(task, solve):
    dataset = task_dataset(task)
    train, held_out = (
        {"".join(dataset.vocabulary[id] for id in line) for line in part.reshape(-1, 14)[:2000].tolist()}
        for part in (dataset.train, dataset.held_out)
    )
    assert all(line[6:] == f"={''.join(solve(line[:6]))}\n" for line in train) and not train & held_out
    targets = dataset.spread(dataset.held_out, 100, 13).targets
    assert (targets[:, :6] == gpt.UNSCORED).all() and (targets[:, 6:] >= 0).all()


def test_the_losses_are_those_of_a_count_and_of_the_probabilities():
    frame = own(RHYME, 1).frame()
    dataset, (ids, targets) = frame.dataset, frame.run.model.measured[1]
    pairs, firsts = Counter(pairwise(dataset.train)), Counter(dataset.train[:-1])
    chances = [
        (pairs[a, b] + 0.1) / (firsts[a] + 0.1 * len(dataset.vocabulary))
        for a, b in zip(ids.flat, targets.flat, strict=True)
    ]
    assert frame.numbers()["bigram_loss"] == pytest.approx(-np.mean(np.log(chances)))
    powers = np.exp(gpt.logits(frame.model, frame.model.forward(ids).output))
    chances = powers[np.arange(ids.size), targets.ravel()] / powers.sum(axis=1)
    assert frame.numbers()["validation_loss"] == pytest.approx(-np.mean(np.log(chances)), rel=1e-5)
    assert [check_arithmetic(frame.explain(Id("loss", (kind,)))) for kind in range(3)] == [1, 1, 1]


@pytest.mark.claim
def test_samples_go_from_noise_to_copies_and_a_lesson_keeps_them():
    scene = own(RHYME, 10, learning_rate=0.01)
    found = scene.frame().numbers()
    assert found["validation_loss"] < found["bigram_loss"] / 2
    assert not any(sample["copied"] for sample in found["samples"][:4])
    assert all(sample["copied"] == (sample["text"] in RHYME) for sample in found["samples"][-4:])
    assert any(sample["copied"] for sample in found["samples"][-4:])
    lesson = Lesson(panels={"transformer": Slide(scene.state())}, current="transformer")
    state = lesson_file.decode(lesson_file.encode(lesson), "saved").panels["transformer"].state
    assert open_scene(state).frame().numbers() == found
    assert {sample["step"] for sample in seek(scene, 1).frame().numbers()["samples"]} == {0, 25}


@pytest.mark.claim
def test_one_head_reverses_by_reading_backwards_and_silence_undoes_it():
    scene = scene_of("transformer/reverse", "end")
    frame = change(scene, top_k=1)
    frame = change(scene, **frame.writing(6))
    assert frame.numbers()["text"] == "385102=201583"
    assert frame.calculation.attention(0).weights[0, 6:12].argmax(axis=1).tolist() == [5, 4, 3, 2, 1, 0]
    frame = change(scene, written=(), silenced=[(0, 0)], top_k=0)
    assert dict(frame.numbers()["next"]).get("2", 0) < 0.5 and scene.position == scene.end


def test_a_batch_in_pieces_and_a_replay_train_alike(monkeypatch):
    scene = own(RHYME, 1)
    whole = scene.runs[0].parameters
    assert (seek(seek(seek(scene, 2), 0.28), 1).runs[0].parameters == whole).all()
    monkeypatch.setattr(language_model, "_MOST_EFFORT", 3 * len(whole) * 8 * 5)
    assert_allclose(own(RHYME, 1).runs[0].parameters, whole, atol=1e-4)


def test_temperature_and_top_k_shape_the_probabilities_and_the_draws():
    scene = own(RHYME, 1, prompt="The ")
    (first, p), (second, q), *_ = scene.frame().numbers()["next"]
    found = change(scene, temperature=0.5, top_k=2).numbers()["next"]
    assert len(found) == 10 and [token for token, _ in found[:2]] == [first, second]
    assert_allclose([chance for _, chance in found], [p**2, q**2, *[0] * 8] / np.float64(p**2 + q**2))
    drawn = Counter(change(scene, writing_seed=seed).writing(1)["written"][0] for seed in range(100))
    assert len(drawn) == 2 and math.isclose(
        drawn[scene.frame().calculation.best[0]] / 100, found[0][1], abs_tol=0.15
    )


def test_a_prompt_is_cut_as_the_text_is_and_unknown_tokens_are_named():
    frame = own(RHYME, unit="words", prompt="The CAT sat. The zebra").frame()
    assert frame.numbers()["tokens"] == ("the", "cat", "sat", ".", "the", "[?]")
    assert frame.notice().text.endswith("zebra")
    assert own(RHYME, prompt="").frame().numbers()["tokens"] == ("\n",)


def test_a_text_as_people_save_it_is_the_clean_text(tmp_path):
    text = RHYME.replace("dog", "cão")
    untidy = text.replace("ã", "a\u0303").replace(" ", " \t ").replace("\n", "  \r\n\r\n")
    (tmp_path / "a.txt").write_bytes(untidy.encode("utf-16"))
    assert SCENE.read([tmp_path / "a.txt"]).text == text.strip()


@pytest.mark.parametrize(
    ("text", "message"),
    [(" \n", "is empty"), ("A short text.", "needs 90"), ("a" * 5_000_001, "up to 5")],
    ids=len,
)
def test_a_text_that_cannot_train_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        own(text)
