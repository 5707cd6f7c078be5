"""A worksheet on paper: the students' sheets, and the key to them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nnviz.app.export.pages import A4, Pages
from nnviz.app.export.sheet import FORMULA_SCALE, GUTTER, TEXT, TITLE, Sheet
from nnviz.app.export.variants import EXACT_PLACES, Blank, Exercise, Item, Worksheet, rule_of
from nnviz.app.jobs.saving import safe_stem
from nnviz.app.jobs.work import Job, Work, drained
from nnviz.core.formula import Equation, Matrix, Node, Num, Word, math
from nnviz.core.study.questions import Judge
from nnviz.core.study.symbols import symbol_text
from nnviz.drawing.card import equation_lines
from nnviz.drawing.theme import LIGHT
from nnviz.drawing.typeset import Box, Style, typeset
from nnviz.formats.results import csv_pieces
from nnviz.i18n import _

_LINE, _SHORT_LINE = Word("_" * 14), Word("_" * 9)
_TO_WRITE = 18  # the space between lines that have blanks


def sheets_pdf(worksheet: Worksheet) -> Job:
    """Each exercise from a new page."""
    with Pages(A4, LIGHT) as pages:
        sheet = Sheet(pages)
        for index, exercise in enumerate(worksheet.exercises):
            yield index / len(worksheet.exercises)
            _exercise(sheet, worksheet, exercise)
    return pages.content()


def sheet_names(students: Sequence[str]) -> list[str]:
    """A file's name for each. The exercise's number in front keeps them distinct, and in order."""
    digits = max(2, len(str(len(students))))
    return [safe_stem(f"{k:0{digits}} {student}") + ".pdf" for k, student in enumerate(students, 1)]


def sheet_files(worksheet: Worksheet) -> Work[Mapping[str, bytes]]:
    """A PDF for each exercise, by its name."""
    files: dict[str, bytes] = {}
    exercises = worksheet.exercises
    for name, exercise in zip(sheet_names([one.student for one in exercises]), exercises, strict=True):
        yield len(files) / len(exercises)
        files[name] = drained(sheets_pdf(worksheet._replace(exercises=[exercise])))
    return files


def key_pdf(worksheet: Worksheet) -> Job:
    with Pages(A4, LIGHT) as pages:
        sheet = Sheet(pages)
        sheet.page()
        sheet.text(_("Answer key: {title}").format(title=worksheet.title), TITLE, True)
        for index, exercise in enumerate(worksheet.exercises):
            yield index / len(worksheet.exercises)
            made = exercise.variant
            sheet.footer = _whose(exercise)  # of a page that this exercise runs on to
            sheet.text(_whose(exercise), TEXT + 2, True, keep=120)
            blanks = made.blanks()
            answers = [_stated(blank.label, _answer(blank), made.decimals) for blank in blanks]
            sheet.formulas(answers, _numbers(blanks))
            for note in filter(None, (part.note for part in made.parts())):
                sheet.text(note)
            sheet.y += 24
    return pages.content()


def key_csv(worksheet: Worksheet) -> Job:
    """A row for each variant and question."""
    pieces = []
    for piece in csv_pieces(_key_rows(worksheet)):
        pieces.append(piece)
        yield 0
    return b"".join(pieces)


def _key_rows(worksheet: Worksheet) -> Iterator[Sequence[str | float]]:
    yield "variant", "student", "question", "step", "symbol", "answer"
    for exercise in worksheet.exercises:
        for part in exercise.variant.parts():
            judge = Judge(part.frame)
            for number, _label, answer in (blank for item in part.items for blank in item.blanks):
                place = exercise.number, exercise.student, number, part.title
                if isinstance(answer, Num):
                    yield *place, judge.label(answer), round(answer.value, EXACT_PLACES) + 0
                else:
                    yield *place, symbol_text(rule_of(answer)), answer.word


def _whose(exercise: Exercise) -> str:
    return " · ".join(filter(None, (exercise.heading, exercise.student)))


def _numbers(blanks: Sequence[Blank]) -> list[str]:
    return [f"{blank.number}." for blank in blanks]


def _answer(blank: Blank) -> Node:
    if isinstance(answer := blank.answer, Num):
        return replace(answer, value=round(answer.value, EXACT_PLACES))
    return Word(answer.word)


def _stated(label: Node, value: Node, decimals: int) -> Box:
    """`label = value`"""
    box = Box().place(typeset(math("# = ", label), Style(True, decimals)))
    return box.place(typeset(value, Style(False, decimals)))


def _exercise(sheet: Sheet, worksheet: Worksheet, exercise: Exercise) -> None:
    made = exercise.variant
    sheet.footer = _whose(exercise)
    sheet.page()
    sheet.text(f"{worksheet.title} · {exercise.heading}", TITLE, True)
    sheet.y += 8
    sheet.text(_("Name:") + " " + (exercise.student or "_" * 60))
    sheet.prose(worksheet.caption)
    sheet.figure(made.frame, made.hidden())
    if given := made.given():
        sheet.text(_("Given"), bold=True, keep=50)
        sheet.formulas([_stated(number, number, made.decimals) for number in given])
        sheet.y += 10
    if made.results():
        sheet.text(_("Work out each value, to three decimals or more."), bold=True, keep=90)
    for part in made.parts():
        sheet.text(part.title, TEXT - 2, color=LIGHT.muted, keep=110)
        if worksheet.formulas:
            for item in part.items:
                _with_formula(sheet, item, made.decimals)
        else:
            _blanks(sheet, [blank for item in part.items for blank in item.blanks], 4, made.decimals)


def _blanks(sheet: Sheet, blanks: Sequence[Blank], across: int, decimals: int) -> None:
    boxes = [_stated(blank.label, _SHORT_LINE, decimals) for blank in blanks]
    sheet.formulas(boxes, _numbers(blanks), across, _TO_WRITE)


def _with_formula(sheet: Sheet, item: Item, decimals: int) -> None:
    """A matrix has its formula on a line of its own, and then a blank for each entry."""
    result, rule = item.equation.result, rule_of(item.equation)
    whole = len(item.blanks) != 1
    stated = Equation(result, symbols=rule if whole else math("# = #", rule, _LINE), brief=True)
    lines = equation_lines([stated], (sheet.width - GUTTER) / FORMULA_SCALE, Style(decimals=decimals))
    sheet.keep(sum(line.height for line in lines) + 70 * whole)
    sheet.formulas(lines, ([] if whole else _numbers(item.blanks)) + [""] * len(lines), 1, _TO_WRITE)
    if whole and isinstance(result, Matrix):
        rows, columns = len(result.rows), len(result.rows[0])
        _blanks(sheet, item.blanks, columns if columns > 1 else rows, decimals)
