"""The open lesson. Every change to it passes through here, and so can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, Flag, auto
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from nnviz.app.document.history import History, Moment, Showing
from nnviz.app.document.lesson import MOST_SLIDES, Answer, Lesson, Slide
from nnviz.app.document.presets import preset
from nnviz.app.document.sightings import Sightings
from nnviz.core.scene import AnyScene, edit_scene, open_scene
from nnviz.core.settings import Changes, edited
from nnviz.core.study.challenges import permits
from nnviz.core.study.homework import Homework
from nnviz.formats.errors import InputError
from nnviz.formats.files import Stamp, stamp_of
from nnviz.i18n import _


class _Unsaved(Flag):
    NOTHING = 0
    LESSON = auto()
    EXPERIMENT = auto()  # no longer, once the slide is left


class _Drag(Enum):
    """A drag's first edit makes its only undo entry."""

    NONE = auto()
    BEGUN = auto()
    RECORDED = auto()


class Store(QObject):
    """It shows either a panel's working state, or a copy of a slide that can be experimented on.

    Others only read its fields. Its methods raise `InputError` before they change anything.
    """

    scene: AnyScene
    heading: Slide  # all but the state of what is on show
    _showing: Showing
    _bound_for: float | None  # the position that the player is still bringing it to
    edited = Signal()  # the scene on show has new settings or data
    # Another scene is on show, and is to be brought to this position. True if it is just another state of
    # the same slide or panel, from undo or redo.
    replaced = Signal(float, bool)
    rearranged = Signal()  # the slides or the answers changed

    def __init__(self, lesson: Lesson, path: Path | None = None) -> None:
        super().__init__()
        self.revision = 0  # counts every change
        self.load(lesson, path)

    def load(self, lesson: Lesson, path: Path | None) -> None:
        self.path, self.stamp = path, stamp_of(path)  # of the file, as this window last saw it
        self.sightings = Sightings()
        self.history, self._unsaved = History(), _Unsaved.NOTHING
        self.slides, self.student, self.answers = lesson.slides, lesson.student, lesson.answers
        self.homework = lesson.homework
        self._as_shown: Callable[[int], Slide] = lambda index: self.slides[index]
        self._for_study = lesson.study or lesson.homework.assigned
        self.studied = self._for_study  # from now on, it follows the switch for the author's tools
        self._course, self._course_slides, self._keepable = lesson.course, lesson.slides, True
        self._resting = dict(lesson.panels)  # the working states that are not on show
        self._working = lesson.current  # the panel that was last worked in
        shown = lesson.shown or preset(lesson.current)
        if lesson.slide is None:
            self._open(shown, Showing.PANEL)
        else:
            shown = replace(shown, key=self.slides[lesson.slide].key)
            self._open(shown, Showing.EXPERIMENT if lesson.experiment else Showing.SLIDE)
        self.rearranged.emit()

    def lesson(self) -> Lesson:
        shown, index = self.capture(), self.index
        stepped = index is not None and shown.state.position != self.slides[index].state.position
        experiment = shown if self.updatable or stepped else None
        panels = self._resting | ({self.panel: shown} if self._showing is Showing.PANEL else {})
        return Lesson(
            self.slides,
            panels,
            self._working,
            index,
            experiment,
            self.student,
            self.answers,
            self.homework,
            study=self._for_study and self.studied,
        )

    @property
    def panel(self) -> str:
        return self.heading.panel.id

    @property
    def index(self) -> int | None:
        """Of the slide on show."""
        return None if self._showing is Showing.PANEL else self.index_of(self.heading)

    def index_of(self, slide: Slide) -> int | None:
        """However it has been changed since."""
        return next((index for index, one in enumerate(self.slides) if one.key is slide.key), None)

    @property
    def name(self) -> str:
        """Its file's or else its first slide's, if it has either."""
        return self.path.stem if self.path else self.slides[0].words()[0] if self.slides else ""

    @property
    def course(self) -> str:
        """Its number in the course, for as long as nobody changes its slides."""
        return self._course if self.slides == self._course_slides else ""

    @property
    def _kept(self) -> bool:
        """Whether a student's work is kept as it is done, and so is nothing to save or to undo."""
        return bool(self.course) and self.path is None and self._keepable

    @property
    def experimented(self) -> bool:
        return self._showing is Showing.EXPERIMENT

    @property
    def updatable(self) -> bool:
        """Whether what is on show differs from its slide by more than a step."""
        index = self.index
        return index is not None and (self.experimented or self.heading.ask != self.slides[index].ask)

    @property
    def dragging(self) -> bool:
        return self._drag is not _Drag.NONE

    @property
    def unsaved(self) -> bool:
        return bool(self._unsaved)

    @property
    def file_is_gone(self) -> bool:
        """Whether its file was deleted, moved or unplugged, so that this may be the lesson's last copy."""
        return self.path is not None and stamp_of(self.path) is None

    @property
    def file_was_changed(self) -> bool:
        """By another window or program."""
        return stamp_of(self.path) not in (None, self.stamp)

    @property
    def destination(self) -> float:
        """Where a glide or a jump will end, or else the position."""
        return self.scene.position if self._bound_for is None else self._bound_for

    def head_for(self, position: float | None) -> None:
        self._bound_for = position

    def mark_saved(self, path: Path | None, revision: int) -> None:
        """That revision is in `path`. Training may have gone on while it was written."""
        self.path, self.stamp = path, stamp_of(path)
        if revision == self.revision:
            self._unsaved = _Unsaved.NOTHING

    def mark_recovered(self, stamp: Stamp | None) -> None:
        """With the stamp from before the crash, Save asks if the file has changed since."""
        self.stamp = stamp
        self._mark(_Unsaved.LESSON)

    def mark_not_kept(self) -> None:
        """The progress in the course cannot be written, so only saving can keep the answers."""
        self._keepable = False
        self._mark(_Unsaved.LESSON if self.answers else _Unsaved.NOTHING)

    def mark_shown_changed(self) -> None:
        """By an edit, or by training."""
        if self._showing is not Showing.PANEL:
            self._showing = Showing.EXPERIMENT
        unsaved = _Unsaved.EXPERIMENT if self.experimented else _Unsaved.LESSON
        self._mark(_Unsaved.NOTHING if self._kept and self.studied else unsaved)

    def capture(self) -> Slide:
        """What is on show, exactly as it is. If it is on its way to a position, it goes on when opened."""
        state = self.scene.state()
        if self._bound_for is not None:
            state = replace(state, position=self._bound_for)
        return replace(self.heading, state=state)

    def switch(self, panel: str) -> None:
        """Shows a panel's working state."""
        if not self._works_in(panel):
            self._leave_for(self._working_state(panel), Showing.PANEL)

    def open_slide(self, index: int) -> None:
        """Shows a slide as it was saved. Undo brings back an experiment that this leaves behind."""
        self._leave_for(self._as_shown(index), Showing.SLIDE)

    def reopen_slide(self, changes: Changes) -> None:
        """Shows the present slide as it was saved, but for these changes. One Undo takes it all back."""
        self.history.record(self._moment())
        self._open(self._as_shown(self.index or 0), Showing.SLIDE)
        self._drag = _Drag.RECORDED
        try:
            self.edit(changes)
        finally:
            self.gesture(False)

    def open_slides_as(self, shown: Callable[[int], Slide]) -> None:
        """Until another lesson is loaded. An assignment's exercises open with the student's numbers."""
        self._as_shown = shown

    def show(self, slide: Slide) -> None:
        """Makes a preset, or what another panel sends, its panel's working state."""
        before = self._panel_moment(slide.panel.id)
        self._leave_for(slide, Showing.PANEL)
        self._record(before)
        self.mark_shown_changed()

    def edit(self, changes: Changes, data: object = None, exercise: int | None = None) -> None:
        """Changes settings and, if it is given, the panel's data. They may be those of an `exercise`."""
        scene = self.scene
        settings = edited(scene.settings, changes)
        if settings == scene.settings and data is None:
            return
        if self.homework.assigned and not (
            data is None and permits(self.heading.challenge, scene.settings, changes)
        ):
            raise InputError(_("This task does not let you change that."))
        # A snapshot may copy large tables, so a drag takes only the one that is kept.
        before = None if self._drag is _Drag.RECORDED else self._moment()
        looks_only = data is None and settings.only_looks_unlike(scene.settings)
        self.scene = edit_scene(scene, settings, scene.data if data is None else data)
        if exercise or not looks_only:
            self.heading = self.heading.after_edit(exercise)
        if before:
            self._record(before)
        self.mark_shown_changed()
        if self.heading.of_words and self.index is not None:  # words are not an experiment
            self._put(self.index, self.capture())
        self.edited.emit()

    def restart(self) -> None:
        self._record(self._moment())
        self.scene.restart()
        self.mark_shown_changed()
        self.edited.emit()

    def toggle_asking(self) -> None:
        self.heading = replace(self.heading, ask=not self.heading.ask)

    def study(self, studied: bool) -> None:
        self.studied = studied or self.homework.assigned

    def gesture(self, active: bool) -> None:
        self._drag = _Drag.BEGUN if active else _Drag.NONE

    def arrange(self, slides: Sequence[Slide]) -> None:
        """Any change to the slides but an update: adding, deleting, reordering, renaming."""
        if len(slides) > MOST_SLIDES:
            raise InputError(_("A lesson holds at most {most} slides.").format(most=MOST_SLIDES))
        self._record(self._lesson_moment() if self.index is None or self._among(slides) else self._moment())
        self._mark(_Unsaved.LESSON)
        self._set_slides(tuple(slides))

    def translate(self, slides: Sequence[Slide]) -> None:
        """Takes the same slides in another language. That is nothing to save, and an experiment stays."""
        index, showing, captioned = self.index, self._showing, bool(self.heading.caption)
        self.history.record(self._moment())
        twins = tuple(replace(new, key=old.key) for new, old in zip(slides, self.slides, strict=True))
        if self.course:  # undo would bring back slides that are no longer the course's
            self.history, self._course_slides = History(), twins
        self._set_slides(twins)
        self._showing = showing
        if not captioned:  # new numbers took it away
            self.heading = replace(self.heading, caption="")
        if (
            index is not None
            and not self.experimented
            and slides[index].state.settings != self.scene.settings
        ):
            self._open(self.slides[index], Showing.SLIDE)

    def update_slide(self, index: int, shown: Slide | None = None) -> None:
        """Gives a slide the state that is on show, or one that was `shown` earlier."""
        self._record(self._lesson_moment())
        slide, shown = self.slides[index], shown or self.capture()
        if slide.panel != shown.panel:
            slide = replace(slide, controls=None, until=None, challenge=None)
        self._put(index, replace(slide, state=shown.state, ask=shown.ask, exercise=shown.exercise))

    def hand_in(self, student: str, answers: Sequence[Answer]) -> None:
        if len(answers) > MOST_SLIDES:
            raise InputError(_("A lesson holds at most {most} answers.").format(most=MOST_SLIDES))
        if (student, tuple(answers)) != (self.student, self.answers):
            if not self._kept:
                self._record(self._lesson_moment())
            self._mark(_Unsaved.NOTHING if self._kept else _Unsaved.LESSON)
            self.student, self.answers = student, tuple(answers)
            self.rearranged.emit()

    def set_homework(self, homework: Homework) -> None:
        """The teacher's rules, or a student's enrolment number. Undo leaves them as they are."""
        if homework != self.homework:
            self.homework = homework
            self._mark(_Unsaved.LESSON)
            self.rearranged.emit()

    def undo(self) -> None:
        self._restore(self.history.past, self.history.future)

    def redo(self) -> None:
        self._restore(self.history.future, self.history.past)

    def _restore(self, source: list[Moment], opposite: list[Moment]) -> None:
        """Goes to the last moment of `source`, and keeps in `opposite` what that replaces."""
        if not source or self.homework.assigned:
            return
        moment = source.pop()
        if self._kept:
            moment = replace(moment, student=self.student, answers=self.answers)
        panel = moment.shown.panel.id if moment.shown and moment.showing is Showing.PANEL else ""
        if self.experimented and (panel or not self._among(moment.slides)):
            opposite.append(self._moment())  # training has no entry of its own, and is about to be left
        if moment.shown is None:
            opposite.append(self._lesson_moment())
        else:
            opposite.append(self._panel_moment(panel) if panel else self._moment())
        self.gesture(False)
        if (moment.slides, moment.answers, moment.student) != (self.slides, self.answers, self.student):
            self._mark(_Unsaved.LESSON)
            self.student, self.answers = moment.student, moment.answers
            self._set_slides(moment.slides)
        if moment.shown:
            in_place = self._works_in(panel) if panel else self._among([moment.shown])
            self._rest()
            self._set_shown(moment.shown, moment.showing)
            self.revision += 1
            if moment.showing is not Showing.SLIDE:
                self.mark_shown_changed()
            self.replaced.emit(self.destination, in_place)

    def _put(self, index: int, slide: Slide) -> None:
        if index == self.index:
            self._showing = Showing.SLIDE
        self._mark(_Unsaved.LESSON)
        self._set_slides((*self.slides[:index], slide, *self.slides[index + 1 :]))

    def _set_slides(self, slides: tuple[Slide, ...]) -> None:
        was, earlier, self.slides = self.index, self.slides, slides
        if self.index is not None and was is not None:
            self._follow(earlier[was], slides[self.index])
        elif was is not None and slides:  # the slide on show is gone
            self._open(slides[min(was, len(slides) - 1)], Showing.SLIDE)
        elif was is not None:
            self._open(self._working_state(self._working), Showing.PANEL)
        self.rearranged.emit()

    def _follow(self, before: Slide, saved: Slide) -> None:
        """The slide on show was `before`, and is now `saved`."""
        if saved is not before:
            ask = self.heading.ask if saved.ask == before.ask else saved.ask
            self.heading = replace(saved, ask=ask, exercise=self.heading.exercise)
        if saved.state is not before.state:  # an update, or the undoing of one
            trained = self.scene.run_type and saved.state.position != self.capture().state.position
            differs = trained or saved.state.settings != self.scene.settings
            self._showing = Showing.EXPERIMENT if differs else Showing.SLIDE

    def _moment(self) -> Moment:
        """With what is on show."""
        return Moment(self.slides, self.answers, self.student, self.capture(), self._showing)

    def _lesson_moment(self) -> Moment:
        return Moment(self.slides, self.answers, self.student)

    def _panel_moment(self, panel: str) -> Moment:
        """With a panel's working state, whether it is on show or not."""
        return replace(self._lesson_moment(), shown=self._working_state(panel))

    def _among(self, slides: Sequence[Slide]) -> bool:
        """Whether one of them is on show."""
        return self._showing is not Showing.PANEL and any(one.key is self.heading.key for one in slides)

    def _works_in(self, panel: str) -> bool:
        return self._showing is Showing.PANEL and panel == self.panel

    def _working_state(self, panel: str) -> Slide:
        return self.capture() if self._works_in(panel) else self._resting.get(panel) or preset(panel)

    def _mark(self, unsaved: _Unsaved) -> None:
        self.revision += 1
        self._unsaved |= unsaved

    def _record(self, before: Moment) -> None:
        if self._drag is not _Drag.RECORDED:
            self.history.record(before)
        if self._drag is _Drag.BEGUN:
            self._drag = _Drag.RECORDED

    def _rest(self) -> None:
        if self._showing is Showing.PANEL:
            self._resting[self.panel] = self.capture()

    def _leave_for(self, slide: Slide, showing: Showing) -> None:
        if showing is Showing.PANEL and self.homework.assigned:
            raise InputError(_("An assignment shows only its own tasks. Close it first."))
        self._rest()
        if self.experimented:
            self.history.record(self._moment())
        self._open(slide, showing)

    def _open(self, slide: Slide, showing: Showing) -> None:
        self._set_shown(slide, showing)
        self.replaced.emit(self.destination, False)

    def _set_shown(self, slide: Slide, showing: Showing) -> None:
        self.scene, self._bound_for = open_scene(slide.state), slide.state.position
        self.heading, self._showing = slide, showing
        self._unsaved &= ~_Unsaved.EXPERIMENT
        self.gesture(False)  # the stage that began a drag may not live to end it
        if showing is Showing.PANEL:
            self._working = slide.panel.id
            self._resting.pop(self._working, None)
