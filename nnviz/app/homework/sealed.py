"""What an assignment shows in a frame's place. Nothing in it can be changed, or asked for its formula."""

from collections.abc import Mapping
from typing import NamedTuple

from nnviz.core.formula import Explanation, Id, Num, ids_of
from nnviz.core.frame import Frame
from nnviz.core.settings import Settings
from nnviz.core.study.questions import asked


class Sealed(NamedTuple):
    frame: Frame[Settings]  # for the pictures
    card: Explanation | None
    hidden: frozenset[Id]  # in the pictures
    blanks: frozenset[Id]  # on the card
    own: Mapping[Id, Num] = {}  # what the student typed for some of the hidden numbers


def sealed_as_it_is(frame: Frame[Settings], asking: bool) -> Sealed:
    hidden = frame.hidden_with(ids_of(asked(frame) if asking else ()))
    return Sealed(frame, frame.explanation(), hidden, hidden)
