"""A student's own answers and comments, as a PDF to hand in."""

from collections.abc import Sequence

from nnviz.app.document.judging import Item, Verdict, item_of, judge
from nnviz.app.document.lesson import Answer, Slide
from nnviz.app.export.pages import A4, Pages
from nnviz.app.export.sheet import FIGURE, TITLE, Sheet
from nnviz.app.export.slides import reached
from nnviz.app.jobs.work import Job
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.core.study.cards import challenge_card
from nnviz.core.study.challenges import standing
from nnviz.drawing.theme import LIGHT
from nnviz.formats.errors import InputError
from nnviz.i18n import _


def work_pdf(student: str, answers: Sequence[Answer], slides: Sequence[Slide] = ()) -> Job:
    """Each answer, checked afresh against the lesson's `slides`, with its comment."""
    if not answers:
        raise InputError(_("There are no answers or comments to hand in yet."))
    with Pages(A4, LIGHT) as pages:
        sheet = Sheet(pages)
        sheet.page()
        sheet.text(student or _("Name:") + " " + "_" * 40, TITLE, True)
        for index, answer in enumerate(answers):
            for scene in reached(answer.slide):  # noqa: B007
                yield index / len(answers)
            _answer(sheet, index + 1, answer, item_of(answer, slides), scene.frame())
    return pages.content()


def _answer(sheet: Sheet, number: int, answer: Answer, item: Item, frame: Frame[Settings]) -> None:
    slide, question, challenge = answer.slide, item.slide.question, item.slide.challenge
    exercise = slide.exercise and _("Exercise {number}").format(number=slide.exercise)
    progress = frame.progress() if answer.kind == "step" or (answer.kind == "challenge" and frame.end) else ""
    heading = " · ".join(filter(None, (f"{number}. {slide.words()[0]}", exercise or "", progress)))
    pictured = answer.kind != "question" or not slide.of_words
    sheet.text(
        heading, bold=True, keep=FIGURE * sheet.width * pictured + (60 if answer.kind == "step" else 160)
    )
    if pictured:
        sheet.figure(frame)
    if answer.kind == "question" and question:
        sheet.prose(question.text)
    if answer.kind == "challenge" and challenge:
        card = challenge_card(
            challenge, standing(challenge, item.slide.state.settings, frame), type(frame.settings)
        )
        sheet.prose("\n".join((card.text, "", *(f"- {goal.text} ({goal.value})" for goal in card.entries))))
    text, color = _verdict(answer, item)
    if text:
        sheet.text(text, bold=True, color=color)
    sheet.text(answer.comment)
    sheet.y += 20


def _verdict(answer: Answer, item: Item) -> tuple[str, str]:
    """A sentence and its colour."""
    verdict = judge(item, answer)
    if answer.kind == "challenge" or verdict is Verdict.UNANSWERED:
        return said(
            answer, item
        ), LIGHT.good if verdict is Verdict.RIGHT and not answer.shown else LIGHT.muted
    if verdict is Verdict.NO_KEY:
        text, color = _("Answer: {answer}"), LIGHT.ink
    elif verdict is Verdict.WRONG:
        text, color = _("Answer: {answer} (not right, at attempt {tries})"), LIGHT.negative
    elif answer.shown:
        text, color = _("Answer: {answer} (typed after the result was shown)"), LIGHT.muted
    else:
        text, color = _("Answer: {answer} (right, at attempt {tries})"), LIGHT.good
    return text.format(answer=said(answer, item), tries=answer.tries), color


def said(answer: Answer, item: Item) -> str:
    """What was typed or chosen, in plain words, or else what became of the item."""
    if answer.kind == "challenge":
        if answer.shown:
            return _("The solution was shown.")
        return _("Solved.") if judge(item, answer) is Verdict.RIGHT else _("Not solved.")
    if not answer.typed:
        return _("The result was shown.") if answer.shown else ""
    question = item.slide.question
    return question.in_words(answer.typed) if question and answer.kind == "question" else answer.typed
