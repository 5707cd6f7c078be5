"""What stands beside every mode's main picture: the ranking, the loss, and where the vectors come from."""

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import TITLE, Canvas
from nnviz.drawing.edits import click_to_edit
from nnviz.drawing.fonts import text_width
from nnviz.drawing.layout import Fixed, rows
from nnviz.drawing.plots.bars import Bar
from nnviz.drawing.plots.curves import Curve, draw_curves
from nnviz.drawing.tables.table import NAME_AND_NUMBER, Cell, Row, Table
from nnviz.drawing.theme import HEADING, SMALL, THIN
from nnviz.i18n import _
from nnviz.panels.embeddings.scene.frame import EmbeddingsFrame, ExploringFrame
from nnviz.panels.embeddings.scene.modes import AnalogyFrame

_LEAST_ROW, _TALLEST_ROW = 25, 44


def draw_waiting(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame) -> None:
    canvas.text(_("Preparing the vectors…"), rect.center(), HEADING, canvas.theme.muted)


def draw_origin(canvas: Canvas, rect: QRectF, frame: ExploringFrame) -> None:
    """The sizes give way to the name of a text, but a file of vectors always says how much was read."""
    (name, sizes), muted, y = frame.origin(), canvas.theme.muted, rect.center().y()
    room = rect.width() - text_width(sizes, SMALL) - 16
    if text_width(name, SMALL) <= room or frame.settings.text in ("own", "vectors"):
        canvas.text(sizes, QPointF(rect.right(), y), SMALL, muted, align="right")
    else:
        room = rect.width()
    canvas.text(name, QPointF(rect.left(), y), SMALL, muted, align="left", width=room)


def draw_ranking(canvas: Canvas, rect: QRectF, frame: ExploringFrame) -> None:
    theme, vectors, room = canvas.theme, frame.vectors, rect.adjusted(0, TITLE, 0, 0)
    unit = canvas.text(_("cosine"), rect.topRight() + QPointF(-6, 11), SMALL, theme.muted, align="right")
    heading = QRectF(rect.topLeft(), unit.bottomLeft() - QPointF(8, 0))
    if isinstance(frame, AnalogyFrame):
        canvas.title(_("Best answers"), heading)
        room, note = rows(room, 1, Fixed(38), gap=4)
        canvas.paragraph(_("The three words of the question are left out."), note, SMALL, theme.muted)
    else:
        title = _("Nearest to {word}").format(word=frame.asked)
        canvas.title(title if text_width(title, SMALL, True) <= heading.width() else frame.asked, heading)
    ranked = frame.ranked[: max(1, int(room.height() / _LEAST_ROW))]
    room.setHeight(min(room.height(), len(ranked) * _TALLEST_ROW))

    def row(word: str) -> Row:
        cosine, outline = vectors.cosine(frame.asked, word), theme.ink if word == frame.picked else None
        cells = Cell(word, bold=word == frame.picked), Cell(cosine)
        choose = click_to_edit(canvas.host, **frame.choosing(word))
        return Row(cells, vectors.id("word", word), word, choose, outline=outline, bar=Bar(cosine))

    Table(canvas, room, NAME_AND_NUMBER, [row(word) for word in ranked], HEADING).draw()


def draw_loss(canvas: Canvas, rect: QRectF, frame: EmbeddingsFrame) -> None:
    if frame.training is None:
        return
    theme, (epochs, losses) = canvas.theme, frame.training.history
    if (loss := frame.loss) is None:
        canvas.box(rect, theme.panel, radius=10)
        text = QRectF(rect.left() + 10, rect.center().y() - 56, rect.width() - 20, 66)
        canvas.paragraph(_("Nothing is learned yet: the vectors start at random."), text, align="centre")
        canvas.button(
            "▶ " + _("Train"), rect.center() + QPointF(0, 34), canvas.host.play, name=_("Train"), primary=True
        )
        return
    curve = Curve(epochs, losses, theme.ink, now=loss, width=THIN)
    plot = draw_curves(canvas, rect, _("Loss"), [curve], epochs[-1], end=frame.end, label="L")
    at = QPointF(plot.area.right(), plot.area.top() - 17)
    canvas.number(loss, at, HEADING, bold=True, align="right", name=_("Loss"))
