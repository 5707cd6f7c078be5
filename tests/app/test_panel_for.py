"""A data file goes to the panel that its contents suit."""

import gzip

import pytest

from nnviz.app.sources import open_source, panel_for
from nnviz.formats.errors import InputError
from tests.formats.test_table_kinds import RIGHT, TABLES

WORDS = {
    "prose": "Call me later.\nIt is late, and I am tired.\nWe met in 1999, or 2000.\n",
    "short sentences": "the cat sat\nthe dog sat\na cat ran\na dog ran\nthe cat ran\n",
    "verses": "1 In the beginning\n2 It was dark\n3 Then came light\n4 And it was good\n",
    "glove": "king 0.1 0.2 0.3\nqueen 0.2 0.1 0.4\nman 0.5 0.6 0.1\n",
    "word2vec": "2 3\nking 0.1 0.2 0.3\nqueen 0.2 0.1 0.4\n",
    "own vectors": "\ufeffword,v1,v2\nking,0.1,0.2\nqueen,0.3,0.4\n",
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_table_is_one_whatever_its_suffix(name, tmp_path):
    (text := tmp_path / "data.txt").write_bytes((TABLES / name).read_bytes())
    assert panel_for([TABLES / name]) == panel_for([text]) == panel_for([text], "embeddings") == "boundary"
    assert panel_for([text], "validation") == "validation"


@pytest.mark.parametrize("name", WORDS)
def test_words_are_no_table(name, tmp_path):
    (text := tmp_path / "data.txt").write_text(WORDS[name], "utf-8")
    assert panel_for([text]) == panel_for([text], "boundary") == "embeddings"
    assert panel_for([text], "huffman") == "huffman"


def test_other_suffixes(tmp_path):
    (packed := tmp_path / "adult.test").write_bytes(gzip.compress((TABLES / "voyage.csv").read_bytes()))
    assert open_source(str(packed), None)[0].current == "boundary"
    (broken := tmp_path / "broken.txt").write_text("x,y\n1,2,3\n4,5,6")
    assert panel_for([broken]) == "boundary"
    (script := tmp_path / "notes.py").write_text("print(1)")
    with pytest.raises(InputError, match="is not a lesson"):
        panel_for([script])


def test_a_faulty_table_gets_its_message_and_no_offer_to_read_it_as_words(open_window, tmp_path, monkeypatch):
    (broken := tmp_path / "broken.csv").write_text("x,y\n1,2,3\n4,5,6")
    asked = []
    monkeypatch.setattr("nnviz.app.shell.files.ask", lambda *question: asked.append(question))
    with pytest.raises(InputError, match="has 3 cells"):
        open_window("boundary").files._open_in("boundary", [broken])
    assert not asked
