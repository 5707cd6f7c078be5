import pypdfium2

from nnviz.app.document.lesson import Answer, Slide
from nnviz.app.export.work import work_pdf
from nnviz.app.jobs.work import drained
from tests.support import scene_of


def test_an_answer_to_a_result_that_was_shown_is_not_called_right(qapp):
    question = Slide(scene_of("network", 4).state())
    answers = (Answer(question, "0.5405", 1, shown=True), Answer(question, shown=True))
    pages = pypdfium2.PdfDocument(drained(work_pdf("", answers)))
    text = "".join(page.get_textpage().get_text_range() for page in pages)
    assert "0.5405 (typed after the result was shown)" in text and "The result was shown." in text
    assert "(right" not in text
