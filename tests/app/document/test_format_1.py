"""A lesson saved in format 1 keeps opening whole. Never write tests/data/format-1.nnviz again."""

import json
from pathlib import Path

from nnviz.app.document import lesson_file
from nnviz.app.export.work import work_pdf
from nnviz.app.jobs.work import drained
from nnviz.core.scene import open_scene
from tests.app.export.test_handouts import texts
from tests.support import written

PATH = Path(__file__).parents[2] / "data" / "format-1.nnviz"
TRAINED = ("boundary", "depth", "regularization", "validation", "embeddings")
POSITIONS = {
    **dict.fromkeys(("neuron", "activations", "softmax", "perceptron", "network"), 1),
    **dict.fromkeys(("descent", "word2vec", "cost"), 2),
    **{"boundary": 3, "depth": 2, "regularization": 2, "validation": 2, "huffman": 2, "embeddings": 1},
    "text": 0,
}


def test_every_slide_opens_at_its_position_without_training(open_window):
    window = open_window(str(PATH))
    assert [slide.panel.id for slide in window.store.slides] == list(POSITIONS)
    for index, slide in enumerate(window.store.slides):
        if slide.panel.id in TRAINED:
            assert open_scene(slide.state).position == POSITIONS[slide.panel.id]
        assert (slide.title, slide.caption, slide.notes) == (f"Slide {index + 1}", "Olhe", "Só para mim")
        window.store.open_slide(index)
        window.player.finish()
        assert written(window) and window.store.scene.position == POSITIONS[slide.panel.id]
    assert {"Words", "one", "two"} <= set(written(window))


def test_its_table_text_picture_and_answer_are_there(qapp):
    lesson = lesson_file.read_lesson(PATH)
    data = {slide.panel.id: slide.state.data for slide in lesson.slides}
    assert [column.name for column in data["boundary"].columns] == ["hours", "sleep", "result"]
    assert data["boundary"].rows == 40 and data["validation"] is data["boundary"]
    assert "queen" in data["embeddings"].corpus.words and data["text"].file[:4].tobytes() == b"\x89PNG"
    settings = {slide.panel.id: slide.state.settings for slide in lesson.slides}
    views = [settings[panel].view for panel in ("depth", "regularization", "validation")]
    assert views == ["plots", "all", "maps"]
    assert lesson.panels["boundary"].state.position == 3
    handed_in = texts(drained(work_pdf(lesson.student, lesson.answers)))[0]
    assert all(part in handed_in for part in ("Uma aluna", "0,541 (right, at attempt 2)", "Fácil"))


def test_word2vec_and_cost_open_on_the_pictures_that_they_showed(tmp_path):
    saved = [("word2vec", {}), ("word2vec", {"show": "map"}), ("cost", {})]
    slides = [{"panel": panel, "settings": settings} for panel, settings in saved]
    (path := tmp_path / "old.json").write_text(json.dumps({"format": 1, "slides": slides}))
    shown = [slide.state.settings.show for slide in lesson_file.read_lesson(path).slides]
    assert shown == ["network", "map", "table"]


def test_a_slide_that_offered_the_data_sets_still_offers_the_columns(tmp_path):
    slides = [{"panel": panel, "controls": ["dataset"]} for panel in ("boundary", "depth")]
    (path := tmp_path / "old.json").write_text(json.dumps({"format": 1, "slides": slides}))
    offered = [slide.controls for slide in lesson_file.read_lesson(path).slides]
    assert offered == [("dataset", "columns"), ("dataset",)]
