"""What every panel's scene and frame offer to the rest of the application."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic

from nnviz.core.formula import Explanation, Id
from nnviz.core.settings import Changes, S, Settings
from nnviz.i18n import N_, _

MOST_STEPS = 100_000  # the furthest position of any panel


@dataclass(frozen=True, eq=False)
class State:
    """All that a panel is showing, immutable: what undo and slides hold, and what lessons save."""

    settings: Settings
    position: float = 0
    data: Any = None  # the user's table or text
    run: Any = None  # what training has reached


@dataclass(frozen=True)
class Notice:
    """A banner above the pictures. With a `cure`, it has a button that makes those changes."""

    text: str
    button: str = ""
    cure: Changes | None = None
    alarm: bool = True
    restart: bool = False  # the cure also forgets what was trained


@dataclass(frozen=True)
class Speed:
    """While playing, the position moves on by `stride` every `milliseconds`."""

    label: str
    milliseconds: int
    stride: float = 1


class Frame(Generic[S]):
    """Everything there is to show for some settings at one position.

    A subclass computes in `__init__`, raising `InputError` for what cannot be shown, and sets `end`.
    Texts are made on demand, so that they are in the language of the moment.
    """

    end: float = 0  # the last position; 0 hides the play bar

    def __init__(self, settings: S, position: float, data: Any = None) -> None:
        self.settings = settings
        self.data = data
        self._position = position

    @property
    def position(self) -> float:
        return min(self._position, self.end)

    @property
    def step(self) -> int:
        return int(self.position)

    @property
    def decimals(self) -> int:
        return int(getattr(self.settings, "decimals", 3))

    def progress(self) -> str:
        """The play bar's label."""
        return _("Step {step} of {end}").format(step=self.step, end=int(self.end))

    def explanation(self) -> Explanation | None:
        """The present step's."""
        return None

    def explain(self, id: Id) -> Explanation | None:
        """Where the number with this id comes from."""
        return None

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        """The results that the class is asked for, and any other number that would give them away."""
        return asked

    def notice(self) -> Notice | None:
        return None

    def polish(self) -> Iterator[None]:
        """See `Scene.polish`."""
        yield from ()

    def numbers(self) -> dict[str, Any]:
        """The JSON export: named numbers and arrays, the same in every language."""
        raise NotImplementedError


class Scene(Generic[S]):
    """A panel's live state. As it stands it serves a short process, which its frame computes whole.

    A long process overrides `edit`, `seek`, `frame` and `state`; see `training.TrainingScene`.
    """

    settings_type: type[S]
    frame_type: ClassVar[type[Frame[Any]]]
    data_type: ClassVar[Any] = None  # State.data and State.run: structs or dataclasses, with arrays
    run_type: ClassVar[Any] = None
    speeds: ClassVar[Sequence[Speed]] = (
        Speed(N_("slow"), 3000),
        Speed(N_("normal"), 1500),
        Speed(N_("fast"), 400),
    )
    default_speed: ClassVar[int] = 1
    glides: ClassVar[bool] = False  # fractional positions are drawn, so a step is animated
    fine_stride: ClassVar[float] = 1  # of Shift+Step, if there is anything smaller than a step
    endless: ClassVar[bool] = False  # the position may pass the frame's `end`
    scrubs: ClassVar[bool] = True  # earlier positions can be revisited
    opens: ClassVar[Sequence[str]] = ()  # suffixes of the files that `read` takes
    exports: ClassVar[Mapping[str, str]] = {}  # the label of each suffix that `export` writes

    def __init__(self, state: State) -> None:
        """Opens quickly. The caller then drives `seek(state.position)`, in case it needs training."""
        self._frame: Frame[S] = self.frame_type(state.settings, state.position, state.data)

    @property
    def settings(self) -> S:
        return self._frame.settings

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
        """Whether playing cannot go on, as after divergence."""
        return False

    def frame(self) -> Frame[S]:
        return self._frame

    def state(self) -> State:
        return State(self.settings, self.position, self.data)

    def edit(self, settings: S, data: Any) -> None:
        """Takes new settings and data, or raises `InputError` and stays as it was."""
        finished = self.position == self.end > 0
        self._frame = self.frame_type(settings, math.inf if finished else self.position, data)

    def restart(self) -> None:
        """Back to the start, forgetting what was trained."""
        self._frame = self.frame_type(self.settings, 0, self.data)

    def seek(self, position: float) -> Iterator[None]:
        """Goes to `position`, yielding every few milliseconds. It may be dropped at any yield."""
        if position != self.position:
            self._frame = self.frame_type(self.settings, position, self.data)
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
    def shareable(state: State) -> Any:
        """As much of the data as a saved lesson needs, and no more."""
        return state.data

    def exercise(self, seed: int) -> Changes | None:
        """Fresh numbers that suit hand calculation, for the same kind of example. None if it has none."""
        return None

    def questions(self) -> list[Explanation] | None:
        """A worksheet's, if the steps' own equations would leave out a part of the work."""
        return None

    def export(self, suffix: str) -> bytes | Iterator[bytes]:
        """The file or, if it takes long, its pieces, each made in a few milliseconds."""
        raise NotImplementedError
