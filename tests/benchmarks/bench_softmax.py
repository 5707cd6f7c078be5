from tests.benchmarks.screen import drag_rows, window_on


def rows():
    for preset, target in (("softmax", "Score z₂"), ("ten-classes", "Score z₂"), ("binary", "Score z")):
        with window_on(f"softmax/{preset}") as window:
            yield from drag_rows(f"softmax/{preset}", window, target)
