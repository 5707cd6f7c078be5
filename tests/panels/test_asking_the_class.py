"""The first four panels keep an answer to themselves, accept it, and keep their layout at 8 decimals."""

import pytest

from nnviz.app.document.presets import preset
from nnviz.app.export.variants import variant
from nnviz.core.formula import numbers_in
from nnviz.core.study.questions import asked, verdicts
from nnviz.drawing.theme import LIGHT, channels
from nnviz.i18n import typed
from tests.support import laid_out, layout_faults, paint, pixels, scene_of, seek

STEPPED = [
    "neuron",
    "activations/sigmoid-values",
    "activations/step-gradient",
    "softmax",
    "softmax/binary",
    "perceptron",
    "perceptron/xor-hidden",
]


def asking(frame):
    return paint(frame, asking=True)


@pytest.mark.parametrize("source", STEPPED)
def test_every_steps_answer_is_accepted(source):
    scene = scene_of(source)
    for position in range(1, min(int(scene.end), 12) + 1):
        frame = seek(scene, position).frame()
        assert all(verdicts(frame, " ".join(typed(round(n.value, frame.decimals)) for n in asked(frame))))


def test_the_slope_of_the_step_is_not_written_while_it_is_asked_for(qapp):
    frame = scene_of("activations/step-values", 2).frame()
    shown, hidden = ({label.text for label in draw(frame)[0].labels} for draw in (paint, asking))
    assert {"range {0}", "dead"} <= shown - hidden


def test_the_dot_product_is_not_on_show_when_it_is_asked_for_again(qapp):
    frame = scene_of("neuron", "end").frame()
    assert any("w·x = 0.200" in label.text for label in laid_out(frame).labels)
    assert not any("w·x = 0.200" in label.text for label in asking(frame)[0].labels)


@pytest.mark.parametrize(("source", "position"), [("and", 2), *(("xor-hidden", k) for k in (1, 2, 3))])
def test_no_shade_mark_or_other_row_answers_for_the_perceptron(qapp, source, position):
    frame = scene_of(f"perceptron/{source}", position).frame()
    canvas, image = asking(frame)
    assert not {"✓", "✗"} & {label.text for label in canvas.labels}
    assert {number.id.place[-1] for number in canvas.numbers if number.id.name in ("z", "a")} <= {
        frame.current
    }
    assert "mistakes" not in {number.id.name for number in canvas.numbers}
    shaded = abs(pixels(image) - channels(LIGHT.tint(LIGHT.classes[1], 0.16))).max(axis=2) < 3
    assert shaded.sum() < 3000  # the targets in the table have this colour too


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_worksheet_on_the_rule_gives_the_start_and_asks_for_every_update(seed):
    frame, steps, _frames = variant(preset("perceptron"), seed)
    assert frame.wrong.any()
    assert len(steps) == frame.end - 1 <= 16
    assert all(len(step.results()) == 5 for step in steps)
    results = {number.id for step in steps for number in step.results()}
    operands = [n for step in steps for equation in step.equations for n in numbers_in(equation.formula)]
    given = {n.value for n in operands if n.symbol == "b" and n.id not in results}
    assert given == {frame.settings.bias}


@pytest.mark.parametrize(
    "source",
    ["neuron/six-inputs", "activations/all", "softmax/binary", "perceptron/xor-bent", "perceptron/xor-stuck"],
)
def test_eight_decimals_fit(qapp, source):
    frame = scene_of(source, decimals=8).frame()
    for size in ((740, 480), (830, 620)):
        assert not layout_faults(laid_out(frame, size), size)
