"""What a lesson file holds for homework: the points of a slide's tasks, and the rules of an assignment."""

from typing import Annotated

from msgspec import Meta, Struct

MOST_POINTS, MOST_ALLOWED_TRIES, LONGEST_ENROLMENT = 1000, 99, 40
_Points = Annotated[float, Meta(ge=0, le=MOST_POINTS)]


class Points(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What each of a slide's tasks is worth. An exercise's points are shared equally among its steps."""

    exercise: _Points = 1.0
    question: _Points = 1.0
    challenge: _Points = 1.0


class Homework(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The rules, which a teacher's lesson keeps, and is marked by. A student's copy binds only its window."""

    tries: Annotated[int, Meta(ge=0, le=MOST_ALLOWED_TRIES)] = 3  # at each step; 0 for any number
    hints: bool = False
    assigned: bool = False  # this is a student's copy, and not the teacher's lesson
    enrolment: Annotated[str, Meta(max_length=LONGEST_ENROLMENT)] = ""  # as the student typed it
