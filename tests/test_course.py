"""The ready course: complete in both languages, true to what the model computes, and fit for a projector."""

import re
from dataclasses import replace
from functools import cache

import msgspec
import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from nnviz import RESOURCES, i18n
from nnviz.app.document.lesson_file import read_lesson
from nnviz.app.document.presets import presets
from nnviz.app.export.figures import painting_of
from nnviz.app.look import SMALLEST_TYPE
from nnviz.controls.painting import SMALLEST
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import edited, fields
from nnviz.core.study.questions import asked
from nnviz.drawing.theme import LIGHT, SMALL
from nnviz.formats.tex import formula_svg
from nnviz.panels.registry import PANELS, TEXT, panel_of
from tests.course_facts import FACTS, YEARS
from tests.examples import EXAMPLES
from tests.support import layout_faults, seek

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
    ]
)
FIGURE = re.compile(r"−?(?<![A-Za-z\d])\d+(?:[.,\u202f]\d+)*")  # not the 2 of L2 or word2vec
EXPLORING = ("mode", "compared")  # the settings in which two looks at the same embeddings differ
# What follows from a sentence in another language: its words' order, and the head that finds its clue.
WITH_SENTENCES = {
    "attention": ("tokens", "features", "vectors", "word"),
    "context": ("sentences", "word", "layer", "head"),
}
HEIGHT = SMALL / SMALLEST_TYPE  # of the stage when presenting, in units

each_language = pytest.mark.parametrize("language", LANGUAGES)
each_slide = pytest.mark.parametrize(
    ("lesson", "index"),
    [
        pytest.param(lesson, index, id=f"{lesson + 1}.{index + 1}")
        for lesson, slides in enumerate(COURSE["en"])
        for index in range(len(slides))
    ],
)
_trained = {}


def scene_at(settings, position):
    """Training is slow, so each run is made once."""
    panel = panel_of(settings)
    for state in _trained.get((panel, position), ()):
        if all(name in EXPLORING for name in settings.differences(state.settings)):
            return seek(open_scene(replace(state, settings=settings)), position)
    start = position if panel.id == "digits" else 0  # opened at its end, it has a stored run
    scene = seek(open_scene(State(settings, start)), position)
    if scene.run_type:
        _trained.setdefault((panel, position), []).append(scene.state())
    return scene


class Shown:
    """Some settings at a position. The keys of the panel's JSON export are its attributes."""

    def __init__(self, language, settings, position):
        self.language, self.given, self.position = language, settings, position
        scene = scene_at(settings, position)
        self.end, self.frame = scene.end, scene.frame()
        vars(self).update(self.frame.numbers())

    def but(self, position=None, **changes):
        """What the teacher sees on trying something."""
        return Shown(
            self.language, edited(self.given, changes), self.position if position is None else position
        )

    def slide(self, title):
        return shown(self.language, SLIDES[self.language][TITLES.index(title)])

    def word(self, portuguese):
        return ENGLISH[portuguese] if self.language == "en" else portuguese


@cache
def shown(language, slide):
    return Shown(language, slide.state.settings, slide.until or 0)


def said(slide):
    """The lines that the class reads."""
    text = slide.state.settings.text if slide.panel == TEXT else ""
    return [*slide.words(), *(line.removeprefix("- ") for line in text.splitlines())]


def quotes(figure, value):
    """Whether `figure` is `value`, rounded, as the application writes it in the present language."""
    if places := len(figure.partition(i18n.decimal_mark())[2]):
        return figure == i18n.number(value, places)
    return figure == i18n.integer(round(value)) and (abs(value) >= 10 or abs(value - round(value)) < 1e-9)


def steps(slide):
    """Where a clicker stops. Training plays from its first position to its last."""
    first, last = int(slide.state.position), int(slide.until or 0)
    return sorted({first, last}) if open_scene(slide.state).run_type else list(range(first, last + 1))


def in_english(settings):
    """A worked example, with its own words translated."""
    own = settings.differences(type(settings)())
    return msgspec.structs.replace(settings, **{name: translated(getattr(settings, name)) for name in own})


def translated(value):
    if isinstance(value, dict):
        return {translated(key): entry for key, entry in value.items()}
    return (
        re.sub(r"\w+", lambda word: ENGLISH.get(word[0], word[0]), value) if isinstance(value, str) else value
    )


@each_language
def test_eight_lessons_each_begin_with_words_for_the_welcome_screen(language):
    assert len(COURSE[language]) == 8
    for slides in COURSE[language]:
        assert 8 <= len(slides) <= 15
        cover = slides[0].state.settings
        assert slides[0].panel == TEXT
        assert cover.title
        assert 0 < len(cover.text) < 130


@each_language
def test_every_panel_is_used(language):
    assert {slide.panel.id for slide in SLIDES[language]} == {*PANELS, TEXT.id}


@each_language
@pytest.mark.parametrize("example", EXAMPLES)
def test_every_worked_example_is_used_and_credited(example, language):
    (wanted,) = (presets(panel)[example].state.settings for panel in PANELS if example in presets(panel))
    kind = type(wanted)
    wanted = in_english(wanted) if language == "en" else wanted
    # A slide may leave out the article's misprints, and fix a mask that the example leaves to chance.
    free = {"printed"} | ({"mask"} if example == "dropout-inference" else set())
    using = [
        slide
        for slide in SLIDES[language]
        if type(slide.state.settings) is kind
        and all(
            name in free or fields(kind)[name].cosmetic for name in wanted.differences(slide.state.settings)
        )
    ]
    assert using
    assert all("Frank Alcantara" in slide.notes for slide in using)


def test_the_languages_have_the_same_structure():
    assert [len(slides) for slides in COURSE["en"]] == [len(slides) for slides in COURSE["pt_BR"]]
    for english, portuguese in zip(*SLIDES.values(), strict=True):
        shapes = [(s.panel, s.state.position, s.until, s.ask, s.controls) for s in (english, portuguese)]
        assert shapes[0] == shapes[1]
        assert english.notes != portuguese.notes
        for name in english.state.settings.differences(portuguese.state.settings):
            if english.panel.id in WITH_SENTENCES:
                assert name in WITH_SENTENCES[english.panel.id]
                continue
            assert english.panel.id in ("text", "word2vec", "huffman", "embeddings")
            assert isinstance(getattr(english.state.settings, name), str | dict), f"{name} is not words"


def test_every_check_has_its_slide():
    for facts, slides in zip(FACTS, COURSE["en"], strict=True):
        titles = [slide.words()[0] for slide in slides]
        assert len(set(titles)) == len(titles)
        assert set(facts) <= set(titles)


@pytest.mark.parametrize(
    ("figure", "value", "language", "right"),
    [
        ("0.574", 0.57444, "en", True),
        ("−0,09", -0.09, "pt_BR", True),
        ("100\u202f000", 100_000, "pt_BR", True),
        ("0.575", 0.57444, "en", False),
        ("0.574", 0.57444, "pt_BR", False),
        ("0.09", -0.09, "en", False),
        ("1", 0.9, "en", False),
    ],
)
def test_a_figure_must_be_the_rounded_value(figure, value, language, right):
    i18n.set_language(language)
    assert quotes(figure, value) == right


@each_language
@each_slide
@pytest.mark.claim
def test_every_figure_and_claim_is_what_the_model_computes(lesson, index, language):
    i18n.set_language(language)
    slide, title = COURSE[language][lesson][index], COURSE["en"][lesson][index].words()[0]
    figures = FIGURE.findall(words := "\n".join((*said(slide), slide.notes)))
    for year in YEARS.keys() & figures:
        assert YEARS[year].lower() in words.lower()
    figures = [figure for figure in figures if figure not in YEARS]
    facts = FACTS[lesson][title](shown(language, slide)) if title in FACTS[lesson] else []
    claims = [fact for fact in facts if isinstance(fact, bool | np.bool_)]
    values = [fact for fact in facts if not isinstance(fact, bool | np.bool_)]
    assert all(claims), f"{title}: {claims}"
    assert len(figures) == len(values), f"{title} quotes {figures}, and course_facts.py gives {values}"
    assert [(f, v) for f, v in zip(figures, values, strict=True) if not quotes(f, v)] == [], title


@each_language
@each_slide
def test_a_slide_is_ready_to_teach(lesson, index, language):
    i18n.set_language(language)
    slide = COURSE[language][lesson][index]
    settings = slide.state.settings
    assert slide.notes
    assert len(slide.words()[0]) <= 50
    assert all(fields(type(settings))[name].control for name in slide.controls)
    if slide.panel == TEXT:
        assert not settings.formula or formula_svg(settings.formula)
        return
    assert 0 < len(slide.caption) <= 170
    assert slide.state.position <= slide.until <= open_scene(slide.state).end
    if slide.ask:
        assert slide.state.position > 0, "the overview shows every answer"
        hidden = [number.value for step in steps(slide) for number in asked(scene_at(settings, step).frame())]
        assert hidden
        for figure in FIGURE.findall("\n".join(said(slide))):
            assert not np.isclose(i18n.parse_number(figure), hidden, atol=0.005).any(), "given away"


@pytest.mark.usefixtures("qapp")
@each_language
@each_slide
def test_a_slide_fits_the_projector(lesson, index, language):
    """Every step, in Portuguese at 4:3 and in English at 16:9, and the ends of the slide the other way."""
    i18n.set_language(language)
    slide, faults = COURSE[language][lesson][index], []
    first, last = (stops := steps(slide))[0], stops[-1]
    narrow = round(4 / 3 * HEIGHT)
    wide = round(SMALLEST.width() if slide.controls else 16 / 9 * HEIGHT)  # controls stand beside the stage
    views = {(first, narrow, slide.ask), (last, wide, False)}
    views |= {(step, narrow if language == "pt_BR" else wide, False) for step in stops}
    for step, width, asking in views:
        frame, size = scene_at(slide.state.settings, step).frame(), (width, round(HEIGHT))
        painting = painting_of(frame, LIGHT, replace(slide, ask=asking))
        with QPainter(image := QImage(*size, QImage.Format.Format_RGB32)) as painter:
            canvas = painting.paint(painter, QSizeF(image.size()), frame)
        faults += [f"step {step} at {size}: {fault}" for fault in layout_faults(canvas, size)]
        written = "".join("".join(label.text.split()) for label in canvas.labels)
        faults += [f"cut short: {line}" for line in said(slide) if "".join(line.split()) not in written]
    assert not faults
