"""What stands beside every mode's main picture: the ranking, the loss, and where the vectors come from."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width
from nnviz.drawing.host import Host
from nnviz.drawing.plots.bars import Bar
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.drawing.theme import BODY, HEADING, SMALL, THIN
from nnviz.i18n import _
from nnviz.panels.embeddings.scene.frame import EmbeddingsFrame

_LEAST_ROW, _TALLEST_ROW = 25, 44


def draw_waiting(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame) -> None:
    canvas.text(_("Preparing the vectors…"), rect.center(), HEADING, canvas.theme.muted)


def draw_origin(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame) -> None:
    """The sizes give way to the name of a text, but a file of vectors always says how much was read."""
    (name, sizes), muted, y = frame.origin(), canvas.theme.muted, rect.center().y()
    room = rect.width() - text_width(sizes, SMALL) - 16
    if text_width(name, SMALL) <= room or frame.settings.text in ("own", "vectors"):
        canvas.text(sizes, QPointF(rect.right(), y), SMALL, muted, align="right")
    else:
        room = rect.width()
    canvas.text(name, QPointF(rect.left(), y), SMALL, muted, align="left", width=room)


def draw_ranking(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame, host: Host) -> None:
    (study, values), theme, mode = frame.found, canvas.theme, frame.settings.mode
    title = _("Best answers") if mode == "analogy" else _("Nearest to {word}").format(word=study.asked)
    y = rect.top() + 11
    unit = canvas.text(_("cosine"), QPointF(rect.right() - 6, y), SMALL, theme.muted, align="right")
    width = unit.left() - rect.left() - 8
    size = BODY if text_width(title, BODY, True) <= width else SMALL
    if text_width(title, size, True) > width and mode != "analogy":
        title, size = study.asked, BODY
    canvas.text(title, QPointF(rect.left(), y), size, bold=True, align="left", width=width)
    room = rect.adjusted(0, 28, 0, 0)
    if mode == "analogy":
        note = QRectF(room.left(), room.bottom() - 38, room.width(), 38)
        canvas.paragraph(_("The three words of the question are left out."), note, SMALL, theme.muted)
        room.setBottom(note.top() - 4)
    ranked = study.ranked[: max(1, int(room.height() / _LEAST_ROW))]
    room.setHeight(min(room.height(), len(ranked) * _TALLEST_ROW))
    picked = study.chosen[1] if mode == "neighbors" else ranked[0] if mode == "analogy" and ranked else None

    def choose(word: str, at: QPointF) -> None:
        if mode == "neighbors":
            host.edit(other=word)
        else:
            host.edit(query=word, mode="map" if mode == "analogy" else mode)

    def row(word: str) -> Row:
        cosine, outline = values.cosine(study.asked, word), theme.ink if word == picked else None
        cells = Cell(word, bold=word == picked), Cell(cosine)
        return Row(cells, ("word", word), word, partial(choose, word), outline=outline, bar=Bar(cosine))

    Table(canvas, room, NAME_AND_NUMBER, [row(word) for word in ranked], HEADING).draw()


def draw_loss(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame, host: Host) -> None:
    if frame.training is None:
        return
    theme, (epochs, losses) = canvas.theme, frame.training.history
    if (loss := frame.loss) is None:
        canvas.box(rect, theme.panel, radius=10)
        text = QRectF(rect.left() + 10, rect.center().y() - 56, rect.width() - 20, 66)
        canvas.paragraph(_("Nothing is learned yet: the vectors start at random."), text, align="centre")
        canvas.button(
            "▶ " + _("Train"), rect.center() + QPointF(0, 34), host.play, name=_("Train"), primary=True
        )
        return
    curve = Curve(epochs, losses, theme.ink, now=loss, width=THIN)
    plot = draw_curves(canvas, rect, _("Loss"), [curve], epochs[-1], end=frame.end, label="L")
    at = QPointF(plot.area.right(), plot.area.top() - 17)
    canvas.number(loss, at, HEADING, bold=True, align="right", name=_("Loss"))
