import pickle

import numpy as np
import pytest
from msgspec.structs import asdict

from nnviz import i18n
from nnviz.formats.errors import InputError
from nnviz.formats.table import Column, Table, choose, default_choice, parse_table

STUDENTS = """aluno_id,nome,horas de estudo,faltas,nota,situação
7,Ana,1.5,2,6.5,reprovado
9,Bruno,4,1O,7.25,aprovado
8,Carla,,0,9,aprovado
3,Davi,6,3,8,Aprovado
"""


@pytest.fixture
def students():
    return parse_table(STUDENTS, "turma.csv")


def target(labels, task="auto"):
    return choose(parse_table("x;y\n" + "".join(f"1;{label}\n" for label in labels), "t"), [], "y", task)


def test_defaults(students):
    assert default_choice(students) == (("horas de estudo", "faltas", "nota"), "situação")
    assert default_choice(students, "NOTA") == (("horas de estudo", "faltas", "situação"), "nota")


def test_a_typo_matters_only_in_a_chosen_column(students):
    with pytest.raises(InputError, match="Row 3, column “faltas”: “1O” is not a number"):
        choose(students, [], "")
    samples = choose(students, ["nota", " Horas  de estudo"], "SITUAC\u0327A\u0303O", missing="skip")
    assert (samples.inputs, samples.target, samples.skipped) == (("nota", "horas de estudo"), "situação", 1)
    assert (samples.x.tolist(), samples.x.dtype) == ([[6.5, 1.5], [7.25, 4], [8, 6]], np.float64)
    assert (samples.classes, samples.y.tolist()) == (("aprovado", "reprovado"), [1, 0, 0])


def test_only_drops_the_other_columns_and_changes_no_result(students):
    choice = ["nota", "horas de estudo"], "situação"
    saved = pickle.dumps(students.only([*choice[0], choice[1]]))
    assert b"Bruno" in pickle.dumps(students) and b"Bruno" not in saved
    before, after = (asdict(choose(table, *choice)) for table in (students, pickle.loads(saved)))
    np.testing.assert_equal(after, before)


@pytest.mark.parametrize(
    ("labels", "task", "classes"),
    [
        ("10 2 -1 2.0 10 -1", "auto", "-1 2 10"),
        ("10 2 -1 2.0", "auto", ""),
        ("0.5 1.5", "auto", "0.5 1.5"),
        ("0.5 1.5 2.5", "auto", ""),
        ("0.5 1.5 2.5", "classification", "0.5 1.5 2.5"),
        ("1 2 3", "regression", ""),
        (" ".join(map(str, [*range(50)] * 2)), "auto", " ".join(map(str, range(50)))),
        (" ".join(map(str, [*range(51)] * 2)), "auto", ""),
        (" ".join(map(str, [*range(18, 40)] * 3)), "auto", ""),
        ("AA Aa aa Bb", "auto", "AA Aa Bb aa"),
        ("Yes yes yes. no yes", "auto", "no yes"),
        ("c10 c2 Zebra água", "auto", "água c2 c10 Zebra"),
        ("SIM sim sim None", "auto", "None sim"),
        ("+ - +", "auto", "+ -"),
        ("1 2 3+ 1 2 3+ 3+", "auto", "1 2 3+"),
    ],
)
def test_classes(labels, task, classes):
    samples = target(labels.split(), task)
    assert samples.classes == tuple(classes.split())
    assert samples.skipped == 0
    if not classes:
        assert samples.y.tolist() == list(map(float, labels.split()))


@pytest.mark.parametrize(
    ("labels", "task", "message"),
    [
        ("a A", "auto", "“a” in every row"),
        (" ".join([f"c{k}" for k in range(51)] * 2), "auto", "more than 50"),
        (" ".join(map(str, range(51))), "classification", "more than 50"),
        ("a b", "regression", "Row 2, column “y”: “a” is not a number"),
        ("0 1 l 0", "auto", "Row 4, column “y”: “l” is not a number"),
    ],
)
def test_unusable_targets(labels, task, message):
    with pytest.raises(InputError, match=message):
        target(labels.split(), task)


def test_unusable_choices(students):
    for columns, message in [(["idade"], "no column “idade”.*nome"), (["nota"], "both")]:
        with pytest.raises(InputError, match=message):
            choose(students, columns, "nota")
    with pytest.raises(InputError, match="no column from which"):
        choose(students.only(["nota"]), [], "nota")
    with pytest.raises(InputError, match="Try without “b”"):
        choose(parse_table("a,b,y\n1,,0\n,2,1", "t"), ["a", "b"], "", missing="skip")


def test_preview_and_messages_follow_the_language(students):
    i18n.set_language("pt_BR")
    assert [column.cell(1) for column in students.columns] == ["9", "Bruno", "4", "1O", "7,25", "aprovado"]
    assert students.columns[2].cell(2) == ""
    with pytest.raises(InputError, match="Linha 3, coluna “faltas”"):
        choose(students, [], "")


@pytest.mark.parametrize(
    "damage",
    [
        {"values": np.zeros(3)},
        {"values": np.zeros((4, 1))},
        {"values": np.array([np.inf, np.nan, 0, 0])},
        {"codes": np.array([0, 2, 0, 0])},
        {"codes": np.zeros(4)},
        {"ends": np.array([0, 9])},
        {"ends": np.array([], int)},
        {"text": np.zeros(2, int)},
        {"numeric": False},
        {"marked": np.ones(4, np.uint8)},
    ],
)
def test_a_damaged_column_is_refused(students, damage):
    with pytest.raises(ValueError, match="do not fit"):
        Column(**asdict(students.columns[3]) | damage)


def test_a_damaged_table_is_refused(students):
    for damage in {"lines": np.arange(3)}, {"columns": ()}, {"columns": students.columns * 2}:
        with pytest.raises(ValueError, match="do not fit"):
            Table(**asdict(students) | damage)
