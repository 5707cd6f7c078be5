import textwrap
import tracemalloc
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.formats.errors import InputError
from nnviz.formats.words import text
from nnviz.formats.words.text import (
    corpus_of,
    fold,
    lacks_spaces,
    pasted_corpus,
    read_corpus,
    require_trainable,
    sentences,
)
from nnviz.model.word2vec.options import Options

DATA = Path(__file__).parents[2] / "data"
STORY = [
    "O Sr. Almeida abriu o guarda-chuva e saiu, porque Maria tinha pedido um copo d’água.",
    "Onde estaria o pássaro que cantava todas as manhãs na janela da cozinha?",
    "Ninguém sabia.",
    "Ele andou 3,5 quilômetros até Santos e voltou sem dizer nada a J. Pereira.",
]


def spelled(source):
    return [" ".join(words) for words in sentences(source)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("PÁSSARO, pa\u0301ssaro; Guarda-Chuva", ["pássaro pássaro guarda-chuva"]),
        ("‘Don’t’, 'don't' d´água - well--no", ["don't don't d'água well no"]),
        ("Straße ﬁm _very_ ex\xadample a\xa0b \ufeffc", ["strasse fim very example a b c"]),
        ("हिन्दी भाषा Ελλάς 猫。犬", ["हिन्दी भाषा ελλάσ 猫", "犬"]),
        (
            "It costs 3.50, e.g. at Dr. Lee's. So do I. Then",
            ["it costs 3.50 e g at dr lee's", "so do i", "then"],
        ),
        ('"Go." He went… Why?!', ["go", "he went", "why"]),
        ("a b c. d e f.", ["a b c", "d e f"]),
        ("the cat sleeps\nthe dog barks\r\nbirds sing", ["the cat sleeps", "the dog barks", "birds sing"]),
        ("The cat sleeps\nThe dog barks\nBirds sing.", ["the cat sleeps", "the dog barks", "birds sing"]),
        ("cats sleep.\ndogs bark\nbirds sing\n", ["cats sleep", "dogs bark", "birds sing"]),
        ("cats sleep\ndogs bark\nwho sings?", ["cats sleep", "dogs bark", "who sings"]),
        ("Dr. Lee sleeps\nMr. Poe writes", ["dr lee sleeps", "mr poe writes"]),
        ("I see. Go on\nCats nap\nDogs run\nWe sit", ["i see", "go on", "cats nap", "dogs run", "we sit"]),
        ("The cat sat\non the mat.", ["the cat sat on the mat"]),
        ("Chapter 1\n\nThe cat met\nAnna. She\nleft.", ["chapter 1", "the cat met anna", "she left"]),
        ("An exam-\r\nple, an exam\xad\n  ple.", ["an example an example"]),
        ("O guarda-\nchuva, o guarda-chuva.", ["o guarda-chuva o guarda-chuva"]),
        ("O beija-\n-flor, a covid-\n19.", ["o beija-flor a covid-19"]),
        (
            "The cat sat\non it\n* * *\nthe dog\nran\n%\nhome. So",
            ["the cat sat on it", "the dog ran", "home", "so"],
        ),
        (" \n... 🙂 \0", []),
    ],
)
def test_sentences(source, expected):
    assert spelled(source) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n", "\r\r\n"])
@pytest.mark.parametrize("width", [20, 41, 72])
def test_a_hard_wrapped_book_keeps_its_sentences(width, line_end):
    book = "\n\n".join([textwrap.fill(" ".join(STORY), width)] * 3).replace("\n", line_end)
    assert spelled(book) == [sentence for line in STORY for sentence in spelled(line)] * 3
    assert len(spelled(book)) == 12


@given(st.text("aAbé J.*_-\n\r\xad'!，", max_size=60), st.integers(1, 9))
def test_cutting_a_text_into_pieces_changes_nothing(source, size):
    whole = sentences(source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_PIECE", size)
        assert sentences(source) == whole


@given(st.text(max_size=40))
def test_a_word_of_the_vocabulary_is_found_by_typing_it(source):
    for words in sentences(source):
        assert [fold(word) for word in words] == words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_files_in_any_encoding_join_without_sharing_a_sentence(tmp_path, encoding):
    (tmp_path / "a.txt").write_text("O pássaro d’água", encoding=encoding)
    (tmp_path / "b.txt").write_text(unicodedata.normalize("NFD", "um pássaro"), encoding="utf-8")
    corpus = read_corpus([tmp_path / "a.txt", tmp_path / "b.txt"])
    assert corpus.words == ("pássaro", "o", "d'água", "um")
    assert corpus.sentence_starts.tolist() == [0, 3]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no words in book.txt"),
        (b"\xef\xbb\xbf ...\n", "no words in book.txt"),
        (b"%PDF-1.7\nsome words", "PDF"),
        (b"PK\x03\x04word/document.xml", "docx"),
        (b"{\\rtf1 words}", "RTF"),
        (b"\n<!DOCTYPE html><p>words", "HTML"),
        ((DATA / "book.htm").read_bytes(), "is in HTML format"),
        (b"<!-- saved from a site -->\n<html><p>words", "HTML"),
        (np.random.default_rng(0).bytes(5000), "binary"),
        (b"length,width,kind\n5.1,3.5,rose\n4.9,-3e2,lily\n4.7,3.2,rose\n4.6,3.1,lily\n", "mostly numbers"),
        (b"1,5;2,25\n3,5;4,75\n", "mostly numbers"),
    ],
    ids=range(11),
)
def test_a_file_that_is_no_text_gets_its_cause(tmp_path, data, cause):
    (tmp_path / "book.txt").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_corpus([tmp_path / "book.txt"])


def test_the_limit_is_on_all_files_together(tmp_path):
    with (tmp_path / "half.txt").open("wb") as file:
        file.truncate(51_000_000)
    with pytest.raises(InputError, match="100 MB in all"):
        read_corpus([tmp_path / "half.txt"] * 2)
    with pytest.raises(InputError, match="Cannot read gone"):
        read_corpus([tmp_path / "gone.txt"])


def test_tokens_are_never_all_strings_at_once(monkeypatch):
    monkeypatch.setattr(text, "_PIECE", 5000)
    source = "alpha beta gamma delta\r\n" * 20_000
    corpus_of("warm up")
    tracemalloc.start()
    corpus = corpus_of(source)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * len(corpus.tokens)  # a string takes over 50 bytes


@pytest.mark.parametrize(
    ("source", "min_count", "cause"),
    [
        ("?", 1, "no words"),
        ("la la la", 1, "two different words"),
        ("a a a b b", 3, "fewer than two words. Lower it to 2"),
        ("a a a b b", 4, "count of 4 leaves fewer"),
        ("a\nb\na", 1, "No sentence has two words"),
        (" ".join(map(str, range(10_001))), 1, "softmax takes up to"),
    ],
    ids=range(6),
)
def test_a_text_with_nothing_to_learn_gets_its_cause(source, min_count, cause):
    with pytest.raises(InputError, match=cause):
        require_trainable(corpus_of(source), Options(objective="softmax", min_count=min_count))


@given(st.binary(max_size=30), st.integers(0, 200))
def test_a_damaged_file_gives_words_or_one_line(tmp_path_factory, junk, place):
    path, data = tmp_path_factory.getbasetemp() / "damaged.txt", " ".join(STORY).encode()
    path.write_bytes(data[:place] + junk + data[place + 5 :])
    try:
        assert "pereira" in read_corpus([path]).words
    except InputError as error:
        assert str(error).startswith(("damaged.txt", "There are no words")) and "\n" not in str(error)


def test_a_book_is_read_without_its_header_and_licence():
    path = DATA / "book-with-licence.txt"
    for corpus in (read_corpus([path]), pasted_corpus(path.read_text(encoding="utf-8"))):
        assert [corpus.sentence(0), corpus.sentence(1)] == [["o", "gato", "dorme"], ["o", "cão", "corre"]]
        assert len(corpus.tokens) == 6 and corpus.trimmed
    assert not pasted_corpus("Project Gutenberg began in 1971. *** START here ***").trimmed


START, END = (f"*** {mark} OF THE PROJECT GUTENBERG EBOOK A ***\n" for mark in ("START", "END"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "source",
    [
        f"terms\n{START}\nProduced by\nsome\n\none two\n\nEnd of Project Gutenberg's\n{END}terms",
        "terms\n***START OF THE PROJECT GUTENBERG EBOOK A LONG\nTITLE***\none two\n",
        "terms\n*END*THE SMALL PRINT! FOR ETEXTS*END*\none two\nEnd of the Project Gutenberg Etext of A\n",
        f"one two\n{END}terms",
        f"terms\n{START}one\n{END}terms\n{START}two\n{END}terms",
    ],
    ids=["credits", "long title", "small print", "no header", "two books"],
)
def test_every_form_of_the_marks(source, line_end):
    assert pasted_corpus(source.replace("\n", line_end)).words == ("one", "two")


@pytest.mark.parametrize(
    ("source", "unspaced"),
    [
        ("小猫在桌子上睡觉，小狗在花园里跑。", True),
        ("ねこはつくえのうえでねています。犬は庭を走っています。", True),
        ("แมวนอนอยู่บนโต๊ะในห้องครัว", True),
        ("小猫 在 桌子 上 睡觉 ， 小狗 在 花园 里 跑 。", False),
        ("猫 は コンピューター の 上 で 寝 て い ます 。 犬 は 庭 を 走る", False),
        ("고양이가 책상 위에서 잠을 잡니다", False),
        ("The proverb 塞翁失马 is about a lost horse.", False),
    ],
)
def test_a_text_without_spaces_is_told_from_one_with_them(source, unspaced):
    assert lacks_spaces(corpus_of(source).words) == unspaced


def test_a_text_without_spaces_gets_that_as_its_cause():
    with pytest.raises(InputError, match="no spaces between its words"):
        require_trainable(corpus_of("小猫在桌子上睡觉。小狗在花园里跑。"), Options(min_count=1))
