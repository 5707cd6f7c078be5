"""Draws what is `Sealed` in place of the panel's own frame. A number lights up, and answers no click."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF

from nnviz.app.homework.sealed import Sealed
from nnviz.controls.view import Picture, View
from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Canvas, Layers
from nnviz.drawing.card import Card
from nnviz.drawing.handles import Handle
from nnviz.drawing.typeset import Style


class _OwnCanvas(Canvas):
    own: Mapping[Id, Num] = {}

    def written(self, number: Num) -> str:
        """The student's value takes the place of a question mark."""
        own = self.own.get(number.id) if number.id and self.hidden(number.id) else None
        return own.text(self.decimals) if own else super().written(number)


class SealedView(View[Any]):
    """Its painting must leave the card to it, as on a worksheet."""

    def __init__(self, view: View[Any], sealed: Sealed) -> None:
        super().__init__(view.host)
        self._view, self.sealed = view, sealed
        self._layers: Layers = {}

    def pictures(self, frame: Any, area: QRectF, compact: bool) -> Sequence[Picture]:
        sealed, area, below = self.sealed, QRectF(area), []
        if sealed.card:
            usual = min(self._view.card_height, 0.26 * area.height())
            card = Card(sealed.card, area.width(), usual, Style(False, sealed.frame.decimals, sealed.blanks))
            rect = area.adjusted(0, area.height() - max(card.height, usual), 0, 0)
            area.setBottom(rect.top() - 10)
            draw = partial(self._draw, lambda canvas, rect, _frame: card.draw(canvas, rect), sealed.blanks)
            below = [Picture("card", rect, draw)]
        above = self._view.pictures(sealed.frame, area, compact)
        return [*(one._replace(draw=partial(self._draw, one.draw, sealed.hidden)) for one in above), *below]

    def _draw(
        self,
        draw: Callable[[Canvas, QRectF, Any], object],
        hidden: frozenset[Id],
        stage: Canvas,
        rect: QRectF,
        _frame: object,
    ) -> None:
        """On a canvas of its own, of which the stage gets only the labels and the places of the numbers."""
        frame, card = self.sealed.frame, self.sealed.card
        lit = card.lit() if card else set()
        attention = replace(
            stage.attention, pointer=None, step=lit, known=frame.known, hidden=hidden, on_paper=True
        )
        attention.unasked = hidden - self.sealed.blanks
        canvas = _OwnCanvas(stage.painter, stage.theme, frame.decimals, attention, self._layers)
        canvas.own = self.sealed.own
        draw(canvas, rect, frame)
        stage.labels += canvas.labels
        stage.handles += [Handle(one.rect, one.id, click=lambda at: None) for one in canvas.handles if one.id]
