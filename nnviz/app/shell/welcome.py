"""The first thing a new user sees: the lessons of the course, or just exploring."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from nnviz import i18n
from nnviz.app.document.presets import covers
from nnviz.app.shell.files import Files
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import Shortened, button, label, tab_stops
from nnviz.controls.layouts import hbox, vbox
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.diagrams import drawings
from nnviz.drawing.theme import Theme
from nnviz.i18n import _, ngettext
from nnviz.panels.text.scene import TextSettings

_ACROSS = 4
_MOVES = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -_ACROSS, Qt.Key.Key_Down: _ACROSS}
_SLIDE_KEYS = (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Space)


class _Drawing(QWidget):
    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__()
        self._name, self._theme = name, theme

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(0, 0.1 * self.height(), 0, -0.03 * self.height())
        if room.height() < 40:  # large text in a small window has taken its place
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            drawings.draw(Canvas(painter, self._theme, 0, Attention()), room, self._name)


class Welcome(QWidget):
    def __init__(self, workspace: Workspace, files: Files) -> None:
        super().__init__()
        self._workspace, self._preferences, self._files = workspace, workspace.preferences, files
        self.lessons = [self._card(number, cover) for number, cover in enumerate(covers(), 1)]
        cards = QGridLayout()
        cards.setSpacing(14)
        for index, card in enumerate(self.lessons):
            cards.addWidget(card, *divmod(index, _ACROSS))
        self.explore = button(_("Just explore") + "  →", self._explore, look="primary")
        foot = hbox(None, self.explore, spacing=10)
        last = next((path for path in workspace.preferences.recent if path.is_file()), None)
        if last and not workspace.store.slides:
            text = _("Go on with “{name}”").format(name=last.stem[:30])
            foot.addWidget(first := button(text, partial(self._go_on, last)))
        else:
            first = self._current_card()
        self._first = first
        keys = label(_("Your progress is kept as you go. F1 lists every key."), "note")
        keys.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        foot.addWidget(keys, 1)
        for language, name in i18n.LANGUAGES.items():
            if language != i18n.language():
                foot.addWidget(button(name, partial(workspace.set_language, language)))
        invitation = _("Follow the course, from one neuron to the transformer. Every picture in it is live.")
        words = label(_("How do neural networks work?"), "welcome"), label(invitation, "note")
        self._layout = vbox(self, *words, cards, foot, spacing=12, grow=cards)
        for stop in self.findChildren(QPushButton):
            stop.installEventFilter(self)

    def _current_card(self) -> QPushButton:
        """That of the open lesson or, at its end, of the next. With none open, that of the last one."""
        store, count = self._workspace.store, len(self.lessons)
        number = min(max(int(store.course or self._preferences.get("lesson", 1)), 1), count)
        record = self._files.keeper.record(str(number))
        ended = store.index == len(store.slides) - 1 if store.course else record and record.place().at_summary
        return self.lessons[min(number - 1 + bool(ended), count - 1)]

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._first.setFocus()  # not as a focus proxy, which Tab would then skip

    def _card(self, number: int, cover: TextSettings) -> QPushButton:
        card = button("", partial(self._open, number), cover.title, "card")
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        kicker = label(_("Lesson {number}").format(number=number).upper(), "kicker")
        picture = _Drawing(cover.drawing, self._workspace.look.theme)
        parts = kicker, label(cover.title, "cardTitle"), label(cover.text, "note"), picture
        vbox(
            card, *parts, self._progress(card, str(number)), margins=(16, 14, 16, 10), spacing=4, grow=picture
        )
        for part in parts:
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        return card

    def _progress(self, card: QPushButton, number: str) -> QLayout:
        """How far the student has come, if the lesson was begun."""
        if not (record := self._files.keeper.record(number)):
            return vbox(None)
        index, count = record.place().index or 0, len(record.fingerprints)
        finished, right = record.finished(), record.count_right()
        words = _("Slide {number} of {count}").format(number=index + 1, count=count)
        words = "✓ " + _("Finished") if finished else words
        if right:
            words += " · " + ngettext("{count} right answer", "{count} right answers", right).format(
                count=right
            )
        bar = QProgressBar(maximum=count, value=count if finished else index, textVisible=False)
        bar.setProperty("finished", finished)
        status = Shortened("status")
        status.setText(words)
        again = button("↺", partial(self._files.start_over, number), _("Start over…"), "panel")
        again.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrows go from card to card; the menu has it too
        begun = bool(index or right or finished)
        card.setAccessibleDescription(words if begun else "")
        for part in (bar, status, again):
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # so that all the drawings have one size
            part.setSizePolicy(policy)
            part.setParent(card)
            part.setVisible(begun)
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, part is not again)
        return vbox(None, hbox(None, status, again, grow=status), bar, spacing=0)

    def _open(self, number: int) -> None:
        """The next start offers the course again, until the user chooses just to explore."""
        self._preferences.set("welcomed", False)
        self._files.open_course(str(number))

    def _go_on(self, path: Path) -> None:
        self._preferences.set("welcomed", False)
        self._files.open([path])

    def _explore(self) -> None:
        self._preferences.set("welcomed", True)
        self._workspace.welcome(False)
        self._workspace.study(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        line = self.fontMetrics().height()
        across, down = max(line, (self.width() - 76 * line) // 2), max(line, (self.height() - 44 * line) // 2)
        self._layout.setContentsMargins(across, down, across, down)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        """The arrows go from card to card, and no key works the lesson that lies hidden behind."""
        if not isinstance(event, QKeyEvent):
            return False
        key = Qt.Key(event.key())
        if event.type() == QEvent.Type.ShortcutOverride and key in (*_MOVES, *_SLIDE_KEYS):
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress and key in _MOVES and isinstance(watched, QWidget):
            stops = tab_stops(self)
            index = stops.index(watched) + _MOVES[key]
            if index >= 0:
                stops[min(index, len(stops) - 1)].setFocus()
            return True
        return False
