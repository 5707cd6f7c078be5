"""What a view draws on: shapes, text, live numbers and formulas, and the handles that go with them."""

import math
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPolygonF, QTransform

from nnviz.core.formula import Id, Node, Num
from nnviz.drawing import fonts
from nnviz.drawing.fitting import brief, type_to_fit
from nnviz.drawing.fonts import CAP_HEIGHT, LEADING, Face, font, text_width
from nnviz.drawing.handles import Editable, Handle, Menu
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, inset
from nnviz.drawing.shapes import Shapes, pen
from nnviz.drawing.theme import BODY, FORMULA, HAIRLINE, SMALL, THIN, Theme
from nnviz.drawing.typeset import Box, Style, typeset, typeset_symbol

Align = Literal["left", "centre", "right"]
SHARE = {"left": 0.0, "centre": 0.5, "right": 1.0}
TITLE = 28  # the height that a picture's title takes
_MOST_MARKS = 2000


class Label(NamedTuple):
    """A piece of text that was drawn. The tests look here for overlaps and for small type."""

    rect: QRectF
    text: str
    size: float


@dataclass
class Attention:
    """What the user and the present step are looking at."""

    hovered: Id | None = None
    selected: Id | None = None  # clicked, and explained on the card
    pointer: QPointF | None = None
    step: set[Id] = field(default_factory=set)
    known: Callable[[Id], bool] = lambda id: True  # whether the steps so far have computed a number
    hidden: frozenset[Id] = frozenset()  # results that the class is being asked for
    unasked: frozenset[Id] = frozenset()  # those of them that only give an answer away, and get no “?”
    on_paper: bool = False  # nothing can be clicked, so buttons are left out
    in_steps: bool = False  # on paper too, the picture is one of a series that has each step
    authoring: bool = False  # the slide is being written, so what its steps will add shows faintly
    glossary: str = ""  # the language whose terms are marked in text, if any
    define: Callable[[str, QRectF], object] = lambda key, rect: None  # opens a term's definition beside it


Layers = dict[str, tuple[Hashable, QImage, list[Handle], list[Label]]]


class Canvas(Shapes):
    """Text is placed by the middle of its height, and always drawn in a shade that can be read."""

    def __init__(
        self,
        painter: QPainter,
        theme: Theme,
        decimals: int,
        attention: Attention,
        layers: Layers | None = None,
        host: Host | None = None,
    ) -> None:
        super().__init__(painter, theme)
        self.decimals = decimals
        self.attention = attention
        self.host = host or Host()  # for the handles to call
        self.handles: list[Handle] = []
        self.labels: list[Label] = []
        self.numbers: list[Num] = []  # that were written; the tests check that each can be explained
        self.overlays: list[Callable[[], object]] = []  # drawn after everything else, such as a magnifier
        # For motion: the edge that a number belongs to, a place with no handle, and some numbers' cells.
        self.routes: list[Callable[[Id], QPainterPath | None]] = []
        self.spots: list[Callable[[Id], QPointF | None]] = []
        self.arrays: list[Callable[[Collection[Id]], QRectF | None]] = []
        self._layers = layers

    def add(self, handle: Handle) -> None:
        self.handles.append(handle)

    def release(self) -> None:
        """For one that is done with. These refer back to it, so its frame would wait for the collector."""
        self.handles, self.overlays, self.routes, self.spots, self.arrays = [], [], [], [], []

    def places_of(self, ids: Collection[Id]) -> list[QRectF]:
        """Where these numbers have been drawn so far."""
        alone = [handle.rect for handle in self.handles if handle.id in ids]
        return alone + [cells for locate in self.arrays if (cells := locate(ids))]

    def hovered(self, id: Id | None) -> bool:
        return id is not None and id == self.attention.hovered

    def lit(self, id: Id | None) -> bool:
        """Whether the present step or the clicked number uses this thing, or the pointer is on it."""
        return id in self.attention.step or self.hovered(id)

    def hidden(self, id: Id | None) -> bool:
        """Whether the class is being asked for this number, so that no bar or colour may give it away."""
        return id in self.attention.hidden

    def known(self, number: Num) -> bool:
        """Whether the steps have come to this number, which is then written, if only as a question mark."""
        return number.id is None or self.attention.known(number.id)

    def shows(self, *numbers: Num) -> bool:
        """Whether a place, a length or a colour may tell of these numbers: they are known, and not hidden."""
        return all(self.known(n) and not (self.hidden(n.id) or math.isnan(n.value)) for n in numbers)

    def color_of(self, number: Num) -> str:
        """Its role's colour, unless that would give away the sign of a hidden number."""
        secret = number.role == "signed" and (self.hidden(number.id) or not self.known(number))
        return self.theme.ink if secret else self.theme.color_of(number)

    def written(self, number: Num) -> str:
        self.numbers.append(number)
        return self.style().stand_in(number.id) or number.text(self.decimals)

    def fitted(self, number: Num, width: float, size: int = SMALL) -> Num:
        """The number as `brief` as it must be to fit in `width`, but with three digits or more."""
        short = number
        for places in range(self.decimals if number.decimals is None else number.decimals, 1, -1):
            if text_width(short.text(self.decimals), size, True) <= width:
                break
            short = brief(number, self.decimals, places)
        return short

    def text(
        self,
        text: str,
        at: QPointF,
        size: int = BODY,
        color: str | None = None,
        *,
        bold: bool = False,
        align: Align = "centre",
        width: float = math.inf,
        on: str | None = None,
    ) -> QRectF:
        """One line, cut short with an ellipsis beyond `width`. `on` is the fill behind it, if any."""
        if (length := text_width(text, size, bold)) > width:
            text = fonts.elided(text, width, size, bold)
            length = text_width(text, size, bold)
        left, middle = at.x() - length * SHARE[align], at.y()
        shade = self.theme.readable(color or self.theme.ink, on)
        self.write(text, QPointF(left, middle + CAP_HEIGHT * size / 2), shade, size, bold)
        rect = QRectF(left, middle - size / 2, length, size)
        self.labels.append(Label(rect, text, size))
        return rect

    def write(
        self, text: str, origin: QPointF, color: str, size: int, bold: bool = False, face: Face = "sans"
    ) -> None:
        """From `origin` on its baseline. The caller sees to the contrast and the label."""
        self.painter.setPen(pen(color))
        if not self.vector:
            for run in fonts.glyphs(text, size, bold, face):
                self.painter.drawGlyphRun(origin, run)
        elif face == "serif":  # as outlines, since few computers have a font with mathematical letters
            outline = QPainterPath()
            outline.setFillRule(Qt.FillRule.WindingFill)
            outline.addText(origin, font(size, bold, face), text)
            self.path(outline, color)
        else:
            self.painter.setFont(font(size, bold, face))
            self.painter.drawText(origin, text)

    def title(self, text: str, rect: QRectF, align: Align = "left") -> QRectF:
        """A picture's title, along the top of `rect`. Returns the room under it."""
        size = type_to_fit([text], rect.width(), BODY, bold=True)
        at = QPointF(rect.left() + SHARE[align] * rect.width(), rect.top() + 11)
        self.text(text, at, size, bold=True, align=align, width=rect.width())
        return rect.adjusted(0, TITLE, 0, 0)

    def upward_text(self, text: str, at: QPointF, size: int, color: str, height: float) -> None:
        """One line that reads from the bottom up, as beside a vertical axis."""
        self.painter.save()
        self.painter.translate(at)
        self.painter.rotate(-90)
        length = self.text(text, QPointF(), size, color, width=height).width()
        self.painter.restore()
        self.labels[-1] = self.labels[-1]._replace(rect=around(at, size, length))

    def paragraph(
        self,
        text: str,
        rect: QRectF,
        size: int = BODY,
        color: str | None = None,
        *,
        bold: bool = False,
        align: Align = "left",
        indent: float = 0,
    ) -> float:
        """Wrapped text from the top of `rect`, cut short at its foot. Returns the height that it took."""
        lines = list(fonts.wrapped(text, rect.width(), size, bold, indent))
        fitting = max(1, int(rect.height() / (LEADING * size) + 0.3))
        lines[fitting - 1 :] = [" ".join(lines[fitting - 1 :])] if len(lines) >= fitting else []
        for index, line in enumerate(lines):
            start = 0 if index else indent
            at = QPointF(
                rect.left() + start + rect.width() * SHARE[align],
                rect.top() + (index + 0.5) * LEADING * size,
            )
            self.text(line, at, size, color, bold=bold, align=align, width=rect.width() - start + 2)
        return len(lines) * LEADING * size

    def number(
        self,
        number: Num,
        at: QPointF,
        size: int = BODY,
        color: str | None = None,
        *,
        prefix: str = "",
        text: str | None = None,
        bold: bool = False,
        align: Align = "centre",
        on: str | None = None,
        pill: bool = False,
        edit: Editable | None = None,
        name: str = "",
    ) -> QRectF:
        """A live number: it lights up with its twins, and a click explains it or, with `edit`, changes it.

        It is left out until it is known. `text` words it another way, such as a percentage; `pill` sets it
        on a rounded label.
        """
        if not self.known(number):
            return QRectF(at, at)
        theme = self.theme
        written = self.written(number)
        shown = prefix + (written if text is None or self.hidden(number.id) else text)
        length = text_width(shown, size, bold)
        margin = 0.5 * size if pill else 3
        height = size + (10 if pill else 6)
        rect = QRectF(
            at.x() - SHARE[align] * length - margin, at.y() - height / 2, length + 2 * margin, height
        )
        if (lit := self.lit(number.id)) or pill:
            on = theme.highlight if lit else theme.background
            outline = theme.ink if self.hovered(number.id) else theme.border if pill else None
            self.box(rect, on, outline, HAIRLINE, height / 2 if pill else 4)
        self.text(shown, at, size, color or self.color_of(number), bold=bold, align=align, on=on)
        if number.id is not None or edit:
            self.add(Handle(rect, number.id, name, edit=edit))
        return rect

    def formula(
        self,
        node: Node,
        at: QPointF,
        size: int = BODY + 2,
        color: str | None = None,
        *,
        align: Align = "centre",
        symbolic: bool = False,
        width: float = math.inf,
        on: str | None = None,
    ) -> QRectF:
        """A formula, or a symbol given as markup, on one line. It shrinks as far as SMALL to fit `width`."""
        style = self.style(symbolic)
        box = typeset_symbol(node, style) if isinstance(node, str) else typeset(node, style)
        scale = max(SMALL / FORMULA, min(size / FORMULA, width / max(box.width, 1)))
        origin = QPointF(at.x() - box.width * scale * SHARE[align], at.y() + 0.28 * FORMULA * scale)
        return self.typeset(box, origin, scale, color, on)

    def style(self, symbolic: bool = False) -> Style:
        return Style(symbolic, self.decimals, self.attention.hidden, self.attention.unasked)

    def typeset(
        self, box: Box, origin: QPointF, scale: float, color: str | None = None, on: str | None = None
    ) -> QRectF:
        """Draws a formula that is already laid out, with its baseline starting at `origin`."""
        theme, painter = self.theme, self.painter
        place = QTransform(scale, 0, 0, scale, origin.x(), origin.y())
        for x, y, width, height, number in box.spots:
            if number.id is not None:
                spot = inset(place.mapRect(QRectF(x, y, width, height)), -2)
                if self.hovered(number.id) or self.hidden(number.id):
                    self.box(spot, theme.highlight, radius=4)
                self.add(Handle(spot, number.id))
        painter.save()
        painter.setTransform(place, True)
        plain = theme.readable(color or theme.ink, on)
        for x, y, text, size, owner in box.runs:
            shade = theme.readable(self.color_of(owner), on) if owner else plain
            self.write(text, QPointF(x, y), shade, size, face="serif")
        for stroke in box.strokes:
            painter.setPen(pen(plain, THIN))
            painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in stroke]))
        painter.restore()
        rect = place.mapRect(QRectF(0, -box.ascent, box.width, box.height))
        self.labels.append(Label(inset(rect, 0, 2), box.text, FORMULA * scale))
        return rect

    def button(
        self,
        label: str,
        at: QPointF,
        action: Callable[[], object] | None = None,
        *,
        name: str = "",
        align: Align = "centre",
        primary: bool = False,
        menu: Menu = (),
        printed: bool = False,
    ) -> QRectF:
        """A button within the picture. With neither `action` nor `menu` it is greyed out.

        Figures leave it out, unless its label tells of the picture: it has a `menu`, or is `printed`.
        """
        theme = self.theme
        width = 24 if len(label) == 1 else text_width(label, SMALL, True) + 24
        rect = around(at + QPointF((0.5 - SHARE[align]) * width, 0), width, 24 if len(label) == 1 else 30)
        id = Id(f"button {name or label}")
        if self.attention.on_paper and not (menu or printed):
            return rect
        fill = (
            theme.accent
            if primary
            else theme.tint(theme.accent, 0.14)
            if self.hovered(id)
            else theme.background
        )
        with self.faded(1 if action or menu else 0.35):
            self.box(rect, fill, None if primary else theme.border, radius=7)
            self.text(
                label, rect.center(), SMALL, theme.background if primary else theme.ink, bold=True, on=fill
            )
        if action or menu:
            self.add(
                Handle(rect, id, name or label, click=(lambda at: action()) if action else None, menu=menu)
            )
        return rect

    def cover(self, rect: QRectF) -> None:
        """Forgets the labels that something drawn over `rect` will hide."""
        self.labels[:] = [label for label in self.labels if not label.rect.intersects(rect)]

    def cached(
        self, name: str, key: Hashable, rect: QRectF, draw: Callable[["Canvas"], object], marks: int = 0
    ) -> None:
        """Draws a slow layer once, and copies its pixels for as long as `key` and `rect` stay the same.

        A layer of very many `marks` is pixels in SVG and PDF too, which would be slow to write and to open.
        """
        if self._layers is None and not (self.vector and marks > _MOST_MARKS):
            draw(self)
            return
        layers = {} if self._layers is None else self._layers
        place = self.painter.deviceTransform()
        pixels = place.mapRect(rect).toAlignedRect()
        key = (
            key,
            rect.getRect(),
            pixels.size().toTuple(),
            self.pixels_per_unit,
            self.decimals,
            self.attention.hidden,
        )
        if name not in layers or layers[name][0] != key:
            image = QImage(
                max(1, pixels.width()), max(1, pixels.height()), QImage.Format.Format_ARGB32_Premultiplied
            )
            image.fill(0)
            with QPainter(image) as painter:
                painter.setRenderHints(self.painter.renderHints())
                painter.setTransform(place * QTransform.fromTranslate(-pixels.left(), -pixels.top()))
                draw(layer := Canvas(painter, self.theme, self.decimals, self.attention, host=self.host))
            layers[name] = (key, image, layer.handles, layer.labels)
            layer.release()
        _key, image, handles, labels = layers[name]
        self.painter.save()
        self.painter.setTransform(place.inverted()[0], True)
        self.painter.drawImage(pixels.topLeft(), image)
        self.painter.restore()
        self.handles += handles
        self.labels += labels
