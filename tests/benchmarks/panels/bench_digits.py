"""`digits`: training against scikit-learn's MLPClassifier, a stroke as a drag, and top speed."""

import time
from collections import deque

from nnviz.core.runs.network import NetworkRun
from nnviz.panels.digits.scene.settings import VIEWS
from tests.benchmarks.harness import Row, alternate
from tests.benchmarks.screen import drag_rows, limit, played, window_on
from tests.model.peer import fit_quietly, peer_mlp
from tests.support import scene_of, seek

TOP, EPOCHS = 4, 8


def against_peer():
    """On the same images and with no augmentation. Ours also measures all 5,000 after every epoch."""
    scene = scene_of("digits/learn", augment=False, schedule="constant", learning_rate=0.1, epochs=EPOCHS)
    run, problem = scene.runs[0], scene.frame().problem
    single, labels = problem.inputs(problem.train), problem.labels[problem.train]
    double = single.astype(float)  # what pixels / 255 gives
    ours, *peers = alternate(
        lambda: deque(NetworkRun.start(run.network, run.recipe).seek(EPOCHS), 0),
        lambda: fit_quietly(peer_mlp(run.architecture, run.recipe), double, labels),
        lambda: fit_quietly(peer_mlp(run.architecture, run.recipe), single, labels),
    )
    for kind, peer in zip(("float64", "float32"), peers, strict=True):
        yield Row(
            f"Digits, 784-64-32-10, batch 32, peer in {kind}", "epochs/s", EPOCHS / ours, EPOCHS / peer, 3
        )


def until_95_percent():
    began, scene = time.process_time(), scene_of("digits/learn")
    while scene.runs[0].metrics.test_accuracy < 0.95:
        assert scene.position < scene.end
        seek(scene, scene.position + 1)
    return Row(
        "Digits, until 95% of the test digits", "s", time.process_time() - began, 10, lower_is_better=True
    )


def unwatched():
    """Epochs a second."""
    scene, began = scene_of("digits/learn", epochs=100_000), time.perf_counter()
    return seek(scene, 30).position / (time.perf_counter() - began)


def rows():
    yield from against_peer()
    yield until_95_percent()
    for view in ("network", "learning", "evidence"):
        with window_on("digits", view=view) as window:
            yield from drag_rows(f"a stroke in digits, {view}", window, "Draw here", (130, -120))
    for view in VIEWS:
        with window_on("digits/learn", view=view, epochs=100_000) as window:
            frames, epochs, stall = played(window, TOP)
        yield Row(f"Top speed, digits, {view}", "epochs/s", epochs, unwatched(), 0.75)
        yield Row(f"Frames, digits, {view}, top speed", "frames/s", frames, 20)
        yield limit(f"Longest stall, digits, {view}", stall, 100)
