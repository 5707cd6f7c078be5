"""The arrays of a lesson file: `.npy` members of its zip, named by their hash."""

import hashlib
import io
import math
from typing import Any

import msgspec
import numpy as np
from numpy.lib import format as npy

from nnviz.model.arrays import Array

_KINDS = "biuf"  # booleans and numbers: never objects, which would need pickle


class Attachments:
    """Turns structs with arrays into JSON and back. Equal arrays are kept once."""

    def __init__(self, files: dict[str, bytes] | None = None) -> None:
        self.files = files or {}
        self._names: dict[int, tuple[Array, str]] = {}
        self._arrays: dict[str, Array] = {}

    def pack(self, value: object) -> Any:
        return msgspec.to_builtins(value, enc_hook=self._attach)

    def unpack(self, packed: Any, kind: Any) -> Any:
        """Raises ValueError, or msgspec's ValidationError, on anything but a `kind` or None."""
        return None if packed is None else msgspec.convert(packed, kind, dec_hook=self._detach)

    def _attach(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in self._names:
            npy.write_array(
                buffer := io.BytesIO(), np.require(value, requirements="C"), (1, 0), allow_pickle=False
            )
            name = f"{hashlib.sha256(buffer.getbuffer()).hexdigest()[:32]}.npy"
            self.files[name], self._names[id(value)] = buffer.getvalue(), (value, name)
        return self._names[id(value)][1]

    def _detach(self, kind: Any, name: Any) -> Array:
        if not isinstance(name, str) or name not in self.files:
            raise ValueError("an attachment is missing")
        if name not in self._arrays:
            data = self.files[name]
            npy.read_magic(buffer := io.BytesIO(data))
            shape, fortran, dtype = npy.read_array_header_1_0(buffer)
            # A view of the bytes: a header that claims a huge shape allocates nothing.
            if (
                fortran
                or dtype.kind not in _KINDS
                or math.prod(shape) * dtype.itemsize != len(data) - buffer.tell()
            ):
                raise ValueError("an attachment is damaged")
            self._arrays[name] = np.frombuffer(data, dtype, offset=buffer.tell()).reshape(shape)
        return self._arrays[name]
