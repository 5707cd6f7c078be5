"""Dragging the vocabulary size where its Huffman trees are largest, and the window while Measure runs."""

from nnviz.core.formula import Id
from tests.benchmarks.screen import drag_rows, limit, played, window_on


def rows():
    with window_on("cost") as window:
        yield from drag_rows("cost, 1,000 to 100,000 words", window, Id("size"), (-330, 0))
    with window_on("cost/million-words") as window:
        yield from drag_rows("cost, 200,000 to 1,000,000 words", window, Id("size"), (-130, 0))
    with window_on("cost") as window:
        stall = played(window, 0, seconds=10)[2]
        yield limit("Longest stall while cost measures", stall, 100)
