"""A lesson: its slides, each panel's working state, and a student's work. Immutable, and free of Qt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from nnviz.core.scene import State
from nnviz.core.study.captions import holds_for
from nnviz.core.study.homework import Homework, Points
from nnviz.core.study.tasks import Challenge, Question
from nnviz.i18n import _
from nnviz.panels.registry import HOME, TEXT, Panel, panel_of

MOST_SLIDES, LONGEST_TEXT = 500, 80_000
MOST_TRIES = 100  # that are kept of one answer
Kind = Literal["step", "question", "challenge"]


@dataclass(frozen=True, eq=False)
class Slide:
    state: State
    title: str = ""
    caption: str = ""
    notes: str = ""  # for the teacher alone
    controls: tuple[str, ...] | None = None  # the settings that stay on offer; None for all
    until: float | None = None  # where a clicker leaves it for the next slide; by default its end
    ask: bool = False  # each step's result is hidden until it is revealed
    exercise: int | None = None  # the seed of its numbers, if they are an exercise's
    name: str = ""  # a preset's, as in `panel/name`
    language: str = ""  # of a preset's text, if it has one
    why: str = ""  # the explanation, for students
    question: Question | None = None  # asked before the slide plays
    challenge: Challenge | None = None
    points: Points = field(default_factory=Points)  # in an assignment
    key: object = field(default_factory=object)  # the same through all changes to one slide

    @property
    def panel(self) -> Panel:
        return panel_of(self.state.settings)

    @property
    def of_words(self) -> bool:
        """Whether it is a slide of words. That draws its own title, and changes as it is written."""
        return self.panel is TEXT

    def words(self) -> tuple[str, str]:
        """The title and the caption to show. A preset's are translated."""
        title, caption = (_(self.title), _(self.caption)) if self.name else (self.title, self.caption)
        written = self.state.settings.value_of("title") if self.of_words else ""
        return title or written or _(self.panel.title), caption

    def copy(self) -> "Slide":
        """Another slide just like it, with its words as they read now."""
        title, caption = self.words()
        title = title if self.name else self.title
        return replace(self, title=title, caption=caption, name="", language="", key=object())

    def after_edit(self, exercise: int | None = None) -> "Slide":
        """A preset's words may no longer be true, nor, in a new `exercise`, a slide's that quote it."""
        if self.name:
            return Slide(self.state, ask=self.ask, exercise=exercise)
        caption, why = (
            text if not exercise or holds_for(text, self.state, [exercise]) else ""
            for text in (self.caption, self.why)
        )
        return replace(self, exercise=exercise, caption=caption, why=why)


@dataclass(frozen=True, eq=False)
class Answer:
    """What a student answered, or only a comment. It is checked again whenever it is shown."""

    slide: Slide  # as it was on screen, which is a challenge's answer. It has the key of the lesson's slide
    typed: str = ""  # the last try. For a choice, its place among the choices, from 0
    tries: int = 0
    comment: str = ""
    kind: Kind = "step"
    earlier: tuple[str, ...] = ()  # the tries before the last
    shown: bool = False  # the result was on screen before it was answered rightly

    def tried(self, slide: Slide, typed: str, shown: bool) -> "Answer":
        """With one more try, typed at `slide`, whose result may have been `shown` by then."""
        earlier = (*self.earlier, self.typed)[-MOST_TRIES:] if self.typed else ()
        shown = self.shown or shown
        return replace(self, slide=slide, typed=typed, tries=self.tries + 1, earlier=earlier, shown=shown)

    def is_to(self, slide: Slide, kind: Kind) -> bool:
        """A step is known by its numbers, wherever it is shown; a question or a challenge by its slide."""
        if kind != "step":
            return self.kind == kind and self.slide.key is slide.key
        own, other = self.slide.state, slide.state
        return (
            self.kind == kind and int(own.position) == int(other.position) and own.settings == other.settings
        )


@dataclass(frozen=True, eq=False)
class Lesson:
    slides: tuple[Slide, ...] = ()
    panels: Mapping[str, Slide] = field(default_factory=dict)
    current: str = HOME  # the panel on show, unless a slide is
    slide: int | None = None
    experiment: Slide | None = None  # that slide as it is on screen, if it has been played with
    student: str = ""
    answers: tuple[Answer, ...] = ()
    homework: Homework = field(default_factory=Homework)
    study: bool = False  # it opens with the author's tools out of sight
    course: str = ""  # its number, if it comes straight from the course. No file holds this or the next
    resumes: bool = True  # a lesson of the course opens where the student stopped

    @property
    def shown(self) -> Slide | None:
        """None if the current panel has yet to be opened."""
        if self.slide is None:
            return self.panels.get(self.current)
        return self.experiment or self.slides[self.slide]

    def for_students(self) -> "Lesson":
        """Without the notes or anyone's answers and, if it has slides, without what was only tried out."""
        if self.slides:
            return Lesson(tuple(replace(slide, notes="") for slide in self.slides), slide=0, study=True)
        return Lesson().showing(replace(self.shown, notes="")) if self.shown else Lesson(current=self.current)

    def showing(self, slide: Slide) -> "Lesson":
        """With `slide` in place of what is on show."""
        if self.slide is not None:
            return replace(self, experiment=slide)
        return replace(self, panels={**self.panels, slide.panel.id: slide}, current=slide.panel.id)
