"""Coming back to a run that was painted on while it trained."""

import time

from nnviz.core.settings import edited
from tests.benchmarks.screen import limit
from tests.support import scene_of, seek


def rows():
    scene = scene_of("boundary", 0, size=20_000, batch_size=100)
    for k in range(2000):
        seek(scene, scene.beside(scene.pacing.fine_stride))
        strokes = (*scene.settings.strokes, ("add", k % 2, k / 1000, 1))
        scene.edit(edited(scene.settings, {"strokes": strokes}), None)
    state, began = scene.state(), time.process_time()
    type(scene)(state)
    taken = 1000 * (time.process_time() - began)
    yield limit("Undo, 2,000 logged strokes on 20,000 points", taken, 100)
