"""The network at one step: which numbers are known by now, and where each comes from."""

from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from nnviz import i18n
from nnviz.i18n import _
from nnviz.scenes.base import Frame
from nnviz.scenes.formula import Equation, Explanation, Id, Num
from nnviz.scenes.network import by_neuron
from nnviz.scenes.network.narration import equations, narrate
from nnviz.scenes.network.settings import NetworkSettings, Pinned
from nnviz.scenes.network.steps import Step, steps
from nnviz.scenes.network.values import BIAS, Values
from nnviz.scenes.settings import Changes

_ARTICLE = "“Transformers - Redes Neurais Artificiais: Fundamentos” (Frank Alcantara, 2025)"


class NetworkFrame(Frame[NetworkSettings]):
    def __init__(self, settings: NetworkSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, position)
        self.values = Values(settings)
        softmax, by_layer = settings.activations[-1] == "softmax", settings.step_by == "layer"
        self._steps = steps(settings.sizes, softmax, bool(settings.target), by_layer)
        self.end = len(self._steps) - 1
        self.now = list(self._steps)[self.step]

    def progress(self) -> str:
        phases = {"loss": _("Loss"), "delta": _("Backward"), "gradient": _("Backward")}
        phases |= {"update": _("Update"), "result": _("Update")}
        if self.now.kind == "start":
            return _("{end} steps").format(end=self.end)
        phase = phases.get(self.now.kind, _("Forward"))
        return _("{phase} · step {step} of {end}").format(phase=phase, step=self.step, end=self.end)

    def _source(self, id: Any) -> Step | None:
        """The smallest step that computes this number, or None if it is given or is not this network's."""
        v = self.values
        kind, *place = id if isinstance(id, tuple) else (id,)
        if kind == "a":
            place[0] -= 1
        kinds: dict[str, Any] = {
            "z": "sum",
            "a": "softmax",
            "delta": "delta",
            "slope": "delta",
            "gradient": "gradient",
            "new": "update",
        }
        if kind in ("loss", "loss after", "change") and self.settings.target:
            return Step("loss" if kind == "loss" else "result", v.depth - 1)
        if kind not in kinds or not (self.settings.target or kind in ("z", "a")) or not self._exists(*place):
            return None
        return Step(kinds[kind], *place)

    def _exists(self, layer: int, j: int, i: int = BIAS) -> bool:
        sizes = self.values.sizes
        return 0 <= layer < self.values.depth and j < sizes[layer + 1] and i < sizes[layer]

    def known(self, id: Id) -> bool:
        """Whether the steps so far have computed this number. The start shows the whole forward pass."""
        source = self._source(id)
        if source is None or (self.step == 0 and source.kind in ("sum", "softmax", "loss")):
            return True
        kinds: Any = (source.kind, "forward") if source.kind in ("sum", "softmax") else (source.kind,)
        places = (source[2:], (source.j, None), (None, None))
        wider = (Step(kind, source.layer, j, i) for kind in kinds for j, i in places)
        return next(self._steps[step] for step in wider if step in self._steps) <= self.step

    @cached_property
    def _told(self) -> dict[str, Explanation]:
        return {}

    def explanation(self) -> Explanation:
        if i18n.language() not in self._told:
            told = narrate(self.values, self.now)
            own = {number.id for number in told.results()} if self.step else None
            if misprints := self._misprints(own):  # all of them at the start, and then each step's own
                told = replace(told, note=misprints)
            if (
                self.settings.show == "matrices"
                and self.now.j is None
                and self.now.kind not in ("start", "loss", "result")
            ):
                # The picture shows these very matrices, so the card keeps to the symbols.
                told = replace(told, equations=[replace(equation, brief=True) for equation in told.equations])
            self._told[i18n.language()] = told
        return self._told[i18n.language()]

    def matrices(self, layer: int) -> list[Equation]:
        """The present step for a whole layer. The loss goes with the output, the result with the update."""
        shown: dict[str, Any] = {
            "sum": "forward",
            "softmax": "forward",
            "loss": "forward",
            "result": "update",
        }
        return equations(self.values, Step(shown.get(self.now.kind, self.now.kind), layer))

    def explain(self, id: Any) -> Explanation | None:
        v = self.values
        if self.settings.target and (
            id == "loss after" or id in [("output after", j) for j in range(v.sizes[-1])]
        ):
            text = _("The forward pass is made again with the new weights, and gives the output ŷ′.")
            return Explanation(_("The new loss."), text, [by_neuron.loss(v, after=True)])
        if source := self._source(id):
            if id[0] == "a":
                source = source._replace(
                    kind="softmax" if self.settings.activations[source.layer] == "softmax" else "forward"
                )
            return narrate(v, source)
        match id:
            case ("w", layer, j, i) if self._exists(layer, j, i):
                text = _("You chose this number. Type over it, or drag it. Here is the sum that uses it.")
                return Explanation(
                    _("A bias.") if i == BIAS else _("A weight."), text, [by_neuron.weighted_sum(v, layer, j)]
                )
            case ("leak gradient" | "new leak", layer) if layer in v.network.slopes and self.settings.target:
                return narrate(
                    v,
                    Step(
                        "update" if id[0] == "new leak" else "gradient", layer, v.sizes[layer + 1] - 1, BIAS
                    ),
                )
            case ("pinned", *_place):
                return Explanation(
                    _("A pinned value."), _("The network computed it when you pinned the result.")
                )
        return None

    def _misprints(self, only: Container[Id] | None = None) -> str:
        v, figures = self.values, []
        for what, layer, j, figure in self.settings.printed:
            number = v.z(layer, j) if what == "z" else v.a(layer + 1, j)
            letter = "z" if what == "z" else "ŷ" if layer == v.depth - 1 else "h"
            above = (
                i18n.superscript(f"({layer + 1})") if what == "z" or (letter == "h" and v.depth > 2) else ""
            )
            name, right = letter + above + i18n.subscript(j + 1), number.value
            if what == "denominator":
                name, right = f"1/{name}", 1 / right if right else np.inf
            if only is None or number.id in only:
                wording = _("{name} = {right} (not {printed})").replace(" ", "\u00a0")
                figures.append(
                    wording.format(name=name, right=i18n.number(right, 4), printed=i18n.number(figure))
                )
        text = _("{article} prints other figures. The right ones are: {figures}.")
        return text.format(article=_ARTICLE, figures="; ".join(figures)) if figures else ""

    def repeated(self) -> Changes:
        """The edit that starts again from the new weights."""
        network = self.values.updated
        slopes = [float(network.slopes.get(layer, slope)) for layer, slope in enumerate(self.settings.slopes)]
        return {"weights": network.weights, "biases": network.biases, "slopes": slopes}

    def pinned(self) -> Changes:
        trace = self.values.trace
        values = tuple(tuple(a.ravel().tolist()) for a in trace.a[1:])
        return {
            "pinned": Pinned(self.settings.activations, values, trace.loss if self.settings.target else None)
        }

    def comparison(self) -> list[tuple[str, Num, Num]]:
        """A name, its pinned value and its present one, for what the two networks have in common."""
        v, pinned = self.values, self.settings.pinned
        if pinned is None:
            return []
        rows = []
        same = tuple(map(len, pinned.values)) == v.sizes[1:]
        for back in range(min(v.depth, 2) if same and v.sizes[-2] <= 4 else 1, 0, -1):
            for j, value in enumerate(pinned.values[-back][: v.sizes[-back]]):
                name = ("ŷ" if back == 1 else "h") + (i18n.subscript(j + 1) if v.sizes[-back] > 1 else "")
                rows.append((name, Num(value, id=("pinned", back, j)), v.a(v.depth + 1 - back, j)))
        if pinned.loss is not None and self.settings.target:
            rows.append(("L", Num(pinned.loss, id=("pinned",)), v.loss))
        return rows

    def numbers(self) -> dict[str, Any]:
        v, trace = self.values, self.values.trace
        found: dict[str, Any] = {
            "step": self.step,
            "input": self.settings.input,
            "z": [z.ravel() for z in trace.z],
            "activations": [a.ravel() for a in trace.a[1:]],
            "output": trace.a[-1].ravel(),
        }
        if self.settings.target:
            found |= {
                "target": self.settings.target,
                "loss": trace.loss,
                "delta": [delta.ravel() for delta in trace.delta],
                "grad_hidden": [gradient.ravel() for gradient in trace.grad_a],
                "grad_weights": trace.gradient.weights,
                "grad_biases": trace.gradient.biases,
                "grad_slopes": list(trace.gradient.slopes.values()),
                "new_weights": v.updated.weights,
                "new_biases": v.updated.biases,
                "new_slopes": list(v.updated.slopes.values()),
                "loss_after": v.loss_after.value,
                "diverged": not np.isfinite(v.loss_after.value),
            }
        return found
