"""Downloads, from a hub on loopback, and the names of models."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from nnviz.app.jobs.getting_models import downloading, opening
from nnviz.app.jobs.work import drained
from nnviz.cli import main
from nnviz.core import models
from nnviz.formats.hub import ENGLISH, downloaded
from nnviz.formats.pretrained import FILES
from tests.model_folders import model_folder

COMMAND = ["download", "all-MiniLM-L6-v2", "--lang=en"]


def test_a_download_takes_three_files_tells_nothing_and_is_found_again(hub, monkeypatch, capfd):
    (hub.folder / "pytorch_model.bin").write_bytes(b"never")
    monkeypatch.setenv("HF_TOKEN", "made-up")
    assert main(COMMAND) == 0
    out, err = capfd.readouterr()
    assert "91 MB" in err and "Apache-2.0" in err and err.count("\n") == 1
    folder = Path(out.strip())
    assert folder == downloaded(ENGLISH) and sorted(path.name for path in folder.iterdir()) == sorted(FILES)
    assert {path for _, path, _ in hub.requests} == {f"/{ENGLISH}/resolve/main/{name}" for name in FILES}
    assert not [headers for *_, headers in hub.requests if "made-up" in str(headers)]

    hub.requests.clear()
    assert main(COMMAND) == 0 and capfd.readouterr().out == out
    assert drained(opening(folder, "bert")) == ENGLISH
    assert hub.requests == []

    (folder / "model.safetensors").write_bytes(b"damaged")
    assert main(COMMAND) == 0
    assert (folder / "model.safetensors").read_bytes() == (hub.folder / "model.safetensors").read_bytes()


def test_a_stopped_download_has_shown_progress_and_leaves_no_half_file(hub, tmp_path):
    hub.stalls, progress = True, 0
    with closing(downloading(ENGLISH)) as job:
        while not (hub.stalled.is_set() and progress):
            progress = next(job)
        assert list(tmp_path.rglob("*.incomplete")) and progress < 1
    assert not list(tmp_path.rglob("*.incomplete")) and downloaded(ENGLISH) is None


def test_a_failed_download_says_why_in_one_line(hub, capfd):
    hub.status = 403
    assert main(COMMAND) == 2
    assert capfd.readouterr().err.splitlines()[1:] == [
        "nnviz: The server refused to send all-MiniLM-L6-v2 (error 403). Try again later."
    ]
    hub.shutdown()
    hub.server_close()
    assert main(COMMAND) == 2
    assert capfd.readouterr().err.splitlines()[1:] == [
        "nnviz: Cannot reach Hugging Face. Check your internet connection, and try again."
    ]


def test_an_unknown_name_lists_the_models(hub, capfd):
    assert main(["download", "gpt-9", "--lang=en"]) == 2
    assert "distilgpt2" in capfd.readouterr().err and hub.requests == []


@pytest.mark.usefixtures("no_models")
def test_a_folders_name_follows_its_contents_and_not_its_place(tmp_path):
    folder = model_folder(tmp_path, "bert")
    moved = shutil.copytree(folder, tmp_path / "pen drive" / "bert")
    (tmp_path / "other").mkdir()
    other = model_folder(tmp_path / "other", "bert", layer_norm_eps=0.1)
    first, second, third = (drained(opening(path, "bert")) for path in (folder, moved, other))
    assert first == second != third and models.title_of(first) == models.title_of(third) == "bert"
