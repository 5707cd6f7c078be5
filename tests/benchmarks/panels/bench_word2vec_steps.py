"""Dragging a weight in the `word2vec` panel, and playing it."""

from PySide6.QtWidgets import QApplication

from nnviz.core.formula import Id
from tests.benchmarks.harness import Row
from tests.benchmarks.screen import drag_rows, limit, played, window_on

FIFTY_WORDS = " ".join(f"w{k % 50}" + "." * (k % 7 == 6) for k in range(100))


def rows():
    for name, source, position, changes in (
        ("word2vec, 11 words, while training", "cbow-en", 15 * 1000 + 7, {"show": "network"}),
        ("word2vec, 50 words", "skipgram-en", 0, {"text": FIFTY_WORDS}),
        ("word2vec, whole tables of 50 words", "skipgram-en", 0, {"text": FIFTY_WORDS, "show": "tables"}),
    ):
        with window_on(f"word2vec/{source}", **changes) as window:
            window.player.go(position)
            window.player.finish()
            QApplication.processEvents()
            yield from drag_rows(name, window, Id("v", (0, 0)))
    with window_on("word2vec/skipgram-en", text=FIFTY_WORDS) as window:
        frames, _positions, stall = played(window, 3)
        yield Row("word2vec, 50 words, top speed", "frames/s", frames, 20)
        yield limit("word2vec, 50 words, top speed: longest stall", stall, 100)
