"""The open lesson. Every change to it passes through here, and so can be undone."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from nnviz.app.history import History, Moment
from nnviz.app.lesson import Lesson, Slide
from nnviz.app.presets import preset
from nnviz.scenes.base import Scene
from nnviz.scenes.registry import PANELS, panel_of
from nnviz.scenes.settings import Changes, edited


class Store(QObject):
    """Its methods raise `InputError` before they change anything."""

    heading: Slide  # the title, caption and preset name of what is on show
    edited = Signal()  # the scene on show has new settings or data
    replaced = Signal(float)  # another scene is on show, and is to be brought to this position

    def __init__(self, lesson: Lesson, path: Path | None = None) -> None:
        super().__init__()
        self._in_gesture = self._gesture_recorded = False
        self.load(lesson, path)

    def load(self, lesson: Lesson, path: Path | None) -> None:
        self.path = path
        self.unsaved = False
        self.history = History()
        self.slides = lesson.slides
        self._resting = dict(lesson.panels)  # the panels that are not on show
        self._open(self._resting.get(lesson.current) or preset(lesson.current))

    def lesson(self) -> Lesson:
        return Lesson(self.slides, {**self._resting, self.panel: self.capture()}, self.panel)

    def capture(self) -> Slide:
        """The panel on show, exactly as it is."""
        return replace(self.heading, state=self.scene.state())

    def switch(self, panel: str) -> None:
        if panel != self.panel:
            self._leave_for(self._resting.get(panel) or preset(panel))

    def show(self, slide: Slide) -> None:
        """Puts a copy of a slide or a preset on its panel."""
        self._record(self._moment(panel_of(slide.state.settings).id))
        self._leave_for(slide)

    def edit(self, changes: Changes, data: Any = None) -> None:
        """Changes settings and, if `data` is given, the panel's data."""
        scene = self.scene
        settings = edited(scene.settings, changes)
        if settings == scene.settings and data is None:
            return
        # A snapshot may copy large tables, so a drag takes only the one that is kept.
        before = (
            self.history.past[-1]
            if self._gesture_recorded and self.history.past
            else self._moment(self.panel)
        )
        looks_only = data is None and settings.only_looks_unlike(scene.settings)
        scene.edit(settings, scene.data if data is None else data)
        if self.heading.name and not looks_only:
            self.heading = Slide(self.heading.state)  # a preset's title and caption may no longer be true
        self._record(before)
        self.edited.emit()

    def restart(self) -> None:
        before = self._moment(self.panel)
        self.scene.restart()
        self._record(before)
        self.edited.emit()

    def gesture(self, active: bool) -> None:
        self._in_gesture, self._gesture_recorded = active, False

    def undo(self) -> None:
        self._travel(self.history.past, self.history.future)

    def redo(self) -> None:
        self._travel(self.history.future, self.history.past)

    def _travel(self, source: list[Moment], destination: list[Moment]) -> None:
        if source:
            moment = source.pop()
            destination.append(self._moment(panel_of(moment.panel.state.settings).id))
            self.slides, self.unsaved = moment.slides, True
            self._leave_for(moment.panel)

    def _moment(self, panel: str) -> Moment:
        return Moment(
            self.capture() if panel == self.panel else self._resting.get(panel) or preset(panel), self.slides
        )

    def _record(self, before: Moment) -> None:
        self.unsaved = True
        if not self._gesture_recorded:
            self.history.record(before)
        self._gesture_recorded = self._in_gesture

    def _leave_for(self, slide: Slide) -> None:
        self._resting[self.panel] = self.capture()
        self._open(slide)

    def _open(self, slide: Slide) -> None:
        panel = panel_of(slide.state.settings).id
        self.scene: Scene[Any] = PANELS[panel].scene(slide.state)
        self.panel: str = panel
        self.heading = slide
        self._resting.pop(panel, None)
        self.replaced.emit(slide.state.position)
