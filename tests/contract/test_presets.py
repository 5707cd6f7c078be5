"""What every preset of every panel promises. Select one panel with `-k ID/`."""

import numpy as np
import pytest

from nnviz import i18n
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import presets
from nnviz.core.formula import numbers_in
from nnviz.core.scene import open_scene
from nnviz.drawing.canvas import Canvas
from nnviz.panels.registry import PANELS
from tests.support import (
    check_arithmetic,
    exported,
    has_slash,
    laid_out,
    layout_faults,
    paint,
    scene_of,
    seek,
    slashes,
)

SOURCES = [f"{panel}/{name}" for panel in PANELS for name in presets(panel)]
# In stage units: presenting at 4:3, the window at 1024x768, and a figure.
STAGES = [("pt_BR", (740, 480)), ("pt_BR", (840, 660)), ("en", (1173, 660))]

pytestmark = [pytest.mark.usefixtures("qapp"), pytest.mark.parametrize("source", SOURCES)]


@pytest.fixture(autouse=True)
def fractions_are_drawn_stacked(monkeypatch):
    draw = Canvas.typeset

    def checked(canvas, box, *arguments):
        assert not has_slash(box), box.text
        return draw(canvas, box, *arguments)

    monkeypatch.setattr(Canvas, "typeset", checked)


def positions(scene, most):
    """Spread over a short process; just the beginning of a long one."""
    last = min(scene.end, 2) if scene.run_type else scene.end
    return sorted({round(position) for position in np.linspace(0, last, most)})


def test_a_preset_fits_explains_its_numbers_and_reopens(source):
    """One walk serves all three, since getting to each position takes as long as they do."""
    scene, faults = scene_of(source, 0), set()
    fitted, drawn, worked = (positions(scene, most) for most in (6, 3, 40))
    for position in sorted({*fitted, *drawn, *worked}):
        frame = seek(scene, position).frame()
        if position in fitted:
            faults |= {f"at {position}, {fault}" for fault in overlaps_and_cuts(frame)}
        check_that_formulas_give_the_numbers(frame, position in drawn)
    assert not faults, "\n".join(sorted(faults)[:15])
    check_that_a_saved_lesson_reopens_at_the_same_frame(scene, source.split("/")[0])


def overlaps_and_cuts(frame):
    for language, size in STAGES:
        i18n.set_language(language)
        yield from (f"{size}: {fault}" for fault in layout_faults(laid_out(frame, size), size))


def check_that_formulas_give_the_numbers(frame, drawn):
    check_arithmetic(step := frame.explanation())
    shown = [n for equation in (step.equations if step else ()) for n in numbers_in(equation.formula)]
    if drawn:
        canvas = laid_out(frame)
        shown += canvas.numbers[:: len(canvas.numbers) // 60 + 1]
        for handle in canvas.handles[:: len(canvas.handles) // 30 + 1]:
            check_arithmetic(frame.explain(handle.id) if handle.id is not None else None)
    for number in {number.id: number for number in shown if not number.given}.values():
        explanation = frame.explain(number.id) if number.id is not None else None
        assert explanation, f"at {frame.position}, nothing explains {number}"
        check_arithmetic(explanation)
        assert not (drawn and slashes(explanation))


def check_that_a_saved_lesson_reopens_at_the_same_frame(scene, panel):
    lesson = Lesson(panels={panel: Slide(scene.state())}, current=panel)
    state = lesson_file.decode(lesson_file.encode(lesson), "saved").panels[panel].state
    reopened = seek(open_scene(state), state.position)
    i18n.set_language("en")
    numbers = exported(scene, lesson, ".json", "light")  # which also waits for a t-SNE map
    i18n.set_language("pt_BR")
    assert exported(reopened, lesson, ".json", "light") == numbers
    assert paint(reopened.frame())[1] == paint(scene.frame())[1]
