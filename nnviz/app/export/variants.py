"""An example with other numbers, and what a worksheet asks of it. No Qt."""

from nnviz.app.document.lesson import Slide
from nnviz.core.formula import (
    Explanation,
    Id,
    ids_of,
    numbers_in,
)
from nnviz.core.frame import Frame
from nnviz.core.scene import edit_scene, open_scene
from nnviz.core.settings import Settings, edited
from nnviz.core.study.questions import asked
from nnviz.formats.errors import InputError
from nnviz.i18n import _

MOST_VARIANTS, _MOST_QUESTIONS = 200, 60


def variant(slide: Slide, seed: int) -> tuple[Frame[Settings], list[Explanation]]:
    """An exercise's first frame, and its steps that ask for something, with those equations only."""
    scene = open_scene(slide.state)
    if (changes := scene.exercise(seed)) is None:
        raise InputError(_("Only an example that goes step by step makes a worksheet."))
    scene = edit_scene(scene, edited(scene.settings, changes), scene.data)
    if questions := scene.questions():
        return scene.frame(), questions
    steps, seen = [], set[Id]()
    for position in range(int(min(scene.end, slide.until or scene.end, 4 * _MOST_QUESTIONS)) + 1):
        list(scene.seek(position))
        new, told = ids_of(asked(scene.frame())) - seen, scene.frame().explanation()
        if told and new and (position or not scene.end):
            equations = [
                e for e in told.equations if e.formula and any(n.id in new for n in numbers_in(e.result))
            ]
            steps.append(Explanation(told.title, equations=equations))
            seen |= new
    if not steps:
        raise InputError(_("Only an example that goes step by step makes a worksheet."))
    list(scene.seek(0))
    return scene.frame(), steps[:_MOST_QUESTIONS]
