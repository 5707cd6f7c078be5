"""What the parts of a window work on. It knows none of them, and they hear from it by its signals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from nnviz import i18n
from nnviz.app.document.lesson import Slide
from nnviz.app.document.player import Player
from nnviz.app.document.presets import course_lesson, course_number
from nnviz.app.document.store import Store
from nnviz.app.look import Look
from nnviz.app.preferences import Preferences
from nnviz.controls.message import Message
from nnviz.formats.errors import InputError
from nnviz.i18n import _


class Workspace(QObject):
    acting = Signal()  # what is half typed in a control must be taken now
    saving = Signal()  # the lesson is about to be written
    outdated = Signal(bool)  # the widgets may not match the store; True if the controls may not either
    welcomed = Signal()  # `welcoming` was set

    def __init__(
        self, window: QMainWindow, store: Store, preferences: Preferences, theme: str | None
    ) -> None:
        super().__init__(window)
        self.store, self.preferences = store, preferences
        self.player = Player(store, self)
        self.player.animated = preferences.get("motion", True)
        self.look, self.message = Look(window, store, preferences, theme), Message(window)
        self.welcoming = False  # the course's lessons are in place of the panel
        self._explained: object = None  # the key of the slide whose explanation was asked for

    def act(self, action: Callable[..., object], *arguments: object) -> None:
        """Does what a key or a button asks. Neither takes the focus, so typing is first taken where it is."""
        self.acting.emit()
        with self.guarded():
            action(*arguments)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Shows bad input as a message, and puts the controls back."""
        try:
            yield
        except InputError as error:
            self.message.complain(str(error))
            self.outdated.emit(True)

    @contextmanager
    def leaving(self) -> Iterator[None]:
        """Around a move to another slide or panel. It offers to keep an experiment that is left behind."""
        store = self.store
        self.acting.emit()
        left = store.capture() if store.experimented and not self.look.studying else None
        yield
        if left and store.heading.key is not left.key and (index := store.index_of(left)) is not None:
            text = _("Slide {number} stays as it was, without your changes.").format(number=index + 1)
            self.message.tell(text, (_("Keep my changes"), partial(self.update_slide, index, left)))

    def update_slide(self, index: int, shown: Slide | None = None) -> None:
        self.store.update_slide(index, shown)
        self.message.tell(_("Slide {number} was updated.").format(number=index + 1))

    def open_slide(self, index: int) -> None:
        with self.guarded(), self.leaving():
            self.store.open_slide(index)

    def switch(self, panel: str) -> None:
        with self.guarded(), self.leaving():
            self.store.switch(panel)
        if self.welcoming:
            self.welcome(False)
        self.study(False)
        self.outdated.emit(False)

    def study(self, wanted: bool) -> None:
        """Puts the author's tools away, or brings them out."""
        if wanted and not self.store.slides:
            raise InputError(_("Add a slide first."))
        if wanted != self.store.studied:
            self.store.study(wanted)
            if wanted and self.store.index is None:
                self.store.open_slide(0)
            self.look.changed.emit()

    @property
    def explaining(self) -> bool:
        """Whether “Why?” is open. The next slide begins with it closed."""
        return self._explained is self.store.heading.key and bool(self.store.heading.why)

    def explain(self) -> None:
        """Opens or closes it."""
        self._explained = None if self.explaining else self.store.heading.key
        self.outdated.emit(False)

    def welcome(self, shown: bool = True) -> None:
        self.welcoming = shown
        self.welcomed.emit()

    def set_language(self, language: str) -> None:
        store = self.store
        lesson = store.course or course_number(store.slides) if language != i18n.language() else ""
        i18n.set_language(language)
        if lesson:
            welcoming = self.welcoming
            store.translate(course_lesson(lesson).slides)
            self.welcoming = welcoming  # though another scene came on show
        self.preferences.set("language", language)
        self.look.changed.emit()

    def set_motion(self, animated: bool) -> None:
        self.player.animated = animated
        self.preferences.set("motion", animated)
