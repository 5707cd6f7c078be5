"""A pretrained GPT-2. The position counts the tokens that it has drawn."""

from collections.abc import Generator, Iterator
from typing import ClassVar

from msgspec.structs import replace

from nnviz.core import models
from nnviz.core.frame import Notice
from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.scene import Scene, State
from nnviz.formats.errors import InputError
from nnviz.formats.pretrained import Pretrained
from nnviz.i18n import N_, _
from nnviz.model.transformer.sampling import next_token
from nnviz.panels.transformer.scene.frame import NextWordFrame, Text, drawn_token
from nnviz.panels.transformer.scene.reading import Live, reading_of
from nnviz.panels.transformer.scene.results import Request, Results, request_of, stored
from nnviz.panels.transformer.scene.settings import MOST_WRITTEN, Part, TransformerSettings

_SPEEDS = Speed(N_("slow"), 1500), Speed(N_("normal"), 500), Speed(N_("fast"), 100)
_PLAYED = 20  # tokens, before the player stops
_START = "<|endoftext|>"  # GPT-2 saw it before each text


def computing(model: Pretrained, request: Request) -> Generator[None, None, tuple[Results, Live]]:
    """It yields after each block. Once the writing passes the model's limit, the first tokens drop out."""
    written = [id for id in request.written if id < model.model.config.vocabulary]
    ids = (_prompt_ids(model, request.prompt) + written)[-model.most_tokens :]
    for trace in model.model.forward_by_block(ids, request.silenced):  # noqa: B007 - the last is the one
        yield
    assert trace is not None
    live = Live(model.model, trace)
    return Results(request, model.decode(written), reading_of(live, ids, lambda id: model.decode([id]))), live


def _prompt_ids(model: Pretrained, prompt: str) -> list[int]:
    if ids := model.encode(prompt).ids:
        return ids
    if (start := model.tokenizer.token_to_id(_START)) is None:
        raise InputError(_("Type a prompt for this model to continue."))
    return [start]


class PretrainedFrame(NextWordFrame):
    def __init__(
        self,
        settings: TransformerSettings,
        data: object,
        results: Results,
        live: Live | None,
        waits: bool,
        fault: str,
    ) -> None:
        """If it `waits`, the results are still those of an earlier text."""
        super().__init__(settings, results.drawn, data)
        request, self._waits, self._fault = results.request, waits, fault
        self.lacking = models.folder_of(settings.model) is None
        self.end = 0 if self.lacking else _PLAYED
        self.source = models.title_of(request.model)
        self.show(
            Text(request.prompt, results.written, request.written), results.reading, live, request.silenced
        )

    @property
    def position(self) -> float:
        return self._position

    @property
    def part(self) -> Part:
        return "heads" if self.settings.part == "training" else self.settings.part

    @property
    def halted(self) -> bool:
        return self.lacking or self.position >= MOST_WRITTEN

    def progress(self) -> str:
        return _("Tokens sampled: {count}").format(count=self.step)

    def notice(self) -> Notice | None:
        if self._waits and self._fault:
            return Notice(_("These results are those of the earlier text. {cause}").format(cause=self._fault))
        if self._waits and self.lacking:
            return models.offer(self.settings.model)
        if self._waits and not models.loaded(self.settings.model):
            return Notice(
                _("Reading the model. These results are still those of the earlier text."), alarm=False
            )
        return None


class PretrainedScene(Scene[TransformerSettings, PretrainedFrame]):
    """An edit only notes what is wanted, and `seek` runs the model, a block at a time."""

    modes: ClassVar = {"pretrained": Mode(PretrainedFrame, Pacing(_SPEEDS, endless=True))}

    def __init__(self, state: State) -> None:
        assert isinstance(state.settings, TransformerSettings)
        self._results: Results = state.run or stored()
        self._live: Live | None = None
        self._fault = ""  # why the model last failed
        written = self._results.request.written
        self._drawn = written[len(written) - self._results.drawn :]  # also those beyond the position
        self._show(state.settings, state.data)

    def _show(self, settings: TransformerSettings, data: object, stuck: bool = False) -> None:
        """It is `stuck` if another position was asked for, and there is no model to get there."""
        waits = stuck or self._results.request != request_of(settings, self._drawn[: self._results.drawn])
        self._frame = PretrainedFrame(settings, data, self._results, self._live, waits, self._fault)

    @property
    def furthest(self) -> float:
        return max(self.end, len(self._drawn))

    def state(self) -> State:
        return State(self.settings, self.position, self.data, self._results)

    def edit(self, settings: TransformerSettings, data: object) -> None:
        changed = settings.differences(self.settings)
        afresh = bool(changed & {"model", "prompt", "written", "writing_seed"})
        drawn = () if afresh else self._drawn[: self._results.drawn]
        if changed & {"model", "prompt"} and (model := models.loaded(settings.model)):
            _prompt_ids(model, settings.prompt)  # which refuses one that is too long
        if afresh or changed & {"temperature", "top_k", "silenced"}:
            self._drawn, self._results = drawn, replace(self._results, drawn=len(drawn))
        self._show(settings, data)

    def restart(self) -> None:
        self._drawn, self._results = (), replace(self._results, drawn=0)
        self._show(self.settings, self.data)

    def seek(self, position: float) -> Iterator[None]:
        goal = min(int(position), MOST_WRITTEN)
        yield from self._bring(min(goal, len(self._drawn)))
        while len(self._drawn) < goal and not self.halted:
            settings = self.settings
            chances = next_token(self._results.reading.scores, settings.temperature, settings.top_k)
            token = drawn_token(settings, chances.probabilities, len(self._results.request.written))
            self._drawn += (token,)
            yield from self._bring(len(self._drawn))
        if self.position != goal:
            self._show(self.settings, self.data, stuck=True)

    def _bring(self, drawn: int) -> Iterator[None]:
        """Shows the results after so many drawn tokens. With no model, it stays as it is."""
        request = request_of(self.settings, self._drawn[:drawn])
        if request == self._results.request and (self._live or not models.loaded(request.model)):
            results, live = self._results, self._live
        elif request == stored().request and not models.loaded(request.model):
            results, live = stored(), None
        elif models.folder_of(request.model):
            try:
                self._fault = ""
                model = yield from models.loading(request.model, "gpt2")
                results, live = yield from computing(model, request)
            except InputError as error:
                self._fault = str(error)
                self._show(self.settings, self.data)
                raise
        else:
            return
        self._results, self._live = replace(results, drawn=drawn), live
        self._show(self.settings, self.data)
