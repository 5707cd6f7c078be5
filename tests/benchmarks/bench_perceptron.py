from tests.benchmarks.screen import drag_rows, window_on


def rows():
    for source, grip in (("points", "w"), ("xor-bent", "v")):
        with window_on(f"perceptron/{source}") as window:
            window.player.go(0 if grip == "w" else 3)
            yield from drag_rows(f"perceptron, {source}", window, f"Turn the line of {grip}")
