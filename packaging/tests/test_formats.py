"""Every format that an installed copy reads or writes. The lists are the app's own, so none is left out."""

import base64
import io
import json
import re
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
from comparing import assert_same_export, both, from_source, pictures, same_numbers, texts
from PIL import Image
from samples import data_file, images_file, network_file, photograph, stripes, vector_table

from nnviz import RESOURCES
from nnviz.app.document import lesson_file
from nnviz.app.export import formats as export
from nnviz.formats.table import TABLE_SUFFIXES
from nnviz.panels.registry import HOME, PANELS, TEXT

# One panel stands for those that share its reader.
READERS = {panel.scene.read: panel for panel in reversed(PANELS.values())}.values()
INPUTS = [(panel.id, suffix) for panel in READERS for suffix in panel.scene.opens]
OUTPUTS = [(HOME, suffix) for suffix in export.formats(PANELS[HOME].scene)]
OUTPUTS += [
    (panel.id, suffix) for panel in PANELS.values() if panel.id != HOME for suffix in panel.scene.exports
]


def write_lesson(path, *slides, **rest):
    path.write_text(json.dumps({"format": 1, "slides": slides, **rest}))
    return path


@pytest.mark.parametrize("panel, suffix", INPUTS)
def test_reads_data(copy, folder, panel, suffix):
    if panel == "embeddings" and suffix in (".csv", ".tsv", ".bytes"):
        data = vector_table(folder / f"vecs{suffix}")
    elif panel == "network":
        data = network_file(folder / f"rede{suffix}")
    elif panel == "digits":
        data = images_file(folder / f"dados{suffix}")
    else:
        data = data_file(folder / f"dados{suffix}", PANELS[panel].scene.opens == TABLE_SUFFIXES)
    ours, right = both(copy, folder, ".json", panel, "--data", data)
    same_numbers(ours, right)
    assert right.read_bytes() != from_source(folder / "without the data.json", panel).read_bytes()


@pytest.mark.parametrize("suffix", TEXT.scene.opens)
def test_shows_a_picture_on_a_slide(copy, folder, suffix):
    slide = write_lesson(folder / "foto.nnviz", {"panel": TEXT.id})
    ours = assert_same_export(copy, folder, ".png", slide, "--data", photograph(folder / f"foto{suffix}"))
    assert stripes(*pictures(ours)) > 0.1


@pytest.mark.parametrize("suffix", sorted(set(export.PICTURES) - {".gif"}))  # such a slide has no motion
def test_exports_a_saved_photograph(copy, folder, suffix):
    slide, lesson = write_lesson(folder / "vazio.nnviz", {"panel": TEXT.id}), folder / "foto.nnviz"
    copy.nnviz("export", slide, "--data", photograph(folder / "foto.jpg"), "-o", lesson)
    # With a step, a PDF has the slide as it was edited, like the other formats.
    copy.nnviz("export", lesson, "--step=0", "-o", ours := folder / f"saída{suffix}")
    if suffix == ".svg":
        embedded = re.findall(rb"data:image/\w+;base64,([^\"]+)", ours.read_bytes())
        shown = [Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB") for picture in embedded]
    else:
        shown = pictures(ours)
    assert shown and stripes(shown[0]) > 0.1


@pytest.mark.parametrize("suffix", lesson_file.SUFFIXES)
def test_reads_a_lesson_and_typesets_its_formula(copy, folder, suffix):
    settings = {"title": "Softmax", "formula": r"\frac{e^{z_i}}{\sum_j e^{z_j}}"}
    lesson = write_lesson(folder / f"fórmula{suffix}", {"panel": TEXT.id, "settings": settings})
    ours, right = (path.read_text(encoding="utf-8") for path in both(copy, folder, ".svg", lesson))
    assert ours.count("<path") == right.count("<path") >= 8  # an outline for each sign


@pytest.mark.parametrize("panel, suffix", OUTPUTS)
def test_writes(copy, folder, panel, suffix):
    steps = ["--step=8"] if panel == HOME else []
    ours = assert_same_export(copy, folder, suffix, panel, *steps, "--size=960x540")
    assert suffix != ".gif" or len(pictures(ours)) > 1


def test_draws_every_panel_that_it_lists(copy, folder, subtests):
    listed = json.loads(copy.nnviz("list", "--json").stdout)
    assert [entry["panel"] for entry in listed] == list(PANELS)
    for source in (f"{entry['panel']}/{entry['presets'][0]}" for entry in listed):
        with subtests.test(source):
            assert_same_export(copy, folder, ".png", source, "--lang=en")
            assert_same_export(copy, folder, ".svg", source, "--lang=pt_BR")


def test_writes_a_lesson_of_the_course_as_pages(copy, folder):
    lesson = min((RESOURCES / "lessons" / "pt_BR").iterdir())
    first, *others = texts(assert_same_export(copy, folder, ".pdf", lesson, "--lang=pt_BR"))
    assert "neurônio" in first and others


@pytest.mark.parametrize("key", [[], ["--key"]], ids=["exercises", "key"])
def test_writes_worksheets(copy, folder, key):
    assert_same_export(copy, folder, ".pdf", "network", "--worksheet=2", *key)


def test_writes_a_quiz_and_a_key_for_a_roster(copy, folder):
    copy.nnviz("export", "network", "--worksheet=2", "-o", quiz := folder / "questões.xml")
    files = ElementTree.parse(quiz).iter("file")
    assert [Image.open(io.BytesIO(base64.b64decode(file.text))).format for file in files] == ["PNG"] * 2
    (roster := folder / "turma.csv").write_text("Nome\nConceição\n", encoding="utf-8")
    assert_same_export(copy, folder, ".csv", "perceptron", "--roster", roster, "--key")


def test_writes_a_students_answers(copy, folder):
    answer = {"slide": {"panel": "neuron"}, "typed": "", "tries": 0, "comment": "Fácil"}
    lesson = write_lesson(folder / "aluna.nnviz", student="Conceição", answers=[answer])
    (page,) = texts(assert_same_export(copy, folder, ".pdf", lesson, "--answers"))
    assert "Conceição" in page and "Fácil" in page


def test_marks_a_zip_of_students_files(copy, folder):
    copy.nnviz("export", "neuron", "--assignment", "-o", blank := folder / "trabalho.nnviz")
    document = json.loads(zipfile.ZipFile(blank).read("lesson.json"))
    document |= {"student": "Conceição", "homework": {"assigned": True, "enrolment": "007"}}
    with zipfile.ZipFile(handed_in := folder / "turma.zip", "w") as archive:
        archive.writestr("Conceição_1_assignsubmission_file/a.nnviz", json.dumps(document))
    marks, feedback, picture = folder / "notas.xlsx", folder / "devolutivas", folder / "turma.png"
    copy.nnviz("mark", "neuron", handed_in, "-o", marks, "--feedback", feedback, "--picture", picture)
    row = openpyxl.load_workbook(marks).worksheets[0][2]
    assert [cell.value for cell in row[:3]] == ["007", "Conceição", 0]
    assert "Conceição" in texts(*feedback.iterdir())[0] and Image.open(picture).size == (1920, 1080)
