"""A step's values on their way, in the heaviest presets that go step by step."""

from tests.benchmarks.harness import Row
from tests.benchmarks.screen import limit, milliseconds, paints_per_second, window_on

SOURCES = "network/network-3-4-3-2", "neuron/six-inputs", "softmax/ten-classes", "word2vec", "attention"


def rows():
    for source in SOURCES:
        with window_on(source) as window:
            animator, rates, presses = window.page.stage.animator, [], []
            for share in (0.2, 0.5, 0.8):
                window.player.go(int(share * (window.store.scene.end - 2)))
                milliseconds(window.player.step, 1)
                if rate := paints_per_second(
                    window.page.stage, 0.5, lambda animator=animator: animator.running
                ):
                    rates.append(rate)
                presses.append(milliseconds(window.player.step, 1))
            yield Row(f"Motion, {source}: its slowest step", "frames/s", min(rates), 60)
            yield limit(f"Motion, {source}: a second press", max(presses), 100)
