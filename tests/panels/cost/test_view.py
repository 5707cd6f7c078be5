import pytest

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.drawing.theme import LIGHT, channels
from nnviz.model.word2vec.cost import METHODS
from tests.support import click, drag, layout_faults, paint, pixels, scene_of, written

pytestmark = pytest.mark.usefixtures("qapp")


def test_dragging_the_line_changes_the_vocabulary(open_window):
    window = open_window("cost")
    assert "17" in written(window)
    drag(window, Id("size"), -150, 0)
    size = window.store.scene.settings.vocabulary_size
    assert 100 < size < 10_000
    assert {i18n.integer(size), str((size - 1).bit_length())} <= set(written(window))


def test_measure_adds_a_plot_of_times(open_window):
    window = open_window("cost/small-vocabulary")
    assert "Measured, for one update" not in written(window)
    click(window, "Measure")
    assert window.player.playing
    window.player.finish()
    window.player.pause()
    assert "Measured, for one update" in written(window)


def test_clicking_a_count_explains_it(open_window):
    window = open_window("cost")
    click(window, Id("products", (METHODS.index("negative"),)))
    assert any("whatever the vocabulary" in text for text in written(window))


@pytest.mark.parametrize("size", [(740, 480), (1173, 660)])
def test_every_method_has_a_curve_and_the_times_fit(size):
    i18n.set_language("pt_BR")
    canvas, image = paint(scene_of("cost/small-vocabulary", 2).frame(), size)
    assert not layout_faults(canvas, size)
    assert not [label.text for label in canvas.labels if "…" in label.text]
    plots = pixels(image)[size[1] // 2 :]
    assert all((plots == channels(color)).all(axis=-1).sum() > 100 for color in LIGHT.classes[2:6])
