"""What a score needs beside it: its baseline in words, and the test rows that are also training rows."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from nnviz import i18n
from nnviz.core.runs.gradual import Gradual
from nnviz.core.runs.slices import CALL, ELEMENT, Job
from nnviz.formats.table import Samples, brief
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.baselines import Baseline, fingerprinted


@lru_cache(maxsize=2)
def twins(samples: Samples) -> Gradual[Array]:
    """A number for each row, which it shares with the rows that have the same inputs and target."""
    return Gradual(_twins(samples))


def _twins(samples: Samples) -> Job[Array]:
    prints = fingerprinted(np.zeros(len(samples.y), np.uint64), samples.y.astype(float))
    for k in range(len(samples.inputs)):
        yield 10 * CALL + 12 * ELEMENT * len(prints)
        prints = fingerprinted(prints, samples.column(k))
    yield 100 * ELEMENT * len(prints)
    return np.unique(prints, return_inverse=True)[1]


def baseline_words(baseline: Baseline, classes: Sequence[str]) -> str:
    if baseline.classifies:
        text = _(
            "It is the accuracy of always predicting “{answer}”, the most common class of the training rows."
        )
        return text.format(answer=brief(classes[int(baseline.answer)]))
    text = _("It is the error of always predicting {answer}, the mean of the training rows.")
    return text.format(answer=i18n.number(baseline.answer))


def verdict_words(success: bool, ahead: bool, repeated: int) -> str:
    """`ahead` is whether the score is better than the baseline at all."""
    if success:
        return _("It beats the baseline.")
    if not ahead:
        return _("It does not beat the baseline.")
    return _("Its lead may come from repeated rows.") if repeated else _("Its lead may be luck.")


def percent_places(score: float, baseline: float) -> int:
    """Decimals enough to tell the two apart."""
    return int(score != baseline and i18n.percent(score) == i18n.percent(baseline))
