from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.diagrams.tree import TreeDiagram
from nnviz.drawing.theme import LIGHT
from nnviz.model.words.huffman import huffman, zipf_counts
from tests.support import layout_faults

pytestmark = pytest.mark.usefixtures("qapp")

COUNTS = {
    "one": [3],
    "five": [50, 45, 30, 25, 15],
    "equal": [1] * 16,
    "zipf": zipf_counts(100_000).round(),
    "chain": 2.0 ** np.arange(1000, 0, -1),
}


def drawn(counts, size=(800, 420), hovered=None, **options):
    tree = huffman(counts)
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(LIGHT.background)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        canvas = Canvas(painter, LIGHT, 3, Attention(hovered=hovered))
        diagram = TreeDiagram(tree, [f"word{i}" for i in range(len(counts))], **options)
        return canvas, image, diagram.draw(canvas, QRectF(0, 0, *size))


def half(node):
    return Num(0.5, id=Id("half", (node,)))


@pytest.mark.parametrize("name", COUNTS)
@pytest.mark.parametrize("size", [(420, 260), (800, 420)])
@pytest.mark.parametrize("options", [{}, {"number": half}, {"number": half, "branch": half}])
def test_the_path_is_shown_and_nothing_overlaps(name, size, options):
    last = len(COUNTS[name]) - 1
    canvas, _, _ = drawn(COUNTS[name], size, path=last, **options)
    assert f"word{last}" in [label.text for label in canvas.labels]
    assert not layout_faults(canvas, size)
    boxes = [handle.rect for handle in canvas.handles if handle.id.name == "node"]
    assert not [pair for pair in combinations(boxes, 2) if pair[0].intersects(pair[1])]


def test_folded_nodes_account_for_every_word():
    texts = [label.text for label in drawn(COUNTS["zipf"])[0].labels]
    folded = sum(int("".join(text.split())) for text in texts if text.startswith("+"))
    assert folded + sum(text.startswith("word") for text in texts) == 100_000


def test_hovering_a_leaf_lights_its_path_and_no_other():
    _, image, placed = drawn(COUNTS["five"], hovered=Id("node", (3,)))
    beside = {node: (at.x(), at.y() + 17) for node, at in placed.centres.items()}
    lit = {node for node, (x, y) in beside.items() if image.pixelColor(x, y).name() == LIGHT.highlight}
    assert lit == {3, 5, 7, 8}
