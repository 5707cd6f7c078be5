"""The view of `descent`, and its controls for the surface, the start and each optimiser's own settings."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import msgspec
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QLineEdit

from nnviz.controls.editors import Column, NumberRow
from nnviz.controls.fields import Choice, NumberField, label, labelled
from nnviz.controls.view import Button, Editors, Picture, View
from nnviz.core.settings import DATA, LEARNING, VIEW, Control, replaced
from nnviz.drawing.host import Host
from nnviz.drawing.layout import Fixed, columns, rows
from nnviz.formats.errors import InputError
from nnviz.formats.expression import LONGEST, FormulaError
from nnviz.i18n import C_, N_, _
from nnviz.model.optimizers import BETA2, EPSILON, MEMORY
from nnviz.panels.descent.scene import DescentFrame
from nnviz.panels.descent.scene.comparison import walker_for
from nnviz.panels.descent.scene.landscapes import LANDSCAPES, TYPED, landscape
from nnviz.panels.descent.scene.settings import OPTIMIZERS, OWN, SURFACE, TAMING, DescentSettings, Own
from nnviz.panels.descent.view import sides
from nnviz.panels.descent.view.flat import draw_curve, draw_map
from nnviz.panels.descent.view.relief import draw_relief

_FIRST_FORMULA = "x^2 + 2y^2 + 2sin(2x)"
_OWN = {
    "learning_rate": Control(N_("Its learning rate η"), OWN, slider=(1e-4, 10), log=True, empty=N_("shared")),
    "beta": Control(N_("Momentum β"), OWN, slider=(0, 0.99)),
    "beta2": Control(N_("Decay β₂"), OWN, slider=(0.5, 0.999)),
    "epsilon": Control(N_("Constant ε"), OWN),
}
_LEAST_HEIGHT = 165  # of a picture at the side
_TWO_ABREAST = 420  # the least width for two of them


class SurfaceEditor(Column):
    """A named surface shows its formula, to be changed. A mistake is selected, and the picture stays."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._shown = self._surface = ""
        self.choice = Choice({**{name: _(place.label) for name, place in LANDSCAPES.items()}, "": _(TYPED)})
        self.choice.setAccessibleName(_("Surface"))
        self.choice.setMinimumWidth(40)
        self.choice.chosen.connect(self._choose)
        self.line = QLineEdit(placeholderText=_("Type f(x, y)"), maxLength=LONGEST + 1)
        self.line.setAccessibleName(_("Formula"))
        self.line.editingFinished.connect(self._enter)
        self.mistake = label(name="note")
        for widget in (self.choice, self.line, self.mistake):
            self.rows.addWidget(widget)
        self.mistake.hide()

    def show_settings(self, settings: DescentSettings) -> None:
        place = settings.landscape
        self.choice.show_value(place.name)
        if settings.surface != self._surface:
            self._surface, self._shown = settings.surface, place.formula
            self.line.setText(place.formula)
            self.line.setCursorPosition(0)
            self.mistake.hide()

    def _choose(self, name: str) -> None:
        self.host.edit(surface=name or self._shown or _FIRST_FORMULA)
        if not name:
            self.line.setFocus()
            self.line.selectAll()

    def _enter(self) -> None:
        text = self.line.text()
        self.mistake.hide()
        if text == self._shown or not text.strip():
            self.line.setText(self._shown)
            return
        try:
            landscape(text)
        except InputError as error:
            self.host.complain(str(error))
            if isinstance(error, FormulaError):
                self.mistake.setText(error.cause)
                self.mistake.show()
                self.line.setSelection(error.start, error.end - error.start)
        else:
            self.host.edit(surface=text)


class StartEditor(Column):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._start: tuple[float, ...] = ()
        self.fields = [NumberField(host), NumberField(host)]
        for i, field in enumerate(self.fields):
            field.entered.connect(partial(self._set, i))
        self.rows.addWidget(labelled(_(C_("descent", "Start")), *self.fields))

    def _set(self, i: int, value: float) -> None:
        self.host.edit(start=replaced(self._start, i, value))

    def show_settings(self, settings: DescentSettings) -> None:
        self._start = settings.start
        self.fields[1].setVisible(len(settings.start) == 2)
        parameters = settings.landscape.parameters
        for field, value, name in zip(self.fields, settings.start, parameters, strict=False):
            field.show_value(value)
            field.setAccessibleName(_("Start of {parameter}").format(parameter=name))


class OwnEditor(Column):
    """The settings of the optimiser that is being followed."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.choice = Choice({})
        self.choice.setMinimumWidth(40)
        self.choice.chosen.connect(lambda name: host.edit(follow=name))
        self.rows.addWidget(labelled(_("Optimiser"), self.choice))
        self.entries = {
            name: NumberRow(host, _(control.label), control, False, partial(self._set, name))
            for name, control in _OWN.items()
        }
        for entry in self.entries.values():
            self.rows.addWidget(entry)

    def _set(self, field: str, value: float | None) -> None:
        own = msgspec.structs.replace(self._own.get(self._name, Own()), **{field: value})
        self.host.edit(own=self._own | {self._name: own})

    def show_settings(self, settings: DescentSettings) -> None:
        followed = settings.follow.partition("/")[0]
        name = next((name for name in settings.optimizers if name == followed), settings.optimizers[0])
        self._name, self._own = name, settings.own
        self.choice.offer({key: _(OPTIMIZERS[key]) for key in settings.optimizers})
        self.choice.show_value(name)
        walker = walker_for(settings, name)
        self.entries["learning_rate"].show_value(walker.rate)
        self.entries["learning_rate"].field.show_value(settings.own.get(name, Own()).learning_rate)
        for field, value, is_used in (
            ("beta", walker.beta, "velocity" in MEMORY[name]),
            ("beta2", walker.beta2, name in BETA2),
            ("epsilon", walker.epsilon, name in EPSILON),
        ):
            self.entries[field].setVisible(is_used)
            self.entries[field].show_value(value)


class DescentView(View[DescentFrame]):
    hint = N_("Drag the starting dot or the learning rate, and every path changes at once. Play races them.")
    help = N_(
        "Each path is one optimiser walking downhill from the starting dot. Click an optimiser’s name to "
        "follow it: Step then shows its update as arrows, and its rule with the numbers. Drag the map to "
        "pan, and scroll to zoom. On a neuron’s loss, drag the points, click to add one, or right-click to "
        "remove one.\n"
        "Type any surface in x and y, such as x^2 + 2sin(3y), or a curve in theta. Where it is undefined, "
        "the map is blank."
    )
    card_height = 150
    groups = (SURFACE, LEARNING, DATA, OWN, TAMING, VIEW)
    editors: ClassVar[Editors] = {"surface": SurfaceEditor, "start": StartEditor, "own": OwnEditor}

    def pictures(self, frame: DescentFrame, area: QRectF, compact: bool) -> Sequence[Picture]:
        flat = len(frame.parameters) == 1
        surface = draw_curve if flat else draw_relief if frame.settings.show == "3d" else draw_map
        wanted = {"fit": sides.draw_fit} if frame.objective.fit else {}
        if frame.update and not flat and frame.update.name != "sgd":  # whose one arrow is on the map
            wanted["update"] = sides.draw_update
        wanted["losses"] = sides.draw_losses
        top, body = rows(area, Fixed(sides.standings_height(frame, area.width())), 1, gap=18)
        left, right = columns(body, 3, 2) if surface is draw_map or len(wanted) > 1 else columns(body, 2, 1)
        down = min(len(wanted), 2, max(1, int(right.height() // _LEAST_HEIGHT)))
        cells = rows(right, *[1] * down, gap=8)
        if len(wanted) == 3 and down == 2 and right.width() > _TWO_ABREAST:
            cells[1:] = columns(cells[1], 1, 1, gap=8)
        beside = (
            Picture(name, cell, draw) for (name, draw), cell in zip(wanted.items(), cells, strict=False)
        )
        return [Picture("standings", top, sides.draw_standings), Picture("surface", left, surface), *beside]

    def buttons(self) -> Sequence[Button]:
        host = self.host
        return (Button(N_("Reset them all"), OWN, lambda: host.edit(own={}), when=lambda s: bool(s.own)),)


VIEW_TYPE = DescentView
