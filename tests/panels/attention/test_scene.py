import json
import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.export.variants import variant
from nnviz.core.attention_head import MOST_TOKENS, head_changes
from nnviz.core.formula import numbers_in
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import edited
from nnviz.core.study.questions import asked, verdicts
from nnviz.formats.errors import InputError
from nnviz.model.transformer.attention import attend
from nnviz.model.transformer.layers import Linear
from nnviz.panels.attention.scene.settings import AttentionSettings
from tests.support import check_arithmetic, laid_out, layout_faults, scene_of, seek

CASES = json.loads((Path(__file__).parents[2] / "data/transformer_reference/attention.json").read_text())
GIVEN = ("vectors", "query", "key", "value", "heads", "scaled", "causal")


def numbers(source, **changes):
    return scene_of(f"attention/{source}", **changes).frame().numbers()


def real_head(count=24, width=384, size=32, causal=True):
    """A scene as another panel sends it, and the model's own pass, in single precision."""
    random = np.random.default_rng(0)
    x = random.standard_normal((count, width), np.float32)
    head = [
        Linear(random.standard_normal((width, size), np.float32) / 15, random.random(size, np.float32))
        for _ in "qkv"
    ]
    changes = head_changes(
        [f"piece{k}" for k in range(count)], x, head, causal=causal, word=-2, origin="A head"
    )
    scene = open_scene(State(edited(AttentionSettings(), changes)))
    return scene, attend(*(layer.forward(x) for layer in head), causal=causal)


@pytest.mark.parametrize("case", CASES)
def test_it_matches_the_reference(case):
    found = numbers("bank-en", **{name: case[name] for name in GIVEN})
    assert_allclose(found["weights"], case["weights"], atol=1e-14)
    assert_allclose(found["output"], case["output"], atol=1e-14)
    assert_allclose(found["k"], np.array(case["vectors"]) @ case["key"])


@pytest.mark.parametrize("step_by", ["token", "matrix"])
@pytest.mark.parametrize("heads", [1, 2])
def test_every_step_is_right_with_everything_switched_on(qapp, step_by, heads):
    changes = {name: CASES[0][name] for name in GIVEN} | {"heads": heads, "causal": True, "positions": True}
    scene = scene_of("attention", 0, **changes, step_by=step_by, word=2, value_bias=[1, 2, 3, 4])
    checked = [check_arithmetic(seek(scene, k).frame().explanation()) for k in range(1, scene.end + 1)]
    assert all(checked[:-1])
    frame = scene.frame()
    for quantity in frame.whole.quantities():
        assert quantity.given or all(check_arithmetic(frame.explain(number.id)) for number in quantity)


def test_positions_are_the_sines_and_cosines_of_the_first_transformer():
    x = numbers("bank-en", vectors=np.zeros((3, 4)), positions=True)["x"]
    assert_allclose(x[0], [0, 1, 0, 1])
    assert_allclose(x[2], [math.sin(2), math.cos(2), math.sin(0.02), math.cos(0.02)])


def test_scores_are_scaled_and_not_masked():
    scores = numbers("mask-en")["scores"]
    assert_allclose(scores[0, 1], np.array([3, 2, 4]) / math.sqrt(2))


@pytest.mark.parametrize("language", ["en", "pt"])
def test_each_preset_shows_why(language):
    def row(source, **changes):
        frame = scene_of(f"attention/{source}-{language}", **changes).frame()
        return frame.numbers()["weights"][:, frame.reader]

    assert row("scaling").max() > 0.95 and row("scaling", scaled=True).max() < 0.7
    assert not row("mask")[0, 2] and row("mask", causal=False).argmax() == 2
    assert row("heads")[0, 0] > 0.95 and row("heads")[1, 2] > 0.95 and row("heads", heads=1).max() < 0.5
    source = f"positions-{language}"
    backwards = numbers(source)["tokens"][::-1]
    assert_allclose(numbers(source, tokens=backwards)["output"][::-1], numbers(source)["output"])
    moved = numbers(source, tokens=backwards, positions=True)["output"][::-1]
    assert np.abs(moved - numbers(source, positions=True)["output"]).max() > 0.5


def test_a_word_keeps_its_vector_and_is_still_followed_in_a_new_sentence():
    settings = scene_of("attention/bank-en", tokens=["bank", "of", "money"]).settings
    assert (settings.vectors[0], settings.vectors[2], settings.word) == ((1, 1), (3, 0), 1)
    assert settings.features == ("money", "outdoors")


def test_what_is_not_given_is_resized():
    settings = scene_of("attention/bank-en", vectors=np.ones((2, 3)), heads=3).settings
    assert settings.tokens == ("money", "by") and settings.features == ()
    assert np.shape(settings.query) == np.shape(settings.key) == np.shape(settings.value) == (3, 3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tokens": ["a", "b"], "vectors": [[1, 2]]}, "one row for each token"),
        ({"vectors": [[1, 2], [3]]}, "equally long"),
        ({"vectors": [[1, 2]] * 2, "query": [[1, 2]] * 3}, "query needs 2 rows"),
        ({"query": [[1]] * 2, "key": [[1, 2]] * 2}, "equally many columns"),
        ({"query": [[1, 2, 3]] * 2, "heads": 2}, "cannot share the 3 columns"),
        ({"key_bias": [1]}, "needs 2 numbers"),
        ({"word": 6}, "no token 6"),
        ({"tokens": ["a"] * (MOST_TOKENS + 1)}, "at most 128 tokens"),
        ({"vectors": np.ones((100, 2000)), "query": np.ones((2000, 64))}, "numbers in all"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        scene_of("attention/bank-en", **changes)


def test_a_question_is_graded_by_the_whole_matrix_or_by_its_last_entry():
    frame = scene_of("attention/positions-en", "end").frame()
    shown = [f"{number.value:.3f}" for number in asked(frame)]
    assert len(shown) == 6 and verdicts(frame, shown[-1]) == [True]
    assert verdicts(frame, " ".join([f"{float(shown[0]) + 0.1:.3f}", *shown[1:]])) == [False] + [True] * 5


@pytest.mark.parametrize("source", ["bank-pt", "scaling-en", "mask-en", "heads-en"])
def test_a_worksheet_gives_nothing_that_it_should_ask_for(source):
    frame, steps, _frames = variant(Slide(scene_of(f"attention/{source}", causal=True).state()), 1)
    results = {number.id for step in steps for number in step.results()}
    operands = [n for step in steps for equation in step.equations for n in numbers_in(equation.formula)]
    assert len(frame.settings.tokens) == 3 and frame.whole.output[frame.reader, 1].id in results
    assert all(number.given for number in operands if number.id not in results)


def test_a_real_head_has_the_models_weights_and_is_saved_whole():
    scene, model = real_head(40, 768, 64)
    lesson = Lesson(panels={"attention": Slide(scene.state())}, current="attention")
    state = lesson_file.decode(lesson_file.encode(lesson), "saved").panels["attention"].state
    assert state.settings == scene.settings and state.settings.word == 39
    found = open_scene(state).frame().numbers()
    assert_allclose(found["weights"], model.weights, atol=2e-5)
    assert_allclose(found["output"], model.output, atol=1e-4)


@pytest.mark.parametrize("step_by", ["token", "matrix"])
def test_a_real_head_is_legible_and_right_at_every_step(qapp, step_by):
    scene, _model = real_head()
    scene.edit(edited(scene.settings, {"step_by": step_by}), None)
    for position in range(scene.end + 1):
        frame = seek(scene, position).frame()
        assert check_arithmetic(frame.explanation()) or frame.topic in ("overview", "everyone")
        for size in ((740, 480), (1173, 660)):
            assert not layout_faults(laid_out(frame, size), size)


def test_edited_numbers_no_longer_claim_to_be_the_models():
    settings = real_head(3, 4, 2)[0].settings
    assert edited(settings, {"word": 1}).origin == "A head"
    assert edited(settings, {"scaled": False}).origin == ""
