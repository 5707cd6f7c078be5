import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from nnviz.app.document.lesson import Slide
from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from nnviz.panels.embeddings.scene import EmbeddingsScene
from nnviz.panels.embeddings.scene.settings import ModeName
from tests.support import (
    click,
    drag,
    hover,
    laid_out,
    layout_faults,
    paint,
    pixels,
    scene_of,
    trained_state,
    written,
)


@pytest.fixture
def window(open_window):
    window = open_window("embeddings")
    window.store.show(Slide(trained_state("embeddings/map")))
    return window


def picture(window, name):
    QApplication.processEvents()
    return next(picture.rect for picture in window.page.stage.painting.pictures if picture.name == name)


def word_id(window, word):
    return Id("word", (window.store.scene.frame().space.words.index(word),))


def field(window, name):
    return next(line for line in window.findChildren(QLineEdit) if line.accessibleName() == name)


def enter(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def test_training_starts_from_the_picture_and_goes_on_through_a_search(open_window, qtbot):
    window = open_window("embeddings")
    click(window, "Train")
    qtbot.waitUntil(lambda: "Loss" in written(window))
    position = window.store.scene.position
    enter(field(window, "Find a word"), "wolf")
    assert window.player.playing and "Nearest to wolf" in written(window)
    qtbot.waitUntil(lambda: window.store.scene.position > position)


def test_each_group_is_drawn_in_its_colour_and_a_click_asks_for_a_words_neighbours(window):
    image = pixels(paint(window.store.scene.frame())[1])
    assert all((image == channels(color)).all(axis=-1).sum() > 200 for color in LIGHT.classes[:3])
    click(window, word_id(window, "spain"))
    assert {"Nearest to spain", "portugal"} <= set(written(window))


def test_the_map_zooms_and_pans_and_comes_back(window):
    before = written(window)
    click(window, "Zoom in on the word")
    assert "king" in written(window) and "spain" not in written(window)
    left = window.store.scene.settings.zoom[0]
    drag(window, picture(window, "map").topLeft() + QPointF(45, 35), 60, 0)
    assert window.store.scene.settings.zoom[0] < left
    click(window, "Whole map")
    assert set(written(window)) == set(before)


def test_an_unknown_word_gets_close_spellings_and_the_picture_stays(window):
    before = written(window)
    enter(field(window, "Find a word"), "qeen")
    assert "Close spellings: queen" in window.message.label.text() and written(window) == before


def test_a_neighbour_is_compared_by_a_click_and_a_strip_is_read_by_pointing(window):
    window.store.edit({"mode": "neighbors"})
    click(window, word_id(window, "prince"))
    vectors = window.store.scene.frame().vectors
    assert f"{vectors.angle('king', 'prince').value:.1f}°" in written(window)
    hover(window, picture(window, "strips").topLeft() + QPointF(2, 40))
    assert {f"v₁ = {vectors.components[word][0, 0].text(2)}" for word in ("king", "prince")} <= set(
        written(window)
    )
    hover(window, cosine := vectors.cosine("king", "prince").id)  # off the strip, as a real pointer goes
    click(window, cosine)
    assert "Cosine similarity." in written(window)


def test_pointing_at_an_occurrence_shows_its_sentence(window):
    window.store.edit({"mode": "senses"})
    area, stage = picture(window, "occurrences"), window.page.stage
    spots = (QPointF(x, y) for x in range(60, int(area.right()), 9) for y in range(50, int(area.bottom()), 9))
    at = next(at for at in spots if (handle := stage.handle_at(at)) and "occurrence" in str(handle.id))
    before = set(written(window))
    hover(window, at)
    sentence = window.store.scene.frame().sentence(stage.painting.attention.hovered.place[0])
    assert " ".join(text for text in written(window) if text not in before) == sentence
    assert "BERT" in " ".join(before)


def test_pasted_text_replaces_the_sample_and_undo_brings_the_vectors_back(window):
    QApplication.clipboard().setText("The cat sat on the mat. The dog sat on the rug.")
    window.files.paste()
    assert "Pasted text" in written(window) and field(window, "Dimensions").placeholderText() == "16"
    window.store.undo()
    assert "Nearest to king" in written(window) and window.store.scene.position == window.store.scene.end


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("mode", ModeName.__args__)
@pytest.mark.parametrize(
    ("text", "dimensions"),
    [("yes no", 1), (" ".join(f"{'long' * 12}{n}" for n in range(30)), 2)],
    ids=["two", "long"],
)
def test_odd_vocabularies_are_drawn_without_faults(mode, text, dimensions):
    scene = scene_of("embeddings", 1, EmbeddingsScene.parse(text), mode=mode, dimensions=dimensions)
    for size in ((740, 480), (1400, 900)):
        assert not layout_faults(laid_out(scene.frame(), size), size)


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(("uses", "title"), [(500, "Each use, by its"), (700, "500 of 700 uses, by their")])
def test_senses_says_when_it_plots_a_sample(uses, title):
    source = EmbeddingsScene.parse("The bank lends. A bank floods. " * (uses // 2))
    canvas = laid_out(scene_of("embeddings", 0, source, ambiguous="bank").frame())
    assert f"{title} context" in [label.text for label in canvas.labels]
