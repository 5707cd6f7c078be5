from nnviz.app.document.store import Store
from nnviz.panels.text import view as text
from tests.app.random_user import RandomUser


def test_a_random_user_finds_no_fault(open_window, tmp_path):
    user = RandomUser(open_window("boundary", (1024, 768)), 1, tmp_path)
    assert user.run(300) == []
    assert len(user.done) >= 14


def test_the_random_user_notices_an_error_a_nan_and_a_wrong_undo(open_window, tmp_path, monkeypatch):
    window = open_window("neuron", (1024, 768))
    user = RandomUser(window, 1, tmp_path)
    monkeypatch.setattr(Store, "undo", lambda store: None)
    user.attempt(lambda: window.store.edit({"decimals": 1}), undo=True)
    user.attempt(lambda: 1 / 0)
    monkeypatch.setattr(text, "_", lambda message: "nan")
    user.attempt(window.slides.add_text)
    found = "".join(user.faults.values())
    assert all(fault in found for fault in ("changed setting decimals", "ZeroDivisionError", "drawn: nan"))
