import math
from functools import partial

import pytest
from PySide6.QtCore import QPointF

from nnviz.core.formula import Num
from nnviz.drawing.handles import handle_at
from nnviz.drawing.plots.bars import Bar, draw_bar, draw_bars
from nnviz.drawing.theme import LIGHT
from tests.drawing.support import SIZE, drawn_by, length
from tests.support import layout_faults

pytestmark = pytest.mark.usefixtures("qapp")
drawn = partial(drawn_by, draw_bars)
PARTS = Bar(Num(1, id="a"), color=LIGHT.good), Bar(Num(3, id="b"), color=LIGHT.accent)


def test_lengths_are_in_proportion_and_signs_have_their_colours():
    bars = [Bar(Num(3, id="a"), "one"), Bar(Num(-1, id="b"), "other")]
    canvas, _tracks, image = drawn(bars, title="Title")
    ratio = length(image, LIGHT.positive) / length(image, LIGHT.negative)
    assert ratio == pytest.approx(3, rel=0.08)
    assert [label.text for label in canvas.labels] == ["Title", "one", "3.00", "other", "−1.00"]
    assert not layout_faults(canvas, SIZE)


def test_hidden_and_later_numbers_show_no_bar_and_do_not_set_the_scale():
    bars = [Bar(Num(9, id="a")), Bar(Num(8, id="b")), Bar(Num(-1, id="c")), Bar(Num(math.nan))]
    canvas, tracks, image = drawn(bars, hidden=["a"], later=["b"])
    assert length(image, LIGHT.positive) == 0
    assert length(image, LIGHT.negative) == pytest.approx(tracks[2].width(), abs=2)
    assert [label.text for label in canvas.labels] == ["?", "−1.00", "—"]


def test_a_drag_follows_the_pointer_within_the_limits():
    values = []
    canvas, (track,), _image = drawn([Bar(Num(1, id="a"), set=values.append)], (-5, 5))
    whole = QPointF(track.width(), 0)
    (handle,) = [handle for handle in canvas.handles if handle.drag]
    for share in (0.25, -3):
        handle.drag(track.center(), track.center() + whole * share)
    assert values == [3.5, -5]


def test_parts_lie_end_to_end_and_each_answers_for_itself():
    canvas, _, image = drawn_by(draw_bar, Bar(Num(4, id="sum"), parts=PARTS), (0, 8))
    assert length(image, LIGHT.good) == pytest.approx(50, abs=2)
    assert length(image, LIGHT.accent) == pytest.approx(150, abs=2)
    assert [handle_at(canvas.handles, QPointF(x, 100)).id for x in (25, 125, 300)] == ["a", "b", "sum"]


@pytest.mark.parametrize(("hidden", "whole"), [("a", 200), ("sum", 0)])
def test_no_part_is_drawn_while_one_of_them_or_their_sum_is_asked_for(hidden, whole):
    _, _, image = drawn_by(draw_bar, Bar(Num(4, id="sum"), parts=PARTS), (0, 8), hidden=[hidden])
    assert length(image, LIGHT.good) == length(image, LIGHT.accent) == 0
    assert length(image, LIGHT.positive) == pytest.approx(whole, abs=2)


def test_a_hidden_bar_has_no_grip_to_show_its_end():
    canvas, _, image = drawn([Bar(Num(1, id="a"), set=print)], (-5, 5), hidden=["a"])
    assert length(image, LIGHT.positive) == 0
    assert not any(handle.drag for handle in canvas.handles)
