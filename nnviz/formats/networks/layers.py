"""Finding the layers among a file's arrays, as PyTorch, Keras, scikit-learn and people name them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from nnviz.formats.errors import InputError
from nnviz.formats.networks.saved import Order, SavedNetwork
from nnviz.formats.table import brief
from nnviz.i18n import N_, _
from nnviz.model.arrays import Array

MOST_LAYERS = 9
_ROLE = re.compile(
    r"(?<![a-z])(?:(?P<weight>weights?|kernels?|coefs?|w)|bias(es)?|intercepts?|b)(?![a-z])"
    r"|^(?:(?P<short>w)|b)(?=[a-z]{1,3}\d*$)"  # Wh, bout
)
_UNNAMED = re.compile(r"arr_\d+|.*vars/\d+")
_OTHER_LAYERS = {
    r"running_(mean|var)|moving_(mean|var)|num_batches|batch_?norm": N_("batch normalisation"),
    r"weight_[ih]h|recurrent|lstm|gru(?![a-z])|rnn": N_("a recurrent layer"),
    r"in_proj|attn|attention": N_("an attention layer"),
    r"embed|(?<![a-z])(emb|wte|wpe)(?![a-z])": N_("an embedding"),
    r"layer_?norm|gamma": N_("normalisation"),
}
_FIRST = re.compile(r"(?<![a-z])(in|inp|input|enc|encoder|first)(?![a-z])")
_LAST = re.compile(r"(?<![a-z])(o|out|output|head|classifier|dec|decoder|final|last|logits)(?![a-z])")


@dataclass(eq=False)
class _Layer:
    name: str  # of its matrix
    key: str  # that name, without the word for "weight"
    matrix: Array
    bias: Array | None = None

    def sizes(self, order: Order) -> tuple[int, int]:
        """Its inputs and its neurons."""
        rows, columns = self.matrix.shape
        return (columns, rows) if order == "Wx" else (rows, columns)

    def precedes(self, other: "_Layer") -> bool:
        """Whether the names say so: `2` before `10`, `dense` before `dense_1`, `input` before `output`."""
        stem, other_stem = (re.sub(r"[\W\d_]", "", layer.key) for layer in (self, other))
        if stem == other_stem:
            return _numbers(self.key) < _numbers(other.key)
        return _rank(self.key) < _rank(other.key)

    def named_order(self) -> Order | None:
        if self.bias is not None and self.bias.ndim == 2 and self.bias.size > 1:
            return "xW" if len(self.bias) == 1 else "Wx"
        if re.search(r"kernel|coefs|vars/", self.name):
            return "xW"
        return "Wx" if re.search(r"(^|\.)weight$|^coef_?$", self.name) else None


def find_layers(arrays: Mapping[str, Array], name: str, in_order: bool) -> SavedNetwork:
    """`in_order` says that the arrays come as they were saved, which settles what their names do not."""
    refuse_other_layers({key: values.shape for key, values in arrays.items()}, name)
    unnamed = all(map(_UNNAMED.fullmatch, arrays))
    layers, slopes = (_by_place(arrays, name), {}) if unnamed else _by_name(arrays, name)
    if not layers:
        raise InputError(_("{name} holds no matrix of weights.").format(name=name))
    check_depth(len(layers), name)
    orders: tuple[Order, ...] = "Wx", "xW"
    chains = {order: found for order in orders if (found := _chains(layers, order, in_order))}
    if not chains:
        shapes = ", ".join(f"{brief(layer.name)} {_shape(layer)}" for layer in layers[:4])
        message = _("The layers of {name} do not follow one from another: {shapes}.")
        raise InputError(message.format(name=name, shapes=shapes + ", …" * (len(layers) > 4)))
    named = next((order for layer in layers if (order := layer.named_order()) in chains), None)
    order = next(iter(chains)) if len(chains) == 1 else named
    chain, *others = chains[order] if order else chains["Wx"] + chains["xW"]
    if any(other != chain for other in others):
        message = _("The order of the layers in {name} is not clear. Number them, as in fc1 and fc2.")
        raise InputError(message.format(name=name))
    leaks = {chain.index(layer): slope for layer, slope in slopes.items()}
    return SavedNetwork(
        name,
        [layer.matrix for layer in chain],
        [None if layer.bias is None else layer.bias.ravel() for layer in chain],
        order,
        ["prelu" if k in leaks else None for k in range(len(chain))],
        leaks,
    )


def check_depth(layers: int, name: str) -> None:
    if layers > MOST_LAYERS:
        message = _("{name} has {count} layers, and the limit is {most}.")
        raise InputError(message.format(name=name, count=layers, most=MOST_LAYERS))


def refuse_other_layers(shapes: Mapping[str, Sequence[int]], name: str) -> None:
    for key, shape in shapes.items():
        if len(shape) > 2 and not re.search("embed|attn", key):
            raise _other_layer(name, key, _("a convolution"))
        if 0 in shape:
            raise _stray(name, key)
    for pattern, kind in _OTHER_LAYERS.items():
        if found := next((key for key in shapes if re.search(pattern, key.lower())), None):
            raise _other_layer(name, found, _(kind))


def _by_place(arrays: Mapping[str, Array], name: str) -> list[_Layer]:
    """Keras has each bias after its matrix, and scikit-learn has all the matrices first."""
    keys = sorted(arrays, key=_numbers_before_slash)
    layers = [
        _Layer(key, key.partition("vars/")[0] or key, arrays[key]) for key in keys if arrays[key].ndim == 2
    ]
    vectors = [key for key in keys if arrays[key].ndim < 2]
    if len(vectors) == len(layers):
        for layer, key in zip(layers, vectors, strict=True):
            layer.bias = arrays[key]
        return layers
    by_name = {layer.name: layer for layer in layers}
    for before, key in pairwise(["", *keys]):
        if key in vectors:
            if before not in by_name:
                raise _stray(name, key)
            by_name[before].bias = arrays[key]
    return layers


def _by_name(arrays: Mapping[str, Array], name: str) -> tuple[list[_Layer], dict[_Layer, float]]:
    """The layers, and the slopes of those that a PReLU follows."""
    weights: dict[str, str] = {}
    biases: dict[str, str] = {}
    for key in arrays:
        plain = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower().removesuffix(":0")
        if not (roles := list(_ROLE.finditer(plain))):
            raise _stray(name, key)
        role = roles[-1]
        found = weights if role["weight"] or role["short"] else biases
        if found.setdefault(f"{plain[: role.start()]} {plain[role.end() :]}".strip("._/ "), key) != key:
            raise _stray(name, key)
    layers, leaks = {}, {}
    for place, key in weights.items():
        bias = arrays[biases.pop(place)] if place in biases else None
        values = arrays[key]
        if values.ndim == 2 or (place == "" and len(weights) == 1):  # a lone neuron's may be a vector
            key = key if values.ndim == 2 else "weight"
            layers[place] = _Layer(
                key, place, values.reshape(-1, values.shape[-1] if values.ndim else 1), bias
            )
        elif bias is not None:
            raise _other_layer(name, key, _("normalisation"))
        elif values.size > 1:
            raise _other_layer(name, key, _("a PReLU with several slopes, or a normalisation"))
        else:
            leaks[place] = key
    if biases:
        raise _stray(name, next(iter(biases.values())))
    slopes = {}
    for place, key in leaks.items():
        before = re.sub(r"\d{1,9}$", lambda number: str(int(number[0]) - 1), place)
        if before not in layers:
            raise _stray(name, key)
        slopes[layers[before]] = float(arrays[key].item())
    return list(layers.values()), slopes


def _chains(layers: list[_Layer], order: Order, in_order: bool) -> list[list[_Layer]]:
    """Up to two ways to line the layers up, so that each one's neurons are the next one's inputs."""
    if any(layer.bias is not None and layer.bias.size != layer.sizes(order)[1] for layer in layers):
        return []
    earlier = {layer: {other for other in layers if other.precedes(layer)} for layer in layers}

    def continued(chain: list[_Layer], left: Sequence[_Layer]) -> Iterator[list[_Layer]]:
        if not left:
            yield chain
        for layer in left:
            fits = not chain or chain[-1].sizes(order)[1] == layer.sizes(order)[0]
            if fits and earlier[layer].isdisjoint(left):
                yield from continued([*chain, layer], [other for other in left if other is not layer])

    found = list(islice(continued([], layers), 2))
    return found[:1] if in_order and found[:1] == [layers] else found


def _numbers(key: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", key)]


def _numbers_before_slash(key: str) -> tuple[list[int], list[int]]:
    layer, _vars, index = key.rpartition("vars/")
    return _numbers(layer), _numbers(index)


def _rank(key: str) -> int:
    return bool(_LAST.search(key)) - bool(_FIRST.search(key))


def _shape(layer: _Layer) -> str:
    shape = " × ".join(map(str, layer.matrix.shape))
    return f"({shape})" if layer.bias is None else f"({shape}, b: {layer.bias.size})"


def _other_layer(name: str, key: str, kind: str) -> InputError:
    message = _("In {name}, “{array}” belongs to {kind}. Only dense layers (Linear, Dense) can be opened.")
    return InputError(message.format(name=name, array=brief(key), kind=kind))


def _stray(name: str, key: str) -> InputError:
    message = _(
        "In {name}, “{array}” is not a dense layer’s weights or biases. Save only those, as W1, b1, W2…"
    )
    return InputError(message.format(name=name, array=brief(key)))
