"""The controls and the table dialog of a view whose settings are `SupervisedSettings`."""

import re
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QLineEdit, QWidget

from nnviz.controls.editors import Column
from nnviz.controls.fields import Stepper, button, labelled
from nnviz.controls.table_chooser import TableChooser
from nnviz.controls.view import Button, Editors, View
from nnviz.core.settings import DATA, Changes
from nnviz.core.supervised.learning import LAST_SEED
from nnviz.core.supervised.problem import iris
from nnviz.core.supervised.settings import (
    CHOICE,
    MORE,
    MOST_LAYERS,
    PLAIN_FEATURES,
    SupervisedSettings,
)
from nnviz.drawing.host import F, Host
from nnviz.formats.table import Table
from nnviz.i18n import N_, _


class HiddenEditor(Column):
    """The number of hidden layers, and their widths to type."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._hidden: tuple[int, ...] = ()
        self.layers = Stepper(_("Hidden layers"), 0, MOST_LAYERS)
        self.layers.stepped.connect(lambda count: host.edit(hidden=with_depth(self._hidden, count)))
        self.rows.addWidget(labelled(_("Hidden layers"), self.layers))
        self.widths = QLineEdit()
        self.widths.setObjectName("widths")
        self.widths.editingFinished.connect(self._typed)
        self.rows.addWidget(labelled(_("Neurons"), self.widths))

    def show_settings(self, settings: SupervisedSettings) -> None:
        self._hidden = settings.hidden
        self.layers.show_value(len(settings.hidden))
        self.widths.setText("-".join(map(str, settings.hidden)))
        self.widths.setCursorPosition(0)

    def _typed(self) -> None:
        words = re.findall(r"[^\s,;\-\[\]]+", self.widths.text())
        self.host.edit(hidden=[int(word) if word.isdecimal() and len(word) < 9 else word for word in words])


class ColumnsEditor(Column):
    """A button that opens the table's dialog."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.add(button(_("Choose the columns…"), self._choose))

    def show_settings(self, settings: SupervisedSettings) -> None:
        """The dialog reads them when it opens."""

    def _choose(self) -> None:
        frame = self.host.frame()
        present = {name: frame.settings.value_of(name) for name in CHOICE}
        table = iris() if frame.settings.value_of("dataset") == "iris" else frame.data
        if chosen := _chosen(None, table, present):
            numbers = [column for column in table.find(chosen["columns"]) if column.numeric]
            planar = len(numbers) == len(chosen["columns"]) == 2 and not chosen["categories"]
            self.host.edit(**chosen, **({} if planar else {"features": PLAIN_FEATURES}))


def _chosen(parent: QWidget | None, data: Table, changes: Changes) -> Changes | None:
    dialog = TableChooser(parent, data, changes)
    return {**changes, **dialog.choice()} if dialog.run() else None


def with_depth(hidden: tuple[int, ...], count: int) -> tuple[int, ...]:
    return (*hidden, *(hidden[-1:] or (4,)))[:count]


def replay(host: Host) -> None:
    host.restart()
    host.play()


def reseed(host: Host, name: str) -> None:
    host.edit(**{name: (host.frame().settings.value_of(name) + 1) % (LAST_SEED + 1)})


class SupervisedView(View[F]):
    editors: ClassVar[Editors] = {"hidden": HiddenEditor, "columns": ColumnsEditor}

    def buttons(self) -> Sequence[Button]:
        return (
            Button(N_("Open a table…"), DATA, self.host.open_data, after="dataset"),
            Button(
                N_("Resample the data"),
                MORE,
                partial(reseed, self.host, "data_seed"),
                "size",
                when=lambda s: s.dataset not in ("xor-points", "blank"),
            ),
        )

    def choose(self, parent: QWidget | None, data: Table, changes: Changes) -> Changes | None:
        return _chosen(parent, data, changes)
