"""The surfaces that have names, where a walk on each begins, and the loss that settings describe."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.expression import FormulaError, read_expression
from nnviz.i18n import C_, N_, _
from nnviz.model.arrays import Array
from nnviz.model.descent import surfaces
from nnviz.model.descent.surfaces import Surface

Window = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True)
class Landscape:
    name: str  # empty for a typed formula
    label: str
    start: tuple[float, ...]
    rate: float  # at which all six optimisers are stable from `start`
    window: Window = (-3, 3, -2, 2)
    surface: Surface | None = None  # None where other settings shape it
    formula: str = ""
    slopes: tuple[str, ...] = ()  # the partial derivatives, as they are shown

    @property
    def parameters(self) -> tuple[str, ...]:
        return ("w", "b") if self.name == "neuron" else ("θ",) if len(self.start) == 1 else ("x", "y")


_NAMED = (
    Landscape(
        "bowl", N_("bowl"), (-2.4, 1.5), 0.05, (-3, 3, -2, 2), surfaces.BOWL, "x^2 + y^2", ("2x", "2y")
    ),
    Landscape(
        "valley", N_("narrow valley"), (-2.7, 1.0), 0.04, (-3, 1.8, -1.4, 1.4), surfaces.VALLEY,
        "x^2/2 + 10y^2", ("x", "20y"),
    ),
    Landscape(
        "rosenbrock", N_("Rosenbrock"), (-1.2, 1.0), 0.0005, (-1.7, 1.7, -0.6, 1.8), surfaces.ROSENBROCK,
        "(1 - x)^2 + 100(y - x^2)^2", ("-2(1 - x) - 400x(y - x^2)", "200(y - x^2)"),
    ),
    Landscape(
        "saddle", N_("saddle"), (0.001, 1.6), 0.03, (-3, 3, -1.9, 1.9), surfaces.SADDLE,
        "y^2 - x^2 + x^4/8 + 2", ("x^3/2 - 2x", "2y"),
    ),
    Landscape(
        "minima", N_("several minima"), (-4.3, 1.3), 0.05, (-4.8, 4, -3.4, 3.4), surfaces.MINIMA,
        "(x^2 + y^2)/4 + 2 - cos(2x) - cos(2y)", ("x/2 + 2sin(2x)", "y/2 + 2sin(2y)"),
    ),
    Landscape(
        "plateau", N_("plateau"), (-2.3, 1.2), 0.05, (-3, 2, -1.7, 1.7), surfaces.PLATEAU,
        "1 - exp(-x^2 - y^2)", ("2x exp(-x^2 - y^2)", "2y exp(-x^2 - y^2)"),
    ),
    Landscape("neuron", N_("a neuron's loss"), (-1.0, -0.8), 0.1, (-1.4, 2.6, -1.2, 2)),
    Landscape("parabola", N_("parabola (one parameter)"), (surfaces.ANCHOR,), 0.01),
    Landscape(
        "wells", N_("two wells (one parameter)"), (1.7,), 0.02, (-1.8, 1.8, 0, 1), surfaces.WELLS,
        "θ^4 - 2θ^2 + θ/2 + 2", ("4θ^3 - 4θ + 0.5",),
    ),
)  # fmt: skip
LANDSCAPES = {place.name: place for place in _NAMED}
TYPED = C_("surface", "typed formula")
_OTHER_NAMES = {"narrowvalley": "valley", "severalminima": "minima"}


def landscape(text: str) -> Landscape:
    """The surface with this name, or with this formula. Raises `InputError`."""
    word = re.sub(r"[\s_-]", "", text.lower())
    if (name := _OTHER_NAMES.get(word, word)) in LANDSCAPES:
        return LANDSCAPES[name]
    try:
        expression = read_expression(text)
    except FormulaError as error:
        if word.isalpha() and len(word) > 3 and error.end - error.start == len(text.strip()):
            message = _("“{name}” is neither a formula nor one of the surfaces: {names}.")
            raise InputError(message.format(name=word[:40], names=", ".join(LANDSCAPES))) from error
        raise
    count = len(expression.variables)
    surface = surfaces.numerical(expression, count)
    return Landscape("", TYPED, (2.0, 1.5)[:count], 0.05, surface=surface, formula=text)


@dataclass(frozen=True)
class Objective:
    """All that shapes the loss. Races over one surface have equal objectives, wherever they start."""

    text: str
    slope: float
    points: tuple[tuple[float, float], ...]
    l2: float

    @cached_property
    def landscape(self) -> Landscape:
        """A parabola's window and formulas follow its slope."""
        place = landscape(self.text)
        if place.name != "parabola":
            return place
        centre = surfaces.parabola_minimum(self.slope)
        reach = max(1.6 * abs(centre - surfaces.ANCHOR), 0.05)
        offset = f"(θ {'-' if centre >= 0 else '+'} {abs(centre):.12g})"
        return replace(
            place,
            window=(centre - reach, centre + reach, 0, 1),
            formula=f"{surfaces.CURVATURE / 2}{offset}^2",
            slopes=(f"{surfaces.CURVATURE}{offset}",),
        )

    @cached_property
    def fit(self) -> surfaces.Fit | None:
        return surfaces.Fit(np.array(self.points), self.l2) if self.landscape.name == "neuron" else None

    @cached_property
    def surface(self) -> Surface | surfaces.Fit:
        return self.landscape.surface or self.fit or surfaces.parabola(self.slope)

    def loss(self, *theta: Array) -> Array:
        """NaN wherever there is nothing to draw."""
        with np.errstate(all="ignore"):
            values = self.surface.loss(*theta)
        return np.where(np.abs(values) < 1e150, values, np.nan)
