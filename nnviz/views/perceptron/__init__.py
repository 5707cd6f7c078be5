"""The view of `perceptron`: one or two planes, with the network and its examples beside them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF

from nnviz.i18n import N_
from nnviz.scenes.perceptron.frame import PlaneFrame
from nnviz.scenes.settings import DATA, NETWORK
from nnviz.views.perceptron.parts import draw_loss, draw_mistakes, draw_network, draw_table
from nnviz.views.perceptron.plane import draw_hidden, draw_input, draw_single
from nnviz.widgets.layout import columns, rows
from nnviz.widgets.view import Button, Picture, View


class PerceptronView(View[PlaneFrame]):
    hint = N_(
        "Drag the line until no point is ringed, or let Step find it. Click a target to change the gate."
    )
    help = N_(
        "A perceptron answers 1 on one side of a line and 0 on the other. Turn the line by its end grips, "
        "move it by the middle one, or type its weights. Step applies Rosenblatt's rule to one example at a "
        "time, until a whole pass is right or the weights repeat.\n"
        "No line solves XOR. Add a hidden layer, and Step carries the input grid into hidden space, where "
        "one line is enough, unless the activation is linear. Training the same network from random weights "
        "does not always succeed."
    )
    card_height = 150

    def pictures(self, frame: PlaneFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if frame.settings.mode == "single":
            return self._single(area)
        return self._hidden(area, frame.settings.mode == "training")

    def _picture(self, name: str, rect: QRectF) -> Picture:
        drawings: dict[str, Callable[..., None]] = {
            "plane": draw_single,
            "input": draw_input,
            "hidden": draw_hidden,
            "network": draw_network,
            "table": draw_table,
        }
        return Picture(name, rect, partial(drawings[name], host=self.host))

    def _single(self, area: QRectF) -> Sequence[Picture]:
        side = min(max(area.height(), 380), 0.56 * area.width())
        if area.width() - side < 560:
            plane, rest = columns(area, side, 1, gap=24)
            if area.height() < 300:
                return [self._picture("plane", plane), self._picture("table", rest)]
            network, table = rows(rest, 2, 3, gap=4)
            return [
                self._picture("plane", plane),
                self._picture("network", network),
                self._picture("table", table),
            ]
        table, plane, rest = columns(area, 1, side, 1, gap=24)
        network, curve = rows(rest, 1, 1)
        pictures = [
            self._picture("table", table),
            self._picture("plane", plane),
            self._picture("network", network),
        ]
        return [*pictures, Picture("mistakes", curve, draw_mistakes)]

    def _hidden(self, area: QRectF, training: bool) -> Sequence[Picture]:
        if area.width() < 2 * area.height() and area.height() > 420:
            top, foot = rows(area, 1, max(160, 0.32 * area.height()), gap=4)
            (before, after), (network, last) = columns(top, 1, 1), columns(foot, 1, 1, gap=40)
        else:
            before, after, rest = columns(area, 1, 1, max(230, 0.27 * area.width()), gap=8)
            network, last = rows(rest, 1, 1, gap=0)
        pictures = [self._picture("input", before), self._picture("hidden", after)]
        final = Picture("loss", last, draw_loss) if training else self._picture("table", last)
        if last.height() < 150:  # no room for both
            return [*pictures, final._replace(rect=last.united(network))]
        return [*pictures, self._picture("network", network), final]

    def buttons(self) -> Sequence[Button]:
        host = self.host

        def add_layer() -> None:
            host.edit(**host.frame().settings.with_hidden_layer())

        def train() -> None:
            settings = host.frame().settings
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
            Button(N_("Textbook weights"), NETWORK, add_layer, when=lambda s: s.mode != "single"),
            Button(N_("Train from random weights"), NETWORK, train, when=lambda s: s.mode != "single"),
            Button(
                N_("Edit these weights"),
                NETWORK,
                lambda: host.edit(**host.frame().kept()),
                when=lambda s: s.mode == "training",
            ),
        )


VIEW_TYPE = PerceptronView
