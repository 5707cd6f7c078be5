import pytest

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from nnviz.model.word2vec.cost import METHODS
from tests.support import (
    check_arithmetic,
    click,
    drag,
    laid_out,
    layout_faults,
    paint,
    pixels,
    scene_of,
    written,
)

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize(("tab", "way"), [("rows scored", -250), ("counts and times", -150)])
def test_dragging_changes_the_vocabulary(open_window, tab, way):
    window = open_window("cost")
    click(window, tab)
    assert "17" in written(window)
    drag(window, Id("size"), way, 0)
    size = window.store.scene.settings.vocabulary_size
    assert 100 < size < 10_000
    assert {i18n.integer(size), str((size - 1).bit_length())} <= set(written(window))


def test_measure_adds_a_plot_of_times(open_window):
    window = open_window("cost/small-vocabulary")
    click(window, "counts and times")
    assert "Measured, for one update" not in written(window)
    click(window, "Measure")
    assert window.player.playing
    window.player.finish()
    window.player.pause()
    assert "Measured, for one update" in written(window)
    window.player.go(window.store.scene.end)
    window.player.finish()
    click(window, "rows scored")
    assert written(window).count("µs, measured") == 3


def test_clicking_a_count_explains_it(open_window):
    window = open_window("cost")
    click(window, Id("products", (METHODS.index("negative"),)))
    assert any("whatever the vocabulary" in text for text in written(window))


@pytest.mark.parametrize("size", [(740, 480), (1173, 660)])
def test_every_method_has_a_curve_and_the_times_fit(size):
    i18n.set_language("pt_BR")
    canvas, image = paint(scene_of("cost/small-vocabulary", 2, show="table").frame(), size)
    assert not layout_faults(canvas, size)
    assert not [label.text for label in canvas.labels if "…" in label.text]
    plots = pixels(image)[size[1] // 2 :]
    assert all((plots == channels(color)).all(axis=-1).sum() > 100 for color in LIGHT.classes[2:6])


@pytest.mark.parametrize("words", [10, 13, 1000, 54_321, 1_000_000])
def test_the_work_fits_and_the_path_has_a_node_for_each_dot_product(words):
    i18n.set_language("pt_BR")
    frame = scene_of("cost", vocabulary_size=words).frame()
    canvas = laid_out(frame, (740, 480))
    assert not layout_faults(canvas, (740, 480))
    assert not [label.text for label in canvas.labels if "…" in label.text]
    left = frame.words_left.values
    assert (left[0], left[-2], left[-1], len(left) - 1) == (words, 2, 1, frame.count("balanced", words))
    assert check_arithmetic(frame.explain(Id("left", (3,))))


def test_the_lit_rows_are_to_scale():
    canvas, image = paint(scene_of("cost", vocabulary_size=60, negative_samples=2).frame())

    def lit(name):
        rect = next(handle.rect for handle in canvas.handles if handle.name == name).toRect()
        field = pixels(image)[rect.top() : rect.bottom(), rect.left() : rect.right()]
        return sum((field == channels(color)).all(axis=-1).sum() for color in (LIGHT.accent, LIGHT.good))

    assert lit("Full softmax") / lit("Negative sampling") == pytest.approx(60 / 3, rel=0.1)
