"""An installed copy opens a model's folder, and downloads one from a hub on loopback."""

import json

from comparing import both, same_numbers

from nnviz.formats.hub import ENGLISH
from nnviz.formats.pretrained import FILES
from tests.mock_hub import mock_hub
from tests.model_folders import model_folder

TYPED = ["--set", 'sentences=["the banks of money", "river banks"]', "--set=word=banks", "--set=layer=2"]


def test_opens_a_models_folder(copy, folder):
    ours, right = both(copy, folder, ".json", "context", "--data", model_folder(folder, "bert"), *TYPED)
    same_numbers(ours, right)
    assert json.loads(ours.read_bytes())["tokens"][1] == ["[CLS]", "river", "bank", "##s", "[SEP]"]


def test_downloads_a_model_and_finds_it_again(copy, folder, monkeypatch):
    """The client sets up TLS before any request, so this fails too if ssl was left out."""
    with mock_hub(model_folder(folder, "bert"), folder / "cache") as hub:
        places = {"HF_HOME": folder / "cache", "HF_HUB_CACHE": folder / "cache" / "hub"}
        variables = hub.environment | dict(zip(places, map(str, copy.words(places.values())), strict=True))
        monkeypatch.setattr(copy, "environment", {**copy.environment, **variables})
        (said,) = copy.nnviz("download", ENGLISH).stderr.splitlines()  # and no library's warning
        assert b"Apache-2.0" in said
        assert {path.rpartition("/")[2] for _, path, _ in hub.requests} == set(FILES)
        hub.requests.clear()
        found = json.loads(
            copy.nnviz("export", "context", f"--set=model={ENGLISH}", *TYPED, "-o", "-").stdout
        )
        assert len(found["cosines"]) == 2 and hub.requests == []
