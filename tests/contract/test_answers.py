"""While a step is a question, its answer is nowhere on the stage: in no label, formula or tooltip."""

import re
from unicodedata import normalize

import numpy as np
import pytest

from nnviz.app.document.presets import presets
from nnviz.core.formula import Id, numbers_in
from nnviz.core.study.questions import asked
from nnviz.panels.descent.view.sides import _loss_axis
from nnviz.panels.registry import PANELS
from tests.support import laid_out, scene_of, seek

SOURCES = [f"{panel}/{name}" for panel in PANELS for name in presets(panel)]
FIRST_STEPS, MOST_PAINTS = 60, 14
NUMBER = re.compile(r"−?\d+(?:\.\d+)?")


def leaks(frame):
    """Answers of three digits or more, since a 0 or a 0.5 is on any stage. One may equal what is given."""
    canvas = laid_out(frame, asking=True)
    operands = [n for equation in frame.explanation().equations for n in numbers_in(equation.formula)]
    given = [n for n in (*operands, *(n for n in canvas.numbers if n.given)) if not canvas.hidden(n.id)]
    answers = {n.text(frame.decimals) for n in asked(frame)} - {n.text(frame.decimals) for n in given}
    answers = {text for text in answers if len(re.sub(r"\D", "", text).strip("0")) >= 3}
    texts = [*(label.text for label in canvas.labels), *(handle.name for handle in canvas.handles)]
    texts.append(frame.progress())
    return {text for text in texts if answers.intersection(NUMBER.findall(normalize("NFKC", text)))}


@pytest.mark.parametrize("source", SOURCES)
def test_a_hidden_answer_appears_nowhere(qapp, source):
    scene = scene_of(source, 0)
    last = 0 if scene.run_type else min(int(scene.end), FIRST_STEPS)
    questions = [position for position in range(last + 1) if asked(seek(scene, position).frame())]
    chosen = np.unique(np.linspace(0, len(questions) - 1, MOST_PAINTS).round()) if questions else ()
    found = {questions[int(k)]: leaks(seek(scene, questions[int(k)]).frame()) for k in chosen}
    assert not {position: texts for position, texts in found.items() if texts}


def test_only_what_is_asked_is_a_question_mark(qapp):
    frame = scene_of("word2vec/sol-dia-training-step", 4, show="matrices").frame()
    signs = [label.text for label in laid_out(frame, asking=True).labels if label.text in ("?", "…")]
    assert len(asked(frame)) == 1 and sorted(signs) == ["?", "…", "…", "…"]  # the four scores


@pytest.mark.parametrize("asking", [True, False])
def test_a_clicked_formula_tells_no_result_of_a_later_step(qapp, asking):
    def card(position):
        frame = scene_of("network", position).frame()
        labels = laid_out(frame, selected=Id("b", (1, 0)), asking=asking).labels
        return normalize("NFKC", " ".join(label.text for label in labels))  # a result's digits are bold

    assert "0.3430" not in card(1) and "0.3328" not in card(1) and "0.3328" in card(4)


def test_a_banner_that_comes_with_the_result_moves_no_picture(qapp):
    frame = scene_of("perceptron/xor-linear").frame()
    asking, revealed = (laid_out(frame, asking=asking).labels for asking in (True, False))
    banner, title = (
        [[one.rect for one in labels if text in one.text] for labels in (asking, revealed)]
        for text in ("amount to one", "Input space")
    )
    assert not banner[0] and banner[1] and title[0] == title[1] != []


@pytest.mark.parametrize("width", range(740, 860, 20))
def test_the_matrices_that_a_step_multiplies_keep_their_numbers_on_a_small_stage(qapp, width):
    frame = scene_of("attention/mask-en", 4).frame()
    operands = list(numbers_in(frame.explanation().equations[0].formula))
    cells = {handle.id for handle in laid_out(frame, (width, 520), asking=True).handles}
    assert len(operands) == 12 and {number.id for number in operands} <= cells


def test_a_loss_axis_does_not_tell_that_the_path_will_climb(qapp):
    def top(position):
        changes = {"surface": "parabola", "start": [0.8], "optimizers": ["sgd"], "learning_rate": 0.11}
        frame = scene_of("descent", position, steps=8, **changes).frame()
        return _loss_axis(frame).high

    assert top(1) < 1 < 2.8 < top(8)
