from tests.benchmarks.screen import limit, milliseconds, played, window_on


def rows():
    with window_on("depth", layers=100) as window:
        taken = [milliseconds(window.store.edit, {"width": 256})]
        while window.player.working:
            taken.append(milliseconds(lambda: None))
        yield limit("Longest stall, depth, setting up two of 100 x 256", max(taken), 100)
    for layers, width in ((10, 32), (50, 32), (100, 256)):
        with window_on("depth", layers=layers, width=width, epochs=10_000) as window:
            _paints, _epochs, stall = played(window, 2)
            yield limit(f"Longest stall, depth, two of {layers} x {width}", stall, 100)
