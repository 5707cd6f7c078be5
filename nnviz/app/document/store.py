"""The open lesson. Every change to it passes through here, and so can be undone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from nnviz.app.document.history import History, Moment
from nnviz.app.document.lesson import MOST_SLIDES, Answer, Lesson, Slide
from nnviz.app.document.presets import preset
from nnviz.core.scene import AnyScene, edit_scene, open_scene
from nnviz.core.settings import Changes, edited
from nnviz.formats.errors import InputError
from nnviz.i18n import _

Stamp = tuple[int, int]  # a file's time and size


def stamp_of(path: Path | None) -> Stamp | None:
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path else None
    except OSError:
        return None


class Store(QObject):
    """It shows either a panel's working state, or a copy of a slide that can be experimented on.

    Its methods raise `InputError` before they change anything.
    """

    scene: AnyScene
    heading: Slide  # all but the state of what is on show
    experimented: bool  # it is a slide, and has been edited or trained since it was opened
    undone: bool  # undo or redo brought it, in place of another state of the same slide or panel
    bound_for: float | None  # the position that the player is still bringing it to
    _on_slide: bool
    edited = Signal()  # the scene on show has new settings or data
    replaced = Signal(float)  # another scene is on show, and is to be brought to this position
    rearranged = Signal()  # the slides or the answers changed

    def __init__(self, lesson: Lesson, path: Path | None = None) -> None:
        super().__init__()
        self.revision = 0  # counts every change
        self.load(lesson, path)

    def load(self, lesson: Lesson, path: Path | None) -> None:
        self.path, self.stamp = path, stamp_of(path)  # of the file, as this window last saw it
        self.history = History()
        self.slides, self.student, self.answers = lesson.slides, lesson.student, lesson.answers
        self._resting = dict(lesson.panels)  # the working states that are not on show
        self._working = lesson.current  # the panel that was last worked in
        shown = lesson.shown or preset(lesson.current)
        self.mark_saved()
        if lesson.slide is not None:
            shown = replace(shown, key=self.slides[lesson.slide].key)
        self._open(shown, lesson.slide is not None, bool(lesson.experiment))
        self.rearranged.emit()

    def lesson(self) -> Lesson:
        shown, index = self.capture(), self.index
        stepped = index is not None and shown.state.position != self.slides[index].state.position
        experiment = shown if self.updatable or stepped else None
        panels = self._resting if self._on_slide else {**self._resting, self.panel: shown}
        return Lesson(
            self.slides, dict(panels), self._working, self.index, experiment, self.student, self.answers
        )

    @property
    def panel(self) -> str:
        return self.heading.panel.id

    @property
    def index(self) -> int | None:
        """Of the slide on show."""
        keys = [slide.key for slide in self.slides] if self._on_slide else []
        return keys.index(self.heading.key) if self.heading.key in keys else None

    @property
    def name(self) -> str:
        """Its file's or else its first slide's, if it has either."""
        return self.path.stem if self.path else self.slides[0].words()[0] if self.slides else ""

    @property
    def updatable(self) -> bool:
        """Whether what is on show differs from its slide by more than a step."""
        index = self.index
        return index is not None and (self.experimented or self.heading.ask != self.slides[index].ask)

    @property
    def unsaved(self) -> bool:
        return self._changed or self._experiment_changed

    @property
    def file_is_gone(self) -> bool:
        """Whether its file was deleted, moved or unplugged, so that this may be the lesson's last copy."""
        return self.path is not None and stamp_of(self.path) is None

    def mark_saved(self) -> None:
        self._changed = self._experiment_changed = False

    def touch(self, lesson: bool = False) -> None:
        """Notes a change to what is on show or, with `lesson`, to anything else."""
        self.revision += 1
        if self._on_slide and not lesson:
            self.experimented = self._experiment_changed = True
        else:
            self._changed = True

    def capture(self) -> Slide:
        """What is on show, exactly as it is. If it is on its way to a position, it goes on when opened."""
        state = self.scene.state()
        if self.bound_for is not None:
            state = replace(state, position=self.bound_for)
        return replace(self.heading, state=state)

    def switch(self, panel: str) -> None:
        """Shows a panel's working state."""
        if not self._works_in(panel):
            self._leave_for(self._working_state(panel))

    def open_slide(self, index: int) -> None:
        """Shows a slide as it was saved. Undo brings back an experiment that this leaves behind."""
        self._leave_for(self.slides[index], on_slide=True)

    def show(self, slide: Slide) -> None:
        """Makes a preset, or what another panel sends, its panel's working state."""
        before = self._panel_moment(slide.panel.id)
        self._leave_for(slide)
        self._record(before)

    def edit(self, changes: Changes, data: Any = None, **heading: Any) -> None:
        """Changes settings and, if they are given, the panel's data and fields of its heading."""
        scene = self.scene
        settings = edited(scene.settings, changes)
        if settings == scene.settings and data is None:
            return
        # A snapshot may copy large tables, so a drag takes only the one that is kept.
        before = None if self._gesture_recorded else self._moment()
        looks_only = data is None and settings.only_looks_unlike(scene.settings)
        self.scene = edit_scene(scene, settings, scene.data if data is None else data)
        self.heading = replace(self.heading if looks_only else self.heading.after_edit(), **heading)
        self._record(before)
        if self.heading.of_words and self.index is not None:  # words are not an experiment
            self._put(self.index, self.capture())
        self.edited.emit()

    def restart(self) -> None:
        before = self._moment()
        self.scene.restart()
        self._record(before)
        self.edited.emit()

    def gesture(self, active: bool) -> None:
        self._in_gesture, self._gesture_recorded = active, False

    def arrange(self, slides: Sequence[Slide]) -> None:
        """Any change to the slides but an update: adding, deleting, reordering, renaming."""
        if len(slides) > MOST_SLIDES:
            raise InputError(_("A lesson holds at most {most} slides.").format(most=MOST_SLIDES))
        stays = self.index is None or any(slide.key is self.heading.key for slide in slides)
        self._record(self._lesson_moment() if stays else self._moment(), lesson=True)
        self._take(tuple(slides))

    def translate(self, slides: Sequence[Slide]) -> None:
        """Takes the same slides in another language. That is nothing to save, and an experiment stays."""
        index, experimented, captioned = self.index, self.experimented, bool(self.heading.caption)
        self.history.record(self._moment())
        twins = zip(slides, self.slides, strict=True)
        self._take(tuple(replace(new, key=old.key) for new, old in twins))
        self.experimented = experimented
        if not captioned:  # new numbers took it away
            self.heading = replace(self.heading, caption="")
        if index is not None and not experimented and slides[index].state.settings != self.scene.settings:
            self._open(self.slides[index], on_slide=True)

    def update_slide(self, index: int, shown: Slide | None = None) -> None:
        """Gives a slide the state that is on show, or one that was `shown` earlier."""
        self._record(self._lesson_moment(), lesson=True)
        slide, shown = self.slides[index], shown or self.capture()
        if slide.panel != shown.panel:
            slide = replace(slide, controls=None, until=None)
        self._put(index, replace(slide, state=shown.state, ask=shown.ask, exercise=shown.exercise))

    def hand_in(self, student: str, answers: Sequence[Answer]) -> None:
        if len(answers) > MOST_SLIDES:
            raise InputError(_("A lesson holds at most {most} answers.").format(most=MOST_SLIDES))
        if (student, tuple(answers)) != (self.student, self.answers):
            self._record(self._lesson_moment(), lesson=True)
            self.student, self.answers = student, tuple(answers)
            self.rearranged.emit()

    def undo(self) -> None:
        self._travel(self.history.past, self.history.future)

    def redo(self) -> None:
        self._travel(self.history.future, self.history.past)

    def _put(self, index: int, slide: Slide) -> None:
        if index == self.index:
            self.experimented = self._experiment_changed = False
        self.touch(lesson=True)
        self._take((*self.slides[:index], slide, *self.slides[index + 1 :]))

    def _take(self, slides: tuple[Slide, ...]) -> None:
        was, earlier, self.slides = self.index, self.slides, slides
        if self.index is not None and was is not None:
            self._follow(earlier[was], slides[self.index])
        elif was is not None and slides:  # the slide on show is gone
            self._open(slides[min(was, len(slides) - 1)], on_slide=True)
        elif was is not None:
            self._open(self._working_state(self._working))
        self.rearranged.emit()

    def _follow(self, before: Slide, saved: Slide) -> None:
        """The slide on show was `before`, and is now `saved`."""
        if saved is not before:
            ask = self.heading.ask if saved.ask == before.ask else saved.ask
            self.heading = replace(saved, ask=ask, exercise=self.heading.exercise)
        if saved.state is not before.state:  # an update, or the undoing of one
            trained = (
                self.scene.run_type is not None and saved.state.position != self.capture().state.position
            )
            self.experimented = trained or saved.state.settings != self.scene.settings

    def _travel(self, source: list[Moment], destination: list[Moment]) -> None:
        if not source:
            return
        moment = source.pop()
        working = moment.shown.panel.id if moment.shown and not moment.on_slide else ""
        if self.experimented and (working or all(s.key is not self.heading.key for s in moment.slides)):
            destination.append(self._moment())  # training has no entry of its own, and is about to be left
        if moment.shown is None:
            destination.append(self._lesson_moment())
        else:
            destination.append(self._panel_moment(working) if working else self._moment())
        self.gesture(False)
        if (moment.slides, moment.answers, moment.student) != (self.slides, self.answers, self.student):
            self.touch(lesson=True)
            self.student, self.answers = moment.student, moment.answers
            self._take(moment.slides)
        if moment.shown:
            self._rest()
            self.revision += 1
            self._changed |= not moment.on_slide
            self._open(moment.shown, moment.on_slide, moment.experimented, undoing=True)

    def _moment(self) -> Moment:
        """With what is on show."""
        lesson = self.slides, self.answers, self.student
        return Moment(self.capture(), self._on_slide, *lesson, self.experimented)

    def _lesson_moment(self) -> Moment:
        return Moment(None, False, self.slides, self.answers, self.student)

    def _panel_moment(self, panel: str) -> Moment:
        """With a panel's working state, whether it is on show or not."""
        if self._works_in(panel):
            return self._moment()
        return replace(self._lesson_moment(), shown=self._working_state(panel))

    def _shows(self, slide: Slide) -> bool:
        return self._on_slide and slide.key is self.heading.key

    def _works_in(self, panel: str) -> bool:
        return not self._on_slide and panel == self.panel

    def _working_state(self, panel: str) -> Slide:
        """Of a panel that is not on show."""
        return self._resting.get(panel) or preset(panel)

    def _record(self, before: Moment | None, lesson: bool = False) -> None:
        self.touch(lesson)
        if before and not self._gesture_recorded:
            self.history.record(before)
        self._gesture_recorded = self._in_gesture

    def _rest(self) -> None:
        if not self._on_slide:
            self._resting[self.panel] = self.capture()

    def _leave_for(self, slide: Slide, on_slide: bool = False) -> None:
        self._rest()
        if self.experimented:
            self.history.record(self._moment())
        self._open(slide, on_slide)

    def _open(
        self, slide: Slide, on_slide: bool = False, experimented: bool = False, undoing: bool = False
    ) -> None:
        self.undone = undoing and (self._shows(slide) if on_slide else self._works_in(slide.panel.id))
        self.scene, self.bound_for = open_scene(slide.state), slide.state.position
        self.heading, self._on_slide = slide, on_slide
        self.experimented, self._experiment_changed = experimented, experimented and undoing
        self.gesture(False)  # the stage that began a drag may not live to end it
        if not on_slide:
            self._working = slide.panel.id
            self._resting.pop(self._working, None)
        self.replaced.emit(slide.state.position)
