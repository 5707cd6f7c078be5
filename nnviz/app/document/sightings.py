"""Which steps' results have been on screen, so that no answer to them counts as the student's own."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from nnviz.app.document.lesson import Answer
from nnviz.core.frame import Frame
from nnviz.core.scene import AnyScene
from nnviz.core.settings import Settings
from nnviz.core.steps import SteppedFrame

_MOST_EXAMPLES = 2000


@dataclass
class _Seen:
    slide: object  # its key
    settings: Settings
    last: int = 0  # the results of the steps from 1 to this one
    start: bool = False  # those that position 0 asks for


class Sightings:
    """Each slide has its own, since a lesson may show an example and later ask for it."""

    def __init__(self) -> None:
        self._examples = deque[_Seen](maxlen=_MOST_EXAMPLES)

    def note(self, slide: object, scene: AnyScene, hiding: bool) -> None:
        """This scene is on screen, perhaps `hiding` its own step's results."""
        if scene.run_type or not (frame := scene.frame()).end:  # it trains, or has no steps
            return
        examples = self._examples
        if not examples or examples[-1].slide is not slide or examples[-1].settings is not frame.settings:
            examples.append(_Seen(slide, frame.settings))
        seen = examples[-1]
        seen.last = max(seen.last, frame.step - hiding if frame.step else _in_overview(frame))
        seen.start |= not (frame.step or hiding)

    def has_shown(self, slide: object, scene: AnyScene, answers: Sequence[Answer]) -> bool:
        """The scene's present step, whatever changed only the look. An answer to a later step proves it."""
        settings, step = scene.settings, int(scene.position)
        others = (one.slide.state for one in answers if one.slide.key is slide and one.kind == "step")
        if any(0 < step < int(state.position) and state.settings == settings for state in others):
            return True
        return any(
            seen.slide is slide
            and (step <= seen.last if step else seen.start)
            and type(seen.settings) is type(settings)
            and seen.settings.only_looks_unlike(settings)
            for seen in self._examples
        )


def _in_overview(frame: Frame[Settings]) -> int:
    """How many steps' results it shows."""
    if not isinstance(frame, SteppedFrame):
        return 0
    return len(list(takewhile(lambda step: all(map(frame.known, step.computes)), frame.steps.order[1:])))
