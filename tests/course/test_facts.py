"""Every figure, claim, right answer and challenge of the course is true to what the model computes."""

import importlib
from pathlib import Path

import numpy as np
import pytest

from nnviz import i18n
from nnviz.core.scene import open_scene
from nnviz.core.study.challenges import standing
from tests.course.facts import YEARS, Facts, faults_of, figures_in
from tests.course.slides import COURSE, each, each_language, fields_of, scene_at, shown, solved

FACTS = [
    importlib.import_module(f"tests.course.{path.stem}").FACTS
    for path in sorted(Path(__file__).parent.glob("lesson_*.py"))
]


def test_every_check_has_its_slide():
    for facts, slides in zip(FACTS, COURSE["en"], strict=True):
        titles = [slide.words()[0] for slide in slides]
        assert len(set(titles)) == len(titles)
        assert set(facts) <= set(titles)


@pytest.mark.parametrize(
    ("text", "facts", "language", "right"),
    [
        ("0.574", [0.57444], "en", True),
        ("−0,09", [-0.09], "pt_BR", True),
        ("100\u202f000", [100_000], "pt_BR", True),
        ("$w_1 x^2 = -0{,}09$", [-0.09], "pt_BR", True),
        (r"$W^{(2)} - 3\cdot0.5$, so 3", [3, True, 0.5], "en", True),
        ("0.575", [0.57444], "en", False),
        ("0.574", [0.57444], "pt_BR", False),
        ("0.09", [-0.09], "en", False),
        ("1", [0.9], "en", False),
        ("2 and then 3", [3, 2], "en", False),
        ("$z = 2$", [], "en", False),
        ("2", [2, 3], "en", False),
        ("2", [2, False], "en", False),
    ],
)
def test_a_figure_must_be_the_rounded_value(text, facts, language, right):
    i18n.set_language(language)
    assert (not faults_of(text, facts)) == right


@each_language
@each()
@pytest.mark.claim
def test_every_figure_and_claim_is_what_the_model_computes(lesson, index, language):
    i18n.set_language(language)
    slide, title = COURSE[language][lesson][index], COURSE["en"][lesson][index].words()[0]
    facts = FACTS[lesson][title](shown(language, slide)) if title in FACTS[lesson] else Facts()
    facts = facts if isinstance(facts, Facts) else Facts(facts)
    texts = fields_of(slide)
    for year in YEARS.keys() & figures_in(words := "\n".join(texts.values())):
        assert YEARS[year].lower() in words.lower()
    faults = [f"{name}: {fault}" for name in texts for fault in faults_of(texts[name], getattr(facts, name))]
    assert not faults, "\n".join([title, *faults])
    if not (question := slide.question):
        assert facts.answer is None
    elif question.choices:
        assert list(facts.answer) == [choice.right for choice in question.choices]
    else:
        assert abs(facts.answer - question.answer) <= question.tolerance / 2 + 1e-9


@each_language
@each(lambda slide: slide.challenge)
@pytest.mark.claim
def test_a_challenge_is_solved_by_its_solution_and_not_by_watching(lesson, index, language):
    slide = COURSE[language][lesson][index]
    challenge, settings = slide.challenge, slide.state.settings
    first, scene = slide.state.position, open_scene(slide.state)
    steps = int(scene.end - first) + 1
    stops = np.linspace(first, scene.end, 5 if scene.run_type or steps > 100 else steps).round()
    for position in sorted({first, slide.until, *stops.tolist()}):
        assert not standing(challenge, settings, scene_at(settings, position).frame()).solved, position
    reached = standing(challenge, settings, solved(language, slide).frame)
    assert reached.solved, reached
