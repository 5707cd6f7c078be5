"""The view of `regularization`: each mode has pictures of its own."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QRectF

from nnviz.controls.supervised import replay, reseed
from nnviz.controls.view import Button, Picture, View
from nnviz.core.settings import DATA, EXAMPLE, LEARNING, NETWORK, VIEW
from nnviz.i18n import N_
from nnviz.panels.regularization.scene.settings import CURES
from nnviz.panels.regularization.view.dropout import dropout_pictures
from nnviz.panels.regularization.view.effect import effect_pictures
from nnviz.panels.regularization.view.penalty import penalty_pictures

_LAYOUTS: dict[str, Any] = {
    "effect": effect_pictures,
    "penalty": penalty_pictures,
    "dropout": dropout_pictures,
}


class RegularizationView(View[Any]):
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

    def pictures(self, frame: Any, area: QRectF, compact: bool) -> Sequence[Picture]:
        pictures: Sequence[Picture] = _LAYOUTS[frame.settings.mode](frame, area, compact, self.host)
        return pictures

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Replay"), CURES, partial(replay, self.host), when=_trains),
            Button(N_("Draw the data again"), DATA, partial(reseed, self.host, "data_seed"), when=_trains),
        )


def _trains(settings: Any) -> bool:
    return bool(settings.mode == "effect")


VIEW_TYPE = RegularizationView
