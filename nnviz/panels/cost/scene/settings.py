"""The settings of `cost`."""

from typing import Annotated, Literal

from msgspec import Meta

from nnviz.core.settings import DATA, EXAMPLE, Control, Settings
from nnviz.i18n import N_

FEWEST_WORDS, MOST_WORDS = 10, 1_000_000
_SOURCES = {"zipf": N_("Zipf's law"), "file": N_("a file")}


class CostSettings(Settings, frozen=True):
    vocabulary_size: Annotated[
        int,
        Meta(ge=FEWEST_WORDS, le=MOST_WORDS),
        Control(N_("Vocabulary V"), EXAMPLE, slider=(FEWEST_WORDS, MOST_WORDS), log=True),
    ] = 100_000
    negative_samples: Annotated[
        int, Meta(ge=1, le=100), Control(N_("Negative samples k"), EXAMPLE, slider=(1, 30))
    ] = 5
    dimensions: Annotated[
        int, Meta(ge=1, le=1000), Control(N_("Dimensions d"), EXAMPLE, slider=(2, 1000), log=True)
    ] = 100
    counts_from: Annotated[Literal["zipf", "file"], Control(N_("Counts from"), DATA, _SOURCES)] = "zipf"
