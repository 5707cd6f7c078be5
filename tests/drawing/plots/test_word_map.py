from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.plots.plot import Axis, Plot
from nnviz.drawing.plots.word_map import Mark, WordMap, to_scale
from nnviz.drawing.theme import LIGHT

pytestmark = pytest.mark.usefixtures("qapp")
WORDS = [f"word{index}" for index in range(2000)]
CLOUD = np.random.default_rng(0).normal(size=(2000, 2))


def draw(word_map, points, attention=None, **options):
    image = QImage(800, 600, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0xFFFFFFFF)
    with QPainter(image) as painter:
        canvas = Canvas(painter, LIGHT, 3, attention or Attention())
        plot = Plot(canvas, QRectF(0, 0, 800, 600), Axis(-3, 3), Axis(-3, 3))
        labels = word_map.draw(plot, WORDS, points, **options)
        for overlay in canvas.overlays:
            overlay()
    return plot, labels


def test_labels_stay_apart_and_inside_and_marked_words_come_first():
    plot, labels = draw(WordMap(), CLOUD, marks={1999: Mark(LIGHT.accent)})
    assert len(labels) > 60 and 1999 in labels and 0 in labels
    assert not any(one.intersects(other) for one, other in combinations(labels.values(), 2))
    assert all(plot.area.contains(rect) for rect in labels.values())


def test_words_on_one_spot_all_get_a_label():
    assert len(draw(WordMap(), np.zeros((12, 2)))[1]) == 12


def test_labels_hold_steadier_than_if_placed_afresh():
    def jumps(word_map):
        rng, count, before = np.random.default_rng(1), 0, {}
        for _frame in range(10):
            labels = draw(word_map or WordMap(), CLOUD + rng.normal(0, 0.01, CLOUD.shape))[1]
            count += sum(
                index not in labels or (labels[index].center() - rect.center()).manhattanLength() > 15
                for index, rect in before.items()
            )
            before = labels
        return count

    assert jumps(WordMap()) < 0.7 * jumps(None)


def test_a_dot_without_a_label_is_named_on_hover_and_can_be_clicked():
    clicked, points = [], np.array([[0.0, 0.0], [1.0, 1.0]])
    plot, labels = draw(WordMap(), points, most=1, click=clicked.append)
    at = plot.point(1, 1) + QPointF(3, 0)
    handle = next(handle.find(at) for handle in plot.canvas.handles if handle.find)
    handle.click(at)
    assert list(labels) == [0] and clicked == [1]
    plot, labels = draw(WordMap(), points, Attention(handle.id, pointer=at), most=1)
    assert "word1" in [label.text for label in plot.canvas.labels]


def test_no_faint_dot_lies_under_a_label(monkeypatch):
    dots = []
    monkeypatch.setattr(
        "nnviz.drawing.plots.word_map._draw_dots", lambda canvas, area, points: dots.extend(points)
    )
    labels = draw(WordMap(), CLOUD)[1]
    assert len(dots) > 300
    assert not [dot for dot in dots for rect in labels.values() if rect.contains(*dot)]


def test_one_scale_widens_only_the_range_that_needs_it():
    assert to_scale((0, 2), (0, 2), 300, 100) == ((-2, 4), (0, 2))
