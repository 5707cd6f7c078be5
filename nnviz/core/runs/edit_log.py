"""The edits that continued a training, and the settings and recipes that each one put in force."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic

from msgspec import Meta, Struct
from msgspec.structs import asdict

from nnviz.core.frame import MOST_STEPS
from nnviz.core.runs.timeline import Log, shared_start
from nnviz.core.runs.trainable import R
from nnviz.core.settings import S, checked
from nnviz.formats.errors import InputError
from nnviz.i18n import _

MOST_EDITS = 20_000
_AT_HAND = 5  # entries: a replay needs the present one, those on either side, and its goal's


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """What changed at a position. A list in `values` follows the first `kept[name]` entries of the old one,
    since painting adds to a long list many times a second."""

    position: Annotated[float, Meta(ge=0, le=MOST_STEPS)]
    values: dict[str, Any]  # as read from JSON; a replay checks them
    kept: dict[str, Annotated[int, Meta(ge=0)]] = {}


class EditLog(Generic[S, R]):
    """Only the edits are stored. A recipe may hold a copy of the rows, so an entry is made when needed.

    `base` gives the settings that no edit names. The first edit names all the `continuing` ones.
    """

    def __init__(
        self,
        base: S,
        edits: Sequence[Edit],
        continuing: frozenset[str],
        recipes: Callable[[S], Sequence[R]],
    ) -> None:
        lists = {name for name, value in asdict(base).items() if isinstance(value, tuple)}
        for edit in edits:
            given = edit.values.keys()
            if not given <= continuing:
                raise ValueError("the log changes a setting that would restart the training")
            if not edit.kept.keys() <= given & lists:
                raise ValueError("the log keeps part of what is not a list")
        self.edits, self.positions = list(edits), [float(edit.position) for edit in edits]
        self._base, self._continuing, self._recipes = base, continuing, recipes
        self._made: dict[int, tuple[S, Sequence[R]]] = {}  # the latest used comes last

    def settings(self, entry: int) -> S:
        return self._entry(entry)[0]

    def of_run(self, run: int) -> Log[R]:
        """It holds until the next `add`."""
        return Log(self.positions, lambda entry: self._entry(entry)[1][run])

    def add(self, position: float, settings: S) -> None:
        """Replaces the edits from `position` on. It raises `InputError` before it changes anything."""
        recipes = self._recipes(settings)
        entry = bisect_left(self.positions, position)
        if entry >= MOST_EDITS:
            raise InputError(_("This run has been edited too many times. Press Replay to start it again."))
        edit = self._difference(position, self.settings(entry - 1) if entry else None, settings)
        self.edits[entry:], self.positions[entry:] = [edit], [position]
        self._made = {earlier: made for earlier, made in self._made.items() if earlier < entry}
        self._keep(entry, (settings, recipes))

    def _entry(self, entry: int) -> tuple[S, Sequence[R]]:
        if (made := self._made.pop(entry, None)) is None:
            made = (settings := self._replayed(entry)), self._recipes(settings)
        self._keep(entry, made)
        return made

    def _keep(self, entry: int, made: tuple[S, Sequence[R]]) -> None:
        self._made[entry] = made
        if len(self._made) > _AT_HAND:
            del self._made[next(iter(self._made))]

    def _replayed(self, entry: int) -> S:
        values: dict[str, object] = {}
        for edit in self.edits[: entry + 1]:
            for name, value in edit.values.items():
                if not isinstance(value, list | tuple):
                    values[name] = value
                elif name in edit.kept and isinstance(earlier := values.get(name), list):
                    earlier[edit.kept[name] :] = value
                else:
                    values[name] = list(value)
        kind = type(self._base)
        values = {name: checked(kind, name, value) for name, value in values.items()}
        return kind(**{**asdict(self._base), **values})

    def _difference(self, position: float, old: S | None, new: S) -> Edit:
        names = sorted(self._continuing & new.differences(old) if old else self._continuing)
        before, after = asdict(old) if old else {}, asdict(new)
        kept = {
            name: shared_start(before[name], after[name])
            for name in names
            if isinstance(before.get(name), tuple)
        }
        values = {name: after[name][kept[name] :] if name in kept else after[name] for name in names}
        return Edit(position, values, kept)
