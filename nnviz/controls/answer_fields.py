"""A row of fields for a step's results, each with its symbol and its verdict."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QScrollArea, QSizePolicy, QWidget

from nnviz.controls.layouts import hbox
from nnviz.core.formula import Node, Num, Word, math
from nnviz.core.study.questions import Judge, Verdict
from nnviz.core.study.typed import LONGEST_VALUE, joined, split_values
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.theme import BODY, FORMULA, LINE, SMALL, Theme
from nnviz.drawing.typeset import Style, typeset
from nnviz.formats.errors import InputError
from nnviz.i18n import _

SIGNS = {"right": "✓", "follows": "→", "close": "≈", "wrong": "✗", "blank": ""}
_SYMBOL = (BODY + 1) / FORMULA  # its size, against a formula on the card
_LONGEST_SYMBOL = 130  # units; a formula that stands for a symbol is left out beyond this
_NARROWEST, _WIDEST, _GAP = 80, 240, 10  # units


def _unit(widget: QWidget) -> float:
    """In pixels. It follows the style sheet's type."""
    return widget.fontInfo().pixelSize() / SMALL


class _Symbol(QWidget):
    def __init__(self, theme: Theme, gap: float) -> None:
        super().__init__()
        self._theme, self._gap, self._box = theme, gap, typeset(math(""), Style())
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)

    def show_symbol(self, symbol: Node, decimals: int) -> None:
        self._box = typeset(math("# =", symbol), Style(True, decimals))
        if self._box.width * _SYMBOL > _LONGEST_SYMBOL:
            self._box = typeset(math("? ="), Style())
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(round((self._box.width * _SYMBOL + 2 + self._gap) * _unit(self)), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self._box
        scale = min(_SYMBOL * _unit(self), self.height() / box.height)
        level = self.height() / 2 + 0.28 * FORMULA * scale
        baseline = min(max(level, box.ascent * scale), self.height() - box.descent * scale)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            canvas = Canvas(painter, self._theme, 0, Attention())
            canvas.typeset(box, QPointF(self.width() - (box.width * scale + 1), baseline), scale)


class _Field(QLineEdit):
    focused = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self.outcome = theme, "blank"
        self.setMaxLength(4 * LONGEST_VALUE)  # the first may take all the values
        self.setTextMargins(0, 0, SMALL, 0)
        self.textChanged.connect(lambda: self.mark("blank"))

    def mark(self, outcome: str) -> None:
        self.outcome = outcome
        self.update()

    def wants_value(self) -> bool:
        """Whether it is empty, or unchanged since it was found wrong."""
        return not self.text().strip() or self.outcome not in ("blank", "right")

    def sizeHint(self) -> QSize:
        return QSize(round(_WIDEST * _unit(self)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(round(_NARROWEST * _unit(self)), super().sizeHint().height())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if sign := SIGNS[self.outcome]:
            theme, unit = self._theme, _unit(self)
            color = {"right": theme.good, "wrong": theme.negative}.get(self.outcome, theme.muted)
            rect = QRectF(0, 0, self.width() / unit, self.height() / unit).adjusted(1, 1, -1, -1)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(unit, unit)
                canvas = Canvas(painter, theme, 0, Attention())
                canvas.box(rect, None, color, LINE if self.hasFocus() else 1, radius=5)
                canvas.text(sign, QPointF(rect.right() - 11, rect.center().y()), SMALL, color, bold=True)


class AnswerFields(QScrollArea):
    """Its height never changes: when the fields do not fit, it scrolls sideways."""

    entered = Signal()  # Enter was pressed, with no field left to fill
    moved = Signal()  # another field has the keyboard

    def __init__(self, theme: Theme) -> None:
        super().__init__(widgetResizable=True)
        self._theme = theme
        self._pairs: list[tuple[_Symbol, _Field]] = []  # kept from step to step, and the spare ones hidden
        self.fields: list[_Field] = []
        self.place = 0  # of the field that last had the keyboard
        self._row = hbox(body := QWidget(), None, margins=0, spacing=5)
        self._row.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setWidget(body)
        body.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._add()
        self.fields = [self._pairs[0][1]]

    def sizeHint(self) -> QSize:
        field = self.fields[0].sizeHint()
        return QSize(field.width(), field.height() + self.horizontalScrollBar().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def ask(self, judge: Judge) -> None:
        """Empty fields for its results. One stays even if there is none, to keep the keyboard."""
        results, count = judge.results, max(len(judge.results), 1)
        while len(self._pairs) < count:
            self._add()
        if self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.fields[0].setFocus()
        self.fields, self.place = [field for _symbol, field in self._pairs[:count]], 0
        for place, (symbol, field) in enumerate(self._pairs):
            symbol.setVisible(place < len(results))
            field.setVisible(place < count)
            field.clear()
            field.mark("blank")
            field.setPlaceholderText("?" if count > 1 else _("Your answer") if results else "")
            field.setAccessibleName(_("Your answer"))
            field.setAccessibleDescription("")
        for result, (symbol, field) in zip(results, self._pairs, strict=False):
            symbol.show_symbol(_symbol_of(judge, result), judge.by_hand.frame.decimals)
            field.setAccessibleName(_("Your answer for {symbol}").format(symbol=judge.label(result)))
        self.horizontalScrollBar().setValue(0)

    def line(self) -> str:
        """All the values, as an answer holds them. A first field that holds them all is shared out."""
        first, *others = self.fields
        if others and not any(field.text().strip() for field in others):
            with suppress(InputError):  # it is then judged as the one value that it should be
                if len(values := split_values(first.text(), len(self.fields))) > 1:
                    for field, value in zip(self.fields, values, strict=True):
                        field.setText(value)
        return joined(field.text() for field in self.fields)

    def show_verdicts(self, verdicts: Sequence[Verdict], marked: bool = True) -> None:
        for field, verdict in zip(self.fields, verdicts, strict=True):
            field.setText(verdict.typed)
            field.setCursorPosition(0)
            field.mark(verdict.outcome if marked else "blank")

    def set_open(self, open: bool) -> None:
        for field in self.fields:
            field.setReadOnly(not open)

    def go_to(self, place: int, focus: bool = True) -> None:
        """Typing then replaces what is there."""
        self.place = place
        if focus:
            self.fields[place].setFocus()
        self.fields[place].selectAll()

    def _add(self) -> None:
        place = len(self._pairs)
        symbol, field = _Symbol(self._theme, _GAP if place else 0), _Field(self._theme)
        self._pairs.append((symbol, field))
        field.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        field.returnPressed.connect(self._enter)
        field.focused.connect(lambda: self._follow(place))
        for widget in (symbol, field):
            self._row.insertWidget(self._row.count() - 1, widget)
        if place:
            QWidget.setTabOrder(self._pairs[place - 1][1], field)

    def _follow(self, place: int) -> None:
        self.place = place
        for widget in self._pairs[place]:
            self.ensureWidgetVisible(widget, 40, 0)
        self.moved.emit()

    def _enter(self) -> None:
        """Goes on to the next field that wants a value. In one that does, it takes what there is."""
        self.line()
        wanting = [place for place, field in enumerate(self.fields) if field.wants_value()]
        onward = [place for place in wanting if place > self.place]
        if onward and self.place not in wanting and not self.fields[0].isReadOnly():
            self.go_to(onward[0])
        else:
            self.entered.emit()


def _symbol_of(judge: Judge, result: Num) -> Node:
    """A result without a symbol goes by its formula."""
    if result.symbol:
        return result
    equation = judge.by_hand.equation(result)
    if equation and equation.formula and isinstance(equation.result, Num):
        return equation.symbols or equation.formula
    return Word(judge.label(result))
