import csv
import io
import json

import numpy as np
import pytest

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.cli import main
from nnviz.core.formula import Id
from nnviz.core.frame import MOST_STEPS
from nnviz.core.settings import edited
from nnviz.core.words.tally import Tallies, Tally
from nnviz.formats.errors import InputError
from nnviz.model.words.huffman import zipf_counts
from nnviz.panels.huffman.scene import HuffmanScene
from nnviz.panels.huffman.scene.messages import spelt
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of, seek

SOFTMAX = "huffman/hierarchical-softmax"


def numbers(source="huffman/huffman", **changes):
    return scene_of(source, "end", **changes).frame().numbers()


def test_the_worked_tree():
    found, example = numbers("huffman/huffman"), EXAMPLES["huffman"]
    expected = dict(example["expected"])
    assert found["counts"] == dict(zip(*example["inputs"].values(), strict=True))
    assert [list(map(int, code)) for code in found["codes"].values()] == expected.pop("codes")
    assert [list(path) for path in found["paths"]] == expected.pop("paths")
    for name, value in expected.items():
        assert np.allclose(found[name], value), name


def test_the_worked_softmax_and_its_update():
    found = numbers(SOFTMAX)
    for name, value in EXAMPLES["hierarchical-softmax"]["expected"].items():
        assert np.allclose(found[name], value), name
    scene = scene_of(SOFTMAX)
    scene.edit(edited(scene.settings, scene.frame().applied()), None)
    assert scene.frame().numbers()["loss"] == pytest.approx(found["loss_after"])
    assert found["loss_after"] < found["loss"]


def test_each_step_takes_the_two_lightest_of_the_queue():
    queues = [scene_of("huffman/huffman", step).frame().numbers()["queue"].tolist() for step in range(1, 6)]
    assert queues == [[15, 25, 30, 45, 50], [30, 40, 45, 50], [45, 50, 70], [70, 95], [165]]


def test_what_the_presets_claim():
    assert set(numbers("huffman/equal-counts")["code_lengths"]) == {3}
    assert numbers("huffman/fibonacci")["code_lengths"].tolist() == [1, 2, 3, 4, 5, 6, 7, 7]
    rivals = scene_of("huffman/balanced").frame()
    assert rivals.tree.depths.max() > rivals.balanced.tree.depths.max()
    assert rivals.code.mean.value < rivals.balanced.mean.value
    for name in ("letters", "letras"):
        assert (np.diff(numbers(f"huffman/{name}")["code_lengths"]) >= 0).all()


def test_a_message_survives_encoding_and_decoding():
    encoded = numbers(message="Gato, PRETO late!")
    assert encoded["bits"] == "00101100"
    assert numbers(bits="00 101 100")["decoded"] == encoded["message"] == ["gato", "preto", "late"]
    assert "".join(numbers("huffman/letters", mode="decode", message="She sees")["decoded"]) == "she sees"


def test_decoding_shows_no_symbol_early_and_names_the_bits_left_over():
    assert scene_of("huffman/huffman", 4, bits="001011").frame().numbers()["decoded"] == ["gato"]
    frame = scene_of("huffman/huffman", "end", bits="0010").frame()
    assert frame.numbers()["bits_left_over"] == 2
    assert "last 2 bits" in frame.notice().text


def test_an_unknown_symbol_is_named_and_nothing_is_encoded():
    frame = scene_of("huffman/huffman", message="gato rato").frame()
    assert "“rato”" in frame.notice().text
    assert frame.numbers()["bits"] is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"counts": {"a": 1, "b": 0}}, "“b” is 0"),
        ({"counts": {"a": -2}}, "“a” is −2"),
        ({"counts": {}}, "at least one"),
        ({"counts": {"a": 1e308, "b": 1e308}}, "too large"),
        ({"text": " ... "}, "no words"),
        ({"text": "", "unit": "character"}, "empty"),
        ({"bits": "012"}, "0 and 1"),
        ({"counts_from": "file"}, "Open a text"),
        ({"input_vector": [1, 2], "node_vectors": [[1, 2, 3]]}, "same length"),
    ],
)
def test_bad_input_is_refused_with_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        scene_of("huffman/huffman", **changes)


@pytest.mark.parametrize("mode", ["build", "encode", "decode", "softmax"])
@pytest.mark.parametrize("counts", [{"a": 3}, {"a": 0.5, "b": 0.25}, dict.fromkeys("abcdefghij", 1)])
def test_every_step_of_every_mode_adds_up(mode, counts):
    scene = scene_of("huffman/huffman", mode=mode, counts=counts)
    for step in range(int(scene.end) + 1):
        check_arithmetic(seek(scene, step).frame().explanation())
    found = scene.frame().numbers()
    assert sum(2.0 ** -len(code) for code in found["codes"].values()) == 1
    assert found.get("probability_sum", 1) == pytest.approx(1)
    exercise = edited(scene.settings, scene.exercise(1))
    assert exercise != scene.settings
    assert exercise.mode == mode


def test_two_spellings_of_one_accent_add_up():
    assert numbers(counts={"é": 2, "e\u0301": 3, "a": 1})["counts"] == {"é": 5, "a": 1}


def test_a_degenerate_tree_needs_no_recursion():
    counts = {f"w{k}": 2.0 ** (k - 700) for k in range(1500)}
    assert len(numbers(counts=counts)["codes"]["w0"]) == 1499


def test_a_large_file_steps_within_the_player_and_reopens():
    data = Tallies("zipf", Tally.of({f"w{k}": c for k, c in enumerate(zipf_counts(100_000).round())}))
    scene = scene_of("huffman/huffman", "end", data=data, search="W99999")
    assert scene.end <= MOST_STEPS
    assert scene.frame().found == 99_999
    check_arithmetic(scene.frame().explain(scene.frame().code.mean.id))
    saved = lesson_file.encode(Lesson(panels={"huffman": Slide(scene.state())}, current="huffman"))
    reopened = HuffmanScene(lesson_file.decode(saved, "saved").panels["huffman"].state)
    assert reopened.frame().tree.mean_length == scene.frame().tree.mean_length


def test_a_file_is_counted_by_word_or_by_character(tmp_path, capsysbinary):
    (path := tmp_path / "a.txt").write_text("Pé pé ema", encoding="cp1252")
    for unit, counts in (
        ("word", {"pé": 2, "ema": 1}),
        ("character", dict(zip("pé ema", (2, 2, 2, 1, 1, 1), strict=True))),
    ):
        assert not main(
            ["export", "huffman", "--data", str(path), "--set", f"unit={unit}", "--step", "end", "-o", "-"]
        )
        assert json.loads(capsysbinary.readouterr().out)["counts"] == counts


def test_the_csv_keeps_leading_zeros_and_text():
    table = scene_of("huffman/huffman", counts={"=1+1": 2, "b": 2, "c": 3}).export(".csv").decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table)))[1] == ["'=1+1", "2", "0 0", "2"]


def test_stale_ids_explain_nothing():
    frame = scene_of(SOFTMAX).frame()
    stale = [Id("node", (99,)), Id("updated", (9, 0)), Id("z", (7,)), Id("balanced weight", (50,)), Id("x")]
    assert [frame.explain(id) for id in stale] == [None] * len(stale)


def test_a_message_can_hold_symbols_of_several_words_and_the_space():
    counts = {"New York": 5, "new": 4, " ": 3, "São Paulo": 2, "york": 1}
    tally = scene_of("huffman/huffman", counts=counts).frame().tally
    for message in (spelt(tally, [3, 2, 0, 1]), "são  paulo ␣ new york new"):
        found = numbers(counts=counts, message=message)
        assert found["message"] == ["São Paulo", " ", "New York", "new"]


def test_a_symbol_in_another_case_finds_the_first_unless_it_is_there_as_typed():
    tally = Tally.of({"Paris": 9, "a\nb": 5, "PARIS": 1})
    assert [tally.find(typed) for typed in ("paris", "PARIS", " pArIs ", "A\nB", "a b")] == [0, 2, 0, 1, None]
