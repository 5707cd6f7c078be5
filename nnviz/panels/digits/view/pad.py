"""The pad, its buttons, and the steps from a drawing to the network's input."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPen

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, clamped, columns, inset, rows
from nnviz.drawing.shapes import pen, polyline_path
from nnviz.drawing.theme import LINE, SMALL, THIN
from nnviz.i18n import C_, _
from nnviz.model.data.images import PEN
from nnviz.panels.digits.scene.frame import PAD_PEN, DigitsFrame
from nnviz.panels.digits.scene.settings import EXAMPLE, PAD
from nnviz.panels.digits.view.images import draw_ink, inked, square

_BUTTONS = 36  # the height of a row of them
_NEAREST = 8  # of PAD: a point closer to the last one adds nothing


def draw_pad(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    theme, host, settings = canvas.theme, canvas.host, frame.settings
    title = _("Draw here")
    if frame.sample is not None:
        title = _("Labelled “{label}”").format(label=frame.classes[frame.exam.labels[frame.sample]])
    under = 0 if canvas.attention.on_paper else 2 * _BUTTONS + 4
    pad = square(canvas.title(title, rect).adjusted(0, 0, 0, -under))
    canvas.box(pad, theme.background, theme.accent, LINE, radius=8)
    _draw_drawing(canvas, pad, frame, PAD_PEN * pad.width(), inset(pad, 2))
    if frame.blank:
        canvas.text(_("with a mouse or a pen"), pad.center(), SMALL, theme.muted, width=pad.width() - 8)
    if frame.prepared and settings.centre:
        canvas.box(_crop(pad, frame, PAD_PEN / 2).intersected(pad), None, theme.muted, THIN, dashed=True)

    # The first stroke replaces whatever was not drawn by hand.
    earlier = settings.strokes if frame.strokes and settings.strokes != EXAMPLE else ()
    stroke: list[tuple[int, int]] = []

    def extend(start: QPointF, at: QPointF) -> None:
        for point in (at,) if stroke else (start, at):
            offset = (clamped(point, pad) - pad.topLeft()) * (PAD / pad.width())
            x, y = round(offset.x()), round(offset.y())
            if not stroke or abs(x - stroke[-1][0]) + abs(y - stroke[-1][1]) >= _NEAREST:
                stroke.append((x, y))
        host.edit(strokes=(*earlier, stroke))

    clear = partial(host.edit, strokes=())
    canvas.add(
        Handle(pad, None, _("Draw here"), lambda at: extend(at, at), extend, menu=[(_("Clear"), clear)])
    )
    if under:
        first, second = (pad.bottom() + 4 + (row + 0.5) * _BUTTONS for row in (0, 1))
        canvas.button(_("Clear"), QPointF(pad.left(), first), clear, align="left", primary=True)
        labels = [(name, partial(_add, host, frame, k)) for k, name in enumerate(frame.classes)]
        canvas.button(
            _("Add as ▾"), QPointF(pad.right(), first), align="right", menu=labels if frame.prepared else ()
        )
        # Test images take turns by class, so a stride of 7 jumps about among them.
        another = partial(host.edit, sample=0 if frame.sample is None else frame.sample + 7)
        label = _("Another test image") if len(frame.problem.test) else _("Another image")
        canvas.button(
            label, QPointF(pad.left(), second), another if len(frame.problem.judged) else None, align="left"
        )


def _add(host: Host, frame: DigitsFrame, label: int) -> None:
    host.edit(**frame.labelled(label))
    host.go(frame.end)


def _crop(pad: QRectF, frame: DigitsFrame, margin: float) -> QRectF:
    """On a pad of this size and place. Strokes get a `margin`, as a share of the pad, for the pen's width."""
    assert frame.prepared
    left, top, width, height = (part * pad.width() for part in frame.prepared.crop)
    return inset(
        QRectF(pad.left() + left, pad.top() + top, width, height), -margin * pad.width() * bool(frame.strokes)
    )


def _draw_drawing(canvas: Canvas, pad: QRectF, frame: DigitsFrame, width: float, visible: QRectF) -> None:
    with canvas.clipped(visible):
        if frame.sample is not None:
            canvas.image(pad, inked(canvas, frame.pad), smooth=False)
        elif frame.ink:
            canvas.image(pad, inked(canvas, frame.ink.pixels / 255))
        nib = QPen(pen(canvas.theme.ink, width))
        nib.setCapStyle(Qt.PenCapStyle.RoundCap)
        for stroke in frame.strokes:
            points = stroke * pad.width() + (pad.left(), pad.top())
            canvas.painter.strokePath(polyline_path(np.vstack((points, points[-1] + 0.01))), nib)


def draw_steps(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """Crop, scale and centre, side by side."""
    theme, prepared = canvas.theme, frame.prepared
    if not (prepared and frame.settings.centre):
        if prepared:
            words = _("The whole pad is only shrunk: the drawing keeps its size and place.")
            canvas.paragraph(words, rect, SMALL, theme.muted)
        return
    places = [square(column) for column in columns(rows(rect, 1, Fixed(20), gap=2)[0], 1, 1, 1, gap=14)]
    cropped, scaled, centred = places
    left, top, width, height = prepared.crop
    nib = PEN if frame.strokes else 0
    zoom = cropped.width() * (1 - nib) / max(width, height, 0.01)
    corner = cropped.center() - QPointF(left + width / 2, top + height / 2) * zoom
    _draw_drawing(canvas, QRectF(corner.x(), corner.y(), zoom, zoom), frame, nib * cropped.width(), cropped)
    canvas.box(cropped, None, theme.muted, THIN, dashed=True)
    draw_ink(canvas, scaled, prepared.scaled)
    draw_ink(canvas, centred, prepared.image)
    mass = scaled.topLeft() + QPointF(*prepared.centre) * (scaled.width() / len(prepared.scaled))
    for at in mass, centred.center():
        canvas.circle(at, 3.5, theme.pen, theme.background)
    for place, name in zip(
        places, (C_("step", "crop"), C_("step", "scale"), C_("step", "centre")), strict=True
    ):
        canvas.text(_(name), QPointF(place.center().x(), place.bottom() + 12), SMALL, theme.muted)
    for place in cropped, scaled:
        at = QPointF(place.right() + 2, place.center().y())
        canvas.arrow(at, at + QPointF(10, 0), theme.muted, THIN)
