"""Takes each installed copy through a user's work. The checkout, run from source, says what is right."""

import json
import re

import numpy as np
import openpyxl
import pypdfium2
import pytest
from copies import Deb, Setup, Tarball, Zip, installed
from PIL import Image
from project import VERSION

from nnviz import RESOURCES, cli
from nnviz.scenes.registry import PANELS

KINDS = {Deb: "deb", Tarball: "tarball", Setup: "windows", Zip: "windows"}


@pytest.fixture(
    scope="module",
    params=[pytest.param(kind, marks=getattr(pytest.mark, mark)) for kind, mark in KINDS.items()],
)
def copy(request, tmp_path_factory, screen):
    with installed(request.param, tmp_path_factory.mktemp("home"), screen) as made:
        yield made


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "Aulas de introdução").mkdir()
    return made


def both(copy, folder, suffix, *words):
    """The same export from the installed copy, and from source."""
    ours, right = folder / f"saída{suffix}", folder / f"source{suffix}"
    assert copy.nnviz("export", *words, "-o", ours).stderr == b""
    assert cli.main(["export", *map(str, words), "-o", str(right)]) == 0
    return ours, right


def unlike(ours, right):
    """The share of the picture's patches that differ by more than smoothing does."""
    first, second = (np.asarray(Image.open(path).convert("L").reduce(8), int) for path in (ours, right))
    return (abs(first - second) > 40).mean()


def texts(drawing):
    return re.findall(r"<text[^>]*>([^<]*)</text>", drawing.read_text(encoding="utf-8"))


def numbers(copy, *words):
    return json.loads(copy.nnviz("export", *words, "-o", "-").stdout)


def write_marks(path, rows):
    """A table as a Brazilian spreadsheet saves it."""
    lines = [f"{row % 97},5;{row % 13},25;{'sim' if row % 97 > 48 else 'não'}" for row in range(rows)]
    path.write_text("\n".join(["frequência;média;aprovação", *lines]), encoding="cp1252")
    return path


def test_is_small_enough(copy):
    assert copy.package.stat().st_size <= copy.megabytes * 1e6


def test_prints_in_a_terminal(copy):
    assert copy.nnviz("--version").stdout.split() == [b"nnviz", VERSION.encode()]
    assert b"nothing" in copy.nnviz("export", "nothing", "-o", "-", code=2).stderr


def test_has_every_resource_and_the_licences(copy):
    for path in RESOURCES.rglob("*.*"):
        assert (copy.resources / path.relative_to(RESOURCES)).exists()
    notices = (copy.resources / "NOTICES.txt").read_text(encoding="utf-8")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices and "NumPy Developers" in notices
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in notices and "SIL Open Font License" in notices


def test_opens_a_window(copy, screen):
    with copy.opened("boundary") as process:
        window = screen.window("Untitled.*nnviz", process)
        screen.wait_for_points(f"{copy.name}-window")
        copy.quit(window, process)


def test_opens_a_lesson_from_a_path_with_spaces_and_accents(copy, screen, folder):
    lesson = folder / "Lição 1, ação.nnviz"
    copy.nnviz("export", "boundary", "--step", "40", "-o", lesson)
    assert numbers(copy, lesson)["epoch"] == 40
    with copy.opened(lesson, "--lang", "pt_BR") as process:
        window = screen.window("Li.*o 1, a.*nnviz", process)
        screen.wait_for_points(f"{copy.name}-lesson")
        copy.quit(window, process)


def test_reads_a_large_file_in_another_process(copy, screen, folder):
    with copy.opened(write_marks(folder / "turmas.csv", 19_000)) as process:
        assert (folder / "turmas.csv").stat().st_size > 200_000
        chooser = screen.window("^turmas", process)  # which shows what the other process read
        screen.press(chooser, "Tab")
        screen.shot(f"{copy.name}-table")
        screen.press(chooser, "Escape")
        copy.quit(screen.window("Untitled.*nnviz", process), process)


def test_exports_every_panel_that_it_lists(copy, folder, subtests):
    listed = json.loads(copy.nnviz("list", "--json").stdout)
    assert [entry["panel"] for entry in listed] == list(PANELS)
    for source in (f"{entry['panel']}/{entry['presets'][0]}" for entry in listed):
        with subtests.test(source):
            assert unlike(*both(copy, folder, ".png", source, "--lang", "en")) < 0.002
            ours, right = both(copy, folder, ".svg", source, "--lang", "pt_BR")
            assert texts(ours) == texts(right) != []


def test_typesets_a_slides_formula(copy, folder):
    slide = {"panel": "text", "settings": {"title": "Softmax", "formula": r"\frac{e^{z_i}}{\sum_j e^{z_j}}"}}
    (lesson := folder / "fórmula.nnviz").write_text(json.dumps({"format": 1, "slides": [slide]}))
    ours, right = (path.read_text(encoding="utf-8") for path in both(copy, folder, ".svg", lesson))
    assert ours.count("<path") == right.count("<path") >= 8  # an outline for each sign


def test_exports_a_lesson_of_the_course_as_pages(copy, folder):
    lesson = min((RESOURCES / "lessons" / "pt_BR").iterdir())
    ours, right = map(pypdfium2.PdfDocument, both(copy, folder, ".pdf", lesson, "--lang", "pt_BR"))
    assert len(ours) == len(right) > 1
    assert "neurônio" in ours[0].get_textpage().get_text_range()


def test_reads_a_csv_and_an_xlsx(copy, folder):
    book = openpyxl.Workbook()
    book.active.append(["frequência", "média", "aprovação"])
    for row in range(80):
        book.active.append([row % 97 + 0.5, row % 13 + 0.25, "sim" if row % 97 > 48 else "não"])
    book.save(folder / "notas.xlsx")
    for table in (write_marks(folder / "notas.csv", 80), folder / "notas.xlsx"):
        read = numbers(copy, "boundary", "--data", table, "--step", "3")
        assert (read["rows"], read["columns"]) == (80, ["frequência", "média"])
        assert read["classes"] == ["não", "sim"]


def test_cross_validates(copy, folder):
    settings = ["--set=dataset=iris", "--set=scheme=stratified", "--set=folds=5", "--set=epochs=60"]
    ours, right = (
        json.loads(path.read_bytes())
        for path in both(copy, folder, ".json", "validation", *settings, "--step=end")
    )
    assert len(ours["scores"]) == 5 and ours["folds"] == right["folds"]
    assert ours["mean_score"] == pytest.approx(right["mean_score"], abs=0.02)


def test_exports_a_gif(copy, folder):
    ours, right = both(copy, folder, ".gif", "boundary", "--step", "8", "--size", "960x540")
    assert Image.open(ours).n_frames == Image.open(right).n_frames > 1
    assert unlike(ours, right) < 0.002


def test_uninstalls(copy):
    assert copy.resources.exists()
    copy.uninstall()
    assert not copy.folder.exists()
