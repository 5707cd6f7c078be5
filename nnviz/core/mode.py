"""How a panel plays: the kind of frame that each of its modes shows, and at what pace."""

from collections.abc import Sequence
from dataclasses import dataclass

from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.i18n import N_


@dataclass(frozen=True)
class Speed:
    """While playing, the position moves on by `stride` every `milliseconds`."""

    label: str
    milliseconds: int
    stride: float = 1


@dataclass(frozen=True)
class Pacing:
    speeds: Sequence[Speed] = (Speed(N_("slow"), 3000), Speed(N_("normal"), 1500), Speed(N_("fast"), 400))
    default_speed: int = 1
    glides: bool = False  # fractional positions are drawn, so a step is animated
    fine_stride: float = 1  # of Shift+Step, if there is anything smaller than a step
    endless: bool = False  # the position may pass the frame's `end`
    scrubs: bool = True  # earlier positions can be revisited
    awaited: bool = False  # its end matters more than its frames, even though it scrubs
    restarts: bool = False  # at the end, Play trains anew with the present settings


@dataclass(frozen=True)
class Mode:
    frame: type[Frame[Settings]]
    pacing: Pacing = Pacing()
