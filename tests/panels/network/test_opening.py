import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from nnviz.app.document import lesson_file
from nnviz.panels.network.view.opening import UnstatedDialog
from tests.support import scene_of, written

W1, W2, W3 = np.arange(12.0).reshape(3, 2, 2) / 10 - 0.3


@pytest.fixture
def square(tmp_path):
    np.savez(path := tmp_path / "square.npz", W1, W2, W3)
    return path


def test_the_window_asks_for_activations_and_the_way_round(open_window, square, monkeypatch):
    def answer(dialog):
        choices = dialog.layers[0], dialog.layers[2], dialog.order
        for choice, text in zip(choices, ("tanh", "linear", "input"), strict=True):
            assert not dialog.valid and choice.currentIndex() == -1
            choice.activated.emit(next(k for k in range(choice.count()) if text in choice.itemText(k)))
        return dialog.valid

    monkeypatch.setattr(UnstatedDialog, "exec", answer)
    window = open_window("boundary")
    window.files.open([square])
    numbers = window.store.scene.frame().numbers()
    assert numbers["output"] == pytest.approx(np.tanh(np.tanh(numbers["input"] @ W1) @ W2) @ W3)


def test_cancelling_leaves_the_network_as_it_was(open_window, square, monkeypatch):
    monkeypatch.setattr(UnstatedDialog, "exec", lambda dialog: False)
    window = open_window("network")
    window.files.open([square])
    assert window.store.scene.settings == scene_of("network").settings


def test_a_pasted_csv_brings_its_names_and_is_saved_with_them(open_window, tmp_path):
    window = open_window("network")
    QApplication.clipboard().setText(b"".join(scene_of("boundary/iris", 1).export(".csv")).decode())
    window.files.paste()
    assert any("petal width" in text for text in written(window))
    (path := tmp_path / "iris.nnviz").write_bytes(lesson_file.encode(window.store.lesson()))
    assert lesson_file.read_lesson(path).shown.state.settings == window.store.scene.settings
