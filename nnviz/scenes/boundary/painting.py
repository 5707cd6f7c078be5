"""The points once the user's strokes have added, moved and erased some."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec
import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.table import Samples, Table
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.scenes.boundary.settings import BoundarySettings, Stroke
from nnviz.scenes.field import Range
from nnviz.scenes.problem import Problem, held_out, samples_of


class PaintedProblem(Problem):
    rows: Array  # each point's row as strokes name it, which erasing others does not change
    base: Samples
    unpainted: Problem | None = None

    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        """Those of the rows before painting, so that the axes hold still under the pointer."""
        return self.unpainted.ranges(axes) if self.unpainted else super().ranges(axes)


def problem_of(settings: BoundarySettings, table: Table | None) -> PaintedProblem:
    """The same object until a setting changes that it depends on."""
    names = ("dataset", "scaled", "test_share", "data_seed", "features", "strokes")
    return _painted(
        BoundarySettings(**{name: getattr(settings, name) for name in names}), samples_of(settings, table)
    )


@lru_cache(maxsize=2)
def _painted(settings: BoundarySettings, base: Samples) -> PaintedProblem:
    samples, test, rows = base, held_out(settings, base), np.arange(len(base.y))
    if settings.strokes:
        x, y, kept = _applied(settings.strokes, base)
        rows = np.flatnonzero(kept)
        samples = msgspec.structs.replace(base, x=x[rows], y=y[rows])
        test = np.append(test, np.zeros(len(y) - len(test), bool))[rows]  # painted points are for training
    problem = PaintedProblem(settings, samples, test)
    problem.rows, problem.base = rows, base
    if settings.strokes:
        problem.unpainted = Problem(settings, base, held_out(settings, base))
    return problem


def value_range(samples: Samples) -> tuple[float, float]:
    """Of a regression's target. Brush 0 paints its low end, and brush 1 its high end."""
    return float(samples.y.min()), float(samples.y.max())


def _applied(strokes: tuple[Stroke, ...], base: Samples) -> tuple[Array, Array, Array]:
    if len(base.inputs) != 2:
        raise InputError(_("Points can be painted only where there are exactly two input columns."))
    added = [stroke for stroke in strokes if stroke[0] == "add"]
    brushes = np.array([stroke[1] for stroke in added], int)
    rows = len(base.y) + len(added)
    if any(number >= (len(base.classes) or 2 if kind == "add" else rows) for kind, number, _x, _y in strokes):
        raise InputError(_("A stroke names a class or a row that this data does not have."))
    x = np.concatenate((base.x, np.reshape([stroke[2:] for stroke in added], (-1, 2))))
    y = np.concatenate((base.y, brushes if base.classes else np.array(value_range(base))[brushes]))
    kept = np.ones(rows, bool)
    for kind, row, *place in strokes:
        if kind == "move":
            x[row] = place
        elif kind == "erase":
            kept[row] = False
    return x, y, kept
