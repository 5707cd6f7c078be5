"""What the tests of all panels share: scenes from presets, drawing them, and working the stage."""

import re
from functools import cache
from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.app.document.presets import preset
from nnviz.app.export.formats import exporting
from nnviz.app.jobs.work import drained
from nnviz.controls.painting import Painting
from nnviz.core.arithmetic import evaluate, value_of
from nnviz.core.formula import numbers_in
from nnviz.core.markup import parse
from nnviz.core.scene import edit_scene, open_scene
from nnviz.core.settings import edited
from nnviz.core.study.glossary import marked
from nnviz.drawing.card import equation_lines
from nnviz.drawing.host import Host
from nnviz.drawing.theme import FORMULA, LIGHT, SMALL
from nnviz.drawing.typeset import Style
from nnviz.panels.registry import panel_of
from nnviz.panels.views import view_type

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def seek(scene, position):
    for _ in scene.seek(scene.end if position == "end" else position):
        pass
    return scene


def scene_of(source, position=None, data=None, **changes):
    """The scene of `panel` or `panel/preset`, with changes, at a position (which may be "end")."""
    panel, _, name = source.partition("/")
    state = preset(panel, name).state
    scene = open_scene(state)
    if data is not None:
        scene = edit_scene(scene, edited(scene.settings, {**scene.opened(data), **changes}), data)
    elif changes:
        scene = edit_scene(scene, edited(scene.settings, changes), scene.data)
    return seek(scene, state.position if position is None else position)


def exported(*arguments):
    return drained(exporting(*arguments))


@cache
def trained_state(source):
    """A preset at its end. Training is slow, so the tests share it."""
    return scene_of(source, "end").state()


def paint(frame, size=(1173, 660), theme=LIGHT, selected=None, asking=False, drawn=None):
    """The canvas and the image of a stage of `size` units."""
    painting = Painting(view_type(panel_of(frame.settings).id)(Host()), theme, asking=asking)
    painting.attention.selected = selected
    return paint_with(painting, frame, size, drawn)


def laid_out(frame, *arguments, **options):
    """The canvas alone, with its labels and handles. Filling no pixels is much quicker."""
    return paint(frame, *arguments, **options, drawn=(1, 1))[0]


def paint_with(painting, frame, size, drawn=None):
    image = QImage(*drawn or size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        return painting.paint(painter, QSizeF(*size), frame), image


def pixels(image):
    """(rows, columns, 3) red, green and blue."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[:, : image.width(), :3]


def layout_faults(canvas, size):
    """Text that overlaps, leaves the stage, is too small, or is no number at all."""
    labels = [label for label in canvas.labels if label.text.strip()]
    stage = QRectF(0, 0, *size)
    faults = [f"off the stage: {label.text}" for label in labels if not stage.contains(label.rect)]
    faults += [f"too small: {label.text}" for label in labels if label.size < SMALL - 0.01]
    faults += [f"not a number: {label.text}" for label in labels if {"nan", "inf"} & set(label.text.split())]
    for one, other in combinations(labels, 2):
        shared = one.rect.intersected(other.rect)
        if min(shared.width(), shared.height()) > 1.5:
            faults.append(f"overlap: {one.text} | {other.text}")
    return faults


def slashes(explanation):
    """Its fractions that are not stacked. Those in exponents and subscripts are smaller, and may stay."""
    equations = list(explanation.equations if explanation else ())
    return [line.text for line in equation_lines(equations, np.inf, Style()) if has_slash(line)]


def has_slash(box):
    return any(size == FORMULA and re.search("(?<!<)/|½", text) for _x, _y, text, size, _owner in box.runs)


def terms_in(text, language):
    """The keys of the glossary's terms that a text in Markdown uses, in the order of their first use."""
    return [span.term for block in marked(parse(text), language) for span in block.spans if span.term]


def check_arithmetic(explanation):
    """Each formula, worked out as it is written, gives the model's result. Returns how many there were."""
    equations = [e for e in (explanation.equations if explanation else ()) if e.formula and e.result]
    for equation in equations:
        expected = value_of(equation.result)
        worked = np.broadcast_to(evaluate(equation.formula), np.shape(expected))
        right = np.isclose(worked, expected, rtol=1e-4, atol=0, equal_nan=True)
        if not right.all():
            with np.errstate(invalid="ignore"):
                right = right | (abs(worked - expected) <= rounding_error(equation.formula))
        assert right.all(), f"{explanation.title} {equation.result.symbol}: {worked} is shown as {expected}"
    return len(equations)


def rounding_error(formula):
    """How far the last bits of its operands can move a formula's value. It matters where terms cancel."""
    exact, error = evaluate(formula), 0
    for moved in numbers_in(formula):
        single = not moved.given and abs(moved.value) < 1e38 and float(np.float32(moved.value)) == moved.value
        nudge = 8 * float(np.finfo(np.float32 if single else np.float64).eps) * moved.value
        shifts = [
            abs(evaluate(formula, lambda n, by=by, moved=moved: n.value + by * (n is moved)) - exact)
            for by in (nudge, -nudge)
        ]
        error += np.nan_to_num(np.fmax(*shifts), posinf=0)
    return error


def place(window, target):
    """The pixel of a point in stage units, or of the handle with this id or name."""
    stage = window.page.stage
    QApplication.processEvents()
    if not isinstance(target, QPointF):
        found = [handle.rect for handle in stage.handles if target in (handle.id, handle.name)]
        visible = [rect for rect in found if target in ((top := stage.handle_at(rect.center())).id, top.name)]
        target = visible[0].center()
    return (target * stage.scale).toPoint()


def click(window, target, button=LEFT):
    QTest.mouseClick(window.page.stage, button, NO_KEYS, place(window, target))
    QApplication.processEvents()


def hover(window, target):
    QTest.mouseMove(window.page.stage, place(window, target))
    QApplication.processEvents()


def drag(window, target, dx, dy):
    """Drags by stage units, with real mouse events."""
    stage, start = window.page.stage, place(window, target)
    QTest.mousePress(stage, LEFT, NO_KEYS, start)
    for share in (0.3, 0.6, 1.0):
        QTest.mouseMove(stage, at := start + (QPointF(dx, dy) * share * stage.scale).toPoint())
        QApplication.processEvents()
    QTest.mouseRelease(stage, LEFT, NO_KEYS, at)
    QApplication.processEvents()


def type_over(window, target, text):
    click(window, target)
    QTest.keyClicks(QApplication.focusWidget(), text)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    QApplication.processEvents()


def written(window):
    """All the text on the stage."""
    QApplication.processEvents()
    return [label.text for label in window.page.stage.labels]
