"""The rows, dealt into folds: a line for each network, with the rows that it holds out and its score."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fitting import type_to_fit, type_within
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots import field_map
from nnviz.drawing.plots.bars import Bar, draw_bar
from nnviz.drawing.shapes import DISC
from nnviz.drawing.theme import BODY, LINE, SMALL, THIN, Theme, channels, packed
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array
from nnviz.panels.validation.scene.division import APART, TRAINING
from nnviz.panels.validation.scene.frame import ValidationFrame, score_id

_HEADINGS, _FOOT = 40, 30  # above the lines, and under them
_THICKEST, _LEAST_PITCH = 64, 5  # of a line; closer ones merge into one picture
_MOST_PILES, _DEEPEST = 20, 8
_SEATS = 6, 24  # the room for a row's marker: the least, and the most
_TITLES = {
    "holdout": N_("Each split holds out some rows"),
    "leave-one-out": N_("Each row is held out in turn"),
}


class Lines(NamedTuple):
    """Where the networks' lines lie. Their scores stand level with them."""

    area: QRectF
    total: int
    deck: float  # the height of the line above them that has all the rows, if there is room for it

    @classmethod
    def within(cls, rect: QRectF, count: int) -> "Lines":
        area = rect.adjusted(0, _HEADINGS, 0, -_FOOT)
        deck = min(area.height() / (0.85 * min(count, 6) + 1), _THICKEST + 24) if area.height() > 190 else 0
        area = area.adjusted(0, deck, 0, 0) if deck else rect.adjusted(0, _HEADINGS, 0, 8 - _FOOT)
        area.setHeight(max(min(area.height(), 1.6 * _THICKEST * count), 10))
        return cls(area, count, deck)

    @property
    def pitch(self) -> float:
        return self.area.height() / self.total

    def rect(self, place: int) -> QRectF:
        thickness = min(0.8 * self.pitch, _THICKEST) if self.pitch >= _LEAST_PITCH else self.pitch
        middle = QPointF(self.area.center().x(), self.area.top() + (place + 0.5) * self.pitch)
        return around(middle, self.area.width(), thickness)

    def place_at(self, at: QPointF) -> int:
        return min(max(int((at.y() - self.area.top()) / self.pitch), 0), self.total - 1)


class _Seating:
    """The chart's rows within a line: in piles with gaps between, column after column in each."""

    def __init__(self, piles: Array, line: QRectF) -> None:
        self.starts = np.flatnonzero(np.diff(piles, prepend=np.nan))
        self.sizes = np.diff(self.starts, append=len(piles))
        gap = min(10, line.width() / (10 * len(self.sizes)))
        width = line.width() - gap * (len(self.sizes) - 1)

        def room(depth: int) -> float:
            return min((line.height() - 4) / depth, width / (np.ceil(self.sizes / depth) + 0.5).sum())

        depth = max(range(1, _DEEPEST + 1), key=room)
        marked = room(depth) >= _SEATS[0]
        self.radius = round(0.78 * min(room(depth), _SEATS[1])) / 2 if marked else 0  # or else a stripe each
        depth, margin = (depth, 0.5) if marked else (1, 0)
        lengths = np.ceil(self.sizes / depth) + margin
        step = width / lengths.sum()
        self.widths = lengths * step
        self.lefts = line.left() + np.cumsum(self.widths + gap) - self.widths - gap
        column, seat = np.divmod(np.arange(len(piles)) - self.starts.repeat(self.sizes), depth)
        self.x = self.lefts.repeat(self.sizes) + (column + 0.5 + margin / 2) * step
        self.y = (seat + 0.5 - depth / 2) * min((line.height() - 4) / depth, max(step, _SEATS[1]))

    def piles(self, line: QRectF) -> list[tuple[slice, QRectF]]:
        """The rows of each, and its place."""
        found = zip(self.starts, self.sizes, self.lefts, self.widths, strict=True)
        return [
            (slice(k, k + size), QRectF(x, line.top(), width, line.height())) for k, size, x, width in found
        ]

    def places(self, line: QRectF) -> Array:
        return np.column_stack((self.x, line.center().y() + self.y))


def _colors(theme: Theme, frame: ValidationFrame) -> dict[int, str]:
    held = dict(enumerate(theme.classes)) if frame.classes else {0: theme.good}
    return {**held, TRAINING: theme.tint(theme.muted, 0.34), APART: theme.tint(theme.ink, 0.75)}


def row_keys(theme: Theme, frame: ValidationFrame, with_classes: bool) -> list[Key]:
    colors = _colors(theme, frame)
    names = frame.division.plane.class_names()
    keys = field_map.class_keys(theme, names) * with_classes
    keys += [Key(_("held out"), theme.good, "patch")] * (not names)
    keys.append(Key(_("training"), colors[TRAINING], "patch"))
    return keys + [Key(_("kept apart"), colors[APART], "patch")] * bool(frame.plan.values)


def rows_title(frame: ValidationFrame, width: float) -> str:
    title = _(_TITLES.get(frame.settings.scheme, N_("Each fold is held out in turn")))
    if frame.plan.values:
        title = _("Each value is validated, and the best is tested once")
    if not frame.division.plane.from_table:
        return title
    target = _("Predicting {target}").format(target=frame.division.plane.target_name())
    whole = f"{target} · {title}"
    return whole if text_width(whole, BODY, True) <= width else target


def _piles(frame: ValidationFrame, uses: Array) -> Array:
    """For each row of the chart, the fold that it was dealt to. Splits overlap, and so make no piles."""
    if not frame.settings.by_fold:
        return np.zeros(uses.shape[1], int)
    dealt = frame.folds <= (1 if frame.settings.scheme == "holdout" else _MOST_PILES)
    folds = np.where((uses >= 0).any(axis=0), (uses >= 0).argmax(axis=0), TRAINING) if dealt else TRAINING
    return np.where(uses[0] == APART, APART, folds)


def draw_rows(canvas: Canvas, rect: QRectF, frame: ValidationFrame) -> None:
    theme, plan, fits = canvas.theme, frame.plan, frame.fits
    whole = Lines.within(rect, len(fits))
    size = type_within(min(whole.pitch / 2.6, rect.width() / 28))
    named = min(size, BODY)
    left = max(text_width(frame.name(fit), named, True) for fit in fits[-2:]) + 14
    scored = whole.pitch >= SMALL + 2 and rect.width() > 260
    right = text_width("100.0%", size, True) + 16 if scored else 0
    lines = whole._replace(area=whole.area.adjusted(left, 0, -right, 0))
    shown, uses = plan.division.chart(frame.settings.by_fold)
    seating = _Seating(_piles(frame, uses), lines.rect(0))

    def mark(fit: int | None, fill: str | None, outline: str | None) -> None:
        if fit in fits and frame.end > 1:
            band = inset(whole.rect(fits.index(fit)), -4, -min(0.1 * whole.pitch, 5))
            canvas.box(band if scored else band.adjusted(left, 0, 0, 0), fill, outline, LINE, 8)

    turn = frame.step if frame.running else frame.step - 1 if frame.step < frame.end else None
    mark(turn, theme.highlight, None)
    key = plan.division, plan.division.ready, frame.settings.by_fold
    chart = QRectF(rect.topLeft(), lines.area.bottomRight())
    draw = partial(_draw_chart, frame=frame, lines=lines, seating=seating)
    canvas.cached("rows", (key, lines.area.getRect()), inset(chart, -5), draw)
    mark(turn if lines.pitch < _LEAST_PITCH else None, None, theme.ink)  # merged lines hide the highlight
    mark(frame.opened, None, theme.accent)
    strides = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
    every = next((n for n in strides if n * lines.pitch >= SMALL + 2), frame.folds)
    for place in range(every - 1, len(fits), every):
        fit, y = fits[place], lines.rect(place).center().y()
        at = QPointF(lines.area.left() - 10, y)
        canvas.text(frame.name(fit), at, named, bold=fit == frame.opened, align="right")
        if scored:
            _draw_score(canvas, QRectF(lines.area.right() + 12, y - 4, right - 16, 8), frame, fit, size)
    match canvas.attention.hovered:
        case Id("score", (fit, _column)) if fit in fits:
            canvas.box(inset(lines.rect(fits.index(fit)), -3), None, theme.ink, THIN, 6)
    label = _("the {rows} rows, in their own order")
    if frame.settings.by_fold:
        holdout = frame.settings.scheme == "holdout"
        label = _("{rows} rows, reordered") if holdout else _("the {rows} rows, sorted by fold")
    label = label.format(rows=i18n.integer(len(plan.division.labels)))
    at = QPointF(rect.center().x(), lines.area.bottom() + 11)
    canvas.text(label, at, SMALL, theme.muted, width=rect.width())

    def row_at(at: QPointF) -> Handle:
        place = lines.place_at(at)
        distances = np.hypot(*(seating.places(lines.rect(place)) - (at.x(), at.y())).T)
        row = int(shown[distances.argmin()])
        unscored = _("kept apart") if row in plan.division.apart else _("training")
        use = _("held out") if row in plan.held(fits[place]) else unscored
        kind = f" ({plan.division.plane.class_names()[plan.division.labels[row]]})" if frame.classes else ""
        name = f"{_('Row {number}').format(number=row + 1)}{kind}: {use}"
        show = click_to_edit(canvas.host, shown_fold=-1 if fits[place] == frame.opened else place)
        return Handle(lines.rect(place), score_id(fits[place]), name, click=show)

    canvas.add(Handle(lines.area, name=_("Show a fold"), find=row_at))


def _draw_score(canvas: Canvas, rect: QRectF, frame: ValidationFrame, fit: int, size: int) -> None:
    """Or how far its training has come."""
    theme, at = canvas.theme, QPointF(rect.right(), rect.center().y())
    if score := frame.score(fit):
        text = frame.worded(score)
        size = type_to_fit([text], rect.width(), size, bold=True)
        if text_width(text, size, True) <= rect.width() + 10:
            canvas.number(score, at, size, text=text, bold=True, align="right", name=frame.name(fit))
    elif frame.diverged(fit):
        canvas.marker(rect.center(), field_map.CROSS, theme.negative, 6)
    elif fit == frame.step and (frame.running or frame.trained):
        draw_bar(canvas, rect, Bar(Num(frame.trained), color=theme.accent))


def _draw_chart(canvas: Canvas, frame: ValidationFrame, lines: Lines, seating: _Seating) -> None:
    theme, colors = canvas.theme, _colors(canvas.theme, frame)
    shown, uses = frame.division.chart(frame.settings.by_fold)
    labels, apart = frame.division.labels[shown].astype(int), uses[0] == APART
    palette = np.zeros(len(theme.classes) + 2, np.uint32)
    for use, color in colors.items():
        palette[use] = packed(np.array(channels(theme.tint(color, 0.45) if use == TRAINING else color)))

    def draw_line(line: QRectF, own: Array, seating: _Seating = seating) -> None:
        """`own` has the use of each row, on one line or on several."""
        for rows, pile in seating.piles(line):
            if not seating.radius:
                canvas.image(pile, palette[np.atleast_2d(own)[:, rows]], smooth=False)
            elif (own[rows] >= 0).all() and line.top() >= lines.area.top():
                canvas.box(pile, theme.background, theme.ink, THIN, 5)
            else:
                canvas.box(pile, theme.panel)
        kinds = set(zip(own.tolist(), labels.tolist(), strict=True)) if seating.radius else ()
        for use, label in kinds:
            places = seating.places(line)[(own == use) & (labels == label)]
            canvas.markers(places, label if frame.classes else DISC, colors[use], seating.radius)

    if lines.pitch >= _LEAST_PITCH:
        for fold in range(frame.folds):
            draw_line(lines.rect(fold), uses[fold * len(uses) // frame.folds])
    else:
        draw_line(lines.area.adjusted(0, 0, 0, (frame.folds - lines.total) * lines.pitch), uses)
    if frame.settings.scheme == "leave-one-out" and not seating.radius:  # one row's stripe is a speck
        line, row = np.nonzero(uses >= 0)
        y = lines.area.top() + (line + 0.5) / len(uses) * frame.folds * lines.pitch
        for label in set(labels[row].tolist()):
            places = np.column_stack((seating.x[row], y))[labels[row] == label]
            canvas.markers(places, label if frame.classes else DISC, colors[label], 3, outline=colors[label])
    if frame.plan.values:
        draw_line(lines.rect(frame.folds), np.where(apart, labels, TRAINING))
    piles, top = _piles(frame, uses), lines.area.top() - lines.deck
    deck = QRectF(lines.area.left(), top, lines.area.width(), min(0.72 * lines.deck, _THICKEST))
    if lines.deck:
        own = seating if lines.pitch >= _LEAST_PITCH else _Seating(piles, deck)
        draw_line(deck, np.where(apart, APART, labels if frame.classes else TRAINING), own)
        at = QPointF(deck.left() - 10, deck.center().y())
        canvas.text(_("Data"), at, SMALL, theme.muted, align="right")
    for rows, pile in seating.piles(deck) if len(seating.sizes) > 1 else ():
        if (fold := int(piles[rows.start])) != TRAINING:
            name = _("kept apart") if fold == APART else frame.name(fold)
            if fold != APART and text_width(name, SMALL) > pile.width() + 4:
                name = str(frame.number(fold))
            if text_width(name, SMALL) <= pile.width() + 4:
                canvas.text(name, QPointF(pile.center().x(), top - 11), SMALL, theme.muted)
