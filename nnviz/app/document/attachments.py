"""A lesson's data and runs. Each is written once, and its arrays are `.npy` files named by their hash."""

import hashlib
import io
import math
from collections.abc import Iterator, Mapping, Sequence

import msgspec
import numpy as np
from msgspec import Raw
from numpy.lib import format as npy

from nnviz.app.jobs.work import pieces
from nnviz.model.arrays import Array

NOTHING = Raw(b"null")
_KINDS = "biuf"  # booleans and numbers: never objects, which would need pickle


class Packer:
    """Turns structs with arrays into JSON. Equal ones, and equal arrays, are kept once."""

    def __init__(self) -> None:
        self.files: dict[str, tuple[bytes, memoryview]] = {}  # each one's header and numbers
        self.parts: dict[bytes, int] = {}  # each JSON's place in the document
        self._known: dict[int, tuple[object, str]] = {}  # by identity: an array's name, or a part's place

    def add(self, value: object) -> Iterator[None]:
        if value is None or id(value) in self._known:
            return
        arrays: list[object] = []
        msgspec.json.encode(value, enc_hook=arrays.append)
        for array in arrays:
            if isinstance(array, np.ndarray) and id(array) not in self._known:
                yield from self._attach(array)
        place = self.parts.setdefault(msgspec.json.encode(value, enc_hook=self._name), len(self.parts))
        self._known[id(value)] = value, str(place)

    def place(self, value: object) -> Raw:
        """What stands for a value that was added."""
        return NOTHING if value is None else Raw(self._known[id(value)][1])

    def _name(self, value: object) -> object:
        return value.item() if isinstance(value, np.generic) else self._known[id(value)][1]

    def _attach(self, array: Array) -> Iterator[None]:
        ordered = np.require(array, requirements="C")
        npy.write_array_header_1_0(header := io.BytesIO(), npy.header_data_from_array_1_0(ordered))
        digest, numbers = hashlib.sha256(header.getvalue()), ordered.reshape(-1).view(np.uint8).data
        for piece in pieces(numbers):
            digest.update(piece)
            yield
        name = f"{digest.hexdigest()[:32]}.npy"
        self.files[name], self._known[id(array)] = (header.getvalue(), numbers), (array, name)


class Unpacker:
    """The other way. What slides shared when they were saved, they share again."""

    def __init__(self, parts: Sequence[Raw], files: Mapping[str, memoryview]) -> None:
        self._parts, self._files = parts, files
        self._values: dict[tuple[bytes, type], object] = {}
        self._arrays: dict[str, Array] = {}

    def value(self, packed: Raw, kind: type) -> object:
        """From a part's place, or from the part itself. Raises on anything but a `kind` or None."""
        if (text := bytes(packed)) == b"null":
            return None
        if (text, kind) not in self._values:
            part = self._parts[int(text)] if text.isdigit() else packed
            self._values[text, kind] = msgspec.json.decode(part, type=kind, dec_hook=self._array)
        return self._values[text, kind]

    def _array(self, kind: type, name: object) -> Array:
        if not isinstance(name, str) or name not in self._files:
            raise ValueError("an attachment is missing")
        if name not in self._arrays:
            data = self._files[name]
            npy.read_magic(header := io.BytesIO(data[:1024]))
            shape, fortran, dtype = npy.read_array_header_1_0(header)
            size = math.prod(shape) * dtype.itemsize
            if fortran or dtype.kind not in _KINDS or size != len(data) - header.tell():
                raise ValueError("an attachment is damaged")
            # A view of the bytes: a header that claims a huge shape allocates nothing.
            self._arrays[name] = np.frombuffer(data, dtype, offset=header.tell()).reshape(shape)
        return self._arrays[name]
