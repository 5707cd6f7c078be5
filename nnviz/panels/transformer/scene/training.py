"""A small GPT, trained live. The position counts rounds of training."""

import math as maths
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, ClassVar, cast

import numpy as np
from msgspec import Meta

from nnviz.core.formula import Equation, Explanation, Id, Node, Num, math
from nnviz.core.frame import Notice
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.runs.edit_log import EditLog
from nnviz.core.runs.language_model import ROUND, LanguageModel, Recipe, Sample
from nnviz.core.runs.run import Run
from nnviz.core.runs.scene import ONE_BATCH, Progress, RunScene, Trained
from nnviz.core.runs.snapshot import Snapshot
from nnviz.core.scene import State
from nnviz.core.settings import Changes
from nnviz.formats.errors import InputError
from nnviz.formats.words.text import TRIMMED
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array
from nnviz.model.transformer import gpt
from nnviz.model.transformer.block import Config
from nnviz.model.transformer.dataset import SMOOTHING, Dataset
from nnviz.model.transformer.sampling import next_token
from nnviz.panels.transformer.scene.calculation import long_total, visible
from nnviz.panels.transformer.scene.frame import NextWordFrame, Text, drawn_token
from nnviz.panels.transformer.scene.reading import Live, reading_of
from nnviz.panels.transformer.scene.settings import MOST_WRITTEN, TransformerSettings
from nnviz.panels.transformer.scene.texts import Book, Spelling, dataset_of

_SPEEDS = (
    Speed(N_("by batch"), 250, ONE_BATCH),
    Speed(N_("slow"), 600),
    Speed(N_("top speed"), 0, maths.inf),
)
_PACING = Pacing(_SPEEDS, default_speed=2, fine_stride=ONE_BATCH, endless=True, awaited=True)
_LOSSES = (
    (N_("The training loss."), N_("It is the mean of −ln p over {count} tokens of the training text.")),
    (N_("The validation loss."), N_("It is the mean of −ln p over {count} tokens that training never sees.")),
    (
        N_("The bigram baseline."),
        N_(
            "It is the loss on the same {count} validation tokens when p comes from counting which token "
            "follows which. Each count has {smoothing} added."
        ),
    ),
)


class Training(Trained, frozen=True, tag="training"):
    """`State.run`."""

    samples: Annotated[tuple[Sample, ...], Meta(max_length=1000)] = ()


class GptRun(Run[Recipe]):
    model: LanguageModel


def _dataset(settings: TransformerSettings, data: object) -> Dataset:
    book = data if settings.text == "own" and isinstance(data, Book) else None
    return dataset_of(settings.text, settings.unit, book)


def _language_model(settings: TransformerSettings, data: object) -> LanguageModel:
    dataset = _dataset(settings, data)
    context = dataset.example - 1 if dataset.question else settings.context
    if len(dataset.held_out) <= context:
        message = _("The text has {count} tokens, and this context needs {least}. Open a longer text.")
        count = len(dataset.train) + len(dataset.held_out)
        raise InputError(message.format(count=integer(count), least=integer(10 * (context + 1))))
    sizes = settings.width, settings.layers, settings.heads, 4 * settings.width
    return LanguageModel(Config(len(dataset.vocabulary), context, *sizes), dataset, settings.seed)


class TrainingFrame(NextWordFrame):
    def __init__(
        self, settings: TransformerSettings, position: float, data: object, progress: Progress[GptRun]
    ) -> None:
        super().__init__(settings, position, data)
        (self.run,), self.edits, self.end = progress.runs, progress.edits, settings.steps / ROUND
        self.source = _("Your GPT")
        self.dataset, self._diverged = self.run.model.dataset, self.run.diverged
        self._metrics, self.history = self.run.metrics, self.run.history
        self.spelling = Spelling(self.dataset, "characters" if self.dataset.question else settings.unit)
        self.model = gpt.unpack(self.run.model.config, self.run.parameters)
        vocabulary = self.dataset.vocabulary
        self._prompt = self.spelling.encode(settings.prompt)
        written = [id for id in settings.written if id < len(vocabulary)]
        window = (self._prompt + written)[-self.model.config.context :]
        live = Live(self.model, self.model.forward(window, settings.silenced))
        prompt = settings.prompt.rstrip() if self.spelling.by_words else settings.prompt
        text = Text(prompt, self.spelling.decode(written), written)
        self.show(text, reading_of(live, window, vocabulary.__getitem__), live, settings.silenced)

    @property
    def position(self) -> float:
        return self._position

    @property
    def steps(self) -> int:
        return round(self.position * ROUND)

    def progress(self) -> str:
        return _("Training step {step}").format(step=integer(self.steps))

    def notice(self) -> Notice | None:
        if self._diverged:
            text = _("Training diverged: the learning rate is too high.")
            return Notice(text, _("Change these settings"), {"learning_rate": 0.003}, restart=True)
        if unknown := self.spelling.unknown(self.settings.prompt):
            text = _("These are not in the model’s vocabulary, so it reads each as [?]: {tokens}")
            return Notice(
                text.format(tokens=" ".join(visible(token[:20]) for token in unknown[:8])), alarm=False
            )
        if self.settings.text == "own" and self.data.trimmed:
            return Notice(_(TRIMMED), alarm=False)
        return None

    def writing(self, count: int) -> Changes:
        """Draws more tokens, one after another. It stops at the end of a line or a sentence."""
        settings, written = self.settings, list(self.text.ids)
        for _token in range(min(count, MOST_WRITTEN - len(written))):
            trace = self.model.forward((self._prompt + written)[-self.config.context :], settings.silenced)
            softmax = next_token(
                gpt.logits(self.model, trace.output[-1:])[0], settings.temperature, settings.top_k
            )
            written.append(drawn_token(settings, softmax.probabilities, len(written)))
            if written[-1] == self.dataset.end:
                break
        return {"written": written, "focus": 0}

    @cached_property
    def losses(self) -> list[Num | None]:
        """On the training text, on the held-out text, and the bigrams'. None until it is measured."""
        values = self._metrics.train_loss, self._metrics.test_loss, float(_bigram(self.run.model).mean())
        return [
            None if value is None else Num(value, "L", Id("loss", (k,))) for k, value in enumerate(values)
        ]

    def samples(self) -> list[list[Sample]]:
        """Those of each round so far that has any."""
        return [
            samples for round, samples in sorted(self.run.model.samples.items()) if round <= self.position
        ]

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("loss", (kind,)) if loss := self.losses[kind]:
                return self._explain_loss(kind, loss)
        return super().explain(id)

    def _explain_loss(self, kind: int, loss: Num) -> Explanation:
        language_model = self.run.model
        count = int((language_model.measured[min(kind, 1)].targets != gpt.UNSCORED).sum())
        title, text = map(_, _LOSSES[kind])
        text = text.format(count=integer(count), smoothing=Num(SMOOTHING, given=True).text(1))
        formula = None
        if kind == 2 or self._metrics.position == self.position:  # else training has moved on since
            surprises = _bigram(language_model) if kind == 2 else self._surprises[kind]
            terms: list[Node] = [math("ln(#)", Num(p)) for p in np.exp(-surprises[:3]).tolist()]
            rest = Num(-surprises[3:].sum())
            formula = math(r"−\frac{#}{#}", long_total([*terms, rest][: len(surprises)]), str(count))
        note = _("The unit is the nat per token. The last term stands for all the other tokens.")
        return Explanation(title, text, [Equation(loss, formula, math(r"−\frac{Σ ln p}{n}"))], note)

    @cached_property
    def _surprises(self) -> list[Array]:
        found: list[Array] = []

        def measure() -> Iterator[float]:
            for windows in self.run.model.measured:
                found.append((yield from self.run.model.surprises(self.model, windows)))

        list(measure())
        return found

    def numbers(self) -> dict[str, object]:
        losses = (loss and loss.value for loss in self.losses)
        mark = "right" if self.dataset.question else "copied"
        samples = [
            {
                "step": sample.round * ROUND,
                "text": self.spelling.decode(sample.ids).strip(),
                mark: sample.known,
            }
            for samples in self.samples()
            for sample in samples
        ]
        return {
            **super().numbers(),
            **dict(zip(("train_loss", "validation_loss", "bigram_loss"), losses, strict=True)),
            "step": self.steps,
            "parameters": self.run.model.size,
            "samples": samples,
        }


@lru_cache(maxsize=2)
def _bigram(model: LanguageModel) -> Array:
    return model.dataset.bigram_surprises(model.measured[1])


class TrainingGptScene(RunScene[TransformerSettings, TrainingFrame, GptRun]):
    modes: ClassVar = {"train": Mode(TrainingFrame, _PACING)}
    continuing = frozenset({"learning_rate", "batch_size", "steps"})

    def __init__(self, state: State) -> None:
        super().__init__(state)
        model = self.runs[0].model
        for sample in cast(Training, state.run).samples if state.run else ():
            if max(sample.ids, default=0) >= model.config.vocabulary:
                raise ValueError("a sample has a token that the text lacks")
            model.samples.setdefault(sample.round, []).append(sample)

    def recipes(self, settings: TransformerSettings, data: object) -> Sequence[Recipe]:
        return [Recipe(settings.learning_rate, settings.batch_size)]

    def make_runs(
        self, log: EditLog[TransformerSettings, Recipe], data: object, saved: Sequence[Snapshot] | None
    ) -> list[GptRun]:
        model = _language_model(log.settings(0), data)
        (origin,) = [gpt.start_parameters(model.config, model.seed)] if saved is None else saved
        return [GptRun(model, log.of_run(0), origin)]

    @property
    def end(self) -> float:
        return self.settings.steps / ROUND

    def state(self) -> State:
        state, run = super().state(), self.runs[0]
        kept = (samples for round, samples in sorted(run.model.samples.items()) if round <= run.reached)
        training = Training(state.run.edits, state.run.runs, tuple(one for some in kept for one in some))
        return State(state.settings, state.position, state.data, training)
