import pytest
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPlainTextEdit

from nnviz.app.jobs.getting_models import opening
from nnviz.app.jobs.work import drained
from nnviz.core.formula import Id
from nnviz.formats.hub import MULTILINGUAL
from nnviz.panels.context.scene.reading import stored_texts
from tests.model_folders import model_folder
from tests.support import click, drag, laid_out, layout_faults, scene_of, written

pytestmark = pytest.mark.usefixtures("no_models")
Reply = QMessageBox.StandardButton


def type_sentences(window, text):
    box = window.page.controls.findChild(QPlainTextEdit)
    box.setFocus()
    box.setPlainText(text)
    window.commit_typing()
    window.player.finish()
    return box


def answering(reply):
    """Presses a button of the next question, whose text then is in the list."""
    asked = []

    def press():
        asked.append((box := QApplication.activeModalWidget()).text())
        box.button(reply).click()

    QTimer.singleShot(0, press)
    return asked


def test_the_layer_the_word_and_a_head_are_picked_in_the_picture_with_no_model(open_window):
    window = open_window("context/bank")
    drag(window, "Drag to choose the layer", -2000, 0)
    assert window.store.scene.settings.layer == 0 and "Cosines at layer 0" in written(window)
    click(window, "Follow “river”")
    assert "river₂" in written(window)
    window.store.edit({"mode": "heads"})
    QApplication.processEvents()
    picture = next(p.rect for p in window.page.stage.painting.pictures if p.name == "heads")
    click(window, at := picture.center() - QPointF(20, 20))
    layer, head = (k + 1 for k in window.page.stage.handle_at(at).id.place)
    assert layer > 1 < head and f"Layer {layer}, head {head}" in written(window)
    click(window, "Open this head")
    assert window.store.panel == "attention" and window.store.scene.settings.tokens[2] == "bank"


def test_a_new_sentence_offers_the_download_which_asks_first(open_window, hub):
    window = open_window("context/bank")
    type_sentences(window, "the bank\n\nriver bank ")
    assert any("needs the model" in text for text in written(window))
    stage = window.page.stage
    press = next(handle.click for handle in stage.handles if handle.id == Id("button Download…"))
    asked = answering(Reply.Cancel)
    press(QPointF())
    assert "480 MB" in asked[0] and "Apache-2.0" in asked[0] and hub.requests == []
    answering(Reply.Yes)
    press(QPointF())
    window.player.finish()
    assert window.store.scene.settings.model == MULTILINGUAL and "Cosines at layer 2" in written(window)
    assert window.page.controls.findChild(QPlainTextEdit).toPlainText() == "the bank\n\nriver bank "


def test_a_folder_opens_from_any_panel_and_a_long_sentence_stays_in_its_box(
    open_window, tmp_path, monkeypatch
):
    window, folder = open_window("neuron"), model_folder(tmp_path, "bert")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *arguments: str(folder))
    window.files.get_model()
    window.player.finish()
    assert window.store.panel == "context" and "[CLS]" in written(window)
    before = window.store.scene.settings
    box = type_sentences(window, "bank " * 9)
    assert window.store.scene.settings == before and box.toPlainText() == "bank " * 9
    type_sentences(window, "banks of money")
    assert {"bank", "-s₁"} <= set(written(window))
    window.store.undo()
    assert box.toPlainText() == "\n".join(before.sentences) and "bank₄" in written(window)


def test_a_model_that_is_damaged_later_is_named_in_the_banner(tmp_path, qapp):
    name = drained(opening(folder := model_folder(tmp_path, "bert"), "bert"))
    (folder / "model.safetensors").write_bytes(b"")
    frame = scene_of("context", model=name).frame()
    assert any("damaged" in label.text for label in laid_out(frame).labels)


@pytest.mark.parametrize("mode", ["uses", "heads"])
@pytest.mark.parametrize("word", ["", "the", "money"])
def test_twelve_sentences_fit_the_smallest_stage(qapp, mode, word):
    frame = scene_of("context", sentences=stored_texts()[:12], word=word, mode=mode).frame()
    assert layout_faults(laid_out(frame, (740, 480)), (740, 480)) == []
