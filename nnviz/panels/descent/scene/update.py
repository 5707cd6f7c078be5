"""One update of one optimiser: its quantities, the formulas that give them, and its arrows."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np

from nnviz.core.formula import Equation, Matrix, Node, Num, Row, math, total
from nnviz.core.quantity import EntryFormula, Quantity
from nnviz.formats.expression import read_expression
from nnviz.model.arrays import Array
from nnviz.model.descent import surfaces
from nnviz.model.optimizers import EPSILON, MEMORY, norm, scheduled_rate
from nnviz.panels.descent.scene.comparison import Comparison, Runner

Index = int | None  # one parameter, or all of them as a column
_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly each binds
_DEEPEST = 40
_CALLS = {"sqrt": r"\sqrt{#}", "log2": "log_2(#)", "log10": "log_{10}(#)"}


class Arrow(NamedTuple):
    kind: Literal["gradient", "momentum", "step"]
    tail: Array  # from the point that the update leaves
    vector: Array
    scale: float = 1.0  # `vector` is this many times the true one


def _at(vector: Quantity, i: Index) -> Num | Matrix:
    return vector.matrix() if i is None else vector[i]


class Point:
    """Where a runner stands after t updates. A number's place is (the runner's look, t, the parameter)."""

    def __init__(self, comparison: Comparison, runner: Runner, t: int) -> None:
        self.comparison, self.runner, self.t = comparison, runner, t
        self.path, self.walker, self.settings = runner.path, runner.walker, comparison.settings
        self.objective, self.parameters = comparison.objective, comparison.objective.landscape.parameters

    def quantity(self, name: str, symbol: str, values: Array) -> Quantity:
        return Quantity(name, symbol, np.asarray(values), entry=symbol, at=(self.runner.look, self.t))

    @cached_property
    def theta(self) -> Quantity:
        symbols = [f"{parameter}_{{{self.t}}}" for parameter in self.parameters]
        if not self.t:  # which all the runners share
            return Quantity("start", "θ_0", self.path.points[0], given=True, symbols=symbols)
        return replace(self.quantity("theta", f"θ_{{{self.t}}}", self.path.points[self.t]), symbols=symbols)

    @property
    def velocity(self) -> Quantity:
        symbol = f"{'m' if self.walker.optimizer == 'adam' else 'v'}_{{{self.t}}}"
        return replace(self.quantity("velocity", symbol, self.path.velocity[self.t]), given=not self.t)

    @property
    def squares(self) -> Quantity:
        squares = self.quantity("squares", f"s_{{{self.t}}}", self.path.squares[self.t])
        return replace(squares, given=not self.t)

    @property
    def loss(self) -> Num:
        return self.quantity("loss", "L", self.path.losses[self.t])[()]

    @cached_property
    def gradient(self) -> Quantity:
        slopes = self.quantity("gradient", r"\frac{∂L}{∂θ}", self.path.gradients[self.t])
        symbols = [rf"\frac{{∂L}}{{∂{parameter}}}" for parameter in self.parameters]
        return replace(slopes, role="gradient", symbols=symbols, formula=self._slope, rule=self._slope_rule)

    @property
    def batch(self) -> Array:
        """The points that give the gradient here."""
        return np.flatnonzero(self.comparison.race.shares(self.walker, range(self.t, self.t + 1)))

    def tangent(self, at: Array) -> Array:
        """With one parameter: its heights."""
        with np.errstate(all="ignore"):
            return np.asarray(self.loss.value + self.gradient[0].value * (at - self.theta[0].value))

    def loss_equation(self) -> Equation:
        fit = self.objective.fit
        if not fit:
            return Equation(self.loss, self._written(self.objective.landscape.formula))
        symbols = math(r"\frac{1}{2n} Σ (w x + b − y)^2" + (r" + \frac{λ}{2} w^2" if fit.l2 else ""))
        terms = [math("(#)^2", self._error(n)) for n in range(len(fit.x))]
        formula = math(r"\frac{#}{2 × #}", total(terms, most=3), Num(len(terms), given=True))
        if fit.l2:
            formula = math(r"# + \frac{#}{2} × #^2", formula, Num(fit.l2, given=True), self.theta[0])
        return Equation(self.loss, formula, symbols)

    def _slope(self, i: int) -> Row:
        if fit := self.objective.fit:
            of_weight, terms = i == 0, [math("(#)", self._error(n)) for n in self.batch]
            if of_weight:
                inputs = (Num(x, given=True) for x in fit.x[self.batch])
                terms = [math("# × #", *pair) for pair in zip(terms, inputs, strict=True)]
            mean = math(r"\frac{#}{#}", total(terms, most=3), Num(len(terms), given=True))
            penalised = math("# + # × #", mean, Num(fit.l2, given=True), self.theta[0])
            return penalised if of_weight and fit.l2 else mean
        if slopes := self.objective.landscape.slopes:
            return self._written(slopes[i])
        here, parameter = self.theta.values, self.parameters[i]
        h = surfaces.nudge(here) * np.eye(len(here))[i]
        ahead = Num(float(self.objective.loss(*(here + h))), f"L({parameter} + h)", decimals=10)
        behind = Num(float(self.objective.loss(*(here - h))), f"L({parameter} − h)", decimals=10)
        return math(r"\frac{# − #}{2 × #}", ahead, behind, Num(h[i], "h", decimals=10))

    def _slope_rule(self, i: int) -> Row | None:
        if not (fit := self.objective.fit):
            return None
        of_weight = " x + λ w" if fit.l2 else " x"
        return math(r"\frac{1}{n} Σ (w x + b − y)" + (of_weight if i == 0 else ""))

    def _written(self, text: str) -> Row:
        return written(text, dict(zip(self.parameters, self.theta, strict=True)))

    def _error(self, n: int) -> Row:
        (w, b), (x, y) = self.theta, self.settings.points[n]
        return math("# × # + # − #", w, Num(x, given=True), b, Num(y, given=True))


class Update:
    """From the point `before` to the point `after`. `quantities` has what it works out, in order."""

    def __init__(self, after: Point) -> None:
        self.before, self.after = Point(after.comparison, after.runner, after.t - 1), after
        self.name = after.walker.optimizer
        self.adaptive = self.name in EPSILON
        self.is_clipped = 0 < after.settings.clip < norm(after.path.gradients[self.before.t])
        self.beta = Num(after.walker.beta, "β", given=True, decimals=6)
        self.beta2 = Num(after.walker.beta2, "β_2", given=True, decimals=6)
        self.quantities: dict[str, Quantity] = {}
        self.rate, self.g = self._rate(), self._gradient()
        old, direction = self.before.theta, self._direction()
        self._define(after.theta, lambda i: math("# − # × #", _at(old, i), self.rate, direction(i)))

    def _define(self, quantity: Quantity, formula: EntryFormula) -> Quantity:
        self.quantities[quantity.name] = replace(quantity, formula=formula)
        return quantity

    def _rate(self) -> Num:
        settings, first, made = self.after.settings, self.after.walker.rate, self.before.t
        if settings.schedule == "constant":
            return Num(first, "η", given=True, decimals=8)
        steps, given = settings.steps, partial(Num, given=True)
        rate = np.asarray(scheduled_rate(settings.schedule, first, made, steps))
        formula = math(r"# × (1 − \frac{#}{#})", given(first, "η_0"), given(made, "t"), given(steps, "T"))
        return self._define(self.after.quantity("rate", "η", rate), lambda: formula)[()]

    def _gradient(self) -> Quantity:
        """As the optimiser gets it."""
        after, slopes = self.after, self.before.gradient
        symbols = [f"g_{{{parameter}}}" for parameter in after.parameters] if len(slopes) > 1 else ["g"]
        if not self.is_clipped:
            return replace(slopes, symbol="g", symbols=slopes.symbols if self.name == "sgd" else symbols)
        limit = Num(after.settings.clip, "c", given=True)
        shrinking = math(r"\frac{#}{\sqrt{#}}", limit, total(math("(#)^2", slope) for slope in slopes))
        clipped = after.quantity("clipped", "g", after.path.clipped[self.before.t])
        clipped = replace(clipped, role="gradient", symbols=symbols)
        return self._define(clipped, lambda i: math("# × #", slopes[i], shrinking))

    def _direction(self) -> Callable[..., Row]:
        """What η multiplies: each optimiser's rule."""
        g, beta, beta2, define = self.g, self.beta, self.beta2, self._define
        if self.name == "sgd":
            return lambda i: math("#", _at(g, i))
        old_v, old_s, after = self.before.velocity, self.before.squares, self.after
        if self.name in ("momentum", "nesterov"):
            v = define(after.velocity, lambda i: math("# × # + #", beta, _at(old_v, i), _at(g, i)))
            if self.name == "momentum":
                return lambda i: math("#", _at(v, i))
            return lambda i: math("(# + # × #)", _at(g, i), beta, _at(v, i))
        m = g
        if self.name == "adam":
            m = define(after.velocity, lambda i: math("# × # + (1 − #) × #", beta, old_v[i], beta, g[i]))
        if self.name == "adagrad":
            s = define(after.squares, lambda i: math("# + #^2", old_s[i], g[i]))
        else:
            s = define(after.squares, lambda i: math("# × # + (1 − #) × #^2", beta2, old_s[i], beta2, g[i]))
        if self.name == "adam":
            m = self._corrected("mean", r"\hat{m}", m, beta)
            s = self._corrected("mean square", r"\hat{s}", s, beta2)
        epsilon = Num(after.walker.epsilon, "ε", given=True)
        return lambda i: math(r"\frac{#}{\sqrt{#} + #}", m[i], s[i], epsilon)

    def _corrected(self, name: str, symbol: str, mean: Quantity, beta: Num) -> Quantity:
        t = Num(self.after.t, given=True)
        corrected = self.after.quantity(name, symbol, mean.values / (1 - beta.value**t.value))
        return self._define(corrected, lambda i: math(r"\frac{#}{1 − #^{#}}", mean[i], beta, t))

    def equations(self, i: Index) -> Iterator[Equation]:
        """The optimiser's memory, and then the new point. An adaptive rule needs one parameter."""
        for name in (*MEMORY[self.name], "theta"):
            vector = self.quantities[name]
            yield Equation(_at(vector, i), vector.formula and vector.formula(i))

    def arrows(self) -> list[Arrow]:
        """Momentum's two parts lie tip to tail, and add up to the step."""
        rate, origin = self.rate.value, np.zeros(len(self.g))
        step = Arrow("step", origin, self.after.theta.values - self.before.theta.values)
        pull = -rate * self.g.values
        if self.name == "sgd":
            return [step, Arrow("gradient", origin, pull)]
        if not self.adaptive:
            velocity = self.before.velocity if self.name == "momentum" else self.after.velocity
            carried = -rate * self.beta.value * velocity.values
            return [step, Arrow("momentum", origin, carried), Arrow("gradient", carried, pull)]
        parts = [Arrow("gradient", origin, pull)]
        if mean := self.quantities.get("mean"):
            parts.append(Arrow("momentum", origin, -rate * mean.values))
        # An adapted step can be thousands of times shorter or longer than the gradient.
        ratio = norm(step.vector) / max(*(norm(part.vector) for part in parts), 1e-100)
        scale = 1.0 if 1 / 3 < ratio < 3 or not ratio > 0 else float(f"{ratio:.0e}")
        return [step, *(part._replace(vector=part.vector * scale, scale=scale) for part in parts)]


def _is_coefficient(left: ast.expr, right: ast.expr) -> bool:
    """Whether a product reads well with no sign, as 2x and 10y² do."""
    base = right.left if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Pow) else right
    return isinstance(left, ast.Constant) and isinstance(base, ast.Name)


def written(text: str, variables: Mapping[str, Node]) -> Row:
    """A typed formula as the card and the titles show it, with live numbers for its variables."""

    def write(node: ast.expr, least: int, depth: int, raised: bool) -> Row:
        row, binding = parts(node, depth + 1, raised) if depth < _DEEPEST else (math("⋯"), _ATOM)
        return row if binding >= least else math("(#)", row)

    def parts(node: ast.expr, depth: int, raised: bool) -> tuple[Row, int]:
        match node:
            case ast.Constant(float(value)):
                return math("#", Num(value, given=True, decimals=8)), _ATOM if value < 1e7 else _PRODUCT
            case ast.Name(name):
                return math("#", variables.get(name, name)), _ATOM
            case ast.UnaryOp(sign, operand):
                template = "−#" if isinstance(sign, ast.USub) else "#"
                return math(template, write(operand, _PRODUCT, depth, raised)), _SUM
            case ast.BinOp(base, ast.Pow(), exponent) | ast.Call(ast.Name("pow"), [base, exponent]):
                return math(
                    "#^{#}", write(base, _ATOM, depth, raised), write(exponent, _SUM, depth, True)
                ), _POWER
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                template = "# + #" if isinstance(sign, ast.Add) else "# − #"
                return math(
                    template, write(left, _SUM, depth, raised), write(right, _PRODUCT, depth, raised)
                ), _SUM
            case ast.BinOp(above, ast.Div(), below) if not raised:  # an exponent keeps its slash
                terms = (write(part, _SUM, depth, raised) for part in (above, below))
                return math(r"\frac{#}{#}", *terms), _POWER
            case ast.BinOp(left, sign, right):
                template = "# × #" if isinstance(sign, ast.Mult) else "#/#"
                if isinstance(sign, ast.Mult) and not variables and _is_coefficient(left, right):
                    template = "##"
                binding = _SUM if isinstance(left, ast.UnaryOp) else _PRODUCT
                return math(
                    template, write(left, binding, depth, raised), write(right, _POWER, depth, raised)
                ), binding
        assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        template = _CALLS.get(node.func.id, f"{node.func.id}({', '.join('#' * len(node.args))})")
        raised = raised or "^" in template
        return math(template, *(write(argument, _SUM, depth, raised) for argument in node.args)), _ATOM

    return write(read_expression(text).tree, _SUM, 0, False)
