import numpy as np
import pytest

from nnviz.core.arithmetic import evaluate, value_of
from nnviz.core.formula import Id, math, numbers_in
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.panels.word2vec.scene.matrices import Block, turned
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of, seek

OBJECTIVES = ["softmax", "negative", "hierarchical"]


def edit(scene, **changes):
    scene.edit(edited(scene.settings, changes), None)
    return scene.frame()


@pytest.mark.parametrize(
    "name", ["one-hot", "embedding-lookup", "sol-dia-training-step", "negative-sampling"]
)
def test_worked_example(name):
    numbers = scene_of(f"word2vec/{name}", "end").frame().numbers()
    assert list(numbers["vocabulary"]) == EXAMPLES[name]["inputs"]["vocabulary"]
    for key, expected in EXAMPLES[name]["expected"].items():
        np.testing.assert_allclose(numbers[key], expected, atol=1e-10, err_msg=key)


def test_sol_dia_opens_with_a_wide_output_matrix():
    h, _times, weights, _equals, z = scene_of("word2vec/sol-dia-training-step").frame().matrices.of("scores")
    assert [value_of(block.entries).shape for block in (h, weights, z)] == [(1, 2), (2, 4), (1, 4)]


def test_exactly_the_rows_involved_change():
    numbers = scene_of("word2vec/negative-sampling", "end").frame().numbers()
    assert numbers["changed_rows"] == {"input": [2], "output": [1, 5, 6]}
    still = scene_of("word2vec/negative-sampling", "end", learning_rate=0).frame().numbers()
    assert still["changed_rows"] == {"input": [], "output": []}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"text": "A b c. D a!"}, ["a>b", "b>a", "b>c", "c>b", "d>a", "a>d"]),
        ({"text": "A b c. D a!", "model": "cbow"}, ["b>a", "a c>b", "b>c", "a>d", "d>a"]),
        ({"pairs": "Sol;DIA\n\n lua, sol -> noite\r\n"}, ["sol>dia", "lua sol>noite"]),
    ],
)
def test_examples_come_in_reading_order(changes, expected):
    scene, found = scene_of("word2vec/skipgram-en", epochs=1, **changes), []
    for position in range(1, scene.end, scene.frame().period):
        numbers = seek(scene, position).frame().numbers()
        found.append(f"{' '.join(numbers['input_words'])}>{numbers['target_word']}")
    assert found == expected


@pytest.mark.parametrize("order", ["Wx", "xW"])
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_every_formula_gives_its_result(objective, order):
    """The context has a word twice, and six negatives out of three words repeat."""
    changes = {"pairs": "a b a c\nd a", "negatives": 6, "dimensions": 3, "show": "matrices", "order": order}
    scene = scene_of("word2vec/cbow-en", objective=objective, **changes)
    frame, checked = scene.frame(), 0
    strips = [frame.matrices.of(step.about.name) for step in frame.steps.order]
    for strip in (*strips, *map(turned, strips)):
        if "=" in strip:
            parts = [part.entries if isinstance(part, Block) else part for part in strip[:-2]]
            known = {"− η": math("− #", frame.values.rate)}
            if objective == "softmax":
                known["/ S"] = math("/ #", frame.values.exp_sum[()])
            parts = [known.get(part, part) if isinstance(part, str) else part for part in parts]
            np.testing.assert_allclose(evaluate(math("#" * len(parts), *parts)), value_of(strip[-1].entries))
            checked += 1
    assert checked == 20
    frame = seek(scene, frame.period).frame()
    numbers = frame.steps.numbers(*(id for step in frame.steps.order for id in step.computes))
    assert sum(check_arithmetic(frame.explain(number.id)) for number in numbers) > 40
    for position in range(frame.period + 1):
        check_arithmetic(seek(scene, position).frame().explanation())


def test_stale_ids_have_no_explanation():
    frame = scene_of("word2vec/negative-sampling").frame()
    stale = [
        Id("v", (7, 0)),
        Id("h", (4,)),
        Id("z", (0,)),
        Id("exp sum"),
        Id("total"),
        Id("word", (1,)),
        Id("v"),
    ]
    assert [frame.explain(id) for id in stale] == [None] * len(stale)
    assert frame.explain(Id("z", (1,)))


def test_negatives_follow_the_counts_and_leave_out_the_true_word():
    scene = scene_of("word2vec/cbow-en", counts={"Cat": 81})
    numbers = scene.frame().numbers()
    weights = numbers["counts"] ** 0.75 * (np.array(numbers["vocabulary"]) != numbers["target_word"])
    assert numbers["counts"][numbers["vocabulary"].index("cat")] == 81
    np.testing.assert_allclose(numbers["noise_distribution"], weights / weights.sum())
    for turn in range(40):
        numbers = seek(scene, 1 + turn * scene.frame().period).frame().numbers()
        assert numbers["output_words"].count(numbers["target_word"]) == 1


@pytest.mark.parametrize("name", ["skipgram", "cbow", "tree"])
@pytest.mark.parametrize(("language", "twins"), [("en", ("cat", "dog")), ("pt", ("gato", "cão"))])
@pytest.mark.claim
def test_training_brings_like_words_together(name, language, twins):
    numbers = scene_of(f"word2vec/{name}-{language}", "end").frame().numbers()
    one, other = map(numbers["vocabulary"].index, twins)
    assert np.linalg.norm(numbers["map"] - numbers["map"][one], axis=1).argsort()[1] == other
    assert numbers["epoch_losses"][-1] < 0.8 * numbers["epoch_losses"][0]


def test_the_projection_neither_spins_nor_flips():
    scene, maps = scene_of("word2vec/skipgram-en", dimensions=6), []
    for turn in range(1, 300, 3):
        maps.append(seek(scene, turn * scene.frame().period).frame().chart.points)
    moves = np.linalg.norm(np.diff(maps, axis=0), axis=(1, 2)) / np.linalg.norm(maps[1:], axis=(1, 2))
    assert moves.max() < 0.3


def test_changes_hold_from_the_present_example_on():
    scene = scene_of("word2vec/cbow-en")
    period = scene.frame().period
    earlier = seek(scene, 59 * period).frame().numbers()["new_input_vectors"]
    before = seek(scene, 60 * period + 5).frame()
    edit(scene, learning_rate=0.5)
    edit(scene, **scene.frame().with_pick(10))
    frame = edit(scene, **scene.frame().with_vectors(0, {3: [2.0, -2.0]}))
    assert (frame.position, frame.values.rate.value) == (before.position, 0.5)
    assert (10 in frame.values.times[1]) != (10 in before.values.times[1])
    assert frame.values.old.inputs[3].tolist() == [2, -2]
    assert np.array_equal(frame.values.old.outputs, before.values.old.outputs)
    later = seek(scene, 90 * period).frame().numbers()["new_input_vectors"]
    reopened = seek(type(scene)(scene.state()), scene.position)
    assert np.array_equal(reopened.frame().numbers()["new_input_vectors"], later)
    frame = seek(scene, 59 * period).frame()
    assert np.array_equal(frame.numbers()["new_input_vectors"], earlier)
    assert edit(scene, **frame.notice().cure).values.rate.value == 0.5


def test_another_objective_keeps_the_example_and_the_step():
    scene = scene_of("word2vec/skipgram-en", 2 * 13 + 6)
    frame = edit(scene, objective="hierarchical")
    assert (frame.turn, frame.topic) == (2, "loss")


def test_divergence_stops_and_has_a_cure():
    scene = scene_of("word2vec/skipgram-en", "end", learning_rate=1000)
    assert scene.halted and scene.frame().numbers()["diverged"]
    list(scene.polish())
    edit(scene, **scene.frame().notice().cure)
    assert seek(scene, 1300).position == 1300 and not scene.halted


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"text": " … "}, "no words"),
        ({"text": "a a a"}, "two different"),
        ({"text": "a\nb"}, "No sentence has two"),
        ({"text": " ".join(f"w{k}" for k in range(2001))}, "up to 2000"),
        ({"pairs": "a b\nc"}, "The line “c”"),
        ({"drawn": "zebra"}, "zebra"),
        ({"input_vectors": {"cat": [1, 2], "dog": [1]}}, "dog"),
        ({"edits": [[0, 0, 99, 0, 1]]}, "outside"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(changes, cause):
    scene = scene_of("word2vec/skipgram-en", 40)
    frame = scene.frame()
    with pytest.raises(InputError, match=cause):
        edit(scene, **changes)
    assert scene.frame() is frame


def test_exercises_and_the_exported_tables():
    scene = scene_of("word2vec/sol-dia-training-step", "end")
    assert "input,sol,0.1046250955" in scene.export(".csv").decode()
    old = edit(scene, **scene.exercise(1)).values.old
    assert np.allclose(np.vstack(old), np.vstack(old).round(1)) and old.inputs[0].tolist() != [0.1, 0.2]


@pytest.mark.parametrize("name", ["skipgram-en", "cbow-en", "tree-en", "negative-sampling"])
def test_a_worksheet_is_one_example_and_gives_only_its_inputs(name):
    scene, worked = scene_of(f"word2vec/{name}"), set()
    edit(scene, **scene.exercise(1))
    for step in scene.questions():
        check_arithmetic(step)
        for equation in step.equations:
            assert all(number.given or number.id in worked for number in numbers_in(equation.formula))
            worked.add(equation.result.id)
    assert {Id("loss"), Id("nv", (scene.frame().values.example.inputs[0], 1))} <= worked


def test_an_equal_gradient_is_hidden_with_the_one_that_is_asked_for():
    frame = scene_of("word2vec/cbow-en", 12).frame()
    assert frame.hidden_with(frozenset([Id("gv", (1, 0))])) == {
        Id("gv", (r, i)) for r in (1, 2) for i in (0, 1)
    }


def test_an_opened_text_replaces_the_words_and_a_book_is_sent_to_embeddings(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("O pássaro canta\r\nde manhã. O gato dorme.".encode("cp1252"))
    read = scene_of("word2vec").read
    scene = scene_of("word2vec/negative-sampling", data=read([path]))
    assert scene.settings.text == "o pássaro canta de manhã\no gato dorme"
    assert len(scene.frame().tokenized.words) == 7
    path.write_text("Many words. " * 2000)
    with pytest.raises(InputError, match="Embeddings"):
        read([path])
