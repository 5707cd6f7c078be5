"""A panel's live state, and the snapshot of it that undo, slides and files hold."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, TypeAlias, cast

from nnviz.core.formula import Explanation
from nnviz.core.frame import F_co, Frame
from nnviz.core.mode import Mode, Pacing
from nnviz.core.settings import Changes, S, Settings, edited
from nnviz.formats.results import to_csv


@dataclass(frozen=True, eq=False)
class State:
    """All that a panel is showing, immutable: what undo and slides hold, and what lessons save."""

    settings: Settings
    position: float = 0
    data: Any = None  # the user's table or text
    run: Any = None  # what training has reached


AnyScene: TypeAlias = "Scene[Any, Frame[Settings]]"
_SCENE_TYPES: list[type[AnyScene]] = []


class Scene(Generic[S, F_co]):
    """As it stands it serves a short process, which its frame computes whole.

    A long process overrides `edit`, `seek`, `frame` and `state`; see `runs.scene.TrainingScene`. A panel
    with modes of both kinds has a scene for each kind, and `open_scene` picks one by the settings.
    """

    settings_type: type[S]
    modes: ClassVar[Mode | Mapping[str, Mode]]  # its only one, or several by the setting `mode`
    data_type: ClassVar[Any] = None  # State.data and State.run: structs or dataclasses, with arrays
    run_type: ClassVar[Any] = None
    opens: ClassVar[Sequence[str]] = ()  # suffixes of the files that `read` takes
    examples: ClassVar[Sequence[str]] = ()  # of those, the ones that are only tried on what was trained
    model_kind: ClassVar[Literal["bert", "gpt2"] | None] = None  # of the pretrained models that it runs
    exports: ClassVar[Mapping[str, str]] = {}  # the label of each suffix that `export` writes

    def __init__(self, state: State) -> None:
        """Opens quickly. The caller then drives `seek(state.position)`, in case it needs training."""
        self._frame = self._frame_for(cast(S, state.settings), state.position, state.data)

    @classmethod
    def mode_of(cls, settings: Settings) -> Mode | None:
        """None if another scene serves these settings."""
        if type(settings) is not cls.settings_type:
            return None
        return cls.modes if isinstance(cls.modes, Mode) else cls.modes.get(settings.value_of("mode"))

    def _mode(self, settings: S) -> Mode:
        return cast(Mode, self.mode_of(settings))

    def _frame_for(self, settings: S, position: float, data: object) -> F_co:
        return cast(F_co, self._mode(settings).frame(settings, position, data))

    @property
    def pacing(self) -> Pacing:
        return self._mode(self.settings).pacing

    @property
    def settings(self) -> S:
        return cast(S, self._frame.settings)

    @property
    def data(self) -> Any:
        return self._frame.data

    @property
    def position(self) -> float:
        return self._frame.position

    @property
    def end(self) -> float:
        return self._frame.end

    @property
    def furthest(self) -> float:
        """The right-hand end of the play bar's track."""
        return self.end

    @property
    def halted(self) -> bool:
        return self._frame.halted

    def frame(self) -> F_co:
        return self._frame

    def state(self) -> State:
        return State(self.settings, self.position, self.data)

    def edit(self, settings: S, data: Any) -> None:
        """Takes new settings and data, or raises `InputError` and stays as it was.

        Another mode begins at its beginning.
        """
        position = math.inf if self.position == self.end > 0 else self.position
        same_mode = self._mode(settings) == self._mode(self.settings)
        self._frame = self._frame_for(settings, position if same_mode else 0, data)

    def edited_since(self, start: State) -> set[str]:
        """The settings that were changed in the course of training, even if they were later put back."""
        return set()

    def forget_ahead(self) -> bool:
        """Drops what was trained beyond the position, and says whether there was any."""
        return False

    def restart(self) -> None:
        """Back to the start, forgetting what was trained."""
        self._frame = self._frame_for(self.settings, 0, self.data)

    def seek(self, position: float) -> Iterator[None]:
        """Goes to `position`, yielding every few milliseconds. It may be dropped at any yield."""
        if position != self.position:
            self._frame = self._frame_for(self.settings, position, self.data)
        yield from ()

    def polish(self) -> Iterator[None]:
        """Work for when the player rests, such as a finer map. It yields as `seek` does."""
        return self.frame().polish()

    def beside(self, stride: float) -> float:
        """The next multiple of `stride` after the position, or before it if `stride` is negative."""
        if math.isinf(stride):
            return stride
        return max(0.0, round((math.floor(self.position / stride + 1e-6) + 1) * stride, 9))

    @staticmethod
    def read(paths: Sequence[Path]) -> Any:
        """The data in the user's files. For large files this runs in another process."""
        raise NotImplementedError

    @staticmethod
    def parse(text: str) -> Any:
        """The data in pasted text."""
        raise NotImplementedError

    def opened(self, data: Any) -> Changes:
        """The settings that put new data on show."""
        return {}

    @staticmethod
    def prepare(settings: Any, data: Any) -> Iterator[object]:
        """Fills, a few milliseconds at a time, the caches without which opening on large data would stall."""
        yield from ()

    def opened_with(self, data: Any, given: Changes) -> Changes:
        """Those, with the command line's own. It raises if they leave out what the file does not state."""
        return {**self.opened(data), **given}

    def opened_model(self, name: str) -> Changes:
        """The settings that put a pretrained model to use; see `core.models`."""
        return {"model": name}

    @staticmethod
    def shareable(state: State) -> Any:
        """As much of the data as a saved lesson needs, and no more."""
        return state.data

    def exercise(self, seed: int) -> Changes | None:
        return self.frame().exercise(seed)

    def questions(self) -> list[Explanation] | None:
        """A worksheet's, if the steps' own equations would leave out a part of the work."""
        return None

    def export(self, suffix: str) -> bytes | Iterator[bytes]:
        """The file or, if it takes long, its pieces, each made in a few milliseconds."""
        return to_csv(self.frame().results())


def register_scenes(*scene_types: type[AnyScene]) -> type[AnyScene]:
    """Lists a panel's scenes for `open_scene`. Returns the first, which stands for the panel."""
    _SCENE_TYPES.extend(scene_types)
    return scene_types[0]


def scene_type_of(settings: Settings) -> type[AnyScene]:
    return next(kind for kind in _SCENE_TYPES if kind.mode_of(settings))


def open_scene(state: State) -> AnyScene:
    return scene_type_of(state.settings)(state)


def edit_scene(scene: AnyScene, settings: Settings, data: object) -> AnyScene:
    """The same scene, edited; or a new one, for a mode that it does not serve."""
    if not scene.mode_of(settings):
        return open_scene(State(settings, data=data))
    scene.edit(settings, data)
    return scene


def open_exercise(state: State, seed: int) -> "AnyScene | None":
    """The example with that exercise's numbers, unless it has no others."""
    scene = open_scene(state)
    changes = scene.exercise(seed)
    return None if changes is None else edit_scene(scene, edited(scene.settings, changes), scene.data)
