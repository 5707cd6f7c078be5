"""The network at one step: which numbers are known by now, and where each comes from."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num
from nnviz.core.frame import Notice
from nnviz.core.runs.divergence import LARGE, DivergingFrame, Suspect, long_steps, set_by_hand
from nnviz.core.settings import Changes
from nnviz.i18n import _
from nnviz.model.initializers import initialize
from nnviz.panels.network.scene import by_neuron
from nnviz.panels.network.scene.narration import equations, narrate
from nnviz.panels.network.scene.settings import NetworkSettings, Pinned
from nnviz.panels.network.scene.steps import PassStep, steps
from nnviz.panels.network.scene.values import BIAS, values_of

_ARTICLE = "“Transformers - Redes Neurais Artificiais: Fundamentos” (Frank Alcantara, 2025)"
_CARD_ROWS = 8  # of a matrix that the card writes out
_COMPARED_HIDDEN = 4  # the most neurons of a last hidden layer that is compared with a pinned result
_SOURCES: dict[str, Any] = {  # the kind of step that computes each kind of number
    "z": "sum",
    "a": "softmax",
    "delta": "delta",
    "slope": "delta",
    "gradient": "gradient",
    "new": "update",
}


class NetworkFrame(DivergingFrame[NetworkSettings]):
    def __init__(self, settings: NetworkSettings, position: float, data: Any = None) -> None:
        super().__init__(settings, position)
        self.values = values_of(settings)
        softmax, by_layer = settings.activations[-1] == "softmax", settings.step_by == "layer"
        self._steps = steps(settings.sizes, softmax, bool(settings.target), by_layer)
        self.end = len(self._steps.order) - 1
        self.now = self._steps.order[self.step]
        self._known: dict[Id, bool] = {}
        self._told: dict[str, Explanation] = {}  # by language

    def progress(self) -> str:
        phases = {"loss": _("Loss"), "delta": _("Backward"), "gradient": _("Backward")}
        phases |= {"update": _("Update"), "result": _("Update")}
        if self.now.kind == "start":
            return _("{end} steps").format(end=self.end)
        phase = phases.get(self.now.kind, _("Forward"))
        return _("{phase} · step {step} of {end}").format(phase=phase, step=self.step, end=self.end)

    def _source(self, id: Any) -> PassStep | None:
        """The smallest step that computes this number, or None if it is given or is not this network's."""
        v = self.values
        kind, *place = id if isinstance(id, tuple) else (id,)
        if kind == "a":
            place[0] -= 1
        if kind in ("loss", "loss′", "change") and self.settings.target:
            return PassStep("loss" if kind == "loss" else "result", v.depth - 1)
        if kind in _SOURCES and (self.settings.target or kind in ("z", "a")) and self._exists(*place):
            return PassStep(_SOURCES[kind], *place)
        return None

    def _exists(self, layer: int, j: int, i: int = BIAS) -> bool:
        sizes = self.values.sizes
        return 0 <= layer < self.values.depth and j < sizes[layer + 1] and i < sizes[layer]

    def known(self, id: Id) -> bool:
        """Whether the steps so far have computed this number. The start shows the whole forward pass."""
        if isinstance(id, tuple) and not self._steps.by_weight:
            id = id[:3]  # a neuron's weights go together
        if id not in self._known:
            source = self._source(id)
            self._known[id] = (
                source is None
                or (self.step == 0 and source.kind in ("sum", "softmax", "loss"))
                or self._steps.position(source) <= self.step
            )
        return self._known[id]

    def explanation(self) -> Explanation:
        if i18n.language() not in self._told:
            v, told = self.values, narrate(self.values, self.now)
            if self.settings.printed:
                own = told.results() if self.step else [v.a(v.depth, j) for j in range(v.sizes[-1])]
                told = replace(told, note=self._misprints({number.id for number in own}) or told.note)
            self._told[i18n.language()] = replace(told, equations=self._briefly(list(told.equations)))
        return self._told[i18n.language()]

    def _briefly(self, equations: list[Equation]) -> list[Equation]:
        """A whole layer's keep to their symbols where the pictures have the numbers."""
        kind, layer, j, _i = self.now
        if j is not None or kind in ("start", "loss", "result"):
            return equations
        large = max(self.values.sizes[layer : layer + 2]) > _CARD_ROWS
        written = 1 if kind == "forward" else len(equations)  # with their numbers
        if large or self.settings.show == "matrices":
            written = 0
        return [replace(equation, brief=k >= written) for k, equation in enumerate(equations)]

    def matrices(self, layer: int) -> list[Equation]:
        """The present step for a whole layer. The loss goes with the output, the result with the update."""
        kind = "update" if self.now.kind == "result" else self.now.kind
        return equations(
            self.values, PassStep(kind if kind in ("delta", "gradient", "update") else "forward", layer)
        )

    def explain(self, id: Id) -> Explanation | None:
        v, backward = self.values, bool(self.settings.target)
        if source := self._source(id):
            if source.kind == "softmax" and self.settings.activations[source.layer] != "softmax":
                source = source._replace(kind="forward")
            return narrate(v, source)
        match id:
            case ("z′" | "a′" as kind, place, j) if backward and (first := self._source((kind[0], place, j))):
                again = equations(v.after, first._replace(kind="forward"))
                return Explanation(
                    _("After the update."), _("The forward pass, with the new weights."), again
                )
            case ("w", layer, j, i) if self._exists(layer, j, i):
                text = _("Type over it, or drag it. Tab goes on to the next. Here is the sum that uses it.")
                title = _("A bias.") if i == BIAS else _("A weight.")
                return Explanation(title, text, [by_neuron.weighted_sum(v, layer, j)])
            case ("leak gradient" | "new leak" as kind, layer) if backward and layer in v.network.slopes:
                last = v.sizes[layer + 1] - 1
                return narrate(v, PassStep("update" if kind == "new leak" else "gradient", layer, last, BIAS))
            case ("pinned", *_place):
                text = _("The network computed it when you pinned the result.")
                return Explanation(_("A pinned value."), text)
        return None

    def _misprints(self, only: Container[Id]) -> str:
        v, figures = self.values, []
        for what, layer, j, figure in self.settings.printed:
            number = v.z(layer, j) if what == "z" else v.a(layer + 1, j)
            if number.id not in only:
                continue
            letter = "z" if what == "z" else "ŷ" if layer == v.depth - 1 else "h"
            if letter == "z" or (letter == "h" and v.depth > 2):
                letter += i18n.superscript(f"({layer + 1})")
            name, right = letter + i18n.subscript(j + 1), number.value
            if what == "denominator":
                name, right = f"1/{name}", 1 / right if right else np.inf
            wording = _("{name} = {right} (not {printed})").replace(" ", "\u00a0")
            figures.append(
                wording.format(name=name, right=i18n.number(right, 4), printed=i18n.number(figure))
            )
        text = _("{article} prints other figures. The right ones are: {figures}.")
        return text.format(article=_ARTICLE, figures="; ".join(figures)) if figures else ""

    def notice(self) -> Notice | None:
        if self.diverged_at is None:
            return None
        return self.divergence(_("After this update, the loss overflows."), restart=False)

    @property
    def diverged_at(self) -> float | None:
        overflows = self.now.kind == "result" and not np.isfinite(self.values.after.loss.value)
        return self.end if overflows else None

    @property
    def sound(self) -> bool:
        return self.values.after.loss.value <= self.values.loss.value

    def suspects(self) -> list[Suspect]:
        settings, network, found = self.settings, self.values.network, []
        for name, cause, remedy in (
            ("input", _("Inputs as large as {value} make the gradients too large."), _("smaller inputs")),
            (
                "target",
                _("A target as large as {value} makes the gradients too large."),
                _("smaller targets"),
            ),
        ):
            if (largest := max(map(abs, values := getattr(settings, name)))) > LARGE:
                smaller = [value / largest for value in values]
                found.append(Suspect(cause.format(value=i18n.number(largest)), remedy, {name: smaller}))
        fresh = initialize(network.architecture, "xavier-normal", 0)
        rounded = {
            name: [a.round(2).tolist() for a in getattr(fresh, name)] for name in ("weights", "biases")
        }
        return set_by_hand(network.parameters.tolist(), rounded) + found

    def lower_rates(self) -> list[Suspect]:
        cause = _("With η = {rate}, the step is far too long.").format(
            rate=i18n.number(self.values.eta.value)
        )
        return [rate._replace(cause=cause) for rate in long_steps(self.settings.learning_rate)]

    def repeated(self) -> Changes:
        """The edit that starts again from the new weights."""
        network = self.values.updated
        slopes = [float(network.slopes.get(layer, slope)) for layer, slope in enumerate(self.settings.slopes)]
        return {"weights": network.weights, "biases": network.biases, "slopes": slopes}

    def pinned(self) -> Changes:
        trace = self.values.trace
        values = tuple(tuple(a.ravel().tolist()) for a in trace.a[1:])
        loss = trace.loss if self.settings.target else None
        return {"pinned": Pinned(self.settings.activations, values, loss)}

    def comparison(self) -> list[tuple[str, Num, Num]]:
        """A name, its pinned value and its present one, for what the two networks have in common."""
        v, pinned = self.values, self.settings.pinned
        if pinned is None:
            return []
        rows = []
        same = tuple(map(len, pinned.values)) == v.sizes[1:]
        with_hidden = same and v.depth > 1 and v.sizes[-2] <= _COMPARED_HIDDEN
        for back in (2, 1) if with_hidden else (1,):  # layers, counted from the output
            for j, value in enumerate(pinned.values[-back][: v.sizes[-back]]):
                name = ("ŷ" if back == 1 else "h") + (i18n.subscript(j + 1) if v.sizes[-back] > 1 else "")
                rows.append((name, Num(value, id=("pinned", back, j)), v.a(v.depth + 1 - back, j)))
        if pinned.loss is not None and self.settings.target:
            rows.append(("L", Num(pinned.loss, id=("pinned",)), v.loss))
        return rows

    def numbers(self) -> dict[str, object]:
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
                "loss_after": v.after.loss.value,
                "diverged": not np.isfinite(v.after.loss.value),
            }
        return found
