import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.app.export import figures
from nnviz.app.glossary.listing import Listing, matching
from nnviz.app.shell.example import ExampleWindow
from nnviz.core.study.glossary import glossary
from nnviz.core.study.homework import Homework
from nnviz.drawing.theme import LIGHT
from tests.support import click, paint_with, written

SLIDES = [
    {"panel": "neuron", "caption": "A **weight**, a bias, and a weight."},
    {"panel": "text", "settings": {"title": "T", "text": "- A bias\n- `weight`", "stepwise": True}},
]


@pytest.fixture
def window(open_window, tmp_path):
    (path := tmp_path / "lesson.json").write_text(json.dumps({"format": 2, "slides": SLIDES}))
    window = open_window(str(path), (1024, 700))
    window.workspace.study(False)
    QApplication.processEvents()
    return window


def test_the_keyboard_goes_to_an_example_and_back_and_nothing_is_lost(window):
    window.store.edit({"bias": 2.5})
    before, caption = (window.store.scene, window.store.revision), window.page.header.hint
    assert [term.name for term in caption.terms] == ["Define “weight”", "Define “bias”"]
    assert caption.accessibleName() == "A weight, a bias, and a weight."
    caption.setFocus()
    QTest.keyClick(caption, Qt.Key.Key_Right)
    QTest.keyClick(caption, Qt.Key.Key_Return)
    card = QApplication.activePopupWidget()
    assert card.definition.markdown == glossary("en")["bias"].definition
    QTest.keyClick(card.link, Qt.Key.Key_Return)
    example = window.findChild(ExampleWindow)
    assert example.isVisible() and f"neuron/{example.store.heading.name}" == glossary("en")["bias"].preset
    example.page.view.host.edit(bias=-1.0)
    QTest.keyClick(example.page.stage, Qt.Key.Key_Escape)
    assert not example.isVisible() and (window.store.scene, window.store.revision) == before
    assert window.store.scene.settings.bias == 2.5


def test_a_slide_has_terms_while_it_is_written_but_not_before_a_class_or_on_paper(window):
    window.workspace.open_slide(1)
    assert written(window) == ["T", "A bias", "weight"]  # for the author, even those still to come
    window.store.homework = Homework(assigned=True)
    click(window, "Define “bias”")
    card = QApplication.activePopupWidget()
    assert card.isVisible() and not card.link.isVisible()  # in an assignment
    card.close()
    window.store.homework = Homework()

    window.presenter.start(full_screen=False, here=True)
    assert written(window) == ["T"]
    window.clicker.forward()
    window.player.finish()
    assert written(window) == ["T", "A bias"] and not window.page.stage.handles
    frame = window.store.scene.frame()
    assert not paint_with(figures.painting_of(frame, LIGHT), frame, (800, 500))[0].handles


def test_a_slide_that_is_written_at_a_later_step_still_opens_at_its_first(window):
    window.workspace.open_slide(1)
    window.clicker.forward()
    window.player.finish()
    window.store.edit({"title": "U"})
    assert window.store.slides[1].state.position == 0


def test_the_search_ignores_case_and_accents_and_puts_names_first(window):
    i18n.set_language("pt_BR")
    assert len(matching("")) == len(glossary("pt_BR")) and matching("VIES")[0].term == "viés"
    listing = Listing(window, None)
    QTest.keyClicks(listing.search, "neuronio")
    assert listing.term.text() == "Neurônio"
    QTest.keyClick(listing.search, Qt.Key.Key_Down)
    assert listing.term.text() == listing.terms.item(1).text()
    QTest.keyClicks(listing.search, "(")
    assert listing.terms.count() == 0 and listing.link.isHidden()
