"""Tables as people save and type them give the clean table's result, or a message that names the cause."""

import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from nnviz import RESOURCES
from nnviz.formats.errors import InputError
from nnviz.formats.table import choose, parse_table, read_table

HEADER = "altura,peso,espécie\n"
BODY = "1.5,60,cão\n-2.25,70.5,gato\n3,80,cão\n0.125,90,gato\n"
CLEAN = HEADER + BODY
X = [[1.5, 60], [-2.25, 70.5], [3, 80], [0.125, 90]]


def commas(text, separator):
    return text.replace(",", separator).replace(".", ",")


def each_line(form, text=CLEAN):
    return "".join(form(index, line) + "\n" for index, line in enumerate(text.splitlines()))


SPELLINGS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", " | "),
    "one space": lambda text: text.replace(",", " "),
    "aligned": lambda text: re.sub(r"([^,\n]+),?", lambda cell: cell[1].rjust(9), text),
    "stray spaces": lambda text: text.replace(",", " , ").replace("\n", " \n"),
    "decimal commas": lambda text: commas(text, ";"),
    "decimal commas and tabs": lambda text: commas(text, "\t"),
    "decimal commas and spaces": lambda text: commas(text, "  "),
    "quoted decimal commas": lambda text: re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', text),
    "all quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "declared": lambda text: "sep=;\n" + commas(text, ";"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "real minus": lambda text: text.replace("-", "−"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n,,\n  \n"),
    "empty columns": lambda text: each_line(lambda _, line: f",{line.replace(',', ',,')},,", text),
    "title": lambda text: "Animais do bairro\n\n" + text,
    "footer": lambda text: text + "\nFonte: IBGE, 2022\nMedido em campo\n",
    "total": lambda text: text + "2.375,300.5,Total\n",
    "subtotals": lambda text: (
        text.replace("3,80", "-0.75,130.5,Total A\n3,80") + "3.125,170,Total B\n2.375,300.5,Total geral\n"
    ),
    "subtotal among the numbers": lambda text: text.replace("3,80", "Subtotal,999,\n3,80"),
    "group mean": lambda text: text.replace("3,80", "-0.38,65.25,Média\n3,80"),
    "fenced": lambda text: f"```csv\n{text}```\n",
    "comment": lambda text: text.replace("3,80", "# second day\n3,80"),
}
HEADERS = {
    "titles with separators": "Animais, por peso; 2024\nAno,2024\nAutor,Ana\n" + CLEAN,
    "padded title": "Animais,,\n,,\n" + CLEAN,
    "groups": "medidas,medidas,tipo\n" + CLEAN,
    "units": HEADER + "m,kg,\n" + BODY,
    "no units": HEADER + "-,-,\n" + BODY,
    "rule": HEADER + "---,---,---\n" + BODY,
    "repeated": CLEAN.replace("3,80", "\ufeff" + HEADER.upper() + "3,80"),
    "savetxt": "# " + CLEAN,
    "spaced savetxt": "# " + CLEAN.replace(",", " "),
    "pandas": each_line(lambda index, line: f"{index - 1 if index else ''},{line}"),
    "write.table": each_line(lambda index, line: f'"{index}" ' * bool(index) + line.replace(",", " ")),
    "Kaggle": each_line(lambda index, line: f"{index or 'Id'},{line}"),
    "margin note": each_line(lambda index, line: line + ("," if index != 2 else ",check this")),
    "notes column": each_line(lambda index, line: f"{line},{'ok' if index else 'Observações'}"),
    "long cell": each_line(lambda index, line: (f'"a,\n""b"" {index}"' if index else "text") + "," + line),
    "labels": CLEAN.replace("80,cão", "80, CA\u0303O."),
}


def assert_clean(table, inputs=("altura", "peso"), target="espécie"):
    samples = choose(table)
    assert (samples.inputs, samples.target) == (inputs, target)
    assert (samples.x.tolist(), samples.y.tolist()) == (X, [0, 1, 0, 1])
    assert (samples.classes, samples.skipped) == (("cão", "gato"), 0)


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_with_and_without_a_header(name):
    assert_clean(parse_table(SPELLINGS[name](CLEAN), "t"))
    assert_clean(parse_table(SPELLINGS[name](BODY), "t"), ("A", "B"), "C")


@pytest.mark.parametrize("name", HEADERS)
def test_what_surrounds_the_data(name):
    assert_clean(parse_table(HEADERS[name], "t"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "ANIMAIS.XLS"
    path.write_bytes(CLEAN.encode(encoding))
    assert_clean(read_table(path))
    assert read_table(path).name == "ANIMAIS.XLS"


def test_iris_is_fishers():
    samples, iris = choose(read_table(RESOURCES / "data" / "iris.csv")), load_iris()
    assert np.array_equal(samples.x, iris.data) and np.array_equal(samples.y, iris.target)
    assert (samples.inputs, samples.classes) == (tuple(iris.feature_names), tuple(iris.target_names))


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0", "A B C", 4),
        ("0,1,1\n0,0,0", "A B C", 2),
        ("1,2,3\n4,5,6", "A B C", 2),
        ("0,1,2\n0.5,1.5,1\n2.5,3.5,0", "0 1 2", 2),
        ("país,2019,2020\nBrasil,5,7\nChile,6,8", "país 2019 2020", 2),
        ("2019,2020,1\n2020,2021,0", "A B C", 2),
        ("1.5x,2.5,a\n3.5,4.5,b\n5.5,6.5,b", "A B C", 3),
        ("?,2.5,a\n3.5,4.5,b", "A B C", 2),
        ("x,X,,c\n1,2,3,4", "x X_(2) C_(2) c", 1),
        ("nível,x\nbaixa,1\nalta,2\nmédia,3\nmédia,4", "nível x", 4),
        ("x,nível\n1,baixa\n2,alta\n3,média", "x nível", 3),
        ("nome,x,Total\nAna,1,2\nBia,3,4\nTotal,4,6", "nome x Total", 2),
        ("sepal length   kind\n5.1    Iris setosa\n6.2    Iris virginica", "sepal_length kind", 2),
        ("nome,x\nAluno 1,5\nAluno 2,7\nAluno 3,9", "nome x", 3),
        ("Ana,,a\nBia,2,b\nCid,,", "A B C", 3),
        ("n,x,y,c\nAna,faltou,faltou,a\nBia,2,1,b\nCid,3,4,a\nDados de uma turma", "n x y c", 3),
        ("cor,x,c\n#ff0000,1,a\n#00ff00,2,b\n#cc00ff,,b", "cor x c", 3),
        ("x,y\n1,2\n#N/A,3\n#REF!,3\n4,5", "x y", 4),
        ('18.0   8  1\t"chevy malibu"\n15.0   8  2\t"buick 320"', "A B C D", 2),
        ("Run of 1 May at noon\nx y c\n1 2 a\n3 4 b\nSource: my book", "x y c", 2),
        ("x,tags,y\n1,a;2;c,3\n4,d;5,6\n7,e;8,9", "x tags y", 3),
        ("| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |", "x y", 2),
    ],
)
def test_header_or_data(text, names, rows):
    table = parse_table(text, "t")
    assert [column.name.replace(" ", "_") for column in table.columns] == names.split()
    assert table.rows == rows


def column(cells, separator="\t", other="1"):
    text = f"x{separator}z{separator}y\n" + "".join(
        f'"{cell}"{separator}"{other}"{separator}{index % 2}\n' for index, cell in enumerate(cells)
    )
    return choose(parse_table(text, "t"), ["x"])


@pytest.mark.parametrize(
    ("cells", "context", "values"),
    [
        (["1.234,5", "2.000", "7"], {}, [1234.5, 2000, 7]),
        (["1,234,567", "2,000"], {}, [1234567, 2000]),
        (["1 234,5", "1\u202f000", "1'000.5"], {}, [1234.5, 1000, 1000.5]),
        (["1.234", "0.125"], {}, [1.234, 0.125]),
        (["1.234", "2.5"], {}, [1.234, 2.5]),
        (["1.234", "2"], {"separator": ","}, [1.234, 2]),
        (["1,234", "2"], {"separator": ";"}, [1.234, 2]),
        (["1.234", "2"], {"other": "0,5"}, [1234, 2]),
        (["1,234", "2"], {"other": "0.5"}, [1234, 2]),
        (["1.5", "2,5", ".5", "3.", "+1E3", "1,234e−2"], {}, [1.5, 2.5, 0.5, 3, 1000, 0.01234]),
        (["50%", "12,5 %"], {}, [0.5, 0.125]),
        (["R$ 1.234,50", "-R$ 2", "R$ -3", "(4)", "5"], {}, [1234.5, -2, -3, -4, 5]),
        (["5 kg", "6.5kg"], {}, [5, 6.5]),
        (["16777217", "0.1"], {}, [16777217, 0.1]),
    ],
)
def test_numbers(cells, context, values):
    assert column(cells, **context).x[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["2", "1.234"], "decimals or thousands"),
        (["2.5", "1,234"], "decimals or thousands"),
        (["2", "1O", "3"], "not a number"),
        (["2", "1.2.3", "3"], "not a number"),
        (["2", "1_0", "3"], "not a number"),
        (["2", "inf", "3"], "not a number"),
        (["2", "1e999"], "too large"),
        (["2", "1e200"], "too large"),
        (["2", "5%", "3"], "same unit"),
        (["2 kg", "500 g", "3 kg"], "same unit"),
    ],
)
def test_doubtful_numbers_are_named(cells, cause):
    with pytest.raises(InputError, match=f"Row 3, column “x”.*“{re.escape(cells[1])}”.*{cause}"):
        column(cells)


def test_a_class_named_total_is_data():
    samples = choose(
        parse_table("x,perda\n1,parcial\n2,parcial\n3,total\n5,parcial\n9,total\n4,parcial", "t")
    )
    assert (len(samples.y), samples.classes) == (6, ("parcial", "total"))


def test_a_short_row_is_never_used_with_its_cells_moved():
    table = parse_table("a,b,c,d\n1,2,3,4\n5,7,8\n9,10,11,12\n2,3,4,5.5", "t")
    assert choose(table).skipped == 1
    with pytest.raises(InputError, match="Row 3 of t has too few cells"):
        choose(table.only(["a", "b"]))
    assert len(choose(parse_table("a,b,obs\n1,2,ok\n5,7\n9,10,ok", "t")).y) == 3


def test_names_are_not_classes():
    with pytest.raises(InputError, match="“nome” is different in every row"):
        choose(parse_table("x,nome\n1,Ana\n2,Bia\n3,Cid\n4,Davi\n5,Eva", "t"), target="nome")


def test_missing_values_are_counted():
    samples = column(["1", "2", "", "NA", "?", "-", "#N/A", "nan", "NULL", " n/a "])
    assert (samples.x.tolist(), samples.skipped) == ([[1], [2]], 8)
    assert choose(parse_table(CLEAN + "1,2\nNA,NA,cão\n", "t")).skipped == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("70.5", "70,5"), "Row 3 of t has 4 cells, but the table has 3"),
        ("x,y,z\n1,5,2,5,a\n3,5,4,5,b", "Row 2 of t has 5 cells"),
        (CLEAN.replace("70.5", "70,5").replace("\n", ",\n"), "Row 3 of t has"),
        (CLEAN.replace("70.5", "").replace(",", " "), "Row 3 of t has 2 cells"),
        (CLEAN.replace("70.5,", '70.5,"'), "Row 3 of t has a quotation mark"),
        (CLEAN.replace(",gato", ',"'), "Row 3 of t has a quotation mark"),
        (CLEAN + "1.5;2.5;gato\n", "Row 6, column “altura”"),
        (CLEAN.replace("1.5", "um"), "Row 2, column “altura”"),
        ("x,y\nabc,a\n1,a\n2,b\n3,b", "Row 2, column “x”"),
        ("x,y\n1,2,0\n3,4,1\n4,5,0", "Row 2 of t has 3 cells"),
        ("", "No table"),
        (HEADER, "No table"),
        ("x\n1\n2", "No table"),
        ("Call me later.\nIt is late, and I am tired.", "No table"),
        ('[{"x": 1, "y": 2}]', "not a table"),
        ("<html><table>1,2", "not a table"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1,2", "not a table"),
    ],
)
def test_messages(text, message):
    with pytest.raises(InputError, match=message):
        choose(parse_table(text, "t"))


def test_a_long_table_keeps_its_rows_together():
    rows = [f"{index}.5,{'' if index % 7 == 0 else -index},{index % 3}" for index in range(20_000)]
    samples = choose(parse_table("\n".join(["x,z,y", *rows, "Source: a formula"]), "t"), missing="skip")
    kept = [index for index in range(20_000) if index % 7]
    assert samples.x.tolist() == [[index + 0.5, -index] for index in kept]
    assert (samples.y.tolist(), samples.skipped) == ([index % 3 for index in kept], 20_000 - len(kept))


def test_limits(tmp_path):
    assert parse_table("x,y\n" + "1,2\n" * 200_000, "t").rows == 200_000
    assert len(parse_table(("5," * 1000 + "\n") * 2, "t").columns) == 1000
    for text, limit in [
        ("x,y\n" + "1,2\n" * 200_001, "rows"),
        ("1,2\n" * 300_000, "rows"),
        (("5," * 1001 + "\n") * 2, "columns"),
        ("5," * 100_000, "columns"),
    ]:
        with pytest.raises(InputError, match=f"limit of .* {limit}"):
            parse_table(text, "t")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(250_000_001)
    with pytest.raises(InputError, match="250 MB"):
        read_table(tmp_path / "huge.csv")


@given(st.lists(st.floats(-1e100, 1e100), min_size=2, max_size=20), st.sampled_from([",.", ";,"]))
def test_numbers_are_read_exactly(values, marks):
    text = "".join(f"{value!r}|{index % 2}\n" for index, value in enumerate(values))
    text = ("x|y\n" + text).replace(".", marks[1]).replace("|", marks[0])
    assert choose(parse_table(text, "t")).x[:, 0].tolist() == values


PIECES = st.sampled_from([piece.encode() for piece in [*',;\t|"\n\r .-#%()0\0²٣', "1e999", "sep=", "Total"]])


@settings(max_examples=400)
@given(
    st.sampled_from(["", *HEADERS.values(), *(spell(CLEAN) for spell in SPELLINGS.values())]),
    st.lists(st.tuples(st.integers(0, 120), st.integers(0, 30), PIECES | st.binary()), max_size=6),
)
def test_any_bytes_give_a_table_or_a_message(tmp_path_factory, text, edits):
    data = bytearray(text.encode())
    for start, length, piece in edits:
        data[start : start + length] = piece
    path = tmp_path_factory.getbasetemp() / "mutated.csv"
    path.write_bytes(data)
    with suppress(InputError):
        table = read_table(path)
        samples = choose(table)
        assert not np.isinf(samples.x).any() and np.isfinite(samples.y).all()
        assert len(samples.y) + samples.skipped == table.rows
