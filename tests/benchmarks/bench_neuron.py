from tests.benchmarks.screen import drag_rows, window_on


def rows():
    for preset in ("neuron", "six-inputs"):
        with window_on(f"neuron/{preset}") as window:
            yield from drag_rows(f"neuron/{preset}", window, "Drag w")
