"""The lines along which a function on a grid keeps one value."""

from collections.abc import Iterable

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from nnviz.model.arrays import Array


def contours(x: Array, y: Array, z: Array, levels: Iterable[float], corners: bool) -> dict[float, Array]:
    """The (n, 2) points of each level that is met. A row of NaN parts one line from the next.

    x, y and z have one shape. With `corners`, lines cross the sound half of a cell that has an undefined one.
    """
    generator = SerialContourGenerator(  # `contour_generator` imports numpy.ma, which takes a whole frame
        x,
        y,
        z,
        ~np.isfinite(z),
        corner_mask=corners,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    found = {level: generator.lines(level)[0][0] for level in levels}
    return {level: points for level, points in found.items() if isinstance(points, np.ndarray)}
