"""At every step of every preset, the value on screen is a right answer; its opposite and tenfold are not."""

import re
from decimal import Decimal
from unicodedata import normalize

import pytest

from nnviz import i18n
from nnviz.app.document.presets import presets
from nnviz.core.settings import edited
from nnviz.core.study.questions import asked, verdicts
from nnviz.panels.registry import PANELS
from tests.support import scene_of, seek

SOURCES = [f"{panel}/{name}" for panel in PANELS for name in presets(panel)]
MOST_STEPS = 60  # a longer process repeats its steps, so its first ones and its last stand for it


def times(shown, factor):
    """A number on screen times `factor`, as one would type it."""
    plain = re.sub(r"\s", "", normalize("NFKC", shown.replace("×10", "e"))).replace("−", "-")
    value = Decimal(plain.replace(",", "."))
    if not value:  # zero has neither an opposite nor a tenfold, so two in its last digit stand in
        value = Decimal(2).scaleb(value.as_tuple().exponent)
    return str(value * factor).replace(".", i18n.decimal_mark())


def check_grading(frame):
    results = asked(frame)
    shown = [result.text(frame.decimals) for result in results]
    assert all(verdicts(frame, "; ".join(shown))), (frame.position, shown)
    for factor in (-1, 10):
        wrong = [times(text, factor) for text in shown]
        assert not any(verdicts(frame, " ".join(wrong))), (frame.position, shown, wrong)


@pytest.mark.parametrize("source", SOURCES)
def test_the_value_on_screen_is_right_and_its_opposite_and_tenfold_are_wrong(source):
    scene = scene_of(source, 0)
    last = 0 if scene.run_type else int(scene.end)
    own = getattr(scene.settings, "decimals", None)
    for decimals in (own,) if own is None else (own, 0, 1, 8):
        if decimals is not None:
            scene.edit(edited(scene.settings, {"decimals": decimals}), scene.data)
        for position in (*range(min(last, MOST_STEPS)), last):
            if asked(frame := seek(scene, position).frame()):
                for language in i18n.LANGUAGES:
                    i18n.set_language(language)
                    check_grading(frame)
