"""The view of `word2vec`: the text, over a map with the step's numbers, or the network, or its tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF

from nnviz.controls.view import Button, Picture, View
from nnviz.core.settings import DATA, NETWORK
from nnviz.core.supervised.learning import LAST_SEED
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.drawing.theme import BODY, GAP
from nnviz.i18n import N_
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.settings import START, Word2vecSettings
from nnviz.panels.word2vec.scene.values import INPUT
from nnviz.panels.word2vec.view import beside, maps, numbers, text
from nnviz.panels.word2vec.view.chain import BOTH, Chain, Parts, widths
from nnviz.panels.word2vec.view.tables import LEAST_PITCH, draw_gradients, draw_matrices, draw_table, strips

_LEAST_SIDE = 290  # units, for the picture beside the network
_USES = {  # the numbers beside the output table that each step cannot do without
    "overview": ("p",),
    "scores": ("z",),
    "predictions": ("z", "p"),
    "loss": ("p", "y"),
    "errors": ("delta",),
    "output gradients": ("delta",),
    "hidden gradient": ("delta",),
}
_ON_THE_WAY_IN = ("example", "one-hot", "lookup", "mean", "input gradients", "input update", "result")


class Word2vecView(View[Word2vecFrame]):
    hint = N_("Step through one example: its word is pulled one way and pushed the other. Play trains on.")
    help = N_(
        "Type a few sentences, or word pairs. Step takes one example through the lookup, the scores, the "
        "loss, the gradients and the update. On the map, discs are input vectors and squares are output "
        "vectors. The purple arrows are minus the gradients. The tabs show the network and the whole "
        "matrices.\n"
        "Click a word of the text to go to its example, and any number to see its formula. Drag a vector on "
        "the map, or drag or type its numbers: training goes on from there. With negative sampling, click "
        "the words that you want drawn."
    )
    card_height = 150

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._labels: defaultdict[str, maps.MapMemory] = defaultdict(maps.MapMemory)

    def pictures(self, frame: Word2vecFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        line, area = rows(area, Fixed(text.HEIGHT), 1, gap=6)
        return [Picture("text", line, text.draw_text), *self._arrange(frame, area)]

    def _arrange(self, frame: Word2vecFrame, area: QRectF) -> list[Picture]:
        show = frame.settings.show
        if show == "vectors":
            return self._around_the_map(frame, area)
        if show == "map" and frame.end > frame.period * frame.examples and area.width() > 680:
            left, right = columns(area, 2.6, 1)
            return [self._picture("map", left), self._picture("losses", right)]
        if show == "tables":
            sides = BOTH[: 1 + frame.tokenized.has_targets]
            return [
                Picture(f"table {table}", place, partial(draw_table, table=table))
                for table, place in zip(sides, columns(area, *[1] * len(sides)), strict=True)
            ]
        if show == "matrices" and strips(frame):
            return [Picture("matrices", area, draw_matrices)]
        side, needed = _side(frame, area)
        if show != "network" or frame.topic in ("path", "product"):
            return [self._picture("map" if show == "map" else side, area)]

        def chain(parts: Parts, rect: QRectF) -> Picture:
            return Picture(
                "network", rect, lambda canvas, rect, frame: Chain(canvas, rect, frame, parts).draw()
            )

        choices, least = _choices(frame, side, needed)
        for parts, shared in choices:
            need = sum(widths(frame, parts).values())
            spare = area.width() - need - (GAP + _LEAST_SIDE) * shared
            if spare >= 0 and shared:
                share = 0.2 if side == "tree" or frame.topic == "result" else 0.6
                left, right = columns(area, Fixed(need + share * spare), 1)
                return [chain(parts, left), self._picture(side, right)]
            if spare >= 0:
                return [chain(parts, area)]
        return [self._picture(side, area) if needed else chain(least, area)]

    def _around_the_map(self, frame: Word2vecFrame, area: QRectF) -> list[Picture]:
        topic, width = frame.topic, area.width()
        if topic in ("path", "product") and width < 900:
            return [self._picture("tree", area)]
        side = {"draw": "noise", "path": "tree", "product": "tree"}.get(topic, "numbers")
        if topic == "result" and len(frame.epoch_losses) > 1:
            side = "losses"
        room = min(max(numbers.width_for(frame, BODY), 0.36 * width), 0.52 * width)
        left, right = columns(area, 1, Fixed(0.6 * width if side == "tree" else room))
        return [self._picture("map" if topic == "result" else "example", left), self._picture(side, right)]

    def _picture(self, name: str, rect: QRectF) -> Picture:
        labels = self._labels[name]
        draw: dict[str, Callable[[Canvas, QRectF, Word2vecFrame], object]] = {
            "map": partial(maps.draw_words, labels=labels),
            "example": lambda canvas, rect, frame: maps.ExampleMap(canvas, rect, frame, labels).draw(),
            "losses": maps.draw_losses,
            "numbers": numbers.draw_numbers,
            "distribution": partial(beside.draw_distribution, labels=labels),
            "noise": beside.draw_noise,
            "sigmoids": beside.draw_sigmoids,
            "tree": beside.draw_tree,
            "gradients": draw_gradients,
        }
        return Picture(name, rect, draw[name])

    def buttons(self) -> Sequence[Button]:
        host = self.host
        return (
            Button(N_("Open a short text…"), DATA, host.open_data, when=lambda s: s.learn_from == "text"),
            Button(N_("Draw at random"), NETWORK, partial(host.edit, drawn="", picks=()), "drawn", _picked),
            Button(N_("New random vectors"), START, self._reseed),
        )

    def _reseed(self) -> None:
        seed = (self.present().settings.seed + 1) % LAST_SEED
        self.host.edit(input_vectors={}, output_vectors={}, seed=seed)


def _picked(settings: Word2vecSettings) -> bool:
    return settings.objective == "negative" and bool(settings.drawn or settings.picks)


def _choices(frame: Word2vecFrame, side: str, needed: bool) -> tuple[list[tuple[Parts, bool]], Parts]:
    """How much of the network to show, and whether beside the side picture: the best first. And the least."""
    whole = Parts(BOTH[: 1 + frame.tokenized.has_targets])
    if frame.topic == "overview":
        whole = whole._replace(kinds=("z", "p", "y"))
    elif frame.topic == "result":
        whole = Parts(BOTH, () if frame.turn else ("p", "p after"))
    lean = whole._replace(kinds=tuple(kind for kind in whole.kinds if kind in _USES.get(frame.topic, ())))
    tables = (INPUT if frame.topic in _ON_THE_WAY_IN else whole.tables[-1],)
    wholes, halves = (whole, lean), (whole._replace(tables=tables), lean._replace(tables=tables))
    order = [(wholes, True), (wholes, False), (halves, True), (halves, False)]
    if side == "tree":  # it needs the room of half the network
        order = [(halves, True), (wholes, False), (halves, False)]
    return [(parts, shared) for pair, shared in order if shared or not needed for parts in pair], halves[1]


def _side(frame: Word2vecFrame, area: QRectF) -> tuple[str, bool]:
    """The picture that goes with the step, and whether it matters more than half of the network."""
    objective, now = frame.settings.objective, frame.topic
    if now in ("path", "product", "predictions", "loss") and objective == "hierarchical":
        return "tree", now != "predictions"
    if now in ("predictions", "loss"):
        if objective == "negative":
            return "sigmoids", now == "loss"
        listed = len(frame.tokenized.words) * LEAST_PITCH <= area.height() - 100  # beside the output table
        return "example" if listed else "distribution", False
    if now.endswith(("gradient", "gradients", "update")):
        return "gradients", now.endswith("gradients")
    if now in ("draw", "errors"):
        return "noise" if now == "draw" else "example", True
    return "map", now == "result" and frame.turn > 0


VIEW_TYPE = Word2vecView
