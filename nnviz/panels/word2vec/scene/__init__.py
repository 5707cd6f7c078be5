"""word2vec, step by step: from a sentence to one example's gradients, and on through the text."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace

from nnviz.core.formula import Explanation
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.runs.word_examples import ExampleRun
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.settings import Changes
from nnviz.formats.files import MEGABYTE
from nnviz.formats.words.text import TEXTS, pasted_corpus, read_corpus
from nnviz.i18n import N_
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.narration import questions
from nnviz.panels.word2vec.scene.settings import (
    LOGS,
    VECTORS,
    OpenedText,
    Word2vecSettings,
    recipe_of,
    start_tables,
    text_of,
    tokenize,
    too_long,
)

_TRAINING = {"learning_rate", "edits", "picks"}  # these hold from the present example on
_HARMLESS = {"trimmed", "epochs", "show", "order", "decimals"}
_QUICK_REPLAY = 250  # examples


class Word2vecScene(Scene[Word2vecSettings, Word2vecFrame]):
    """The settings log every change made while training, so they and the position are the whole state."""

    settings_type = Word2vecSettings
    modes = Mode(Word2vecFrame)
    opens = TEXTS
    exports: ClassVar[Mapping[str, str]] = {".csv": N_("Both tables (CSV)")}

    def __init__(self, state: State) -> None:
        assert isinstance(state.settings, Word2vecSettings)
        self._begin(state.settings)

    def _begin(self, settings: Word2vecSettings, example: int = 0, passed: Collection[str] = ()) -> None:
        """From the start vectors, to the last of the `passed` steps in an example of the first epoch."""
        tokenized = tokenize(settings)
        self._run = ExampleRun(recipe_of(settings, tokenized), start_tables(settings, tokenized))
        self._frame = frame = Word2vecFrame(settings, 0, tokenized, self._run)
        stages = (k for k in range(frame.period, 0, -1) if frame.steps.order[k].about.name in passed)
        if stage := next(stages, 0):
            list(self._reach(settings, example * frame.period + stage))

    @property
    def pacing(self) -> Pacing:
        """The quicker speeds go from one example's result to another's."""
        period = self._frame.period
        speeds = (
            Speed(N_("steps"), 1500),
            Speed(N_("examples"), 600, period),
            Speed(N_("fast"), 40, 3 * period),
            Speed(N_("top speed"), 40, 50 * period),
        )
        turns = self.end // period if self._frame.tokenized.has_targets else 1
        return Pacing(speeds, default_speed=0 if turns == 1 else 1 if turns < 100 else 2)

    def edit(self, settings: Word2vecSettings, data: object) -> None:
        """A new rate or a changed number holds from this example on. Anything else starts again."""
        frame, changed = self._frame, settings.differences(self.settings)
        anew = "earlier_rates" in changed or (frame.halted and "learning_rate" in changed)
        if changed <= _TRAINING | _HARMLESS and not anew:
            self._continue(settings, changed)
            return
        settings = _without(settings, set(LOGS) - changed)
        if anew or (frame.turn >= frame.examples and frame.topic == "result"):
            self._begin(settings)
            return
        example = frame.turn % frame.examples
        stays = tokenize(settings) is frame.tokenized and example <= _QUICK_REPLAY
        passed = [step.about.name for step in frame.steps.order[: frame.stage + 1]]
        self._begin(settings, example if stays else 0, passed)

    def _continue(self, settings: Word2vecSettings, changed: set[str]) -> None:
        frame, turn, before = self._frame, self._frame.turn, self.settings
        if "learning_rate" in changed:
            rates = [entry for entry in before.earlier_rates if entry[0] <= turn]
            if turn > (rates[-1][0] if rates else 0):
                rates.append((turn, frame.values.rate.value))
            settings = replace(settings, earlier_rates=tuple(rates))
        if changed & _TRAINING:
            logged: set[Any] = {*settings.edits, *settings.picks} ^ {*before.edits, *before.picks}
            same_until = min([turn, *(entry[0] for entry in logged)])
            self._run.change(recipe_of(settings, frame.tokenized), same_until)
        list(self._reach(settings, min(frame.step, frame.period * frame.examples * settings.epochs)))

    def restart(self) -> None:
        self._begin(_without(self.settings, set(LOGS)))

    def seek(self, position: float) -> Iterator[None]:
        if (goal := int(min(position, self.end))) != self.position:
            yield from self._reach(self.settings, goal)

    def _reach(self, settings: Word2vecSettings, position: int) -> Iterator[None]:
        run, tokenized, period = self._run, self._frame.tokenized, self._frame.period
        turn = max(position - 1, 0) // period
        for index, _slice in enumerate(run.go(turn)):
            if index % 8 == 7 and run.turn < turn:  # to show how far a long way has come
                self._frame = Word2vecFrame(settings, (run.turn + 1) * period, tokenized, run)
            yield
        self._frame = Word2vecFrame(settings, min(position, (run.turn + 1) * period), tokenized, run)

    @staticmethod
    def read(paths: Sequence[Path]) -> OpenedText:
        if sum(path.stat().st_size for path in paths if path.is_file()) > MEGABYTE:
            raise too_long()
        return text_of(read_corpus(paths))

    @staticmethod
    def parse(text: str) -> OpenedText:
        if len(text) > MEGABYTE:
            raise too_long()
        return text_of(pasted_corpus(text))

    def opened(self, data: OpenedText) -> Changes:
        """The text becomes a setting, so that it can be edited. Nothing stays of the words before."""
        by_word: Changes = {name: {} for name in (*VECTORS, "counts")}
        return {
            "learn_from": "text",
            "text": data.text,
            "trimmed": data.trimmed,
            "vocabulary": "",
            "drawn": "",
            **by_word,
        }

    def questions(self) -> list[Explanation] | None:
        return questions(self._frame.values, self._frame.tokenized.has_targets)


def _without(settings: Word2vecSettings, logs: set[str]) -> Word2vecSettings:
    return replace(settings, **dict.fromkeys(logs, ()))


SCENE_TYPE = register_scenes(Word2vecScene)
