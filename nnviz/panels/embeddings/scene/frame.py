"""All that `embeddings` shows at one moment of training."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.frame import Frame, Notice
from nnviz.core.runs.divergence import long_steps
from nnviz.formats import bundled
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array
from nnviz.model.word2vec.options import Options
from nnviz.panels.embeddings.scene.settings import WORDS_OF, EmbeddingsSettings
from nnviz.panels.embeddings.scene.source import Source
from nnviz.panels.embeddings.scene.study import Study
from nnviz.panels.embeddings.scene.values import VectorValues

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
    """`training` is None for published vectors, and `study` while a large table is being made ready."""

    def __init__(
        self,
        settings: EmbeddingsSettings,
        data: Source | None,
        training: Training | None,
        study: Study | None,
    ) -> None:
        super().__init__(settings, training.position if training else 0, data)
        self.training, self.study = training, study
        self.end = training.options.epochs if training else 0
        self.values = VectorValues(study) if study else None
        self._notices: dict[str, Notice | None] = {}

    @property
    def found(self) -> tuple[Study, VectorValues]:
        if self.study is None or self.values is None:
            raise InputError(_("The vectors are not ready yet."))
        return self.study, self.values

    @property
    def loss(self) -> Num | None:
        curve = self.training.history[1] if self.training else np.zeros(0)
        return Num(float(curve[-1]), "L", "loss", decimals=max(self.decimals, 2)) if len(curve) else None

    def text_name(self) -> str:
        if self.settings.text in i18n.LANGUAGES or not (self.data and self.data.corpus):
            return _(bundled.LABEL)
        return str(self.data.text_name) or _("Pasted text")

    def origin(self) -> tuple[str, str]:
        """Where the vectors come from, and how many there are."""
        size, dimensions = self.study.space.vectors.shape if self.study else (0, 0)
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
        settings, study = self.settings, self.study
        if self.training and self.training.diverged:
            cause = long_steps(self.training.options.learning_rate)[0].cause
            text = f"{_('The vectors diverged.')} {cause}"
            return Notice(text, _("Use the automatic rate"), {"learning_rate": None})
        if study is None:
            return None
        for name in WORDS_OF[settings.mode]:
            try:
                if getattr(settings, name).strip():
                    study.words.typed(name, getattr(settings, name))
            except InputError as error:
                return Notice(f"{error} {_('Other words stand in.')}", alarm=False)
        if study.unknown:
            return Notice(study.words.complaint(study.unknown[0]), alarm=False)
        if not self.training and self.data.published.has_more and settings.max_words > self.data.read_up_to:
            return Notice(_("Open the file again to read more of its words."), alarm=False)
        return None

    def explain(self, id: Id) -> Explanation | None:
        senses = self.study.senses if self.study else None
        match id:
            case "loss" if self.training and self.loss:
                rule, names = _LOSSES[self.training.options.objective]
                text = _("The mean over a sample of the latest examples, each before its update.")
                return Explanation(
                    _("Loss per example."), text, [Equation(self.loss, None, math(rule))], _(names)
                )
            case ("occurrence", int(index)) if senses and 0 <= index < len(senses.positions):
                note = _(
                    "This point is the mean vector of the words around the occurrence, within the window."
                )
                return Explanation(_("Sentence:"), senses.sentence(index), note=note)
        return self.values.explain(id) if self.values else None

    def numbers(self) -> dict[str, object]:
        (study, values), training, loss = self.found, self.training, self.loss
        size, dimensions = study.space.vectors.shape
        numbers: dict[str, Any] = {
            "tokens": training.tokens if training else None,
            "vocabulary_size": size,
            "dimensions": dimensions,
            "epoch": self.position,
            "loss": loss.value if loss else None,
            "diverged": bool(training and training.diverged),
            "query": study.space.words[study.words.chosen("query", self.settings)[0]],
            "neighbors": study.neighbours(),
        }
        if training:
            numbers |= {"options": training.options, "loss_curve": np.transpose(training.history)}
        else:
            file = self.data.published
            numbers |= {"truncated": file.has_more or size < len(file.words), "words_in_file": file.total}
        mode, chosen = self.settings.mode, study.chosen
        if mode == "neighbors":
            numbers |= {
                "pair": chosen,
                "cosine": values.cosine(*chosen).value,
                "angle": values.angle(*chosen).value,
            }
        elif mode == "matrix":
            table = [[cell.value for cell in row] for row in values.similarities(chosen).rows]
            numbers |= {"compared": chosen, "similarities": table}
        elif mode == "analogy":
            answers = [(word, values.cosine(study.asked, word).value) for word in study.ranked]
            numbers |= {"analogy": chosen, "answers": answers}
        elif mode == "axes" and study.chart:
            numbers["coordinates"] = dict(zip(study.chart.words, study.chart.points, strict=True))
        elif mode == "senses":
            numbers["senses"] = [
                {"occurrences": s.size, "words": s.words, "cosine": values.cosine(study.asked, s.name).value}
                for s in (study.senses.senses if study.senses else ())
            ]
        return numbers
