"""What a panel shows at one position."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from nnviz.core.formula import Equation, Explanation, Id, Num, Word
from nnviz.core.settings import Changes, Settings
from nnviz.i18n import _

MOST_STEPS = 100_000  # the furthest position of any panel

S_co = TypeVar("S_co", bound=Settings, covariant=True)
F_co = TypeVar("F_co", bound="Frame[Settings]", covariant=True)


@dataclass(frozen=True)
class Notice:
    """A banner above the pictures. With a `cure`, it has a button that makes those changes."""

    text: str
    button: str = ""
    cure: Changes | None = None
    alarm: bool = True
    restart: bool = False  # the cure also forgets what was trained


@dataclass(frozen=True, kw_only=True)
class Lacking(Notice):
    """The settings have no results, for want of a pretrained model. The button gets it."""

    model: str


class Carried(NamedTuple):
    """What a step takes from one place in the pictures to another, with no calculation."""

    value: Num | Word | None  # None is a dot
    start: Id
    end: Id
    late: bool = False  # it is an outcome of the step, and leaves once the others have arrived
    look: int | None = None  # its colour, among those of the classes


class Frame(Generic[S_co]):
    """Everything there is to show for some settings at one position.

    A subclass computes in `__init__`, raising `InputError` for what cannot be shown, and sets `end`.
    Texts are made on demand, so that they are in the language of the moment.
    """

    end: float = 0  # the last position; 0 hides the play bar

    def __init__(self, settings: S_co, position: float, data: Any = None) -> None:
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

    @property
    def halted(self) -> bool:
        """Whether playing cannot go on, as after divergence."""
        return False

    def known(self, id: Id) -> bool:
        """Whether the steps so far have computed this number. The canvas leaves out those that are not."""
        return True

    def explanation(self) -> Explanation | None:
        """The present step's."""
        return None

    def worked(self) -> Sequence[Equation]:
        """What the present step calculated, whether or not a card shows it. Its motion follows from this."""
        return step.equations if (step := self.explanation()) else ()

    def carried(self) -> Iterable[Carried]:
        """What else moves at the present step."""
        return ()

    def explain(self, id: Id) -> Explanation | None:
        """Where the number with this id comes from."""
        return None

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        """The results that the class is asked for, and any other number that would give them away."""
        return asked

    def notice(self) -> Notice | None:
        return None

    def complete(self) -> Iterator[int | None]:
        """Work that every export waits for, such as a t-SNE map. The window does it when the player rests.

        It yields every few milliseconds: None or, to have the frame painted, a pause in milliseconds.
        """
        yield from ()

    def polish(self) -> Iterator[None]:
        """Work for when the player rests, such as a finer map. It yields every few milliseconds."""
        yield from ()

    def numbers(self) -> dict[str, object]:
        """The JSON export: named numbers and arrays, the same in every language."""
        raise NotImplementedError

    def results(self) -> Iterable[Sequence[str | float]]:
        """The CSV export: a header, and the rows under it."""
        raise NotImplementedError

    def exercise(self, seed: int) -> Changes | None:
        """Fresh numbers that suit hand calculation, for the same kind of example. None if it has none."""
        return None
