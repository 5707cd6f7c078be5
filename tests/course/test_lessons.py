"""The ready course: complete in both languages, and fit for a projector."""

import re
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from nnviz import i18n
from nnviz.app.document.presets import presets
from nnviz.app.export.figures import heading_of, painting_of
from nnviz.app.look import SMALLEST_TYPE
from nnviz.controls.painting import SMALLEST
from nnviz.controls.stage import Stage
from nnviz.core.markup import escaped, parse
from nnviz.core.scene import open_scene
from nnviz.core.settings import fields
from nnviz.core.study.cards import challenge_card, question_card
from nnviz.core.study.challenges import standing_of
from nnviz.core.study.questions import asked
from nnviz.drawing.host import Host
from nnviz.drawing.theme import LIGHT, SMALL
from nnviz.formats.tex import formula_svg
from nnviz.panels.registry import PANELS, TEXT
from nnviz.panels.views import view_type
from tests.course.facts import MATH, figures_in
from tests.course.slides import (
    COURSE,
    ENGLISH,
    SLIDES,
    each,
    each_language,
    introduced,
    read_by_students,
    said,
    scene_at,
)
from tests.examples import EXAMPLES
from tests.support import layout_faults, terms_in

# What follows from a sentence in another language: its words' order, and the head that finds its clue.
WITH_SENTENCES = {
    "attention": ("tokens", "features", "vectors", "word"),
    "context": ("sentences", "word", "layer", "head"),
}
HEIGHT = SMALL / SMALLEST_TYPE  # of the stage when presenting, in units
STRIP = 38  # the height of a line of controls
WITH_WORDS = ("text", "word2vec", "huffman", "embeddings")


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


def letters(text):
    """Without spaces, and without the marks of Markdown."""
    return re.sub(r"[\s*`\\]", "", text)


def too_early(texts, slide, language):
    """The glossary's terms that the texts use before the course has introduced them."""
    return {term for text in texts for term in terms_in(text, language)} - introduced(language)[slide]


def painted(slide, step, size):
    frame = scene_at(slide.state.settings, step).frame()
    with QPainter(image := QImage(*size, QImage.Format.Format_RGB32)) as painter:
        return painting_of(frame, LIGHT, slide).paint(painter, QSizeF(image.size()), frame)


def labels(canvas):
    return [escaped(label.text) for label in canvas.labels]


def kind_of(slide):
    return slide.panel, getattr(slide.state.settings, "mode", "")


def is_first_of_its_kind(slide):
    return slide.panel != TEXT and slide is next(
        one for one in SLIDES["en"] if kind_of(one) == kind_of(slide)
    )


def tasks_of(slide):
    """What its question and its challenge are in any language."""
    found = [bool(slide.why)]
    if question := slide.question:
        found += [question.answer, question.tolerance, [choice.right for choice in question.choices]]
    if challenge := slide.challenge:
        found += [challenge.changes, [(goal.of, goal.least, goal.most) for goal in challenge.goals]]
        if slide.panel.id not in (*WITH_WORDS, *WITH_SENTENCES):
            found += [challenge.solution, [(goal.value, goal.equals) for goal in challenge.goals]]
    return found


@each_language
def test_eight_lessons_each_begin_with_words_for_the_welcome_screen(language):
    assert len(COURSE[language]) == 8
    for slides in COURSE[language]:
        assert 8 <= len(slides) <= 20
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
        assert tasks_of(english) == tasks_of(portuguese)
        assert english.notes != portuguese.notes
        for name in english.state.settings.differences(portuguese.state.settings):
            if english.panel.id in WITH_SENTENCES:
                assert name in WITH_SENTENCES[english.panel.id]
                continue
            assert english.panel.id in WITH_WORDS
            assert isinstance(getattr(english.state.settings, name), str | dict), f"{name} is not words"


@each_language
@each()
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
        for figure in figures_in("\n".join(said(slide))):
            assert not np.isclose(i18n.parse_number(figure), hidden, atol=0.005).any(), "given away"


@each_language
@each(lambda slide: slide.question)
def test_a_question_has_one_right_answer_and_gives_its_reasons(lesson, index, language):
    question = COURSE[language][lesson][index].question
    if question.choices:
        assert sum(choice.right for choice in question.choices) == 1
        assert all(choice.reason for choice in question.choices)
    else:
        assert question.answer is not None
        assert question.reason


@each_language
@each(lambda slide: slide.challenge)
def test_a_challenge_has_a_hint_and_offers_no_control_that_it_forbids(lesson, index, language):
    slide = COURSE[language][lesson][index]
    challenge, known = slide.challenge, fields(type(slide.state.settings))
    assert challenge.hint
    assert set(challenge.changes) <= set(known)
    assert all(name in challenge.changes or known[name].cosmetic for name in slide.controls)


@each_language
@each()
def test_a_slide_explains_itself_and_sets_each_new_term_in_bold(lesson, index, language):
    """A cover may name what is to come."""
    slide = COURSE[language][lesson][index]
    assert slide.why and slide.why != slide.notes
    assert not too_early(read_by_students(slide) if index else [slide.why], slide, language)


@each_language
def test_a_weight_of_attention_is_not_linked_to_the_weight_of_a_neuron(language):
    slides = (slide for slide in SLIDES[language] if slide.panel.id in WITH_SENTENCES)
    texts = (text for slide in slides for text in read_by_students(slide))
    assert not [text for text in texts if "weight" in terms_in(text, language)]


def test_no_closing_line_is_glued_to_the_bullet_before_it():
    slides = (slide for lessons in COURSE.values() for lesson in lessons for slide in lesson)
    blocks = (block for slide in slides if slide.of_words for block in parse(slide.state.settings.text))
    assert not [block.plain for block in blocks if block.marker and "\n" in block.plain]


@pytest.mark.parametrize("lesson", range(8))
def test_a_lesson_has_two_predictions_and_two_challenges(lesson):
    slides = COURSE["en"][lesson]
    predictions = [slide for slide in slides if slide.question and slide.question.choices]
    assert sum((slide.until or 0) > slide.state.position for slide in predictions) >= 2
    assert len({[choice.right for choice in slide.question.choices].index(True) for slide in predictions}) > 1
    assert sum(bool(slide.challenge) for slide in slides) >= 2


@pytest.mark.usefixtures("qapp")
@each_language
@each()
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
        canvas = painted(replace(slide, ask=asking), step, size := (width, round(HEIGHT)))
        faults += [f"step {step} at {size}: {fault}" for fault in layout_faults(canvas, size)]
        written = letters("".join(label.text for label in canvas.labels))
        parts = [part for line in said(slide) for part in MATH.split(line)]
        faults += [f"cut short: {part}" for part in parts if letters(part) not in written]
        if index:
            faults += [f"not yet introduced: {term}" for term in too_early(labels(canvas), slide, language)]
    assert not faults


@pytest.mark.usefixtures("qapp")
@each(lambda slide: slide.question or slide.challenge)
def test_a_question_or_a_challenge_fits_the_projector_in_type_for_the_back_row(lesson, index):
    """At its worst: in Portuguese at 4:3, at the slide's end, and with a line of controls if it has any."""
    i18n.set_language("pt_BR")
    slide = COURSE["pt_BR"][lesson][index]
    scene = scene_at(slide.state.settings, slide.until or 0)
    if slide.question:
        card = question_card(slide.question, key=True)
    else:
        standing = standing_of(slide.challenge, slide.state, scene)
        card = challenge_card(slide.challenge, standing, scene.settings_type)
    stage = Stage(view_type(slide.panel.id)(Host()), LIGHT)
    stage.host.frame, stage.least_scale = scene.frame, 1
    stage.painting.heading, stage.painting.task = heading_of(slide), card
    stage.resize(*(size := (round(4 / 3 * HEIGHT), round(HEIGHT) - STRIP * bool(slide.controls))))
    stage.grab()
    assert stage.scale == 1 and not layout_faults(stage, size)
    written = letters("".join(label.text for label in stage.labels))
    parts = [part for entry in card.entries for part in MATH.split(entry.text)]
    parts += [part for line in said(slide) if slide.of_words for part in MATH.split(line)]
    assert not [part for part in parts if letters(part) not in written]


@pytest.mark.usefixtures("qapp")
@each(is_first_of_its_kind)
def test_what_a_large_stage_adds_has_been_introduced_too(lesson, index):
    slide = COURSE["en"][lesson][index]
    assert not too_early(labels(painted(slide, slide.until, (1400, 850))), slide, "en")
