"""`context` beside transformers, which the rows need, as they do the multilingual model; and its drags."""

import json
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from itertools import pairwise

from PySide6.QtWidgets import QApplication

from nnviz.core import models
from nnviz.formats.hub import MULTILINGUAL, downloaded
from nnviz.panels.context.scene.reading import reading_of
from tests.benchmarks.harness import Row, alternate
from tests.benchmarks.screen import drag_rows, limit, window_on

SENTENCES = ["Fui ao banco sacar dinheiro", "Ela descansou no banco do jardim"]
LONGER = "O gerente do banco explicou que os juros do empréstimo subiriam no fim do mês, como sempre acontece"
_PEER = """import sys, torch, transformers as t
torch.set_num_threads(1)
tokenizer = t.PreTrainedTokenizerFast(tokenizer_file=sys.argv[1] + "/tokenizer.json")
ids = tokenizer(sys.argv[2], return_tensors="pt")
t.AutoModel.from_pretrained(sys.argv[1])(ids["input_ids"])"""


def children():
    return sum(os.times()[2:4])


def first_picture(folder):
    """Each side in a new process. Ours includes starting nnviz, and writing a picture of the whole window."""
    peaks = []

    def ours():
        words = ["context", "--data", folder, f"--set=sentences={json.dumps(SENTENCES)}", "--window"]
        with tempfile.TemporaryDirectory() as out:
            with subprocess.Popen(
                [sys.executable, "-m", "nnviz", "export", *words, "-o", f"{out}/a.png"]
            ) as run:
                _pid, status, usage = os.wait4(run.pid, 0)
            assert status == 0
        peaks.append(usage.ru_maxrss / 1000)

    def peer():
        subprocess.run([sys.executable, "-c", _PEER, folder, SENTENCES[0]], check=True, capture_output=True)

    mine, theirs = alternate(ours, peer, rounds=3, clock=children)
    yield Row(
        "context, from a folder to the first picture; transformers", "per min", 60 / mine, 60 / theirs, 5
    )
    yield Row("context, peak memory", "MB", max(peaks), 500, lower_is_better=True)


def edited_sentences(folder):
    import torch
    from transformers import AutoModel

    torch.set_num_threads(1)
    model, peer = models.loaded(MULTILINGUAL), AutoModel.from_pretrained(folder, attn_implementation="eager")
    for text in (SENTENCES[0], LONGER):
        ids = torch.tensor([model.encode(text).ids])

        def theirs(ids=ids):
            with torch.no_grad():
                peer(ids, output_hidden_states=True, output_attentions=True)

        mine, other = alternate(lambda text=text: list(reading_of(model, text)), theirs, rounds=15)
        yield Row(f"context, a sentence of {ids.shape[1]} pieces; transformers", "per s", 1 / mine, 1 / other)


def longest_stall(window, sentences):
    """In processor time, between two turns of the event loop."""
    beats = [time.process_time()]
    window.store.edit({"sentences": sentences})
    beats.append(time.process_time())
    while window.player.working:
        QApplication.processEvents()
        beats.append(time.process_time())
    QApplication.processEvents()
    return 1000 * max(later - earlier for earlier, later in pairwise([*beats, time.process_time()]))


def rows():
    with window_on("context/bank") as window:
        yield from drag_rows("context, the layer", window, "Drag to choose the layer", (-450, 0))
    if not (folder := downloaded(MULTILINGUAL)):
        return
    with window_on("context/bank") as window:
        yield limit("Longest stall while context loads its model", longest_stall(window, SENTENCES), 100)
        yield limit("Longest stall while context reads 100 pieces", longest_stall(window, [LONGER * 4]), 100)
        window.store.edit({"mode": "heads"})
        yield limit("The same, with every head on show", longest_stall(window, [LONGER * 4 + "."]), 100)
    if find_spec("transformers"):
        yield from first_picture(folder)
        yield from edited_sentences(folder)
