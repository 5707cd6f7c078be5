"""What every panel with a dense network exports."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec

from nnviz.formats.networks.notebook import Practice, notebook
from nnviz.formats.networks.script import numpy_script, torch_layers
from nnviz.formats.networks.sheet import equations, weights_csv
from nnviz.i18n import N_
from nnviz.model.data.units import Units, Variable
from nnviz.model.network import Network

NETWORK_EXPORTS: Mapping[str, str] = {
    ".py": N_("NumPy script (Python)"),
    ".ipynb": N_("PyTorch notebook (Jupyter)"),
    ".safetensors": N_("Weights for PyTorch (safetensors)"),
    ".csv": N_("Weights (CSV)"),
}


def export_network(
    suffix: str,
    network: Network,
    units: Units | None,
    practice: Practice,
    example: Sequence[float] | None = None,
) -> bytes | Iterator[bytes]:
    """`example` is the row that a script predicts by default."""
    if suffix == ".csv":
        return weights_csv(network, units)
    if suffix == ".safetensors":
        return _safetensors(network, units)
    units = units or Units(tuple(Variable(f"x{i + 1}") for i in range(network.architecture.sizes[0])))
    row = units.usual_row().tolist() if example is None else example
    return numpy_script(network, units, row) if suffix == ".py" else notebook(units, practice, row)


def scaling_numbers(network: Network, units: Units | None) -> dict[str, object]:
    """The JSON keys that turn `weights` into a model in the user's units."""
    numbers: dict[str, object] = {"scaling": units}
    if units and (line := units.line(network)):
        numbers |= {"coefficients": line[0], "intercepts": line[1], "equations": equations(network, units)}
    return numbers


def _safetensors(network: Network, units: Units | None) -> bytes:
    """The `state_dict` of a `torch.nn.Sequential` in which each `Linear` is followed by its activation."""
    from safetensors.numpy import save  # not needed to start

    architecture, tensors = network.architecture, {}
    for layer in range(architecture.depth):
        tensors[f"{2 * layer}.weight"] = network.weights[layer].copy()  # `save` misreads a strided view
        tensors[f"{2 * layer}.bias"] = network.biases[layer].copy()
    for layer, slope in network.slopes.items():
        tensors[f"{2 * layer + 1}.weight"] = slope.reshape(1).copy()
    metadata = {
        "format": "pt",
        "activations": msgspec.json.encode(architecture.activations).decode(),
        "loss": architecture.loss,
        "modules": ", ".join(torch_layers(architecture)),
    }
    if units:
        metadata["scaling"] = msgspec.json.encode(units).decode()
    return save(tensors, metadata)
