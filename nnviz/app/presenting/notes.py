"""What the teacher sees on the laptop while presenting: the notes, and the next slide."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QSize, Qt, QTime, QTimer
from PySide6.QtGui import QKeyEvent, QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from nnviz.app.document.lesson import Slide
from nnviz.app.export import figures
from nnviz.app.jobs.chore import Chore
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.presenting.strip import reaching
from nnviz.app.workspace import Workspace
from nnviz.controls import style
from nnviz.controls.fields import button, label, named
from nnviz.controls.layouts import hbox
from nnviz.core.markup import plain
from nnviz.core.scene import open_scene
from nnviz.core.study.cards import explained_key
from nnviz.i18n import _


def _notes_of(slide: Slide) -> str:
    """The teacher's own, and then the question's key with every reason, and the challenge's hint."""
    parts = [slide.notes]
    if question := slide.question:
        parts += [plain(question.text), "" if question.choices else plain(explained_key(question))]
        for number, choice in enumerate(question.choices, 1):
            mark = "✓" if choice.right else "✗" * question.has_key
            parts.append(f"{mark} {number}. {plain(choice.text)}\n{plain(choice.reason)}".strip())
    if slide.challenge and slide.challenge.hint:
        parts.append(f"{_('Hint')}: {plain(slide.challenge.hint)}")
    return "\n\n".join(filter(None, parts))


class Notes(QWidget):
    def __init__(
        self, workspace: Workspace, clicker: Clicker, blank: Callable[[], None], stop: Callable[[], None]
    ) -> None:
        super().__init__()
        self._store, self._clicker, self._theme = workspace.store, clicker, workspace.look.theme
        self.setWindowTitle(_("Notes") + " – nnviz")
        self.setStyleSheet(style.style_sheet(self._theme, 1.4))
        self.title, self.coming = label(name="title"), label(name="note")
        self._clock = label(name="title", wrap=False)
        self.text = named(QPlainTextEdit(readOnly=True), _("Notes"))
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignTop)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        moves = button("‹ " + _("Back"), clicker.back), button(_("Next") + " ›", clicker.forward)
        pauses = button(_("Blank the screen"), blank), button(_("Stop presenting"), stop)
        buttons = hbox(None, *moves, *pauses, None, self._clock)
        layout = QGridLayout(self)
        layout.setContentsMargins(24, 18, 24, 18)
        layout.setSpacing(16)
        for column, (heading, body) in enumerate(((self.title, self.text), (self.coming, self.preview))):
            layout.addWidget(heading, 0, column)
            layout.addWidget(body, 1, column)
            layout.setColumnStretch(column, 1)
        layout.addLayout(buttons, 2, 0, 1, 2)
        self._previewing = Chore(self)
        clock = QTimer(self, interval=5000)
        clock.timeout.connect(self._tick)
        clock.start()
        self._store.replaced.connect(self._refresh)
        self._store.rearranged.connect(self._refresh)
        self.setFocus()
        self._tick()
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if isinstance(focused, QPushButton) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused.click()
        elif not self._clicker.follow(event):
            super().keyPressEvent(event)

    def _tick(self) -> None:
        self._clock.setText(QTime.currentTime().toString("HH:mm"))

    def _refresh(self) -> None:
        store = self._store
        number = "" if store.index is None else f"{store.index + 1}/{len(store.slides)}  "
        self.title.setText(number + store.heading.words()[0])
        self.text.setPlainText(_notes_of(store.heading))
        self._previewing.start(self._show_next(), 120)  # the class's screen is painted first

    def _show_next(self) -> Iterator[None]:
        following = self._store.slides[self._clicker.beside(1) :]
        self.preview.clear()
        if not following:
            self.coming.setText(_("This is the last slide."))
            return
        slide = following[0]
        self.coming.setText(_("Next: {title}").format(title=slide.words()[0]))
        yield from reaching(scene := open_scene(slide.state), slide.state.position)
        size = QSize(16, 9).scaled(self.preview.size(), Qt.AspectRatioMode.KeepAspectRatio)
        image = figures.image_of(scene.frame(), self._theme, size * self.devicePixelRatio(), slide)
        image.setDevicePixelRatio(self.devicePixelRatio())
        self.preview.setPixmap(QPixmap.fromImage(image))
