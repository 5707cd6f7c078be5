"""A pretrained GPT-2: a toy one from a folder, and the presets' stored results."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from safetensors.numpy import load_file

from nnviz.app import sources
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import preset
from nnviz.core import models
from nnviz.core.formula import Id
from nnviz.core.frame import Lacking
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.panels.registry import PANELS
from tests.model_folders import REFERENCE, WORDS, model_folder
from tests.support import check_arithmetic, exported, scene_of, seek

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def scene(tmp_path):
    folder = model_folder(tmp_path, "gpt2-gelu_new")
    return seek(sources.adjusted(preset("transformer"), [folder], ["prompt=the bank of"]), 0)


def change(scene, **changes):
    scene.edit(edited(scene.settings, changes), scene.data)
    return seek(scene, scene.position).frame()


def test_the_next_tokens_are_those_of_the_reference(scene):
    expected = load_file(REFERENCE / "gpt2-gelu_new" / "expected.safetensors")
    first, *rest = expected["ids"][0].tolist()
    frame = change(scene, prompt=WORDS[first], written=rest, temperature=2)
    powers = np.exp(expected["logits"][0, -1] / 2)
    assert_allclose([p for _, p in frame.numbers()["next"]], np.sort(powers / powers.sum())[:0:-1], rtol=1e-4)
    assert frame.numbers()["next"][0][0] == WORDS[powers.argmax()]


def test_playing_writes_on_and_an_edit_keeps_what_is_written(scene):
    texts = [seek(scene, position).frame().text.ids for position in (9, 3, 9)]
    assert len(texts[0]) == 9 and texts[1] == texts[0][:3] and texts[2] == texts[0]
    assert len(scene.frame().tokens) == 8  # the model's limit
    seek(scene, 3)
    best = change(scene, top_k=1).calculation.best[0]
    assert seek(scene, 4).frame().text.ids == (*texts[1], best)
    assert change(scene, prompt="the river").numbers()["tokens"] == ("the", "river") and scene.position == 0


def test_too_long_a_prompt_is_refused_and_nothing_is_lost(scene):
    before = scene.frame().numbers()
    with pytest.raises(InputError, match="limit of 8 tokens"):
        change(scene, prompt="bank " * 9)
    assert scene.frame().numbers() == before


def test_a_model_that_cannot_be_read_any_more_says_so_over_the_old_results(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "_loaded", {})
    (tmp_path / "gpt2-gelu_new" / "model.safetensors").write_bytes(b"")
    with pytest.raises(InputError, match="is damaged"):
        change(scene, prompt="money")
    assert "earlier text. model.safetensors is damaged" in scene.frame().notice().text
    assert scene.frame().numbers()["text"] == "the bank of"


def test_a_lesson_opens_without_the_model_and_holds_no_path(scene, tmp_path, monkeypatch):
    unsilenced = seek(scene, 2).frame().numbers()
    shown = change(scene, silenced=[(0, 1)]).numbers()
    assert shown["next"] != unsilenced["next"]
    saved = lesson_file.encode(Lesson(panels={"transformer": Slide(scene.state())}, current="transformer"))
    monkeypatch.setattr(models, "_folders", {})
    monkeypatch.setattr(models, "_loaded", {})
    state = lesson_file.decode(saved, "saved").panels["transformer"].state
    assert tmp_path.name not in repr(state)
    opened = seek(open_scene(state), state.position)
    assert opened.frame().numbers() == shown and opened.frame().notice() is None
    assert change(opened, temperature=0.5).numbers()["next"][0][1] > shown["next"][0][1]
    assert isinstance(change(opened, prompt="money").notice(), Lacking)


def test_every_kind_of_number_has_a_formula_that_gives_it(scene):
    frame = scene.frame()
    places = {
        "stream": [(0, 1, 2), (4, 2, 7)],
        "mean": [(3, 1)],
        "deviation": [(2, 2)],
        "normalised": [(1, 0, 3)],
        "update": [(2, 2, 5), (3, 1, 0)],
        "weight": [(1, 1, 2, 1)],
        "z": [(1, 2, 9)],
        "neuron": [(0, 1, 15)],
        "score": [(3,)],
        "power": [(3,)],
        "total": [()],
        "p": [(9,)],
    }
    assert all(check_arithmetic(frame.explain(Id(name, at))) for name in places for at in places[name])


@pytest.mark.parametrize("stored", [False, True])
def test_a_head_opens_in_attention_with_its_own_numbers(scene, stored):
    frame = change(scene_of("transformer/distilgpt2") if stored else scene, block=1, head=1)
    sent = open_scene(State(edited(PANELS["attention"].scene.settings_type(), frame.sending())))
    found, attention = seek(sent, "end").frame().numbers(), frame.calculation.attention(1)
    assert_allclose(np.squeeze(found["weights"]), attention.weights[1], atol=1e-5)
    assert_allclose(found["v"], attention.v[1], atol=1e-5)


def test_its_writing_is_exported_as_an_animation(scene, qapp, monkeypatch):
    monkeypatch.setattr("nnviz.app.export.animation._SMOOTH_FRAMES", 3)
    gif = Image.open(io.BytesIO(exported(seek(scene, 2), Lesson(), ".gif", "light", (100, 100))))
    assert gif.n_frames == 3


def test_without_the_model_another_position_asks_for_it(scene, qapp, monkeypatch):
    state = seek(scene, 2).state()
    monkeypatch.setattr(models, "_folders", {})
    monkeypatch.setattr(models, "_loaded", {})
    opened = open_scene(state)
    lacking = [isinstance(seek(opened, position).frame().notice(), Lacking) for position in (1, 2, 3, 2)]
    assert lacking == [True, False, True, False]
    with pytest.raises(InputError, match="needs the model"):
        exported(opened, Lesson(), ".gif", "light", (100, 100))


def test_after_undo_or_on_a_slide_a_head_still_opens_with_the_models_matrices(scene):
    state = seek(scene, 2).state()
    assert seek(open_scene(state), 2).frame().sending() == scene.frame().sending()
