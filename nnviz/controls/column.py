"""A panel's controls, in groups, made from its settings."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QWidget

from nnviz.controls.editors import Column, WordsEditor, editor_for
from nnviz.controls.fields import Slider, button, named, tab_stops
from nnviz.controls.layouts import Scrolling, hbox, vbox
from nnviz.controls.view import Button, Editor, View
from nnviz.core.settings import Group, Settings, fields
from nnviz.i18n import _

_ROW = 21  # characters of two buttons that fit side by side
_LOW = 4  # lines of text: a taller control needs a column
_APART = 32  # pixels between the controls of a strip
_MANY = 10  # controls, which are slow enough to make that the picture goes first
_MARGINS, _BETWEEN_GROUPS, _WITHIN_GROUP = (13, 10, 11, 14), 10, 6  # pixels, in a column
_UNLIMITED = 2**24 - 1  # Qt's largest widget


class _Entry(NamedTuple):
    name: str  # the field's, or the one that a button follows
    make: Callable[[], QWidget]
    when: Callable[[Settings], bool]


class _Section(QWidget):
    """A heading that folds its controls away. Each is made when it is first seen."""

    def __init__(self, group: Group, entries: list[_Entry]) -> None:
        super().__init__()
        self.entries = entries
        self._made: dict[int, QWidget] = {}  # by the place of its entry
        self._least_width = 0
        self._title = _(group.title).upper()
        self._wanted: list[bool] = []
        self._settings = Settings()
        self.heading = named(QPushButton(), _(group.title), "heading")
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.setCheckable(True)
        self.heading.setChecked(not group.folded)
        self.heading.toggled.connect(lambda: self.show_settings(self._settings, self._wanted))
        self._rows = vbox(self, self.heading, margins=0, spacing=_WITHIN_GROUP)

    @property
    def widgets(self) -> list[QWidget]:
        return list(self._made.values())

    def lay(self, across: bool, spacing: int, least_width: int, slim: bool) -> None:
        self._least_width = least_width
        self.heading.setHidden(across or slim)
        self._rows.setDirection(_direction(across))
        self._rows.setSpacing(spacing)
        for widget in self.widgets:
            widget.setMinimumWidth(least_width)
            self._rows.setAlignment(widget, Qt.AlignmentFlag.AlignLeft if slim else Qt.AlignmentFlag(0))

    def show_settings(self, settings: Settings, wanted: list[bool]) -> None:
        self._settings, self._wanted = settings, wanted
        unfolded = self.heading.isChecked()
        self.heading.setText(f"{'▾' if unfolded else '▸'} {self._title}")
        self.setVisible(any(wanted))
        for place, shown in enumerate(wanted):
            if unfolded and shown:
                widget = self._made.get(place) or self._make(place)
                if isinstance(widget, Editor):
                    widget.show_settings(settings)
                widget.show()
            elif place in self._made:
                self._made[place].hide()

    def _make(self, place: int) -> QWidget:
        widget = self._made[place] = self.entries[place].make()
        widget.setMinimumWidth(self._least_width)
        self._rows.insertWidget(1 + sorted(self._made).index(place), widget)
        return widget


class Controls(Scrolling):
    def __init__(self, view: View[Any], kind: type[Settings]) -> None:
        self.sections = [_Section(group, entries) for group, entries in _entries(view, kind).items()]
        self._layout = vbox(
            body := QWidget(), *self.sections, None, margins=_MARGINS, spacing=_BETWEEN_GROUPS
        )
        super().__init__(body)
        self.setObjectName("controls")
        self.only: Collection[str] | None = None  # the fields to offer, if not all
        self._filled = False
        self._awaited: Settings | None = None  # to be shown after the first paint

    def fit_a_strip(self, room: int, width: int) -> bool:
        """Whether a slide leaves so few that a column would be all but empty, and they fit in `room`."""
        if self.only is None:
            return False
        heights = [widget.sizeHint().height() for widget in self._offered()]
        return (
            0 < len(heights) <= room // (width + _APART)
            and max(heights) <= _LOW * self.fontMetrics().height()
        )

    def _offered(self) -> list[QWidget]:
        return [widget for section in self.sections for widget in section.widgets if widget.isVisibleTo(self)]

    def editors(self) -> list[QWidget]:
        """Those on offer, and the rows within them."""
        return self._offered() + [row for row in self.findChildren(Column) if row.isVisibleTo(self)]

    def lay_column(self, width: int | None = None) -> None:
        """By default, of whatever width it is given."""
        self._lay(False, _BETWEEN_GROUPS, _WITHIN_GROUP, _MARGINS)
        self.setMinimumSize(width or 0, 0)
        self.setMaximumSize(width or _UNLIMITED, _UNLIMITED)

    def lay_strip(self, width: int) -> None:
        """Side by side, each just as it would be in a column of that `width`."""
        self._lay(True, _APART, _APART, (20, 6, 18, 6), least_width=width)
        height = max(widget.sizeHint().height() for widget in self._offered()) + 14
        self.setMinimumSize(0, height)
        self.setMaximumSize(_UNLIMITED, height)

    def lay_slim(self, room: QSize) -> int:
        """One line high each: all on one line or, failing that, each on its own.

        Gives the height, or 0 for want of `room`.
        """
        body, line = self._layout.parentWidget(), self.fontMetrics().height()
        assert body
        for across, gap in ((True, line), (False, line // 5)):
            self._lay(across, gap, gap, (line, line // 5, line, line // 5), slim=True)
            _measure_again(body)
            if body.minimumSizeHint().width() <= room.width() and body.sizeHint().height() <= room.height():
                return body.sizeHint().height() + 2 * self.frameWidth() + 1
        return 0

    def _lay(
        self,
        across: bool,
        between: int,
        within: int,
        margins: tuple[int, int, int, int],
        least_width: int = 0,
        slim: bool = False,
    ) -> None:
        """With gaps `between` the groups and `within` each."""
        if slim or self.property("slim"):
            self._flatten(slim)
        for section in self.sections:
            section.lay(across, within, least_width, slim)
        self._layout.setDirection(_direction(across))
        self._layout.setSpacing(between)
        self._layout.setContentsMargins(*margins)

    def _flatten(self, flat: bool) -> None:
        for editor in self.findChildren(Column):
            editor.flatten(flat)
        for slider in self.findChildren(Slider):
            slider.long = flat
        for words in self.findChildren(QLabel):
            if not words.objectName():
                words.setWordWrap(not flat)
        if self.property("slim") != flat:
            self.setProperty("slim", flat)
            for part in (self, *self.findChildren(QWidget)):
                part.style().polish(part)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Controls are made when they are first seen, so Qt's own order is not the order on screen."""
        for first, second in pairwise(tab_stops(self)):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(next)

    def drop_refused_texts(self) -> None:
        for editor in self.findChildren(WordsEditor):
            editor.revert()

    def show_settings(self, settings: Settings) -> None:
        """A long column that is new to an open window is made a moment after the picture beside it."""
        long = self.only is None and sum(len(section.entries) for section in self.sections) >= _MANY
        arriving = not self._filled and self.window().isVisible() and not self.isVisible()
        if long and (arriving or self._awaited):
            self._awaited = settings
        else:
            self._fill(settings)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._awaited:  # a single timer could fire in this same turn of the event loop
            QTimer.singleShot(0, self, lambda: QTimer.singleShot(0, self, self._catch_up))

    def _catch_up(self) -> None:
        if self._awaited and self.isVisible():  # else another panel is on show by now, with its own frame
            self._fill(self._awaited)

    def _fill(self, settings: Settings) -> None:
        self._filled, self._awaited = True, None
        for section in self.sections:
            offered = (
                e.when(settings) and (self.only is None or e.name in self.only) for e in section.entries
            )
            section.show_settings(settings, list(offered))
            if self.only is not None:  # a slide's few controls are all in sight
                section.heading.setChecked(True)


def _measure_again(body: QWidget) -> None:
    """At once, where Qt would do so only later."""
    for part in reversed([body, *body.findChildren(QWidget)]):
        if layout := part.layout():
            layout.invalidate()
        part.updateGeometry()


def _direction(across: bool) -> QBoxLayout.Direction:
    return QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom


def _entries(view: View[Any], kind: type[Settings]) -> dict[Group, list[_Entry]]:
    groups: dict[Group, list[_Entry]] = {group: [] for group in view.groups}
    for name, field in fields(kind).items():
        if control := field.control:
            factory = view.editors.get(name) or editor_for(field, control)
            groups.setdefault(control.group, []).append(
                _Entry(name, partial(factory, view.host), control.when)
            )
    for offers in _rows(view.buttons()):
        offer = offers[0]
        entries = groups.setdefault(offer.group, [])
        places = [
            index + 1 for index, entry in enumerate(entries) if offer.after and entry.name == offer.after
        ]
        entry = _Entry(offer.after, partial(_buttons, offers), offer.when)
        entries.insert(max(places, default=len(entries)), entry)
    return groups


def _rows(offers: Sequence[Button]) -> list[list[Button]]:
    """Two short buttons that belong together share a row."""
    rows: list[list[Button]] = []
    for offer in offers:
        last = rows[-1][0] if rows and len(rows[-1]) == 1 else None
        together = last and (last.group, last.after, last.when) == (offer.group, offer.after, offer.when)
        if last and together and len(_(last.label) + _(offer.label)) <= _ROW:
            rows[-1].append(offer)
        else:
            rows.append([offer])
    return rows


def _buttons(offers: list[Button]) -> QWidget:
    hbox(row := QWidget(), *(button(_(offer.label), offer.action) for offer in offers), margins=0)
    return row
