"""Format 1's words were plain text, and must look as they did."""

import json

import pytest
from hypothesis import given

from nnviz.app.document import format_one_words, lesson_file
from nnviz.core.markup import Span, parse, plain
from nnviz.core.scene import open_scene
from nnviz.drawing.prose import draw_prose
from nnviz.drawing.theme import LIGHT, channels
from nnviz.formats.errors import InputError
from tests.core.test_markup import nasty_texts
from tests.drawing.support import drawn_by
from tests.support import laid_out, paint, pixels


def opened(**document):
    return lesson_file.decode(json.dumps({"format": 1, **document}).encode(), "old.json")


def words(text, caption=""):
    return {"panel": "text", "settings": {"title": "T", "text": text}, "caption": caption}


def frame_of(text):
    return open_scene(opened(slides=[words(text)]).slides[0].state).frame()


@given(nasty_texts)
def test_each_line_is_still_a_paragraph_or_a_bullet(text):
    lines = [(line.startswith(("- ", "• ", "* ")), line) for line in text.splitlines() if line.strip()]
    blocks = parse(new := format_one_words.slide_text(text))
    assert [(b.depth, b.marker, b.plain) for b in blocks] == [
        (bullet, "•" * bullet, line[2 * bullet :].rstrip()) for bullet, line in lines
    ]
    assert all(span == Span(span.text) for block in blocks for span in block.spans)
    assert ("\n" in new.strip()) == ("\n" in text.strip()) and len(new) <= 4 * len(text)


@pytest.mark.parametrize(
    "caption", ["*a* `b` $c$ &lt;", "1. a\n2. b\n\n\n   c  d", "# a\n- b", "A *long* caption. " * 60]
)
def test_a_caption_has_the_same_pixels(qapp, caption):
    before = drawn_by(lambda canvas, rect: canvas.paragraph(caption, rect, 15))
    after = drawn_by(
        lambda canvas, rect: draw_prose(canvas, format_one_words.caption(caption), rect, 15, blank_line=1.35)
    )
    assert after[1] == pytest.approx(before[1]) and (after[2] == before[2]).all()


def test_answers_experiments_and_panels_are_migrated():
    slide, panel = words("*a*", "*b*"), {"panel": "neuron", "caption": "*b*"}
    answer = {"slide": panel, "typed": "", "tries": 0, "comment": ""}
    lesson = opened(slides=[slide], panels=[panel], experiment=slide, slide=0, answers=[answer])
    every = lesson.slides[0], lesson.panels["neuron"], lesson.experiment, lesson.answers[0].slide
    assert [plain(one.caption) for one in every] == ["*b*"] * 4
    assert plain(lesson.experiment.state.settings.text) == "*a*"


def test_the_longest_texts_open_and_are_saved_again():
    lesson = opened(slides=[words(("\u2003*\n" * 700)[:2000], "\u2003*\n" * 6666)])
    again = lesson_file.decode(lesson_file.encode(lesson), "new.nnviz")
    assert again.slides[0].caption == lesson.slides[0].caption
    assert again.slides[0].state.settings == lesson.slides[0].state.settings
    with pytest.raises(InputError, match="at most 20000"):
        opened(slides=[words("", "*" * 20_001)])


def test_a_closing_line_keeps_its_accent(qapp):
    def accented(text):
        canvas, image = paint(frame_of(text))
        rect = canvas.labels[-1].rect.toRect()
        line = pixels(image)[rect.top() : rect.bottom(), rect.left() : rect.right()]
        return (line == channels(LIGHT.accent)).all(axis=2).any()

    assert accented("• a\n* b\nSo then") and not accented("a\nb\nSo then")


def test_a_cover_stays_a_cover_though_its_escapes_make_it_long(qapp):
    def title_size(text):
        return laid_out(frame_of(text)).labels[0].size

    assert title_size("*a* " * 39) == title_size("a") > title_size("*a* " * 40)
