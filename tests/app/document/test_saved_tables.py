"""Lessons that hold a table show the same columns, rows and numbers in every later version.

Each lesson's JSON file has what the version that saved it showed.
"""

import json
from pathlib import Path

import pytest

from nnviz.app.document import lesson_file
from nnviz.core.scene import State, open_scene
from tests.support import seek

DATA = Path(__file__).parents[2] / "data"


@pytest.mark.parametrize("name", ["format-1-tables", "format-2-tables"])
def test_as_saved_as_trained_again_and_as_saved_again(name):
    lesson = lesson_file.read_lesson(DATA / f"{name}.nnviz")
    shown = json.loads((DATA / f"{name}.json").read_text("utf-8"))
    again = lesson_file.decode(lesson_file.encode(lesson), name)
    assert [slide.title for slide in lesson.slides] == list(shown)
    for slide, copy in zip(lesson.slides, again.slides, strict=True):
        state = slide.state
        for start in state, State(state.settings, data=state.data), copy.state:
            numbers = seek(open_scene(start), state.position).frame().numbers()
            for key, value in shown[slide.title].items():
                found = list(numbers[key]) if isinstance(value, list) else numbers[key]
                assert found == pytest.approx(value), (slide.title, key)
