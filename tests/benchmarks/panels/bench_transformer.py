"""`transformer`: training against PyTorch (eager, with its fused Adam and attention), and distilgpt2 against
transformers. It needs `pip install torch transformers` and `nnviz download distilgpt2`."""

import resource
import subprocess
import sys
import tempfile

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from nnviz.core import models
from nnviz.core.settings import edited
from nnviz.formats.hub import DISTILGPT2
from nnviz.model.optimizers import Optimizer
from nnviz.model.transformer import gpt
from nnviz.model.transformer.block import Config
from tests.benchmarks.harness import Row, alternate
from tests.support import scene_of, seek

BATCH = 16
PROMPT = "The students opened their books and began to"
PEER_START = """import sys, transformers as t
ids = t.AutoTokenizer.from_pretrained(sys.argv[1])(sys.argv[2], return_tensors="pt")
t.AutoModelForCausalLM.from_pretrained(sys.argv[1])(**ids)"""


class PeerBlock(nn.Module):
    def __init__(self, config):
        super().__init__()
        width, self.heads = config.width, config.heads
        self.norm_1, self.norm_2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.project = nn.Linear(width, 3 * width, False), nn.Linear(width, width, False)
        self.expand = nn.Linear(width, config.hidden, False)
        self.contract = nn.Linear(config.hidden, width, False)

    def forward(self, x):
        q, k, v = self.qkv(self.norm_1(x)).view(*x.shape[:2], 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        heads = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.project(heads.transpose(1, 2).reshape(x.shape))
        return x + self.contract(self.expand(self.norm_2(x)).relu())


class Peer(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.tokens = nn.Parameter(0.1 * torch.randn(config.vocabulary, config.width))
        self.positions = nn.Parameter(0.1 * torch.randn(config.context, config.width))
        blocks = [PeerBlock(config) for _ in range(config.layers)]
        self.blocks = nn.Sequential(*blocks, nn.LayerNorm(config.width))

    def forward(self, ids):
        return self.blocks(functional.embedding(ids, self.tokens) + self.positions) @ self.tokens.T


def training(config, steps, target):
    text = np.random.default_rng(0).integers(config.vocabulary, size=(steps, BATCH, config.context + 1))
    flat, peer = gpt.start_parameters(config, 0), Peer(config)
    assert sum(map(torch.numel, peer.parameters())) == len(flat)
    gradient, adam = np.empty_like(flat), Optimizer("adam", flat)
    model, grads = gpt.unpack(config, flat), gpt.unpack(config, gradient)
    peer_adam = torch.optim.Adam(peer.parameters(), 0.001, fused=True)

    def ours():
        for batch in text:
            trace = model.forward(batch[:, :-1])
            gpt.backpropagate(model, trace, batch[:, :-1], batch[:, 1:], grads)
            adam.update(gradient, 0.001)

    def theirs():
        for batch in torch.from_numpy(text):
            peer_adam.zero_grad()
            functional.cross_entropy(peer(batch[:, :-1]).flatten(0, 1), batch[:, 1:].flatten()).backward()
            peer_adam.step()

    our_seconds, peer_seconds = alternate(ours, theirs)
    name = f"Transformer, {len(flat):,} parameters, batch {BATCH} x {config.context}"
    return Row(name, "steps/s", steps / our_seconds, steps / peer_seconds, target)


def pretrained():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    folder = str(models.folder_of(DISTILGPT2))
    with tempfile.TemporaryDirectory() as place:
        export = ["-m", "nnviz", "export", "transformer", "--data", folder, f"--set=prompt={PROMPT}"]
        commands = [*export, "-o", f"{place}/first.png"], ["-c", PEER_START, folder, PROMPT]
        jobs = (
            lambda words=words: subprocess.run([sys.executable, *words], check=True) for words in commands
        )
        ours, theirs = alternate(
            *jobs, rounds=3, clock=lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        )
    yield Row("distilgpt2, from its folder to the first picture", "per s", 1 / ours, 1 / theirs, 5)

    scene = scene_of("transformer/distilgpt2", prompt="A")
    peer, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)

    def edit():
        scene.edit(
            edited(scene.settings, {"prompt": PROMPT + " go" * (scene.settings.prompt == PROMPT)}), None
        )
        seek(scene, 0).frame()

    def forward():
        with torch.no_grad():
            peer(**tokenizer(PROMPT, return_tensors="pt"), logits_to_keep=1)

    ours, theirs = alternate(edit, forward, rounds=9)
    yield Row("distilgpt2, an edited prompt", "per s", 1 / ours, 1 / theirs)


def rows():
    torch.set_num_threads(1)
    # After a large block is freed, as in the window, glibc keeps either side's memory from step to step.
    np.empty(2**24, np.uint8)
    yield training(Config(160, 16, 16, 1, 2, 64), 150, 3)
    yield training(Config(160, 16, 32, 2, 4, 128), 60, 2)
    yield training(Config(160, 32, 64, 2, 4, 256), 20, 2)
    yield from pretrained()
