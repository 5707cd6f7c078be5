"""One thing has one name, which is a textbook's."""

import re

import pytest

from nnviz import RESOURCES, i18n
from tests.course.slides import SLIDES, read_by_students

RETIRED = {  # each with what to write in its place
    "en": {
        r"start(ing)? (weight|bias|value)": "initial",
        r"\bprobe": "input, or point",
        r"right class": "true class",
        r"(network|neuron)’s answer|^answer$": "prediction",
        r"% right$": "accuracy",
        r"^confusion,": "confusion matrix",
        r"PCA, (across|up)|principal plane": "principal component",
        r"optimiser’s own": "hyperparameters",
        r"true neighbours": "nearest neighbours",
        r"plain descent": "gradient descent",
        r"matched pair": "the activation and the loss",
        r"\bforks?\b": "inner node",
        r"commonest": "most common",
        r"slides? of words": "text slide",
        r"(initial|normal|regular|standard)iz|\bcolor|\bneighbor|\bcenter": "the British spelling",
    },
    "pt_BR": {
        r"descida (do gradiente|simples)": "gradiente descendente",
        r"\bsondas?\b": "entrada, ou ponto",
        r"preço do softmax": "custo computacional",
        r"predição|resposta (da rede|do neurônio)": "previsão",
        r"classe (certa|real)": "classe verdadeira",
        r"\bescores?\b": "pontuação",
        r"\b[dn]?a softmax": "o softmax",
        r"primeiras? componente": "o componente principal",
        r"desvio-padrão": "desvio padrão",
        r"bifurcaç": "nó interno",
        r"treinamento": "treino",
        r"estudante": "aluno",
        r"par casado": "a ativação e o custo",
    },
}


def texts_in(language):
    catalogue = i18n.catalogue("pt_BR")
    yield from catalogue if language == "en" else catalogue.values()
    for slide in SLIDES[language]:
        yield from (*read_by_students(slide), slide.notes)
    glossary = (RESOURCES / "glossary" / f"{language}.toml").read_text(encoding="utf-8")
    yield from re.findall("^(?:term|definition) = (.*)", glossary, re.MULTILINE)


@pytest.mark.parametrize("language", RETIRED)
def test_no_retired_phrase_comes_back(language):
    text = "\n".join(texts_in(language)).replace("'", "’").lower()
    found = {
        match[0]: better
        for phrase, better in RETIRED[language].items()
        if (match := re.search(phrase.lower(), text, re.MULTILINE))
    }
    assert not found
