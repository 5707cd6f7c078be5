"""The view of `depth`: one or two networks, as stacks of layers or as plots; or the linear collapse."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnviz.controls.view import Picture, View
from nnviz.core import names
from nnviz.core.frame import Frame
from nnviz.core.quantity import Quantity
from nnviz.core.settings import LEARNING, NETWORK, VIEW, Settings
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.edits import choice_menu, editable_entry
from nnviz.drawing.layout import Fixed, around, columns, inset, rows
from nnviz.drawing.legend import Key
from nnviz.drawing.plots.sheet import draw_grid, sheet_plot
from nnviz.drawing.shapes import DISC
from nnviz.drawing.tables.heatmap import Heatmap
from nnviz.drawing.tabs import TABS, draw_tabs
from nnviz.drawing.theme import BODY, HEADING, LARGE, LINE, SMALL
from nnviz.i18n import N_, _
from nnviz.model.survey import SATURATING
from nnviz.panels.depth.scene.collapse import ACTIVATION, REACH, SECOND, SINGLE, CollapseFrame
from nnviz.panels.depth.scene.frame import LayersFrame, Measure
from nnviz.panels.depth.scene.settings import COMPARISON, VIEWS
from nnviz.panels.depth.view.layers import draw_distribution, draw_loss, draw_measure, draw_network
from nnviz.panels.depth.view.stack import KEY_HEIGHT, draw_key, draw_short_key, draw_stack

_BELOW = QPointF(0, 20)


class DepthView(View[Frame[Settings]]):
    hint = N_(
        "Follow the signal up the network, and the gradient back down. Play to train; click a layer to "
        "read it."
    )
    help = N_(
        "The same 200 points pass up through the layers. The amber arrow is as wide as the standard "
        "deviation of each layer’s activations, and the purple one as the gradient norm of its weights, both "
        "on a log scale. A neuron is brighter where its activations are larger, and grey if it is dead or "
        "saturated. The lines are a sample of the weights, in the shade of their layer’s gradient.\n"
        "Plots has the same figures on axes, and violins that show how the activations are spread. The "
        "banner says what is wrong, and its button gives network A the cure and keeps the old one as B.\n"
        "The linear collapse passes a grid through two layers, and through the single layer made by "
        "multiplying them out. They agree until you put an activation between the two."
    )
    groups = (NETWORK, LEARNING, COMPARISON, VIEW)
    card_height = 146

    def pictures(self, frame: Frame[Settings], area: QRectF, compact: bool) -> Sequence[Picture]:
        if isinstance(frame, LayersFrame):
            return _layers(frame, area, compact)
        return _collapse(area) if isinstance(frame, CollapseFrame) else ()  # none while it is waiting


def _layers(frame: LayersFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
    count, stacked = len(frame.networks), frame.settings.view == "stack"
    pictures, has_side = [], stacked and area.width() > 310 * count + 280
    if has_side:
        area, side = columns(area, 1, Fixed(max(200, area.width() * (0.2 if count > 1 else 0.28))), gap=28)
        loss, key = rows(side, 1, Fixed(KEY_HEIGHT), gap=4)
        loss.setHeight(min(loss.height(), 2.2 * loss.width()))
        pictures += [Picture("loss", loss, draw_loss), Picture("key", key, draw_key)]
    head = 68 if not stacked else 36 if area.width() / count > 620 else 52
    bar, cards, area = rows(area, Fixed(TABS), Fixed(head), 1, gap=6)
    pictures.append(Picture("tabs", bar, partial(_draw_tabs, with_key=stacked and not has_side)))
    places = (columns(rect, *[1] * count, gap=36 if stacked else 16) for rect in (cards, area))
    for which, (card, stack) in enumerate(zip(*places, strict=True)):
        pictures.append(Picture(f"network {which}", card, partial(draw_network, which=which)))
        if stacked:
            pictures.append(Picture(f"stack {which}", stack, partial(draw_stack, which=which)))
    return pictures if stacked else pictures + _plots(frame, area, compact)


def _draw_tabs(canvas: Canvas, rect: QRectF, frame: LayersFrame, with_key: bool) -> None:
    tabs = draw_tabs(canvas, rect, "view", VIEWS, frame.settings.view)
    if with_key:
        draw_short_key(canvas, rect.adjusted(tabs.width() + 16, 0, 0, 0), frame)


def _plots(frame: LayersFrame, area: QRectF, compact: bool) -> list[Picture]:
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
    pictures: list[Picture] = []
    for line, strip in zip(lines, rows(area, *[1] * len(lines), gap=8), strict=True):
        cells = columns(strip, *[1] * max(map(len, lines)))
        if len(line) < len(cells):  # the plots still line up with those below
            cells = [cells[0].united(cells[1]), cells[2]]
        pictures += [Picture(name, cell, drawings[name]) for name, cell in zip(line, cells, strict=True)]
    return pictures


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


def _collapse(area: QRectF) -> Sequence[Picture]:
    grids, *places = _collapse_places(area)
    two, one = columns(grids, 1, 1)
    return [
        *map(Picture, ("factors", "product"), places, (_draw_factors, _draw_product)),
        Picture("two", two, partial(_draw_sheet, single=False)),
        Picture("one", one, partial(_draw_sheet, single=True)),
    ]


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


def _draw_sheet(canvas: Canvas, rect: QRectF, frame: CollapseFrame, single: bool) -> None:
    theme, sheet, near = canvas.theme, frame.sheet(single), round(frame.position)
    letter = ("ŷ′" if near == SINGLE else "x") if single else "xzhŷ"[min(near, SECOND)]
    key = Key(_("the example"), theme.ink, "marker")
    if single and near == SINGLE:
        key = Key(_("two layers"), theme.ink, "dashed")
    # Their height then decides the squares' size, so they match whatever their ticks say.
    rect = around(rect.center(), min(rect.width(), rect.height() + 40), min(rect.height(), rect.width() + 24))
    plot = sheet_plot(canvas, rect, sheet, letter, _("One layer") if single else _("Two layers"), [key])
    if canvas.known(first := frame.example[letter][0]) and not canvas.shows(first):
        canvas.text("?", plot.area.center(), LARGE, theme.muted, bold=True)
        return
    straight = single or frame.position <= ACTIVATION - 1 or frame.settings.activation == "linear"
    draw_grid(plot, sheet, straight)
    x, y = sheet.points[1:].T
    with canvas.clipped(plot.area):
        canvas.polygon(plot.pixels(x, y), theme.accent, theme.accent, alpha=0.55)
    if single and frame.step == SINGLE:
        x, y = frame.sheet(False).points[1:].T
        plot.curve(x, y, theme.ink, LINE, dashed=True)
    x, y = sheet.points[0]
    if letter == "x":

        def move(*at: float) -> None:
            canvas.host.edit(input=np.clip(at, -REACH, REACH).round(1))

        plot.grip(x, y, theme.ink, move, _("Move the example"))
    else:
        plot.markers(x, y, DISC, theme.ink, 8)


def _parts(rect: QRectF, *sizes: float) -> list[QRectF]:
    """Side by side in a wide place, and one above another in a tall one."""
    if rect.width() > rect.height():
        return columns(rect, *sizes, gap=6)
    return rows(around(rect.center(), rect.width(), min(rect.height(), 130 * len(sizes))), *sizes)


def _draw_layer(canvas: Canvas, rect: QRectF, frame: CollapseFrame, layer: tuple[Quantity, Quantity]) -> None:
    places = columns(rect, 2, 1, gap=6)
    for quantity, setting, place in zip(layer, ("weights", "biases"), places, strict=True):
        heatmap = Heatmap(quantity, blank=not frame.known(quantity.id), show_shape=False, largest=BODY)
        if quantity.given:
            heatmap.edit = partial(
                editable_entry, canvas.host, frame.settings, setting, *quantity.at, step=0.05
            )
        heatmap.draw(canvas, place)


def _draw_factors(canvas: Canvas, rect: QRectF, frame: CollapseFrame) -> None:
    first, between, second = _parts(rect, 1, 0.9, 1)
    for layer, place in zip(frame.factors, (first, second), strict=True):
        _draw_layer(canvas, place, frame, layer)
    canvas.text(_("Activation"), between.center() - _BELOW / 2, SMALL, canvas.theme.muted)
    menu = choice_menu(canvas.host, "activation", names.ACTIVATIONS)
    label = _(names.ACTIVATIONS[frame.settings.activation]) + " ▾"
    canvas.button(label, between.center() + _BELOW, name=_("Choose the activation"), menu=menu)


def _draw_product(canvas: Canvas, rect: QRectF, frame: CollapseFrame) -> None:
    place, gap = _parts(rect, 1, 0.7)
    _draw_layer(canvas, place, frame, frame.product)
    if frame.step == SINGLE and canvas.shows(*frame.example["ŷ′"]):
        canvas.formula(frame.gap.symbol, gap.center() - _BELOW / 2, HEADING)
        canvas.number(frame.gap, gap.center() + _BELOW, LARGE, bold=True)


VIEW_TYPE = DepthView
