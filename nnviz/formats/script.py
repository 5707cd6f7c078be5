"""A trained network as files that stand on their own: a NumPy script, and a table of its weights."""

import pprint
from collections.abc import Sequence

import numpy as np

from nnviz.formats.results import to_csv
from nnviz.model.activations import LEAK
from nnviz.model.arrays import Array
from nnviz.model.data.features import Scaler
from nnviz.model.network import Network

_RULES = {
    "linear": "z",
    "step": "np.where(z >= 0, 1.0, 0.0)",
    "sigmoid": "0.5 + 0.5 * np.tanh(z / 2)  # the sigmoid, in a form that cannot overflow",
    "tanh": "np.tanh(z)",
    "relu": "np.maximum(z, 0)",
    "leaky-relu": "np.where(z > 0, z, {slope} * z)",
    "prelu": "np.where(z > 0, z, {slope} * z)",
    "softmax": "np.exp(z - z.max()) / np.exp(z - z.max()).sum()",
}


def numpy_script(
    network: Network,
    example: Sequence[float],
    *,
    inputs: Sequence[str] = (),
    classes: Sequence[str] = (),
    scaler: Scaler | None = None,
    features: Sequence[str] = (),
    target_scaler: Scaler | None = None,
) -> bytes:
    """Defines `predict(x)`, and prints it for the numbers on its command line, or else for `example`.

    The user's names appear only as Python string literals.
    """
    constants = {"INPUTS": _literal(list(inputs))} if inputs else {}
    body = ["a = np.array(x, dtype=float)"]
    if classes:
        constants["CLASSES"] = _literal(list(classes))
    if scaler:
        constants |= {"MEAN": _array(scaler.mean), "DEVIATION": _array(scaler.deviation)}
        body.append("a = (a - MEAN) / DEVIATION")
    if features:
        terms = ", ".join(name.replace("^", "**").replace("sin", "np.sin") for name in features)
        body += ["x1, x2 = a", f"a = np.array([{terms}])"]
    for layer, name in enumerate(network.architecture.activations):
        constants |= {
            f"W{layer + 1}": _array(network.weights[layer]),
            f"b{layer + 1}": _array(network.biases[layer]),
        }
        rule = _RULES[name].format(slope=float(network.slopes.get(layer, LEAK)))
        body += [f"z = W{layer + 1} @ a + b{layer + 1}", f"a = {rule}"]
    if target_scaler:
        body.append(f"a = a * {target_scaler.deviation.item()} + {target_scaler.mean.item()}")
    lines = [
        '"""A network exported from nnviz. Run it with one number for each input."""\n',
        "import sys\n\nimport numpy as np\n",
        *(f"{name} = {value}" for name, value in constants.items()),
        "\n\ndef predict(x):",
        *(f"    {line}" for line in (*body, "return a")),
        '\n\nif __name__ == "__main__":',
        f"    output = predict(sys.argv[1:] or {[float(value) for value in example]})",
        "    print(output.tolist())",
    ]
    if classes:
        lines.append(
            f"    print(CLASSES[{'output.argmax()' if len(classes) > 2 else 'int(output[0] >= 0.5)'}])"
        )
    return "\n".join([*lines, ""]).encode()


def weights_csv(network: Network) -> bytes:
    """One row for each parameter. Layers, neurons and inputs count from 1."""
    rows: list[Sequence[str | float | int]] = [("layer", "kind", "neuron", "input", "value")]
    for layer, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True), 1):
        for j, (row, bias) in enumerate(zip(weights.tolist(), biases.tolist(), strict=True), 1):
            rows += [
                *((layer, "weight", j, i, value) for i, value in enumerate(row, 1)),
                (layer, "bias", j, "", bias),
            ]
    return to_csv(
        [*rows, *((layer + 1, "slope", "", "", float(slope)) for layer, slope in network.slopes.items())]
    )


def _literal(value: object) -> str:
    return pprint.pformat(value, width=100, compact=True, indent=1).replace("\n", "\n    ")


def _array(values: Array) -> str:
    return f"np.array(\n    {_literal(np.asarray(values, float).tolist())}\n)"
