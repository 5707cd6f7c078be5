"""A student's own numbers, which follow from the enrolment number alone. Free of Qt."""

import hashlib
import re
import unicodedata
from dataclasses import replace

from nnviz.app.document.lesson import Slide
from nnviz.core.scene import open_exercise


def enrolment_key(typed: str) -> str:
    """The same for one number however it is typed: “00.123-x” and “123 X” give “123x”. It may be empty."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", typed).casefold()))
    return re.sub(r"(?<!\d)0+(?=\d)", "", plain)


def seed_for(enrolment: str, place: int) -> int:
    """For the slide at this place of the assignment. Submitted files depend on it, so it must stay."""
    digest = hashlib.sha256(f"{place}:{enrolment_key(enrolment)}".encode()).digest()
    return 1 + int.from_bytes(digest[:4], "big") % (2**31 - 1)


def with_own_numbers(slide: Slide, enrolment: str, place: int) -> Slide:
    """The slide's exercise alone. An example that has no other numbers is the same for everyone."""
    slide, seed = replace(slide, name="", question=None, challenge=None), seed_for(enrolment, place)
    if (scene := open_exercise(slide.state, seed)) is None:
        return slide
    return replace(slide.after_edit(seed), state=replace(scene.state(), position=slide.state.position))
