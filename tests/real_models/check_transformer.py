"""`transformer` with distilgpt2. `make test-models` runs these, and downloads it."""

from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnviz.app.document.presets import presets
from nnviz.app.jobs.work import drained
from nnviz.cli import main
from nnviz.core import models
from nnviz.formats.hub import DISTILGPT2
from nnviz.panels.transformer.scene.pretrained import computing
from nnviz.panels.transformer.scene.results import request_of, stored
from tests.support import scene_of


@pytest.fixture(scope="module")
def model():
    assert main(["download", DISTILGPT2]) == 0
    return drained(models.loading(DISTILGPT2, "gpt2"))


def test_the_stored_results_are_the_models(model):
    settings = (slide.state.settings for slide in presets("transformer").values())
    assert {request_of(one) for one in settings if one.mode == "pretrained"} == {stored().request}
    real, _live = drained(computing(model, stored().request))
    kept = asdict(stored().reading)
    for name, value in asdict(real.reading).items():
        if isinstance(value, np.ndarray):
            assert_allclose(kept[name], value, rtol=1e-3, atol=1e-3, err_msg=name)
        else:
            assert kept[name] == value


def test_a_character_of_several_tokens_is_written_whole(model):
    pieces = model.encode("🦩").ids
    found = scene_of("transformer/distilgpt2", prompt="", written=pieces).frame().numbers()
    assert len(pieces) > 1 and (found["text"], found["tokens"][0]) == ("🦩", "<|endoftext|>")
