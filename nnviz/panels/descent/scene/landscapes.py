"""The surfaces that have names, the loss that settings describe, and its contours and heights in a window."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from nnviz.core.contours import contours
from nnviz.formats.errors import InputError
from nnviz.formats.expression import FormulaError, read_expression
from nnviz.i18n import C_, N_, _
from nnviz.model.arrays import Array
from nnviz.model.descent import surfaces
from nnviz.model.descent.surfaces import Surface

Window = tuple[float, float, float, float]  # left, right, bottom, top
_LEVELS, _SPOTS = 11, 32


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
    Landscape("neuron", N_("a neuron’s loss"), (-1.0, -0.8), 0.1, (-1.4, 2.6, -1.2, 2)),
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


class Terrain:
    def __init__(self, objective: Objective, window: Window, samples: int) -> None:
        self.x, self.y = np.linspace(*window[:2], samples), np.linspace(*window[2:], samples)
        self.values = objective.loss(*np.meshgrid(self.x, self.y))  # (y, x)
        sample = self.values[np.isfinite(self.values)]
        self._sorted = np.sort(sample) if sample.size else np.zeros(1)
        self.low, self.high = float(self._sorted[0]), float(self._sorted[-1])
        middle = float(self._sorted[len(self._sorted) // 2]) - self.low
        # Steep walls would flatten all the rest, so they are drawn on a logarithmic scale.
        self.knee = middle / 10 if 0 < middle < 0.12 * (self.high - self.low) else 0.0
        self.levels = self._levels()

    def _levels(self) -> list[float]:
        """Round values: evenly spaced, or closer near the bottom where most of the ground is low."""
        shares = np.array([0.01, 0.5, 0.99]) * (len(self._sorted) - 1)
        low, middle, high = self._sorted[shares.astype(int)].tolist()
        low = self.low if low - self.low < middle - low else low  # a pole must not take all the levels
        if high - low <= max(1e-5 * abs(high), 1e-200):
            low, high = self.low, self.high
        if high - low <= max(1e-5 * abs(high), 1e-200):
            return []
        power = min(-math.log2(max((middle - low) / (high - low), 1e-9)), 3.5)
        if power < 1.4:
            most = float(self._sorted[int(0.85 * len(self._sorted))])
            unit = _round_below(max(most - low, (high - low) * 0.6) / 9.5)
            counts = np.arange(math.floor(low / unit), high / unit + 1)
            # Where there would be too many, the upper ones thin out.
            kept = (counts < counts[0] + _LEVELS) | (counts % (1 + len(counts) // 9) == 0)
            levels = unit * (counts if len(counts) < 17 else counts[kept])
        else:
            rough = low + (high - low) * np.linspace(0, 1, _LEVELS + 1) ** max(power, 2)
            units = np.array([_round_below(gap / 2) for gap in np.diff(rough)])
            levels = np.round(rough[1:] / units) * units
        rounded = {float(f"{level:.6g}") for level in levels}
        return sorted(level for level in rounded if self.low < level < self.high)

    def shade(self, values: Array) -> Array:
        """From 0 at the lowest to 1 at the highest, by the same amount from each contour to the next."""
        stops = [self.low, *self.levels, self.high]
        shades: Array = np.interp(values, stops, np.linspace(0, 1, len(stops)))
        return shades

    def height(self, values: Array) -> Array:
        """From 0 to 1."""
        above, whole = np.maximum(values - self.low, 0), self.high - self.low or 1.0
        heights: Array = (
            np.log1p(above / self.knee) / math.log1p(whole / self.knee) if self.knee else above / whole
        )
        return heights

    @cached_property
    def contours(self) -> dict[float, Array]:
        x, y = np.meshgrid(self.x, self.y)
        return contours(x, y, self.values, self.levels, corners=True)

    @cached_property
    def lines(self) -> Array:
        """All the contours as one broken line: (n, 3) parameters and loss."""
        gap = np.full((1, 3), np.nan)
        parts = [np.insert(points, 2, level, axis=1) for level, points in self.contours.items()]
        return np.concatenate([gap, *(rows for part in parts for rows in (part, gap))])

    @cached_property
    def spots(self) -> Array:
        """(levels, spots, 2) places spread along each contour, where its label could go."""
        shares = np.arange(_SPOTS) / _SPOTS
        return np.array([points[(shares * len(points)).astype(int)] for points in self.contours.values()])


terrain_of = lru_cache(maxsize=4)(Terrain)


def _round_below(value: float) -> float:
    """The nearest 1, 2 or 5 times a power of ten that is no greater."""
    decade = 10.0 ** math.floor(math.log10(value))
    return decade * max(factor for factor in (1, 2, 5) if factor * decade <= value * 1.001)
