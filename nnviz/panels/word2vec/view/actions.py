"""Editing a table's numbers. It works on the frame of the moment, since handles are kept with the pixels."""

from functools import partial

from nnviz.core.formula import Id
from nnviz.drawing.handles import Editable
from nnviz.drawing.host import Host
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.i18n import _
from nnviz.panels.word2vec.scene.frame import Word2vecFrame
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT


def editable(host: Host, frame: Word2vecFrame, id: Id | None) -> Editable | None:
    """How to change this number, if it is one of a table's own."""
    for table in (INPUT, OUTPUT):
        if place := frame.values.vectors[table].index_of(id):
            row, column = place
            change, paste = partial(_set, host, table, row, column), partial(_paste, host, table, row)
            return Editable(frame.values.old[table].item(place), change, paste=paste)
    return None


def _set(host: Host, table: int, row: int, column: int, value: float) -> None:
    frame = host.frame_as(Word2vecFrame)
    vector = frame.values.old[table][row].copy()
    vector[column] = value
    host.edit(**frame.with_vectors(table, {row: vector}))


def _paste(host: Host, table: int, first: int, text: str) -> None:
    """Whole vectors, from this row down."""
    frame = host.frame_as(Word2vecFrame)
    height, width = frame.values.old[table].shape
    try:
        vectors = parse_matrix(text, width)
    except InputError as error:
        host.complain(str(error))
        return
    if len(vectors[0]) != width or first + len(vectors) > height:
        message = _("There is room here for {rows} rows of {columns} numbers.")
        host.complain(message.format(rows=height - first, columns=width))
    else:
        host.edit(**frame.with_vectors(table, dict(enumerate(vectors, first))))
