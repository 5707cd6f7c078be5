"""The one drawing path: a view, a frame and its explanation, onto the window or any exported file."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from nnviz.controls.view import Picture, View
from nnviz.core.formula import Explanation, Id, ids_of, numbers_in
from nnviz.core.frame import Frame, Lacking
from nnviz.core.settings import Settings
from nnviz.core.study.cards import TaskCard
from nnviz.core.study.questions import asked
from nnviz.drawing.canvas import Attention, Canvas, Layers
from nnviz.drawing.card import Card, draw_notice, notice_height
from nnviz.drawing.fonts import LEADING
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, inset, rows
from nnviz.drawing.motion import Motion
from nnviz.drawing.prose import draw_prose
from nnviz.drawing.task_card import TaskBand
from nnviz.drawing.theme import BODY, LARGE, Theme, qcolor
from nnviz.drawing.typeset import Style

DESIGN = QSizeF(1080, 660)  # in units: a stage is scaled so that at least this much fits, if it can be read
SMALLEST = QSizeF(740, 480)  # every view works in this much
_HEADING = 60
_UNDER_A_TASK = 380  # the least height for the pictures: a very long question shrinks the stage
_COMPACT = QSizeF(820, 600)


def figure_scale(size: QSizeF, heading: bool = False) -> float:
    """Pixels per unit. Figures of the same proportions look the same at any size."""
    return min(size.width() / DESIGN.width(), size.height() / (DESIGN.height() + heading * _HEADING))


@dataclass
class Painting:
    """Paints a view's frames, and remembers what it drew last."""

    view: View[Any]
    theme: Theme
    attention: Attention = field(default_factory=Attention)
    layers: Layers | None = None
    asking: bool = False  # the present step's results are question marks
    heading: tuple[str, str] | None = None  # a slide's title and caption, drawn above the pictures
    task: TaskCard | None = None  # a slide's question or challenge; on a stage, in its heading's place
    choose: Callable[[int], object] = lambda place: None  # one of its choices
    concealing: bool = False  # the outcome is being predicted, so no banner may tell it
    curing: bool = True  # a banner offers its cure, which in a challenge is the student's to find
    worksheet: frozenset[Id] | None = None  # only the pictures, without these numbers
    enlarged: str = ""  # the one picture to show
    select: Callable[[Id | None], object] = lambda id: None
    pictures: list[Picture] = field(default_factory=list)
    motion: Callable[[], Motion] = field(init=False)  # plans that of the step that was last painted

    def smallest(self, size: QSizeF) -> QSizeF:
        """The units that it needs, on a stage of these proportions."""
        width = size.scaled(SMALLEST, Qt.AspectRatioMode.KeepAspectRatioByExpanding).width()
        band = TaskBand(self.task, width - 40).height if self.task else 0
        return SMALLEST.expandedTo(QSizeF(0, band + _UNDER_A_TASK))

    def live_pictures(self) -> list[Picture]:
        """Those that can be drawn without the rest. What is pointed at or clicked may show in any picture."""
        whole = self.enlarged or self.attention.hovered or self.attention.selected
        return [] if whole else [picture for picture in self.pictures if picture.name in self.view.live]

    def paint(
        self, painter: QPainter, size: QSizeF, frame: Frame[Settings], only: Collection[str] = ()
    ) -> Canvas:
        """Fills `size` units from the painter's origin. If any are named, it draws `only` those pictures."""
        stage, attention = QRectF(0, 0, size.width(), size.height()), self.attention
        painter.fillRect(stage, qcolor(self.theme.background))
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        canvas = Canvas(painter, self.theme, frame.decimals, attention, self.layers, self.view.host)
        area = inset(stage, 20, 12)
        task = None if self.enlarged else self.task
        if self.heading and (attention.on_paper or not task):
            area.setTop(area.top() + _draw_heading(canvas, area, *self.heading))
        if task:
            band = TaskBand(task, area.width(), both=attention.on_paper)
            if self.heading:
                place, area = rows(area, Fixed(band.height), 1, gap=4)
            else:  # a slide of words begins with its own title
                area, place = rows(area, 1, Fixed(band.height), gap=4)
            band.draw(canvas, place.topLeft(), self.choose)
        compact = area.width() + 40 < _COMPACT.width() or area.height() + 24 < _COMPACT.height()
        step = frame.explanation() if self.worksheet is None else None
        questions = ids_of(asked(frame) if self.asking else ())
        attention.hidden = self.worksheet or frame.hidden_with(questions)
        attention.unasked = attention.hidden - (self.worksheet or questions)
        attention.known = frame.known
        if (notice := frame.notice()) and not self.worksheet:
            if notice.cure is not None and not self.curing:
                notice = replace(notice, button="", cure=None)
            if not attention.hidden and (not self.concealing or isinstance(notice, Lacking)):
                draw_notice(canvas, notice, area)
            area.setTop(area.top() + 10 + notice_height(notice, area))  # so that revealing moves nothing

        clicked = frame.explain(attention.selected) if attention.selected is not None else None
        explanation = clicked or step
        attention.step = explanation.lit() if explanation else set()
        usual = min(self.view.card_height, 0.26 * area.height())
        style = _unspoiled(canvas, clicked) if clicked and step else canvas.style()
        card = explanation and Card(explanation, area.width(), usual, style)
        card_rect = QRectF()
        if card and step:
            card_rect = area.adjusted(0, area.height() - max(card.height, usual), 0, 0)
            area.setBottom(card_rect.top() - 10)

        self.pictures = list(self.view.pictures(frame, area, compact))
        enlarged = [picture._replace(rect=area) for picture in self.pictures if picture.name == self.enlarged]
        for picture in enlarged or self.pictures:
            if not only or picture.name in only:
                picture.draw(canvas, picture.rect, frame)
        if card:
            if not step:  # it comes and goes, so it lies over the pictures and they hold still
                canvas.cover(card_rect := _clear_end(canvas, area, card.height))
            canvas.add(Handle(card_rect))
            card.draw(canvas, card_rect, (lambda: self.select(None)) if clicked else None)
        self.motion = partial(Motion, canvas, None if clicked or self.worksheet else frame, card_rect)
        for overlay in canvas.overlays:
            overlay()
        return canvas


def _unspoiled(canvas: Canvas, clicked: Explanation) -> Style:
    """A weight's formula, say, may hold results that the steps have yet to reach."""
    parts = (part for equation in clicked.equations for part in (equation.formula, equation.result))
    ahead = ids_of(number for part in parts for number in numbers_in(part) if not canvas.known(number))
    style = canvas.style()
    return style._replace(hidden=style.hidden | ahead, unasked=style.unasked | ahead)


def _clear_end(canvas: Canvas, area: QRectF, height: float) -> QRectF:
    """The foot of `area`, or its top if that hides less of the clicked number, and then of its operands."""
    clicked = canvas.places_of([canvas.attention.selected] if canvas.attention.selected else [])
    used = canvas.places_of(canvas.attention.step)
    ends = area.adjusted(0, area.height() - height, 0, 0), area.adjusted(0, 0, 0, height - area.height())
    return min(ends, key=lambda end: [sum(map(end.intersects, places)) for places in (clicked, used)])


def _draw_heading(canvas: Canvas, area: QRectF, title: str, caption: str) -> float:
    """Returns the height that it took."""
    canvas.text(
        title, area.topLeft() + QPointF(0, 12), LARGE, bold=True, align="left", width=area.width() - 56
    )
    place = QRectF(area.left(), area.top() + 27, area.width(), 0.25 * area.height())
    return 34 + (draw_prose(canvas, caption, place, BODY - 1, blank_line=LEADING) + 3 if caption else 0)
