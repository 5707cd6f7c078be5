import json
import subprocess
import sys
import unicodedata
import zipfile

import numpy as np
import pytest

from nnviz import RESOURCES
from nnviz.app.jobs.getting_models import opening
from nnviz.app.jobs.work import drained
from nnviz.cli import main
from nnviz.core import models
from nnviz.core.formula import Id
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import edited
from nnviz.formats.hub import ENGLISH
from nnviz.model.words.uses import spans_of, spread
from nnviz.panels.registry import PANELS
from tests.model_folders import model_folder, read_model
from tests.support import check_arithmetic, scene_of

pytestmark = pytest.mark.usefixtures("no_models")
SENTENCES = ["the banks of money", "river banks"]
TYPED = [f"--set=sentences={json.dumps(SENTENCES)}", "--set=word=banks"]


@pytest.fixture
def folder(tmp_path):
    return model_folder(tmp_path, "bert")


def printed(capfd, *words):
    assert main(["export", *map(str, words), "--lang=en", "-o", "-"]) == 0
    return json.loads(capfd.readouterr().out)


def refusal(capfd, out, *words):
    assert main(["export", *map(str, words), "--lang=en", "-o", str(out)]) == 2 and not out.exists()
    return capfd.readouterr().err


def toy_scene(folder, **changes):
    return scene_of("context", model=drained(opening(folder, "bert")), sentences=SENTENCES, **changes)


@pytest.mark.parametrize("layer", [0, 2])
def test_a_word_of_two_pieces_is_their_mean(folder, capfd, layer):
    found = printed(capfd, "context", "--data", folder, *TYPED, f"--set=layer={layer}")
    assert list(found) == ["tokens", "cosines"]
    assert found["tokens"][1] == ["[CLS]", "river", "bank", "##s", "[SEP]"]
    model = read_model(folder).model
    a, b = (
        model.forward(ids).hidden_states[layer][2:4].mean(axis=0)
        for ids in ([1, 3, 4, 9, 7, 6, 2], [1, 5, 4, 9, 2])
    )
    cosine = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    assert np.allclose(found["cosines"], [[1, cosine], [cosine, 1]], atol=1e-6)
    assert (cosine < 0.9999) == (layer > 0)  # in the same position, so only attention parts them


def test_a_cosine_is_traced_down_to_the_pieces(folder):
    frame = toy_scene(folder, word="banks").frame()
    vectors, (a, b) = frame.vectors, frame.names
    numbers = vectors.cosine(a, b), vectors.dot(a, b), vectors.length(a), vectors.components[a][0, 3]
    assert [check_arithmetic(frame.explain(number.id)) for number in numbers] == [1, 1, 1, 1]
    assert vectors.cosine(a, b).value == frame.cosines[0, 1]


def test_a_lesson_keeps_the_results_and_neither_the_model_nor_its_path(folder, tmp_path, capfd):
    lesson, words = tmp_path / "aula.nnviz", [folder / "config.json", *TYPED]
    assert main(["export", *map(str, words), "-o", str(lesson)]) == 0
    right = [printed(capfd, *words, f"--set=layer={layer}") for layer in (1, 2)]
    assert tmp_path.name.encode() not in zipfile.ZipFile(lesson).read("lesson.json")
    models._folders.clear()
    models._loaded.clear()
    assert [printed(capfd, lesson, f"--set=layer={layer}") for layer in (1, 2)] == right
    assert printed(capfd, lesson, "--set=word=money")["cosines"] == [[pytest.approx(1)]]
    assert "Open its folder" in refusal(capfd, tmp_path / "a.png", lesson, "--set=sentences=money")


@pytest.mark.parametrize(
    "setting, cause",
    [
        ("sentences=" + "the " * 9, "limit of 8 tokens"),
        ("layer=9", "from 0 to 2"),
        ("head=9", "no head 9"),
        ("word=ban", "none of the sentences"),
        ('sentences=["bank", " "]', "empty"),
    ],
)
def test_bad_input_is_refused_with_its_cause(folder, tmp_path, capfd, setting, cause):
    assert cause in refusal(
        capfd, tmp_path / "a.png", "context", "--data", folder, TYPED[0], f"--set={setting}"
    )


def test_other_folders_are_refused(tmp_path, capfd):
    out = tmp_path / "a.json"
    assert "GPT-2" in refusal(capfd, out, "context", "--data", model_folder(tmp_path, "gpt2-relu"))
    assert "lacks config.json" in refusal(capfd, out, "context", "--data", tmp_path)
    assert "not a model’s folder" in refusal(capfd, out, "context", "--data", tmp_path / "absent")
    assert "nnviz download" in refusal(capfd, out, "context", "--set=sentences=A new one")


@pytest.mark.parametrize("at_hand", [True, False])
def test_a_head_opens_in_attention_with_its_numbers(folder, at_hand):
    frame = toy_scene(folder, mode="heads", layer=2, head=2).frame()
    if not at_hand:
        models._loaded.clear()
    changes = frame.head.changes(frame.settings.model, frame.reader)
    opened = open_scene(State(edited(PANELS["attention"].scene.settings_type(), changes))).frame().numbers()
    real = read_model(folder).model.forward([1, 3, 4, 9, 7, 6, 2]).blocks[1].attention
    for key, values in (("weights", real.weights), ("v", real.v)):
        assert np.allclose(np.squeeze(opened[key]), values[1], atol=1e-5)
    assert np.allclose(frame.head.weights.values, real.weights[1], atol=1e-5)
    assert bool(changes["query_bias"]) == at_hand
    assert check_arithmetic(frame.explain(Id("score", (1, 2)))) == 1


def test_a_word_is_whole_in_any_case_and_however_its_accents_are_typed():
    apart = unicodedata.normalize("NFD", "Praça praças avô")
    assert spans_of("praça", apart) == [(0, 6)] and spans_of("avo", apart) == []
    assert spans_of("a.b", "a.b axb") == [(0, 3)]


def test_new_sentences_bring_the_word_that_they_share():
    settings = scene_of("context").settings
    assert edited(settings, {"sentences": ["Comi a manga madura", "Rasguei a manga"]}).word == "manga"
    assert edited(settings, {"sentences": ["The splendid bank", "The splendid bank left"]}).word == "bank"


def test_two_uses_are_drawn_as_far_apart_as_they_are():
    vectors = np.random.default_rng(0).normal(size=(5, 2, 7))
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    assert np.allclose(spread(vectors) @ [1, -1], np.linalg.norm(vectors[:, 0] - vectors[:, 1], axis=1))


@pytest.mark.parametrize("preset", ["bank", "banco"])
def test_four_uses_start_as_one_and_form_two_pairs(preset):
    frame = scene_of(f"context/{preset}").frame()
    assert np.allclose(frame.paths.cosines[0], 1)
    assert min(frame.cosines[0, 1], frame.cosines[2, 3]) > frame.cosines[:2, 2:].max() + 0.2


@pytest.mark.parametrize("preset", ["order", "ordem"])
def test_order_parts_the_uses_at_every_layer(preset):
    frame = scene_of(f"context/{preset}").frame()
    static, *layers = frame.paths.cosines[:, 0, 1]
    assert sorted(frame.readings[0].tokens) == sorted(frame.readings[1].tokens)
    assert static == pytest.approx(1) and max(layers) < 0.99


@pytest.mark.parametrize(
    "preset, reader, read", [("heads", "bank", "river"), ("cabecas", "banco", "madeira")]
)
def test_the_word_reads_mostly_from_its_clue(preset, reader, read):
    frame = scene_of(f"context/{preset}").frame()
    labels = frame.head.reading.labels
    assert (
        labels[frame.reader] == reader and frame.head.weights.values[frame.reader, labels.index(read)] > 0.5
    )


_WITHOUT_SOCKETS = """
import os, sys
uses = ("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname")
sys.addaudithook(lambda event, _: event in uses and os._exit(9))
from nnviz.cli import main
sys.exit(main(sys.argv[1:]))
"""


def test_a_downloaded_model_is_found_and_run_in_the_window_without_a_socket(hub, tmp_path):
    assert main(["download", ENGLISH]) == 0
    words = ["export", "context", f"--set=model={ENGLISH}", *TYPED, "--window", "--size=800x600"]
    command = [sys.executable, "-c", _WITHOUT_SOCKETS, *words, "-o", tmp_path / "a.png"]
    subprocess.run(command, cwd=RESOURCES.parent, check=True)
