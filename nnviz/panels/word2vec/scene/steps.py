"""The steps of one example. Position 0 is an overview, and then the steps repeat for each example."""

from typing import Literal, get_args

from nnviz.model.word2vec.objectives import ObjectiveName

StepName = Literal[
    "start",
    "example",
    "one-hot",
    "lookup",
    "mean",
    "draw",
    "path",
    "scores",
    "predictions",
    "product",
    "loss",
    "errors",
    "output gradients",
    "hidden gradient",
    "input gradients",
    "output update",
    "input update",
    "result",
]
ORDER: tuple[StepName, ...] = get_args(StepName)


def steps(objective: ObjectiveName, averages: bool, has_target: bool) -> list[StepName]:
    wanted = {
        "mean": averages,
        "draw": objective == "negative",
        "path": objective == "hierarchical",
        "product": objective == "hierarchical",
    }
    last = ORDER.index("result" if has_target else "lookup")
    return [step for step in ORDER[1 : last + 1] if wanted.get(step, True)]
