"""The panel in docs/architecture.md, run as it is printed there."""

import json
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.lesson_file import read_lesson
from nnviz.app.export.variants import variant
from nnviz.core.scene import State, open_scene
from nnviz.core.study.questions import verdicts
from nnviz.panels import registry
from tests.support import check_arithmetic, drag, exported, laid_out, layout_faults, seek, written

PAGE = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")


@pytest.fixture
def slide(qapp, monkeypatch):
    for path, code in re.findall(r"```python\n# (\S+)\.py\n(.*?)```", PAGE, re.DOTALL):
        module = ModuleType(path.replace("/", "."))
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(code, vars(module))
    panel = registry.Panel("error", "", "Error")
    monkeypatch.setitem(registry._SHOWN, panel.id, panel)
    first = Slide(State(panel.scene.settings_type()), name="example")

    def read(path, check):  # its presets have no file
        return Lesson(slides=(first,)) if path.stem == panel.id else read_lesson(path, check=check)

    monkeypatch.setattr("nnviz.app.document.presets.read_lesson", read)
    return first


def test_it_steps_explains_and_asks(slide):
    scene = open_scene(slide.state)
    for position, answer in enumerate(("-0.1", "0.25", "-0.4", "0.0775"), 1):
        frame = seek(scene, position).frame()
        canvas = laid_out(frame, (740, 480))
        assert not layout_faults(canvas, (740, 480))
        assert len([number for number in canvas.numbers if not number.given]) == position
        assert check_arithmetic(frame.explanation()) == 1
        assert verdicts(frame, answer) == [True]
    assert json.loads(exported(scene, Lesson(), ".json", "light"))["loss"] == pytest.approx(0.0775)
    assert len(variant(slide, 1)[1]) == 4


def test_a_drag_in_the_window_changes_the_loss(slide, open_window):
    window = open_window("neuron")
    window.store.show(slide)
    frame = window.store.scene.frame()
    drag(window, frame.p[2].id, 60, 0)
    loss = window.store.scene.frame().loss
    assert loss.value < frame.loss.value
    assert loss.text(3) in written(window)
