"""A label for Markdown with mathematics, laid out just as on the stage."""

import math

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from nnviz.controls.fields import label
from nnviz.controls.style import present_theme
from nnviz.core.markup import plain
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.fonts import LEADING
from nnviz.drawing.handles import Handle, handle_at
from nnviz.drawing.prose import Flow, draw_flow, flow
from nnviz.drawing.theme import THIN
from nnviz.i18n import _

_WIDEST, _NARROWEST = 40, 6  # that it asks for, in type sizes
_ROOM_PER_LINE = 1.1  # as a share of a plain one's height, since a formula makes a line taller
_MOVES = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_PRESSES = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Definer(QObject):
    """A window that has one as its child gets the glossary's terms marked in its text."""

    def language(self) -> str:
        """Of the glossary, or "" while no terms are to be marked."""
        raise NotImplementedError

    def define(self, key: str, beside: QRect) -> None:
        """`beside` is the term's place on the screen."""
        raise NotImplementedError

    @staticmethod
    def attend(widget: QWidget, attention: Attention, scale: float = 1) -> None:
        """Tells what `widget` is about to paint whether to mark terms, and what a click on one does."""
        definer = widget.window().findChild(Definer, options=Qt.FindChildOption.FindDirectChildrenOnly)

        def define(key: str, rect: QRectF) -> None:
            place = QTransform.fromScale(scale, scale).mapRect(rect).toRect()
            if definer:
                definer.define(key, place.translated(widget.mapToGlobal(QPoint())))

        attention.glossary, attention.define = definer.language() if definer else "", define


def markup_help() -> QLabel:
    """For under a box that takes Markdown."""
    lines = (
        _("**bold**, *italics*, `code`"),
        _("$x^2$ in a line, $$x^2$$ on its own"),
        _("- or 1. for a list; indent to nest"),
    )
    return label("\n".join(lines), "note")


class Prose(QLabel):
    """Its size, weight and colour come from the style sheet, and its `text()` is plain."""

    def __init__(
        self,
        text: str = "",
        name: str = "",
        *,
        terms: bool = False,
        lines: float = math.inf,
        brief: bool = False,
    ) -> None:
        """`terms` marks the glossary's. It is cut at so many `lines`. If `brief`, it is one paragraph."""
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(name)
        self._marks, self._lines, self._brief = terms, lines, brief
        self._attention = Attention()
        self.terms: list[Handle] = []  # as they were last painted
        self._chosen = 0  # of those, the keyboard's
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(terms)
        self.markdown = ""
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.markdown:
            self.markdown, self.terms, self._chosen = text, [], 0
            words = plain(text)
            super().setText(" ".join(words.split()) if self._brief else words)
            self.setAccessibleName(self.text())
            self.updateGeometry()
            self.update()

    def clear(self) -> None:
        self.setText("")

    def heightForWidth(self, width: int) -> int:
        margins = self.contentsMargins()
        return math.ceil(self._flow(width).height) + margins.top() + margins.bottom()

    def sizeHint(self) -> QSize:
        size, margins = self._size(), self.contentsMargins()
        ends = (
            piece.x + piece.width
            for _top, paragraph in self._flow(_WIDEST * size).placed
            for line in paragraph.lines
            for piece in line.pieces[-1:]
        )
        width = math.ceil(max(ends, default=0)) + size + margins.left() + margins.right()
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        size = self._size()
        return QSize(min(_NARROWEST * size, self.sizeHint().width()), math.ceil(LEADING * size))

    def paintEvent(self, event: QPaintEvent) -> None:
        laid_out, room = self._flow(self.width()), self.contentsRect()
        centred = bool(self.alignment() & Qt.AlignmentFlag.AlignVCenter)
        corner = QPointF(room.left(), room.top() + max(0, room.height() - laid_out.height) // 2 * centred)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            canvas = Canvas(painter, present_theme(), 0, self._attention)
            draw_flow(canvas, laid_out, corner, self.palette().color(self.foregroundRole()).name())
            self.terms = canvas.handles
            if self.hasFocus() and (chosen := self._chosen_term()):
                canvas.box(chosen.rect, None, canvas.theme.ink, THIN, radius=4)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self.terms else Qt.FocusPolicy.NoFocus)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(bool(self.terms) and event.key() in (*_MOVES, *_PRESSES))
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, chosen = Qt.Key(event.key()), self._chosen_term()
        if chosen and key in _MOVES:
            self._chosen += _MOVES[key]
            self.setAccessibleDescription(self.terms[self._chosen % len(self.terms)].name)
            self.update()
        elif chosen and chosen.click and key in _PRESSES:
            chosen.click(chosen.rect.center())
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(handle_at(self.terms, event.position()))
        event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        term = handle_at(self.terms, event.position())
        if term and term.click:
            term.click(event.position())
        else:
            event.ignore()

    def _hover(self, term: Handle | None) -> None:
        if self._attention.hovered != (id := term.id if term else None):
            self._attention.hovered = id
            self.setCursor(Qt.CursorShape.PointingHandCursor if term else Qt.CursorShape.ArrowCursor)
            self.update()

    def _chosen_term(self) -> Handle | None:
        return self.terms[self._chosen % len(self.terms)] if self.terms else None

    def _size(self) -> int:
        self.ensurePolished()
        return self.fontInfo().pixelSize()

    def _flow(self, width: int) -> Flow:
        size, margins = self._size(), self.contentsMargins()
        if self._marks:
            Definer.attend(self, self._attention)
        return flow(
            self.markdown,
            width - margins.left() - margins.right(),
            size,
            self._lines * _ROOM_PER_LINE * LEADING * size,
            bold=self.font().bold(),
            glossary=self._attention.glossary,
            brief=self._brief,
        )
