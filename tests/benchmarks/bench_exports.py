"""An exported network in PyTorch: the notebook's loss against nnviz's, and the weights in a Sequential."""

import json

import numpy as np
import torch
from safetensors.torch import load

from nnviz.model.backprop import trace
from tests.benchmarks.harness import Row
from tests.support import scene_of

CASES = {
    "Iris": ("boundary/iris", {}),
    "a regression": (
        "boundary",
        {"dataset": "bumps", "optimizer": "adam", "activation": "prelu", "l2": 0.01},
    ),
}


def run_without_plots(notebook):
    names = {}
    for cell in json.loads(notebook)["cells"]:
        if cell["cell_type"] == "code" and cell["source"][-1] != "plt.show()":
            exec(
                "".join(line for line in cell["source"] if "plt" not in line and "print(" not in line), names
            )
    torch.set_default_dtype(torch.float32)
    return names


def rows():
    for name, (source, changes) in CASES.items():
        scene = scene_of(source, 10, **changes)
        frame, names = scene.frame(), run_without_plots(b"".join(scene.export(".ipynb")))
        gap = abs(names["history"]["train"][-1] - frame.run.metrics.train_loss)
        yield Row(f"The notebook's loss after 10 epochs against nnviz's, {name}", "apart", gap, 1e-6, 1, True)
        names["model"].load_state_dict(load(scene.export(".safetensors")), strict=True)
        x = frame.problem.inputs(frame.samples.x)
        gap = np.abs(names["model"](torch.tensor(x)).detach().numpy() - trace(frame.network, x).a[-1].T).max()
        yield Row(
            f"Its safetensors in a Sequential: outputs against nnviz's, {name}", "apart", gap, 1e-9, 1, True
        )
