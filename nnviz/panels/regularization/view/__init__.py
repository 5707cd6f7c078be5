"""The view of `regularization`: which pictures each mode and each tab shows."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz import i18n
from nnviz.controls.supervised import replay, reseed
from nnviz.controls.view import Button, Picture, View
from nnviz.core.settings import DATA, EXAMPLE, LEARNING, NETWORK, VIEW
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.layout import Fixed, rows
from nnviz.drawing.tabs import TABS, draw_header
from nnviz.i18n import N_, _
from nnviz.panels.regularization.scene import EffectFrame
from nnviz.panels.regularization.scene.arithmetic import DropoutFrame, PenaltyFrame
from nnviz.panels.regularization.scene.settings import CURES, RegularizationSettings
from nnviz.panels.regularization.view.arithmetic import penalty_pictures
from nnviz.panels.regularization.view.cure import cure_pictures
from nnviz.panels.regularization.view.dropout import dropout_pictures, dropout_title
from nnviz.panels.regularization.view.networks import network_pictures

AnyFrame = EffectFrame | PenaltyFrame | DropoutFrame
_EFFECT_VIEWS = {
    "main": N_("Regularisation"),
    "losses": N_("All networks"),
    "weights": N_("Weights"),
    "all": N_("Everything"),
}
_DROPOUT_VIEWS = {"main": N_("Network"), "all": N_("Both forms")}


class RegularizationView(View[AnyFrame]):
    hint = N_("Press Play, then change λ or p. Click any number to see where it comes from.")
    help = N_(
        "A network that is too large learns the noise in its training points: its training loss keeps "
        "falling while its validation loss rises. L2 makes large weights costly, dropout silences units at "
        "random, and stopping at the star ends training before the harm is done. The large networks start "
        "from the same weights. Choose the cure between the two cards; the tabs at the top show all the "
        "networks and their weights. Changing λ or p continues the training, and Replay starts it again.\n"
        "Under Show, follow either method step by step. Drag a weight’s bar, or click a unit to drop it. "
        "Here p is the probability of keeping a unit; PyTorch and Keras ask for 1 − p."
    )
    card_height = 170
    groups: ClassVar = (EXAMPLE, CURES, DATA, NETWORK, LEARNING, VIEW)

    def pictures(self, frame: AnyFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        if isinstance(frame, PenaltyFrame):
            return penalty_pictures(frame, area, compact)
        head, area = rows(area, Fixed(TABS), 1, gap=4)
        if isinstance(frame, DropoutFrame):
            pictures = dropout_pictures(frame, area)
        else:
            pictures = (cure_pictures if frame.settings.view == "main" else network_pictures)(frame, area)
        return [*pictures, Picture("header", head, _draw_header)]

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Replay"), CURES, partial(replay, self.host), when=_trains),
            Button(N_("Resample the data"), DATA, partial(reseed, self.host, "data_seed"), when=_trains),
        )


def _trains(settings: RegularizationSettings) -> bool:
    return settings.mode == "effect"


def _draw_header(canvas: Canvas, rect: QRectF, frame: EffectFrame | DropoutFrame) -> None:
    views, title = _EFFECT_VIEWS, _("The same {count} points").format(count=i18n.integer(frame.settings.size))
    if isinstance(frame, DropoutFrame):
        views, title = _DROPOUT_VIEWS, dropout_title(frame)
    chosen = frame.settings.view if frame.settings.view in views else "main"
    draw_header(canvas, rect, title, "view", views, chosen)


VIEW_TYPE = RegularizationView
