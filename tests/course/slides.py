"""The slides of the course, what a student reads on them, and what the model computes for them."""

from dataclasses import replace
from functools import cache

import pytest

from nnviz import RESOURCES
from nnviz.app.document.lesson_file import read_lesson
from nnviz.core.markup import parse
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import edited
from nnviz.panels.registry import TEXT, panel_of
from tests.support import seek, terms_in

LANGUAGES = ("en", "pt_BR")
COURSE = {
    language: [read_lesson(path).slides for path in sorted((RESOURCES / "lessons" / language).glob("*.json"))]
    for language in LANGUAGES
}
SLIDES = {language: [slide for lesson in COURSE[language] for slide in lesson] for language in LANGUAGES}
TITLES = [slide.words()[0] for slide in SLIDES["en"]]
ENGLISH = dict(
    pair.split(":")
    for pair in [
        "sol:sun",
        "lua:moon",
        "dia:day",
        "noite:night",
        "gato:cat",
        "cachorro:dog",
        "cão:dog",
        "pássaro:bird",
        "corre:runs",
        "o:the",
        "dorme:sleeps",
        "late:barks",
        "preto:black",
        "pelo:through",
        "jardim:garden",
        "rei:king",
        "rainha:queen",
        "frança:france",
        "japão:japan",
        "tóquio:tokyo",
    ]
)
EXPLORING = ("mode", "compared", "analogy")  # the settings in which two looks at the same embeddings differ

each_language = pytest.mark.parametrize("language", LANGUAGES)
_trained = {}


def each(wanted=lambda slide: True):
    """Runs a test on these slides, by `lesson` and `index`."""
    places = [
        pytest.param(lesson, index, id=f"{lesson + 1}.{index + 1}")
        for lesson, slides in enumerate(COURSE["en"])
        for index, slide in enumerate(slides)
        if wanted(slide)
    ]
    return pytest.mark.parametrize(("lesson", "index"), places)


def scene_at(settings, position):
    """Training is slow, so each run is made once, and goes on from where it has been."""
    panel = panel_of(settings)
    if position == "end":
        position = open_scene(State(settings)).end
    stored = panel.id == "digits"  # opened at its end, it has a stored run
    reached = [
        state
        for state in _trained.get(panel, ())
        if (state.position == position or (state.position < position and not stored))
        and all(name in EXPLORING for name in settings.differences(state.settings))
    ]
    start = max(reached, key=lambda state: state.position, default=State(settings, position if stored else 0))
    scene = seek(open_scene(replace(start, settings=settings)), position)
    if scene.run_type and not (reached and start.position == position):
        _trained.setdefault(panel, []).append(scene.state())
    return scene


class Shown:
    """Some settings at a position. The keys of the panel's JSON export are its attributes."""

    def __init__(self, language, settings, position):
        self.language, self.given, self.position = language, settings, position
        scene = scene_at(settings, position)
        self.end, self.frame = scene.end, scene.frame()
        vars(self).update(self.frame.numbers())

    def but(self, position=None, **changes):
        """What one sees on trying something."""
        return Shown(
            self.language, edited(self.given, changes), self.position if position is None else position
        )

    def slide(self, title):
        return shown(self.language, SLIDES[self.language][TITLES.index(title)])

    def solved(self, title):
        return solved(self.language, SLIDES[self.language][TITLES.index(title)])

    def word(self, portuguese):
        return ENGLISH[portuguese] if self.language == "en" else portuguese


@cache
def shown(language, slide):
    found = Shown(language, slide.state.settings, slide.until or 0)
    found.goals = slide.challenge.goals if slide.challenge else ()
    return found


@cache
def solved(language, slide):
    """The slide as its challenge's solution leaves it."""
    solution = slide.challenge.solution
    position = slide.state.position if solution.position is None else solution.position
    return Shown(language, edited(slide.state.settings, solution.settings), position)


def limits(s):
    """The bounds that a challenge's goals set, in order and each once, to hold its words to them."""
    bounds = (bound for goal in s.goals for bound in (goal.least, goal.most) if bound is not None)
    return [*dict.fromkeys(bounds)]


def said(slide):
    """The lines on the stage."""
    text = slide.state.settings.text if slide.panel == TEXT else ""
    return [*slide.words(), *(line.removeprefix("- ") for line in text.splitlines() if "```" not in line)]


def fields_of(slide):
    """All its words, by the fields of `Facts`."""
    found = {"words": [*said(slide), slide.notes], "why": [slide.why], "question": [], "challenge": []}
    if question := slide.question:
        choices = [text for choice in question.choices for text in (choice.text, choice.reason)]
        found["question"] = [question.text, *choices, question.reason]
    if challenge := slide.challenge:
        found["challenge"] = [challenge.text, *(goal.text for goal in challenge.goals), challenge.hint]
    return {name: "\n".join(texts) for name, texts in found.items()}


def read_by_students(slide):
    texts = fields_of(slide)
    return [*said(slide), texts["why"], texts["question"], texts["challenge"]]


@cache
def introduced(language):
    """For each slide, the glossary's terms that have stood in bold on it or before it."""
    known, found = frozenset(), {}
    for slide in SLIDES[language]:
        spans = (span for text in read_by_students(slide) for block in parse(text) for span in block.spans)
        known = found[slide] = known.union(*(terms_in(span.plain, language) for span in spans if span.bold))
    return found
