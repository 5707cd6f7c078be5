import pytest

from nnviz import i18n
from nnviz.app.glossary.card import DEFINITION_WIDTH, example_of
from nnviz.core.markup import parse
from nnviz.core.study import glossary as module
from nnviz.core.study.glossary import Entry, glossary, marked
from nnviz.drawing.prose import flow
from tests.support import terms_in


@pytest.fixture
def toy(monkeypatch):
    forms = {"rate": (), "learning rate": ("η", "learning rates"), "Hessian": ("H",), "função": ()}
    entries = {term: Entry(term, "", "", others) for term, others in forms.items()}
    monkeypatch.setattr(module, "glossary", lambda language: entries)
    return "toy"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Learning  Rates, and a **rate**", ["learning rate", "rate"]),
        ("pirate rates, FUNÇÃO", ["função"]),
        ("`rate` $rate + 1$\n```\nrate\n```", []),
        (r"$\eta$ is the learning rate", ["learning rate"]),
        ("h", []),
        ("H", ["Hessian"]),
    ],
)
def test_terms_are_whole_words_and_the_longest_wins(toy, text, keys):
    assert terms_in(text, toy) == keys


def test_only_the_first_use_is_marked(toy):
    first, second = marked(parse("a rate, a rate\n\n- rate"), toy)
    assert [(span.text, span.term) for span in first.spans] == [
        ("a ", ""),
        ("rate", "rate"),
        (", a rate", ""),
    ]
    assert second.spans[0].term == ""


def test_the_languages_have_the_same_keys():
    assert glossary("en") and glossary("en").keys() == glossary("pt_BR").keys()


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_every_term_is_found_and_has_its_example(language):
    for key, entry in glossary(language).items():
        assert f"{(example := example_of(entry)).panel.id}/{example.name}" == entry.preset
        assert terms_in(entry.term, language) == [key]


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_every_definition_fits_two_lines(qapp, language):
    def lines(entry):
        return sum(len(part.lines) for _top, part in flow(entry.definition, DEFINITION_WIDTH * 14, 14).placed)

    assert [key for key, entry in glossary(language).items() if lines(entry) > 2] == []
