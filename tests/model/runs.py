"""Small training runs for tests to start from."""

from collections import deque
from dataclasses import replace

from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.timeline import Log
from nnviz.model.data.datasets import generate
from nnviz.model.initializers import initialize
from nnviz.model.metrics import class_targets
from nnviz.model.network import Architecture
from nnviz.model.training import Examples, Recipe

SMALL = Architecture((2, 4, 3, 1), ("tanh", "prelu", "sigmoid"), "cross-entropy")


def examples(rows, outputs=1, seed=0):
    x, labels = generate("circle", rows, 0.1, max(2, outputs), seed)
    return Examples(x, class_targets(labels, outputs))


def start(architecture=SMALL, rows=23, dtype=None, **options):
    outputs = architecture.sizes[-1]
    data = {"train": examples(rows, outputs), "test": examples(11, outputs, seed=1), "batch_size": 5}
    return NetworkRun.start(initialize(architecture, "xavier-normal", 0), Recipe(**data | options), dtype)


def edit(run, **changes):
    earlier = [position for position in run.log.positions if position < run.position]
    recipes = [*map(run.log.recipe, range(len(earlier))), replace(run.recipe, **changes)]
    run.follow(Log([*earlier, run.position], recipes.__getitem__))
    return run


def go(run, position):
    deque(run.seek(position), 0)
    return run
