"""A student's own answers and comments, as a PDF to hand in."""

from collections.abc import Sequence
from contextlib import suppress

from nnviz.app.document.jobs import Job
from nnviz.app.document.lesson import Answer
from nnviz.app.export.pages import A4, Pages
from nnviz.app.export.sheet import FIGURE, TITLE, Sheet
from nnviz.app.export.slides import reached
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.core.study.questions import verdicts
from nnviz.drawing.theme import LIGHT
from nnviz.formats.errors import InputError
from nnviz.i18n import _


def work_pdf(student: str, answers: Sequence[Answer]) -> Job:
    """Each question with what the student typed, checked afresh, and their comment."""
    if not answers:
        raise InputError(_("There are no answers or comments to hand in yet."))
    with Pages(A4, LIGHT) as pages:
        sheet = Sheet(pages)
        sheet.page()
        sheet.text(student or _("Name:") + " " + "_" * 40, TITLE, True)
        for index, answer in enumerate(answers):
            for scene in reached(answer.slide):  # noqa: B007
                yield index / len(answers)
            _answer(sheet, index + 1, answer, scene.frame())
    return pages.content()


def _answer(sheet: Sheet, number: int, answer: Answer, frame: Frame[Settings]) -> None:
    exercise = answer.slide.exercise and _("Exercise {number}").format(number=answer.slide.exercise)
    heading = filter(None, (f"{number}. {answer.slide.words()[0]}", exercise or "", frame.progress()))
    sheet.text(" · ".join(heading), bold=True, keep=FIGURE * sheet.width + 60)
    sheet.figure(frame)
    if answer.typed:
        text, color = _("Answer: {answer} (not right, at attempt {tries})"), LIGHT.negative
        with suppress(InputError):  # an answer that no longer fits its step
            if all(verdicts(frame, answer.typed)):
                text, color = _("Answer: {answer} (right, at attempt {tries})"), LIGHT.good
                if answer.shown:
                    text, color = _("Answer: {answer} (typed after the result was shown)"), LIGHT.muted
        sheet.text(text.format(answer=answer.typed, tries=answer.tries), bold=True, color=color)
    elif answer.shown:
        sheet.text(_("The result was shown."), bold=True, color=LIGHT.muted)
    sheet.text(answer.comment)
    sheet.y += 20
