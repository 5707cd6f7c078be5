"""In every panel that can diverge, the banner names the cause, and its button cures it."""

import pytest

from nnviz import i18n
from nnviz.core.settings import edited
from nnviz.formats.table import parse_table
from tests.support import click, laid_out, scene_of, seek, written

PRICES = parse_table("area,price\n" + "".join(f"{50 + 7 * k},{90_000 + 9100 * k}\n" for k in range(40)), "")
PLANE = {
    "dataset": "plane",
    "activation": "linear",
    "size": 40,
    "epochs": 20,
    "learning_rate": 0.03,
    "optimizer": "sgd",
}
UNSCALED = PLANE | {"data": PRICES, "dataset": "table", "scaled": False}
PLAIN = {"optimizer": "sgd", "epochs": 60, "width": 8}
DEEP = {
    "compare": False,
    "activation": "linear",
    "init": "xavier-normal",
    "layers": 6,
    "width": 8,
    "epochs": 3,
}
CHAIN = {"activations": ["linear"] * 9, "loss": "squared", "input": [1], "target": [0]}
BY_HAND, RATE = "set by hand", "With η"

CASES = [
    ("boundary", PLANE | {"learning_rate": 5}, [RATE]),
    ("boundary", PLANE | {"learning_rate": 1000, "l2": 0.2, "activation": "tanh"}, [RATE]),
    ("boundary", {"l2": 10, "learning_rate": 0.3, "epochs": 20}, ["λ = 10"]),
    ("boundary", PLANE | {"nudges": [(0, 0, 0, 5000)]}, [BY_HAND]),
    ("boundary", PLANE | {"nudges": [(0, 0, 0, 20)], "learning_rate": 5}, [RATE]),
    ("boundary", PLANE | {"init": "normal", "deviation": 30}, ["initial weights"]),
    ("boundary", PLANE | {"keep": 0.02}, ["dropout"]),
    ("boundary", UNSCALED, ["not standardised"]),
    ("boundary", UNSCALED | {"learning_rate": 5}, ["not standardised", RATE]),
    ("regularization/curve", PLAIN | {"learning_rate": 50}, [RATE]),
    ("regularization/curve", PLAIN | {"learning_rate": 0.05, "l2": 100}, ["λ = 100"]),
    ("validation", PLANE | {"learning_rate": 5}, [RATE]),
    ("validation", PLANE | {"l2": 100}, ["λ = 100"]),
    ("validation", UNSCALED, ["not standardised"]),
    ("validation", PLANE | {"sweep": "l2", "values": [0, 100]}, ["sweep"]),
    (
        "validation",
        UNSCALED | {"sweep": "learning_rate", "values": [0.01, 0.03]},
        ["not standardised"],
    ),
    ("depth", DEEP | {"learning_rate": 1000}, [RATE]),
    ("depth", DEEP | {"gain": 5, "layers": 12}, ["activations"]),
    ("depth", DEEP | {"gain": 5, "layers": 12, "learning_rate": 1000}, ["activations", RATE]),
    ("descent", {"surface": "valley", "optimizers": ["sgd"], "learning_rate": 900}, ["overshoots"]),
    ("descent/l2", {"l2": 1000}, ["λ = 1000"]),
    ("perceptron/xor-training", {"activation": "linear", "descent_rate": 10}, [RATE]),
    ("network", CHAIN | {"weights": [[[1000]]] * 9}, [BY_HAND]),
    ("network", CHAIN | {"weights": [[[3]]] * 9, "input": [1e6], "learning_rate": 1000}, ["Inputs", RATE]),
    ("word2vec/skipgram-en", {"learning_rate": 1000, "epochs": 2}, [RATE]),
    (
        "word2vec/skipgram-en",
        {"learning_rate": 1, "edits": [(0, 0, 0, 0, 1e6)], "epochs": 20},
        [BY_HAND],
    ),
    ("embeddings", {"learning_rate": 100, "epochs": 1}, [RATE]),
]


def finished(scene):
    list(seek(scene, "end").polish())
    return scene.frame()


def press(scene, notice):
    scene.edit(edited(scene.settings, notice.cure), scene.data)
    if notice.restart:
        scene.restart()


@pytest.mark.parametrize(("source", "changes", "causes"), CASES)
def test_the_banner_names_the_cause_and_its_button_cures(qapp, source, changes, causes):
    scene = scene_of(source, 0, **changes)
    frame = finished(scene)
    notice = frame.notice()
    assert frame.numbers()["diverged"], changes
    assert all(cause in notice.text for cause in causes), notice.text
    assert (RATE in notice.text) == (RATE in causes), notice.text
    i18n.set_language("pt_BR")
    canvas = laid_out(frame, (740, 480))
    assert frame.notice().button in [label.text for label in canvas.labels]
    press(scene, notice)
    assert not finished(scene).numbers()["diverged"]


def test_a_weight_set_by_hand_during_training_is_the_cause():
    scene = scene_of("boundary", 5, **PLANE)
    scene.edit(edited(scene.settings, {"nudges": [(0, 0, 0, 5000)]}), None)
    notice = finished(scene).notice()
    assert "by hand to 5000" in notice.text
    press(scene, notice)
    assert not finished(scene).numbers()["diverged"] and scene.settings.learning_rate == 0.03


def test_the_search_may_be_dropped_and_taken_up_again():
    scene = scene_of("boundary", "end", **PLANE | {"learning_rate": 7})
    assert scene.frame().notice().cure is None
    for _ in range(1000):
        next(scene.frame().polish(), None)
    assert scene.frame().notice().cure["learning_rate"] == 0.03


def test_the_window_finds_the_cause_when_the_player_rests(open_window, qtbot):
    window = open_window("boundary")
    window.store.edit({"l2": 10, "learning_rate": 0.3, "epochs": 10})
    window.store.restart()
    window.player.go(10)
    window.player.finish()
    qtbot.waitUntil(lambda: "Start again with λ = 0.001" in written(window), timeout=60_000)
    click(window, "Start again with λ = 0.001")
    window.player.finish()
    assert window.store.scene.settings.l2 == 0.001 and not window.store.scene.halted
