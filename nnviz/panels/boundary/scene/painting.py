"""The points once the user's strokes have added, moved and erased some."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from nnviz.core.supervised.field import Range
from nnviz.core.supervised.problem import Problem, held_out, ranges_around, samples_of, value_range
from nnviz.formats.errors import InputError
from nnviz.formats.table import Samples, Table
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.boundary.scene.settings import BoundarySettings, Stroke

_REACH = 3.2  # of the generated points' plane, unless noise throws some further
_MOST_DRAWN = 4000  # more points would only hide one another, and the map


class PaintedProblem(Problem):
    """`rows` has each point's row as strokes name it, which erasing others does not change."""

    def __init__(self, settings: BoundarySettings, base: Samples) -> None:
        samples, test = base, held_out(settings, base)
        self.base, self.rows = base, np.arange(len(base.y))
        if settings.strokes:
            x, y, kept = _applied(settings.strokes, base)
            self.rows = np.flatnonzero(kept)
            samples = base.with_rows(x[kept], y[kept])
            painted = np.zeros(len(y) - len(test), bool)  # they are all for training
            test = np.append(test, painted)[kept]
        super().__init__(settings, samples, test)

    def ranges(self, axes: Sequence[int]) -> tuple[Range, Range]:
        """Those of the rows before painting, so that the axes hold still under the pointer."""
        if self.from_table:
            return ranges_around(self.base, axes)
        reach = max(_REACH, 0.4 * math.ceil(np.abs(self.base.x).max(initial=0) / 0.4))
        edge = (-0.5, 1.5) if self.dataset == "xor-points" else (-reach, reach)
        return edge, edge

    @cached_property
    def drawn(self) -> Array:
        """The indices of the points on the map: all that were painted, and a fair share of the others."""
        painted = np.ones(self.rows.max(initial=0) + 1, bool)
        return np.flatnonzero(np.append(_fair_share(len(self.base.y)), painted)[self.rows])


@lru_cache(maxsize=1)
def _fair_share(rows: int) -> Array:
    """A mask. Steps of the golden ratio spread over any pattern in the rows' order, as a stride would not."""
    turns = np.arange(rows) * 0.6180339887498949
    turns -= np.floor(turns)  # several times as fast as % 1
    return turns < (np.partition(turns, _MOST_DRAWN)[_MOST_DRAWN] if rows > _MOST_DRAWN else 1)


_painted = lru_cache(maxsize=2)(PaintedProblem)


def problem_of(settings: BoundarySettings, table: object) -> PaintedProblem:
    """The same object until a setting changes that it depends on."""
    names = ("dataset", "scaled", "test_share", "data_seed", "features", "strokes")
    relevant = BoundarySettings(**{name: settings.value_of(name) for name in names})
    assert table is None or isinstance(table, Table)
    return _painted(relevant, samples_of(settings, table))


def _applied(strokes: tuple[Stroke, ...], base: Samples) -> tuple[Array, Array, Array]:
    if len(base.inputs) != 2:
        raise InputError(_("Points can be painted only where there are exactly two input columns."))
    added = [stroke for stroke in strokes if stroke[0] == "add"]
    brushes = np.array([stroke[1] for stroke in added], int)
    rows = len(base.y) + len(added)
    if any(number >= (len(base.classes) or 2 if kind == "add" else rows) for kind, number, _x, _y in strokes):
        raise InputError(_("A stroke names a class or a row that this data does not have."))
    x = np.concatenate((base.x, np.reshape([stroke[2:] for stroke in added], (-1, 2))))
    # In a regression, brush 0 paints the target's low end, and brush 1 its high end.
    y = np.concatenate((base.y, brushes if base.classes else np.array(value_range(base))[brushes]))
    kept = np.ones(rows, bool)
    for kind, row, *place in strokes:
        if kind == "move":
            x[row] = place
        elif kind == "erase":
            kept[row] = False
    return x, y, kept
