"""A student's tries at the step, the question or the challenge that a store has on show."""

from dataclasses import replace

from nnviz.app.document.lesson import Answer, Kind, Slide
from nnviz.app.document.store import Store


def answer_to(store: Store, kind: Kind) -> Answer | None:
    shown = store.capture() if kind == "step" else store.heading
    # Two exercises of an assignment may draw the same numbers, and each has its own answers.
    own = (one for one in store.answers if one.slide.key is shown.key or not store.homework.assigned)
    return next((answer for answer in own if answer.is_to(shown, kind)), None)


def keep_try(store: Store, kind: Kind, typed: str = "") -> None:
    """The same words again are no new try."""
    shown = _as_answered(store)
    before = answer_to(store, kind) or Answer(shown, kind=kind)
    if typed != before.typed or kind == "challenge":
        watched = kind == "step" and not store.homework.assigned
        seen = watched and store.sightings.has_shown(store.heading.key, store.scene, store.answers)
        _keep(store, before, before.tried(shown, typed, seen))


def keep_shown(store: Store, kind: Kind) -> None:
    """Keeps that the result was shown before the student had found it."""
    before = answer_to(store, kind) or Answer(_as_answered(store), kind=kind)
    if not (before.shown or store.homework.assigned):  # an assignment shows none
        _keep(store, before, replace(before, shown=True))


def _as_answered(store: Store) -> Slide:
    """What is on show, as an answer holds it."""
    return replace(store.capture().copy(), notes="", key=store.heading.key)


def _keep(store: Store, before: Answer, answer: Answer) -> None:
    store.hand_in(store.student, [*(other for other in store.answers if other is not before), answer])
