"""One update of one optimiser: its numbers, the formulas that give them, and its arrows."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from nnviz.core.formula import Equation, Matrix, Num, Role, Row, column, math, total
from nnviz.model.arrays import Array
from nnviz.model.descent import surfaces
from nnviz.model.optimizers import EPSILON, MEMORY, norm, scheduled_rate
from nnviz.panels.descent.scene.comparison import Comparison, Runner
from nnviz.panels.descent.scene.writing import written

Index = int | None  # one parameter, or all of them as a column


class Arrow(NamedTuple):
    kind: Literal["gradient", "momentum", "step"]
    tail: Array  # from the point that the update leaves
    vector: Array
    scale: float = 1.0  # `vector` is this many times the true one


class Point:
    """Where a runner stands after t updates. A number's id is (kind, runner's key, t, parameter)."""

    def __init__(self, comparison: Comparison, runner: Runner, t: int) -> None:
        self.comparison, self.runner, self.t = comparison, runner, t
        self.path, self.walker, self.settings = runner.path, runner.walker, comparison.settings
        self.parameters = comparison.landscape.parameters

    def number(self, kind: str, i: int, value: float, symbol: str, role: Role = "plain") -> Num:
        return Num(float(value), symbol, (kind, self.runner.key, self.t, i), role)

    def each(self, entry: Callable[[int], Num], i: Index, symbol: str) -> Num | Matrix:
        return column(map(entry, range(2)), symbol) if i is None else entry(i)

    def theta(self, i: int) -> Num:
        value, symbol = float(self.path.points[self.t, i]), f"{self.parameters[i]}_{{{self.t}}}"
        return (
            self.number("theta", i, value, symbol) if self.t else Num(value, symbol, ("start", i), given=True)
        )

    def velocity(self, i: int) -> Num:
        return self._kept("velocity", "m" if self.walker.optimizer == "adam" else "v", self.path.velocity, i)

    def squares(self, i: int) -> Num:
        return self._kept("squares", "s", self.path.squares, i)

    def _kept(self, kind: str, letter: str, rows: Array, i: int) -> Num:
        symbol = f"{letter}_{{{self.t}}}"
        return self.number(kind, i, rows[self.t, i], symbol) if self.t else Num(0, symbol, given=True)

    @property
    def loss(self) -> Num:
        return self.number("loss", 0, self.path.losses[self.t], "L")

    def gradient(self, i: int) -> Num:
        symbol = rf"\frac{{∂L}}{{∂{self.parameters[i]}}}"
        return self.number("gradient", i, self.path.gradients[self.t, i], symbol, "gradient")

    @property
    def batch(self) -> Array:
        """The points that give the gradient here."""
        return np.flatnonzero(self.comparison.shares(self.walker, range(self.t, self.t + 1)))

    def loss_equation(self) -> Equation:
        fit = self.comparison.fit
        if not fit:
            return Equation(self.loss, self._written(formula_of(self.comparison)))
        symbols = math(r"\frac{1}{2n} Σ (w x + b − y)^2" + (r" + \frac{λ}{2} w^2" if fit.l2 else ""))
        terms = [math("(#)^2", self._error(n)) for n in range(len(fit.x))]
        formula = math(r"\frac{#}{2 × #}", total(terms, most=3), Num(len(terms), given=True))
        if fit.l2:
            formula = math(r"# + \frac{#}{2} × #^2", formula, Num(fit.l2, given=True), self.theta(0))
        return Equation(self.loss, formula, symbols)

    def gradient_equation(self, i: int) -> Equation:
        place, fit, result = self.comparison.landscape, self.comparison.fit, self.gradient(i)
        if fit:
            errors = [math("(#)", self._error(n)) for n in self.batch]
            inputs = [Num(fit.x[n], given=True) for n in self.batch]
            terms = errors if i else [math("# × #", *pair) for pair in zip(errors, inputs, strict=True)]
            formula = math(r"\frac{#}{#}", total(terms, most=3), Num(len(terms), given=True))
            symbols = r"\frac{1}{n} Σ (w x + b − y)" + ("" if i else " x")
            if fit.l2 and not i:
                formula = math("# + # × #", formula, Num(fit.l2, given=True), self.theta(0))
                symbols += " + λ w"
            return Equation(result, formula, math(symbols))
        if place.name == "parabola":
            bottom = _plain(surfaces.parabola_minimum(self.settings.slope))
            return Equation(result, self._written(f"{surfaces.CURVATURE}(θ {bottom})"))
        if place.slopes:
            return Equation(result, self._written(place.slopes[i]))
        here = self.path.points[self.t]
        h = surfaces.nudge(here) * np.eye(len(here))[i]
        ahead, behind = (
            Num(
                float(self.comparison.loss(*(here + side * h))),
                f"L({self.parameters[i]} {sign} h)",
                decimals=10,
            )
            for side, sign in ((1, "+"), (-1, "−"))
        )
        return Equation(result, math(r"\frac{# − #}{2 × #}", ahead, behind, Num(h[i], "h", decimals=10)))

    def _written(self, text: str) -> Row:
        return written(text, {name: self.theta(i) for i, name in enumerate(self.parameters)})

    def _error(self, n: int) -> Row:
        x, y = (Num(value, given=True) for value in self.settings.points[n])
        return math("# × # + # − #", self.theta(0), x, self.theta(1), y)


class Update(Point):
    """The update that leads to the point. t is at least 1."""

    def __init__(self, comparison: Comparison, runner: Runner, t: int) -> None:
        super().__init__(comparison, runner, t)
        self.before = Point(comparison, runner, t - 1)
        self.name = runner.walker.optimizer
        self.adaptive = self.name in EPSILON
        self.beta = Num(self.walker.beta, "β", given=True, decimals=6)
        self.beta2 = Num(self.walker.beta2, "β_2", given=True, decimals=6)
        self.length = norm(self.path.gradients[t - 1])
        self.is_clipped = 0 < self.settings.clip < self.length

    @property
    def rate(self) -> Num:
        s = self.settings
        if s.schedule == "constant":
            return Num(self.walker.rate, "η", given=True, decimals=8)
        return self.number("rate", 0, scheduled_rate(s.schedule, self.walker.rate, self.t - 1, s.steps), "η")

    def g(self, i: int) -> Num:
        """The gradient as the optimiser gets it."""
        symbol = f"g_{{{self.parameters[i]}}}" if len(self.parameters) > 1 else "g"
        if self.is_clipped:
            return self.number("clipped", i, self.path.clipped[self.t - 1, i], symbol, "gradient")
        slope = self.before.gradient(i)
        return slope if self.name == "sgd" else Num(slope.value, symbol, slope.id, "gradient")

    def mean(self, i: int) -> Num:
        return self.number("mean", i, self.velocity(i).value / (1 - self.beta.value**self.t), r"\hat{m}")

    def mean_square(self, i: int) -> Num:
        value = self.squares(i).value / (1 - self.beta2.value**self.t)
        return self.number("mean square", i, value, r"\hat{s}")

    def equations(self, i: Index) -> list[Equation]:
        """The optimiser's memory, and then the new point."""
        return [equation for kind in (*MEMORY[self.name], "theta") if (equation := self.equation(kind, i))]

    def equation(self, kind: str, i: Index) -> Equation | None:
        """The formula of this kind of number, if the update has one."""
        if kind == "theta":
            return self._moved(i)
        if kind in MEMORY[self.name]:
            return self._velocity_kept(i) if kind == "velocity" else self._squares_kept(i or 0)
        if kind in ("mean", "mean square") and self.name == "adam":
            return self._corrected(kind == "mean square", i or 0)
        if kind == "rate" and self.settings.schedule == "linear":
            first, steps = Num(self.walker.rate, "η_0", given=True), Num(self.settings.steps, "T", given=True)
            made = Num(self.t - 1, "t", given=True)
            return Equation(self.rate, math(r"# × (1 − \frac{#}{#})", first, made, steps))
        if kind == "clipped" and self.is_clipped:
            slopes = [self.before.gradient(k) for k in range(len(self.parameters))]
            squares = total(math("(#)^2", slope) for slope in slopes)
            limit = Num(self.settings.clip, "c", given=True)
            return Equation(self.g(i or 0), math(r"# × \frac{#}{\sqrt{#}}", slopes[i or 0], limit, squares))
        return None

    def _moved(self, i: Index) -> Equation:
        old = self.each(self.before.theta, i, f"θ_{{{self.t - 1}}}")
        formula = math("# − # × #", old, self.rate, self._direction(i))
        return Equation(self.each(self.theta, i, f"θ_{{{self.t}}}"), formula)

    def _direction(self, i: Index) -> Row:
        g, velocity = self.each(self.g, i, "g"), self.each(self.velocity, i, f"v_{{{self.t}}}")
        if self.adaptive:
            k, epsilon = i or 0, Num(self.walker.epsilon, "ε", given=True)
            ratio = (self.mean(k), self.mean_square(k)) if self.name == "adam" else (g, self.squares(k))
            return math(r"\frac{#}{\sqrt{#} + #}", *ratio, epsilon)
        if self.name == "nesterov":
            return math("(# + # × #)", g, self.beta, velocity)
        return math("#", velocity if self.name == "momentum" else g)

    def _velocity_kept(self, i: Index) -> Equation:
        old, g = self.each(self.before.velocity, i, f"v_{{{self.t - 1}}}"), self.each(self.g, i, "g")
        fresh = math("(1 − #) × #", self.beta, g) if self.name == "adam" else g
        return Equation(
            self.each(self.velocity, i, f"v_{{{self.t}}}"), math("# × # + #", self.beta, old, fresh)
        )

    def _squares_kept(self, i: int) -> Equation:
        old, g = self.before.squares(i), self.g(i)
        if self.name == "adagrad":
            return Equation(self.squares(i), math("# + #^2", old, g))
        return Equation(self.squares(i), math("# × # + (1 − #) × #^2", self.beta2, old, self.beta2, g))

    def _corrected(self, squared: bool, i: int) -> Equation:
        kept = (self.squares(i), self.beta2) if squared else (self.velocity(i), self.beta)
        formula = math(r"\frac{#}{1 − #^{#}}", *kept, Num(self.t, given=True))
        return Equation(self.mean_square(i) if squared else self.mean(i), formula)

    def arrows(self) -> list[Arrow]:
        """Momentum's two parts lie tip to tail, and add up to the step."""
        t, rate, origin = self.t, self.rate.value, np.zeros(len(self.parameters))
        step = Arrow("step", origin, self.path.points[t] - self.path.points[t - 1])
        pull = -rate * self.path.clipped[t - 1]
        if self.name == "sgd":
            return [step, Arrow("gradient", origin, pull)]
        if not self.adaptive:
            carried = -rate * self.beta.value * self.path.velocity[t - (self.name == "momentum")]
            return [step, Arrow("momentum", origin, carried), Arrow("gradient", carried, pull)]
        parts = [Arrow("gradient", origin, pull)]
        if self.name == "adam":
            mean = np.array([self.mean(i).value for i in range(len(pull))])
            parts.append(Arrow("momentum", origin, -rate * mean))
        # An adapted step can be thousands of times shorter or longer than the gradient.
        ratio = norm(step.vector) / max(*(norm(part.vector) for part in parts), 1e-100)
        scale = 1.0 if 1 / 3 < ratio < 3 or not ratio > 0 else float(f"{ratio:.0e}")
        return [step, *(part._replace(vector=part.vector * scale, scale=scale) for part in parts)]


def formula_of(comparison: Comparison) -> str:
    """The surface as it would be typed. The neuron's loss has no such formula."""
    if comparison.landscape.name == "parabola":
        return f"{surfaces.CURVATURE / 2}(θ {_plain(surfaces.parabola_minimum(comparison.settings.slope))})^2"
    return comparison.landscape.formula


def _plain(subtracted: float) -> str:
    return f"{'-' if subtracted >= 0 else '+'} {abs(subtracted):.12g}"
