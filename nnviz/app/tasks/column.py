"""Beside the picture: a slide's question with its choices, and its challenge with its goals."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEasingCurve, QPoint, QPointF, QSize, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QScrollArea, QSizePolicy, QWidget

from nnviz.app.tasks.attempt import Attempt
from nnviz.app.tasks.prediction import Prediction
from nnviz.app.workspace import Workspace
from nnviz.controls.fields import button, label, named, toggle
from nnviz.controls.layouts import Scrolling, hbox, vbox
from nnviz.controls.prose import Prose
from nnviz.controls.style import present_theme
from nnviz.core.markup import plain
from nnviz.core.study.cards import Entry, TaskCard
from nnviz.core.study.hints import slip_in
from nnviz.core.study.tasks import LONGEST, MOST_CHOICES, MOST_GOALS, Policy, Question
from nnviz.core.study.typed import STARTS
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.task_card import draw_badge
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext

_WIDTH, _NARROW_WIDTH = 340, 296  # pixels, before the window's scale

_SPARKS, _BURST = 18, 900  # and its milliseconds


class TaskColumn(Scrolling):
    """Its width is fixed and its contents scroll, so the picture holds still whatever it says."""

    def __init__(
        self,
        workspace: Workspace,
        prediction: Prediction,
        attempt: Attempt,
        stage: QWidget,
        onward: Callable[[], object],
    ) -> None:
        """`onward` goes to the next slide."""
        self._layout = vbox(body := QWidget(), None, margins=(16, 14, 14, 10), spacing=22)
        super().__init__(body)
        self.setObjectName("tasks")
        self._look, self._prediction, self._attempt = workspace.look, prediction, attempt
        self._new_question = partial(
            _QuestionPart, workspace, prediction, stage, onward, self._bring_into_view
        )
        self._new_challenge = partial(_ChallengePart, workspace, attempt, self._bring_into_view)
        self.question: _QuestionPart | None = None  # each is made when it is first needed
        self.challenge: _ChallengePart | None = None
        self.hide()

    @property
    def wanted(self) -> bool:
        return not self._look.presenting and bool(self._prediction.question or self._attempt.challenge)

    @property
    def wanted_width(self) -> int:
        return round((_NARROW_WIDTH if self._look.narrow else _WIDTH) * self._look.scale) * self.wanted

    def refresh(self) -> None:
        question, challenge = self._prediction.question, self._attempt.challenge
        if self.wanted and question and not self.question:
            self.question = self._new_question()
            self._layout.insertWidget(0, self.question)
        if self.wanted and challenge and not self.challenge:
            self.challenge = self._new_challenge()
            self._layout.insertWidget(self._layout.count() - 1, self.challenge)
        self.setVisible(self.wanted)
        if self.question:
            self.question.refresh()
        if self.challenge:
            self.challenge.refresh(self._prediction.policy)
            self.challenge.setVisible(bool(challenge) and not self._prediction.holds)

    def leave_room_for(self, controls: QScrollArea, height: int) -> None:
        """They go under it, at a height that its words do not change, so that a slider stays in the hand."""
        if self.wanted and (body := controls.widget()):
            share = 0.45 if self._attempt.challenge else 0.3
            controls.setFixedHeight(min(body.sizeHint().height(), round(share * height)))

    def takes(self, text: str) -> bool:
        """Whether this key picks a choice, or starts a number."""
        if not ((question := self._prediction.question) and self._prediction.open):
            return False
        if question.choices:
            return text in [str(number) for number in range(1, len(question.choices) + 1)]
        return self.wanted and text in STARTS

    def take(self, text: str) -> None:
        if self._prediction.question and self._prediction.question.choices:
            self._prediction.choose(int(text) - 1)
        elif self.question:
            self.question.number.setFocus()
            self.question.number.setText(text)

    def _bring_into_view(self, widget: QWidget) -> None:
        QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(widget, 0, 8))  # once it is laid out


class _Badge(QWidget):
    entry = Entry("")

    def sizeHint(self) -> QSize:
        return QSize(1, 1) * round(1.35 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas = Canvas(painter, present_theme(), 0, Attention())
            draw_badge(canvas, QPointF(self.width(), self.height()) / 2, self.width() / 2 - 1, self.entry)


class _Entry:
    """Fills a button or a frame with a choice or a goal."""

    def __init__(self, frame: QWidget) -> None:
        self.frame, self.badge = frame, _Badge()
        self.text, self.value = Prose(name="entry"), label(name="value", wrap=False)
        frame.setObjectName("row")
        frame.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.badge.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        hbox(frame, self.badge, self.text, self.value, margins=(9, 7, 10, 7), spacing=9, grow=self.text)
        for part in (self.badge, self.text, self.value):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show(self, entry: Entry | None) -> None:
        self.frame.setVisible(entry is not None)
        if entry and entry != self.badge.entry:
            self.badge.entry = entry
            self.badge.update()
            self.text.setText(entry.text)
            self.value.setText(entry.value)
            self.value.setVisible(bool(entry.value))
            mark = {"right": "✓", "wrong": "✗"}.get(entry.mark, "")
            self.frame.setAccessibleName(f"{entry.badge} {plain(entry.text)} {entry.value} {mark}".strip())
            _dress(self.frame, entry.mark)


class _ChoiceButton(QPushButton):
    """As large as the words in it."""

    def sizeHint(self) -> QSize:
        return QWidget.sizeHint(self)

    def minimumSizeHint(self) -> QSize:
        return QWidget.minimumSizeHint(self)


class _QuestionPart(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        prediction: Prediction,
        stage: QWidget,
        onward: Callable[[], object],
        bring_into_view: Callable[[QWidget], None],
    ) -> None:
        super().__init__()
        self._prediction, self._stage = prediction, stage
        self._bring_into_view = bring_into_view
        self._shown: tuple[Question, str] | None = None  # and what was typed for it
        self._complaint = ""
        self.kicker, self.text = label(name="kicker"), Prose(name="task", terms=True)
        self.choices = [_Entry(_ChoiceButton(autoDefault=False)) for _place in range(MOST_CHOICES)]
        self.reasons = [Prose(name="reason", terms=True) for _choice in self.choices]
        self.number = named(QLineEdit(maxLength=LONGEST, placeholderText=_("Your answer")), _("Your answer"))
        self.number.returnPressed.connect(self._enter)
        self.check = button(_("Submit"), self._enter)
        self.status, self.key = label(name="status"), Prose(name="outcome", terms=True)
        self.skip = button(
            _("Skip the question"), lambda: workspace.act(lambda: prediction.skip() or onward())
        )
        self.reveal = button(_("Show the answer"), partial(workspace.act, prediction.conclude))
        layout = vbox(self, self.kicker, self.text, margins=0, spacing=7)
        for place, (choice, reason) in enumerate(zip(self.choices, self.reasons, strict=True)):
            assert isinstance(choice.frame, QPushButton)
            choice.frame.clicked.connect(
                lambda _checked=False, at=place: workspace.act(prediction.choose, at)
            )
            layout.addWidget(choice.frame)
            layout.addWidget(reason)
        layout.addLayout(hbox(None, self.number, self.check, grow=self.number))
        layout.addWidget(self.status)
        layout.addWidget(self.key)
        layout.addLayout(hbox(None, self.skip, self.reveal, None))

    def refresh(self) -> None:
        prediction, card = self._prediction, self._prediction.card()
        question, typed, taking = prediction.question, prediction.typed, prediction.open
        if not (question and taking) and self.isAncestorOf(self.window().focusWidget() or self._stage):
            self._stage.setFocus()
        self.setVisible(question is not None)
        if not (question and card):
            return
        if self._shown != (question, typed):
            self._shown, self._complaint = (question, typed), ""
            self.number.setText(typed)
            self.number.selectAll()
        self.kicker.setText((_("Predict, then see") if prediction.runs else card.kicker).upper())
        self.text.setText(card.text)
        self._show_choices(question, card, taking)
        self.number.setVisible(not question.choices)
        self.number.setReadOnly(not taking)
        self.check.setVisible(taking and not question.choices)
        self.key.setText(card.outcome)
        self.key.setVisible(card.settled and not question.choices)
        self.skip.setVisible(prediction.holds)
        self.reveal.setVisible(prediction.pending and not prediction.runs)
        status, mark = self._status(question)
        if status != self.status.text() and (typed or mark or card.settled):
            self._bring_into_view(self.status)
        self.status.setText(status)
        self.status.setVisible(bool(status))
        _dress(self.status, mark)

    def _show_choices(self, question: Question, card: TaskCard, taking: bool) -> None:
        told = self._prediction.policy.keys and not self._prediction.unfolding
        for place, (choice, reason) in enumerate(zip(self.choices, self.reasons, strict=True)):
            entry = card.entries[place] if place < len(card.entries) else None
            choice.show(entry)
            choice.frame.setFocusPolicy(Qt.FocusPolicy.TabFocus if taking else Qt.FocusPolicy.NoFocus)
            choice.frame.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not taking)
            explained = told and entry and entry.mark not in ("", "passed")
            reason.setText(question.choices[place].reason if explained else "")
            reason.setVisible(bool(reason.markdown))

    def _status(self, question: Question) -> tuple[str, str]:
        """A sentence, and the mark whose colour it has."""
        prediction, left = self._prediction, self._prediction.tries_left
        if self._complaint and prediction.open:
            return self._complaint, "wrong"
        if prediction.insisted:
            return _("Answer first. Going on now skips the question."), "chosen"
        if prediction.holds and question.choices:
            return _("Click a choice, or press its number."), ""
        if prediction.holds:
            return _("Type a number or a calculation, and press Enter."), ""
        if prediction.right:
            return _("You predicted it.") if prediction.runs else _("That is right."), "right"
        if prediction.right is False and not prediction.open:
            return _("It turned out otherwise.") if prediction.runs else _("That is not right."), "wrong"
        if prediction.unfolding and prediction.stepped:
            return _("Now see what happens. Next takes one step, and Play takes them all."), "chosen"
        if prediction.unfolding:
            return _("Now see what happens."), ""
        if not prediction.typed:
            return "", ""
        more = ngettext("{count} try is left.", "{count} tries are left.", left) if left else ""
        if prediction.right is False:
            slip = slip_in(question, prediction.typed) if prediction.policy.hints else ""
            return f"{slip or _('Not yet. Try again.')} {more.format(count=left)}".strip(), "wrong"
        return f"{_('Your answer is recorded.')} {more.format(count=left)}".strip(), ""

    def _enter(self) -> None:
        self._complaint = ""
        try:
            if typed := self.number.text().strip():
                self._prediction.answer(typed)
        except InputError as error:
            self._complaint = str(error)
        self.number.selectAll()
        self.refresh()


class _ChallengePart(QWidget):
    def __init__(
        self, workspace: Workspace, attempt: Attempt, bring_into_view: Callable[[QWidget], None]
    ) -> None:
        super().__init__()
        self._workspace, self._attempt, self._bring_into_view = workspace, attempt, bring_into_view
        self._challenge = attempt.challenge
        act = workspace.act
        self.text, self.status = Prose(name="task", terms=True), label(name="status")
        self.goals = [_Entry(QFrame()) for _place in range(MOST_GOALS)]
        self.again = button(_("Start again"), partial(act, attempt.start_again), look="aside")
        self.put_back = button(_("Put it back"), partial(act, attempt.put_back), look="primary")
        self.hint, self.ask_hint = Prose(name="outcome", terms=True), toggle(_("Hint"), self._toggle_hint)
        self.solution = button(_("Show a solution"), partial(act, attempt.show_solution))
        top = hbox(None, label(_("Challenge").upper(), "kicker"), None, self.again)
        buttons = hbox(None, self.put_back, self.ask_hint, self.solution, None)
        goals = (goal.frame for goal in self.goals)
        vbox(self, top, self.text, *goals, self.status, buttons, self.hint, margins=0, spacing=7)
        self.burst = _Burst(self)
        attempt.solved.connect(self._celebrate)

    def refresh(self, policy: Policy) -> None:
        attempt = self._attempt
        challenge, card, standing = attempt.challenge, attempt.card(), attempt.standing
        if challenge is not self._challenge:
            self._challenge = challenge
            self.ask_hint.setChecked(False)
        if not (challenge and card):
            return
        self.text.setText(card.text)
        for place, goal in enumerate(self.goals):
            goal.show(card.entries[place] if place < len(card.entries) else None)
        forbidden = bool(standing and standing.forbidden)
        self.again.setEnabled(not attempt.untouched)
        self.put_back.setVisible(forbidden)
        self.ask_hint.setVisible(bool(challenge.hint) and policy.hints and not forbidden)
        self.solution.setVisible(bool(challenge.solution) and policy.keys and not forbidden)
        self.hint.setText(challenge.hint)
        self.hint.setVisible(self.ask_hint.isChecked() and policy.hints)
        status, mark = self._status(card)
        if status != self.status.text() and mark:
            self._bring_into_view(self.put_back if forbidden else self.status)
        self.status.setText(status)
        self.status.setVisible(bool(status))
        _dress(self.status, mark)

    def _status(self, card: TaskCard) -> tuple[str, str]:
        attempt, standing = self._attempt, self._attempt.standing
        solved = bool(standing and standing.solved)
        if standing and standing.forbidden:
            return card.outcome, "wrong"
        if attempt.shown:
            return (_("This is one solution."), "chosen") if solved else ("", "")
        if attempt.done:
            return _("Solved!") if solved else _("You have solved this one."), "right"
        if solved and attempt.untouched:
            return _("The goals are met before anything is changed."), ""
        if solved and self._workspace.player.playing:
            return _("All the goals are met. Pause here, and it counts."), "chosen"
        return "", ""

    def _toggle_hint(self) -> None:
        self.hint.setVisible(self.ask_hint.isChecked())
        self._bring_into_view(self.hint)

    def _celebrate(self) -> None:
        if self.isVisible() and self._workspace.player.animated:
            self.burst.start(self.goals[0].frame.geometry().center())


class _Burst(QWidget):
    """Sparks that fly apart and fade, over its parent."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._parent, self._centre = parent, QPointF()
        self._flight = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_BURST)
        self._flight.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._flight.valueChanged.connect(lambda _share: self.update())
        self._flight.finished.connect(self.hide)
        self.hide()

    def start(self, centre: QPoint) -> None:
        self._centre = QPointF(centre)
        self.setGeometry(self._parent.rect())
        self.show()
        self.raise_()
        self._flight.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        share, theme, unit = self._flight.currentValue(), present_theme(), self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(min(1, 5 * (1 - share)))
            canvas = Canvas(painter, theme, 0, Attention())
            for spark in range(_SPARKS):
                angle, reach = math.tau * spark / _SPARKS, share * (1 - 0.35 * (spark % 2))
                away = QPointF(0.48 * self.width() * math.cos(angle), 4 * unit * math.sin(angle))
                canvas.marker(self._centre + away * reach, spark % 4, theme.classes[spark % 6], unit / 3.5)


def _dress(widget: QWidget, mark: str) -> None:
    """The style sheet has a look for each mark."""
    if widget.property("mark") != mark:
        widget.setProperty("mark", mark)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
