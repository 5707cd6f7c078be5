from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.core.words.tally import read_tallies
from nnviz.formats.errors import InputError
from nnviz.formats.words import text
from nnviz.formats.words.counts import count_text, parse_counts, symbols
from nnviz.model.words.huffman import huffman

COUNTS = {"gato": 50, "cão": 45, "na": 30}


def test_a_text_is_counted_by_word_or_by_character():
    assert list(count_text("O cão, o gato e o Gato", "word").items()) == [
        ("o", 3),
        ("gato", 2),
        ("cão", 1),
        ("e", 1),
    ]
    assert list(count_text(" Ma\u0301 \r\n ama!\n", "character").items()) == [
        *[("m", 2), ("a", 2), ("á", 1), (" ", 1), ("!", 1)]
    ]


@pytest.mark.parametrize("unit", ["word", "character"])
def test_a_message_splits_into_the_symbols_that_were_counted(monkeypatch, unit):
    monkeypatch.setattr(text, "_PIECE", 3)
    message = "Don’t  feed the\ncat. The cat，猫 is fed. "
    assert count_text(message, unit) == Counter(symbols(message, unit))
    with pytest.raises(InputError, match="text"):
        count_text(" \n", unit)


@pytest.mark.parametrize(
    "table",
    [
        "gato,50\ncão,45\nna,30",
        "gato 50\n  cão   45 \n\nna: 30\n",
        "gato = 50\ncão, 45\nna,30",
        "\ufeffpalavra;contagem\r\ngato;50,0\r\n;\r\nca\u0303o;45\r\nna;30;\r\nTotal;125\r\n",
        'Contagens de 2024\n\n"word"\t"count"\n"gato"\t"50"\n"cão"\t"45"\n"na"\t"30"',
        "gato,20\ncão,45\nna,30\ngato,30",
        "     50 gato\n     45 cão\n     30 na",
    ],
)
def test_a_table_as_people_type_or_save_it(table):
    counts = parse_counts(table, "table")
    assert list(counts.items()) == list(COUNTS.items())
    assert {type(count) for count in counts.values()} == {int}


def test_any_text_may_be_a_symbol():
    table = '" ",9\n,,8\n.,7\n?,6\n"""",5\n1984,4\nroute 66,3\n#,2\nA,1\na,1\ntotal,1'
    assert list(parse_counts(table, "table")) == [
        " ",
        ",",
        ".",
        "?",
        '"',
        "1984",
        "route 66",
        "#",
        "A",
        "a",
        "total",
    ]


def test_counts_may_be_fractions_or_have_thousands():
    assert parse_counts("a 0,5\nb 0,125", "table") == {"a": 0.5, "b": 0.125}
    assert parse_counts("a;1.234.567\nb;1.500", "table") == {"a": 1234567, "b": 1500}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "two columns"),
        ("a,5\nb,0", "line 2: the count of “b” is 0"),
        ("a,5\nb,-2\nb,7", "line 2.*above zero"),
        ("a,5\nb,many", "line 2: “b,many”"),
        ("a,5o\nb,3", "line 1: “a,5o”"),
        ("a,5\nb", "line 2"),
        ("a,\nb,3", "line 1"),
        ("word,count\na,many\nb,3", "line 2"),
        ("word,count\na,about 5\nb,3", "line 2"),
        ("a,5\nb,1,5", "line 2"),
        ("a 5\nb 1 200", "line 2"),
        ("a;5\nb;1.500", "line 2.*“1.500”"),
        ("a,5\nb,1e999", "line 2"),
        ("w,x,y\na,5,7\nb,9,2\nc,4,4", "two columns"),
        ("a,1\n" * 250_000, "limit"),
    ],
    ids=range(15),
)
def test_a_bad_table_gets_its_cause(table, cause):
    with pytest.raises(InputError, match=cause):
        parse_counts(table, "table")


def test_a_file_is_a_table_or_a_text(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in [("word", "count"), ("gato", 50), ("cão", 45)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "b.txt").write_text("gato 50\ncão 45", encoding="cp1252")
    (tmp_path / "c.csv").write_text(",word,count\n0,gato,50\n1,cão,45", encoding="utf-8")
    (tmp_path / "d.txt").write_text("gato " * 50 + "\n" + "cão " * 45, encoding="utf-8")
    assert [read_tallies([path]).words.as_counts() for path in tmp_path.iterdir()] == [
        {"gato": 50, "cão": 45}
    ] * 4


@settings(max_examples=300)
@given(
    st.text("ab019 ,;.\t\n\"'-e#\0", max_size=6) | st.text(max_size=4), st.integers(0, 40), st.integers(0, 40)
)
def test_a_mutated_table_gives_a_tree_or_one_line(junk, place, removed):
    table = "word,count\ngato,50\ncão,45\nna,30\n"
    try:
        counts = parse_counts(table[:place] + junk + table[place + removed :], "table")
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert huffman(list(counts.values())).leaf_count == len(counts)


def test_a_spreadsheet_or_a_wide_table_may_hold_the_word_na(tmp_path):
    from openpyxl import Workbook

    counts, book = {"na": 90, "gato": 50, "NA": 7, "?": 12, "null": 4, "cão": 3}, Workbook()
    for row in [("palavra", "contagem"), *counts.items()]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    rows = (f"{rank},{word},{count}\n" for rank, (word, count) in enumerate(counts.items()))
    (tmp_path / "b.csv").write_text(",palavra,contagem\n" + "".join(rows), encoding="utf-8")
    rows = (f'"{rank}","{word}","{count}"\n' for rank, (word, count) in enumerate(counts.items()))
    (tmp_path / "c.csv").write_text('"","palavra","contagem"\n' + "".join(rows), encoding="utf-8")
    assert [read_tallies([path]).words.as_counts() for path in tmp_path.iterdir()] == [counts] * 3
