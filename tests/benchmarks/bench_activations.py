from tests.benchmarks.screen import drag_rows, window_on


def rows():
    for preset in ("sigmoid-values", "overlaid", "all", "step-gradient"):
        with window_on(f"activations/{preset}") as window:
            yield from drag_rows(f"activations/{preset}", window, ("z", 0))
