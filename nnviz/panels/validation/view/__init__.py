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
from nnviz.drawing.legend import ROW, Key, draw_legend, legend_height
from nnviz.drawing.plots.field_map import shortened
from nnviz.drawing.tables.confusion import draw_recalls
from nnviz.drawing.theme import LIGHT, SMALL, Theme
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import N_, _
from nnviz.panels.validation.scene.frame import ValidationFrame
from nnviz.panels.validation.scene.settings import VALIDATION, ValidationSettings
from nnviz.panels.validation.view.folds import card_count, draw_cards, draw_rows, row_keys
from nnviz.panels.validation.view.scores import (
    draw_curve,
    draw_fold_scores,
    draw_verdict,
    score_keys,
    send_on,
)

_ONE_LINE_CHART, _TWO_ROWS_OF_CARDS = 130, 318  # heights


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
    hint = N_("Each network is scored on rows that it never saw. Change the scheme, then press Train.")
    help = N_(
        "A network must be scored on rows that it never saw. Each line shows the rows that one fold holds "
        "out; a new network learns from the others, and its card shows its map, its score and how many rows "
        "of each class it was scored on. Click a line to bring up its card, and any figure for its formula.\n"
        "Choose a setting under Sweep to try several values of it. Some rows are first kept apart. The value "
        "with the best mean score is trained once more, and scored once on those rows. Click the curve to "
        "see another value’s folds. Drop a CSV or Excel table on the window to use your own data."
    )
    groups: ClassVar = (VALIDATION, DATA, NETWORK, LEARNING, REGULARIZATION, FEATURES, VIEW)
    editors: ClassVar[Editors] = {**SupervisedView.editors, "values": ValuesEditor}

    def pictures(self, frame: ValidationFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        facts = len(wrapped(frame.facts(), area.width(), SMALL)) * LEADING * SMALL
        legend = legend_height(_keys(LIGHT, frame, area.width()), area.width())
        area, foot = rows(area, 1, Fixed(facts + legend), gap=6)
        recalls = []
        if across := _recalls_across(frame, area.width()):
            lines = math.ceil(len(frame.classes) / across)
            area, band = rows(area, 1, Fixed(ROW * lines), gap=4)
            recalls.append(Picture("recalls", band, _draw_recalls))
        top, cards = rows(area, 1, Fixed(_cards_height(frame, area, compact)), gap=8)
        chart, verdict = columns(top, 1, Fixed(150 if area.width() < 900 else 170), gap=14)
        scores = []
        if frame.plan.values:
            chart, rect = columns(chart, 1, 2.1, gap=16)
            scores = [Picture("scores", rect, draw_curve)]
        elif frame.end > 1:
            chart, rect = columns(chart, 1.5, 1, gap=16)
            scores = [Picture("scores", rect, draw_fold_scores)]
        return [
            Picture("rows", chart, draw_rows),
            *scores,
            Picture("verdict", verdict, draw_verdict),
            Picture("cards", cards, draw_cards),
            *recalls,
            Picture("legend", foot, _draw_foot),
        ]

    def buttons(self) -> Sequence[Button]:
        send = Button(N_("Send to Decision boundary"), VALIDATION, partial(send_on, self.host))
        return (*super().buttons(), send)


def _cards_height(frame: ValidationFrame, area: QRectF, compact: bool) -> float:
    if frame.end == 1:
        return area.height() - _ONE_LINE_CHART
    if card_count(frame) > 8 and area.height() > 520:
        return _TWO_ROWS_OF_CARDS
    card_width = area.width() / min(card_count(frame), area.width() // 116)
    share = 0.38 if compact and frame.plan.values else 0.46
    return min(card_width + 50, share * area.height())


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


def _draw_foot(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    keys = _keys(canvas.theme, frame, rect.width())
    height = legend_height(keys, rect.width())
    draw_legend(canvas, QRectF(rect.left(), rect.top(), rect.width(), height), keys)
    canvas.paragraph(frame.facts(), rect.adjusted(0, height, 0, 0), SMALL, canvas.theme.muted)


VIEW_TYPE = ValidationView
