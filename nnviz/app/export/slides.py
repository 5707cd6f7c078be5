"""A lesson's slides as a PDF."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QSizeF

from nnviz.app.document.jobs import Job
from nnviz.app.document.lesson import Slide
from nnviz.app.export.figures import painting_of
from nnviz.app.export.pages import Pages
from nnviz.core.scene import AnyScene, open_scene
from nnviz.drawing.theme import Theme


def reached(slide: Slide) -> Iterator[AnyScene]:
    """Yields the slide's scene until it is at its position, with its finest picture."""
    yield (scene := open_scene(slide.state))
    yield from (scene for _slice in scene.seek(slide.state.position))
    yield from (scene for _slice in scene.frame().complete())
    yield from (scene for _slice in scene.polish())


def slides_pdf(slides: Sequence[Slide], theme: Theme, size: QSizeF) -> Job:
    """A numbered page for each slide, without the teacher's notes."""
    with Pages(size, theme) as pages:
        for index, slide in enumerate(slides):
            for scene in reached(slide):  # noqa: B007
                yield index / len(slides)
            pages.turn()
            pages.figure(painting_of(scene.frame(), theme, slide), scene.frame())
            corner, unit = QPointF(size.width(), 0), size.height() / 54
            pages.canvas().text(str(index + 1), corner + QPointF(-2, 1.6) * unit, round(unit), theme.muted)
    return pages.content()
