"""`digits`: training against scikit-learn's MLPClassifier, and a stroke as a drag."""

import time
from collections import deque

from nnviz.core.runs.network import Fit, NetworkRun
from tests.benchmarks.harness import Row, alternate
from tests.benchmarks.screen import drag_rows, window_on
from tests.model.peer import fit_quietly, peer_mlp
from tests.support import scene_of, seek

EPOCHS = 8


def against_peer():
    """On the same images and with no augmentation. The panel also measures all 5,000 after every epoch."""
    scene = scene_of("digits/learn", augment=False, schedule="constant", learning_rate=0.1, epochs=EPOCHS)
    run, problem = scene.runs[0], scene.frame().problem
    single, labels = problem.inputs(problem.train), problem.labels[problem.train]
    double = single.astype(float)  # what pixels / 255 gives
    ours, unmeasured, *peers = alternate(
        lambda: deque(NetworkRun.start(run.network, run.recipe).seek(EPOCHS), 0),
        lambda: deque(Fit(run.network, run.recipe).work(), 0),
        lambda: fit_quietly(peer_mlp(run.architecture, run.recipe), double, labels),
        lambda: fit_quietly(peer_mlp(run.architecture, run.recipe), single, labels),
    )
    for kind, peer in zip(("float64", "float32"), peers, strict=True):
        yield Row(
            f"Digits, 784-64-32-10, batch 32, peer in {kind}", "epochs/s", EPOCHS / ours, EPOCHS / peer, 3
        )
    name = "The same, measured only at its end, peer in float64"
    yield Row(name, "epochs/s", EPOCHS / unmeasured, EPOCHS / peers[0], 3)


def until_95_percent():
    began, scene = time.process_time(), scene_of("digits/learn")
    while scene.runs[0].metrics.test_accuracy < 0.95:
        assert scene.position < scene.end
        seek(scene, scene.position + 1)
    return Row(
        "Digits, until 95% of the test digits", "s", time.process_time() - began, 10, lower_is_better=True
    )


def rows():
    yield from against_peer()
    yield until_95_percent()
    for view in ("network", "learning", "evidence"):
        with window_on("digits", view=view) as window:
            yield from drag_rows(f"a stroke in digits, {view}", window, "Draw here", (130, -120))
