import shutil
from pathlib import Path

import numpy as np
import pytest

from nnviz.formats.errors import InputError
from nnviz.formats.words.vector_tables import vector_csv
from nnviz.formats.words.vectors import looks_like_vectors, projector_pair, read_vectors

DATA = Path(__file__).parents[2] / "data"
WORDS = ("king", "queen", "man", "woman", "dog", "cat")
TABLE = np.loadtxt(DATA / "vecs.tsv", np.float32)
CSV = (DATA / "own-export.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        CSV.replace(",", "\t"),
        CSV.replace("\n", ",note\n"),
        "My vectors\n\n" + CSV.replace("\n", ",\n,,\n"),
        "".join('"' + line.replace(",", '","') + '"\n' for line in CSV.splitlines()),
    ],
    ids=["as written", "semicolons", "tabs", "notes", "title and empty cells", "quoted"],
)
def test_our_own_csv_as_a_spreadsheet_saves_it(tmp_path, text):
    (path := tmp_path / "vectors.csv").write_bytes(text.encode("utf-8-sig"))
    file = read_vectors(path)
    assert looks_like_vectors(path) and (file.words, file.vectors.shape, file.total) == (WORDS, (6, 5), 6)
    np.testing.assert_allclose(file.vectors[5], [-0.4053, 0.2779, -0.1765, -0.8447, -0.3198])


def test_a_row_of_totals_or_means_is_no_word_but_the_word_total_is(tmp_path):
    rows = np.vstack([TABLE, TABLE.sum(axis=0).round(2), TABLE.mean(axis=0).round(3)])
    (path := tmp_path / "vectors.csv").write_bytes(b"".join(vector_csv((*WORDS, "Total", "Média"), rows)))
    assert (read_vectors(path).words, read_vectors(path).total) == (WORDS, 6)
    path.write_bytes(b"".join(vector_csv(words := (*WORDS[:4], "mean", "total"), TABLE)))
    assert read_vectors(path).words == words


def test_an_exported_csv_comes_back_whole(tmp_path):
    words = ("=sum", "na", "3,5", "new york", '"', "'pássaro")
    (path := tmp_path / "vectors.csv").write_bytes(b"".join(vector_csv(words, TABLE)))
    assert read_vectors(path).words == words
    np.testing.assert_array_equal(read_vectors(path).vectors, TABLE)
    assert (read_vectors(path, 2).words, read_vectors(path, 2).has_more) == (words[:2], True)


def test_the_projectors_pair_is_found_by_its_names_or_given_in_any_order():
    numbers, words = DATA / "vecs.tsv", DATA / "meta.tsv"
    assert looks_like_vectors(numbers) and projector_pair([words, numbers]) == (numbers, words)
    assert read_vectors(numbers).words == WORDS
    np.testing.assert_array_equal(read_vectors(numbers).vectors, TABLE)


@pytest.mark.parametrize("numbers", ["a.tsv", "a.csv", "a.bytes"])
@pytest.mark.parametrize(
    "labels",
    [
        "\r\n".join(WORDS) + "\r\n\r\n",
        "".join(f'"{word}"\n \n' for word in WORDS),
        "word\tcount\n" + "".join(f"{word}\t9\n" for word in WORDS),
        "Index\tLabel\n" + "".join(f"9\t{word}\n" for word in WORDS),
    ],
    ids=["one column", "quoted", "counts", "second column"],
)
def test_every_form_of_the_pair(tmp_path, numbers, labels):
    shutil.copy(DATA / "vecs.tsv", tmp_path / "a.tsv")
    (tmp_path / "a.csv").write_text((DATA / "vecs.tsv").read_text().replace("\t", ","))
    (tmp_path / "a.bytes").write_bytes(TABLE.astype("<f4").tobytes())
    (tmp_path / "b.tsv").write_bytes(labels.encode())
    file = read_vectors(tmp_path / numbers, words_file=tmp_path / "b.tsv")
    assert file.words == WORDS
    np.testing.assert_array_equal(file.vectors, TABLE)


def test_vectors_without_their_words_get_the_cause(tmp_path):
    path = Path(shutil.copy(DATA / "vecs.tsv", tmp_path))
    with pytest.raises(InputError, match="numbers but no words"):
        read_vectors(path)
    (tmp_path / "meta.tsv").write_text("\n".join(WORDS[1:]))
    with pytest.raises(InputError, match=r"6 vectors, but meta\.tsv has 5 words"):
        read_vectors(path, limit=2)
    (tmp_path / "meta.tsv").write_text("rose\nlily\n" * 3)
    with pytest.raises(InputError, match="share their label"):
        read_vectors(path)
    path.write_text("n/a" + path.read_text()[6:])
    with pytest.raises(InputError, match="line 1: “n/a”"):
        read_vectors(path)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("a,1", "line 2.*has 1"), ("a,1,x", "line 2: “x”"), ("a,1,nan", "“a”"), ("", "no words")],
)
def test_a_bad_csv_gets_its_cause(tmp_path, row, cause):
    (path := tmp_path / "vectors.csv").write_text(f"word,v1,v2\n{row}\n")
    with pytest.raises(InputError, match=cause):
        read_vectors(path)


@pytest.mark.parametrize(
    "table",
    [
        "2.1\t6.7\t2\n3.3\t7.0\t3\n",
        "1 6.7 2\n2 7.0 3\n",
        "5 3\n4 2\n7 1\n",
        "name height weight\nAna 1.6 55\nRui 1.8 80\n",
        "M 0.4 0.3\nF 0.5 0.4\nM 0.3 0.2\nF 0.6 0.5\n",
        "id,x1,x2\na,1,2\nb,3,4\n",
        "word,count\na,1\nb,3\n",
    ],
)
def test_a_table_of_data_does_not_look_like_vectors(tmp_path, table):
    (path := tmp_path / "table.txt").write_text(table)
    assert not looks_like_vectors(path)
