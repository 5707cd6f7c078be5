"""An SVG is well formed, keeps its text as text, and holds its layout without our fonts."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from nnviz.cli import main
from nnviz.drawing import fonts

TEXT = "{http://www.w3.org/2000/svg}text"


@pytest.fixture
def labels(qapp, tmp_path):
    def exported(*words):
        assert main(["export", *map(str, words), "--lang", "en", "-o", str(tmp_path / "figure.svg")]) == 0
        return {"".join(one.itertext()): one for one in ElementTree.parse(tmp_path / "figure.svg").iter(TEXT)}

    return exported


def test_each_label_has_fonts_to_fall_back_on_and_a_length_to_keep(labels):
    found = labels("network", "--step", "end")
    for label in found.values():
        families = label.get("font-family").split(", ")
        assert (families[0], families[-1]) == ("Inter", "sans-serif") and "Arial" in families
    assert float(found["Hidden"].get("textLength")) == pytest.approx(
        fonts.text_width("Hidden", 18, True), abs=0.01
    )


def test_a_heading_and_its_sentence_are_one_line_so_that_no_font_makes_them_collide(labels):
    found = labels("network", "--step", "end")
    [line] = (one for text, one in found.items() if "after the update. With the" in text)
    assert (line.get("font-weight"), line[0].get("font-weight")) == ("600", "400")


def test_a_control_character_is_written_as_its_picture(labels):
    text = Path(__file__).parents[2] / "data" / "control-character.txt"
    assert {"a", "␚"} <= set(labels("huffman", "--data", text, "--set", "unit=character", "--step", "end"))


@pytest.mark.parametrize(
    ("word", "written"),
    [(r"a\u0001b", "a␁b"), (r"a\uffffb", "a\ufffdb"), ("<b>&lt;", "<b>&lt;"), ("]]>", "]]>")],
)
def test_a_users_word_stays_text(word, written, labels):
    assert written in labels("huffman", "--set", f'counts={{"{word}": 2, "c": 1}}')
