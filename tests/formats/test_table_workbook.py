import datetime
import io
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.formats.errors import InputError
from nnviz.formats.table import choose, read_table, workbook

ROWS = [["x", "y", "kind"], [1.234, 10, "a"], [2.345, 20, "b"], [3.456, 30, "a"], [4.567, 40, "b"]]
X = [row[:2] for row in ROWS[1:]]
SHEET = "xl/worksheets/sheet1.xml"


def xlsx(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet()
        sheet.sheet_state = "hidden" if index in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def pack(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unpack(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def ods(rows):
    sheet = f'<table:table table:name="s">{rows}</table:table>'
    return pack(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:spreadsheet>{sheet}</office:spreadsheet>",
        }
    )


def ods_row(cells, rows=1, columns=1):
    cell = (
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="float" office:value'
    )
    content = "".join(f'{cell}="{value}"/>' for value in cells)
    return f'<table:table-row table:number-rows-repeated="{rows}">{content}</table:table-row>'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("books") / "book.XLSX"

    def read(data):
        path.write_bytes(data)
        return read_table(path)

    return read


def test_the_first_visible_sheet_with_a_table_is_read(read):
    other = [["p", "q"], *[[1, 2]] * 9]
    samples = choose(read(xlsx([], [["Read me"], ["Year", 2024]], other, ROWS, other, hidden=[2])))
    assert (samples.x.tolist(), samples.classes) == (X, ("a", "b"))


def test_rows_are_named_as_the_spreadsheet_numbers_them(read):
    rows = [[], [None, "Title"], [], *([None, *row] for row in ROWS)]
    assert choose(read(xlsx(rows))).x.tolist() == X
    with pytest.raises(InputError, match="Row 9, column “x”: “2024-01-05"):
        choose(read(xlsx([*rows, [None, datetime.date(2024, 1, 5), 1, "a"]])))


def test_text_errors_and_truth_values(read):
    samples = choose(
        read(xlsx([["x", 2020, "ok"], ["1,5", 1, True], ["#DIV/0!", 2, True], [2, 3, False]])), missing="skip"
    )
    assert (samples.inputs, samples.x.tolist()) == (("x", "2020"), [[1.5, 1], [2, 3]])
    assert (samples.classes, samples.skipped) == (("False", "True"), 1)


def test_ods(read):
    assert choose(read(ods("".join(ods_row([*row, row[1] % 20]) for row in X)))).x.tolist() == X
    for rows, limit in (ods_row([1, 2], 150_000, 100), "cells"), (ods_row([1, 2], 10**6), "rows"):
        with pytest.raises(InputError, match=f"limit of .* {limit}"):
            read(ods(rows))


def test_a_far_cell_is_refused_unless_it_is_only_formatted(read):
    parts = unpack(xlsx(ROWS))

    def ending_with(cell):
        row = f'<row r="1048576">{cell}</row></sheetData>'.encode()
        return pack(parts | {SHEET: parts[SHEET].replace(b"</sheetData>", row)})

    assert read(ending_with('<c r="XFD1048576" s="0"/>')).rows == 4
    with pytest.raises(InputError, match=r"limit of .* cells"):
        read(ending_with('<c r="XFD1048576"><v>1</v></c>'))


def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(workbook, "_MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(InputError, match="unpacks to more"):
        read(pack(unpack(xlsx(ROWS)) | {"xl/sharedStrings.xml": b" " * 3_000_000}))


def test_damaged_and_foreign_files(read):
    for data in xlsx(ROWS)[:-99], pack({"word/document.xml": "<a/>"}), b"\xd0\xcf\x11\xe0" + bytes(600):
        with pytest.raises(InputError, match="cannot be read as a spreadsheet"):
            read(data)
    with pytest.raises(InputError, match="No table"):
        read(xlsx([]))


PARTS = unpack(xlsx(ROWS))


@given(
    st.sampled_from([SHEET, SHEET, "xl/workbook.xml", "xl/styles.xml"]),
    st.integers(0, 1200),
    st.integers(0, 9),
    st.binary(max_size=4) | st.sampled_from([b"9999999", b"ZZZ", b'"', b"<"]),
)
def test_any_damage_gives_a_table_or_a_message(read, name, start, length, piece):
    with suppress(InputError):
        table = read(pack(PARTS | {name: PARTS[name][:start] + piece + PARTS[name][start + length :]}))
        assert 0 < table.rows <= len(ROWS)


def test_a_spreadsheets_booleans_are_an_input_of_0_and_1(read):
    samples = choose(read(xlsx([["club", "y"], *([k % 2 == 1, k + 0.5] for k in range(6))])))
    assert samples.encoding.apply(samples.x).T.tolist() == [[0, 1, 0, 1, 0, 1]]


def test_merged_cells_are_filled_but_a_title_and_a_source_are_not(read):
    book = openpyxl.Workbook()
    rows = [["Sales"], ["region", "x", "y"], ["North", 1.5, 2], [None, 3, 4], ["South", 5, 6], [None, 7, 8]]
    for row in [[], *rows, ["Source: a survey"]]:
        book.active.append([None, *row])
    for block in "B2:D2", "B4:B5", "B6:B7", "B8:D8":
        book.active.merge_cells(block)
    book.save(file := io.BytesIO())
    table = read(file.getvalue())
    assert [table.columns[0].cell(row) for row in range(table.rows)] == ["North", "North", "South", "South"]
    assert [column.name for column in table.columns] == ["region", "x", "y"]


def test_merged_cells_of_an_ods_file(read):
    top = ods_row([7, 1, 2]).replace(
        "<table:table-cell", '<table:table-cell table:number-rows-spanned="2"', 1
    )
    covered = ods_row([3, 4]).replace("<table:table-cell", "<table:covered-table-cell/><table:table-cell", 1)
    assert read(ods(top + covered + ods_row([9, 5, 6]))).columns[0].values.tolist() == [7, 7, 9]


def test_a_formula_without_its_value_is_named_unless_it_is_in_the_footer(read):
    with pytest.raises(InputError, match=r"Row 2 of .* formula that was saved without its value"):
        read(xlsx([["notes"]], [[*ROWS[0], "sum"], *([*row, "=A2+B2"] for row in ROWS[1:])]))
    assert read(xlsx([*ROWS, ["=SUM(A2:A5)", "=SUM(B2:B5)", "Total"]])).rows == 4
    blank = '<table:table-cell table:formula="of:=1+1"/></table:table-row>'
    with pytest.raises(InputError, match=r"Row 2 of .* formula"):
        read(ods(ods_row([1, 2]) + ods_row([3, 4]).replace("</table:table-row>", blank)))
