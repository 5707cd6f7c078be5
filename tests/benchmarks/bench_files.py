"""Saving, opening and exporting, at the usual size and ten times it, and the memory of all panels."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from nnviz import RESOURCES
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.cli import main
from nnviz.panels.registry import PANELS
from tests.benchmarks.harness import Row, alternate
from tests.benchmarks.screen import limit, window_on
from tests.support import scene_of

GROWTH, STALL, MEGABYTES = 12, 100, 350
VISIT = """
from PySide6.QtWidgets import QApplication
from nnviz.panels.registry import PANELS
from tests.benchmarks.screen import window_on
with window_on("neuron") as window:
    for panel in PANELS:
        window.workspace.switch(panel)
        window.player.go(1)
        window.player.finish()
        QApplication.processEvents()
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def lecture(times):
    """10 slides on a table of 2,000 rows, 2 trained on a text of 100,000 words, and one of steps."""
    random = np.random.default_rng(0)
    cells = random.normal(size=(2000 * times, 8)).round(3)
    rows = (",".join(map(str, [*row, "yes" if row[0] > row[1] else "no"])) for row in cells.tolist())
    table = PANELS["boundary"].scene.parse("a,b,c,d,e,f,g,h,class\n" + "\n".join(rows))
    ranks = (random.zipf(1.2, (10_000 * times, 10)) % (3000 * times)).tolist()
    letters = str.maketrans("0123456789", "abcdefghij")
    text = PANELS["embeddings"].scene.parse(
        ". ".join(" ".join(map(str, r)) for r in ranks).translate(letters)
    )
    scenes = [scene_of("boundary", 2, table, seed=seed, batch_size=100) for seed in range(10)]
    scenes += [scene_of("embeddings", 0.1, text, seed=seed, epochs=1, dimensions=100) for seed in range(2)]
    return Lesson(tuple(Slide(scene.state()) for scene in (*scenes, scene_of("network"))), slide=0)


def peak(job):
    tracemalloc.start()
    job()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 1e6


def stall(job):
    """The most milliseconds of this process's time between two turns of the event loop."""
    beats, pulse = [time.process_time()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.process_time()))
    pulse.start()
    job()
    beats.append(time.process_time())
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def growth(name, jobs, rounds=3):
    usual, large = alternate(*jobs, rounds=rounds)
    return Row(f"Growth, {name}: time at 10x", "ms", 1000 * large, 1000 * usual, GROWTH, True)


def file_rows(lessons, paths):
    for name, jobs in (
        ("save", [partial(lesson_file.encode, lesson) for lesson in lessons]),
        ("open", [partial(lesson_file.read_lesson, path) for path in paths]),
    ):
        yield growth(name, jobs)
        yield Row(f"Growth, {name}: memory at 10x", "MB", peak(jobs[1]), peak(jobs[0]), GROWTH, True)
    for name, slide in (("table", lessons[1].slides[0]), ("text", lessons[1].slides[10])):
        many, one = (lesson_file.encode(Lesson(tuple(slide.copy() for _ in range(n)))) for n in (50, 1))
        yield Row(
            f"50 slides on one {name}, against one: file", "MB", len(many) / 1e6, len(one) / 1e6, 1.1, True
        )
        sizes = (peak(partial(lesson_file.decode, content, "")) for content in (many, one))
        yield Row(f"50 slides on one {name}, against one: memory to open", "MB", *sizes, 1.5, True)


def command_rows(paths, folder):
    def export(path, suffix, words):
        assert main(["export", str(path), *words, "-o", str(folder / f"out{suffix}")]) == 0

    cases = [
        (suffix, ("--slide", "1")) for suffix in (".png", ".svg", ".pdf", ".gif", ".json", ".csv", ".py")
    ]
    for suffix, words in (*cases, (".vec", ("--slide", "11")), (".bin", ("--slide", "11")), (".pdf", ())):
        name = f"nnviz export {' '.join(words)} -o {suffix}"
        yield growth(name, [partial(export, path, suffix, words) for path in paths], rounds=1)


def window_rows(path, size, folder):
    with window_on("neuron") as window:
        exports, store = window.exports, window.store
        jobs = {
            "open": (None, partial(window.files.open, [path])),
            "save": (0, partial(window.files.save, renaming=True)),
            **{suffix: (0, partial(exports.panel, suffix)) for suffix in (".png", ".svg", ".pdf", ".gif")},
            **{suffix: (0, partial(exports.panel, suffix)) for suffix in (".json", ".csv", ".py")},
            **{suffix: (10, partial(exports.panel, suffix)) for suffix in (".vec", ".bin")},
            "slides": (0, exports.slides),
        }
        with patch.object(QFileDialog, "getSaveFileName", lambda *_: (str(folder / f"{size} {name}"), "")):
            for name, (slide, job) in jobs.items():
                if slide not in (None, store.index):
                    store.open_slide(slide)
                window.player.finish()
                QApplication.processEvents()
                window.side_bar.strip.finish()
                yield limit(f"Stall in the window, {name}, {size}", stall(job), STALL)
                assert name == "open" or list(folder.glob(f"{size} {name}*")), window.message.label.text()


def rows():
    if sys.platform == "linux":
        done = subprocess.run(
            [sys.executable, "-c", VISIT], cwd=RESOURCES.parent, capture_output=True, check=True
        )
        yield Row(
            "Memory, all panels visited", "MB", int(done.stdout) / 1000, MEGABYTES, lower_is_better=True
        )
    with tempfile.TemporaryDirectory() as name:
        folder, lessons = Path(name), [lecture(1), lecture(10)]
        paths = [folder / "usual.nnviz", folder / "large.nnviz"]
        for lesson, path in zip(lessons, paths, strict=True):
            path.write_bytes(lesson_file.encode(lesson))
        yield from file_rows(lessons, paths)
        for path, size in zip(paths, ("usual size", "10x"), strict=True):
            yield from window_rows(path, size, folder)
        yield from command_rows(paths, folder)
