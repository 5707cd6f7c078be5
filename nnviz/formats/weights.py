"""A BERT's or a GPT-2's config.json and model.safetensors, as the transformers library saves them."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, decode, read_bytes, unreadable
from nnviz.i18n import _, integer
from nnviz.model.arrays import Array
from nnviz.model.transformer.block import Block, Config
from nnviz.model.transformer.layers import LayerNorm, Linear, MlpActivation
from nnviz.model.transformer.network import Transformer

Kind = Literal["bert", "gpt2"]
CONFIG, WEIGHTS = "config.json", "model.safetensors"
MOST_MEGABYTES = 2000  # of the file, and of its weights as 32-bit numbers
_NAMES = {"bert": "BERT", "gpt2": "GPT-2"}
_ROWS_AT_ONCE = 4096
_Count = Annotated[int, msgspec.Meta(ge=1)]
_Epsilon = Annotated[float, msgspec.Meta(gt=0)]
_ACTIVATIONS: dict[str, MlpActivation] = {
    "relu": "relu",
    "gelu": "gelu",
    "gelu_new": "gelu_new",
    "gelu_pytorch_tanh": "gelu_new",
}
# Options that would change the mathematics, each with the one value that nnviz computes.
_USUAL = {
    "add_cross_attention": False,
    "position_embedding_type": "absolute",
    "scale_attn_by_inverse_layer_idx": False,
    "scale_attn_weights": True,
}
_USUAL_OF = {"bert": {"is_decoder": False}, "gpt2": {"tie_word_embeddings": True}}


class _Gpt2(msgspec.Struct):
    vocab_size: _Count = 50257
    n_positions: _Count = 1024
    n_embd: _Count = 768
    n_layer: _Count = 12
    n_head: _Count = 12
    n_inner: _Count | None = None
    activation_function: str = "gelu_new"
    layer_norm_epsilon: _Epsilon = 1e-5

    def config(self) -> Config:
        sizes = self.vocab_size, self.n_positions, self.n_embd, self.n_layer, self.n_head
        hidden, activation = self.n_inner or 4 * self.n_embd, _activation(self.activation_function)
        return Config(*sizes, hidden, activation, decoder=True, biases=True, epsilon=self.layer_norm_epsilon)


class _Bert(msgspec.Struct):
    vocab_size: _Count = 30522
    max_position_embeddings: _Count = 512
    hidden_size: _Count = 768
    num_hidden_layers: _Count = 12
    num_attention_heads: _Count = 12
    intermediate_size: _Count = 3072
    hidden_act: str = "gelu"
    layer_norm_eps: _Epsilon = 1e-12

    def config(self) -> Config:
        tables = self.vocab_size, self.max_position_embeddings, self.hidden_size
        blocks = self.num_hidden_layers, self.num_attention_heads, self.intermediate_size
        activation = _activation(self.hidden_act)
        return Config(*tables, *blocks, activation, decoder=False, biases=True, epsilon=self.layer_norm_eps)


def read_config(folder: Path, kind: Kind | None = None) -> Config:
    path = folder / CONFIG
    text = decode(read_bytes(path, 5))
    try:
        options = msgspec.json.decode(text, type=dict[str, object])
        found = str(options.get("model_type", "?"))
        if found not in ([kind] if kind else _NAMES):
            message = _("This model’s architecture is {found}, and {wanted} is needed here.")
            wanted = _NAMES[kind] if kind else _("BERT or GPT-2")
            raise InputError(message.format(found=_NAMES.get(found, found[:40]), wanted=wanted))
        for option, usual in (_USUAL | _USUAL_OF[found]).items():
            if options.get(option, usual) != usual:
                raise _unsupported(f"{option} = {options[option]}")
        config = (
            msgspec.convert(options, _Bert) if found == "bert" else msgspec.convert(options, _Gpt2)
        ).config()
    except (msgspec.DecodeError, RecursionError) as error:
        raise damaged(path) from error
    if config.width % config.heads:
        raise damaged(path)
    return config


def read_weights(path: Path, config: Config) -> Generator[None, None, Transformer]:
    """Yields every few megabytes. An encoder's token table stays in the file."""
    with _opened(path) as tensors:
        tensors.require_small()
        return (yield from (_gpt2 if config.decoder else _bert)(tensors, config))


def damaged(path: Path) -> InputError:
    return InputError(_("{name} is damaged or incomplete. Get the model again.").format(name=path.name))


def _activation(name: str) -> MlpActivation:
    if name not in _ACTIVATIONS:
        raise _unsupported(name)
    return _ACTIVATIONS[name]


def _unsupported(feature: str) -> InputError:
    return InputError(
        _("This model uses {feature}, which nnviz does not compute.").format(feature=feature[:60])
    )


class _Tensors:
    """The arrays of an open file, by names without a prefix. Each is checked, and given as float32."""

    def __init__(self, path: Path, file: Any) -> None:
        self.path, self._file = path, file
        self._names = {_plain(name): name for name in file.keys()}  # noqa: SIM118 - it is no dictionary

    def require_small(self) -> None:
        numbers = sum(np.prod(self._file.get_slice(name).get_shape()) for name in self._names.values())
        if max(self.path.stat().st_size, 4 * numbers) > MOST_MEGABYTES * MEGABYTE:
            message = _("This model is larger than the limit of {limit} MB.")
            raise InputError(message.format(limit=integer(MOST_MEGABYTES)))

    def stored(self, name: str, *shape: int | None) -> Any:
        """Not yet read. `None` stands for any size."""
        stored = self._file.get_slice(self._names[name]) if name in self._names else None
        found = stored.get_shape() if stored else []
        if len(found) != len(shape) or any(
            size not in (None, n) for size, n in zip(shape, found, strict=True)
        ):
            message = _("{name} does not match {config}: {tensor} is missing or has another shape.")
            raise InputError(message.format(name=WEIGHTS, config=CONFIG, tensor=name))
        if stored and stored.get_dtype() not in ("F16", "F32", "F64"):
            raise _unsupported(stored.get_dtype())
        return stored

    def checked(self, values: Array) -> Array:
        with np.errstate(all="ignore"):
            values = values.astype(np.float32, copy=False)
            if not np.isfinite(np.vdot(values, values)):
                raise damaged(self.path)
        return values

    def array(self, name: str, *shape: int | None) -> Array:
        self.stored(name, *shape)
        return self.checked(self._file.get_tensor(self._names[name]))

    def norm(self, name: str, config: Config) -> LayerNorm:
        gain, bias = (self.array(f"{name}.{part}", config.width) for part in ("weight", "bias"))
        return LayerNorm(gain, bias, config.epsilon)


def _plain(name: str) -> str:
    name = name.removeprefix("bert.").removeprefix("transformer.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


@contextmanager
def _opened(path: Path) -> Iterator[_Tensors]:
    from safetensors import SafetensorError, safe_open  # not needed to start

    try:
        with safe_open(path, "numpy") as file:
            yield _Tensors(path, file)
    except SafetensorError as error:
        raise damaged(path) from error
    except OSError as error:
        raise unreadable(path, error) from error


@dataclass(frozen=True)
class _StoredTable:
    """Most of a multilingual model is its token table, of which a sentence needs a few rows."""

    path: Path
    name: str
    shape: tuple[int, int]

    def __getitem__(self, ids: Array) -> Array:
        with _opened(self.path) as tensors:
            table = tensors.stored(self.name, *self.shape)
            return tensors.checked(np.concatenate([table[row : row + 1] for row in ids.tolist()]))


def _gpt2(tensors: _Tensors, config: Config) -> Generator[None, None, Transformer]:
    width, hidden = config.width, config.hidden

    def linear(name: str, inputs: int, outputs: int) -> Linear:
        return Linear(
            tensors.array(f"{name}.weight", inputs, outputs), tensors.array(f"{name}.bias", outputs)
        )

    stored = tensors.stored("wte.weight", config.vocabulary, width)
    tokens = np.empty((config.vocabulary, width), np.float32)
    for start in range(0, len(tokens), _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, len(tokens)))
        tokens[rows] = tensors.checked(stored[rows])
        yield
    blocks = []
    for layer in range(config.layers):
        block = Block(
            config,
            tensors.norm(f"h.{layer}.ln_1", config),
            linear(f"h.{layer}.attn.c_attn", width, 3 * width),
            linear(f"h.{layer}.attn.c_proj", width, width),
            tensors.norm(f"h.{layer}.ln_2", config),
            linear(f"h.{layer}.mlp.c_fc", width, hidden),
            linear(f"h.{layer}.mlp.c_proj", hidden, width),
        )
        blocks.append(block)
        yield
    positions = tensors.array("wpe.weight", config.context, width)
    return Transformer(config, tokens, positions, blocks, tensors.norm("ln_f", config))


def _bert(tensors: _Tensors, config: Config) -> Generator[None, None, Transformer]:
    width, hidden = config.width, config.hidden

    def linear(inputs: int, outputs: int, *names: str) -> Linear:
        """BERT stores outputs × inputs. Several layers are set side by side."""
        weight = np.concatenate([tensors.array(f"{name}.weight", outputs, inputs) for name in names])
        return Linear(weight.T, np.concatenate([tensors.array(f"{name}.bias", outputs) for name in names]))

    tokens = _StoredTable(tensors.path, "embeddings.word_embeddings.weight", (config.vocabulary, width))
    tensors.stored(tokens.name, *tokens.shape)
    blocks = []
    for layer in range(config.layers):
        name = f"encoder.layer.{layer}"
        block = Block(
            config,
            tensors.norm(f"{name}.attention.output.LayerNorm", config),
            linear(width, width, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))),
            linear(width, width, f"{name}.attention.output.dense"),
            tensors.norm(f"{name}.output.LayerNorm", config),
            linear(width, hidden, f"{name}.intermediate.dense"),
            linear(hidden, width, f"{name}.output.dense"),
        )
        blocks.append(block)
        yield
    # Every token is of type 0, so that type's vector is part of each position's.
    positions = tensors.array("embeddings.position_embeddings.weight", config.context, width)
    types = tensors.array("embeddings.token_type_embeddings.weight", None, width)
    if not len(types):
        raise damaged(tensors.path)
    return Transformer(
        config, tokens, positions + types[0], blocks, tensors.norm("embeddings.LayerNorm", config)
    )
