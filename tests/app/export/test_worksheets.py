import csv
import io
import math
import re
from contextlib import suppress
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from nnviz import i18n
from nnviz.app.dialogs import file_chooser
from nnviz.app.document.lesson import Slide
from nnviz.app.document.presets import preset, presets
from nnviz.app.export.figures import painting_of
from nnviz.app.export.moodle import quiz_xml
from nnviz.app.export.sheet import Sheet
from nnviz.app.export.variants import variant, worksheet_of
from nnviz.app.export.worksheets import key_csv, key_pdf, sheet_names, sheets_pdf
from nnviz.app.jobs.work import drained
from nnviz.cli import main
from nnviz.core.arithmetic import evaluate, parse, work_out
from nnviz.core.formula import Id, numbers_in
from nnviz.drawing.theme import LIGHT
from nnviz.formats.errors import InputError
from tests.app.export.cloze import read_quiz, shown
from tests.app.export.test_handouts import export, texts
from tests.support import paint_with, pixels, scene_of

pytestmark = pytest.mark.usefixtures("qapp")
HOSTILE = r"<b>{1:NM:=1}</b> ]]> \(x\) $$ ~#} @@PLUGINFILE@@/a (y) &amp;"
PANELS = (
    "neuron",
    "activations",
    "softmax",
    "perceptron",
    "network",
    "descent",
    "huffman",
    "attention",
    "word2vec",
)


def worksheet(source, size=1, **options):
    slide = source if isinstance(source, Slide) else preset(*source.split("/"))
    return drained(worksheet_of(slide, size, **options))


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.fixture
def printed(monkeypatch):
    """Runs a job, and gives each formula that it prints, after its number."""
    lines, write = [], Sheet.formulas

    def formulas(sheet, boxes, numbers=(), *rest):
        lines.extend(zip(numbers or [""] * len(boxes), (box.text for box in boxes), strict=False))
        write(sheet, boxes, numbers, *rest)

    def run(job):
        lines.clear()
        drained(job)
        return list(lines)

    monkeypatch.setattr(Sheet, "formulas", formulas)
    monkeypatch.setattr(Sheet, "figure", lambda *arguments: None)
    return run


@pytest.mark.parametrize("source", ["network", "neuron", "attention/mask-en", "huffman/decode-en"])
def test_sheet_and_key_number_the_same_values(source, printed):
    made = worksheet(source)
    table, key = rows(drained(key_csv(made))), printed(key_pdf(made))
    numbers = [f"{number}." for number in range(1, len(table) + 1)]
    assert [row["question"] + "." for row in table] == [number for number, _text in key] == numbers != []
    for formulas in (True, False):
        sheet = printed(sheets_pdf(made._replace(formulas=formulas)))
        assert [number for number, text in sheet for _blank in re.findall("_+", text)] == numbers
        assert any("arccos" in text for _number, text in sheet) == (formulas and source == "neuron")


@pytest.mark.parametrize("panel", PANELS)
def test_every_preset_has_one_blank_for_each_value(panel):
    made = {}
    for name in presets(panel):
        with suppress(InputError):  # it has no steps
            made[name] = variant(preset(panel, name), 1)
    assert made
    for name, one in made.items():
        finite = [number.id for number in one.results() if math.isfinite(number.value)]
        assert [blank.answer.id for blank in one.blanks() if finite] == list(dict.fromkeys(finite)), name


def test_the_key_as_a_table_has_the_models_values(tmp_path):
    table = rows(export(tmp_path, "key.csv", "network", "--worksheet", 2, "--key", "--lang", "pt_BR"))
    assert [(row["variant"], row["question"]) for row in table] == [
        (str(seed), str(number)) for seed in (1, 2) for number in range(1, 33)
    ]
    loss = scene_of("network", **scene_of("network").exercise(2)).frame().numbers()["loss"]
    assert (table[32 + 6]["symbol"], float(table[32 + 6]["answer"])) == ("L", pytest.approx(loss))


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_a_student_with_a_calculator_passes_the_quiz_and_is_told_of_a_slip(language, tmp_path):
    content = export(
        tmp_path, "quiz.xml", "network/network-2-2-1-forward", "--worksheet", 2, "--lang", language
    )
    category, questions = read_quiz(content)
    assert category.startswith("$course$/top/") and len({question.markup for question in questions}) == 2
    for question in questions:
        assert Image.open(io.BytesIO(question.picture)).size == (1000, 612)
        text = shown(question.markup).replace("−", "-").replace(",", ".")
        given = {name: float(value) for name, value in re.findall(r"([wxb][\d()]+)\xa0=\xa0(\S+)", text)}
        products = round(given["w11(1)"] * given["x1"] + given["w12(1)"] * given["x2"], 3)
        z = products + given["b1(1)"]
        h = round(1 / (1 + round(math.exp(-z), 3)), 3)
        sums, outputs = question.gaps[:2]
        assert sums.marked(z)[0] == outputs.marked(h)[0] == 1
        assert sums.marked(z + 0.002)[0] == outputs.marked(h + 0.003)[0] == 0
        assert sums.marked(products) == (0, i18n._("That is the sum without the bias."))
        assert i18n.number(outputs.right, 4) in shown(question.solution)


@pytest.mark.parametrize(
    "source", ["network", "softmax", "descent/clipping", "word2vec/sol-dia-training-step"]
)
def test_a_quiz_admits_rounding_at_each_step_and_refuses_the_wrong_sign(source):
    made = worksheet(source)
    [question], exercise = read_quiz(drained(quiz_xml(made)))[1], made.exercises[0].variant
    key = [float(row["answer"]) for row in rows(drained(key_csv(made)))]
    assert [gap.right for gap in question.gaps] == pytest.approx(key, rel=0.005, abs=1e-9)
    for places in (3, 4):
        own = {}
        for equation in exercise.equations():
            values = evaluate(equation.formula, lambda n, own=own: own.get(n.id, n.value))
            results = [number.id for number in numbers_in(equation.result)]
            own |= zip(results, np.resize(np.round(values, places), len(results)), strict=True)
        assert [gap.marked(value)[0] for gap, value in zip(question.gaps, own.values(), strict=True)] == [
            1
        ] * len(key)
    assert not any(
        gap.marked(-value)[0] for gap, value in zip(question.gaps, key, strict=True) if abs(value) > 1e-5
    )


def test_the_change_of_the_loss_may_be_worked_from_losses_that_were_rounded_differently():
    made = worksheet("network")
    one = made.exercises[0]._replace(variant=variant(preset("network"), 8))
    [question] = read_quiz(drained(quiz_xml(made._replace(exercises=[one]))))[1]
    before, after, change = (question.gaps[place] for place in (6, -2, -1))
    assert (before.marked(1.514)[0], after.marked(1.504)[0], change.marked(-0.01)[0]) == (1, 1, 1)
    assert change.marked(change.right - 0.003)[0] == 0


@pytest.mark.parametrize(
    ("source", "seed"),
    [("network", 2), ("network", 3), ("network", 21), ("softmax/temperature", 1), ("descent/clipping", 1)],
)
def test_a_quiz_refuses_none_of_a_thousand_students_who_round_anything_at_random(source, seed):
    made, random, own = worksheet(source), np.random.default_rng(1), {}
    exercise = variant(preset(*source.split("/")), seed)
    quiz = quiz_xml(made._replace(exercises=[made.exercises[0]._replace(variant=exercise)]))

    def rounded(values):
        values = values * np.ones(1000)
        scales = 10.0 ** random.choice((3, 3, 4, 12), values.shape)
        return np.rint(values * scales) / scales

    def read(number):
        known = number.given and number.id not in own
        return np.full(1000, number.value) if known else rounded(own.get(number.id, number.value))

    for equation in exercise.equations():
        values = work_out(parse(equation.formula), read, rounded).reshape(-1, 1000)
        own |= zip((number.id for number in numbers_in(equation.result)), cycle(values))
    for gap, blank in zip(read_quiz(drained(quiz))[1][0].gaps, exercise.blanks(), strict=True):
        typed = set(filter(math.isfinite, own[blank.answer.id].tolist()))
        assert [value for value in typed if not gap.marked(value)[0]] == [], blank.answer.id
        assert not gap.marked(gap.right + 0.01 + 0.1 * abs(gap.right))[0]


def test_a_sum_that_should_be_zero_is_zero_in_the_quiz_and_the_key():
    made = worksheet("network")
    made = made._replace(
        exercises=[made.exercises[0]._replace(variant=variant(replace(preset("network"), until=2), 80))]
    )
    [question] = read_quiz(drained(quiz_xml(made)))[1]
    assert question.gaps[2].marked(0)[0] == 1 and rows(drained(key_csv(made)))[2]["answer"] == "0.0"


def test_users_text_stays_text_in_a_quiz():
    words = ["=a}~#", "<i>&amp;", "%50%", r"\(", "b\x01"]
    scene = scene_of(
        "huffman/decode-en", counts=dict(zip(words, range(5, 10), strict=True)), message=words[0]
    )
    made = worksheet(Slide(scene.state(), "a/b " + HOSTILE, "**Bold** $x<y$ `{2:SA:=a}` <script>"))
    category, [question] = read_quiz(drained(quiz_xml(made)))
    assert category.startswith("$course$/top/a//b ‹b›") and "<" not in question.name
    assert HOSTILE in shown(question.markup) and "{2:SA:=a} <script>" in shown(question.markup)
    assert re.findall(r"\\\(.*?\\\)|\$\$|<script", question.markup) == [r"\(x&#60;y\)"]
    answers = [blank.answer for blank in made.exercises[0].variant.blanks()]
    assert [gap.right for gap in question.gaps] == [answer.word.replace("\x01", "␁") for answer in answers]
    assert {one.answer for one in question.gaps[0]} >= set(words[:4])


def test_the_picture_hides_what_the_sheet_does_not_reach():
    made = variant(replace(preset("network"), until=3), 1)  # the loss would tell the output
    assert Id("loss") in made.hidden() and Id("loss") not in {number.id for number in made.results()}


def test_the_picture_of_a_descent_does_not_show_where_it_goes():
    def picture(rate):
        made = variant(Slide(scene_of("descent/momentum-valley", learning_rate=rate).state()), 1)
        painting = painting_of(made.frame, LIGHT)
        painting.worksheet, painting.enlarged = made.hidden(), "surface"
        colours = pixels(paint_with(painting, made.frame, (740, 480))[1])
        return np.argwhere(np.ptp(colours, axis=-1) > 100).tolist()  # the surface is grey

    assert picture(0.01) == picture(0.09) != []


@pytest.mark.parametrize(
    ("caption", "kept"),
    [
        ("Hand it in by 15 March, with $w^{(1)}_{11}$ and x1.", True),
        ("The loss is 0.54.", False),
        ("O custo é 0,54.", False),
        ("It is 58% sure.", False),
        ("The input is 1.", False),
    ],
)
def test_other_numbers_keep_the_caption_unless_its_figures_are_stale(caption, kept):
    slide = Slide(scene_of("network", input=[1, 2]).state(), "Sums", caption, until=3)
    made = worksheet(slide, 2)
    assert made.caption == slide.after_edit(exercise=2).caption == caption * kept
    assert not kept or "Hand it in by 15 March" in texts(drained(sheets_pdf(made)))[0]


def test_the_formulas_may_be_left_out(tmp_path):
    [question] = read_quiz(export(tmp_path, "a.xml", "neuron", "--worksheet", 1, "--no-formulas"))[1]
    assert "arccos" in question.solution and "arccos" not in question.markup and len(question.gaps) == 11


def test_a_roster_gives_a_file_for_each_name_and_replaces_none(tmp_path, capsys):
    (roster := tmp_path / "class.csv").write_text("Name\nAna\n=../ana\nAna\n")
    words = ["export", "activations", "--roster", str(roster), "-o", str(folder := tmp_path / "sheets")]
    assert main(words) == 0
    files = sorted(folder.iterdir())
    assert [file.name for file in files] == ["01 Ana.pdf", "02 =.. ana.pdf", "03 Ana.pdf"]
    assert all(part in texts(files[1].read_bytes())[0] for part in ("Name: =../ana", "Exercise 2"))
    files[0].unlink()
    files[2].write_bytes(b"marked")
    assert main(words) == 2 and "ana.pdf exists" in capsys.readouterr().err
    assert files[2].read_bytes() == b"marked" and not files[0].exists()
    key = export(tmp_path, "key.csv", "activations", "--roster", roster, "--worksheet", 4, "--key")
    assert [row["student"] for row in rows(key)][::3] == ["Ana", "'=../ana", "Ana", ""]
    assert main([*words[:4], "--key", "-o", str(roster)]) == 2 and roster.read_text().startswith("Name")
    assert sheet_names(["a\x00b:" + "c" * 300])[0] == "01 a b " + "c" * 53 + ".pdf"


@pytest.mark.parametrize(
    "words", ["--worksheet 2 -o a.csv", "--worksheet 2 --key -o a.xml", "-o a.xml", "--no-formulas -o a.pdf"]
)
def test_options_that_do_not_go_together_are_named(words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "network", *words.split()]) == 2 and " needs " in capsys.readouterr().err


def test_the_menu_writes_the_same_files(open_window, monkeypatch, tmp_path):
    def fill(names):
        dialog = QApplication.activeModalWidget()
        dialog.count.setText("3")
        dialog.names.setPlainText(names)
        dialog.apart.setChecked(True)
        dialog.key.setCurrentIndex(1)
        dialog.accept()

    window, asked = open_window("activations"), []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args: (str(tmp_path / "out"), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *args: str(tmp_path))
    monkeypatch.setattr(file_chooser, "confirm", lambda parent, question, *replies: asked.append(question))
    for _again in range(2):
        QTimer.singleShot(0, lambda: fill("Ana Lima\nBo Chen"))
        window.exports.worksheets()
    assert [path.name for path in sorted(tmp_path.glob("*.pdf"))] == ["01 Ana Lima.pdf", "02 Bo Chen.pdf"]
    assert rows((tmp_path / "out.csv").read_bytes())[-1]["student"] == "Bo Chen"
    assert asked == ["2 of the files exist, such as 01 Ana Lima.pdf. Replace them?"]
    QTimer.singleShot(0, lambda: fill(""))
    window.exports.quiz()
    assert len(read_quiz((tmp_path / "out.xml").read_bytes())[1]) == 3
