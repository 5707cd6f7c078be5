"""Opens a dense network from safetensors, NumPy's .npz or nnviz's CSV, by its contents. It runs no code."""

import io
import re
import tokenize
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, decode, read_bytes, unreadable
from nnviz.formats.networks.layers import find_layers, refuse_other_layers
from nnviz.formats.networks.saved import SavedNetwork, activation_named, bad_scaling, checked
from nnviz.formats.networks.sheet import HEADER, parse_weights
from nnviz.formats.table import brief
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.data.units import Units

NETWORK_SUFFIXES = (".safetensors", ".npz", ".csv")
_PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".joblib", ".ckpt")
_FOREIGN = {".h5": "HDF5", ".hdf5": "HDF5", ".keras": "Keras", ".onnx": "ONNX", ".npy": "NumPy (.npy)"}
MODEL_SUFFIXES = (*NETWORK_SUFFIXES[:2], *_PICKLES, *_FOREIGN)  # that stand for a network and nothing else
MOST_MEGABYTES = 20
_MOST_ARRAYS = 1000
_PICKLE = re.compile(rb"\x80[\x02-\x05]|PK\x03\x04.{26}[^\0]{0,255}data\.pkl", re.DOTALL)
_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "I32": "<i4"}
_DAMAGE = (ValueError, OSError, EOFError, MemoryError, RuntimeError, SyntaxError, OverflowError, TypeError)


def is_network(path: Path) -> bool:
    """Whether it is meant as one, even if it cannot be opened."""
    if path.suffix.lower() in MODEL_SUFFIXES:
        return True
    try:
        with path.open("rb") as file:
            return bool(HEADER.search(file.read(1000).replace(b"\0", b"").decode("ascii", "ignore")))
    except OSError:
        return False


def read_network(paths: Sequence[Path]) -> SavedNetwork:
    if len(paths) > 1:
        raise InputError(_("Open one network at a time."))
    path, suffix = paths[0], paths[0].suffix.lower()
    try:
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        raise unreadable(path, error) from error
    # Safetensors begins with a length, which may look like the start of a pickle.
    is_safetensors = head[4:9] == b"\0\0\0\0{"
    if not is_safetensors and (_PICKLE.match(head) or suffix in _PICKLES):
        raise _pickled(path.name)
    if suffix in _FOREIGN:
        message = _("{name} is in {kind} format. Save its weights as .safetensors or .npz.")
        raise InputError(message.format(name=path.name, kind=_FOREIGN[suffix]))
    if is_safetensors:
        return _network(*_safetensors(path), path.name, in_order=False)
    data = read_bytes(path, MOST_MEGABYTES)
    if head.startswith(b"PK") and suffix != ".xlsx":
        return _network(*_npz(data, path.name), path.name, in_order=True)
    if suffix in MODEL_SUFFIXES:
        raise _damaged(path.name)
    return parse_weights(decode(data), path.name)


def _network(
    arrays: Mapping[str, Array], notes: Mapping[str, str], name: str, in_order: bool
) -> SavedNetwork:
    saved = find_layers(arrays, name, in_order)
    if words := re.findall(r"\w[\w -]*", notes.get("activations", "")):
        if len(words) != len(saved.matrices):
            message = _("{name} states {found} activations for {count} layers.")
            raise InputError(message.format(name=name, found=len(words), count=len(saved.matrices)))
        saved = replace(saved, activations=[activation_named(word, name) for word in words])
    if (loss := notes.get("loss")) in ("squared", "cross-entropy"):
        saved = replace(saved, loss=loss)
    if "scaling" in notes:
        try:
            saved = replace(saved, units=msgspec.json.decode(notes["scaling"], type=Units))
        except (msgspec.DecodeError, RecursionError) as error:
            raise bad_scaling(name) from error
    return checked(saved)


def _safetensors(path: Path) -> tuple[dict[str, Array], dict[str, str]]:
    from safetensors import SafetensorError, deserialize, safe_open  # not needed to start

    try:
        with safe_open(path, "numpy") as file:
            notes = file.metadata() or {}
            keys = file.keys()[:_MOST_ARRAYS]
            refuse_other_layers({key: file.get_slice(key).get_shape() for key in keys}, path.name)
        data = read_bytes(path, MOST_MEGABYTES)
        tensors = dict(deserialize(data))  # type: ignore[no-untyped-call]
    except (SafetensorError, OSError) as error:
        raise _damaged(path.name) from error
    arrays = {}
    for key, tensor in sorted(tensors.items())[:_MOST_ARRAYS]:
        if tensor["dtype"] == "BF16":  # the upper half of a float32
            values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] in _TYPES:
            values = np.frombuffer(tensor["data"], _TYPES[tensor["dtype"]])
        else:
            raise _not_numbers(path.name, key, tensor["dtype"])
        arrays[key] = values.reshape(tensor["shape"]).astype(float)
    return arrays, notes


def _npz(data: bytes, name: str) -> tuple[dict[str, Array], dict[str, str]]:
    """An array of words named `activations` states them."""
    arrays, notes = {}, {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MOST_MEGABYTES * MEGABYTE:
                message = _("{name} is larger than the limit of {limit} MB.")
                raise InputError(message.format(name=name, limit=MOST_MEGABYTES))
            for member in members[:_MOST_ARRAYS]:
                key, content = member.filename.removesuffix(".npy"), archive.read(member)
                if key.endswith(".pkl") or b"'|O'" in content[: content.find(b"\n", 10)]:
                    raise _pickled(name)
                values = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
                if key == "activations" and values.dtype.kind in "US":
                    notes[key] = ",".join(values.astype(str).ravel()[:_MOST_ARRAYS])
                elif key == "allow_pickle":  # older NumPy saves this option as an array
                    continue
                elif values.dtype.kind in "iuf":
                    arrays[key] = values.astype(float)
                else:
                    raise _not_numbers(name, key, values.dtype.name)
    except InputError:
        raise
    except (*_DAMAGE, zipfile.BadZipFile, zlib.error, tokenize.TokenError) as error:
        raise _damaged(name) from error
    return arrays, notes


def _pickled(name: str) -> InputError:
    message = _(
        "{name} holds a pickle, which can run code, so nnviz does not open it. Save the weights with "
        "safetensors.torch.save_file, or as plain arrays with numpy.savez."
    )
    return InputError(message.format(name=name))


def _damaged(name: str) -> InputError:
    return InputError(_("{name} is damaged, or is not a file of weights.").format(name=name))


def _not_numbers(name: str, key: str, kind: str) -> InputError:
    message = _("In {name}, “{array}” has the type {kind}. Save the weights as floating-point numbers.")
    return InputError(message.format(name=name, array=brief(key), kind=kind))
