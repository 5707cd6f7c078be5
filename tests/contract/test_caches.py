"""After any edit, step, hover or question, a paint from the cached layers is that of a fresh stage."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pytest
from msgspec import inspect

from nnviz.app.document.presets import presets
from nnviz.controls.painting import Painting
from nnviz.core.scene import edit_scene
from nnviz.core.settings import edited, fields
from nnviz.drawing.host import Host
from nnviz.drawing.theme import LIGHT
from nnviz.formats.errors import InputError
from nnviz.panels.registry import PANELS
from nnviz.panels.views import view_type
from tests.support import paint_with, scene_of

SOURCES = [f"{panel}/{name}" for panel in PANELS for name in presets(panel)]
SIZE, ACTIONS = (1000, 620), 8


def other_value(chance, info, value):
    """One near `value`, as a user's next edit would be."""
    match info:
        case inspect.BoolType():
            return not value
        case inspect.LiteralType():
            return chance.choice(info.values)
        case inspect.IntType() if value is not None:
            return value + chance.choice((-1, 1))
        case inspect.FloatType() if value is not None:
            return round(value * chance.uniform(0.5, 1.5), 4) or 0.1
        case inspect.VarTupleType() | inspect.TupleType() if value:
            k = chance.randrange(len(value))
            entry = info.item_type if isinstance(info, inspect.VarTupleType) else info.item_types[k]
            return (*value[:k], other_value(chance, entry, value[k]), *value[k + 1 :])
    return value


def after_an_edit(chance, scene):
    settings = scene.settings
    offered = [f for f in fields(type(settings)).values() if not f.control or f.control.when(settings)]
    for field in chance.sample(offered, len(offered)):
        value = other_value(chance, field.type, settings.value_of(field.name))
        with suppress(InputError):
            if value != settings.value_of(field.name):
                return edit_scene(scene, edited(settings, {field.name: value}), scene.data)
    return scene


@pytest.mark.parametrize("source", SOURCES)
def test_a_paint_from_the_caches_equals_a_fresh_one(qapp, source):
    chance, scene = random.Random(source), scene_of(source, 0)
    painting = Painting(view_type(source.split("/")[0])(Host()), LIGHT, layers={})
    canvas, _image = paint_with(painting, scene.frame(), SIZE)
    for _ in range(ACTIONS if painting.layers else 0):
        action, goal = chance.choice(("edit", "edit", "edit", "step", "hover", "ask")), scene.position
        if action == "edit":
            scene = after_an_edit(chance, scene)
        elif action == "step":
            goal += 1
        elif action == "hover":
            painting.attention.hovered = chance.choice(canvas.handles).id
        else:
            painting.asking = not painting.asking
        list(islice(scene.seek(min(goal, scene.end)), 20))
        canvas, image = paint_with(painting, frame := scene.frame(), SIZE)
        assert image == paint_with(replace(painting, layers={}), frame, SIZE)[1], action
