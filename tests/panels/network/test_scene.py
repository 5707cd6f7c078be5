import itertools
import json
import re
import subprocess
import sys

import numpy as np
import pytest

from nnviz import i18n
from nnviz.core.formula import Id, numbers_in
from nnviz.core.names import ACTIVATIONS, OUTPUTS
from nnviz.core.settings import edited
from nnviz.core.study.questions import asked
from nnviz.formats.errors import InputError
from nnviz.panels.network.scene import reshaping
from nnviz.panels.network.scene.reshaping import Part, with_typed
from tests.examples import EXAMPLES
from tests.support import check_arithmetic, scene_of, seek

NETWORKS = [name for name in EXAMPLES if name.startswith("network-")]


def told(scene):
    return [seek(scene, step).frame().explanation() for step in range(int(scene.end) + 1)]


@pytest.mark.parametrize("name", NETWORKS)
def test_presets_give_the_worked_examples(name):
    n = scene_of(f"network/{name}", "end").frame().numbers()
    ours = {"y": n["output"], "h": n["activations"][0]}
    lists = {
        "z": "z",
        "h": "activations",
        "delta": "delta",
        "grad_W": "grad_weights",
        "grad_b": "grad_biases",
    }
    for prefix, key in {**lists, "new_W": "new_weights", "new_b": "new_biases"}.items():
        ours |= {f"{prefix}{layer + 1}": values for layer, values in enumerate(n.get(key, ()))}
    ours |= {key: n[key] for key in ("loss", "loss_after") if key in n}
    compared = ours.keys() & EXAMPLES[name]["expected"].keys()
    assert len(compared) >= 4
    for key in compared:
        np.testing.assert_allclose(ours[key], EXAMPLES[name]["expected"][key], atol=1e-11)


@pytest.mark.parametrize("name", NETWORKS)
def test_a_note_corrects_the_misprints_until_the_numbers_change(name):
    def note(position, **changes):
        return (
            scene_of(f"network/{name}", position, **changes).frame().explanation().note.replace("\xa0", " ")
        )

    notes = " ".join(map(note, range(int(scene_of(f"network/{name}").end) + 1)))
    assert ("Alcantara" in notes) == ("misprinted" in EXAMPLES[name])
    for right, printed in re.findall(r"([\d.]+) \(not −?([\d.]+)\)", notes):
        assert round(float(right), len(printed.partition(".")[2])) != float(printed), "it is only rounded"
    if "misprinted" in EXAMPLES[name]:
        right, printed = EXAMPLES[name]["expected"]["y"][1], EXAMPLES[name]["misprinted"]["y"][1]
        wrong = round(right, len(str(printed).partition(".")[2])) != printed  # not merely rounded
        assert all((f"{right:.4f} (not {printed})" in note(position)) == wrong for position in (0, "end"))
        assert "Alcantara" not in note(0, input=np.ones(len(EXAMPLES[name]["inputs"]["x"])))


@pytest.mark.parametrize("output", OUTPUTS)
def test_every_formula_holds_for_every_activation_loss_and_notation(output):
    hidden = output if output != "softmax" else "prelu"
    losses = ["squared", "cross-entropy"] if output in ("sigmoid", "softmax") else ["squared"]
    ways = [("neuron", "Wx"), ("layer", "Wx"), ("layer", "xW")]
    for loss, (step_by, order), target in itertools.product(losses, ways, ([1, 0], [0.3, 0.2])):
        changes = {"activations": [hidden, output], "loss": loss, "target": target}
        explanations = told(scene_of("network/network-2-3-2-relu", step_by=step_by, order=order, **changes))
        for explanation in explanations:
            check_arithmetic(explanation)
        assert not [e.note for e in explanations if e.note.startswith("Finite differences give")]


def test_results_are_not_known_before_their_step():
    scene = scene_of("network")
    for step, explanation in list(enumerate(told(scene)))[2:-1]:
        for result in explanation.results():
            assert seek(scene, step).frame().known(result.id)
            assert not seek(scene, step - 1).frame().known(result.id)


def test_the_numerical_check_explains_a_kink():
    scene = scene_of("network", input=[0, 0], biases=[[0, 0], [0]], activations=["relu", "sigmoid"])
    assert "kink" in scene.frame().explain(Id("db", (0, 0))).note


def test_repeating_starts_from_the_new_weights():
    scene = scene_of("network", "end", activations=["prelu", "sigmoid"], learning_rate=0.5)
    after = scene.frame().numbers()["loss_after"]
    scene.edit(edited(scene.settings, scene.frame().repeated()), None)
    assert scene.frame().numbers()["loss"] == after
    assert scene.position == scene.end


def test_the_shape_follows_the_weights_unless_told_otherwise():
    settings = scene_of("network", weights=[np.ones((4, 3)), np.ones((2, 4)), np.ones((1, 2))]).settings
    assert (settings.input, settings.biases[0]) == ((1, 0.5, 0), (0, 0, 0, 0))
    with pytest.raises(InputError, match="input"):
        scene_of("network", input=[1, 2, 3])
    with pytest.raises(InputError, match="layer 2"):
        scene_of("network", weights=[np.ones((4, 2)), np.ones((1, 3))])


def test_reshaping_keeps_the_numbers_that_fit():
    start = scene_of("network").settings
    wider = edited(start, reshaping.with_width(start, 1, 3))
    assert wider.sizes == (2, 3, 1) and wider.weights[0][:2] == start.weights[0] and all(wider.weights[0][2])
    deeper = edited(start, reshaping.with_layer_added(start))
    assert deeper.sizes == (2, 2, 2, 1)
    assert edited(deeper, reshaping.with_layer_removed(deeper, 1)) == start


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t-1\r\n2\t0.25\r\n",
        "0,5\t−1\n2\t0,25",
        "0,5;-1\n\n2;0,25",
        "0.5,-1\n2,0.25",
        "[[0.5, -1], [2, 0.25]]",
        "np.array([[ 0.5 , -1.  ],\n       [ 2.  ,  0.25]])",
        "[0.5 -1; 2 .25]",
        "0,5 -1; 2 0,25",
        "W1 = [[0.5, -1], [2, 0.25]]",
        r"\begin{bmatrix} 0.5 & -1 \\ 2 & 0.25 \end{bmatrix}",
    ],
)
def test_a_matrix_pastes_as_people_write_it(text):
    start = scene_of("network").settings
    assert with_typed(start, {Part("weights"): text}).weights[0] == ((0.5, -1), (2, 0.25))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1 2\n3", "same count"), ("1 x", "“x”"), ("1 2 3", "layer 2.* for 3"), ("", "same count")],
)
def test_a_wrong_matrix_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        with_typed(scene_of("network").settings, {Part("weights", 1): text})


def test_a_decimal_comma_is_never_two_numbers_in_portuguese():
    i18n.set_language("pt_BR")
    start = scene_of("network").settings
    assert with_typed(start, {Part("weights"): "0,5\n0,3"}).weights[0] == ((0.5,), (0.3,))
    assert with_typed(start, {Part("weights"): "[[1,2],[3,4]]"}).weights[0] == ((1, 2), (3, 4))
    with pytest.raises(InputError, match="2, e não 1"):
        with_typed(start, {Part("biases"): "0,5"})


def test_the_last_step_asks_for_the_new_loss_and_its_outputs_can_be_traced():
    frame = scene_of("network", "end", activations=["prelu", "sigmoid"], learning_rate=0.5).frame()
    assert asked(frame)[0].value == frame.numbers()["loss_after"]
    listed = (n for e in frame.explanation().equations for n in numbers_in(e.formula) if n.symbol)
    assert {number.id for number in listed} == {
        Id("loss"),
        Id("loss′"),
        Id("y", (0,)),
    }  # on a worksheet, no ŷ′ is given
    for id in (Id("a′", (1, 0)), Id("a′", (0, 1)), Id("z′", (0, 0))):
        assert id in {number.id for number in frame.explain(id).results()}
        check_arithmetic(frame.explain(id))


@pytest.mark.parametrize("hidden", ACTIVATIONS)
def test_the_exported_script_reproduces_the_output(hidden, tmp_path):
    scene = scene_of("network/network-3-4-3-2", activations=["tanh", hidden, "softmax"])
    (script := tmp_path / "network.py").write_bytes(b"".join(scene.export(".py")))
    printed = subprocess.run([sys.executable, script], capture_output=True, check=True).stdout
    np.testing.assert_allclose(json.loads(printed), scene.frame().numbers()["output"], rtol=1e-12)


@pytest.mark.parametrize("order", ["Wx", "xW"])
def test_a_large_matrix_is_lit_as_a_whole_and_still_asks_for_each_number(order):
    weights = np.arange(99).reshape(1, 9, 11) / 1000
    frame = scene_of("network", 4, weights=weights, step_by="layer", order=order).frame()
    lit = frame.explanation().lit()
    assert Id("dw", (0,)) in lit and Id("dw", (0, 1, 2)) not in lit
    gradients = {number.id.place[1:]: number.value for number in asked(frame) if number.id.name == "dw"}
    assert gradients == dict(np.ndenumerate(frame.numbers()["grad_weights"][0]))
    assert check_arithmetic(frame.explanation()) == 2
