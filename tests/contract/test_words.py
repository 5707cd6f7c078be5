"""A student reads words and symbols, and never the keys and codes by which a file names things."""

import re

import pytest

from nnviz.app.document.presets import presets
from nnviz.core.settings import fields
from nnviz.core.study.cards import complaint, value_text
from nnviz.core.study.challenges import measured, paths_in, values_of
from nnviz.core.study.questions import Judge
from nnviz.core.study.tasks import Goal
from nnviz.core.study.value_names import entry_name
from nnviz.i18n import _
from nnviz.panels.registry import PANELS
from tests.support import scene_of, seek

CODE = re.compile(r"[_`\[\]{}\\]|[a-z]\.\w")
MODES = {
    (panel, getattr(slide.state.settings, "mode", "")): f"{panel}/{name}"
    for panel in PANELS
    for name, slide in reversed(presets(panel).items())
}
each_mode = pytest.mark.parametrize("source", MODES.values())


@each_mode
def test_a_goal_shows_no_key_and_no_code(source):
    scene = scene_of(source, 0)
    kind, values = scene.settings_type, values_of(scene.frame())
    codes = {code for field in fields(kind).values() if field.control for code in field.control.choices or ()}
    labels = {
        _(label) for f in fields(kind).values() if f.control for label in (f.control.choices or {}).values()
    }
    shown = [complaint(kind, [name]) for name in fields(kind)]
    for path in paths_in(values):
        shown.append(entry_name(kind, path))
        if isinstance(word := measured(goal := Goal("", path, equals=""), values), str):
            assert value_text(goal, word, kind) not in codes - labels, path
    assert not [text for text in shown if CODE.search(text)]
    assert not [name for name in fields(kind) if f"“{name}”" in complaint(kind, [name])]


@each_mode
def test_a_hint_names_each_result_by_its_symbol(source):
    scene = scene_of(source, 0)
    for position in range(0 if scene.run_type else min(int(scene.end), 20) + 1):
        judge = Judge(seek(scene, position).frame())
        assert not [label for label in map(judge.label, judge.results) if CODE.search(label)]
