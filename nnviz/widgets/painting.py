"""The one drawing path: a view, a frame and its explanation, onto the window or any exported file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from nnviz.scenes.base import Frame
from nnviz.scenes.formula import Id
from nnviz.widgets.canvas import Attention, Canvas, Layers
from nnviz.widgets.card import Card, draw_notice
from nnviz.widgets.handles import Handle
from nnviz.widgets.layout import inset
from nnviz.widgets.theme import Theme, qcolor
from nnviz.widgets.view import Picture, View

DESIGN = QSizeF(1080, 660)  # in units: a stage is scaled so that at least this much fits, if it can be read
SMALLEST = QSizeF(740, 480)  # every view works in this much
_COMPACT = QSizeF(820, 600)


def figure_scale(size: QSizeF) -> float:
    """Pixels per unit. Figures of the same proportions look the same at any size."""
    return min(size.width() / DESIGN.width(), size.height() / DESIGN.height())


@dataclass
class Painting:
    """Paints a view's frames, and remembers what it drew last."""

    view: View[Any]
    theme: Theme
    attention: Attention = field(default_factory=Attention)
    layers: Layers | None = None
    asking: bool = False  # the present step's results are question marks
    enlarged: str = ""  # the one picture to show
    select: Callable[[Id], object] = lambda id: None
    pictures: list[Picture] = field(default_factory=list)

    def paint(self, painter: QPainter, size: QSizeF, frame: Frame[Any]) -> Canvas:
        """Fills `size` units from the painter's origin."""
        stage, attention = QRectF(0, 0, size.width(), size.height()), self.attention
        painter.fillRect(stage, qcolor(self.theme.background))
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        canvas = Canvas(painter, self.theme, frame.decimals, attention, self.layers)
        area = inset(stage, 20, 12)
        if notice := frame.notice():
            area.setTop(area.top() + 10 + draw_notice(canvas, notice, area, self.view.host))

        step = frame.explanation()
        clicked = frame.explain(attention.selected) if attention.selected is not None else None
        asked = step.results() if step and self.asking else ()
        attention.hidden = frozenset(number.id for number in asked if number.id is not None)
        explanation = clicked or step
        attention.step = explanation.lit() if explanation else set()
        compact = size.width() < _COMPACT.width() or size.height() < _COMPACT.height()
        card = card_rect = None
        if explanation:
            usual = self.view.card_height if step else 0
            card = Card(explanation, area.width(), min(usual, 0.3 * size.height()), canvas.style())
            card_rect = area.adjusted(0, area.height() - card.height, 0, 0)
            if step:  # else the card comes and goes, so it lies over the pictures and they hold still
                area.setBottom(card_rect.top() - 10)

        self.pictures = list(self.view.pictures(frame, area, compact))
        enlarged = [picture._replace(rect=area) for picture in self.pictures if picture.name == self.enlarged]
        self.pictures = enlarged or self.pictures
        for picture in self.pictures:
            picture.draw(canvas, picture.rect, frame)
        if card and card_rect:
            if not step:
                canvas.labels = [label for label in canvas.labels if not label.rect.intersects(card_rect)]
            canvas.add(Handle(card_rect))
            card.draw(canvas, card_rect, (lambda: self.select(None)) if clicked else None)
        for overlay in canvas.overlays:
            overlay()
        return canvas
