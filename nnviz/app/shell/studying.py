"""The window as a student has it: the picture, the words that go with it, and one way on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from nnviz.app.document.judging import Outcome, outcomes
from nnviz.app.document.lesson import Answer
from nnviz.app.document.presets import covers
from nnviz.app.presenting.clicker import Clicker
from nnviz.app.shell.files import Files
from nnviz.app.shell.page import Action, FramedPage
from nnviz.app.shell.playbar import PlayBar
from nnviz.app.study.bars import Foot, Head
from nnviz.app.study.explanation import Explanation
from nnviz.app.study.summary import Summary
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import Shortened
from nnviz.controls.layouts import vbox
from nnviz.controls.message import Offer
from nnviz.controls.prose import Prose
from nnviz.i18n import _

_WHY_WIDTH = 340  # pixels, before the window's scale
_CAPTION_LINES = 5


class StudyPage(FramedPage):
    """The explanation goes at the foot of the column beside the stage, over its button."""

    def __init__(
        self, workspace: Workspace, clicker: Clicker, files: Files, review: Action, studying: "Studying"
    ) -> None:
        super().__init__(workspace, clicker, files, review, studying.playbar)
        self._workspace, self._studying = workspace, studying
        self.title, self.caption = Shortened("title"), Prose(name="caption", terms=True, lines=_CAPTION_LINES)
        self.header, self.why = QWidget(), Explanation(workspace.store, workspace.explain)
        vbox(self.header, self.title, self.caption, margins=(20, 8, 18, 0), spacing=1)
        self._frame(self.header, [self.bars], (self.tasks, self.controls, self.why))

    def offered(self) -> tuple[str, ...] | None:
        """The controls of a slide of words would rewrite it."""
        return () if self._store.heading.of_words else super().offered()

    def parts(self) -> list[QWidget]:
        return [self.tasks, self.controls, self.bars, self.why, self._studying.foot, self._studying.head]

    def _wanted_width(self) -> int:
        why = min(round(_WHY_WIDTH * self._look.scale), self.width() * 3 // 10)
        return super()._wanted_width() or why * self._workspace.explaining

    def fit(self) -> None:
        """The explanation has the rest of the column or, under a task, up to half of it."""
        super().fit()
        if self._workspace.explaining:
            width = self._wanted_width()
            room = max(0, self.height() - self.header.height() * self._look.narrow)  # a new page has none yet
            body = self.controls.widget() or self.controls
            controls = min(body.sizeHint().height(), room // (4 if self.tasks.wanted else 2))
            self.controls.setFixedHeight(controls)
            self.why.setFixedWidth(width)
            self.why.setMaximumHeight(min(self.why.wanted_height(), room // 2) if self.tasks.wanted else room)
            self.why.setMinimumHeight(self.why.maximumHeight() * self.tasks.wanted)

    def _show_playbar(self) -> None:
        """Steps that are asked come one by one, and a slide that holds still has nothing to play."""
        store, (first, last) = self._store, self._clicker.span()
        moves = last > first or store.heading.challenge is not None or store.experimented
        still = store.heading.ask or self._clicker.attempt.by_hand
        self.playbar.setVisible(store.scene.end > 0 and moves and not still)

    def _refresh_surroundings(self) -> None:
        heading = self._store.heading
        title, caption = heading.words()
        self.title.setText(title)
        self.title.setHidden(heading.of_words)  # it draws its own
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))
        self.header.setHidden(heading.of_words and not caption)
        self.why.refresh(self._workspace.explaining, self._clicker.prediction.unfolding)
        super()._refresh_surroundings()


class Studying(QObject):
    """The parts that outlive a page: the bars above and below it, and the summary that takes its place."""

    summed_up = Signal(QWidget)  # a new summary, to be placed

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        clicker: Clicker,
        files: Files,
        review: Action,
        menus: QMenu,
    ) -> None:
        super().__init__(parent)
        self._workspace, self._store, self._clicker = workspace, workspace.store, clicker
        self._files, self._review = files, review
        self.playbar = PlayBar(self._store, workspace.player, clicker)
        self.playbar.make_brief()
        self.playbar.make_quiet()
        self.head, self.foot = Head(workspace, clicker, menus), Foot(workspace, clicker, self.playbar)
        self.summary: QWidget | None = None
        self._summed: tuple[Answer, ...] | None = None  # the answers that the summary is of

    def new_page(self) -> StudyPage:
        return StudyPage(self._workspace, self._clicker, self._files, self._review, self)

    def refresh(self) -> None:
        store, foot, at_summary = self._store, self.foot, self._clicker.at_summary
        self.head.refresh()
        foot.lead_to(self.onward()[0] if at_summary else _("Next"))
        foot.why.setVisible(bool(store.heading.why) and not at_summary)
        foot.why.setChecked(self._workspace.explaining)
        foot.back.setEnabled(at_summary or store.index != 0 or store.destination > self._clicker.span()[0])
        foot.step.setText(self._step() if store.heading.ask and not at_summary else "")
        if at_summary:
            self.playbar.hide()
        if self._summed is not (summed := store.answers if at_summary else None):
            self._summed = summed
            self._renew_summary()

    def _step(self) -> str:
        """Out of those that this slide goes through."""
        (first, last), position = self._clicker.span(), int(self._store.scene.position)
        before = max(min(int(first), position) - 1, 0)
        end = max(int(last), position)
        return _("Step {step} of {end}").format(step=position - before, end=end - before)

    def onward(self) -> tuple[str, Callable[[], object]]:
        """What Next says and does at the summary."""
        if following := self._following():
            return _("Next lesson"), partial(self._files.open_course, str(following))
        if not self._store.course and self._store.answers:
            return _("My answers"), self._review
        return _("The course"), self._workspace.welcome

    def _following(self) -> int | None:
        number = int(self._store.course or len(covers()))
        return number + 1 if number < len(covers()) else None

    def _renew_summary(self) -> None:
        if self.summary:
            self.summary.hide()
            self.summary.deleteLater()
        self.summary = None
        if self._clicker.at_summary:
            self._sum_up()

    def _sum_up(self) -> None:
        store = self._store
        offers: list[Offer] = [(_("My answers…"), self._review)] * bool(store.course and store.answers)
        coming = ""
        if store.course:
            offers.append((_("Start over…"), partial(self._files.start_over, store.course)))
            coming = _("That is the whole course. Go over any lesson again, or explore the panels freely.")
        if following := self._following():
            coming = _("Next comes lesson {number}: {title}")
            coming = coming.format(number=following, title=covers()[following - 1].title)
        self.summary = Summary(outcomes(store.slides, store.answers), self._go_to, coming, offers)
        self.summed_up.emit(self.summary)
        self.foot.next.setFocus(Qt.FocusReason.OtherFocusReason)

    def _go_to(self, outcome: Outcome) -> None:
        if (item := outcome.item).place is not None:
            self._workspace.open_slide(item.place)
            if item.kind == "step":
                self._workspace.player.arrive(item.slide.state.position)
