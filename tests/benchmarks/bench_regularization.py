from tests.benchmarks.harness import Row
from tests.benchmarks.screen import drag_rows, played, window_on


def rows():
    for name, grip in (("l2-penalty", "w₃"), ("dropout-train", "h₂"), ("boundary", "With L2")):
        with window_on(f"regularization/{name}") as window:
            window.player.go(300 if name == "boundary" else 0)
            window.player.finish()
            yield from drag_rows(f"regularization, {name}", window, grip)
    for name in ("curve", "boundary"):
        with window_on(f"regularization/{name}", epochs=20_000) as window:
            frames, _epochs, stall = played(window, 4)
            yield Row(f"Frames, regularization, {name}, top speed", "frames/s", frames, 20)
            yield Row(f"Longest stall, regularization, {name}", "ms", stall, 100, lower_is_better=True)
