"""`embeddings` in a real window: the cost of drawing while it trains, stalls on large inputs, and memory."""

import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer

from nnviz.formats.words.text import corpus_of
from nnviz.formats.words.vectors import vector_bytes
from nnviz.panels.embeddings.scene.source import Source
from tests.benchmarks.harness import Row
from tests.benchmarks.screen import drag_rows, played, window_on
from tests.benchmarks.word_corpora import dictionary_text

_NORMAL = 1
_MODES = ("neighbors", "matrix", "analogy", "axes", "senses", "map")
_TRAIN_AND_MEASURE = """
import sys
from pathlib import Path
from tests.benchmarks.screen import played, window_on
if __name__ == "__main__":
    with window_on("embeddings") as window:
        window.files.open([Path(sys.argv[1])])
        for word in "water fire horse king ship iron".split():
            played(window, 1, 1)
            window.store.edit({"query": word})
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def _stall(actions):
    """The longest wait of the event loop in ms, while it runs each action and then rests for a moment."""
    beats, loop = [time.perf_counter()], QEventLoop()
    pulse = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    for action, rest in actions:
        action()
        QTimer.singleShot(int(1000 * rest), loop, loop.quit)
        loop.exec()
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def _stall_rows(name, path):
    with window_on("embeddings") as window:
        edits = [{"query": "water"}, {"zoom": (-0.3, 0.3, -0.3, 0.3)}, *({"mode": mode} for mode in _MODES)]
        stages = {"opening": [(lambda: window.files.open([path]), 2)]}
        if path.suffix == ".txt":
            stages["training"] = [(window.player.play, 3)]
        stages["exploring"] = [(lambda changes=changes: window.store.edit(changes), 0.4) for changes in edits]
        for stage, actions in stages.items():
            yield Row(f"Embeddings, {name}: longest stall, {stage}", "ms", _stall(actions), 100, 1, True)
        assert window.store.scene.data is not None


def _rate_row(text):
    with window_on("embeddings", Source(corpus_of(text))) as window:
        scene, drawn, bare = window.store.scene, [], []
        played(window, _NORMAL, 0.5)
        for _round in range(5):
            drawn.append(played(window, _NORMAL, 1.2)[1])
            start, began = scene.position, time.perf_counter()
            for _slice in scene.seek(scene.end):
                if time.perf_counter() > began + 1.2:
                    break
            bare.append((scene.position - start) / (time.perf_counter() - began))
        words = scene.frame().training.epoch_words
        ours, peer = (words * statistics.median(rates) for rates in (drawn, bare))
        yield Row("Embeddings: training with the map live, and without drawing", "words/s", ours, peer, 0.7)
        yield from drag_rows(
            "embeddings, a book's map",
            window,
            window.page.stage.painting.pictures[0].rect.topLeft() + QPointF(50, 40),
        )


def rows():
    for language in ("", "-pt"):
        with window_on(f"embeddings/map{language}") as window:
            seconds = window.store.scene.end / played(window, _NORMAL, 10)[1]
            yield Row(f"Embeddings: map{language} from Play to the end", "s", seconds, 3, 1, True)
    text = dictionary_text("gcide")
    yield from _rate_row(text)
    with tempfile.TemporaryDirectory() as folder:
        book, table = Path(folder) / "book.txt", Path(folder) / "vectors.bin"
        book.write_text(" ".join((2 * text).split(" ", 5_000_000)[:-1]))
        command = [sys.executable, "-c", _TRAIN_AND_MEASURE, str(book)]
        peak = int(subprocess.run(command, capture_output=True, check=True).stdout) / 1000
        yield Row("Embeddings: peak memory of the window, 5 million words", "MB", peak, 600, 1, True)
        book.write_text((4 * text)[:99_900_000])
        yield from _stall_rows("100 MB text", book)
        words = list(dict.fromkeys(text.replace(".", " ").split()))
        words = (words + [word.upper() for word in words])[:200_000]
        vectors = np.random.default_rng(0).standard_normal((len(words), 300), np.float32)
        with table.open("wb") as file:
            file.writelines(vector_bytes(words, vectors, binary=True))
        yield from _stall_rows("200,000 x 300 vectors", table)
