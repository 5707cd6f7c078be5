"""Takes each installed copy through a user's work. The checkout, run from source, says what is right."""

import json

import pytest
from comparing import both
from project import VERSION
from samples import photograph, stripes
from screens import wait_for

from nnviz import RESOURCES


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


def test_shows_a_photograph_in_its_window(copy, screen, folder):
    (lesson := folder / "foto.nnviz").write_text('{"format": 1, "slides": [{"panel": "text"}]}')
    copy.nnviz("export", lesson, "--data", photograph(folder / "foto.jpg"), "-o", lesson)
    with copy.opened(lesson) as process:
        window = screen.window("foto.*nnviz", process)
        wait_for(lambda: stripes(screen.shot(f"{copy.name}-photograph")) > 0.02, "photograph", 60)
        copy.quit(window, process)


def test_reads_a_large_file_in_another_process(copy, screen, folder):
    with copy.opened(write_marks(folder / "turmas.csv", 19_000)) as process:
        assert (folder / "turmas.csv").stat().st_size > 200_000
        chooser = screen.window("^turmas", process)  # which shows what the other process read
        screen.press(chooser, "Tab")
        screen.shot(f"{copy.name}-table")
        screen.press(chooser, "Escape")
        copy.quit(screen.window("Untitled.*nnviz", process), process)


def test_cross_validates(copy, folder):
    settings = ["--set=dataset=iris", "--set=scheme=stratified", "--set=folds=5", "--set=epochs=60"]
    ours, right = (
        json.loads(path.read_bytes())
        for path in both(copy, folder, ".json", "validation", *settings, "--step=end")
    )
    assert len(ours["scores"]) == 5 and ours["folds"] == right["folds"]
    assert ours["mean_score"] == pytest.approx(right["mean_score"], abs=0.02)


def test_uninstalls(copy):
    assert copy.resources.exists()
    copy.uninstall()
    assert not copy.folder.exists()
