"""A lesson saved in format 2 keeps opening whole. Never write tests/data/format-2.nnviz again."""

from pathlib import Path

from nnviz.app.document import lesson_file
from nnviz.core.scene import open_scene
from tests.support import laid_out, seek

PATH = Path(__file__).parents[2] / "data" / "format-2.nnviz"
POSITIONS = {
    **dict.fromkeys(("neuron", "activations", "softmax", "perceptron", "network"), 1),
    **dict.fromkeys(("descent", "word2vec", "cost"), 2),
    **{"boundary": 3, "depth": 2, "regularization": 2, "validation": 2, "huffman": 2, "embeddings": 1},
    **{"transformer": 1, "context": 0, "attention": 2, "digits": 1, "text": 0},
}


def test_every_slide_opens_at_its_position_without_training(qapp):
    slides = lesson_file.read_lesson(PATH).slides
    assert [slide.panel.id for slide in slides] == list(POSITIONS)
    for number, slide in enumerate(slides, 1):
        assert (slide.title, slide.caption, slide.notes) == (f"Slide {number}", "Olhe", "Só para mim")
        scene = open_scene(slide.state)
        assert scene.position == POSITIONS[slide.panel.id] or not slide.state.run
        labels = laid_out(seek(scene, slide.state.position).frame()).labels
        assert labels and scene.position == POSITIONS[slide.panel.id]
    assert {"Words", "one"} <= {label.text for label in laid_out(seek(scene, "end").frame()).labels}


def test_its_tasks_rules_and_answers_are_there():
    lesson = lesson_file.read_lesson(PATH)
    first, second = lesson.slides[:2]
    assert first.why == "Porque sim." and [choice.right for choice in first.question.choices] == [False, True]
    assert [goal.value for goal in first.challenge.goals] == ["z", "w", "settings.activation"]
    assert first.challenge.solution.settings == {"bias": 5, "activation": "tanh"}
    assert (second.question.answer, second.question.tolerance, second.points.question) == (0.5, 0.01, 0.5)
    assert (lesson.homework.tries, lesson.homework.hints, lesson.study) == (2, True, True)
    step, chosen = lesson.answers
    assert (step.typed, step.tries, step.comment, lesson.student) == ("0,541", 2, "Fácil", "Uma aluna")
    assert (chosen.kind, chosen.typed, chosen.earlier, chosen.shown) == ("question", "1", ("0",), True)
    assert chosen.slide.key is first.key
