"""What a lesson asks, and how good a student's answers to it are. Free of Qt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from nnviz.app.document.lesson import Answer, Kind, Slide
from nnviz.core.frame import Frame
from nnviz.core.scene import AnyScene, State, open_scene
from nnviz.core.settings import Settings
from nnviz.core.study.challenges import standing_of
from nnviz.core.study.questions import asked, verdicts
from nnviz.formats.errors import InputError

_MOST_STEPS = 200  # of one slide, that are looked at


class Verdict(Enum):
    RIGHT = auto()
    WRONG = auto()
    UNANSWERED = auto()
    NO_KEY = auto()  # it was answered, and the lesson does not say what is right


class Item(NamedTuple):
    """One thing to answer."""

    slide: Slide  # the lesson's; for a step, at that step's position
    kind: Kind
    place: int | None  # of that slide in the lesson, from 0


class Outcome(NamedTuple):
    item: Item
    answer: Answer | None
    verdict: Verdict

    @property
    def earned(self) -> bool:
        """Whether it is right, and the student's own work."""
        return self.verdict is Verdict.RIGHT and self.answer is not None and not self.answer.shown


def items(slides: Sequence[Slide]) -> list[Item]:
    """In the order in which a student meets them."""
    found = []
    for place, slide in enumerate(slides):
        if slide.question:
            found.append(Item(slide, "question", place))
        if slide.ask:
            found += [Item(step, "step", place) for step, _frame in asked_steps(slide)]
        if slide.challenge:
            found.append(Item(slide, "challenge", place))
    return found


def item_of(answer: Answer, slides: Sequence[Slide]) -> Item:
    """What it answers. A step has the numbers that the student saw, and so does what the lesson has lost."""
    place = next((place for place, slide in enumerate(slides) if slide.key is answer.slide.key), None)
    if place is None or answer.kind == "step" or not getattr(slides[place], answer.kind):
        return Item(answer.slide, answer.kind, place)
    return Item(slides[place], answer.kind, place)


def judge(item: Item, answer: Answer | None) -> Verdict:
    """By the item's own numbers, key and goals, whatever the answer's copy of its slide says."""
    question, challenge, start = item.slide.question, item.slide.challenge, item.slide.state
    if answer is None or not (answer.typed or (item.kind == "challenge" and answer.tries)):
        return Verdict.UNANSWERED
    try:
        if item.kind == "step":
            right = all(verdicts(_reached(start).frame(), answer.typed))
        elif item.kind == "question" and question and question.has_key:
            right = question.accepts(answer.typed)
        elif item.kind == "challenge" and challenge:
            same_panel = answer.slide.panel is item.slide.panel
            right = same_panel and standing_of(challenge, start, _reached(answer.slide.state)).solved
        else:
            return Verdict.NO_KEY
    except InputError:  # it cannot be read, or no longer fits
        right = False
    return Verdict.RIGHT if right else Verdict.WRONG


def outcomes(slides: Sequence[Slide], answers: Sequence[Answer]) -> list[Outcome]:
    """One for each item. Here a step that was worked with other numbers counts, if its own were not."""
    by_slide = defaultdict[object, list[Answer]](list)
    for answer in answers:
        by_slide[answer.slide.key].append(answer)
    found = []
    for item in items(slides):
        own = next(
            (one for one in answers if (one.tries or one.shown) and one.is_to(item.slide, item.kind)), None
        )
        if own or item.kind != "step":
            found.append(Outcome(item, own, judge(item, own)))
            continue
        step = int(item.slide.state.position)
        twins = (one for one in by_slide[item.slide.key] if one.kind == "step" and (one.typed or one.shown))
        twin = next((one for one in twins if int(one.slide.state.position) == step), None)
        found.append(Outcome(item, twin, judge(item_of(twin, slides) if twin else item, twin)))
    return found


def asked_steps(slide: Slide) -> Iterator[tuple[Slide, Frame[Settings]]]:
    """The slide at each position that asks for something, with its frame."""
    scene, first = _reached(slide.state), int(slide.state.position)
    last = (
        first if scene.pacing.endless else min(scene.end if slide.until is None else slide.until, scene.end)
    )
    for position in range(first, max(first, min(int(last), first + _MOST_STEPS)) + 1):
        list(scene.seek(position))
        if asked(scene.frame()):
            yield replace(slide, state=replace(slide.state, position=position)), scene.frame()


def _reached(state: State) -> AnyScene:
    scene = open_scene(state)
    list(scene.seek(state.position))
    return scene
