"""The frame of `cost`: each objective's dot products, and the times that have been measured."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.frame import Frame, Notice
from nnviz.core.words.tally import Tallies, Tally
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array
from nnviz.model.word2vec.cost import MEGABYTES, METHODS, Method, largest_vocabulary
from nnviz.model.words.huffman import least_mean_length, zipf_counts
from nnviz.panels.cost.scene.settings import FEWEST_WORDS, MOST_WORDS, CostSettings

NAMES: dict[Method, str] = {
    "softmax": N_("Full softmax"),
    "balanced": N_("Balanced tree"),
    "huffman": N_("Huffman tree"),
    "negative": N_("Negative sampling"),
}
_REASONS: dict[Method, str] = {
    "softmax": N_("Every word needs a score, since the softmax divides by the sum over all of them."),
    "balanced": N_("Each decision halves the words that are left. No path has more decisions than this."),
    "huffman": N_("A word's path has ℓ decisions, and the word occurs c times in N. Rare words lie deeper."),
    "negative": N_("One score for the true word and one for each drawn word, whatever the vocabulary."),
}
DECADES = (10, 100, 1000, 10_000, 100_000, 1_000_000)


@dataclass(frozen=True, eq=False)
class Timings:
    """What has been measured, for the present k, d and counts."""

    sizes: Array  # (n,), rising
    seconds: Array  # (n, 4): for each of METHODS

    def __post_init__(self) -> None:
        if self.seconds.shape != (*self.sizes.shape, len(METHODS)) or self.sizes.ndim != 1:
            raise ValueError("there must be one time for each size and method")
        if not (np.all((self.seconds > 0) & (self.seconds < 1e6)) and np.all(self.sizes >= FEWEST_WORDS)):
            raise ValueError("times and sizes must be positive")

    def adding(self, size: int, seconds: list[float]) -> "Timings":
        row = int(self.sizes.searchsorted(size))
        return Timings(np.insert(self.sizes, row, size), np.insert(self.seconds, row, seconds, axis=0))


UNMEASURED = Timings(np.empty(0, np.int64), np.empty((0, len(METHODS))))


def counts_of(tally: Tally | None, size: int) -> Array:
    """(size,), falling: Zipf's counts, or those of a text's most frequent words."""
    return zipf_counts(size) if tally is None else tally.counts[tally.ranking[:size]]


@lru_cache(maxsize=512)
def _mean_depth(tally: Tally | None, size: int) -> float:
    return least_mean_length(counts_of(tally, size))


class CostFrame(Frame[CostSettings]):
    """Its position counts the vocabulary sizes that have been measured."""

    def __init__(
        self,
        settings: CostSettings,
        position: float,
        data: Tallies | None = None,
        timings: Timings = UNMEASURED,
    ) -> None:
        if settings.counts_from == "file" and data is None:
            raise InputError(_("Open a text or a table of counts first."))
        self.tally = data.words if data and settings.counts_from == "file" else None
        self.most_words = MOST_WORDS if self.tally is None else len(self.tally.symbols)
        if self.most_words < FEWEST_WORDS:
            raise InputError(_("The text needs at least {count} different words.").format(count=FEWEST_WORDS))
        self.size = min(settings.vocabulary_size, self.most_words)
        self.measurable = min(largest_vocabulary(settings.dimensions), self.most_words)
        planned = {min(self.size, self.measurable), *(size for size in DECADES if size <= self.measurable)}
        self.timings, self.waiting = timings, sorted(planned - set(timings.sizes.tolist()))
        self.end = len(planned)
        super().__init__(settings, self.end - len(self.waiting), data)

    @property
    def decimals(self) -> int:
        return 2

    def count(self, method: Method, size: int) -> float:
        """The dot products for one example, in a vocabulary of `size` words."""
        if method == "huffman":
            return _mean_depth(self.tally, size)
        counts = {
            "softmax": size,
            "balanced": (size - 1).bit_length(),
            "negative": self.settings.negative_samples + 1,
        }
        return counts[method]

    def curve(self, method: Method) -> tuple[list[int], list[float]]:
        """Vocabulary sizes, and their counts."""
        if method == "balanced":  # both ends of each stair
            sizes = [FEWEST_WORDS, *(2**k + more for k in range(4, 20) for more in (0, 1)), MOST_WORDS]
        elif method == "huffman":
            sizes = sorted({min(times * decade, self.most_words) for decade in DECADES for times in (1, 3)})
        else:
            sizes = [FEWEST_WORDS, MOST_WORDS]
        return sizes, [self.count(method, size) for size in sizes]

    def products(self, method: Method) -> Num:
        return Num(self.count(method, self.size), "n", ("products", method), given=method != "huffman")

    def multiplications(self, method: Method) -> Num:
        value = self.count(method, self.size) * self.settings.dimensions
        return Num(value, "m", ("multiplications", method), given=method != "huffman", decimals=0)

    def saving(self, method: Method) -> Num:
        value = self.size / self.count(method, self.size)
        return Num(value, "", ("saving", method), decimals=0 if value >= 100 or method == "softmax" else 2)

    def microseconds(self, method: Method) -> Num | None:
        """Of one update, if this size has been measured."""
        found = self.timings.seconds[self.timings.sizes == self.size, METHODS.index(method)].tolist()
        return Num(1e6 * found[0], "t", ("time", method), decimals=0) if found else None

    def progress(self) -> str:
        return _("Measured: {done} of {all} sizes").format(done=self.step, all=int(self.end))

    def explain(self, id: Id) -> Explanation | None:
        if not (isinstance(id, tuple) and len(id) == 2 and id[1] in NAMES):
            return None
        what, method = id
        title, products = _(NAMES[method]) + ".", self.products(method)
        size = Num(self.size, "V", given=True)
        if what in ("products", "method"):
            return Explanation(title, _(_REASONS[method]), [self._equation(method, size)])
        if what == "multiplications":
            product = math("# × #", products, Num(self.settings.dimensions, "d", given=True))
            text = _("A dot product of two vectors takes one multiplication for each dimension.")
            return Explanation(title, text, [Equation(self.multiplications(method), product)])
        if what == "saving":
            text = _("The saving is for one training pair. Scoring every word still costs about V.")
            return Explanation(
                title, text, [Equation(self.saving(method), math(r"\frac{#}{#}", size, products))]
            )
        if what == "time" and (time := self.microseconds(method)):
            text = _("The microseconds for one example: its scores, its gradients and the update.")
            note = _("Each update has a fixed cost in Python, which outweighs a few dot products.")
            return Explanation(title, text, [Equation(time)], note)
        return None

    def _equation(self, method: Method, size: Num) -> Equation:
        result = self.products(method)
        if method == "huffman":
            everything = float(counts_of(self.tally, self.size).sum())
            sums = (
                Num(round(value, 0 if everything > 1e5 else 4), given=True)
                for value in (result.value * everything, everything)
            )
            return Equation(result, math(r"\frac{#}{#}", *sums), math(r"\frac{Σ c × ℓ}{N}"))
        if method == "negative":
            return Equation(result, math("# + 1", Num(self.settings.negative_samples, "k", given=True)))
        return Equation(result, math("#" if method == "softmax" else "⌈log_2(#)⌉", size))

    def notice(self) -> Notice | None:
        if self.size < self.settings.vocabulary_size:
            text = _("The text has only {count} different words.").format(count=integer(self.size))
            return Notice(text, _("Use Zipf's law"), {"counts_from": "zipf"}, alarm=False)
        if self.size > self.measurable and not self.waiting:
            text = _("With these dimensions, at most {count} words can be measured within {megabytes} MB.")
            return Notice(text.format(count=integer(self.measurable), megabytes=MEGABYTES), alarm=False)
        return None

    def numbers(self) -> dict[str, object]:
        timings = self.timings
        return {
            "vocabulary_size": self.size,
            "softmax": self.size,
            "log2_vocabulary": float(np.log2(self.size)),
            "hierarchical_softmax": self.count("balanced", self.size),
            "huffman": self.count("huffman", self.size),
            "negative_sampling": self.count("negative", self.size),
            "multiplications": {method: self.multiplications(method).value for method in METHODS},
            "measured_sizes": timings.sizes,
            "measured_seconds": dict(zip(METHODS, timings.seconds.T, strict=True)),
        }
