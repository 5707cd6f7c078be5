"""No preset or slide trains chaotically, so each ends at the same numbers on every processor.

Processors differ in the last bit of a sum. Moving the start weights by that bit stands in for all of them,
also those whose kernels `make test-kernels` cannot run. If this fails, change the preset: a smaller network
trains in float64, and a lower rate or fewer epochs may keep clear of the chaos.
"""

import sys

import numpy as np
import pytest

from nnviz import RESOURCES
from nnviz.app.document.lesson_file import read_lesson
from nnviz.app.document.presets import presets
from nnviz.core.scene import open_scene
from nnviz.core.settings import fields
from nnviz.model.initializers import initialize_layer
from tests.support import seek

PANELS = ("boundary", "depth", "regularization", "validation")  # they train networks of any size
NOT_TRAINING = ("collapse", "penalty", "dropout")  # their other modes
RESULTS = ("loss", "accuracy", "score", "sum_of_squares", "epoch", "diverged")  # parts of keys


def trainings():
    """The presets and the English slides, each run once. Portuguese slides have the same settings."""
    shown = {f"{panel}/{name}": (slide, "end") for panel in PANELS for name, slide in presets(panel).items()}
    for lesson, path in enumerate(sorted((RESOURCES / "lessons" / "en").glob("*.json")), 1):
        slides = enumerate(read_lesson(path).slides, 1)
        shown |= {f"{lesson}.{index}": (slide, slide.until) for index, slide in slides if slide.until}
    found = {}
    for name, (slide, position) in shown.items():
        if slide.panel.id in PANELS and getattr(slide.state.settings, "mode", "") not in NOT_TRAINING:
            found.setdefault(training_of(slide.state.settings), pytest.param(slide, position, id=name))
    return list(found.values())


def training_of(settings):
    kind = type(settings)
    changed = [name for name in settings.differences(kind()) if not fields(kind)[name].cosmetic]
    return kind, repr({name: getattr(settings, name) for name in sorted(changed) if name != "show"})


def results(numbers, path=""):
    found = {}
    for key, value in numbers.items():
        if isinstance(value, dict):
            found |= results(value, f"{path}{key}.")
        elif any(part in key for part in RESULTS):
            found[path + key] = np.array(value, float)
    return found


def outcome(slide, position):
    return results(seek(open_scene(slide.state), position).frame().numbers())


@pytest.mark.parametrize(("slide", "position"), trainings())
def test_the_last_bit_of_the_start_weights_does_not_change_the_outcome(slide, position, monkeypatch):
    random, nudged = np.random.default_rng(0), []

    def initialize_and_nudge(network, layer, *arguments, **options):
        initialize_layer(network, layer, *arguments, **options)
        weights = network.weights[layer]
        last_bit = np.spacing(weights.astype(network.architecture.training_type))
        weights += (weights != 0) * last_bit * random.integers(-1, 2, weights.shape)
        nudged.append(layer)

    expected = outcome(slide, position)
    for name, module in list(sys.modules.items()):
        if name.startswith("nnviz.") and vars(module).get("initialize_layer") is initialize_layer:
            monkeypatch.setattr(module, "initialize_layer", initialize_and_nudge)
    found = outcome(slide, position)
    assert nudged and expected
    for key, value in expected.items():
        np.testing.assert_allclose(found[key], value, rtol=0.005, atol=2e-4, err_msg=key)
