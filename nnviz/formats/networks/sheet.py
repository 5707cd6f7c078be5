"""A network as a CSV with a row for each number, out and in. Layers, neurons and inputs count from 1."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.networks.layers import check_depth
from nnviz.formats.networks.saved import SavedNetwork, activation_named, bad_scaling, checked
from nnviz.formats.results import as_typed, csv_pieces
from nnviz.formats.table import brief
from nnviz.i18n import _, parse_number
from nnviz.model.activations import OutputName
from nnviz.model.arrays import Array
from nnviz.model.data.units import Units, Variable
from nnviz.model.losses import LossName
from nnviz.model.network import Network

_COLUMNS = ("layer", "kind", "neuron", "input", "value", "name")
_TITLE = r"""[ "']*(?:layer|kind|neuron|input|value|name)[ "']*"""
HEADER = re.compile(rf"(?im)^[\ufeff,;\t|]*{_TITLE}([,;\t|])(?:{_TITLE}\1){{3}}{_TITLE}")
_NUMBERS = ("mean", "deviation", "fill")
_DERIVED = ("coefficient", "intercept", "equation")  # they follow from the other rows, so are not read
_Row = Sequence[str | float | int]
_Place = tuple[int, int, int]  # layer, neuron and input; 0 where the cell is empty


def weights_csv(network: Network, units: Units | None) -> Iterator[bytes]:
    """Of a copy, since training may go on between two pieces."""
    return csv_pieces(_rows(network.copy(), units))


def _rows(network: Network, units: Units | None) -> Iterator[_Row]:
    architecture, names = network.architecture, units.input_names() if units else []
    yield _COLUMNS
    for layer, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True), 1):
        for j, (row, bias) in enumerate(zip(weights, biases.tolist(), strict=True), 1):
            for i, value in enumerate(row.tolist(), 1):
                yield layer, "weight", j, i, value, names[i - 1] if names and layer == 1 else ""
            yield layer, "bias", j, "", bias, ""
    yield from ((layer + 1, "slope", "", "", float(slope), "") for layer, slope in network.slopes.items())
    if units:
        yield from _scaling_rows(network, units)
    yield from ((k, "activation", "", "", "", name) for k, name in enumerate(architecture.activations, 1))
    yield architecture.depth, "loss", "", "", "", architecture.loss


def _scaling_rows(network: Network, units: Units) -> Iterator[_Row]:
    """A column is numbered by its first input."""
    for column, group in zip(units.columns, units.encoding.groups, strict=True):
        yield from _variable_rows(column, "column", "", group.start + 1)
    yield from (("", "feature", "", i, "", name) for i, name in enumerate(units.features, 1))
    yield from _variable_rows(units.target, "target", "target ", "")
    if line := units.line(network):
        for j, (slopes, text) in enumerate(zip(line[0].tolist(), equations(network, units), strict=True), 1):
            named = enumerate(zip(slopes, units.input_names(), strict=True), 1)
            yield from (("", "coefficient", j, i, slope, name) for i, (slope, name) in named)
            yield "", "intercept", j, "", line[1].item(j - 1), ""
            yield "", "equation", j, "", "", text


def _variable_rows(variable: Variable, kind: str, prefix: str, place: int | str) -> Iterator[_Row]:
    yield "", kind, "", place, "", variable.name
    yield from (("", prefix + "level", k, place, "", level) for k, level in enumerate(variable.levels, 1))
    yield from (("", prefix + "missing", k, place, "", mark) for k, mark in enumerate(variable.missing, 1))
    for part in () if variable.levels else _NUMBERS:
        if (value := getattr(variable, part)) is not None:
            yield "", prefix + part, "", place, value, variable.name


def equations(network: Network, units: Units) -> list[str]:
    """Of a network with no hidden layer, in the user's units: `y = 3 × x + 7.5`."""
    line, activation = units.line(network), network.architecture.activations[0]
    assert line
    names = [name if name.isidentifier() else f"[{name}]" for name in units.input_names()]
    texts = []
    for j, (slopes, intercept) in enumerate(zip(*line, strict=True), 1):
        terms = [*zip(slopes, (f" × {name}" for name in names), strict=True), (intercept, "")]
        total = "".join(f" {'-' if value < 0 else '+'} {abs(value):.5g}{name}" for value, name in terms)
        left = units.target.name if activation == "linear" else "z"
        sign = "-" if total[1] == "-" else ""
        texts.append(f"{left}{j if len(line[1]) > 1 else ''} = {sign}{total[3:]}")
    return texts


class _Cells:
    """The values and the names of a sheet's rows, by their kind and place."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.values: dict[str, dict[_Place, float]] = defaultdict(dict)
        self.names: dict[str, dict[_Place, str]] = defaultdict(dict)
        text = re.sub(r"\r\n?", "\n", text) if "\n" not in text else text
        if not (header := HEADER.search(text)):
            message = _("{name} is not a CSV of weights from nnviz, which has the columns {columns}.")
            raise InputError(message.format(name=name, columns=", ".join(_COLUMNS[:5])))
        body = io.StringIO(text[header.start() :].lstrip("\ufeff"), newline="")
        reader, above = csv.reader(body, delimiter=header[1]), text.count("\n", 0, header.start())
        try:
            titles = [title.strip(" \"'").lower() for title in next(reader)]
            for cells in reader:
                self._line = above + reader.line_num
                extra = cells[len(titles) :]  # as a decimal comma makes, among commas
                if "".join(extra).strip() or (extra and cells[len(titles) - 1].isdigit()):
                    raise self._wrong(header[1].join(cells))
                self._take(defaultdict(str, zip(titles, cells, strict=False)))
        except csv.Error as error:
            self._line = above + reader.line_num
            raise self._wrong('"') from error

    def _take(self, row: dict[str, str]) -> None:
        kind = " ".join(row["kind"].lower().split())
        part = kind.removeprefix("target ")
        if kind in (*_DERIVED, "kind") or not any(row[title].strip() for title in _COLUMNS[1:5]):
            return  # a repeated header, an empty row or a note
        place = self._index(row["layer"]), self._index(row["neuron"]), self._index(row["input"])
        if place in self.values[kind] or place in self.names[kind]:
            message = _("Row {row} of {name} repeats an earlier one.")
            raise InputError(message.format(row=self._line, name=self.name))
        if part in ("weight", "bias", "slope", *_NUMBERS):
            if (value := parse_number(row["value"])) is None:
                raise self._wrong(row["value"])
            self.values[kind][place] = value
        elif part in ("activation", "loss", "column", "feature", "target", "level", "missing"):
            self.names[kind][place] = as_typed(row["name"].strip())
        else:
            raise self._wrong(row["kind"])

    def _index(self, cell: str) -> int:
        number = parse_number(cell) if cell.strip() else 0
        if number is None or number % 1 or number < 0:
            raise self._wrong(cell)
        return int(number)

    def _wrong(self, cell: str) -> InputError:
        message = _("Row {row} of {name} cannot be read: “{text}” does not belong there.")
        return InputError(message.format(row=self._line, name=self.name, text=brief(cell)))

    def layer(self, layer: int, inputs: int) -> tuple[Array, Array]:
        """Its weights and biases, all of which must be there."""
        weights, biases = (
            {place[1:]: value for place, value in self.values[kind].items() if place[0] == layer}
            for kind in ("weight", "bias")
        )
        neurons = max((j for j, _i in [*weights, *biases]), default=1)
        inputs = inputs or max((i for _j, i in weights), default=1)
        incomplete = InputError(
            _("In {name}, layer {layer} needs one weight for each neuron and input, and each neuron’s bias.")
            .format(name=self.name, layer=layer)
        )  # fmt: skip
        if not weights or (len(weights), len(biases)) != (neurons * inputs, neurons):
            raise incomplete
        try:
            matrix = [[weights[j + 1, i + 1] for i in range(inputs)] for j in range(neurons)]
            return np.array(matrix), np.array([biases[j + 1, 0] for j in range(neurons)])
        except KeyError as error:
            raise incomplete from error

    def units(self) -> Units | None:
        if not self.names["column"]:
            return None
        if not all(self.names["column"].values()):
            raise bad_scaling(self.name)
        found = {
            "columns": [self._variable(name, "", at) for at, name in sorted(self.names["column"].items())],
            "target": self._variable(self.names["target"].get((0, 0, 0)), "target ", (0, 0, 0)),
            "features": [name for _place, name in sorted(self.names["feature"].items())],
        }
        try:
            return msgspec.convert(found, Units)
        except msgspec.ValidationError as error:
            raise bad_scaling(self.name) from error

    def _variable(self, name: str | None, prefix: str, at: _Place) -> dict[str, Any]:
        levels, missing = (
            [text for _place, text in sorted(row for row in self.names[kind].items() if row[0][2] == at[2])]
            for kind in (prefix + "level", prefix + "missing")
        )
        numbers = {} if levels else {part: self.values[prefix + part].get(at) for part in _NUMBERS}
        return {"name": name, "levels": levels, "missing": missing, **numbers}


def parse_weights(text: str, name: str) -> SavedNetwork:
    cells = _Cells(text, name)
    places = [*cells.values["weight"], *cells.values["bias"], *cells.names["activation"]]
    depth = max((place[0] for place in places), default=1) or 1
    check_depth(depth, name)
    layers: list[tuple[Array, Array]] = []
    for layer in range(1, depth + 1):
        layers.append(cells.layer(layer, len(layers[-1][0]) if layers else 0))
    slopes = {place[0] - 1: value for place, value in cells.values["slope"].items()}
    activations: list[OutputName | None] = ["prelu" if layer in slopes else None for layer in range(depth)]
    for (layer, _j, _i), word in cells.names["activation"].items():
        if layer and word:
            activations[layer - 1] = activation_named(word, name)
    losses: dict[str, LossName] = {"squared": "squared", "cross-entropy": "cross-entropy"}
    loss = losses.get(next(iter(cells.names["loss"].values()), "").lower())
    weights, biases = (list(part) for part in zip(*layers, strict=True))
    return checked(SavedNetwork(name, weights, biases, "Wx", activations, slopes, loss, cells.units()))
