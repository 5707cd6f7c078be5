import pytest

from nnviz import i18n
from tests.support import laid_out, scene_of


@pytest.mark.parametrize(("panel", "changes"), [("boundary/iris", {}), ("validation", {"dataset": "iris"})])
def test_its_target_is_named_in_portuguese_but_not_in_the_json(qapp, panel, changes):
    i18n.set_language("pt_BR")
    frame = scene_of(panel, 0, **changes).frame()
    written = " ".join(label.text for label in laid_out(frame).labels)
    assert "espécie" in written and "species" not in written
    assert frame.numbers()["target"] == "species"
