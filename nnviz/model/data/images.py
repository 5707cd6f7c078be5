"""Small grey images, from 0 (paper) to 1 (ink): making one as MNIST's were made, and varying it.

A drawing is cropped to its ink, scaled to fit a box, and centred by its mass in a slightly larger square.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream

PEN = 0.115  # the width of a line, as a share of the box
_TURN, _SLANT, _WIDENING, _LENGTHENING, _BEND, _SHIFT = 0.25, 0.25, 0.25, 0.08, 0.35, 0.1  # the most of each
_VARIATIONS = 1024
_FINE = 5  # a picture's lines are thickened at this many times the box's size
_FAINT = 0.2  # less ink than this does not count towards the crop

Box = tuple[float, float, float, float]  # left, top, width and height, on a pad whose side is 1


@dataclass(frozen=True, eq=False)
class Prepared:
    """The steps from a drawing to an input. `centre` is the centre of mass in `scaled`, across and down."""

    crop: Box
    scaled: Array
    centre: tuple[float, float]
    image: Array


def drawn(strokes: Sequence[Array], side: int, pen: float) -> Array:
    """(side, side): lines through each stroke's (n, 2) points. The points and `pen` are in pixels."""
    if not strokes:
        return np.zeros((side, side))
    starts = np.concatenate([stroke[: max(1, len(stroke) - 1)] for stroke in strokes])
    along = np.concatenate([stroke[len(stroke) > 1 :] for stroke in strokes]) - starts
    (x, y), (dx, dy) = starts.T.astype(np.float32), along.T.astype(np.float32)
    centres = np.arange(side, dtype=np.float32) + 0.5
    across, down = centres[None, :, None] - x, centres[:, None, None] - y
    share = np.clip((across * dx + down * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
    distance = np.sqrt(((across - share * dx) ** 2 + (down - share * dy) ** 2).min(axis=2))
    return np.asarray(np.clip(pen / 2 + 0.5 - distance, 0, 1), float)


def resized(image: Array, side: int) -> Array:
    """A square image at another size: each new pixel is the mean of the area that it covers."""
    edges, old = np.linspace(0, len(image), side + 1)[:, None], np.arange(len(image))
    shares = np.maximum(np.minimum(edges[1:], old + 1) - np.maximum(edges[:-1], old), 0) * side / len(image)
    return np.asarray(shares @ image @ shares.T)


def squared(image: Array) -> Array:
    """With paper added on two sides."""
    spare = max(image.shape) - np.array(image.shape)
    return np.pad(image, [(room // 2, room - room // 2) for room in spare])


def shifted(images: Array, right: int, down: int = 0) -> Array:
    """(..., side, side), moved by whole pixels. What leaves the square is lost."""
    side = images.shape[-1]
    right, down = (min(max(step, -side), side) for step in (right, down))
    moved = np.zeros_like(images)
    moved[..., max(down, 0) : side + min(down, 0), max(right, 0) : side + min(right, 0)] = images[
        ..., max(-down, 0) : side - max(down, 0), max(-right, 0) : side - max(right, 0)
    ]
    return moved


def from_strokes(strokes: Sequence[Array], side: int, box: int) -> Prepared:
    """The lines are drawn anew at the box's size, so that a small drawing has the same pen as a large one."""
    points, pen = np.concatenate(strokes), PEN * box
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (box - pen) / max(float((high - low).max()), 1e-3)
    scaled = drawn([(stroke - (low + high) / 2) * scale + box / 2 for stroke in strokes], box, pen)
    return _centred((*low.tolist(), *(high - low).tolist()), scaled, side)


def from_picture(ink: Array, side: int, box: int) -> Prepared:
    """`ink` is square, and not blank. Lines much thinner than the pen are thickened, or they would fade."""
    inked = ink >= _FAINT * ink.max()
    (top, foot), (left, right) = (np.flatnonzero(inked.any(axis))[[0, -1]] + (0, 1) for axis in (1, 0))
    fine = resized(squared(ink[top:foot, left:right]), _FINE * box)
    fine /= fine.max()
    outline = np.hypot(*np.gradient(np.pad(fine, 2))).sum()
    missing = 0.85 * PEN * len(fine) - 2 * fine.sum() / outline  # a line's area is half its outline × width
    for step in range(round(missing / 2)):
        fine = spread(np.pad(fine, 1), corners=step % 2 == 1)
    scaled = resized(fine, box)
    crop = np.array([left, top, right - left, foot - top]) / len(ink)
    return _centred(tuple(crop.tolist()), scaled / scaled.max(), side)


def spread(image: Array, corners: bool = True) -> Array:
    """Each pixel takes the largest of itself and its four neighbours, or its eight."""
    wide = np.maximum.reduce([image, shifted(image, 1), shifted(image, -1)])
    rows = wide if corners else image
    return np.asarray(np.maximum.reduce([wide, shifted(rows, 0, 1), shifted(rows, 0, -1)]))


def _centred(crop: Box, scaled: Array, side: int) -> Prepared:
    places = np.arange(len(scaled)) + 0.5
    x, y = (float(places @ scaled.sum(axis) / scaled.sum()) for axis in (0, 1))
    middle = side // 2 + 0.5  # of the pixel on which MNIST has the centre of mass
    room = side - len(scaled)
    right, down = (min(max(round(middle - place), -1), room + 1) for place in (x, y))
    return Prepared(crop, scaled, (x, y), shifted(np.pad(scaled, (0, room)), right, down))


def usual_box(images: Array) -> int:
    """The longer side of the ink in most of these (n, side, side) images: 20 in MNIST."""
    inked = images > 0
    lengths = [
        images.shape[1] - lines.argmax(axis=1) - lines[:, ::-1].argmax(axis=1)
        for lines in (inked.max(axis=1), inked.max(axis=2))
    ]
    return max(2, int(np.sort(np.maximum(*lengths))[len(images) // 2]))


class _Variations:
    """Each is made when it is first chosen, since making them all would stall the first batch."""

    def __init__(self, side: int) -> None:
        self._side, self._made = side, np.zeros(_VARIATIONS, bool)
        self._draws = random_stream(0, "variations").uniform(-1, 1, (10, _VARIATIONS, 1, 1))
        self._table = np.empty((_VARIATIONS, side**2), np.int16)

    def __getitem__(self, chosen: Array) -> Array:
        if len(new := chosen[~self._made[chosen]]):
            self._table[new] = _sources(self._side, self._draws[:, new].astype(np.float32))
            self._made[new] = True
        return np.asarray(self._table[chosen])


_variations = cache(_Variations)


def _sources(side: int, draws: Array) -> Array:
    """(variations, side²): for each pixel of a varied image, the nearest pixel of the original."""
    turn, slant, wide, tall, right, down, *bends = draws
    half, middle = side / 2, (side - 1) / 2
    places = (np.arange(side, dtype=np.float32) - middle) / half  # from −1 to 1
    x = (places - _SHIFT * right) * (1 + _WIDENING * wide)
    y = (places[:, None] - _SHIFT * down) * (1 + _LENGTHENING * tall)
    bow, taper = _BEND * (y * y - 0.18), _BEND * x * y
    x, y = x + bends[0] * bow + bends[1] * taper, y + bends[2] * bow + bends[3] * taper
    cos, sin, slant = half * np.cos(_TURN * turn), half * np.sin(_TURN * turn), half * _SLANT * slant
    column = np.rint(cos * x + (slant - sin) * y + middle).clip(0, side - 1)
    row = np.rint(sin * x + cos * y + middle).clip(0, side - 1)
    return np.asarray((row * side + column).astype(np.int16).reshape(len(turn), -1))


def varied(x: Array, seed: int, epoch: int, start: int) -> Array:
    """Each of the (rows, side²) images a little turned, stretched, bent and shifted: data augmentation.

    The images are an epoch's from row `start` on, and each row of each epoch has its own chance.
    """
    random = random_stream(seed, "augment", epoch)
    assert isinstance(random.bit_generator, np.random.PCG64)
    random.bit_generator.advance(start)
    chosen = (random.random(len(x)) * _VARIATIONS).astype(int)
    sources = _variations(round(x.shape[1] ** 0.5))[chosen].astype(np.intp)
    sources += np.arange(0, x.size, x.shape[1])[:, None]
    return np.asarray(x.take(sources, mode="wrap"))  # the quickest mode; none is out of range
