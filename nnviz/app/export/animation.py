"""A playback as an animated GIF."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import GifImagePlugin, Image
from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QImage, QPainter

from nnviz.app.export import figures
from nnviz.app.jobs.work import Job
from nnviz.controls.painting import figure_scale
from nnviz.core.frame import Lacking
from nnviz.core.scene import State, open_scene
from nnviz.drawing.motion import SECONDS, Motion
from nnviz.drawing.theme import Theme
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.model.arrays import Array

_MOST_FRAMES, _SMOOTH_FRAMES, _PER_GLIDE = 150, 60, 8
_STEP, _SMOOTH, _HOLD = 1500, 80, 2500  # milliseconds that a frame is shown
_MOVING, _REST = 60, 900  # likewise, while values travel and after it
_RARE, _NEAR = 80, 12  # entries of a palette are kept for colours that the others miss by more than this


def gif(state: State, theme: Theme, size: QSize) -> Job:
    """From the start to the state's position or, if that is the start, to the end."""
    scene = open_scene(state)
    last = state.position or scene.end
    if not last:
        raise InputError(_("There is nothing to play here, so there is nothing to animate."))
    if not scene.pacing.scrubs:
        scene = open_scene(replace(state, position=0, run=None))
    if scene.pacing.endless or not scene.pacing.scrubs:  # training changes fastest at first
        positions = last * np.linspace(0, 1, _SMOOTH_FRAMES) ** 1.8
        positions = np.append(np.floor(positions) if scene.pacing.endless and last >= 20 else positions, last)
    else:
        notches = _PER_GLIDE if scene.pacing.glides else 1
        positions = (
            np.round(np.linspace(0, last * notches, min(round(last * notches) + 1, _MOST_FRAMES))) / notches
        )
    stepwise = last <= 40 and not scene.pacing.endless and scene.pacing.scrubs
    pieces: list[bytes] = []
    for position in np.unique(positions).tolist():
        for _slice in scene.seek(position):
            yield position / last
        if isinstance(notice := scene.frame().notice(), Lacking):
            raise InputError(notice.text)
        for _part in scene.frame().complete():
            yield position / last
        painting = figures.painting_of(scene.frame(), theme)
        painting.attention.in_steps = True
        picture = figures.painted(painting, scene.frame(), size)
        yield position / last
        frame = _paletted(picture)
        yield position / last
        final = position == last or scene.halted
        duration = _HOLD if final else _STEP if stepwise and position % 1 == 0 else _SMOOTH
        pieces += [] if pieces else GifImagePlugin.getheader(frame, info={"loop": 0})[0]
        motion = painting.motion() if stepwise and position and position % 1 == 0 else None
        shown = frame, (0, 0)
        for changed in _changes(picture, motion) if motion and motion.moves else ():
            pieces += GifImagePlugin.getdata(*shown, duration=_MOVING, include_color_table=True)
            shown, duration = changed, max(duration - _MOVING, _REST)
            yield position / last
        pieces += GifImagePlugin.getdata(*shown, duration=duration, include_color_table=True)
        if final:
            break
    return b"".join([*pieces, b";"])


def _changes(picture: QImage, motion: Motion) -> Iterator[tuple[Image.Image, tuple[int, int]]]:
    """The part of each frame that differs from the one before, and its corner. It ends as `picture`."""
    before, scale = picture, figure_scale(QSizeF(picture.size()))
    for time in np.linspace(0, 1, round(1000 * SECONDS / _MOVING) + 1)[1:].tolist():
        with QPainter(now := picture.copy()) as painter:
            painter.scale(scale, scale)
            motion.draw(painter, time)
        differs = _pixels(now) != _pixels(before)
        differs[0, 0] |= not differs.any()  # a frame cannot be empty
        (top, foot), (left, right) = (np.flatnonzero(differs.any(axis))[[0, -1]].tolist() for axis in (1, 0))
        yield _paletted(now.copy(left, top, right - left + 1, foot - top + 1)), (left, top)
        before = now


def _pixels(picture: QImage) -> Array:
    return np.frombuffer(picture.constBits(), np.uint32).reshape(picture.height(), -1)


def _paletted(picture: QImage) -> Image.Image:
    """In 256 colours. They are chosen from one pixel of each run of equal ones, in a third of the time."""
    pixels = _pixels(picture).ravel()
    starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
    colors = pixels[starts].view(np.uint8).reshape(-1, 4)[:, 2::-1]
    indices, palette = _quantized(colors, 256 - _RARE, Image.Quantize.MEDIANCUT)
    astray = np.abs(palette[indices].astype(np.int16) - colors).max(axis=1) > _NEAR
    if astray.any():  # a small mark's colour is too rare to have got an entry
        others, rare = _quantized(colors[astray], _RARE, Image.Quantize.MAXCOVERAGE)
        indices[astray], palette = others + len(palette), np.concatenate((palette, rare))
    each = np.repeat(indices, np.diff(starts, append=len(pixels)))
    frame = Image.frombytes("P", (picture.width(), picture.height()), each.tobytes())
    frame.putpalette(palette.tobytes())
    return frame


def _quantized(colors: Array, most: int, method: Image.Quantize) -> tuple[Array, Array]:
    """The place of each of the (n, 3) `colors` in a palette, and that palette."""
    image = Image.fromarray(colors[np.newaxis]).quantize(most, method)
    return np.array(image)[0], np.array(image.getpalette(), np.uint8).reshape(-1, 3)[:most]
