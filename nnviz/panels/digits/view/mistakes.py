"""The test images: their confusion matrix, a gallery of the worst, and their map."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.tsne_plot import draw_true_neighbours, tsne_plot
from nnviz.drawing.tables.confusion import draw_confusion
from nnviz.drawing.theme import BODY, LINE, SMALL
from nnviz.i18n import _, integer
from nnviz.model.arrays import Array
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.view.images import Sheet, draw_ink, inked, square

_THUMBNAIL, _CAPTION = 70, 20
_CLUSTER = 10  # the fewest points that get their class's name
_REACH = 12  # units from the pointer to a point of the map


def draw_matrix(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """A click on a cell opens its images."""
    entries, names = frame.confusion.entries, frame.classes
    marked = max(map(len, names)) > 2  # longer names may not fit above their columns
    cells = draw_confusion(canvas, rect, frame.confusion, _("Confusion matrix"), marked=marked)

    def find(at: QPointF) -> Handle:
        j, i = cells.under(at)
        cell = None if frame.cell == (j, i) else (j, i)
        name = f"{names[j]} → {names[i]}: {entries[j, i].text(0)}"
        return Handle(cells.cell(j, i), entries[j, i].id, name, lambda at: canvas.host.edit(cell=cell))

    canvas.add(Handle(cells.rect, find=find))
    if frame.cell:
        canvas.box(cells.cell(*frame.cell), None, canvas.theme.ink, LINE)


def draw_gallery(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """A click puts an image on the pad."""
    theme, exam, names = canvas.theme, frame.exam, frame.classes
    found, title = frame.gallery(), _("The worst mistakes")
    if frame.cell:
        title = _("“{actual}” predicted as “{predicted}”").format(
            actual=names[frame.cell[0]], predicted=names[frame.cell[1]]
        )
        canvas.button(
            "×",
            rect.topRight() + QPointF(0, 11),
            partial(canvas.host.edit, cell=None),
            name=_("The worst mistakes"),
            align="right",
        )
    canvas.title(title, rect.adjusted(0, 0, -30, 0))
    room = rect.adjusted(0, TITLE, 0, -_CAPTION)
    most = max(1, int(room.width() / _THUMBNAIL)) * max(1, int(room.height() / (_THUMBNAIL + _CAPTION)))
    shown = found[:most].tolist()
    words = _("{shown} of {count}, labelled true → predicted").format(
        shown=len(shown), count=integer(len(found))
    )
    at = QPointF(rect.left(), rect.bottom() - 9)
    canvas.text(
        words if shown else _("There are none."), at, SMALL, theme.muted, align="left", width=rect.width()
    )
    if not shown:
        return
    sheet = Sheet(room, len(shown), _CAPTION, 1.5 * _THUMBNAIL)
    sheet.rect.moveTopLeft(room.topLeft())
    sheet.draw(canvas, inked(canvas, exam.work.x[:, shown].T))
    for place, index in zip(sheet.places, shown, strict=True):
        actual, answer = exam.labels[index], exam.answers[index]
        click = click_to_edit(canvas.host, sample=index, view="network")
        canvas.add(Handle(place, Id("image", (index,)), _("Put it on the pad"), click))
        if canvas.hovered(Id("image", (index,))) or canvas.hovered(Id("count", (actual, answer))):
            canvas.box(place, None, theme.ink, LINE)
        at = QPointF(place.center().x(), place.bottom() + 11)
        canvas.text(f"{names[actual]} → {names[answer]}", at, SMALL, width=sheet.pitch - 2)


def _layer_names(frame: DigitsFrame) -> list[str]:
    hidden = (_("Layer {number}").format(number=k + 1) for k in range(len(frame.settings.hidden)))
    return [_("Pixels"), *hidden, _("Output")]


def draw_layers(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """A button for each layer to map."""
    names = _layer_names(frame)
    at = QPointF(rect.left(), rect.center().y())
    for layer, name in enumerate(names):
        label = name if len(names) <= 6 or layer in (0, len(names) - 1) else str(layer)
        choose = partial(canvas.host.edit, layer=layer)
        at.setX(canvas.button(label, at, choose, align="left", primary=layer == frame.layer).right() + 6)


def draw_map(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    theme, tsne, exam = canvas.theme, frame.tsne, frame.exam
    if not tsne:
        return
    points, labels = tsne.points, exam.labels[: len(tsne.points)]
    keys = [Key(name, theme.classes[k], "marker", k) for k, name in enumerate(frame.classes)]
    keys.append(Key(_("misclassified"), theme.ink, "hollow"))
    title = _("{layer}: {count} images, each with {size} numbers").format(
        layer=_layer_names(frame)[frame.layer],
        count=len(points),
        size=frame.run.architecture.sizes[frame.layer],
    )
    plot = tsne_plot(canvas, rect, tsne, title, keys)
    wrong = exam.answers[: len(points)] != labels
    for k in range(len(frame.classes)):
        for hollow in False, True:
            x, y = points[(labels == k) & (wrong == hollow)].T
            plot.markers(x, y, k, theme.classes[k], 5, hollow)
    places = plot.pixels(*points.T)
    if tsne.finished:
        _name_clusters(canvas, places, frame)

    def find(at: QPointF) -> Handle | None:
        distances = np.hypot(*(places - (at.x(), at.y())).T)
        index = int(distances.argmin())
        if distances[index] > _REACH:
            return None
        spot, click = around(QPointF(*places[index]), 12), click_to_edit(canvas.host, sample=index)
        return Handle(spot, Id("image", (index,)), frame.classes[labels[index]], click)

    canvas.add(Handle(plot.area, find=find))
    if (index := _pointed(canvas, frame)) is not None:
        draw_true_neighbours(plot, tsne, index, theme.ink)
        canvas.circle(QPointF(*places[index]), 9, None, theme.ink, LINE)


def _name_clusters(canvas: Canvas, places: Array, frame: DigitsFrame) -> None:
    """Each class's name, on its most central point, unless another name is there."""
    taken: list[QRectF] = []
    for k, name in enumerate(frame.classes):
        own = places[frame.exam.labels[: len(places)] == k]
        if len(own) >= _CLUSTER:
            at = QPointF(*own[np.abs(own[:, None] - own).sum(axis=(1, 2)).argmin()])
            tag = around(at, min(text_width(name, BODY, True), 90) + 10, 21)
            if not any(map(tag.intersects, taken)):
                taken.append(tag)
                canvas.box(tag, canvas.theme.background, canvas.theme.classes[k], radius=6, alpha=0.85)
                canvas.text(name, at, BODY, bold=True, width=90)


def _pointed(canvas: Canvas, frame: DigitsFrame) -> int | None:
    """The image under the pointer, or else the one on the pad, or else the first."""
    hovered = canvas.attention.hovered
    index = hovered.place[0] if hovered and hovered.name == "image" else frame.sample or 0
    return index if frame.tsne and index < len(frame.tsne.points) else None


def draw_neighbours(canvas: Canvas, rect: QRectF, frame: DigitsFrame) -> None:
    """An image of the map, and those nearest to it in the layer."""
    if not frame.tsne or (index := _pointed(canvas, frame)) is None:
        return
    side, x = frame.problem.side, frame.exam.work.x
    place = square(
        canvas.title(_("Point at an image"), rect, "centre").adjusted(0, 0, 0, -0.68 * rect.height())
    )
    draw_ink(canvas, place, x[:, index].reshape(side, side))
    room = canvas.title(
        _("Its nearest neighbours"), rect.adjusted(0, place.bottom() + 14 - rect.top(), 0, 0), "centre"
    )
    if near := frame.tsne.neighbours(index):
        sheet = Sheet(inset(room, 4, 0), len(near))
        sheet.rect.moveTop(room.top())
        sheet.draw(canvas, inked(canvas, x[:, near].T))
