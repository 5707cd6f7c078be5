"""What every preset of every panel promises. Select one panel with `-k ID/`."""

import numpy as np
import pytest

from nnviz import i18n
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import presets
from nnviz.core.formula import numbers_in
from nnviz.core.scene import open_scene
from nnviz.panels.registry import PANELS
from tests.support import check_arithmetic, exported, layout_faults, paint, scene_of, seek

SOURCES = [f"{panel}/{name}" for panel in PANELS for name in presets(panel)]
# In stage units: presenting at 4:3, the window at 1024x768, and a figure.
STAGES = [("pt_BR", (740, 480)), ("pt_BR", (840, 660)), ("en", (1173, 660))]

pytestmark = [pytest.mark.usefixtures("qapp"), pytest.mark.parametrize("source", SOURCES)]


def positions(scene, most):
    """Spread over a short process; just the beginning of a long one."""
    last = min(scene.end, 2) if scene.run_type else scene.end
    return sorted({round(position) for position in np.linspace(0, last, most)})


def test_nothing_overlaps_or_is_cut(source):
    scene, faults = scene_of(source, 0), set()
    for position in positions(scene, 6):
        seek(scene, position)
        for language, size in STAGES:
            i18n.set_language(language)
            canvas, _ = paint(scene.frame(), size)
            faults |= {f"{size} at {position}: {fault}" for fault in layout_faults(canvas, size)}
    assert not faults, "\n".join(sorted(faults)[:15])


def test_every_number_has_a_formula_that_gives_it(source):
    scene = scene_of(source, 0)
    drawn = positions(scene, 3)
    for position in positions(scene, 40):
        frame = seek(scene, position).frame()
        check_arithmetic(step := frame.explanation())
        shown = [n for equation in (step.equations if step else ()) for n in numbers_in(equation.formula)]
        if position in drawn:
            canvas, _ = paint(frame)
            shown += canvas.numbers[:: len(canvas.numbers) // 60 + 1]
            for handle in canvas.handles[:: len(canvas.handles) // 30 + 1]:
                check_arithmetic(frame.explain(handle.id) if handle.id is not None else None)
        for number in {number.id: number for number in shown if not number.given}.values():
            explanation = frame.explain(number.id) if number.id is not None else None
            assert explanation, f"at {position}, nothing explains {number}"
            check_arithmetic(explanation)


def test_a_saved_lesson_reopens_at_the_same_frame(source):
    scene, panel = scene_of(source, 0), source.split("/")[0]
    seek(scene, positions(scene, 3)[-1])
    lesson = Lesson(panels={panel: Slide(scene.state())}, current=panel)
    state = lesson_file.decode(lesson_file.encode(lesson), "saved").panels[panel].state
    reopened = seek(open_scene(state), state.position)
    assert paint(reopened.frame())[1] == paint(scene.frame())[1]
    numbers = exported(scene, lesson, ".json", "light")
    i18n.set_language("pt_BR")
    assert exported(reopened, lesson, ".json", "light") == numbers
