"""Worksheets and their key, as PDFs."""

from collections import Counter

from nnviz.app.document.jobs import Job
from nnviz.app.document.lesson import Slide
from nnviz.app.export.pages import A4, Pages
from nnviz.app.export.sheet import FORMULA_SCALE, TEXT, TITLE, Sheet
from nnviz.app.export.variants import MOST_VARIANTS, variant
from nnviz.core.formula import (
    Equation,
    Explanation,
    Matrix,
    Num,
    Row,
    Word,
    math,
    matrix,
    numbers_in,
)
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.drawing.card import equation_lines
from nnviz.drawing.theme import LIGHT
from nnviz.formats.errors import InputError
from nnviz.i18n import _

_MOST_GIVEN = 200


def worksheet_pdf(slide: Slide, variants: int, key: bool) -> Job:
    """Exercises 1 to `variants`, each from a new page, or the answer `key` to them all."""
    if not 1 <= variants <= MOST_VARIANTS:
        raise InputError(_("A worksheet has 1 to {most} variants.").format(most=MOST_VARIANTS))
    title = slide.words()[0]
    with Pages(A4, LIGHT) as pages:
        sheet = Sheet(pages)
        if key:
            sheet.page()
            sheet.text(_("Answer key: {title}").format(title=title), TITLE, True)
        for seed in range(1, variants + 1):
            yield (seed - 1) / variants
            frame, steps = variant(slide, seed)
            heading, decimals = _("Exercise {number}").format(number=seed), max(frame.decimals, 4)
            if key:
                sheet.text(heading, TEXT + 2, True, keep=60)
                sheet.values([number for step in steps for number in step.results()], decimals)
                for step in steps:
                    sheet.text(step.note)
                sheet.y += 16
            else:
                sheet.footer = heading
                sheet.page()
                sheet.text(f"{title} · {heading}", TITLE, True)
                sheet.text(_("Name:") + " " + "_" * 60)
                _questions(sheet, frame, steps, decimals)
    return pages.content()


def _questions(sheet: Sheet, frame: Frame[Settings], steps: list[Explanation], decimals: int) -> None:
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
        sheet.text(f"{number}. {step.title}", TEXT - 2, color=LIGHT.muted, keep=110)
        for equation in step.equations:
            rule = equation.symbols or equation.formula or Row(())
            blank = Equation(
                equation.result, symbols=math("# = #", rule, _blank(equation.result)), brief=True
            )
            sheet.lines(canvas, equation_lines([blank], sheet.width / FORMULA_SCALE, canvas.style()), 14)


def _blank(result: Num | Matrix | None) -> Word | Matrix:
    """Room to write it: for a matrix, a line for each entry."""
    if not isinstance(result, Matrix):
        return Word("_" * 14)
    line = Num(0, math("#", Word("_" * 7)))
    return matrix([line] * len(row) for row in result.rows)
