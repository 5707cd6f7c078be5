"""Files as they are published, in each panel that takes words."""

import json
from pathlib import Path

import pytest

from nnviz.app.document import lesson_file
from nnviz.app.sources import panel_for
from nnviz.core.scene import edit_scene
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.formats.words.text import sentences
from nnviz.panels.registry import PANELS
from tests.support import laid_out, scene_of

DATA = Path(__file__).parents[1] / "data"
WORD_PANELS = ("word2vec", "huffman", "cost", "embeddings")


def opened(panel, *names, **changes):
    return scene_of(panel, 0, PANELS[panel].scene.read([DATA / name for name in names]), **changes)


def shown(scene):
    return " ".join(label.text for label in laid_out(scene.frame()).labels)


@pytest.mark.parametrize("panel", WORD_PANELS)
def test_a_book_says_that_its_licence_is_left_out(qapp, panel, tmp_path):
    book = DATA / "book-with-licence.txt"
    (more := tmp_path / "more.txt").write_text("um dois três quatro cinco")  # `cost` needs ten words
    assert "header and licence are left out" in shown(opened(panel, book, *[more] * (panel == "cost")))
    plain = PANELS[panel].scene.parse("O gato dorme. O cão corre. Um, dois, três, quatro, cinco.")
    assert "Gutenberg" not in shown(scene_of(panel, 0, plain))


def test_only_the_book_is_counted():
    assert opened("embeddings", "book-with-licence.txt").frame().numbers()["tokens"] == 6
    counts = opened("huffman", "book-with-licence.txt", unit="word").frame().numbers()["counts"]
    assert counts == {"o": 2, "gato": 1, "dorme": 1, "cão": 1, "corre": 1}
    scene = opened("word2vec", "book-with-licence.txt")
    assert scene.settings.text == "o gato dorme\no cão corre"
    assert not edit_scene(scene, edited(scene.settings, {"text": "a b"}), None).frame().notice()


@pytest.mark.parametrize("panel", WORD_PANELS)
def test_a_web_page_is_refused(panel):
    with pytest.raises(InputError, match=r"book\.htm is in HTML format"):
        opened(panel, "book.htm")


@pytest.mark.parametrize("panel", WORD_PANELS)
def test_a_text_without_spaces_says_so(panel):
    data = PANELS[panel].scene.parse(
        "".join(f"{animal}在桌子上睡觉，" for animal in "猫狗鸟鱼马牛羊鸡鸭兔") * 3
    )
    scene = scene_of(panel, 0, data, **({"unit": "word"} if panel == "huffman" else {}))
    assert "no spaces between its words" in scene.frame().notice().text


@pytest.mark.parametrize("names", [("vecs.tsv", "meta.tsv"), ("meta.tsv", "vecs.tsv"), ("own-export.csv",)])
def test_vectors_in_tables_are_six_words_of_five_dimensions(names):
    assert {panel_for([DATA / name for name in names], now) for now in ("", "boundary")} == {"embeddings"}
    numbers = opened("embeddings", *names).frame().numbers()
    assert (numbers["vocabulary_size"], numbers["dimensions"], numbers["tokens"]) == (6, 5, None)
    assert set(numbers["map"]) == {"king", "queen", "man", "woman", "dog", "cat"}


@pytest.mark.parametrize("panel", ["word2vec", "embeddings"])
@pytest.mark.parametrize("table", ["2.1\t6.7\t2\n3.3\t7.0\t3\n", "a,b,c\n1,2,3\n4,5,6\n"])
def test_numbers_are_never_trained_on_as_prose(tmp_path, panel, table):
    (tmp_path / "numbers.txt").write_text(table)
    with pytest.raises(InputError, match="numbers"):
        opened(panel, tmp_path / "numbers.txt")


@pytest.mark.parametrize(("version", "lengths"), [(1, [8, 1]), (2, [5, 3, 1])])
def test_a_saved_lesson_keeps_its_sentences(version, lengths):
    slide = {"panel": "word2vec", "settings": {"text": "The cat sat\non it\n* * *\nthe dog\nran. So"}}
    lesson = lesson_file.decode(json.dumps({"format": version, "slides": [slide]}).encode(), "a.json")
    assert [len(words) for words in sentences(lesson.slides[0].state.settings.text)] == lengths


def test_the_transformer_says_so_too():
    book = (DATA / "book-with-licence.txt").read_text(encoding="utf-8").replace("corre.", "corre.\n" * 200)
    scene = scene_of("transformer", 0, PANELS["transformer"].scene.parse(book), prompt="O gato")
    assert "header and licence are left out" in scene.frame().notice().text
