"""Questions and challenges in the real window: studied, presented and written."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.app.document.drafts import with_typing
from nnviz.app.document.judging import Verdict, outcomes
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.export.work import work_pdf
from nnviz.app.jobs.work import drained
from nnviz.app.presenting.slide_dialog import SlideDialog
from nnviz.app.shell.work_dialog import WorkDialog
from nnviz.core.scene import State
from nnviz.core.study.cards import value_text
from nnviz.core.study.tasks import Challenge, Choice, Goal, Policy, Question, Solution
from nnviz.panels.registry import TEXT
from tests.app.export.test_handouts import texts
from tests.course.slides import COURSE
from tests.support import scene_of, seek

WHICH = Question("Will it learn?", (Choice("No", "It is not stuck."), Choice("Yes", "It has layers.", True)))
HOW_MUCH = Question("What is $e^{-2}$?", answer=0.135, tolerance=0.001, reason="It is one over $e^2$.")
RAISE = Challenge(
    "Raise z.", (Goal("z ≥ 2", "z", least=2),), ("bias",), "Try the bias.", Solution({"bias": 5})
)


def training():
    """The teacher trained it, and went back to the start."""
    return Slide(seek(scene_of("boundary", 2), 0).state(), "Training", until=2, question=WHICH)


def words(question):
    return Slide(State(TEXT.scene.settings_type(title="Words")), question=question)


def neuron(challenge=RAISE):
    return Slide(scene_of("neuron").state(), "Neuron", controls=("bias",), challenge=challenge)


@pytest.fixture
def lesson(open_window):
    def opened(*slides, studying=True):
        window = open_window("neuron", (1024, 640))
        window.store.load(Lesson((*slides, words(None)), slide=0), None)
        window.workspace.study(studying)
        window.player.animated = False
        for _depth in range(4):  # each round lays out one more level of the new widgets
            QApplication.processEvents()
        return window

    return opened


def press(*keys):
    for key in keys:
        (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(QApplication.focusWidget(), key)
        QApplication.processEvents()


def verdicts(window):
    return [(one.verdict, one.earned) for one in outcomes(window.store.slides, window.store.answers)]


def on_stage(window):
    QApplication.processEvents()
    window.page.stage.repaint()
    return " ".join(label.text for label in window.page.stage.labels)


def test_nothing_moves_until_the_choice_and_the_right_one_shows_after_the_experiment(lesson, qtbot):
    window = lesson(training())
    store, part, stage = window.store, window.page.tasks.question, window.page.stage.geometry()
    press(Qt.Key.Key_Space, Qt.Key.Key_End)
    window.player.step(1)
    window.page.view.host.edit(learning_rate=0.5)
    assert store.scene.runs[0].reached == 0 and not store.experimented and not window.player.busy
    assert window.page.stage.painting.concealing and "Answer first" in part.status.text()
    window.player.set_speed(1)
    press("1")
    assert not any(reason.isVisible() for reason in part.reasons)
    qtbot.waitUntil(lambda: all(reason.isVisible() for reason in part.reasons[:2]))
    press("2")
    assert store.scene.position == 2 and verdicts(window) == [(Verdict.WRONG, False)]
    assert window.page.stage.geometry() == stage and not window.page.stage.painting.concealing


@pytest.mark.parametrize("choice", "12")
def test_after_a_prediction_each_step_waits_for_next_and_no_words_tell_the_outcome(lesson, choice):
    window = lesson(Slide(scene_of("neuron", 1).state(), until=4, question=WHICH, why="Because."))
    part, seen = window.page.tasks.question, []
    for key in ("w", choice, Qt.Key.Key_PageDown, Qt.Key.Key_PageDown):
        press(key)
        told = any(words.isVisible() for words in (*part.reasons, window.page.why.text))
        seen.append((window.store.scene.position, window.player.playing, told))
    assert seen == [(1, False, False), (2, False, False), (3, False, False), (4, False, True)]
    assert window.page.why.text.isVisible()


def test_a_prediction_keeps_from_the_overview_too(lesson):
    window = lesson(Slide(scene_of("neuron", 1).state(), question=WHICH))
    press(Qt.Key.Key_Home)
    window.player.step(-1)
    assert window.store.destination == 1


def test_next_asks_for_a_choice_then_skips_and_a_later_answer_earns_nothing(lesson):
    window = lesson(words(WHICH))
    press(Qt.Key.Key_PageDown)
    assert window.store.index == 0 and not window.store.answers
    press(Qt.Key.Key_PageDown)
    assert window.page.tasks.question.reasons[1].isVisible()
    press(Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, "2")
    assert window.store.index == 0 and verdicts(window) == [(Verdict.UNANSWERED, False)]


def test_a_number_may_be_tried_again_and_be_a_calculation(lesson):
    window = lesson(words(HOW_MUCH))
    part = window.page.tasks.question
    press("1", "+", Qt.Key.Key_Return)
    assert "is not a number" in part.status.text() and not window.store.answers
    press("0.2", Qt.Key.Key_Return)
    assert "Try again" in part.status.text() and not part.key.isVisible()
    press("e^-2", Qt.Key.Key_Return)
    assert part.key.isVisible() and verdicts(window) == [(Verdict.RIGHT, True)]
    assert "e^-2 (right, at attempt 2)" in texts(drained(work_pdf("", window.store.answers)))[0]


@pytest.mark.parametrize("typed", ["e^-2", "log2(8)", "sqrt(2)", "max(0; 1)"])
def test_a_calculation_that_begins_with_a_letter_arrives_whole(lesson, typed):
    window = lesson(words(HOW_MUCH), Slide(scene_of("network", 4).state(), ask=True))
    press(*typed)
    assert window.page.tasks.question.number.text() == typed
    window.store.open_slide(1)
    press(*typed)
    assert window.page.questions.answer.text() == typed


@pytest.mark.parametrize("question", [WHICH, Question("Which?", (Choice("No"), Choice("Yes")))])
def test_a_policy_limits_the_tries_and_tells_nothing(lesson, question):
    window = lesson(words(question))
    window.clicker.prediction.policy = Policy(tries=2, hints=False, verdicts=False, keys=False)
    part = window.page.tasks.question
    press("2", "1", "2")
    assert [(answer.typed, answer.tries) for answer in window.store.answers] == [("0", 2)]
    assert [entry.mark for entry in window.clicker.card().entries] == ["chosen", ""]
    assert part.status.text() == "Your answer is recorded." and not any(r.isVisible() for r in part.reasons)
    press(Qt.Key.Key_PageDown)
    assert window.store.index == 1


def test_a_clicker_shows_the_question_then_the_experiment_then_the_reason(lesson, qtbot):
    window = lesson(training(), studying=False)
    window.presenter.start()
    window.clicker.prediction.choose(0)
    assert "Will it learn?" in on_stage(window) and "It has layers." not in on_stage(window)
    pictures = [picture.rect for picture in window.page.stage.painting.pictures]
    window.clicker.forward()
    qtbot.waitUntil(lambda: not window.player.busy)
    assert window.store.scene.position == 2 and "It has layers." not in on_stage(window)
    window.clicker.forward()
    assert "It has layers." in on_stage(window) and not window.store.answers
    assert [picture.rect for picture in window.page.stage.painting.pictures] == pictures
    window.clicker.back()
    assert "It has layers." not in on_stage(window)


def test_a_challenge_counts_where_the_hand_stops_and_names_what_was_to_stay(lesson, qtbot):
    window = lesson(neuron())
    host, part = window.page.view.host, window.page.tasks.challenge
    host.gesture(True)
    host.edit(bias=5)
    qtbot.waitUntil(lambda: part.goals[0].badge.entry.mark == "right")
    window.clicker.attempt._rested()
    assert not window.store.answers
    host.edit(activation="tanh")
    host.gesture(False)
    qtbot.waitUntil(part.put_back.isVisible)
    assert "Activation" in part.status.text() and not window.clicker.attempt.settle()
    part.put_back.click()
    qtbot.waitUntil(lambda: part.status.text() == "Solved!")
    assert window.store.scene.settings.bias == 5 and verdicts(window) == [(Verdict.RIGHT, True)]
    dialog = WorkDialog(window, "", window.store.answers, window.store.capture())
    assert dialog.list.item(0).text() == "Neuron, challenge:  Solved." and len(dialog.answers()) == 1
    assert "z ≥ 2" in texts(drained(work_pdf("", window.store.answers)))[0]


def test_a_solution_that_was_shown_earns_nothing_and_next_skips_a_challenge(lesson):
    window = lesson(neuron(), neuron(Challenge("", (Goal("", "z", most=100),))))
    window.page.tasks.challenge.solution.click()
    assert window.clicker.attempt.settle()
    press(Qt.Key.Key_PageDown, Qt.Key.Key_PageDown)
    assert window.store.index == 2
    assert verdicts(window) == [(Verdict.RIGHT, False), (Verdict.UNANSWERED, False)]


@pytest.mark.parametrize(
    ("goal", "value", "text"),
    [
        (Goal("", "", least=0.95), 0.94996, "0.94996"),
        (Goal("95% right", "", least=0.95), 0.9312, "93.1%"),
        (Goal("", "", most=12), 12.0, "12"),
        (Goal("", "", least=0.1), 0.000136, "0.000"),
        (Goal("", "", most=1), [0, 1, 2, 3, 0], "3 of 5"),
    ],
)
def test_a_goals_value_never_seems_on_the_wrong_side_of_its_bound(goal, value, text):
    assert value_text(goal, value) == text


def test_a_teacher_writes_a_question_and_a_challenge_and_a_crash_loses_neither(lesson):
    window = lesson(replace(neuron(None), controls=()), studying=False)
    store = window.store
    store.edit({"bias": 5})
    dialog = SlideDialog(window, store.slides[0], store.scene)
    dialog.show()
    dialog.why.insertPlainText("Because.")
    dialog.question.kind.setCurrentIndex(1)
    dialog.question.text.insertPlainText(WHICH.text)
    for (right, text, reason), choice in zip(dialog.question.choices, WHICH.choices, strict=False):
        drafts = with_typing(store.lesson())[1]
        assert not dialog.valid and {"Because.", WHICH.text} <= {*drafts[0].boxes.values()}
        right.setChecked(choice.right)
        text.setText(choice.text)
        reason.insertPlainText(choice.reason)
    dialog.tabs.setCurrentWidget(form := dialog.challenge)
    form.wanted.click()
    form.text.insertPlainText(RAISE.text)
    form.hint.setText(RAISE.hint)
    form.goals[0].least.setText("2")
    form.goals[0].value.setCurrentText("exp_neg_z")
    assert "in your words" in dialog.verdict.text()
    form.goals[0].value.setCurrentText("settings.weights.1")
    assert form.challenge().goals[0].text == "Weight w (2) ≥ 2"
    form.goals[0].least.clear()
    form.goals[0].value.setCurrentIndex(form.paths.index("z"))
    assert form.goals[0].value.currentText() == "Weighted sum  ·  z"
    form.goals[0].text.setText("z ≥ 2")
    assert "bound" in dialog.verdict.text()
    form.goals[0].least.setText("2")
    form.take.click()
    assert dialog.verdict.text() == "The solution meets every goal."
    slide = with_typing(store.lesson())[0].slides[0]
    assert (slide.why, slide.question, slide.challenge, slide.controls) == (
        "Because.",
        WHICH,
        RAISE,
        ("bias",),
    )
    dialog.done(0)
    again = SlideDialog(window, slide)
    again.tabs.setCurrentWidget(again.challenge)
    assert again.amended(store.lesson()) is None


def test_a_task_stays_with_its_own_slide_and_its_own_panel(lesson):
    window = lesson(replace(neuron(), question=WHICH), studying=False)
    window.slides.add()
    window.store.switch("softmax")
    window.store.update_slide(0)
    tasks = [(slide.question, slide.challenge) for slide in window.store.slides]
    assert tasks == [(WHICH, None), (None, None), (None, None)]


def test_one_undo_takes_a_solution_back(lesson):
    window = lesson(neuron())
    window.page.view.host.edit(bias=-3)
    window.page.tasks.challenge.solution.click()
    assert window.store.scene.settings.bias == 5
    window.store.undo()
    assert window.store.scene.settings.bias == -3 and window.clicker.attempt.shown


def test_a_challenge_that_allows_no_step_cannot_be_played_and_then_nudged(lesson):
    goals = Goal("", "mistakes", most=0), Goal("", "position", most=0)
    window = lesson(Slide(scene_of("perceptron", 0).state(), challenge=Challenge("", goals, ("bias",))))
    press(Qt.Key.Key_End)
    window.player.step(1)
    assert window.store.destination == 0 and not window.page.playbar.isVisible()
    assert "by hand" in window.message.label.text()
    window.workspace.study(False)
    window.player.step(1)
    assert window.store.destination == 1


@pytest.mark.parametrize(("hints", "told"), [(True, ["sign", "decimal point"]), (False, ["Not yet"] * 2)])
def test_a_wrong_number_is_diagnosed_if_hints_are_allowed(lesson, hints, told):
    window = lesson(words(HOW_MUCH))
    window.clicker.prediction.policy = Policy(hints=hints)
    for typed, slip in zip(("-0.135", "1.35"), told, strict=True):
        press(*typed, Qt.Key.Key_Return)
        assert slip in window.page.tasks.question.status.text()


def test_no_banner_offers_to_solve_a_challenge(lesson):
    slide = next(slide for slide in COURSE["en"][3] if slide.title == "Rescue this network")
    window = lesson(slide, replace(slide.copy(), challenge=None))
    assert "Vanishing gradient" in on_stage(window) and "Use ReLU and He" not in on_stage(window)
    window.store.open_slide(1)
    assert "Use ReLU and He" in on_stage(window)
