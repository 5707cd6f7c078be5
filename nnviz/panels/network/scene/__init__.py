"""Network, step by step: one example forwards, its error backwards, and one update."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, ids_of, math
from nnviz.core.frame import Notice
from nnviz.core.mode import Mode
from nnviz.core.runs.divergence import LARGE, DivergingFrame, Suspect, long_steps, set_by_hand
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.settings import Changes
from nnviz.core.steps import SteppedFrame
from nnviz.formats.networks.notebook import Practice
from nnviz.formats.networks.reading import NETWORK_SUFFIXES, read_network
from nnviz.formats.networks.saved import SavedNetwork
from nnviz.formats.networks.sheet import parse_weights
from nnviz.formats.networks.writing import NETWORK_EXPORTS, export_network, scaling_numbers
from nnviz.i18n import _
from nnviz.model.initializers import initialize, random_stream, tenths
from nnviz.model.training import Examples, Recipe
from nnviz.panels.network.scene.by_layer import LayerEquations
from nnviz.panels.network.scene.calculation import calculation_of
from nnviz.panels.network.scene.named import explain_named
from nnviz.panels.network.scene.narration import WORDS, misprints, note_on, words_for
from nnviz.panels.network.scene.opening import require_stated, settings_for, within_limits
from nnviz.panels.network.scene.settings import NetworkSettings, Pinned

BACKWARD, UPDATE = ("delta", "dw", "db"), ("w′", "loss′")  # the topics of their steps
_CARD_ROWS = 8  # of a matrix that the card writes out
_REPEATS = 100  # of the update, in an exported notebook
_COMPARED_HIDDEN = 4  # the most neurons of a last hidden layer that is compared with a pinned result


class NetworkFrame(SteppedFrame[NetworkSettings], DivergingFrame[NetworkSettings]):
    def calculate(self, settings: NetworkSettings) -> None:
        self.calculation = calculation_of(settings)
        self.steps = self.calculation.steps
        self._told: dict[str, Explanation] = {}  # by language

    def progress(self) -> str:
        if not self.step:
            return _("{end} steps").format(end=self.end)
        phases = dict.fromkeys(BACKWARD, _("Backward pass")) | dict.fromkeys(UPDATE, _("Update"))
        phase = _("Loss") if self.topic == "loss" else phases.get(self.topic, _("Forward pass"))
        return _("{phase} · step {step} of {end}").format(phase=phase, step=self.step, end=self.end)

    def card(self, about: Id, equations: Sequence[Equation]) -> Explanation:
        title, text = words_for(self.calculation, about)
        parameter = {"dw": [Id("w", about.place)], "db": [Id("b", about.place)]}.get(about.name, [])
        return Explanation(_(title), _(text), equations, note_on(self.calculation, about), parameter)

    def overview(self) -> Explanation:
        text = _("Each neuron weighs its inputs, adds its bias, and applies its activation.")
        rules = [Equation(symbols=math(rule)) for rule in ("z_j = Σ_i w_{{j}{i}} x_i + b_j", "h_j = f(z_j)")]
        note = _("Press Step to follow the numbers from the start.")
        return Explanation(_("The whole network."), text, rules, note)

    def explanation(self) -> Explanation:
        if i18n.language() not in self._told:
            told = self.card(self.now.about, self._equations()) if self.step else self.overview()
            if self.settings.printed:
                own = ids_of(told.results() if self.step else self.calculation.columns[-1])
                told = replace(told, note=misprints(self.calculation, own) or told.note)
            self._told[i18n.language()] = told
        return self._told[i18n.language()]

    def _equations(self) -> list[Equation]:
        """As matrices for a whole layer, or for all of a neuron's weights."""
        about, computes = self.now.about, self.now.computes
        match about:
            case Id("dw" | "w′", (layer, j)):
                return LayerEquations(self.calculation, layer, j).of(about.name) + self._leak()
            case Id(topic, (layer,)):
                equations = LayerEquations(self.calculation, layer).of(topic) + self._leak()
                if topic in ("z", "a") and len(computes) == 1:  # a softmax has a step for each
                    equations = equations[:1] if topic == "z" else equations[1:]
                # They keep to their symbols where the pictures have the numbers.
                written = 1 if topic == "a" else len(equations)
                large = max(self.calculation.layers[layer].w.shape) > _CARD_ROWS
                if large or self.settings.show == "matrices":
                    written = 0
                return [replace(equation, brief=k >= written) for k, equation in enumerate(equations)]
        return self.steps.equations(*computes)

    def _leak(self) -> list[Equation]:
        return self.steps.equations(*(id for id in self.now.computes if id.name in ("dleak", "leak′")))

    def explain(self, id: Id) -> Explanation | None:
        """Even before its step, and with the numbers that are worked out together with it."""
        if id.name == "pinned":
            return self.card(id, [])
        if named := explain_named(self.settings, self.calculation, id):
            return named
        quantity, place = self.steps.quantity_of(id), id.place
        if quantity is None or quantity.index_of(id) is None:
            return None
        about, shown = id, [id]
        match id.name:
            case "w" | "b":
                shown = [Id("z", place[:2])]
            case "a" if self.settings.activations[place[0]] != "softmax":
                shown = [Id("z", place), id]
            case "z′" | "a′":
                shown = [Id("z′", place), about := Id("a′", place)]
            case "slope" | "delta":
                shown = [Id("slope", place), about := Id("delta", place)]
            case "loss′" | "change":
                shown = [about := Id("loss′"), Id("change")]
            case "dleak":
                shown = [about := Id("db", (*place, self.settings.sizes[place[0] + 1] - 1)), id]
        return self.card(about, self.steps.equations(*shown)) if about.name in WORDS else None

    def notice(self) -> Notice | None:
        if self.diverged_at is None:
            return None
        return self.divergence(_("After this update, the loss overflows."), restart=False)

    @property
    def diverged_at(self) -> float | None:
        overflows = self.topic == "loss′" and not np.isfinite(self.calculation.loss_after.value)
        return self.end if overflows else None

    @property
    def sound(self) -> bool:
        return self.calculation.loss_after.value <= self.calculation.loss.value

    def suspects(self) -> list[Suspect]:
        settings, network, found = self.settings, self.calculation.network, []
        inputs = _("Inputs as large as {value} make the gradients too large."), _("smaller inputs")
        targets = _("A target as large as {value} makes the gradients too large."), _("smaller targets")
        for name, (cause, remedy) in (("input", inputs), ("target", targets)):
            if (largest := max(map(abs, values := settings.value_of(name)))) > LARGE:
                smaller = [value / largest for value in values]
                found.append(Suspect(cause.format(value=i18n.number(largest)), remedy, {name: smaller}))
        fresh = initialize(network.architecture, "xavier-normal", 0)
        rounded = {
            "weights": [matrix.round(2).tolist() for matrix in fresh.weights],
            "biases": [vector.round(2).tolist() for vector in fresh.biases],
        }
        return set_by_hand(network.parameters.tolist(), rounded) + found

    def lower_rates(self) -> list[Suspect]:
        rate = self.settings.learning_rate
        cause = _("With η = {rate}, the step is far too long.").format(rate=i18n.number(rate))
        return [lower._replace(cause=cause) for lower in long_steps(rate)]

    def repeated(self) -> Changes:
        """The edit that starts again from the new weights."""
        network = self.calculation.updated
        slopes = [float(network.slopes.get(layer, slope)) for layer, slope in enumerate(self.settings.slopes)]
        return {"weights": network.weights, "biases": network.biases, "slopes": slopes}

    def pinned(self) -> Changes:
        values = tuple(tuple(layer.a.values.tolist()) for layer in self.calculation.layers)
        loss = self.calculation.loss.value if self.settings.target else None
        return {"pinned": Pinned(self.settings.activations, values, loss)}

    def comparison(self) -> list[tuple[str, Num, Num]]:
        """A name, its pinned value and its present one, for what the two networks have in common."""
        sizes, pinned, rows = self.settings.sizes, self.settings.pinned, []
        if pinned is None:
            return []
        same = tuple(map(len, pinned.values)) == sizes[1:]
        with_hidden = same and len(sizes) > 2 and sizes[-2] <= _COMPARED_HIDDEN
        for letter, column in (("h", -2), ("ŷ", -1)) if with_hidden else (("ŷ", -1),):
            present = self.calculation.columns[column]
            for j, (value, number) in enumerate(zip(pinned.values[column], present, strict=False)):
                name = letter + (i18n.subscript(j + 1) if len(present) > 1 else "")
                rows.append((name, Num(value, id=Id("pinned", (column, j))), number))
        if pinned.loss is not None and self.settings.target:
            rows.append(("L", Num(pinned.loss, id=Id("pinned")), self.calculation.loss))
        return rows

    def exercise(self, seed: int) -> Changes:
        random, settings = random_stream(seed, "exercise"), self.settings
        outputs = settings.sizes[-1]
        classes = np.eye(max(outputs, 2))[random.integers(max(outputs, 2))][:outputs]
        return {
            "input": np.abs(tenths(random, np.shape(settings.input))),
            "weights": [tenths(random, np.shape(matrix)) for matrix in settings.weights],
            "biases": [tenths(random, np.shape(layer)) for layer in settings.biases],
            "target": settings.target and classes,
        }

    def numbers(self) -> dict[str, object]:
        calculation, trace = self.calculation, self.calculation.trace
        found: dict[str, object] = {
            "step": self.step,
            "input": self.settings.input,
            "z": [z.ravel() for z in trace.z],
            "activations": [a.ravel() for a in trace.a[1:]],
            "output": trace.a[-1].ravel(),
        }
        if self.settings.units:
            found |= scaling_numbers(calculation.network, self.settings.units)
        if self.settings.target:
            found |= {
                "target": self.settings.target,
                "loss": trace.loss,
                "delta": [delta.ravel() for delta in trace.delta],
                "grad_hidden": [gradient.ravel() for gradient in trace.grad_a],
                "grad_weights": trace.gradient.weights,
                "grad_biases": trace.gradient.biases,
                "grad_slopes": list(trace.gradient.slopes.values()),
                "new_weights": calculation.updated.weights,
                "new_biases": calculation.updated.biases,
                "new_slopes": list(calculation.updated.slopes.values()),
                "loss_after": calculation.loss_after.value,
                "diverged": not np.isfinite(calculation.loss_after.value),
            }
        return found


class NetworkScene(Scene[NetworkSettings, NetworkFrame]):
    settings_type = NetworkSettings
    modes = Mode(NetworkFrame)
    data_type = SavedNetwork
    opens = NETWORK_SUFFIXES
    exports = NETWORK_EXPORTS

    @staticmethod
    def read(paths: Sequence[Path]) -> SavedNetwork:
        return within_limits(read_network(paths))

    @staticmethod
    def parse(text: str) -> SavedNetwork:
        return within_limits(parse_weights(text, _("The pasted table")))

    def opened(self, data: SavedNetwork) -> Changes:
        return settings_for(data, self.settings, {})

    def opened_with(self, data: SavedNetwork, given: Changes) -> Changes:
        require_stated(data, given)
        return settings_for(data, self.settings, given)

    @staticmethod
    def shareable(state: State) -> None:
        """The settings hold all of an opened network."""

    def export(self, suffix: str) -> bytes | Iterator[bytes]:
        settings, network = self.settings, self.frame().calculation.network
        example = None if settings.units else settings.input
        recipe = Recipe(Examples(), learning_rate=settings.learning_rate)
        pair = (settings.input, settings.target) if settings.target else None
        practice = Practice(network, recipe, _REPEATS, pair=pair)
        return export_network(suffix, network, settings.units, practice, example)


SCENE_TYPE = register_scenes(NetworkScene)
