"""Each student's feedback as a PDF, in a folder or in a zip that Moodle hands back."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import localtime
from zipfile import ZipFile, ZipInfo

from PySide6.QtCore import QPointF, QRectF

from nnviz import i18n
from nnviz.app.export.pages import A4, Pages
from nnviz.app.export.sheet import FIGURE, TEXT, TITLE, Sheet
from nnviz.app.export.slides import reached
from nnviz.app.homework.assignment import NAMES
from nnviz.app.jobs.saving import make_folder, replacing, safe_stem, writing
from nnviz.app.jobs.work import Job, Work, at
from nnviz.app.marking.marks import Line, Mark, Marked, Outcome, Script
from nnviz.app.marking.register import Register
from nnviz.core.markup import plain
from nnviz.core.study.cards import explained_key
from nnviz.drawing.fonts import LEADING, paragraph_height, text_width
from nnviz.drawing.theme import LIGHT
from nnviz.i18n import C_, N_, _

_VERDICTS: dict[Outcome, tuple[str, str]] = {
    "right": (C_("mark", "Right"), LIGHT.good),
    "follows": (N_("Right, given an earlier slip"), LIGHT.accent),
    "close": (N_("Close, but with too few digits"), LIGHT.negative),
    "wrong": (N_("Wrong"), LIGHT.negative),
    "blank": (N_("Unanswered"), LIGHT.muted),
    "noted": (N_("Answered"), LIGHT.muted),
}
_SMALL, _INDENT = TEXT - 2, 22


def feedback_names(scripts: Sequence[Script]) -> list[str]:
    """Distinct, whatever the letter case. With no underscore, none looks to Moodle like one of its own."""
    names, used = [], set[str]()
    for script in scripts:
        parts = safe_stem(script.name)[:40], safe_stem(script.enrolment)[:16]
        stem = " - ".join(filter(None, (_("Feedback"), *parts))).replace("_", " ").strip(" .")
        numbered = (f"{stem} ({count})" if count > 1 else stem for count in range(1, len(scripts) + 1))
        names.append((free := next(one for one in numbered if one.casefold() not in used)) + ".pdf")
        used.add(free.casefold())
    return names


def writing_folder(folder: Path, register: Register) -> Work[bool]:
    """One file at a time, so that a large class takes no more memory than a small one."""
    make_folder(folder)
    for progress, script, name in _each(register):
        yield from at(progress, writing(folder / name, feedback_pdf(register, script)))
    return True


def writing_zip(path: Path, register: Register) -> Work[bool]:
    """A file that came from Moodle gets the name by which Moodle finds its student."""
    with replacing(path) as file, ZipFile(file, "w") as archive:
        for progress, script, name in _each(register):
            content = yield from at(progress, feedback_pdf(register, script))
            sender = script.source.participant
            prefix = f"{safe_stem(sender.name)[:40]}_{sender.number}_assignsubmission_file_" if sender else ""
            archive.writestr(ZipInfo(prefix + name, localtime()[:6]), content)
    return True


def _each(register: Register) -> Iterator[tuple[float, Script, str]]:
    scripts = register.scripts
    for index, name in enumerate(feedback_names(scripts)):
        yield index / len(scripts), scripts[index], name


def feedback_pdf(register: Register, script: Script) -> Job:
    with Pages(A4, LIGHT) as pages:
        sheet = Sheet(pages)
        sheet.footer = " · ".join(filter(None, (script.name, script.enrolment)))
        sheet.page()
        _headed(sheet, register.title, _out_of(script.total, register.points), TITLE)
        sheet.text(sheet.footer, color=LIGHT.muted)
        for marked in script.tasks:
            yield from _task(sheet, marked)
    return pages.content()


def _out_of(earned: float, points: float, decimals: int = 2) -> str:
    return f"{i18n.typed(round(earned, decimals))} / {i18n.typed(round(points, decimals))}"


def _headed(sheet: Sheet, title: str, points: str, size: int, color: str | None = None) -> QRectF:
    """A line with its points at the right."""
    room, canvas = sheet.room(LEADING * size + 6), sheet.pages.canvas()
    middle, width = room.center().y(), room.width() - text_width(points, size, True) - 30
    canvas.text(title, QPointF(room.left(), middle), size, color, bold=True, align="left", width=width)
    canvas.text(points, QPointF(room.right(), middle), size, color, bold=True, align="right")
    return room


def _task(sheet: Sheet, marked: Marked) -> Work[None]:
    task, question, challenge = marked.task, marked.task.slide.question, marked.task.slide.challenge
    sheet.y += 26
    sheet.keep(FIGURE * sheet.width + 60 if marked.own else 170)
    title, points = f"{task.slide.words()[0]} · {_(NAMES[task.kind])}", _out_of(marked.earned, task.points)
    room = _headed(sheet, title, points if task.points else "", TEXT + 2)
    sheet.pages.canvas().line(room.bottomLeft(), room.bottomRight(), LIGHT.border)
    sheet.y += 12
    if marked.own:
        for scene in reached(marked.own):  # noqa: B007
            yield 0
        sheet.figure(scene.frame(), frozenset())
        sheet.text(_("Under each of your answers is the working with the right values."), _SMALL, keep=130)
        for number, mark in enumerate(marked.marks, 1):
            yield 0
            _step(sheet, number, mark, task.points / len(marked.marks))
    elif task.kind == "question" and question:
        sheet.prose(question.text)
        (line,) = marked.marks[0].lines
        _answer(sheet, _("Your answer: {answer}").format(answer=line.typed or "—"), line.outcome)
        sheet.prose(line.slip, _SMALL, LIGHT.muted)
        if line.outcome != "right" and (keys := [one.text for one in question.choices if one.right]):
            sheet.prose("\n".join(f"**{_('The right answer:')}** {key}" for key in keys), _SMALL)
        sheet.prose(explained_key(question), _SMALL, LIGHT.muted)
    elif task.kind == "challenge" and challenge:
        sheet.prose(challenge.text)
        for line in marked.marks[0].lines:
            _answer(sheet, plain(line.label) + (line.typed and f" ({line.typed})"), line.outcome)
    yield 0


def _step(sheet: Sheet, number: int, mark: Mark, points: float) -> None:
    sheet.keep(130)
    title = f"{_('Step {step}').format(step=number)} · {mark.title}".strip(" ·")
    _headed(sheet, title, _out_of(mark.credit * points, points, 3), _SMALL, LIGHT.muted)
    for line in mark.lines:
        _value(sheet, line)
    sheet.y += 10


def _value(sheet: Sheet, line: Line) -> None:
    sheet.keep(2 * LEADING * TEXT + 10)
    _answer(sheet, f"{line.label} = {line.typed or '?'}", line.outcome)
    _remark(sheet, line.slip, LIGHT.negative)
    _remark(sheet, line.working, LIGHT.muted)


def _answer(sheet: Sheet, text: str, outcome: Outcome) -> None:
    """With its verdict at the right, and a dot of the verdict's colour before it."""
    verdict, color = _(_VERDICTS[outcome][0]), _VERDICTS[outcome][1]
    width = sheet.width - _INDENT - text_width(verdict, _SMALL, True) - 30
    room, canvas = sheet.room(paragraph_height(text, width, TEXT) + 4), sheet.pages.canvas()
    middle = room.top() + LEADING * TEXT / 2
    canvas.circle(QPointF(room.left() + 6, middle), 5, color)
    canvas.paragraph(text, QRectF(room.left() + _INDENT, room.top(), width, room.height()), TEXT)
    canvas.text(verdict, QPointF(room.right(), middle), _SMALL, color, bold=True, align="right")


def _remark(sheet: Sheet, text: str, color: str) -> None:
    if text:
        room = sheet.room(paragraph_height(text, sheet.width - _INDENT, _SMALL) + 2)
        sheet.pages.canvas().paragraph(text, room.adjusted(_INDENT, 0, 0, 0), _SMALL, color)
