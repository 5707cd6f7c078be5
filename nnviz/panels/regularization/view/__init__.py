"""The view of `regularization`: each mode has pictures of its own."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.supervised import replay, reseed
from nnviz.controls.view import Button, Picture, View
from nnviz.core.settings import DATA, EXAMPLE, LEARNING, NETWORK, VIEW
from nnviz.i18n import N_
from nnviz.panels.regularization.scene.dropout import DropoutFrame
from nnviz.panels.regularization.scene.effect import EffectFrame
from nnviz.panels.regularization.scene.penalty import PenaltyFrame
from nnviz.panels.regularization.scene.settings import CURES, RegularizationSettings
from nnviz.panels.regularization.view.dropout import dropout_pictures
from nnviz.panels.regularization.view.effect import effect_pictures
from nnviz.panels.regularization.view.penalty import penalty_pictures

AnyFrame = EffectFrame | PenaltyFrame | DropoutFrame


class RegularizationView(View[AnyFrame]):
    hint = N_("Press Play, then change λ or p. Click any number to see where it comes from.")
    help = N_(
        "A network that is too large learns the noise in its training points: its training loss keeps "
        "falling while its validation loss rises. L2 makes large weights costly, dropout silences units at "
        "random, and stopping at the star ends training before the harm is done. The large networks start "
        "from the same weights. Changing λ or p continues the training, and Replay starts it again.\n"
        "Under Show, follow either cure step by step. Drag a weight’s bar, or click a unit to drop it. "
        "Here p is the probability of keeping a unit; PyTorch and Keras ask for 1 − p."
    )
    card_height = 170
    groups: ClassVar = (EXAMPLE, CURES, DATA, NETWORK, LEARNING, VIEW)

    def pictures(self, frame: AnyFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        match frame:
            case EffectFrame():
                return effect_pictures(frame, area)
            case PenaltyFrame():
                return penalty_pictures(frame, area, compact)
            case DropoutFrame():
                return dropout_pictures(frame, area)

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Replay"), CURES, partial(replay, self.host), when=_trains),
            Button(N_("Draw the data again"), DATA, partial(reseed, self.host, "data_seed"), when=_trains),
        )


def _trains(settings: RegularizationSettings) -> bool:
    return settings.mode == "effect"


VIEW_TYPE = RegularizationView
