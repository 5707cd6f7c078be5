"""The window as a student has it for an assignment: a cover, and each task with no way to its result."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace as changed
from PySide6.QtWidgets import QMenu, QWidget

from nnviz.app.document.answering import answer_to
from nnviz.app.document.lesson import Answer, Slide
from nnviz.app.homework.assignment import NAMES, in_points, tasks
from nnviz.app.homework.cover import Cover
from nnviz.app.homework.exercise import Exercise, steps_of
from nnviz.app.homework.numbers import enrolment_key, with_own_numbers
from nnviz.app.homework.sealed import Sealed, sealed_as_it_is
from nnviz.app.homework.sealed_view import SealedView
from nnviz.app.homework.submission import TaskWork, own_work
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.files import Files
from nnviz.app.shell.page import Action, Page
from nnviz.app.shell.studying import Studying, StudyPage
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import button
from nnviz.core.scene import open_scene
from nnviz.core.study.questions import Verdict
from nnviz.core.study.tasks import Policy
from nnviz.i18n import _


class _Own(NamedTuple):
    """An exercise with the student's numbers."""

    steps: list[Slide]
    exercise: Exercise

    @property
    def positions(self) -> list[int]:
        return [int(step.state.position) for step in self.steps]


class _AssignedPage(StudyPage):
    seal: Callable[[], Sealed | None]

    def offered(self) -> tuple[str, ...] | None:
        challenge = self._store.heading.challenge
        return challenge.changes if challenge else ()

    def _show_playbar(self) -> None:
        self.playbar.setVisible(self._store.scene.end > 0 and self._store.heading.challenge is not None)

    def _refresh_surroundings(self) -> None:
        sealed, painting = self.seal(), self.stage.painting
        painting.view = SealedView(self.view, sealed) if sealed else self.view
        painting.worksheet = sealed.hidden if sealed else None
        super()._refresh_surroundings()


class Assigned(Studying):
    """It guides the clicker from step to step, and has its cover in place of a lesson's summary."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        clicker: Clicker,
        files: Files,
        menus: QMenu,
        page: Callable[[], Page],
    ) -> None:
        super().__init__(parent, workspace, clicker, files, clicker.sum_up, menus)
        store, rules = self._store, self._store.homework
        self._page, self._slides = page, store.slides
        self._tasks = {task.place: task for task in tasks(store.lesson())}
        self._owns: dict[tuple[str, int], _Own | None] = {}  # by enrolment number and slide
        self._sealed: tuple[object, Sealed | None] = None, None
        self._work: tuple[tuple[Answer, ...] | None, list[TaskWork]] = None, []
        self._steps_policy = Policy(rules.tries or None, rules.hints, keys=False)
        self.policy = Policy(None, rules.hints, verdicts=False, keys=False)  # of questions and challenges
        offers = (_("My answers"), clicker.sum_up), (_("Save"), files.save)
        self.head.offer(*(button(text, partial(workspace.act, action)) for text, action in offers))
        store.open_slides_as(self._as_shown)
        workspace.acting.connect(self._keep_number)
        workspace.saving.connect(self._keep_step)

    def new_page(self) -> StudyPage:
        page = _AssignedPage(self._workspace, self._clicker, self._files, self._review, self)
        page.seal = self._seal
        page.questions.earlier = self._earlier
        page.questions.policy = self._steps_policy
        return page

    def refresh(self) -> None:
        if self._outdated:
            return
        store, foot, on_cover = self._store, self.foot, self._clicker.at_summary
        if not (on_cover or self._signed):
            self._clicker.sum_up()
            if self.head.isVisible():
                self._ask_who()
            return
        self.head.refresh()
        foot.lead_to(self.onward()[0] if on_cover else _("Next"))
        foot.why.hide()
        foot.back.setEnabled(not on_cover or bool(store.answers))
        foot.step.setText("" if on_cover else self._whereabouts())
        if on_cover:
            self.playbar.hide()
        if on_cover != (self.summary is not None):
            self._renew_summary()
        if isinstance(self.summary, Cover):
            self.summary.refresh(self._own_work())

    def onward(self) -> tuple[str, Action]:
        store = self._store
        if not store.answers:
            return _("Start"), partial(self._show, 0)
        waiting = next((place for place, work in enumerate(self._own_work()) if not work.answered), None)
        if waiting is None or store.unsaved or store.path is None:
            return _("Save"), partial(self._workspace.act, self._files.save)
        return _("Go on"), partial(self._show_task, waiting)

    def forward(self) -> None:
        """What is typed and not yet checked is checked first, and not left behind."""
        if self._clicker.at_summary:
            self.onward()[1]()
        elif self._unchecked():
            self._page().questions.check()
        elif self._clicker.attempt.challenge and self._clicker.attempt.settle():
            pass  # solved a moment ago, which the student should see
        elif not self._step_by(1):
            self._clicker.turn(1)

    def back(self) -> None:
        index = self._store.index or 0
        if self._clicker.at_summary:
            self._show(index)
        elif self._step_by(-1):
            pass
        elif index:
            self._show(index - 1, step=-1)
        else:
            self._clicker.sum_up()

    @property
    def _outdated(self) -> bool:
        """Whether another lesson is being opened, and this has yet to be replaced."""
        return self._store.slides is not self._slides

    @property
    def _signed(self) -> bool:
        return bool(self._store.student and enrolment_key(self._store.homework.enrolment))

    def _ask_who(self) -> None:
        self._workspace.message.tell(_("Type your name and your enrolment number first."))
        if isinstance(cover := self.summary, Cover):
            (cover.enrolment if self._store.student else cover.name).setFocus()

    def _show(self, index: int, step: int = 0) -> None:
        if not self._signed:
            self._ask_who()
            return
        self._workspace.open_slide(index)
        if own := self._own(index):
            self._workspace.player.go(own.positions[step])

    def _show_task(self, place: int) -> None:
        """At its first step that is unanswered."""
        work = self._own_work()[place]
        self._show(work.task.place, next((at for at, part in enumerate(work.parts) if not part.answer), 0))

    def _step_by(self, direction: int) -> bool:
        """Says whether the exercise on show has such a step."""
        own, step = self._present()
        if within := own is not None and 0 <= step + direction < len(own.steps):
            self._workspace.player.go(own.positions[step + direction])
        return within

    def _own(self, index: int) -> _Own | None:
        enrolment, task = enrolment_key(self._store.homework.enrolment), self._tasks.get(index)
        if not task or task.kind != "exercise":
            return None
        if (enrolment, index) not in self._owns:
            steps = [step.slide for step in steps_of(with_own_numbers(task.slide, enrolment, index))]
            self._owns[enrolment, index] = _Own(steps, Exercise(steps)) if steps else None
        return self._owns[enrolment, index]

    def _present(self) -> tuple[_Own | None, int]:
        """The exercise on show, if one is, and which of its steps."""
        index, position = self._store.index, int(self._store.scene.position)
        own = None if self._outdated or index is None else self._own(index)
        return own, own.positions.index(position) if own and position in own.positions else 0

    def _as_shown(self, index: int) -> Slide:
        slide = self._slides[index]
        if own := self._own(index):
            return own.steps[0]
        if slide.of_words:  # with all its bullets, since a question's later ones were left out
            slide = replace(slide, state=replace(slide.state, position=open_scene(slide.state).end))
        return replace(slide, ask=False)

    def _tries(self, own: _Own) -> list[tuple[str, ...]]:
        """What was typed at each step, in order. A step that is unanswered has one empty line."""
        answers = (one for one in self._store.answers if one.slide.key is own.steps[0].key)
        typed = {int(answer.slide.state.position): (*answer.earlier, answer.typed) for answer in answers}
        return [typed.get(position, ("",)) for position in own.positions]

    def _seal(self) -> Sealed | None:
        """A challenge is there to be acted on, and words have no results."""
        store, (own, step) = self._store, self._present()
        if own is None:
            asking = store.index is not None and store.slides[store.index].ask
            open = store.heading.challenge or store.heading.of_words
            return None if open else sealed_as_it_is(store.scene.frame(), asking)
        if self._sealed[0] != (key := (own, step, store.answers)):
            self._sealed = key, own.exercise.step(step, [lines[-1] for lines in self._tries(own)])
        return self._sealed[1]

    def _earlier(self) -> Sequence[Verdict]:
        own, step = self._present()
        return own.exercise.earlier(step, self._tries(own)) if own else ()

    def _own_work(self) -> list[TaskWork]:
        """It need not follow the enrolment number, which changes only while no step is answered."""
        if self._work[0] is not self._store.answers:
            self._work = self._store.answers, own_work(self._store.lesson())
        return self._work[1]

    def _whereabouts(self) -> str:
        (own, step), task = self._present(), self._tasks.get(self._store.index or 0)
        parts = [_(NAMES[task.kind]), in_points(task.stated_points)] if task else []
        if own:
            parts.append(_("Step {step} of {end}").format(step=step + 1, end=len(own.steps)))
        return " · ".join(parts)

    def _keep_number(self) -> None:
        """A question's number costs no try, so it is kept even without Enter."""
        part, prediction = self._page().tasks.question, self._clicker.prediction
        if (
            part
            and not self._outdated
            and part.number.isVisible()
            and part.number.text().strip() != prediction.typed
        ):
            part.check.click()

    def _unchecked(self) -> bool:
        """Whether something is typed at the step on show, and is not yet a try."""
        bar, answer = self._page().questions, answer_to(self._store, "step")
        line = bar.values.line()
        return bar.open and bool(line.strip("; ")) and not (answer and answer.typed == line)

    def _keep_step(self) -> None:
        """What is saved has the step on show, unless some of its values are still to come."""
        bar = self._page().questions
        if not self._outdated and self._unchecked() and all(one.text().strip() for one in bar.values.fields):
            bar.check()

    def _sum_up(self) -> None:
        store = self._store
        self.summary = cover = Cover(store, self._own_work(), self._show_task)
        cover.name.textEdited.connect(lambda text: store.hand_in(" ".join(text.split()), store.answers))
        cover.enrolment.textEdited.connect(
            lambda text: store.set_homework(changed(store.homework, enrolment=text.strip()))
        )
        cover.name.returnPressed.connect(cover.enrolment.setFocus)
        cover.enrolment.returnPressed.connect(self.foot.next.click)
        self.summed_up.emit(cover)
        (self.foot.next if self._signed else cover.name).setFocus()
