"""A small lesson that uses every panel. `python -m tests.app.every_panel OUT.nnviz` writes it."""

import io
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.core.scene import State
from nnviz.core.study.homework import Homework, Points
from nnviz.core.study.tasks import Challenge, Choice, Goal, Question, Solution
from nnviz.formats.picture import Picture
from nnviz.panels.context.scene.reading import Results
from nnviz.panels.registry import PANELS
from nnviz.panels.text.scene import TextSettings
from tests.support import scene_of

TABLE = "name,hours,sleep,result\n" + "".join(
    f"Student {row},{row % 10},{4 + row * 7 % 5},{'passed' if row % 10 > 4 else 'failed'}\n"
    for row in range(40)
)
IMAGES = "".join(f"{row % 2}" + ",0,9" * 4 + f",{row},{row % 2}" * 4 + "\n" for row in range(10))
TEXT = "The king and the queen ride to town. A man and a woman walk to the farm.\n" * 40


def narrow_context():
    """A preset's results, cut down to two layers of eight numbers."""
    scene = scene_of("context/order", layer=1)
    readings = tuple(
        replace(
            one, heads=2, static=one.static[:, :8], hidden=one.hidden[:3, :, :8], qkv=one.qkv[:2, ..., :8]
        )
        for one in scene.frame().readings
    )
    return scene_of("context/order", data=Results("narrow@0", readings), model="narrow@0", layer=1)


@cache
def slides():
    def with_data(panel, text, position, **changes):
        return scene_of(panel, position, PANELS[panel].scene.parse(text), **changes)

    scenes = [
        *(scene_of(panel, 1) for panel in ("neuron", "activations", "softmax", "perceptron", "network")),
        *(scene_of(panel, 2) for panel in ("descent", "word2vec")),
        scene_of("cost", 2, show="table"),
        with_data("boundary", TABLE, 3),
        scene_of("depth", 2, mode="layers", width=8, view="plots"),
        scene_of("regularization", 2, mode="effect", width=8, cure="dropout", view="losses"),
        with_data("validation", TABLE, 2, epochs=3, view="maps"),
        with_data("huffman", TEXT, 2),
        with_data("embeddings", TEXT, 1, dimensions=8),
        with_data("transformer", TEXT, 1, width=8, context=4),
        narrow_context(),
        scene_of("attention", 2),
        with_data("digits", IMAGES, 1, hidden=[3]),
    ]
    Image.new("RGB", (8, 6), (200, 0, 0)).save(picture := io.BytesIO(), "PNG")
    words = TextSettings("Words", "- **one**\n- $x^2$", stepwise=True, formula=r"\frac{a}{b}", picture=True)
    states = [
        *(s.state() for s in scenes),
        State(words, data=Picture(np.frombuffer(picture.getvalue(), np.uint8))),
    ]
    first, second, *rest = (
        Slide(state, f"Slide {number}", "Olhe", "Só para mim") for number, state in enumerate(states, 1)
    )
    which = Question("Qual?", (Choice("Esta", "Não."), Choice("Aquela", "Sim.", right=True)))
    goals = (
        Goal("z", "z", least=2),
        Goal("w", "w", "sum", most=9),
        Goal("f", "settings.activation", equals="tanh"),
    )
    challenge = Challenge(
        "Suba z.", goals, ("bias", "activation"), "O viés.", Solution({"bias": 5, "activation": "tanh"}, 0)
    )
    how_much = Question("Quanto?", answer=0.5, tolerance=0.01, reason="É $σ(0)$.")
    return (
        replace(first, why="Porque sim.", question=which, challenge=challenge),
        replace(second, question=how_much, points=Points(2, 0.5, 0)),
        *rest,
    )


if __name__ == "__main__":
    question = Slide(scene_of("network", 4).state(), "The loss", ask=True)
    chosen = Answer(slides()[0], "1", 2, kind="question", earlier=("0",), shown=True)
    answers = (Answer(question, "0,541", 2, "Fácil"), chosen)
    lesson = Lesson(slides(), {"boundary": slides()[8]}, "boundary", 0, None, "Uma aluna", answers)
    lesson = replace(lesson, homework=Homework(tries=2, hints=True), study=True)
    Path(sys.argv[1]).write_bytes(lesson_file.encode(lesson))
