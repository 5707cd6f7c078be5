"""Words in context. The model reads new sentences in `seek`, a block at a time."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

import msgspec

from nnviz.core import models
from nnviz.core.frame import Lacking, Notice
from nnviz.core.mode import Mode
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.formats.errors import InputError
from nnviz.i18n import _
from nnviz.panels.context.scene.frame import ContextFrame
from nnviz.panels.context.scene.heads import HeadsFrame
from nnviz.panels.context.scene.reading import Results, reading_of
from nnviz.panels.context.scene.settings import ContextSettings


class ContextScene(Scene[ContextSettings, ContextFrame]):
    settings_type = ContextSettings
    modes: ClassVar = {"uses": Mode(ContextFrame), "heads": Mode(HeadsFrame)}
    data_type = Results
    model_kind = "bert"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._earlier: ContextFrame | None = None  # it stays on show for the moment that a sentence takes
        self._failure: Notice | None = None

    def edit(self, settings: ContextSettings, data: Results | None) -> None:
        shown, model = self.frame(), models.loaded(settings.model)
        if model and (settings.sentences, settings.model) != (self.settings.sentences, self.settings.model):
            for sentence in settings.sentences:
                model.encode(sentence)  # which refuses one that is too long
        super().edit(settings, data)
        self._earlier, self._failure = shown if model and not self._frame.all_read else None, None

    def frame(self) -> ContextFrame:
        frame, name = self._frame, self.settings.model
        if self._earlier or frame.all_read:
            return self._earlier or frame
        waiting = Notice(_("The model is reading the sentences…"), alarm=False)
        frame.banner = self._failure or (waiting if models.folder_of(name) else models.offer(name))
        return frame

    def seek(self, position: float) -> Iterator[None]:
        name = self.settings.model
        if self._frame.all_read or not models.folder_of(name):
            return
        try:
            yield from self._read()
        except InputError as error:
            is_sound = models.loaded(name) is not None
            self._failure = Lacking(str(error), model=name) if is_sound else models.offer(name, str(error))
        self._earlier = None

    def _read(self) -> Iterator[None]:
        settings, readings = self.settings, []
        model = yield from models.loading(settings.model, "bert")
        for text, known in zip(settings.sentences, self._frame.readings, strict=True):
            readings.append(known or (yield from reading_of(model, text)))
        # New settings, though equal, tell the controls to look again: this model may have other layers.
        results = Results(settings.model, tuple(readings))
        self._frame = self._frame_for(msgspec.structs.replace(settings), 0, results)

    def polish(self) -> Iterator[None]:
        """A head opens with its own matrices only if the model is in memory."""
        if self.settings.mode == "heads" and not self._failure:
            with suppress(InputError):
                yield from models.loading(self.settings.model, "bert")

    @staticmethod
    def shareable(state: State) -> Results:
        """The results on show, a preset's too, and none of a sentence that was deleted."""
        assert isinstance(state.settings, ContextSettings)
        return ContextFrame(state.settings, 0, state.data).held


SCENE_TYPE = register_scenes(ContextScene)
