import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.app.export.variants import variant
from nnviz.app.export.work import work_pdf
from nnviz.app.jobs.work import drained
from nnviz.cli import main
from nnviz.core.formula import Id
from nnviz.core.study.questions import asked, verdicts
from nnviz.core.study.tasks import Choice, Question
from nnviz.formats.errors import InputError
from tests.support import scene_of, seek

pytestmark = pytest.mark.usefixtures("qapp")


def texts(content):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)]


def export(tmp_path, name, *words):
    assert main(["export", *map(str, words), "-o", str(tmp_path / name)]) == 0
    return (tmp_path / name).read_bytes()


def test_a_lesson_is_a_page_for_each_slide_without_the_notes(tmp_path):
    slides = (
        Slide(scene_of("network", 3).state(), "First", "Look here", "SECRET"),
        Slide(scene_of("boundary", 2).state(), "Second"),
    )
    (path := tmp_path / "lesson.nnviz").write_bytes(lesson_file.encode(Lesson(slides)))
    first, second = texts(export(tmp_path, "all.pdf", path))
    assert "First" in first and "Look here" in first and "Second" in second and "SECRET" not in first
    assert len(texts(export(tmp_path, "one.pdf", path, "--slide", 2))) == 1


def test_a_slide_is_printed_as_it_ends_or_step_by_step(tmp_path):
    slides = (
        Slide(scene_of("network", 3).state(), "Loss", until=4, ask=True),
        Slide(scene_of("boundary", 0, epochs=3).state(), "Training"),
    )
    (path := tmp_path / "lesson.nnviz").write_bytes(lesson_file.encode(Lesson(slides)))
    loss, trained = texts(export(tmp_path, "ends.pdf", path))
    assert "0.5405" in loss
    *steps, untrained, last = texts(export(tmp_path, "steps.pdf", path, "--steps"))
    assert last == trained != untrained and steps[-1] == loss
    assert ["0.5405" in page for page in steps] == [False, False, False, True]
    assert texts(export(tmp_path, "one.pdf", path, "--slide", 2, "--steps")) == [untrained, trained]


def test_a_slides_question_is_printed_before_its_answer(tmp_path):
    question = Question("Which way?", (Choice("Up"), Choice("Down", "It is downhill.", True)))
    slide = Slide(scene_of("descent", 0).state(), until=0, question=question)
    (path := tmp_path / "lesson.nnviz").write_bytes(lesson_file.encode(Lesson((slide,))))
    before, after = texts(export(tmp_path, "steps.pdf", path, "--steps"))
    assert "Which way?" in before and "It is downhill." not in before and "It is downhill." in after
    assert texts(export(tmp_path, "ends.pdf", path)) == [after]


def test_worksheets_differ_and_hide_what_the_key_gives(tmp_path):
    sheets = "\n".join(texts(export(tmp_path, "sheets.pdf", "network", "--worksheet", 3)))
    key = "\n".join(texts(export(tmp_path, "key.pdf", "network", "--worksheet", 3, "--key")))
    outputs = set()
    for seed in (1, 2, 3):
        assert f"Exercise {seed}" in sheets and f"Exercise {seed}" in key
        frame, steps, _frames = variant(Slide(scene_of("network").state()), seed)
        numbers = scene_of("network", **scene_of("network").exercise(seed)).frame().numbers()
        assert {n.id: n.value for step in steps for n in step.results()}[Id("loss")] == numbers["loss"]
        outputs.add(output := f"{numbers['output'][0]:.4f}")
        assert output not in sheets and frame.position == 0
    assert len(outputs) == 3 and "?" in sheets


def test_a_students_work_is_checked_again_when_it_is_printed():
    question = Slide(scene_of("network", 4).state(), "The loss")
    answers = (Answer(question, "0.541", 2, "<b>easy</b>"), Answer(question, "9", 1))
    saved = lesson_file.decode(lesson_file.encode(Lesson(student="João", answers=answers)), "saved")
    text = "\n".join(texts(drained(work_pdf(saved.student, saved.answers))))
    assert all(
        part in text for part in ("João", "0.541 (right, at attempt 2)", "9 (not right", "<b>easy</b>")
    )


@pytest.mark.parametrize(("source", "frames"), [("neuron", 3), ("boundary", 10)])
def test_a_gif_plays_from_the_start_to_the_picture_of_the_png(source, frames, tmp_path):
    words = (source, "--size", "480x270", "--step", "end" if source == "neuron" else 20)
    gif = Image.open(io.BytesIO(export(tmp_path, "a.gif", *words)))
    first = np.asarray(gif.convert("RGB"), float)
    gif.seek(gif.n_frames - 1)
    still = np.asarray(Image.open(io.BytesIO(export(tmp_path, "a.png", *words))).convert("RGB"), float)
    assert gif.n_frames >= frames
    assert np.abs(np.asarray(gif.convert("RGB")) - still).mean() < min(3, np.abs(first - still).mean())


def test_stopping_an_export_writes_nothing(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *args: (str(tmp_path / "long.gif"), ""))
    window = open_window("boundary")
    window.store.edit({"epochs": 100_000})
    stop = QTimer(window, interval=50)
    stop.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.reject())
    stop.start()
    window.exports.panel(".gif")
    assert not (tmp_path / "long.gif").exists() and window.store.scene.position == 0


def test_figures_keep_their_proportions_at_any_size(tmp_path):
    small, large = (
        Image.open(io.BytesIO(export(tmp_path, "a.png", "network", "--size", size))).convert("L")
        for size in ("960x540", "2880x1620")
    )
    assert np.abs(np.asarray(small.reduce(4), float) - np.asarray(large.reduce(12), float)).mean() < 1


def test_the_sol_dia_loss_is_accepted_exact_or_rounded_at_each_step():
    scene = scene_of("word2vec/sol-dia-training-step")
    frames = (seek(scene, step).frame() for step in range(int(scene.end) + 1))
    frame = next(frame for frame in frames if any(abs(n.value - 1.37185678942) < 1e-9 for n in asked(frame)))
    for typed in ("1.3719", "1.370", "1,372", "1.37185679", "1.37"):
        assert verdicts(frame, typed) == [True], typed
    for typed in ("1.4", "1.36", "1.375", "-1.3719", "1.3725"):
        assert verdicts(frame, typed) == [False], typed


def test_several_answers_are_taken_in_order():
    frame = scene_of("network", 1).frame()
    assert verdicts(frame, "0,5; 0,622") == verdicts(frame, "0.5, 0.6225") == [True, True]
    assert verdicts(frame, "0.622 0.5") == [False, False]
    with pytest.raises(InputError, match="2 numbers"):
        verdicts(frame, "1 2 3")


def test_a_worksheet_has_no_heading_over_nothing(tmp_path):
    page = texts(export(tmp_path, "a.pdf", "huffman/decode", "--worksheet", 1))[0]
    assert "Exercise 1" in page and "Given" not in page and "Work out each value" not in page
