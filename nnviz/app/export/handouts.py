"""What a class gets on paper: the slides, worksheets with their key, and a student's own work."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from PySide6.QtCore import QPointF, QRectF, QSizeF

from nnviz.app.document.jobs import Job
from nnviz.app.document.lesson import Answer, Slide
from nnviz.app.export.figures import painting_of
from nnviz.app.export.pages import A4, Pages
from nnviz.core.formula import (
    Equation,
    Explanation,
    Id,
    Matrix,
    Num,
    Row,
    Word,
    ids_of,
    math,
    matrix,
    numbers_in,
)
from nnviz.core.frame import Frame
from nnviz.core.scene import AnyScene, edit_scene, open_scene
from nnviz.core.settings import Settings, edited
from nnviz.core.study.questions import asked, verdicts
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.card import equation_lines
from nnviz.drawing.fonts import LEADING, wrapped
from nnviz.drawing.theme import FORMULA, LIGHT, Theme
from nnviz.drawing.typeset import Box, typeset
from nnviz.formats.errors import InputError
from nnviz.i18n import _

MOST_VARIANTS, _MOST_QUESTIONS, _MOST_GIVEN = 200, 60, 200
_MARGIN, _TITLE, _TEXT, _FORMULA_SCALE = 90, 30, 20, 0.9
_FIGURE = 0.58  # a figure's height, as a share of its width


def _reached(slide: Slide) -> Iterator[AnyScene]:
    """Yields the slide's scene until it is at its position, with its finest picture."""
    yield (scene := open_scene(slide.state))
    yield from (scene for _slice in scene.seek(slide.state.position))
    yield from (scene for _slice in scene.frame().complete())
    yield from (scene for _slice in scene.polish())


def slides_pdf(slides: Sequence[Slide], theme: Theme, size: QSizeF) -> Job:
    """A numbered page for each slide, without the teacher's notes."""
    with Pages(size, theme) as pages:
        for index, slide in enumerate(slides):
            for scene in _reached(slide):  # noqa: B007
                yield index / len(slides)
            pages.turn()
            pages.figure(painting_of(scene.frame(), theme, slide), scene.frame())
            corner, unit = QPointF(size.width(), 0), size.height() / 54
            pages.canvas().text(str(index + 1), corner + QPointF(-2, 1.6) * unit, round(unit), theme.muted)
    return pages.content()


class _Sheet:
    """Writes down A4 pages, turning them as they fill."""

    def __init__(self, pages: Pages) -> None:
        self.pages, self.width, self.y = pages, A4.width() - 2 * _MARGIN, 0.0
        self.footer = ""  # so that loose pages find their exercise

    def page(self) -> None:
        self.pages.turn()
        self.y = _MARGIN
        corner = QPointF(A4.width() - _MARGIN, A4.height() - _MARGIN / 2)
        self.pages.canvas().text(self.footer, corner, _TEXT - 4, LIGHT.muted, align="right")

    def room(self, height: float) -> QRectF:
        if self.y + height > A4.height() - _MARGIN:
            self.page()
        self.y += height
        return QRectF(_MARGIN, self.y - height, self.width, height)

    def text(
        self, text: str, size: int = _TEXT, bold: bool = False, color: str | None = None, keep: float = 0
    ) -> None:
        """`keep` is the room that what follows needs on the same page."""
        for line in wrapped(text, self.width, size, bold) if text else ():
            at = self.room(LEADING * size + keep).topLeft() + QPointF(0, size / 2)
            self.pages.canvas().text(line, at, size, color, bold=bold, align="left")
            self.y -= keep
        self.y += 6

    def figure(self, frame: Frame[Settings], hidden: frozenset[Id] | None = None) -> None:
        painting = painting_of(frame, LIGHT)
        if hidden is not None:
            painting.worksheet = hidden
        self.pages.figure(painting, frame, self.room(_FIGURE * self.width).adjusted(-18, 0, 18, 0))

    def lines(self, canvas: Canvas, lines: Sequence[Box], space: float = 10) -> None:
        for line in lines:
            scale = min(_FORMULA_SCALE, self.width / max(line.width, 1))
            top = self.room(line.height * scale + space).topLeft()
            canvas.typeset(line, top + QPointF(0, line.ascent * scale), scale)

    def values(self, numbers: Sequence[Num], decimals: int) -> None:
        """`symbol = value`, as many to a line as fit."""
        canvas, lines = self.pages.canvas(decimals), [Box()]
        for number in numbers:
            entry = Box().place(typeset(math("# = ", number), canvas.style(True))) if number.symbol else Box()
            entry.place(typeset(number, canvas.style()))
            if (lines[-1].width + entry.width) * _FORMULA_SCALE > self.width:
                lines.append(Box())
            lines[-1].place(entry).width += 1.3 * FORMULA
        for line in lines:
            line.width -= 1.3 * FORMULA
        self.lines(canvas, lines)


def variant(slide: Slide, seed: int) -> tuple[Frame[Settings], list[Explanation]]:
    """An exercise's first frame, and its steps that ask for something, with those equations only."""
    scene = open_scene(slide.state)
    if (changes := scene.exercise(seed)) is None:
        raise InputError(_("Only an example that goes step by step makes a worksheet."))
    scene = edit_scene(scene, edited(scene.settings, changes), scene.data)
    if questions := scene.questions():
        return scene.frame(), questions
    steps, seen = [], set[Id]()
    for position in range(int(min(scene.end, slide.until or scene.end, 4 * _MOST_QUESTIONS)) + 1):
        list(scene.seek(position))
        new, told = ids_of(asked(scene.frame())) - seen, scene.frame().explanation()
        if told and new and (position or not scene.end):
            equations = [
                e for e in told.equations if e.formula and any(n.id in new for n in numbers_in(e.result))
            ]
            steps.append(Explanation(told.title, equations=equations))
            seen |= new
    if not steps:
        raise InputError(_("Only an example that goes step by step makes a worksheet."))
    list(scene.seek(0))
    return scene.frame(), steps[:_MOST_QUESTIONS]


def worksheet_pdf(slide: Slide, variants: int, key: bool) -> Job:
    """Exercises 1 to `variants`, each from a new page, or the answer `key` to them all."""
    if not 1 <= variants <= MOST_VARIANTS:
        raise InputError(_("A worksheet has 1 to {most} variants.").format(most=MOST_VARIANTS))
    title = slide.words()[0]
    with Pages(A4, LIGHT) as pages:
        sheet = _Sheet(pages)
        if key:
            sheet.page()
            sheet.text(_("Answer key: {title}").format(title=title), _TITLE, True)
        for seed in range(1, variants + 1):
            yield (seed - 1) / variants
            frame, steps = variant(slide, seed)
            heading, decimals = _("Exercise {number}").format(number=seed), max(frame.decimals, 4)
            if key:
                sheet.text(heading, _TEXT + 2, True, keep=60)
                sheet.values([number for step in steps for number in step.results()], decimals)
                for step in steps:
                    sheet.text(step.note)
                sheet.y += 16
            else:
                sheet.footer = heading
                sheet.page()
                sheet.text(f"{title} · {heading}", _TITLE, True)
                sheet.text(_("Name:") + " " + "_" * 60)
                _questions(sheet, frame, steps, decimals)
    return pages.content()


def _questions(sheet: _Sheet, frame: Frame[Settings], steps: list[Explanation], decimals: int) -> None:
    results = {number.id for step in steps for number in step.results()}
    operands = (
        number for step in steps for equation in step.equations for number in numbers_in(equation.formula)
    )
    given = {n.id or n.symbol: n for n in operands if n.id not in results and n.symbol}
    meanings = Counter(symbol for symbol, _value in {(n.symbol, n.value) for n in given.values()})
    sheet.figure(frame, frozenset(filter(None, results)))
    # A symbol that stands for several values, as a table's column does, is read from the figure.
    if listed := {n.symbol: n for n in given.values() if meanings[n.symbol] == 1}:
        sheet.text(_("Given"), bold=True, keep=50)
        sheet.values(list(listed.values())[:_MOST_GIVEN], decimals)
    if results:
        sheet.text(_("Work out each value, to three decimals or more."), bold=True, keep=90)
    canvas = sheet.pages.canvas(decimals)
    for number, step in enumerate(steps, 1):
        sheet.text(f"{number}. {step.title}", _TEXT - 2, color=LIGHT.muted, keep=110)
        for equation in step.equations:
            rule = equation.symbols or equation.formula or Row(())
            blank = Equation(
                equation.result, symbols=math("# = #", rule, _blank(equation.result)), brief=True
            )
            sheet.lines(canvas, equation_lines([blank], sheet.width / _FORMULA_SCALE, canvas.style()), 14)


def _blank(result: Num | Matrix | None) -> Word | Matrix:
    """Room to write it: for a matrix, a line for each entry."""
    if not isinstance(result, Matrix):
        return Word("_" * 14)
    line = Num(0, math("#", Word("_" * 7)))
    return matrix([line] * len(row) for row in result.rows)


def work_pdf(student: str, answers: Sequence[Answer]) -> Job:
    """Each question with what the student typed, checked afresh, and their comment."""
    if not answers:
        raise InputError(_("There are no answers or comments to hand in yet."))
    with Pages(A4, LIGHT) as pages:
        sheet = _Sheet(pages)
        sheet.page()
        sheet.text(student or _("Name:") + " " + "_" * 40, _TITLE, True)
        for index, answer in enumerate(answers):
            for scene in _reached(answer.slide):  # noqa: B007
                yield index / len(answers)
            _answer(sheet, index + 1, answer, scene.frame())
    return pages.content()


def _answer(sheet: _Sheet, number: int, answer: Answer, frame: Frame[Settings]) -> None:
    exercise = answer.slide.exercise and _("Exercise {number}").format(number=answer.slide.exercise)
    heading = filter(None, (f"{number}. {answer.slide.words()[0]}", exercise or "", frame.progress()))
    sheet.text(" · ".join(heading), bold=True, keep=_FIGURE * sheet.width + 60)
    sheet.figure(frame)
    if answer.typed:
        text, color = _("Answer: {answer} (not right, at attempt {tries})"), LIGHT.negative
        with suppress(InputError):  # an answer that no longer fits its step
            if all(verdicts(frame, answer.typed)):
                text, color = _("Answer: {answer} (right, at attempt {tries})"), LIGHT.good
        sheet.text(text.format(answer=answer.typed, tries=answer.tries), bold=True, color=color)
    sheet.text(answer.comment)
    sheet.y += 20
