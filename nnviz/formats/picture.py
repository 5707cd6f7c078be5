"""A picture for a slide, shrunk to what a projector shows, and without its camera's notes."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.files import read_bytes
from nnviz.i18n import _
from nnviz.model.arrays import Array

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
LONGEST_SIDE = 2560
_MEGABYTES = 50


@dataclass(frozen=True, eq=False)
class Picture:
    file: Array  # the bytes of a PNG or a JPEG

    def __post_init__(self) -> None:
        from PIL import Image

        if self.file.dtype != np.uint8 or self.file.ndim != 1:
            raise ValueError("a picture must be bytes")
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(self.file.tobytes()), formats=("PNG", "JPEG"))
        if max(image.size) > LONGEST_SIDE:
            raise ValueError("a picture is too large")
        image.verify()


def read_picture(path: Path) -> Picture:
    from PIL import Image, ImageOps

    content = io.BytesIO(read_bytes(path, _MEGABYTES))
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            opened = Image.open(content, formats=("PNG", "JPEG", "GIF", "BMP", "WEBP"))
        opened.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
        photograph = opened.format in ("JPEG", "MPO")
        image = ImageOps.exif_transpose(opened)
        if image.mode == "I;16":  # converting would turn all but the darkest greys white
            image = image.point(lambda grey: grey / 257)
        image = image.convert("RGB" if photograph else "RGBA")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    except (
        OSError,
        ValueError,
        SyntaxError,
        Image.DecompressionBombError,
        Image.DecompressionBombWarning,
    ) as error:
        raise InputError(
            _("{name} is not a picture that can be read, or it is too large.").format(name=path.name)
        ) from error
    image.info.clear()  # a photograph may say where it was taken
    image.save(saved := io.BytesIO(), "JPEG" if photograph else "PNG", quality=92)
    return Picture(np.frombuffer(saved.getvalue(), np.uint8))
