"""The view of `depth`: plots along the layers of one or two networks, or the linear collapse."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import QRectF

from nnviz.controls.view import Picture, View
from nnviz.core.frame import Frame
from nnviz.core.settings import LEARNING, NETWORK, VIEW, Settings
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.i18n import N_
from nnviz.model.survey import SATURATING
from nnviz.panels.depth.scene.collapse import CollapseFrame
from nnviz.panels.depth.scene.frame import LayersFrame, Measure
from nnviz.panels.depth.scene.settings import COMPARISON
from nnviz.panels.depth.view.collapse import draw_factors, draw_product, draw_sheet
from nnviz.panels.depth.view.layers import draw_distribution, draw_loss, draw_measure
from nnviz.panels.depth.view.networks import draw_networks


class DepthView(View[Frame[Settings]]):
    hint = N_(
        "Follow the signal forwards and the gradient back, layer by layer. Play to train; click a layer to "
        "read it."
    )
    help = N_(
        "Each plot runs from the first hidden layer to the last, for the same 200 points. The violins show "
        "how the activations are spread, with a bar at their mean; among many layers, shades do. The banner "
        "reads the plots, and its button applies the cure to network A and keeps the old one as B.\n"
        "The linear collapse passes a grid through two layers, and through the single layer made by "
        "multiplying them out. They agree until you put an activation between the two."
    )
    groups = (NETWORK, LEARNING, COMPARISON, VIEW)
    card_height = 146

    def pictures(self, frame: Frame[Settings], area: QRectF, compact: bool) -> Sequence[Picture]:
        if isinstance(frame, LayersFrame):
            return _layers(frame, area, compact)
        return _collapse(area) if isinstance(frame, CollapseFrame) else ()  # none while it is waiting


def _collapse(area: QRectF) -> Sequence[Picture]:
    grids, *places = _collapse_places(area)
    two, one = columns(grids, 1, 1)
    return [
        *map(Picture, ("factors", "product"), places, (draw_factors, draw_product)),
        Picture("two", two, partial(draw_sheet, single=False)),
        Picture("one", one, partial(draw_sheet, single=True)),
    ]


def _layers(frame: LayersFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
    settings = frame.settings
    violins = [f"activations {which}" for which in range(len(frame.networks))]
    third: Measure = "distinct" if any(own.init == "zeros" for own in frame.networks) else "stuck"
    drawings: dict[str, Callable[..., None]] = {"loss": draw_loss}
    drawings |= {name: partial(draw_distribution, which=which) for which, name in enumerate(violins)}
    drawings |= {name: partial(draw_measure, measure=name) for name in get_args(Measure)}
    lines: list[list[str]] = [[*violins, "loss"], ["std", "gradient", third]]
    if settings.show == "activations":
        lines = [[*violins, "std"]]
    elif settings.show == "gradients":
        lines = [["gradient", third, "loss"] if _is_stuck(frame, third) else ["gradient", "loss"]]
    elif compact:
        lines = [_presented(frame, violins, third)]
    header = 58 if settings.compare or area.width() < 900 else 38
    head, *strips = rows(area, Fixed(header), *[1] * len(lines), gap=8)
    pictures = [Picture("networks", head, draw_networks)]
    for names, strip in zip(lines, strips, strict=True):
        cells = columns(strip, *[1] * max(map(len, lines)))
        if len(names) < len(cells):  # the plots still line up with those below
            cells = [cells[0].united(cells[1]), cells[2]]
        pictures += [Picture(name, cell, drawings[name]) for name, cell in zip(names, cells, strict=True)]
    return pictures


def _collapse_places(area: QRectF) -> Sequence[QRectF]:
    """Of the grids and, if there is room for the matrices, of the factors and of their product."""
    if area.width() > max(880, 2 * area.height() + 100):  # matrices at the sides then leave the larger grids
        factors, grids, product = columns(inset(area, 6, 0), Fixed(156), 1, Fixed(162), gap=10)
        return grids, factors, product
    if area.height() <= 380:
        return (area,)
    grids, foot = rows(area.adjusted(0, 0, 0, -5), 1, Fixed(100), gap=0)
    foot = around(foot.center(), min(foot.width() - 12, 860), foot.height())
    return grids, *columns(foot, 3, 2, gap=44)


def _is_stuck(frame: LayersFrame, third: Measure) -> bool:
    """Whether the third measure is what ails network A."""
    found = frame.finding(0)
    return third == "distinct" or bool(found and found.name in ("saturated", "dead", "leaking"))


def _presented(frame: LayersFrame, violins: list[str], third: Measure) -> list[str]:
    """The plots that show network A's trouble and, once there is one to see, the loss curve."""
    first = third if _is_stuck(frame, third) else "std"
    if any(run.reached for run in frame.runs):
        return [first, "gradient", "loss"]
    if len(violins) == 1:
        return [*violins, first, "gradient"]
    saturating = first == "stuck" and frame.settings.activation in SATURATING
    return [*violins, third] if saturating else [first, "gradient"]


VIEW_TYPE = DepthView
