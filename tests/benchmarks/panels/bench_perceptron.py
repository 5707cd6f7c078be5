import numpy as np

from tests.benchmarks.screen import drag_rows, window_on


def rows():
    places = np.random.default_rng(0).uniform(-0.5, 1.5, (60, 2)).round(2).tolist()
    points = [(*place, k % 2) for k, place in enumerate(places)]
    last = "Example 60: click to change its target"
    with window_on("perceptron/points", points=points) as window:
        yield from drag_rows("perceptron, 60 points", window, last)
    with window_on("perceptron/points", points=points, epochs=3000) as window:
        window.player.go(3000)
        window.player.finish()
        yield from drag_rows("perceptron, 60 points after 3000 epochs", window, last)
