"""One neuron: its weighted sum, its activation, and the geometry of the dot product."""

from math import acos, degrees, hypot, isnan
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from nnviz.core import names
from nnviz.core.formula import Equation, Explanation, Id, Num, ids_of, math, total
from nnviz.core.mode import Mode
from nnviz.core.quantity import Quantity
from nnviz.core.scene import Scene, register_scenes
from nnviz.core.settings import COSMETIC, Changes, Control, Decimals, Group, Settings, padded
from nnviz.core.steps import SteppedFrame
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _
from nnviz.model.activations import ActivationName, activate
from nnviz.model.arrays import Array
from nnviz.model.curves import Graph, function_graph
from nnviz.model.initializers import random_stream, tenths
from nnviz.model.perceptron import geometry

MOST_INPUTS, LARGEST = 6, 1000
INPUTS, NEURON = Group(N_("Inputs")), Group(N_("Neuron"))
Value = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Vector = Annotated[tuple[Value, ...], Meta(min_length=1, max_length=MOST_INPUTS)]
_LEAKING = ("leaky-relu", "prelu")
_DOT = r"\bold{w} · \bold{x}"


class NeuronSettings(Settings, frozen=True):
    input: Annotated[Vector, Control(N_("Input x{index}"), INPUTS, slider=(-2, 2))] = (0.5, 1.0)
    weights: Annotated[Vector, Control(N_("Weight w{index}"), NEURON, slider=(-2, 2))] = (0.8, -0.2)
    bias: Annotated[Value, Control(N_("Bias b"), NEURON, slider=(-2, 2))] = 0.1
    activation: Annotated[ActivationName, Control(N_("Activation"), NEURON, names.ACTIVATIONS)] = "sigmoid"
    slope: Annotated[
        float,
        Meta(ge=-1, le=1),
        Control(N_("Slope α"), NEURON, slider=(0, 1), when=lambda s: s.activation in _LEAKING),
    ] = 0.1
    decimals: Decimals = 3
    reach: Annotated[float, Meta(ge=0.1, le=10 * LARGEST), COSMETIC] = 1.3  # the least that the plane shows

    def __post_init__(self) -> None:
        if len(self.input) != len(self.weights):
            message = _("Each input needs one weight, but “input” has {inputs} and “weights” has {weights}.")
            raise InputError(message.format(inputs=len(self.input), weights=len(self.weights)))

    def implied(self, changes: Changes) -> Changes:
        count = len(changes.get("input") or changes.get("weights") or self.input)
        leaks = "slope" in changes and self.activation not in _LEAKING
        return {**self.resized(count), "activation": "leaky-relu" if leaks else self.activation}

    def resized(self, count: int) -> Changes:
        return {"input": padded(self.input, count, 0.5), "weights": padded(self.weights, count, 0.5)}


class NeuronFrame(SteppedFrame[NeuronSettings]):
    words: ClassVar = {
        "x": (N_("An input."), N_("It is one feature of the example. Drag it, or click it and type.")),
        "w": (N_("A weight."), N_("It says how much its input counts, and in which direction.")),
        "b": (N_("The bias."), N_("It shifts the sum, whatever the inputs are.")),
        "product": (N_("Weight the input."), N_("Multiply the input by its weight.")),
        "dot": (
            N_("Add up."),
            N_("The sum of the products is the dot product of the weights and the inputs."),
        ),
        "z": (N_("Add the bias."), N_("It shifts the sum, whatever the inputs are.")),
        "y": (N_("Apply the activation."), N_("The activation turns the sum into the neuron’s output.")),
        **dict.fromkeys(
            ("length", "w length", "x length"),
            (N_("The vectors’ lengths."), N_("The length of each comes from Pythagoras’ theorem.")),
        ),
        "cosine": (N_("The angle between them."), N_("Divide out the lengths, and only the angle is left.")),
        "angle": (N_("The angle between them."), N_("Divide out the lengths, and only the angle is left.")),
        "projection": (
            N_("The projection."),
            N_("The neuron sees only the projection of x on w: its shadow on the line of w."),
        ),
        "geometric": (N_("The dot product again."), N_("It is the length of w times the projection of x.")),
    }

    def calculate(self, settings: NeuronSettings) -> None:
        steps = self.steps
        self.x = steps.define(Quantity("x", "x", np.array(settings.input), given=True))
        self.w = steps.define(Quantity("w", "w", np.array(settings.weights), role="signed", given=True))
        self.b = steps.number("b", "b", settings.bias, role="signed", given=True)
        self._forward()
        self._geometry()
        self.basis = geometry.plane_through(self.w.values, self.x.values)
        self.w_arrow, self.x_arrow = self.w.values @ self.basis, self.x.values @ self.basis
        self.direction = self.w_arrow / (self.w_length.value or 1)

    def _forward(self) -> None:
        steps, settings, w, x = self.steps, self.settings, self.w, self.x
        self.products = steps.add_each(
            Quantity("product", "", w.values * x.values, lambda i: math("# × #", w[i], x[i]), role="signed")
        )
        dot, z = geometry.dot(w.values, x.values), geometry.dot(w.values, x.values, settings.bias)
        terms = total((math("# #", *pair) for pair in zip(w, x, strict=True)), most=4)
        self.dot = steps.number("dot", _DOT, dot, total(self.products, most=6), terms, role="signed")
        self.z = steps.number("z", "z", z, math("# + #", self.dot, self.b), role="signed")
        slope = Num(settings.slope, "α", given=True)
        activation = names.activation_formula(settings.activation, self.z, slope)
        self.y = steps.number("y", "ŷ", float(activate(settings.activation, z, settings.slope)), activation)
        for number in (self.dot, self.z, self.y):
            steps.add(number)

    def _length(self, vector: Quantity) -> Num:
        letter, squares = vector.name, total((math("#^2", entry) for entry in vector), most=4)
        formula, rule = math(r"\sqrt{#}", squares), math(rf"\sqrt{{Σ {letter}_i^2}}")
        symbol = rf"|\bold{{{letter}}}|"
        return self.steps.number(f"{letter} length", symbol, hypot(*vector.values), formula, rule)

    def _geometry(self) -> None:
        steps, dot, products = self.steps, self.dot, total(self.products, most=6)
        self.w_length, self.x_length = lengths = self._length(self.w), self._length(self.x)
        steps.add(*lengths, about=Id("length"))

        cosine = geometry.cosine(self.w.values, self.x.values)
        self.has_angle = not isnan(cosine)
        formula = math(r"\frac{#}{# × #}", dot, *lengths)
        self.cosine = steps.number("cosine", "cos θ", cosine, formula, role="signed")
        formula = math(r"arccos(#) × \frac{180}{π}", self.cosine)
        self.angle = steps.number("angle", "θ", degrees(acos(cosine)), formula, decimals=1)
        steps.add(self.cosine, self.angle)

        # With a zero vector there is no cosine to multiply by, and with a zero w no line to project on.
        along = dot.value / self.w_length.value if self.w_length.value else np.nan
        by_length = math(r"\frac{#}{#}", dot, self.w_length)
        formula = math("# × #", self.x_length, self.cosine) if self.has_angle else by_length
        self.projection = steps.number("projection", "p", along, formula, role="signed")
        steps.add(self.projection)

        formula = products if isnan(along) else math("# × #", self.w_length, self.projection)
        steps.add(steps.number("geometric", _DOT, dot.value, formula, role="signed"), gives_away=[dot])

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        """With no bias z is w · x, and so is p if |w| is 1. Such a twin is hidden, unless it is needed."""
        card = self.explanation()
        if not (asked and card):
            return asked
        answers, needed = {number.text(self.decimals) for number in card.results()}, card.lit()
        twins = (n for n in (self.dot, self.z, self.y, self.projection) if n.text(self.decimals) in answers)
        return super().hidden_with(asked) | (ids_of(twins) - needed)

    def overview(self) -> Explanation:
        by_angle = math("# × # × #", self.w_length, self.x_length, self.cosine)
        return Explanation(
            _("One neuron."),
            _("Weigh the inputs, add the bias, and apply the activation."),
            [
                Equation(symbols=math(f"ŷ = f({_DOT} + b)")),
                Equation(self.dot, by_angle) if self.has_angle else self.steps.equations(Id("dot"))[0],
            ],
            self.note(Id("angle")),
        )

    def note(self, id: Id) -> str:
        if id.name in ("cosine", "angle", "projection", "geometric") and not self.has_angle:
            return _("A vector of zeros has no direction, so there is no angle. The dot product is 0.")
        if id.name in ("cosine", "angle"):
            if self.dot.value == 0:
                return _("At a right angle the dot product is 0, however long the arrows are.")
            if self.dot.value > 0:
                return _("Under 90° the dot product is positive. Its size depends on the lengths too.")
            return _("Over 90° the dot product is negative. Its size depends on the lengths too.")
        if id.name == "y" and self.settings.activation == "step":
            return _("The step function H is 1 from zero on, and 0 below.")
        if id.name == "y" and self.settings.activation == "relu" and self.z.value <= 0:
            return _("The sum is not positive, so ReLU switches this neuron off: it passes on 0.")
        return ""

    def curve(self, reach: float) -> Graph:
        return function_graph(self.settings.activation, self.settings.slope, reach)

    def response(self, across: Array, up: Array) -> Array:
        """The output at each point of the plane, (len(up), len(across))."""
        z = self.w_arrow[0] * across + self.w_arrow[1] * up[:, np.newaxis] + self.settings.bias
        return activate(self.settings.activation, z, self.settings.slope)

    def zero_line(self, reach: float) -> Array:
        """Two points, (2, 2), far along the line where z = 0. It is at a right angle to w."""
        nearest = self.direction * -self.settings.bias / (self.w_length.value or 1)
        return np.asarray(nearest + np.outer((-reach, reach), (-self.direction[1], self.direction[0])))

    def vector_at(self, across: float, up: float) -> Array:
        """The weights or inputs whose arrow ends at this point of the plane."""
        return np.clip(self.basis @ (across, up), -LARGEST, LARGEST).round(2) + 0.0

    def exercise(self, seed: int) -> Changes:
        x, w, b = tenths(random_stream(seed, "exercise"), (3, len(self.x)))
        return {"input": x, "weights": w, "bias": b[0]}

    def numbers(self) -> dict[str, object]:
        settings = self.settings
        found: dict[str, object] = {
            "x": settings.input,
            "w": settings.weights,
            "b": settings.bias,
            "products": self.products.values,
        }
        for name in ("dot", "z", "y", "w length", "x length", "cosine", "angle", "projection"):
            found[name.replace(" ", "_")] = self.steps.numbers(Id(name))[0].value
        if settings.activation == "sigmoid":
            with np.errstate(over="ignore"):
                found["exp_neg_z"] = float(np.exp(-self.z.value))
        return found


class NeuronScene(Scene[NeuronSettings, NeuronFrame]):
    settings_type = NeuronSettings
    modes = Mode(NeuronFrame)


SCENE_TYPE = register_scenes(NeuronScene)
