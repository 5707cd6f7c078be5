"""The order in which the passes are shown."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from nnviz.panels.network.scene.values import BIAS

_FEW_WEIGHTS = 40


class PassStep(NamedTuple):
    """`j` is None for a whole layer, and `i` is None for all of a neuron's weights."""

    kind: Literal["start", "forward", "sum", "softmax", "loss", "delta", "gradient", "update", "result"]
    layer: int = 0
    j: int | None = None
    i: int | None = None


class Steps(NamedTuple):
    order: list[PassStep]
    positions: dict[PassStep, int]
    by_weight: bool  # each weight's gradient has a step of its own

    def position(self, source: PassStep) -> int:
        """Of the step that includes `source`."""
        kinds: Any = (source.kind, "forward") if source.kind in ("sum", "softmax") else (source.kind,)
        places = (source[2:], (source.j, None), (None, None))
        wider = (PassStep(kind, source.layer, j, i) for kind in kinds for j, i in places)
        return next(self.positions[step] for step in wider if step in self.positions)


@lru_cache(maxsize=16)
def steps(sizes: tuple[int, ...], softmax: bool, backward: bool, by_layer: bool) -> Steps:
    layers = range(len(sizes) - 1)
    neurons: list[list[int | None]] = [[None] if by_layer else list(range(size)) for size in sizes[1:]]
    few = not by_layer and sum(sizes[layer] * sizes[layer + 1] for layer in layers) <= _FEW_WEIGHTS
    order = [PassStep("start")]
    for layer in layers:
        if softmax and layer == layers[-1]:  # no probability is known until every score is
            order += [PassStep("sum", layer, j) for j in neurons[layer]]
            order += [PassStep("softmax", layer, j) for j in neurons[layer]]
        else:
            order += [PassStep("forward", layer, j) for j in neurons[layer]]
    if backward:
        order.append(PassStep("loss", layers[-1]))
        for layer in reversed(layers):
            inputs: list[int | None] = [*range(sizes[layer]), BIAS] if few else [None]
            order += [PassStep("delta", layer, j) for j in neurons[layer]]
            order += [PassStep("gradient", layer, j, i) for j in neurons[layer] for i in inputs]
        order += [PassStep("update", layer, j) for layer in layers for j in neurons[layer]]
        order.append(PassStep("result", layers[-1]))
    return Steps(order, {step: position for position, step in enumerate(order)}, few)
