"""What the pictures do to the settings."""

from functools import partial

from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.scenes.formula import Id
from nnviz.scenes.word2vec.frame import Word2vecFrame
from nnviz.scenes.word2vec.values import INPUT, OLD
from nnviz.widgets.handles import Editable
from nnviz.widgets.view import Host


class Actions:
    def __init__(self, host: Host) -> None:
        self.host = host

    def editable(self, frame: Word2vecFrame, id: Id) -> Editable | None:
        """How to change this number, if it is one that the user gives."""
        match id:
            case ("v" | "u" as kind, int(row), int(column)):
                table = OLD.index(kind)
                old = frame.values.old[table][row]

                def change(value: float) -> None:
                    vector = old.copy()
                    vector[column] = value
                    self.host.edit(**frame.with_vectors(table, {row: vector}))

                return Editable(float(old[column]), change, paste=partial(self.paste, frame, table, row))
            case ("count", int(row)):
                word, counts = frame.material.words[row], frame.settings.counts
                return Editable(
                    frame.values("count", row).value,
                    lambda count: self.host.edit(counts={**counts, word: max(1, round(count))}),
                    step=1,
                )
        return None

    def paste(self, frame: Word2vecFrame, table: int, first: int, text: str) -> None:
        """Whole vectors, from this row down."""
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

    def move(self, frame: Word2vecFrame, row: int, by: Array) -> None:
        """Moves a word within the plane of the map."""
        vector = frame.values.old.inputs[row] + by @ frame.chart.plane.axes
        self.host.edit(**frame.with_vectors(INPUT, {row: vector.round(2)}))

    def train_on(self, epochs: int) -> None:
        position = self.host.frame().position
        self.host.edit(epochs=epochs)
        self.host.go(position)
        self.host.play()
