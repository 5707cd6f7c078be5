"""The view of `perceptron`: one or two planes, with the network and its examples beside them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF

from nnviz.controls.view import Button, Picture, View
from nnviz.core.settings import DATA, NETWORK
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.i18n import N_
from nnviz.panels.perceptron.scene.frame import PlaneFrame
from nnviz.panels.perceptron.scene.trained import TrainedFrame
from nnviz.panels.perceptron.view.parts import draw_loss, draw_mistakes, draw_network
from nnviz.panels.perceptron.view.plane import draw_hidden, draw_input, draw_single
from nnviz.panels.perceptron.view.table import draw_table


class PerceptronView(View[PlaneFrame]):
    hint = N_(
        "Drag the line until no point is ringed, or let Step find it. Click a target to change the gate."
    )
    help = N_(
        "A perceptron answers 1 on one side of a line and 0 on the other. Turn the line by its end grips, "
        "move it by the middle one, or type its weights. Step applies Rosenblatt’s rule to one example at a "
        "time, until a whole pass is right or the weights repeat.\n"
        "No line solves XOR. Add a hidden layer, and Step carries the input grid into hidden space, where "
        "one line is enough, unless the activation is linear. Training the same network from random weights "
        "does not always succeed."
    )
    card_height = 150

    def pictures(self, frame: PlaneFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if frame.settings.mode == "single":
            places = _single_places(area)
        else:
            last = "loss" if frame.settings.mode == "training" else "table"
            narrow = compact and area.width() < 800 and area.height() < 470
            places = _narrow_places(area, last, frame.position > 0) if narrow else _hidden_places(area, last)
        return [Picture(name, rect, _PAINTERS[name]) for name, rect in places.items()]

    def buttons(self) -> Sequence[Button]:
        host = self.host

        def add_layer() -> None:
            host.edit(**(changes := self.present().settings.with_hidden_layer()))
            if changes["mode"] == "training":
                host.play()

        def train() -> None:
            settings = self.present().settings
            changes = dict(settings.reseeded()) if settings.mode == "training" else {"mode": "training"}
            host.edit(**changes, activation=settings.activation.replace("step", "sigmoid"))
            host.go(0)
            host.play()

        return (
            Button(
                N_("Erase all points"),
                DATA,
                lambda: host.edit(points=()),
                when=lambda s: s.dataset == "points",
            ),
            Button(N_("Add a hidden layer"), NETWORK, add_layer, when=lambda s: s.mode == "single"),
            Button(
                N_("Textbook weights"),
                NETWORK,
                add_layer,
                when=lambda s: s.mode != "single" and s.dataset == "table",
            ),
            Button(N_("Train from random weights"), NETWORK, train, when=lambda s: s.mode != "single"),
            Button(
                N_("Edit these weights"),
                NETWORK,
                lambda: host.edit(**host.frame_as(TrainedFrame).kept()),
                when=lambda s: s.mode == "training",
            ),
        )


def _beside(rect: QRectF, last: str, share: float, least: float) -> dict[str, QRectF]:
    """The network over the `last` picture, or that alone if it would get less than the `least` height."""
    network, below = rows(rect, 1 - share, share, gap=6)
    return {last: rect} if below.height() < least else {"network": network, last: below}


def _single_places(area: QRectF) -> dict[str, QRectF]:
    side = min(max(area.height(), 380), 0.56 * area.width())
    if area.width() - side < 560:
        plane, rest = columns(area, Fixed(side), 1, gap=24)
        return {"plane": plane, **_beside(rest, "table", 0.62, 180)}
    table, plane, rest = columns(area, 1, Fixed(side), 1, gap=24)
    network, curve = rows(rest, 1, 1)
    return {"table": table, "plane": plane, "network": network, "mistakes": curve}


def _hidden_places(area: QRectF, last: str) -> dict[str, QRectF]:
    """The network and the `last` picture go under the planes or beside them, as leaves the planes larger."""
    top, foot = rows(area, 1, Fixed(max(166, 0.28 * area.height())), gap=4)
    before, after, rest = columns(area, 1, 1, Fixed(max(230, 0.27 * area.width())), gap=12)
    if min(top.width() / 2, top.height()) > 0.9 * min(before.width(), before.height()):
        rects = (*columns(top, 1, 1), *columns(foot, 1, 1, gap=40))
        return dict(zip(("input", "hidden", "network", last), rects, strict=True))
    return {"input": before, "hidden": after, **_beside(rest, last, 0.5, 147)}


def _narrow_places(area: QRectF, last: str, started: bool) -> dict[str, QRectF]:
    """Two pictures across. Until the grid sets off, the network has the place of hidden space."""
    if last == "loss":
        top, strip = rows(area, 1, Fixed(112), gap=0)
        return dict(zip(("input", "hidden", last), (*columns(top, 1, 1), strip), strict=True))
    before, after = columns(area, 1, 1)
    return {"input": before, **({"hidden": after} if started else _beside(after, last, 0.5, 138))}


_PAINTERS: dict[str, Callable[..., None]] = {
    "plane": draw_single,
    "input": draw_input,
    "hidden": draw_hidden,
    "network": draw_network,
    "table": draw_table,
    "mistakes": draw_mistakes,
    "loss": draw_loss,
}
VIEW_TYPE = PerceptronView
