import numpy as np
import pytest

from nnviz.core.runs.word_corpus import CorpusTrainer
from nnviz.formats.words.bundled import bundled_corpus, bundled_text
from nnviz.model.projection import pca
from nnviz.model.word2vec.options import options_for
from nnviz.model.words.embedding_space import Space
from nnviz.model.words.senses import occurrences, two_groups

GROUPS = {
    "en": "dog cow lion wolf, bread rice apple cheese, king queen prince princess, father mother uncle aunt,"
    " france japan peru spain, paris tokyo lima madrid, red blue green yellow, monday tuesday friday sunday",
    "pt_BR": "gato vaca leão lobo, pão arroz maçã queijo, rei rainha príncipe princesa, pai mãe tio tia,"
    " frança japão brasil espanha, paris tóquio brasília madri, vermelho azul verde amarelo",
}
ANALOGIES = {"en": "king man woman queen", "pt_BR": "rei homem mulher rainha"}
BANKS = {
    "en": ("bank", {"money", "interest", "account", "manager"}),
    "pt_BR": ("banco", {"dinheiro", "juros", "conta", "gerente"}),
}


@pytest.fixture(
    scope="module", params=[(language, seed) for language in GROUPS for seed in range(3)], ids=str
)
def trained(request):
    language, seed = request.param
    corpus = bundled_corpus(language)
    trainer = CorpusTrainer(corpus, options_for(corpus, seed=seed))
    list(trainer.run())
    return language, Space(trainer.words, trainer.vectors)


@pytest.mark.parametrize("language", GROUPS)
def test_each_line_is_one_filled_in_sentence(language):
    text = bundled_text(language)
    assert text == bundled_text.__wrapped__(language)
    assert not set("{|}") & set(text)
    assert len(bundled_corpus(language).sentence_starts) == text.count("\n")


def test_each_words_nearest_is_of_its_own_group(trained):
    language, space = trained
    groups = {
        word: index for index, words in enumerate(GROUPS[language].split(",")) for word in words.split()
    }
    chosen = Space(tuple(groups), space.vectors[[space.row(word) for word in groups]])
    for word, group in groups.items():
        [(nearest, _)] = chosen.neighbours(chosen.row(word), 1)
        assert groups[chosen.words[nearest]] == group, word


def test_king_minus_man_plus_woman_is_clearly_queen(trained):
    language, space = trained
    *question, answer = map(space.row, ANALOGIES[language].split())
    (best, cosine), (_, runner_up) = space.analogy(*question, count=2)
    assert best == answer and cosine > runner_up + 0.1


def test_the_two_senses_part_and_the_static_vector_lies_between_them(trained):
    language, space = trained
    corpus, (word, money) = bundled_corpus(language), BANKS[language]
    found = occurrences(corpus, space, word)
    groups = two_groups(found.means)
    sentences = map(corpus.sentence, corpus.sentence_of(found.positions))
    agreement = np.mean(groups == [money.isdisjoint(sentence) for sentence in sentences])
    assert max(agreement, 1 - agreement) > 0.95
    plane = pca(found.means)
    first, second = (plane(found.means[groups == group].mean(axis=0)) for group in (0, 1))
    line = second - first
    assert 0.2 < (plane(space.vectors[space.row(word)]) - first) @ line / (line @ line) < 0.8
