"""What every panel promises. Select one with `-k ID/`."""

import contextlib
import itertools

import numpy as np
import pypdfium2
import pytest
from msgspec import inspect
from PySide6.QtCore import QByteArray
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QSlider, QWidget

from nnviz import i18n
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.presets import preset, presets
from nnviz.controls.painting import Painting
from nnviz.core.scene import open_scene
from nnviz.core.settings import fields
from nnviz.drawing.host import Host
from nnviz.drawing.theme import LIGHT
from nnviz.formats.errors import InputError
from nnviz.panels.registry import PANELS
from nnviz.panels.views import view_type
from tests.support import check_arithmetic, exported, laid_out, paint, paint_with, pixels, scene_of, seek

pytestmark = [pytest.mark.usefixtures("qapp"), pytest.mark.parametrize("panel", PANELS, ids="{}/".format)]
# Choices that show nothing without the user's own points or file.
NEED_DATA = {
    ("dataset", "blank"),
    ("dataset", "table"),
    ("counts_from", "file"),
    ("text", "own"),
    ("text", "vectors"),
}


def extremes(info, present):
    match info:
        case inspect.IntType() | inspect.FloatType():
            return [info.ge, info.le]
        case inspect.LiteralType():
            return list(info.values)
        case inspect.BoolType():
            return [False, True]
        case inspect.StrType():
            return ["", r"<b>\frac{#}^_ &amp;</b>"]
        case inspect.VarTupleType() if present:
            return [[value] * len(present) for value in extremes(info.item_type, present[0])]
        case inspect.TupleType() if present:
            return [list(values) for values in zip(*map(extremes, info.item_types, present), strict=False)]
    return []


def unbounded(info):
    match info:
        case inspect.IntType() | inspect.FloatType():
            return info.ge is None or info.le is None
        case inspect.StrType():
            return info.max_length is None
        case inspect.VarTupleType():
            return info.max_length is None or unbounded(info.item_type)
        case inspect.DictType():
            return info.max_length is None or unbounded(info.key_type) or unbounded(info.value_type)
        case inspect.TupleType(item_types=parts) | inspect.UnionType(types=parts):
            return any(map(unbounded, parts))
        case inspect.StructType():
            return any(unbounded(field.type) for field in info.fields)
    return isinstance(info, inspect.ListType | inspect.AnyType)


def test_every_setting_has_limits(panel):
    assert not [
        name for name, field in fields(PANELS[panel].scene.settings_type).items() if unbounded(field.type)
    ]


def test_each_control_works_at_its_extremes(panel):
    drawn = 0
    for name, field in fields(PANELS[panel].scene.settings_type).items():
        source = offering(panel, field)
        for value in extremes(field.type, preset(*source.split("/")).state.settings.value_of(name)):
            with contextlib.suppress(InputError):
                scene = scene_of(source, 0, **{name: value})
                for _ in itertools.islice(scene.seek(min(scene.end, 1) if scene.run_type else scene.end), 10):
                    pass
                canvas = laid_out(scene.frame(), (840, 660))
                assert not [label for label in canvas.labels if "nan" in label.text.split()], (name, value)
                assert exported(scene, Lesson(), ".json", "light").startswith(b"{")
                drawn += 1
    assert drawn >= 4


def offering(panel, field):
    """A preset that shows the field's control."""
    shown = (
        key
        for key, slide in presets(panel).items()
        if not field.control or field.control.when(slide.state.settings)
    )
    return f"{panel}/{next(shown, '')}"


def equations_checked(scene):
    """Those of each step and, since a long process has no steps, of the numbers drawn after its first."""
    checked = 0
    for position in range(0 if scene.run_type else min(int(scene.end), 30) + 1):
        checked += check_arithmetic(seek(scene, position).frame().explanation())
    if not checked:
        frame = seek(scene, min(scene.end, 1)).frame()
        canvas = laid_out(frame)
        ids = list(dict.fromkeys(thing.id for thing in (*canvas.numbers, *canvas.handles)))
        explained = (frame.explain(id) for id in ids[:: len(ids) // 40 + 1] if id is not None)
        checked = sum(map(check_arithmetic, (frame.explanation(), *explained)))
    return checked


def test_every_choice_keeps_the_formulas_right(panel):
    for name, field in fields(PANELS[panel].scene.settings_type).items():
        for value in field.type.values if isinstance(field.type, inspect.LiteralType) else ():
            if (name, value) not in NEED_DATA and (panel, value) != ("validation", "xor-points"):  # 4 rows
                scene = scene_of(offering(panel, field), 0, **{name: value})
                assert equations_checked(scene), f"no equation is checked with {name} = {value}"


def test_values_travel_at_most_steps_of_every_mode(panel):
    """Or else the picture glides. A long training has no steps, unless it calculates them by hand."""
    scenes = (open_scene(slide.state) for slide in reversed(presets(panel).values()))
    for mode, scene in {type(scene.frame()): scene for scene in scenes if not scene.run_type}.items():
        painting, still = Painting(view_type(panel)(Host()), LIGHT), []
        for step in (steps := range(1, min(int(scene.end), 6) + 1 if scene.pacing.scrubs else 0)):
            paint_with(painting, seek(scene, step).frame(), (1100, 660), (1, 1))
            if not (painting.motion().moves or (scene.pacing.glides and glides_to(scene, step))):
                still.append(step)
        assert len(still) <= len(steps) // 3, mode


def glides_to(scene, step):
    before, between, after = (paint(seek(scene, step - back).frame())[1] for back in (1, 0.7, 0))
    return between not in (before, after)


def test_undo_restores_the_picture(panel, open_window):
    window = open_window(panel)
    store, before = window.store, window.page.stage.grab().toImage()
    offers = (
        (name, value)
        for name, field in fields(store.scene.settings_type).items()
        for value in reversed(extremes(field.type, None))
    )
    for name, value in offers:
        with contextlib.suppress(InputError):
            store.edit({name: value})
        if window.page.stage.grab().toImage() != before:
            break
    else:
        pytest.fail("no setting changes the picture")
    while store.history.past:
        store.undo()
    window.player.finish()
    QApplication.processEvents()
    assert window.page.stage.grab().toImage() == before


def test_svg_and_pdf_show_what_the_png_shows(panel):
    scene, size = scene_of(panel, 0), (960, 540)
    png, svg, pdf = (exported(scene, Lesson(), suffix, "light", size) for suffix in (".png", ".svg", ".pdf"))
    drawing = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(drawing) as painter:
        QSvgRenderer(QByteArray(svg)).render(painter)
    page = np.asarray(pypdfium2.PdfDocument(pdf)[0].render(scale=2).to_pil().convert("RGB"))

    def coarse(rgb):
        return rgb.reshape(27, 20, 48, 20, 3).mean(axis=(1, 3))

    expected = coarse(pixels(QImage.fromData(png)))
    assert expected.std() > 3
    for rendered in (pixels(drawing), page):
        assert np.corrcoef(coarse(rendered).ravel(), expected.ravel())[0, 1] > 0.93  # viewers snap hairlines


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_the_window_fits_a_small_screen(panel, language, open_window):
    i18n.set_language(language)
    window = open_window(panel, (1024, 768))
    controls = window.page.controls
    for section in controls.sections:
        section.heading.setChecked(True)
    for slide in presets(panel).values():
        controls.show_settings(slide.state.settings)
        QApplication.processEvents()
        assert controls.widget().minimumSizeHint().width() <= controls.viewport().width(), slide.name
    assert window.size().toTuple() == (1024, 768)
    assert window.centralWidget().minimumSizeHint().width() <= 1024
    shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    lines = [
        w for w in shown if isinstance(w, QAbstractButton) or (isinstance(w, QLabel) and not w.wordWrap())
    ]
    assert not [widget.text() for widget in lines if widget.width() < widget.sizeHint().width()]
    inputs = [w for w in shown if isinstance(w, QAbstractButton | QComboBox | QLineEdit | QSlider)]
    assert not [
        w for w in inputs if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))
    ]
