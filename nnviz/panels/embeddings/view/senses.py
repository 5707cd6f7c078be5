"""The limit of static vectors: each occurrence of a word by its context, and the word's one vector."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fitting import largest_type
from nnviz.drawing.fonts import LEADING, paragraph_height, wrapped
from nnviz.drawing.handles import Handle
from nnviz.drawing.layout import Fixed, inset, rows
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.word_map import Mark, WordMap, along, draw_tip, nearest
from nnviz.drawing.theme import BODY, HEADING, LARGE, SMALL, THIN
from nnviz.i18n import _, ngettext
from nnviz.panels.embeddings.scene.modes import SensesFrame
from nnviz.panels.embeddings.view.maps import STAR, draw_variance, pca_plot, spans


def draw_occurrences(canvas: Canvas, rect: QRectF, frame: SensesFrame) -> None:
    theme, word = canvas.theme, frame.asked
    if not frame.senses:
        text = _("No sentence has “{word}” beside another known word. Open a text together with the vectors.")
        middle = inset(rect, 40, 0.35 * rect.height())
        canvas.paragraph(text.format(word=word), middle, HEADING, align="centre")
        return
    lesson = _("Contextual models (ELMo, BERT, GPT) give each use a vector of its own.")
    body, foot = rows(rect, 1, Fixed(paragraph_height(lesson, rect.width(), BODY)), gap=4)
    canvas.paragraph(lesson, foot)
    keys = [
        Key(sense.name, theme.classes[index], "marker", index) for index, sense in enumerate(frame.senses)
    ]
    keys += [Key(_("group mean"), theme.ink, "hollow"), Key(_("static vector"), theme.ink, "marker", STAR)]
    whole = spans(np.vstack((frame.points, frame.static)), 0.08)
    title = _("Each use, by its context")
    if len(frame.points) < frame.total:
        count, total = i18n.integer(len(frame.points)), i18n.integer(frame.total)
        title = _("{count} of {all} uses, by their context").format(count=count, all=total)
    plot = pca_plot(canvas, body, *whole, title, keys)
    draw_variance(plot, frame)
    pixels, static = plot.pixels(*frame.points.T), plot.point(*frame.static)
    taken = []
    for index, sense in enumerate(frame.senses):
        centre = plot.point(*sense.centre)
        canvas.line(static, centre, theme.muted, THIN, dashed=True)
        canvas.markers(pixels[frame.groups == index], index, theme.classes[index], 5.5)
        canvas.marker(centre, index, theme.ink, 8, hollow=True)
        taken += along(static, centre)
    find = nearest(pixels, lambda index, rect: Handle(rect, Id("occurrence", (index,))))
    canvas.add(Handle(plot.area, find=find))
    marks, id = {0: Mark(theme.ink, STAR, radius=13)}, frame.vectors.id("word", word)
    WordMap().draw(plot, [word], frame.static[None], marks=marks, id=lambda k: id, size=LARGE, avoid=taken)
    match canvas.attention.hovered:
        case Id("occurrence", (index,)) if index < len(pixels):
            at = QPointF(*pixels[index])
            canvas.overlays.append(lambda: draw_tip(canvas, frame.sentence(index), at, plot.area, HEADING))


def draw_groups(canvas: Canvas, rect: QRectF, frame: SensesFrame) -> None:
    theme = canvas.theme
    if not frame.senses:
        return
    warning = _("There are two kinds of context. Read the sentences to judge whether they are two senses.")
    if len(frame.senses) == 1:
        warning = _("These contexts show no clear sign of a second sense.")
    if frame.training is None:
        warning = f"{frame.text_name()}. {warning}"
    height = paragraph_height(warning, rect.width(), SMALL)
    *cards, foot = rows(rect, *[1] * len(frame.senses), Fixed(max(height, 21)), gap=8)
    canvas.paragraph(warning, foot, SMALL, theme.muted)
    for index, card in enumerate(cards):
        _draw_group(canvas, card, frame, index)


def _draw_group(canvas: Canvas, card: QRectF, frame: SensesFrame, index: int) -> None:
    theme, sense, color = canvas.theme, frame.senses[index], canvas.theme.classes[index]
    canvas.box(card, theme.tint(color, 0.08), radius=10)
    inner = inset(card, 12, 8)
    y = inner.top() + 12
    canvas.marker(QPointF(inner.left() + 7, y), index, color, 6)
    count = ngettext("{count} use", "{count} uses", sense.size).format(count=i18n.integer(sense.size))
    right = canvas.text(count, QPointF(inner.right(), y), SMALL, theme.muted, align="right").left()
    at = QPointF(inner.left() + 22, y)
    canvas.text(sense.name, at, HEADING, color, bold=True, align="left", width=right - at.x() - 6)
    at = QPointF(inner.left(), inner.bottom() - 9)
    cosine = frame.vectors.cosine(frame.asked, sense.name)
    canvas.number(cosine, at, SMALL, prefix=_("cosine with ★") + "  ", align="left", name=_("cosine"))
    room = inner.adjusted(0, 26, 0, -19)
    words = list(sense.words)
    lines = 2 if room.height() > 4 * LEADING * BODY else 1  # the sentence needs two as well
    while len(wrapped(", ".join(words), room.width(), BODY, True)) > lines and words[1:]:
        words.pop()
    room.setTop(room.top() + canvas.paragraph(", ".join(words), room, bold=True) + 4)
    quoted = f"“{frame.sentence(sense.example)}”"
    size = largest_type(lambda size: paragraph_height(quoted, room.width(), size) <= room.height(), BODY)
    if paragraph_height(quoted, room.width(), size) <= room.height():
        canvas.paragraph(quoted, room, size, theme.muted)
        canvas.add(Handle(room, Id("occurrence", (sense.example,)), _("A typical sentence")))
