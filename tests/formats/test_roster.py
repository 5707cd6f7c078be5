import pytest

from nnviz.formats.errors import InputError
from nnviz.formats.roster import parse_roster, read_roster
from tests.formats.test_table_workbook import xlsx

NAMES = ["Ana Lima", "João de Sá", "Bo Chen"]


@pytest.mark.parametrize(
    "text",
    [
        "Ana Lima\nJoão de Sá\nBo Chen",
        "Alunos:\n\n1. Ana Lima\n2) João  de Sá\n3 - Bo Chen\nTotal: 3",
        "Ana Lima, João de Sá, Bo Chen",
        "2024001\tAna Lima\n2024002\tJoão de Sá\n2024003\tBo Chen",
        '"First name","Last name","Email address",Groups\nAna,Lima,a@example.org,\n'
        'João,"de Sá",j@example.org,"A, B"\nBo,Chen,b@example.org,A',
        "Sobrenome;Nome;Número de identificação\nLima;Ana;1\nde Sá;João;2\nChen;Bo;3\n;;",
        "Redes neurais, 2024/1\nNº;Matrícula;Nome do aluno;Curso\n"
        "1;07;Ana Lima;CC\n2;08;João de Sá;CC\n3;09;Bo Chen;EE",
    ],
)
def test_names_are_found_as_teachers_have_them(text):
    assert parse_roster(text, "list") == NAMES


@pytest.mark.parametrize("heading", ["", "Name\n"])
def test_a_comma_may_be_a_part_of_each_name(heading):
    names = ["Lima, Ana", "Lima, Rui", "Lima, Eva", "Chen, Bo"]
    assert parse_roster(heading + "\n".join(names), "list") == names


def test_a_comma_in_one_line_cuts_nothing_off():
    assert parse_roster("Ana Lima\nRui Sá, 2\nBo Chen", "list") == ["Ana Lima", "Rui Sá, 2", "Bo Chen"]


def test_namesakes_are_told_apart_and_survive_being_pasted():
    names = parse_roster("Name,ID number\nAna Lima,007\nBo Chen,8\nAna Lima,9", "list")
    assert names == ["Ana Lima (007)", "Bo Chen", "Ana Lima (9)"] == parse_roster("\n".join(names), "list")


def test_a_workbook_is_read_from_the_sheet_with_the_names(tmp_path):
    table = [["Class A"], ["ID", "Full name"], *([k, name] for k, name in enumerate(NAMES))]
    (path := tmp_path / "class.xlsx").write_bytes(xlsx([["Read me"]], table))
    assert read_roster(path) == NAMES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No names"),
        ("Name\n", "No names"),
        ("Who;Mark\nAna;7\nBo;8", "which column"),
        ("Ana;Lima;Physics\nBo;Chen;Law", "which column"),
        ("Ana\n" * 201, "200 names"),
        ("Ana " * 50, "too long"),
    ],
)
def test_a_roster_that_is_not_clear_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_roster(text, "list")


def test_namesakes_are_told_apart_by_number_before_address():
    text = "Email,Name,ID number\na@example.org,Ana,1\nb@example.org,Ana,2\n"
    assert parse_roster(text, "a.csv") == ["Ana (1)", "Ana (2)"]
