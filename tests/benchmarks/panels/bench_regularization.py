from tests.benchmarks.harness import Row
from tests.benchmarks.screen import limit, played, window_on


def rows():
    for name in ("curve", "boundary"):
        with window_on(f"regularization/{name}", epochs=20_000) as window:
            frames, _epochs, stall = played(window, 4)
            yield Row(f"Frames, regularization, {name}, top speed", "frames/s", frames, 20)
            yield limit(f"Longest stall, regularization, {name}", stall, 100)
