"""Each kind of table that people bring gives its owner's result under the default settings."""

import gzip
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nnviz.formats.errors import InputError
from nnviz.formats.table import (
    choose,
    default_choice,
    delimited,
    parse_table,
    read_table,
    reading,
    with_missing,
)
from nnviz.formats.table.missing import mark_counts, marks_among_words

TABLES = Path(__file__).parents[1] / "data" / "tables"
RIGHT = {  # the inputs, the target, the number of classes and the rows used
    "voyage.csv": ("Sex,Age,Fare,Embarked", "Survived", 2, 18),
    "label-second.csv": ("size,texture", "diagnosis", 2, 18),
    "name-last.csv": ("economy,weight", "power", 0, 18),
    "all-words.csv": ("colour,smell", "edible", 2, 18),
    "true-false.csv": ("hours,club", "passed", 2, 18),
    "numbered-words.csv": ("age,level", "pay", 0, 18),
    "genotype.csv": ("a,b", "y", 3, 200),
    "many-classes.csv": ("width,height", "letter", 26, 52),
    "row-number-no-header.csv": ("B,C", "D", 3, 60),
    "enrolment-numbers.csv": ("a,b", "y", 2, 200),
    "code-columns.csv": ("renda", "taxa", 0, 18),
    "mostly-empty.csv": ("a,b", "y", 2, 200),
    "ten-prices.csv": ("area", "price", 0, 10),
    "xor-table.csv": ("a,b", "y", 2, 4),
    "line.csv": ("x", "y", 0, 20),
    "rare-class.csv": ("a,b", "y", 2, 2000),
    "repeated-rows.csv": ("a,b", "y", 2, 300),
    "flowers.data": ("A,B", "C", 2, 18),
    "grains.txt": ("A,B,C", "D", 3, 18),
    "study.arff": ("hours,sleep", "passed", 2, 18),
    "source-and-legend.csv": ("Área", "Taxa", 0, 18),
    "months-as-header.csv": ("2001.01,2001.02,2001.03", "2001.04", 0, 18),
    "table.csv.zip": ("hours,sleep", "passed", 2, 24),
}


@pytest.mark.parametrize("name", RIGHT)
def test_defaults(name):
    samples = choose(read_table(TABLES / name))
    assert (",".join(samples.inputs), samples.target, len(samples.classes), len(samples.y)) == RIGHT[name]


def table_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return parse_table("\n".join("\t".join(map(str, row)) for row in rows), "t")


NOISE = np.random.default_rng(0).normal(size=24).round(2)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", NOISE, "number"),
        ("year", range(1990, 2014), "number"),
        ("dose", range(0, 240, 10), "number"),
        ("acid", [3, 4] * 12, "number"),
        ("student", range(1, 25), "identifier"),
        ("student", [*range(101_013, 101_025), *range(101_001, 101_013)], "identifier"),
        ("StoreID", [70, 81] * 12, "identifier"),
        ("who", [f"Person {k}" for k in range(24)], "identifier"),
        ("doors", ["2", "3", "5more"] * 8, "category"),
        ("level", ["1 Basic", "2 Very high"] * 12, "category"),
        ("when", [f"2024-03-{k + 1:02} 10:30:00" for k in range(24)], "date"),
        ("when", ["05/03/2024", "6 de março de 2024", "Mar 7, 2024"] * 8, "date"),
        ("review", [f"It was the best of {k} films" for k in range(24)], "text"),
        ("unit", ["kg"] * 24, "constant"),
        ("extra", [1.5, "", "NA"] * 8, "empty"),
    ],
)
def test_kinds(name, cells, kind):
    table = table_of(a=NOISE, **{name: cells}, y=["p", "q"] * 12)
    assert table.columns[1].kind == kind
    assert (name in default_choice(table)[0]) == (kind in ("number", "category"))


def test_the_surest_name_is_the_target():
    two = [0, 1] * 12
    assert default_choice(table_of(survived=two, **{"class": two}, fare=NOISE))[1] == "survived"
    assert default_choice(table_of(Espécie=two, Pclass=two, fare=NOISE))[1] == "Espécie"
    assert default_choice(table_of(x=NOISE, y=NOISE, z=NOISE))[1] == "z"


def test_the_inputs_are_never_none():
    assert choose(table_of(n=range(1, 25), y=NOISE)).inputs == ("n",)
    months = choose(table_of(month=[f"{2000 + k}-07" for k in range(24)], y=NOISE))
    assert months.x[:, 0] == pytest.approx(np.arange(2000.5, 2024), abs=0.01)


def test_categories_are_one_hot_and_a_missing_one_is_its_own():
    table = table_of(c=["b", "a", "", "B"] * 6, on=["TRUE", "FALSE"] * 12, size=[3, 1, 2] * 8, y=NOISE)
    samples = choose(table, categories=["Size"])
    encoding = samples.encoding
    assert encoding.input_names() == ["c = a", "c = b", "c = ?", "on", "size = 1", "size = 2", "size = 3"]
    assert (encoding.groups, encoding.owners[3:5]) == ((range(3), range(3, 4), range(4, 7)), (1, 2))
    first = [[0, 1, 0, 1, 0, 0, 1], [1, 0, 0, 0, 1, 0, 0], [0, 0, 1, 1, 0, 1, 0]]
    assert (encoding.apply(samples.x)[:3].tolist(), samples.gaps) == (first, 6)
    assert choose(table, missing="skip").levels[0] == ("a", "b")


def test_a_row_is_skipped_only_without_a_target_or_any_input():
    samples = choose(parse_table("a,b,y\n1,2,p\n,3,q\n4,,p\n,,q\n5,6,\n7,8,q", "t"))
    np.testing.assert_equal(samples.x, [[1, 2], [np.nan, 3], [4, np.nan], [7, 8]])
    assert (samples.skipped, samples.gaps) == (2, 2)


def test_too_many_inputs_are_refused():
    table = table_of(who=[f"p{k}" for k in range(1001)], y=range(1001))
    with pytest.raises(InputError, match="“who” has too many different values"):
        choose(table, ["who"], "y")


def test_what_counts_as_missing_can_be_changed():
    regions = read_table(TABLES / "region-na.csv")
    assert (marks_among_words(regions), choose(regions).classes) == ({"NA": 6}, ("EU", "SA"))
    assert choose(with_missing(regions, (), ["na"])).classes == ("EU", "NA", "SA")
    assert choose(with_missing(regions, ["SA"], ["NA"])).classes == ("EU", "NA")
    weather = read_table(TABLES / "minus-9999.csv")
    assert [column.missing for column in with_missing(weather, ["−9999"], ()).columns] == [0, 0, 2, 2, 2, 2]
    one = with_missing(weather, ["umidade (%) = -9999"], ())
    assert [column.missing for column in one.columns] == [0, 0, 0, 0, 2, 0]
    hidden = table_of(a=["X", *NOISE[1:]], b=NOISE, y=NOISE)
    assert choose(with_missing(hidden, ["X"], ())).gaps == 1


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("top", [0, 1])
def test_a_table_of_words_with_and_without_a_header(separator, top):
    lines = (TABLES / "all-words.csv").read_text().replace(",", separator).splitlines()[top:]
    table = parse_table("\n".join(["Fungi of 2024", *lines] if separator == "," else lines), "t")
    assert (table.rows, table.columns[0].name) == (18, "A" if top else "colour")


def test_arff():
    table = parse_table(
        "% note\n@RELATION r\n@attribute 'leaf size' real\n@attribute\tgrade\t{ 1, 2 }\n"
        "@attribute class {'no, never', NA}\n\n@DATA\n"
        "1.5, 2, 'no, never'\n% more\n?,1,NA\n{0 3, 2 NA}\n4,2,NA,{5}",
        "t",
    )
    samples = choose(table)
    assert (samples.inputs, samples.levels) == (("leaf size", "grade"), ((), ("1", "2")))
    assert (samples.classes, table.lines.tolist()) == (("NA", "no, never"), [8, 10, 11, 12])
    np.testing.assert_equal(samples.x, [[1.5, 1], [np.nan, 0], [3, 0], [4, 1]])
    with pytest.raises(InputError, match="Row 5 of t has 1 cells"):
        parse_table("@relation r\n@attribute a real\n@attribute b real\n@data\n1", "t")


def test_one_file_in_a_zip_or_a_gzip(tmp_path, monkeypatch):
    text, path = (TABLES / "voyage.csv").read_bytes(), tmp_path / "data"
    path.write_bytes(gzip.compress(text))
    assert read_table(path).rows == 18
    with zipfile.ZipFile(path, "w") as archive:
        for name in "d/", "__MACOSX/d/._a.csv", "d/README.md":
            archive.writestr(name, "")
        archive.writestr("d/a.csv", text)
    assert read_table(path).rows == 18
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("b.csv", text)
    monkeypatch.setattr(reading, "MAX_MEGABYTES", 1)
    cases = {"several files": path.read_bytes(), "damaged": gzip.compress(text)[:-20]}
    for message, data in (cases | {"unpacks to more": gzip.compress(text * 3000)}).items():
        path.write_bytes(data)
        with pytest.raises(InputError, match=message):
            read_table(path)


LONG = "n,x,k,y\n" + "".join(f"p{k},{k / 8},{k % 7 * 100},{'ab'[k % 2]}\n" for k in range(900))
EDITS = {  # and whether the numbers can still be read in bulk
    "plain": (lambda text: text, True),
    "title and footer": (lambda text: f"Title\n{text}Total,9,9,\n\nSource: a formula\n", True),
    "decimal commas": (lambda text: text.replace(",", ";").replace(".", ","), True),
    "spaces": (lambda text: text.replace(",", " "), True),
    "quoted labels": (lambda text: text.replace(",a\n", ',"a ""1"""\n'), True),
    "subtotal": (lambda text: text.replace("p400,", "Subtotal,"), True),
    "missing label": (lambda text: text.replace("50.0,100,a", "50.0,100,NA"), True),
    "missing number": (lambda text: text.replace("p400,50.0", "p400,"), True),
    "marks": (lambda text: text.replace(",300,", ",NA,").replace("p9,1.125", "p9, ?"), True),
    "marks and a subtotal": (lambda text: text.replace(",100,", ",?,").replace("p400,", "Subtotal,"), True),
    "words between": (lambda text: re.sub(r"(?m),(\w+),(\w)$", r",é\2,\1", text), True),
    "missing first": (lambda text: re.sub(r"(?m)^p(\d*0,)?", lambda m: "," if m[1] else "", text), True),
    "a word for a number": (lambda text: text.replace("p400,50.0", "p400,fifty"), False),
    "empty cells": (lambda text: text.replace("p400,", ",,,\np400,"), False),
    "empty line": (lambda text: text.replace("p400,", "\np400,"), False),
    "comma in a name": (lambda text: text.replace("p400,", '"p,400",'), False),
    "two lines in a name": (lambda text: text.replace("p400,", '"p\n400",'), False),
    "huge": (lambda text: text.replace("p400,50.0", "p400,1e200"), False),
    "thousands": (
        lambda text: text.replace(",", ";").replace(".", ",").replace("50,0;100", "50,0;1.000"),
        False,
    ),
}


def test_a_cell_too_many_is_not_hidden_by_a_cell_too_few():
    with pytest.raises(InputError, match="Row 402 of t has 5 cells"):
        parse_table(LONG.replace("p400,", "p400,7,").replace("p401,50.125,", "p401,"), "t")


@pytest.mark.parametrize("name", EDITS)
def test_a_long_table_is_the_same_read_in_bulk(name, monkeypatch):
    edit, in_bulk = EDITS[name]
    used, read = [], delimited._in_bulk
    monkeypatch.setattr(delimited, "_in_bulk", lambda *parts: used.append(read(*parts)) or used[0])
    quick = parse_table(edit(LONG), "t")
    monkeypatch.setattr(delimited, "_in_bulk", lambda *parts: None)
    slow = parse_table(edit(LONG), "t")
    assert (used[0] is not None, quick.lines.tolist()) == (in_bulk, slow.lines.tolist())
    for one, other in zip(quick.columns, slow.columns, strict=True):
        assert (one.name, one.kind, mark_counts(one)) == (other.name, other.kind, mark_counts(other))
        assert list(map(one.cell, range(quick.rows))) == list(map(other.cell, range(slow.rows)))
