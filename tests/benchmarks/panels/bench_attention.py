"""Dragging in `attention`, and stepping through a head as large as GPT-2's."""

import numpy as np

from nnviz.core.attention_head import head_changes
from nnviz.core.formula import Id
from nnviz.model.transformer.layers import Linear
from tests.benchmarks.screen import drag_rows, limit, milliseconds, window_on

EIGHT = ["the", "fisherman", "sat", "by", "the", "bank", "counting", "money"]


def rows():
    for name, changes in (("five words", {}), ("eight words", {"tokens": EIGHT, "causal": True})):
        with window_on("attention/bank-en", **changes) as window:
            money = window.store.scene.settings.tokens.index("money")
            yield from drag_rows(f"attention, {name}", window, Id("point", (money,)))
            window.player.go(window.store.scene.frame().start_of("output"))
            window.player.finish()
            yield from drag_rows(f"attention, {name}, at the weighted sum", window, Id("point", (money,)))
    random = np.random.default_rng(0)
    head = [Linear(random.normal(0, 0.05, (768, 64)), random.normal(0, 0.1, 64)) for _ in "qkv"]
    for count in (24, 128):
        x = random.normal(0, 1, (count, 768))
        changes = head_changes([f"w{k}" for k in range(count)], x, head, causal=True, word=-1)
        with window_on("attention") as window:
            taken = milliseconds(window.page.view.host.send, "attention", changes)
            yield limit(f"Opening a head of 768 x 64, {count} tokens", taken, 100)
            for step_by in ("token", "matrix"):
                window.store.edit({"step_by": step_by})
                window.player.rewind()
                steps = [milliseconds(window.player.step, 1) for _ in range(window.store.scene.end)]
                yield limit(f"Slowest step by {step_by} in that head", max(steps), 100)
