"""What every mode of `embeddings` shows at one moment of training."""

from collections.abc import Iterator
from copy import copy
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.frame import Frame, Notice
from nnviz.core.runs.divergence import long_steps
from nnviz.core.settings import Changes
from nnviz.core.tsne_map import TsneMap
from nnviz.core.words.notices import text_notice
from nnviz.core.words.vectors import Vectors
from nnviz.formats.errors import InputError
from nnviz.formats.words import bundled
from nnviz.formats.words.text import TRIMMED
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array, unit
from nnviz.model.projection import PrincipalPlane, pca
from nnviz.model.word2vec.options import Options
from nnviz.model.words.embedding_space import Space
from nnviz.panels.embeddings.scene.settings import WORDS_OF, EmbeddingsSettings
from nnviz.panels.embeddings.scene.source import Source
from nnviz.panels.embeddings.scene.words import Words

RANKED = 10
_LOSSES = {
    "negative": ("−ln σ(s_w) − Σ_k ln σ(−s_k)", N_("s is the score of the true word w, or of a negative k.")),
    "hierarchical": ("−Σ_n ln σ(±s_n)", N_("s is the score of a node n on the path to the true word.")),
    "softmax": (
        r"−ln \frac{e^{s_w}}{Σ_j e^{s_j}}",
        N_("s is the score of the true word w, or of any word j."),
    ),
}


@dataclass(frozen=True)
class Training:
    """Where a trainer had got to."""

    options: Options
    position: float
    tokens: int
    epoch_words: int  # the tokens of words that have a vector
    history: tuple[Array, Array]
    diverged: bool
    rate: float  # words a second, by the clock. It is for the play bar alone
    busy: bool  # in the middle of a long stretch, so this frame will be painted many times


class EmbeddingsFrame(Frame[EmbeddingsSettings]):
    """As it stands, it is shown while a large table is made ready. Published vectors have no `training`."""

    tsne: TsneMap | None = None

    def __init__(self, settings: EmbeddingsSettings, data: Source | None, training: Training | None) -> None:
        super().__init__(settings, training.position if training else 0, data)
        self.training = training
        self.end = training.options.epochs if training else 0
        self._notices: dict[str, Notice | None] = {}

    def updated(self, settings: EmbeddingsSettings, data: Source | None, training: Training | None) -> Self:
        """The same findings, after a zoom or a little more training."""
        twin = copy(self)
        EmbeddingsFrame.__init__(twin, settings, data, training)
        return twin

    @property
    def loss(self) -> Num | None:
        curve = self.training.history[1] if self.training else np.zeros(0)
        return Num(float(curve[-1]), "L", Id("loss"), decimals=max(self.decimals, 2)) if len(curve) else None

    def suited(self, name: str) -> float | None:
        """The value in use for a setting that was left empty."""
        return asdict(self.training.options).get(name) if self.training else None

    def complete(self) -> Iterator[int | None]:
        return self.tsne.unfold() if self.tsne else iter(())

    def progress(self) -> str:
        if (training := self.training) is None:
            return ""
        epoch = i18n.number(int(10 * self.position) / 10, 0 if self.position % 1 == 0 else 1)
        first = _("Epoch {epoch} of {end}").format(epoch=epoch, end=integer(int(self.end)))
        if not training.rate or training.diverged or self.position == self.end:
            return first
        seconds = (self.end - self.position) * training.epoch_words / training.rate
        left = f"{round(seconds / 60)} min" if seconds > 99 else f"{int(seconds) + 1} s"
        first += " · " + _("{time} left").format(time=left)
        return first + " · " + _("{rate} words/s").format(rate=integer(round(float(f"{training.rate:.2g}"))))

    def notice(self) -> Notice | None:
        if i18n.language() not in self._notices:  # finding close spellings is too slow for every paint
            self._notices[i18n.language()] = self._notice()
        return self._notices[i18n.language()]

    def _notice(self) -> Notice | None:
        if not (self.training and self.training.diverged):
            return None
        text = f"{_('The vectors diverged.')} {long_steps(self.training.options.learning_rate)[0].cause}"
        return Notice(text, _("Use the automatic rate"), {"learning_rate": None})

    def explain(self, id: Id) -> Explanation | None:
        if not (self.training and self.loss and id == self.loss.id):
            return None
        rule, names = _LOSSES[self.training.options.objective]
        text = _("It is the mean over a sample of the latest examples, each before its update.")
        return Explanation(_("Loss per example."), text, [Equation(self.loss, None, math(rule))], _(names))

    def numbers(self) -> dict[str, object]:
        raise InputError(_("The vectors are not ready yet."))


class ExploringFrame(EmbeddingsFrame):
    """Each mode has a subclass, which looks at the vectors once, in `explore`."""

    asked: str  # the word or the sum that the mode is about
    ranked: list[str]  # the words nearest to it
    picked: str | None = None  # the one of them that stands out
    fits_groups = False  # the plane is fitted to the coloured words

    def __init__(
        self,
        settings: EmbeddingsSettings,
        data: Source | None,
        training: Training | None,
        space: Space,
        words: Words,
        previous: PrincipalPlane | None,
        previous_tsne: TsneMap | None,
    ) -> None:
        """`previous` is the plane to hold the map steady against. A t-SNE map is kept if it still serves."""
        super().__init__(settings, data, training)
        self.space, self.words, self.vectors, self._previous = space, words, Vectors(space), previous
        self._previous_tsne = previous_tsne
        self.plane: PrincipalPlane | None = None
        self._variance = 0.0  # of the vectors that fixed the plane
        self.unknown: list[str] = []  # among the words to colour
        self.explore()

    def explore(self) -> None:
        raise NotImplementedError

    def findings(self) -> dict[str, object]:
        """What the mode adds to the JSON."""
        return {}

    def choosing(self, word: str) -> Changes:
        """What a click on a ranked word changes."""
        return {"query": word}

    def rows(self, setting: str) -> list[int]:
        return self.words.chosen(setting, self.settings)

    def directions(self, rows: list[int]) -> Array:
        """Cosines ignore length, and so do the maps."""
        return unit(self.space.vectors[rows])

    def rank(self) -> list[int]:
        """Returns the rows of the query and of its neighbours."""
        [query] = self.rows("query")
        rows = [query, *(row for row, _cosine in self.space.neighbours(query, RANKED))]
        self.asked, *self.ranked = self.vectors.keep(rows)
        return rows

    def fit_plane(self, vectors: Array) -> PrincipalPlane:
        self.plane = pca(vectors, self._previous)
        self._variance = float(vectors.var(axis=0, dtype=float).sum())
        return self.plane

    def fit_tsne(self, vectors: Array, wanted: int) -> TsneMap:
        kept, options = self._previous_tsne, (self.settings.perplexity, self.settings.seed)
        same = kept and kept.wanted == wanted and kept.serves(vectors, *options)
        self.tsne = kept if kept and same else TsneMap(vectors, *options, wanted)
        return self.tsne

    def variance_shown(self) -> Num | None:
        varies = self._variance > 1e-12  # equal vectors differ by rounding
        return Num(self.plane.variance_shown, "", Id("variance")) if self.plane and varies else None

    def text_name(self) -> str:
        if self.settings.text in i18n.LANGUAGES or not (self.data and self.data.corpus):
            return _(bundled.LABEL)
        return str(self.data.text_name) or _("Pasted text")

    def origin(self) -> tuple[str, str]:
        """Where the vectors come from, and how many there are."""
        size, dimensions = self.space.vectors.shape
        sizes = {"words": integer(size), "dimensions": integer(dimensions)}
        if self.training:
            message = _("{tokens} tokens · {words} words × {dimensions} dimensions")
            return self.text_name(), message.format(tokens=integer(self.training.tokens), **sizes)
        file = self.data.published
        if size == len(file.words) and not file.has_more:
            message = _("{words} words × {dimensions} dimensions")
        elif file.total:
            message = _("only the first {words} of {total} words × {dimensions} dimensions")
        else:
            message = _("only the first {words} words × {dimensions} dimensions")
        return self.data.vectors_name, message.format(total=integer(file.total or 0), **sizes)

    def left_out(self) -> list[str]:
        """A sentence for each part of the text or of its words that is not shown."""
        return [_(TRIMMED)] if self.words.corpus and self.words.corpus.trimmed else []

    def _notice(self) -> Notice | None:
        if diverged := super()._notice():
            return diverged
        if self.words.corpus and (unspaced := text_notice(self.words.corpus.words)):
            return unspaced
        try:
            self.words.check(WORDS_OF[self.settings.mode], self.settings)
        except InputError as error:
            return Notice(f"{error} {_('Other words are shown instead.')}", alarm=False)
        if self.unknown:
            return Notice(self.words.complaint(self.unknown[0]), alarm=False)
        has_more = not self.training and self.data.published.has_more
        if has_more and self.settings.max_words > self.data.read_up_to:
            return Notice(_("Open the file again to read more of its words."), alarm=False)
        return None

    def explain(self, id: Id) -> Explanation | None:
        if not (self.plane and (share := self.variance_shown()) and id == share.id):
            kept = self.tsne.explain(id) if self.tsne else None
            return kept or super().explain(id) or self.vectors.explain(id)
        across, up = (Num(float(part), decimals=4) for part in self.plane.points.var(axis=0))
        formula = math(r"\frac{# + #}{#}", across, up, Num(self._variance, decimals=4))
        text = _(
            "PCA projects the vectors onto the two directions of greatest variance. The rest is out of "
            "sight, so points that look close may be far apart."
        )
        rule = Equation(share, formula, math(r"\frac{var(x) + var(y)}{Σ_i var(v_i)}"))
        note = _("Only the coloured words count: the plane is fitted to them.") if self.fits_groups else ""
        return Explanation(_("Explained variance."), text, [rule], note)

    def numbers(self) -> dict[str, object]:
        space, training, [query] = self.space, self.training, self.rows("query")
        size, dimensions = space.vectors.shape
        numbers: dict[str, object] = {
            "tokens": training.tokens if training else None,
            "vocabulary_size": size,
            "dimensions": dimensions,
            "epoch": self.position,
            "loss": self.loss.value if self.loss else None,
            "diverged": bool(training and training.diverged),
            "query": space.words[query],
            "neighbors": [(space.words[row], cosine) for row, cosine in space.neighbours(query, RANKED)],
        }
        if training:
            numbers |= {"options": training.options, "loss_curve": np.transpose(training.history)}
        else:
            file = self.data.published
            numbers |= {"truncated": file.has_more or size < len(file.words), "words_in_file": file.total}
        return numbers | self.findings()
