"""Labelled images, bundled or from a table as MNIST is published, and a picture of one drawing."""

import io
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from nnviz import RESOURCES
from nnviz.formats.errors import InputError
from nnviz.formats.picture import read_picture
from nnviz.formats.table import Table, brief
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array
from nnviz.model.data.images import resized, spread, squared

MNIST = RESOURCES / "data" / "mnist.npz"
MNIST_CREDIT = N_("MNIST: LeCun, Cortes and Burges (CC BY-SA 3.0)")
SIDES = range(4, 32)
MOST_CLASSES = 12  # each has its own colour and bar
DRAWING_SIDE = 448
_LEAST_CONTRAST = 20  # grey levels of 255
_SPECK = 0.12  # of the largest mark's ink


@dataclass(frozen=True, eq=False)
class ImageSet:
    pixels: Array  # (rows, side, side) from 0, which is paper, to 255
    labels: Array  # (rows,) places in `classes`
    classes: tuple[str, ...]

    def __post_init__(self) -> None:
        rows, side, across = self.pixels.shape
        if not (
            self.pixels.dtype == self.labels.dtype == np.uint8
            and side == across
            and side in SIDES
            and self.labels.shape == (rows,)
            and self.labels.max(initial=1) < len(self.classes) <= MOST_CLASSES
        ):
            raise ValueError("the images and their labels do not fit together")


@dataclass(frozen=True, eq=False)
class Ink:
    pixels: Array  # (side, side) from 0, which is paper, to 255

    def __post_init__(self) -> None:
        down, across = self.pixels.shape
        if self.pixels.dtype != np.uint8 or not down == across <= DRAWING_SIDE or not self.pixels.any():
            raise ValueError("a drawing must be a square with some ink")


@cache
def mnist() -> ImageSet:
    """5,000 of its digits, which scripts/bundle_digits.py has packed."""
    with np.load(MNIST) as file:
        return ImageSet(file["pixels"], file["labels"], tuple("0123456789"))


def image_set(table: Table) -> ImageSet:
    """From a label and then a square of pixels in each row, on any scale, with dark or with light paper."""
    side, name = math.isqrt(len(table.columns) - 1), table.name
    if side**2 != len(table.columns) - 1 or side not in SIDES:
        message = _(
            "{name} has {count} columns. A table of images has a label and then a square of pixels in each "
            "row: 785 columns for 28 × 28."
        )
        raise InputError(message.format(name=name, count=integer(len(table.columns))))
    for place, column in enumerate(table.columns):
        missing = np.isnan(column.values) if place else ~column.present
        if missing.any():
            message = (
                _("Row {row} of {name} has no number in column {column}, which is a pixel.")
                if place
                else _("Row {row} of {name} has no label.")
            )
            raise InputError(message.format(row=table.lines[missing.argmax()], name=name, column=place + 1))
    labels, classes = _labels(table)
    low = min(float(column.values.min()) for column in table.columns[1:])
    high = max(float(column.values.max()) for column in table.columns[1:])
    if low == high:
        raise InputError(_("The images in {name} are blank.").format(name=name))
    if low >= 0 and high > 255:
        place = next(k for k, column in enumerate(table.columns) if k and column.values.max() == high)
        message = _("Row {row} of {name} has a pixel above 255, in column {column}.")
        row = table.lines[table.columns[place].values.argmax()]
        raise InputError(message.format(row=row, name=name, column=place + 1))
    pixels = np.empty((side**2, table.rows), np.uint8)
    for place, column in enumerate(table.columns[1:]):
        pixels[place] = np.rint((column.values - low) * (255 / (high - low)))
    images = np.ascontiguousarray(pixels.T).reshape(-1, side, side)
    light_paper = images[:, :: side - 1, :: side - 1].mean() > 127  # in the corners
    return ImageSet(255 - images if light_paper else images, labels, classes)


def _labels(table: Table) -> tuple[Array, tuple[str, ...]]:
    column = table.columns[0]
    stray = (column.codes > 0) & (np.bincount(column.codes)[column.codes] == 1)
    if column.numeric and stray.any():
        message = _("Row {row} of {name} has the label “{label}”, while the other labels are numbers.")
        row = int(stray.argmax())
        raise InputError(message.format(row=table.lines[row], name=table.name, label=brief(column.cell(row))))
    keys = np.column_stack((column.codes, np.nan_to_num(column.values)))
    _kinds, firsts, labels = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    if not 2 <= len(firsts) <= MOST_CLASSES:
        message = _(
            "The first column of {name} must hold the labels, of 2 to {most} classes. The number of "
            "different values in it is {count}."
        )
        raise InputError(message.format(name=table.name, most=MOST_CLASSES, count=integer(len(firsts))))
    return labels.ravel().astype(np.uint8), tuple(brief(column.cell(row)) for row in firsts)


def read_ink(path: Path) -> Ink:
    """The drawing in a picture, dark on light or light on dark, without the paper's shading and specks."""
    from PIL import Image

    picture = Image.open(io.BytesIO(read_picture(path).file.tobytes())).convert("LA")
    picture.thumbnail((DRAWING_SIDE, DRAWING_SIDE), Image.Resampling.BOX)
    grey, opacity = np.moveaxis(np.asarray(picture, float), 2, 0)
    if (opacity < 128).mean() > 0.5 and _is_one_shade(grey[opacity >= 128]):  # a drawing with no paper
        ink = opacity
    else:
        ink = _against_paper(np.where(opacity < 128, np.median(grey[opacity >= 128]), grey))
    if ink.max() < _LEAST_CONTRAST:
        raise InputError(_("{name} is blank: no drawing stands out from its paper.").format(name=path.name))
    darkest = np.median(ink[ink > ink.max() / 2])
    ink = _without_specks(squared(np.clip((ink / darkest - 0.25) / 0.75, 0, 1)))
    return Ink(np.rint(255 * ink).astype(np.uint8))


def _is_one_shade(grey: Array) -> bool:
    return not len(grey) or bool(grey.std() < _LEAST_CONTRAST)


def _against_paper(grey: Array) -> Array:
    """How far each pixel is from the paper, towards the ink. The paper is what lies along the edges.

    A photograph is lit unevenly, so the paper is a smooth surface, fitted to the pixels that lie near it.
    """
    paper = np.full(grey.size, np.median(np.concatenate((grey[[0, -1]].ravel(), grey[:, [0, -1]].ravel()))))
    y, x = (np.indices(grey.shape) / max(grey.shape)).reshape(2, -1)
    terms, values = np.column_stack((np.ones_like(x), x, y, x * x, x * y, y * y)), grey.ravel()
    for _round in range(3):
        away = np.abs(values - paper)
        near = away <= max(away.max() / 4, away.min())
        paper = terms @ np.linalg.lstsq(terms[near], values[near])[0]
    ink = (values - paper).reshape(grey.shape)
    return np.asarray(ink * np.sign((ink**3).sum()))


def _without_specks(ink: Array) -> Array:
    """Marks that nearly touch count as one."""
    side = min(len(ink), 56)
    coarse = resized(ink, side)
    inked = spread(coarse > 0)
    marks = inked * np.arange(1, side**2 + 1).reshape(side, side)
    while ((grown := spread(marks) * inked) != marks).any():  # each mark takes its highest number
        marks = grown
    masses = np.bincount(marks.ravel(), coarse.ravel())
    places = np.arange(len(ink)) * side // len(ink)
    return np.asarray(ink * (masses >= _SPECK * masses.max())[marks][np.ix_(places, places)])
