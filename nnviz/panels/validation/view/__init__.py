"""The view of `validation`: the folds, their scores, and what each one learned."""

import math
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QLineEdit

from nnviz import i18n
from nnviz.controls.editors import Column
from nnviz.controls.fields import label
from nnviz.controls.supervised import SupervisedView
from nnviz.controls.view import Button, Editors, Picture
from nnviz.core.settings import DATA, LEARNING, NETWORK, VIEW
from nnviz.core.supervised.learning import REGULARIZATION
from nnviz.core.supervised.settings import FEATURES
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import LEADING, text_width, wrapped
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.legend import ROW, Key, draw_legend, legend_height, legend_width
from nnviz.drawing.plots.field_map import shortened
from nnviz.drawing.tables.confusion import draw_recalls
from nnviz.drawing.tabs import TABS, draw_header
from nnviz.drawing.theme import LIGHT, SMALL, Theme
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import N_, _
from nnviz.panels.validation.scene.frame import ValidationFrame
from nnviz.panels.validation.scene.settings import VALIDATION, ValidationSettings
from nnviz.panels.validation.view.cards import card_count, draw_cards, draw_opened_card
from nnviz.panels.validation.view.folds import draw_rows, row_keys, rows_title
from nnviz.panels.validation.view.scores import (
    draw_curve,
    draw_fold_scores,
    draw_verdict,
    score_keys,
    send_on,
)

_VIEWS = {"folds": N_("Folds"), "maps": N_("All the maps")}
_LEAST_CHART, _LEAST_CARDS, _TWO_ROWS_OF_CARDS = 125, 125, 290  # heights


class ValuesEditor(Column):
    """The values of a sweep, on one line. Emptying it brings back the usual ones."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.line = QLineEdit()
        self.line.setAccessibleName(_("Values to try"))
        self.line.editingFinished.connect(self._typed)
        self.rows.addWidget(label(_("Values to try")))
        self.rows.addWidget(self.line)

    def show_settings(self, settings: ValidationSettings) -> None:
        self.line.setText("  ".join(map(i18n.typed, settings.tried())))
        self.line.setCursorPosition(0)

    def _typed(self) -> None:
        if self.line.isModified():
            text = self.line.text().strip()
            try:
                self.host.edit(values=[value for row in parse_matrix(text) for value in row] if text else ())
            except InputError as error:
                self.host.complain(str(error))


class ValidationView(SupervisedView[ValidationFrame]):
    hint = N_("Each network is scored on rows that it never saw. Change the scheme, then press Play.")
    help = N_(
        "A network must be scored on rows that it never saw. The rows are dealt into folds. On each line, a "
        "new network learns from the grey rows and is scored on the coloured ones, and the scores gather "
        "into their mean. Click a line for its network’s map, and any figure for its formula.\n"
        "Choose a setting under Sweep to try several values of it. Some rows are first kept apart. The value "
        "with the best mean score is trained once more, and scored once on those rows. Click the curve to "
        "see another value’s folds. Drop a CSV or Excel table on the window to use your own data."
    )
    groups: ClassVar = (VALIDATION, DATA, NETWORK, LEARNING, REGULARIZATION, FEATURES, VIEW)
    editors: ClassVar[Editors] = {**SupervisedView.editors, "values": ValuesEditor}

    def pictures(self, frame: ValidationFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        keys = _keys(LIGHT, frame, area.width())
        facts = 0 if _beside(keys, frame, area) else len(wrapped(frame.facts(), area.width(), SMALL))
        area, foot = rows(area, 1, Fixed(facts * LEADING * SMALL + legend_height(keys, area.width())), gap=6)
        recalls = []
        if across := _recalls_across(frame, area.width()):
            lines = math.ceil(len(frame.classes) / across)
            area, band = rows(area, 1, Fixed(ROW * lines), gap=4)
            recalls.append(Picture("recalls", band, _draw_recalls))
        head, area = rows(area, Fixed(TABS), 1, gap=3)
        maps = []
        if frame.settings.view == "maps":
            area, cards = rows(area, 1, Fixed(_cards_height(frame, area)), gap=6)
            maps.append(Picture("cards", cards, draw_cards))
        elif frame.opened is not None:
            area, card = columns(area, 2.1 if frame.end > 1 else 1.3, 1, gap=18)
            maps.append(
                Picture("card", card.adjusted(0, 8, 0, 0), partial(draw_opened_card, fit=frame.opened))
            )
        chart, verdict = rows(area, 1, Fixed(_verdict_height(area)), gap=2)
        return [
            *_chart_pictures(frame, chart),
            Picture("verdict", verdict, draw_verdict),
            *maps,
            *recalls,
            Picture("legend", foot, _draw_foot),
            Picture("header", head, _draw_header),
        ]

    def buttons(self) -> Sequence[Button]:
        send = Button(N_("Send to Decision boundary"), VALIDATION, partial(send_on, self.host))
        return (*super().buttons(), send)


def _draw_header(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    draw_header(canvas, rect, rows_title(frame, rect.width() - 240), "view", _VIEWS, frame.settings.view)


def _chart_pictures(frame: ValidationFrame, area: QRectF) -> list[Picture]:
    if area.height() < 0.7 * _LEAST_CHART:  # the cards have taken a low stage
        return []
    if frame.end == 1 or (frame.plan.values and area.width() < 560):  # an open map takes the curve's room
        return [Picture("rows", area, draw_rows)]
    chart, scores = columns(area, 1.1 if frame.plan.values else 1.75, 1, gap=16)
    draw_scores = draw_curve if frame.plan.values else draw_fold_scores
    return [Picture("rows", chart, draw_rows), Picture("scores", scores, draw_scores)]


def _verdict_height(area: QRectF) -> float:
    return 80 if area.height() > 380 else 62


def _cards_height(frame: ValidationFrame, area: QRectF) -> float:
    free = area.height() - 70
    if free < _LEAST_CHART + _LEAST_CARDS:
        return free
    if frame.end == 1:
        return free - _LEAST_CHART
    if card_count(frame) > 8 and free > _TWO_ROWS_OF_CARDS + 1.5 * _LEAST_CHART:
        return _TWO_ROWS_OF_CARDS
    card_width = area.width() / min(card_count(frame), area.width() // 116)
    return min(card_width + 50, 0.5 * free)


def _recalls_across(frame: ValidationFrame, width: float) -> int:
    """How many classes' recalls go on a line. 0 if they are too many to list."""
    names = frame.division.plane.class_names()
    entry = min(max((text_width(name, SMALL) for name in names), default=0), 130) + 76
    across = min(len(names), int((width - _recalls_indent()) // entry))
    return across if len(names) <= 4 * across else 0


def _recalls_indent() -> float:
    return text_width(_("Recall"), SMALL, True) + 14


def _draw_recalls(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    canvas.text(_("Recall"), rect.topLeft() + QPointF(0, ROW / 2), SMALL, bold=True, align="left")
    recalls, across = frame.recalls(frame.value), _recalls_across(frame, rect.width())
    rect = rect.adjusted(_recalls_indent(), 0, 0, 0)
    widest = max(text_width(name, SMALL) for name in recalls.names)
    rect.setWidth(min(rect.width(), across * (widest + 76)))
    draw_recalls(canvas, rect, recalls, across)


def _keys(theme: Theme, frame: ValidationFrame, width: float) -> Sequence[Key]:
    return shortened(
        [*row_keys(theme, frame, not _recalls_across(frame, width)), *score_keys(theme, frame)], width, 4
    )


def _beside(keys: Sequence[Key], frame: ValidationFrame, rect: QRectF) -> bool:
    """Whether the facts fit on the legend's line."""
    return legend_width(keys) + text_width(frame.facts(), SMALL) + 16 < rect.width()


def _draw_foot(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    keys = _keys(canvas.theme, frame, rect.width())
    height = legend_height(keys, rect.width())
    draw_legend(canvas, QRectF(rect.left(), rect.top(), rect.width(), height), keys)
    if _beside(keys, frame, rect):
        at = QPointF(rect.right(), rect.center().y())
        canvas.text(frame.facts(), at, SMALL, canvas.theme.muted, align="right")
    else:
        canvas.paragraph(frame.facts(), rect.adjusted(0, height, 0, 0), SMALL, canvas.theme.muted)


VIEW_TYPE = ValidationView
