"""A window's glossary: it defines a clicked term, lists them all, and opens their examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from nnviz import i18n
from nnviz.app.document.lesson import Slide
from nnviz.app.glossary.card import Card, example_of
from nnviz.app.glossary.listing import Listing
from nnviz.app.workspace import Workspace
from nnviz.controls.prose import Definer
from nnviz.core.study.glossary import Entry, glossary


class Glossary(Definer):
    def __init__(
        self, window: QWidget, workspace: Workspace, example: Callable[[QWidget, Workspace, Slide], QWidget]
    ) -> None:
        """`example` makes the window that shows a term's preset."""
        super().__init__(window)
        self._window, self._workspace, self._example = window, workspace, example

    def language(self) -> str:
        return "" if self._workspace.look.presenting else i18n.language()

    def define(self, key: str, beside: QRect) -> None:
        entry = glossary(i18n.language())[key]
        visit = partial(self.visit, entry, self._window) if self._linking() else None
        Card(self._window, entry, visit).open(beside, self._window.geometry())

    def show_all(self) -> None:
        Listing(self._window, self.visit if self._linking() else None).run()

    def visit(self, entry: Entry, parent: QWidget) -> None:
        if self._workspace.player.playing:
            self._workspace.player.pause()
        example = self._example(parent, self._workspace, example_of(entry))
        example.setGeometry(self._window.geometry().adjusted(24, 40, -24, -16))
        example.show()

    def _linking(self) -> bool:
        """An example would work out any exercise of an assignment."""
        return not self._workspace.store.homework.assigned
