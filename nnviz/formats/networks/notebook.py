"""A Jupyter notebook that builds, trains and plots a network in PyTorch, as nnviz does.

The user's names stay out of the Markdown cells, which would render them.
"""

import base64
import io
import json
import textwrap
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.formats.networks.script import (
    Source,
    array,
    as_written,
    literal,
    reading_source,
    torch_layers,
    units_source,
)
from nnviz.i18n import _, integer
from nnviz.model.arrays import Array
from nnviz.model.data.units import Units
from nnviz.model.initializers import stream_words
from nnviz.model.network import Architecture, Network
from nnviz.model.training import Recipe

MOST_CELLS = 4_000_000  # of the training rows, and of the test rows
_READABLE = 20_000  # numbers that are written out; more are compressed
_PIECE = 100_000  # bytes that are compressed between two pauses
_OPTIMIZERS = {
    "sgd": "SGD(model.parameters(), lr=RATE)",
    "momentum": "SGD(model.parameters(), lr=RATE, momentum=0.9)",
    "nesterov": "SGD(model.parameters(), lr=RATE, momentum=0.9, nesterov=True)",
    "adagrad": "Adagrad(model.parameters(), lr=RATE)",
    "rmsprop": "RMSprop(model.parameters(), lr=RATE)",
    "adam": "Adam(model.parameters(), lr=RATE)",
}
_IMPORTS = """import unicodedata

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

torch.manual_seed(0)
torch.set_default_dtype(torch.float64)
plt.rcParams["text.parse_math"] = False  # a $ in a name is no formula"""
_UNPACK = """import base64
import io
import zlib


def unpack(text):
    return np.load(io.BytesIO(zlib.decompress(base64.b64decode(text)))).astype(float)"""
_STEP = """class Step(nn.Module):
    def forward(self, z):
        return (z >= 0) + 0 * z  # its gradient is zero"""
_DROPOUT = '''def scores(x):
    """The output layer's sums. Dropout follows each hidden activation."""
    for k, module in enumerate(model[:-1]):
        x = module(x)
        if k % 2:
            x = nn.functional.dropout(x, 1 - KEEP, model.training){classic}
    return x'''
_SCORES = 'def scores(x):\n    """The output layer\'s sums."""\n    return model[:-1](x)'
_CURVES = """for name, values in history.items():
    plt.plot(values, label=name)
plt.xlabel({epoch!r})
plt.ylabel({loss!r})
plt.legend()
plt.show()"""
_CONFUSION = """counts = np.zeros((len(CLASSES), len(CLASSES)), int)
np.add.at(counts, (actual.astype(int), winners(outputs(rows))), 1)
plt.imshow(counts, cmap="Blues", vmin=0, vmax=1.6 * counts.max())
for (j, i), count in np.ndenumerate(counts):
    plt.text(i, j, count, ha="center", va="center")
plt.xticks(range(len(CLASSES)), CLASSES, rotation=45, ha="right")
plt.yticks(range(len(CLASSES)), CLASSES)
plt.title(f"{{TARGET}}: {{counts.trace()}} / {{counts.sum()}}")
plt.xlabel({predicted!r})
plt.ylabel({actual!r})
plt.show()"""
_FIT = """plt.scatter(actual, outputs(rows), s=14)
plt.axline((actual.mean(), actual.mean()), slope=1, color="grey")
plt.title(TARGET)
plt.xlabel({actual!r})
plt.ylabel({predicted!r})
plt.show()"""
_MAP = """low, high = train_rows.min(axis=0), train_rows.max(axis=0)
room = 0.1 * (high - low) + 1e-6
grid = np.stack(np.meshgrid(*np.linspace(low - room, high + room, 200).T), axis=-1)
shades = {shades}
scale = dict(vmin=train_targets.min(), vmax=train_targets.max(), cmap="viridis")
plt.pcolormesh(grid[..., 0], grid[..., 1], shades, alpha=0.4, **scale)
plt.scatter(*train_rows.T, c=train_targets, edgecolors="black", **scale)
plt.title(TARGET)
plt.xlabel(INPUTS[0])
plt.ylabel(INPUTS[1])
plt.show()"""
_BARS = """values = outputs(read(example))
plt.bar([str(j + 1) for j in range(len(values))], values)
plt.xlabel({output!r})
plt.show()"""


@dataclass(frozen=True)
class Rows:
    """`take` gives the rows with these indices, in the user's units, and their classes or target values."""

    indices: Array
    take: Callable[[Array], tuple[Array, Array]]


@dataclass(frozen=True)
class Practice:
    """How a network is trained. With nothing to learn from, the notebook only runs it."""

    start: Network
    recipe: Recipe
    epochs: int
    train: Rows | None = None
    test: Rows | None = None
    pair: tuple[Sequence[float], Sequence[float]] | None = None  # in place of rows: one input and its target


def notebook(units: Units, practice: Practice, example: Sequence[float]) -> Iterator[bytes]:
    parts = {"train": practice.train, "test": practice.test}
    sets = {name: rows for name, rows in parts.items() if rows and len(rows.indices)}
    if "train" not in sets:
        sets = {}
    code = [
        (_("From a row to the inputs"), ["\n\n\n".join([units_source(units), *reading_source(units)])]),
        (_("The network"), [_model(practice, units), (yield from _start(practice.start))]),
    ]
    example_source = f"example = {literal(as_written(units, example))}\nprint(outputs(read(example)))"
    about = _("It needs PyTorch, NumPy and Matplotlib.")
    if sets:
        most = MOST_CELLS // len(units.columns)
        data = []
        for name, rows in sets.items():
            data.append((yield from _data(name, rows, units, most, practice.start.architecture)))
        code += [
            (_("The data"), data),
            (_("Training"), [_training(practice, list(sets))]),
            (_("The result"), [*_plots(units, practice, list(sets)[-1]), example_source]),
        ]
        about += " " + _(
            "It trains from nnviz’s initial weights, on the rows in the same order. Dropout draws other "
            "units, and changes made during training are not repeated."
        )
        if practice.recipe.augment:
            about += " " + _("It does not apply nnviz’s data augmentation.")
        if any(len(rows.indices) > most for rows in sets.values()):
            text = _("The data is large, so each set has at most {rows} rows here, evenly spread.")
            about += " " + text.format(rows=integer(most))
    elif practice.pair:
        x, y = (f"torch.tensor([{list(values)}])" for values in practice.pair)
        code += [
            (_("Training"), [f"train_x = {x}\ntrain_y = {y}", _training(practice, ["train"])]),
            (_("The result"), [_curves(), example_source]),
        ]
    else:
        code.append((_("The result"), [example_source, _BARS.format(output=_("Output"))]))
    packed = any("unpack(\n" in source for _title, sources in code for source in sources)
    cells = [("markdown", f"# {_('A network from nnviz')}\n\n{about}"), ("code", _IMPORTS)]
    cells += [("code", _UNPACK)] * packed
    for title, sources in code:
        cells += [("markdown", f"## {title}"), *(("code", source) for source in sources)]
    yield _document(cells)


def _document(cells: list[tuple[str, str]]) -> bytes:
    unrun: dict[str, object] = {"execution_count": None, "outputs": []}
    document = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        },
        "cells": [
            {"cell_type": kind, "id": f"cell-{k}", "metadata": {}, "source": source.splitlines(True)}
            | (unrun if kind == "code" else {})
            for k, (kind, source) in enumerate(cells)
        ],
    }
    return (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode()


def _stored(values: Array) -> Source:
    if values.size <= _READABLE and np.isfinite(values).all():
        return (yield from array(values))
    with np.errstate(invalid="ignore"):
        small = values.astype(np.uint8)
    np.save(file := io.BytesIO(), small if (small == values).all() else values)
    file.seek(0)
    compressor, packed = zlib.compressobj(), bytearray()
    while piece := file.read(_PIECE):
        yield b""
        packed += compressor.compress(piece)
    return f'unpack(\n    "{base64.b64encode(packed + compressor.flush()).decode()}"\n)'


def _model(practice: Practice, units: Units) -> str:
    network, recipe, target = practice.start, practice.recipe, units.target
    architecture = network.architecture
    layers = "".join(f"    {pair},\n" for pair in torch_layers(architecture))
    model = [_STEP] * ("step" in architecture.activations) + [f"model = nn.Sequential(\n{layers})"]
    if recipe.keep < 1:
        model[-1] += f"\nKEEP = {recipe.keep}"
        model.append(_DROPOUT.format(classic=" * KEEP" if recipe.dropout == "classic" else ""))
    else:
        model.append(_SCORES)
    result = "model[-1](scores(torch.tensor(prepare(rows)))).numpy()"
    if target.scaled:
        result += f" * {target.deviation} + {target.mean}"
    model.append(f"@torch.no_grad()\ndef outputs(rows):\n    model.eval()\n    return {result}")
    return "\n\n\n".join(model)


def _start(network: Network) -> Source:
    start = {f"{2 * layer + 1}.weight": slope.reshape(1) for layer, slope in network.slopes.items()}
    for layer in range(network.architecture.depth):
        start |= {f"{2 * layer}.weight": network.weights[layer], f"{2 * layer}.bias": network.biases[layer]}
    entries = ""
    for name, values in start.items():
        stored = yield from _stored(values)
        entries += f'"{name}": {stored},\n'
    load = "model.load_state_dict({name: torch.tensor(values) for name, values in start.items()})"
    return f"start = {{\n{textwrap.indent(entries, '    ')}}}\n{load}"


def _data(name: str, rows: Rows, units: Units, most: int, architecture: Architecture) -> Source:
    indices, target = rows.indices, units.target
    if len(indices) > most:
        indices = indices[np.linspace(0, len(indices) - 1, most).astype(int)]
    x, y = rows.take(indices)
    if x.size <= _READABLE:
        written = "".join(f"    {as_written(units, row)!r},\n" for row in x.tolist())
        source = f"read([\n{written}])"
    else:
        source = yield from _stored(np.where(np.isnan(x), np.array(units.fills(), float), x))
    labels = yield from _stored(y)
    targets = f"{name}_targets[:, None]"
    if target.levels and architecture.sizes[-1] > 1:
        targets = f"np.eye(len(CLASSES))[{name}_targets.astype(int)]"
    elif target.scaled:
        targets = f"({targets} - {target.mean}) / {target.deviation}"
    return (
        f"{name}_rows = {source}\n{name}_targets = {labels}\n"
        f"{name}_x = torch.tensor(prepare({name}_rows))\n{name}_y = torch.tensor({targets})"
    )


def _training(practice: Practice, sets: list[str]) -> str:
    recipe, architecture = practice.recipe, practice.start.architecture
    if architecture.loss == "squared":
        loss = "0.5 * ((model[-1](scores(x)) - y) ** 2).sum() / len(x)"
    elif architecture.activations[-1] == "softmax":
        loss = "nn.functional.cross_entropy(scores(x), y)"
    else:
        loss = 'nn.functional.binary_cross_entropy_with_logits(scores(x), y, reduction="sum") / len(x)'
    step = ["batch = order[first : first + BATCH]", "loss = loss_of(train_x[batch], train_y[batch])"]
    if recipe.l1:
        step.append(f"loss = loss + {recipe.l1} * sum(layer.weight.abs().sum() for layer in model[::2])")
    if recipe.l2:
        step.append(f"loss = loss + {recipe.l2} / 2 * sum((layer.weight**2).sum() for layer in model[::2])")
    step += ["optimizer.zero_grad()", "loss.backward()"]
    if recipe.clip:
        step.append(f"nn.utils.clip_grad_norm_(model.parameters(), {recipe.clip})")
    if recipe.schedule == "linear":
        left = f"max(0, 1 - (epoch + first / len(order)) / {recipe.epochs})"
        step.append(f'optimizer.param_groups[0]["lr"] = RATE * {left}')
    steps = textwrap.indent("\n".join([*step, "optimizer.step()"]), " " * 8)
    batch = recipe.batch_size or "len(train_x)"
    words = ", ".join(map(str, stream_words(recipe.seed, "shuffle")))
    measures = "".join(f'\n    history["{name}"].append(loss_of({name}_x, {name}_y).item())' for name in sets)
    return f"""EPOCHS, RATE, BATCH = {practice.epochs}, {recipe.learning_rate}, {batch}
optimizer = torch.optim.{_OPTIMIZERS[recipe.optimizer]}
history = {json.dumps({name: [] for name in sets})}


def loss_of(x, y):
    return {loss}


@torch.no_grad()
def measure():
    model.eval(){measures}


measure()
for epoch in range(EPOCHS):
    model.train()
    order = np.random.default_rng([{words}, epoch]).permutation(len(train_x))
    for first in range(0, len(order), BATCH):
{steps}
    measure()
print({{name: values[-1] for name, values in history.items()}})"""


def _curves() -> str:
    return _CURVES.format(epoch=_("Epoch"), loss=_("Loss"))


def _plots(units: Units, practice: Practice, judged: str) -> list[str]:
    plots = [_curves()]
    labels = {"predicted": _("Predicted"), "actual": _("Actual")}
    chosen = f"rows, actual = {judged}_rows, {judged}_targets\n"
    if units.target.levels:
        several = practice.start.architecture.sizes[-1] > 1
        winner = "a.argmax(axis=-1)" if several else "(a[..., 0] >= 0.5).astype(int)"
        plots.append(f"def winners(a):\n    return {winner}\n\n\n{chosen}{_CONFUSION.format(**labels)}")
    else:
        plots.append(chosen + _FIT.format(**labels))
    if len(units.columns) == 2 and units.encoding.plain:
        answers = "outputs(grid.reshape(-1, 2))"
        shades = f"winners({answers})" if units.target.levels else answers
        plots.append(_MAP.format(shades=f"{shades}.reshape(200, 200)"))
    return plots
