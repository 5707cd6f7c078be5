"""For each kind of formula in the presets, every derived slip is named, and no hint tells the result."""

import re

import pytest

from nnviz.app.document.presets import presets
from nnviz.core.arithmetic import work_out
from nnviz.core.study.hints import hint, worked
from nnviz.core.study.questions import Judge
from nnviz.core.study.terms import written
from nnviz.panels.registry import PANELS
from tests.support import scene_of, seek

FIRST_STEPS = 22
STEPPED = [
    *("neuron", "activations", "softmax", "perceptron", "network", "descent"),
    *("depth", "regularization", "word2vec", "huffman", "attention"),
]


def questions(panel):
    """One result for each shape of formula, since the slips follow from the shape."""
    shapes = set()
    for name, slide in presets(panel).items():
        if slide.language == "pt_BR" or (scene := scene_of(f"{panel}/{name}", 0)).run_type:
            continue
        for position in range(min(int(scene.end), 2 if scene.pacing.endless else FIRST_STEPS) + 1):
            judge = Judge(seek(scene, position).frame())
            for result in judge.results[:1] + judge.results[-1:]:
                shape = result.id.name, written(judge.by_hand.term(result), lambda number: "#")
                if shape not in shapes:
                    shapes.add(shape)
                    yield (name, position, shape), judge, result


@pytest.mark.parametrize("panel", STEPPED)
def test_each_slip_is_named_and_is_never_right(panel):
    assert panel in PANELS
    named = 0
    for where, judge, result in questions(panel):
        assert work_out(judge.by_hand.term(result)) == pytest.approx(result.value, rel=1e-4, abs=1e-9), where
        fresh = Judge(judge.by_hand.frame)  # which has not listed its slips
        for slip in judge.slips(result):
            verdict = fresh.verdict(result, judge.text(result, slip.value))
            assert (verdict.outcome, verdict.slip) == ("wrong", slip), where
            named += 1
        answer = result.text(judge.by_hand.frame.decimals)
        assert worked(judge, result).endswith(answer), where
        told = re.search(r"= (\S+)\.$", hint(judge, result))
        assert not told or not judge.verdict(result, told[1]).right, where
    assert named
