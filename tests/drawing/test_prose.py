from xml.etree import ElementTree

import pypdfium2
import pytest
from PySide6.QtCore import QSize, QSizeF

from nnviz.app.document.lesson import Slide
from nnviz.app.export import figures
from nnviz.app.export.slides import slides_pdf
from nnviz.app.jobs.work import drained
from nnviz.core.scene import State, open_scene
from nnviz.drawing.prose import draw_prose, flow
from nnviz.drawing.theme import LIGHT
from nnviz.panels.text.scene import TextSettings
from tests.drawing.support import SIZE, drawn_by, texts
from tests.support import laid_out, layout_faults

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(text, size=16):
    return drawn_by(lambda canvas, rect: draw_prose(canvas, text, rect, size))


def frame_of(text, position=0, **more):
    return open_scene(State(TextSettings(title="T", text=text, **more), position)).frame()


def test_labels_hold_the_text_without_its_markup():
    canvas, _height, _image = drawn("A **b**, `c` and $\\eta$.\n\n1. d\n   - e")
    assert texts(canvas) == ["A b, c and η.", "1.", "d", "e"] and not layout_faults(canvas, SIZE)


def test_inline_mathematics_stands_on_the_baseline_at_the_size_of_the_text():
    def top_and_foot(text):
        inked = (drawn(text, 60)[2] < 128).any(axis=(1, 2)).nonzero()[0]
        return inked[0], inked[-1]

    assert top_and_foot("$x$") == pytest.approx(top_and_foot("x"), abs=2)


@pytest.mark.parametrize("latex", [r"\frac{", r"\left(" * 12 + "x" + r"\right)" * 12, "x+" * 400 + "x"])
def test_bad_or_huge_latex_shows_as_it_was_typed(latex):
    assert texts(drawn(f"${latex}$")[0])[0].startswith(latex[:20])


@pytest.mark.parametrize(
    "text", ["word " * 900, "x" * 900, "- a\n" * 90, "- " * 30 + "a", "```\n" + "x" * 900, "`a` $b$ " * 200]
)
def test_nothing_leaves_its_room(text):
    canvas, height, _image = drawn(text)
    assert not layout_faults(canvas, (SIZE[0] + 2, SIZE[1] + 7)) and 0 < height < SIZE[1] + 7


def test_what_is_left_out_leaves_an_ellipsis():
    [(_top, only)] = flow("a\n\nb", 300, 16, 22).placed
    assert only.lines[0].pieces[0].span.text == "a…"


def test_a_slide_takes_smaller_type_before_it_breaks_a_line_of_code():
    line = "x = " + " + ".join(["y"] * 20)
    assert texts(laid_out(frame_of(f"```python\n{line}\n```")))[1:] == [line]


def test_an_svg_keeps_the_faces():
    root = ElementTree.fromstring(figures.svg(frame_of("**a** *b* `<c>`"), LIGHT, QSize(800, 450)))
    written = {text.text: text for text in root.iter("{http://www.w3.org/2000/svg}text")}
    assert written["b"].get("font-style") == "italic" and "monospace" in written["<c>"].get("font-family")


STEPS = "Lead\n\n- a\n  - b\n- c\n\nEnd"


def test_bullets_appear_one_by_one_and_hold_still():
    whole = laid_out(frame_of(STEPS)).labels
    steps = [laid_out(frame_of(STEPS, step, stepwise=True)).labels for step in range(4)]
    assert steps == [whole[:2], whole[:4], whole[:5], whole]
    assert (frame_of(STEPS).end, frame_of(STEPS, stepwise=True).end) == (0, 3)


def test_a_single_picture_has_every_bullet():
    pictures = [
        figures.image_of(frame_of(STEPS, stepwise=on), LIGHT, QSize(320, 180)) for on in (False, True)
    ]
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(("steps", "pages"), [(False, ["one two"]), (True, ["", "one", "one two"])])
def test_a_pdf_has_every_bullet_or_a_page_for_each(steps, pages):
    slide = Slide(State(TextSettings("T", "- one\n- two", stepwise=True)))
    document = pypdfium2.PdfDocument(drained(slides_pdf([slide], LIGHT, QSizeF(960, 540), steps)))
    written = ["".join(page.get_textpage().get_text_range().split()) for page in document]
    assert [" ".join(word for word in ("one", "two") if word in text) for text in written] == pages
