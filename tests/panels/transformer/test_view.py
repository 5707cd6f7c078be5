"""Working the picture with the mouse."""

from typing import get_args

import pytest

from nnviz import i18n
from nnviz.core.formula import Id
from nnviz.core.settings import edited
from nnviz.panels.transformer.scene.settings import Part
from tests.support import click, laid_out, layout_faults, scene_of, written


def test_tokens_are_written_and_a_head_is_silenced_and_opened(open_window):
    window = open_window("transformer/reverse")
    window.player.finish()
    likeliest = window.store.scene.frame().numbers()["next"][1][0]
    click(window, Id("p", (1,)))
    assert window.store.scene.frame().numbers()["text"] == "385102=" + likeliest
    click(window, "Sample a token")
    assert len(window.store.scene.frame().tokens) == 9
    click(window, "Clear")
    before = window.store.scene.frame().numbers()
    assert before["text"] == "385102="
    click(window, "Block 1")
    click(window, "Silence head 1")
    assert window.store.scene.frame().numbers()["next"] != before["next"]
    assert "Restore head 1" in written(window)
    click(window, "Open it step by step")
    assert (window.store.panel, window.store.scene.settings.tokens) == ("attention", tuple("385102="))


@pytest.mark.parametrize(
    ("source", "changes"),
    [("transformer/distilgpt2", {}), ("transformer", {"layers": 6, "heads": 8, "prompt": "The queen " * 30})],
)
def test_every_part_fits_the_smallest_stage(qapp, source, changes):
    scene, size = scene_of(source, 0, **changes), (740, 480)
    i18n.set_language("pt_BR")
    for part in get_args(Part):
        scene.edit(edited(scene.settings, {"part": part, "block": 5}), None)
        assert not layout_faults(laid_out(scene.frame(), size), size), part
