"""The marks as a table, with a row for each student. Free of Qt."""

import io
from collections.abc import Iterator

from nnviz import i18n
from nnviz.app.homework.assignment import NAMES, Task
from nnviz.app.jobs.work import Job
from nnviz.app.marking.inbox import tidy
from nnviz.app.marking.register import Register
from nnviz.formats.results import to_csv
from nnviz.i18n import _

Cell = str | float


def heading_of(task: Task) -> str:
    return f"{task.place + 1}. {tidy(task.slide.words()[0], 60)}"


def rows_of(register: Register) -> Iterator[list[Cell]]:
    """The first has the headings, each with the most that can be earned."""
    tasks = (f"{heading_of(one)}: {_(NAMES[one.kind])} ({i18n.typed(one.points)})" for one in register.tasks)
    total = f"{_('Total')} ({i18n.typed(register.points)})"
    yield [_("ID number"), _("Name"), total, _("Percentage"), *tasks, _("File"), _("Remarks")]
    for script in register.scripts:
        share = round(100 * script.total / (register.points or 1), 2)
        marks = script.total, share, *(marked.earned for marked in script.tasks)
        yield [script.enrolment, script.name, *marks, script.source.name, " ".join(script.notes)]


def notice_rows(register: Register) -> Iterator[list[Cell]]:
    yield [_("File"), _("Marked"), _("Cause")]
    for file, cause, marked in register.notices():
        yield [file, _("yes") if marked else _("no"), cause]


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else i18n.typed(cell)


def marks_csv(register: Register) -> Job:
    """As Excel writes one in the present language: a decimal comma goes with semicolons."""
    rows = []
    for row in rows_of(register):
        rows.append(list(map(text_of, row)))
        yield len(rows) / (len(register.scripts) + 1)
    return to_csv(rows, semicolons=i18n.decimal_mark() == ",")


def marks_xlsx(register: Register) -> Job:
    """Its cells have types, so it reads alike in every language and keeps leading zeros."""
    from xlsxwriter import Workbook

    yield 0
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        heading, text = (
            book.add_format({"bold": True, "text_wrap": True}),
            book.add_format({"num_format": "@"}),
        )
        sheets = (
            (_("Marks"), rows_of(register), (14, 32, 10, 12, *[18] * len(register.tasks), 40, 60)),
            (_("Files to check"), notice_rows(register), (60, 10, 100)),
        )
        for name, rows, widths in sheets:
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, width in enumerate(widths):
                sheet.set_column(column, column, width)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):
                        sheet.write_string(row, column, cell, text if row else heading)
                    else:
                        sheet.write_number(row, column, cell)
                yield 0
    return content.getvalue()


TABLES = {".csv": marks_csv, ".xlsx": marks_xlsx}
