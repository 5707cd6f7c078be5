"""What the pictures do to the settings."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPointF

from nnviz.drawing.handles import Editable
from nnviz.drawing.host import Host
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.values import INPUT, OLD


class Actions:
    """Those of a table work on the frame of the moment, since its handles are kept with its pixels."""

    def __init__(self, host: Host) -> None:
        self.host = host

    def editable(self, frame: Word2vecFrame, id: Any) -> Editable | None:
        """How to change this number, if it is one of a table's own."""
        if id is None or id[0] not in OLD:
            return None
        table, (row, column) = OLD.index(id[0]), id[1:]
        value = frame.values.old[table].item(row, column)
        return Editable(value, partial(self._set, table, row, column), paste=partial(self._paste, table, row))

    def _set(self, table: int, row: int, column: int, value: float) -> None:
        frame = self.host.frame()
        vector = frame.values.old[table][row].copy()
        vector[column] = value
        self.host.edit(**frame.with_vectors(table, {row: vector}))

    def _paste(self, table: int, first: int, text: str) -> None:
        """Whole vectors, from this row down."""
        frame = self.host.frame()
        height, width = frame.values.old[table].shape
        try:
            vectors = parse_matrix(text, width)
        except InputError as error:
            self.host.complain(str(error))
            return
        if len(vectors[0]) != width or first + len(vectors) > height:
            message = _("There is room here for {rows} rows of {columns} numbers.")
            self.host.complain(message.format(rows=height - first, columns=width))
        else:
            self.host.edit(**frame.with_vectors(table, dict(enumerate(vectors, first))))

    def count(self, frame: Word2vecFrame, row: int, count: float) -> None:
        self.host.edit(counts={**frame.settings.counts, frame.tokenized.words[row]: max(1, round(count))})

    def pick(self, row: int, at: QPointF) -> None:
        self.host.edit(**self.host.frame().with_pick(row))

    def go_to(self, token: int, at: QPointF) -> None:
        if (position := self.host.frame().position_of(token)) is not None:
            self.host.go(position)

    def move(self, frame: Word2vecFrame, row: int, by: Array) -> None:
        """Moves a word within the plane of the map."""
        vector = frame.values.old.inputs[row] + by @ frame.chart.plane.axes
        self.host.edit(**frame.with_vectors(INPUT, {row: vector.round(2)}))

    def train_on(self, epochs: int) -> None:
        position = self.host.frame().position
        self.host.edit(epochs=epochs)
        self.host.go(position)
        self.host.play()
