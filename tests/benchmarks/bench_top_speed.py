"""Top speed with the picture live, against the same training with no picture."""

import time

import numpy as np

from nnviz.panels.digits.scene.settings import VIEWS
from tests.benchmarks.bench_frames import POINTS, SHAPES
from tests.benchmarks.harness import Row
from tests.benchmarks.screen import limit, played, window_on
from tests.support import scene_of

SECONDS, ROUNDS = 1.5, 3


def undrawn(source, start, changes):
    """Epochs a second."""
    scene = scene_of(source, start, **changes)
    began = time.perf_counter()
    any(time.perf_counter() > began + SECONDS for _slice in scene.seek(scene.end))
    return (scene.position - start) / (time.perf_counter() - began)


def top_speed(name, source, start=1, **changes):
    with window_on(source, **changes) as window:
        window.player.go(start)
        window.player.finish()
        rounds = []
        for _ in range(ROUNDS):  # in turns, so that a slow spell of the machine hits both
            drawn = played(window, len(window.store.scene.pacing.speeds) - 1, SECONDS)
            window.player.finish()
            rounds.append((*drawn, undrawn(source, start, changes)))
        window.player.halt()
    frames, epochs, _stall, alone = np.median(rounds, axis=0)
    stall = max(figures[2] for figures in rounds)
    yield Row(f"Top speed, {name}", "epochs/s", epochs, alone, 0.75)
    yield Row(f"Frames at top speed, {name}", "frames/s", frames, 25)
    yield limit(f"Longest stall at top speed, {name}", stall, 100)


def rows():
    for name, (hidden, *_rest) in SHAPES.items():
        yield from top_speed(f"boundary, {name}", "boundary", hidden=hidden, **POINTS)
    for view in VIEWS:
        yield from top_speed(f"digits, {view}", "digits/learn", view=view, epochs=100_000)
    yield from top_speed("transformer", "transformer", 10)  # its first rounds write many samples
