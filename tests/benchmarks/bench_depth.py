from tests.benchmarks.harness import Row
from tests.benchmarks.screen import drag_rows, played, window_on


def rows():
    with window_on("depth") as window:
        yield from drag_rows("depth, picking a layer", window, "Pick a layer", reach=(200, 0))
    with window_on("depth/collapse-tanh") as window:
        yield from drag_rows("depth, a weight of the collapse", window, ("W_1", 0, 0))
    for layers, width in ((10, 32), (50, 32), (100, 256)):
        with window_on("depth", layers=layers, width=width, epochs=10_000) as window:
            _paints, _epochs, stall = played(window, 2)
            yield Row(
                f"Longest stall, depth, two of {layers} x {width}", "ms", stall, 100, lower_is_better=True
            )
