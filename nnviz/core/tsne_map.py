"""A t-SNE map that unfolds while it is watched, and what it keeps of a point's true neighbours."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from msgspec import Meta

from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.runs.slices import SLICE
from nnviz.i18n import N_, _, integer, number
from nnviz.model.arrays import Array
from nnviz.model.tsne import MOST_POINTS, STEPS, Tsne, nearest

Perplexity = Annotated[int, Meta(ge=2, le=100)]
PERPLEXITY = N_("Perplexity")  # the label of its control, whose slider is (2, 100)
NEIGHBOURS = 10
_STEPS_PER_PICTURE = 5
_PAUSE = 15  # milliseconds after each picture, or a small map would be over before anyone saw it


class TsneMap:
    """Of `vectors`, (n, D). A scene keeps it for as long as it `serves`, and a frame's `complete` unfolds it.

    Of more than `MOST_POINTS` vectors it takes the first. `wanted` is their number, if they were cut already.
    """

    def __init__(self, vectors: Array, perplexity: int = 30, seed: int = 0, wanted: int = 0) -> None:
        self.wanted = max(wanted, len(vectors))
        self._given = vectors, perplexity, seed
        self._tsne = Tsne(vectors[:MOST_POINTS], perplexity, seed)
        self._work = self._tsne.run()
        self._turn = np.eye(2)  # of the start, as it is shown

    def hold_steady(self, previous: "TsneMap | None") -> None:
        """Shows the start the same way up as the last one, while training goes on. The result is the same."""
        if (
            previous
            and previous is not self
            and not previous.step
            and len(previous.points) == len(self.points)
        ):
            left, _sizes, right = np.linalg.svd(self._tsne.points.T @ previous.points)
            self._turn = left @ right

    def serves(self, vectors: Array, perplexity: int, seed: int) -> bool:
        return self._given[1:] == (perplexity, seed) and np.array_equal(self._given[0], vectors)

    @property
    def step(self) -> int:
        return self._tsne.step

    @property
    def finished(self) -> bool:
        return self.step == STEPS

    @property
    def points(self) -> Array:
        """(n, 2), as they lie now. The map has no unit, so it is scaled to fit between −1 and 1."""
        points = self._tsne.points @ (np.eye(2) if self.step else self._turn)
        points -= (points.min(axis=0) + points.max(axis=0)) / 2
        return np.asarray(points / (np.abs(points).max() or 1))

    def unfold(self) -> Iterator[int | None]:
        """Yields as `Frame.complete` does. If it is dropped, the next call goes on from there."""
        spent = 0
        for operations in self._work:
            spent += operations
            if self.step and self.step % _STEPS_PER_PICTURE == 0:
                yield _PAUSE
            elif spent > SLICE:
                spent = 0
                yield None

    def neighbours(self, index: int) -> list[int]:
        """The points nearest to this one in the full space, nearest first."""
        return nearest(self._tsne.vectors, index, NEIGHBOURS)

    def kept(self, index: int) -> Num:
        """The share of them that are among its nearest on the map too."""
        both, true = self._shared(index)
        return Num(both / true if true else 1, "", Id("neighbours kept", (index,)))

    def _shared(self, index: int) -> tuple[int, int]:
        true = self.neighbours(index)
        return len(set(true).intersection(nearest(self.points, index, NEIGHBOURS))), len(true)

    def explain(self, id: Id) -> Explanation | None:
        if id.name != "neighbours kept" or not 0 <= id.place[0] < len(self._tsne.points):
            return None
        both, true = self._shared(id.place[0])
        text = _(
            "Of the {count} points nearest to this one in the full space, {kept} are among its {count} "
            "nearest on the map. A flat map may have no room for them all."
        )
        share = math(r"\frac{#}{#}", Num(both, decimals=0), Num(true, decimals=0))
        equations = [Equation(self.kept(id.place[0]), share)] if true else []
        return Explanation(_("Neighbours preserved."), text.format(count=true, kept=both), equations)

    def caution(self) -> str:
        """What the map does not show, and its limit."""
        count, used = len(self._tsne.points), self._tsne.perplexity
        sentences = [_("The sizes of clusters and the distances between them mean little.")]
        if self.wanted > count:
            message = _("t-SNE takes up to {limit} points, so {rest} are left out.")
            sentences.append(message.format(limit=integer(MOST_POINTS), rest=integer(self.wanted - count)))
        elif used < self._given[1]:
            message = _("With {count} points, the perplexity is lowered to {perplexity}.")
            sentences.append(message.format(count=integer(count), perplexity=number(round(used, 1))))
        else:
            sentences.append(_("t-SNE takes up to {limit} points.").format(limit=integer(MOST_POINTS)))
        return " ".join(sentences)

    def progress(self) -> str:
        """Empty once it is finished."""
        if not self.step:
            return _("not computed yet")
        return "" if self.finished else _("step {step} of {end}").format(step=self.step, end=STEPS)
