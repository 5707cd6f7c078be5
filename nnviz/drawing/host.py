"""What a picture or a control may ask of the application."""

from typing import TypeVar

from nnviz.core.formula import Id
from nnviz.core.frame import Frame
from nnviz.core.settings import Changes, Settings

F = TypeVar("F", bound=Frame[Settings])


class Host:
    """The application, as a view sees it. This one does nothing, which is what an export needs."""

    def edit(self, **changes: object) -> None:
        """Changes settings, undoably. If they are refused, the user is told why."""

    def gesture(self, active: bool) -> None:
        """While a gesture is active, its edits are one undo entry."""

    def complain(self, message: str) -> None:
        """Tells the user what is wrong with what they did."""

    def select(self, id: Id | None) -> None:
        """Puts a number's explanation on the card, or with None takes it off, and repaints."""

    def go(self, position: float) -> None:
        """Moves the player."""

    def play(self) -> None:
        """Starts the player."""

    def restart(self) -> None:
        """Forgets what was trained, undoably."""

    def send(self, panel: str, changes: Changes, data: object = None) -> None:
        """Shows another panel, with these changes to its default settings."""

    def open_data(self) -> None:
        """Asks the user for a file for this panel."""

    def get_model(self, name: str = "") -> None:
        """Offers to download a published model or, for any other name, asks for a model's folder."""

    def frame(self) -> Frame[Settings]:
        """The present frame."""
        raise NotImplementedError

    def frame_as(self, kind: type[F]) -> F:
        """The same, for a caller that knows its kind."""
        frame = self.frame()
        assert isinstance(frame, kind)
        return frame
