"""What every panel's view offers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, cast

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from nnviz.core.settings import Changes, Group
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.host import F, Host


class Picture(NamedTuple):
    """One part of a stage. It draws within whatever rectangle it is given, so that it can be enlarged."""

    name: str
    rect: QRectF
    draw: Callable[[Canvas, QRectF, Any], object]  # its last argument is the frame


@dataclass(frozen=True)
class Button:
    """A button among the controls: after the field named `after`, or else at the end of its group."""

    label: str
    group: Group
    action: Callable[[], object]
    after: str = ""
    when: Callable[[Any], bool] = lambda settings: True


class Editor(QWidget):
    """The control of one setting, or of several."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host

    def show_settings(self, settings: Any) -> None:
        raise NotImplementedError


Editors = Mapping[str, Callable[[Host], Editor]]


class View(Generic[F]):
    """Draws frames. It does no mathematics and keeps nothing that belongs in a lesson."""

    hint: ClassVar[str]  # one sentence that says what to try
    help: ClassVar[str]  # a paragraph or two, for F1
    card_height: ClassVar[float] = 140  # kept for a step's explanation, so that the pictures hold still
    groups: ClassVar[Sequence[Group]] = ()  # their order, where it is not that of the fields
    editors: ClassVar[Editors] = {}  # by field, in place of the usual control
    live: ClassVar[Sequence[str]] = ()  # the pictures that top speed draws when it has no time for them all

    def __init__(self, host: Host) -> None:
        self.host = host

    def present(self) -> F:
        """The frame on show, for an action that outlives the frame that it was made for."""
        return cast(F, self.host.frame())

    def pictures(self, frame: F, area: QRectF, compact: bool) -> Sequence[Picture]:
        """Lays out the stage. `compact` means little room: show only what the present step uses."""
        raise NotImplementedError

    def buttons(self) -> Sequence[Button]:
        return ()

    def choose(self, parent: QWidget, data: Any, changes: Changes) -> Changes | None:
        """Lets the user adjust the `changes` that put new data on show. None cancels."""
        return changes

    def paste(self, text: str) -> bool:
        """Takes pasted text that is not a data file, and says whether it did."""
        return False
