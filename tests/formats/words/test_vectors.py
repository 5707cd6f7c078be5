import gzip
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.formats.errors import InputError
from nnviz.formats.words import vectors
from nnviz.formats.words.vectors import looks_like_vectors, read_vectors, vector_bytes

WORDS = ("pássaro", ",", "Rei", "1984", "#")
TABLE = np.random.default_rng(0).normal(size=(5, 4)).astype(np.float32)
TEXT, BINARY = (b"".join(vector_bytes(WORDS, TABLE, binary)) for binary in (False, True))
GLOVE = TEXT.partition(b"\n")[2]
FORMS = {
    "text": TEXT,
    "binary": BINARY,
    "glove": GLOVE,
    "fasttext": TEXT.replace(b"\n", b" \n"),
    "crlf": TEXT.replace(b"\n", b"\r\n"),
    "cr": TEXT.replace(b"\n", b"\r"),
    "bom": b"\xef\xbb\xbf" + TEXT,
    "glove-bom": b"\xef\xbb\xbf" + GLOVE,
    "decimal-commas": GLOVE.replace(b".", b","),
    "no-leading-zeros": TEXT.replace(b" 0.", b" +."),
    "tabs": TEXT.replace(b" ", b"\t"),
    "aligned": TEXT.replace(b" ", b"  ").replace(b"\n", b"\n "),
    "blank-lines": b"\n" + TEXT.replace(b"\n", b"\n\n"),
    "no-last-line-end": TEXT.rstrip(),
    "cp1252": TEXT.decode().encode("cp1252"),
    "utf-16": TEXT.decode().encode("utf-16"),
    "decomposed": TEXT.replace("á".encode(), "a\u0301".encode()),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "words.txt"

    def save(data):
        path.write_bytes(data)
        return path

    return save


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("words.txt", data)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(saved, form, pack):
    path = saved(pack(FORMS[form]))
    file = read_vectors(path)
    assert (file.words, file.total, file.has_more, file.repeated) == (WORDS, 5, False, 0)
    np.testing.assert_array_equal(file.vectors, TABLE, strict=True)
    assert looks_like_vectors(path)


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_reads_ours_and_we_read_gensims(saved, binary):
    gensim = pytest.importorskip("gensim")

    path = saved(b"".join(vector_bytes([*WORDS[:4], "new york"], TABLE, binary)))
    theirs = gensim.models.KeyedVectors.load_word2vec_format(str(path), binary=binary)
    assert theirs.index_to_key == [*WORDS[:4], "new_york"]
    np.testing.assert_array_equal(theirs.vectors, TABLE)
    theirs.save_word2vec_format(str(path), binary=binary)
    assert list(read_vectors(path).words) == theirs.index_to_key
    np.testing.assert_array_equal(read_vectors(path).vectors, TABLE)


@pytest.mark.parametrize("form", ["text", "binary", "crlf", "utf-16"])
def test_rows_may_lie_across_blocks(saved, monkeypatch, form):
    for size in range(130, 190):
        monkeypatch.setattr(vectors, "_BLOCK", size)
        np.testing.assert_array_equal(read_vectors(saved(FORMS[form])).vectors, TABLE)


@pytest.mark.parametrize("header", ["", "6 2\n"])
def test_words_may_hold_spaces(saved, header):
    words = ("route 66", ". . .", "the", "web 2.0", "1\xa01/2", " ")
    file = read_vectors(saved((header + "".join(f"{word} 0.25 -0.75\n" for word in words)).encode()))
    assert file.words == words
    assert file.vectors.tolist() == [[0.25, -0.75]] * 6


def test_words_in_a_binary_file_with_line_feeds_may_hold_spaces(saved):
    file = read_vectors(saved(BINARY.replace(b"Rei", b"a new car")[:-1]))
    assert file.words[2] == "a new car"
    np.testing.assert_array_equal(file.vectors, TABLE)


@pytest.mark.parametrize(("data", "total"), [(TEXT, 5), (BINARY, 5), (GLOVE, None)], ids=range(3))
def test_only_the_first_words_are_read(saved, monkeypatch, data, total):
    file = read_vectors(saved(data[:-15]), limit=2)
    assert (file.words, file.has_more, file.total) == (WORDS[:2], True, total)
    assert not read_vectors(saved(data), limit=5).has_more
    monkeypatch.setattr(vectors, "MAX_NUMBERS", 13)
    assert read_vectors(saved(data)).vectors.shape == (3, 4)


def test_a_repeated_word_keeps_its_first_vector(saved):
    file = read_vectors(saved(b"a 1 2\nb 3 4\na 5 6\n"))
    assert (file.words, file.vectors.tolist(), file.repeated) == (("a", "b"), [[1, 2], [3, 4]], 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no words"),
        (b"5 4\n", "promises 5 words and has 0"),
        (TEXT[: TEXT.index(b"#")], "promises 5 words and has 4"),
        (TEXT[:-20], "cut short in line 6"),
        (GLOVE[:-20], "cut short in line 5"),
        (BINARY[:-7], "promises 5 words and has 4"),
        (BINARY.replace(b"5 4", b"5 3", 1), "damaged"),
        (BINARY.replace(b"5 4", b"4 4", 1), "does not match its header"),
        (b"2 4\nnew car " + TABLE[0].tobytes() + b"bus " + TABLE[1].tobytes(), "damaged"),
        (gzip.compress(TEXT)[:-20], "cannot be unpacked"),
        (TEXT.replace(b"5 4", b"5 3", 1), "line 2: a word should have 3 numbers, and this one has 4"),
        (TEXT.replace(b"5 4", b"5 5", 1), "line 2: a word should have 5 numbers, and this one has 4"),
        (b"a 1 2\nb 1 2\nc 1 2 3\n", "line 3.*has 3"),
        (b"2 2\na 1 2\nb 1 x\n", "line 3: “x” is not a number"),
        (b"a 1 2\nb nan 2\n", "“b”.*not a number"),
        (b"a 1 2\nb 1e39 2\n", "“b”.*far too large"),
        (b"1 1\na " + np.float32("inf").tobytes(), "“a”.*infinite"),
        (b"5 99999999999\na 1\n", "dimensions"),
        (b"99999999999999 1\na 1\n", "header"),
        (b"-1 1\na 1\n", "header"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model"),
        (b"\x80\x04\x95", "gensim"),
        (b"PK\x03\x04", "ZIP"),
        (b"It was a dark night.\nNobody came.\n", "no word vectors"),
        (b"a 1 2\nb 1 2\n" + b"x" * 2_000_000, "no word vectors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(saved, data, cause):
    with pytest.raises(InputError, match=cause):
        read_vectors(saved(data))


@pytest.mark.parametrize(
    "prose",
    [
        "",
        "It was a dark night.",
        "Chapter 1\nIt began.\nIt ended.",
        "1914 1918\nA guerra é longa.",
        "a 5\nb 3",
    ],
)
def test_prose_and_counts_do_not_look_like_vectors(saved, prose):
    assert not looks_like_vectors(saved(prose.encode()))


@settings(max_examples=400)
@given(
    st.sampled_from([TEXT, BINARY, GLOVE, gzip.compress(TEXT, mtime=0), FORMS["utf-16"]]),
    st.lists(
        st.tuples(
            st.integers(0, 300),
            st.integers(0, 30),
            st.binary(max_size=4) | st.sampled_from([b" ", b"\n", b"\r", b"\t", b"nan", b"e99", b"-", b","]),
        ),
        max_size=3,
    ),
)
def test_a_mutated_file_gives_sound_vectors_or_one_line(saved, data, edits):
    for place, removed, inserted in edits:
        data = data[:place] + inserted + data[place + removed :]
    try:
        file = read_vectors(saved(data))
    except InputError as error:
        assert "words.txt" in str(error) and len(str(error).splitlines()) == 1
    else:
        assert len(set(file.words)) == len(file.vectors) > 0
        assert np.isfinite(np.square(file.vectors).sum())
