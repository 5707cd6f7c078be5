"""The images to learn from and to be tested on, and how a network does on the latter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import cast

import numpy as np

from nnviz.core.runs.trainable import Checkpoint
from nnviz.formats.errors import InputError
from nnviz.formats.images import ImageSet, Ink, mnist
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.backprop import Workspace, trace
from nnviz.model.data.images import shifted, usual_box, varied
from nnviz.model.evaluation import fold_dropout
from nnviz.model.initializers import random_stream
from nnviz.model.metrics import class_targets, confusion
from nnviz.model.network import Architecture, Network
from nnviz.model.training import Examples, LazyRows, Recipe
from nnviz.panels.digits.scene.settings import DigitsSettings, Drawing, class_names

_SIDE, _BOX = 28, 20  # MNIST's, which the class's own images take too
_HELD_OUT = 5  # one image in so many of each class is for testing
_MOST_TESTED = 2000  # they all go through the network for a frame
_RECIPE_SETTINGS = (Recipe.__dataclass_fields__.keys() & DigitsSettings.__struct_fields__) - {
    "augment",
    "silenced",
}


@dataclass(frozen=True, eq=False)
class Opened:
    """The user's files."""

    table: ImageSet | None = None
    picture: Ink | None = None


class Problem:
    """`train` and `test` are rows of `pixels`: first those of the data set, and then the class's drawings."""

    def __init__(self, base: ImageSet, examples: int, drawings: Sequence[Drawing]) -> None:
        self.classes, self.side, self.given = base.classes, base.pixels.shape[1], len(base.labels)
        self.box = usual_box(base.pixels[:200]) if self.given else _BOX
        fitting = (one.label in self.classes and len(one.pixels) == self.side**2 for one in drawings)
        self.added = [place for place, fits in enumerate(fitting) if fits]  # among the settings' drawings
        self.pixels, self.labels = base.pixels, base.labels.astype(int)
        if added := [drawings[place] for place in self.added]:
            pixels = np.frombuffer(b"".join(one.pixels for one in added), np.uint8)
            self.pixels = np.concatenate((self.pixels, pixels.reshape(-1, self.side, self.side)))
            self.labels = np.append(self.labels, [self.classes.index(one.label) for one in added])
        own = np.arange(self.given, len(self.labels))
        if self.given:
            train, self.test = self._divided(random_stream(0, "images").permutation(self.given))
            self.train = np.concatenate((train[: examples or None], own))
        else:
            self.train, self.test = self._divided(own)

    def _divided(self, rows: Array) -> tuple[Array, Array]:
        """The classes take turns in both parts, so that any first few are a fair sample."""
        labels, turns = self.labels[rows], np.zeros(len(rows), int)
        for label in range(len(self.classes)):
            turns[labels == label] = np.arange((labels == label).sum())
        order = np.lexsort((labels, turns))
        held = turns[order] % _HELD_OUT == _HELD_OUT - 1
        held &= held.cumsum() <= _MOST_TESTED
        return rows[order[~held]], rows[order[held]]

    @property
    def judged(self) -> Array:
        """The test rows or, if there are none, the training rows."""
        return self.test if len(self.test) else self.train

    def inputs(self, rows: Array, shift: int = 0) -> Array:
        """(rows, side²), from 0 to 1."""
        images = self.pixels.take(rows, axis=0)
        x: Array = (shifted(images, shift) if shift else images).astype(np.float32)
        x *= 1 / 255
        return x.reshape(len(rows), self.side**2)

    @cached_property
    def _parts(self) -> list[Examples]:
        return [
            Examples(
                cast(Array, LazyRows(self.inputs, rows, self.side**2)),
                class_targets(self.labels[rows], len(self.classes)),
            )
            for rows in (self.train, self.test)
        ]

    def architecture(self, settings: DigitsSettings) -> Architecture:
        sizes = (self.side**2, *settings.hidden, len(self.classes))
        return Architecture(sizes, (*(settings.activation,) * len(settings.hidden), "softmax"), settings.loss)

    def recipe(self, settings: DigitsSettings) -> Recipe:
        options = {name: settings.value_of(name) for name in _RECIPE_SETTINGS}
        return Recipe(self._parts[0], self._parts[1], augment=varied if settings.augment else None, **options)


def problem_of(settings: DigitsSettings, data: Opened | None) -> Problem:
    """The same object for as long as the data stays the same."""
    if settings.dataset == "blank":
        return _problem(_no_images(class_names(settings.classes)), 0, settings.drawings)
    base = mnist() if settings.dataset == "mnist" else data and data.table
    if not base:
        raise InputError(_("Open a table first."))
    return _problem(base, settings.examples, settings.drawings)


_problem = lru_cache(maxsize=3)(Problem)


@lru_cache(maxsize=1)
def _no_images(classes: tuple[str, ...]) -> ImageSet:
    return ImageSet(np.zeros((0, _SIDE, _SIDE), np.uint8), np.zeros(0, np.uint8), classes)


@dataclass(frozen=True, eq=False)
class Exam:
    """A network at one moment of its training, and its answers on the judged images, perhaps shifted."""

    state: Checkpoint
    architecture: Architecture
    dropout_scale: float
    problem: Problem
    silenced: tuple[tuple[int, int], ...]
    shift: int

    @cached_property
    def network(self) -> Network:
        network = Network(self.architecture, self.state.parameters).copy(np.float64)
        fold_dropout(network, self.dropout_scale)
        return network

    @cached_property
    def spread(self) -> float:
        """The standard deviation of the first layer's weights."""
        return float(self.network.weights[0].std())

    def _pass(self, rows: Array, shift: int) -> Workspace:
        return trace(self.network.copy(np.float32), self.problem.inputs(rows, shift), silenced=self.silenced)

    @cached_property
    def work(self) -> Workspace:
        return self._pass(self.problem.judged, self.shift)

    @cached_property
    def labels(self) -> Array:
        return np.asarray(self.problem.labels[self.problem.judged])

    @cached_property
    def answers(self) -> Array:
        return np.asarray(self.work.a[-1].argmax(axis=0))

    @cached_property
    def counts(self) -> Array:
        return confusion(self.labels, self.answers, len(self.problem.classes))

    @cached_property
    def worst_first(self) -> Array:
        """Places among the judged images, by the probability of the right class, which sets the loss."""
        return np.argsort(self.work.a[-1][self.labels, np.arange(len(self.labels))], kind="stable")

    def train_accuracy(self) -> float:
        rows, labels = self.problem.train, self.problem.labels
        blocks = np.array_split(rows, len(rows) // _MOST_TESTED + 1)
        right = sum(int((self._pass(part, 0).a[-1].argmax(axis=0) == labels[part]).sum()) for part in blocks)
        return right / len(rows)


exam_of = lru_cache(maxsize=2)(Exam)  # it outlasts the frames, which are made anew at every move of the pen
