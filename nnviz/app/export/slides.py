"""A lesson's slides as a PDF."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QSizeF

from nnviz.app.document.lesson import Slide
from nnviz.app.document.span import is_stepwise, last_position
from nnviz.app.export.figures import painting_of
from nnviz.app.export.pages import Pages
from nnviz.app.jobs.work import Job
from nnviz.core.frame import Frame
from nnviz.core.scene import AnyScene, open_scene
from nnviz.core.settings import Settings
from nnviz.core.study.cards import challenge_card, question_card
from nnviz.core.study.questions import asked
from nnviz.drawing.theme import Theme


def _going(scene: AnyScene, position: float) -> Iterator[None]:
    """To a position, and its finest picture."""
    yield from scene.seek(position)
    yield from (None for _slice in scene.frame().complete())
    yield from scene.polish()


def reached(slide: Slide) -> Iterator[AnyScene]:
    """Yields the slide's scene until it is at its position."""
    yield (scene := open_scene(slide.state))
    yield from (scene for _slice in _going(scene, slide.state.position))


def slides_pdf(
    slides: Sequence[Slide], theme: Theme, size: QSizeF, steps: bool = False, first: int = 1
) -> Job:
    """A page for each slide as it ends or, with `steps`, for each press of a clicker.

    The pages bear their slide's number, counted from `first`, and none of the teacher's notes.
    """
    with Pages(size, theme) as pages:
        for index, slide in enumerate(slides):
            scene = open_scene(slide.state)
            if steps and slide.question:
                scene.forget_ahead()  # its curves would show the outcome
            page, stops = partial(_page, pages, slide, first + index), _stops(slide, scene, steps)
            for position in stops:
                yield index / len(slides)
                yield from (index / len(slides) for _slice in _going(scene, position))
                frame, last = scene.frame(), position == stops[-1]
                asking = slide.ask and bool(asked(frame))
                # A question with no process after it gets its own page before its answer.
                if steps and (asking or (len(stops) == 1 and slide.question and slide.question.has_key)):
                    page(frame, asking=asking, concluded=False)
                page(frame, asking=False, concluded=last)
    return pages.content()


def _stops(slide: Slide, scene: AnyScene, steps: bool) -> list[float]:
    """A process that a clicker plays, as it does training, has only its start and its end."""
    start = slide.state.position
    end = max(start, last_position(scene, slide.until))
    between = range(int(start) + 1, int(end)) if is_stepwise(scene, start, end) else ()
    return sorted({start, *between, end}) if steps else [end]


def _page(
    pages: Pages, slide: Slide, number: int, frame: Frame[Settings], asking: bool, concluded: bool
) -> None:
    """Once the slide is `concluded`, its question shows the right answer. A challenge stays unsolved."""
    painting = painting_of(frame, pages.theme, slide)
    painting.asking, painting.attention.in_steps = asking, True
    if slide.question:
        painting.task, painting.concealing = question_card(slide.question, key=concluded), not concluded
    elif slide.challenge:
        painting.task = challenge_card(slide.challenge, None, type(frame.settings))
    pages.turn()
    pages.figure(painting, frame)
    corner, unit = QPointF(pages.size.width(), 0), pages.size.height() / 54
    pages.canvas().text(str(number), corner + QPointF(-2, 1.6) * unit, round(unit), pages.theme.muted)
