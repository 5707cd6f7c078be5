"""What each objective costs: its dot products, and its time. Playing measures one size after another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from nnviz.core.formula import Explanation, Id, Num, Row, math
from nnviz.core.frame import Frame, Notice
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.quantity import Quantity
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.settings import DATA, EXAMPLE, VIEW, Changes, Control, Settings
from nnviz.core.words.notices import text_notice
from nnviz.core.words.tally import SUFFIXES, Tallies, Tally, parse_tallies, read_tallies
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array
from nnviz.model.word2vec.cost import MEGABYTES, METHODS, Method, largest_vocabulary, time_updates
from nnviz.model.words.huffman import least_mean_length, zipf_counts

FEWEST_WORDS, MOST_WORDS = 10, 1_000_000
_SOURCES = {"zipf": N_("Zipf’s law"), "file": N_("a file")}
PAGES = {"work": N_("rows scored"), "table": N_("counts and times")}
NAMES: dict[Method, str] = {
    "softmax": N_("Full softmax"),
    "balanced": N_("Balanced tree"),
    "huffman": N_("Huffman tree"),
    "negative": N_("Negative sampling"),
}
_REASONS: dict[Method, str] = {
    "softmax": N_("Every word needs a score, since the softmax divides by the sum over all of them."),
    "balanced": N_("Each decision halves the words that are left. No path has more decisions than this."),
    "huffman": N_("A word’s path has ℓ decisions, and the word occurs c times in N. Rare words lie deeper."),
    "negative": N_("One score for the true word and one for each drawn word, whatever the vocabulary."),
}
DECADES = (10, 100, 1000, 10_000, 100_000, 1_000_000)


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
    show: Annotated[Literal["work", "table"], Control(N_("Show"), VIEW, PAGES)] = "work"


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
        self, settings: CostSettings, position: float, data: Tallies | None, timings: Timings = UNMEASURED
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
        if method == "negative":
            return self.settings.negative_samples + 1
        return size if method == "softmax" else (size - 1).bit_length()

    def curve(self, method: Method) -> tuple[list[int], list[float]]:
        """Vocabulary sizes, and their counts."""
        if method == "balanced":  # both ends of each stair
            sizes = [FEWEST_WORDS, *(2**k + more for k in range(4, 20) for more in (0, 1)), MOST_WORDS]
        elif method == "huffman":
            sizes = sorted({min(times * decade, self.most_words) for decade in DECADES for times in (1, 3)})
        else:
            sizes = [FEWEST_WORDS, MOST_WORDS]
        return sizes, [self.count(method, size) for size in sizes]

    @cached_property
    def products(self) -> Quantity:
        """This and the other quantities have an entry for each of METHODS."""
        counts = np.array([self.count(method, self.size) for method in METHODS])
        rules = {METHODS.index("huffman"): math(r"\frac{Σ c × ℓ}{N}")}
        return Quantity("products", "n", counts, self._counted, rules.get, given=True, entry="n")

    def _counted(self, index: int) -> Row:
        method = METHODS[index]
        if method == "huffman":
            everything = float(counts_of(self.tally, self.size).sum())
            sums = self.products[index].value * everything, everything
            places = 0 if everything > 1e5 else 4
            return math(r"\frac{#}{#}", *(Num(round(value, places), given=True) for value in sums))
        if method == "negative":
            return math("# + 1", Num(self.settings.negative_samples, "k", given=True))
        return math("#" if method == "softmax" else "⌈log_2(#)⌉", Num(self.size, "V", given=True))

    @property
    def multiplications(self) -> Quantity:
        n, d = self.products, Num(self.settings.dimensions, "d", given=True)
        made = Quantity("multiplications", "m", n.values * d.value, lambda k: math("# × #", n[k], d))
        return replace(made, given=True, decimals=0, entry="m")

    @property
    def saving(self) -> Quantity:
        n, size = self.products, Num(self.size, "V", given=True)
        return Quantity("saving", "", size.value / n.values, lambda k: math(r"\frac{#}{#}", size, n[k]))

    @property
    def microseconds(self) -> Quantity:
        """Of one update. It is empty until this size has been measured."""
        seconds = self.timings.seconds[self.timings.sizes == self.size].ravel()
        return Quantity("time", "t", 1e6 * seconds, decimals=0, entry="t")

    @cached_property
    def words_left(self) -> Quantity:
        """At each level of a balanced tree, on the way that always takes the larger half."""
        counts = [-(-self.size // 2**level) for level in range(int(self.count("balanced", self.size)) + 1)]
        size = Num(self.size, "V", given=True)

        def halved(level: int) -> Row:
            return math(rf"⌈\frac{{#}}{{2^{{{level}}}}}⌉", size)

        return Quantity("left", "", np.array(counts), halved, given=True)

    def progress(self) -> str:
        return _("Measured: {done} of {all} sizes").format(done=self.step, all=int(self.end))

    def explain(self, id: Id) -> Explanation | None:
        note = ""
        match id:
            case Id("products" | "method", (index,)):
                quantity, text = self.products, _(_REASONS[METHODS[index]])
            case Id("left", (level,)) if level < len(self.words_left):
                equations = [self.words_left.equation(level)]
                return Explanation(_("Words left") + ".", _(_REASONS["balanced"]), equations)
            case Id("multiplications", (index,)):
                quantity = self.multiplications
                text = _("A dot product of two vectors takes one multiplication for each dimension.")
            case Id("saving", (index,)):
                quantity = self.saving
                text = _("The saving is for one training pair. Scoring every word still costs about V.")
            case Id("time", (index,)) if quantity := self.microseconds:
                text = _("The microseconds for one example: its scores, its gradients and the update.")
                note = _("Each update has a fixed cost in Python, which outweighs a few dot products.")
            case _:
                return None
        return Explanation(_(NAMES[METHODS[index]]) + ".", text, [quantity.equation(index)], note)

    def notice(self) -> Notice | None:
        if self.size < self.settings.vocabulary_size:
            text = _("The text has only {count} different words.").format(count=integer(self.size))
            return Notice(text, _("Use Zipf’s law"), {"counts_from": "zipf"}, alarm=False)
        if self.size > self.measurable and not self.waiting:
            text = _("With these dimensions, at most {count} words can be measured within {megabytes} MB.")
            return Notice(text.format(count=integer(self.measurable), megabytes=MEGABYTES), alarm=False)
        return text_notice(self.tally.symbols, self.data.trimmed) if self.tally else None

    def numbers(self) -> dict[str, object]:
        timings = self.timings
        return {
            "vocabulary_size": self.size,
            "softmax": self.size,
            "log2_vocabulary": float(np.log2(self.size)),
            "hierarchical_softmax": self.count("balanced", self.size),
            "huffman": self.count("huffman", self.size),
            "negative_sampling": self.count("negative", self.size),
            "multiplications": dict(zip(METHODS, self.multiplications.values, strict=True)),
            "measured_sizes": timings.sizes,
            "measured_seconds": dict(zip(METHODS, timings.seconds.T, strict=True)),
        }

    def results(self) -> Iterator[Sequence[str | float]]:
        yield "vocabulary_size", "method", "dot_products", "seconds"
        measured = dict(zip(self.timings.sizes.tolist(), self.timings.seconds.tolist(), strict=True))
        for size in sorted({self.size, *measured, *(size for size in DECADES if size <= self.most_words)}):
            for method, seconds in zip(METHODS, measured.get(size, [""] * len(METHODS)), strict=True):
                yield size, method, self.count(method, size), seconds


class CostScene(Scene[CostSettings, CostFrame]):
    settings_type = CostSettings
    modes = Mode(CostFrame, Pacing((Speed(N_("normal"), 0),), default_speed=0, scrubs=False))
    data_type = Tallies
    run_type = Timings
    opens = SUFFIXES
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Costs and times (CSV)")}

    def __init__(self, state: State) -> None:
        assert isinstance(state.settings, CostSettings)
        self._frame = CostFrame(state.settings, 0, state.data, state.run or UNMEASURED)

    def state(self) -> State:
        return State(self.settings, self.position, self.data, self._frame.timings)

    def edit(self, settings: CostSettings, data: Tallies | None) -> None:
        """The times stay true while only the vocabulary's size or the view changes."""
        same = data is self.data and self.settings.differences(settings) <= {"vocabulary_size", "show"}
        self._frame = CostFrame(settings, 0, data, self._frame.timings if same else UNMEASURED)

    def seek(self, position: float) -> Iterator[None]:
        while (frame := self._frame).position < min(position, frame.end):
            size, settings = frame.waiting[0], frame.settings
            counts = counts_of(frame.tally, size)
            seconds = yield from time_updates(counts, settings.dimensions, settings.negative_samples)
            if frame is self._frame:  # else an edit has overtaken this measurement
                self._frame = CostFrame(settings, 0, frame.data, frame.timings.adding(size, seconds))

    @staticmethod
    def read(paths: Sequence[Path]) -> Tallies:
        return read_tallies(paths, characters=False)

    @staticmethod
    def parse(text: str) -> Tallies:
        return parse_tallies(text, characters=False)

    def opened(self, data: Tallies) -> Changes:
        return {"counts_from": "file", "vocabulary_size": max(len(data.words.symbols), FEWEST_WORDS)}

    @staticmethod
    def shareable(state: State) -> Tallies | None:
        return state.data if state.settings.value_of("counts_from") == "file" else None


SCENE_TYPE = register_scenes(CostScene)
