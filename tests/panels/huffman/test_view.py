import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableWidget

from nnviz.app.document.presets import preset as slide_of
from nnviz.app.export.variants import variant
from nnviz.core.formula import Id, numbers_in
from nnviz.core.study.questions import asked, verdicts
from nnviz.core.words.tally import Tallies, Tally
from nnviz.drawing.theme import LIGHT
from nnviz.model.words.huffman import zipf_counts
from tests.support import (
    LEFT,
    NO_KEYS,
    click,
    drag,
    hover,
    laid_out,
    layout_faults,
    scene_of,
    type_over,
    written,
)

pytestmark = pytest.mark.usefixtures("qapp")

LARGE = Tallies("zipf", Tally.of({f"w{k}": c for k, c in enumerate(zipf_counts(100_000).round())}))


def node_box(window, node):
    return next(handle.rect for handle in window.page.stage.handles if handle.id == Id("node", (node,)))


def corner(window, node):
    """A point in a node of the tree, beside its text."""
    box = node_box(window, node)
    return QPointF(box.left() + 5, box.center().y())


def texts(frame, size=(1173, 660)):
    return [label.text for label in laid_out(frame, size).labels]


def test_hovering_a_leaf_lights_its_path(open_window):
    window = open_window("huffman/huffman")
    hover(window, corner(window, 3))
    image, scale = window.page.stage.grab().toImage(), window.page.stage.scale
    colors = {node: image.pixelColor((corner(window, node) * scale).toPoint()).name() for node in range(9)}
    assert {node for node, color in colors.items() if color == LIGHT.highlight} == {3, 5, 7, 8}


def test_typing_over_a_count_rebuilds_the_tree(open_window):
    window = open_window("huffman/huffman")
    type_over(window, Id("weight", (4,)), "500")
    assert "650" in written(window)
    assert window.store.scene.frame().numbers()["codes"]["preto"] == "0"


def test_the_table_adds_renames_removes_and_refuses(open_window):
    window = open_window("huffman/huffman")
    table = window.findChild(QTableWidget)
    for row, column, text in (5, 0, "<b>rato"), (5, 1, "2,5"), (0, 0, ""), (0, 0, "late"), (0, 1, "0"):
        table.item(row, column).setText(text)
    assert window.store.scene.settings.counts == {
        "cachorro": 45,
        "corre": 30,
        "late": 25,
        "preto": 15,
        "<b>rato": 2.5,
    }
    assert [table.item(0, column).text() for column in (0, 1)] == ["cachorro", "45"]
    assert "<b>rato" in written(window)


def test_a_merge_glides_forwards_and_back(open_window, qtbot):
    window = open_window("huffman/huffman")
    window.player.go(1)
    for direction, position in (1, 2), (-1, 1):
        window.player.step(direction)
        assert 1 < window.store.scene.position < 2
        qtbot.waitUntil(lambda position=position: window.store.scene.position == position)
        assert ("40" in written(window)) == (position == 2)


def test_clicks_extend_the_message_and_flip_bits(open_window):
    window = open_window("huffman/encode")
    leaf = [handle.rect for handle in window.page.stage.handles if handle.id == Id("node", (0,))][-1]
    click(window, leaf.center())
    assert window.store.scene.settings.message.endswith("late gato")
    window = open_window("huffman/decode")
    click(window, Id("bit", (1,)))
    assert window.store.scene.frame().numbers()["decoded"][0] == "cachorro"


def test_softmax_follows_a_dragged_vector_and_a_clicked_word(open_window):
    window = open_window("huffman/hierarchical-softmax")
    assert "0.228" in written(window)
    drag(window, Id("vector", (0, 0)), 0, -60)
    assert "0.228" not in written(window)
    click(window, corner(window, 3))
    assert window.store.scene.frame().numbers()["grad_node_scores"].nonzero()[0].tolist() == [0, 2, 3]


def test_softmax_shows_no_result_early():
    first = texts(scene_of("huffman/hierarchical-softmax", 1).frame())
    assert "0.473" in first
    assert not {"0.483", "0.228", "0.211"} & set(first)


@pytest.mark.parametrize("preset", ["huffman", "hierarchical-softmax", "fibonacci", "letters", "decode"])
def test_presets_are_not_folded_on_a_small_stage(preset):
    for position in (0, "end"):
        assert not [
            t for t in texts(scene_of(f"huffman/{preset}", position).frame(), (740, 480)) if t[:1] == "+"
        ]


@pytest.mark.parametrize("mode", ["build", "encode", "decode", "softmax"])
def test_a_large_tree_is_folded_without_overlap(mode):
    for position in (0, 2):
        frame = scene_of(
            "huffman", position, data=LARGE, mode=mode, search="w77777", target_word="w77777"
        ).frame()
        canvas = laid_out(frame, (840, 660))
        assert not layout_faults(canvas, (840, 660))
        if mode in ("build", "softmax") and not position:
            assert "w77777" in [label.text for label in canvas.labels]


def test_the_wheel_unfolds_and_a_drag_pans(open_window):
    window = open_window("huffman/huffman")
    window.store.edit(window.store.scene.opened(LARGE), LARGE)
    stage, empty = window.page.stage, QPointF(200, 30)
    before = written(window)
    at = empty * stage.scale
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 600),
        Qt.MouseButton.NoButton,
        NO_KEYS,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(stage, wheel)
    zoomed = written(window)
    assert set(zoomed) - set(before) - {"Whole tree"}
    drag(window, empty, -150, 0)
    assert written(window) != zoomed
    click(window, "Whole tree")
    assert written(window) == before


def test_a_symbol_is_added_with_the_mouse_and_the_keyboard(open_window):
    window = open_window("huffman/huffman")
    table = window.findChild(QTableWidget)
    QTest.mouseClick(table.viewport(), LEFT, NO_KEYS, table.visualItemRect(table.item(5, 0)).center())
    for key in "rato":  # the first one opens the cell's editor
        QTest.keyClick(QApplication.focusWidget(), key)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert "rato" in written(window)


@pytest.mark.parametrize("height", range(480, 560, 10))
def test_a_small_tree_keeps_every_leaf_on_a_low_stage(height):
    assert "corre" in texts(scene_of("huffman/decode", 5).frame(), (740, height))


@pytest.mark.parametrize("preset", ["huffman", "hierarchical-softmax", "encode"])
def test_a_worksheet_starts_from_the_inputs_alone(preset):
    frame, steps, _frames = variant(slide_of("huffman", preset), 1)
    worked = {number.id for step in steps for number in step.results()}
    operands = [n for step in steps for equation in step.equations for n in numbers_in(equation.formula)]
    assert frame.step == 1 and worked
    assert all(n.given or n.id in worked for n in (*operands, *laid_out(frame).numbers))


def test_the_key_to_decoding_has_the_words():
    frame, [step], _frames = variant(slide_of("huffman", "decode"), 1)
    assert [equation.word for equation in step.equations] == frame.settings.message.split()
    assert len(step.equations) == 5


@pytest.mark.parametrize("position", [0, 1, 3, "end"])
def test_counts_in_the_trillions_fit_the_smallest_stage(position):
    counts = {word: (k + 1) * 31_415_926_535_897 for k, word in enumerate(["gato", "cachorro", "late", "o"])}
    canvas = laid_out(scene_of("huffman/huffman", position, counts=counts).frame(), (740, 480))
    assert not layout_faults(canvas, (740, 480))
    assert {"cachorro", "6.28×10¹³"} <= {label.text for label in canvas.labels}


def test_a_search_finds_what_is_not_indexed_yet():
    tally = Tally.of({**{f"w{k}": 1 for k in range(42_000)}, "D’Água": 1, "W7": 1, " ": 1})
    found = [tally.find(typed) for typed in ("W41999", "d'água", "W7", "w7", "␣", "w42000")]
    assert found == [41_999, 42_000, 42_001, 7, 42_002, None]


def test_the_queue_names_the_nodes_of_the_formula():
    assert {"n₅  (l a b)", "n₇  (a b)"} <= set(texts(scene_of("huffman/letters", 6).frame()))


def test_the_class_is_asked_for_a_code_and_sees_neither_branch():
    assert verdicts(scene_of("huffman/encode", 2).frame(), "3") == [True]
    frame = scene_of("huffman/hierarchical-softmax", 1).frame()
    hidden = frame.hidden_with(frozenset(number.id for number in asked(frame)))
    assert {frame.example.branch(node).id for node in frame.tree.children[0].tolist()} <= hidden


def test_a_zoomed_tree_leaves_out_a_branch_number_that_its_edge_would_cut():
    frame = scene_of("huffman/hierarchical-softmax", 5, zoom=3, decimals=8).frame()
    assert not [f for f in layout_faults(laid_out(frame, (740, 480)), (740, 480)) if "0.47" in f]
