"""The lesson and the scene that SOURCE, --slide, --data, --set and --step ask for."""

import re
from argparse import Namespace
from dataclasses import replace

from nnviz.app import sources
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.presets import preset
from nnviz.core.frame import MOST_STEPS
from nnviz.core.scene import AnyScene
from nnviz.formats.errors import InputError
from nnviz.i18n import _


def requested(options: Namespace) -> tuple[Lesson, AnyScene, float]:
    """The lesson, the scene that the options ask for, and the position to bring it to."""
    lesson, files = sources.open_source(options.source, options.slide)
    if lesson.homework.assigned and (picks_a_state(options) or not getattr(options, "window", True)):
        raise InputError(_("This is an assignment. It can only be opened, with no options, and answered."))
    slide = lesson.shown or preset(lesson.current)
    scene = sources.adjusted(slide, files + options.data, options.set)
    same = scene.data is slide.state.data and scene.settings.only_looks_unlike(slide.state.settings)
    if options.set or options.data or options.step or lesson.slide is None:
        lesson = lesson.showing(slide if same else slide.after_edit())
    if options.step is None:
        anew = any(path.suffix.lower() not in scene.examples for path in files + options.data)
        return lesson, scene, 0 if anew else slide.state.position
    if options.step == "end":
        return lesson, scene, scene.end
    # Training that cannot scrub has ended with its rate at zero, so any later epoch is the same.
    last = MOST_STEPS if scene.pacing.endless or (scene.end and not scene.pacing.scrubs) else int(scene.end)
    if not re.fullmatch(r"[0-9]{1,9}", options.step) or int(options.step) > last:
        raise InputError(_("--step must be “end”, or a whole number from 0 to {last}.").format(last=last))
    return lesson, scene, int(options.step)


def picks_a_state(options: Namespace) -> bool:
    return bool(options.slide or options.set or options.data or options.step)


def with_scene(lesson: Lesson, scene: AnyScene, position: float) -> Lesson:
    """The lesson with this scene on show, unless it shows a slide just as it was saved."""
    if lesson.shown is None or (lesson.slide is not None and not lesson.experiment):
        return lesson
    return lesson.showing(replace(lesson.shown, state=replace(scene.state(), position=position)))
