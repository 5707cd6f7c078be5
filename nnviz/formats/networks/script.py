"""A network as Python source. The user's names appear only as string literals."""

import math
import pprint
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from nnviz.formats.table.numbers import NO_LABEL
from nnviz.model.arrays import Array
from nnviz.model.data.units import Units
from nnviz.model.network import Architecture, Network

Source = Generator[bytes, None, str]  # text that is slow to make: it pauses by yielding an empty piece
_RULES = {
    "linear": "z",
    "step": "np.where(z >= 0, 1.0, 0.0)",
    "sigmoid": "0.5 + 0.5 * np.tanh(z / 2)  # the sigmoid, in a form that cannot overflow",
    "tanh": "np.tanh(z)",
    "relu": "np.maximum(z, 0)",
    "leaky-relu": "np.where(z > 0, z, {slope} * z)",
    "prelu": "np.where(z > 0, z, {slope} * z)",
    "softmax": "np.exp(z - z.max(axis=-1, keepdims=True))\n    a /= a.sum(axis=-1, keepdims=True)",
}
_MODULES = {
    "linear": "nn.Identity()",
    "step": "Step()",
    "sigmoid": "nn.Sigmoid()",
    "tanh": "nn.Tanh()",
    "relu": "nn.ReLU()",
    "leaky-relu": "nn.LeakyReLU({slope})",
    "prelu": "nn.PReLU()",
    "softmax": "nn.Softmax(dim=-1)",
}
_READ = '''def read(x):
    """One row or many, as numbers. Give lists in the order of INPUTS, dicts by name, or a DataFrame."""
    if hasattr(x, "keys"):
        x = np.array([x[name] for name in INPUTS], dtype=object).T
    elif isinstance(x, (list, tuple)) and x and hasattr(x[0], "keys"):
        x = [[row[name] for name in INPUTS] for row in x]
    x = np.array(x, dtype={dtype}, ndmin=1)
    if x.ndim == 1 and (not len(x) or len(INPUTS) == 1 < len(x)):
        x = x.reshape(-1, len(INPUTS))
    if x.shape[-1] != len(INPUTS):
        raise ValueError(f"Each row needs {{len(INPUTS)}} values: {{INPUTS}}")
    return {result}'''
_NUMBER = '''def key(value):
    """What the spellings of a value have in common: Yes and yes, or 1 and 1.0."""
    text = unicodedata.normalize("NFC", " ".join(str(value).split())).strip("'")
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text.casefold().rstrip(".")


def number(value, name):
    """A number, or the place of a label among its column's LEVELS. A missing value is filled in."""
    levels = LEVELS.get(name, [])
    value = "" if value is None else value
    if isinstance(value, str) and value in levels:
        return levels.index(value)
    text, keys = key(value), [key(level) for level in levels]
    if text in keys:
        return keys.index(text)
    if (text in BLANK or text in MISSING.get(name, [])) and name in FILL:
        return np.nan if FILL[name] is None else FILL[name]
    if name in TRUTHS and text in ("0", "false", "1", "true"):
        return text in ("1", "true")
    if not levels and np.isfinite(float(text)):
        return float(value)
    raise ValueError(f"{name!r} cannot be {value!r}. Its values are {levels or 'numbers'}.")'''
_ONE_HOT = """    parts = []
    for k, name in enumerate(INPUTS):
        column = x[..., k : k + 1]
        if name in TRUTHS:
            column = column == 1
        elif name in LEVELS:
            column = column == np.arange(len(LEVELS[name]))  # one-hot
        parts.append(column)
    x = np.concatenate(parts, axis=-1).astype(float)"""
_CLASSIFY = '''def classify(x):
    """The name of the most probable class, for each row."""
    return np.array(CLASSES, dtype=object)[{winner}]'''
_MAIN = """if __name__ == "__main__":
    x = sys.argv[1:] or {example}
    if str(x[0]).lower().endswith(".csv"):
        with open(x[0], encoding="utf-8-sig", newline="") as file:
            x = list(csv.DictReader(file))
    print(predict(x).tolist())"""


def numpy_script(network: Network, units: Units, example: Sequence[float]) -> Iterator[bytes]:
    """Defines `predict(x)`, and prints it for its command line, or else for `example`."""
    architecture, target = network.architecture, units.target
    constants, body = [], ["a = prepare(read(x))"]
    for layer, name in enumerate(architecture.activations):
        w, b = f"W{layer + 1}", f"b{layer + 1}"
        weights = yield from array(network.weights[layer])
        constants += [f"{w} = {weights}", f"{b} = {_vector(network.biases[layer])}"]
        rule = _RULES[name].format(slope=float(network.slopes.get(layer, architecture.leak)))
        body += [f"z = a @ {w}.T + {b}", f"a = {rule}"]
    if target.scaled:
        body.append(f"a = a * {target.deviation} + {target.mean}  # back to the target's units")
    predict = ['def predict(x):\n    """The outputs for one row, or a row of outputs for each."""', *body]
    parts = [*reading_source(units), "\n    ".join([*predict, "return a"])]
    main = _MAIN.format(example=literal(as_written(units, example)))
    if target.levels:
        several = architecture.sizes[-1] > 1
        winner = "predict(x).argmax(axis=-1)" if several else "(predict(x)[..., 0] >= 0.5).astype(int)"
        parts.append(_CLASSIFY.format(winner=winner))
        main += '\n    print(*np.atleast_1d(classify(x)), sep="\\n")'
    head = [
        '"""A network exported from nnviz. Run it with a value for each input, or a CSV file of rows."""',
        "import csv\nimport sys\nimport unicodedata\n\nimport numpy as np",
        units_source(units),
        "\n".join(constants),
    ]
    yield ("\n\n\n".join(["\n\n".join(head), *parts, main]) + "\n").encode()


def units_source(units: Units) -> str:
    """The constants that `reading_source` needs."""
    columns, scaler = units.columns, units.scaler
    lines = [f"INPUTS = {literal([column.name for column in columns])}"]
    lines.append(f"TARGET = {literal(units.target.name)}")
    if units.target.levels:
        lines.append(f"CLASSES = {literal(list(units.target.levels))}")
    if _from_table(units):
        encoding = units.encoding
        levels = {column.name: list(column.levels) for column in columns if column.levels}
        truths = [c.name for k, c in enumerate(columns) if c.levels and not encoding.is_one_hot(k)]
        fills = zip(columns, units.fills(), strict=True)
        fill = {c.name: None if math.isnan(value) else value for c, value in fills if value is not None}
        marks = {column.name: list(map(_key, column.missing)) for column in columns if column.missing}
        lines += [
            f"LEVELS = {literal(levels)}",
            f"TRUTHS = {literal(truths)}  # columns of false and true, which are one input",
            f"FILL = {literal(fill)}  # a median, a level's place, or None for no level",
            f"BLANK = {literal(sorted({mark.rstrip('.') for mark in NO_LABEL} | {'nat'}))}",
            f"MISSING = {literal(marks)}  # other values that count as missing",
        ]
    if _is_scaled(units):
        lines += [f"MEAN = {_vector(scaler.mean)}", f"DEVIATION = {_vector(scaler.deviation)}"]
    return "\n".join(lines)


def reading_source(units: Units) -> list[str]:
    """The functions `read`, from the user's rows to numbers, and `prepare`, from those to inputs."""
    prepare = ['def prepare(x):\n    """What the network is given."""']
    if not units.encoding.plain:
        prepare.append(_ONE_HOT)
    if _is_scaled(units):
        prepare.append("    x = (x - MEAN) / DEVIATION")
    if units.features:
        terms = ", ".join(name.replace("^", "**").replace("sin", "np.sin") for name in units.features)
        prepare.append(f"    x1, x2 = x.T\n    x = np.stack([{terms}], axis=-1)")
    prepared = "\n".join([*prepare, "    return x"])
    if not _from_table(units):
        return [_READ.format(dtype="float", result="x"), prepared]
    result = "np.vectorize(number, otypes=[float])(x, np.array(INPUTS, dtype=object))"
    return [_NUMBER, _READ.format(dtype="object", result=result), prepared]


def torch_layers(architecture: Architecture) -> list[str]:
    """Each layer's two modules."""
    sizes = architecture.sizes
    return [
        f"nn.Linear({sizes[k]}, {sizes[k + 1]}), {_MODULES[name].format(slope=architecture.leak)}"
        for k, name in enumerate(architecture.activations)
    ]


def as_written(units: Units, row: Sequence[float]) -> list[str | float | None]:
    """A row with labels in place of their indices, and None for what is missing."""
    return [
        None if math.isnan(value) else column.levels[round(value)] if column.levels else float(value)
        for column, value in zip(units.columns, row, strict=True)
    ]


def literal(value: object) -> str:
    return pprint.pformat(value, width=100, compact=True, sort_dicts=False).replace("\n", "\n    ")


def array(values: Array) -> Source:
    """A vector, or a matrix whose rows each begin a line."""
    if values.ndim == 1:
        return _vector(values)
    lines = []
    for row in values:
        lines.append(f"    {literal(row.astype(float).tolist())},\n")
        yield b""
    return f"np.array([\n{''.join(lines)}])"


def _vector(values: Array) -> str:
    return f"np.array(\n    {literal(np.asarray(values, float).tolist())}\n)"


def _from_table(units: Units) -> bool:
    return any(column.levels or column.fill is not None for column in units.columns)


def _is_scaled(units: Units) -> bool:
    return any(column.scaled for column in units.columns)


def _key(mark: str) -> str:
    """As the script's `key` gives it."""
    try:
        return f"{float(mark.replace(',', '.').replace('−', '-')):.15g}"
    except ValueError:
        return mark.rstrip(".")
